//! `pegcount solve`.

use std::path::PathBuf;

use serde_json::json;

use super::drawn_play::PictureArgs;
use super::each::ManyArgs;
use super::output::{Answer, Format, OutputArgs};
use super::problem::ProblemArgs;
use super::replay::move_text;
use super::run::{RunArgs, SEARCH_FIRST, dry_run};
use crate::board::Problem;
use crate::enumerate::Column;
use crate::error::Result;
use crate::questions::{Objective, Question, Solution, names_a_route};
use crate::report::text::play;
use crate::tablebase::Tablebase;

const TIME_LIMIT: &str =
    "Give up after this long, with the best play so far [default: 60, unless a proof is within reach]";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sweep {
    /// In any move
    Any,
    /// In the last move
    Last,
}

/// Find a solution, or prove that there is none and leave the fewest pegs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount solve english --finish d4
  pegcount solve french --vacate c1 --boards
  pegcount solve english --finish d4 --shortest
  pegcount solve rectangle:9x9 --shortest --time-limit 30
  pegcount solve triangle:6 --vacate c5 --finish a1 --longest-sweep=last
  pegcount solve english --moves d2-d4,d5-d3
  pegcount solve triangle:5 --random --seed 7
  pegcount solve triangle:5 --svg solution.svg --animate")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
#[command(mut_group("many", |many| many.conflicts_with_all(["dry_run", "moves", "svg", "work_dir"])))]
pub(super) struct Args {
    /// Find a solution with the fewest moves, and prove it
    #[arg(long, group = "objective")]
    shortest: bool,
    /// Draw a solution uniformly from all of them
    #[arg(long, group = "objective")]
    random: bool,
    /// The same seed draws the same solution [default: a new one each time]
    #[arg(long, value_name = "N", requires = "random")]
    seed: Option<u64>,
    /// Find a solution with the most jumps in one move
    #[arg(long, group = "objective", value_name = "MOVE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "any")]
    longest_sweep: Option<Sweep>,
    /// Find a game that ends with no jump and the most pegs, whatever the finish
    #[arg(long, group = "objective")]
    worst: bool,
    /// Make these moves first; a list or a file, as for `replay`
    #[arg(long, value_name = "LIST|FILE")]
    moves: Option<String>,
    /// Answer from this file, which `tablebase build` wrote; with no board named, for the file's own problem
    #[arg(long, value_name = "FILE")]
    tablebase: Option<PathBuf>,
    /// Print the plan and the estimates of the enumeration that the search would fall back on
    #[arg(long, conflicts_with = "tablebase")]
    dry_run: bool,
    /// Draw the board after each move
    #[arg(long)]
    boards: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    many: ManyArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    let tablebase = args.tablebase.as_ref().map(Tablebase::open).transpose()?;
    let objective = match args.longest_sweep {
        Some(Sweep::Any) => Objective::LongestSweep,
        Some(Sweep::Last) => Objective::LongestLastSweep,
        None if args.shortest => Objective::Shortest,
        None if args.random => Objective::Random(args.seed.unwrap_or_else(|| fastrand::u32(..).into())),
        None if args.worst => Objective::Worst,
        None => Objective::Any,
    };
    let solve = |problem: &Problem| match &tablebase {
        Some(tablebase) => tablebase.solve(problem, objective, &args.run.options(&args.output)),
        None => crate::questions::solve(problem, objective, &args.run.options(&args.output)),
    };
    if args.many.is_given() {
        let more: &[&str] = match objective {
            Objective::Shortest => &["lower_bound", "fewest_moves", "shortest_solutions"],
            Objective::Random(_) => &["seed", "solutions"],
            Objective::LongestSweep | Objective::LongestLastSweep => &["longest_sweep"],
            _ => &[],
        };
        let columns = [&["solvable", "moves", "pegs_left", "proved"], more].concat();
        return args.many.run((&args.problem, tablebase.as_ref()), &args.output, &columns, |problem| {
            Ok(answer(&args, problem, objective, &solve(problem)?))
        });
    }
    args.output.allow(&[])?;
    let mut problem = args.problem.resolve_with(tablebase.as_ref())?;
    if let Some(moves) = &args.moves {
        problem = problem.after_moves(&move_text(moves)?)?;
    }
    args.picture.check(&problem)?;
    if args.dry_run {
        let question =
            if args.worst { Question::Levels(&[Column::DeadEnds]) } else { Question::CountShortest };
        let options = args.run.options(&args.output);
        dry_run(&problem, crate::questions::estimate(&problem, question, &options), &args.output)?;
        if !(args.random || args.shortest && names_a_route(&options)) {
            args.output.note(SEARCH_FIRST);
        }
        return Ok(());
    }
    let solution = solve(&problem)?;
    let printed = args.output.give(&problem, answer(&args, &problem, objective, &solution));
    let remark = if solution.solvable == Some(true) { "" } else { ". This game is not a solution" };
    args.picture.write(&problem, solution.jumps.as_deref().unwrap_or_default(), remark).and(printed)
}

fn answer(args: &Args, problem: &Problem, objective: Objective, solution: &Solution) -> Answer {
    let jumps = solution.jumps.as_deref().unwrap_or_default();
    let (moves, count) = (
        if args.output.format == Format::Json {
            problem.board().moves(jumps)
        } else {
            problem.written_moves(jumps)
        },
        solution.solutions.as_ref().map(ToString::to_string),
    );
    let mut fields = json!({
        // A draw that was given up has no solution to show.
        "solvable": solution.solvable.filter(|&solvable| !solvable || solution.jumps.is_some()),
        "moves": moves,
        "pegs_left": solution.jumps.as_ref().map(|jumps| problem.start().peg_count() - jumps.len()),
    });
    solution.other_starts.iter().for_each(|starts| fields["other_starts"] = json!(starts));
    let is_sought = !matches!(objective, Objective::Any | Objective::Random(_));
    if solution.jumps.is_some() && (is_sought || solution.solvable == Some(false)) {
        fields["proved"] = json!(solution.proved);
    }
    let is_solved = solution.solvable == Some(true);
    match objective {
        Objective::Random(seed) if count.is_some() => {
            (fields["seed"], fields["solutions"]) = (json!(seed.to_string()), json!(count))
        }
        Objective::Shortest => {
            fields["lower_bound"] = json!(solution.lower_bound);
            fields["fewest_moves"] = json!((is_solved && solution.proved).then_some(moves.len()));
            fields["shortest_solutions"] = json!(count);
        }
        Objective::LongestSweep | Objective::LongestLastSweep => {
            fields["longest_sweep"] = json!(play::sweep(objective, jumps).filter(|_| is_solved))
        }
        _ => {}
    }
    let mut text = play::solution(problem, objective, solution);
    if args.boards {
        text += &play::boards(problem, jumps);
    }
    Answer { text, fields }
}
