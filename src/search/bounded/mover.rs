//! The move generator. It follows a move a jump at a time, forwards from the start or backwards from the finish.

use crate::board::rules::Rules;
use crate::board::word::{Word, ones};
use crate::board::{Board, Jump};
use crate::search::ends::End;

/// The most jumps that start, or end, in one hole.
const MOST_JUMPS: usize = 8;

/// The head of a move in progress: the position after its latest jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Head<W> {
    pub position: W,
    /// Where the moving peg is.
    pub hole: u8,
}

/// The jumps with which a move can go on from one hole.
#[derive(Clone, Copy)]
struct Onward<W> {
    masks: [W; MOST_JUMPS],
    /// What the position must have under each mask. A spare lane asks for what it cannot have.
    needs: [W; MOST_JUMPS],
    jumps: [u16; MOST_JUMPS],
}

/// Generates the moves of one end.
pub(super) struct Mover<'a, W> {
    rules: &'a Rules<W>,
    /// XOR with this gives the position on which the end's jumps are made: see `End::flip`.
    pub flip: W,
    /// Where each jump finds the moving peg, and where it leaves it.
    holes: Vec<[u8; 2]>,
    onward: Vec<Onward<W>>,
}

impl<'a, W: Word> Mover<'a, W> {
    pub fn new(board: &Board, rules: &'a Rules<W>, end: End) -> Self {
        let flip = end.flip(board);
        let onward = |hole| {
            let mut onward = Onward {
                masks: [W::ZERO; MOST_JUMPS],
                needs: [!W::ZERO; MOST_JUMPS],
                jumps: [0; MOST_JUMPS],
            };
            let from_hole = rules.jumps.iter().enumerate().filter(|(_, jump)| end.holes(**jump)[0] == hole);
            for (lane, (index, jump)) in from_hole.enumerate() {
                onward.masks[lane] = W::narrow(jump.mask());
                onward.needs[lane] = W::narrow(jump.needs() ^ flip & jump.mask());
                onward.jumps[lane] = index as u16;
            }
            onward
        };
        let holes = rules.jumps.iter().map(|&jump| end.holes(jump).map(|hole| hole.index() as u8)).collect();
        Self { rules, flip: W::narrow(flip), holes, onward: board.holes().map(onward).collect() }
    }

    pub fn jump(&self, index: usize) -> Jump {
        self.rules.jumps[index]
    }

    /// Calls `visit` with each jump that can begin a move, and where it leads.
    #[inline(always)]
    pub fn begin(&self, position: W, mut visit: impl FnMut(usize, Head<W>)) {
        self.rules.each_jump(position ^ self.flip, |jump| visit(jump, self.after(position, jump)));
    }

    /// Calls `visit` with each jump by which the moving peg can go on, and where it leads.
    #[inline(always)]
    pub fn go_on(&self, head: Head<W>, mut visit: impl FnMut(usize, Head<W>)) {
        let jumps = &self.onward[usize::from(head.hole)].jumps;
        for jump in ones(self.ways_on(head).into()).map(|lane| usize::from(jumps[lane])) {
            visit(jump, self.after(head.position, jump));
        }
    }

    /// A bit for each jump by which the moving peg can go on.
    #[inline(always)]
    pub fn ways_on(&self, Head { position, hole }: Head<W>) -> u32 {
        let Onward { masks, needs, .. } = &self.onward[usize::from(hole)];
        (0..MOST_JUMPS).fold(0, |ways, lane| ways | u32::from(position & masks[lane] == needs[lane]) << lane)
    }

    /// Where a jump finds the moving peg.
    #[inline(always)]
    pub fn origin(&self, jump: usize) -> u8 {
        self.holes[jump][0]
    }

    #[inline(always)]
    pub fn after(&self, position: W, jump: usize) -> Head<W> {
        Head { position: position ^ self.rules.mask(jump), hole: self.holes[jump][1] }
    }

    /// About how many moves a position has, by Knuth's random descents. It depends on nothing but the position.
    pub fn count_moves(&self, position: W) -> f64 {
        const DESCENTS: usize = 4;
        let (mut random, mut heads, mut total) =
            (fastrand::Rng::with_seed(position.scatter()), Vec::new(), 0.0);
        for _ in 0..DESCENTS {
            let mut moves = 1.0;
            self.begin(position, |_, head| heads.push(head));
            while let Some(&head) = random.choice(&heads) {
                moves *= heads.len() as f64;
                total += moves;
                heads.clear();
                self.go_on(head, |_, head| heads.push(head));
            }
        }
        total / DESCENTS as f64
    }
}
