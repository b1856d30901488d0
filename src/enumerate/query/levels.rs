//! The table of levels.

use num_bigint::BigUint;

use super::double_check::{self, Series};
use super::run::{self, Run};
use super::setup::with_enumerator;
use super::survey::{self, Keep, Survey};
use super::tries::carry_out;
use super::winning;
use crate::board::Problem;
use crate::enumerate::bitmap::BitmapEnumerator;
use crate::enumerate::plan::{Needs, Plan};
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::walk::finished::{Finished, Rows};
use crate::enumerate::walk::tally::Tally;
use crate::error::{Error, Result};
use crate::formats::values;
use crate::named::named;
use crate::runtime::Context;

/// A figure that can be asked for at each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "cli", value(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Column {
    /// The reachable positions.
    Positions,
    /// The same, merged under the symmetries that keep the start.
    UpToSymmetry,
    /// The sequences of jumps that lead to the level.
    Paths,
    /// The positions with no jump.
    DeadEnds,
    /// The paths that end in those.
    GamesEnding,
    /// The reachable positions from which the finish can be reached.
    Winning,
    /// The same, merged under the symmetries that keep the start and the finish.
    WinningUpToSymmetry,
    /// A 64-bit digest of the reachable positions, equal on every route and in every release.
    Fingerprint,
}

named!(Column:
    Positions "positions", UpToSymmetry "up_to_symmetry", Paths "paths", DeadEnds "dead_ends", GamesEnding "games_ending",
    Winning "winning", WinningUpToSymmetry "winning_up_to_symmetry", Fingerprint "fingerprint",
);

impl Column {
    /// The columns of a comma-separated list of names, each once. `all` is every column of a table, or of a
    /// `backward` one, but the fingerprint.
    pub fn parse_list(list: &str, backward: bool) -> Result<Vec<Self>> {
        values::columns(list.split(','), Self::NAMED, Self::all(backward))
    }

    /// Every column of a table, or of a backward one, but the fingerprint.
    pub(crate) fn all(backward: bool) -> &'static [Self] {
        use Column::*;
        match backward {
            true => &[Positions, UpToSymmetry, Paths],
            false => &[Positions, UpToSymmetry, Paths, DeadEnds, GamesEnding, Winning, WinningUpToSymmetry],
        }
    }

    fn is_winning(self) -> bool {
        matches!(self, Self::Winning | Self::WinningUpToSymmetry)
    }

    fn read(self, reachable: &Tally, winning: &Tally) -> BigUint {
        match self {
            Self::Positions => reachable.positions.into(),
            Self::UpToSymmetry => reachable.up_to_symmetry.into(),
            Self::Paths => reachable.paths.clone(),
            Self::DeadEnds => reachable.dead_ends.into(),
            Self::GamesEnding => reachable.games_ending.clone(),
            Self::Winning => winning.positions.into(),
            Self::WinningUpToSymmetry => winning.up_to_symmetry.into(),
            Self::Fingerprint => reachable.fingerprint.into(),
        }
    }
}

/// One row of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The jumps from the start or, for [`levels_backward`](crate::levels_backward()), to the finish.
    pub jumps: usize,
    /// The pegs in each position.
    pub pegs: usize,
    /// A figure for each column, in the order asked.
    pub figures: Vec<BigUint>,
}

/// The answer of [`levels`](crate::levels()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Levels {
    /// A row for every level, past the finish too; with winning columns alone, for every level with a winning position.
    pub rows: Vec<Level>,
    /// How they were computed.
    pub run: Run,
    /// With [`double_check`](crate::Options::double_check), the two runs that agreed, `run` first.
    pub confirmed_by: Vec<Run>,
}

fn needs(problem: &Problem, columns: &[Column], context: &Context) -> Result<Needs> {
    if columns.is_empty() {
        return Err(Error::input("no column was asked for; ask for at least one, such as `positions`"));
    }
    let is_forward = |column: &&Column| !Column::all(true).contains(column);
    if let Some(column) = columns.iter().find(is_forward).filter(|_| problem.is_backward()) {
        return Err(Error::input(format!(
            "a backward table has no column {}; choose from positions, up_to_symmetry and paths",
            column.name()
        )));
    }
    let winning = columns.iter().any(|column| column.is_winning());
    if winning {
        run::require_depth(
            context,
            problem.solution_length(),
            "the finish, which the winning columns need,",
        )?;
    }
    let first_of =
        |these: &[Column]| columns.iter().find(|column| these.contains(column)).map(|column| column.name());
    Ok(Needs {
        depth: if columns.iter().all(|column| column.is_winning()) {
            0
        } else {
            context.options.depth.unwrap_or(usize::MAX)
        },
        hash_only: first_of(&[Column::Paths, Column::DeadEnds, Column::GamesEnding]),
        paths: first_of(&[Column::Paths, Column::GamesEnding]).is_some(),
        fingerprint: columns.contains(&Column::Fingerprint),
        orbits: columns.contains(&Column::UpToSymmetry),
        winning,
        winning_orbits: columns.contains(&Column::WinningUpToSymmetry),
        is_table: true,
        takes_lists: true,
        ..Needs::default()
    })
}

/// How [`levels`](crate::levels()) would run.
pub(crate) fn plan_levels(problem: &Problem, columns: &[Column], context: &Context) -> Result<Plan> {
    Plan::new(problem, needs(problem, columns, context)?, context)
}

/// Tabulates the given figures for each number of pegs.
pub(crate) fn levels(problem: &Problem, columns: &[Column], context: &Context) -> Result<Levels> {
    let plan = plan_levels(problem, columns, context)?;
    let Some(other_plan) = plan_second_levels(problem, columns, &plan, context)? else {
        return tabulate(problem, columns, &plan, context);
    };
    other_plan.require_room()?;
    let first = tabulate(problem, columns, &plan, context)?;

    let second = match tabulate(problem, columns, &other_plan, &other_plan.context) {
        Err(Error::Resources(_)) if is_in_blocks(&other_plan, needs(problem, columns, context)?) => {
            context.note("the paths do not fit the bitmap's blocks, so a slower method checks them");
            let plan =
                double_check::second_route(&plan, context, |context| plan_levels(problem, columns, context))?;
            tabulate(problem, columns, &plan, &plan.context)?
        }
        second => second?,
    };
    let [first_series, second_series] = [&first, &second].map(|levels| -> Vec<Series> {
        let series = |at: usize| levels.rows.iter().map(|row| row.figures[at].clone()).collect();
        (0..columns.len()).map(|at| (columns[at].name(), series(at))).collect()
    });
    double_check::confirm(
        problem,
        [(&first.run, &first_series), (&second.run, &second_series)],
        true,
        context,
    )?;
    Ok(Levels { confirmed_by: vec![first.run.clone(), second.run], ..first })
}

/// The route that would check `first`, if one is asked for.
pub(crate) fn plan_second_levels(
    problem: &Problem,
    columns: &[Column],
    first: &Plan,
    context: &Context,
) -> Result<Option<Plan>> {
    let needs = needs(problem, columns, context)?;
    let plan = |context: &Context| {
        let plan = Plan::new(problem, needs.allowing_blocks(context), context)?;
        if is_in_blocks(&plan, needs) { plan.require_room().map(|()| plan) } else { Ok(plan) }
    };
    context.options.double_check.then(|| double_check::second_route(first, context, plan)).transpose()
}

/// The levels of which a stopped run has any figure, by their jumps.
pub(crate) fn finished_rows(
    problem: &Problem,
    columns: &[Column],
    finished: &Rows,
) -> Vec<(usize, Vec<Option<BigUint>>)> {
    let Rows { reachable, winning, is_halved } = finished;
    let length = problem.solution_length();
    let turn = if *is_halved { length.div_ceil(2) } else { length };
    let figure = |jumps: usize, column: Column| match column.is_winning() {
        true => winning
            .get(turn - if jumps > turn { length.checked_sub(jumps)? } else { jumps })
            .map(|row| column.read(row, row)),
        false => reachable.get(jumps).map(|row| column.read(row, row)),
    };
    let rows = (0..reachable.len().max(length + 1))
        .map(|jumps| (jumps, Vec::from_iter(columns.iter().map(|&column| figure(jumps, column)))));
    rows.filter(|(_, figures)| figures.iter().any(Option::is_some)).collect()
}

fn is_in_blocks(plan: &Plan, needs: Needs) -> bool {
    plan.cut.is_some() && needs.hash_only.is_some()
}

fn tabulate(problem: &Problem, columns: &[Column], plan: &Plan, context: &Context) -> Result<Levels> {
    let needs = needs(problem, columns, context)?;
    let group = |column: Column, group: Vec<_>| if columns.contains(&column) { group } else { Vec::new() };
    let (start_group, whole_group) = (
        group(Column::UpToSymmetry, problem.start_symmetries()),
        group(Column::WinningUpToSymmetry, problem.symmetries()),
    );
    let survey = Survey {
        depth: needs.depth,
        reachable: Figures {
            filters: None,
            paths: needs.paths,
            fingerprint: needs.fingerprint,
            group: &start_group,
            watched: &[],
        },
        winning: needs.winning.then_some(Figures { group: &whole_group, ..Figures::default() }),
        keep: Keep::Nothing,
    };
    // With the sums in blocks, no row is whole before the last.
    let context = &context.changed(|options| {
        if is_in_blocks(plan, needs) {
            options.remove::<Finished>();
        }
    });
    let ((reachable, winning), run) = carry_out(problem, plan, context, |session, plan| match &plan.cut {
        Some(cut) if is_in_blocks(plan, needs) => {
            let bitmap = &mut BitmapEnumerator::new(session, problem, cut, plan.workload)?;
            let winning = survey::survey(bitmap, problem, plan, Survey { depth: 0, ..survey })?.winning;
            Ok((bitmap.tabulate(problem, survey.reachable, survey.depth, &plan.work)?, winning))
        }
        Some(cut) if needs.winning => {
            let bitmap = &mut BitmapEnumerator::new(session, problem, cut, plan.workload)?;
            winning::find(session, bitmap, (problem, plan), survey)
                .map(|(found, _)| (found.reachable, found.winning))
        }
        _ => with_enumerator!(session, problem, plan, |enumerator| survey::survey(
            enumerator, problem, plan, survey
        )
        .map(|found| (found.reachable, found.winning))),
    })?;
    let nothing = Tally::default();
    let row = |jumps: usize| {
        let [reachable, winning] = [&reachable, &winning].map(|rows| rows.get(jumps).unwrap_or(&nothing));
        Level {
            jumps,
            pegs: problem.pegs_at(jumps),
            figures: columns.iter().map(|column| column.read(reachable, winning)).collect(),
        }
    };
    let count =
        if columns.iter().all(|column| column.is_winning()) { winning.len() } else { reachable.len() };
    Ok(Levels { rows: (0..count).map(row).collect(), run, confirmed_by: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Finish, Lattice, Position};
    use crate::runtime::{Backend, Method, Options};

    #[test]
    fn sums_in_blocks_equal_the_hash_methods_on_random_problems() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..60 {
            let lattice = random.choice([Lattice::Square, Lattice::Diagonal, Lattice::Triangular]).unwrap();
            let (width, height) = (random.i32(3..=5), random.i32(3..=4));
            let board =
                Board::new(lattice, (0..width * height).map(|cell| (cell % width, cell / width))).unwrap();
            let (count, group) = (random.usize(1..=3), &board.symmetries()[..random.usize(1..=2)]);
            let vacant = random.choose_multiple(board.holes(), count);
            let vacant =
                vacant.iter().flat_map(|&hole| group.iter().map(move |symmetry| symmetry.hole(hole)));
            let start = Position::of(board.hole_count(), vacant).complement();
            let problem = Problem::new("random", board, start).with_finish(Finish::Any).unwrap();
            let problem = if random.u8(..4) == 0 { problem.backward().unwrap() } else { problem };
            let columns = Column::all(problem.is_backward());
            let rows = |method, in_blocks| {
                let options =
                    Context::new(&Options { method, backend: Backend::Cpu, ..Options::default() }).unwrap();
                let needs = Needs { in_blocks, ..needs(&problem, columns, &options).unwrap() };
                tabulate(&problem, columns, &Plan::new(&problem, needs, &options).unwrap(), &options)
                    .unwrap()
                    .rows
            };
            assert_eq!(rows(Method::Bitmap, true), rows(Method::Hash, false), "{problem:?}");
        }
    }
}
