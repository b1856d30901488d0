//! One table of typed cells, written for people, as CSV or as JSON.

use comfy_table::{CellAlignment, presets};
use num_bigint::BigUint;
use serde_json::{Map, Value};

use crate::units::grouped;

/// A value in a table. The kind decides its alignment and its JSON type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    /// Paths or positions: a decimal string in JSON, since they pass 2^53.
    Count(BigUint),
    /// Pegs, jumps, moves or bytes: a number in JSON.
    Number(u64),
    /// A measurement.
    Real(f64),
    Bool(bool),
    Text(String),
    /// Unknown or not applicable: null in JSON.
    Empty,
}

macro_rules! cell_from {
    ($($kind:ident($from:ty)),*) => {$(
        impl From<$from> for Cell {
            fn from(value: $from) -> Self {
                Self::$kind(value.into())
            }
        }
    )*};
}
cell_from!(Count(BigUint), Number(u64), Number(u32), Real(f64), Bool(bool), Text(String), Text(&str));

impl From<usize> for Cell {
    fn from(number: usize) -> Self {
        Self::Number(number as u64)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, T::into)
    }
}

/// A row of values of any kinds.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::report::text::table::Cell::from($value)),*] };
}
pub(crate) use cells;

impl Cell {
    fn for_machines(&self) -> String {
        match self {
            Self::Count(count) => count.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Real(real) => format!("{real:.6}"),
            Self::Bool(truth) => truth.to_string(),
            // A spreadsheet would run such a cell as a formula.
            Self::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
            Self::Text(text) => text.clone(),
            Self::Empty => String::new(),
        }
    }

    pub fn for_people(&self) -> String {
        match self {
            Self::Count(_) | Self::Number(_) => grouped(self.for_machines()),
            Self::Real(real) => format!("{real:.3}"),
            Self::Bool(truth) => (if *truth { "yes" } else { "no" }).into(),
            Self::Text(text) => text.replace(char::is_control, " "),
            Self::Empty => String::new(),
        }
    }

    pub fn json(&self) -> Value {
        match self {
            Self::Count(count) => count.to_string().into(),
            Self::Number(number) => (*number).into(),
            Self::Real(real) => (*real).into(),
            Self::Bool(truth) => (*truth).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Empty => Value::Null,
        }
    }
}

/// Named columns and rows of cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { columns: columns.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let mut row: Vec<Cell> = row.into_iter().collect();
        row.resize(self.columns.len(), Cell::Empty);
        self.rows.push(row);
    }

    /// Adds a last column that says, in every row, that the time ran out before the table was whole.
    pub fn mark_incomplete(&mut self) {
        self.columns.push("table".into());
        self.rows.iter_mut().for_each(|row| row.push("incomplete".into()));
    }

    /// Aligned columns with grouped digits, ending in a line break.
    pub fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(&self.columns);
        table.add_rows(self.rows.iter().map(|row| row.iter().map(Cell::for_people).collect::<Vec<_>>()));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self
                .rows
                .iter()
                .any(|row| matches!(row[index], Cell::Count(_) | Cell::Number(_) | Cell::Real(_)))
            {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt() + "\n"
    }

    /// One header row, then the rows.
    pub fn csv(&self) -> String {
        self.records(Some(self.columns.clone()))
    }

    /// The rows alone.
    pub fn csv_rows(&self) -> String {
        self.records(None)
    }

    fn records(&self, header: Option<Vec<String>>) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::for_machines).collect());
        for record in header.into_iter().chain(rows) {
            writer.write_record(record).expect("rows have equal lengths, and memory takes any write");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    /// A list with an object for each row.
    pub fn json(&self) -> Value {
        let object = |row: &Vec<Cell>| {
            self.columns.iter().cloned().zip(row.iter().map(Cell::json)).collect::<Map<_, _>>()
        };
        self.rows.iter().map(object).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_counts_stay_exact() {
        let mut table = Table::new(["board", "paths"]);
        table.push(cells!["=1,\"2\"", BigUint::from(u64::MAX)]);
        assert_eq!(table.csv(), "board,paths\n\"'=1,\"\"2\"\"\",18446744073709551615\n");
        assert_eq!(table.json()[0]["paths"], "18446744073709551615");
        assert!(table.text().ends_with("18,446,744,073,709,551,615\n"));
    }
}
