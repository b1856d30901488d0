//! The quick arguments, applied in turn to a problem's finishes. Each is kept only if it rules one out.

use std::fmt;

use super::colouring::Colouring;
use super::fixed::fixed_holes;
use super::goal::Goal;
use super::pagoda::Pagoda;
use super::weights::Relaxation;
use crate::board::{Hole, Position, Problem};
use crate::runtime::Deadline;

/// The most costly argument that a quick proof needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Class,
    Pagoda,
    FixedHoles,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Class => {
                "the start and the finish are in different position classes, and no jump changes the class"
            }
            Self::Pagoda => "under a pagoda function, which no jump raises, the finish outweighs the start",
            Self::FixedHoles => "the finish differs from the start in holes that no jump can ever change",
        })
    }
}

/// The arguments so far, and the finishes that they leave open.
#[derive(Clone, Debug)]
pub(crate) struct Sieve<'a> {
    problem: &'a Problem,
    deadline: &'a Deadline,
    /// The pegs that all finishes share.
    required: Position,
    /// For each open finish, the one peg that it adds to those, if the finish is `any`.
    open: Vec<Option<Hole>>,
    pub colourings: Vec<Colouring>,
    /// The pagodas that were used, each with the value of the lightest finish that it ruled out.
    pub pagodas: Vec<(Pagoda, i64)>,
    pub fixed: Option<Position>,
}

impl<'a> Sieve<'a> {
    pub fn new(problem: &'a Problem, deadline: &'a Deadline) -> Self {
        let Goal { required, free, spare } = Goal::of(problem);
        let open = if spare == 0 { vec![None] } else { free.into_iter().map(Some).collect() };
        Self { problem, deadline, required, open, colourings: Vec::new(), pagodas: Vec::new(), fixed: None }
    }

    /// Position class, then pagodas, then fixed holes. A solvable problem usually costs one linear program.
    pub fn quick(problem: &'a Problem, deadline: &'a Deadline) -> Self {
        let mut sieve = Self::new(problem, deadline);
        sieve.by_class();
        sieve.by_pagodas();
        sieve.by_fixed_holes();
        sieve
    }

    /// Whether the problem is proved impossible.
    pub fn is_closed(&self) -> bool {
        self.open.is_empty()
    }

    /// Why the problem is impossible, if it is proved so.
    pub fn reason(&self) -> Option<Reason> {
        self.is_closed().then_some(match (&self.fixed, self.pagodas.is_empty()) {
            (Some(_), _) => Reason::FixedHoles,
            (None, false) => Reason::Pagoda,
            (None, true) => Reason::Class,
        })
    }

    pub fn open_finishes(&self) -> impl Iterator<Item = Position> {
        self.open
            .iter()
            .map(|last| Position::of(self.required.hole_count(), self.required.pegs().chain(*last)))
    }

    pub fn question<'b>(&'b self, goal: &'b Goal) -> Relaxation<'b> {
        Relaxation { board: self.problem.board(), start: self.problem.start(), goal, deadline: self.deadline }
    }

    /// Keeps the finishes that pass, and says whether any did not.
    fn keep(&mut self, passes: impl Fn(Option<Hole>) -> bool) -> bool {
        let before = self.open.len();
        self.open.retain(|&last| passes(last));
        self.open.len() < before
    }

    pub fn by_class(&mut self) {
        let (start, required) = (self.problem.start(), self.required.clone());
        let test = |colouring: &Colouring| {
            let (colouring, wanted) = (colouring.clone(), colouring.of(start) ^ colouring.of(&required));
            move |last: Option<Hole>| last.map_or(0, |hole| colouring.colour(hole)) == wanted
        };
        let mut all = Colouring::all(self.problem.board());
        // A colouring that settles the matter alone makes the best explanation.
        all.sort_by_cached_key(|colouring| self.open.iter().copied().any(test(colouring)));
        for colouring in all {
            if self.keep(test(&colouring)) {
                self.colourings.push(colouring);
            }
        }
    }

    /// Stops at the first finish that has no pagoda.
    fn by_pagodas(&mut self) {
        loop {
            let goal = self.open_finishes().next().map(Goal::exactly);
            let Some(pagoda) = goal.and_then(|goal| Pagoda::separating(&self.question(&goal))) else {
                return;
            };
            self.by_pagoda(pagoda);
        }
    }

    pub fn by_pagoda(&mut self, pagoda: Pagoda) {
        let (start, shared) = (pagoda.value(self.problem.start()), pagoda.value(&self.required));
        let value = |last: Option<Hole>| shared + last.map_or(0, |hole| pagoda.weights()[hole.index()]);
        if let Some(lightest) = self.open.iter().map(|&last| value(last)).filter(|&value| value > start).min()
        {
            self.keep(|last| value(last) <= start);
            self.pagodas.push((pagoda, lightest));
        }
    }

    fn by_fixed_holes(&mut self) {
        let start = self.problem.start();
        let fixed = fixed_holes(self.problem.board(), start);
        let differing: Vec<Hole> =
            fixed.pegs().filter(|&hole| start.has_peg(hole) != self.required.has_peg(hole)).collect();
        // The last peg may make up one difference, and must not add one.
        if self.keep(|last| differing.iter().copied().eq(last.filter(|&hole| fixed.has_peg(hole)))) {
            self.fixed = Some(fixed);
        }
    }

    /// The same verdict, as plainly as it can be had: by the fixed holes alone, by one pagoda alone, by one
    /// after the colourings, or else by one for each finish; always with small weights.
    pub fn simplified(self) -> Self {
        let mut bare = Self::new(self.problem, self.deadline);
        if self.fixed.is_some() {
            bare.by_fixed_holes();
            return if bare.is_closed() { bare } else { self };
        }
        if self.pagodas.is_empty() {
            return self;
        }
        let mut coloured = bare.clone();
        coloured.by_class();
        for mut sieve in [bare, coloured.clone()] {
            let free: Vec<Hole> = sieve.open.iter().flatten().copied().collect();
            if sieve.by_small_pagoda(&Goal {
                required: self.required.clone(),
                spare: free.len().min(1),
                free,
            }) {
                return sieve;
            }
        }
        loop {
            let Some(goal) = coloured.open_finishes().next().map(Goal::exactly) else { return coloured };
            if !coloured.by_small_pagoda(&goal) {
                return self;
            }
        }
    }

    fn by_small_pagoda(&mut self, goal: &Goal) -> bool {
        let question = self.question(goal);
        let pagoda = Pagoda::separating(&question).map(|pagoda| pagoda.polished(&question));
        pagoda.map(|pagoda| self.by_pagoda(pagoda)).is_some()
    }
}
