//! Builds a route in time proportional to its length.
//!
//! Both ends are split until they meet, and the second half is played backwards as fuses. The difference
//! between the two halves' splits is forced. To it both add the same extra splits: enough that every run of
//! splitting squares has a penny to start it, and that no square ends in debt.

use super::{Move, Stacks, Strip};
use crate::error::{Error, Result};
use crate::units::grouped;

const MAX_MOVES: i128 = 5_000_000;
/// Empty squares kept at each end, for the extra splits and their pennies.
const MARGIN: i32 = 4;

/// One end of the route, with index 0 as the square `first`.
struct Half {
    pennies: Vec<i64>,
    splits: Vec<i64>,
}

/// Both configurations must allow a move, or be equal.
pub(super) fn moves(from: &Stacks, to: &Stacks, net: &[(i32, i64)], strip: Strip) -> Result<Vec<Move>> {
    let squares = || from.squares().chain(to.squares());
    let first = squares().min().unwrap_or(0) - MARGIN;
    let length = (squares().max().unwrap_or(0) + MARGIN - first + 1) as usize;
    let mut halves = [(from, 1), (to, -1)].map(|(stacks, sign)| {
        let mut half = Half { pennies: vec![0; length], splits: vec![0; length] };
        stacks.piles().for_each(|(square, pennies)| half.pennies[(square - first) as usize] = pennies as i64);
        net.iter()
            .for_each(|&(square, count)| half.splits[(square - first) as usize] = (sign * count).max(0));
        half
    });
    let add = |halves: &mut [Half; 2], index: usize, count: i64| {
        halves.iter_mut().for_each(|half| half.splits[index] += count);
    };

    let middle = |index: usize| strip.has_middle(first + index as i32);
    while let Some(bridges) =
        halves.iter().map(|half| half.bridges(middle)).find(|bridges| !bridges.is_empty())
    {
        bridges.into_iter().for_each(|index| add(&mut halves, index, 1));
    }
    for index in 1..length - 3 {
        // A debt means that both halves split here, so splits next door are connected.
        let debt = -halves[0].left_on(index);
        if debt > 0 {
            // Splitting the next two squares in turn pays this one, and costs neither anything.
            let spare = halves[0].left_on(index + 1).clamp(0, debt);
            add(&mut halves, index + 1, debt);
            add(&mut halves, index + 2, debt - spare);
        }
    }

    let total: i128 = halves.iter().flat_map(|half| &half.splits).map(|&count| i128::from(count)).sum();
    if total > MAX_MOVES {
        return Err(Error::input(format!(
            "it is possible, but the route has {} moves and the limit is {}; use smaller stacks or nearer squares",
            grouped(total),
            grouped(MAX_MOVES)
        )));
    }
    let [out, back] = halves.map(|half| half.play().into_iter().map(|index| first + index as i32));
    Ok(out.map(Move::Split).chain(back.rev().map(Move::Fuse)).collect())
}

impl Half {
    fn left_on(&self, index: usize) -> i64 {
        self.pennies[index] + self.splits[index - 1] + self.splits[index + 1] - self.splits[index]
    }

    /// The squares that join each run of splits without a penny to the nearest penny or other run.
    fn bridges(&self, middle: impl Fn(usize) -> bool) -> Vec<usize> {
        let useful = |&index: &usize| self.splits[index] > 0 || (self.pennies[index] > 0 && middle(index));
        let marks: Vec<usize> = (0..self.splits.len()).filter(useful).collect();
        let runs: Vec<&[usize]> =
            marks.chunk_by(|&a, &b| a + 1 == b && self.splits[a] > 0 && self.splits[b] > 0).collect();
        let mut bridges = Vec::new();
        for (number, run) in runs.iter().enumerate() {
            if run.iter().all(|&index| self.pennies[index] == 0) {
                let left = runs[..number].last().map(|left| left[left.len() - 1]..run[0]);
                let right = runs.get(number + 1).map(|right| run[run.len() - 1] + 1..right[0] + 1);
                let nearest = left.into_iter().chain(right).min_by_key(|gap| gap.len());
                bridges.extend(nearest.into_iter().flatten().filter(|&index| self.splits[index] == 0));
            }
        }
        bridges.sort_unstable();
        bridges.dedup();
        bridges
    }

    /// Makes the splits as pennies turn up. No order gets stuck: the last split in or beside a run of
    /// unfinished squares left a penny on it, unless the run is one square in debt.
    fn play(mut self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut pending: Vec<usize> =
            (0..self.splits.len()).filter(|&index| self.splits[index] > 0).collect();
        while let Some(index) = pending.pop() {
            let count = self.pennies[index].min(self.splits[index]);
            if count > 0 {
                order.extend(std::iter::repeat_n(index, count as usize));
                self.splits[index] -= count;
                self.pennies[index] -= count;
                for beside in [index - 1, index + 1] {
                    self.pennies[beside] += count;
                    pending.push(beside);
                }
            }
        }
        order
    }
}
