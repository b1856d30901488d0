//! `pegcount boards`.

use super::output::{Format, OutputArgs};
use crate::board::Problem;
use crate::error::Result;
use crate::report::text::table::{Table, cells};

/// Each name, an instance of it, and what it is.
const LISTING: &[(&str, &str, &str)] = &[
    ("english", "english", "the standard cross, cross:2,2,2,2"),
    ("french", "french", "the cross with its inner corners filled; also european"),
    ("asymmetric", "asymmetric", "cross:3,3,2,2"),
    ("diamond", "diamond", "a square on its corner, diamond:5"),
    ("wiegleb", "wiegleb", "Wiegleb's board, cross:3,3,3,3; also german"),
    ("hoppers", "hoppers", "the pond of Hoppers, with jumps of its own"),
    ("triangle:SIDE", "triangle:5", "a triangle, vacant at the apex"),
    ("hexagon:SIDE", "hexagon:3", "a hexagon on the triangular lattice"),
    ("diamond:SIDE", "diamond:4", "a square on its corner"),
    ("rhombus:SIDE", "rhombus:5", "on the triangular lattice; with an even side it needs --vacate"),
    ("rectangle:COLUMNSxROWS", "rectangle:6x6", "a rectangle; with an even side it needs --vacate"),
    ("cross:UP,RIGHT,DOWN,LEFT", "cross:1,2,1,2", "arms three wide on a 3x3 core"),
    ("graph6:GRAPH", "graph6:IheA@GUAo", "any graph, with holes named from 0; it needs --vacate"),
    ("english:cross", "english:cross", "a start pattern"),
    ("english:plus", "english:plus", "a start pattern"),
    ("english:fireplace", "english:fireplace", "a start pattern"),
    ("english:pyramid", "english:pyramid", "a start pattern"),
    ("english:arrow", "english:arrow", "a start pattern"),
    ("english:diamond", "english:diamond", "a start pattern"),
];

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
        table.push(cells![name, example, board.hole_count(), board.lattice().to_string(), description]);
    }
    args.output.listing("boards", &table)
}
