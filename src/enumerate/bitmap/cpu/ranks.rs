//! Works slabs across ranks, in rounds.
//!
//! In a round each rank turns the sources that it holds for other ranks' slabs, and sends them. It begins its own slabs,
//! and sends the halves that belong to others. Then it finishes its slabs.
//!
//! Every exchange waits for the slowest rank, so one with nothing to carry is left out, and halves that no slab of the
//! round needs go with the next round's sources.

use std::ops::Range;
use std::sync::Mutex;

use super::views::{Received, ViewBacking};
use super::work::{HALVES, Work};
use super::{PRIVATE_BYTES, has_room};
use crate::cluster::Message;
use crate::enumerate::bitmap::advance::Advance;
use crate::enumerate::bitmap::geometry::slab::{Slab, Source};
use crate::enumerate::bitmap::kernels::rows::warm;
use crate::enumerate::bitmap::writer::BlockWriter;
use crate::error::{Error, Result};
use crate::runtime::parallel::{self, prelude::*};
use crate::runtime::{Words, lock};

/// A rank takes a further slab into a round while it has less than this for each thread. More would leave the cache.
const ROUND_BYTES: u64 = 1 << 20;
/// A message takes a further source while it has fewer words than this.
const MESSAGE_WORDS: usize = 16 << 10;

/// Makes this rank's share of the level after `job.from`.
pub(super) fn advance(job: &Advance, slabs: &[Slab], writer: &BlockWriter) -> Result<()> {
    let (Advance { session, from, .. }, team) = (*job, &job.session.team);
    let shares = team.gather(Vec::from_iter(slabs.iter().map(|slab| slab.bytes)))?;
    let bytes: Vec<u64> = (0..slabs.len()).map(|at| shares.iter().map(|share| share[at]).sum()).collect();
    let within = job.within.map(|within| team.gather(within.host.ids().to_vec())).transpose()?;
    let wanted =
        |id: u64| within.as_ref().is_none_or(|ids| ids[job.owners.of_block(id)].binary_search(&id).is_ok());

    let (largest, threads) =
        (bytes.iter().copied().max().unwrap_or(0), parallel::current_num_threads() as u64);
    let private = largest <= PRIVATE_BYTES && largest * threads <= session.budget.limit() / 16;
    let enough = if private { (largest * (threads - 1)).max(ROUND_BYTES * threads) } else { ROUND_BYTES };
    let enough = team.least(enough.min(session.budget.limit() / 16))?;
    // A rank holds its slabs, and about as much again on the way out and on the way in.
    let largest_page = (0..from.host.pages.len()).map(|page| from.host.pages.bytes(page)).max().unwrap_or(0);
    let _scratch = job.reserve(3 * (enough + largest) + 6 * largest_page * threads, from.host.len())?;

    let work = Work::new(job, writer, !private, has_room(job));
    let owner = |at: usize| job.owners.of_slab(slabs[at].rows, slabs[at].column_group);
    let (mut buffers, total) = (Vec::new(), bytes.iter().sum::<u64>().max(1));
    // Whether any rank may have halves to send.
    let mut is_owing = false;
    for round in rounds(&bytes, owner, team.size(), enough) {
        (job.tick)(bytes[..round.start].iter().sum::<u64>() as f64 / total as f64);
        let is_foreign = |at: usize| shares[owner(at)][at] < bytes[at];
        let leaves = |at: usize| bytes[at] > 0 && (slabs[at].rows == 1 || job.space.symmetries.len() > 1);
        let (sends, leaves) = (round.clone().any(is_foreign), round.clone().any(leaves));
        let joins = slabs[round.clone()].iter().any(|slab| slab.rows == 0);
        let (local, others): (Vec<usize>, Vec<usize>) = round.partition(|&at| owner(at) == team.rank());
        let lists = others.iter().flat_map(|&at| in_messages(&slabs[at].sources).map(move |list| (at, list)));
        let outgoing = Mutex::new(work.outgoing());
        lists.collect::<Vec<_>>().into_par_iter().try_for_each(|(at, sources)| {
            turned(job, (at, owner(at)), sources).map(|message| lock(&outgoing).push(message))
        })?;
        let outgoing = std::mem::take(&mut *lock(&outgoing));
        let incoming = if sends || is_owing { team.deliver(outgoing)? } else { outgoing };
        let (halves, incoming): (_, Vec<_>) =
            incoming.into_iter().partition(|message| message.label[0] == HALVES);
        work.receive(halves)?;

        buffers.resize_with(local.len(), || Words::used(0));
        let mut held: Vec<ViewBacking> = local.iter().map(|_| ViewBacking::default()).collect();
        let begun = local.par_iter().zip(buffers.par_iter_mut().zip(&mut held)).map(|(&at, buffer)| {
            let messages = incoming.iter().filter(|message| message.label[0] == at as u64);
            work.begin((&slabs[at], &Vec::from_iter(messages.flat_map(received))), buffer, wanted)
        });
        let begun = begun.collect::<Result<Vec<_>>>()?;
        is_owing = leaves && !joins;
        if leaves && joins {
            work.receive(team.deliver(work.outgoing())?)?;
        }
        begun.into_par_iter().try_for_each(|begun| work.finish(begun))?;
    }
    if is_owing {
        return Err(Error::check(
            "a level ended with blocks unsent between ranks; please report this as a bug",
        ));
    }
    Ok(())
}

/// Divides the slabs, which have so many bytes, into runs. One ends before a rank that has `enough` would get more.
fn rounds(bytes: &[u64], owner: impl Fn(usize) -> usize, ranks: usize, enough: u64) -> Vec<Range<usize>> {
    let (mut rounds, mut loads, mut first) = (Vec::new(), vec![0; ranks], 0);
    for (at, &bytes) in bytes.iter().enumerate().filter(|(_, bytes)| **bytes > 0) {
        if loads[owner(at)] >= enough {
            rounds.push(std::mem::replace(&mut first, at)..at);
            loads.fill(0);
        }
        loads[owner(at)] += bytes;
    }
    rounds.push(first..bytes.len());
    rounds
}

fn in_messages(mut sources: &[Source]) -> impl Iterator<Item = &[Source]> {
    std::iter::from_fn(move || {
        let mut words = 0;
        let fits = |source: &&Source| {
            words += source.turn.image_words();
            words - source.turn.image_words() < MESSAGE_WORDS
        };
        sources.split_off(..sources.iter().take_while(fits).count()).filter(|list| !list.is_empty())
    })
}

/// A message with sources turned as their slab needs them. Its label has the slab's index, then each source's
/// middle and length in words.
fn turned(job: &Advance, (slab, rank): (usize, usize), sources: &[Source]) -> Result<Message> {
    let mut words = Words::used(sources.iter().map(|source| source.turn.image_words()).sum());
    let (mut label, mut rest, mut page, between) = (vec![slab as u64], &mut words[..], None, &mut Vec::new());
    for Source { middle, index, turn } in sources {
        let stored = job.from.host.get_after(*index as usize, &mut page)?;
        warm(stored);
        let view = rest.split_off_mut(..turn.image_words()).unwrap_or_default();
        turn.write(&job.space.ordinals, view, stored, between);
        label.extend([u64::from(*middle), turn.image_words() as u64]);
    }
    Ok(Message { rank, label, words })
}

fn received(message: &Message) -> impl Iterator<Item = Received<'_>> {
    let (mut words, sources) = (&message.words[..], message.label[1..].as_chunks().0);
    sources.iter().map_while(move |&[middle, len]| Some((middle as u32, words.split_off(..len as usize)?)))
}
