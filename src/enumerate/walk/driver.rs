//! The level driver. It walks any engine's levels, and owns checkpoints, progress and depth.

use std::time::Duration;
use web_time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::Checkpoints;
use super::finished;
use super::level::Level;
use super::session::Session;
use super::stage::Stage;
use super::tally::Tally;
use crate::enumerate::profile::OTHER;
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::Status;
use crate::store::PageWriter;

/// The error of a level that fails a check.
pub(crate) fn failed_check(what: impl std::fmt::Display) -> Error {
    Error::check(format!("{what}, so the hardware or its driver may be faulty"))
        .or(Remedy::Change(Setting::Backend))
}

/// What the driver reads from a level's summary.
pub(crate) trait Row {
    /// How many positions the level has. The walk ends before the first level with none.
    fn positions(&self) -> u64;

    /// The row as figures of a table of levels, if it is that.
    fn tally(&self) -> Option<&Tally> {
        None
    }
}

impl Row for Tally {
    fn positions(&self) -> u64 {
        self.positions
    }

    fn tally(&self) -> Option<&Tally> {
        Some(self)
    }
}

/// Makes one level from another. To the driver a level is opaque, and a row sums it up.
pub(crate) trait Engine: Sized {
    type Level: Level;
    /// What a new level can be *kept within*: a set, such as a reachable level, outside which its positions are
    /// dropped.
    type Within;
    /// A level's summary. Checkpoints store it as JSON, so its fields are part of the stored format.
    type Row: Row + Clone + Serialize + DeserializeOwned;

    /// Everything but the problem that the pages and rows depend on. It is part of a checkpoint's name, so
    /// it must never change.
    fn identity(&self) -> String;

    /// Makes, checks and sums up a level: the first if `step.from` is `None`, otherwise the one after it.
    fn step(&mut self, step: Step<Self>) -> Result<(Self::Level, Self::Row)>;

    /// The rank that must hold a page, if the method has a rule for it.
    fn owner(&self, _page: u64) -> Option<usize> {
        None
    }

    /// The pegs in the level that is so many steps into the walk, for the progress bar.
    fn pegs(&self, steps: usize) -> usize;
}

/// One call on an engine.
pub(crate) struct Step<'a, E: Engine> {
    /// How many steps into the walk the new level is.
    pub index: usize,
    pub from: Option<(&'a E::Level, &'a E::Row)>,
    /// Whether the pages of `from` may be released as they are used up.
    pub consume: bool,
    /// Keep only what is also in this.
    pub within: Option<&'a E::Within>,
    /// Takes the pages that end up on the host.
    pub into: PageWriter<<E::Level as Level>::Page>,
    /// Takes the share of this step that is done.
    pub tick: &'a (dyn Fn(f64) + Sync),
}

/// What to walk.
pub(crate) struct Walk<'a, W> {
    pub stage: Stage,
    /// Stop after this many steps, if no level is empty before.
    pub steps: usize,
    /// The levels, by their steps, to hand back.
    pub keep: std::ops::Range<usize>,
    /// Gives what the level so many steps into the walk is kept within.
    pub within: Option<&'a mut dyn FnMut(usize) -> Result<W>>,
    /// The expected work of each level, for the time left. Levels past its end count as nothing.
    pub work: &'a [f64],
}

/// A row for each level that has a position, and those of the levels to keep that have one.
pub(crate) struct Walked<L, R> {
    pub rows: Vec<R>,
    pub kept: Vec<L>,
    /// How long the last level took to make.
    pub last_step: Duration,
}

pub(crate) fn walk<E: Engine>(
    session: &Session,
    engine: &mut E,
    mut walk: Walk<E::Within>,
) -> Result<Walked<E::Level, E::Row>> {
    let checkpoints = Checkpoints::new(session, (walk.stage, &engine.identity()), walk.keep.clone());
    // `levels` holds the kept levels and, last, the newest one.
    let (mut rows, stored): (Vec<E::Row>, _) = checkpoints.resume(walk.steps, &|page| engine.owner(page))?;
    let (mut levels, mut last_step) =
        (Vec::from_iter(stored.into_iter().map(E::Level::from)), Duration::ZERO);
    let whole: f64 = walk.work.iter().take(walk.steps.saturating_add(1)).sum();
    let keep_rows = |rows: &[E::Row]| {
        finished::keep_rows(&session.context, walk.stage, rows.iter().filter_map(Row::tally))
    };
    keep_rows(&rows);
    while rows.len() <= walk.steps {
        let index = rows.len();
        let label = walk.stage.label(session.backward.is_some());
        session.enter(label);
        make_room(session, &mut levels)?;
        let within = walk.within.as_mut().map(|within| within(index)).transpose()?;
        let (stage, pegs, positions) = (label, engine.pegs(index), rows.iter().map(Row::positions).sum());
        let pegs = session.backward.map_or(pegs, |holes| holes - pegs);
        let (before, level_work) =
            (walk.work.iter().take(index).sum::<f64>(), walk.work.get(index).unwrap_or(&0.0));
        let tick = |share: f64| {
            if let Some(progress) = &session.context.options.progress {
                let done = ((before + level_work * share) / whole.max(1.0)).min(1.0);
                progress.status(&Status { stage, pegs, done, positions });
            }
        };
        tick(0.0);
        session.begin_level(Status { stage, pegs, done: 0.0, positions })?;
        let consume = index > 0 && !walk.keep.contains(&(index - 1));
        let (from, into, started) =
            (levels.last().zip(rows.last()), checkpoints.writer(index)?, Instant::now());
        let (mut level, row) =
            engine.step(Step { index, from, consume, within: within.as_ref(), into, tick: &tick })?;
        last_step = started.elapsed();
        if consume {
            levels.pop();
        }
        if row.positions() == 0 {
            break;
        }
        rows.push(row);
        keep_rows(&rows);
        checkpoints.save(index, &mut level, &rows)?;
        levels.push(level);
    }
    levels.truncate(walk.keep.end.min(rows.len()).saturating_sub(walk.keep.start));
    // The next walk needs room of its own, and reads these one at a time.
    make_room_on_card(&mut levels)?;
    levels.iter().try_for_each(|level| level.on_host().make_room(session.budget.limit() / 2))?;
    checkpoints.tidy()?;
    session.enter(OTHER);
    Ok(Walked { rows, kept: levels, last_step })
}

/// Moves kept levels off the card, the oldest first, until two more of the newest one's size have room there.
fn make_room_on_card<L: Level>(levels: &mut [L]) -> Result<()> {
    let Some((newest, older)) = levels.split_last_mut() else { return Ok(()) };
    older.iter_mut().try_for_each(|level| level.make_room_on_card(2 * newest.bytes()))
}

/// Spills kept levels, the oldest first, until the newest level and its successor have room.
fn make_room<L: Level>(session: &Session, levels: &mut [L]) -> Result<()> {
    make_room_on_card(levels)?;
    if let Some((newest, older)) = levels.split_last() {
        let newest = newest.on_host();
        let wanted = 3 * newest.total_bytes() - newest.resident_bytes() + session.budget.limit() / 8;
        older.iter().try_for_each(|level| level.on_host().make_room(wanted))?;
        session.budget.make_way(wanted / 2);
    }
    Ok(())
}
