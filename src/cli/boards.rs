//! `pegcount boards`.

use super::output::{Format, OutputArgs};
use crate::board::catalogue::LISTING;
use crate::report::text::table::{Cell, Table};
use crate::{Problem, Result};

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
    for &(name, example, description) in LISTING {
        let problem = Problem::named(example)?;
        let board = problem.board();
        let holes = Cell::Number(board.hole_count() as u64);
        table.push([
            Cell::text(name),
            Cell::text(example),
            holes,
            Cell::text(board.lattice()),
            Cell::text(description),
        ]);
    }
    args.output.listing("boards", &table)
}
