//! `pegcount pennies`.

use std::path::PathBuf;

use serde_json::json;

use super::files::draw;
use super::output::{Format, OutputArgs};
use super::stream;
use crate::error::Result;
use crate::games::pennies::{self, Answer, Move, Obstacle, Remainder, Stacks, Strip};
use crate::report::svg::strip;
use crate::units::counted;

/// Nuclear pennies: decide whether splits and fuses turn one configuration into another
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount pennies 7 1
  pegcount pennies 7 2
  pegcount pennies 6 0 --two-way
  pegcount pennies 7x1000 1x1000 --format json")]
pub(super) struct Args {
    /// The squares that hold pennies, such as 0,2,2; 7x1000 is a stack of 1000 on square 7
    #[arg(allow_hyphen_values = true)]
    from: String,
    /// The squares that should hold them
    #[arg(allow_hyphen_values = true)]
    to: String,
    /// Let the strip run on to the left of square 0
    #[arg(long)]
    two_way: bool,
    /// Draw the strip after each move
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Split(i32),
    Fuse(i32),
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    let (from, to): (Stacks, Stacks) = (args.from.parse()?, args.to.parse()?);
    let answer = pennies::solve(&from, &to, if args.two_way { Strip::TwoWay } else { Strip::OneWay })?;
    let (route, verdict) = match &answer {
        Answer::Possible(route) => (Some(route), length(route)),
        Answer::Impossible(obstacle) => (None, format!("Impossible: {}", reason(*obstacle, &from, &to))),
    };
    let moves = route.map(|route| &route.moves[..]);
    let [before, after] = [&from, &to].map(Remainder::of);
    let title =
        format!("Nuclear pennies, {from} to {to}{}", if args.two_way { ", on a two-way strip" } else { "" });
    let lines = [format!("Modulo x^2 - x + 1, the start is {before} and the finish is {after}."), verdict];
    let picture = args.svg.as_ref().map(|_| strip::svg(&from, &to, moves, &title, &lines)).transpose()?;
    let drawn = draw(&args.svg, || picture.unwrap_or_default());

    let moves = moves.unwrap_or_default().iter();
    if args.output.format != Format::Json {
        return stream::lines(&format!("{title}\n{}\n", lines.join("\n")), moves).and(drawn);
    }
    let ways = route.and_then(|route| route.shortest_ways.as_ref());
    let mut fields = json!({
        "possible": route.is_some(),
        "invariant": { "from": coefficients(before), "to": coefficients(after) },
        "shortest": ways.is_some(),
    });
    if let Some(ways) = ways {
        fields["shortest_ways"] = ways.to_string().into();
    }
    if let Answer::Impossible(obstacle) = answer {
        fields["reason"] = reason(obstacle, &from, &to).into();
    }
    let problem = json!({ "from": from.to_string(), "to": to.to_string(), "two_way": args.two_way });
    let written = moves.map(|&step| match step {
        Move::Split(square) => Written::Split(square),
        Move::Fuse(square) => Written::Fuse(square),
    });
    stream::json(problem, fields, "moves", written).and(drawn)
}

/// With at most 10^12 pennies, these are exact as JSON numbers.
fn coefficients(remainder: Remainder) -> [i64; 2] {
    [remainder.constant, remainder.linear]
}

fn length(route: &pennies::Route) -> String {
    let moves = counted(route.moves.len(), "move");
    match &route.shortest_ways {
        Some(ways) => format!("Possible in {moves} and no fewer, in {}.", counted(ways, "shortest way")),
        None => format!("Possible in {moves}. This sequence was constructed, and may not be the shortest."),
    }
}

fn reason(obstacle: Obstacle, from: &Stacks, to: &Stacks) -> String {
    let stuck = |stacks: &Stacks, name: &str, so: &str| match stacks.squares().next() {
        Some(_) => {
            format!("the {name} has all its pennies on square 0, where none can split or fuse, so {so}.")
        }
        None => format!("the {name} has no pennies, so {so}."),
    };
    match obstacle {
        Obstacle::Invariant if from.squares().count() == 1 && to.squares().count() == 1 => {
            "no move changes the invariant. A single pile moves only by a multiple of six squares, and keeps its size.".into()
        }
        Obstacle::Invariant => "no move changes the invariant.".into(),
        Obstacle::StuckStart => stuck(from, "start", "no move leaves it"),
        Obstacle::StuckFinish => stuck(to, "finish", "no move leads to it"),
    }
}
