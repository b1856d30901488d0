//! Checks a list of moves. It works from the holes' places or the board's list alone, and shares no code with the search.

use crate::board::notation::Step;
use crate::board::{Board, Finish, Hole, Jump, Lattice, Position, Problem};

/// The answer of [`replay`](crate::replay()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The legal jumps, up to the first illegal one.
    pub jumps: Vec<Jump>,
    /// The position after them.
    pub end: Position,
    /// The jump after those, if there is one.
    pub illegal: Option<Illegal>,
    /// Every jump was legal, and they end on the finish.
    pub solved: bool,
}

/// A jump that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Illegal {
    /// Where it would start.
    pub from: Hole,
    /// Where it would land.
    pub to: Hole,
    /// Why not, in words.
    pub reason: String,
}

pub(crate) fn play(problem: &Problem, steps: &[Step]) -> Replay {
    let (mut end, mut jumps, mut illegal) = (problem.start().clone(), Vec::new(), None);
    let mut survivor = problem.survivor();
    for &step in steps {
        match legal(problem.board(), (&end, survivor), step) {
            Ok(jump) => {
                survivor = if survivor == Some(jump.from) { Some(jump.to) } else { survivor };
                [(jump.from, false), (jump.over, false), (jump.to, true)]
                    .into_iter()
                    .for_each(|(hole, peg)| end.set(hole, peg));
                jumps.push(jump);
            }
            Err(reason) => {
                illegal = Some(Illegal { from: step.from, to: step.to, reason });
                break;
            }
        }
    }
    let finished = match problem.finish() {
        Finish::Exactly(finish) => end == *finish,
        Finish::Any => {
            let lent = problem.borrowed();
            end.peg_count() == lent.peg_count() + 1 && lent.pegs().all(|hole| end.has_peg(hole))
        }
    };
    Replay { solved: finished && illegal.is_none(), jumps, end, illegal }
}

/// Whether the jumps are legal and end on the finish.
pub(crate) fn is_solution(problem: &Problem, jumps: &[Jump]) -> bool {
    let steps: Vec<Step> =
        jumps.iter().map(|jump| Step { from: jump.from, over: Some(jump.over), to: jump.to }).collect();
    play(problem, &steps).solved
}

fn legal(board: &Board, (position, survivor): (&Position, Option<Hole>), step: Step) -> Result<Jump, String> {
    let can_take = |hole: Hole| position.has_peg(hole) && Some(hole) != survivor;
    let over = if board.is_listed() { listed_between(board, step, can_take)? } else { between(board, step)? };
    match [step.from, over, step.to].map(|hole| position.has_peg(hole)) {
        [false, _, _] => Err(format!("{} has no peg to move", board.name(step.from))),
        [_, false, _] => Err(format!("{} has no peg to jump over", board.name(over))),
        [_, _, true] => Err(format!("{} is not empty", board.name(step.to))),
        _ if Some(over) == survivor => {
            Err(format!("the peg on {} is the survivor, and is never jumped", board.name(over)))
        }
        _ => Ok(Jump { from: step.from, over, to: step.to }),
    }
}

/// The hole that a step jumps on no lattice. Of several, the step must name one, unless only one has a peg to take.
fn listed_between(board: &Board, step: Step, can_take: impl Fn(Hole) -> bool) -> Result<Hole, String> {
    let (from, to, all) =
        (board.name(step.from), board.name(step.to), Vec::from_iter(step.jumps(board).map(|jump| jump.over)));
    match (&all[..], &Vec::from_iter(all.iter().copied().filter(|&over| can_take(over)))[..]) {
        ([], _) => {
            let over = step.over.map_or(String::new(), |over| format!(" over {}", board.name(over)));
            Err(format!("the board has no jump from {from}{over} to {to}"))
        }
        (_, &[over]) | (&[over, ..], []) => Ok(over),
        (_, &[over, ..]) => Err(format!(
            "several pegs can be jumped from {from} to {to}; name one, as in {from}-({})-{to}",
            board.name(over)
        )),
    }
}

/// The hole that a step jumps on a lattice.
fn between(board: &Board, step: Step) -> Result<Hole, String> {
    let (from, to) = (|| board.name(step.from), || board.name(step.to));
    let ((x, y), (u, v)) = (board.cell(step.from), board.cell(step.to));
    let in_line = match (u - x, v - y) {
        (-2 | 2, 0) | (0, -2 | 2) => true,
        (2, 2) | (-2, -2) => board.lattice() != Lattice::Square,
        (2, -2) | (-2, 2) => board.lattice() == Lattice::Diagonal,
        _ => false,
    };
    if !in_line {
        return Err(format!(
            "{} and {} are not two holes apart along a line of the {} lattice",
            from(),
            to(),
            board.lattice()
        ));
    }
    let over = board
        .at(((x + u) / 2, (y + v) / 2))
        .ok_or_else(|| format!("there is no hole between {} and {}", from(), to()))?;
    if let Some(named) = step.over.filter(|&named| named != over) {
        return Err(format!(
            "{} lies between {} and {}, not {}",
            board.name(over),
            from(),
            to(),
            board.name(named)
        ));
    }
    Ok(over)
}
