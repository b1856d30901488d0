//! Closes in on the fewest moves: searches under rising cutoffs raise the lower bound, and beams lower the upper one.
//!
//! A search's size is hard to foretell, so it pauses each time that it has grown fourfold. The tuner then has a share
//! of what has been spent, and the search begins again if that has paid.

use std::time::Duration;
use web_time::Instant;

use super::aim::{Aim, Bounds};
use super::bound::DEAD;
use super::search::Search;
use super::setup::Setup;
use super::short_plays::ShortPlays;
use super::tuner::Tuner;
use crate::board::play::{Layers, Play};
use crate::board::rules::Rules;
use crate::board::word::Word;
use crate::error::{Error, Result, unless_full};
use crate::runtime::Budget;
use crate::runtime::parallel;
use crate::search::ends::{End, Ends};
use crate::search::outcome::Shortfall;

/// Tuning may cost this share of the searches.
const TUNING: f64 = 0.4;
/// A tuning with a budget of more moves than this is long. Each long one that does not pay lowers the share.
const LONG_TUNING: f64 = 1e7;
/// A search of fewer moves is over before it can be tuned.
const UNTUNED: f64 = 2e4;
/// A search begins again if tuning is expected to leave less than this share of its work.
const RESTART: f64 = 0.6;
/// By how much one more move multiplies the work, at least and at most, and until it has been measured.
const GROWTH: [f64; 3] = [1.0, 15.0, 8.0];
/// One thread's seconds for each move, until that has been measured.
const SECONDS_A_MOVE: f64 = 1e-7;
/// Beams start only after this long, or after a tenth of their time if that is sooner, since most proofs end first.
const HEAD_START: Duration = Duration::from_secs(60);
/// If a search fills the memory and there is no time limit, beams go on until this many times its time has passed.
const OUTLAST: u32 = 4;

/// Every shortest play, of which there may be none, or else why they were not found.
pub(crate) type Verdict = std::result::Result<Layers, Shortfall>;

pub(super) struct Solver<'a, W> {
    aim: Aim<'a>,
    bounds: &'a mut Bounds,
    tuner: Tuner<'a, W>,
    short_plays: Option<ShortPlays<'a, W>>,
    /// The last cutoff that this solver has refuted, with its work under the present pruning. The cutoff starts low
    /// even if a better bound is known, since the sizes of the small searches forecast the large ones.
    last: (usize, f64),
    /// By how much one more move of cutoff multiplies the work.
    growth: f64,
    /// One more than the long tunings in a row that have not paid.
    misses: f64,
    /// The work of the searches, and their seconds.
    searched: (f64, f64),
    began: Instant,
    head_start: Duration,
    beam_time: Duration,
}

impl<'a, W: Word> Solver<'a, W> {
    pub fn new(
        ends: &'a Ends,
        rules: &'a Rules<W>,
        budget: &'a Budget,
        aim: Aim<'a>,
        bounds: &'a mut Bounds,
    ) -> Self {
        Self {
            aim,
            bounds,
            tuner: Tuner::new(ends, rules, budget),
            short_plays: None,
            last: (0, 0.0),
            growth: GROWTH[2],
            misses: 1.0,
            searched: (0.0, 0.0),
            began: Instant::now(),
            head_start: [budget.deadline().left(), Some(aim.time_for_beams).filter(|time| !time.is_zero())]
                .into_iter()
                .flatten()
                .fold(HEAD_START, |start, time| start.min(time / 10)),
            beam_time: Duration::ZERO,
        }
    }

    pub fn run(&mut self) -> Result<Verdict> {
        let mut is_full = false;
        loop {
            let verdict = if is_full { None } else { unless_full(self.raise_cutoff())? };
            let may_outlast =
                !self.aim.time_for_beams.is_zero() && self.tuner.budget.deadline().left().is_none();
            if may_outlast && !is_full && verdict.is_none() {
                self.aim.time_for_beams = self.aim.time_for_beams.max(OUTLAST * self.began.elapsed());
            }
            is_full = verdict.is_none();
            let (verdict, most) = (verdict.unwrap_or(Err(Shortfall::Memory)), self.most());
            if verdict.is_ok() || !self.is_open() {
                return Ok(verdict);
            }
            // A shorter play may bring the proof within reach again.
            let setup = self.tuner.setup(&self.tuner.pruning);
            while self.most() == most {
                if self.spare().is_zero() || !self.run_beams(&setup, self.spare())? {
                    return Ok(verdict);
                }
            }
        }
    }

    /// The most moves of a play that would improve on the best so far.
    fn most(&self) -> usize {
        self.bounds.upper().map_or(self.tuner.ends.length(), |upper| upper - 1)
    }

    /// Whether the bounds have yet to meet.
    fn is_open(&self) -> bool {
        self.bounds.lower <= self.most()
    }

    /// The forecast of a search's work under a cutoff, in moves made.
    fn work(&self, cutoff: usize) -> f64 {
        self.last.1 * self.growth.powi(cutoff as i32 - self.last.0 as i32)
    }

    fn seconds(&self, work: f64) -> f64 {
        let prior = (1e6, 1e6 * SECONDS_A_MOVE / parallel::current_num_threads() as f64);
        work * (self.searched.1 + prior.1) / (self.searched.0 + prior.0)
    }

    fn left(&self) -> Duration {
        self.tuner.budget.deadline().left().unwrap_or(Duration::MAX)
    }

    /// The time that is left for the beams once a proof is out of reach.
    fn spare(&self) -> Duration {
        self.aim.time_for_beams.saturating_sub(self.began.elapsed()).min(self.left())
    }

    /// About the seconds of a proof's last search. The best play of the beams is seldom more than a few moves too long.
    fn proof_seconds(&self, cutoff: usize) -> f64 {
        self.seconds(self.work(cutoff.max(self.most().saturating_sub(3))))
    }

    /// The seconds that a search under the cutoff may be expected to take, if it is to go on.
    fn seconds_allowed(&self, cutoff: usize) -> f64 {
        let seconds_for_proof =
            if self.is_open() { self.aim.seconds_for_proof } else { self.aim.seconds_for_all };
        let most = seconds_for_proof.min(2.0 * self.left().as_secs_f64());
        let has_run_beams = !self.aim.time_for_beams.is_zero() && !self.beam_time.is_zero();
        if has_run_beams && self.proof_seconds(cutoff) > 10.0 * most {
            most.min(self.spare().as_secs_f64() / 3.0)
        } else {
            most
        }
    }

    /// Raises the cutoff until the bounds meet or the search is given up.
    fn raise_cutoff(&mut self) -> Result<Verdict> {
        loop {
            // Where the work hardly grows, most cutoffs are passed over.
            let step = if self.growth < 2.0 && self.last.1 > UNTUNED { 4 } else { 1 };
            let cutoff = match self.bounds.proved() {
                None if !self.is_open() => return Ok(Ok(Layers::new())),
                Some(moves) if self.aim.seconds_for_all > 0.0 => moves,
                None if self.last.0 < self.aim.ceiling => {
                    (self.last.0 + step).min(self.most()).min(self.aim.ceiling)
                }
                _ => return Ok(Err(Shortfall::Unasked)),
            };
            if let Some(verdict) = self.settle(cutoff)? {
                return Ok(verdict);
            }
        }
    }

    /// Searches under one cutoff, lowering it below each play that is found. `None` means that the caller should go on
    /// to the next. If the cutoff is the fewest moves and all the shortest plays are wanted, it gives those.
    fn settle(&mut self, cutoff: usize) -> Result<Option<Verdict>> {
        // A search most often finds a play at its cutoff for less than it took to refute the one below.
        let mut pause = self.last.1.max(UNTUNED);
        if self.seconds(pause) > self.seconds_allowed(cutoff) {
            return Ok(Some(Err(Shortfall::Estimate(self.proof_seconds(cutoff)))));
        }
        let wants_all = self.aim.seconds_for_all > 0.0 && cutoff == self.bounds.lower;
        // Such a search runs to its end whatever it finds, so it is tuned first, and again only if it outgrows its forecast.
        if wants_all && pause > UNTUNED {
            match self.tune(cutoff, pause)? {
                Ok(gain) => pause = self.work(cutoff).max(4.0 * pause * gain),
                Err(shortfall) => return Ok(Some(Err(shortfall))),
            }
        }
        loop {
            let setup = self.tuner.setup(&self.tuner.pruning);
            let ahead = |&start: &u128| setup.bound.of(W::narrow(start))[End::Finish as usize];
            let least = setup.ends.at(End::Start).iter().map(ahead).min().filter(|&least| least != DEAD);
            let least = least.map_or(setup.ends.length() + 1, usize::from);
            if least > cutoff {
                return self.refuted(least - 1, 0.0).map(|()| None);
            }
            let mut search = Search::new(&setup, cutoff)?;
            search.wants_all = wants_all;
            loop {
                if self.advance(&mut search, pause)? {
                    return match search.wants_all && !self.is_open() {
                        true => search.layers().map(|layers| Some(Ok(layers))),
                        false if self.is_open() => {
                            self.refuted(search.cutoff, search.work as f64).map(|()| None)
                        }
                        false => Ok(None),
                    };
                }
                let done = search.work as f64;
                let gain = match self.tune(cutoff, done)? {
                    Ok(gain) => gain,
                    Err(shortfall) => return Ok(Some(Err(shortfall))),
                };
                pause = 4.0 * done;
                if gain < RESTART {
                    pause = (pause * gain).max(done);
                    break;
                }
            }
        }
    }

    /// Runs the tuner during a pause of a search that has done `done` work. Gives the share of that work which a search
    /// with the new pruning would need, or a shortfall if neither search would end in time.
    fn tune(&mut self, cutoff: usize, done: f64) -> Result<std::result::Result<f64, Shortfall>> {
        let (allowed, expected) = (self.seconds_allowed(cutoff), self.work(cutoff).max(3.0 * done));
        let worth = expected.min(4.0 * done).min(allowed / self.seconds(1.0));
        let budget = TUNING / self.misses * (self.searched.0 + worth) - self.tuner.spent;
        // A search for every play that has found one is too far on to begin again.
        let is_due = budget > self.tuner.spent / 2.0 && (self.is_open() || done < 2.0 * self.last.1);
        let gain = if is_due { self.tuner.improve(self.last.0, budget)? } else { 1.0 };
        if is_due && budget > LONG_TUNING {
            self.misses = if gain < RESTART { 1.0 } else { self.misses + 1.0 };
        }
        self.last.1 *= gain;
        let seconds = self.seconds((expected * gain).min(expected - done));
        let shortfall = || Shortfall::Estimate(seconds.max(self.proof_seconds(cutoff)));
        Ok(if seconds > allowed { Err(shortfall()) } else { Ok(gain) })
    }

    /// Goes on with a search, and gives the beams their share of the time. `false` if it has paused at `pause` work.
    fn advance(&mut self, search: &mut Search<W>, pause: f64) -> Result<bool> {
        while (search.work as f64) < pause {
            let (began, work, known) = (Instant::now(), search.work, search.meetings.len());
            if !(self.is_open() || search.wants_all) || !search.advance()? {
                return Ok(true);
            }
            self.searched.0 += (search.work - work) as f64;
            self.searched.1 += began.elapsed().as_secs_f64();
            let first =
                search.meetings[known..].iter().min_by_key(|meeting| (meeting.total(), meeting.position));
            if let Some(&meeting) = first.filter(|meeting| meeting.total() <= self.most()) {
                self.offer(search.play(meeting)?)?;
            }
            let late = self.began.elapsed().saturating_sub(self.head_start);
            while self.is_open() && self.beam_time < late / 4 {
                if !self.run_beams(search.setup, self.left() / 4)? {
                    break;
                }
            }
            self.announce()?;
            if !search.wants_all {
                search.meetings.clear();
                search.cutoff = search.cutoff.min(self.most());
            }
        }
        Ok(!(self.is_open() || search.wants_all))
    }

    fn refuted(&mut self, cutoff: usize, work: f64) -> Result<()> {
        if cutoff > self.last.0 && self.last.1 > 100.0 && work > 100.0 {
            let growth = (work / self.last.1).powf(1.0 / (cutoff - self.last.0) as f64);
            self.growth = growth.clamp(GROWTH[0], GROWTH[1]);
        }
        (self.last, self.bounds.lower) = ((cutoff, work), self.bounds.lower.max(cutoff + 1));
        self.announce()
    }

    /// Runs one step of the search for short plays, sized to end within `time`. `false` if it lacked the memory.
    fn run_beams(&mut self, setup: &Setup<W>, time: Duration) -> Result<bool> {
        let began = Instant::now();
        let Tuner { ends, rules, budget, .. } = &self.tuner;
        let short_plays = self.short_plays.take().map_or_else(|| ShortPlays::new(ends, rules, budget), Ok);
        let found =
            short_plays.and_then(|short_plays| self.short_plays.insert(short_plays).step(setup, time));
        self.beam_time += began.elapsed();
        let found = unless_full(found)?;
        let has_room = found.is_some();
        found.flatten().map_or_else(|| Ok(()), |play| self.offer(play))?;
        self.announce().map(|()| has_room)
    }

    fn offer(&mut self, play: Play) -> Result<()> {
        if play.moves() <= self.most() {
            self.bounds.best = Some(play);
        }
        self.announce()
    }

    fn announce(&self) -> Result<()> {
        if self.bounds.lower > self.most() + 1 {
            return Err(Error::check("a play has fewer moves than were proved; please report this as a bug"));
        }
        (self.aim.report)(self.bounds);
        Ok(())
    }
}
