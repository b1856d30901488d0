//! A problem of the planning contests' domain `pegsolitaire-sequential`, in PDDL.
//!
//! The rules are in the domain's own file, which is not read. So a problem with any fact that the domain lacks is refused.

use super::{Given, fault};
use crate::board::listed::{JumpList, Point};
use crate::board::{Board, Hole, Position};
use crate::error::{Error, Remedy, Result, Setting};
use crate::formats::file;

const DEEPEST: usize = 32;

/// A word, or a list in brackets. `text` is the word, or the opening bracket.
struct Term<'a> {
    text: &'a str,
    items: Vec<Term<'a>>,
}

impl Term<'_> {
    /// The first word of a list, in lower case, and the rest.
    fn parts(&self) -> (String, &[Self]) {
        self.items.split_first().map_or((String::new(), &[]), |(head, rest)| (head.text.to_lowercase(), rest))
    }
}

/// `None` if the text is something else.
pub(super) fn read(text: &str, has_finish: bool) -> Option<Result<Given>> {
    let mut words = words(text).take(2);
    let is_meant = words.next() == Some("(") && words.next()?.eq_ignore_ascii_case("define");
    is_meant.then(|| {
        Reader { text, list: JumpList::default(), names: Vec::new() }.problem(&parse(text)?, has_finish)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = file::lines(text).map(|line| line.split(';').next().unwrap_or(line));
    let pieces = code.flat_map(str::split_whitespace).flat_map(|word| word.split_inclusive(['(', ')']));
    let apart =
        pieces.flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(['(', ')']).len())));
    apart.filter(|word| !word.is_empty())
}

fn parse(text: &str) -> Result<Term<'_>> {
    let (mut open, mut words) = (Vec::<Term>::new(), words(text));
    while let Some(word) = words.next() {
        let term = Term { text: word, items: Vec::new() };
        let whole = match word {
            "(" if open.len() == DEEPEST => {
                return Err(fault(text, word, "the brackets are nested too deep for a problem"));
            }
            "(" => {
                open.push(term);
                continue;
            }
            ")" => open.pop().unwrap_or(term),
            _ => term,
        };
        match open.last_mut() {
            Some(list) => list.items.push(whole),
            None => {
                return words.next().map_or(Ok(whole), |more| {
                    Err(fault(text, more, "the problem has ended before this; match its brackets"))
                });
            }
        }
    }
    Err(fault(
        text,
        open.last().map_or(text, |term| term.text),
        "this bracket is never closed; give the whole PDDL file",
    ))
}

struct Reader<'a> {
    text: &'a str,
    list: JumpList,
    names: Vec<String>,
}

impl Reader<'_> {
    fn problem(mut self, define: &Term, has_finish: bool) -> Result<Given> {
        let sections = define.parts().1;
        if let Some(domain) = sections.iter().find(|section| section.parts().0 == "domain") {
            return Err(self.fault(domain, "this PDDL file is a domain; give one of its problems"));
        }
        let text = self.text;
        let section = |name: &str| {
            let found = Vec::from_iter(sections.iter().filter(|section| section.parts().0 == name));
            match found[..] {
                [only] => Ok(only),
                _ => Err(fault(
                    text,
                    define.text,
                    format!("a PDDL problem has one `{name}`, and this has {}; correct it", found.len()),
                )),
            }
        };
        if let Ok(constraints) = section(":constraints") {
            return Err(
                self.fault(constraints, "constraints are no part of pegsolitaire-sequential; remove them")
            );
        }
        let mut objects = section(":objects")?.parts().1.iter();
        while let Some(object) = objects.next() {
            if object.text != "-" {
                self.names.push(object.text.to_lowercase());
                self.list
                    .hole(&object.text.to_lowercase())
                    .map_err(|message| fault(text, object.text, message))?;
            } else if objects.next().is_none_or(|kind| !kind.text.eq_ignore_ascii_case("location")) {
                return Err(self.fault(object, "the objects of pegsolitaire-sequential are of the type `location`; give a problem of that domain"));
            }
        }
        let init = section(":init")?;
        let (lines, facts): (Vec<&Term>, _) =
            init.parts().1.iter().partition(|fact| fact.parts().0 == "in-line");
        for line in lines {
            let holes = self.holes(line)?;
            self.list.jump(holes).map_err(|message| self.fault(line, &message))?;
        }
        let start = self.position(init, facts)?;
        let goal = || {
            let goal = section(":goal")?;
            let facts = goal.parts().1.iter().flat_map(|term| match term.parts() {
                (head, facts) if head == "and" => facts,
                _ => std::slice::from_ref(term),
            });
            self.position(goal, facts.collect())
                .map_err(|error| error.or(Remedy::give(Setting::Finish, "in place of the goal")))
        };
        let (finish, places) = ((!has_finish).then(goal).transpose()?, self.places());
        let board = Board::listed(self.list, places).map_err(|message| fault(text, define.text, message))?;
        Ok(Given { finish, ..Given::new(board, Some(start)) })
    }

    fn fault(&self, term: &Term, message: &str) -> Error {
        fault(self.text, term.text, message)
    }

    fn holes<const N: usize>(&self, fact: &Term) -> Result<[Hole; N]> {
        let (head, names) = fact.parts();
        let hole = |name: &Term| {
            self.list.find(&name.text.to_lowercase()).map_err(|message| self.fault(name, &message))
        };
        let holes = names.iter().map(hole).collect::<Result<Vec<_>>>()?;
        holes
            .try_into()
            .map_err(|_| self.fault(fact, &format!("`{head}` takes {N} of the objects; correct it")))
    }

    /// The position of facts that say of every hole whether it has a peg.
    fn position(&self, section: &Term, facts: Vec<&Term>) -> Result<Position> {
        let mut pegs = vec![None; self.names.len()];
        for fact in facts {
            match fact.parts().0.as_str() {
                "move-ended" | "=" => {}
                head @ ("occupied" | "free") => {
                    let ([hole], has_peg) = (self.holes(fact)?, head == "occupied");
                    if pegs[hole.index()].replace(has_peg) == Some(!has_peg) {
                        return Err(self.fault(fact, "this hole is both occupied and free; keep one of the two"));
                    }
                }
                _ => return Err(self.fault(fact, "this is no fact of a PDDL problem of pegsolitaire-sequential; give only in-line, occupied, free and move-ended")),
            }
        }
        match pegs.iter().position(Option::is_none) {
            Some(open) => Err(self.fault(
                section,
                &format!("`{}` is neither occupied nor free here; say which", self.names[open]),
            )),
            None => Ok(Position::of(
                pegs.len(),
                (0..pegs.len()).filter(|&hole| pegs[hole] == Some(true)).map(Hole::new),
            )),
        }
    }

    /// The places that names such as `pos-2-4` give, with the row first.
    fn places(&self) -> Option<Vec<Point>> {
        let place = |name: &String| {
            let mut numbers = name.rsplit(['-', '_']).map(|number| number.parse::<u8>().ok().map(f64::from));
            Some([numbers.next()??, numbers.next()??])
        };
        let places: Vec<Point> = self.names.iter().map(place).collect::<Option<_>>()?;
        (1..places.len()).all(|at| !places[..at].contains(&places[at])).then_some(places)
    }
}
