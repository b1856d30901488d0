//! Reads a pagoda as someone wrote it: a number for each hole, laid out like the board.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::file::{self, NOT_UTF8};
use crate::board::{Board, Hole, column_name};
use crate::error::{Error, Result};
use crate::units::{counted, grouped};

/// The largest weight once fractions are cleared. No total can then overflow on any board.
const MAX_WEIGHT: i128 = 10_000_000_000_000;

const SHAPE: &str = "give a weight for each hole, apart by blanks, in the board's rows or in reading order";

/// A numerator and a denominator.
type Fraction = (i64, i64);

/// The weights, and the factor by which they were multiplied to make them whole.
pub(crate) fn read(board: &Board, text: &str) -> Result<(Vec<i64>, i64)> {
    let lines = file::lines(text).map(|line| line.split('#').next().unwrap_or_default());
    let is_gap = |c: char| c.is_whitespace() || ",;[]|".contains(c);
    // With their labels, the weights of a board are fewer than this.
    let most = 3 * board.hole_count() + 2;
    if lines.clone().flat_map(|line| line.split(is_gap)).filter(|word| !word.is_empty()).nth(most).is_some() {
        return Err(Error::input(format!(
            "over {} for {}; {SHAPE}",
            counted(most, "weight"),
            counted(board.hole_count(), "hole")
        )));
    }
    let mut rows: Vec<(usize, Vec<&str>)> = (1..)
        .zip(lines.map(|line| line.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>()))
        .filter(|(_, words)| !words.is_empty())
        .collect();
    // A drawing that `prove` printed has column letters above it or below, and a number before each row.
    let letters = (0..board.extent().0).map(column_name);
    let is_heading = |row: &(usize, Vec<&str>)| letters.clone().eq(row.1.iter().copied());
    if rows.first().into_iter().chain(rows.last()).any(is_heading) {
        rows = rows
            .iter()
            .filter(|row| !is_heading(row))
            .filter(|(_, words)| words.len() > 1)
            .map(|(line, words)| (*line, words[1..].to_vec()))
            .collect();
    }
    // On no lattice it has each weight after its hole's name, and they need not be in order.
    let words =
        rows.iter().flat_map(|(line, words)| words.iter().map(move |word| (*line, word.split_once(':'))));
    let named = words.map(|(line, word)| {
        Some((board.named(word?.0).filter(|_| board.is_listed())?, (line, vec![word?.1])))
    });
    if let Some(named) = named
        .collect::<Option<BTreeMap<_, _>>>()
        .filter(|named| named.len() == rows.iter().map(|row| row.1.len()).sum::<usize>())
    {
        rows = named.into_values().collect();
    }
    require_shape(board, &rows)?;
    let mut fractions = Vec::new();
    for (line, word) in rows.iter().flat_map(|(line, words)| words.iter().map(move |word| (line, word))) {
        fractions.push(fraction(word).ok_or_else(|| {
            let advice = "write them like 2, -1, 0.5 or 1/3, or as + and - for 1 and -1";
            let advice = if word.contains(char::REPLACEMENT_CHARACTER) { NOT_UTF8 } else { advice };
            Error::input(format!("weights, line {line}: {word:?} is not a weight; {advice}"))
        })?);
    }
    whole(&fractions).ok_or_else(|| {
        Error::input(format!(
            "made whole, the weights pass the limit of {}; use smaller ones",
            grouped(MAX_WEIGHT)
        ))
    })
}

/// One line may hold all the weights. Several must match the rows, or a board drawn the other way up
/// would be misread in silence.
fn require_shape(board: &Board, rows: &[(usize, Vec<&str>)]) -> Result<()> {
    let holes: Vec<Hole> = board.holes().collect();
    let given: usize = rows.iter().map(|(_, words)| words.len()).sum();
    let is_list = rows.len() == 1 || rows.iter().all(|(_, words)| words.len() == 1);
    // On no lattice there are no rows, and the weights are in the order of the holes.
    let in_rows = if board.is_listed() { &[] } else { &holes[..] };
    for ((line, words), row) in rows.iter().zip(in_rows.chunk_by(|&a, &b| board.cell(a).1 == board.cell(b).1))
    {
        if !is_list && words.len() != row.len() {
            let (given, holes, number) =
                (counted(words.len(), "weight"), counted(row.len(), "hole"), board.cell(row[0]).1 + 1);
            return Err(Error::input(format!(
                "weights, line {line}: {given}, but row {number} of the board has {holes}; {SHAPE}"
            )));
        }
    }
    if given != holes.len() {
        return Err(Error::input(format!(
            "{} for {}; {SHAPE}",
            counted(given, "weight"),
            counted(holes.len(), "hole")
        )));
    }
    Ok(())
}

fn fraction(word: &str) -> Option<Fraction> {
    let word = word.replace('−', "-");
    match (word.as_str(), word.split_once('/'), word.split_once('.')) {
        ("+", ..) => Some((1, 1)),
        ("-", ..) => Some((-1, 1)),
        (".", ..) => Some((0, 1)),
        (_, Some((top, bottom)), _) => {
            Some((top.parse().ok()?, bottom.parse().ok().filter(|bottom| *bottom > 0)?))
        }
        (_, _, Some((units, decimals))) if decimals.bytes().all(|digit| digit.is_ascii_digit()) => {
            Some((format!("{units}{decimals}").parse().ok()?, 10i64.checked_pow(decimals.len() as u32)?))
        }
        _ => Some((word.parse().ok()?, 1)),
    }
}

fn whole(fractions: &[Fraction]) -> Option<(Vec<i64>, i64)> {
    let within = |number: i128| (number.abs() <= MAX_WEIGHT).then_some(number);
    let wide = fractions.iter().map(|&(top, bottom)| (i128::from(top), i128::from(bottom)));
    let scale = wide
        .clone()
        .try_fold(1, |scale: i128, (top, bottom)| within(scale.lcm(&(bottom / top.gcd(&bottom)))))?;
    let weights = wide.map(|(top, bottom)| within(top * scale / bottom).map(|weight| weight as i64));
    Some((weights.collect::<Option<_>>()?, scale as i64))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::invariant::pagoda::Pagoda;

    fn weights(text: &str) -> Result<(Vec<i64>, i64)> {
        let problem = Problem::named("rectangle:3x2")?;
        read(problem.board(), text).and_then(|(weights, scale)| {
            Pagoda::given(problem.board(), weights.clone(), scale).map(|_| (weights, scale))
        })
    }

    #[test]
    fn every_usual_spelling_gives_the_same_weights() {
        for text in [
            "- + 0\n1 0 1",
            "[-1, 1, 0, 1, 0, 1]",
            "# mine\r-1 1 0\r1 0 1\r",
            "# mine\r\n−1 +1 .\r\n\r\n1.0 0 2/2",
            "  a b c\n1 -1 1 0\n2 1 0 1",
        ] {
            assert_eq!(weights(text).unwrap(), (vec![-1, 1, 0, 1, 0, 1], 1), "{text}");
        }
        assert_eq!(weights("-.5 1/2 0\n1/3 0 1/3").unwrap(), (vec![-3, 3, 0, 2, 0, 2], 6));
    }

    #[test]
    fn on_no_lattice_a_weight_may_follow_its_holes_name() {
        let problem = Problem::named("graph6:Bg").unwrap();
        for text in ["1 -1 3", "2:3  0:1\n1:-1"] {
            assert_eq!(read(problem.board(), text).unwrap().0, [1, -1, 3]);
        }
        assert!(read(problem.board(), "2:3 0:1 0:2").is_err());
    }

    #[test]
    fn faults_are_named() {
        for (text, words) in [
            ("", "0 weights for 6 holes"),
            ("1 1\n1 1\n1 1", "line 1: 2 weights, but row 1 of the board has 3 holes"),
            ("1 1 1\n1 nan 1", "line 2: \"nan\" is not a weight"),
            ("1 1 1 1 1 \u{fffd}1", "save the file as UTF-8"),
            ("1 1 1 1 1 1/0", "is not a weight"),
            ("1 1 1 1 1 .-5", "is not a weight"),
            ("1 1 1 1 1 -9223372036854775808", "pass the limit"),
            ("1 1 1 1 1/999999937 1/999999929", "pass the limit"),
            ("1 1 3 0 0 0", "a1-c1: a1 and b1 weigh 1 and 1, which is less than the 3 on c1"),
        ] {
            let message = weights(text).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
