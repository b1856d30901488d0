//! Reads lists of moves and of holes, in any notation.

mod holes;
mod names;
mod reader;
#[cfg(test)]
mod tests;
mod tokens;

use serde_json::value::RawValue;

use self::reader::Reader;
use crate::board::notation::Step;
use crate::board::{Board, Notation};
use crate::error::{Error, Result};
use crate::runtime::process;

/// The longest move list that is read, in bytes. A solution of the largest named board is a tenth of it.
pub(crate) const MAX_BYTES: usize = 16 << 20;

/// The most memory that reading takes for each byte of a list, beside the tokens of one line.
pub(crate) const GROWTH: u64 = 4;

/// Reads a move list: `d2-d4`, chains, a hole and a direction, and from-over-to triples, numbered or not, apart by
/// commas, semicolons, blanks or lines. `#` starts a comment. The JSON that `solve` prints stands for its moves.
pub(crate) fn read(board: &Board, notation: Notation, text: &str) -> Result<Vec<Step>> {
    #[derive(serde::Deserialize)]
    struct Answer<'a> {
        #[serde(borrow)]
        moves: &'a RawValue,
    }
    if text.len() > MAX_BYTES {
        return Err(too_long());
    }
    let object = Some(text.trim_start_matches('\u{feff}').trim_start()).filter(|text| text.starts_with('{'));
    let answer = object.and_then(|object| serde_json::from_str::<Answer>(object).ok());
    let listed = answer.map(|answer| answer.moves.get().replace(['\r', '\n'], " "));
    let (text, mut reader) = (listed.as_deref().unwrap_or(text), Reader::new(board, notation));
    let longest = super::file::lines(text).map(str::len).max().unwrap_or(0);
    process::require(GROWTH * text.len() as u64 + tokens::bytes_for(longest), "to read this move list")?;
    for (index, line) in super::file::lines(text).enumerate() {
        let line = line.split('#').next().unwrap_or_default();
        reader.line(line).map_err(|(column, message)| {
            notation.advised(
                board,
                Error::input(format!("move list, line {}, column {column}: {message}", index + 1)),
                line,
            )
        })?;
        // Every jump takes a peg, so a later one cannot be the first that is illegal.
        reader.steps.truncate(board.hole_count());
    }
    Ok(reader.steps)
}

/// The error for a move list of more than [`MAX_BYTES`].
pub(crate) fn too_long() -> Error {
    Error::input(format!(
        "a move list may be at most {} MiB; give a file with only the moves in it",
        MAX_BYTES >> 20
    ))
}
