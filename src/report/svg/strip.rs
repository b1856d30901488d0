//! Nuclear pennies as a picture: the strip once for each configuration, from the top down.

use svg::node::element::{Circle, Group, Rectangle, Text};

use super::picture::{INK, page};
use crate::error::{Error, Result};
use crate::games::pennies::{Move, Stacks};

const MAX_MOVES: usize = 500;
const MAX_SQUARES: i32 = 200;
const SIDE: f64 = 26.0;
/// Room for the name of a move.
const LABELS: f64 = 96.0;
const SQUARE: &str = "#efdfc0";
const COPPER: &str = "#a4501e";

/// A whole SVG file with a row for the start and after each move. Without moves, it sets `to` under `from`.
pub(crate) fn svg(
    from: &Stacks,
    to: &Stacks,
    moves: Option<&[Move]>,
    title: &str,
    caption: &[String],
) -> Result<String> {
    let refusal = || {
        Error::input(format!(
            "a picture holds {MAX_MOVES} moves on {MAX_SQUARES} squares at most; leave out --svg"
        ))
    };
    let mut rows = vec![("start".to_string(), from.clone())];
    match moves {
        Some(moves) if moves.len() > MAX_MOVES => return Err(refusal()),
        Some(moves) => rows.extend(moves.iter().scan(from.clone(), |stacks, &step| {
            stacks.play(step);
            Some((step.to_string(), stacks.clone()))
        })),
        None => rows.push(("wanted".into(), to.clone())),
    }
    let squares = || rows.iter().flat_map(|(_, stacks)| stacks.squares());
    let (first, last) = (squares().min().unwrap_or(0), squares().max().unwrap_or(0));
    if last - first >= MAX_SQUARES {
        return Err(refusal());
    }

    let left = |square: i32| LABELS + f64::from(square - first) * SIDE;
    let number = |text: String, square: i32, y: f64| {
        let size = 38 / text.len().max(3);
        Text::new(text)
            .set("x", left(square) + SIDE / 2.0)
            .set("y", y)
            .set("font-size", size)
            .set("text-anchor", "middle")
    };
    let mut body = Group::new().set("fill", INK);
    for square in first..=last {
        let lane = Rectangle::new().set("x", left(square) + 1.0).set("y", SIDE).set("width", SIDE - 2.0);
        body = body.add(lane.set("height", rows.len() as f64 * SIDE).set("fill", SQUARE));
        body = body.add(number(square.to_string(), square, SIDE - 6.0));
    }
    for ((name, stacks), row) in rows.iter().zip(1..) {
        let y = (f64::from(row) + 0.5) * SIDE;
        body = body.add(Text::new(name).set("y", y + 4.0).set("font-size", 13));
        for (square, pennies) in stacks.piles() {
            body = body.add(
                Circle::new()
                    .set("cx", left(square) + SIDE / 2.0)
                    .set("cy", y)
                    .set("r", 11)
                    .set("fill", COPPER),
            );
            if pennies > 1 {
                body = body.add(number(pennies.to_string(), square, y + 4.0).set("fill", "white"));
            }
        }
    }
    Ok(page(title, body, (left(last + 1), (rows.len() as f64 + 1.5) * SIDE), caption))
}
