//! Boards as SVG: the shared layout, a position, and a board with a colour and a label on each hole.

use svg::Document;
use svg::node::element::{Circle, Group, Path, Rectangle, Text, Title};

use crate::board::listed::Point;
use crate::board::{Board, Cell, Finish, Hole, Jump, Lattice, Notation, Problem, Style};
use crate::report::layout;
use crate::report::text::explanation::wrapping;

/// The distance between neighbouring holes.
pub(super) const PITCH: f64 = 40.0;
pub(super) const PEG_RADIUS: f64 = 13.0;
pub(super) const MARGIN: f64 = 16.0;
pub(super) const LINE_HEIGHT: f64 = 20.0;
pub(super) const INK: &str = "#26221c";
pub(super) const PEG: &str = "#1f4e8c";
pub(super) const GOAL: &str = "#1b8a4b";
pub(super) const LOSING: &str = "#b3372a";
pub(super) const SURVIVOR: &str = "#c0182c";
const WOOD: &str = "#efdfc0";
const SOCKET: &str = "#b59c6e";
pub(super) const FAINT_INK: &str = "#6f675a";
/// A generous mean width of a letter of a caption, since SVG cannot wrap text itself.
const LETTER_WIDTH: f64 = 7.6;

/// Where a board's holes lie on the page. Triangular boards are drawn with equal angles.
pub(super) struct Layout<'a> {
    board: &'a Board,
    notation: Notation,
    origin: (f64, f64),
    /// Those of a board on no lattice, in pitches.
    places: Vec<Point>,
    pub width: f64,
    pub height: f64,
}

impl<'a> Layout<'a> {
    pub fn new((board, notation): (&'a Board, Notation)) -> Self {
        // Each hole of such a board has its name beside it, so they stand further apart.
        let places = if board.is_listed() { layout::places(board) } else { Vec::new() };
        let places = places.into_iter().map(|place| place.map(|axis| 1.25 * axis)).collect();
        let mut layout = Self { board, notation, origin: (0.0, 0.0), places, width: 0.0, height: 0.0 };
        let centres: Vec<_> = board.holes().map(|hole| layout.centre(hole)).collect();
        let left = centres.iter().map(|centre| centre.0).fold(f64::MAX, f64::min);
        let (right, bottom) = centres.iter().fold((f64::MIN, 0f64), |(x, y), c| (x.max(c.0), y.max(c.1)));
        // A row and a column of room for the coordinates.
        layout.origin = (1.25 * PITCH - left, 1.25 * PITCH);
        layout.width = (right - left + 2.0 * PITCH).ceil();
        layout.height = (bottom + 2.0 * PITCH).ceil();
        layout
    }

    fn place(&self, cell: Cell) -> (f64, f64) {
        let [x, y] = layout::on_lattice(self.board.lattice(), cell);
        (self.origin.0 + x * PITCH, self.origin.1 + y * PITCH)
    }

    pub fn centre(&self, hole: Hole) -> (f64, f64) {
        match self.places.get(hole.index()) {
            Some([x, y]) => (self.origin.0 + (x * PITCH).round(), self.origin.1 + (y * PITCH).round()),
            None => self.place(self.board.cell(hole)),
        }
    }

    /// The outline of a jump's arrow, as the data of a path. It passes through the jumped hole, and stops short of its end
    /// by a share of its last step.
    pub fn arrow(&self, jump: Jump, short: f64) -> String {
        let [from, (x, y), (u, v)] = [jump.from, jump.over, jump.to].map(|hole| self.centre(hole));
        let to = (u - (u - x) * short, v - (v - y) * short);
        match self.board.is_listed() {
            true => format!("M{} {}L{x} {y}{}", from.0, from.1, arrow((x, y), to)),
            false => arrow(from, to),
        }
    }

    /// An arrow for each of some jumps from one position. Dashes tell kinds of them apart without their colours.
    pub fn choices(&self, jumps: &[Jump], colour: &str, dashes: &str) -> Group {
        // Several may end in one hole.
        let data = String::from_iter(jumps.iter().map(|&jump| self.arrow(jump, 0.2)));
        let stroke = |colour: &str, width: u8| {
            Path::new().set("d", data.as_str()).set("stroke", colour).set("stroke-width", width)
        };
        let arrows = Group::new().set("fill", "none").set("stroke-linecap", "round");
        arrows.add(stroke("white", 6)).add(stroke(colour, 3).set("stroke-dasharray", dashes))
    }

    pub fn disc(&self, hole: Hole, radius: f64, fill: &str) -> Circle {
        let (x, y) = self.centre(hole);
        Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill)
    }

    /// The board with no pegs: the wood, the lines along which pegs jump, the holes and the coordinates.
    pub fn empty_board(&self) -> Group {
        let at = |hole: Hole| {
            let (x, y) = self.centre(hole);
            format!("{x} {y}")
        };
        let dots = String::from_iter(self.board.holes().map(|hole| format!("M{}h0", at(hole))));
        let lines = String::from_iter(
            layout::links(self.board).into_iter().map(|[one, other]| format!("M{}L{}", at(one), at(other))),
        );
        let stroke = |data: &str, colour: &str, width: f64| {
            Path::new()
                .set("d", data)
                .set("stroke", colour)
                .set("stroke-width", width)
                .set("stroke-linecap", "round")
        };
        // Strokes this wide merge into one slab.
        Group::new()
            .add(stroke(&format!("{dots}{lines}"), WOOD, PITCH + 4.0))
            .add(stroke(&lines, SOCKET, 0.6))
            .add(stroke(&dots, SOCKET, 10.0))
            .add(if self.board.is_listed() { self.names() } else { self.coordinates() })
    }

    /// The board, with a ring round each hole of the finish.
    pub fn board_with(&self, finish: &Finish) -> Group {
        let Finish::Exactly(finish) = finish else { return self.empty_board() };
        let rings = Group::new().set("class", "finish").set("stroke", GOAL).set("stroke-width", 2.5);
        self.empty_board()
            .add(finish.pegs().fold(rings, |rings, hole| rings.add(self.disc(hole, 17.0, "none"))))
    }

    /// Each hole's name, above it, where no peg hides it.
    fn names(&self) -> Group {
        let group = Group::new().set("fill", INK).set("font-size", 10).set("text-anchor", "middle");
        self.board.holes().fold(group, |group, hole| {
            let ((x, y), name) = (self.centre(hole), printable(&self.notation.hole(self.board, hole)));
            group.add(Text::new(name).set("x", x).set("y", y - 20.0))
        })
    }

    fn coordinates(&self) -> Group {
        let (columns, rows) = self.board.extent();
        let (mut tops, mut lefts) = (vec![None; columns as usize], vec![None; rows as usize]);
        // Slanting columns are named where they begin; upright ones along the edge of the page.
        let slanted = i32::from(self.board.lattice() == Lattice::Triangular);
        for (x, y) in self.board.holes().map(|hole| self.board.cell(hole)) {
            tops[x as usize].get_or_insert((self.notation.column_label(x), (x, y * slanted - 1)));
            lefts[y as usize].get_or_insert((self.notation.row_label(y), (x * slanted - 1, y)));
        }
        let group = Group::new().set("fill", FAINT_INK).set("font-size", 13).set("text-anchor", "middle");
        let group = tops.into_iter().chain(lefts).flatten().fold(group, |group, (name, cell)| {
            let (x, y) = self.place(cell);
            group.add(Text::new(name).set("x", x).set("y", y + 5.0))
        });
        // Holes that are written as numbers have theirs beside them, where no peg hides it.
        self.board.holes().filter(|_| self.notation.style == Style::Numbers).fold(group, |group, hole| {
            let ((x, y), number) = (self.centre(hole), Text::new(self.notation.hole(self.board, hole)));
            group.add(number.set("x", x - 15.0).set("y", y - 11.0).set("font-size", 9))
        })
    }

    pub fn labels(&self, look: impl Fn(Hole) -> Look) -> Group {
        self.board.holes().fold(Group::new().set("text-anchor", "middle"), |group, hole| {
            let (Look { fill, label, ringed }, (x, y)) = (look(hole), self.centre(hole));
            let size = 45 / label.chars().count().max(3);
            let (stroke, width) = if ringed { (INK, 3) } else { (SOCKET, 1) };
            let text = Text::new(printable(&label)).set("font-size", size).set("fill", INK);
            group
                .add(self.disc(hole, 16.0, &fill).set("stroke", stroke).set("stroke-width", width))
                .add(text.set("x", x).set("y", y + (size / 3) as f64))
        })
    }

    /// The pegs of a problem's start. A survivor is red, and has a white dot.
    pub fn pegs(&self, problem: &Problem) -> Group {
        let pegs = problem
            .start()
            .pegs()
            .fold(Group::new(), |group, hole| group.add(self.disc(hole, PEG_RADIUS, PEG)));
        problem.survivor().into_iter().fold(pegs, |pegs, hole| {
            pegs.add(self.disc(hole, PEG_RADIUS, SURVIVOR)).add(self.disc(hole, 4.0, "white"))
        })
    }
}

/// Text that XML can hold. The `svg` crate escapes markup, but passes control characters on.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Breaks text at blanks into lines that fit `width`, and within a word that is longer than a line.
pub(super) fn wrapped(text: &str, width: f64) -> Vec<String> {
    let letters = (width / LETTER_WIDTH).max(8.0) as usize;
    textwrap::wrap(&printable(text), wrapping(letters)).into_iter().map(String::from).collect()
}

/// A whole SVG file: `body`, of the size given, centred under `title` and above the paragraphs of `caption`.
pub(super) fn page(title: &str, body: Group, (width, height): (f64, f64), caption: &[String]) -> String {
    let inner = width.max(400.0);
    let heading = wrapped(title, inner * 0.92);
    let notes: Vec<String> = caption.iter().flat_map(|paragraph| wrapped(paragraph, inner)).collect();
    let top = MARGIN + heading.len() as f64 * LINE_HEIGHT;
    let size = (inner + 2.0 * MARGIN, top + height + notes.len() as f64 * LINE_HEIGHT + MARGIN);
    let paragraph = |lines: Vec<String>, top: f64| {
        lines.into_iter().zip(0..).fold(Group::new().set("fill", INK), |group, (line, row)| {
            group.add(Text::new(line).set("x", MARGIN).set("y", top + 14.0 + f64::from(row) * LINE_HEIGHT))
        })
    };
    let document = Document::new()
        .set("viewBox", (0.0, 0.0, size.0, size.1))
        .set("width", size.0)
        .set("height", size.1)
        .set("font-family", "system-ui, sans-serif")
        .set("font-size", 14)
        .add(Title::new(printable(title)))
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"))
        .add(paragraph(heading, MARGIN).set("font-weight", 600))
        .add(body.set("transform", format!("translate({} {top})", MARGIN + (inner - width) / 2.0)))
        .add(paragraph(notes, top + height));
    format!("{document}\n")
}

/// What a caption says of [`Layout::board_with`], and of any survivor.
pub(super) fn finish_caption(problem: &Problem) -> Vec<String> {
    let ring = (*problem.finish() != Finish::Any)
        .then_some("A green ring marks a hole that holds a peg at the finish.");
    let survivor = problem.survivor().map(|_| "The red peg is never jumped.");
    ring.into_iter().chain(survivor).map(String::from).collect()
}

/// A problem's start and finish, as a whole SVG file. The holes may be numbered from a first number.
pub(crate) fn position(problem: &Problem, title: &str, first: Option<usize>) -> String {
    let (layout, start) = (Layout::new(problem.labelled()), problem.start());
    let numbers =
        first.into_iter().flat_map(|first| problem.board().holes().zip(first..)).map(|(hole, number)| {
            let ((x, y), size) = (layout.centre(hole), 36 / number.to_string().len().max(3));
            let (ink, ground) = if start.has_peg(hole) { ("white", PEG) } else { (INK, "white") };
            let text = Text::new(number.to_string())
                .set("x", x)
                .set("y", y + (size / 3) as f64)
                .set("font-size", size);
            Group::new()
                .add(layout.disc(hole, PEG_RADIUS, ground))
                .add(text.set("fill", ink).set("text-anchor", "middle"))
        });
    let body = numbers
        .fold(Group::new().add(layout.board_with(problem.finish())).add(layout.pegs(problem)), Group::add);
    page(title, body, (layout.width, layout.height), &finish_caption(problem))
}

/// How one hole is drawn by [`Layout::labels`].
pub(crate) struct Look {
    /// An SVG colour, pale enough for dark text.
    pub fill: String,
    /// Up to about five characters.
    pub label: String,
    /// A heavy outline, such as for a hole that holds a peg.
    pub ringed: bool,
}

/// The outline of an arrow, as the data of a path.
pub(super) fn arrow((x, y): (f64, f64), (u, v): (f64, f64)) -> String {
    let angle = (v - y).atan2(u - x);
    let barb =
        |turn: f64| format!("{:.1} {:.1}", u - 13.0 * (angle + turn).cos(), v - 13.0 * (angle + turn).sin());
    format!("M{x} {y}L{u} {v}M{}L{u} {v}L{}", barb(0.5), barb(-0.5))
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_and_labels_stay_text() {
        let problem = Problem::named("triangle:3").unwrap();
        let look = |_| Look { fill: "\"><x".into(), label: "<&\0".into(), ringed: true };
        let layout = Layout::new(problem.labelled());
        let picture =
            page("<script>\u{1}", layout.labels(look), (layout.width, layout.height), &["]]>".into()]);
        let document = roxmltree::Document::parse(&picture).unwrap();
        let texts: Vec<&str> = document.descendants().filter_map(|node| node.text()).map(str::trim).collect();
        assert!(["<script>", "<&", "]]>"].iter().all(|text| texts.contains(text)), "{texts:?}");
        assert_eq!(document.descendants().filter(|node| node.has_tag_name("circle")).count(), 6);
    }
}
