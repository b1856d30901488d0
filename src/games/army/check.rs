//! Replays an army. It knows the rules, and nothing of how the army was found.

use std::collections::HashSet;

use super::Army;
use crate::board::Lattice;
use crate::error::{Error, Result};
use crate::games::Point;

/// Succeeds if the army starts behind the line, and its jumps are legal and leave one soldier, on the goal.
pub(super) fn replay(army: &Army, lattice: Lattice, goal: Point) -> Result<()> {
    let fault =
        |what: String| Err(Error::check(format!("the army failed its replay: {what}; please report this")));
    let mut soldiers: HashSet<Point> = army.start.iter().copied().collect();
    if soldiers.len() != army.start.len() || soldiers.iter().any(|cell| cell.1 > 0) {
        return fault("it does not start on distinct cells behind the line".into());
    }
    for &jump in &army.jumps {
        let moved = soldiers.remove(&jump.from) && soldiers.remove(&jump.over()) && soldiers.insert(jump.to);
        if !moved || !jump.follows(lattice) {
            return fault(format!("{jump} is illegal"));
        }
    }
    if soldiers != HashSet::from([goal]) {
        return fault("it does not end alone on the goal".into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Jump;

    #[test]
    fn each_broken_rule_is_caught() {
        let passes = |start: &[Point], from, to, lattice, goal| {
            replay(&Army { start: start.to_vec(), jumps: vec![Jump { from, to }] }, lattice, goal).is_ok()
        };
        assert!(passes(&[(0, 0), (0, -1)], (0, -1), (0, 1), Lattice::Square, (0, 1)));
        assert!(!passes(&[(0, 0), (0, -1)], (0, -1), (0, 1), Lattice::Square, (0, 2)));
        assert!(!passes(&[(0, -1)], (0, -1), (0, 1), Lattice::Square, (0, 1)));
        assert!(!passes(&[(0, 0), (0, 1)], (0, 0), (0, 2), Lattice::Square, (0, 2)));
        assert!(!passes(&[(0, 0), (0, -1), (0, -2)], (0, -2), (0, 0), Lattice::Square, (0, 0)));
        assert!(passes(&[(1, 0), (2, -1)], (2, -1), (0, 1), Lattice::Triangular, (0, 1)));
        assert!(!passes(&[(-1, 0), (-2, -1)], (-2, -1), (0, 1), Lattice::Triangular, (0, 1)));
    }
}
