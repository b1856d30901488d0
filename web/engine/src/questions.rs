//! The answers as JSON. Counts are decimal strings and chances are fractions, as in the command's.

use pegcount::pictures::ProofPart;
use pegcount::{
    Analysis, BigUint, Column, Hint, Loss, Objective, Options, Problem, PuzzleQuery, Ratio, Solution,
};
use pegcount::{Prospect, Puzzle, pictures};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::game::{hole_names, jump_names};
use crate::settings::Settings;

fn text(figure: &Option<impl ToString>) -> Option<String> {
    figure.as_ref().map(ToString::to_string)
}

fn odds(chance: &Option<Ratio<BigUint>>) -> Option<String> {
    chance.as_ref().map(pictures::odds)
}

/// A play that does not reach the finish is left out.
fn solution(problem: &Problem, solution: &Solution) -> Value {
    let jumps = solution.jumps.as_ref().filter(|_| solution.solvable == Some(true));
    json!({
        "solvable": solution.solvable,
        "jumps": jumps.map(|jumps| jump_names(problem.board(), jumps)),
        "moves": jumps.map(|jumps| problem.board().moves(jumps)),
    })
}

pub fn solve(analysis: &mut Analysis, moves: &str, options: &Options) -> Result<Value> {
    let found = analysis.solve(moves, options)?;
    Ok(solution(analysis.problem(), &found))
}

pub fn shortest(problem: &Problem, options: &Options) -> Result<Value> {
    let found = pegcount::solve(problem, Objective::Shortest, options)?;
    let mut fields = solution(problem, &found);
    fields["proved"] = json!(found.proved && found.solvable == Some(true));
    fields["lowerBound"] = json!(found.lower_bound);
    Ok(fields)
}

type Judge = fn(&mut Analysis, &str, &Options) -> pegcount::Result<Hint>;

pub fn hint(analysis: &mut Analysis, judge: Judge, moves: &str, options: &Options) -> Result<Value> {
    let (hint, board) = (judge(analysis, moves, options)?, analysis.problem().board());
    let row = |Prospect { jump, winning, solutions, chance, .. }: &Prospect| {
        json!({
            "jump": board.moves(&[*jump]).concat(),
            "winning": winning,
            "solutions": text(solutions),
            "chance": text(chance),
            "odds": odds(chance),
        })
    };
    Ok(json!({
        "solvable": hint.solvable,
        "solutions": text(&hint.solutions),
        "chance": text(&hint.chance),
        "odds": odds(&hint.chance),
        "jumps": Value::from_iter(hint.jumps.iter().map(row)),
    }))
}

pub fn review(analysis: &mut Analysis, moves: &str, options: &Options) -> Result<Value> {
    let (review, problem) = (analysis.review(moves, options)?, analysis.problem());
    Ok(json!({
        "winning": review.winning,
        "lostAt": match review.loss {
            Loss::Nowhere => Value::Null,
            Loss::At(number) => json!(number),
            Loss::Unsettled => json!("unknown"),
        },
        "better": jump_names(problem.board(), &review.better),
        "unsettled": jump_names(problem.board(), &review.unsettled),
        "text": pictures::review_text(problem, &review),
    }))
}

pub fn prove(problem: &Problem, options: &Options) -> Result<Value> {
    let proof = pegcount::prove(problem, options)?;
    let certificate = proof.to_json();
    // The other starts are fields of their own, so they are left out of the parts.
    let mut reason: Value = serde_json::from_str(&certificate)?;
    let others = reason["other_starts"].take();
    let part = |part| match part {
        ProofPart::Paragraph(words) => json!({"words": words}),
        ProofPart::Picture(svg) => json!({"svg": svg}),
    };
    let vacancies = others["solved"].as_array().into_iter().flatten().map(|start| start["vacate"].clone());
    Ok(json!({
        "solvable": proof.solvable(),
        "checked": proof.is_checked(),
        "kind": proof.kind(),
        "text": pictures::proof_text(&certificate)?,
        "parts": Value::from_iter(pictures::proof_parts(&reason.to_string())?.into_iter().map(part)),
        "otherStarts": Value::from_iter(vacancies),
        "unsettledStarts": others["unknown"].as_array().cloned().unwrap_or_default(),
        "sameFinish": others["same_finish"] != false,
        "certificate": certificate,
    }))
}

pub fn count(problem: &Problem, options: &Options) -> Result<Value> {
    let count = pegcount::count(problem, options)?;
    let by_finish =
        count.by_finish.iter().map(|(hole, solutions)| (problem.board().name(*hole), solutions.to_string()));
    Ok(json!({"solutions": count.solutions.to_string(), "byFinish": Value::from_iter(by_finish)}))
}

pub fn levels(problem: &Problem, settings: &Settings, options: &Options) -> Result<Value> {
    let names = settings.columns.as_ref().map_or("positions,up_to_symmetry".into(), |names| names.join(","));
    let columns = Column::parse_list(&names, false)?;
    let row = |level: &pegcount::Level| {
        let figures = Value::from_iter(level.figures.iter().map(BigUint::to_string));
        json!({"jumps": level.jumps, "pegs": level.pegs, "figures": figures})
    };
    Ok(json!({
        "columns": Value::from_iter(columns.iter().map(|column| column.name())),
        "rows": Value::from_iter(pegcount::levels(problem, &columns, options)?.rows.iter().map(row)),
    }))
}

pub fn puzzles(problem: &Problem, settings: &Settings, options: &Options) -> Result<Value> {
    let mut query = PuzzleQuery::default();
    query.count = settings.count.map_or(query.count, |count| count.try_into().unwrap_or(usize::MAX));
    query.sizes = settings.sizes.as_deref().map(pegcount::parse_sizes).transpose()?;
    query.difficulty = settings.difficulty.as_deref().map(pegcount::parse_difficulty).transpose()?;
    query.symmetric = settings.symmetric.as_deref().map(str::parse).transpose()?;
    (query.seed, query.one_winning_jump, query.unique) =
        (settings.seed, settings.one_winning_jump, settings.unique);
    let (drawn, board) = (pegcount::puzzles(problem, &query, options)?, problem.board());
    let row = |puzzle: &Puzzle| {
        json!({
            "pegs": hole_names(board, &puzzle.position),
            "solutions": puzzle.solutions.to_string(),
            "winningJumps": puzzle.winning_jumps,
            "legalJumps": puzzle.legal_jumps,
            "chance": puzzle.chance.to_string(),
            "odds": pictures::odds(&puzzle.chance),
            "difficulty": puzzle.difficulty,
            "moves": board.moves(&puzzle.jumps),
        })
    };
    Ok(json!({
        "puzzles": Value::from_iter(drawn.puzzles.iter().map(row)),
        "shortage": drawn.shortage.map(|shortage| shortage.name()),
    }))
}
