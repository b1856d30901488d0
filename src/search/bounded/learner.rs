//! Trains one end's guess by temporal differences, on games that it plays itself.
//!
//! Few of those games finish on a large board. So some are openings of the other end, taken back: they surely do.

use fastrand::Rng;

use super::mover::Head;
use super::value::{RESTING, Terms, Value};
use crate::board::Jump;
use crate::board::play::Play;
use crate::board::rules::Rules;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::Budget;
use crate::search::ends::{End, Ends};

/// The share of an error that is corrected at once, at most, and the share that is passed back a jump.
const RATE: f32 = 0.1;
const TRACE: f32 = 0.7;
/// How many moves worse a jump looks when it is taken e times less often.
const HEAT: f32 = 0.3;
/// What a wrong hole costs at first.
const PENALTY: f32 = 1.8;
/// The share of games that are the other end's openings, and the percentages of a play at which an opening ends.
const BORROWED: f32 = 0.35;
const OPENING: [usize; 2] = [20, 70];
/// The most openings that are handed on.
const OPENINGS: usize = 2000;

/// The first jumps of a game, and where they lead.
pub(super) struct Opening<W> {
    pub position: W,
    pub jumps: Vec<u16>,
}

impl<W: Word> Opening<W> {
    /// So many jumps of a play, from one of its ends.
    pub fn of(play: &Play, end: End, length: usize, rules: &Rules<W>) -> Self {
        let (before, after) =
            play.jumps.split_at(if end == End::Start { length } else { play.jumps.len() - length });
        let position = W::narrow(before.iter().fold(play.start, |position, jump| position ^ jump.mask()));
        let number = |jump: &Jump| rules.jumps.partition_point(|own| own < jump) as u16;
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
    terms: Terms,
    /// The guess after it, and the best that was seen before it.
    guess: f32,
    best: f32,
}

pub(super) struct Learner<'a, W> {
    ends: &'a Ends<'a>,
    end: End,
    pub value: Value<'a, W>,
    /// The moves that a game is charged for each hole that is wrong when it ends. Less makes for bolder play.
    pub penalty: f32,
    random: Rng,
}

impl<'a, W: Word> Learner<'a, W> {
    pub fn new(ends: &'a Ends, end: End, rules: &'a Rules<W>, budget: &Budget) -> Result<Self> {
        let value = Value::new(ends, end, rules, budget)?;
        Ok(Self { ends, end, value, penalty: PENALTY, random: Rng::with_seed(end as u64) })
    }

    pub fn forget(&mut self) {
        self.penalty = PENALTY;
        self.value.clear();
    }

    /// Plays so many games, and learns from them at a share of the full rate. Gives some of its openings.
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
            let other = self.random.choice(others).filter(|_| self.random.f32() < BORROWED);
            let (last, opening) = self.play(other, &mut turns);
            openings.extend((other.is_none() && games - game <= OPENINGS).then_some(opening));
            let targets = self.ends.at(self.end.opposite()).iter();
            let wrong = targets.map(|target| (target ^ last.wide()).count_ones()).min().unwrap_or(0);
            let mut target = self.penalty * wrong as f32;
            for Turn { terms, guess, best } in turns.drain(..).rev() {
                self.value.adjust(&terms, share * RATE * (target - guess));
                target = best + TRACE * (target - guess);
            }
        }
        Ok(openings)
    }

    /// Plays a game of its own, or takes the other end's opening back. Gives the last position, and an opening.
    fn play(&mut self, other: Option<&Opening<W>>, turns: &mut Vec<Turn>) -> (W, Opening<W>) {
        let (starts, length) = (self.ends.at(self.end), self.ends.length());
        let Self { value, random, .. } = self;
        let position = other.map_or(W::narrow(starts[random.usize(..starts.len())]), |other| other.position);
        let (mut head, mut opening) =
            (Head { position, hole: RESTING }, Opening { position, jumps: Vec::new() });
        let cut = random.usize(length * OPENING[0] / 100..=length * OPENING[1] / 100);
        for depth in other.map_or(0, |other| length - other.jumps.len()) + 1..=length {
            let outlook = value.outlook(head.position, depth);
            let (mut best, mut chosen) = (f32::MAX, (f32::MAX, None));
            let mut weigh = |jump: usize, next: Head<W>| {
                let guess = value.after(&outlook, jump, next);
                let total = guess + f32::from(value.mover.origin(jump) != head.hole);
                best = best.min(total);
                if total - 6.0 * HEAT < chosen.0
                    && let noisy = total + HEAT * (random.f32() + 1e-6).ln()
                    && noisy < chosen.0
                {
                    chosen = (noisy, Some((jump, next, guess)));
                }
            };
            match other.map(|other| usize::from(other.jumps[length - depth])) {
                Some(jump) => weigh(jump, value.mover.after(head.position, jump)),
                None => value.mover.begin(head.position, weigh),
            }
            let Some((jump, next, guess)) = chosen.1 else { break };
            turns.push(Turn { terms: value.terms(&outlook, jump, next), guess, best });
            head = next;
            if depth <= cut {
                opening.position = next.position;
                opening.jumps.push(jump as u16);
            }
        }
        (head.position, opening)
    }
}
