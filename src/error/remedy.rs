//! What a user can do about an error, as values.

use serde::{Deserialize, Serialize};

/// One way out of an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Remedy {
    /// Words that suit every front end.
    Advice(String),
    /// Give the setting a larger value.
    Raise(Setting),
    /// Give it at least this value.
    RaiseTo(Setting, String),
    /// Give it a smaller value.
    Lower(Setting),
    /// Give it another value.
    Change(Setting),
    /// Give it this value.
    Set(Setting, String),
    /// Give it. The words say how or why.
    Give(Setting, String),
    /// Leave it out.
    Drop(Setting),
    /// Look something up.
    See(Topic),
    /// Choose this reading of a drawing that has several.
    Reading(Reading),
}

/// What a front end may be able to show or make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// The names of the boards.
    Boards,
    /// The board, with the names of its holes.
    Holes,
    /// How a tablebase is made.
    Tablebase,
    /// How a certificate is made.
    Certificate,
}

/// One way to read a drawing, and what selects it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// A game ID to give in place of the drawing, if the settings alone do not select it.
    pub board: Option<String>,
    /// The settings to give, with their values. That of a switch is empty.
    pub settings: Vec<(Setting, String)>,
    /// A line that describes the board, and its diagram.
    pub drawn: String,
}

macro_rules! settings {
    ($($variant:ident $name:literal $rust:literal,)*) => {
        /// Something that the user can set.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Setting {
            /// Its name as a keyword, such as `time_limit`. The command has `-` for `_`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Empty if only the command has it.
            fn rust_path(self) -> &'static str {
                match self { $(Self::$variant => $rust,)* }
            }
        }
    };
}

settings! {
    Backend "backend" "Options::backend",
    Device "device" "Options::device",
    Method "method" "Options::method",
    Canonicalize "canonicalize" "Options::canonicalize",
    Threads "threads" "Options::threads",
    Memory "memory" "Options::memory",
    GpuMemory "gpu_memory" "Options::gpu_memory",
    WorkDir "work_dir" "Options::work_dir",
    Depth "depth" "Options::depth",
    Force "force" "Options::force",
    DoubleCheck "double_check" "Options::double_check",
    TimeLimit "time_limit" "Options::time_limit",
    Vacate "vacate" "Request::vacate",
    Finish "finish" "Request::finish",
    Survivor "survivor" "Request::survivor",
    Lattice "lattice" "Request::lattice",
    PegChar "peg_char" "Request::peg_char",
    HoleChar "hole_char" "Request::hole_char",
    OffChar "off_char" "Request::off_char",
    AsDrawn "as_drawn" "Request::as_drawn",
    Notation "notation" "Request::notation",
    FromZero "from_zero" "Notation::from_zero",
    Level "level" "Selection::pegs",
    Winning "winning" "Selection::winning",
    Backward "backward" "Selection::backward",
    Symmetric "symmetric" "Selection::symmetric",
    Sizes "sizes" "PuzzleQuery::sizes",
    MaxPegs "max_pegs" "",
    TwoWay "two_way" "Strip::TwoWay",
    Count "count" "Block::count",
    Each "each" "",
    Positions "positions" "Problem::with_position",
    MaxPositions "max_positions" "",
}

impl Setting {
    /// Whether it is only on or off.
    pub fn is_switch(self) -> bool {
        use Setting::*;
        matches!(self, Force | DoubleCheck | AsDrawn | FromZero | Winning | Backward | TwoWay | Count | Each)
    }

    /// The library's own spelling.
    pub(super) fn in_rust(self, value: &str) -> String {
        match self.rust_path() {
            "" => String::new(),
            path => format!("`{path}` {value}").trim_end().into(),
        }
    }
}

impl Remedy {
    /// The remedy as a phrase. `spell` writes a setting with its value, which is empty if there is none.
    /// If it gives nothing, because the front end lacks that setting, the phrase is empty too.
    pub fn worded(&self, spell: impl Fn(Setting, &str) -> String) -> String {
        let phrase = |before: &str, setting: &Setting, value: &str, after: &str| match spell(*setting, value)
        {
            spelled if spelled.is_empty() => spelled,
            spelled => format!("{before} {spelled} {after}").trim_end().into(),
        };
        match self {
            Self::Advice(words) => words.clone(),
            Self::Raise(setting @ Setting::TimeLimit) => phrase("give a longer", setting, "", ""),
            Self::Raise(setting) => phrase("give a larger", setting, "", ""),
            Self::RaiseTo(setting, value) => phrase("give at least", setting, value, ""),
            Self::Lower(setting) => phrase("give a smaller", setting, "", ""),
            Self::Change(setting) => phrase("give another", setting, "", ""),
            Self::Set(setting, value) => phrase("use", setting, value, ""),
            Self::Give(setting, how) => phrase("give", setting, "", how),
            Self::Drop(setting) => phrase("leave out", setting, "", ""),
            Self::See(Topic::Boards) => "the names are like `english` and `triangle:5`".into(),
            Self::See(Topic::Holes) => String::new(),
            Self::See(Topic::Tablebase) => "give a file that was built as one".into(),
            Self::See(Topic::Certificate) => "give the JSON of a proof".into(),
            Self::Reading(Reading { board, settings, .. }) => {
                let board = board.iter().map(|id| format!("{id}, given as the board"));
                let settings = settings.iter().map(|(setting, value)| spell(*setting, value));
                Vec::from_iter(board.chain(settings)).join(" ")
            }
        }
    }

    pub(crate) fn set(setting: Setting, value: impl ToString) -> Self {
        Self::Set(setting, value.to_string())
    }

    pub(crate) fn give(setting: Setting, how: impl Into<String>) -> Self {
        Self::Give(setting, how.into())
    }
}

impl From<&str> for Remedy {
    fn from(advice: &str) -> Self {
        Self::Advice(advice.into())
    }
}
