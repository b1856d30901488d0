//! Expands one cell: makes every move from its positions, keeps what can still join the other end's open positions
//! within the cutoff, and notes where the two ends meet.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bound::DEAD;
use super::front::{Cell, Front, Label, Weights, heavier, is_at_least};
use super::lookup::{Distances, Lookup, MOST};
use super::mover::Head;
use super::setup::Setup;
use super::table::Batch;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::Lease;
use crate::search::ends::End;

/// The positions that a thread expands at once.
const CHUNK: usize = 512;
/// Moves in progress are followed in groups of at most so many, which bounds the memory of long sweeps.
const GROUP: usize = 1 << 12;
/// From this jump of a move on, two orders of the same jumps are likely enough to be worth merging.
const LOOP: usize = 5;
/// A cell with fewer moves than this is left to one thread.
const SHARED_COST: f64 = 20_000.0;
/// Floors that nothing reaches.
const OUT_OF_REACH: Weights = [i16::MAX; _];

pub(super) struct Round<'a, W> {
    pub setup: &'a Setup<'a, W>,
    pub end: End,
    pub own: &'a Front<W>,
    pub other: &'a Front<W>,
    pub cutoff: usize,
    pub wants_all: bool,
    /// The label of the cell.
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

/// What a round has found. It does not depend on how the threads shared the work, but for the order within a cell.
pub(super) struct Harvest<W> {
    pub cells: Vec<(Label, Cell<W>)>,
    pub meetings: Vec<Meeting<W>>,
    pub moves_made: u64,
}

/// What becomes of the positions with one label.
struct Fate<W> {
    label: Label,
    /// The least that one must weigh for a longer move through it to be of use, and to be kept itself.
    to_go_on: Weights,
    to_keep: Weights,
    /// The other end might have it.
    may_meet: bool,
    kept: Vec<W>,
    gathered: Gathered<W>,
}

/// What a move from the cell can come to at one depth.
struct Outlook {
    /// For each pair of distances, one more than its place among the fates, once it has been met.
    places: [[u16; 64]; 64],
    /// The distances ahead and behind of the positions that the other end might have.
    twins: Vec<[u8; 2]>,
    /// A move is of no use if its distance ahead is greater.
    most_ahead: u8,
}

/// A cell in the making.
struct Gathered<W> {
    chunks: Vec<(Vec<W>, Lease)>,
    heaviest: Weights,
    /// The position with the least hash, which stands for the rest.
    sample: (u64, W),
}

impl<W: Word> Round<'_, W> {
    /// The least that a position with the label must weigh to lead to an open one of the other end in time.
    pub fn floors(&self, label: Label) -> Option<Weights> {
        let length = self.setup.ends.length();
        let partners = self.other.open.iter().filter(|(other, _)| {
            usize::from(label.depth) + usize::from(other.depth) < length
                && label.moves_through(**other) <= self.cutoff
        });
        let heaviest = partners.map(|(_, cell)| cell.heaviest).reduce(|one, other| heavier(&one, &other))?;
        Some(from_fn(|lane| self.setup.whole[lane] - heaviest[lane]))
    }

    fn outlook(&self, depth: usize) -> Box<Outlook> {
        let rest = self.setup.ends.length() - depth;
        let spare = |other: &Label| {
            self.cutoff.saturating_sub(usize::from(self.label.moves) + usize::from(other.moves))
        };
        // A meeting with a closed position has been seen from the other side, but that is not enough to list every play.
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
        Box::new(Outlook { places: [[0; 64]; 64], twins, most_ahead })
    }

    pub fn expand(&self, cell: &Cell<W>, floors: &Weights) -> Result<Harvest<W>> {
        let (chunks, next) = (&cell.chunks, AtomicUsize::new(0));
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
            if cell.cost < SHARED_COST { 1 } else { rayon::current_num_threads().min(chunks.len()) };
        let workers: Vec<Worker<W>> = (0..threads).into_par_iter().map(work).collect::<Result<_>>()?;

        let mut harvest = Harvest { cells: Vec::new(), meetings: Vec::new(), moves_made: 0 };
        let mut cells: BTreeMap<Label, Vec<Gathered<W>>> = BTreeMap::new();
        for worker in workers {
            harvest.meetings.extend(worker.meetings);
            harvest.moves_made += worker.moves_made;
            for fate in worker.fates.into_iter().filter(|fate| !fate.gathered.chunks.is_empty()) {
                cells.entry(fate.label).or_default().push(fate.gathered);
            }
        }
        for (label, parts) in cells {
            let heaviest = parts.iter().fold([i16::MIN; _], |most, part| heavier(&most, &part.heaviest));
            let (_, sample) = parts.iter().map(|part| part.sample).fold(parts[0].sample, Ord::min);
            let chunks: Vec<_> = parts.into_iter().flat_map(|part| part.chunks).collect();
            let positions: usize = chunks.iter().map(|(chunk, _)| chunk.len()).sum();
            let cost = positions as f64 * self.setup.cost(self.end, sample);
            harvest.cells.push((label, Cell { chunks, heaviest, cost }));
        }
        Ok(harvest)
    }
}

struct Worker<'a, W> {
    round: &'a Round<'a, W>,
    floors: &'a Weights,
    fates: Vec<Fate<W>>,
    outlooks: FxHashMap<usize, Box<Outlook>>,
    batch: Batch<W>,
    to_meet: Batch<W>,
    weights: Vec<Weights>,
    lookup: Lookup<W>,
    /// Lists that are not in use.
    spare: Vec<Vec<Head<W>>>,
    meetings: Vec<Meeting<W>>,
    moves_made: u64,
}

impl<'a, W: Word> Worker<'a, W> {
    fn new(round: &'a Round<'a, W>, floors: &'a Weights) -> Self {
        Self {
            round,
            floors,
            fates: Vec::new(),
            outlooks: FxHashMap::default(),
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
        let Round { setup, end, own, label, .. } = *self.round;
        let mut heads = self.spare.pop().unwrap_or_default();
        own.tables[usize::from(label.depth)].look_up(&mut self.batch, |position, moves| {
            if moves == label.moves {
                setup.movers[end as usize].begin(position, |_, head| heads.push(head));
            }
        });
        self.follow(heads, 1)
    }

    /// Deals with moves that have made so many jumps, and with all that go on from them.
    fn follow(&mut self, mut heads: Vec<Head<W>>, jumps: usize) -> Result<()> {
        let Round { setup, end, own, other, label, cutoff, .. } = *self.round;
        let (depth, moves) = (usize::from(label.depth) + jumps, label.moves + 1);
        if jumps >= LOOP {
            heads.sort_unstable();
            heads.dedup();
        }
        self.moves_made += heads.len() as u64;
        for group in heads.chunks_mut(GROUP) {
            setup.budget.deadline().check()?;
            let mut onward = self.spare.pop().unwrap_or_default();
            sort_out(self, group, depth, &mut onward);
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
        let Round { end, label: parent, .. } = *self.round;
        let label = Label::new(end, depth, parent.moves + 1, distances);
        let is_alive = !distances.contains(&DEAD);
        let floors = |label| self.round.floors(label).filter(|_| is_alive).unwrap_or(OUT_OF_REACH);
        self.fates.push(Fate {
            label,
            // The rest of a move is as good as a move of its own that costs nothing.
            to_go_on: floors(Label { moves: parent.moves, ..label }),
            to_keep: floors(label),
            may_meet: twins.contains(&[label.ahead, label.behind]),
            kept: Vec::new(),
            gathered: Gathered { chunks: Vec::new(), heaviest: [i16::MIN; _], sample: (u64::MAX, !W::ZERO) },
        });
        self.fates.len() as u16
    }

    /// Moves what a fate has kept into its cell.
    fn gather(&mut self, fate: usize) -> Result<()> {
        let (Round { setup, end, .. }, Fate { kept, gathered, .. }) = (self.round, &mut self.fates[fate]);
        gathered.heaviest = heavier(&gathered.heaviest, &heaviest(setup, *end, kept));
        gathered.sample = kept.iter().map(|&own| (own.scatter(), own)).fold(gathered.sample, Ord::min);
        for chunk in kept.chunks(2 * CHUNK) {
            gathered.chunks.push((chunk.to_vec(), setup.budget.reserve(size_of_val(chunk) as u64 + 64)?));
        }
        kept.clear();
        Ok(())
    }
}

/// Puts each head's position in the batches to be kept and to be met, and its next jumps in `onward`, as is its fate.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn sort_out<W: Word>(worker: &mut Worker<W>, heads: &mut [Head<W>], depth: usize, onward: &mut Vec<Head<W>>) {
    let (setup, end) = (worker.round.setup, worker.round.end);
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
    let mut outlook = worker.outlooks.remove(&depth).unwrap_or_else(|| worker.round.outlook(depth));
    let positions = heads[..left].iter().map(|head| head.position);
    setup.bound.measure(&mut lookup, positions, (end.opposite(), outlook.most_ahead));
    for (number, distances) in lookup.measured() {
        let (head, weights) = (heads[number], &weights[if setup.has_pagodas { number } else { 0 }]);
        let place = &mut outlook.places[usize::from(distances[0] % 64)][usize::from(distances[1] % 64)];
        if *place == 0 {
            *place = worker.new_fate(depth, distances, &outlook.twins);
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
    worker.outlooks.insert(depth, outlook);
}

/// The most that an image of any of the positions weighs.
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
