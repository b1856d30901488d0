//! Looks for short plays, which give the upper bound. In each *round*, both ends train their networks and run a pass of
//! a beam each. Narrower beams then restart from part of the way through the best plays. Every round is longer than the
//! last, while the time allows.
//!
//! A network settles on one family of plays, and a beam fifty times as wide seldom leaves it. So the rounds are grouped
//! in *attempts*, which share nothing: on triangle 10 about one in ten finds the family with the fewest moves.

use std::time::Duration;
use web_time::Instant;

use fastrand::Rng;

use super::beam::Beam;
use super::learner::{Learner, Opening};
use super::setup::Setup;
use crate::board::play::Play;
use crate::board::rules::Rules;
use crate::board::word::Word;
use crate::error::Result;
use crate::runtime::Budget;
use crate::runtime::parallel;
use crate::search::ends::{End, Ends};

/// The steps of a round: lessons, which are batches of training games at a falling rate; a whole pass from each end;
/// and eight passes from part of the way.
const LESSONS: usize = 6;
const STEPS: usize = LESSONS + 2 + 8;
/// The games of a lesson, at first and at most.
const GAMES: [f64; 2] = [200.0, 60_000.0];
/// The width of the first beams, and what each round multiplies that and the games by.
const WIDTH: f64 = 150.0;
const GROWTH: f64 = 1.6;
/// A whole pass that finishes within this many moves of the best lowers its learner's penalty, and any other raises it,
/// within the range below.
const NEAR: usize = 3;
const PENALTIES: [f32; 2] = [0.8, 3.0];
/// The values of `Beam::mix`, of which each pass draws one.
const MIXES: [f32; 3] = [0.3, 0.6, 0.15];
/// An attempt has so many rounds more than the shortest play took to find, and one more again for each factor of two in
/// its number. The numbers start at a long attempt, which may be the only one that there is time for.
const SPARE_ROUNDS: usize = 2;
const FIRST_ATTEMPT: usize = 4;
/// How many of the best plays are kept for passes to restart from.
const ELITE: usize = 16;
/// Training takes one opening from the best plays for every so many from the learners' own games.
const IMITATED: usize = 10;

pub(super) struct ShortPlays<'a, W> {
    learners: [Learner<'a, W>; 2],
    openings: [Vec<Opening<W>>; 2],
    /// The best plays of this attempt, the shortest and then the latest first.
    elite: Vec<Play>,
    random: Rng,
    /// The number of this attempt, and its steps so far.
    attempt: usize,
    steps: usize,
    /// The moves of the shortest play of any attempt, and the round that found it.
    record: Option<(usize, usize)>,
    games: f64,
    width: f64,
    /// The seconds that a game has taken, and a whole beam for each unit of its width.
    pace: [f64; 2],
}

impl<'a, W: Word> ShortPlays<'a, W> {
    pub fn new(ends: &'a Ends, rules: &'a Rules<W>, budget: &Budget) -> Result<Self> {
        let [start, finish] = End::BOTH.map(|end| Learner::new(ends, end, rules, budget));
        Ok(Self {
            learners: [start?, finish?],
            openings: [Vec::new(), Vec::new()],
            elite: Vec::new(),
            random: Rng::with_seed(0),
            attempt: FIRST_ATTEMPT,
            steps: 0,
            record: None,
            games: GAMES[0],
            width: WIDTH,
            pace: [0.0; 2],
        })
    }

    /// Runs the next lesson or pass, cut down so that the round should end within `time`.
    pub fn step(&mut self, setup: &Setup<W>, time: Duration) -> Result<Option<Play>> {
        let (step, seconds) = (self.steps % STEPS, time.as_secs_f64() / (STEPS - self.steps % STEPS) as f64);
        let round = self.steps / STEPS;
        self.steps += 1;
        if step < LESSONS {
            return self.train(setup, 1.0 - step as f32 / LESSONS as f32, seconds).map(|()| None);
        }
        let found = self.pass(setup, End::BOTH[step % 2], step < LESSONS + 2, 2.0 * seconds)?;
        if let Some(play) = found.as_ref().filter(|play| !self.elite.contains(play)) {
            let place = self.elite.partition_point(|other| other.moves() < play.moves());
            if self.record.is_none_or(|(moves, _)| play.moves() < moves) {
                self.record = Some((play.moves(), round));
            }
            self.elite.insert(place, play.clone());
            self.elite.truncate(ELITE);
        }
        if step + 1 == STEPS {
            (self.games, self.width) = (GAMES[1].min(self.games * GROWTH), self.width * GROWTH);
            let spare = SPARE_ROUNDS + self.attempt.trailing_zeros() as usize;
            if self.record.is_some_and(|(_, found_in)| round >= found_in + spare) {
                self.begin_afresh();
            }
        }
        Ok(found)
    }

    /// Starts a new attempt. The openings are dropped too, or they would teach it the last attempt's plays.
    fn begin_afresh(&mut self) {
        self.learners.iter_mut().for_each(Learner::forget);
        (self.openings, self.elite) = Default::default();
        (self.attempt, self.steps, self.games, self.width) = (self.attempt + 1, 0, GAMES[0], WIDTH);
    }

    /// An opening of one of the best plays, which ends within these percentages of it.
    fn opening(&mut self, setup: &Setup<W>, end: End, percentages: [usize; 2]) -> Option<Opening<W>> {
        let [shortest, longest] = percentages.map(|percentage| setup.ends.length() * percentage / 100);
        let play = self
            .elite
            .get(self.random.usize(..ELITE).min(self.random.usize(..ELITE)) % self.elite.len().max(1))?;
        Some(Opening::of(play, end, self.random.usize(shortest..=longest), setup.rules))
    }

    fn train(&mut self, setup: &Setup<W>, rate: f32, seconds: f64) -> Result<()> {
        for end in End::BOTH {
            for _ in 0..self.openings[end as usize].len() / IMITATED {
                let opening = self.opening(setup, end, [30, 100]);
                self.openings[end as usize].extend(opening);
            }
        }
        let (began, games) = (Instant::now(), self.games.min(seconds / self.pace[0]).max(GAMES[0]));
        let train =
            |learner: &mut Learner<W>, others| learner.train(games as usize, rate, others, setup.budget);
        let ([start, finish], [forward, backward]) = (&mut self.learners, &self.openings);
        let (forward, backward) = parallel::join(|| train(start, backward), || train(finish, forward));
        (self.openings, self.pace[0]) = ([forward?, backward?], began.elapsed().as_secs_f64() / games);
        Ok(())
    }

    fn pass(&mut self, setup: &Setup<W>, end: End, is_whole: bool, seconds: f64) -> Result<Option<Play>> {
        let opening = if is_whole { None } else { self.opening(setup, end, [10, 50]) };
        if !is_whole && opening.is_none() {
            return Ok(None);
        }
        let (began, bytes) = (Instant::now(), Beam::bytes_for_each(setup));
        let affordable = (seconds / self.pace[1]).min(setup.budget.free() as f64 / 2.0 / bytes);
        let width = affordable.min(if is_whole { self.width } else { self.width / 2.0 }).max(WIDTH);
        let (_lease, learner) =
            (setup.budget.reserve((width * bytes) as u64)?, &mut self.learners[end as usize]);
        let best = self.elite.first().map_or(setup.ends.length(), Play::moves);
        let (cutoff, mix) =
            (if is_whole { best + NEAR } else { best }, MIXES[self.random.usize(..MIXES.len())]);
        let beam = Beam { setup, network: &learner.network, end, width: width as usize, cutoff, mix };
        let found = beam.pass(opening.as_ref())?;
        if is_whole {
            let change = if found.is_some() { 0.85 } else { 1.2 };
            learner.penalty = (learner.penalty * change).clamp(PENALTIES[0], PENALTIES[1]);
            (self.width, self.pace[1]) = (width, began.elapsed().as_secs_f64() / width);
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::runtime::NEVER;
    use crate::search::bounded::bound::Bound;

    #[test]
    fn attempts_share_nothing_and_some_are_ever_longer() {
        let problem = Problem::named("triangle:5").unwrap();
        let (ends, budget) = (Ends::of(&problem).unwrap(), Budget::new(1 << 30, NEVER.clone()));
        let rules = Rules::<u64>::new(ends.board, &ends.group);
        let setup = Setup::new(&ends, &rules, &budget, Bound::zero(), &[]);
        let (mut short_plays, mut rounds) = (ShortPlays::new(&ends, &rules, &budget).unwrap(), Vec::new());
        while short_plays.attempt <= 8 {
            let steps = short_plays.steps + 1;
            short_plays.step(&setup, Duration::MAX).unwrap();
            if short_plays.steps == 0 {
                assert!(short_plays.elite.is_empty() && short_plays.openings.iter().all(Vec::is_empty));
                rounds.push(steps / STEPS);
            }
        }
        assert_eq!(rounds, [5, 3, 4, 3, 6]);
    }
}
