//! What the words around a drawing say of it: the meanings of its symbols, a start, a goal, or its lattice.

use super::symbols::{BLANK, ROLES, Role, Symbols, is_usual, surprise};
use super::text::{Line, string};
use crate::board::Lattice;

/// Words that link a symbol to its meaning.
const LINKS: &str = "= is are means mean for as marks denotes represents represent indicates define";
const DENIALS: &str = "no not non never without";
/// Words that may stand in a meaning and change nothing. With any other, the meaning is not understood.
const NEUTRAL: &str = "a an the this that and of on in by with has have contains containing there it its initially \
    present cell cells space spaces spot spots slot slots square squares position positions place places field board \
    part area valid playable used const int char let var final static public private byte enum where use we i";
const NAMES: [(&str, &str); 8] = [
    ("zero", "0"),
    ("one", "1"),
    ("two", "2"),
    ("dot", "."),
    ("star", "*"),
    ("dash", "-"),
    ("space", BLANK),
    ("blank", BLANK),
];

#[derive(Default)]
pub(super) struct Legend {
    pub symbols: Symbols,
    /// The symbols whose stated meaning is not understood, each after its line.
    pub unread: Vec<(usize, String)>,
    /// The lines that say where a goal is, each with its word for the place.
    pub goals: Vec<(usize, String)>,
    /// A line that says where the vacancy is.
    pub vacancy: Option<usize>,
    /// A line that names other jumps than along rows and columns.
    pub lattice: Option<(usize, Lattice)>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn names_a_goal(word: &str) -> bool {
    ["goal", "target", "finish"].iter().any(|goal| word.contains(goal)) || is_among(word, "end ending win")
}

/// Whether a title calls its drawing a goal.
pub(super) fn is_goal(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = Vec::from_iter(words(&title));
    matches!(words[..], ["after" | "to"] | ["final", ..] | [.., "final"]) && !title.contains('[')
        || words.iter().any(|word| names_a_goal(word) || word.len() > 7 && word.starts_with("final"))
}

pub(super) fn is_start(title: &str) -> bool {
    !is_goal(title) && ["start", "initial", "begin"].iter().any(|word| title.to_lowercase().contains(word))
}

impl Legend {
    pub fn of(lines: &[Line], is_drawn: &dyn Fn(&str) -> bool) -> Self {
        let (mut legend, mut entries) = (Self::default(), Vec::new());
        for line in lines.iter().filter(|line| !line.is_empty()) {
            let (text, at) = (string(line), line[0].place.line());
            let text = spelt_out(&text);
            let by_clause = || text.split([',', ';']).flat_map(|clause| meanings(clause, is_drawn)).flatten();
            let stated = meanings(&text, is_drawn).unwrap_or_else(|| by_clause().collect());
            entries
                .extend(stated.into_iter().map(|(symbol, role)| (at, symbol, role)).take(99 - entries.len()));
            let text = text.to_lowercase().replace("last peg", "goal").replace("final peg", "goal");
            let is_vacancy =
                |word: &str| ["start", "remov", "vacan", "empty"].iter().any(|stem| word.starts_with(stem));
            legend.goals.extend(place_after(&text, names_a_goal).map(|place| (at, place)));
            legend.vacancy = legend.vacancy.or_else(|| place_after(&text, is_vacancy).map(|_| at));
            legend.lattice = legend.lattice.or_else(|| Some((at, lattice(&text)?)));
        }
        legend.goals.sort_unstable();
        for (at, symbol, role) in &entries {
            // One symbol with two meanings, or two symbols for a peg or an empty hole, may both be misunderstood.
            let clashes = |(_, other, other_role): &(usize, String, Option<Role>)| {
                other_role.is_some()
                    && if other == symbol {
                        other_role != role
                    } else {
                        other_role == role && *role != Some(Role::Off)
                    }
            };
            match role.filter(|_| !entries.iter().any(clashes)) {
                Some(role) => legend.symbols.add(symbol, role),
                None => legend.unread.push((*at, symbol.clone())),
            }
        }
        legend
    }
}

/// Rewrites a line so that `meanings` can read it: an `enum` gets its values, and in a script with no blanks, such as
/// Chinese, each symbol gets an `=`.
fn spelt_out(text: &str) -> String {
    if let Some((_, names)) =
        text.split_once('{').filter(|(head, names)| head.contains("enum") && !names.contains('='))
    {
        return String::from_iter(
            names.split(',').zip(0..).map(|(name, value)| format!("{value} = {name}, ")),
        );
    }
    let before = std::iter::once(' ').chain(text.chars());
    let link = |(before, letter): (char, char)| match before.is_ascii_graphic()
        && letter.is_alphabetic()
        && letter > '\u{3000}'
    {
        true => format!(" = {letter}"),
        false => letter.into(),
    };
    before.zip(text.chars()).map(link).collect()
}

/// The word for a hole, such as `d4` or `centre`, soon after a word that `is_kind` accepts. The `1` of "1 peg" is none.
fn place_after(text: &str, is_kind: impl Fn(&str) -> bool) -> Option<String> {
    let rest = Vec::from_iter(words(text).skip_while(|word| !is_kind(word)).skip(1).take(8));
    let mut places =
        rest.iter().filter(|word| word.contains(char::is_numeric) || is_among(word, "centre center middle"));
    let (first, second) = (*places.next()?, places.next());
    (if first == "1" { second.copied() } else { Some(first) }).map(String::from)
}

fn lattice(text: &str) -> Option<Lattice> {
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    match () {
        () if words(text).any(|word| is_among(word, DENIALS) || is_among(word, "false t")) => None,
        () if has(&["triang", "hexag"]) || words(text).any(|word| word == "hex") => Some(Lattice::Triangular),
        () if has(&["diagonal", "8 direc", "eight direc"]) || text.trim() == "all" => Some(Lattice::Diagonal),
        () => None,
    }
}

/// The drawn symbols of a text that has as many symbols as phrases, such as `X = peg`, `EMPTY, PEG = 1, 2` or
/// `0 invalid, 1 empty`. A symbol has no role if its phrase is not understood.
fn meanings(text: &str, is_drawn: &dyn Fn(&str) -> bool) -> Option<Vec<(String, Option<Role>)>> {
    let text = text
        .replace("' '", " space ")
        .replace("\" \"", " space ")
        .replace("#define", "define")
        .replace("'s ", " ");
    let text = text
        .replace("->", "=")
        .replace("=>", "=")
        .replace(" - ", "=")
        .replace([':', '=', '|', '：', '→'], " = ");
    let (is_apart, text) =
        (text.trim().contains("  "), text.replace([',', ';', '，'], " , ").replace(" and ", " , "));
    let is_gap = |letter: char| letter.is_whitespace() || "(){}\"'`".contains(letter);
    let mut tokens = Vec::from_iter(text.split(is_gap).filter(|token| !token.is_empty()));
    // The sign of a comment or of a list is no symbol, unless the line is about it.
    if matches!(tokens[..], ["#" | "*" | "%" | "-", next, ..] if !is_among(next, LINKS)) {
        tokens.remove(0);
    }
    let symbol = |at: usize| {
        let (token, is_linked) = (tokens[at], tokens.get(at + 1).is_some_and(|next| is_among(next, LINKS)));
        let single = token.strip_suffix('s').filter(|_| is_linked && token != "is").unwrap_or(token);
        let named = NAMES
            .iter()
            .find(|(name, _)| is_linked && name.eq_ignore_ascii_case(single))
            .map(|entry| entry.1);
        let is_sign = single.chars().count() == 1 && (!is_among(single, "a A I = ,") || is_drawn(single));
        named.or((is_sign || single == "-1").then_some(single))
    };
    let symbols = Vec::from_iter((0..tokens.len()).filter_map(symbol));
    let places = Vec::from_iter(0..tokens.len());
    let phrases = places.split(|&at| symbol(at).is_some() || tokens[at] == ",");
    let phrases =
        phrases.map(|phrase| String::from_iter(phrase.iter().map(|&at| tokens[at].to_lowercase() + " ")));
    let phrases = Vec::from_iter(
        phrases.filter(|phrase| words(phrase).any(|word| word.len() > 2 && !is_among(word, LINKS))),
    );
    let named =
        Vec::from_iter(phrases.iter().filter(|phrase| words(phrase).any(|word| role(word).is_some())));
    let phrases = if phrases.len() == symbols.len() { phrases.iter().collect() } else { named };
    // `pegs: 1`, `leave 1 peg` and `5 pegs, 1 hole` are counts.
    let is_count = |token: &str| token.parse::<u8>().is_ok();
    let is_stated = match tokens[..] {
        [.., plural, "=", last] if plural.ends_with('s') && is_count(last) => false,
        _ if tokens.iter().any(|token| is_among(token, LINKS)) => true,
        [first, _] => !is_count(first) || is_apart,
        _ => symbols.len() > 1 && symbols.iter().all(|symbol| is_drawn(symbol)),
    };
    let entries = symbols
        .iter()
        .zip(&phrases)
        .filter(|(symbol, _)| is_stated && (**symbol == BLANK || is_drawn(symbol)));
    let entry = |(&symbol, phrase): (&&str, &&String)| {
        (symbol.to_owned(), meaning(phrase).filter(|&role| symbol != BLANK || role != Role::Peg))
    };
    (symbols.len() == phrases.len()).then(|| entries.map(entry).collect())
}

fn role(word: &str) -> Option<Role> {
    let word = word.strip_suffix('s').unwrap_or(word);
    let is_named = |&role: &Role| word.len() > 2 && is_usual(word) && surprise(word, role) == 0;
    ROLES.into_iter().find(is_named)
}

fn meaning(phrase: &str) -> Option<Role> {
    let is_known = |word: &str| {
        role(word).is_some() || [NEUTRAL, DENIALS, LINKS].iter().any(|list| is_among(word, list))
    };
    let (has, says) = (
        |wanted: Role| words(phrase).any(|word| role(word) == Some(wanted)),
        |list: &str| words(phrase).any(|word| is_among(word, list)),
    );
    match (says(DENIALS), has(Role::Peg), has(Role::Empty), has(Role::Off)) {
        _ if !words(phrase).all(is_known) => None,
        (false, false, _, true) => Some(Role::Off),
        (false, false, true, _) => Some(Role::Empty),
        (false, true, is_hole, false) => (!is_hole
            || says("with in has contains containing occupied filled") && !says("empty"))
        .then_some(Role::Peg),
        (true, true, _, false) => {
            (says("no without") || says("occupied filled") && !says("never")).then_some(Role::Empty)
        }
        (true, false, _, false) => {
            says("hole board part valid playable used cell space").then_some(Role::Off)
        }
        _ => None,
    }
}
