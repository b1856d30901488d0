//! `pegcount puzzles`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::files::draw;
use super::output::{Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::run::WorkArgs;
use crate::board::{Problem, SymmetryKind};
use crate::error::{Error, Result};
use crate::formats::request::is_complement;
use crate::formats::values::{parse_difficulty, parse_sizes};
use crate::pictures;
use crate::questions::{self, Puzzle, PuzzleQuery, Puzzles, Shortage};
use crate::report::svg::puzzles::MAX_DRAWN;
use crate::report::text::explanation::wrap;
use crate::report::text::table::{Cell, Table, cells};
use crate::report::text::{self, diagram};
use crate::units::{counted, grouped};

const TIME_LIMIT: &str = "Give up after this long, with the puzzles so far [default: 60]";

/// Draw solvable starts, with exact ratings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount puzzles english --finish d4 --count 12 --svg sheet.svg
  pegcount puzzles english --finish d4 --sizes 8-14 --one-winning-jump --symmetric mirror
  pegcount puzzles triangle:5 --unique --seed 7 --format csv
  pegcount puzzles hoppers --survivor a1 --difficulty 4-8")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
pub(super) struct Args {
    /// How many
    #[arg(long, value_name = "N", default_value_t = PuzzleQuery::default().count)]
    count: usize,
    /// How many pegs each has, such as 12 or 6-20 [default: 5 to 19 more than the finish]
    #[arg(long, value_name = "RANGE", value_parser = parse_sizes)]
    sizes: Option<RangeInclusive<usize>>,
    /// The same seed draws the same puzzles [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only starts that such a symmetry keeps
    #[arg(long, value_name = "KIND", value_enum, ignore_case = true)]
    symmetric: Option<SymmetryKind>,
    /// Only starts with several legal jumps, of which exactly one wins
    #[arg(long)]
    one_winning_jump: bool,
    /// Only starts with exactly one solution, but for the order of its jumps
    #[arg(long)]
    unique: bool,
    /// Only within this range, such as 8-12 or 15-; at 10, random play wins 1 time in 1,024
    #[arg(long, value_name = "RANGE", value_parser = parse_difficulty)]
    difficulty: Option<RangeInclusive<f64>>,
    /// Also draw a sheet to print in this file, with the solutions apart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    if args.svg.is_some() && args.count > MAX_DRAWN {
        return Err(Error::input(format!(
            "a sheet holds up to {} puzzles; ask for fewer, or leave out --svg",
            grouped(MAX_DRAWN)
        )));
    }
    if is_complement(args.problem.finish()) {
        return Err(Error::input(
            "puzzles share one finish, and the complement of each start is another; give --finish its holes",
        ));
    }
    let problem = args.problem.resolve_unless(true)?;
    let Args { count, symmetric, one_winning_jump, unique, .. } = args;
    let (seed, sizes, difficulty) =
        (args.seed.unwrap_or_else(|| fastrand::u32(..).into()), args.sizes.clone(), args.difficulty.clone());
    let query = PuzzleQuery { count, sizes, seed, symmetric, one_winning_jump, unique, difficulty };
    let drawn = questions::puzzles(&problem, &query, &args.work.options(&args.output))?;
    let (summary, table) = (summary(&query, &drawn), table(&problem, &drawn.puzzles));
    let mut fields = json!({ "seed": seed.to_string(), "shortage": drawn.shortage.map(Shortage::name) });
    args.output.warn_of_images(problem.board(), "puzzles", &mut fields);
    let printed = match args.output.format {
        Format::Csv => {
            // That there are too few is part of the answer, which CSV has no place for.
            drawn.shortage.map_or_else(|| args.output.note(&summary), |_| text::progress::note(&summary));
            print(&table.csv())
        }
        Format::Json => {
            let mut puzzles = table.json();
            for (row, puzzle) in puzzles.as_array_mut().into_iter().flatten().zip(&drawn.puzzles) {
                row["moves"] = json!(problem.board().moves(&puzzle.jumps));
            }
            fields["puzzles"] = puzzles;
            args.output.answer(&problem, "", fields)
        }
        _ => args.output.backward_answer(
            &problem,
            &(for_people(&problem, &drawn.puzzles) + &wrap(&summary)),
            Value::Null,
        ),
    };
    draw(&args.svg, || pictures::puzzles(&problem, &drawn.puzzles)).and(printed)
}

fn table(problem: &Problem, puzzles: &[Puzzle]) -> Table {
    let mut table = Table::new([
        "position",
        "pegs",
        "solutions",
        "winning_jumps",
        "legal_jumps",
        "chance",
        "difficulty",
        "fewest_moves",
        "moves",
    ]);
    for puzzle in puzzles {
        table.push(cells![
            puzzle.position.to_string(),
            puzzle.position.peg_count(),
            puzzle.solutions.clone(),
            puzzle.winning_jumps,
            puzzle.legal_jumps,
            puzzle.chance.to_string(),
            puzzle.difficulty,
            puzzle.fewest_moves,
            problem.written_moves(&puzzle.jumps).join(" ")
        ]);
    }
    table
}

/// The boards, their ratings, and last their solutions.
fn for_people(problem: &Problem, puzzles: &[Puzzle]) -> String {
    if puzzles.is_empty() {
        return String::new();
    }
    let mut table = Table::new([
        "puzzle",
        "pegs",
        "difficulty",
        "solutions",
        "winning jumps",
        "legal jumps",
        "fewest moves",
    ]);
    let (mut boards, mut solutions) = (Vec::new(), String::new());
    for (puzzle, number) in puzzles.iter().zip(1usize..) {
        let Puzzle { position, difficulty, winning_jumps, legal_jumps, fewest_moves, .. } = puzzle;
        let count = Cell::Count(puzzle.solutions.clone());
        table.push(cells![
            number,
            position.peg_count(),
            *difficulty,
            count,
            *winning_jumps,
            *legal_jumps,
            *fewest_moves
        ]);
        boards.push(format!("{number}.\n{}", diagram::position(problem.labelled(), position)));
        solutions += &wrap(&format!("{number}. {}", problem.written_moves(&puzzle.jumps).join(", ")));
    }
    format!("{}\n{}\nSolutions:\n{solutions}\n", diagram::side_by_side(&boards), table.text())
}

fn summary(query: &PuzzleQuery, drawn: &Puzzles) -> String {
    let (found, asked) = (counted(drawn.puzzles.len(), "puzzle"), grouped(query.count));
    match drawn.shortage {
        None => format!("Drew {found} with --seed {}.", query.seed),
        Some(Shortage::NoMore) => format!("Found {found} of {asked}: there are no more."),
        Some(Shortage::Time) => format!(
            "Found {found} of {asked} with --seed {}: the time ran out; give a longer --time-limit.",
            query.seed
        ),
        Some(Shortage::Memory) => format!(
            "Found {found} of {asked} with --seed {}: the memory ran out; give a larger --memory.",
            query.seed
        ),
    }
}
