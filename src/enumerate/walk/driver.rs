//! The level driver. It walks any engine's levels, and owns checkpoints, progress and depth.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::Checkpoints;
use super::session::Session;
use super::stage::Stage;
use crate::enumerate::Status;
use crate::store::{Filler, Page, Shelf, machine};
use crate::{Error, Result};

/// Ends the message of a failed level check.
pub(crate) const ADVICE: &str = "the hardware or its driver may be faulty, so try the other --backend";

/// Makes one level from another. To the driver a level is a shelf of opaque pages, and a row that sums it up.
pub(crate) trait Engine {
    type Page: Page;
    /// A level's summary. Checkpoints store it as JSON, so its fields are part of the stored format.
    type Row: Clone + Serialize + DeserializeOwned;

    /// Everything but the problem that the pages and rows depend on. It is part of a checkpoint's name, so
    /// it must never change.
    fn identity(&self) -> String;

    /// Makes, checks and sums up a level: the first if `step.from` is `None`, otherwise the one after it.
    fn step(&mut self, step: Step<'_, Self::Page, Self::Row>) -> Result<(Shelf<Self::Page>, Self::Row)>;

    /// How many positions the row's level has. The walk ends before the first level with none.
    fn positions(row: &Self::Row) -> u64;

    /// The pegs in the level that is so many steps into the walk, for the progress bar.
    fn pegs(&self, steps: usize) -> usize;

    /// Whether a step that failed so is worth one more try. An engine that says yes has not consumed its source.
    fn recover(&mut self, _error: &Error) -> bool {
        false
    }
}

/// One call on an engine.
pub(crate) struct Step<'a, P, R> {
    /// How many steps into the walk the new level is.
    pub index: usize,
    pub from: Option<(&'a Shelf<P>, &'a R)>,
    /// Whether the pages of `from` may be released as they are used up.
    pub consume: bool,
    /// Keep only what is also in this level.
    pub within: Option<&'a Shelf<P>>,
    pub into: Filler<P>,
    /// Takes the share of this step that is done.
    pub tick: &'a (dyn Fn(f64) + Sync),
}

/// Gives the level that the one so many steps into a walk is kept within.
pub(crate) type Within<'a, P> = &'a mut dyn FnMut(usize) -> Result<Arc<Shelf<P>>>;

/// What to walk.
pub(crate) struct Walk<'a, P> {
    pub stage: Stage,
    /// Stop after this many steps, if no level is empty before.
    pub steps: usize,
    /// The levels, by their steps, to hand back.
    pub keep: std::ops::Range<usize>,
    pub within: Option<Within<'a, P>>,
    /// The expected work of each level, for the time left. Levels past its end count as nothing.
    pub work: &'a [f64],
}

/// A row for each level that has a position, and those of the levels to keep that have one.
pub(crate) struct Walked<P, R> {
    pub rows: Vec<R>,
    pub kept: Vec<Shelf<P>>,
}

pub(crate) fn walk<E: Engine>(
    session: &Session,
    engine: &mut E,
    mut walk: Walk<E::Page>,
) -> Result<Walked<E::Page, E::Row>> {
    let checkpoints = Checkpoints::new(
        session,
        &format!("{}; {}", walk.stage.stored_name(), engine.identity()),
        walk.keep.clone(),
    );
    // `levels` holds the kept levels and, last, the newest one.
    let (mut rows, mut levels): (Vec<E::Row>, _) = checkpoints.resume(walk.steps)?;
    let whole: f64 = walk.work.iter().take(walk.steps.saturating_add(1)).sum();
    while rows.len() <= walk.steps {
        let index = rows.len();
        make_room(session, &levels)?;
        let within = walk.within.as_mut().map(|within| within(index)).transpose()?;
        let (stage, pegs, positions) =
            (walk.stage.label(), engine.pegs(index), rows.iter().map(E::positions).sum());
        let (before, own) = (walk.work.iter().take(index).sum::<f64>(), walk.work.get(index).unwrap_or(&0.0));
        let tick = |share: f64| {
            if let Some(progress) = &session.options.progress {
                let done = ((before + own * share) / whole.max(1.0)).min(1.0);
                progress.status(&Status { stage, pegs, done, positions });
            }
        };
        tick(0.0);
        let consume = index > 0 && !walk.keep.contains(&(index - 1));
        let attempt = |engine: &mut E| {
            let (from, within, into) =
                (levels.last().zip(rows.last()), within.as_deref(), checkpoints.filler(index)?);
            engine.step(Step { index, from, consume, within, into, tick: &tick })
        };
        let (level, row) = match attempt(engine) {
            Err(error) if session.team.size() == 1 && engine.recover(&error) => {
                session.options.note(&format!("{error}; computing the level with {pegs} pegs again"));
                attempt(engine)?
            }
            outcome => outcome?,
        };
        if consume {
            levels.pop();
        }
        if E::positions(&row) == 0 {
            break;
        }
        rows.push(row);
        checkpoints.save(index, &level, &rows)?;
        levels.push(level);
    }
    levels.truncate(walk.keep.end.min(rows.len()).saturating_sub(walk.keep.start));
    // The next walk needs room of its own, and reads these one at a time.
    levels.iter().try_for_each(|level| level.make_room(session.budget.limit() / 2))?;
    checkpoints.tidy()?;
    Ok(Walked { rows, kept: levels })
}

/// Spills kept levels, the oldest first, until the newest level and its successor have room.
fn make_room<P: Page>(session: &Session, levels: &[Shelf<P>]) -> Result<()> {
    if let Some((newest, older)) = levels.split_last() {
        let wanted = 3 * newest.total_bytes() - newest.resident_bytes() + session.budget.limit() / 8;
        older.iter().try_for_each(|level| level.make_room(wanted))?;
        if session.budget.used() + wanted > session.budget.limit() / 2 {
            machine::release_freed_memory();
        }
    }
    Ok(())
}
