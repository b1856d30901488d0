//! Level 5 in infinitely many jumps, after Simon Tatham and Gareth Taylor, "Reaching row 5 in Solitaire Army".
//!
//! The whole half-plane is used up between times 0 and 1, and every jump has a rational time of its own. Only
//! finitely many of them touch any window, so a window can be listed and checked.
//!
//! ```
//! use pegcount::games::army::infinite::{Part, Window};
//!
//! let window = Window::new(Part::Whole, 8)?;
//! assert_eq!(window.soldiers_at("1".parse()?), [(0, 5)]);
//! # Ok::<(), pegcount::Error>(())
//! ```

mod check;
mod manoeuvres;
mod schedule;
mod time;

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::games::{Jump, Point};
use crate::named::named;

pub use time::Time;

const MAX_RADIUS: u32 = 200;

/// The solution, or one of the manoeuvres of which it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Part {
    /// The half-plane becomes one soldier on (0,5).
    #[default]
    Whole,
    /// The centre column becomes one soldier on (0,2).
    Whoosh,
    /// The quarter-plane left of the centre becomes one soldier on (0,3).
    Megawhoosh,
}

named!(Part: Whole "whole", Whoosh "whoosh", Megawhoosh "megawhoosh");

impl Part {
    pub(crate) fn starts_on(self, (x, y): Point) -> bool {
        y <= 0 && (self == Self::Whole || if self == Self::Whoosh { x == 0 } else { x < 0 })
    }

    pub(crate) fn goal(self) -> Point {
        match self {
            Self::Whole => (0, 5),
            Self::Whoosh => (0, 2),
            Self::Megawhoosh => (0, 3),
        }
    }
}

/// All that happens on the cells with `|x|` and `|y|` at most a radius.
#[derive(Clone, Debug)]
pub struct Window {
    pub(crate) part: Part,
    pub(crate) radius: i32,
    jumps: Vec<(Time, Jump)>,
    /// The most times that one cell of the window changes.
    pub(crate) most_changes: usize,
}

impl Window {
    /// Lists a window of radius up to 200, and checks that each jump touching it is legal, that no other
    /// touches it, and that only the goal is occupied at the end.
    pub fn new(part: Part, radius: u32) -> Result<Self> {
        if radius > MAX_RADIUS {
            return Err(Error::input(format!(
                "a window of {radius} is past the limit; give 0 to {MAX_RADIUS}"
            )));
        }
        let radius = radius as i32;
        let schedule = manoeuvres::schedule(part);
        // A jump that touches the window lies within two cells of it, and is checked on all three of its cells.
        let mut jumps = schedule.touching(radius + 2, radius + 2);
        if schedule.touching(radius + 2, 2 * radius + 16) != jumps {
            return Err(check::fault("steps that were held to be out of reach come back to the window"));
        }
        let most_changes = check::replay(part, radius + 2, &jumps, radius)?;
        jumps.retain(|&(_, jump)| jump.cells().into_iter().any(|cell| within(cell, radius)));
        Ok(Self { part, radius, jumps, most_changes })
    }

    /// Every jump that touches the window, in order of time.
    pub fn jumps(&self) -> &[(Time, Jump)] {
        &self.jumps
    }

    /// The occupied cells of the window at a time, in order. A jump at that very time counts as made.
    pub fn soldiers_at(&self, time: Time) -> Vec<Point> {
        let side = -self.radius..=self.radius;
        let cells = side.clone().flat_map(|x| side.clone().map(move |y| (x, y)));
        let mut soldiers: BTreeSet<Point> = cells.filter(|&cell| self.part.starts_on(cell)).collect();
        for (_, jump) in self.jumps.iter().take_while(|(made, _)| *made <= time) {
            soldiers.remove(&jump.from);
            soldiers.remove(&jump.over());
            soldiers.insert(jump.to);
        }
        soldiers.into_iter().filter(|&cell| within(cell, self.radius)).collect()
    }
}

fn within((x, y): Point, radius: i32) -> bool {
    x.abs() <= radius && y.abs() <= radius
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_part_of_every_larger_one_with_the_same_times() {
        for part in [Part::Whole, Part::Whoosh, Part::Megawhoosh] {
            let large = Window::new(part, 30).unwrap();
            assert_eq!(large.soldiers_at(Time::END), [part.goal()]);
            for radius in 0..14 {
                let mut expected = large.jumps.clone();
                expected.retain(|(_, jump)| jump.cells().into_iter().any(|cell| within(cell, radius)));
                assert_eq!(Window::new(part, radius as u32).unwrap().jumps, expected);
            }
        }
    }

    #[test]
    fn the_checker_misses_no_dropped_jump_and_no_shared_time() {
        let jumps = manoeuvres::schedule(Part::Whole).touching(6, 6);
        assert!(check::replay(Part::Whole, 6, &jumps, 6).is_ok());
        for index in 1..jumps.len() {
            let (mut dropped, mut shared) = (jumps.clone(), jumps.clone());
            dropped.remove(index);
            shared[index].0 = jumps[index - 1].0;
            assert!([dropped, shared].iter().all(|jumps| check::replay(Part::Whole, 6, jumps, 6).is_err()));
        }
    }
}
