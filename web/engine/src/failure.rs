//! Errors as JSON, with their remedies in the engine's own words.

use pegcount::{Error, Reading, Remedy, Setting};
use serde_json::{Map, Value, json};

pub type Result<T> = std::result::Result<T, Failure>;

/// It has a `kind`, a `message` and any `readings`.
pub struct Failure(pub Value);

impl Failure {
    pub fn input(message: impl ToString) -> Self {
        Self(json!({"kind": "input", "message": message.to_string(), "readings": []}))
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::input(error)
    }
}

/// The key of a setting, and what people call it, if the engine has it.
fn named(setting: Setting) -> Option<(&'static str, &'static str)> {
    Some(match setting {
        Setting::Vacate => ("vacate", "a vacancy"),
        Setting::Finish => ("finish", "the finish"),
        Setting::Survivor => ("survivor", "the survivor"),
        Setting::Lattice => ("lattice", "the lattice"),
        Setting::PegChar => ("pegChar", "the symbol for a peg"),
        Setting::HoleChar => ("holeChar", "the symbol for a hole"),
        Setting::OffChar => ("offChar", "the symbol for no hole"),
        Setting::AsDrawn => ("asDrawn", "the board as drawn"),
        Setting::Notation => ("notation", "the notation"),
        Setting::FromZero => ("fromZero", "counting from 0"),
        Setting::Sizes => ("sizes", "number of pegs"),
        Setting::TimeLimit => ("timeLimit", "time limit"),
        _ => return None,
    })
}

/// What `read` must also be given, for it to take this reading.
fn reading(Reading { board, settings, drawn, .. }: &Reading) -> Value {
    let value = |setting: Setting, text: &str| if setting.is_switch() { json!(true) } else { json!(text) };
    let given = settings
        .iter()
        .filter_map(|(setting, text)| Some((named(*setting)?.0.into(), value(*setting, text))));
    let given = Map::from_iter(given.chain(board.iter().map(|id| ("board".into(), json!(id)))));
    json!({"given": given, "drawn": drawn})
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Input(_) => "input",
            Error::Resources(_) => "memory",
            Error::Stopped(_) => "time",
            _ => "fault",
        };
        let spell = |setting, value: &str| {
            named(setting).map_or(String::new(), |(_, words)| format!("{words} {value}").trim_end().into())
        };
        let (message, mut readings) = (error.message(), Vec::new());
        for remedy in message.remedies() {
            if let Remedy::Reading(one) = remedy {
                readings.push(reading(one));
            }
        }
        let word = |remedy: &Remedy| {
            if let Remedy::Reading(_) = remedy { String::new() } else { remedy.worded(spell) }
        };
        Self(json!({"kind": kind, "message": message.worded(word), "readings": readings}))
    }
}
