//! Prices a forecast in bytes and seconds.

use super::growth::{self, Forecast};
use crate::board::{Problem, Symmetry};
use crate::enumerate::bitmap::{Cut, FullLevel};
use crate::enumerate::hash::Layout;
use crate::runtime::{Context, Method};
use crate::store::SLOT_BYTES;

// Processor seconds, measured on an AMD EPYC of family 25, with AVX2.
/// For each child in a perfect table, a probing table and a sorted list.
const PERFECT_CHILD: f64 = 8.5e-9;
const PROBED_CHILD: f64 = 22e-9;
const SORTED_CHILD: f64 = 110e-9;
/// To try a jump on a word of a probed position.
const TRIED_JUMP: f64 = 1.1e-9;
/// For each pattern of a bitmap and each jump of the board.
const BITMAP_BIT: f64 = 3.5e-12;
/// For each byte of the bitmap method's tables, and for each byte of memory that is touched for the first time.
const TABLE_BYTE: f64 = 2e-9;
const FRESH_BYTE: f64 = 5e-10;
/// To sum the paths to a winning orbit in the bitmap's blocks, and by the hash method.
const SUMMED_IN_BLOCKS: f64 = 90e-9;
const SUMMED_BY_HASH: f64 = 250e-9;
/// To sum the paths in the blocks to a reachable orbit, which has more parents than a winning one.
const SUMMED_IF_REACHABLE: f64 = 130e-9;
/// The bytes for each orbit of the widest level that is summed.
const SUMMED_BYTES: f64 = 40.0;
/// The bytes of an average page of a bitmap that is spilled.
const BITMAP_PAGE: f64 = 16e3;
/// For each byte that is spilled and read back.
const SPILLED_BYTE: f64 = 3e-9;
/// What compression leaves of a level.
const PACKED: f64 = 0.35;

/// For each process: positions met, peak bytes of memory and of disk, and seconds on the CPU back end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    pub positions: f64,
    pub memory: f64,
    pub disk: f64,
    pub seconds: f64,
}

/// One method's bytes and processor seconds for each level that it walks forwards.
pub(super) struct Costs {
    pub bytes: Vec<f64>,
    pub seconds: Vec<f64>,
    /// Whether the levels are all kept.
    pub keeps: bool,
    /// The memory that a step takes beside its levels if the budget has it to spare.
    pub scratch: f64,
    /// The memory of what comes after the walks, and the least in which the method can work.
    pub afterwards: f64,
    pub least: u64,
    /// The pages of each level, whose lists stay in memory.
    pub pages: Vec<f64>,
}

/// How a bitmap's winning set is used.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WinningSetUse {
    NotFound,
    Found,
    SummedInBlocks,
    SummedByHash,
}

impl Costs {
    /// The costs of the hash or the sort method, merging the symmetries in `group`. With `returns`, it also walks
    /// back for the winning set.
    pub fn of_entries(
        problem: &Problem,
        forecast: &Forecast,
        (method, group): (Method, &[Symmetry]),
        paths: bool,
        returns: bool,
    ) -> Self {
        let (holes, pegs) = (problem.board().hole_count(), problem.start().peg_count());
        let (words, jumps) = (holes.div_ceil(64) as f64, problem.board().jumps().len() as f64);
        let limbs = if paths { (pegs as f64 / 38.0).max(1.0) } else { 0.0 };
        let entry = match method {
            Method::Sort => (8.0 * words + 16.0) * limbs.max(1.0),
            _ => 8.0 * (words + limbs),
        };
        let children = (jumps / 9.0).min(pegs as f64);
        let fill = |(level, positions): (usize, &f64)| positions / growth::patterns(problem, level);
        let is_dense = forecast.reachable.iter().enumerate().map(fill).any(|fill| fill > 0.05);
        let is_perfect = holes <= 45 && 2 * pegs > holes && is_dense;
        let each = match method {
            Method::Sort => children * SORTED_CHILD,
            _ if is_perfect => children * PERFECT_CHILD,
            _ => children.min(9.0) * PROBED_CHILD + jumps * words * TRIED_JUMP,
        };
        let each = each * if returns { 1.1 + 2.0 * forecast.winning_share } else { 1.0 };
        let orbits = || forecast.reachable.iter().map(|positions| positions / group.len() as f64);
        let widest = orbits().fold(0.0, f64::max);
        // A table that is probed has large shards, and a perfect one has one for each prefix that occurs.
        let prefixes = match is_perfect && method == Method::Hash && widest > 1e6 {
            true => f64::from(Layout::<u64>::new(problem, group).prefix_bits()).exp2() / group.len() as f64,
            false => 0.0,
        };
        Self {
            bytes: orbits().map(|orbits| orbits * entry).collect(),
            seconds: orbits().map(|orbits| orbits * each).collect(),
            keeps: returns,
            scratch: match method {
                Method::Sort => widest * entry * children / 3.0,
                _ if is_perfect => 0.0,
                // The largest shard may have a tenth of its level.
                _ => widest * entry * 1.3,
            },
            afterwards: 0.0,
            least: 0,
            pages: orbits().map(|orbits| prefixes.min(orbits / 128.0).max(orbits / 4096.0)).collect(),
        }
    }

    /// The costs of the bitmap method on the first `levels` levels, across `ranks` ranks.
    pub fn of_bitmap(
        problem: &Problem,
        (forecast, levels): (&Forecast, usize),
        cut: &Cut,
        winning: WinningSetUse,
        ranks: usize,
    ) -> Self {
        let (census, pegs) =
            (cut.census(cut.class_of(problem.start().bits() as u64)), problem.start().peg_count());
        let (symmetries, tables) = (cut.symmetries.len() as f64, cut.table_bytes(problem.board()));
        let (passes, summed) = match winning {
            WinningSetUse::NotFound => (1.0, 0.0),
            WinningSetUse::Found => (1.9, 0.0),
            WinningSetUse::SummedInBlocks => (2.1, SUMMED_IN_BLOCKS),
            WinningSetUse::SummedByHash => (2.1, SUMMED_BY_HASH),
        };
        let mut costs = Self {
            bytes: Vec::new(),
            seconds: Vec::new(),
            keeps: passes > 1.0,
            scratch: 0.0,
            afterwards: 0.0,
            least: 0,
            pages: Vec::new(),
        };
        for (jumps, positions) in forecast.reachable.iter().enumerate().take(levels) {
            let (full @ FullLevel { blocks, bytes, .. }, orbits) =
                (census[pegs - jumps], positions / symmetries);
            // A thin level has few blocks, but fills them thinly, and the step tries several for each that it keeps.
            let share = (orbits.powf(0.75) / blocks.max(1.0)).min(1.0);
            let tried = (6.0 * share).min(1.0) * growth::patterns(problem, jumps);
            let walking = tried * cut.cost() * problem.board().jumps().len() as f64 * BITMAP_BIT * passes;
            let won = orbits * forecast.winning_share;
            costs.bytes.push(share * (1.1 * bytes + 20.0 * blocks));
            costs.pages.push(share * bytes / BITMAP_PAGE);
            costs.seconds.push(walking + won * summed + tables as f64 * TABLE_BYTE / levels as f64);
            costs.afterwards = costs.afterwards.max(if summed > 0.0 { SUMMED_BYTES * won } else { 0.0 });
            costs.least = costs.least.max(((6.0 * share).min(1.0) * full.least_memory(ranks) as f64) as u64);
        }
        Self { least: costs.least + tables, ..costs }
    }

    /// Adds to the bitmap method's costs those of summing the paths to every position in its blocks.
    pub fn add_sums(&mut self, forecast: &Forecast, symmetries: usize) {
        self.keeps = true;
        for (seconds, positions) in self.seconds.iter_mut().zip(&forecast.reachable) {
            let orbits = positions / symmetries as f64;
            *seconds += orbits * SUMMED_IF_REACHABLE;
            self.afterwards = self.afterwards.max(SUMMED_BYTES * orbits);
        }
    }

    /// The least room in which one of so many ranks can work.
    pub fn least_room(&self, ranks: usize) -> u64 {
        let widest = self.pages.iter().copied().fold(0.0, f64::max);
        // A level's list is copied when it is put in order.
        let listed = if self.keeps { self.pages.iter().sum::<f64>() + widest } else { 3.0 * widest };
        let listed = (listed / ranks as f64 * SLOT_BYTES as f64).min(1e15) as u64;
        (self.least + listed).max(listed * 2)
    }

    pub fn estimate(
        &self,
        forecast: &Forecast,
        context: &Context,
        ranks: usize,
        checkpoints: bool,
    ) -> Demand {
        let bytes = || self.bytes.iter().map(|bytes| bytes / ranks as f64);
        let (widest, all) = (bytes().fold(0.0, f64::max), bytes().sum::<f64>());
        let held = self.least as f64 + if self.keeps { all + widest } else { 2.0 * widest };
        let held = held.max(self.afterwards / ranks as f64 + all / 2.0 * f64::from(self.afterwards > 0.0));
        let room = context.level_bytes() as f64;
        let written = if checkpoints || (self.keeps && held > room) {
            all
        } else {
            bytes().filter(|bytes| 2.0 * bytes > room).sum()
        };
        let disk = PACKED * if checkpoints { held + widest } else { (held - room).max(0.0) };
        let seconds = (self.seconds.iter().sum::<f64>() / ranks as f64
            + held.min(room) * FRESH_BYTE
            + written * SPILLED_BYTE)
            / context.threads as f64;
        Demand {
            positions: forecast.reachable.iter().take(self.bytes.len()).sum(),
            memory: (held + self.scratch).min(room) + context.overhead() as f64,
            disk,
            seconds: seconds + 0.005,
        }
    }
}
