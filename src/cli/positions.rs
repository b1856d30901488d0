//! A stream of positions, one a line, as `export` prints them.

use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::file::{self, LONE_RETURN};
use crate::runtime::Deadline;
use crate::units::counted;

const LINE_BYTES: usize = 1 << 16;

/// Lines by their numbers, each with its position.
type Lines<'a> = &'a mut dyn Iterator<Item = (usize, Result<u128>)>;

/// Passes on the lines as they arrive, so that another program can await each answer. It is called at least once.
///
/// Blank lines and `#` comments are skipped. Of a table it takes the column headed `position`, or else the first.
pub(super) fn read(
    path: &Path,
    holes: usize,
    deadline: &Deadline,
    mut each: impl FnMut(Lines) -> Result<()>,
) -> Result<()> {
    let (name, mut arrivals) = (file::name(&path.to_string_lossy()), file::Arrivals::open(path)?);
    let (mut number, mut column) = (0, 0);
    let fault = |number: usize, fault: String| {
        Error::input(format!(
            "{name}, line {number}: {fault}; a position on this board is {holes} characters, `o` or `.` for each hole"
        ))
    };
    while let Some(text) = arrivals.next()? {
        deadline.check()?;
        each(&mut text.lines().filter_map(|line| {
            number += 1;
            Some((number, parse(line, holes, &mut column).map_err(|cause| fault(number, cause)).transpose()?))
        }))?;
        if arrivals.unfinished().len() > LINE_BYTES {
            let cause = if arrivals.unfinished().contains('\r') { LONE_RETURN } else { "it is too long" };
            return Err(fault(number + 1, cause.into()));
        }
    }
    Ok(())
}

fn parse(line: &str, holes: usize, column: &mut usize) -> Result<Option<u128>, String> {
    if let Some(position) = bits(line, holes) {
        return Ok(Some(position));
    }
    if line.len() > LINE_BYTES {
        return Err("it is too long".into());
    }
    if line.trim_end().contains('\r') {
        return Err(LONE_RETURN.into());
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
