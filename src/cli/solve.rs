//! `pegcount solve`.

use std::time::Duration;

use serde_json::json;

use super::drawn_play::PictureArgs;
use super::output::OutputArgs;
use super::problem::ProblemArgs;
use super::run::RunArgs;
use super::time_limit;
use crate::board::{Finish, Jump, MAX_PACKED_HOLES, notation};
use crate::enumerate::Scope;
use crate::invariant::bound::Bound;
use crate::invariant::sieve::{Reason, Sieve};
use crate::play::replay::is_solution;
use crate::play::{self, Fewest, Limits, Outcome, exact};
use crate::proof::certificate::OtherStarts;
use crate::proof::{ASIDE, crosses, starts};
use crate::report::text::explanation::wrap;
use crate::report::text::play as words;
use crate::report::text::proof::other_starts;
use crate::units::{counted, duration, grouped};
use crate::{Error, Options, Problem, Result};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// What the fewest pegs may take by default, once the question that was asked has its answer.
const FEWEST_TIME: Duration = Duration::from_secs(10);
/// With no time limit, --shortest and --random start no enumeration that is expected to take more seconds.
const PATIENCE: f64 = 1800.0;

/// Find a solution, or prove that there is none and leave the fewest pegs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount solve english --finish d4
  pegcount solve french --vacate c1 --boards
  pegcount solve english --finish d4 --shortest
  pegcount solve triangle:5 --random --seed 7
  pegcount solve triangle:5 --svg solution.svg --animate")]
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
    /// Give up after this long [default: 60 for finding any solution, and no limit for the rest]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit::parse, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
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

/// What `solve` says.
struct Answer {
    /// `None` if the search gave up.
    solvable: Option<bool>,
    /// The solution, or the play that leaves the fewest pegs.
    jumps: Option<Vec<Jump>>,
    /// The sentences above the moves.
    text: String,
    /// JSON fields beside `solvable`, `moves` and `pegs_left`.
    fields: serde_json::Value,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    let problem = args.problem.resolve()?;
    args.picture.check(&problem)?;
    let options = args.run.options(&args.output);
    let limits = Limits::of(&options, args.time_limit);
    let mut answer = any_solution(
        &args,
        &problem,
        if args.time_limit.is_some() { limits } else { limits.within(DEFAULT_TIME) },
    )?;
    match answer.solvable {
        Some(true) if args.shortest => answer = shortest(&problem, options, limits, answer)?,
        Some(true) if args.random => answer = random(&problem, args.seed, options, limits)?,
        _ => drop(options),
    }
    let jumps = answer.jumps.as_deref().unwrap_or_default();
    if answer.solvable == Some(true) && !is_solution(&problem, jumps) {
        return Err(Error::Check(
            "the solution that was found does not replay; please report this as a bug".into(),
        ));
    }
    args.picture.write(&problem, jumps)?;
    let mut fields = json!({
        "solvable": answer.solvable,
        "moves": notation::write(problem.board(), jumps),
        "pegs_left": answer.jumps.as_ref().map(|jumps| problem.start().peg_count() - jumps.len()),
    });
    answer.fields.as_object().into_iter().flatten().for_each(|(key, value)| fields[key] = value.clone());
    let mut text = wrap(&answer.text) + &words::move_list(problem.board(), jumps);
    if args.boards {
        text += &words::boards(&problem, jumps);
    }
    args.output.answer(&problem, &text, fields)
}

fn any_solution(args: &Args, problem: &Problem, limits: Limits) -> Result<Answer> {
    // The classical boards, up to Wiegleb's 45 holes, are searched like any other.
    let large = problem.board().hole_count() > 45;
    if (large || problem.name().starts_with("cross:"))
        && let Some(jumps) = crosses::construct(problem)?
    {
        return Ok(solved(problem, jumps));
    }
    if let Some(reason) = Sieve::quick(problem, limits.deadline).reason() {
        let starts = match reason {
            Reason::Class => starts::other_starts(problem, &limits.within(ASIDE))?,
            _ => None,
        };
        let reason = format!("{reason}; `pegcount prove` draws the proof");
        return unsolvable(args, problem, &reason, starts, &limits);
    }
    match play::solve(problem, &limits)? {
        Outcome::Solved(jumps) => Ok(solved(problem, jumps)),
        Outcome::Unsolvable(_) => {
            unsolvable(args, problem, "every line of play was followed or ruled out", None, &limits)
        }
        Outcome::GaveUp => Ok(gave_up(&limits)),
    }
}

/// The result of work on all the winning positions, or else why it was not done.
fn enumerated<T: Send + 'static>(
    problem: &Problem,
    options: Options,
    limits: Limits,
    work: impl FnOnce(&Problem, &Options) -> Result<T> + Send + 'static,
) -> Result<Result<T, String>> {
    if problem.board().hole_count() > MAX_PACKED_HOLES {
        return Ok(Err(format!("that needs a board of at most {MAX_PACKED_HOLES} holes")));
    }
    let seconds = exact::plan(problem, Scope::Winning, &options)?.estimate.seconds;
    // An estimate can be wrong by a factor of three either way.
    if !options.force && seconds > limits.left().map_or(PATIENCE, |left| 3.0 * left.as_secs_f64() + 1.0) {
        return Ok(Err(format!(
            "that would take about {}; give a longer --time-limit, or --force",
            duration(seconds)
        )));
    }
    let problem = problem.clone();
    let result = time_limit::until(limits.deadline, move || work(&problem, &options)).transpose()?;
    Ok(result.ok_or_else(|| "the time ran out; give a longer --time-limit".into()))
}

fn shortest(problem: &Problem, options: Options, limits: Limits, mut any: Answer) -> Result<Answer> {
    match enumerated(problem, options, limits, exact::shortest)? {
        Ok((found, _)) => {
            let exact::Shortest { moves, solutions, jumps } = found.ok_or_else(disagreement)?;
            let text = format!(
                "Solved in {}. No solution has fewer moves, and {} so few.",
                words::summary(problem, &jumps),
                if solutions == 1u8.into() {
                    "no other has".into()
                } else {
                    format!("{} have", grouped(&solutions))
                }
            );
            let fields =
                json!({ "proved": true, "fewest_moves": moves, "shortest_solutions": solutions.to_string() });
            Ok(Answer { text, fields, ..solved(problem, jumps) })
        }
        Err(reason) => {
            any.text += &format!(" Gave up on the fewest moves, so this may not be the shortest: {reason}.");
            Ok(Answer { fields: json!({ "proved": false }), ..any })
        }
    }
}

fn random(problem: &Problem, seed: Option<u64>, options: Options, limits: Limits) -> Result<Answer> {
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    match enumerated(problem, options, limits, move |problem, options| {
        exact::random_solution(problem, seed, options)
    })? {
        Ok(found) => {
            let (jumps, solutions) = found.ok_or_else(disagreement)?;
            let mut answer = solved(problem, jumps);
            answer.text +=
                &format!(" It was drawn from {} with --seed {seed}.", counted(&solutions, "solution"));
            Ok(Answer {
                fields: json!({ "seed": seed.to_string(), "solutions": solutions.to_string() }),
                ..answer
            })
        }
        Err(reason) => {
            let text =
                format!("Gave up. There is a solution, but a fair draw must count them all: {reason}.");
            Ok(Answer { solvable: None, jumps: None, text, fields: json!({}) })
        }
    }
}

fn disagreement() -> Error {
    Error::Check("the search found a solution and the enumeration none; please report this as a bug".into())
}

fn solved(problem: &Problem, jumps: Vec<Jump>) -> Answer {
    let text = format!("Solved in {}.", words::summary(problem, &jumps));
    Answer { solvable: Some(true), jumps: Some(jumps), text, fields: json!({}) }
}

fn gave_up(limits: &Limits) -> Answer {
    let (spent, remedy) = if limits.expired() { ("time", "--time-limit") } else { ("memory", "--memory") };
    let text = format!(
        "Gave up: the search ran out of {spent}, and the problem may or may not be solvable. Give a larger {remedy}, or try `pegcount prove`."
    );
    Answer { solvable: None, jumps: None, text, fields: json!({}) }
}

fn unsolvable(
    args: &Args,
    problem: &Problem,
    reason: &str,
    starts: Option<OtherStarts>,
    limits: &Limits,
) -> Result<Answer> {
    let mut answer = Answer {
        solvable: Some(false),
        jumps: None,
        text: format!("Unsolvable: {reason}."),
        fields: json!({}),
    };
    if let Some(starts) = starts {
        answer.text += &format!(" {}", other_starts(&starts));
        answer.fields["other_starts"] = json!(starts);
    }
    if *problem.finish() == Finish::Any && problem.board().hole_count() <= MAX_PACKED_HOLES {
        let limits = if args.time_limit.is_some() { *limits } else { limits.within(FEWEST_TIME) };
        // With borrowed pegs, play can end with only those.
        let floor = if problem.borrowed().peg_count() == 0 { 2 } else { 1 };
        let floor = Bound::find(problem, limits.deadline).with_class.max(floor);
        let Fewest { jumps, pegs, proved } = play::fewest_pegs(problem, floor, &limits)?;
        let claim = match proved {
            true => format!("The fewest that can be left is {}", counted(pegs, "peg")),
            false => format!(
                "At least {floor} must remain, and the best play found leaves {}",
                counted(pegs, "peg")
            ),
        };
        answer.text += &format!(" {claim}: {}.", words::summary(problem, &jumps));
        (answer.jumps, answer.fields["proved"]) = (Some(jumps), json!(proved));
    }
    Ok(answer)
}
