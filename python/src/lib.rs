//! `pegcount._native`: problems and positions, and each question as a job that gives plain dicts.
//! The package's own modules give those their signatures and their types.

mod analysis;
mod devices;
mod errors;
mod games;
mod graphs;
mod job;
mod keywords;
mod problem;
mod puzzles;
mod questions;
mod review;
mod tablebase;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::analysis::Analysis;
    #[pymodule_export]
    use crate::devices::test_kernels;
    #[pymodule_export]
    use crate::games::{army, infinite_army, pennies, survivor};
    #[pymodule_export]
    use crate::graphs::{graph_rows, graph_summary};
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::problem::{Position, Problem, draw_play, restore_position, restore_problem};
    #[pymodule_export]
    use crate::puzzles::puzzles;
    #[pymodule_export]
    use crate::questions::{check, count, explain, export, finishes, hint, levels, prove, replay, solve};
    #[pymodule_export]
    use crate::review::review;
    #[pymodule_export]
    use crate::tablebase::{Tablebase, build};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
