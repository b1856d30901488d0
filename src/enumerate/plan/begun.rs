//! Finds out how far a work folder has come with a plan. `auto` goes on with that method, whatever it would choose afresh.

use super::Plan;
use crate::board::Problem;
use crate::enumerate::bitmap;
use crate::enumerate::hash::{self, Layout};
use crate::enumerate::walk::checkpoint;
use crate::enumerate::walk::direction::Direction::Forward;
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::walk::session::Session;
use crate::enumerate::walk::stage::Stage;
use crate::error::Result;
use crate::runtime::{Context, Method};

impl Plan {
    /// Puts the plan's cut and order of holes on record in the session's work folder, if there is one.
    pub(in crate::enumerate) fn record_choices(&self, problem: &Problem, session: &Session) -> Result<()> {
        let Some(folder) = session.folder.as_ref().filter(|_| session.team.is_first()) else { return Ok(()) };
        let order =
            Layout::<u128>::for_run(problem, &self.group, &session.context).choice(problem, &self.group);
        folder.record(self.cut.iter().map(|cut| cut.choice(problem, &self.group)).chain([order]).collect())
    }

    /// The last level of the plan's first walk that the work folder has.
    pub(super) fn furthest_step(&self, problem: &Problem, context: &Context) -> Option<usize> {
        let (folder, needs) =
            (context.options.work_dir.as_ref().filter(|_| self.method != Method::Sort)?, self.needs);
        let (group, watches) = (problem.start_symmetries(), needs.solutions && self.cut.is_none());
        let figures = Figures {
            paths: self.paths,
            fingerprint: needs.fingerprint,
            group: if needs.orbits { &group } else { &[] },
            watched: if watches { &self.finishes } else { &[] },
            filters: (watches && !context.options.double_check).then_some(&[]),
        };
        let engine = match &self.cut {
            Some(cut) => bitmap::identity(cut, Forward, figures),
            None if problem.board().hole_count() <= 64 => {
                hash::identity(&Layout::<u64>::for_run(problem, &self.group, context), Forward, figures)
            }
            None => hash::identity(&Layout::<u128>::for_run(problem, &self.group, context), Forward, figures),
        };
        let stage = if needs.keeps_all { Stage::ReachableAllKept } else { Stage::Reachable };
        checkpoint::furthest(folder, problem, stage, &engine)
    }
}
