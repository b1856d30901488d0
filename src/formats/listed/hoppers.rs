//! Hoppers' own files: the rows and the columns, and under them `G` for a green frog, `R` for the red one, `.` for an
//! empty lily pad and `*` for water.

use super::{Given, fault};
use crate::board::{Cell, Position, catalogue};
use crate::error::Result;
use crate::formats::file;

/// No pond has a longer side.
const LONGEST: usize = 256;

/// `None` if the text is something else.
pub(super) fn read(text: &str) -> Option<Result<Given>> {
    let lines = file::lines(text).map(|line| line.split('#').next().unwrap_or(line).trim());
    let mut lines = lines.filter(|line| !line.is_empty());
    let (header, rows) = (lines.next()?, Vec::from_iter(lines));
    let size: Vec<usize> = header.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let [height, width] =
        size.try_into().ok().filter(|size: &[usize; 2]| size.iter().all(|&side| side <= LONGEST))?;
    let grid = Vec::from_iter(
        rows.iter().map(|row| Vec::from_iter(row.chars().filter(|letter| !letter.is_whitespace()))),
    );
    let letters = || grid.iter().flatten();
    let is_pond =
        |(y, row): (usize, &Vec<char>)| row.iter().skip(1 - y % 2).step_by(2).all(|&letter| letter == '*');
    let is_meant =
        letters().all(|&letter| "GR.*".contains(letter)) && letters().any(|&letter| "GR".contains(letter));
    if !is_meant || !grid.iter().enumerate().all(is_pond) || letters().all(|&letter| letter != '*') {
        return None;
    }
    let given = || {
        if grid.len() != height {
            return Err(fault(
                text,
                header,
                format!("the size says {height} rows, but {} follow; correct one of them", grid.len()),
            ));
        } else if let Some(y) = grid.iter().position(|row| row.len() != width) {
            return Err(fault(
                text,
                rows[y],
                format!(
                    "the size says {width} columns, but this row has {}; correct one of them",
                    grid[y].len()
                ),
            ));
        }
        let letter = |(x, y): Cell| grid[y as usize][x as usize];
        let board = catalogue::hoppers(width as i32, height as i32, |cell| letter(cell) != '*')?;
        let frogs = |kinds: &'static str| {
            board
                .holes()
                .zip(letters().filter(|&&letter| letter != '*'))
                .filter_map(move |(hole, &letter)| kinds.contains(letter).then_some(hole))
        };
        if frogs("R").count() > 1 {
            let row = rows.iter().rfind(|row| row.contains('R')).unwrap_or(&header);
            return Err(fault(
                text,
                row,
                "this is a second red frog, and only one can be the survivor; make the others G",
            ));
        }
        let (survivor, start) = (frogs("R").next(), Position::of(board.hole_count(), frogs("GR")));
        Ok(Given { survivor, ..Given::new(board, Some(start)) })
    };
    Some(given())
}
