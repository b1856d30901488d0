//! Answers that end in a list too long to build in memory.

use std::io::{self, BufWriter, Write};

use serde_json::Value;

use super::output::{answers, json_object};
use crate::error::{Error, Result};
use crate::games::Jump;

type Out = BufWriter<Box<dyn Write>>;

fn stream(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, answers());
    write(&mut out).and_then(|()| out.flush()).map_err(Error::output)
}

/// Prints `text`, and then an item a line.
pub(super) fn lines(text: &str, mut items: impl Iterator<Item = impl std::fmt::Display>) -> Result<()> {
    stream(|out| {
        out.write_all(text.as_bytes())?;
        items.try_for_each(|item| writeln!(out, "{item}"))
    })
}

/// Prints one object as `print_json` does, with the list `key` as its last field.
pub(super) fn json(
    problem: Value,
    fields: Value,
    key: &str,
    items: impl Iterator<Item = impl serde::Serialize>,
) -> Result<()> {
    let head = json_object(problem, fields).to_string();
    stream(|out| {
        write!(out, "{},\"{key}\":", &head[..head.len() - 1])?;
        serde::Serializer::collect_seq(&mut serde_json::Serializer::new(&mut *out), items)?;
        out.write_all(b"}\n")
    })
}

/// A jump as JSON has it: `[[x,y],[x,y]]`.
pub(super) fn ends(jump: Jump) -> impl serde::Serialize {
    [jump.from, jump.to]
}
