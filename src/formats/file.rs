//! Reads the text of a drawing, a move list, weights or a certificate.

use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::runtime::{Deadline, machine, process};

/// For a replacement character in a place that matters.
pub(crate) const NOT_UTF8: &str = "these bytes cannot be decoded; save the file as UTF-8";

/// UTF-8, or UTF-16 after a byte order mark. What cannot be decoded becomes replacement characters.
pub(crate) fn decode(bytes: &[u8]) -> String {
    without_nuls(&encoding_rs::UTF_8.decode(bytes).0)
}

/// The lines, whether they end in a line feed, a carriage return or both.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

/// NULs around the text, or beside every letter, are padding. Any others count as undecoded, since the letters
/// between them may be halves: with no byte order mark, `•` in UTF-16 reads as a quote and a blank.
fn without_nuls(text: &str) -> String {
    let text = text.trim_matches('\0');
    let is_padded = text.split('\0').all(|letters| letters.chars().nth(1).is_none());
    text.replace('\0', if is_padded { "" } else { "\u{fffd}" })
}

/// When to stop waiting for a pipe or a terminal. Only the command sets it.
static READ_DEADLINE: OnceLock<Deadline> = OnceLock::new();

/// Makes every read from now on give up after so long, or after a second if that is longer.
pub(crate) fn wait_at_most(limit: Duration) {
    READ_DEADLINE.get_or_init(|| Deadline::new(Some(limit.max(Duration::from_secs(1))), None));
}

/// A file, or standard input for `-`.
struct Source {
    name: String,
    /// `None` once a read has been given up.
    reader: Option<Box<dyn Read + Send>>,
    is_file: bool,
}

impl Source {
    fn open(path: &Path) -> Result<Self> {
        let mut this = Self { name: name(&path.to_string_lossy()), reader: None, is_file: path.is_file() };
        let path = path.to_owned();
        this.reader = Some(this.in_time(move || match path.as_os_str() == "-" {
            true => Ok(Box::new(std::io::stdin()) as Box<dyn Read + Send>),
            false => Ok(Box::new(std::fs::File::open(path)?)),
        })?);
        Ok(this)
    }

    /// Up to so many bytes, and none only at the end.
    fn next(&mut self, most: usize) -> Result<Vec<u8>> {
        let Some(mut reader) = self.reader.take() else { return Ok(Vec::new()) };
        let (reader, bytes) = self.in_time(move || {
            let mut bytes = vec![0; most];
            let length = reader.read(&mut bytes)?;
            bytes.truncate(length);
            Ok((reader, bytes))
        })?;
        self.reader = Some(reader);
        Ok(bytes)
    }

    /// A call that may block is left behind on a thread of its own if the time runs out.
    fn in_time<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> std::io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = match READ_DEADLINE
            .get()
            .filter(|_| !self.is_file)
            .and_then(|deadline| deadline.left().zip(Some(deadline)))
        {
            None => call(),
            Some((left, deadline)) => {
                let (sender, receiver) = std::sync::mpsc::channel();
                std::thread::spawn(move || sender.send(call()).is_ok());
                let late = |_| deadline.stopped(&format!(" while waiting for {}", self.name));
                receiver.recv_timeout(left.max(Duration::from_millis(100))).map_err(late)?
            }
        };
        outcome.map_err(|error| Error::input(format!("cannot read {}: {error}", self.name)))
    }
}

/// The whole lines of a [`Source`] as they arrive, so that another program can await the answer to each.
pub(crate) struct Arrivals {
    source: Source,
    decoder: encoding_rs::Decoder,
    /// What has come of the next line.
    rest: String,
    has_ended: bool,
}

impl Arrivals {
    /// The most that is read at once.
    const BYTES: usize = 256 << 10;

    pub fn open(path: &Path) -> Result<Self> {
        let (source, decoder) = (Source::open(path)?, encoding_rs::UTF_8.new_decoder());
        Ok(Self { source, decoder, rest: String::new(), has_ended: false })
    }

    /// The lines that one read completes, which may be none. `None` after the last.
    pub fn next(&mut self) -> Result<Option<String>> {
        if self.has_ended {
            return Ok(None);
        }
        let (bytes, mut text) = (self.source.next(Self::BYTES)?, std::mem::take(&mut self.rest));
        self.has_ended = bytes.is_empty();
        text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = self.decoder.decode_to_string(&bytes, &mut text, self.has_ended);
        if !self.has_ended {
            self.rest = text.split_off(text.rfind('\n').map_or(0, |last| last + 1));
        }
        Ok(Some(text))
    }

    /// What has come of a line that is not yet whole. The caller limits its length.
    pub fn unfinished(&self) -> &str {
        &self.rest
    }
}

/// For a text whose lines end as a stream's may not.
pub(crate) const LONE_RETURN: &str = "a carriage return alone ends no line";

/// The text of a [`Source`], unless it is over `limit` bytes. Working on it takes `growth` bytes for each of its own.
pub(crate) fn read(path: impl AsRef<Path>, limit: usize, growth: u64) -> Result<Option<String>> {
    machine::SYSTEM.ok_or_else(|| Error::input("this platform has no files; give the text itself"))?;
    let known = path.as_ref().metadata().map_or(0, |file| file.len());
    let (mut source, mut bytes, mut length) = (Source::open(path.as_ref())?, Vec::new(), 0);
    let require_memory = |length: u64| {
        process::require(growth * length, &format!("to read {}", name(&path.as_ref().to_string_lossy())))
    };
    while length.max(known) <= limit as u64 {
        let more = source.next(1 << 16)?;
        if more.is_empty() {
            return require_memory(length.max(known)).map(|()| Some(decode(&bytes)));
        }
        length += more.len() as u64;
        // What does not fit is only measured, so that the refusal can say what would.
        if require_memory(length.max(known)).is_ok() {
            bytes.extend(more);
        }
    }
    Ok(None)
}

/// What messages call a path.
pub(crate) fn name(path: &str) -> String {
    if path == "-" { "standard input".into() } else { path.replace(char::is_control, " ") }
}
