//! A stream of positions, one a line, as `export` prints them.

use std::io::Read;
use std::path::Path;

use crate::board::file;
use crate::units::counted;
use crate::{Error, Result};

/// The most that is read at once. It is more than a pipe holds, so a full read comes from a file.
const READ_BYTES: usize = 4 << 20;
/// So many positions of a file are gathered, which lets a large tablebase unpack each block once for many of them.
const BATCH: usize = 4 << 20;
const LINE_BYTES: usize = 1 << 16;

/// Passes on the positions as they arrive, so that another program can await each answer. It is called at least once,
/// and has had every position before a bad line.
///
/// Blank lines and `#` comments are skipped. Of a table it takes the column headed `position`, or else the first.
pub(super) fn read(path: &Path, holes: usize, mut each: impl FnMut(&[u128]) -> Result<()>) -> Result<()> {
    let name = file::name(&path.to_string_lossy());
    let unreadable = |error| Error::Input(format!("cannot read {name}: {error}"));
    let mut source: Box<dyn Read> = match path.as_os_str() == "-" {
        true => Box::new(std::io::stdin()),
        false => Box::new(std::fs::File::open(path).map_err(unreadable)?),
    };
    let (mut bytes, mut text, mut positions) = (vec![0; READ_BYTES], String::new(), Vec::new());
    let (mut decoder, mut number, mut column) = (encoding_rs::UTF_8.new_decoder(), 0, 0);
    loop {
        let length = source.read(&mut bytes).map_err(unreadable)?;
        text.reserve(decoder.max_utf8_buffer_length(length).unwrap_or(0));
        let _ = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        let whole = text.rfind('\n').map_or(0, |last| last + 1);
        let whole = if length == 0 || text.len() - whole > LINE_BYTES { text.len() } else { whole };
        let outcome = text[..whole].lines().try_for_each(|line| {
            number += 1;
            positions.extend(parse(line, holes, &mut column).map_err(|fault| {
                Error::Input(format!(
                    "{name}, line {number}: {fault}; a position on this board is {holes} characters, `o` or `.` for each hole"
                ))
            })?);
            Ok(())
        });
        if length < READ_BYTES || positions.len() >= BATCH || outcome.is_err() {
            each(&std::mem::take(&mut positions)).and(outcome)?;
        }
        text.drain(..whole);
        if length == 0 {
            return Ok(());
        }
    }
}

fn parse(line: &str, holes: usize, column: &mut usize) -> Result<Option<u128>, String> {
    if let Some(position) = bits(line, holes) {
        return Ok(Some(position));
    }
    if line.len() > LINE_BYTES {
        return Err("it is too long".into());
    }
    if line.trim_end().contains('\r') {
        return Err("a carriage return alone ends no line".into());
    }
    // A spreadsheet may quote a field, and a byte order mark stays behind where files were joined.
    let is_margin = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}');
    let line = line.split('#').next().unwrap_or(line);
    let fields = || line.split([',', ';', '\t']).map(|field| field.trim_matches(is_margin));
    if let Some(named) = fields().position(|field| field.eq_ignore_ascii_case("position")) {
        *column = named;
        return Ok(None);
    }
    if fields().all(str::is_empty) {
        return Ok(None);
    }
    let field = fields().skip(*column).find(|field| !field.is_empty()).unwrap_or_default();
    bits(field, holes).map(Some).ok_or_else(|| match field.chars().find(|c| !matches!(c, 'o' | '.')) {
        Some('\u{fffd}' | '\0') => file::NOT_UTF8.into(),
        Some(other) => format!("it has `{}`", other.escape_debug()),
        None => format!("it has {}", counted(field.len(), "character")),
    })
}

fn bits(line: &str, holes: usize) -> Option<u128> {
    let is_plain = || line.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b'o' | b'.'));
    // Of the two letters, only `o` has its lowest bit set.
    let byte = |letters: &[u8]| letters.iter().rev().fold(0, |byte, letter| byte << 1 | letter & 1);
    let bytes = line.as_bytes().chunks(8).rev().map(byte);
    (line.len() == holes && is_plain()).then(|| bytes.fold(0, |bits, byte| bits << 8 | u128::from(byte)))
}

/// Appends a position's letters.
pub(super) fn write(position: u128, holes: usize, text: &mut Vec<u8>) {
    let bytes = position.to_le_bytes();
    text.extend((0..holes).map(|hole| if bytes[hole / 8] >> (hole % 8) & 1 == 1 { b'o' } else { b'.' }));
}
