//! The hash method across ranks. Each rank merges the children of its own shards, then sends what belongs
//! to others, compressed, in rounds that fit the budget.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Shard;
use super::expander::{Emit, Expander, Expansion};
use super::forecast::Forecast;
use crate::board::word::Word;
use crate::enumerate::walk::sharing;
use crate::store::{Page, lock, pack, take_u64, unpack};
use crate::{Error, Result};

/// The most that a round holds. Small rounds stay in cache, and keep each message far below MPI's 32-bit counts.
const ROUND_BYTES: u64 = 64 << 20;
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

/// Every rank computes the same list.
fn plan<W: Word>(job: &Expansion<W>, forecast: &mut Forecast) -> Result<Vec<Target>> {
    let (team, from) = (&job.session.team, job.from);
    let mine: Vec<(u64, u64)> = (0..from.len()).map(|index| (from.ids()[index], from.bytes(index))).collect();
    let mut sources = team.gather(mine)?.concat();
    sources.sort_unstable();
    let prefixes =
        job.layout.targets(&sources.iter().map(|source| source.0).collect::<Vec<_>>(), job.direction);
    let weights = forecast.next(job, &sources, &prefixes);
    // Few jumps change the pegs in the outermost orbit, so cutting by those, and then by the next orbit's,
    // leaves most children on their parent's rank.
    let orbits = job.layout.prefix_orbits();
    let pegs = |prefix: u64| {
        orbits.iter().fold(0u128, |key, orbit| key << 4 | u128::from((prefix & orbit).count_ones()))
    };
    let mut owners = sharing::owners(&weights, team.size(), pegs);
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
        let round_bytes =
            team.gather((session.budget.limit() / 16).min(ROUND_BYTES))?.into_iter().min().unwrap_or(0);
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
            let own: Mutex<BTreeMap<u64, Shard<W>>> = Mutex::default();
            let outgoing = Mutex::new(vec![Vec::new(); team.size()]);
            let sort = |prefix: u64, part: Shard<W>| {
                let owner = round[round.partition_point(|target| target.prefix < prefix)].owner;
                if owner == team.rank() {
                    lock(&own).insert(prefix, part);
                } else {
                    let frame = pack(&part, EFFORT)
                        .map_err(|source| Error::Io { action: "compress a message".into(), source })?;
                    let message = &mut lock(&outgoing)[owner];
                    message.extend([prefix, frame.len() as u64].into_iter().flat_map(u64::to_le_bytes));
                    message.extend(frame);
                }
                Ok(())
            };
            self.local.expand(&Expansion { targets: &prefixes, tick: &|_| (), ..*job }, &sort)?;
            let incoming = team.exchange(std::mem::take(&mut lock(&outgoing)))?;
            merge(std::mem::take(&mut lock(&own)), &incoming, emit)?;
        }
        Ok(())
    }
}

/// Emits each shard whole, from this rank's part and those in the messages.
fn merge<W: Word>(own: BTreeMap<u64, Shard<W>>, messages: &[Vec<u8>], emit: Emit<W>) -> Result<()> {
    let garbled = || Error::Check("a message between ranks is garbled; run one build on all of them".into());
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
