//! Random lists of jumps, and plain recursion on them that shares no code with the library.

use std::collections::{BTreeMap, BTreeSet};

use pegcount::{BigUint, Column, Jump, Options, Position, Problem, Ratio};
use serde_json::json;

/// The pegs, and where any survivor stands.
pub type State = (u32, Option<usize>);
pub type Triple = [usize; 3];

#[derive(Clone, Debug)]
pub struct List {
    pub holes: usize,
    pub jumps: BTreeSet<Triple>,
    pub start: State,
    /// `None` is one peg anywhere.
    pub finish: Option<u32>,
}

/// What follows a position.
#[derive(Clone, Debug, Default)]
pub struct Future {
    pub solutions: u128,
    pub games: u128,
    pub chance: Ratio<BigUint>,
    pub fewest_left: u32,
    pub most_left: u32,
    /// By where a solution's first jump starts: the fewest moves and how many have so few; the longest first move; and
    /// whether one move does it all.
    by_first: BTreeMap<usize, (usize, u128, usize, bool)>,
    pub longest_sweep: usize,
    pub longest_last_sweep: usize,
    /// Up to two of the sorted lists of jumps that solutions have.
    pub sets_of_jumps: BTreeSet<Vec<Triple>>,
}

impl Future {
    /// The fewest moves and how many solutions have so few, for a peg that has just landed on a hole.
    fn shortest_after(&self, hole: Option<usize>) -> (usize, u128) {
        let ways =
            self.by_first.iter().map(|(&first, way)| (way.0 - usize::from(Some(first) == hole), way.1));
        let fewest = ways.clone().map(|way| way.0).min();
        fewest.map_or((0, 1), |fewest| (fewest, ways.filter(|way| way.0 == fewest).map(|way| way.1).sum()))
    }

    pub fn shortest(&self) -> Option<(usize, u128)> {
        (self.solutions > 0).then(|| self.shortest_after(None))
    }
}

pub fn bits(position: &Position) -> u32 {
    position.pegs().map(|hole| 1 << hole.index()).sum()
}

pub fn triple(jump: Jump) -> Triple {
    [jump.from, jump.over, jump.to].map(|hole| hole.index())
}

impl List {
    /// One-way jumps, lines or a graph. Most are closed under one or two permutations, which may be of any order.
    pub fn random(seed: u64, holes: std::ops::RangeInclusive<usize>) -> Self {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (holes, kind) = (random.usize(holes), random.u8(..4));
        let turn =
            |random: &mut fastrand::Rng| {
                let (length, cycles) = (random.usize(2..=holes), random.usize(1..=holes));
                let moved = (length * cycles).min(holes / length * length);
                Vec::from_iter((0..holes).map(|hole| {
                    if hole < moved { hole / length * length + (hole + 1) % length } else { hole }
                }))
            };
        let turns = Vec::from_iter((0..random.choice([0, 1, 1, 1, 2]).unwrap()).map(|_| turn(random)));
        let (mut triples, wanted) =
            (BTreeSet::new(), holes * random.usize(2..=7) / if kind == 0 { 1 } else { 2 });
        for _ in 0..wanted {
            let mut order = Vec::from_iter(0..holes);
            random.shuffle(&mut order);
            let mut open = Vec::from_iter((triples.len() < wanted).then_some([order[0], order[1], order[2]]));
            while let Some(next) = open.pop() {
                if triples.insert(next) {
                    open.extend(turns.iter().map(|turn| next.map(|hole| turn[hole])));
                }
            }
        }
        let edges = BTreeSet::from_iter(triples.iter().flat_map(|&[a, b, _]| [(a, b), (b, a)]));
        let paths = edges.iter().flat_map(|&(a, b)| {
            edges.iter().filter(move |edge| edge.0 == b && edge.1 != a).map(move |edge| [a, b, edge.1])
        });
        let jumps = match kind {
            0 => triples,
            1 => paths.collect(),
            _ => triples.iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a]]).collect(),
        };
        let full = (1 << holes) - 1;
        let vacant = (0..random.choice([1, 1, 1, 2, 3]).unwrap())
            .fold(0, |vacant, _| vacant | 1 << random.choice([holes - 1, 0, holes / 2]).unwrap());
        let mut list = Self { holes, jumps, start: (full ^ vacant, None), finish: None };
        let mut played = list.start;
        for _ in 0..random.usize(2..2 * holes) {
            played = random.choice(list.children(played)).map_or(played, |child| child.1);
        }
        list.finish =
            random.choice([None, None, Some(played.0), Some(vacant), Some(1 << (holes / 3))]).unwrap();
        list.finish = list.finish.filter(|finish| finish.count_ones() <= list.start.0.count_ones());
        list
    }

    /// The same, with one of its pegs as the survivor.
    pub fn with_survivor(self, seed: u64) -> Self {
        let pegs = Vec::from_iter((0..self.holes).filter(|hole| self.start.0 >> hole & 1 == 1));
        Self { start: (self.start.0, Some(pegs[seed as usize % pegs.len()])), ..self }
    }

    /// Names with dashes, of which some begin with others.
    pub fn json(&self) -> String {
        let name = |hole: usize| format!("p-{hole}");
        let names =
            |pegs: u32| Vec::from_iter((0..self.holes).filter(|hole| pegs >> hole & 1 == 1).map(name));
        let jumps = Vec::from_iter(self.jumps.iter().map(|jump| jump.map(name)));
        let (finish, survivor) = (self.finish.map(names), self.start.1.map(name));
        json!({ "holes": names(!0), "jumps": jumps, "pegs": names(self.start.0), "finish": finish, "survivor": survivor }).to_string()
    }

    pub fn problem(&self) -> Problem {
        Problem::from_jumps(&self.json()).unwrap()
    }

    pub fn children(&self, (pegs, survivor): State) -> Vec<(Triple, State)> {
        let is_legal = |&&[a, b, c]: &&Triple| {
            [a, b, c].map(|hole| pegs >> hole & 1) == [1, 1, 0] && Some(b) != survivor
        };
        let after = |&[a, b, c]: &Triple| {
            (
                [a, b, c],
                (pegs ^ 1 << a ^ 1 << b ^ 1 << c, if survivor == Some(a) { Some(c) } else { survivor }),
            )
        };
        self.jumps.iter().filter(is_legal).map(after).collect()
    }

    /// Where legal jumps lead from a position.
    pub fn play(&self, start: State, jumps: &[Jump]) -> State {
        jumps.iter().fold(start, |state, &jump| {
            self.children(state).into_iter().find(|child| child.0 == triple(jump)).unwrap().1
        })
    }

    pub fn is_finish(&self, pegs: u32) -> bool {
        self.finish.map_or(pegs.count_ones() == 1, |finish| finish == pegs)
    }

    pub fn future(&self, state: State, known: &mut BTreeMap<State, Future>) -> Future {
        if let Some(future) = known.get(&state) {
            return future.clone();
        }
        let (children, pegs) = (self.children(state), state.0.count_ones());
        let mut own = Future { fewest_left: pegs, ..Future::default() };
        if children.is_empty() {
            (own.games, own.most_left) = (1, pegs);
        }
        for &(jump @ [from, _, to], child) in &children {
            let next = self.future(child, known);
            (own.games, own.solutions) = (own.games + next.games, own.solutions + next.solutions);
            (own.fewest_left, own.most_left) =
                (own.fewest_left.min(next.fewest_left), own.most_left.max(next.most_left));
            if next.solutions == 0 {
                continue;
            }
            own.chance += &next.chance / BigUint::from(children.len());
            let ((moves, count), onward) = (next.shortest_after(Some(to)), next.by_first.get(&to));
            let (run, is_whole) = (
                1 + onward.map_or(0, |way| way.2),
                self.is_finish(child.0) || onward.is_some_and(|way| way.3),
            );
            let way = own.by_first.entry(from).or_insert((moves + 1, 0, 0, false));
            if moves + 1 < way.0 {
                (way.0, way.1) = (moves + 1, 0);
            }
            (way.1, way.2, way.3) =
                (way.1 + if way.0 == moves + 1 { count } else { 0 }, way.2.max(run), way.3 || is_whole);
            own.longest_sweep = own.longest_sweep.max(run).max(next.longest_sweep);
            own.longest_last_sweep =
                own.longest_last_sweep.max(next.longest_last_sweep).max(if is_whole { run } else { 0 });
            for mut jumps in next.sets_of_jumps {
                jumps.push(jump);
                jumps.sort_unstable();
                own.sets_of_jumps.extend((own.sets_of_jumps.len() < 2).then_some(jumps));
            }
        }
        if self.is_finish(state.0) {
            (own.solutions, own.chance, own.sets_of_jumps) =
                (1, BigUint::from(1u8).into(), [Vec::new()].into());
        }
        known.insert(state, own.clone());
        own
    }

    /// The paths to each reachable position, by its jumps from the start.
    pub fn levels(&self) -> Vec<BTreeMap<u32, u128>> {
        let next = |level: &BTreeMap<u32, u128>| {
            let mut next = BTreeMap::new();
            for (&pegs, paths) in level {
                self.children((pegs, None))
                    .into_iter()
                    .for_each(|(_, child)| *next.entry(child.0).or_default() += paths);
            }
            (!next.is_empty()).then_some(next)
        };
        std::iter::successors(Some([(self.start.0, 1)].into()), next).collect()
    }

    /// Every permutation that keeps the jumps and some sets of holes. `None` if there are more than `most`.
    pub fn symmetries(&self, kept: &[u32], most: usize) -> Option<Vec<Vec<usize>>> {
        let (mut open, mut whole) = (vec![Vec::new()], Vec::new());
        while let Some(images) = open.pop() {
            let hole = images.len();
            whole.extend((hole == self.holes).then(|| images.clone()));
            for image in (0..self.holes).filter(|image| !images.contains(image)) {
                let images = [&images[..], &[image]].concat();
                let mut placed = self.jumps.iter().filter(|jump| jump.iter().max() == Some(&hole));
                let fits = kept.iter().all(|set| set >> hole & 1 == set >> image & 1)
                    && placed.all(|jump| self.jumps.contains(&jump.map(|hole| images[hole])));
                open.extend(fits.then_some(images));
            }
            if whole.len() > most {
                return None;
            }
        }
        Some(whole)
    }

    /// Asserts that each route gives the levels and the count of plain recursion.
    pub fn assert_routes(&self, routes: &[Options]) {
        let (problem, levels, known) = (self.problem(), self.levels(), &mut BTreeMap::new());
        let (future, group) = (self.future(self.start, known), self.symmetries(&[self.start.0], 12));
        let is_whole = group.is_some() && (self.holes > 10 || self.symmetries(&[], 1024).is_some());
        for options in routes {
            let columns = [Column::Positions, Column::Winning, Column::UpToSymmetry];
            let rows = match pegcount::levels(&problem, &columns, options) {
                Err(error) if error.to_string().contains("the bitmap method cannot") => continue,
                table => table.unwrap().rows,
            };
            assert_eq!(rows.len(), levels.len(), "{options:?}");
            for (row, level) in rows.iter().zip(&levels) {
                let winning = level.keys().filter(|&&pegs| known[&(pegs, None)].solutions > 0).count();
                assert_eq!(row.figures[..2], [level.len().into(), winning.into()], "{options:?}");
                if let Some(group) = group.as_ref().filter(|_| is_whole) {
                    let orbits = BTreeSet::from_iter(level.keys().map(|&pegs| least(pegs, group)));
                    assert_eq!(row.figures[2], orbits.len().into(), "{options:?}");
                }
            }
            assert_eq!(
                pegcount::count(&problem, options).unwrap().solutions,
                future.solutions.into(),
                "{options:?}"
            );
            if options.method != pegcount::Method::Bitmap {
                assert_eq!(
                    pegcount::count_games(&problem, options).unwrap().games,
                    Some(future.games.into()),
                    "{options:?}"
                );
            }
        }
    }
}

/// The least image of some pegs.
pub fn least(pegs: u32, group: &[Vec<usize>]) -> u32 {
    let image = |images: &Vec<usize>| (0..images.len()).map(|hole| (pegs >> hole & 1) << images[hole]).sum();
    group.iter().map(image).min().unwrap()
}
