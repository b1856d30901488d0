//! `pegcount crosses`.

use std::path::PathBuf;
use std::time::Duration;

use super::files::require_writable;
use super::output::{Format, OutputArgs, print};
use crate::check::certificate::Argument;
use crate::error::{Error, Result};
use crate::formats::values;
use crate::questions::crosses::{MAX_ARM, Settled, classify_all};
use crate::report::text::explanation::wrap;
use crate::report::text::table::{Cell, Table, cells};
use crate::search::crosses::Arms;
use crate::store::write_file;

/// Settle every cross, played from its centre back to it, by a replayed solution or a checked proof
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount crosses --max-arm 2
  pegcount crosses --max-arm 4 --moves --format csv
  pegcount crosses --max-arm 3 --certificates proofs")]
pub(super) struct Args {
    /// The longest arm
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_ARM)))]
    max_arm: u32,
    /// Add a column with each solution
    #[arg(long)]
    moves: bool,
    /// Also write each cross's certificate to this directory, for `prove --check`
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    /// Stop after this long, and fail
    #[arg(long, value_name = "SECONDS", value_parser = values::parse_seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    output: OutputArgs,
}

const COLUMNS: [&str; 10] =
    ["up", "right", "down", "left", "holes", "solvable", "proof", "fewest_pegs", "base", "packages"];

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    if let Some(directory) = &args.certificates {
        std::fs::create_dir_all(directory).map_err(Error::io("create", directory))?;
        require_writable(&directory.join("cross-0-0-0-0.json"))?;
    }
    let (rows, stopped) =
        classify_all(args.max_arm, &args.output.options(args.time_limit), |cross| Ok(row(&args, cross)))?;
    let total = rows.len();
    let outcome = stopped.map_or(Ok(()), Err);
    if total == 0 {
        return outcome;
    }
    let mut table = Table::new(COLUMNS.into_iter().chain(args.moves.then_some("moves")));
    let mut impossible: Vec<Arms> = Vec::new();
    let mut written = Ok(());
    for (arms, solvable, row, saved) in rows {
        written = written.and(saved);
        table.push(row);
        impossible.extend((solvable == Some(false)).then_some(arms));
    }
    if outcome.is_err() {
        table.mark_incomplete();
    }
    args.output.listing("crosses", &table)?;
    if args.output.format == Format::Table && outcome.is_ok() {
        let others: Vec<String> =
            impossible.iter().filter(|arms| !arms.is_strip()).map(|arms| format!(", ({arms})")).collect();
        let strips = impossible.len() - others.len();
        print(&format!(
            "\n{}",
            wrap(&format!(
                "Impossible, {} of {total}: the strips (0,m,0,n), of which there are {strips} here{}. On a \
                 strip every jump that touches an outer row must land in one, and both start full, so they \
                 stay full whatever its length.",
                impossible.len(),
                others.concat()
            ))
        ))?;
    }
    written.and(outcome)
}

/// A cross's arms, its verdict, its row of the table, and whether its certificate could be written.
fn row(args: &Args, cross: Settled) -> (Arms, Option<bool>, Vec<Cell>, Result<()>) {
    let Settled { arms, certificate, recipe, fewest_pegs } = cross;
    let written = args.certificates.as_ref().map_or(Ok(()), |directory| {
        let name = format!("cross-{}.json", arms.to_string().replace(',', "-"));
        write_file(&directory.join(name), format!("{}\n", certificate.json()).as_bytes())
    });
    let solvable = certificate.verdict.solvable();
    let ([up, right, down, left], kind) = (arms.0, certificate.proof.as_ref().map(Argument::kind));
    let (base, packages) =
        recipe.map(|recipe| (recipe.base().to_string().replace(',', " "), recipe.packages())).unzip();
    let mut row = cells![up, right, down, left, arms.holes(), solvable, kind, fewest_pegs, base, packages];
    if let Some(Argument::Solution { moves }) = certificate.proof.filter(|_| args.moves) {
        row.push(Cell::Text(moves.join(" ")));
    }
    (arms, solvable, row, written)
}
