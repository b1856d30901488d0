//! Reads the text of a drawing, a move list, weights or a certificate.

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// For a replacement character in a place that matters.
pub(crate) const NOT_UTF8: &str = "these bytes cannot be decoded; save the file as UTF-8";

/// UTF-8, or UTF-16 after a byte order mark. What cannot be decoded becomes replacement characters.
pub(crate) fn decode(bytes: &[u8]) -> String {
    without_nuls(&encoding_rs::UTF_8.decode(bytes).0)
}

/// NULs around the text, or beside every letter, are padding. Any others count as undecoded, since the letters
/// between them may be halves: with no byte order mark, `•` in UTF-16 reads as a quote and a blank.
fn without_nuls(text: &str) -> String {
    let text = text.trim_matches('\0');
    let is_padded = text.split('\0').all(|letters| letters.chars().nth(1).is_none());
    text.replace('\0', if is_padded { "" } else { "\u{fffd}" })
}

/// A file, or standard input for `-`. `None` means that it is over `limit` bytes.
pub(crate) fn read(path: impl AsRef<Path>, limit: usize) -> Result<Option<String>> {
    let (path, mut bytes, most) = (path.as_ref(), Vec::new(), limit as u64 + 1);
    if path.metadata().is_ok_and(|file| file.len() >= most) {
        return Ok(None);
    }
    let read = match path.as_os_str() == "-" {
        true => std::io::stdin().take(most).read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    read.map_err(|error| Error::input(format!("cannot read {}: {error}", name(&path.to_string_lossy()))))?;
    Ok((bytes.len() <= limit).then(|| decode(&bytes)))
}

/// What messages call a path.
pub(crate) fn name(path: &str) -> String {
    if path == "-" { "standard input".into() } else { path.replace(char::is_control, " ") }
}
