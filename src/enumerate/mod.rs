//! Exhaustive enumeration: a query is given a plan, and one driver walks the levels of the method that it picks.

pub(crate) mod bitmap;
#[cfg(test)]
mod gpu_tests;
mod hash;
mod kernel_tests;
mod overrides;
mod plan;
mod profile;
mod query;
mod sort;
pub(crate) mod values;
pub(crate) mod walk;

pub(crate) use kernel_tests::kernels;
pub use kernel_tests::{KernelTest, test_kernels};
pub(crate) use overrides::Overrides;
pub(crate) use plan::Plan;
pub(crate) use profile::{Profile, Profiler};
pub use query::count::Count;
pub(crate) use query::count::{count, plan_count, plan_second_count};
pub(crate) use query::export::{export, plan_export};
pub use query::levels::{Column, Level, Levels};
pub(crate) use query::levels::{finished_rows, levels, plan_levels, plan_second_levels};
pub(crate) use query::refine::{in_lists, refined};
pub use query::run::Run;
pub use query::selection::{Detail, Selection};
pub(crate) use query::sets::{Scope, Sets, plan_sets, with_sets};
pub(crate) use query::trial::choose_backend;
pub(crate) use query::winners::Winners;
pub use walk::origin::Origin;
