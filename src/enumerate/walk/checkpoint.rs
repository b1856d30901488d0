//! Saves a walk's levels in the work folder, and finds the furthest point from which it can go on.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::level::Level;
use super::origin::{self, Summary};
use super::session::{self, Session};
use super::sharing;
use super::stage::Stage;
use crate::board::Problem;
use crate::enumerate::profile::CHECKPOINTS;
use crate::error::{Error, Result};
use crate::runtime::machine::{SYSTEM, System};
use crate::store::{Folder, Page, PageStore, PageWriter, Part};

type Opened<P, R> = (PageStore<P>, Summary<Vec<R>>);

fn name(stage: Stage, engine: &str) -> String {
    format!("{}; {engine}", stage.stored_name())
}

/// The last level that a work folder has of the walk by the engine with that identity.
pub(in crate::enumerate) fn furthest(
    folder: &Path,
    problem: &Problem,
    stage: Stage,
    engine: &str,
) -> Option<usize> {
    let folder = Folder::join(folder, &session::identity(problem));
    folder.list(folder.series(&name(stage, engine))).ok()?.last().map(|part| part.step)
}

/// The checkpoints of one walk. Without a work folder there are none, and every method does nothing.
pub(in crate::enumerate) struct Checkpoints<'a> {
    session: &'a Session<'a>,
    place: Option<(&'a Folder, u64, System)>,
    keep: Range<usize>,
}

impl<'a> Checkpoints<'a> {
    /// `engine` is the engine's identity.
    pub fn new(session: &'a Session, (stage, engine): (Stage, &str), keep: Range<usize>) -> Self {
        let walk = &name(stage, engine);
        let place = session.folder.as_ref().and_then(|folder| Some((folder, folder.series(walk), SYSTEM?)));
        Self { session, place, keep }
    }

    fn part(&self, series: u64, step: usize) -> Part {
        Part { series, step, parts: self.session.team.size(), part: self.session.team.rank() }
    }

    pub fn writer<P: Page>(&self, step: usize) -> Result<PageWriter<P>> {
        match self.place {
            Some((folder, series, _)) => {
                PageWriter::checkpointed(&self.session.budget, folder, self.part(series, step))
            }
            None => Ok(self.session.writer()),
        }
    }

    /// Seals a level with every row so far. The one before it stays, in case this one is damaged.
    pub fn save<R: Serialize>(&self, step: usize, level: &mut impl Level, rows: &[R]) -> Result<()> {
        let Some((folder, series, _)) = self.place else { return Ok(()) };
        self.session.enter(CHECKPOINTS);
        let summary = serde_json::to_vec(&Summary { made_on: self.session.origins(), rows })
            .map_err(|error| Error::check(format!("cannot save a summary: {error}")))?;
        level.pages()?.seal(folder, self.part(series, step), &summary)?;
        let parts = self.session.team.size();
        self.on_first_rank(|| {
            folder.prune(series, |old| {
                (old.step + 2 == step && !self.keep.contains(&old.step))
                    || (old.step == step && old.parts != parts)
            })
        })
    }

    /// Deletes half-written files.
    pub fn tidy(&self) -> Result<()> {
        self.place.map_or(Ok(()), |(folder, series, _)| self.on_first_rank(|| folder.prune_partial(series)))
    }

    /// Runs `work` on one rank while the others stand still.
    fn on_first_rank(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.session.team.gather(())?;
        if self.session.team.is_first() {
            work()?;
        }
        self.session.team.gather(()).map(drop)
    }

    /// The rows up to the furthest sound level within `steps`, and the levels to keep up to it, then itself.
    /// Pages with no `owner` are shared out evenly.
    pub fn resume<P: Page, R: DeserializeOwned>(
        &self,
        steps: usize,
        owner: &dyn Fn(u64) -> Option<usize>,
    ) -> Result<(Vec<R>, Vec<PageStore<P>>)> {
        let Some((folder, series, _)) = self.place else { return Ok((Vec::new(), Vec::new())) };
        self.session.enter(CHECKPOINTS);
        self.tidy()?;
        let listed = self
            .session
            .team
            .gather(folder.list(series)?.iter().map(|p| (p.step, p.parts, p.part)).collect::<Vec<_>>())?;
        let stored: Vec<Part> =
            listed[0].iter().map(|&(step, parts, part)| Part { series, step, parts, part }).collect();
        let open = |step: usize| self.open::<P, R>(folder, &stored, step, owner);
        let furthest = stored.last().map_or(0, |part| part.step.min(steps));
        // The kept levels must be there without a gap; only past the last of them may the walk skip ahead.
        let (mut rows, mut levels, mut made_on) = (Vec::new(), Vec::new(), BTreeSet::new());
        for step in self.keep.start..self.keep.end.min(furthest + 1) {
            let Some((level, summary)) = open(step)? else { break };
            levels.push(level);
            made_on.extend(summary.made_on);
            rows = summary.rows;
        }
        let candidates = match levels.len() {
            found if found == self.keep.len() => self.keep.end.min(rows.len())..furthest + 1,
            0 => 0..self.keep.start.min(furthest + 1),
            _ => 0..0,
        };
        for step in candidates.rev() {
            if let Some((level, summary)) = open(step)? {
                levels.push(level);
                made_on.extend(summary.made_on);
                rows = summary.rows;
                break;
            }
        }
        if let Some(step) = rows.len().checked_sub(1) {
            let (path, makers) = (folder.path().display(), origin::in_words(&made_on));
            self.session.context.note(&format!("resuming from level {step} in {path}, made on {makers}"));
            self.session.record_resume(step, made_on);
        }
        Ok((rows, levels))
    }

    /// A level and its rows, if all its parts are there and sound on every rank.
    fn open<P: Page, R: DeserializeOwned>(
        &self,
        folder: &Folder,
        stored: &[Part],
        step: usize,
        owner: &dyn Fn(u64) -> Option<usize>,
    ) -> Result<Option<Opened<P, R>>> {
        let team = &self.session.team;
        let sets = stored.chunk_by(|a, b| (a.step, a.parts) == (b.step, b.parts));
        for parts in sets.filter(|parts| parts[0].step == step && parts.len() == parts[0].parts) {
            let share = |pages: &[(u64, u64)]| {
                let even = sharing::owners(pages, &vec![1; team.size()], |id| id);
                pages
                    .iter()
                    .zip(even)
                    .map(|(page, even)| owner(page.0).unwrap_or(even) == team.rank())
                    .collect()
            };
            let (opened, damage) = match PageStore::open(folder, parts, &self.session.budget, share) {
                Err(Error::Damaged { path, reason, .. }) => {
                    (None, Some(format!("{} is damaged ({reason})", path.display())))
                }
                opened => (Some(opened?), None),
            };
            if let Some(damage) = team.gather(damage)?.into_iter().flatten().next() {
                self.session.context.note(&format!("{damage}; its level will be recomputed"));
            } else if let Some((level, summary)) = opened {
                return Ok(Some((level, Summary::read(&summary)?)));
            }
        }
        Ok(None)
    }
}
