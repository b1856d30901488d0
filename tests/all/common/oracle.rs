//! Random problems, and a naive recursive enumerator that shares no code with the library.

use std::collections::{BTreeMap, BTreeSet};

use pegcount::{BigUint, Column, Lattice, Method, Options, Problem};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Cell = (i32, i32);
type Pegs = BTreeSet<Cell>;
type Fewest = BTreeMap<(Pegs, Option<Cell>), usize>;

/// What is known of a position that can reach the finish.
pub struct Solvable {
    pub pegs: usize,
    pub solutions: u64,
    pub moves: usize,
    pub jumps: usize,
    /// Its lines under the symmetries that keep the finish.
    pub images: BTreeSet<String>,
}

/// So many cases from a fixed seed.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub lattice: Lattice,
    pub holes: Pegs,
    pub start: Pegs,
    /// `None` is one peg anywhere.
    pub finish: Option<Pegs>,
}

/// Small boards that are nearly full, and wide ones with few pegs; many are symmetric, and most finishes can be reached.
pub fn cases() -> impl Strategy<Value = Case> {
    any::<u64>().prop_map(|seed| {
        let random = &mut fastrand::Rng::with_seed(seed);
        let lattice = random.choice([Lattice::Square, Lattice::Diagonal, Lattice::Triangular]).unwrap();
        let largest = random.choice([4, 4, 5, 5, 6, 11]).unwrap();
        let (width, height) = (random.i32(largest - 1..=largest), random.i32(largest - 1..=largest));
        let fold = random.u8(..5);
        let images = |(x, y): Cell| match fold {
            0 => vec![(x, y)],
            1 => vec![(x, y), (width - 1 - x, height - 1 - y)],
            2 if width == height => vec![(x, y), (y, x)],
            3 if width == height => {
                vec![(x, y), (width - 1 - y, x), (width - 1 - x, width - 1 - y), (y, width - 1 - x)]
            }
            _ => vec![(x, y), (width - 1 - x, y)],
        };
        let mut holes: Pegs = (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect();
        for _ in 0..random.u8(..3) {
            images((random.i32(0..width), random.i32(0..height)))
                .iter()
                .for_each(|cell| _ = holes.remove(cell));
        }
        let (mut start, pegs) =
            (Pegs::new(), random.usize(2..=if lattice == Lattice::Square { 12 } else { 9 }));
        let near = |random: &mut fastrand::Rng, side: i32| {
            random.i32((side / 2 - 2).max(0)..(side / 2 + 2).min(side))
        };
        for _ in 0..60 {
            let more: Pegs = images((near(random, width), near(random, height)))
                .into_iter()
                .filter(|cell| holes.contains(cell))
                .collect();
            if start.union(&more).count() <= pegs.max(4) {
                start.extend(more);
            }
        }
        let mut case = Case { lattice, holes, start, finish: None };
        let mut played = case.start.clone();
        for _ in 0..random.usize(..12) {
            played = random.choice(case.children(&played)).unwrap_or(played);
        }
        let complement = &case.holes - &case.start;
        case.finish = match random.u8(..6) {
            0 | 1 => None,
            2 => random.choice(&case.holes).map(|&cell| Pegs::from([cell])),
            3 if (1..=case.start.len()).contains(&complement.len()) => Some(complement),
            _ => Some(played),
        };
        case
    })
}

/// Those whose patterns can all be tried.
pub fn small_cases() -> impl Strategy<Value = Case> {
    cases().prop_filter("too many holes", |case| case.holes.len() <= 14)
}

impl Case {
    fn corner(cells: impl Iterator<Item = Cell>) -> Cell {
        cells.fold((i32::MAX, i32::MAX), |(a, b), (x, y)| (a.min(x), b.min(y)))
    }

    pub fn problem(&self) -> Problem {
        let symbol = |cell: Cell| {
            if self.start.contains(&cell) {
                'P'
            } else if self.holes.contains(&cell) {
                'H'
            } else {
                'O'
            }
        };
        let cells = String::from_iter((0..121).map(|at| symbol((at % 11, at / 11))));
        let problem = Problem::from_drawing(&format!("11x11:{cells}"), self.lattice).unwrap();
        assert_eq!(
            (problem.board().hole_count(), problem.start().peg_count()),
            (self.holes.len(), self.start.len())
        );
        let number =
            |&(x, y): &Cell| (1 + self.holes.iter().filter(|&&(a, b)| (b, a) < (y, x)).count()).to_string();
        let finish = self
            .finish
            .as_ref()
            .map_or("any".into(), |pegs| pegs.iter().map(number).collect::<Vec<_>>().join(","));
        problem.finish_on(&finish).unwrap()
    }

    fn directions(&self) -> Vec<Cell> {
        let all = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))).filter(|&step| step != (0, 0));
        all.filter(|(x, y)| {
            x * y == 0 || self.lattice == Lattice::Diagonal || (self.lattice == Lattice::Triangular && x == y)
        })
        .collect()
    }

    fn children(&self, pegs: &Pegs) -> Vec<Pegs> {
        let (mut children, directions) = (Vec::new(), self.directions());
        for &(x, y) in pegs {
            for (dx, dy) in &directions {
                let (over, to) = ((x + dx, y + dy), (x + 2 * dx, y + 2 * dy));
                if pegs.contains(&over) && self.holes.contains(&to) && !pegs.contains(&to) {
                    let mut child = pegs.clone();
                    child.remove(&(x, y));
                    child.remove(&over);
                    child.insert(to);
                    children.push(child);
                }
            }
        }
        children
    }

    /// Each linear map that permutes the directions, shifted onto the board, that keeps all of `fixed`.
    fn symmetries(&self, fixed: &[&Pegs]) -> Vec<BTreeMap<Cell, Cell>> {
        let (directions, home) = (self.directions(), Self::corner(self.holes.iter().copied()));
        let mut found = Vec::new();
        for (a, b) in directions.iter().flat_map(|a| directions.iter().map(move |b| (a, b))) {
            let linear = |&(x, y): &Cell| (x * a.0 + y * b.0, x * a.1 + y * b.1);
            let corner = Self::corner(self.holes.iter().map(linear));
            let moved =
                |cell: &Cell| (linear(cell).0 - corner.0 + home.0, linear(cell).1 - corner.1 + home.1);
            let permutes =
                directions.iter().map(linear).collect::<Pegs>() == directions.iter().copied().collect();
            if permutes
                && fixed
                    .iter()
                    .chain([&&self.holes])
                    .all(|cells| cells.iter().map(moved).collect::<Pegs>() == **cells)
            {
                found.push(self.holes.iter().map(|cell| (*cell, moved(cell))).collect());
            }
        }
        found
    }

    /// The solutions from a position, remembered for every position met.
    fn solutions(&self, pegs: &Pegs, known: &mut BTreeMap<Pegs, u64>) -> u64 {
        if !known.contains_key(pegs) {
            let finished = self.finish.as_ref().map_or(pegs.len() == 1, |finish| finish == pegs);
            let further: u64 = self.children(pegs).iter().map(|child| self.solutions(child, known)).sum();
            known.insert(pegs.clone(), u64::from(finished) + further);
        }
        known[pegs]
    }

    /// The fewest moves to the finish, if the peg in `moving` may go on for nothing.
    fn moves(
        &self,
        pegs: &Pegs,
        moving: Option<Cell>,
        known: &mut BTreeMap<Pegs, u64>,
        fewest: &mut Fewest,
    ) -> usize {
        if let Some(&moves) = fewest.get(&(pegs.clone(), moving)) {
            return moves;
        }
        let mut best = None;
        for child in self.children(pegs) {
            if self.solutions(&child, known) > 0 {
                let to = *child.difference(pegs).next().unwrap();
                let from =
                    pegs.difference(&child).max_by_key(|cell| (cell.0 - to.0).abs() + (cell.1 - to.1).abs());
                let moves =
                    self.moves(&child, Some(to), known, fewest) + usize::from(from.copied() != moving);
                best = Some(best.map_or(moves, |best: usize| best.min(moves)));
            }
        }
        *fewest.entry((pegs.clone(), moving)).or_insert(best.unwrap_or(0))
    }

    /// As `export` prints it.
    pub fn line(&self, pegs: &Pegs) -> String {
        let rows = BTreeSet::from_iter(self.holes.iter().map(|&(x, y)| (y, x)));
        rows.into_iter().map(|(y, x)| if pegs.contains(&(x, y)) { 'o' } else { '.' }).collect()
    }

    /// Each position of a small board that can reach the finish, by its line, found by trying every pattern.
    pub fn solvable(&self) -> BTreeMap<String, Solvable> {
        let group = self.symmetries(&[self.finish.as_ref().unwrap_or(&self.holes)]);
        let (mut known, mut fewest, mut found) = (BTreeMap::new(), Fewest::new(), BTreeMap::new());
        for pattern in 0..1 << self.holes.len() {
            let pegs: Pegs = self
                .holes
                .iter()
                .zip(0..)
                .filter(|(_, bit)| pattern >> bit & 1 == 1)
                .map(|(cell, _)| *cell)
                .collect();
            let solutions = self.solutions(&pegs, &mut known);
            if solutions > 0 {
                let images =
                    group.iter().map(|map| self.line(&pegs.iter().map(|cell| map[cell]).collect())).collect();
                let (moves, jumps) =
                    (self.moves(&pegs, None, &mut known, &mut fewest), self.children(&pegs).len());
                found
                    .insert(self.line(&pegs), Solvable { pegs: pegs.len(), solutions, moves, jumps, images });
            }
        }
        found
    }

    /// For each level, each position's line with its paths and its solutions.
    pub fn reachable(&self) -> Vec<BTreeMap<String, [u64; 2]>> {
        let (mut level, mut known, mut levels) =
            (BTreeMap::from([(self.start.clone(), 1)]), BTreeMap::new(), Vec::new());
        while !level.is_empty() {
            levels.push(
                level
                    .iter()
                    .map(|(pegs, &paths)| (self.line(pegs), [paths, self.solutions(pegs, &mut known)]))
                    .collect(),
            );
            for (pegs, paths) in std::mem::take(&mut level) {
                self.children(&pegs).into_iter().for_each(|child| *level.entry(child).or_insert(0) += paths);
            }
        }
        levels
    }

    /// The solutions, and for each level the figures of [`COLUMNS`].
    pub fn naive(&self) -> (u64, Vec<[u64; 7]>) {
        let mut known = BTreeMap::new();
        let solutions = self.solutions(&self.start, &mut known);
        let (of_start, of_both) = (
            self.symmetries(&[&self.start]),
            self.symmetries(&[&self.start, self.finish.as_ref().unwrap_or(&self.start)]),
        );
        let first = |pegs: &Pegs, group: &[BTreeMap<Cell, Cell>]| {
            group.iter().all(|map| *pegs <= pegs.iter().map(|cell| map[cell]).collect())
        };
        let (mut level, mut rows) = (BTreeMap::from([(self.start.clone(), 1)]), Vec::new());
        while !level.is_empty() {
            let (mut row, mut next) = ([0; 7], BTreeMap::new());
            for (pegs, paths) in level {
                let (children, wins) = (self.children(&pegs), known[&pegs] > 0);
                let dead = u64::from(children.is_empty());
                let own = [
                    1,
                    first(&pegs, &of_start).into(),
                    wins.into(),
                    (wins && first(&pegs, &of_both)).into(),
                    paths,
                    dead,
                    dead * paths,
                ];
                row.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
                children.into_iter().for_each(|child| *next.entry(child).or_insert(0) += paths);
            }
            rows.push(row);
            level = next;
        }
        (solutions, rows)
    }

    /// Asserts that every route gives the oracle's figures, and that all give one fingerprint. Each names its method.
    pub fn assert_routes(&self, routes: &[Options]) {
        let (problem, (solutions, rows)) = (self.problem(), self.naive());
        let mut prints = BTreeSet::new();
        for options in
            routes.iter().filter(|options| options.method != Method::Bitmap || self.holes.len() <= 30)
        {
            let columns = &COLUMNS[..if options.method == Method::Bitmap { 4 } else { 7 }];
            let levels =
                pegcount::levels(&problem, &[columns, &[Column::Fingerprint]].concat(), options).unwrap();
            let (figures, print): (Vec<_>, Vec<_>) = levels
                .rows
                .into_iter()
                .map(|mut row| (row.figures.pop().unwrap(), row.figures))
                .map(|(a, b)| (b, a))
                .unzip();
            let expected: Vec<Vec<BigUint>> = rows
                .iter()
                .map(|row| row[..columns.len()].iter().map(|&figure| figure.into()).collect())
                .collect();
            assert_eq!(figures, expected, "{} on {}", options.method, options.backend);
            assert_eq!(
                pegcount::count(&problem, options).unwrap().solutions,
                solutions.into(),
                "{} on {}",
                options.method,
                options.backend
            );
            prints.insert(print);
        }
        assert!(prints.len() <= 1, "fingerprints differ");
    }
}

pub const COLUMNS: [Column; 7] = [
    Column::Positions,
    Column::UpToSymmetry,
    Column::Winning,
    Column::WinningUpToSymmetry,
    Column::Paths,
    Column::DeadEnds,
    Column::GamesEnding,
];

/// Default options with the given method, changed by `change`.
pub fn route(method: Method, change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.method = method;
    change(&mut options);
    options
}
