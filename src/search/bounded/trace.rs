//! Follows a search's tables from its meetings back to the two ends.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::expansion::Meeting;
use super::mover::Head;
use super::search::Search;
use crate::board::Jump;
use crate::board::play::{Layers, Play};
use crate::board::word::Word;
use crate::error::{Error, Result};
use crate::search::ends::End;

fn broken() -> Error {
    Error::check("the search for the fewest moves lost its way back; please report this as a bug")
}

impl<W: Word> Search<'_, W> {
    /// The play through a meeting. It has no more moves than the meeting says.
    pub fn play(&self, meeting: Meeting<W>) -> Result<Play> {
        let mut halves = [Vec::new(), Vec::new()];
        for end in End::BOTH {
            let (mut position, mut moves) = (meeting.position, meeting.moves[end as usize]);
            while moves > 0 {
                let first =
                    |before, fewer, jumps: &[Jump]| ControlFlow::Break((before, fewer, jumps.to_vec()));
                let jumps;
                (position, moves, jumps) =
                    self.each_before(end, position, moves, first)?.ok_or_else(broken)?;
                halves[end as usize].extend(jumps);
            }
        }
        let [before, after] = halves;
        let start = before.iter().fold(meeting.position.wide(), |position, jump| position ^ jump.mask());
        Ok(Play { start, jumps: before.into_iter().rev().chain(after).collect() })
    }

    /// Once a search for every play has run out at the fewest moves: the positions after each move of those plays.
    pub fn layers(&self) -> Result<Layers> {
        let mut layers = vec![BTreeSet::new(); self.cutoff + 1];
        for end in End::BOTH {
            let mut found = vec![BTreeSet::new(); self.cutoff + 1];
            for meeting in &self.meetings {
                found[usize::from(meeting.moves[end as usize])].insert(meeting.position);
            }
            while let Some(positions) = found.pop() {
                let moves = found.len();
                let _lease = self.setup.budget.reserve(100 * positions.len() as u64)?;
                for &position in positions.iter().filter(|_| moves > 0) {
                    self.each_before(end, position, moves as u8, |before, _, _| {
                        found[moves - 1].insert(self.setup.rules.orbits.canonical(before));
                        ControlFlow::<()>::Continue(())
                    })?;
                }
                layers[if end == End::Start { moves } else { self.cutoff - moves }].extend(positions);
            }
        }
        let orbits = &self.setup.rules.orbits;
        let images = |&position: &W| orbits.images(position).into_iter().take(orbits.order()).map(W::wide);
        Ok(layers.iter().map(|layer| layer.iter().flat_map(images).collect()).collect())
    }

    /// Visits the positions one move nearer to an end which that end has reached with fewer than so many moves: each
    /// with its own moves, and the jumps on the way to it. The nearest come first.
    fn each_before<T>(
        &self,
        end: End,
        position: W,
        moves: u8,
        mut visit: impl FnMut(W, u8, &[Jump]) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        let (setup, mut heads) = (self.setup, BTreeMap::<Head<W>, Vec<Jump>>::new());
        let (mover, tables) = (&setup.movers[end.opposite() as usize], &self.frontiers[end as usize].tables);
        mover.begin(position, |jump, head| _ = heads.insert(head, vec![mover.jump(jump)]));
        for table in tables[..setup.ends.depth(end, position.wide())].iter().rev() {
            let _lease = setup.budget.reserve(400 * heads.len() as u64)?;
            for (head, jumps) in std::mem::take(&mut heads) {
                setup.budget.deadline().check()?;
                let fewer =
                    table.get(setup.rules.orbits.canonical(head.position)).filter(|&stored| stored < moves);
                if let Some(ControlFlow::Break(found)) =
                    fewer.map(|fewer| visit(head.position, fewer, &jumps))
                {
                    return Ok(Some(found));
                }
                if setup.bound.of(head.position)[end as usize] <= moves {
                    mover.go_on(head, |jump, next| {
                        heads.entry(next).or_insert_with(|| [&jumps[..], &[mover.jump(jump)]].concat());
                    });
                }
            }
        }
        Ok(None)
    }
}
