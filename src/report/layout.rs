//! Where the holes of a board are drawn, and the lines between them.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use crate::board::listed::Point;
use crate::board::{Board, Cell, Hole, Lattice};

/// No side of a picture is longer, in the distance between its two nearest holes.
const LONGEST_SIDE: f64 = 40.0;
const ROUNDS: usize = 300;
/// A computed layout is given up for a circle if two holes are nearer than this share of a step.
const NEAREST: f64 = 0.25;

fn distance([x, y]: Point, [u, v]: Point) -> f64 {
    (x - u).hypot(y - v)
}

fn nearest(places: &[Point]) -> f64 {
    let pairs = places
        .iter()
        .enumerate()
        .flat_map(|(at, &one)| places[..at].iter().map(move |&other| distance(one, other)));
    pairs.fold(f64::INFINITY, f64::min)
}

/// Where a cell is drawn. A triangular lattice has equal angles.
pub(crate) fn on_lattice(lattice: Lattice, (x, y): Cell) -> Point {
    let (x, y) = (f64::from(x), f64::from(y));
    if lattice == Lattice::Triangular { [x - y / 2.0, y * 0.875] } else { [x, y] }
}

/// The pairs of holes that a line joins.
pub(crate) fn links(board: &Board) -> BTreeSet<[Hole; 2]> {
    if board.is_listed() {
        let ends = board
            .jumps()
            .iter()
            .flat_map(|jump| [jump.from, jump.to].map(|end| [end.min(jump.over), end.max(jump.over)]));
        return ends.collect();
    }
    let next = |hole: Hole| {
        let (column, row) = board.cell(hole);
        board
            .lattice()
            .steps()
            .iter()
            .filter_map(move |(dx, dy)| Some([hole, board.at((column + dx, row + dy))?]))
    };
    board.holes().flat_map(next).collect()
}

/// Where each hole is drawn, so that the two nearest are about 1 apart. A board on no lattice has places of its own or
/// else computed ones, which begin at (0, 0).
pub(crate) fn places(board: &Board) -> Vec<Point> {
    if !board.is_listed() {
        return board.holes().map(|hole| on_lattice(board.lattice(), board.cell(hole))).collect();
    }
    let places = board.places().map_or_else(|| computed(board), <[_]>::to_vec);
    let along = |axis: usize| places.iter().map(move |place| place[axis]);
    let least = [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min));
    let side =
        [0, 1].into_iter().flat_map(|axis| along(axis).map(move |at| at - least[axis])).fold(0.0, f64::max);
    let unit = nearest(&places).max(side / LONGEST_SIDE);
    places
        .iter()
        .map(|place| [0, 1].map(|axis| ((place[axis] - least[axis]) / unit * 40.0).round() / 40.0))
        .collect()
}

/// Stress majorization, from a circle: the holes are moved until they are about as many steps apart on the page as on
/// the board.
fn computed(board: &Board) -> Vec<Point> {
    let (holes, steps) = (board.hole_count(), steps(board));
    let on_circle = |hole: usize| <[f64; 2]>::from((TAU * hole as f64 / holes as f64).sin_cos());
    let circle = Vec::from_iter((0..holes).map(on_circle).map(|[x, y]| [x, -y]));
    let mut places = circle.clone();
    for hole in (0..holes).cycle().take(if holes > 1 { ROUNDS * holes } else { 0 }) {
        let (mut sum, mut weights) = ([0.0; 2], 0.0);
        for other in (0..holes).filter(|&other| other != hole) {
            let (wanted, [here, there]) = (steps[hole][other], [places[hole], places[other]]);
            let (weight, stretch) = (wanted.powi(-2), wanted / distance(here, there).max(1e-6));
            sum =
                [0, 1].map(|axis| sum[axis] + weight * (there[axis] + stretch * (here[axis] - there[axis])));
            weights += weight;
        }
        places[hole] = sum.map(|sum| sum / weights);
    }
    if nearest(&places) >= NEAREST { places } else { circle }
}

/// The fewest steps between each two holes, where a jump is two. Parts that no jump joins are one more apart than any.
fn steps(board: &Board) -> Vec<Vec<f64>> {
    let holes = board.hole_count();
    let mut steps = vec![vec![f64::INFINITY; holes]; holes];
    for (one, other) in board.jumps().iter().flat_map(|jump| [(jump.from, jump.over), (jump.over, jump.to)]) {
        (steps[one.index()][other.index()], steps[other.index()][one.index()]) = (1.0, 1.0);
    }
    for through in 0..holes {
        let onward = steps[through].clone();
        for row in &mut steps {
            let first = row[through];
            row.iter_mut().zip(&onward).for_each(|(steps, rest)| *steps = steps.min(first + rest));
        }
    }
    let farthest =
        steps.iter().flatten().filter(|steps| steps.is_finite()).fold(0.0, |most, &steps| steps.max(most));
    steps.iter_mut().flatten().for_each(|steps| *steps = steps.min(farthest + 1.0));
    steps
}
