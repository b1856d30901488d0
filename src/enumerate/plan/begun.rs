//! Finds out whether a work folder has begun a plan. `auto` goes on with that method, whatever it would choose afresh.

use super::{Needs, Plan};
use crate::board::Problem;
use crate::enumerate::hash::{self, Layout};
use crate::enumerate::walk::checkpoint;
use crate::enumerate::walk::direction::Direction::Forward;
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::walk::stage::Stage;
use crate::enumerate::{Options, bitmap};

impl Plan {
    /// Whether the work folder has a level of its first walk. The board is one that the bitmap method takes.
    pub(super) fn is_begun(&self, problem: &Problem, needs: Needs, options: &Options) -> bool {
        let Some(folder) = &options.work_dir else { return false };
        let (group, watches) = (problem.start_symmetries(), needs.solutions && self.cut.is_none());
        let figures = Figures {
            paths: self.paths,
            fingerprint: needs.fingerprint,
            group: if needs.orbits { &group } else { &[] },
            watched: if watches { &self.finishes } else { &[] },
            guards: (watches && !options.double_check).then_some(&[]),
        };
        let engine = match &self.cut {
            Some(cut) => bitmap::identity(cut, Forward, figures),
            None => hash::identity(&Layout::<u64>::new(problem, &self.group), Forward, figures),
        };
        let stage = if needs.keeps_all { Stage::ReachableAllKept } else { Stage::Reachable };
        checkpoint::exists(folder, problem, stage, &engine)
    }
}
