//! `--each` and `--positions`: one answer for each problem of a file.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{Answer, Format, OutputArgs, print, print_json};
use super::positions;
use super::problem::ProblemArgs;
use crate::board::{Position, Problem};
use crate::error::{Error, Result};
use crate::report::text;
use crate::report::text::table::{Cell, Table};
use crate::report::text::wording::with_flags;
use crate::runtime::NEVER;
use crate::tablebase::Tablebase;
use crate::units::counted;

pub(super) const HELP: &str =
    "Answer each problem of a file that holds several, as a block, a CSV row or a line of JSON";

/// The two ways to ask about many problems. Each command says what conflicts with the group `many`.
#[derive(clap::Args)]
#[group(id = "many", multiple = false)]
pub(super) struct ManyArgs {
    #[arg(long, help = HELP)]
    each: bool,
    /// Answer for each position of BOARD in this file, as `export` prints them; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    positions: Option<PathBuf>,
}

impl ManyArgs {
    pub fn of_drawings() -> Self {
        Self { each: true, positions: None }
    }

    pub fn is_given(&self) -> bool {
        self.each || self.positions.is_some()
    }

    /// Prints each answer as it is found, and each failure in its place. A CSV column is a path among the JSON fields,
    /// and is named after its last part. `line` and `error` come last, unless `columns` places them.
    pub fn run(
        &self,
        (problems, tablebase): (&ProblemArgs, Option<&Tablebase>),
        output: &OutputArgs,
        columns: &[&str],
        answer: impl Fn(&Problem) -> Result<Answer>,
    ) -> Result<()> {
        output.allow(&[Format::Csv])?;
        let mut paths = columns.to_vec();
        paths.extend(["line", "error"].into_iter().filter(|name| !columns.contains(name)));
        paths.extend(self.positions.as_ref().map(|_| "position"));
        let names = Vec::from_iter(paths.iter().map(|path| path.rsplit('/').next().unwrap_or(path)));
        let (mut total, mut failures, mut is_bad_input, mut first) = (0, 0, false, String::new());
        if output.format == Format::Csv && self.positions.is_some() {
            print(&Table::new(names.iter().copied()).csv())?;
        }
        let mut each = |line: usize, problem: Result<Problem>| {
            let start =
                problem.as_ref().ok().filter(|_| !self.each).map(|problem| problem.start().to_string());
            let outcome = problem.and_then(|problem| Ok((answer(&problem)?, problem)));
            let error = outcome.as_ref().err().map(|error| with_flags(&error.message()));
            if let Some(error) = &error {
                first.extend((failures == 0).then(|| format!("the first is at line {line}: {error}")));
                (failures, is_bad_input) =
                    (failures + 1, is_bad_input || outcome.as_ref().is_err_and(Error::is_refusal));
            }
            total += 1;
            let gap = if total > 1 { "\n" } else { "" };
            match (output.format, outcome) {
                (Format::Csv, outcome) => {
                    let mut fields = outcome.map_or(Value::Null, |(answer, _)| answer.fields);
                    (fields["line"], fields["position"]) = (line.into(), start.into());
                    fields["error"] = error.as_deref().map(on_one_line).into();
                    let mut table = Table::new(names.iter().copied());
                    table.push(
                        paths
                            .iter()
                            .map(|path| cell(fields.pointer(&format!("/{path}")).unwrap_or(&Value::Null))),
                    );
                    print(&if total == 1 && self.each { table.csv() } else { table.csv_rows() })
                }
                (Format::Json, Ok((Answer { mut fields, .. }, problem))) => {
                    fields["line"] = line.into();
                    start.into_iter().for_each(|start| fields["position"] = start.into());
                    print_json(text::problem::json(&problem), fields)
                }
                (Format::Json, Err(_)) => print_json(Value::Null, json!({ "line": line, "error": error })),
                (_, Ok((answer, problem))) => {
                    print(&format!("{gap}line {line} of {}\n{}", text::problem::text(&problem), answer.text))
                }
                (_, Err(_)) => print(&format!("{gap}line {line}: error: {}\n", error.unwrap_or_default())),
            }
        };
        match &self.positions {
            None => problems.resolve_each(each)?,
            Some(path) => {
                let (holes, pose) = problems.resolve_positions(tablebase, path.as_os_str() == "-")?;
                positions::read(path, holes, &NEVER, |mut lines| {
                    (&mut lines).try_for_each(|(line, bits)| {
                        each(line, bits.and_then(|bits| pose(Position::from_bits(holes, bits))))
                    })
                })?
            }
        }
        let summary = format!("no answer for {failures} of {}; {first}", counted(total, "problem"));
        match failures {
            0 => Ok(()),
            _ if is_bad_input => Err(Error::input(summary)),
            _ => Err(Error::check(summary)),
        }
    }
}

/// A refusal without its drawings, so that a row of a table is a line of the file.
fn on_one_line(error: &str) -> String {
    let lines = error.lines().filter(|line| !line.is_empty() && !line.starts_with("    "));
    Vec::from_iter(lines.map(str::trim)).join(" | ")
}

fn cell(value: &Value) -> Cell {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match value {
        Value::Null => Cell::Empty,
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(" ").into(),
        value => text(value).into(),
    }
}
