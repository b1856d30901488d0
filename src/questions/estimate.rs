//! What a question would take, before it is asked.

use super::{FinishQuery, finishes, strategy};
use crate::board::Problem;
use crate::enumerate::{self, Column, Detail, Plan, Scope, Selection, values};
use crate::error::{Message, Result};
use crate::invariant::sieve::Reason;
use crate::runtime::{Backend, Context, Method, Options};
use crate::search::bounded::Forecast;
use crate::tablebase;

/// A question that enumerates, named after its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question<'a> {
    /// [`count`](crate::count).
    Count,
    /// [`count_games`](crate::count_games).
    CountGames,
    /// [`count_shortest`](crate::count_shortest), if its search gives way to the enumerator. It is seldom slower.
    CountShortest,
    /// [`levels`](crate::levels), with these columns.
    Levels(&'a [Column]),
    /// [`levels_by_moves`](crate::levels_by_moves).
    LevelsByMoves,
    /// [`export`](crate::export), of these positions.
    Export(Selection),
    /// [`export_columns`](crate::export_columns).
    ExportColumns(Selection, &'a [Detail]),
    /// [`levels_backward`](crate::levels_backward), with these columns.
    LevelsBackward(&'a [Column]),
    /// [`levels_backward_by_moves`](crate::levels_backward_by_moves).
    LevelsBackwardByMoves,
    /// [`Tablebase::build`](crate::Tablebase::build). The file itself is not in the disk space.
    Tablebase,
    /// [`Tablebase::build_up_to`](crate::Tablebase::build_up_to), with so many pegs.
    TablebaseUpTo(usize),
    /// [`finishes`](crate::finishes()) on the problem's board, if all its searches give way to the enumerator.
    Finishes(&'a FinishQuery),
}

/// The answer of [`estimate`]. The route is the one that would be taken, and the figures are rough.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The back end; never `Auto`.
    pub backend: Backend,
    /// The method; never `Auto`.
    pub method: Method,
    /// The worker threads.
    pub threads: usize,
    /// The positions that would be met.
    pub positions: f64,
    /// The peak of host memory, in bytes.
    pub memory: f64,
    /// The peak of disk space, in bytes.
    pub disk: f64,
    /// The time on the CPU back end.
    pub seconds: f64,
    /// The proof that answers the question, if nothing needs to be enumerated.
    pub settled_by: Option<String>,
    /// Why the question would be refused, if it would.
    pub refusal: Option<Message>,
    pub(crate) budget: u64,
    /// Whether the question is about every start.
    pub(crate) is_backward: bool,
    /// Why `auto` took that back end.
    pub(crate) reason: Option<String>,
}

/// Forecasts a question from its first levels, and from the winning set if that takes a second or so to find.
/// For a long job on [`Backend::Auto`] it times any hardware GPU.
///
/// ```
/// use pegcount::{Options, Problem, Question};
///
/// let cost = |name| pegcount::estimate(&Problem::named(name)?, Question::CountGames, &Options::default());
/// assert!(cost("french")?.seconds > 5.0 * cost("english")?.seconds);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn estimate(problem: &Problem, question: Question, options: &Options) -> Result<Estimate> {
    estimate_both(problem, question, None, options)
}

/// One question and then perhaps another, with the route of the first.
pub(crate) fn estimate_both(
    problem: &Problem,
    first: Question,
    second: Option<Question>,
    options: &Options,
) -> Result<Estimate> {
    let context = &Context::unchecked(options)?;
    let walked = &if first.is_backward() { problem.backward()? } else { problem.clone() };
    let mut estimate = Estimate {
        backend: Backend::Cpu,
        method: Method::Hash,
        threads: context.threads,
        positions: 0.0,
        memory: 0.0,
        disk: 0.0,
        seconds: 0.0,
        settled_by: None,
        refusal: None,
        budget: context.memory,
        is_backward: first.is_backward(),
        reason: None,
    };
    if matches!(first, Question::LevelsByMoves | Question::LevelsBackwardByMoves)
        && let Some((Forecast { positions, bytes, seconds }, fits)) =
            strategy::walk_by_moves(walked, context)?
    {
        return Ok(Estimate {
            positions,
            memory: bytes,
            seconds,
            refusal: fits.err().map(|error| error.message()),
            ..estimate
        });
    }
    let mut plans = first.plans(problem, walked, context)?;
    plans.extend(
        second.map(|second| second.plans(problem, walked, context)).transpose()?.into_iter().flatten(),
    );
    let Some((walked, first)) = plans.first() else {
        return Ok(Estimate { settled_by: Some(Reason::Class.to_string()), ..estimate });
    };
    let is_settled = plans.iter().all(|(_, plan)| plan.is_settled());
    estimate.settled_by = first.impossible.filter(|_| is_settled).map(|reason| reason.to_string());
    for (_, plan) in &plans {
        if estimate.settled_by.is_none() {
            estimate.positions = estimate.positions.max(plan.estimate.positions);
        }
        estimate.memory = estimate.memory.max(plan.estimate.memory);
        estimate.disk = estimate.disk.max(plan.estimate.disk);
        estimate.seconds += plan.estimate.seconds;
        estimate.refusal = estimate.refusal.or_else(|| Some(plan.require_room().err()?.message()));
    }
    let choice = enumerate::choose_backend(walked, first, context)?;
    context.deadline.check()?;
    let backend = choice.adapter.map_or(Backend::Cpu, |_| Backend::Gpu);
    Ok(Estimate { backend, method: first.method, reason: choice.reason, ..estimate })
}

impl Question<'_> {
    fn is_backward(self) -> bool {
        match self {
            Self::Export(selection) | Self::ExportColumns(selection, _) => selection.backward,
            _ => matches!(
                self,
                Self::LevelsBackward(_)
                    | Self::LevelsBackwardByMoves
                    | Self::Tablebase
                    | Self::TablebaseUpTo(_)
            ),
        }
    }

    /// The question's enumerations in order, each with the problem that it walks. `walked` is the problem, or for a
    /// backward question its `Problem::backward`.
    fn plans(self, problem: &Problem, walked: &Problem, context: &Context) -> Result<Vec<(Problem, Plan)>> {
        let refined = |plan: &dyn Fn(&Context) -> Result<Plan>| enumerate::refined(problem, context, plan);
        let (first, check) = match self {
            Self::Finishes(query) => return finishes::plans(problem.board(), query, context),
            Self::Count | Self::CountGames => {
                let games = self == Self::CountGames;
                let first = refined(&|context| enumerate::plan_count(problem, games, context))?;
                let check = enumerate::plan_second_count(problem, games, &first, context)?;
                (first, check)
            }
            Self::Levels(columns) | Self::LevelsBackward(columns) => {
                let first = refined(&|context| enumerate::plan_levels(walked, columns, context))?;
                let check = enumerate::plan_second_levels(walked, columns, &first, context)?;
                (first, check)
            }
            Self::CountShortest => {
                (refined(&|context| values::plan(problem, Scope::Winning, context))?, None)
            }
            Self::LevelsByMoves | Self::LevelsBackwardByMoves => (
                values::plan(walked, Scope::Reachable, &context.changed(|options| options.depth = None))?,
                None,
            ),
            Self::Export(selection) => {
                return Self::ExportColumns(selection, &[]).plans(problem, walked, context);
            }
            Self::ExportColumns(selection, columns) => {
                (refined(&|context| enumerate::plan_export(problem, selection, columns, context))?, None)
            }
            Self::Tablebase => (tablebase::plan(walked, None, context)?, None),
            Self::TablebaseUpTo(pegs) => (tablebase::plan(walked, Some(pegs), context)?, None),
        };
        Ok([first].into_iter().chain(check).map(|plan| (walked.clone(), plan)).collect())
    }
}
