//! Times, sizes, ranges and lists of columns, as options take them.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::named;

/// Longer limits are cut to this, which a `Duration` can hold.
const CENTURY: f64 = 100.0 * 365.0 * 86_400.0;

/// Reads seconds, such as `30` or `0.5`, or a time with a unit: `500ms`, `90s`, `5m`, `2h`.
pub fn parse_seconds(text: &str) -> Result<Duration> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = match &text.trim()[number.len()..] {
        "ms" => 1e-3,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => f64::NAN,
    };
    match number.trim().parse::<f64>().map(|value| value * unit) {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::from_secs_f64(seconds.abs().min(CENTURY))),
        _ => Err(Error::input("give a number of seconds that is not negative, such as 30 or 0.5")),
    }
}

/// Reads `512M`, `1.5G`, `8GiB` or a bare number of bytes. K, M, G and T are powers of 1024.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim());
    bytes.map_err(|_| Error::input(format!("`{text}` is not a size; write it as 512M or 8G")))
}

/// Reads numbers of pegs: `12`, `6-20`, or `20-` for so many or more.
pub fn parse_sizes(text: &str) -> Result<RangeInclusive<usize>> {
    let sizes = range(text, usize::MAX).or_else(|| text.trim().parse().ok().map(|pegs| pegs..=pegs));
    sizes.ok_or_else(|| {
        Error::input("give a number of pegs, or a range with the lower end first, such as 12 or 6-20")
    })
}

/// Reads a range of difficulty: `8-12`, `7.5-8`, or `15-` for so much or more.
pub fn parse_difficulty(text: &str) -> Result<RangeInclusive<f64>> {
    range(text, f64::INFINITY)
        .ok_or_else(|| Error::input("give a range with the lower end first, such as 8-12 or 15-"))
}

fn range<T: FromStr + PartialOrd>(text: &str, greatest: T) -> Option<RangeInclusive<T>> {
    let (low, high) = text.split_once(['-', '–']).or(text.split_once(".."))?;
    let high = if high.trim().is_empty() { greatest } else { high.trim().parse().ok()? };
    Some(low.trim().parse().ok()?..=high).filter(|range| !range.is_empty())
}

/// The choices of a comma-separated list, each once. `all` is what that word stands for.
pub(crate) fn columns<'a, C: Copy + PartialEq>(
    names: impl Iterator<Item = &'a str>,
    choices: &[(C, &str)],
    all: &[C],
) -> Result<Vec<C>> {
    let mut columns = Vec::new();
    for name in names.map(str::trim) {
        let named = match named::find(choices, name) {
            Ok(column) => vec![column],
            Err(_) if name.eq_ignore_ascii_case("all") => all.to_vec(),
            Err(_) => {
                let names = Vec::from_iter(choices.iter().map(|(_, name)| *name)).join(", ");
                return Err(Error::input(format!(
                    "no column is called `{}`; choose from {names}, or all",
                    name.escape_debug()
                )));
            }
        };
        for column in named {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
    }
    Ok(columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_a_time_that_is_not_negative() {
        assert_eq!(
            ["0", "1.5", "500ms", "2m"].map(|text| parse_seconds(text).unwrap().as_millis()),
            [0, 1500, 500, 120_000]
        );
        assert_eq!(parse_seconds("1e400").unwrap().as_secs_f64(), CENTURY);
        for bad in ["", "-1", "nan", "inf", "3 parsecs", "1é"] {
            assert!(parse_seconds(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_powers_of_1024() {
        assert_eq!(parse_bytes("512M").unwrap(), 512 << 20);
        assert_eq!(parse_bytes("1.5 GiB").unwrap(), 3 << 29);
        assert_eq!(
            [" 8g", "8GB", "0.5k", "1e3"].map(|text| parse_bytes(text).unwrap()),
            [8 << 30, 8 << 30, 512, 1000]
        );
        for bad in ["", "G", "-1G", "12 parsecs", "nan", "1é"] {
            assert!(parse_bytes(bad).is_err(), "{bad}");
        }
    }
}
