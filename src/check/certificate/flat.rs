//! Reads a certificate's enums in one pass. Serde's own way first copies each into a tree many times the size of its text.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Argument, Ending, Node, Tree, Weighing};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FlatArgument {
    kind: String,
    colourings: Option<Vec<String>>,
    pagodas: Option<Vec<Weighing>>,
    fixed: Option<Vec<String>>,
    trees: Option<Vec<Tree>>,
    positions: Option<String>,
    moves: Option<Vec<String>>,
}

impl TryFrom<FlatArgument> for Argument {
    type Error = String;

    fn try_from(flat: FlatArgument) -> Result<Self, String> {
        let FlatArgument { kind, colourings, pagodas, fixed, trees, positions, moves } = flat;
        Ok(match (kind.as_str(), colourings, pagodas, (fixed, trees), positions, moves) {
            ("class", Some(colourings), None, (None, None), None, None) => Self::Class { colourings },
            ("pagoda", Some(colourings), Some(pagodas), (None, None), None, None) => {
                Self::Pagoda { colourings, pagodas }
            }
            ("jump_counts", Some(colourings), Some(pagodas), (Some(fixed), Some(trees)), None, None) => {
                Self::JumpCounts { colourings, pagodas, fixed, trees }
            }
            ("exhaustive", None, None, (None, None), positions, None) => Self::Exhaustive { positions },
            ("solution", None, None, (None, None), None, Some(moves)) => Self::Solution { moves },
            _ => return Err(format!("no proof is of the kind {kind:?} and has just these fields")),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FlatNode {
    jump: Option<String>,
    at_most: Option<u32>,
    weights: Option<Vec<i64>>,
}

impl TryFrom<FlatNode> for Node {
    type Error = &'static str;

    fn try_from(flat: FlatNode) -> Result<Self, Self::Error> {
        match flat {
            FlatNode { jump: Some(jump), at_most: Some(at_most), weights: None } => {
                Ok(Self::Split { jump, at_most })
            }
            FlatNode { jump: None, at_most: None, weights: Some(weights) } => Ok(Self::Leaf { weights }),
            _ => Err("a node has either `jump` and `at_most`, or `weights`"),
        }
    }
}

impl<'de> Deserialize<'de> for Ending {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordOrHoles)
    }
}

struct WordOrHoles;

impl<'de> Visitor<'de> for WordOrHoles {
    type Value = Ending;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("`any` or a list of holes")
    }

    fn visit_str<E>(self, word: &str) -> Result<Ending, E> {
        Ok(Ending::Word(word.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, holes: A) -> Result<Ending, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(holes)).map(Ending::Holes)
    }
}
