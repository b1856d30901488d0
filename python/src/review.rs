//! The review of a game.

use pegcount::{Jump, Loss, pictures};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::{Keywords, text};
use crate::questions::Replay;
use crate::tablebase::Tablebase;

#[derive(IntoPyObject)]
enum LostAt {
    Settled(Option<usize>),
    Unsettled(&'static str),
}

#[derive(IntoPyObject)]
pub struct Review {
    replay: Replay,
    jumps: Vec<String>,
    winning: Vec<Option<bool>>,
    lost_at: LostAt,
    better: Vec<String>,
    unsettled: Vec<String>,
    words: String,
    svg: Option<String>,
}

impl Review {
    pub fn of(problem: &pegcount::Problem, review: pegcount::Review) -> pegcount::Result<Self> {
        let names =
            |jumps: &[Jump]| Vec::from_iter(jumps.iter().flat_map(|&jump| problem.board().moves(&[jump])));
        Ok(Self {
            jumps: names(&review.replay.jumps),
            lost_at: match review.loss {
                Loss::Nowhere => LostAt::Settled(None),
                Loss::At(number) => LostAt::Settled(Some(number)),
                Loss::Unsettled => LostAt::Unsettled("unknown"),
            },
            better: names(&review.better),
            unsettled: names(&review.unsettled),
            words: pictures::review_text(problem, &review),
            svg: pictures::review(problem, &review).ok(),
            winning: review.winning,
            replay: Replay::of(problem, review.replay)?,
        })
    }
}

#[pyfunction(signature = (board, moves, **given))]
pub fn review<'py>(
    board: &Bound<'py, PyAny>,
    moves: &Bound<'py, PyAny>,
    given: Option<Bound<'py, PyDict>>,
) -> PyResult<Job> {
    let (keywords, moves) = (Keywords::new(board.py(), given)?, text(moves)?);
    let (problem, tablebase) =
        (keywords.problem(board, false)?, keywords.take::<Py<Tablebase>>("tablebase")?);
    Job::answer(keywords.settings()?, move |options| {
        let problem = &problem;
        let review = match tablebase {
            Some(tablebase) => tablebase.get().0.review(problem, &moves, options)?,
            None => pegcount::review(problem, &moves, options)?,
        };
        Review::of(problem, review)
    })
}
