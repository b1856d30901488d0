//! A board as JSON: its holes, and lists of lines, jumps and edges. What pegcount prints of such a board has this form.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Given, fault};
use crate::board::listed::{JumpList, Point};
use crate::board::{Board, Hole, Position};
use crate::error::{Error, Result};

/// Values stay slices of the text, so that a fault can say where it is. A key that is misspelt would lose jumps in
/// silence, so none is passed over but these few.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields<'a> {
    #[serde(borrow)]
    holes: &'a RawValue,
    lines: Option<&'a RawValue>,
    jumps: Option<&'a RawValue>,
    edges: Option<&'a RawValue>,
    pegs: Option<&'a RawValue>,
    at: Option<&'a RawValue>,
    finish: Option<&'a RawValue>,
    borrow: Option<&'a RawValue>,
    survivor: Option<&'a RawValue>,
    lattice: Option<&'a RawValue>,
    #[serde(rename = "board", alias = "name", alias = "title")]
    _name: Option<IgnoredAny>,
    #[serde(rename = "comment", alias = "description")]
    _comment: Option<IgnoredAny>,
}

const LISTS: [&str; 3] = ["lines", "jumps", "edges"];

/// `None` if the text is something else, such as a drawing or a board on a lattice in JSON. What stands around the object,
/// such as a code fence, is passed over.
pub(super) fn read(text: &str) -> Option<Result<Given>> {
    let keys = |text| serde_json::from_str::<BTreeMap<String, &RawValue>>(text);
    let opened = &text[text.find('{')?..];
    let mut object = opened.rfind('}').map_or(opened, |last| &opened[..=last]);
    let Ok(mut fields) = keys(object) else {
        let has =
            |key: &str| ["\"", "'"].iter().any(|quote| object.contains(&format!("{quote}{key}{quote}:")));
        let is_meant = !has("problem") && has("holes") && LISTS.into_iter().any(has);
        return is_meant.then(|| Reader(text).board(object));
    };
    if let Some(problem) = fields.get("problem") {
        (object, fields) = (problem.get(), keys(problem.get()).ok()?);
    }
    let is_list = |key: &str| fields.get(key).is_some_and(|value| value.get().starts_with('['));
    let is_meant = match is_list("holes") {
        true => LISTS.into_iter().any(is_list) || is_list("pegs") && !fields.contains_key("lattice"),
        false => is_list("edges") || is_list("jumps") && !fields.contains_key("board"),
    };
    is_meant.then(|| Reader(text).board(object))
}

/// The whole text.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn board(&self, object: &'a str) -> Result<Given> {
        let fields: Fields = serde_json::from_str(object).map_err(|error| self.malformed(object, &error))?;
        if let Some(lattice) = fields.lattice.filter(|lattice| lattice.get() != "\"none\"") {
            return Err(self.at("lattice", lattice)(
                "a list of jumps can have only \"none\"; leave it out".into(),
            ));
        }
        let mut list = JumpList::default();
        for hole in self.items("holes", fields.holes)? {
            list.hole(&self.name("holes", hole)?).map_err(self.at("holes", hole))?;
        }
        self.add(&mut list, ("lines", fields.lines), JumpList::line)?;
        self.add(&mut list, ("jumps", fields.jumps), JumpList::jump)?;
        self.add(&mut list, ("edges", fields.edges), JumpList::edge)?;
        let position = |key, value: Option<&'a RawValue>| {
            value.map(|value| self.position(&list, key, value)).transpose()
        };
        let (start, borrowed) = (position("pegs", fields.pegs)?, position("borrow", fields.borrow)?);
        let finish = position("finish", fields.finish.filter(|finish| finish.get() != "\"any\""))?;
        let survivor = fields.survivor.map(|hole| self.hole(&list, "survivor", hole)).transpose()?;
        let places = fields.at.map(|at| self.places(&list, at)).transpose()?;
        let (key, value) =
            fields.at.filter(|_| list.hole_count() > 0).map_or(("holes", fields.holes), |at| ("at", at));
        Ok(Given {
            board: Board::listed(list, places).map_err(self.at(key, value))?,
            start,
            finish,
            borrowed,
            survivor,
        })
    }

    /// Serde counts lines from the start of the object.
    fn malformed(&self, object: &str, error: &serde_json::Error) -> Error {
        let line = object.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(object);
        let place = line.get(error.column().saturating_sub(1)..).unwrap_or(line);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let remedy = if cause == "trailing characters" { "give one board a file" } else { "correct it" };
        fault(self.0, place, format!("this list of jumps cannot be read ({cause}); {remedy}"))
    }

    /// For `map_err`.
    fn at(&self, key: &'a str, value: &'a RawValue) -> impl Fn(String) -> Error + use<'a> {
        let text = self.0;
        move |message| fault(text, value.get(), format!("in `{key}`, {message}"))
    }

    fn items(&self, key: &'a str, value: &'a RawValue) -> Result<Vec<&'a RawValue>> {
        serde_json::from_str(value.get())
            .map_err(|_| self.at(key, value)("this is no list; write one in square brackets".into()))
    }

    /// A string, or a whole number that stands for its digits.
    fn name(&self, key: &'a str, value: &'a RawValue) -> Result<String> {
        let number = value.get().parse::<u64>().map(|number| number.to_string());
        let name = number.or_else(|_| serde_json::from_str(value.get()));
        name.map_err(|_| {
            self.at(key, value)("this is no name of a hole; give a string, such as \"a1\"".into())
        })
    }

    fn hole(&self, list: &JumpList, key: &'a str, value: &'a RawValue) -> Result<Hole> {
        list.find(&self.name(key, value)?).map_err(self.at(key, value))
    }

    fn add<const N: usize>(
        &self,
        list: &mut JumpList,
        (key, value): (&'a str, Option<&'a RawValue>),
        add: fn(&mut JumpList, [Hole; N]) -> Result<(), String>,
    ) -> Result<()> {
        for item in value.map_or(Ok(Vec::new()), |value| self.items(key, value))? {
            let holes = self.items(key, item)?.into_iter().map(|hole| self.hole(list, key, hole));
            let holes = <[Hole; N]>::try_from(holes.collect::<Result<Vec<_>>>()?);
            let holes = holes
                .map_err(|holes| format!("each item is {N} holes, and this has {}; correct it", holes.len()));
            holes.and_then(|holes| add(list, holes)).map_err(self.at(key, item))?;
        }
        Ok(())
    }

    fn position(&self, list: &JumpList, key: &'a str, value: &'a RawValue) -> Result<Position> {
        let mut position = Position::of(list.hole_count(), []);
        for item in self.items(key, value)? {
            let hole = self.hole(list, key, item)?;
            if position.has_peg(hole) {
                return Err(self.at(key, item)(format!(
                    "{} is listed twice; give each hole once",
                    item.get()
                )));
            }
            position.set(hole, true);
        }
        Ok(position)
    }

    /// An object by name, or a list in the order of the holes.
    fn places(&self, list: &JumpList, value: &'a RawValue) -> Result<Vec<Point>> {
        let mut places = Vec::new();
        match serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()) {
            Ok(named) => {
                for (name, place) in named {
                    places.push((list.find(&name).map_err(self.at("at", place))?.index(), place));
                }
            }
            Err(_) => places.extend(self.items("at", value)?.into_iter().enumerate()),
        }
        if places.len() != list.hole_count() {
            let message = format!(
                "{} holes of {} have a place; give one for each, or leave `at` out",
                places.len(),
                list.hole_count()
            );
            return Err(self.at("at", value)(message));
        }
        places.sort_unstable_by_key(|&(hole, _)| hole);
        let point = |(_, place): (usize, &'a RawValue)| {
            serde_json::from_str(place.get())
                .map_err(|_| self.at("at", place)("this is no place; give two numbers, as [x, y]".into()))
        };
        places.into_iter().map(point).collect()
    }
}
