//! One pass of a beam search: level by level, keeping only the most promising positions.

use rustc_hash::FxHashSet;

use super::guide::Guide;
use crate::board::Jump;
use crate::board::rules::Rules;
use crate::board::word::Word;
use crate::invariant::pruner::Pruner;
use crate::runtime::Context;

/// A beam search from fixed starts, which can be run at any width.
pub(super) struct Beam<'a, W> {
    pub rules: &'a Rules<W>,
    pub starts: Vec<W>,
    /// The most jumps to make.
    pub depth: usize,
    pub guide: Guide<W>,
    /// Has the pagodas that the search has learnt from its own failures.
    pub pruner: Pruner<'a, 64>,
}

/// The positions that a pass kept. Level 0 holds the starts, and no level is empty.
pub(super) struct Pass<W> {
    pub levels: Vec<Vec<W>>,
    /// Nothing was dropped but symmetric copies and what the pruner ruled out.
    pub exhaustive: bool,
}

impl<W: Word> Beam<'_, W> {
    /// Keeps at most `width` positions a level. `None` means that time or memory ran out.
    pub fn pass(&self, width: usize, context: &Context) -> Option<Pass<W>> {
        let Self { rules, guide, pruner, .. } = self;
        let mut pass = Pass { levels: vec![self.starts.clone()], exhaustive: true };
        let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
        let max_bytes = max_bytes_for(width, context);
        for level in 1..=self.depth {
            seen.clear();
            for (index, &parent) in pass.levels[level - 1].iter().enumerate() {
                if index % STRIDE == 0 && pass.must_stop((&seen, &children), max_bytes, context) {
                    return None;
                }
                let (images, cost, slack) =
                    (rules.orbits.images(parent), guide.cost(level, parent), pruner.slack(parent));
                rules.each_jump(parent, |jump| {
                    if slack.as_ref().is_none_or(|slack| pruner.allows(slack, jump))
                        && seen.insert(rules.canonical_after(&images, jump))
                    {
                        let child = parent ^ rules.mask(jump);
                        let change = guide.change(level, parent, rules.jumps[jump]);
                        children.push((cost + change + guide.noise(child, width as u64), child));
                    }
                });
            }
            if children.is_empty() {
                break;
            }
            if children.len() > width {
                children.select_nth_unstable(width);
                children.truncate(width);
                pass.exhaustive = false;
            }
            pass.levels.push(children.drain(..).map(|(_, child)| child).collect());
        }
        Some(pass)
    }
}

/// About what a pass spends on each position that it keeps.
const SECONDS_A_POSITION: f64 = 1e-6;
/// The positions that are expanded between two looks at the time and the memory.
pub(super) const STRIDE: usize = 64;

/// The bytes that a pass may take. A narrow pass ends so soon that measuring the free memory would slow it.
pub(super) fn max_bytes_for(width: usize, context: &Context) -> u64 {
    if width < 1024 { context.memory / 8 } else { context.free_bytes() }
}

impl<W: Word> Pass<W> {
    /// Whether the time is up, or the next level's table and list could not grow within `max_bytes`.
    pub fn must_stop<C>(
        &self,
        (seen, children): (&FxHashSet<W>, &Vec<C>),
        max_bytes: u64,
        context: &Context,
    ) -> bool {
        // A table that is nearly full is copied into one of twice the size.
        let tables = if seen.len() + 64 * STRIDE > seen.capacity() { 3 } else { 1 };
        let held = tables * seen.capacity() * (size_of::<W>() + 1) * 8 / 7
            + children.capacity() * size_of::<C>()
            + (self.positions() + children.len()) * size_of::<W>();
        held as u64 > max_bytes || context.deadline.has_passed()
    }

    /// An estimate of the pass's time, from its size. No clock is read, so that a search does the same on any machine.
    pub fn seconds(&self) -> f64 {
        self.positions() as f64 * SECONDS_A_POSITION
    }

    fn positions(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    /// The jumps from a start to a position of level `depth`.
    pub fn path(&self, rules: &Rules<W>, depth: usize, mut position: W) -> Vec<Jump> {
        let mut jumps = Vec::new();
        for level in self.levels[..depth].iter().rev() {
            let found = level.iter().find_map(|&parent| Some((parent, rules.between(parent, position)?)));
            let (parent, jump) = found.expect("every kept position has a kept parent");
            jumps.push(jump);
            position = parent;
        }
        jumps.reverse();
        jumps
    }
}
