//! Replays a route. It knows the rules, and nothing of how the route was found.

use rustc_hash::FxHashMap;

use super::{Move, Stacks, Strip};
use crate::error::{Error, Result};

pub(super) fn replay(from: &Stacks, to: &Stacks, strip: Strip, moves: &[Move]) -> Result<()> {
    let fault =
        |what: String| Err(Error::check(format!("the route failed its replay: {what}; please report this")));
    let mut pennies: FxHashMap<i32, u64> = from.piles().collect();
    for &step in moves {
        let (taken, given): (&[i32], &[i32]) = match step {
            Move::Split(middle) => (&[middle], &[middle - 1, middle + 1]),
            Move::Fuse(middle) => (&[middle - 1, middle + 1], &[middle]),
        };
        for square in taken {
            match pennies.get_mut(square) {
                Some(count @ 1..) => *count -= 1,
                _ => return fault(format!("`{step}` finds no penny on {square}")),
            }
        }
        for &square in given {
            if square < 0 && strip == Strip::OneWay {
                return fault(format!("`{step}` leaves the strip"));
            }
            *pennies.entry(square).or_default() += 1;
        }
    }
    pennies.retain(|_, count| *count > 0);
    if pennies != to.piles().collect() {
        return fault("it ends elsewhere".into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_broken_rule_is_caught() {
        let passes = |from: &str, to: &str, strip, step| {
            replay(&from.parse().unwrap(), &to.parse().unwrap(), strip, &[step]).is_ok()
        };
        assert!(passes("0", "-1,1", Strip::TwoWay, Move::Split(0)));
        assert!(!passes("0", "-1,1", Strip::OneWay, Move::Split(0)));
        assert!(!passes("1", "2", Strip::OneWay, Move::Fuse(2)));
        assert!(!passes("1,3", "2x2", Strip::OneWay, Move::Fuse(2)));
    }
}
