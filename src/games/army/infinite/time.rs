//! Exact times.

use std::fmt;
use std::str::FromStr;

use num_rational::Ratio;

use crate::error::{Error, Result};

/// A rational time, written `p/q`. Every jump is made after 0 and before 1.
// A denominator is at most a small constant times the fourth power of the radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub(super) Ratio<i128>);

impl Time {
    /// Before every jump.
    pub const START: Self = Self(Ratio::new_raw(0, 1));
    /// After every jump.
    pub const END: Self = Self(Ratio::new_raw(1, 1));
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        match (top.trim().parse(), bottom.trim().parse()) {
            (Ok(top @ 0..), Ok(bottom @ 1..)) => Ok(Self(Ratio::new(top, bottom))),
            _ => Err(Error::input(format!(
                "`{text}` is not a time; give 0, 1 or a fraction such as 2/5, with at most 38 digits in each part"
            ))),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.numer(), self.0.denom())
    }
}
