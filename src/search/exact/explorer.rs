//! The depth-first search, which remembers what it has learnt of each position.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph};
use crate::board::rules::Rules;
use crate::board::{Hole, Jump, Problem};
use crate::error::Result;
use crate::runtime::{Budget, Lease};

/// The memory is charged, and the clock read, once for so many bytes.
const CHARGE: u64 = 128 << 10;
/// About the bytes of a position in a table that may be about to double, and of one in the graph with its figures.
const STATE_BYTES: u64 = 96;
const NODE_BYTES: u64 = 64;
const EDGE_BYTES: u64 = 16;

/// A position, and where its survivor stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// Two halves pack closer than one `u128`.
    pegs: [u64; 2],
    survivor: Option<u8>,
}

impl State {
    pub fn new(pegs: u128, survivor: Option<Hole>) -> Self {
        Self { pegs: bytemuck::cast(pegs), survivor: survivor.map(|hole| hole.index() as u8) }
    }

    pub fn of(problem: &Problem) -> Self {
        Self::new(problem.start().bits(), problem.survivor())
    }

    fn pegs(self) -> u128 {
        bytemuck::cast(self.pegs)
    }

    fn is_on(self, hole: Hole) -> bool {
        self.survivor == Some(hole.index() as u8)
    }

    fn after(self, jump: Jump) -> Self {
        let survivor = if self.is_on(jump.from) { Some(jump.to.index() as u8) } else { self.survivor };
        Self { pegs: bytemuck::cast(self.pegs() ^ jump.mask()), survivor }
    }
}

/// The rules of a board, and where play is to end.
pub(crate) struct Game {
    rules: Rules<u128>,
    /// `None` is wherever no jump is left, so that every game counts as a solution.
    finishes: Option<Vec<u128>>,
}

impl Game {
    /// The board fits a bitboard.
    pub fn of(problem: &Problem) -> Self {
        Self { finishes: Some(problem.finishes()), ..Self::to_any_end(problem) }
    }

    pub fn to_any_end(problem: &Problem) -> Self {
        Self { rules: Rules::new(problem.board(), &problem.board().symmetries()[..1]), finishes: None }
    }
}

/// Whether a position could reach the finish if it had no survivor, where that is known.
type Known<'a> = &'a dyn Fn(u128) -> Result<Option<bool>>;

#[derive(Clone, Copy, PartialEq)]
enum Learnt {
    Loses,
    Wins,
    /// It wins, and is this node of its level of the graph.
    Node(u32),
}

pub(crate) struct Explorer<'a> {
    game: &'a Game,
    known: Known<'a>,
    budget: &'a Budget,
    learnt: FxHashMap<State, Learnt>,
    /// The legal jumps of each position on the way here, by their numbers.
    stack: Vec<u16>,
    graph: Graph<'a>,
    uncharged: u64,
    leases: Vec<Lease>,
}

impl<'a> Explorer<'a> {
    pub fn new(game: &'a Game, known: Known<'a>, budget: &'a Budget) -> Self {
        let (learnt, stack, leases) = Default::default();
        Self {
            game,
            known,
            budget,
            learnt,
            stack,
            graph: Graph::new(&game.rules.jumps),
            uncharged: 0,
            leases,
        }
    }

    /// How many positions it has searched.
    pub fn work(&self) -> usize {
        self.learnt.len()
    }

    /// Whether the finish can be reached.
    pub fn wins(&mut self, state: State) -> Result<bool> {
        let (Some(finishes), pegs) = (&self.game.finishes, state.pegs()) else { return Ok(true) };
        if pegs.count_ones() <= finishes.first().map_or(u32::MAX, |finish| finish.count_ones()) {
            return Ok(finishes.contains(&pegs));
        }
        if let Some(verdict) = (self.known)(pegs)?.filter(|&wins| !wins || state.survivor.is_none()) {
            return Ok(verdict);
        } else if let Some(&learnt) = self.learnt.get(&state) {
            return Ok(learnt != Learnt::Loses);
        }
        let (legal, mut wins) = (self.push_legal(state), false);
        for at in legal.clone() {
            wins = wins || self.wins(state.after(self.jump(at)))?;
        }
        self.stack.truncate(legal.start);
        self.learnt.insert(state, if wins { Learnt::Wins } else { Learnt::Loses });
        self.charge(STATE_BYTES).map(|()| wins)
    }

    /// Each legal jump that wins, with where it leads, and how many are legal.
    pub fn winning_jumps(&mut self, state: State) -> Result<(Vec<(u16, State)>, usize)> {
        let (legal, mut winning) = (self.push_legal(state), Vec::new());
        for at in legal.clone() {
            let next = state.after(self.jump(at));
            if self.wins(next)? {
                winning.push((self.stack[at], next));
            }
        }
        self.stack.truncate(legal.start);
        Ok((winning, legal.len()))
    }

    /// The first solution, if there is one.
    pub fn solution(&mut self, mut state: State) -> Result<Option<Vec<Jump>>> {
        let mut jumps = Vec::new();
        while self.wins(state)? {
            let (legal, mut found) = (self.push_legal(state), None);
            for at in legal.clone() {
                if found.is_none() && self.wins(state.after(self.jump(at)))? {
                    found = Some(self.jump(at));
                }
            }
            self.stack.truncate(legal.start);
            let Some(jump) = found else { return Ok(Some(jumps)) };
            state = state.after(jump);
            jumps.push(jump);
        }
        Ok(None)
    }

    /// Whether all the solutions of a winning position have the same jumps, in whatever order.
    pub fn has_one_solution(&mut self, state: State) -> Result<bool> {
        Ok(self.only_jumps(state, &mut FxHashMap::default())?.is_some())
    }

    /// Those jumps, sorted. It stops at the first position that has two sets of them, which is most often near the end.
    fn only_jumps(
        &mut self,
        state: State,
        seen: &mut FxHashMap<State, Vec<u16>>,
    ) -> Result<Option<Vec<u16>>> {
        if let Some(jumps) = seen.get(&state) {
            return Ok(Some(jumps.clone()));
        }
        let (legal, mut only) = (self.push_legal(state), None);
        for at in legal.clone() {
            let next = state.after(self.jump(at));
            if self.wins(next)? {
                let jumps = self.only_jumps(next, seen)?.map(|mut jumps| {
                    jumps.insert(jumps.partition_point(|&other| other < self.stack[at]), self.stack[at]);
                    jumps
                });
                if jumps.is_none() || only.is_some() && only != jumps {
                    self.stack.truncate(legal.start);
                    return Ok(None);
                }
                only = jumps;
            }
        }
        self.stack.truncate(legal.start);
        let only = only.unwrap_or_default();
        seen.insert(state, only.clone());
        self.charge(2 * STATE_BYTES + 2 * only.len() as u64).map(|()| Some(only))
    }

    /// The graph of all the solutions, unless there are none. An explorer builds only one.
    pub fn graph(&mut self, start: State) -> Result<Option<&Graph<'a>>> {
        if !self.wins(start)? {
            return Ok(None);
        }
        self.node(start, 0)?;
        Ok(Some(&self.graph))
    }

    fn node(&mut self, state: State, depth: usize) -> Result<u32> {
        if let Some(&Learnt::Node(node)) = self.learnt.get(&state) {
            return Ok(node);
        }
        let (winning, legal) = self.winning_jumps(state)?;
        let edge = |(jump, next)| Ok(Edge { jump, to: self.node(next, depth + 1)? });
        let edges = winning.into_iter().map(edge).collect::<Result<Vec<_>>>()?;
        let node = self.graph.add(depth, state.pegs(), legal, &edges);
        let is_new = self.learnt.insert(state, Learnt::Node(node)).is_none();
        self.charge(NODE_BYTES + EDGE_BYTES * edges.len() as u64 + STATE_BYTES * u64::from(is_new))
            .map(|()| node)
    }

    /// Puts the legal jumps on the stack, and says where.
    fn push_legal(&mut self, state: State) -> Range<usize> {
        let (rules, first) = (&self.game.rules, self.stack.len());
        rules.each_jump(state.pegs(), |jump| {
            self.stack.extend((!state.is_on(rules.jumps[jump].over)).then_some(jump as u16))
        });
        first..self.stack.len()
    }

    fn jump(&self, at: usize) -> Jump {
        self.game.rules.jumps[usize::from(self.stack[at])]
    }

    fn charge(&mut self, bytes: u64) -> Result<()> {
        self.uncharged += bytes;
        if self.uncharged >= CHARGE {
            self.budget.deadline().check()?;
            self.leases.push(self.budget.reserve(std::mem::take(&mut self.uncharged))?);
        }
        Ok(())
    }
}
