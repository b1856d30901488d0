//! `pegcount levels`.

use std::path::PathBuf;

use num_bigint::BigUint;
use serde_json::json;

use super::files::draw;
use super::output::{Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::run::{RunArgs, dry_run};
use crate::board::Problem;
use crate::cluster::Team;
use crate::enumerate::walk::finished::Finished;
use crate::enumerate::{self, Column, Run};
use crate::error::{Error, Result};
use crate::questions::{MoveLevels, Question};
use crate::report;
use crate::report::text::table::{Cell, Table, cells};
use crate::runtime::{Deadline, Options, lock};

/// Tabulate the positions reachable with each number of pegs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount levels english
  pegcount levels triangle:5 --finish a1 --columns all --format csv
  pegcount levels triangle:5 --by-moves
  pegcount levels english --finish d4 --backward
  pegcount levels rectangle:9x9 --depth 5 --columns up_to_symmetry --format bfile")]
pub(super) struct Args {
    /// Any of positions, up_to_symmetry, paths, dead_ends, games_ending, winning and winning_up_to_symmetry, or all; and fingerprint
    /// [default: positions,up_to_symmetry]
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
    /// Give a row to each number of moves, with every position at the fewest moves that reach it; --depth then counts moves
    #[arg(long, conflicts_with = "svg")]
    pub by_moves: bool,
    /// List all the positions that can reach the finish, whatever the start, from the finish up
    #[arg(long)]
    backward: bool,
    /// Draw the level profile in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Answer by two routes that share no expansion code, and compare them level by level
    #[arg(long, conflicts_with = "by_moves")]
    double_check: bool,
    /// Print the plan and its estimated memory, disk and time
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    let list = args.columns.as_deref().unwrap_or("positions,up_to_symmetry");
    let columns = Column::parse_list(list, args.backward)?;
    if args.output.format == Format::Bfile && (columns.len() != 1 || columns == [Column::Fingerprint]) {
        return Err(Error::input(
            "a b-file has one column of counts; choose it, as with --columns up_to_symmetry",
        ));
    }
    if args.by_moves
        && !columns.iter().all(|column| matches!(column, Column::Positions | Column::UpToSymmetry))
    {
        return Err(Error::input(
            "--by-moves has only the columns positions and up_to_symmetry; choose from those",
        ));
    }
    let problem = args.problem.resolve_unless(args.backward)?;
    let finished = Finished::default();
    let options =
        Options { double_check: args.double_check, ..args.run.options(&args.output) }.with(finished.clone());
    if args.dry_run {
        let question = match (args.backward, args.by_moves) {
            (false, false) => Question::Levels(&columns),
            (false, true) => Question::LevelsByMoves,
            (true, false) => Question::LevelsBackward(&columns),
            (true, true) => Question::LevelsBackwardByMoves,
        };
        return dry_run(&problem, crate::questions::estimate(&problem, question, &options), &args.output);
    }
    let deadline = Deadline::new(options.time_limit, None);
    let error = match tabulate(&args, &problem, &columns, options) {
        Ok(printed) => return printed,
        Err(error @ Error::Stopped(_)) => error,
        // Another rank may have been the first to stop.
        Err(error) if deadline.has_passed() && Team::current().is_broken() => error,
        Err(error) => return Err(error),
    };
    let walked = if args.backward { problem.backward()? } else { problem.clone() };
    let name =
        |jumps: usize| if args.by_moves { cells![jumps] } else { cells![jumps, walked.pegs_at(jumps)] };
    let rows = enumerate::finished_rows(&walked, &columns, &lock(&finished)).into_iter();
    let rows = Vec::from_iter(rows.map(|(jumps, figures)| (name(jumps), figures)));
    if !rows.is_empty() {
        answer(&args, &problem, &columns, rows, None)?;
    }
    Err(error)
}

/// The inner result is that of printing the table.
fn tabulate(args: &Args, problem: &Problem, columns: &[Column], options: Options) -> Result<Result<()>> {
    if args.by_moves {
        let by_moves = if args.backward {
            crate::questions::levels_backward_by_moves
        } else {
            crate::questions::levels_by_moves
        };
        let MoveLevels { positions, up_to_symmetry, run } = by_moves(problem, &options)?;
        drop(options);
        let column =
            |&column: &Column| if column == Column::Positions { &positions } else { &up_to_symmetry };
        let row = |moves: usize| {
            (cells![moves], columns.iter().map(|name| Some(column(name)[moves].into())).collect())
        };
        return Ok(answer(
            args,
            problem,
            columns,
            (0..positions.len()).map(row).collect(),
            Some((&run, &[])),
        ));
    }
    let levels = if args.backward { crate::questions::levels_backward } else { crate::questions::levels }(
        problem, columns, &options,
    )?;
    drop(options);
    let rows = levels
        .rows
        .iter()
        .map(|row| (cells![row.jumps, row.pegs], row.figures.iter().cloned().map(Some).collect()));
    let printed = answer(args, problem, columns, rows.collect(), Some((&levels.run, &levels.confirmed_by)));
    let picture = || report::svg::profile::svg(&args.sentence(problem), columns, &levels.rows);
    // Either half of a long run's result is still delivered if the other cannot be.
    Ok(draw(&args.svg, picture).and(printed))
}

impl Args {
    fn sentence(&self, problem: &Problem) -> String {
        use report::text::problem::{backward_sentence, sentence};
        if self.backward { backward_sentence(problem) } else { sentence(problem) }
    }
}

/// The cells that name a level, and those of its figures that are known.
type Row = (Vec<Cell>, Vec<Option<BigUint>>);

/// With no runs, the rows are those that were finished when the time ran out.
fn answer(
    args: &Args,
    problem: &Problem,
    columns: &[Column],
    rows: Vec<Row>,
    runs: Option<(&Run, &[Run])>,
) -> Result<()> {
    let names: &[&str] = if args.by_moves { &["moves"] } else { &["jumps", "pegs"] };
    let mut table = Table::new(names.iter().copied().chain(columns.iter().map(|column| column.name())));
    let cell = |(column, figure): (&Column, &Option<BigUint>)| match (column, figure) {
        (Column::Fingerprint, Some(figure)) => Cell::Text(format!("{figure:016x}")),
        _ => figure.clone().into(),
    };
    for (name, figures) in &rows {
        let figures = columns.iter().zip(figures).map(cell);
        table.push(name.iter().cloned().chain(figures));
    }
    let unconfirmed = if args.double_check { ", and the second route has not confirmed them" } else { "" };
    let incomplete = format!("Incomplete: the time ran out after these rows{unconfirmed}.\n");
    let give = if args.backward { OutputArgs::backward_answer } else { OutputArgs::answer };
    let mut fields = json!({ "levels": table.json(), "complete": runs.is_some() });
    if columns.iter().any(|column| column.name().ends_with("up_to_symmetry")) {
        args.output
            .name_group(&if args.backward { problem.backward()? } else { problem.clone() }, &mut fields);
    }
    let printed = match (args.output.format, runs) {
        (Format::Csv, Some(_)) => print(&table.csv()),
        (Format::Csv, None) => {
            table.mark_incomplete();
            print(&table.csv())
        }
        (Format::Bfile, _) => {
            let line = |(name, figures): &Row| Some(format!("{} {}\n", name[0].json(), figures[0].as_ref()?));
            print(&String::from_iter(
                rows.iter().filter_map(line).chain(runs.is_none().then(|| format!("# {incomplete}"))),
            ))
        }
        (_, None) => give(&args.output, problem, &format!("{}\n{incomplete}", table.text()), fields),
        (_, Some((run, confirmed_by))) => {
            fields["run"] = report::text::run::json(run);
            if !confirmed_by.is_empty() {
                fields["confirmed_by"] = confirmed_by.iter().map(report::text::run::json).collect();
            }
            let total = |(at, column): (usize, &Column)| match column {
                Column::Fingerprint => Cell::Empty,
                _ => Cell::Count(rows.iter().filter_map(|(_, figures)| figures[at].as_ref()).sum()),
            };
            let name = cells!["total", Cell::Empty].into_iter().take(names.len());
            table.push(name.chain(columns.iter().enumerate().map(total)));
            give(&args.output, problem, &table.text(), fields)
        }
    };
    if matches!(args.output.format, Format::Csv | Format::Bfile) {
        args.output.note(&args.sentence(problem));
    }
    runs.into_iter().for_each(|(run, others)| args.output.note(&report::text::run::sentences(run, others)));
    printed
}
