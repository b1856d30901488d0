//! A bar for each route that `bench` timed, with a whisker from its fastest run to its slowest.

use svg::Document;
use svg::node::element::{Line, Rectangle, Text, Title};

use super::picture::printable;
use crate::audit::bench::Timing;
use crate::units::duration;

const LEFT: f64 = 230.0;
const SPAN: f64 = 430.0;
const TOP: f64 = 50.0;
const PITCH: f64 = 30.0;

pub(crate) fn svg(title: &str, timings: &[Timing]) -> String {
    let (width, height) = (LEFT + SPAN + 100.0, TOP + PITCH * timings.len() as f64 + 30.0);
    let slowest =
        timings.iter().flat_map(|timing| &timing.seconds).fold(1e-9, |most: f64, &seconds| most.max(seconds));
    let x = |seconds: f64| (LEFT + SPAN * seconds / slowest).round();
    let text = |text: String, x: f64, y: f64| Text::new(printable(&text)).set("x", x).set("y", y);
    let mut page = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("font-family", "sans-serif")
        .set("font-size", 13);
    page = page
        .add(Title::new(printable(title)))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"));
    page = page.add(text(title.into(), 16.0, 26.0).set("font-size", 15));
    for (row, timing) in timings.iter().enumerate() {
        let y = TOP + PITCH * row as f64;
        let (least, most) = (x(timing.seconds[0]), x(timing.seconds[timing.seconds.len() - 1]));
        let bar = Rectangle::new()
            .set("x", LEFT)
            .set("y", y)
            .set("width", x(timing.median()) - LEFT + 1.0)
            .set("height", 20);
        page = page.add(bar.set("fill", if timing.run.software_adapter { "#aaa" } else { "#56b4e9" }));
        page = page.add(
            Line::new()
                .set("x1", least)
                .set("x2", most)
                .set("y1", y + 10.0)
                .set("y2", y + 10.0)
                .set("stroke", "black"),
        );
        page = page.add(text(timing.label(), LEFT - 8.0, y + 15.0).set("text-anchor", "end"));
        page = page.add(text(duration(timing.median()), most + 8.0, y + 15.0));
    }
    let adapter = timings
        .iter()
        .find_map(|timing| timing.run.adapter.as_ref())
        .map_or(String::new(), |name| format!(" Adapter: {name}"));
    format!(
        "{}\n",
        page.add(
            text(format!("Median time after start-up; shorter is faster.{adapter}"), 16.0, height - 12.0)
                .set("fill", "#555")
        )
    )
}
