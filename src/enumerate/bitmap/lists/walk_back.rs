//! Walks back within the reachable levels of blocks, where few of their positions can win.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::list::List;
use super::within::Within;
use super::{Lister, WINNING_CELL_BYTES, WinningLists};
use crate::enumerate::bitmap::Level;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::cpu::complement;
use crate::enumerate::bitmap::directory::{Directory, OnHost};
use crate::enumerate::bitmap::kernels::rows::{and_all, count};
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::stage::Stage;
use crate::error::{Error, Result};
use crate::runtime::parallel::prelude::*;
use crate::store::PageStore;

impl<'a> Lister<'a> {
    /// The winning set within the `reached` levels, which are on the host and end at the finish or at the middle.
    ///
    /// It gives up if a level would not fit, or has more cells than its blocks have `bytes_a_cell`. Up to the widest level
    /// that leaves `reached` whole. From there on it frees them, and gives up only for lack of room.
    pub fn walk_back(
        self,
        reached: &mut Vec<Level>,
        finishes: &[u128],
        bytes_a_cell: f64,
    ) -> Result<Option<WinningLists<'a>>> {
        let (budget, turn, length) =
            (&self.session.budget, reached.len() - 1, self.problem.solution_length());
        let bytes = Vec::from_iter(reached.iter().map(|level| level.host.total_bytes()));
        let widest = (0..=turn).max_by_key(|&jumps| bytes[jumps]).unwrap_or(0);
        let most_cells = |jumps: usize| {
            let worthwhile = (bytes[jumps].max(bytes[widest] / 16) as f64 / bytes_a_cell) as u64;
            (budget.limit() / 2 / WINNING_CELL_BYTES).min(if jumps >= widest { worthwhile } else { u64::MAX })
        };
        let (whole, mut levels) = (bytes.iter().sum::<u64>(), Vec::<List>::new());
        for jumps in (0..=turn).rev() {
            let done = bytes[jumps + 1..].iter().sum::<u64>() as f64 / whole as f64;
            self.begin_level(Stage::Winning, jumps, done, levels.iter().map(List::cells).sum::<u64>() / 2)?;
            let wanted = levels.last().map_or(most_cells(jumps) / 4, List::cells) * WINNING_CELL_BYTES / 2;
            let (later, level) = (&reached[..jumps], &reached[jumps].host);
            // Each block is asked for by two pages of lines, so one that was spilled is read in beforehand if it can be.
            let unread = level.total_bytes() - level.resident_bytes();
            later.iter().try_for_each(|level| level.host.make_room(wanted + unread))?;
            match budget.lacking(wanted + unread) {
                0 => (0..level.len()).into_par_iter().try_for_each(|page| level.load(page))?,
                _ => level.make_room(wanted + level.total_bytes() / 16 * self.scratch.len() as u64)?,
            }
            budget.make_way(wanted);
            let directory = &Directory::read(level)?;
            let level = OnHost { pages: level, directory };
            let list = match levels.last() {
                Some(from) => Some(self.step(from, Direction::Backward, &Within::Blocks(level))?),
                None if turn < length => {
                    self.meeting(level, &reached[length - turn].host, most_cells(jumps))?
                }
                None => {
                    let finishes = Vec::from_iter(finishes.iter().map(|&finish| finish as u64));
                    let is_reached = Within::Blocks(level).allows(&self.lines, &finishes)?;
                    let found = finishes.iter().zip(is_reached).filter(|found| found.1);
                    Some(self.list_of(&Vec::from_iter(found.map(|found| u128::from(*found.0))))?)
                }
            };
            match list.filter(|list| list.cells() <= most_cells(jumps)) {
                None => return Ok(None),
                Some(list) if list.cells() > 0 => levels.push(list),
                Some(_) if jumps == turn => break,
                Some(_) => {
                    return Err(Error::check(
                        "the winning set does not lead back to the start; please report this",
                    ));
                }
            }
            reached.truncate(if jumps <= widest { jumps } else { usize::MAX });
        }
        reached.clear();
        levels.reverse();
        Ok(Some(WinningLists { lister: self, levels }))
    }

    /// The positions of `near` whose complements are in `far`, unless they would take more than so many cells.
    fn meeting(&self, near: OnHost, far: &PageStore<Bundle>, most_cells: u64) -> Result<Option<List>> {
        let (space, cells) = (&*self.lines.space, AtomicU64::new(0));
        let list = self.list(&|sink| {
            let pages = (0..far.len()).into_par_iter().filter(|_| cells.load(Relaxed) <= most_cells);
            pages.try_for_each_init(Vec::new, |across, page| {
                for (id, block) in far.get(page)?.blocks(far.ids()[page]) {
                    let (shape, mut words) = complement(space, id, block, across);
                    if let Some(index) = near.find(shape.id()) {
                        and_all(&mut words, near.get(index)?.words());
                        cells.fetch_add(2 * count(&words), Relaxed);
                        space.positions(shape, &words, false, sink);
                    }
                }
                Ok(())
            })
        })?;
        Ok((cells.into_inner() <= most_cells).then_some(list))
    }
}
