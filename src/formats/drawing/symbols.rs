//! Symbols: what each usually stands for, and what the user says that it does.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::error::{Error, Remedy, Result, Setting};

/// The symbol of a cell in which nothing is written.
pub(super) const BLANK: &str = " ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Peg,
    Empty,
    /// No hole.
    Off,
}

pub(super) const ROLES: [Role; 3] = [Role::Peg, Role::Empty, Role::Off];

/// How surprising it is for a symbol to be a peg, an empty hole and no hole. `roles` adds these up.
const USUAL: &[(&str, [u8; 3])] = &[
    ("X x × ✕ ✖ Ｘ", [0, 4, 2]),
    ("* ∗", [0, 5, 3]),
    ("P p @ ● • ⬤ ◉ ⚫ 🔴 🔵 🟢 🟡 🟠 🟣 🟤 ■ ◼ ◾ ▪ 🟥 🟦 🟩 🟨 🟧 🟪 🟫 ⏺ ⬢ ⬣ ⬟ ⬥ ♦ ◆ ★", [0, 5, 5]),
    ("o O Ｏ", [1, 1, 4]),
    ("○ ◯ 〇 ◦ ◌ ⚪ ⭕ ⚬ ⭘ □ ◻ ◽ ▫ ▢ ☐ ⬡ ⬠ ⬦ ♢ ◇ ☆", [3, 0, 5]),
    ("H h E e", [5, 0, 5]),
    (". - _ · ∙ ⋅ ・", [5, 0, 1]),
    ("# █ ▓ ⬛", [3, 6, 0]),
    ("▒ ░ ⬜", [6, 3, 0]),
    ("0", [4, 0, 1]),
    ("1", [0, 1, 3]),
    ("2", [1, 1, 1]),
    ("-1 null", [9, 3, 0]),
    ("true peg marble occupied filled full pin ball stone piece tee", [0, 9, 9]),
    ("false", [9, 0, 2]),
    ("empty blank free", [9, 0, 3]),
    ("hole vacant vacancy unoccupied open", [9, 0, 9]),
    ("invalid illegal forbidden blocked unused outside off out wall void border", [9, 9, 0]),
];

fn usual(symbol: &str) -> Option<[u8; 3]> {
    static TABLE: LazyLock<FxHashMap<&str, [u8; 3]>> = LazyLock::new(|| {
        USUAL.iter().flat_map(|(symbols, row)| symbols.split(' ').map(|symbol| (symbol, *row))).collect()
    });
    TABLE.get(symbol).copied()
}

pub(super) fn is_usual(symbol: &str) -> bool {
    usual(symbol).is_some()
}

pub(super) fn is_usual_letter(letter: char) -> bool {
    is_usual(letter.encode_utf8(&mut [0; 4]))
}

pub(super) fn surprise(symbol: &str, role: Role) -> u8 {
    let others = match symbol.parse::<i32>() {
        _ if symbol == BLANK => [u8::MAX, 1, 0],
        Ok(_) => [2, 2, 1],
        Err(_) => [1, 3, 2],
    };
    usual(symbol).unwrap_or(others)[role as usize]
}

/// Whether it is hardly ever anything but no hole, wherever it stands.
pub(super) fn is_wall(symbol: &str) -> bool {
    surprise(symbol, Role::Off) == 0 && surprise(symbol, Role::Empty) > 0
}

/// The one spelling of a usual cell that takes several letters, such as `-1`, `1.0`, `None` or `Cell::Peg`.
pub(super) fn word_symbol(word: &str) -> Option<String> {
    let word = word.to_ascii_lowercase();
    let number = word.parse::<f32>().ok().filter(|_| word.contains("e+0")).map(|number| number.to_string());
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| word.strip_suffix(zeros));
    let whole = number.as_deref().or(whole).unwrap_or(&word);
    match (word.rsplit([':', '.']).next().unwrap_or(&word), whole.as_bytes()) {
        (_, [b'0'..=b'9'] | [b'-', b'1'..=b'9']) => Some(whole.into()),
        ("none" | "nil" | "nan" | "na" | "n/a" | "undefined", _) => Some("null".into()),
        (name, _) => (name.len() > 2 && name.is_ascii() && is_usual(name)).then(|| name.into()),
    }
}

/// The symbols of each role. One may be both an empty hole and no hole: then it is no hole where it joins a corner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symbols([Vec<String>; 3]);

impl Symbols {
    /// Each is a symbol, such as `X` or `-1`, several letters that all mean the same, or words with commas between.
    pub fn new(peg: Option<&str>, hole: Option<&str>, off: Option<&str>) -> Result<Self> {
        if [peg, hole].contains(&Some("")) || peg.is_some_and(|peg| peg.contains(BLANK)) {
            return Err(Error::input(
                "a peg and an empty hole each need a symbol, and a peg cannot be a blank",
            )
            .or(Remedy::Change(Setting::PegChar))
            .or(Remedy::Change(Setting::HoleChar)));
        }
        let listed = |text: &str| match word_symbol(text) {
            Some(word) => vec![word],
            None if text.len() > 2 && text.contains(',') && !text.starts_with(',') => {
                let words = text.split(',').filter(|word| !word.is_empty());
                words.map(|word| word_symbol(word).unwrap_or(word.into())).collect()
            }
            None => text.chars().filter(|letter| *letter != '\u{fe0f}').map(String::from).collect(),
        };
        let symbols = Self([peg, hole, off].map(|text| listed(text.unwrap_or_default())));
        let is_twice = |peg: &&String| symbols.is(peg, Role::Empty) || symbols.is(peg, Role::Off);
        match symbols.of(Role::Peg).iter().find(is_twice) {
            Some(symbol) => Err(Error::input(format!(
                "{symbol:?} is given two meanings; the symbols for a peg, an empty hole and no hole must differ"
            ))),
            None => Ok(symbols),
        }
    }

    pub(super) fn of(&self, role: Role) -> &[String] {
        &self.0[role as usize]
    }

    pub(super) fn is(&self, symbol: &str, role: Role) -> bool {
        self.of(role).iter().any(|known| known == symbol)
    }

    pub(super) fn role(&self, symbol: &str) -> Option<Role> {
        ROLES.into_iter().find(|&role| self.is(symbol, role))
    }

    pub(super) fn has_letter(&self, letter: char) -> bool {
        self.role(letter.encode_utf8(&mut [0; 4])).is_some()
    }

    pub(super) fn add(&mut self, symbol: &str, role: Role) {
        if !self.is(symbol, role) {
            self.0[role as usize].push(symbol.into());
        }
    }

    /// These symbols, with those of the peg and the empty hole exchanged.
    pub(super) fn exchanged(&self) -> Self {
        let [peg, empty, off] = self.0.clone();
        Self([empty, peg, off])
    }

    pub(super) fn has_peg_and_empty(&self) -> bool {
        !self.of(Role::Peg).is_empty() && !self.of(Role::Empty).is_empty()
    }

    pub(super) fn are_all_among(&self, is_drawn: impl Fn(&str) -> bool) -> bool {
        self.0.iter().flatten().all(|symbol| symbol == BLANK || is_drawn(symbol))
    }

    /// These symbols, with those of `other` added for the roles that these leave open.
    pub(super) fn or(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for role in ROLES.into_iter().filter(|&role| self.of(role).is_empty() || role == Role::Off) {
            other
                .of(role)
                .iter()
                .filter(|symbol| self.role(symbol).is_none())
                .for_each(|symbol| both.add(symbol, role));
        }
        both
    }

    /// The text that [`Self::new`] reads as the symbols of a role.
    pub(super) fn written(&self, role: Role) -> String {
        match self.of(role) {
            [word] if word_symbol(word).is_some() => word.clone(),
            list if list.iter().all(|symbol| symbol.chars().count() == 1) => list.concat(),
            list => list.join(",") + ",",
        }
    }

    /// How the symbols were read, unless they are the plain ones.
    pub(super) fn explanation(&self) -> Option<String> {
        let meanings = ["a peg", "an empty hole", "no hole"].into_iter().zip(["o", ".", BLANK]).zip(&self.0);
        let is_plain = meanings.clone().all(|((_, plain), list)| list.iter().all(|symbol| symbol == plain));
        let read = meanings.filter(|(_, list)| !list.is_empty());
        let read = read.map(|((meaning, _), list)| format!("{} as {meaning}", quoted(list)));
        (!is_plain).then(|| format!("read {}", Vec::from_iter(read).join(", ")))
    }
}

pub(super) fn quoted(symbols: &[impl AsRef<str>]) -> String {
    let quote = |symbol: &str| match symbol {
        BLANK => "a blank".into(),
        _ => format!("`{}`", symbol.replace(char::is_control, "\u{fffd}")),
    };
    Vec::from_iter(symbols.iter().map(|symbol| quote(symbol.as_ref()))).join(" and ")
}
