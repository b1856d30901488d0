//! `pegcount hint`.

use std::path::PathBuf;
use std::time::Duration;

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, Zero};
use serde_json::json;

use super::each::ManyArgs;
use super::files::draw;
use super::output::{Answer, Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::replay::move_text;
use super::run::RunArgs;
use crate::board::{Notation, Problem};
use crate::error::Result;
use crate::pictures::{self, odds};
use crate::questions::{self, Hint, Prospect};
use crate::report::text::explanation::wrap;
use crate::report::text::table::{Table, cells};
use crate::runtime::Context;
use crate::tablebase::Tablebase;
use crate::units::{counted, duration};

const TIME_LIMIT: &str =
    "If counting would take longer than this, only search for which jumps win [default: 60]";

const YEAR: Duration = Duration::from_secs(365 * 86_400);

/// Say which jumps still win, with their solutions and the chance that random play wins
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount hint triangle:5
  pegcount hint english --finish d4 --moves d2-d4,d5-d3,d7-d5
  pegcount hint english:pyramid --finish d4 --format csv
  pegcount hint triangle:5 --moves a3-a1 --svg hint.svg")]
#[command(mut_arg("time_limit", |limit| limit.help(TIME_LIMIT)))]
#[command(mut_group("many", |many| many.conflicts_with_all(["moves", "svg", "work_dir"])))]
pub(super) struct Args {
    /// Make these moves first; a list or a file, as for `replay`
    #[arg(long, value_name = "LIST|FILE")]
    moves: Option<String>,
    /// Answer from this file, which `tablebase build` wrote; with no board named, for the file's own problem
    #[arg(long, value_name = "FILE")]
    tablebase: Option<PathBuf>,
    /// Also draw the jumps in this file, with the winning ones marked
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    many: ManyArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

type Chance = Ratio<BigUint>;

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let tablebase = args.tablebase.as_ref().map(Tablebase::open).transpose()?;
    if args.many.is_given() {
        let columns = ["solvable", "solutions", "chance", "winning_jumps"];
        let answer =
            |problem: &Problem| Ok(answer(&args, problem, &hint(&args, problem, tablebase.as_ref())?).0);
        return args.many.run((&args.problem, tablebase.as_ref()), &args.output, &columns, answer);
    }
    let mut problem = args.problem.resolve_with(tablebase.as_ref())?;
    if let Some(moves) = &args.moves {
        problem = problem.after_moves(&move_text(moves)?)?;
    }
    let hint = hint(&args, &problem, tablebase.as_ref())?;
    let (answer, rows) = answer(&args, &problem, &hint);
    let printed = if args.output.format == Format::Csv {
        print(&rows.csv())
    } else {
        args.output.give(&problem, answer)
    };
    draw(&args.svg, || pictures::hint(&problem, &hint)).and(printed)
}

fn hint(args: &Args, problem: &Problem, tablebase: Option<&Tablebase>) -> Result<Hint> {
    let options = &args.run.options(&args.output);
    match tablebase {
        Some(tablebase) => Context::new(options).and_then(|_| tablebase.hint(problem)),
        None => questions::hint(problem, options),
    }
}

/// The answer, with a row for each jump.
fn answer(args: &Args, problem: &Problem, hint: &Hint) -> (Answer, Table) {
    let mut rows = Table::new(["jump", "winning", "solutions", "chance"]);
    let mut shown = Table::new(["jump", "verdict", "solutions", "random play wins"]);
    let mut winners = Vec::new();
    for Prospect { jump, winning, solutions, chance } in &hint.jumps {
        let notation =
            if args.output.format == Format::Json { Notation::default() } else { problem.notation };
        let name = notation.moves(problem.board(), &[*jump]).concat();
        let verdict = winning.map_or("unknown", |winning| if winning { "winning" } else { "losing" });
        winners.extend((*winning == Some(true)).then(|| name.clone()));
        rows.push(cells![&*name, *winning, solutions.clone(), chance.as_ref().map(Chance::to_string)]);
        shown.push(cells![name, verdict, solutions.clone(), chance.as_ref().map(odds)]);
    }
    let text = match hint.solvable {
        Some(true) if problem.solution_length() == 0 => "This is the finish.\n".into(),
        _ if hint.jumps.is_empty() => "No jump is left, and this is not the finish.\n".into(),
        _ => format!("{}\n{}", shown.text(), wrap(&summary(hint))),
    };
    let fields = json!({
        "solvable": hint.solvable,
        "solutions": hint.solutions.as_ref().map(|solutions| solutions.to_string()),
        "chance": hint.chance.as_ref().map(|chance| chance.to_string()),
        "jumps": rows.json(),
        "winning_jumps": hint.jumps.iter().all(|prospect| prospect.winning.is_some()).then_some(winners),
        "seconds_to_count": hint.time_to_count.map(|time| time.as_secs()),
    });
    (Answer { text, fields }, rows)
}

fn summary(hint: &Hint) -> String {
    match hint.solutions.as_ref().zip(hint.chance.as_ref()) {
        None => match hint.time_to_count {
            None if hint.jumps.iter().any(|prospect| prospect.winning.is_none()) => {
                "The file does not know positions with so many pegs; leave out --tablebase.".into()
            }
            None => "There are too many positions to count from the file; leave out --tablebase to count the solutions.".into(),
            Some(time) => too_many(time),
        },
        Some((solutions, _)) if solutions.is_zero() => "No jump wins.".into(),
        Some((solutions, chance)) => {
            let exactly =
                Some(chance.to_string()).filter(|fraction| fraction.len() < 40 && !chance.numer().is_one());
            let exactly = exactly.map_or(String::new(), |fraction| format!(" (exactly {fraction})"));
            format!(
                "{} from here. Random play wins {}{exactly}.",
                counted(solutions, "solution"),
                odds(chance)
            )
        }
    }
}

fn too_many(time: Duration) -> String {
    if time > YEAR {
        return "There are too many positions to count, whatever the time limit.".into();
    }
    let seconds = time.as_secs();
    let in_words = if seconds < 120 { String::new() } else { format!(" ({})", duration(time.as_secs_f64())) };
    format!(
        "There are too many positions to count in the time; --time-limit {seconds}{in_words} should be enough."
    )
}
