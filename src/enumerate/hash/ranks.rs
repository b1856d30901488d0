//! The hash method across ranks. Each rank merges the children of its own shards, then sends what belongs
//! to others, compressed, in rounds that fit the budget.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;

use super::expander::{Emit, Expander, Expansion};
use super::forecast::Forecast;
use super::{Layout, Shard};
use crate::board::word::Word;
use crate::cluster::{Team, garbled};
use crate::enumerate::walk::fingerprint::splitmix;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::sharing;
use crate::store::{Page, Shelf, lock, pack, take_u64, unpack};
use crate::{Error, Result};

/// Ranks are joined by links faster than an entropy coder, so only runs of equal bytes are worth removing.
const EFFORT: i32 = -5;

/// Wraps the back end that expands this rank's shards.
pub(super) struct Shared<W> {
    local: Box<dyn Expander<W>>,
    forecast: Forecast,
}

impl<W: Word> Shared<W> {
    pub fn new(local: Box<dyn Expander<W>>) -> Self {
        Self { local, forecast: Forecast::default() }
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
fn owners<W: Word>(layout: &Layout<W>, weights: &[(u64, u64)], ranks: usize) -> Vec<usize> {
    let orbits = layout.prefix_orbits();
    let pegs = |prefix: u64| {
        orbits.iter().fold(0u128, |key, orbit| key << 4 | u128::from((prefix & orbit).count_ones()))
    };
    sharing::owners(weights, ranks, pegs)
}

/// The (prefix, bytes) of every rank's shards, in order.
fn all_shards<W: Word>(team: &Team, level: &Shelf<Shard<W>>) -> Result<Vec<(u64, u64)>> {
    let mine: Vec<(u64, u64)> =
        (0..level.len()).map(|index| (level.ids()[index], level.bytes(index))).collect();
    let mut all = team.gather(mine)?.concat();
    all.sort_unstable();
    Ok(all)
}

/// Every rank computes the same list.
fn plan<W: Word>(job: &Expansion<W>, forecast: &mut Forecast) -> Result<Vec<Target>> {
    let team = &job.session.team;
    let sources = all_shards(team, job.from)?;
    let prefixes =
        job.layout.targets(&sources.iter().map(|source| source.0).collect::<Vec<_>>(), job.direction);
    let weights = forecast.next(job, &sources, &prefixes);
    let mut owners = owners(job.layout, &weights, team.size());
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

impl<W: Word> Expander<W> for Shared<W> {
    fn expand(&mut self, job: &Expansion<W>, emit: Emit<W>) -> Result<()> {
        let (session, team) = (job.session, &job.session.team);
        let targets = plan(job, &mut self.forecast)?;
        let round_bytes = team.least(session.round_bytes())?;
        let _buffers = session.reserve(4 * round_bytes, job.from, "for the messages between ranks")?;
        // Each round takes the same share of every rank's shards, so that none waits for the others.
        let mut loads = vec![0; team.size()];
        targets.iter().for_each(|target| loads[target.owner] += target.bytes);
        let count = loads.iter().sum::<u64>() / round_bytes.max(1) + 1;
        let (mut rounds, mut before) = (vec![Vec::new(); count as usize], vec![0u128; team.size()]);
        for target in &targets {
            rounds[(before[target.owner] * u128::from(count) / u128::from(loads[target.owner] + 1)) as usize]
                .push(target);
            before[target.owner] += u128::from(target.bytes);
        }
        for (index, round) in rounds.iter().enumerate() {
            (job.tick)(index as f64 / count as f64);
            let mut prefixes: Vec<u64> = round.iter().map(|target| target.prefix).collect();
            prefixes.retain(|prefix| job.targets.binary_search(prefix).is_ok());
            let parts = Parts::new(team);
            let sort = |prefix: u64, part: Shard<W>| {
                parts.add(round[round.partition_point(|target| target.prefix < prefix)].owner, prefix, part)
            };
            self.local.expand(&Expansion { targets: &prefixes, tick: &|_| (), ..*job }, &sort)?;
            parts.exchange(emit)?;
        }
        Ok(())
    }
}

/// A level of which any rank may have part of any shard, made whole and shared evenly.
pub(super) fn share_out<W: Word>(
    session: &Session,
    layout: &Layout<W>,
    level: Shelf<Shard<W>>,
) -> Result<Shelf<Shard<W>>> {
    if session.team.size() == 1 {
        return Ok(level);
    }
    let parts = all_shards(&session.team, &level)?;
    let whole = |parts: &[(u64, u64)]| (parts[0].0, parts.iter().map(|part| part.1).sum());
    let weights: Vec<(u64, u64)> = parts.chunk_by(|a, b| a.0 == b.0).map(whole).collect();
    let owners = owners(layout, &weights, session.team.size());
    deal(session, &level, |prefix| owners[weights.partition_point(|weight| weight.0 < prefix)])
}

/// Moves each shard to the rank that `owner` gives its prefix, and merges those with equal prefixes.
pub(super) fn deal<W: Word>(
    session: &Session,
    level: &Shelf<Shard<W>>,
    owner: impl Fn(u64) -> usize + Sync,
) -> Result<Shelf<Shard<W>>> {
    let (team, into) = (&session.team, session.filler());
    let _buffers = session.reserve(4 * session.round_bytes(), level, "for the messages between ranks")?;
    let rounds = team.greatest(level.total_bytes() / session.round_bytes() + 1)?;
    for round in 0..rounds {
        let parts = Parts::new(team);
        let due =
            level.ids().par_iter().enumerate().filter(|(_, prefix)| splitmix(**prefix) % rounds == round);
        due.try_for_each(|(index, &prefix)| {
            parts.add(owner(prefix), prefix, Shard::clone(&*level.get(index)?))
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
        let frame = pack(&part, EFFORT)
            .map_err(|source| Error::Io { action: "compress a message".into(), source })?;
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
            let part: Shard<W> = unpack(frame).ok_or_else(garbled)?;
            whole = Some(match whole {
                Some(whole) => whole.merged(&part),
                None => part,
            });
        }
        whole.filter(|shard| shard.items() > 0).map_or(Ok(()), |shard| emit(prefix, shard))
    })
}
