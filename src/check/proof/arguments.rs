//! Checks the arguments that need no search. Sums are `i128`, which no `i64` weights can overflow.

use super::game::{Game, Jump};
use super::{Checked, require};
use crate::check::certificate::{NoPagoda, Node, Tree, Verdict, Weighing};

/// Far deeper than any tree that the prover builds, and well within the stack.
const MAX_DEPTH: usize = 2_000;

/// The colours 0 to 3 of a colouring under which the holes of every jump XOR to 0.
pub(super) fn colours(game: &Game, letters: &str) -> Checked<Vec<usize>> {
    let colours: Option<Vec<usize>> = letters.chars().map(|letter| "-ABC".find(letter)).collect();
    let colours = colours.filter(|colours| colours.len() == game.names.len());
    let colours = colours.ok_or("a colouring needs one of -, A, B and C for each hole")?;
    for &jump @ [from, over, to] in &game.jumps {
        require(colours[from] ^ colours[over] == colours[to], || {
            format!("the jump {} breaks the colouring", game.name(jump))
        })?;
    }
    Ok(colours)
}

pub(super) fn class(colours: &[usize], position: &[bool]) -> usize {
    colours.iter().zip(position).filter(|(_, peg)| **peg).fold(0, |sum, (colour, _)| sum ^ colour)
}

pub(super) fn value(weights: &[i64], position: &[bool]) -> i128 {
    weights.iter().zip(position).filter(|(_, peg)| **peg).map(|(&weight, _)| i128::from(weight)).sum()
}

/// How much lighter each jump makes a position.
fn losses(game: &Game, weights: &[i64]) -> Checked<Vec<i128>> {
    require(weights.len() == game.names.len(), || "there must be one weight for each hole".into())?;
    let loss = |jump: &Jump| jump.map(|hole| i128::from(weights[hole]));
    Ok(game.jumps.iter().map(loss).map(|[from, over, to]| from + over - to).collect())
}

pub(super) fn pagoda(game: &Game, weights: &[i64]) -> Checked {
    for (&jump, loss) in game.jumps.iter().zip(losses(game, weights)?) {
        require(loss >= 0, || format!("the jump {} raises the weight by {}", game.name(jump), -loss))?;
    }
    Ok(())
}

/// The finishes that no argument has yet ruled out.
pub(super) struct Open<'a> {
    game: &'a Game<'a>,
    /// The pegs that every finish has.
    shared: &'a [bool],
    /// The one further peg of each finish, if it has one.
    lasts: Vec<Option<usize>>,
}

impl<'a> Open<'a> {
    pub fn new(game: &'a Game) -> Self {
        let anywhere = (0..game.names.len()).filter(|&hole| !game.borrowed[hole]).map(Some);
        match &game.finish {
            Some(finish) => Self { game, shared: finish, lasts: vec![None] },
            None => Self { game, shared: &game.borrowed, lasts: anywhere.collect() },
        }
    }

    /// An argument that rules nothing out is no part of an honest proof.
    fn rule_out(&mut self, argument: &str, excluded: impl Fn(Option<usize>) -> bool) -> Checked {
        let before = self.lasts.len();
        self.lasts.retain(|&last| !excluded(last));
        require(self.lasts.len() < before, || format!("{argument} rules out no finish"))
    }

    pub fn colourings(mut self, colourings: &[String]) -> Checked<Self> {
        for letters in colourings {
            let colours = colours(self.game, letters)?;
            let (start, shared) = (class(&colours, &self.game.start), class(&colours, self.shared));
            self.rule_out("a colouring", |last| shared ^ last.map_or(0, |hole| colours[hole]) != start)?;
        }
        Ok(self)
    }

    pub fn pagodas(mut self, pagodas: &[Weighing]) -> Checked<Self> {
        for Weighing { weights, start_value, finish_value } in pagodas {
            pagoda(self.game, weights)?;
            let (start, shared) = (value(weights, &self.game.start), value(weights, self.shared));
            let finish = |last: Option<usize>| shared + last.map_or(0, |hole| i128::from(weights[hole]));
            let lightest = self.lasts.iter().map(|&last| finish(last)).filter(|&finish| finish > start).min();
            self.rule_out("a pagoda", |last| finish(last) > start)?;
            require(start == i128::from(*start_value), || {
                format!("the start weighs {start}, not {start_value}")
            })?;
            require(lightest == Some((*finish_value).into()), || {
                format!("the finish does not weigh {finish_value}")
            })?;
        }
        Ok(self)
    }

    pub fn counts(mut self, fixed: &[String], trees: &[Tree]) -> Checked<Self> {
        let game = self.game;
        let is_fixed = game.position(fixed)?;
        let mut limits = vec![(0, None); game.jumps.len()];
        for (&jump, limit) in game.jumps.iter().zip(&mut limits) {
            if jump.iter().any(|&hole| is_fixed[hole]) {
                let mut needs = jump.into_iter().zip([true, true, false]);
                require(needs.any(|(hole, peg)| is_fixed[hole] && game.start[hole] != peg), || {
                    format!("no fixed hole blocks the jump {}", game.name(jump))
                })?;
                *limit = (0, Some(0));
            }
        }
        let differing: Vec<usize> = (0..is_fixed.len())
            .filter(|&hole| is_fixed[hole] && game.start[hole] != self.shared[hole])
            .collect();
        self.lasts.retain(|last| differing == last.filter(|&hole| is_fixed[hole]).as_slice());
        for tree in trees {
            let finish = game.position(&tree.finish)?;
            require(game.is_finish(&finish), || "a tree is about a position that is no finish".into())?;
            let mut nodes = tree.nodes.iter();
            subtree(game, &finish, &mut nodes, &mut limits, 0)?;
            require(nodes.next().is_none(), || "a tree has nodes left over".into())?;
            self.rule_out("a tree", |last| last.is_none_or(|hole| finish[hole]))?;
        }
        Ok(self)
    }

    pub fn closed(self) -> Checked<Verdict> {
        match self.lasts.first() {
            None => Ok(Verdict::Impossible),
            Some(None) => Err("nothing rules out the finish".into()),
            Some(&Some(hole)) => Err(format!("nothing rules out a last peg on {}", self.game.names[hole])),
        }
    }
}

/// Checks that no counts within `limits`, a least and a most for each jump, lead to the finish.
fn subtree(
    game: &Game,
    finish: &[bool],
    nodes: &mut std::slice::Iter<Node>,
    limits: &mut [(i128, Option<i128>)],
    depth: usize,
) -> Checked {
    require(depth <= MAX_DEPTH, || format!("a tree is more than {MAX_DEPTH} deep"))?;
    match nodes.next().ok_or("a tree leaves a case open")? {
        Node::Split { jump, at_most } => {
            let (jump, at_most) = (game.jump(jump)?, i128::from(*at_most));
            let (least, most) = limits[jump];
            require(least <= at_most && most.is_none_or(|most| at_most < most), || {
                "a split lies outside the limits above it".into()
            })?;
            for half in [(least, Some(at_most)), (at_most + 1, most)] {
                limits[jump] = half;
                subtree(game, finish, nodes, limits, depth + 1)?;
            }
            limits[jump] = (least, most);
            Ok(())
        }
        Node::Leaf { weights } => {
            let mut least_loss = 0;
            for ((&jump, loss), &(least, most)) in game.jumps.iter().zip(losses(game, weights)?).zip(&*limits)
            {
                let unlimited = || format!("at a leaf, {} raises the weight without limit", game.name(jump));
                least_loss += loss * if loss >= 0 { least } else { most.ok_or_else(unlimited)? };
            }
            require(value(weights, &game.start) - least_loss < value(weights, finish), || {
                "the weights at a leaf leave the finish within reach".into()
            })
        }
    }
}

pub(super) fn no_pagoda(game: &Game, claim: &NoPagoda) -> Checked {
    let finish = game.position(&claim.finish)?;
    let scaled = |position: &[bool]| -> Vec<i128> {
        position.iter().map(|&peg| i128::from(peg) * i128::from(claim.denominator)).collect()
    };
    let mut pegs = scaled(&game.start);
    for (jump, count) in &claim.counts {
        let [from, over, to] = game.jumps[game.jump(jump)?];
        pegs[from] -= i128::from(*count);
        pegs[over] -= i128::from(*count);
        pegs[to] += i128::from(*count);
    }
    require(claim.denominator > 0 && game.is_finish(&finish) && pegs == scaled(&finish), || {
        "the jumps under `no_pagoda` do not add up to a finish".into()
    })
}
