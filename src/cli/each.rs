//! `--each`: one answer for each problem of a file.

use serde_json::{Value, json};

use super::output::{Answer, Format, OutputArgs, print, print_json};
use super::problem::ProblemArgs;
use crate::report::text;
use crate::report::text::advice::with_flags;
use crate::report::text::table::{Cell, Table};
use crate::units::counted;
use crate::{Error, Problem, Result};

pub(super) const HELP: &str =
    "Answer each problem of a file that holds several, as a block, a CSV row or a line of JSON";

/// Prints each answer as it is found, and each failure in its place. A CSV column is a path among the JSON fields, and is
/// named after its last part.
pub(super) fn run(
    problems: &ProblemArgs,
    output: &OutputArgs,
    columns: &[&str],
    answer: impl Fn(&Problem) -> Result<Answer>,
) -> Result<()> {
    output.allow(&[Format::Csv])?;
    let names =
        || columns.iter().map(|path| path.rsplit('/').next().unwrap_or(path)).chain(["line", "error"]);
    let (mut total, mut failures, mut is_bad_input, mut first) = (0, 0, false, String::new());
    problems.resolve_each(|line, problem| {
        let outcome = problem.and_then(|problem| Ok((answer(&problem)?, problem)));
        let error = outcome.as_ref().err().map(|error| with_flags(&error.to_string()));
        if let Some(error) = &error {
            first.extend((failures == 0).then(|| format!("the first is at line {line}: {error}")));
            (failures, is_bad_input) =
                (failures + 1, is_bad_input || matches!(outcome, Err(Error::Input(_))));
        }
        total += 1;
        let gap = if total > 1 { "\n" } else { "" };
        match (output.format, outcome) {
            (Format::Csv, outcome) => {
                let (mut table, fields) =
                    (Table::new(names()), outcome.map_or(Value::Null, |(answer, _)| answer.fields));
                let cells = columns
                    .iter()
                    .map(|path| cell(fields.pointer(&format!("/{path}")).unwrap_or(&Value::Null)));
                table.push(cells.chain([line.into(), error.into()]));
                let csv = table.csv();
                print(if total == 1 { &csv } else { csv.split_once('\n').unwrap_or_default().1 })
            }
            (Format::Json, Ok((Answer { mut fields, .. }, problem))) => {
                fields["line"] = line.into();
                print_json(text::problem::json(&problem), fields)
            }
            (Format::Json, Err(_)) => print_json(Value::Null, json!({ "line": line, "error": error })),
            (_, Ok((answer, problem))) => {
                print(&format!("{gap}line {line} of {}\n{}", text::problem::text(&problem), answer.text))
            }
            (_, Err(_)) => print(&format!("{gap}line {line}: error: {}\n", error.unwrap_or_default())),
        }
    })?;
    let summary = format!("no answer for {failures} of {}; {first}", counted(total, "problem"));
    match failures {
        0 => Ok(()),
        _ if is_bad_input => Err(Error::Input(summary)),
        _ => Err(Error::Check(summary)),
    }
}

fn cell(value: &Value) -> Cell {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match value {
        Value::Null => Cell::Empty,
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(" ").into(),
        value => text(value).into(),
    }
}
