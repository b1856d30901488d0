//! A cause with its remedies, and the sentence that they make.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::remedy::{Remedy, Setting};

/// What went wrong, and what would help. It prints with the library's names for its settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub(super) cause: String,
    pub(super) remedies: Vec<Remedy>,
    pub(super) is_before_work: bool,
}

impl Message {
    /// What went wrong. It names no setting, so it suits any front end.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Any one of these may help. Advice that is the same in every front end may be at the end of the cause instead.
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    /// The whole message, with each remedy as `word` puts it. An empty one is left out.
    ///
    /// ```
    /// let mut options = pegcount::Options::default();
    /// options.memory = Some(1 << 20);
    /// let error = pegcount::count(&pegcount::Problem::named("english")?, &options).unwrap_err();
    /// let text = error.message().worded(|remedy| remedy.worded(|setting, _| format!("<{}>", setting.name())));
    /// assert!(text.ends_with("give at least <memory>"));
    /// # Ok::<(), pegcount::Error>(())
    /// ```
    pub fn worded(&self, word: impl Fn(&Remedy) -> String) -> String {
        let (mut phrases, mut readings) = (Vec::new(), Vec::new());
        for remedy in &self.remedies {
            match (remedy, word(remedy)) {
                (_, words) if words.is_empty() => {}
                (Remedy::Reading(reading), words) => {
                    readings.push(format!("\n\n  {words}\n{}", reading.drawn))
                }
                (_, words) => phrases.push(words),
            }
        }
        // A verb is said once: "leave out --winning or --backward".
        for at in (1..phrases.len()).rev() {
            let shared = ["leave out ", "use "]
                .into_iter()
                .find(|verb| phrases[at - 1..=at].iter().all(|phrase| phrase.starts_with(verb)));
            if let Some(verb) = shared {
                let other = phrases.remove(at);
                phrases[at - 1] += &format!(" or {}", &other[verb.len()..]);
            }
        }
        let remedies = match (&phrases[..], readings.len()) {
            ([], 0) => String::new(),
            ([], 1) => ".\nCorrect the text, or give this if it is what you mean:".into(),
            ([], _) => ".\nGive what stands above the reading that you mean:".into(),
            ([only], _) => format!("; {only}"),
            ([others @ .., last], _) => format!("; {}, or {last}", others.join(", ")),
        };
        brief(&format!("{}{remedies}{}", self.cause, readings.concat()))
    }

    /// Adds a remedy.
    pub(crate) fn or(mut self, remedy: impl Into<Remedy>) -> Self {
        self.remedies.push(remedy.into());
        self
    }

    /// Puts the place of the fault first.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { cause: format!("{place}: {}", self.cause), ..self }
    }
}

impl From<String> for Message {
    fn from(cause: String) -> Self {
        Self { cause, remedies: Vec::new(), is_before_work: false }
    }
}

impl From<&str> for Message {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|remedy| remedy.worded(Setting::in_rust)))
    }
}

/// A message without the middle of any long line, which can only be a long quotation.
pub(crate) fn brief(message: &str) -> String {
    const KEPT: usize = 200;
    let cut = |line: &str| match line.char_indices().nth(KEPT).zip(line.char_indices().nth_back(KEPT)) {
        Some(((head, _), (tail, _))) if tail > head + KEPT => {
            format!("{} ... {}", &line[..head], &line[tail..])
        }
        _ => line.into(),
    };
    Vec::from_iter(message.lines().take(150).map(cut)).join("\n")
}
