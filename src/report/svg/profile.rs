//! The level profile: each column against the pegs left, on a logarithmic scale.

use num_traits::ToPrimitive;
use svg::Document;
use svg::node::element::{Line, Polyline, Rectangle, Text, Title};

use super::picture::printable;
use crate::enumerate::{Column, Level};

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 420.0;
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 190.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = HEIGHT - 48.0;
/// Okabe and Ito's colours, which stay apart under colour blindness.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// Draws every column but the fingerprint. Zeros have no place on the scale, and leave a gap.
pub(crate) fn svg(title: &str, columns: &[Column], rows: &[Level]) -> String {
    let drawn = || columns.iter().enumerate().filter(|(_, column)| **column != Column::Fingerprint);
    let power = |row: &Level, at: usize| {
        row.figures[at].to_f64().filter(|&figure| figure > 0.0).map(|figure| figure.log10().min(308.0))
    };
    let decades = drawn()
        .flat_map(|(at, _)| rows.iter().filter_map(move |row| power(row, at)))
        .fold(1.0, f64::max)
        .ceil();
    let x = |row: &Level| LEFT + (RIGHT - LEFT) * row.jumps as f64 / (rows.len().max(2) - 1) as f64;
    let y = |power: f64| BOTTOM - (BOTTOM - TOP) * power / decades;
    let label = |text: String, x: f64, y: f64, anchor: &str| {
        Text::new(printable(&text)).set("x", x.round()).set("y", y.round()).set("text-anchor", anchor)
    };

    let mut page = Document::new()
        .set("viewBox", (0, 0, WIDTH, HEIGHT))
        .set("font-family", "sans-serif")
        .set("font-size", 13);
    page = page
        .add(Title::new(printable(title)))
        .add(Rectangle::new().set("width", WIDTH).set("height", HEIGHT).set("fill", "white"));
    page = page.add(label(title.into(), LEFT, 26.0, "start").set("font-size", 15));
    for decade in (0..=decades as usize).step_by(decades as usize / 13 + 1) {
        let height = y(decade as f64).round();
        page = page.add(
            Line::new()
                .set("x1", LEFT)
                .set("x2", RIGHT)
                .set("y1", height)
                .set("y2", height)
                .set("stroke", "#ddd"),
        );
        let raised: String = decade
            .to_string()
            .bytes()
            .filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0')))
            .collect();
        page = page.add(label(format!("10{raised}"), LEFT - 8.0, height + 4.0, "end"));
    }
    for row in rows.iter().step_by(rows.len() / 16 + 1) {
        page = page.add(label(row.pegs.to_string(), x(row), BOTTOM + 18.0, "middle"));
    }
    page = page.add(label("pegs".into(), (LEFT + RIGHT) / 2.0, BOTTOM + 38.0, "middle"));
    for (place, ((at, column), colour)) in drawn().zip(COLOURS.iter().cycle()).enumerate() {
        for stretch in rows.split(|row| power(row, at).is_none()).filter(|stretch| !stretch.is_empty()) {
            // The first point is doubled so that a stretch of one shows as a dot.
            let points = stretch[..1]
                .iter()
                .chain(stretch)
                .filter_map(|row| Some(format!("{:.1},{:.1}", x(row), y(power(row, at)?))));
            let line =
                Polyline::new().set("points", points.collect::<Vec<_>>().join(" ")).set("fill", "none");
            page =
                page.add(line.set("stroke", *colour).set("stroke-width", 2.5).set("stroke-linecap", "round"));
        }
        page = page.add(
            label(column.name().replace('_', " "), RIGHT + 16.0, TOP + 4.0 + 20.0 * place as f64, "start")
                .set("fill", *colour),
        );
    }
    format!("{page}\n")
}
