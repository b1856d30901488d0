//! The command's words for the remedies of an error: its flags, and its other commands.

use crate::error::{Message, Remedy, Setting, Topic};

pub(crate) fn with_flags(message: &Message) -> String {
    message.worded(|remedy| match remedy {
        Remedy::See(Topic::Boards) => "`pegcount boards` lists the names".into(),
        Remedy::See(Topic::Holes) => "`pegcount show` draws them".into(),
        Remedy::See(Topic::Tablebase) => "give a file that `pegcount tablebase build` wrote".into(),
        Remedy::See(Topic::Certificate) => "give the output of `pegcount prove --format json`".into(),
        remedy => remedy.worded(flag),
    })
}

/// An option as a shell takes it.
fn flag(setting: Setting, value: &str) -> String {
    let name = setting.name().replace('_', "-");
    match value {
        "" => format!("--{name}"),
        _ if value.chars().all(|letter| letter.is_ascii_alphanumeric() || ".,_-".contains(letter)) => {
            format!("--{name} {value}")
        }
        _ => format!("--{name} '{}'", value.replace(char::is_control, "\u{fffd}").replace('\'', r"'\''")),
    }
}
