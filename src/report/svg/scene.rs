//! A scene as a picture, still or animated.

use std::collections::BTreeMap;

use svg::node::element::{Animate, Circle, Group, Line, Rectangle, SVG, Text};

use super::picture::{INK, PEG, page};
use crate::board::Lattice;
use crate::games::Point;
use crate::report::text::scene::{Scene, column};

const HERO: &str = "#c2412d";
const HOME_GROUND: &str = "#efdfc0";
const DOT: &str = "#b59c6e";
/// The most that a picture measures across, and that neighbouring cells are apart.
const WIDTH: f64 = 840.0;
const PITCH: f64 = 36.0;
const SECONDS_A_JUMP: f64 = 0.7;
const LONGEST_SECONDS: f64 = 75.0;

/// Where a piece is at the start and after each of its jumps, and when it goes. Times are in jumps.
struct Track {
    stops: Vec<(usize, Point)>,
    taken: Option<usize>,
}

impl Scene {
    fn cells(&self) -> impl Iterator<Item = Point> {
        self.rows.clone().flat_map(move |y| self.columns.clone().filter_map(move |half| self.cell(half, y)))
    }

    fn pitch(&self) -> f64 {
        let cells = (self.columns.clone().count() / 2).max(self.rows.clone().count());
        (WIDTH / cells as f64).floor().clamp(4.0, PITCH)
    }

    fn place(&self, cell: Point) -> (f64, f64) {
        let rise = if self.lattice == Lattice::Triangular { 0.875 } else { 1.0 };
        let across = f64::from(column(self.lattice, cell) - self.columns.start()) / 2.0;
        ((across + 0.5) * self.pitch(), (f64::from(self.rows.end() - cell.1) * rise + 0.5) * self.pitch())
    }

    fn disc(&self, cell: Point, radius: f64, fill: &str) -> Circle {
        let (x, y) = self.place(cell);
        Circle::new()
            .set("cx", x)
            .set("cy", y)
            .set("r", (radius * self.pitch() * 8.0).round() / 8.0)
            .set("fill", fill)
    }

    /// A whole SVG file that plays the jumps over and over. A viewer that cannot animate shows the start.
    pub fn svg(&self, title: &str, caption: &[String]) -> String {
        let dots = self.cells().fold(Group::new(), |group, cell| group.add(self.disc(cell, 0.07, DOT)));
        let pieces = self.tracks().iter().fold(Group::new(), |group, track| group.add(self.piece(track)));
        self.framed(Group::new().add(dots).add(pieces), title, caption)
    }

    /// A whole SVG file with a few characters on each cell.
    pub fn labelled(&self, title: &str, caption: &[String], label: impl Fn(Point) -> String) -> String {
        let group =
            Group::new().set("text-anchor", "middle").set("font-size", self.pitch() * 0.375).set("fill", INK);
        let labels = self.cells().fold(group, |group, cell| {
            let (x, y) = self.place(cell);
            group.add(Text::new(label(cell)).set("x", x).set("y", y + self.pitch() / 8.0))
        });
        self.framed(labels, title, caption)
    }

    fn framed(&self, body: Group, title: &str, caption: &[String]) -> String {
        let width = (f64::from(self.columns.end() - self.columns.start()) / 2.0 + 1.0) * self.pitch();
        let height = self.place((0, *self.rows.start())).1 + self.pitch() / 2.0;
        // An inner document clips the pieces that come and go.
        let mut view = SVG::new().set("width", width).set("height", height);
        if self.front_line {
            let y = self.place((0, 0)).1.midpoint(self.place((0, 1)).1);
            let ground = Rectangle::new().set("y", y).set("width", width).set("height", height - y);
            let line = Line::new().set("x2", width).set("y1", y).set("y2", y).set("stroke", INK);
            view = view.add(ground.set("fill", HOME_GROUND)).add(line);
        }
        if let Some(goal) = self.goal {
            view = view.add(self.disc(goal, 0.45, "none").set("stroke", HERO).set("stroke-width", 2));
        }
        page(title, Group::new().add(view.add(body)), (width, height + 12.0), caption)
    }

    fn tracks(&self) -> Vec<Track> {
        let mut tracks: Vec<Track> =
            self.start.iter().map(|&cell| Track { stops: vec![(0, cell)], taken: None }).collect();
        let mut standing: BTreeMap<Point, usize> = self.start.iter().copied().zip(0..).collect();
        for (jump, time) in self.jumps.iter().zip(1..) {
            let jumper = standing.remove(&jump.from).unwrap_or_else(|| {
                tracks.push(Track { stops: vec![(0, jump.from)], taken: None });
                tracks.len() - 1
            });
            tracks[jumper].stops.extend([(time, jump.from), (time + 1, jump.to)]);
            standing.insert(jump.to, jumper);
            if let Some(taken) = standing.remove(&jump.over()) {
                tracks[taken].taken = Some(time);
            }
        }
        tracks
    }

    fn piece(&self, track: &Track) -> Circle {
        let home = track.stops[0].1;
        let mut piece =
            self.disc(home, 0.34, if !self.front_line && Some(home) == self.goal { HERO } else { PEG });
        // The first and the last position are each held for a while.
        let jumps = self.jumps.len() as f64;
        let pause = 1.0 + jumps / 20.0;
        let length = jumps + 3.0 * pause;
        let animate = |attribute: &str, mut frames: Vec<(f64, f64)>| {
            let times =
                frames.iter().skip(1).map(|(time, _)| format!("{:.6};", (time - 1.0 + pause) / length));
            let times = format!("0;{}1", times.collect::<String>());
            frames.extend(frames.last().copied());
            Animate::new()
                .set("attributeName", attribute)
                .set("keyTimes", times)
                .set(
                    "values",
                    frames.iter().map(|(_, value)| value.to_string()).collect::<Vec<_>>().join(";"),
                )
                .set("dur", format!("{:.1}s", (length * SECONDS_A_JUMP).min(LONGEST_SECONDS)))
                .set("repeatCount", "indefinite")
        };
        if track.stops.len() > 1 {
            let stops = || track.stops.iter().map(|&(time, cell)| (time as f64, self.place(cell)));
            piece = piece.add(animate("cx", stops().map(|(time, (x, _))| (time, x)).collect()));
            piece = piece.add(animate("cy", stops().map(|(time, (_, y))| (time, y)).collect()));
        }
        if let Some(time) = track.taken {
            piece = piece.add(animate(
                "opacity",
                vec![(0.0, 1.0), (time as f64 + 0.5, 1.0), (time as f64 + 1.0, 0.0)],
            ));
        }
        piece
    }
}
