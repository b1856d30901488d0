//! Compares what a kernel gave with what its twin on the host gives.

use std::fmt::Display;

use crate::error::Error;

/// Why a kernel's test did not pass.
pub(crate) enum Failure {
    /// The first field that differs, with both values. It is all there is to go on when the card is someone else's.
    Differs(String),
    /// The test did not come to its end.
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(crate) type Verdict = Result<(), Failure>;

pub(crate) fn same<T: PartialEq + Display>(field: impl Display, found: T, expected: T) -> Verdict {
    match found == expected {
        true => Ok(()),
        false => Err(Failure::Differs(format!("{field} is {found}, not {expected}"))),
    }
}

pub(crate) fn same_lists<T: PartialEq + Display>(field: &str, found: &[T], expected: &[T]) -> Verdict {
    same(format_args!("the number of {field}"), found.len(), expected.len())?;
    match found.iter().zip(expected).position(|(found, expected)| found != expected) {
        Some(at) => same(format_args!("{field}[{at}]"), &found[at], &expected[at]),
        None => Ok(()),
    }
}
