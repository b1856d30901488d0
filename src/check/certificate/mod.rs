//! What `prove` prints as JSON and `prove --check` reads back: plain data, with holes by name.
//!
//! docs/formats.md specifies each field. A change that old files would not survive needs a new [`FORMAT`].

mod flat;

use serde::{Deserialize, Serialize};

use self::flat::{FlatArgument, FlatNode};
use crate::board::{Finish, Jump, Problem};

/// The version of this layout.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Certificate {
    pub problem: Statement,
    pub certificate_version: u32,
    pub verdict: Verdict,
    pub proof: Option<Argument>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_pagoda: Option<NoPagoda>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fewest_pegs: Option<FewestPegs>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_starts: Option<OtherStarts>,
}

impl Certificate {
    pub fn new(problem: &Problem, proof: Option<Argument>) -> Self {
        Self {
            problem: Statement::of(problem),
            certificate_version: FORMAT,
            verdict: match proof {
                None => Verdict::Unknown,
                Some(Argument::Solution { .. }) => Verdict::Solvable,
                Some(_) => Verdict::Impossible,
            },
            proof,
            no_pagoda: None,
            fewest_pegs: None,
            other_starts: None,
        }
    }

    /// Whether the checker has confirmed the verdict. It has not if a search was too large for it to repeat.
    pub fn is_checked(&self) -> bool {
        !matches!(self.proof, None | Some(Argument::Exhaustive { positions: None }))
    }

    /// The certificate as it is stored. The field `checked` is for readers, and the checker does not believe it.
    pub fn json(&self) -> serde_json::Value {
        let mut fields = serde_json::json!(self);
        fields["checked"] = self.is_checked().into();
        fields
    }
}

/// The `problem` of every JSON answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statement {
    pub board: String,
    pub lattice: String,
    pub holes: Vec<String>,
    pub pegs: Vec<String>,
    pub finish: Ending,
    pub borrow: Vec<String>,
    /// On no lattice: every jump, as from, over and to, and any places for pictures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jumps: Option<Vec<[String; 3]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Vec<[f64; 2]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub survivor: Option<String>,
}

impl Statement {
    pub fn of(problem: &Problem) -> Self {
        let board = problem.board();
        let names = |jump: &Jump| [jump.from, jump.over, jump.to].map(|hole| board.name(hole));
        Self {
            board: problem.name().into(),
            lattice: board.lattice().to_string(),
            holes: board.holes().map(|hole| board.name(hole)).collect(),
            pegs: board.names(problem.start()),
            finish: match problem.finish() {
                Finish::Any => Ending::Word("any".into()),
                Finish::Exactly(finish) => Ending::Holes(board.names(finish)),
            },
            borrow: board.names(problem.borrowed()),
            jumps: board.is_listed().then(|| board.jumps().iter().map(names).collect()),
            at: board.places().map(<[_]>::to_vec),
            survivor: problem.survivor().map(|hole| board.name(hole)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Ending {
    Word(String),
    Holes(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Impossible,
    Solvable,
    Unknown,
}

impl Verdict {
    pub fn solvable(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Solvable)
    }
}

/// A proof, named after its most costly argument. With finish `any`, cheaper ones may rule out some of the finishes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "FlatArgument")]
pub(crate) enum Argument {
    Class {
        colourings: Vec<String>,
    },
    Pagoda {
        colourings: Vec<String>,
        pagodas: Vec<Weighing>,
    },
    JumpCounts {
        colourings: Vec<String>,
        pagodas: Vec<Weighing>,
        /// Holes that never change, so that the jumps which touch them are made zero times.
        fixed: Vec<String>,
        trees: Vec<Tree>,
    },
    Exhaustive {
        /// How many positions lie between the start and the finish's level; null if the checker's cap is passed.
        positions: Option<String>,
    },
    Solution {
        moves: Vec<String>,
    },
}

impl Argument {
    /// The name of the argument, as the JSON has it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Class { .. } => "class",
            Self::Pagoda { .. } => "pagoda",
            Self::JumpCounts { .. } => "jump_counts",
            Self::Exhaustive { .. } => "exhaustive",
            Self::Solution { .. } => "solution",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weighing {
    pub weights: Vec<i64>,
    pub start_value: i64,
    /// The weight of the lightest finish that these weights are the first to rule out.
    pub finish_value: i64,
}

/// A case analysis for one finish. Each split comes before its two subtrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tree {
    pub finish: Vec<String>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "FlatNode")]
pub(crate) enum Node {
    Split { jump: String, at_most: u32 },
    Leaf { weights: Vec<i64> },
}

/// Jumps, each made `count / denominator` times, that add up to the change from the start to a finish.
/// None of them raises a pagoda, so no pagoda makes that finish the heavier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoPagoda {
    pub finish: Vec<String>,
    pub denominator: u32,
    pub counts: Vec<(String, u32)>,
}

/// The pegs that must remain, borrowed ones included, whatever the finish.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FewestPegs {
    /// The pegs that `moves` leaves.
    pub pegs: usize,
    /// No play leaves fewer.
    pub proved: bool,
    pub pagoda_bound: usize,
    pub class_bound: usize,
    pub weights: Option<Vec<i64>>,
    pub colourings: Vec<String>,
    pub moves: Vec<String>,
}

/// The starts with one vacancy from which the board can be solved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OtherStarts {
    /// False if no start reaches the problem's own finish, so that these end on one peg anywhere.
    pub same_finish: bool,
    pub solved: Vec<SolvedStart>,
    /// Vacancies that position class allows but that were not settled in the time.
    pub unknown: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SolvedStart {
    pub vacate: String,
    pub moves: Vec<String>,
}
