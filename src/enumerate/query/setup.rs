//! Sets up the back end and the method of a plan.

use crate::board::Problem;
use crate::enumerate::Profiler;
use crate::enumerate::plan::Plan;
use crate::enumerate::plan::backend::AdapterShare;
use crate::enumerate::profile::DRIVER;
use crate::enumerate::walk::session::{self, Shared};
use crate::error::Result;
use crate::gpu::{Adapter, Gpu, Limits, Settings, Tuning};
use crate::runtime::Context;
use crate::store::Folder;

/// An open device, and how it was opened.
pub(super) struct Device {
    pub gpu: Gpu,
    pub limits: Limits,
}

impl Device {
    /// Opens an adapter for a plan. If it has failed a check in the work folder, it is not believed now either.
    pub fn for_plan(
        card: AdapterShare,
        (problem, plan): (&Problem, &Plan),
        context: &Context,
        shared: &Shared,
    ) -> Result<Self> {
        shared.enter(DRIVER);
        let name = &card.0.info.name;
        let note = context
            .options
            .work_dir
            .as_ref()
            .map(|path| Folder::join(path, &session::identity(problem)).note_on(name));
        if let Some(note) = note.filter(|note| note.exists()) {
            let see = format!("see {}", note.display());
            context.note(&format!(
                "{name} has failed a check in this folder, so the CPU must confirm its work; {see}"
            ));
            Tuning::of(context).record().distrust(name, &see);
        }
        Self::open(card.0, plan.limits(context, card)?, Tuning::of(context), context)
    }

    pub fn open(
        adapter: &'static Adapter,
        limits: Limits,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        let (timed, deadline, progress) = (
            context.options.extra::<Profiler>().is_some(),
            context.deadline.clone(),
            context.options.progress.clone(),
        );
        Ok(Self { gpu: Gpu::open(adapter, Settings { limits, tuning, timed, deadline, progress })?, limits })
    }
}

/// Evaluates `$body` with `$enumerator` bound to the plan's method, at the width of bitboard that the board needs.
macro_rules! with_enumerator {
    ($session:expr, $problem:expr, $plan:expr, |$enumerator:ident| $body:expr) => {{
        use $crate::enumerate::{bitmap::BitmapEnumerator, hash::HashEnumerator, sort::SortEnumerator};
        if let Some(cut) = &$plan.cut {
            let $enumerator = &mut BitmapEnumerator::new($session, $problem, cut, $plan.workload)?;
            $body
        } else if $plan.method == $crate::runtime::Method::Sort {
            if $problem.board().hole_count() <= 64 {
                let $enumerator = &mut SortEnumerator::<u64>::new($session, $problem, &$plan.group);
                $body
            } else {
                let $enumerator = &mut SortEnumerator::<u128>::new($session, $problem, &$plan.group);
                $body
            }
        } else if $problem.board().hole_count() <= 64 {
            let $enumerator =
                &mut HashEnumerator::<u64>::new($session, ($problem, &$plan.group), $plan.workload, None)?;
            $body
        } else {
            let $enumerator =
                &mut HashEnumerator::<u128>::new($session, ($problem, &$plan.group), $plan.workload, None)?;
            $body
        }
    }};
}
pub(super) use with_enumerator;
