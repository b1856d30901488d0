//! Numbers, sizes and times as people read them.

use std::fmt::Display;

/// A whole number with its digits in groups of three: `40,861`.
pub(crate) fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let mut out = String::new();
    for (index, digit) in text.chars().enumerate() {
        if index > 0 && (text.len() - index).is_multiple_of(3) && out != "-" {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// A count and its noun: `1 peg`, `2 pegs`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A size in the largest unit that leaves a whole part: `1.5 GiB`.
pub(crate) fn size(bytes: f64) -> String {
    scaled(
        bytes,
        &[
            ("B", 1024.0),
            ("KiB", 1024.0),
            ("MiB", 1024.0),
            ("GiB", 1024.0),
            ("TiB", 1024.0),
            ("PiB", f64::MAX),
        ],
    )
}

/// A time in the largest unit that leaves a whole part: `2.5 hours`.
pub(crate) fn duration(seconds: f64) -> String {
    scaled(
        seconds * 1e3,
        &[("ms", 1e3), ("s", 60.0), ("min", 60.0), ("hours", 24.0), ("days", 365.0), ("years", f64::MAX)],
    )
}

fn scaled(mut value: f64, units: &[(&str, f64)]) -> String {
    for &(unit, next) in units {
        if value < next {
            return match value {
                1e6.. => format!("{value:.1e} {unit}"),
                10.0.. | 0.0 => format!("{value:.0} {unit}"),
                _ => format!("{value:.1} {unit}"),
            };
        }
        value /= next;
    }
    "too much to state".into()
}

/// The least whole number of MiB that covers `bytes`, as an option takes it: `24M`.
pub(crate) fn size_option(bytes: u64) -> String {
    format!("{}M", bytes.div_ceil(1 << 20))
}

/// For serde: numbers as decimal strings, which lose no digits and do not depend on a crate's own form.
pub(crate) mod decimal {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_from_the_right() {
        assert_eq!([0, 999, 1000, -123, -1234567].map(grouped), ["0", "999", "1,000", "-123", "-1,234,567"]);
        assert_eq!(size(1.5 * 1024.0), "1.5 KiB");
    }
}
