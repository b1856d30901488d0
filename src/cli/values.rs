//! Times, sizes and lists of columns, as options take them.

use std::time::Duration;

use clap::ValueEnum;

use crate::{Detail, Error, Result};

/// Longer limits are cut to this, which a `Duration` can hold.
const CENTURY: f64 = 100.0 * 365.0 * 86_400.0;

/// Reads seconds, such as `30` or `0.5`, or a time with a unit: `500ms`, `90s`, `5m`, `2h`.
/// Give the option `allow_negative_numbers = true`, so that `-1` gets this message too.
pub fn seconds(text: &str) -> Result<Duration> {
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
pub fn size(text: &str) -> Result<u64> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim());
    bytes.map_err(|_| Error::input(format!("`{text}` is not a size; write it as 512M or 8G")))
}

/// The columns with those names, each once. `all` is what that word stands for.
pub fn columns<'a, C: ValueEnum + PartialEq>(
    names: impl Iterator<Item = &'a str>,
    all: &[C],
) -> Result<Vec<C>> {
    let mut columns = Vec::new();
    for name in names.map(str::trim) {
        let named = match C::from_str(&name.replace('-', "_"), true) {
            Ok(column) => vec![column],
            Err(_) if name.eq_ignore_ascii_case("all") => all.to_vec(),
            Err(_) => {
                let values = C::value_variants().iter().filter_map(C::to_possible_value);
                return Err(Error::input(format!(
                    "no column is called `{}`; choose from {}, or all",
                    name.escape_debug(),
                    Vec::from_iter(values.map(|value| value.get_name().to_owned())).join(", ")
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

/// An export's columns. `position` always comes first, so it may be named or not.
pub fn details(list: &str) -> Result<Vec<Detail>> {
    let names = list.split(',').filter(|name| !name.trim().eq_ignore_ascii_case("position"));
    columns(names, Detail::value_variants())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_a_time_that_is_not_negative() {
        assert_eq!(
            ["0", "1.5", "500ms", "2m"].map(|text| seconds(text).unwrap().as_millis()),
            [0, 1500, 500, 120_000]
        );
        assert_eq!(seconds("1e400").unwrap().as_secs_f64(), CENTURY);
        for bad in ["", "-1", "nan", "inf", "3 parsecs", "1é"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_powers_of_1024() {
        assert_eq!(size("512M").unwrap(), 512 << 20);
        assert_eq!(size("1.5 GiB").unwrap(), 3 << 29);
        assert_eq!(
            [" 8g", "8GB", "0.5k", "1e3"].map(|text| size(text).unwrap()),
            [8 << 30, 8 << 30, 512, 1000]
        );
        for bad in ["", "G", "-1G", "12 parsecs", "nan", "1é"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
