//! Lists the positions of a level.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::board::{Position, Problem};
use crate::enumerate::{self, Detail, Run, Selection};
use crate::error::Result;
use crate::runtime::{Context, Options};

/// Passes a level's positions to `each`, sorted as their printed lines would be, until it breaks off.
///
/// The level need not fit in memory.
///
/// ```
/// use std::ops::ControlFlow;
/// use pegcount::{Options, Problem, Selection};
///
/// let mut lines = Vec::new();
/// pegcount::export(&Problem::named("triangle:5")?, Selection::level(13), &Options::default(), |position| {
///     lines.push(position.to_string());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(lines, ["o.o.ooooooooooo", "oo.oo.ooooooooo"]);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn export(
    problem: &Problem,
    selection: Selection,
    options: &Options,
    mut each: impl FnMut(&Position) -> ControlFlow<()> + Send,
) -> Result<Run> {
    export_columns(problem, selection, &[], options, |position, _| each(position))
}

/// As [`export`], with a figure for each of the columns.
///
/// ```
/// use std::ops::ControlFlow;
/// use pegcount::{BigUint, Detail, Options, Problem, Selection};
///
/// let (problem, mut total) = (Problem::named("triangle:5")?, BigUint::ZERO);
/// let columns = [Detail::Paths, Detail::Solutions];
/// pegcount::export_columns(&problem, Selection::level(7), &columns, &Options::default(), |_, figures| {
///     total += &figures[0] * &figures[1];
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(total, 29760u32.into());
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn export_columns(
    problem: &Problem,
    selection: Selection,
    columns: &[Detail],
    options: &Options,
    mut each: impl FnMut(&Position, &[BigUint]) -> ControlFlow<()> + Send,
) -> Result<Run> {
    let (mut position, mut row) = (problem.start().clone(), vec![BigUint::ZERO; columns.len()]);
    enumerate::export(
        problem,
        selection,
        columns,
        &Context::unchecked(options)?,
        &mut |positions, figures| {
            positions.iter().enumerate().try_for_each(|(at, &bits)| {
                position.set_bits(bits);
                row.iter_mut().zip(figures).for_each(|(figure, column)| figure.clone_from(&column[at]));
                each(&position, &row)
            })
        },
    )
}
