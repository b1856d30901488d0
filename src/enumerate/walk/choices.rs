//! The cut and the order of holes that a work folder's levels were made with.
//!
//! Both are found by searches, and a checkpoint's name depends on them. So the folder keeps them, and a later run takes
//! them from there whatever its own searches would find. A folder from before they were kept has none on record: it was
//! made with what the searches find today, which its next run records.

use super::session;
use crate::board::{Problem, Symmetry};
use crate::runtime::Context;
use crate::store::Folder;

/// The name of a choice that was made for a group of symmetries. It is stored, so it must never change.
pub(in crate::enumerate) fn name(kind: &str, problem: &Problem, group: &[Symmetry]) -> String {
    let place = |symmetry| problem.board().symmetries().iter().position(|other| other == symmetry);
    format!(
        "{kind} under symmetries {}",
        super::stage::stored_list(group.iter().filter_map(place).map(|place| place.to_string()))
    )
}

/// That choice, if the work folder has it on record.
pub(in crate::enumerate) fn stored(
    kind: &str,
    problem: &Problem,
    group: &[Symmetry],
    context: &Context,
) -> Option<Vec<u64>> {
    Folder::join(context.options.work_dir.as_ref()?, &session::identity(problem))
        .choices()
        .remove(&name(kind, problem, group))
}
