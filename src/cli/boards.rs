//! `pegcount boards`.

use super::output::{Format, OutputArgs};
use crate::board::{Family, Problem};
use crate::error::Result;
use crate::report::text::table::{Table, cells};

/// List the named boards, families and start patterns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount boards
  pegcount boards --format csv")]
pub(super) struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    let mut table = Table::new(["name", "example", "holes", "lattice", "description"]);
    for &Family { name, example, description } in Family::ALL {
        let problem = Problem::named(example)?;
        let board = problem.board();
        table.push(cells![name, example, board.hole_count(), board.lattice().to_string(), description]);
    }
    args.output.listing("boards", &table)
}
