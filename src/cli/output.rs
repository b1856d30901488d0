//! The output options, and the one way in which results reach standard output.

use std::io::Write;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::{Value, json};

use crate::board::{Board, Problem, Symmetry};
use crate::cluster::Team;
use crate::error::{Error, Result};
use crate::report;
use crate::report::text::progress;
use crate::report::text::table::Table;
use crate::runtime::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people
    Table,
    /// One header row, then the rows
    Csv,
    /// One object
    Json,
    /// Lines `n a(n)`, as the OEIS takes them
    Bfile,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// How to print the answer
    #[arg(long, value_enum, default_value = "table", hide_possible_values = false)]
    pub format: Format,
    /// Print no progress and no notes
    #[arg(long, short)]
    pub quiet: bool,
}

/// An answer for people, and as the fields of a JSON object.
pub(super) struct Answer {
    pub text: String,
    pub fields: Value,
}

impl OutputArgs {
    /// Refuses a format that the command lacks. Call it before the work. Every command has `table` and `json`.
    pub fn allow(&self, extra: &[Format]) -> Result<()> {
        let formats = [&[Format::Table, Format::Json], extra].concat();
        if formats.contains(&self.format) {
            return Ok(());
        }
        let name = |format: &Format| format!("{format:?}").to_lowercase();
        let names: Vec<String> = formats.iter().map(name).collect();
        Err(Error::input(format!(
            "this command has no {} output; give --format {}",
            name(&self.format),
            names.join(" or ")
        )))
    }

    /// Prints an answer to a problem: for people under the problem as understood, or as JSON fields.
    pub fn answer(&self, problem: &Problem, text: &str, fields: Value) -> Result<()> {
        match self.format {
            Format::Json => print_json(report::text::problem::json(problem), fields),
            _ => print(&format!("{}\n{text}", report::text::problem::text(problem))),
        }
    }

    /// Prints an answer that has both its text and its JSON fields.
    pub fn give(&self, problem: &Problem, Answer { text, fields }: Answer) -> Result<()> {
        self.answer(problem, &text, fields)
    }

    /// Prints the answer to a question about every start.
    pub fn backward_answer(&self, problem: &Problem, text: &str, fields: Value) -> Result<()> {
        match self.format {
            Format::Json => self.answer(problem, text, fields),
            _ => print(&format!("{}\n\n{text}", report::text::problem::backward_sentence(problem))),
        }
    }

    /// Prints a table that concerns no one problem; in JSON it is the field `key`.
    pub fn listing(&self, key: &str, table: &Table) -> Result<()> {
        match self.format {
            Format::Json => print_json(Value::Null, json!({ key: table.json() })),
            Format::Csv => print(&table.csv()),
            _ => print(&table.text()),
        }
    }

    /// Options that report to the user. Their progress bar lasts as long as they do,
    /// so drop them before printing.
    pub fn options(&self, time_limit: Option<Duration>) -> Options {
        let progress = (!self.quiet).then(|| Arc::new(progress::Bar::new()) as _);
        Options { progress, time_limit, ..Options::default() }
    }

    /// Says which group "up to symmetry" means, if that is not all the symmetries that keep the start of `walked`. It is part
    /// of the answer, so `--quiet` does not drop it.
    pub fn name_group(&self, walked: &Problem, fields: &mut Value) {
        if !walked.has_more_symmetries() {
            return;
        }
        let (board, group) = (walked.board(), walked.start_symmetries());
        let images = |symmetry: &Symmetry| Vec::from_iter(symmetry.images().map(|hole| board.name(hole)));
        fields["symmetry_group"] = group.iter().map(images).collect();
        if self.format != Format::Json {
            progress::note(&format!(
                "This board has too many symmetries to merge them all. Here \"up to symmetry\" means under a group of {}, \
                 which the JSON of `levels` lists.",
                group.len()
            ));
        }
    }

    /// As [`Self::name_group`], for an answer that lists things up to all the board's symmetries, if those are not all known.
    pub fn warn_of_images(&self, board: &Board, things: &str, fields: &mut Value) {
        if board.is_listed() {
            fields["all_symmetries"] = json!(!board.has_more_symmetries());
        }
        if board.has_more_symmetries() && self.format != Format::Json {
            progress::note(&format!(
                "This board has too many symmetries to list, so some {things} may be images of each other."
            ));
        }
    }

    /// Tells the user something on standard error, unless `--quiet` is given.
    pub fn note(&self, message: &str) {
        if !self.quiet {
            progress::note(message);
        }
    }
}

/// Set if standard output is left to a picture: whether the answer is dropped, rather than made a note.
static DISPLACED: OnceLock<bool> = OnceLock::new();

pub(super) fn leave_to_a_picture(is_quiet: bool) {
    DISPLACED.get_or_init(|| is_quiet);
}

/// Where answers go. Under MPI every rank has them, and only the first prints.
pub(super) fn answers() -> Box<dyn Write> {
    match DISPLACED.get() {
        _ if !Team::current().is_first() => Box::new(std::io::sink()),
        Some(true) => Box::new(std::io::sink()),
        Some(false) => Box::new(anstream::stderr()),
        None => Box::new(std::io::stdout().lock()),
    }
}

pub(super) fn print(text: &str) -> Result<()> {
    // Diagrams have colour only where it is wanted. This translates it for an old Windows console.
    let mut out = match DISPLACED.get() {
        None if Team::current().is_first() => {
            Box::new(anstream::AutoStream::always(std::io::stdout().lock()))
        }
        _ => answers(),
    };
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::output)
}

/// Prints one object: `version`, `problem` unless it is null, then the fields of the object `fields`.
pub(super) fn print_json(problem: Value, fields: Value) -> Result<()> {
    print(&format!("{}\n", json_object(problem, fields)))
}

pub(super) fn json_object(problem: Value, fields: Value) -> Value {
    let mut object = serde_json::Map::new();
    object.insert("version".into(), env!("CARGO_PKG_VERSION").into());
    if !problem.is_null() {
        object.insert("problem".into(), problem);
    }
    if let Value::Object(fields) = fields {
        object.extend(fields);
    }
    Value::Object(object)
}
