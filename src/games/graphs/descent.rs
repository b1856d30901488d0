//! Finds the vacancies that win by depth-first search. On most graphs two or three straight descents settle them all.
//!
//! If the vacancy `v` plays to a last peg on `u`, the same jumps in reverse order play `u` to `v`. So every last peg
//! that is seen is a winning vacancy, and needs no search of its own.

use multiversion::multiversion;

/// The search may visit so many positions, and one more for so many words of the set of all positions.
const STEPS: usize = 256;
const WORDS_A_STEP: usize = 8;

/// How many vacancies win, unless the search would cost more than `closure`.
#[inline(always)]
pub(super) fn winning_vacancies(neighbours: &[u32], lost: &mut Vec<u64>) -> Option<usize> {
    if neighbours.len() < 3 {
        return None;
    }
    lost.clear();
    lost.resize((1usize << neighbours.len()).div_ceil(64), 0);
    let mut search = Search { neighbours, steps_left: STEPS + lost.len() / WORDS_A_STEP, lost };
    let all = !(!0u32 << neighbours.len());
    let (mut open, mut winning) = (all, 0u32);
    while open != 0 {
        let vacancy = 1 << open.ilog2();
        let last_pegs = last_pegs(&mut search, all ^ vacancy)?;
        winning |= if last_pegs == 0 { 0 } else { last_pegs | vacancy };
        open &= !(winning | vacancy);
    }
    Some(winning.count_ones() as usize)
}

struct Search<'a> {
    neighbours: &'a [u32],
    /// A bit for each position that is known not to win.
    lost: &'a mut [u64],
    steps_left: usize,
}

fn vertices(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let vertex = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(vertex)
    })
}

/// Some of the vertices on which two or more pegs can leave their last, and none only if there are none.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn last_pegs(search: &mut Search, pegs: u32) -> Option<u32> {
    let neighbours = search.neighbours;
    if pegs.count_ones() == 2 {
        let (one, other) = (neighbours[pegs.trailing_zeros() as usize], neighbours[pegs.ilog2() as usize]);
        return Some(if one & pegs == 0 { 0 } else { (one | other) & !pegs });
    }
    search.steps_left = search.steps_left.checked_sub(1)?;
    for over in vertices(pegs) {
        for to in vertices(neighbours[over] & !pegs) {
            for from in vertices(neighbours[over] & pegs) {
                let next = pegs ^ 1 << from ^ 1 << over ^ 1 << to;
                if search.lost[next as usize / 64] >> (next % 64) & 1 == 0
                    && let found @ 1.. = last_pegs(search, next)?
                {
                    return Some(found);
                }
            }
        }
    }
    search.lost[pegs as usize / 64] |= 1 << (pegs % 64);
    Some(0)
}
