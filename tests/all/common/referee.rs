//! The rules of the game on sets of cells, by which the command's plays are judged. It shares no code with the library.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use num_rational::Ratio;
use pegcount::BigUint;
use serde_json::Value;

use super::oracle::Case;
use super::{json, strings};

pub type Cell = (i32, i32);
pub type Pegs = BTreeSet<Cell>;
type Chance = Ratio<BigUint>;

pub fn cell(name: &str) -> Cell {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap());
    (letters.bytes().fold(0, |x, letter| 26 * x + i32::from(letter - b'a' + 1)), digits.parse().unwrap())
}

/// For the problem that an answer states.
pub struct Referee {
    steps: Vec<Cell>,
    holes: Pegs,
    pub start: Pegs,
    finish: Option<Pegs>,
}

/// What can come of a position: its solutions by their moves, its chance, and the fewest pegs.
#[derive(Clone)]
pub struct Future {
    pub by_moves: BTreeMap<usize, u64>,
    pub chance: Chance,
    pub fewest_pegs: usize,
}

impl Referee {
    pub fn of(answer: &Value) -> Self {
        let (problem, cells) = (&answer["problem"], |list| strings(list).map(cell).collect());
        let lines =
            ["square", "triangular", "diagonal"].iter().position(|name| problem["lattice"] == *name).unwrap()
                + 2;
        Self {
            steps: [(1, 0), (0, 1), (1, 1), (1, -1)][..lines]
                .iter()
                .flat_map(|&(x, y)| [(x, y), (-x, -y)])
                .collect(),
            holes: cells(&problem["holes"]),
            start: cells(&problem["pegs"]),
            finish: problem["finish"].is_array().then(|| cells(&problem["finish"])),
        }
    }

    /// Each legal jump as (from, to, the position after it).
    pub fn jumps(&self, pegs: &Pegs) -> Vec<(Cell, Cell, Pegs)> {
        let lines = pegs.iter().flat_map(|&(x, y)| {
            self.steps.iter().map(move |(u, v)| [(x, y), (x + u, y + v), (x + 2 * u, y + 2 * v)])
        });
        let legal = lines
            .filter(|[_, over, to]| pegs.contains(over) && self.holes.contains(to) && !pegs.contains(to));
        legal.map(|line| (line[0], line[2], pegs ^ &Pegs::from(line))).collect()
    }

    pub fn finished(&self, pegs: &Pegs) -> bool {
        self.finish.as_ref().map_or(pegs.len() == 1, |finish| finish == pegs)
    }

    /// The position after the answer's moves, which must be legal, merged, and leave the pegs stated.
    pub fn play(&self, answer: &Value) -> Pegs {
        let (mut pegs, mut last) = (self.start.clone(), None);
        for holes in strings(&answer["moves"]).map(|text| text.split('-').map(cell).collect::<Vec<_>>()) {
            assert_ne!(last.replace(holes[holes.len() - 1]), Some(holes[0]), "a move was split");
            for pair in holes.windows(2) {
                pegs = self
                    .jumps(&pegs)
                    .into_iter()
                    .find(|jump| [jump.0, jump.1] == pair)
                    .expect("a legal jump")
                    .2;
            }
        }
        assert_eq!(answer["pegs_left"], pegs.len());
        pegs
    }

    /// `last` is where the peg that has just jumped stands.
    pub fn future(
        &self,
        pegs: &Pegs,
        last: Option<Cell>,
        known: &mut HashMap<(Pegs, Option<Cell>), Future>,
    ) -> Future {
        if let Some(future) = known.get(&(pegs.clone(), last)) {
            return future.clone();
        }
        let (jumps, won) = (self.jumps(pegs), self.finished(pegs));
        let mut future = Future {
            by_moves: won.then_some((0, 1)).into_iter().collect(),
            chance: BigUint::from(won).into(),
            fewest_pegs: pegs.len(),
        };
        for (from, to, after) in &jumps {
            let next = self.future(after, Some(*to), known);
            for (moves, count) in next.by_moves {
                *future.by_moves.entry(moves + usize::from(last != Some(*from))).or_default() += count;
            }
            future.chance += next.chance / BigUint::from(jumps.len());
            future.fewest_pegs = future.fewest_pegs.min(next.fewest_pegs);
        }
        known.insert((pegs.clone(), last), future.clone());
        future
    }

    /// How many positions each number of moves first reaches, by a breadth-first search over whole moves.
    pub fn by_moves(&self, depth: usize) -> Vec<usize> {
        let (mut seen, mut level, mut sizes) =
            (BTreeSet::from([self.start.clone()]), vec![self.start.clone()], Vec::new());
        while !level.is_empty() && sizes.len() <= depth {
            sizes.push(level.len());
            let mut moving: Vec<_> = level.drain(..).flat_map(|pegs| self.jumps(&pegs)).collect();
            while let Some((_, to, pegs)) = moving.pop() {
                moving.extend(self.jumps(&pegs).into_iter().filter(|jump| jump.0 == to));
                level.extend(seen.insert(pegs.clone()).then_some(pegs));
            }
        }
        sizes
    }
}

/// The answer of `solve`, which must be a solution.
pub fn solution(arguments: &str) -> Value {
    let answer = json(&format!("solve {arguments}"));
    let referee = Referee::of(&answer);
    assert!(answer["solvable"] == true && referee.finished(&referee.play(&answer)), "{arguments}: {answer}");
    answer
}

/// Writes the case's drawings in the folder, and gives the arguments that state it.
pub fn stated(case: &Case, folder: &tempfile::TempDir) -> String {
    let write = |name: &str, pegs: &Pegs| {
        let symbol = |cell| {
            if pegs.contains(&cell) {
                'o'
            } else if case.holes.contains(&cell) {
                '.'
            } else {
                ' '
            }
        };
        let text: String = (0..11).flat_map(|y| (0..11).map(move |x| symbol((x, y))).chain(['\n'])).collect();
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let finish = case.finish.as_ref().map_or("any".into(), |finish| write("finish", finish));
    format!(
        "{} --as-drawn --peg-char o --hole-char . --finish {finish} --lattice {}",
        write("start", &case.start),
        case.lattice
    )
}
