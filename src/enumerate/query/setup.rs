//! Sets up the back end and the method of a plan.

use std::sync::Arc;

use crate::Result;
use crate::enumerate::Options;
use crate::enumerate::plan::Plan;
use crate::enumerate::walk::session::Allowance;
use crate::gpu::{Adapter, Gpu, Limits};

/// Opens the adapter, if there is one, and gives the plan's allowance with its share of the host's memory set aside.
pub(super) fn open(
    plan: &Plan,
    options: &Options,
    adapter: Option<(&'static Adapter, Limits)>,
) -> Result<(Option<Arc<Gpu>>, Allowance)> {
    let Some((adapter, limits)) = adapter else { return Ok((None, plan.allowance)) };
    let gpu = Gpu::open(adapter, limits, options.tuning, options.profile.is_some(), options.deadline())?;
    Ok((Some(Arc::new(gpu)), Allowance { for_gpu: limits.host, ..plan.allowance }))
}

/// Evaluates `$body` with `$enumerator` bound to the plan's method, at the width of bitboard that the board needs.
macro_rules! with_enumerator {
    ($session:expr, $problem:expr, $plan:expr, |$enumerator:ident| $body:expr) => {{
        use $crate::enumerate::{bitmap::BitmapEnumerator, hash::HashEnumerator, sort::SortEnumerator};
        if let Some(cut) = &$plan.cut {
            let $enumerator = &mut BitmapEnumerator::new($session, $problem, cut.clone())?;
            $body
        } else if $plan.method == $crate::Method::Sort {
            if $problem.board().hole_count() <= 64 {
                let $enumerator = &mut SortEnumerator::<u64>::new($session, $problem, &$plan.group);
                $body
            } else {
                let $enumerator = &mut SortEnumerator::<u128>::new($session, $problem, &$plan.group);
                $body
            }
        } else if $problem.board().hole_count() <= 64 {
            let $enumerator = &mut HashEnumerator::<u64>::new($session, $problem, &$plan.group)?;
            $body
        } else {
            let $enumerator = &mut HashEnumerator::<u128>::new($session, $problem, &$plan.group)?;
            $body
        }
    }};
}
pub(super) use with_enumerator;
