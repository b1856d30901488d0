//! Trains one end's network by temporal differences, TD(λ), on games that it plays itself.
//!
//! On a large board few of those games reach the other end. So some games are the other end's openings played in
//! reverse, which always do.

use fastrand::Rng;

use super::mover::Head;
use super::network::{ActiveWeights, Network, RESTING};
use crate::board::Jump;
use crate::board::play::Play;
use crate::board::rules::Rules;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::Budget;
use crate::search::ends::{End, Ends};

/// The greatest learning rate, and λ: the share of an error that is passed back to the jump before.
const RATE: f32 = 0.1;
const LAMBDA: f32 = 0.7;
/// The softmax temperature: a jump that looks this many moves worse is taken e times less often.
const TEMPERATURE: f32 = 0.3;
/// The first value of `Learner::penalty`.
const PENALTY: f32 = 1.8;
/// The share of games that reverse an opening of the other end, and the percentages of a play between which an opening
/// ends.
const REVERSED_SHARE: f32 = 0.35;
const OPENING: [usize; 2] = [20, 70];
/// The most openings that are passed to the other end's learner.
const OPENINGS: usize = 2000;

/// The first jumps of a game, and where they lead.
pub(super) struct Opening<W> {
    pub position: W,
    pub jumps: Vec<u16>,
}

impl<W: Word> Opening<W> {
    /// The first `length` jumps of a play, counted from `end`.
    pub fn of(play: &Play, end: End, length: usize, rules: &Rules<W>) -> Self {
        let (before, after) =
            play.jumps.split_at(if end == End::Start { length } else { play.jumps.len() - length });
        let position = W::narrow(before.iter().fold(play.start, |position, jump| position ^ jump.mask()));
        let number = |jump: &Jump| rules.jumps.partition_point(|listed| listed < jump) as u16;
        let jumps = if end == End::Start {
            before.iter().map(number).collect()
        } else {
            after.iter().rev().map(number).collect()
        };
        Self { position, jumps }
    }
}

/// A jump of a game.
struct Turn {
    active_weights: ActiveWeights,
    /// The network's guess after the jump, and the best total of any jump that was weighed in its place.
    guess: f32,
    best: f32,
}

pub(super) struct Learner<'a, W> {
    ends: &'a Ends<'a>,
    end: End,
    pub network: Network<'a, W>,
    /// The moves that a game is charged for each hole that is wrong when it ends. Less makes for bolder play.
    pub penalty: f32,
    random: Rng,
}

impl<'a, W: Word> Learner<'a, W> {
    pub fn new(ends: &'a Ends, end: End, rules: &'a Rules<W>, budget: &Budget) -> Result<Self> {
        let network = Network::new(ends, end, rules, budget)?;
        Ok(Self { ends, end, network, penalty: PENALTY, random: Rng::with_seed(end as u64) })
    }

    pub fn forget(&mut self) {
        self.penalty = PENALTY;
        self.network.clear();
    }

    /// Plays `games` games, and learns from them at `share` of the full rate. `others` are the other end's openings.
    /// Gives the openings of the latest games, for the other end to use.
    pub fn train(
        &mut self,
        games: usize,
        share: f32,
        others: &[Opening<W>],
        budget: &Budget,
    ) -> Result<Vec<Opening<W>>> {
        let (mut turns, mut openings) = (Vec::new(), Vec::new());
        for game in 0..games {
            budget.deadline().check()?;
            let other = self.random.choice(others).filter(|_| self.random.f32() < REVERSED_SHARE);
            let (last, opening) = self.play(other, &mut turns);
            openings.extend((other.is_none() && games - game <= OPENINGS).then_some(opening));
            let targets = self.ends.at(self.end.opposite()).iter();
            let wrong = targets.map(|target| (target ^ last.wide()).count_ones()).min().unwrap_or(0);
            let mut target = self.penalty * wrong as f32;
            for Turn { active_weights, guess, best } in turns.drain(..).rev() {
                self.network.adjust(&active_weights, share * RATE * (target - guess));
                target = best + LAMBDA * (target - guess);
            }
        }
        Ok(openings)
    }

    /// Plays a fresh game, or the other end's opening in reverse. Gives the last position, and the game's opening.
    fn play(&mut self, other: Option<&Opening<W>>, turns: &mut Vec<Turn>) -> (W, Opening<W>) {
        let (starts, length) = (self.ends.at(self.end), self.ends.length());
        let Self { network, random, .. } = self;
        let position = other.map_or(W::narrow(starts[random.usize(..starts.len())]), |other| other.position);
        let (mut head, mut opening) =
            (Head { position, hole: RESTING }, Opening { position, jumps: Vec::new() });
        let cut = random.usize(length * OPENING[0] / 100..=length * OPENING[1] / 100);
        for depth in other.map_or(0, |other| length - other.jumps.len()) + 1..=length {
            let evaluation = network.evaluate(head.position, depth);
            let (mut best, mut chosen) = (f32::MAX, (f32::MAX, None));
            let mut weigh = |jump: usize, next: Head<W>| {
                let guess = network.after(&evaluation, jump, next);
                let total = guess + f32::from(network.mover.origin(jump) != head.hole);
                best = best.min(total);
                if total - 6.0 * TEMPERATURE < chosen.0
                    && let noisy = total + TEMPERATURE * (random.f32() + 1e-6).ln()
                    && noisy < chosen.0
                {
                    chosen = (noisy, Some((jump, next, guess)));
                }
            };
            match other.map(|other| usize::from(other.jumps[length - depth])) {
                Some(jump) => weigh(jump, network.mover.after(head.position, jump)),
                None => network.mover.begin(head.position, weigh),
            }
            let Some((jump, next, guess)) = chosen.1 else { break };
            turns.push(Turn { active_weights: network.active_weights(&evaluation, jump, next), guess, best });
            head = next;
            if depth <= cut {
                opening.position = next.position;
                opening.jumps.push(jump as u16);
            }
        }
        (head.position, opening)
    }
}
