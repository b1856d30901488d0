//! Branch and bound over one program. A branch is closed only by a test in integers.

use super::program::{Program, Range};
use super::simplex::Simplex;
use crate::games::Jump;
use crate::runtime::Deadline;

const WHOLE: f64 = 1e-4;
/// How far past the most jumps the cost must go for the bound to survive rounding.
const MARGIN: f64 = 0.01;

/// A branch is put off until after its sibling if the sibling may be cheaper by this much.
const BACKTRACK_MARGIN: f64 = 0.1;

struct Node {
    ranges: Vec<Range>,
    depth: u32,
    /// An estimate, used only to order the search: the parent's jumps, or its own once it has been solved.
    cost: f64,
}

/// How a search ended.
pub(super) enum Outcome {
    /// Jumps that seem to satisfy the program, in no order.
    Found(Vec<Jump>),
    /// Proved: none do.
    Exhausted,
    /// The pivots or the time ran out.
    Stopped,
}

/// Searches `root` depth first, and leaves it narrowed for the next try. Each seed breaks ties differently.
pub(super) fn explore(
    program: &Program,
    root: &mut [Range],
    seed: u64,
    pivots: u64,
    deadline: &Deadline,
) -> Outcome {
    let mut simplex = Simplex::new(program, seed);
    let mut open = vec![Node { ranges: root.to_vec(), depth: 0, cost: 0.0 }];
    let mut spent = 0;
    while let Some(Node { mut ranges, depth, cost }) = open.pop() {
        if spent > pivots || deadline.has_passed() {
            return Outcome::Stopped;
        }
        let (solved, made) = simplex.solve(&ranges, f64::from(program.most_jumps) + MARGIN);
        // Setting up a node costs about as much as ten pivots.
        spent += 10 + made;
        if !program.narrow(&mut ranges, &simplex.prices) || !program.parity_allows(&ranges) {
            continue;
        }
        if !solved {
            // The integers disagree with the floats, so the floats have drifted.
            simplex.invert();
            open.push(Node { ranges, depth, cost });
            continue;
        }
        if depth == 0 {
            root.copy_from_slice(&ranges);
        }
        let counts = &simplex.values[..program.jumps.len()];
        let cost: f64 = counts.iter().sum();
        if open.last().is_some_and(|sibling| sibling.depth == depth && sibling.cost + BACKTRACK_MARGIN < cost)
        {
            open.insert(open.len() - 1, Node { ranges, depth, cost });
            continue;
        }
        // The jumps nearest the goal come first: they decide most, and the bound moves when they are settled.
        let Some(jump) = counts.iter().position(|count| (count - count.round()).abs() > WHOLE) else {
            let made = program.jumps.iter().zip(counts);
            let each = made.flat_map(|(&jump, count)| std::iter::repeat_n(jump, count.round() as usize));
            return Outcome::Found(each.collect());
        };
        let (Range { least, most }, below) = (ranges[jump], counts[jump].floor() as i32);
        for half in [Range { least, most: below.min(most) }, Range { least: least.max(below + 1), most }] {
            if half.least <= half.most {
                ranges[jump] = half;
                open.push(Node { ranges: ranges.clone(), depth: depth + 1, cost });
            }
        }
    }
    Outcome::Exhausted
}
