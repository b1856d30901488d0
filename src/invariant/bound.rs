//! Lower bounds on the pegs that must remain, with any borrowed pegs back in place and counted.

use super::colouring::Colouring;
use super::goal::Goal;
use super::pagoda::Pagoda;
use super::weights::Relaxation;
use crate::board::Problem;
use crate::runtime::Deadline;

/// The table in [`fewest`] has four times as many columns for each colouring.
const MAX_COLOURINGS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    /// `None` if no pagoda says more than that a peg must remain.
    pub pagoda: Option<Pagoda>,
    /// The colourings that `with_class` needs.
    pub colourings: Vec<Colouring>,
    /// The fewest pegs that weigh no more than the start.
    pub by_pagoda: usize,
    /// The fewest pegs that weigh no more than the start and are in its class.
    pub with_class: usize,
}

impl Bound {
    /// The bound from the best pagoda that there is, unless time runs out.
    pub fn find(problem: &Problem, deadline: &Deadline) -> Self {
        let mut best = Self::from_pagoda(problem, None);
        let lent = problem.borrowed().peg_count();
        while best.by_pagoda < problem.start().peg_count() {
            let goal = Goal::anywhere(problem.borrowed(), best.by_pagoda - lent);
            let question =
                Relaxation { board: problem.board(), start: problem.start(), goal: &goal, deadline };
            let Some(pagoda) = Pagoda::separating(&question) else { break };
            let next = Self::from_pagoda(problem, Some(pagoda.polished(&question)));
            if next.by_pagoda <= best.by_pagoda {
                break;
            }
            best = next;
        }
        best
    }

    pub fn from_pagoda(problem: &Problem, pagoda: Option<Pagoda>) -> Self {
        let bound = |colourings: &[Colouring]| fewest(problem, pagoda.as_ref(), colourings);
        let mut colourings = Colouring::all(problem.board());
        colourings.truncate(MAX_COLOURINGS);
        let (by_pagoda, with_class) = (bound(&[]), bound(&colourings));
        for index in (0..colourings.len()).rev() {
            let left_out = colourings.remove(index);
            if bound(&colourings) < with_class {
                colourings.insert(index, left_out);
            }
        }
        Self { pagoda, colourings, by_pagoda, with_class }
    }
}

/// A knapsack over the holes, for one more peg at a time: the lightest position of each class.
fn fewest(problem: &Problem, pagoda: Option<&Pagoda>, colourings: &[Colouring]) -> usize {
    let (start, lent) = (problem.start(), problem.borrowed());
    let class = |colour: &dyn Fn(&Colouring) -> u8| {
        colourings.iter().fold(0, |class, colouring| class << 2 | usize::from(colour(colouring)))
    };
    let wanted = class(&|colouring| colouring.of(start) ^ colouring.of(lent));
    let allowance = pagoda.map_or(0, |pagoda| pagoda.value(start) - pagoda.value(lent));
    let free: Vec<(usize, i64)> = (lent.complement().pegs())
        .map(|hole| {
            (class(&|colouring| colouring.colour(hole)), pagoda.map_or(0, |p| p.weights()[hole.index()]))
        })
        .collect();
    // `lightest[h][c]` has class c, and the present number of pegs in the first h free holes.
    let none: Vec<Option<i64>> = vec![None; 1 << (2 * colourings.len())];
    let mut lightest = vec![none.clone(); free.len() + 1];
    lightest.iter_mut().for_each(|row| row[0] = Some(0));
    for pegs in lent.peg_count()..start.peg_count() {
        if pegs > 0 && lightest[free.len()][wanted].is_some_and(|weight| weight <= allowance) {
            return pegs;
        }
        let mut next = vec![none.clone()];
        for (index, &(colour, weight)) in free.iter().enumerate() {
            let best = |class: usize| {
                let with_peg = lightest[index][class ^ colour].map(|rest| rest + weight);
                with_peg.into_iter().chain(next[index][class]).min()
            };
            next.push((0..none.len()).map(best).collect());
        }
        lightest = next;
    }
    start.peg_count()
}
