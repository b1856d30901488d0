//! A beam search for a play of few moves, from one end, a jump at a time.

use multiversion::multiversion;

use super::bound::DEAD;
use super::expansion::heaviest;
use super::frontier::{Weights, is_at_least};
use super::learner::Opening;
use super::lookup::Lookup;
use super::mover::{Head, Mover};
use super::network::{Network, RESTING};
use super::setup::Setup;
use crate::board::play::Play;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::parallel::{self, prelude::*};
use crate::search::ends::End;

/// Scores are in fixed point, and this is one move.
const UNIT: f32 = 4096.0;

/// A position that the beam has kept, with the moves that led to it.
#[derive(Clone, Copy)]
struct Node<W> {
    head: Head<W>,
    moves: u8,
    /// A lower bound on the moves of any play through this node.
    least: u8,
}

impl<W: Word> Node<W> {
    fn after(self, mover: &Mover<W>, jump: u16, least: u8) -> Self {
        let moves = self.moves + u8::from(mover.origin(jump.into()) != self.head.hole);
        Self { head: mover.after(self.head.position, jump.into()), moves, least }
    }
}

/// A candidate for the next level. A lower score is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child {
    /// A hash that symmetric children share, so that only one of them is kept.
    key: u64,
    score: i32,
    parent: u32,
    jump: u16,
    least: u8,
}

pub(super) struct Beam<'a, W> {
    pub setup: &'a Setup<'a, W>,
    pub network: &'a Network<'a, W>,
    pub end: End,
    pub width: usize,
    /// The most moves that are of interest.
    pub cutoff: usize,
    /// The weight of the lower bound in a score, beside the network's guess.
    pub mix: f32,
}

impl<W: Word> Beam<'_, W> {
    /// About the bytes for each unit of width: the trail, two levels, and each thread's children.
    pub fn bytes_for_each(setup: &Setup<W>) -> f64 {
        let children = (8 * parallel::current_num_threads()) * size_of::<Child>();
        (8 * setup.ends.length() + 2 * size_of::<Node<W>>() + children) as f64
    }

    /// Runs the beam once, from its end or else from where `opening` leads, and gives the best play that it finds.
    pub fn pass(&self, opening: Option<&Opening<W>>) -> Result<Option<Play>> {
        let (ends, mover) = (self.setup.ends, &self.setup.movers[self.end as usize]);
        let rest = |position| Node { head: Head { position, hole: RESTING }, moves: 0, least: 0 };
        let seeds = ends.at(self.end).iter().map(|&seed| W::narrow(seed));
        let mut level: Vec<Node<W>> =
            seeds.filter(|&seed| self.setup.rules.orbits.canonical(seed) == seed).map(rest).collect();
        let mut trail: Vec<Vec<(u32, u16)>> = Vec::new();
        if let Some(Opening { position, jumps }) = opening {
            level = vec![rest(
                jumps.iter().fold(*position, |position, &jump| mover.after(position, jump.into()).position),
            )];
            for &jump in jumps {
                level[0] = level[0].after(mover, jump, 0);
                trail.push(vec![(0, jump)]);
            }
        }
        let targets: Vec<W> = ends.at(self.end.opposite()).iter().map(|&target| W::narrow(target)).collect();
        let heaviest = heaviest(self.setup, self.end.opposite(), &targets);
        let floors = std::array::from_fn(|lane| self.setup.whole[lane] - heaviest[lane]);
        for depth in trail.len() + 1..=ends.length() {
            let threads = parallel::current_num_threads();
            let parts = (0..threads)
                .into_par_iter()
                .map(|thread| children(self, &level, (thread, threads), depth, &floors));
            let mut children = parts.collect::<Result<Vec<_>>>()?.concat();
            children.par_sort_unstable();
            select(&mut children, self.width);
            children.par_sort_unstable_by_key(|child| (child.score, child.key));
            let node = |child: &Child| level[child.parent as usize].after(mover, child.jump, child.least);
            level = children.par_iter().map(node).collect();
            trail.push(children.iter().map(|child| (child.parent, child.jump)).collect());
        }
        let is_finished = |&index: &usize| targets.binary_search(&level[index].head.position).is_ok();
        let Some(mut index) = (0..level.len()).filter(is_finished).min_by_key(|&index| level[index].moves)
        else {
            return Ok(None);
        };
        let (mut position, mut jumps) = (level[index].head.position.wide(), Vec::new());
        for steps in trail.iter().rev() {
            jumps.push(mover.jump(steps[index].1.into()));
            index = steps[index].0 as usize;
        }
        if self.end == End::Start {
            jumps.reverse();
            jumps.iter().for_each(|jump| position ^= jump.mask());
        }
        Ok(Some(Play { start: position, jumps }))
    }
}

/// Keeps the best of each key among sorted children, and the best `width` of those. Gives the score to beat.
fn select(children: &mut Vec<Child>, width: usize) -> i32 {
    children.dedup_by_key(|child| child.key);
    if children.len() <= width {
        return i32::MAX;
    }
    let worst = children.select_nth_unstable_by_key(width, |child| (child.score, child.key)).1.score;
    children.truncate(width);
    worst
}

/// One thread's share of the next level's candidates, less those that the pagodas or the bounds rule out.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn children<W: Word>(
    beam: &Beam<W>,
    level: &[Node<W>],
    (thread, threads): (usize, usize),
    depth: usize,
    floors: &Weights,
) -> Result<Vec<Child>> {
    let Beam { setup, network, end, width, cutoff, mix } = *beam;
    let (mover, mut children, mut worst) = (&setup.movers[end as usize], Vec::new(), i32::MAX);
    let mixed = |least: u8| (mix * UNIT * f32::from(least)) as i32;
    let (mut hopeful, mut lookup) = (Vec::<(Node<W>, Child)>::new(), Lookup::default());
    for (chunk, nodes) in level.chunks(64).enumerate().skip(thread).step_by(threads) {
        setup.budget.deadline().check()?;
        for (index, node) in nodes.iter().enumerate() {
            let evaluation = network.evaluate(node.head.position, depth);
            mover.begin(node.head.position, |jump, head| {
                let moves = node.moves + u8::from(mover.origin(jump) != node.head.hole);
                let score = ((f32::from(moves) + network.after(&evaluation, jump, head)) * UNIT) as i32;
                if score.saturating_add(mixed(node.least)) <= worst
                    && is_at_least(&setup.weigh(head.position ^ mover.flip), floors)
                {
                    let (parent, jump, least) = ((64 * chunk + index) as u32, jump as u16, node.least);
                    hopeful.push((Node { head, moves, least }, Child { key: 0, score, parent, jump, least }));
                }
            });
        }
        let positions = hopeful.iter().map(|(node, _)| node.head.position);
        setup.bound.measure(&mut lookup, positions, (end.opposite(), DEAD));
        for ((node, child), (_, distances)) in hopeful.drain(..).zip(lookup.measured()) {
            let (ahead, goes_on) = (distances[end.opposite() as usize], mover.ways_on(node.head) != 0);
            let least = node.least.max(node.moves + ahead.saturating_sub(goes_on.into()));
            if ahead != DEAD && usize::from(least) <= cutoff {
                let hash = |position| setup.rules.orbits.canonical(position).scatter();
                let moving = goes_on.then(|| hash(node.head.position ^ W::narrow(1 << node.head.hole)));
                let key = hash(node.head.position) ^ moving.unwrap_or(0).rotate_left(17);
                children.push(Child { key, score: child.score.saturating_add(mixed(least)), least, ..child });
            }
        }
        if children.len() > 2 * width {
            children.sort_unstable();
            worst = worst.min(select(&mut children, width));
        }
    }
    Ok(children)
}
