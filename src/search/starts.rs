//! Starts for puzzles, in an order that depends on a seed alone: the same on any machine, and with any threads.
//!
//! Each source takes the sizes in turn, and ends only when it has given every start that can reach the finish.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use num_integer::Integer;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::board::rules::Rules;
use crate::board::word::{low_bits, ones};
use crate::board::{Problem, Symmetry};
use crate::error::Result;
use crate::invariant::class::Classes;
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Budget, Lease};

/// The first sample's positions a level, and how much wider each next one is.
const FIRST_WIDTH: usize = 1024;
const WIDENING: usize = 4;
/// The positions whose jumps are undone at once.
const CHUNK: usize = 1 << 14;

fn hash(number: u128, seed: u64) -> u128 {
    xxh3_128_with_seed(&number.to_le_bytes(), seed)
}

/// The levels from the finish up, by undoing jumps.
pub(crate) struct Ascent {
    rules: Rules<u128>,
    all: u128,
    /// The level of the finishes, with one position for each orbit.
    pub first: Vec<u128>,
}

impl Ascent {
    /// The group keeps the finish.
    pub fn new(problem: &Problem, group: &[Symmetry]) -> Self {
        let (rules, mut first) = (Rules::new(problem.board(), group), problem.finishes());
        first.retain(|&finish| rules.orbits.canonical(finish) == finish);
        Self { rules, all: low_bits(problem.board().hole_count()), first }
    }

    /// The orbits from which a jump leads into a level, or the `most` of them that the seed puts first; and whether they
    /// are all.
    pub fn above(
        &self,
        level: &[u128],
        (most, seed): (usize, u64),
        budget: &Budget,
    ) -> Result<(Vec<u128>, bool)> {
        let (mut kept, mut sorted, mut is_whole) = (Vec::<(u64, u128)>::new(), 0, true);
        let parents = |&position: &u128| {
            let (images, mut parents) = (self.rules.orbits.images(position), Vec::new());
            self.rules.each_jump(position ^ self.all, |jump| {
                parents.push(self.rules.canonical_after(&images, jump))
            });
            parents.into_iter().map(|parent| (hash(parent, seed) as u64, parent))
        };
        // A board may have thousands of jumps.
        let chunk = (CHUNK * 64 / self.rules.jumps.len().max(64)).max(1);
        for (number, positions) in level.chunks(chunk).enumerate() {
            budget.deadline().check()?;
            let _lease = budget.reserve(3 * (size_of_val(&kept[..]) + 256 * positions.len()) as u64)?;
            kept.extend(positions.par_iter().flat_map_iter(parents).collect::<Vec<_>>());
            if kept.len() > 2 * sorted || (number + 1) * chunk >= level.len() {
                kept.par_sort_unstable();
                kept.dedup();
                is_whole &= kept.len() <= most;
                kept.truncate(most);
                sorted = kept.len();
            }
        }
        Ok((kept.into_iter().map(|(_, position)| position).collect(), is_whole))
    }
}

/// Gives starts that may be worth rating. It may give one twice.
pub(crate) trait Starts {
    /// `None` if there are no more.
    fn next(&mut self, budget: &Budget) -> Result<Option<u128>>;
}

/// Starts that can reach the finish, from ever wider samples of its levels. The last sample drops nothing.
pub(crate) struct Sampled<'a> {
    ascent: &'a Ascent,
    sizes: RangeInclusive<usize>,
    seed: u64,
    width: usize,
    /// The sample, with its first start last.
    waiting: Vec<u128>,
    _leases: Vec<Lease>,
}

impl<'a> Sampled<'a> {
    pub fn new(ascent: &'a Ascent, sizes: RangeInclusive<usize>, seed: u64) -> Self {
        Self { ascent, sizes, seed, width: FIRST_WIDTH, waiting: Vec::new(), _leases: Vec::new() }
    }

    fn sample(&mut self, budget: &Budget) -> Result<()> {
        let (mut level, mut sample, mut leases) = (self.ascent.first.clone(), Vec::new(), Vec::new());
        let (orbits, mut whole_to) = (&self.ascent.rules.orbits, None);
        let mut pegs = level.first().map_or(0, |finish| finish.count_ones() as usize);
        loop {
            if self.sizes.contains(&pegs) {
                leases.push(budget.reserve(96 * level.len() as u64)?);
                sample.extend(level.iter().enumerate().map(|(rank, &position)| {
                    // The least image would have its pegs near the top.
                    let drawn = hash(position, !self.seed);
                    (
                        rank,
                        (drawn >> 64) as u64,
                        orbits.images(position)[(drawn % orbits.order() as u128) as usize],
                    )
                }));
            }
            if pegs >= *self.sizes.end() {
                break;
            }
            let is_whole;
            (level, is_whole) = self.ascent.above(&level, (self.width, self.seed), budget)?;
            whole_to = whole_to.or((!is_whole).then_some(pegs));
            pegs += 1;
        }
        sample.par_sort_unstable();
        self.waiting = sample.into_iter().rev().map(|(.., position)| position).collect();
        self._leases = vec![budget.lease(size_of_val(&self.waiting[..]) as u64)];
        // The sizes that were sampled whole are done with.
        self.sizes = whole_to.unwrap_or(pegs).saturating_add(1).max(*self.sizes.start())..=*self.sizes.end();
        self.width = self.width.saturating_mul(WIDENING);
        Ok(())
    }
}

impl Starts for Sampled<'_> {
    fn next(&mut self, budget: &Budget) -> Result<Option<u128>> {
        while self.waiting.is_empty() && !self.sizes.is_empty() {
            self.sample(budget)?;
        }
        Ok(self.waiting.pop())
    }
}

/// The positions that some symmetries keep: the unions of the cycles of their holes.
struct Unions {
    cycles: Vec<u128>,
    /// For each cycle and each number of pegs, the unions of it and those after it that have so many.
    counts: Vec<Vec<u128>>,
}

impl Unions {
    fn new(holes: usize, symmetries: &[Symmetry]) -> Self {
        let grown =
            |cycle: u128| symmetries.iter().fold(cycle, |cycle, symmetry| cycle | symmetry.bits(cycle));
        let cycle = |hole: usize| {
            (0..holes)
                .try_fold(1 << hole, |cycle, _| Some(grown(cycle)).filter(|&more| more != cycle).ok_or(cycle))
        };
        let cycles = (0..holes).map(|hole| cycle(hole).unwrap_or_else(|whole| whole));
        let cycles = Vec::from_iter(
            cycles
                .enumerate()
                .filter(|&(hole, cycle)| ones(cycle).next() == Some(hole))
                .map(|(_, cycle)| cycle),
        );
        let mut counts = vec![Vec::from_iter((0..=holes).map(|pegs| u128::from(pegs == 0)))];
        for size in cycles.iter().rev().map(|cycle| cycle.count_ones() as usize) {
            let count =
                |pegs: usize| counts[0][pegs] + pegs.checked_sub(size).map_or(0, |rest| counts[0][rest]);
            counts.insert(0, (0..=holes).map(count).collect());
        }
        Self { cycles, counts }
    }

    /// The union with that number among those with so many pegs.
    fn numbered(&self, mut pegs: usize, mut number: u128) -> u128 {
        let mut union = 0;
        for (cycle, without) in self.cycles.iter().zip(&self.counts[1..]) {
            if number >= without[pegs] {
                (number, pegs, union) =
                    (number - without[pegs], pegs - cycle.count_ones() as usize, union | cycle);
            }
        }
        union
    }
}

/// A way through the unions of one size that comes to each once, since its stride has no factor in common with their
/// number.
struct Tour {
    unions: usize,
    pegs: usize,
    at: u128,
    stride: u128,
    left: u128,
}

/// Symmetric starts in the position class of a finish. They are too rare to be found in a sample of the levels.
pub(crate) struct Symmetric {
    unions: Vec<Unions>,
    tours: VecDeque<Tour>,
    classes: Classes,
    wanted: Vec<u128>,
}

impl Symmetric {
    /// A start is kept by all the symmetries of at least one of the `kinds`.
    pub fn new<'a>(
        problem: &Problem,
        kinds: impl Iterator<Item = &'a [Symmetry]>,
        sizes: RangeInclusive<usize>,
        seed: u64,
    ) -> Self {
        let mut unions =
            Vec::from_iter(kinds.map(|symmetries| Unions::new(problem.board().hole_count(), symmetries)));
        unions.sort_by(|one, other| one.cycles.cmp(&other.cycles));
        unions.dedup_by(|one, other| one.cycles == other.cycles);
        let (mut draws, mut tours) = ((0..).map(|number| hash(number, seed)), Vec::new());
        for (index, pegs) in (0..unions.len()).flat_map(|index| sizes.clone().map(move |pegs| (index, pegs)))
        {
            if let left @ 1.. = unions[index].counts[0][pegs] {
                let stride = draws
                    .by_ref()
                    .map(|drawn| drawn % left)
                    .find(|stride| stride.gcd(&left) == 1)
                    .unwrap_or(1);
                let drawn = draws.next().unwrap_or(0);
                tours.push((drawn, Tour { unions: index, pegs, at: drawn % left, stride, left }));
            }
        }
        tours.sort_by_key(|&(drawn, _)| drawn);
        let classes = Classes::new(problem.board());
        let wanted = problem.finishes().into_iter().map(|finish| classes.of(finish)).collect();
        Self { unions, tours: tours.into_iter().map(|(_, tour)| tour).collect(), classes, wanted }
    }
}

impl Starts for Symmetric {
    fn next(&mut self, budget: &Budget) -> Result<Option<u128>> {
        while let Some(mut tour) = self.tours.pop_front() {
            let unions = &self.unions[tour.unions];
            let start = unions.numbered(tour.pegs, tour.at);
            (tour.at, tour.left) = ((tour.at + tour.stride) % unions.counts[0][tour.pegs], tour.left - 1);
            if tour.left % 1024 == 0 {
                budget.deadline().check()?;
            }
            self.tours.extend((tour.left > 0).then_some(tour));
            if self.wanted.contains(&self.classes.of(start)) {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }
}
