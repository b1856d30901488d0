//! Tries the arguments from the cheapest to the dearest, and has the checker pass what it finds.

use std::time::Duration;

use super::effort::{Effort, disagreement};
use super::{fewest, starts};
use crate::Result;
use crate::board::{Board, Jump, MAX_PACKED_HOLES, Position, Problem};
use crate::control::NEVER;
use crate::invariant::bound::Bound;
use crate::invariant::counts::{self, Balance, Unrefuted};
use crate::invariant::goal::Goal;
use crate::invariant::pagoda::Pagoda;
use crate::invariant::sieve::Sieve;
use crate::invariant::weights::Times;
use crate::proof::certificate::{Argument, Certificate, NoPagoda, Node, Tree, Verdict, Weighing};
use crate::proof::{check, crosses};
use crate::solve::Limits;
use crate::solve::search::{self, Outcome};

/// A first look for a solution, which spares most solvable problems the integer program.
const GLANCE: Duration = Duration::from_millis(300);
/// The most nodes in all the branch trees of one proof.
const MAX_NODES: usize = 2_000;

/// A problem, and what may be spent on it.
pub(crate) struct Prover<'a> {
    pub problem: &'a Problem,
    pub effort: Effort,
}

impl Prover<'_> {
    /// The verdict and its proof alone.
    pub fn decide(&self) -> Result<Certificate> {
        let (problem, board) = (self.problem, self.problem.board());
        let solved =
            |jumps: &[Jump]| self.passed(Some(Argument::Solution { moves: board.moves(jumps) }), None);
        if let Some(jumps) = crosses::construct(problem)? {
            return solved(&jumps);
        }
        let sieve = Sieve::quick(problem, &self.effort.limits.deadline);
        if sieve.is_closed() {
            return self.passed(Some(self.proof(&sieve.simplified(), Vec::new())), None);
        }
        if problem.solution_length() == 0 && sieve.open_finishes().any(|finish| finish == *problem.start()) {
            return solved(&[]);
        }
        let search = |limits: &Limits| match board.hole_count() {
            ..=MAX_PACKED_HOLES => search::solve(problem, limits),
            _ => Ok(Outcome::GaveUp),
        };
        let glance = search(&self.effort.limits.within(GLANCE))?;
        if let Outcome::Solved(jumps) = &glance {
            return solved(jumps);
        }
        let no_pagoda = match self.count_jumps(&sieve) {
            (Some(trees), no_pagoda) => return self.passed(Some(self.proof(&sieve, trees)), no_pagoda),
            (None, no_pagoda) => no_pagoda,
        };
        match if glance == Outcome::GaveUp { search(&self.effort.limits)? } else { glance } {
            Outcome::Solved(jumps) => solved(&jumps),
            Outcome::Unsolvable => self.exhausted(no_pagoda),
            Outcome::GaveUp => self.passed(None, no_pagoda),
        }
    }

    /// The verdict, and for an impossible problem the fewest pegs and the starts that do work.
    pub fn prove(&self) -> Result<Certificate> {
        let mut certificate = self.decide()?;
        if certificate.verdict == Verdict::Impossible && self.problem.board().hole_count() <= MAX_PACKED_HOLES
        {
            let bound = Bound::find(self.problem, &self.effort.aside().deadline);
            fewest::add(&mut certificate, self.problem, bound, &self.effort)?;
            if matches!(certificate.proof, Some(Argument::Class { .. })) {
                certificate.other_starts = starts::other_starts(self.problem, &self.effort.aside())?;
            }
            confirm(&certificate)?;
        }
        Ok(certificate)
    }

    /// What a given pagoda proves, with position class for the finishes that it leaves open.
    pub fn weigh(&self, pagoda: &Pagoda) -> Result<Certificate> {
        let proof = [false, true].into_iter().find_map(|with_class| {
            let mut sieve = Sieve::new(self.problem, &NEVER);
            if with_class {
                sieve.by_class();
            }
            sieve.by_pagoda(pagoda.clone());
            (sieve.is_closed() && !sieve.pagodas.is_empty()).then(|| self.proof(&sieve, Vec::new()))
        });
        let mut certificate = Certificate::new(self.problem, proof);
        if self.problem.board().hole_count() <= MAX_PACKED_HOLES {
            let bound = Bound::from_pagoda(self.problem, Some(pagoda.clone()));
            fewest::add(&mut certificate, self.problem, bound, &self.effort)?;
        }
        confirm(&certificate)?;
        Ok(certificate)
    }

    fn passed(&self, proof: Option<Argument>, no_pagoda: Option<NoPagoda>) -> Result<Certificate> {
        let certificate = Certificate { no_pagoda, ..Certificate::new(self.problem, proof) };
        confirm(&certificate)?;
        Ok(certificate)
    }

    fn exhausted(&self, no_pagoda: Option<NoPagoda>) -> Result<Certificate> {
        let mut certificate = self.passed(Some(Argument::Exhaustive { positions: None }), no_pagoda)?;
        if let Some(census) =
            check::census(&certificate.problem, self.problem.finish_pegs(), self.effort.cap())
        {
            if census.finished {
                return Err(disagreement("the finish can be reached"));
            }
            certificate.proof = Some(Argument::Exhaustive { positions: Some(census.positions.to_string()) });
        }
        Ok(certificate)
    }

    fn proof(&self, sieve: &Sieve, trees: Vec<Tree>) -> Argument {
        let colourings = sieve.colourings.iter().map(ToString::to_string).collect();
        let weighing = |(pagoda, finish_value): &(Pagoda, i64)| Weighing {
            weights: pagoda.weights().to_vec(),
            start_value: pagoda.value(self.problem.start()),
            finish_value: *finish_value,
        };
        let pagodas: Vec<Weighing> = sieve.pagodas.iter().map(weighing).collect();
        let fixed = sieve.fixed.as_ref().map(|fixed| self.problem.board().names(fixed));
        match (pagodas.is_empty(), fixed.is_none() && trees.is_empty()) {
            (true, true) => Argument::Class { colourings },
            (false, true) => Argument::Pagoda { colourings, pagodas },
            (_, false) => {
                Argument::JumpCounts { colourings, pagodas, fixed: fixed.unwrap_or_default(), trees }
            }
        }
    }

    /// A tree for every open finish if there is one, and the evidence that a pagoda would not have done.
    pub(super) fn count_jumps(&self, sieve: &Sieve) -> (Option<Vec<Tree>>, Option<NoPagoda>) {
        let board = self.problem.board();
        let is_fixed = |hole| sieve.fixed.as_ref().is_some_and(|fixed| fixed.has_peg(hole));
        let limit = |jump: &Jump| [jump.from, jump.over, jump.to].into_iter().any(is_fixed).then_some(0);
        let mut times: Vec<Times> =
            board.jumps().iter().map(|jump| Times { least: 0, most: limit(jump) }).collect();
        // Most of the time is kept for the search.
        let deadline = self.effort.limits.deadline.share(8);
        let (mut trees, mut evidence, mut nodes) = (Vec::new(), None, MAX_NODES);
        for goal in sieve.open_finishes().map(Goal::exactly) {
            let mut question = sieve.question(&goal);
            let stated = |balance| no_pagoda(board, &goal.required, balance);
            evidence = evidence.or_else(|| question.balance().map(stated));
            question.deadline = &deadline;
            match question.branch(&mut times, &mut nodes) {
                Ok(nodes) => trees.push(tree(board, &goal.required, nodes)),
                Err(Unrefuted::Balanced(whole)) => return (None, Some(stated(whole))),
                Err(Unrefuted::GaveUp) => return (None, evidence),
            }
        }
        (Some(trees), evidence)
    }
}

fn jump_name(board: &Board, index: usize) -> String {
    board.moves(&board.jumps()[index..=index]).concat()
}

fn tree(board: &Board, finish: &Position, nodes: Vec<counts::Node>) -> Tree {
    let node = |node| match node {
        counts::Node::Split { jump, at_most } => Node::Split { jump: jump_name(board, jump), at_most },
        counts::Node::Leaf(weights) => Node::Leaf { weights },
    };
    Tree { finish: board.names(finish), nodes: nodes.into_iter().map(node).collect() }
}

fn no_pagoda(board: &Board, finish: &Position, Balance { counts, denominator }: Balance) -> NoPagoda {
    let made = counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
    let counts = made.map(|(jump, count)| (jump_name(board, jump), count as u32)).collect();
    NoPagoda { finish: board.names(finish), denominator, counts }
}

fn confirm(certificate: &Certificate) -> Result<()> {
    match certificate.verdict {
        Verdict::Unknown => Ok(()),
        _ => check::check_without_searching(certificate).map_err(|fault| disagreement(&fault)),
    }
}
