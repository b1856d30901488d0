//! `pegcount solve`.

use serde_json::json;

use super::drawn_play::PictureArgs;
use super::output::OutputArgs;
use super::problem::ProblemArgs;
use super::run::RunArgs;
use crate::report::text::play;
use crate::{Objective, Result};

const TIME_LIMIT: &str =
    "Give up after this long [default: 60 for finding any solution, and no limit for the rest]";

/// Find a solution, or prove that there is none and leave the fewest pegs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount solve english --finish d4
  pegcount solve french --vacate c1 --boards
  pegcount solve english --finish d4 --shortest
  pegcount solve triangle:5 --random --seed 7
  pegcount solve triangle:5 --svg solution.svg --animate")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
pub(super) struct Args {
    /// Find a solution with the fewest moves, and prove it
    #[arg(long, conflicts_with = "random")]
    shortest: bool,
    /// Draw a solution uniformly from all of them
    #[arg(long)]
    random: bool,
    /// The same seed draws the same solution [default: a new one each time]
    #[arg(long, value_name = "N", requires = "random")]
    seed: Option<u64>,
    /// Draw the board after each move
    #[arg(long)]
    boards: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    let problem = args.problem.resolve()?;
    args.picture.check(&problem)?;
    let objective = match (args.shortest, args.random) {
        (true, _) => Objective::Shortest,
        (_, true) => Objective::Random(args.seed.unwrap_or_else(|| fastrand::u32(..).into())),
        _ => Objective::Any,
    };
    let solution = crate::solve(&problem, objective, &args.run.options(&args.output))?;
    let jumps = solution.jumps.as_deref().unwrap_or_default();
    args.picture.write(&problem, jumps)?;

    let (moves, count) = (problem.board().moves(jumps), solution.solutions.as_ref().map(ToString::to_string));
    let mut fields = json!({
        // A draw that was given up has no solution to show.
        "solvable": solution.solvable.filter(|&solvable| !solvable || solution.jumps.is_some()),
        "moves": moves,
        "pegs_left": solution.jumps.as_ref().map(|jumps| problem.start().peg_count() - jumps.len()),
    });
    solution.other_starts.iter().for_each(|starts| fields["other_starts"] = json!(starts));
    if solution.jumps.is_some() && (args.shortest || solution.solvable == Some(false)) {
        fields["proved"] = json!(solution.proved);
    }
    match (count, objective) {
        (None, _) => {}
        (count, Objective::Random(seed)) => {
            (fields["seed"], fields["solutions"]) = (json!(seed.to_string()), json!(count))
        }
        (count, _) => {
            (fields["fewest_moves"], fields["shortest_solutions"]) = (json!(moves.len()), json!(count))
        }
    }
    let mut text = play::solution(&problem, objective, &solution);
    if args.boards {
        text += &play::boards(&problem, jumps);
    }
    args.output.answer(&problem, &text, fields)
}
