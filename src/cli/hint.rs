//! `pegcount hint`.

use std::time::Duration;

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};
use serde_json::json;

use super::output::{Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::replay::move_text;
use super::run::RunArgs;
use super::time_limit;
use crate::board::notation;
use crate::enumerate::Scope;
use crate::play::exact::{self, Prospect};
use crate::play::replay::replay;
use crate::play::{self, Limits};
use crate::report::text::explanation::wrap;
use crate::report::text::table::{Cell, Table};
use crate::units::{counted, grouped};
use crate::{Error, Problem, Result};

/// What the search may take when the count is expected to settle every jump.
const GLANCE: Duration = Duration::from_millis(250);

/// Say which jumps still win, with their solutions and the chance that random play wins
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount hint triangle:5
  pegcount hint english --finish d4 --moves d2-d4,d5-d3,d7-d5
  pegcount hint english:pyramid --finish d4 --format csv")]
pub(super) struct Args {
    /// Make these moves first; a list or a file, as for `replay`
    #[arg(long, value_name = "LIST|FILE")]
    moves: Option<String>,
    /// If counting would take longer than this, only search for which jumps win
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = time_limit::parse, allow_negative_numbers = true)]
    time_limit: Duration,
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
    let problem = after_moves(args.problem.resolve()?, args.moves.as_deref())?;
    let options = args.run.options(&args.output);
    let limits = Limits::of(&options, Some(args.time_limit));
    // Searching first leaves an answer if the count runs out of time.
    let affordable =
        exact::plan(&problem, Scope::Winning, &options)?.estimate.seconds < args.time_limit.as_secs_f64();
    let verdicts = play::first_jumps(&problem, &if affordable { limits.within(GLANCE) } else { limits })?;
    let posed = problem.clone();
    let count = || time_limit::until(limits.deadline, move || exact::prospects(&posed, &options));
    let prospects = affordable.then(count).flatten().transpose()?.map(|(prospects, _)| prospects);

    let mut rows = Table::new(["jump", "winning", "solutions", "chance"]);
    let mut shown = Table::new(["jump", "verdict", "solutions", "random play wins"]);
    let mut wins = Vec::new();
    for (index, &(jump, searched)) in verdicts.iter().enumerate() {
        let prospect: Option<&Prospect> = prospects.as_ref().map(|prospects| &prospects[index]);
        let counted = prospect.map(|prospect| !prospect.solutions.is_zero());
        if prospect.is_some_and(|prospect| prospect.jump != jump)
            || counted.zip(searched).is_some_and(|(a, b)| a != b)
        {
            return Err(Error::Check(
                "the search and the count disagree on a jump; please report this as a bug".into(),
            ));
        }
        let (name, winning) =
            (Cell::Text(notation::write(problem.board(), &[jump]).concat()), counted.or(searched));
        let solutions = prospect.map_or(Cell::Empty, |prospect| Cell::Count(prospect.solutions.clone()));
        let chance = |write: fn(&Chance) -> String| {
            prospect.map_or(Cell::Empty, |prospect| Cell::Text(write(&prospect.chance)))
        };
        let verdict = winning.map_or("unknown", |winning| if winning { "winning" } else { "losing" });
        rows.push([
            name.clone(),
            winning.map_or(Cell::Empty, Cell::Bool),
            solutions.clone(),
            chance(Chance::to_string),
        ]);
        shown.push([name, Cell::text(verdict), solutions, chance(odds)]);
        wins.push(winning);
    }
    if args.output.format == Format::Csv {
        return print(&rows.csv());
    }

    let finished = replay(&problem, &[]).solved;
    let solvable = if finished || wins.contains(&Some(true)) {
        Some(true)
    } else {
        (!wins.contains(&None)).then_some(false)
    };
    let totals: Option<(BigUint, Chance)> = prospects.map(|prospects| match finished {
        true => (BigUint::one(), Chance::one()),
        false => (
            prospects.iter().map(|prospect| &prospect.solutions).sum(),
            prospects.iter().map(|prospect| &prospect.chance).sum::<Chance>()
                / BigUint::from(prospects.len().max(1)),
        ),
    });
    let text = match &totals {
        _ if finished => "This is the finish.\n".into(),
        _ if wins.is_empty() => "No jump is left, and this is not the finish.\n".into(),
        Some((solutions, _)) if solutions.is_zero() => format!("{}\nNo jump wins.\n", shown.text()),
        Some((solutions, chance)) => {
            let exactly =
                Some(chance.to_string()).filter(|fraction| fraction.len() < 40 && !chance.numer().is_one());
            let exactly = exactly.map_or(String::new(), |fraction| format!(" (exactly {fraction})"));
            format!(
                "{}\n{}",
                shown.text(),
                wrap(&format!(
                    "{} from here. Random play wins {}{exactly}.",
                    counted(solutions, "solution"),
                    odds(chance)
                ))
            )
        }
        None => format!(
            "{}\nThere are too many positions to count in the time; give a larger --time-limit.\n",
            shown.text()
        ),
    };
    let fields = json!({
        "solvable": solvable,
        "solutions": totals.as_ref().map(|(solutions, _)| solutions.to_string()),
        "chance": totals.as_ref().map(|(_, chance)| chance.to_string()),
        "jumps": rows.json(),
    });
    args.output.answer(&problem, &text, fields)
}

fn after_moves(problem: Problem, moves: Option<&str>) -> Result<Problem> {
    let Some(moves) = moves else { return Ok(problem) };
    let played = replay(&problem, &notation::read(problem.board(), &move_text(moves)?)?);
    if let Some((_, reason)) = played.fault {
        return Err(Error::input(format!("jump {} of --moves is illegal: {reason}", played.jumps.len() + 1)));
    }
    if played.end.peg_count() < problem.finish_pegs() {
        return Err(Error::input("--moves leaves fewer pegs than the finish has; take the last ones back"));
    }
    Ok(problem.at(played.end))
}

/// A chance as people say it: `1 time in 37,000`.
fn odds(chance: &Chance) -> String {
    if chance.is_zero() || chance.is_one() {
        return (if chance.is_zero() { "never" } else { "always" }).into();
    }
    let games = chance.recip();
    match (&games * BigUint::from(100u8)).round().to_integer().to_u32() {
        _ if games.is_integer() => format!("1 time in {}", grouped(games)),
        Some(hundredths @ ..10_000) => {
            format!("about 1 time in {}.{:02}", hundredths / 100, hundredths % 100)
        }
        _ => format!("about 1 time in {}", grouped(games.round())),
    }
}
