//! The checker's own statement of the rules. A position is a `bool` a hole, in reading order.

use std::collections::HashMap;

use super::{Checked, require};
use crate::check::certificate::{Ending, Statement};

/// No name is longer, even in brackets.
const LONGEST_NAME: usize = 64;

/// The holes from, over and to.
pub(super) type Jump = [usize; 3];

pub(super) struct Game<'a> {
    pub names: &'a [String],
    index: HashMap<&'a str, usize>,
    pub jumps: Vec<Jump>,
    /// The places in `jumps` of the jumps between two holes.
    between: HashMap<(usize, usize), Vec<usize>>,
    pub start: Vec<bool>,
    pub borrowed: Vec<bool>,
    /// `None` is one peg anywhere, besides the borrowed ones.
    pub finish: Option<Vec<bool>>,
}

/// The row and column of a name such as `aa12`.
pub(crate) fn place(name: &str) -> Option<(i32, i32)> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
    let row =
        digits.parse().ok().filter(|row: &i32| (1..10_000_000).contains(row) && row.to_string() == digits)?;
    let column = || letters.bytes().fold(0, |column, letter| 26 * column + i32::from(letter - b'a' + 1));
    (1..=5).contains(&letters.len()).then(|| (row, column()))
}

pub(super) fn count(position: &[bool]) -> usize {
    position.iter().filter(|peg| **peg).count()
}

fn jumps_on(lattice: &str, names: &[String]) -> Checked<Vec<Jump>> {
    let places =
        names.iter().map(|name| place(name).ok_or_else(|| format!("{name:?} is no name for a hole")));
    let places = places.collect::<Checked<Vec<_>>>()?;
    require(places.is_sorted_by(|a, b| a < b), || "the holes are not in reading order".into())?;
    let steps: &[(i32, i32)] = match lattice {
        "square" => &[(0, 1), (1, 0), (0, -1), (-1, 0)],
        "triangular" => &[(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1)],
        "diagonal" => &[(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)],
        other => return Err(format!("{other:?} is not a lattice")),
    };
    let mut jumps = Vec::new();
    for (from, (row, column)) in places.iter().enumerate() {
        for (down, right) in steps {
            let along = |far: i32| places.binary_search(&(row + far * down, column + far * right));
            if let (Ok(over), Ok(to)) = (along(1), along(2)) {
                jumps.push([from, over, to]);
            }
        }
    }
    Ok(jumps)
}

impl<'a> Game<'a> {
    pub fn new(problem: &'a Statement) -> Checked<Self> {
        let names = &problem.holes;
        require(problem.survivor.is_none(), || "no certificate has a survivor".into())?;
        let mut game = Self {
            names,
            index: names.iter().map(String::as_str).zip(0..).collect(),
            between: HashMap::new(),
            jumps: Vec::new(),
            start: Vec::new(),
            borrowed: Vec::new(),
            finish: None,
        };
        require(game.index.len() == names.len(), || "a hole is listed twice".into())?;
        let listed = |[from, over, to]: &[String; 3]| {
            require(from != over && over != to && to != from, || "a jump has a hole twice".into())?;
            Ok([game.hole(from)?, game.hole(over)?, game.hole(to)?])
        };
        game.jumps = match (problem.lattice.as_str(), &problem.jumps) {
            ("none", Some(jumps)) => jumps.iter().map(listed).collect::<Checked<_>>()?,
            (lattice, None) => jumps_on(lattice, names)?,
            _ => return Err("it has both a lattice and a list of jumps".into()),
        };
        for (place, &[from, _, to]) in game.jumps.iter().enumerate() {
            game.between.entry((from, to)).or_default().push(place);
        }
        game.start = game.position(&problem.pegs)?;
        game.borrowed = game.position(&problem.borrow)?;
        game.finish = match &problem.finish {
            Ending::Word(word) if word == "any" => None,
            Ending::Word(word) => return Err(format!("{word:?} is not a finish")),
            Ending::Holes(holes) => Some(game.position(holes)?),
        };
        require(count(&game.start) > 0, || "the start has no pegs".into())?;
        let lent = game.finish.iter().all(|finish| game.has_borrowed(finish));
        require(lent, || "a borrowed peg is missing from the finish".into())?;
        Ok(game)
    }

    pub fn hole(&self, name: &str) -> Checked<usize> {
        self.index.get(name).copied().ok_or_else(|| format!("{name:?} is not a hole of the board"))
    }

    pub fn position(&self, pegs: &[String]) -> Checked<Vec<bool>> {
        let mut position = vec![false; self.names.len()];
        for name in pegs {
            let twice = std::mem::replace(&mut position[self.hole(name)?], true);
            require(!twice, || format!("{name} is listed twice"))?;
        }
        Ok(position)
    }

    /// The places in `jumps` of the jumps of a move, such as `c5-e5-e3` or `a-(b)-c`. A name may have dashes in it.
    fn jumps_of(&self, text: &str) -> Checked<Vec<usize>> {
        let (mut jumps, mut word, mut from, mut over) = (Vec::new(), String::new(), None, None);
        for part in text.split('-') {
            word += part;
            let jumped = word.strip_prefix('(').and_then(|word| self.index.get(word.strip_suffix(')')?));
            match (self.index.get(&*word), jumped) {
                (Some(&to), _) => {
                    if let Some(from) = from.replace(to) {
                        let between = self.between.get(&(from, to)).into_iter().flatten();
                        let fits = Vec::from_iter(
                            between.filter(|&&jump| over.is_none_or(|over| over == self.jumps[jump][1])),
                        );
                        require(fits.len() == 1, || {
                            format!("{}-{word} is not a jump of the board", self.names[from])
                        })?;
                        jumps.push(*fits[0]);
                    }
                    (word, over) = (String::new(), None);
                }
                (_, Some(&hole)) => (word, over) = (String::new(), Some(hole)),
                _ if word.len() > LONGEST_NAME => break,
                _ => word.push('-'),
            }
        }
        require(word.is_empty(), || format!("{:?} is not a hole of the board", word.trim_end_matches('-')))?;
        require(over.is_none() && !jumps.is_empty(), || format!("{text:?} is not a move"))?;
        Ok(jumps)
    }

    /// The place in `jumps` of a jump such as `d2-d4`.
    pub fn jump(&self, text: &str) -> Checked<usize> {
        let jumps = self.jumps_of(text)?;
        require(jumps.len() == 1, || format!("{text} is not a jump of the board")).map(|()| jumps[0])
    }

    pub fn name(&self, [from, _, to]: Jump) -> String {
        format!("{}-{}", self.names[from], self.names[to])
    }

    /// The position after the moves.
    pub fn replay(&self, start: &[bool], moves: &[String]) -> Checked<Vec<bool>> {
        let mut pegs = start.to_vec();
        for text in moves {
            for jump @ [from, over, to] in self.jumps_of(text)?.into_iter().map(|jump| self.jumps[jump]) {
                require(pegs[from] && pegs[over] && !pegs[to], || {
                    format!("{} is not legal when it is made", self.name(jump))
                })?;
                (pegs[from], pegs[over], pegs[to]) = (false, false, true);
            }
        }
        Ok(pegs)
    }

    pub fn has_borrowed(&self, position: &[bool]) -> bool {
        self.borrowed.iter().zip(position).all(|(lent, peg)| !lent || *peg)
    }

    /// Whether there is one peg besides the borrowed ones.
    pub fn is_one_peg(&self, position: &[bool]) -> bool {
        self.has_borrowed(position) && count(position) == count(&self.borrowed) + 1
    }

    pub fn is_finish(&self, position: &[bool]) -> bool {
        self.finish.as_ref().map_or_else(|| self.is_one_peg(position), |finish| finish == position)
    }

    pub fn finish_pegs(&self) -> usize {
        self.finish.as_deref().map_or(count(&self.borrowed) + 1, count)
    }
}
