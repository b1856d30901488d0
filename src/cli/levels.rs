//! `pegcount levels`.

use std::path::PathBuf;

use clap::ValueEnum;
use num_bigint::BigUint;
use serde_json::json;

use super::output::{Format, OutputArgs, print, write_file};
use super::problem::ProblemArgs;
use super::run::{RunArgs, dry_run};
use crate::report::text::table::{Cell, Table};
use crate::{Column, Error, Level, MoveLevels, Question, Result, report};

/// Tabulate the positions reachable with each number of pegs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount levels english
  pegcount levels triangle:5 --finish a1 --columns all --format csv
  pegcount levels triangle:5 --by-moves
  pegcount levels rectangle:9x9 --depth 5 --columns up_to_symmetry --format bfile")]
pub(super) struct Args {
    /// Any of positions, up_to_symmetry, paths, dead_ends, games_ending, winning and winning_up_to_symmetry, or all; and fingerprint
    /// [default: positions,up_to_symmetry]
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
    /// Give a row to each number of moves, with every position at the fewest moves that reach it
    #[arg(long, conflicts_with_all = ["depth", "svg"])]
    pub by_moves: bool,
    /// Draw the level profile in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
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
    let columns = parse_columns(args.columns.as_deref().unwrap_or("positions,up_to_symmetry"))?;
    if args.output.format == Format::Bfile && (columns.len() != 1 || columns == [Column::Fingerprint]) {
        return Err(Error::input(
            "a b-file has one column of counts; choose it, as with --columns up_to_symmetry",
        ));
    }
    if args.by_moves {
        return by_moves(&args, &columns);
    }
    let problem = args.problem.resolve()?;
    let options = args.run.options(&args.output);
    if args.dry_run {
        return dry_run(
            &problem,
            crate::estimate(&problem, Question::Levels(&columns), &options),
            &args.output,
        );
    }
    let levels = crate::levels(&problem, &columns, &options)?;
    drop(options);
    let (mut table, sentence) = (table(&columns, &levels.rows), report::text::problem::sentence(&problem));
    let printed = match args.output.format {
        Format::Csv => print(&table.csv()),
        Format::Bfile => print(
            &levels.rows.iter().map(|row| format!("{} {}\n", row.jumps, row.figures[0])).collect::<String>(),
        ),
        _ => {
            let fields = json!({ "levels": table.json(), "run": report::text::run::json(&levels.run) });
            table.push([Cell::text("total"), Cell::Empty].into_iter().chain(totals(&columns, &levels.rows)));
            args.output.answer(&problem, &table.text(), fields)
        }
    };
    if matches!(args.output.format, Format::Csv | Format::Bfile) {
        args.output.note(&sentence);
    }
    args.output.note(&report::text::run::sentence(&levels.run));
    // Either half of a long run's result is still delivered if the other cannot be.
    args.svg
        .map_or(Ok(()), |path| {
            write_file(&path, &report::svg::profile::svg(&sentence, &columns, &levels.rows))
        })
        .and(printed)
}

fn by_moves(args: &Args, columns: &[Column]) -> Result<()> {
    let place = |column| [Column::Positions, Column::UpToSymmetry].iter().position(|known| known == column);
    let places: Vec<usize> = columns.iter().map(place).collect::<Option<_>>().ok_or_else(|| {
        Error::input("--by-moves has only the columns positions and up_to_symmetry; choose from those")
    })?;
    let problem = args.problem.resolve()?;
    let options = args.run.options(&args.output);
    if args.dry_run {
        return dry_run(&problem, crate::estimate(&problem, Question::LevelsByMoves, &options), &args.output);
    }
    let MoveLevels { positions, up_to_symmetry, run } = crate::levels_by_moves(&problem, &options)?;
    drop(options);
    let rows: Vec<[u64; 2]> = positions.into_iter().zip(up_to_symmetry).map(Into::into).collect();
    let mut table = Table::new(std::iter::once("moves").chain(columns.iter().map(|column| column.name())));
    let cells = |first: Cell, row: [u64; 2]| {
        std::iter::once(first).chain(places.iter().map(move |&place| Cell::Count(row[place].into())))
    };
    rows.iter().zip(0..).for_each(|(&row, moves)| table.push(cells(Cell::Number(moves), row)));
    match args.output.format {
        Format::Csv => print(&table.csv())?,
        Format::Bfile => print(
            &rows
                .iter()
                .zip(0..)
                .map(|(row, moves)| format!("{moves} {}\n", row[places[0]]))
                .collect::<String>(),
        )?,
        _ => {
            let fields = json!({ "levels": table.json(), "run": report::text::run::json(&run) });
            table.push(cells(
                Cell::text("total"),
                [0, 1].map(|place| rows.iter().map(|row| row[place]).sum()),
            ));
            args.output.answer(&problem, &table.text(), fields)?;
        }
    }
    args.output.note(&report::text::run::sentence(&run));
    Ok(())
}

fn parse_columns(list: &str) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for name in list.split(',').map(str::trim) {
        let named = match Column::from_str(&name.replace('-', "_"), true) {
            Ok(column) => vec![column],
            Err(_) if name.eq_ignore_ascii_case("all") => Column::ALL.to_vec(),
            Err(_) => {
                let names: Vec<&str> = Column::value_variants().iter().map(|column| column.name()).collect();
                return Err(Error::input(format!(
                    "no column is called `{}`; choose from {}, or all",
                    name.escape_debug(),
                    names.join(", ")
                )));
            }
        };
        for column in named {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
    }
    Ok(columns)
}

fn table(columns: &[Column], rows: &[Level]) -> Table {
    let mut table =
        Table::new(["jumps", "pegs"].into_iter().chain(columns.iter().map(|column| column.name())));
    let cell = |(column, figure): (&Column, &BigUint)| match column {
        Column::Fingerprint => Cell::Text(format!("{figure:016x}")),
        _ => Cell::Count(figure.clone()),
    };
    for row in rows {
        let leading = [row.jumps, row.pegs].map(|number| Cell::Number(number as u64));
        table.push(leading.into_iter().chain(columns.iter().zip(&row.figures).map(cell)));
    }
    table
}

fn totals(columns: &[Column], rows: &[Level]) -> Vec<Cell> {
    let total = |(at, column): (usize, &Column)| match column {
        Column::Fingerprint => Cell::Empty,
        _ => Cell::Count(rows.iter().map(|row| &row.figures[at]).sum()),
    };
    columns.iter().enumerate().map(total).collect()
}
