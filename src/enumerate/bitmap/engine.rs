//! One step of the bitmap method. Each block is counted and checked where it ends up: here, or on the card.

use std::sync::Arc;

use super::advance::Advance;
use super::bundle::Bundle;
use super::card::blocks::Listed;
use super::check::Findings;
use super::check::burnside::Burnside;
use super::check::members::members;
use super::check::spot_check::SpotCheck;
use super::directory::{Directory, OnHost};
use super::geometry::jumps::Jumps;
use super::geometry::owners::Owners;
use super::geometry::space::Space;
use super::gpu::{Card, Examiner};
use super::intake::Intake;
use super::{Cut, Level, cpu};
use crate::board::word::low_bits;
use crate::enumerate::walk::direction::Direction;
use crate::enumerate::walk::driver::{Engine, Step};
use crate::enumerate::walk::enumerator::{Figures, Seed};
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::stored_list;
use crate::enumerate::walk::tally::Tally;
use crate::error::{Error, Result};

pub(super) struct BitmapEngine<'a> {
    pub session: &'a Session<'a>,
    pub space: &'a Space,
    pub owners: &'a Owners,
    /// With what examines the levels there, unless they all go to the host.
    pub card: Option<(&'a Card, Option<Examiner<'a>>)>,
    pub jumps: &'a Jumps,
    pub rooms: cpu::Rooms,
    pub burnside: Option<&'a Burnside>,
    pub figures: Figures<'a>,
    /// Taken by the first step, so that a level that it refers to can be freed.
    pub seed: Option<Seed<'a, Level>>,
    pub first_pegs: usize,
    /// The directory of the level that was made last.
    pub newest: Option<Directory>,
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
                let shelf = self.session.writer();
                let is_own = |(id, _): &(u64, _)| self.owners.of_block(*id) == self.session.team.rank();
                for (id, block) in cpu::blocks_of(self.space, positions).into_iter().filter(is_own) {
                    shelf.put(id, Bundle::single(block.words, 0))?;
                }
                Ok((Arc::new(shelf.finish()?.into()), Origin::Copy))
            }
            None => Err(Error::check("a walk began twice; please report this")),
        }
    }

    /// Hands the blocks that end up on the host to `intake`, and gives the rest with what was found there.
    fn make(
        &self,
        job: &Advance,
        origin: Origin,
        asked: [&[u64]; 3],
        intake: &Intake,
    ) -> Result<(Option<super::Blocks>, Findings)> {
        let Some((card, examiner)) = &self.card else {
            match origin {
                Origin::Jumps => cpu::advance(job, self.jumps, &self.rooms, intake)?,
                _ => cpu::seed(job, origin == Origin::Complement, intake)?,
            }
            return Ok(Default::default());
        };
        let emit = &|id, block| intake.take(id, block);
        let mut blocks = match origin {
            Origin::Jumps => card.advance(job, self.jumps, emit)?,
            _ => card.seed(job, origin == Origin::Complement, emit)?,
        };
        let Some(examiner) = examiner else { return Ok(Default::default()) };
        let findings = card.examine(examiner, job, &mut blocks, asked)?;
        Ok((Some(blocks), findings))
    }
}

/// See [`Engine::identity`].
pub(crate) fn identity(cut: &Cut, direction: Direction, figures: Figures) -> String {
    let Cut { sides, symmetries, class_bits, .. } = cut;
    format!(
        "bitmap {}, sides {}, classes {class_bits}, symmetries {}, {}",
        direction.stored_name(),
        stored_list(sides.map(|side| format!("{side:x}"))),
        symmetries.len(),
        figures.identity()
    )
}

impl Engine for BitmapEngine<'_> {
    type Level = Level;
    type Within = Arc<Level>;
    type Row = Tally;

    fn identity(&self) -> String {
        identity(&self.space.cut, self.jumps.direction, self.figures)
    }

    fn step(&mut self, step: Step<Self>) -> Result<(Level, Tally)> {
        let (seed, seeds) = (self.seed.take(), &mut None);
        let (session, space, pegs) = (self.session, self.space, self.pegs(step.index));
        let (from, origin) = match step.from {
            Some((from, _)) => {
                drop(seed);
                (from, Origin::Jumps)
            }
            None => {
                let (from, origin) = &*seeds.insert(self.seeds(seed)?);
                (&**from, *origin)
            }
        };
        // A checkpoint may have added the card's blocks to the shelf since.
        let known = self.newest.take().filter(|directory| directory.page_count() == from.host.len());
        let directory = known.map_or_else(|| Directory::read(&from.host), Ok)?;
        let from = Listed::new(from, &directory);
        let allowed = step.within.map(|within| Directory::read(&within.host)).transpose()?;
        let within =
            step.within.zip(allowed.as_ref()).map(|(level, directory)| Listed::new(level, directory));
        let shares = (from, &session.team);
        let check = match origin {
            Origin::Jumps => SpotCheck::of_step(space, self.jumps.direction, shares, pegs as u64)?,
            Origin::Copy => SpotCheck::of_seed(space, shares, 0)?,
            Origin::Complement => {
                SpotCheck::of_seed(space, shares, low_bits(space.board.hole_count()) as u64)?
            }
        };
        let [parents, candidates, _] = check.lists();
        // The old level is asked first, since the step may use it up.
        let old = members(space, from.host, parents)?;

        let intake = Intake::new(space, within, self.figures.fingerprint, step.into);
        let job = Advance {
            session,
            space,
            owners: self.owners,
            from,
            pegs,
            consume: step.consume,
            within,
            tick: step.tick,
        };
        let (card, on_card) = self.make(&job, origin, check.lists(), &intake)?;
        let (pages, directory, findings) = intake.finish()?;
        let host = OnHost { pages: &pages, directory: &directory };

        let allowed = within
            .map_or(Ok(vec![true; candidates.len()]), |within| members(space, within.host, candidates))?;
        let mut findings = Findings { found: [old, allowed, members(space, host, candidates)?], ..findings };
        findings += on_card;
        if let Some(burnside) = self.burnside {
            // Each batch reads the spilled pages again. A look-up takes 40 bytes, and the step's scratch is free now.
            let is_spilled = pages.resident_bytes() < pages.total_bytes();
            let batch = (if is_spilled { session.budget.free() / 40 } else { 32 * pages.len() as u64 })
                .clamp(1 << 15, 1 << 23) as usize;
            session.budget.make_way(40 * batch as u64);
            findings.fixed += burnside.fixed(space, host, pegs, batch)?;
        }
        let mut shares = session.team.gather(findings)?;
        let mut whole = shares.pop().unwrap_or_default();
        shares.into_iter().for_each(|share| whole += share);
        let Findings { positions, fingerprint, fixed, found } = whole;
        check.verify(&found, pegs)?;
        let up_to_symmetry =
            self.burnside.map_or(Ok(0), |burnside| burnside.orbits(pegs, positions, fixed))?;
        let tally = Tally { positions, up_to_symmetry, fingerprint, ..Tally::default() };
        self.newest = Some(directory);
        Ok((Level::new(pages, card), tally))
    }

    fn tally(row: &Tally) -> Option<&Tally> {
        Some(row)
    }

    fn positions(row: &Tally) -> u64 {
        row.positions
    }

    fn owner(&self, page: u64) -> Option<usize> {
        Some(self.owners.of_block(page))
    }

    fn pegs(&self, steps: usize) -> usize {
        self.jumps.direction.pegs_after(self.first_pegs, steps)
    }
}
