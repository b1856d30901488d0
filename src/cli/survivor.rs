//! `pegcount survivor`.

use std::path::PathBuf;

use serde_json::json;

use super::files::draw;
use super::output::{Format, OutputArgs};
use super::run::WorkArgs;
use super::stream;
use crate::board::Lattice;
use crate::error::{Error, Result};
use crate::games::survivor::Block;
use crate::report::text::scene::Scene;
use crate::units::{counted, grouped};

const MAX_DRAWN_SIDE: i32 = 60;

/// Sole survivor: reduce a block of stones to one, which ends where it began
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount survivor 4x4
  pegcount survivor 3x3 --count
  pegcount survivor 30x20 --format json")]
pub(super) struct Args {
    /// The block's width and height, such as 4x3; up to 25,000,000 stones
    #[arg(value_name = "WxH", allow_hyphen_values = true)]
    block: String,
    /// Also count all solutions; up to 16 stones
    #[arg(long)]
    count: bool,
    /// Animate the solution; sides up to 60
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    let block: Block = args.block.parse()?;
    if args.svg.is_some() && block.width.max(block.height) > MAX_DRAWN_SIDE {
        return Err(Error::input(format!("a picture holds sides up to {MAX_DRAWN_SIDE}; leave out --svg")));
    }
    let count = args.count.then(|| block.count(&args.work.options(&args.output))).transpose()?;
    let solution = block.solve()?;
    let survivor = solution.map(|solution| solution.survivor());
    let jumps = || solution.into_iter().flat_map(|solution| solution.jumps());

    let title = format!("Sole survivor, {block}");
    let mut lines = vec![match survivor {
        Some((x, y)) => {
            format!("Possible in {}: the stone on ({x},{y}) survives.", counted(block.stones() - 1, "jump"))
        }
        None => format!("Impossible: {}", reason(block)),
    }];
    lines.extend(count.as_ref().map(|count| format!("Solutions: {}", grouped(count))));
    let scene = || Scene::around(Lattice::Diagonal, block.cells().collect(), jumps().collect(), survivor);
    let drawn = draw(&args.svg, || scene().svg(&title, &lines));

    if args.output.format != Format::Json {
        return stream::lines(&format!("{title}\n{}\n", lines.join("\n")), jumps()).and(drawn);
    }
    let mut fields = json!({ "possible": survivor.is_some(), "survivor": survivor });
    if survivor.is_none() {
        fields["reason"] = reason(block).into();
    }
    if let Some(count) = count {
        fields["solutions"] = count.to_string().into();
    }
    let problem = json!({ "width": block.width, "height": block.height });
    stream::json(problem, fields, "jumps", jumps().map(stream::ends)).and(drawn)
}

fn reason(row: Block) -> &'static str {
    if row.stones() == 2 {
        "either jump leaves the last stone outside the block."
    } else {
        "the stones never leave their line. The first jump is outwards at one end, and leaves a stone beyond \
         two empty cells. The others cannot reach it: to advance two cells along a line takes infinitely many."
    }
}
