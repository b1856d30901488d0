//! Finds every position that some start with one vacancy reaches, as a set with a bit for each position.

use crate::board::word::ones;
use crate::search::bitset::{Change, remove_allowing, spread};

/// How the games of a graph end.
pub(super) struct Ends {
    pub winning_vacancies: usize,
    pub fewest_left: usize,
    pub most_left: usize,
}

/// For each number of pegs in the six lowest holes, the bits of a word that have so many.
const WITH_PEGS: [u64; 7] = {
    let (mut masks, mut bit) = ([0; 7], 0u32);
    while bit < 64 {
        masks[bit.count_ones() as usize] |= 1 << bit;
        bit += 1;
    }
    masks
};

pub(super) fn ends(neighbours: &[u32], reached: &mut Vec<u64>) -> Ends {
    let (vertices, jumps) = (neighbours.len(), jumps(neighbours));
    reached.clear();
    reached.resize((1usize << vertices).div_ceil(64), 0);
    for start in (0..vertices).map(|vacancy| !(!0 << vertices) ^ 1usize << vacancy) {
        reached[start / 64] |= 1 << (start % 64);
    }
    // Round and round the jumps, until each has been tried since the set last grew.
    let mut idle = 0;
    for &jump in jumps.iter().cycle() {
        idle = if spread(jump, None, reached) { 0 } else { idle + 1 };
        if idle == jumps.len() {
            break;
        }
    }
    // A vacancy wins exactly if it is the last peg of some game: see `descent`.
    let winning_vacancies =
        (0..vertices).filter(|last| reached[(1 << last) / 64] >> ((1 << last) % 64) & 1 == 1).count();
    jumps.iter().for_each(|&jump| remove_allowing(jump, reached));
    let left = reached.iter().enumerate().filter(|(_, word)| **word != 0).fold(0u32, |left, (high, word)| {
        (0..7)
            .fold(left, |left, low| left | u32::from(word & WITH_PEGS[low] != 0) << low << high.count_ones())
    });
    Ends { winning_vacancies, fewest_left: left.trailing_zeros() as usize, most_left: left.ilog2() as usize }
}

/// The jumps, with the vertices numbered anew. The higher a jump's holes, the fewer words it reads, so the busiest
/// vertices come last. Holes 6 to 8 cut those words into short runs, so they get the idlest. On trees of 20 vertices
/// this is four times as fast as nauty's order.
fn jumps(neighbours: &[u32]) -> Vec<Change> {
    let around = |vertex: usize| ones(neighbours[vertex].into());
    let mut order = Vec::from_iter(0..neighbours.len());
    order.sort_by_cached_key(|&vertex| {
        let degree = |vertex: usize| neighbours[vertex].count_ones();
        around(vertex).map(|other| degree(vertex) - 1 + 2 * (degree(other) - 1)).sum::<u32>()
    });
    order.get_mut(..9).into_iter().for_each(|idlest| idlest.rotate_left(3));
    let (mut bits, mut jumps) = ([0; 32], Vec::new());
    order.iter().enumerate().for_each(|(place, &vertex)| bits[vertex] = 1 << place);
    for over in 0..neighbours.len() {
        for from in around(over) {
            let needs = bits[from] | bits[over];
            jumps.extend(
                around(over).filter(|&to| to != from).map(|to| Change { mask: needs | bits[to], needs }),
            );
        }
    }
    jumps
}
