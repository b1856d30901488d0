//! Expands one bucket: makes every move from its positions, keeps what can still join the other end's open positions
//! within the cutoff, and notes where the two ends meet.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::bound::DEAD;
use super::frontier::{Bucket, Frontier, Label, Weights, heavier, is_at_least};
use super::lookup::{Distances, Lookup, MOST};
use super::mover::Head;
use super::setup::Setup;
use super::table::Batch;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::Lease;
use crate::runtime::parallel::{self, prelude::*};
use crate::search::ends::End;

/// The positions that a thread expands at once.
const CHUNK: usize = 512;
/// Moves in progress are followed in groups of at most so many, which bounds the memory of long sweeps.
const GROUP: usize = 1 << 12;
/// From this jump of a move on, two orders of the same jumps are likely enough to be worth merging.
const MERGE_FROM_JUMP: usize = 5;
/// A bucket with fewer moves than this is left to one thread.
const SHARED_COST: f64 = 20_000.0;
/// Floors that nothing reaches.
const OUT_OF_REACH: Weights = [i16::MAX; _];

/// The expansion of one bucket of the frontier `own`, against the opposite end's frontier `other`.
pub(super) struct Expansion<'a, W> {
    pub setup: &'a Setup<'a, W>,
    pub end: End,
    pub own: &'a Frontier<W>,
    pub other: &'a Frontier<W>,
    pub cutoff: usize,
    pub wants_all: bool,
    /// The label of the bucket.
    pub label: Label,
}

/// A position that both ends have reached, with the moves that each took.
#[derive(Clone, Copy)]
pub(super) struct Meeting<W> {
    pub position: W,
    pub moves: [u8; 2],
}

impl<W> Meeting<W> {
    pub fn total(&self) -> usize {
        usize::from(self.moves[0]) + usize::from(self.moves[1])
    }
}

/// What an expansion has found. Only the order within a bucket depends on how the threads shared the work.
pub(super) struct Successors<W> {
    pub buckets: Vec<(Label, Bucket<W>)>,
    pub meetings: Vec<Meeting<W>>,
    pub moves_made: u64,
}

/// What becomes of the successors with one label. It is worked out once, when a thread first meets that label.
struct Fate<W> {
    label: Label,
    /// The least that a position must weigh for its move to be continued, and for the position itself to be kept.
    to_go_on: Weights,
    to_keep: Weights,
    /// Whether the other end may have reached such a position, so that it must be looked up there.
    may_meet: bool,
    kept: Vec<W>,
    gathered: Gathered<W>,
}

/// What a thread knows of the successors at one depth.
struct DepthCache {
    /// For each pair of distances, one more than the index of its `Fate`, or 0 until that pair is met.
    places: [[u16; 64]; 64],
    /// The distances ahead and behind of the positions that the other end might have.
    twins: Vec<[u8; 2]>,
    /// A move is of no use if its distance ahead is greater.
    most_ahead: u8,
}

/// One thread's part of a new bucket.
struct Gathered<W> {
    chunks: Vec<(Vec<W>, Lease)>,
    heaviest: Weights,
    /// The position with the least hash, after that hash. The bucket's cost is estimated from it, whatever the threads.
    sample: (u64, W),
}

impl<W: Word> Expansion<'_, W> {
    /// The least that a position with the label must weigh to lead to an open position of the other end within the
    /// cutoff. `None` if no bucket of the other end can follow it.
    pub fn floors(&self, label: Label) -> Option<Weights> {
        let length = self.setup.ends.length();
        let partners = self.other.open.iter().filter(|(other, _)| {
            usize::from(label.depth) + usize::from(other.depth) < length
                && label.moves_through(**other) <= self.cutoff
        });
        let heaviest =
            partners.map(|(_, bucket)| bucket.heaviest).reduce(|one, other| heavier(&one, &other))?;
        Some(from_fn(|lane| self.setup.whole[lane] - heaviest[lane]))
    }

    fn depth_cache(&self, depth: usize) -> Box<DepthCache> {
        let rest = self.setup.ends.length() - depth;
        let spare = |other: &Label| {
            self.cutoff.saturating_sub(usize::from(self.label.moves) + usize::from(other.moves))
        };
        // A meeting with an expanded position was already seen from the other side. That will do to find one play, but
        // not to list them all.
        let is_twin = |other: &&Label| {
            usize::from(other.depth) == rest
                && spare(other) > 0
                && (self.wants_all || self.other.open.contains_key(other))
        };
        let twins: Vec<_> =
            self.other.labels.iter().filter(is_twin).map(|twin| [twin.behind, twin.ahead]).collect();
        let partners =
            self.other.open.keys().filter(|other| usize::from(other.depth) < rest && spare(other) > 0);
        let reach = partners.map(|other| (spare(other) + usize::from(other.behind)).min(MOST.into()) as u8);
        let most_ahead = reach.chain(twins.iter().map(|twin| twin[0])).max().unwrap_or(0);
        Box::new(DepthCache { places: [[0; 64]; 64], twins, most_ahead })
    }

    pub fn expand(&self, bucket: &Bucket<W>, floors: &Weights) -> Result<Successors<W>> {
        let (chunks, next) = (&bucket.chunks, AtomicUsize::new(0));
        let work = |_| {
            let mut worker = Worker::new(self, floors);
            loop {
                while worker.batch.entries.len() < CHUNK
                    && let Some((chunk, _)) = chunks.get(next.fetch_add(1, Relaxed))
                {
                    worker.batch.entries.extend(chunk.iter().map(|&position| (position, 0)));
                }
                if worker.batch.entries.is_empty() {
                    (0..worker.fates.len()).try_for_each(|fate| worker.gather(fate))?;
                    return Ok(worker);
                }
                worker.expand().inspect_err(|_| next.store(chunks.len(), Relaxed))?;
            }
        };
        let threads =
            if bucket.cost < SHARED_COST { 1 } else { parallel::current_num_threads().min(chunks.len()) };
        let workers: Vec<Worker<W>> = (0..threads).into_par_iter().map(work).collect::<Result<_>>()?;

        let mut successors = Successors { buckets: Vec::new(), meetings: Vec::new(), moves_made: 0 };
        let mut buckets: BTreeMap<Label, Vec<Gathered<W>>> = BTreeMap::new();
        for worker in workers {
            successors.meetings.extend(worker.meetings);
            successors.moves_made += worker.moves_made;
            for fate in worker.fates.into_iter().filter(|fate| !fate.gathered.chunks.is_empty()) {
                buckets.entry(fate.label).or_default().push(fate.gathered);
            }
        }
        for (label, parts) in buckets {
            let heaviest = parts.iter().fold([i16::MIN; _], |most, part| heavier(&most, &part.heaviest));
            let (_, sample) = parts.iter().map(|part| part.sample).fold(parts[0].sample, Ord::min);
            let chunks: Vec<_> = parts.into_iter().flat_map(|part| part.chunks).collect();
            let positions: usize = chunks.iter().map(|(chunk, _)| chunk.len()).sum();
            let cost = positions as f64 * self.setup.cost(self.end, sample);
            successors.buckets.push((label, Bucket { chunks, heaviest, cost }));
        }
        Ok(successors)
    }
}

/// One thread's state during an expansion.
struct Worker<'a, W> {
    expansion: &'a Expansion<'a, W>,
    floors: &'a Weights,
    fates: Vec<Fate<W>>,
    depth_caches: FxHashMap<usize, Box<DepthCache>>,
    batch: Batch<W>,
    to_meet: Batch<W>,
    weights: Vec<Weights>,
    lookup: Lookup<W>,
    /// Empty lists, kept to save allocating them again.
    spare: Vec<Vec<Head<W>>>,
    meetings: Vec<Meeting<W>>,
    moves_made: u64,
}

impl<'a, W: Word> Worker<'a, W> {
    fn new(expansion: &'a Expansion<'a, W>, floors: &'a Weights) -> Self {
        Self {
            expansion,
            floors,
            fates: Vec::new(),
            depth_caches: FxHashMap::default(),
            batch: Batch::new(),
            to_meet: Batch::new(),
            weights: Vec::new(),
            lookup: Lookup::default(),
            spare: Vec::new(),
            meetings: Vec::new(),
            moves_made: 0,
        }
    }

    /// Expands the positions in the batch, but for those that have since been reached with fewer moves.
    fn expand(&mut self) -> Result<()> {
        let Expansion { setup, end, own, label, .. } = *self.expansion;
        let mut heads = self.spare.pop().unwrap_or_default();
        own.tables[usize::from(label.depth)].look_up(&mut self.batch, |position, moves| {
            if moves == label.moves {
                setup.movers[end as usize].begin(position, |_, head| heads.push(head));
            }
        });
        self.follow(heads, 1)
    }

    /// Takes moves in progress that have made `jumps` jumps: stores their positions, looks for meetings, and recurses
    /// on their continuations.
    fn follow(&mut self, mut heads: Vec<Head<W>>, jumps: usize) -> Result<()> {
        let Expansion { setup, end, own, other, label, cutoff, .. } = *self.expansion;
        let (depth, moves) = (usize::from(label.depth) + jumps, label.moves + 1);
        if jumps >= MERGE_FROM_JUMP || setup.movers[end as usize].has_further() {
            heads.sort_unstable();
            heads.dedup();
        }
        self.moves_made += heads.len() as u64;
        for group in heads.chunks_mut(GROUP) {
            setup.budget.deadline().check()?;
            let mut onward = self.spare.pop().unwrap_or_default();
            classify(self, group, depth, &mut onward);
            other.tables[setup.ends.length() - depth].look_up(&mut self.to_meet, |position, rest| {
                let meeting = Meeting {
                    position,
                    moves: if end == End::Start { [moves, rest] } else { [rest, moves] },
                };
                self.meetings.extend((meeting.total() <= cutoff).then_some(meeting));
            });
            own.tables[depth].improve(&mut self.batch, moves, setup.budget, |position, fate| {
                self.fates[usize::from(fate)].kept.push(position)
            })?;
            for fate in 0..self.fates.len() {
                if self.fates[fate].kept.len() >= CHUNK {
                    self.gather(fate)?;
                }
            }
            self.follow(onward, jumps + 1)?;
        }
        heads.clear();
        self.spare.push(heads);
        Ok(())
    }

    #[cold]
    fn new_fate(&mut self, depth: usize, distances: Distances, twins: &[[u8; 2]]) -> u16 {
        let Expansion { end, label: parent, .. } = *self.expansion;
        let label = Label::new(end, depth, parent.moves + 1, distances);
        let is_alive = !distances.contains(&DEAD);
        let floors = |label| self.expansion.floors(label).filter(|_| is_alive).unwrap_or(OUT_OF_REACH);
        self.fates.push(Fate {
            label,
            // To continue a move costs nothing, so it is judged as a fresh move from a position with one move fewer.
            to_go_on: floors(Label { moves: parent.moves, ..label }),
            to_keep: floors(label),
            may_meet: twins.contains(&[label.ahead, label.behind]),
            kept: Vec::new(),
            gathered: Gathered { chunks: Vec::new(), heaviest: [i16::MIN; _], sample: (u64::MAX, !W::ZERO) },
        });
        self.fates.len() as u16
    }

    /// Moves the positions that a fate has kept into its bucket, and charges the budget for them.
    fn gather(&mut self, fate: usize) -> Result<()> {
        let (Expansion { setup, end, .. }, Fate { kept, gathered, .. }) =
            (self.expansion, &mut self.fates[fate]);
        gathered.heaviest = heavier(&gathered.heaviest, &heaviest(setup, *end, kept));
        gathered.sample =
            kept.iter().map(|&position| (position.scatter(), position)).fold(gathered.sample, Ord::min);
        for chunk in kept.chunks(2 * CHUNK) {
            gathered.chunks.push((chunk.to_vec(), setup.budget.reserve(size_of_val(chunk) as u64 + 64)?));
        }
        kept.clear();
        Ok(())
    }
}

/// The hot loop. Weighs and bounds each head, and then as its fate says, queues its position to be stored or looked up
/// at the other end, and puts its continuations in `onward`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn classify<W: Word>(worker: &mut Worker<W>, heads: &mut [Head<W>], depth: usize, onward: &mut Vec<Head<W>>) {
    let (setup, end) = (worker.expansion.setup, worker.expansion.end);
    let (mover, mut lookup) = (&setup.movers[end as usize], std::mem::take(&mut worker.lookup));
    let (mut weights, mut left) = (std::mem::take(&mut worker.weights), 0);
    weights.resize(weights.len().max(heads.len()), [0; _]);
    if setup.has_pagodas {
        for index in 0..heads.len() {
            (heads[left], weights[left]) = (heads[index], setup.weigh(heads[index].position ^ mover.flip));
            left += usize::from(is_at_least(&weights[left], worker.floors));
        }
    } else {
        left = heads.len();
    }
    let mut depth_cache =
        worker.depth_caches.remove(&depth).unwrap_or_else(|| worker.expansion.depth_cache(depth));
    let positions = heads[..left].iter().map(|head| head.position);
    setup.bound.measure(&mut lookup, positions, (end.opposite(), depth_cache.most_ahead));
    for (number, distances) in lookup.measured() {
        let (head, weights) = (heads[number], &weights[if setup.has_pagodas { number } else { 0 }]);
        let place = &mut depth_cache.places[usize::from(distances[0] % 64)][usize::from(distances[1] % 64)];
        if *place == 0 {
            *place = worker.new_fate(depth, distances, &depth_cache.twins);
        }
        let fate = &worker.fates[usize::from(*place - 1)];
        if is_at_least(weights, &fate.to_go_on) {
            mover.go_on(head, |_, next| onward.push(next));
        }
        let is_kept = is_at_least(weights, &fate.to_keep);
        if is_kept | fate.may_meet {
            let entry = (setup.rules.orbits.canonical(head.position), *place - 1);
            worker.batch.entries.extend(is_kept.then_some(entry));
            worker.to_meet.entries.extend(fate.may_meet.then_some(entry));
        }
    }
    (worker.weights, worker.lookup) = (weights, lookup);
    worker.depth_caches.insert(depth, depth_cache);
}

/// Under each pagoda, the most that any symmetric image of the positions weighs.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn heaviest<W: Word>(setup: &Setup<W>, end: End, positions: &[W]) -> Weights {
    let (orbits, mut most) = (&setup.rules.orbits, [i16::MIN; _]);
    for &position in positions {
        for &image in &orbits.images(position ^ setup.movers[end as usize].flip)[..orbits.order()] {
            most = heavier(&most, &setup.weigh(image));
        }
    }
    most
}
