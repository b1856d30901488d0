//! Problems, plays, hints, reviews, puzzles and proofs as text and as SVG. It needs the feature `pictures`.
//!
//! ```
//! let problem = pegcount::Problem::named("triangle:3")?;
//! assert_eq!(pegcount::pictures::diagram(&problem), "1    .\n2   o o\n3  o o o\n  a b c\n");
//! # Ok::<(), pegcount::Error>(())
//! ```

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};

use crate::board::{Board, Hole, Jump, Problem};
use crate::check::proof;
use crate::error::{Error, Result};
use crate::questions::{Hint, Puzzle, Review};
use crate::report::text::explanation::{Explanation, Part};
use crate::report::{layout, svg, text};
use crate::units::grouped;

/// One line that states a problem, such as `english: 33 holes, square lattice, from all but d4 to d4`.
pub fn sentence(problem: &Problem) -> String {
    text::problem::sentence(problem)
}

/// A chance as people say it: `1 time in 37,000`.
pub fn odds(chance: &Ratio<BigUint>) -> String {
    if chance.is_zero() || chance.is_one() {
        return (if chance.is_zero() { "never" } else { "always" }).into();
    }
    let games = chance.recip();
    match (&games * BigUint::from(100u8)).round().to_integer().to_u32() {
        _ if games.is_integer() => format!("1 time in {}", grouped(games)),
        Some(hundredths @ ..10_000) => {
            format!("about 1 time in {}.{:02}", hundredths / 100, hundredths % 100)
        }
        _ => format!("about 1 time in {}", grouped(games.round())),
    }
}

/// For a picture of your own: where each hole is drawn, to the right and down, with neighbours about 1 apart.
pub fn places(board: &Board) -> Vec<[f64; 2]> {
    layout::places(board)
}

/// The pairs of holes that a line joins in a picture.
pub fn links(board: &Board) -> Vec<[Hole; 2]> {
    layout::links(board).into_iter().collect()
}

/// The start, as lines of text.
pub fn diagram(problem: &Problem) -> String {
    text::diagram::plain(problem.labelled(), problem.start())
}

/// The start as SVG, with a ring round each hole of the finish.
pub fn start(problem: &Problem, title: &str) -> String {
    svg::picture::position(problem, title, None)
}

/// Legal jumps from the start as SVG: a sheet with a diagram for each move, or if `animated` one board on which the
/// pegs move. A board that is too large for that is refused.
pub fn play(problem: &Problem, jumps: &[Jump], animated: bool) -> Result<String> {
    svg::sheet::require_drawable(problem.board(), animated)?;
    let illegal = |_| Error::input("a jump is not legal; give those of a solution or a replay");
    problem.after_jumps(jumps).map_err(illegal)?;
    let picture = if animated { svg::sheet::animation } else { svg::sheet::diagrams };
    Ok(picture(problem, jumps, &sentence(problem)))
}

/// The problem's own hint as SVG, with an arrow for each jump.
pub fn hint(problem: &Problem, hint: &Hint) -> String {
    svg::hint::svg(problem, hint, &sentence(problem))
}

/// The problem's own review as SVG: the jump that lost beside those that still won, and a diagram for each jump. A board
/// that is too large for that is refused.
pub fn review(problem: &Problem, review: &Review) -> Result<String> {
    svg::sheet::require_drawable(problem.board(), false)?;
    Ok(svg::review::svg(problem, review, &sentence(problem)))
}

/// Which jump of the problem's own review lost, and which still won there, in words.
pub fn review_text(problem: &Problem, review: &Review) -> String {
    text::review::verdict(problem, review)
}

/// The problem's own puzzles as SVG: a sheet to print, with the solutions apart.
pub fn puzzles(problem: &Problem, puzzles: &[Puzzle]) -> String {
    svg::puzzles::svg(problem, puzzles, &text::problem::backward_sentence(problem))
}

/// A certificate, as [`Proof::to_json`](crate::Proof::to_json) gives it, in words and text diagrams. Every claim that
/// takes no search is checked first.
pub fn proof_text(certificate: &str) -> Result<String> {
    explained(certificate).map(|(explanation, problem)| explanation.text(problem.board()))
}

/// The explanation of a stored certificate, as SVG.
pub fn proof(certificate: &str) -> Result<String> {
    explained(certificate).map(|(explanation, problem)| explanation.svg(&problem))
}

/// A piece of an explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProofPart {
    /// Words, with no line breaks.
    Paragraph(String),
    /// A whole SVG file with one board.
    Picture(String),
}

/// What [`proof()`] draws, in pieces, for a page that lays them out itself.
pub fn proof_parts(certificate: &str) -> Result<Vec<ProofPart>> {
    let (explanation, problem) = explained(certificate)?;
    let picture = |figure| ProofPart::Picture(svg::explanation::alone(&problem, figure));
    let parts = explanation.0.iter().map(|part| match part {
        Part::Paragraph(words) => ProofPart::Paragraph(words.clone()),
        Part::Figure(figure) => picture(Some(figure)),
    });
    let start = explanation.figures().next().is_none().then(|| picture(None));
    Ok(start.into_iter().chain(parts).collect())
}

fn explained(json: &str) -> Result<(Explanation, Problem)> {
    let certificate = proof::parse(json).map_err(Error::Input)?;
    if certificate.proof.is_some() {
        proof::check_without_searching(&certificate).map_err(Error::check)?;
    }
    let problem = certificate.problem.problem().map_err(Error::input)?;
    Ok((text::proof::explain(&problem, &certificate), problem))
}
