//! The argument for a verdict: a solution, position class, pagodas, counts of jumps, or an exhaustive search.

use crate::board::{Board, Jump, Position, Problem};
use crate::check::certificate::{Argument, Certificate, NoPagoda, Node, Tree, Verdict, Weighing};
use crate::check::proof::{self, Cap, Census};
use crate::error::{Error, Result};
use crate::invariant::counts::{self, Balance, Unrefuted};
use crate::invariant::goal::Goal;
use crate::invariant::pagoda::Pagoda;
use crate::invariant::sieve::Sieve;
use crate::invariant::weights::Times;
use crate::runtime::{Context, NEVER};

/// The most nodes in all the branch trees of one proof.
const MAX_NODES: usize = 2_000;

/// A problem, and what may be spent on it.
pub(crate) struct Prover<'a> {
    pub problem: &'a Problem,
    pub context: &'a Context,
    /// The cap of the naive enumerator, which confirms every search that a certificate rests on.
    pub max_positions: u64,
}

impl Prover<'_> {
    pub fn solved(&self, jumps: &[Jump]) -> Result<Certificate> {
        self.passed(Some(Argument::Solution { moves: self.problem.board().moves(jumps) }), None)
    }

    /// The certificate of an impossible problem. The sieve and the trees must leave no finish open.
    pub fn impossible(
        &self,
        sieve: &Sieve,
        trees: Vec<Tree>,
        no_pagoda: Option<NoPagoda>,
    ) -> Result<Certificate> {
        self.passed(Some(self.proof(sieve, trees)), no_pagoda)
    }

    pub fn undecided(&self, no_pagoda: Option<NoPagoda>) -> Result<Certificate> {
        self.passed(None, no_pagoda)
    }

    /// The checker's own list of the positions with at least so many pegs, unless that passes the cap.
    pub(super) fn census(&self, certificate: &Certificate, pegs: usize) -> Option<Census> {
        let is_late = &|| self.context.deadline.has_passed();
        proof::census(
            &certificate.problem,
            pegs,
            Cap { positions: self.max_positions, bytes: self.context.free_bytes(), is_late },
        )
    }

    /// What a given pagoda proves, with position class for the finishes that it leaves open.
    pub fn weigh(&self, pagoda: &Pagoda) -> Certificate {
        let proof = [false, true].into_iter().find_map(|with_class| {
            let mut sieve = Sieve::new(self.problem, &NEVER);
            if with_class {
                sieve.by_class();
            }
            sieve.by_pagoda(pagoda.clone());
            (sieve.is_closed() && !sieve.pagodas.is_empty()).then(|| self.proof(&sieve, Vec::new()))
        });
        Certificate::new(self.problem, proof)
    }

    fn passed(&self, proof: Option<Argument>, no_pagoda: Option<NoPagoda>) -> Result<Certificate> {
        let certificate = Certificate { no_pagoda, ..Certificate::new(self.problem, proof) };
        confirm(&certificate)?;
        Ok(certificate)
    }

    /// The certificate for a search that has followed or ruled out every line of play.
    pub fn exhausted(&self, no_pagoda: Option<NoPagoda>) -> Result<Certificate> {
        let mut certificate = self.passed(Some(Argument::Exhaustive { positions: None }), no_pagoda)?;
        if let Some(census) = self.census(&certificate, self.problem.finish_pegs()) {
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
    pub fn count_jumps(&self, sieve: &Sieve) -> (Option<Vec<Tree>>, Option<NoPagoda>) {
        let board = self.problem.board();
        let is_fixed = |hole| sieve.fixed.as_ref().is_some_and(|fixed| fixed.has_peg(hole));
        let limit = |jump: &Jump| [jump.from, jump.over, jump.to].into_iter().any(is_fixed).then_some(0);
        let mut times: Vec<Times> =
            board.jumps().iter().map(|jump| Times { least: 0, most: limit(jump) }).collect();
        // Most of the time is kept for the search.
        let deadline = self.context.deadline.share(8);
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

/// Has the checker confirm every claim that it can without a search.
pub(crate) fn confirm(certificate: &Certificate) -> Result<()> {
    match certificate.verdict {
        Verdict::Unknown => Ok(()),
        _ => proof::check_without_searching(certificate).map_err(|fault| disagreement(&fault)),
    }
}

pub(super) fn disagreement(fault: &str) -> Error {
    Error::check(format!("the checker refused what the prover found ({fault}); please report this as a bug"))
}
