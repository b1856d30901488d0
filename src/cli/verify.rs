//! `pegcount verify`. Each figure is computed by running this same binary, just as a user would.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use num_bigint::BigUint;
use serde_json::Value;

use super::output::{Format, OutputArgs, print};
use crate::audit::figures::{self, Figure, Tier};
use crate::audit::verify::{Comparison, Verdict, compare};
use crate::report::text::table::{Cell, Table};
use crate::units::{counted, grouped};
use crate::{Backend, Error, Result};

/// The commands that take the options of a run.
const ENUMERATIONS: [&str; 2] = ["count", "levels"];

/// Recompute the published figures and compare them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount verify --only \"Triangle 5\"
  pegcount verify --backend gpu --format csv
  pegcount verify --full")]
pub(super) struct Args {
    /// Add the long ones, and both methods on both back ends
    #[arg(long)]
    full: bool,
    /// Only the figures whose name contains this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Which processor enumerates
    #[arg(long, value_enum, default_value = "auto")]
    backend: Backend,
    /// An index from `pegcount devices`, or part of a name; implies --backend gpu
    #[arg(long, value_name = "N|NAME")]
    device: Option<String>,
    /// Read the figures from this folder, laid out like results/published [default: the built-in ones]
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let figures = args.chosen()?;
    let mut answers: HashMap<Vec<String>, Value> = HashMap::new();
    let mut results: Vec<(&Figure, Vec<Comparison>)> = Vec::new();
    for figure in &figures {
        let answer = answers.entry(args.arguments(figure)).or_insert_with_key(|arguments| {
            if figure.tier != Tier::Quick {
                args.output.note(&format!("pegcount {}", arguments.join(" ")));
            }
            ask(arguments).unwrap_or_else(|error| {
                report_failure(arguments, &error);
                Value::Null
            })
        });
        results.push((figure, compare(figure, answer)));
    }
    let count = |verdict: Verdict| {
        results.iter().flat_map(|(_, terms)| terms).filter(|term| term.verdict == verdict).count()
    };
    let [matches, errata, mismatches] = [Verdict::Match, Verdict::Erratum, Verdict::Mismatch].map(count);
    let printed = match args.output.format {
        Format::Table => print(&format!(
            "{}\nmatch: {matches}; erratum: {errata}; mismatch: {mismatches}\n",
            table(&results, true).text()
        )),
        _ => args.output.listing("figures", &table(&results, false)),
    };
    if mismatches > 0 {
        return Err(Error::Check(format!(
            "{} did not match; trust no count from this build on this machine",
            counted(mismatches, "figure")
        )));
    }
    printed
}

fn report_failure(arguments: &[String], error: &Error) {
    crate::report::text::progress::note(&format!("`pegcount {}` failed: {error}", arguments.join(" ")));
}

impl Args {
    fn chosen(&self) -> Result<Vec<Figure>> {
        let mut figures = figures::load(self.figures.as_deref())?;
        let only = self.only.as_deref().unwrap_or_default().to_lowercase();
        figures.retain(|figure| {
            figure.name.to_lowercase().contains(&only) && (self.full || figure.tier == Tier::Quick)
        });
        figures.retain(|figure| figure.tier != Tier::Gpu || self.backend != Backend::Cpu);
        let demanded = self.backend == Backend::Gpu || self.device.is_some();
        if demanded || figures.iter().any(|figure| figure.tier == Tier::Gpu) {
            let backend = if self.backend == Backend::Cpu { Backend::Cpu } else { Backend::Gpu };
            let options =
                crate::Options { backend, device: self.device.clone(), depth: Some(0), ..Default::default() };
            match crate::levels(&crate::Problem::named("triangle:4")?, &[crate::Column::Positions], &options)
            {
                Ok(levels) => {
                    self.output.note(&format!("adapter: {}", crate::report::text::run::place(&levels.run)))
                }
                Err(error) if demanded => return Err(error),
                Err(error) => {
                    self.output.note(&format!("the GPU rows are left out: {error}"));
                    figures.retain(|figure| figure.tier != Tier::Gpu);
                }
            }
        }
        if figures.is_empty() {
            return Err(Error::input("no figure has such a name; change --only, or add --full"));
        }
        Ok(figures)
    }

    /// The figure's command, on the chosen back end unless it names its own.
    fn arguments(&self, figure: &Figure) -> Vec<String> {
        let mut arguments: Vec<String> = figure.command.split_whitespace().map(str::to_owned).collect();
        let has = |flag: &str| figure.command.contains(flag);
        if arguments.first().is_some_and(|command| ENUMERATIONS.contains(&command.as_str()))
            && !has("--backend cpu")
            && !has("--by-moves")
        {
            if !has("--backend") && self.backend != Backend::Auto {
                arguments.extend(["--backend".into(), self.backend.to_string()]);
            }
            arguments.extend(self.device.iter().map(|device| format!("--device={device}")));
        }
        arguments
    }
}

fn ask(arguments: &[String]) -> Result<Value> {
    let failed = |source| Error::Io { action: "start pegcount again".into(), source };
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    let output = command
        .args(arguments)
        .args(["--format", "json", "--quiet"])
        .stdin(Stdio::null())
        .output()
        .map_err(failed)?;
    let answer = serde_json::from_slice(&output.stdout).ok().filter(|_| output.status.success());
    answer.ok_or_else(|| {
        Error::Check(format!("{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status))
    })
}

/// For people, digits are grouped, and a sequence that matches throughout takes one line.
fn table(results: &[(&Figure, Vec<Comparison>)], for_people: bool) -> Table {
    let mut table = Table::new(["name", "source", "published", "computed", "verdict"]);
    let value = |text: &str| text.parse().map_or_else(|_| Cell::text(text), Cell::Count);
    for (figure, terms) in results {
        let mut push = |name: String, published: Cell, computed: Cell, verdict: Verdict| {
            table.push([
                Cell::Text(name),
                Cell::text(&figure.source),
                published,
                computed,
                Cell::Text(format!("{verdict:?}").to_lowercase()),
            ]);
        };
        if for_people && terms.len() > 1 && terms.iter().all(|term| term.verdict == Verdict::Match) {
            let sum = |side: fn(&Comparison) -> &str| {
                Cell::Count(terms.iter().filter_map(|term| side(term).parse::<BigUint>().ok()).sum())
            };
            push(
                format!("{}, {} terms summed", figure.name, grouped(terms.len())),
                sum(|term| &term.published),
                sum(|term| &term.computed),
                Verdict::Match,
            );
        } else {
            terms.iter().for_each(|term| {
                push(term.name.clone(), value(&term.published), value(&term.computed), term.verdict)
            });
        }
    }
    table
}
