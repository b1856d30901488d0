//! The move generator. It follows a move a jump at a time, forwards from the start or backwards from the finish.

use crate::board::rules::Rules;
use crate::board::word::{Word, ones};
use crate::board::{Board, Jump};
use crate::search::ends::End;

/// The most jumps that start, or end, in one hole of a lattice. They are tried side by side.
const MOST_JUMPS: usize = 8;

/// The head of a move in progress: the position after its latest jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// For each hole, its jumps past those. Empty if no hole has any.
    further: Vec<Vec<usize>>,
}

impl<'a, W: Word> Mover<'a, W> {
    pub fn new(board: &Board, rules: &'a Rules<W>, end: End) -> Self {
        let flip = end.flip(board);
        let from_hole =
            |hole| rules.jumps.iter().enumerate().filter(move |(_, jump)| end.holes(**jump)[0] == hole);
        let onward = |hole| {
            let mut onward = Onward {
                masks: [W::ZERO; MOST_JUMPS],
                needs: [!W::ZERO; MOST_JUMPS],
                jumps: [0; MOST_JUMPS],
            };
            for (lane, (index, jump)) in from_hole(hole).take(MOST_JUMPS).enumerate() {
                onward.masks[lane] = W::narrow(jump.mask());
                onward.needs[lane] = W::narrow(jump.needs() ^ flip & jump.mask());
                onward.jumps[lane] = index as u16;
            }
            onward
        };
        let holes = rules.jumps.iter().map(|&jump| end.holes(jump).map(|hole| hole.index() as u8)).collect();
        let further = |hole| Vec::from_iter(from_hole(hole).skip(MOST_JUMPS).map(|(index, _)| index));
        let further =
            Some(Vec::from_iter(board.holes().map(further))).filter(|lists| !lists.iter().all(Vec::is_empty));
        let (onward, further) = (board.holes().map(onward).collect(), further.unwrap_or_default());
        Self { rules, flip: W::narrow(flip), holes, onward, further }
    }

    /// Whether some hole has more jumps than on any lattice. Moves then have so many orders that equal heads must be merged.
    pub fn has_further(&self) -> bool {
        !self.further.is_empty()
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
        if self.has_further() {
            self.go_further(head, &mut visit);
        }
    }

    #[cold]
    fn go_further(&self, head: Head<W>, visit: &mut impl FnMut(usize, Head<W>)) {
        for &index in &self.further[usize::from(head.hole)] {
            if ((head.position ^ self.flip) & self.rules.mask(index)).wide() == self.jump(index).needs() {
                visit(index, self.after(head.position, index));
            }
        }
    }

    /// A bit for each of a hole's first jumps by which the moving peg can go on.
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
