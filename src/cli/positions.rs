//! A stream of positions, one a line, as `export` prints them.

use std::io::Read;
use std::path::Path;

use crate::board::file;
use crate::{Error, Result};

/// The most that is read at once. A large batch lets a large tablebase unpack each block once for many positions.
const BATCH_BYTES: usize = 64 << 20;
const LINE_BYTES: usize = 1 << 16;

/// Passes on the positions as they arrive, so that another program can await each answer. It is called at least once,
/// and has had every position before a bad line.
///
/// Blank lines, `#` comments, a header and whatever follows a comma are skipped.
pub(super) fn read(path: &Path, holes: usize, mut each: impl FnMut(&[u128]) -> Result<()>) -> Result<()> {
    let name = file::name(&path.to_string_lossy());
    let unreadable = |error| Error::Input(format!("cannot read {name}: {error}"));
    let mut source: Box<dyn Read> = match path.as_os_str() == "-" {
        true => Box::new(std::io::stdin()),
        false => Box::new(std::fs::File::open(path).map_err(unreadable)?),
    };
    let (mut bytes, mut text, mut positions) = (vec![0; BATCH_BYTES], String::new(), Vec::new());
    let (mut decoder, mut number) = (encoding_rs::UTF_8.new_decoder(), 0);
    loop {
        let length = source.read(&mut bytes).map_err(unreadable)?;
        text.reserve(decoder.max_utf8_buffer_length(length).unwrap_or(0));
        let _ = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        let whole = text.rfind('\n').map_or(0, |last| last + 1);
        let whole = if length == 0 || text.len() - whole > LINE_BYTES { text.len() } else { whole };
        positions.clear();
        let outcome = text[..whole].lines().try_for_each(|line| {
            number += 1;
            positions.extend(parse(line, holes).map_err(|fault| {
                Error::Input(format!(
                    "{name}, line {number}: {fault}; a position on this board is {holes} characters, `o` or `.` for each hole"
                ))
            })?);
            Ok(())
        });
        each(&positions).and(outcome)?;
        text.drain(..whole);
        if length == 0 {
            return Ok(());
        }
    }
}

fn parse(line: &str, holes: usize) -> Result<Option<u128>, String> {
    if line.len() > LINE_BYTES {
        return Err("it is too long".into());
    }
    // A spreadsheet may quote the field, and an editor may leave a byte order mark where files were joined.
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let field = line.split(',').next().unwrap_or(line).trim_matches(['"', ' ', '\t']);
    if line.contains('\r') {
        return Err("a carriage return alone ends no line".into());
    }
    if field.len() == holes
        && field.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b'o' | b'.'))
    {
        // Of the two letters, only `o` has its lowest bit set.
        let byte = |letters: &[u8]| letters.iter().rev().fold(0, |byte, letter| byte << 1 | letter & 1);
        return Ok(Some(
            field.as_bytes().chunks(8).rev().fold(0, |bits, letters| bits << 8 | u128::from(byte(letters))),
        ));
    }
    if line.is_empty() || line.starts_with('#') || field.eq_ignore_ascii_case("position") {
        return Ok(None);
    }
    Err(match field.chars().find(|c| !matches!(c, 'o' | '.')) {
        Some('\u{fffd}' | '\0') => file::NOT_UTF8.into(),
        Some(other) => format!("it has `{}`", other.escape_debug()),
        None => format!("it has {}", crate::units::counted(field.len(), "character")),
    })
}

/// Appends a position's letters.
pub(super) fn write(position: u128, holes: usize, text: &mut Vec<u8>) {
    let bytes = position.to_le_bytes();
    text.extend((0..holes).map(|hole| if bytes[hole / 8] >> (hole % 8) & 1 == 1 { b'o' } else { b'.' }));
}
