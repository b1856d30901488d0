//! `pegcount verify`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use num_bigint::BigUint;

use super::fault::BreakArgs;
use super::output::{Format, OutputArgs, print};
use crate::audit::figures;
use crate::audit::recompute::{self, Recomputed};
use crate::audit::verify::{Comparison, Verdict};
use crate::error::{Error, Result};
use crate::formats::values;
use crate::report::text::progress;
use crate::report::text::table::{Cell, Table, cells};
use crate::runtime::{Backend, Context, Options};
use crate::units::{counted, grouped};

/// Recompute the published figures and compare them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount verify --only \"Triangle 5\"
  pegcount verify --only A112738
  pegcount verify --full --list
  pegcount verify --backend gpu --format csv
  pegcount verify --full")]
pub(super) struct Args {
    /// Add the long ones, and both methods on both back ends
    #[arg(long)]
    full: bool,
    /// Only the figures whose name or source contains this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// List the figures and the commands that compute them, and compute none
    #[arg(long)]
    list: bool,
    /// Which processor enumerates
    #[arg(long, value_enum, default_value = "auto")]
    backend: Backend,
    /// An index from `pegcount devices`, or part of a name; implies --backend gpu
    #[arg(long, value_name = "N|NAME")]
    device: Option<String>,
    /// Read the figures from this folder, laid out like results/published [default: the built-in ones]
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    /// Stop after this long, with the figures so far, and fail
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    fault: BreakArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let options =
        Options { backend: args.backend, device: args.device, ..args.output.options(args.time_limit) }
            .with(args.fault.tuning());
    let context = Context::unchecked(&options)?;
    let figures =
        figures::matching(figures::load(args.figures.as_deref())?, args.only.as_deref(), args.full)?;
    if args.list {
        let mut table = Table::new(["name", "source", "tier", "terms", "command"]);
        for figure in &figures {
            let tier = format!("{:?}", figure.tier).to_lowercase();
            table.push(cells![&*figure.name, &*figure.source, tier, figure.terms.len(), &*figure.command]);
        }
        return args.output.listing("figures", &table);
    }
    let figures = recompute::runnable(figures, &context)?;
    let results = recompute::recompute(&figures, &context, &progress::note);
    for adapter in BTreeSet::from_iter(results.iter().flat_map(|result| &result.adapter)) {
        context.note(&format!("the figures marked gpu were computed on {adapter}"));
    }
    if (options.backend == Backend::Gpu || options.device.is_some())
        && results.iter().all(|result| result.adapter.is_none())
    {
        context.note("no kernel computed any of these figures, so they say nothing about a GPU");
    }
    let count = |verdict: Verdict| {
        results.iter().flat_map(|result| &result.terms).filter(|term| term.verdict == verdict).count()
    };
    let [matches, errata, mismatches] = [Verdict::Match, Verdict::Erratum, Verdict::Mismatch].map(count);
    let printed = match args.output.format {
        Format::Table => print(&format!(
            "{}\nmatch: {matches}; erratum: {errata}; mismatch: {mismatches}\n",
            table(&results, true).text()
        )),
        _ => args.output.listing("figures", &table(&results, false)),
    };
    let is_wrong = |result: &Recomputed| {
        !result.has_failed && result.terms.iter().any(|term| term.verdict == Verdict::Mismatch)
    };
    if results.iter().any(is_wrong) {
        return Err(Error::check(format!(
            "{} did not match; trust no count from this build on this machine",
            counted(mismatches, "figure")
        )));
    }
    if mismatches > 0 {
        let figures = counted(mismatches, "figure");
        return Err(Error::check(format!("{figures} could not be computed; the commands' errors are above")));
    }
    if results.len() < figures.len() {
        return Err(context.deadline.stopped(&format!(
            " with {} of {} checked",
            results.len(),
            counted(figures.len(), "figure")
        )));
    }
    printed
}

/// For people, digits are grouped, and a sequence that matches throughout takes one line.
fn table(results: &[Recomputed], for_people: bool) -> Table {
    let mut table = Table::new(["name", "source", "published", "computed", "verdict", "ran_on"]);
    let value = |text: &str| text.parse().map_or_else(|_| text.into(), Cell::Count);
    for Recomputed { figure, terms, adapter, has_failed } in results {
        let mut push = |name: String, published: Cell, computed: Cell, verdict: Verdict| {
            table.push(cells![
                name,
                &*figure.source,
                published,
                computed,
                format!("{verdict:?}").to_lowercase(),
                (!has_failed).then_some(if adapter.is_some() { "gpu" } else { "cpu" })
            ]);
        };
        if for_people && terms.len() > 1 && terms.iter().all(|term| term.verdict == Verdict::Match) {
            let sum = |side: fn(&Comparison) -> &str| {
                Cell::Count(terms.iter().filter_map(|term| side(term).parse::<BigUint>().ok()).sum())
            };
            let name = format!("{}, {} terms summed", figure.name, grouped(terms.len()));
            push(name, sum(|term| &term.published), sum(|term| &term.computed), Verdict::Match);
        } else {
            terms.iter().for_each(|term| {
                push(term.name.clone(), value(&term.published), value(&term.computed), term.verdict)
            });
        }
    }
    table
}
