//! `pegcount prove`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::each::ManyArgs;
use super::files::draw;
use super::output::{Answer, OutputArgs};
use super::problem::ProblemArgs;
use crate::board::Problem;
use crate::check::certificate::{Argument, Certificate, Verdict};
use crate::check::proof::DEFAULT_CAP;
use crate::error::{Error, Result};
use crate::formats::{file, values, weights};
use crate::invariant::goal::Goal;
use crate::invariant::pagoda::Pagoda;
use crate::questions::{certify, check_certificate};
use crate::report::text::explanation::{Explanation, wrap};
use crate::report::text::proof as words;
use crate::units::counted;

/// The largest certificate or file of weights that is read. The prover writes none half as large.
const MAX_FILE_BYTES: usize = 64 << 20;

/// Prove a problem impossible, with a reason that can be checked, or else solve it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount prove french
  pegcount prove cross:1,1,1,3 --finish complement
  pegcount prove cross:0,0,2,2 --finish complement --format json > proof.json
  pegcount prove --check proof.json
  pegcount prove cross:1,1,1,1 --finish complement --weights weights.txt")]
pub(super) struct Args {
    /// Recheck what `prove --format json` printed, without the solver; - is standard input
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["board", "start", "finish", "borrow", "lattice", "weights", "svg", "many"])]
    check: Option<PathBuf>,
    /// Test a pagoda of your own: a weight for each hole, laid out like the board
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Give up after this long [default: 60, and no limit for --check]
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Let the fewest pegs and the other starts use the whole time limit, not 2 seconds each
    #[arg(long)]
    thorough: bool,
    /// The most positions that the naive enumerator lists to confirm a search
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CAP)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_positions: u64,
    /// Also draw the proof in this file
    #[arg(long, value_name = "FILE", conflicts_with = "many")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    many: ManyArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    if args.many.is_given() {
        return args.many.run(
            (&args.problem, None),
            &args.output,
            &["verdict", "proof/kind", "line", "error", "checked"],
            |problem| {
                prove(&args, problem)
                    .map(|(explanation, fields)| Answer { text: explanation.text(problem.board()), fields })
            },
        );
    }
    args.output.allow(&[])?;
    if let Some(path) = &args.check {
        return recheck(&args, path);
    }
    let problem = args.problem.resolve()?;
    let (explanation, fields) = prove(&args, &problem)?;
    let printed = args.output.answer(&problem, &explanation.text(problem.board()), fields);
    draw(&args.svg, || explanation.svg(&problem)).and(printed)
}

fn prove(args: &Args, problem: &Problem) -> Result<(Explanation, Value)> {
    match &args.weights {
        Some(path) => weigh(args, problem, path),
        None => args
            .certify(problem, None)
            .map(|certificate| (words::explain(problem, &certificate), certificate.json())),
    }
}

impl Args {
    fn certify(&self, problem: &Problem, pagoda: Option<&Pagoda>) -> Result<Certificate> {
        certify(problem, pagoda, (self.max_positions, self.thorough), &self.output.options(self.time_limit))
    }
}

fn weigh(args: &Args, problem: &Problem, path: &Path) -> Result<(Explanation, Value)> {
    let (weights, scale) = weights::read(problem.board(), &read(path)?)?;
    let pagoda = Pagoda::given(problem.board(), weights, scale)?;
    if scale > 1 {
        args.output.note(&format!("The weights were multiplied by {scale} to make them whole."));
    }
    let certificate = args.certify(problem, Some(&pagoda))?;
    let mut fields = certificate.json();
    if certificate.verdict == Verdict::Impossible {
        return Ok((words::explain(problem, &certificate), fields));
    }
    let (start, finish) = (pagoda.value(problem.start()), Goal::of(problem).lightest(pagoda.weights()));
    let mut explanation = words::inconclusive(pagoda.weights(), start, finish);
    words::asides(&mut explanation, problem, &certificate);
    fields["pagoda"] = json!({ "weights": pagoda.weights(), "start_value": start, "finish_value": finish });
    Ok((explanation, fields))
}

fn recheck(args: &Args, path: &Path) -> Result<()> {
    let (certificate, problem, searched) =
        check_certificate(&read(path)?, args.max_positions, &args.output.options(args.time_limit))?;
    let kind = certificate.proof.as_ref().map_or("", Argument::kind);
    let mut text = format!(
        "The certificate holds: the problem is {} (proof: {kind}).",
        if certificate.verdict == Verdict::Solvable { "solvable" } else { "impossible" }
    );
    match &certificate.fewest_pegs {
        Some(fewest) if fewest.proved => text += &format!(" Fewest pegs: {}.", fewest.pegs),
        Some(fewest) => text += &format!(" Fewest pegs: from {} to {}.", fewest.class_bound, fewest.pegs),
        None => {}
    }
    if let Some(positions) = searched {
        text += &format!(" The check listed {}.", counted(positions, "position"));
    }
    args.output.answer(
        &problem,
        &wrap(&text),
        json!({ "valid": true, "verdict": certificate.verdict, "kind": kind }),
    )
}

fn read(path: &Path) -> Result<String> {
    file::read(path, MAX_FILE_BYTES, 20)?.ok_or_else(|| {
        Error::input(format!("{} is over the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20))
    })
}
