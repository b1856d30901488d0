//! One step of the bitmap method. Each block is counted and checked where it ends up: on the host or on the card.

use std::sync::Arc;

use super::advance::Advance;
use super::bundle::Bundle;
use super::card::blocks::IndexedLevel;
use super::check::Findings;
use super::check::burnside::Burnside;
use super::check::members::members;
use super::check::spot_check::SpotCheck;
use super::directory::{Directory, OnHost};
use super::geometry::census::LISTED_BYTES;
use super::geometry::jumps::Jumps;
use super::geometry::owners::Owners;
use super::geometry::space::Space;
use super::gpu::{Card, Checker};
use super::writer::BlockWriter;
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
    /// The card, if there is one, and its checker. With no checker, every level goes to the host to be checked.
    pub card: Option<(&'a Card, Option<Checker<'a>>)>,
    pub jumps: &'a Jumps,
    pub view_buffers: cpu::ViewBuffers,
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
enum Derivation {
    Jumps,
    Copy,
    Complement,
}

impl BitmapEngine<'_> {
    /// The level that a walk's first is made from, and how.
    fn seeds(&self, seed: Option<Seed<Level>>) -> Result<(Arc<Level>, Derivation)> {
        match seed {
            Some(Seed::ComplementOf(level, _)) => Ok((level, Derivation::Complement)),
            Some(Seed::Positions(positions)) => {
                let writer = self.session.writer();
                let is_local = |(id, _): &(u64, _)| self.owners.of_block(*id) == self.session.team.rank();
                for (id, block) in cpu::blocks_of(self.space, positions).into_iter().filter(is_local) {
                    writer.put(id, Bundle::single(block.words, 0))?;
                }
                Ok((Arc::new(writer.finish()?.into()), Derivation::Copy))
            }
            None => Err(Error::check("a walk began twice; please report this")),
        }
    }

    /// Makes the level. Blocks that end up on the host go to `writer`. Gives the card's blocks and its findings on
    /// them.
    fn make(
        &self,
        job: &Advance,
        derivation: Derivation,
        asked: [&[u64]; 3],
        writer: &BlockWriter,
    ) -> Result<(Option<super::Blocks>, Findings)> {
        let Some((card, checker)) = &self.card else {
            match derivation {
                Derivation::Jumps => cpu::advance(job, self.jumps, &self.view_buffers, writer)?,
                _ => cpu::seed(job, derivation == Derivation::Complement, writer)?,
            }
            return Ok(Default::default());
        };
        let emit = &|id, block| writer.take(id, block);
        let mut blocks = match derivation {
            Derivation::Jumps => card.advance(job, self.jumps, emit)?,
            _ => card.seed(job, derivation == Derivation::Complement, emit)?,
        };
        let Some(checker) = checker else { return Ok(Default::default()) };
        let findings = card.check(checker, job, &mut blocks, asked)?;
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
        let (from, derivation) = match step.from {
            Some((from, _)) => {
                drop(seed);
                (from, Derivation::Jumps)
            }
            None => {
                let (from, derivation) = &*seeds.insert(self.seeds(seed)?);
                (&**from, *derivation)
            }
        };
        // A checkpoint may have copied the card's blocks to the host since the directory was made.
        let known = self.newest.take().filter(|directory| directory.page_count() == from.host.len());
        let directory = known.map_or_else(|| Directory::read(&from.host), Ok)?;
        let from = IndexedLevel::new(from, &directory);
        let allowed = step.within.map(|within| Directory::read(&within.host)).transpose()?;
        let within =
            step.within.zip(allowed.as_ref()).map(|(level, directory)| IndexedLevel::new(level, directory));
        let shares = (from, &session.team);
        let check = match derivation {
            Derivation::Jumps => SpotCheck::of_step(space, self.jumps.direction, shares, pegs as u64)?,
            Derivation::Copy => SpotCheck::of_seed(space, shares, 0)?,
            Derivation::Complement => {
                SpotCheck::of_seed(space, shares, low_bits(space.board.hole_count()) as u64)?
            }
        };
        let [parents, candidates, _] = check.lists();
        // The old level is asked first, since the step may use it up.
        let old = members(space, from.host, parents)?;

        let writer = BlockWriter::new(space, within, self.figures.fingerprint, step.into);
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
        let (card, on_card) = self.make(&job, derivation, check.lists(), &writer)?;
        // The new level's lists are sorted into fresh memory.
        session.budget.make_way(LISTED_BYTES * from.host.len() as u64);
        let (pages, directory, findings) = writer.finish()?;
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

    fn owner(&self, page: u64) -> Option<usize> {
        Some(self.owners.of_block(page))
    }

    fn pegs(&self, steps: usize) -> usize {
        self.jumps.direction.pegs_after(self.first_pegs, steps)
    }
}
