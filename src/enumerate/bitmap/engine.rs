//! One step of the bitmap method. Each block is counted and checked where it ends up: here, or on the card.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::advance::{Advance, Emit};
use super::block::Block;
use super::check::burnside::Burnside;
use super::check::members::members;
use super::check::spot_check::SpotCheck;
use super::check::{self, Findings};
use super::geometry::slab::Jumps;
use super::geometry::space::Space;
use super::gpu::{Card, Examiner};
use super::kernels::rows;
use super::{Cut, Level, cpu};
use crate::board::word::low_bits;
use crate::enumerate::walk::driver::{Engine, Step};
use crate::enumerate::walk::enumerator::{Figures, Seed};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::stored_list;
use crate::enumerate::walk::tally::Tally;
use crate::{Error, Result};

pub(super) struct BitmapEngine<'a> {
    pub session: &'a Session<'a>,
    pub space: &'a Space<'a>,
    pub card: Option<(&'a Card, Examiner<'a>)>,
    pub jumps: Jumps,
    pub burnside: Option<&'a Burnside>,
    pub figures: Figures<'a>,
    /// Taken by the first step, so that a level that it refers to can be freed.
    pub seed: Option<Seed<'a, Level>>,
    pub first_pegs: usize,
}

/// How a level comes from another.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Jumps,
    Copy,
    Complement,
}

impl BitmapEngine<'_> {
    /// The level that a walk's first is made from, and how.
    fn seeds(&self, seed: Option<Seed<Level>>) -> Result<(Arc<Level>, Origin)> {
        match seed {
            Some(Seed::ComplementOf(level, _)) => Ok((level, Origin::Complement)),
            Some(Seed::Positions(positions)) => {
                let shelf = self.session.filler();
                cpu::blocks_of(self.space, positions, &|id, block| shelf.put(id, block))?;
                Ok((Arc::new(shelf.finish()?.into()), Origin::Copy))
            }
            None => Err(Error::Check("a walk began twice; please report this".into())),
        }
    }

    /// Emits the blocks that end up on the host, and gives the rest with what was found there.
    fn make(
        &self,
        job: &Advance,
        origin: Origin,
        asked: [&[u64]; 3],
        emit: Emit,
    ) -> Result<(Option<super::Blocks>, Findings)> {
        let Some((card, examiner)) = &self.card else {
            let from = &job.from.host;
            match origin {
                Origin::Jumps => cpu::advance(job, &self.jumps, emit)?,
                Origin::Copy => {
                    (0..from.len()).try_for_each(|at| emit(from.ids()[at], from.get(at)?.copy()))?
                }
                Origin::Complement => cpu::complement(self.space, from, emit)?,
            }
            return Ok(Default::default());
        };
        let mut blocks = match origin {
            Origin::Jumps => card.advance(job, &self.jumps, emit)?,
            _ => card.seed(job, origin == Origin::Complement, emit)?,
        };
        let findings = card.examine(examiner, job, &mut blocks, asked)?;
        Ok((Some(blocks), findings))
    }
}

impl Engine for BitmapEngine<'_> {
    type Level = Level;
    type Within = Arc<Level>;
    type Row = Tally;

    fn identity(&self) -> String {
        let Cut { sides, symmetries, class_bits, .. } = &self.space.cut;
        format!(
            "bitmap {}, sides {}, classes {class_bits}, symmetries {}, {}",
            self.jumps.direction.stored_name(),
            stored_list(sides.map(|side| format!("{side:x}"))),
            symmetries.len(),
            self.figures.identity()
        )
    }

    fn step(&mut self, step: Step<Self>) -> Result<(Level, Tally)> {
        let (seed, seeds) = (self.seed.take(), &mut None);
        let (session, space, pegs) = (self.session, self.space, self.pegs(step.index));
        let (from, origin, check) = match step.from {
            Some((from, _)) => {
                drop(seed);
                (from, Origin::Jumps, SpotCheck::of_step(space, self.jumps.direction, from, pegs as u64)?)
            }
            None => {
                let (from, origin) = &*seeds.insert(self.seeds(seed)?);
                let flip =
                    if *origin == Origin::Copy { 0 } else { low_bits(space.board.hole_count()) as u64 };
                (&**from, *origin, SpotCheck::of_seed(space, from, flip)?)
            }
        };
        let (within, [parents, candidates, _]) = (step.within.map(|within| &**within), check.lists());
        // The old level is asked first, since the step may use it up.
        let old = members(space, &from.host, parents)?;

        let (positions, print) = (AtomicU64::new(0), AtomicU64::new(0));
        let settle = |id: u64, mut block: Block| {
            if let Some(within) = within {
                match within.host.get_by_id(id)? {
                    Some(allowed) => block
                        .words
                        .iter_mut()
                        .zip(&*allowed.words)
                        .for_each(|(word, allowed)| *word &= allowed),
                    None if within.has_block(id) => {}
                    None => return Ok(()),
                }
            }
            block.count = rows::count(&block.words);
            let (its_positions, its_print) = check::tally(space, id, &block, self.figures.fingerprint);
            positions.fetch_add(its_positions, Relaxed);
            print.fetch_add(its_print, Relaxed);
            if block.count == 0 { Ok(()) } else { step.into.put(id, block) }
        };
        let job = Advance { session, space, from, pegs, consume: step.consume, within, tick: step.tick };
        let (card, on_card) = self.make(&job, origin, check.lists(), &settle)?;
        let host = step.into.finish()?;

        let allowed = within
            .map_or(Ok(vec![true; candidates.len()]), |within| members(space, &within.host, candidates))?;
        let found = [old, allowed, members(space, &host, candidates)?];
        let mut findings =
            Findings { positions: positions.into_inner(), fingerprint: print.into_inner(), fixed: 0, found };
        findings += on_card;
        check.verify(&findings.found, pegs)?;
        let mut tally =
            Tally { positions: findings.positions, fingerprint: findings.fingerprint, ..Tally::default() };
        if let Some(burnside) = self.burnside {
            // A look-up takes 40 bytes, and the scratch space of the step has just been freed.
            let batch = (session.budget.free() / 40).clamp(1 << 15, 1 << 23) as usize;
            session.make_way(40 * batch as u64);
            let fixed = findings.fixed + burnside.fixed(space, &host, pegs, batch)?;
            tally.up_to_symmetry = burnside.orbits(pegs, tally.positions, fixed)?;
        }
        Ok((Level::new(host, card), tally))
    }

    fn positions(row: &Tally) -> u64 {
        row.positions
    }

    fn pegs(&self, steps: usize) -> usize {
        self.jumps.direction.pegs_after(self.first_pegs, steps)
    }
}
