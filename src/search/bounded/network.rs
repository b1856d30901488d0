//! A learnt guess at the moves that are still needed. It only ranks positions, and proves nothing.
//!
//! It is an n-tuple network: a weight for each pattern of the holes around each hole, in each phase of the game, and
//! one for the ways in which the moving peg can go on.

use std::collections::BTreeMap;

use super::mover::{Head, Mover};
use crate::board::rules::Rules;
use crate::board::word::{Word, ones};
use crate::board::{Board, Hole, Jump};
use crate::error::Result;
use crate::runtime::{Budget, Lease};
use crate::search::ends::{End, Ends};

/// The `Head::hole` of a position in which no move is in progress.
pub(super) const RESTING: u8 = u8::MAX;
/// The holes of a window, which is one tuple of the network. With twelve, the 9x9 board is learnt far too slowly.
const WINDOW: usize = 9;
const PHASES: usize = 8;
/// The weight of a move that can go on learns as fast as so many windows.
const ONWARD_RATE: f32 = 4.0;

pub(super) struct Network<'a, W> {
    pub mover: Mover<'a, W>,
    length: usize,
    /// For each hole: the windows that have it, and its bit in their patterns.
    of_hole: Vec<Vec<(u8, u32)>>,
    /// For each jump: the windows that it changes, and the bits that it flips in their patterns.
    of_jump: Vec<Vec<(u8, u32)>>,
    /// For each window, the first of its symmetric images, whose weights they all share.
    firsts: Vec<usize>,
    /// By phase, window and pattern.
    weights: Vec<f32>,
    /// By phase, the moving peg's hole and its onward jumps.
    onward: Vec<f32>,
    _lease: Lease,
}

/// For each window of a position, the index of its weight and that weight. A jump changes few windows, so a child's
/// guess follows quickly from these.
pub(super) struct Evaluation {
    places: [u32; 128],
    window_weights: [f32; 128],
    total: f32,
    phase: usize,
}

/// The indices of the weights that add up to one guess.
pub(super) struct ActiveWeights {
    places: [u32; 128],
    onward: usize,
}

/// The holes nearest to a centre. Away from the edge they are three rows of three, or a rhombus on the triangular
/// lattice. On no lattice they are those that share the most jumps with it.
fn window(board: &Board, centre: Hole) -> Vec<Hole> {
    let mut holes: Vec<Hole> = board.holes().collect();
    holes.sort_by_cached_key(|&hole| {
        if board.is_listed() {
            let both = hole.bit() | centre.bit();
            return -(board.jumps().iter().filter(|jump| jump.mask() & both == both).count() as i64);
        }
        let ((x, y), (u, v)) = (board.cell(hole), board.cell(centre));
        i64::from(x - u).pow(2) + i64::from(y - v).pow(2)
    });
    holes.truncate(WINDOW);
    holes
}

impl<'a, W: Word> Network<'a, W> {
    pub fn new(ends: &Ends, end: End, rules: &'a Rules<W>, budget: &Budget) -> Result<Self> {
        let (board, tables) = (ends.board, PHASES * ends.board.hole_count());
        let _lease = budget.reserve((4 * tables * ((1 << WINDOW) + 256)) as u64)?;
        let (mut of_hole, mut firsts) = (vec![Vec::new(); board.hole_count()], Vec::new());
        for centre in board.holes() {
            let first = ends.group.iter().map(|symmetry| symmetry.hole(centre)).fold(centre, Ord::min);
            let symmetry = ends.group.iter().find(|symmetry| symmetry.hole(first) == centre);
            for (place, hole) in window(board, first).into_iter().enumerate() {
                let image = symmetry.map_or(hole, |symmetry| symmetry.hole(hole));
                of_hole[image.index()].push((centre.index() as u8, 1 << place));
            }
            firsts.push(first.index());
        }
        let changes = |jump: &Jump| {
            let mut changes = BTreeMap::new();
            for &(window, bit) in ones(jump.mask()).flat_map(|hole| &of_hole[hole]) {
                *changes.entry(window).or_insert(0) |= bit;
            }
            changes.into_iter().collect()
        };
        let (mover, of_jump) = (Mover::new(board, rules, end), board.jumps().iter().map(changes).collect());
        let [weights, onward] = [WINDOW, 8].map(|bits| vec![0.0; tables << bits]);
        Ok(Self { mover, length: ends.length(), of_hole, of_jump, firsts, weights, onward, _lease })
    }

    /// Evaluates a position with the weights of the phase that is `depth` jumps from the end.
    #[inline(always)]
    pub fn evaluate(&self, position: W, depth: usize) -> Evaluation {
        let (holes, phase) = (self.of_hole.len(), depth * PHASES / (self.length + 1));
        let mut evaluation = Evaluation { places: [0; 128], window_weights: [0.0; 128], total: 0.0, phase };
        for &(window, bit) in ones(position.wide()).flat_map(|hole| &self.of_hole[hole]) {
            evaluation.places[usize::from(window % 128)] |= bit;
        }
        for (window, first) in self.firsts.iter().enumerate() {
            evaluation.places[window] |= ((phase * holes + first) << WINDOW) as u32;
            evaluation.window_weights[window] = self.weights[evaluation.places[window] as usize];
            evaluation.total += evaluation.window_weights[window];
        }
        evaluation
    }

    #[inline(always)]
    fn onward_place(&self, phase: usize, head: Head<W>) -> usize {
        (phase * self.of_hole.len() + usize::from(head.hole)) << 8 | self.mover.ways_on(head) as usize
    }

    /// The guess after a jump from the position that was evaluated.
    #[inline(always)]
    pub fn after(&self, evaluation: &Evaluation, jump: usize, head: Head<W>) -> f32 {
        let change = |&(window, bits): &(u8, u32)| {
            let window = usize::from(window % 128);
            self.weights[(evaluation.places[window] ^ bits) as usize] - evaluation.window_weights[window]
        };
        let windows = evaluation.total + self.of_jump[jump].iter().map(change).sum::<f32>();
        windows + self.onward[self.onward_place(evaluation.phase, head)]
    }

    /// The weights behind [`Self::after`], for training to adjust.
    pub fn active_weights(&self, evaluation: &Evaluation, jump: usize, head: Head<W>) -> ActiveWeights {
        let mut places = evaluation.places;
        self.of_jump[jump].iter().for_each(|&(window, bits)| places[usize::from(window)] ^= bits);
        ActiveWeights { places, onward: self.onward_place(evaluation.phase, head) }
    }

    pub fn clear(&mut self) {
        self.weights.fill(0.0);
        self.onward.fill(0.0);
    }

    /// Raises a guess by about so much.
    pub fn adjust(&mut self, active_weights: &ActiveWeights, change: f32) {
        let (holes, step) = (self.of_hole.len(), change / self.of_hole.len() as f32);
        active_weights.places[..holes].iter().for_each(|&place| self.weights[place as usize] += step);
        // A move that cannot go on has no such weight.
        if !active_weights.onward.is_multiple_of(256) {
            self.onward[active_weights.onward] += ONWARD_RATE * step;
        }
    }
}
