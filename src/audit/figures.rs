//! The published figures, as results/published holds them. They are only ever compared with computed ones.

use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::formats::file;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../results/published/", $name)))),*] };
}

/// Compiled in, so that an installed binary can verify itself.
const BUILT_IN: &[(&str, &str)] = built_in!(
    "figures.csv",
    "english-backward-by-moves.csv",
    "english-by-moves.csv",
    "english-d4-to-d4.csv",
    "french-d3.csv",
    "french-d4.csv",
    "triangle5-a1-to-a1.csv",
    "triangle6-a1-to-a1.csv",
    "wiegleb-e5-to-e5.csv"
);

/// When a figure is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tier {
    Quick,
    Full,
    /// With the full set, if the machine has an adapter.
    Gpu,
}

/// A line of figures.csv.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Figure {
    pub name: String,
    pub source: String,
    pub tier: Tier,
    /// The arguments of the command that computes it.
    pub command: String,
    /// Where the figure is in that command's JSON answer.
    pub reading: String,
    /// A number, or `FILE:COLUMN` for a sequence.
    published: String,
    /// The right value, where print is known to be wrong.
    pub corrected: String,
    /// Each published value, with the label that tells it from the others of its sequence.
    #[serde(skip)]
    pub terms: Vec<(String, String)>,
}

/// The figures in a folder laid out like results/published, or else the built-in ones.
pub(crate) fn load(folder: Option<&Path>) -> Result<Vec<Figure>> {
    let read = |name: &str| {
        let text = match folder {
            Some(folder) => file::read(folder.join(name), 1 << 20, 20)
                .map_err(|error| error.message().cause().to_owned())
                .and_then(|text| text.ok_or("it is over the limit of 1 MiB".into())),
            None => BUILT_IN
                .iter()
                .find(|file| file.0 == name)
                .map(|file| file.1.to_owned())
                .ok_or("it is not built in".into()),
        };
        text.map(|text| csv::Reader::from_reader(std::io::Cursor::new(text)))
            .map_err(|cause| malformed(name, cause))
    };
    let figures: Result<Vec<Figure>, _> = read("figures.csv")?.deserialize().collect();
    let mut figures = figures.map_err(|error| malformed("figures.csv", error))?;
    for figure in &mut figures {
        let Some((file, column)) = figure.published.split_once(':') else {
            figure.terms.push((String::new(), figure.published.clone()));
            continue;
        };
        let mut table = read(file)?;
        let headings = table.headers().map_err(|error| malformed(file, error))?.clone();
        let at = headings
            .iter()
            .position(|heading| heading == column)
            .ok_or_else(|| malformed(file, format!("it has no column {column}")))?;
        for row in table.records() {
            let row = row.map_err(|error| malformed(file, error))?;
            figure.terms.push((format!(", {} {}", &row[0], &headings[0]), row[at].to_owned()));
        }
        // A source may list fewer terms of one column than of the others.
        while figure.terms.pop_if(|term| term.1.is_empty()).is_some() {}
        if figure.terms.is_empty() {
            return Err(malformed(file, format!("its column {column} is empty")));
        }
    }
    Ok(figures)
}

/// The figures whose name or source contains `only`, in either letter case. Unless `full`, only the quick ones.
pub(crate) fn matching(mut figures: Vec<Figure>, only: Option<&str>, full: bool) -> Result<Vec<Figure>> {
    let only = only.unwrap_or_default().trim().to_lowercase();
    figures.retain(|figure| {
        [&figure.name, &figure.source].iter().any(|text| text.to_lowercase().contains(&only))
    });
    let any_match = !figures.is_empty();
    figures.retain(|figure| full || figure.tier == Tier::Quick);
    match (figures.is_empty(), any_match) {
        (false, _) => Ok(figures),
        (_, true) => Err(Error::input("only long figures have such a name or source; add --full")),
        _ => Err(Error::input(
            "no figure has such a name or source; `pegcount verify --full --list` lists them",
        )),
    }
}

fn malformed(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "cannot read the published figures in {file}: {cause}; lay the folder out like results/published"
    ))
}
