//! Every position that can reach a problem's finish, as a bit each in memory: a tablebase for one start's class and pegs.

use super::sets::{Scope, Sets, plan_sets, with_sets};
use crate::board::Problem;
use crate::board::word::low_bits;
use crate::enumerate::Plan;
use crate::enumerate::bitmap::KeptBlocks;
use crate::error::{Error, Result};
use crate::invariant::class::finishes_in_class;
use crate::runtime::{Context, Method};

pub(crate) struct Winners {
    /// The levels of the backward problem, which hold complements.
    complements: KeptBlocks,
    all: u64,
    finish_pegs: usize,
    pub bytes: u64,
}

fn backward(problem: &Problem) -> Option<(Problem, Scope)> {
    let finishes = Some(finishes_in_class(problem)).filter(|finishes| !finishes.is_empty())?;
    Some((problem.backward_from(&finishes), Scope::FirstLevels(problem.solution_length())))
}

impl Winners {
    /// `None` unless the bitmap method would find them. The board has passed `Board::require_packed`.
    pub fn plan(problem: &Problem, context: &Context) -> Result<Option<Plan>> {
        let plan = backward(problem).map(|(backward, scope)| plan_sets(&backward, scope, context));
        Ok(plan.transpose()?.filter(|plan| plan.method == Method::Bitmap))
    }

    /// For a problem that has a [`Self::plan`].
    pub fn find(problem: &Problem, context: &Context) -> Result<Self> {
        let no_blocks = || Error::resources("the positions that win do not suit the bitmap method");
        let (backward, scope) = backward(problem).ok_or_else(no_blocks)?;
        let keep = |sets: &Sets| {
            let blocks = sets.blocks.ok_or_else(no_blocks)?;
            Ok(Self {
                complements: KeptBlocks::of(blocks)?,
                all: low_bits(problem.board().hole_count()) as u64,
                finish_pegs: problem.finish_pegs(),
                bytes: sets.session.budget.used(),
            })
        };
        Ok(with_sets(&backward, scope, context, keep)?.0)
    }

    /// Whether the finish can be reached from a position that the problem's start leads to.
    pub fn has(&self, position: u128) -> bool {
        let jumps = (position.count_ones() as usize).checked_sub(self.finish_pegs);
        jumps.is_some_and(|jumps| self.complements.has(jumps, position as u64 ^ self.all))
    }
}
