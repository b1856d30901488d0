//! The solutions and the chance of every winning position of a problem, kept in memory.

use std::sync::Arc;

use num_bigint::BigUint;
use num_rational::Ratio;

use super::engine::measure;
use super::odds::{Odds, Summary};
use super::page::{ValuePage, key_of};
use crate::board::Problem;
use crate::board::rules::Rules;
use crate::board::word::{Word, at_width};
use crate::enumerate::{Plan, Scope, Sets, with_sets};
use crate::error::Result;
use crate::runtime::Context;

/// The bytes of an orbit's row, and more for each jump of a solution, since the chances' denominators grow with them.
const BYTES_A_ROW: (f64, f64) = (24.0, 1.5);

/// A position's solutions, and the chance that random play finds one.
type Figures = (BigUint, Ratio<BigUint>);

pub(crate) struct OddsTable {
    look_up: Box<dyn Fn(u128) -> Option<Figures> + Send + Sync>,
    pub bytes: u64,
}

impl OddsTable {
    pub fn plan(problem: &Problem, context: &Context) -> Result<Plan> {
        let kept = BYTES_A_ROW.0 + BYTES_A_ROW.1 * problem.solution_length() as f64;
        super::plan_keeping(problem, Scope::Winning, kept, context)
    }

    pub fn build(problem: &Problem, context: &Context) -> Result<Self> {
        let work = |sets: &Sets| match sets.sizes.is_empty() {
            true => Ok(Self { look_up: Box::new(|_| None), bytes: 0 }),
            false => at_width!(problem.board(), value_all(problem, sets)),
        };
        Ok(with_sets(problem, Scope::Winning, context, work)?.0)
    }

    /// The figures of a position that the problem's start leads to, unless it is lost.
    pub fn get(&self, position: u128) -> Option<Figures> {
        (self.look_up)(position)
    }
}

fn value_all<W: Word>(problem: &Problem, sets: &Sets) -> Result<OddsTable> {
    let (rules, finish_pegs) = (Rules::<W>::new(problem.board(), sets.group), problem.finish_pegs());
    let walked = measure(problem, sets, &rules, Odds::new(&rules, true), 0..sets.sizes.len())?;
    let bytes = walked.kept.iter().map(|level| level.total_bytes()).sum();
    let levels = walked.kept.iter().zip(walked.rows).map(|(level, row)| Ok((level.take_out()?, row.summary)));
    let levels: Vec<(Vec<Arc<ValuePage<W>>>, Summary)> = levels.collect::<Result<_>>()?;
    let look_up = move |position: u128| {
        let (pages, summary) = levels.get((position.count_ones() as usize).checked_sub(finish_pegs)?)?;
        let key = key_of(rules.orbits.canonical(W::narrow(position)));
        let page = pages.get(pages.partition_point(|page| page.key(page.len() - 1) < key))?;
        Some(summary.figures(page.value(page.search(key)?)))
    };
    Ok(OddsTable { look_up: Box::new(look_up), bytes })
}
