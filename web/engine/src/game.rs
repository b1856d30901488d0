//! A game in the command's words: how it is read, restated and shown.

use std::cell::RefCell;

use pegcount::{Board, Drawing, Family, Finish, Hole, Jump, Lattice, Position, Problem, Request, pictures};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::settings::Settings;

/// A board with more is not shown: its pegs would be too small to touch.
const MOST_HOLES: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Game {
    board: String,
    lattice: Option<String>,
    vacate: Option<String>,
    pegs: Option<String>,
    position: Option<String>,
    finish: Option<String>,
    borrow: Option<String>,
    survivor: Option<String>,
    pub moves: String,
}

pub fn boards() -> Result<Value> {
    let row = |family: &Family| json!({"name": family.name, "example": family.example, "description": family.description});
    Ok(Family::ALL.iter().map(row).collect())
}

/// Each jump by itself, as in `d2-d4`.
pub fn jump_names(board: &Board, jumps: &[Jump]) -> Vec<String> {
    jumps.iter().flat_map(|&jump| board.moves(&[jump])).collect()
}

pub fn hole_names(board: &Board, position: &Position) -> String {
    Vec::from_iter(position.pegs().map(|hole| board.name(hole))).join(",")
}

impl Game {
    pub fn request(&self) -> Result<Request<'_>> {
        let mut request = Request::default();
        (request.board, request.lattice) =
            (&self.board, self.lattice.as_deref().map(str::parse).transpose()?);
        (request.vacate, request.pegs) = (self.vacate.as_deref(), self.pegs.as_deref());
        (request.position, request.finish) = (self.position.as_deref(), self.finish.as_deref());
        (request.borrow, request.survivor) = (self.borrow.as_deref(), self.survivor.as_deref());
        Ok(request)
    }

    pub fn problem(&self) -> Result<Problem> {
        Ok(self.request()?.resolve()?)
    }

    /// The problem from the position after the moves.
    pub fn reached(&self) -> Result<Problem> {
        Ok(self.problem()?.after_moves(&self.moves)?)
    }

    /// Reads whatever the command reads, and restates it in plain words that need no settings.
    pub fn read(&self, settings: &Settings) -> Result<Value> {
        let (mut request, notes) = (self.request()?, RefCell::new(Vec::new()));
        let tell = |_: &str, drawing: &Drawing| notes.borrow_mut().extend(drawing.notes.clone());
        (request.peg_char, request.hole_char) = (settings.peg_char.as_deref(), settings.hole_char.as_deref());
        (request.off_char, request.as_drawn) = (settings.off_char.as_deref(), settings.as_drawn);
        request.notation.style =
            settings.notation.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        request.notation.from_zero = settings.from_zero;
        request.tell = Some(&tell);
        let problem = request.resolve()?;
        require_shown(problem.board())?;
        let moves = jump_names(problem.board(), &problem.jumps_of(&self.moves)?).join(",");
        let game = Self { moves, ..Self::stating(&problem, self.board.trim())? };
        let mut fields = json!(game);
        fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        Ok(json!({"game": fields, "notes": notes.take()}))
    }

    /// The first wording that reads back as the same problem: by the given name, a listed one, a game ID or JSON.
    fn stating(problem: &Problem, given: &str) -> Result<Self> {
        let (board, start) = (problem.board(), problem.start());
        let names = [given].into_iter().chain(Family::ALL.iter().map(|family| family.example));
        let named =
            names.filter_map(|name| Some((name.to_owned(), Problem::named(name).ok()?.board().lattice())));
        let unnamed = [
            board.game_id(start).map(|id| (id, Lattice::Square)),
            Some((problem.to_json(), board.lattice())),
        ];
        let is_same = |other: Problem| {
            (other.board(), other.start(), other.finish()) == (board, start, problem.finish())
                && (other.borrowed(), other.survivor()) == (problem.borrowed(), problem.survivor())
        };
        let holes = |position: &Position| Some(hole_names(board, position)).filter(|names| !names.is_empty());
        let wordings = named.chain(unnamed.into_iter().flatten()).flat_map(|(name, usual)| {
            let plain = || Self {
                board: name.clone(),
                lattice: (usual != board.lattice()).then(|| board.lattice().to_string()),
                finish: if let Finish::Exactly(finish) = problem.finish() {
                    holes(finish)
                } else {
                    Some("any".into())
                },
                borrow: holes(problem.borrowed()),
                survivor: problem.survivor().map(|hole| board.name(hole)),
                ..Self::default()
            };
            let listed = match 2 * start.peg_count() > board.hole_count() {
                true => Self { vacate: holes(&start.complement()), ..plain() },
                false => Self { pegs: holes(start), ..plain() },
            };
            [
                plain(),
                listed,
                Self { position: Some(start.to_string()), ..plain() },
                Self { finish: None, ..plain() },
            ]
        });
        let mut wordings = wordings.filter(|game| game.problem().is_ok_and(is_same));
        wordings.next().ok_or_else(|| Failure::input("this problem cannot be restated; please report it"))
    }

    /// All that it takes to draw the game and to play on. Holes are given by their places in `holes`.
    pub fn view(&self) -> Result<Value> {
        let problem = self.problem()?;
        let board = require_shown(problem.board())?;
        let played = problem.jumps_of(&self.moves)?;
        let now = problem.after_jumps(&played)?;
        let pegs = |position: &Position| Vec::from_iter(position.pegs().map(Hole::index));
        let jumps = |jumps: &[Jump]| {
            let shown = |(jump, name): (&Jump, String)| json!({"name": name, "from": jump.from.index(), "over": jump.over.index(), "to": jump.to.index()});
            Value::from_iter(jumps.iter().zip(jump_names(board, jumps)).map(shown))
        };
        let hole = |(hole, [x, y]): (Hole, [f64; 2])| json!({"name": board.name(hole), "x": x, "y": y});
        Ok(json!({
            "lattice": board.lattice().name(),
            "gameId": board.game_id(problem.start()),
            "holes": Value::from_iter(board.holes().zip(pictures::places(board)).map(hole)),
            "links": Vec::from_iter(pictures::links(board).into_iter().map(|ends| ends.map(Hole::index))),
            "start": pegs(problem.start()),
            "finish": if let Finish::Exactly(finish) = problem.finish() { Some(pegs(finish)) } else { None },
            "borrowed": pegs(problem.borrowed()),
            "played": jumps(&played),
            "moves": board.moves(&played),
            "pegs": pegs(now.start()),
            "position": now.start().to_string(),
            "survivor": now.survivor().map(Hole::index),
            "legal": jumps(&now.legal_jumps()),
            "solved": pegcount::replay(&problem, &self.moves)?.solved,
        }))
    }
}

fn require_shown(board: &Board) -> Result<&Board> {
    match board.hole_count() {
        ..=MOST_HOLES => Ok(board),
        holes => Err(Failure::input(format!(
            "the board has {holes} holes, and at most {MOST_HOLES} can be shown; choose a smaller one, or use the command"
        ))),
    }
}
