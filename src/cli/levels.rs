//! `pegcount levels`.

use std::path::PathBuf;

use num_bigint::BigUint;
use serde_json::json;

use super::output::{Format, OutputArgs, draw, print};
use super::problem::ProblemArgs;
use super::run::{RunArgs, dry_run};
use super::values;
use crate::report::text::table::{Cell, Table, cells};
use crate::{Column, Error, MoveLevels, Options, Problem, Question, Result, Run, report};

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
    let columns = values::columns(list.split(','), Column::all(args.backward))?;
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
    let options = Options { double_check: args.double_check, ..args.run.options(&args.output) };
    if args.dry_run {
        let question = match (args.backward, args.by_moves) {
            (false, false) => Question::Levels(&columns),
            (false, true) => Question::LevelsByMoves,
            (true, false) => Question::LevelsBackward(&columns),
            (true, true) => Question::LevelsBackwardByMoves,
        };
        return dry_run(&problem, crate::estimate(&problem, question, &options), &args.output);
    }
    if args.by_moves {
        let by_moves = if args.backward { crate::levels_backward_by_moves } else { crate::levels_by_moves };
        let MoveLevels { positions, up_to_symmetry, run } = by_moves(&problem, &options)?;
        drop(options);
        let column =
            |&column: &Column| if column == Column::Positions { &positions } else { &up_to_symmetry };
        let row =
            |moves: usize| (cells![moves], columns.iter().map(|name| column(name)[moves].into()).collect());
        return answer(&args, &problem, &columns, (0..positions.len()).map(row).collect(), (&run, &[]));
    }
    let levels =
        if args.backward { crate::levels_backward } else { crate::levels }(&problem, &columns, &options)?;
    drop(options);
    let rows = levels.rows.iter().map(|row| (cells![row.jumps, row.pegs], row.figures.clone()));
    let printed = answer(&args, &problem, &columns, rows.collect(), (&levels.run, &levels.confirmed_by));
    let picture = || report::svg::profile::svg(&args.sentence(&problem), &columns, &levels.rows);
    // Either half of a long run's result is still delivered if the other cannot be.
    draw(&args.svg, picture).and(printed)
}

impl Args {
    fn sentence(&self, problem: &Problem) -> String {
        use report::text::problem::{backward_sentence, sentence};
        if self.backward { backward_sentence(problem) } else { sentence(problem) }
    }
}

/// The cells that name a level, and its figures.
type Row = (Vec<Cell>, Vec<BigUint>);

fn answer(
    args: &Args,
    problem: &Problem,
    columns: &[Column],
    rows: Vec<Row>,
    (run, confirmed_by): (&Run, &[Run]),
) -> Result<()> {
    let names: &[&str] = if args.by_moves { &["moves"] } else { &["jumps", "pegs"] };
    let mut table = Table::new(names.iter().copied().chain(columns.iter().map(|column| column.name())));
    let cell = |(column, figure): (&Column, &BigUint)| match column {
        Column::Fingerprint => Cell::Text(format!("{figure:016x}")),
        _ => Cell::Count(figure.clone()),
    };
    for (name, figures) in &rows {
        table.push(name.iter().cloned().chain(columns.iter().zip(figures).map(cell)));
    }
    let printed = match args.output.format {
        Format::Csv => print(&table.csv()),
        Format::Bfile => print(&String::from_iter(
            rows.iter().map(|(name, figures)| format!("{} {}\n", name[0].json(), figures[0])),
        )),
        _ => {
            let mut fields = json!({ "levels": table.json(), "run": report::text::run::json(run) });
            if !confirmed_by.is_empty() {
                fields["confirmed_by"] = confirmed_by.iter().map(report::text::run::json).collect();
            }
            let total = |(at, column): (usize, &Column)| match column {
                Column::Fingerprint => Cell::Empty,
                _ => Cell::Count(rows.iter().map(|(_, figures)| &figures[at]).sum()),
            };
            let name = cells!["total", Cell::Empty].into_iter().take(names.len());
            table.push(name.chain(columns.iter().enumerate().map(total)));
            let answer = if args.backward { OutputArgs::backward_answer } else { OutputArgs::answer };
            answer(&args.output, problem, &table.text(), fields)
        }
    };
    if matches!(args.output.format, Format::Csv | Format::Bfile) {
        args.output.note(&args.sentence(problem));
    }
    args.output.note(&report::text::run::sentences(run, confirmed_by));
    printed
}
