//! Which back ends a stored level owes its positions to, and what becomes of it when one of them fails a check.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::runtime::Context;
use crate::store::Folder;
use crate::units::counted;

/// A back end that made stored levels. Checkpoints store it as JSON, so its names are part of the stored format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "backend", content = "adapter", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// The CPU.
    Cpu,
    /// The adapter with this name.
    Gpu(String),
    /// The checkpoint is in format 1 or 2, which do not say.
    Unknown,
}

impl Origin {
    pub(crate) fn adapter(&self) -> Option<&str> {
        if let Self::Gpu(name) = self { Some(name) } else { None }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cpu => "the CPU",
            Self::Gpu(name) => name,
            Self::Unknown => "a back end that an earlier release did not record",
        })
    }
}

/// Such as `the CPU and Radeon 780M`.
pub(crate) fn in_words<'a>(origins: impl IntoIterator<Item = &'a Origin>) -> String {
    Vec::from_iter(origins.into_iter().map(Origin::to_string)).join(" and ")
}

/// What a checkpoint has beside its pages.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary<R> {
    /// The back ends of this level, and of every level that it was made from or kept within.
    pub made_on: BTreeSet<Origin>,
    /// The row of every level so far.
    pub rows: R,
}

impl<'a, R: Deserialize<'a>> Summary<R> {
    /// Formats 1 and 2 have the rows alone.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let summary = match bytes.starts_with(b"[") {
            true => {
                serde_json::from_slice(bytes).map(|rows| Self { made_on: [Origin::Unknown].into(), rows })
            }
            false => serde_json::from_slice(bytes),
        };
        summary.map_err(|error| Error::check(format!("cannot read a checkpoint's summary: {error}")))
    }
}

/// Moves away the levels that owe anything to an adapter which has failed a check, or that may do so.
pub(in crate::enumerate) fn set_aside(
    folder: &Folder,
    adapter: &str,
    failure: &str,
    context: &Context,
) -> Result<()> {
    let is_suspect = |origin: &Origin| *origin == Origin::Unknown || origin.adapter() == Some(adapter);
    let has_suspect = |bytes: &[u8]| {
        Summary::<&RawValue>::read(bytes).is_ok_and(|summary| summary.made_on.iter().any(is_suspect))
    };
    let note = format!(
        "{adapter} failed a check: {failure}\n\nThe levels in this folder may be wrong, and are never read. While this file is \
         here, nothing that the adapter makes for this work folder is believed on samples alone.\n"
    );
    let (files, path) = (folder.set_aside(has_suspect, adapter, &note)?, folder.note_on(adapter));
    if files > 0 {
        context.note(&format!(
            "set aside {} that {adapter} may have spoilt; see {}",
            counted(files, "checkpoint"),
            path.display()
        ));
    }
    Ok(())
}
