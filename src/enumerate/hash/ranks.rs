//! The hash method across ranks. Each rank merges the children of its own shards, then sends what belongs
//! to others in rounds that fit the budget.

use std::collections::BTreeMap;
use std::sync::Mutex;
use web_time::Instant;

use super::expander::{Emit, Expander, Expansion};
use super::forecast::Forecast;
use super::{Layout, Shard, slices};
use crate::board::word::Word;
use crate::cluster::{Team, garbled};
use crate::enumerate::walk::fingerprint::splitmix;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sharing::{self, Pace};
use crate::error::Result;
use crate::runtime::lock;
use crate::runtime::parallel::prelude::*;
use crate::store::{Page, PageStore, take_u64};

/// A round takes so many runs of shards from all over the level, so that each rank has about its share of the work in it.
const STRIPES: u64 = 24;

/// Wraps the back end that expands this rank's shards.
pub(super) struct Distributed<W> {
    local: Box<dyn Expander<W>>,
    forecast: Forecast,
    pace: Pace,
}

impl<W: Word> Distributed<W> {
    pub fn new(local: Box<dyn Expander<W>>, ranks: usize) -> Self {
        Self { local, forecast: Forecast::default(), pace: Pace::new(ranks) }
    }
}

/// A shard of the new level: who will hold it, and about how large it and this rank's part of it are.
struct Target {
    prefix: u64,
    owner: usize,
    bytes: u64,
}

/// The rank for each (prefix, bytes). Few jumps change the pegs in the outermost orbit, so cutting by those, and then by
/// the next orbit's, leaves most children on their parent's rank.
fn owners<W: Word>(layout: &Layout<W>, weights: &[(u64, u64)], shares: &[u64]) -> Vec<usize> {
    let orbits = layout.prefix_orbits();
    let pegs = |prefix: u64| {
        orbits.iter().fold(0u128, |key, orbit| key << 4 | u128::from((prefix & orbit).count_ones()))
    };
    sharing::owners(weights, shares, pegs)
}

/// The (prefix, bytes) of every rank's shards, in order.
fn all_shards<W: Word>(team: &Team, level: &PageStore<Shard<W>>) -> Result<Vec<(u64, u64)>> {
    let mine: Vec<(u64, u64)> =
        (0..level.len()).map(|index| (level.ids()[index], level.bytes(index))).collect();
    let mut all = team.gather(mine)?.concat();
    all.sort_unstable();
    Ok(all)
}

/// The new level's shards, and the rank that will hold each. Every rank computes the same list.
fn plan<W: Word>(job: &Expansion<W>, forecast: &mut Forecast, shares: &[u64]) -> Result<Vec<Target>> {
    let team = &job.session.team;
    let sources = all_shards(team, job.from)?;
    let prefixes =
        job.layout.targets(&sources.iter().map(|source| source.0).collect::<Vec<_>>(), job.direction);
    let weights = forecast.next(job, &sources, &prefixes);
    let mut owners = owners(job.layout, &weights, shares);
    // A shard must be filtered where the level that it is kept within has it.
    if let Some(within) = job.within {
        for (rank, held) in team.gather(within.ids().to_vec())?.into_iter().enumerate() {
            held.iter()
                .filter_map(|prefix| prefixes.binary_search(prefix).ok())
                .for_each(|index| owners[index] = rank);
        }
    }
    Ok(weights
        .into_iter()
        .zip(owners)
        .map(|((prefix, bytes), owner)| Target { prefix, owner, bytes })
        .collect())
}

impl<W: Word> Expander<W> for Distributed<W> {
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()> {
        let (session, team) = (job.session, &job.session.team);
        let targets = plan(job, &mut self.forecast, self.pace.shares())?;
        let round_bytes = team.least(session.round_bytes())?;
        let _buffers = session.reserve(4 * round_bytes, job.from, "for the messages between ranks")?;
        let bytes = targets.iter().map(|target| target.bytes + 1).sum::<u64>();
        let count = bytes / round_bytes.max(1) + 1;
        let (mut rounds, mut before, mut busy) = (vec![Vec::new(); count as usize], 0, 0);
        for target in &targets {
            rounds[(before / bytes.div_ceil(count * STRIPES) % count) as usize].push(target);
            before += target.bytes + 1;
        }
        for (index, round) in rounds.iter().enumerate() {
            (job.tick)(index as f64 / count as f64);
            let mut prefixes: Vec<u64> = round.iter().map(|target| target.prefix).collect();
            prefixes.retain(|prefix| job.targets.binary_search(prefix).is_ok());
            let parts = Parts::new(team);
            let sort = |prefix: u64, part: Shard<W>| {
                parts.add(round[round.partition_point(|target| target.prefix < prefix)].owner, prefix, part)
            };
            let started = Instant::now();
            self.local.expand(&Expansion { targets: &prefixes, tick: &|_| (), ..*job }, &sort)?;
            busy += started.elapsed().as_micros() as u64;
            parts.exchange(emit)?;
        }
        self.pace.record(&team.gather(busy)?);
        Ok(())
    }
}

/// A level of which any rank may have part of any shard, made whole and shared evenly.
pub(super) fn share_out<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    level: PageStore<Shard<W>>,
) -> Result<PageStore<Shard<W>>> {
    if session.team.size() == 1 {
        return Ok(level);
    }
    let parts = all_shards(&session.team, &level)?;
    let whole = |parts: &[(u64, u64)]| (parts[0].0, parts.iter().map(|part| part.1).sum());
    let weights: Vec<(u64, u64)> = parts.chunk_by(|a, b| a.0 == b.0).map(whole).collect();
    let owners = owners(layout, &weights, &vec![1; session.team.size()]);
    deal(session, &level, |prefix| owners[weights.partition_point(|weight| weight.0 < prefix)])
}

/// Moves each page to the rank that `owner` gives its prefix, and merges those with equal ids.
pub(super) fn deal<W: Word>(
    session: &Session,
    level: &PageStore<Shard<W>>,
    owner: impl Fn(u64) -> usize + Sync,
) -> Result<PageStore<Shard<W>>> {
    let (team, into) = (&session.team, session.writer());
    let _buffers = session.reserve(4 * session.round_bytes(), level, "for the messages between ranks")?;
    let rounds = team.greatest(level.total_bytes() / session.round_bytes() + 1)?;
    for round in 0..rounds {
        let parts = Parts::new(team);
        let is_due = |(_, prefix): &(usize, &u64)| splitmix(**prefix) % rounds == round;
        level.ids().par_iter().enumerate().filter(is_due).try_for_each(|(index, &prefix)| {
            parts.add(owner(slices::prefix(prefix)), prefix, Shard::clone(&*level.get(index)?))
        })?;
        parts.exchange(&|prefix, shard| into.put(prefix, shard))?;
    }
    into.finish()
}

/// One round's parts of shards: this rank's own, and a message for each other rank.
struct Parts<'a, W> {
    team: &'a Team,
    own: Mutex<BTreeMap<u64, Shard<W>>>,
    outgoing: Mutex<Vec<Vec<u8>>>,
}

impl<'a, W: Word> Parts<'a, W> {
    fn new(team: &'a Team) -> Self {
        Self { team, own: Mutex::default(), outgoing: Mutex::new(vec![Vec::new(); team.size()]) }
    }

    fn add(&self, owner: usize, prefix: u64, part: Shard<W>) -> Result<()> {
        if owner == self.team.rank() {
            lock(&self.own).insert(prefix, part);
            return Ok(());
        }
        // Ranks are joined by links faster than zstd, and the plain form has no zero bytes to speak of.
        let mut frame = Vec::new();
        part.encode(&mut frame);
        let message = &mut lock(&self.outgoing)[owner];
        message.extend([prefix, frame.len() as u64].into_iter().flat_map(u64::to_le_bytes));
        message.extend(frame);
        Ok(())
    }

    fn exchange(self, emit: Emit<W>) -> Result<()> {
        let incoming = self.team.exchange(std::mem::take(&mut lock(&self.outgoing)))?;
        merge(std::mem::take(&mut lock(&self.own)), &incoming, emit)
    }
}

/// Emits each shard whole, from this rank's part and those in the messages.
fn merge<W: Word>(own: BTreeMap<u64, Shard<W>>, messages: &[Vec<u8>], emit: Emit<W>) -> Result<()> {
    let mut parts: BTreeMap<u64, (_, Vec<&[u8]>)> =
        own.into_iter().map(|(prefix, part)| (prefix, (Some(part), Vec::new()))).collect();
    for mut message in messages.iter().map(Vec::as_slice) {
        while let Some((prefix, length)) = take_u64(&mut message).zip(take_u64(&mut message)) {
            parts
                .entry(prefix)
                .or_default()
                .1
                .push(message.split_off(..length as usize).ok_or_else(garbled)?);
        }
    }
    parts.into_par_iter().try_for_each(|(prefix, (mut whole, frames))| {
        for frame in frames {
            let part: Shard<W> = Shard::decode(frame).ok_or_else(garbled)?;
            whole = Some(match whole {
                Some(whole) => whole.merged(&part),
                None => part,
            });
        }
        whole.filter(|shard| shard.items() > 0).map_or(Ok(()), |shard| emit(prefix, shard))
    })
}
