//! A board with a start and a finish.

use super::orbits::MAX_IMAGES;
use super::symmetry::mergeable;
use super::word::low_bits;
use super::{Board, Hole, Jump, Notation, Position, Symmetry};
use crate::error::{Error, Remedy, Result, Setting};
use crate::units::counted;

/// Where a solution must end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// One peg, anywhere.
    #[default]
    Any,
    /// Pegs in exactly these holes.
    Exactly(Position),
}

/// A board, a start and a finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    name: String,
    board: Board,
    start: Position,
    finish: Finish,
    borrowed: Position,
    /// Where the peg stands that may not be jumped.
    survivor: Option<Hole>,
    /// Empty unless this comes from [`Self::backward`]. Then it has all the starts, in order.
    backward_starts: Vec<u128>,
    /// How its user writes holes.
    pub(crate) notation: Notation,
}

impl Problem {
    pub(crate) fn new(name: impl Into<String>, board: Board, start: Position) -> Self {
        let borrowed = Position::of(board.hole_count(), []);
        Self {
            name: name.into(),
            board,
            start,
            finish: Finish::Any,
            borrowed,
            survivor: None,
            backward_starts: Vec::new(),
            notation: Notation::default(),
        }
    }

    /// The problem whose reachable positions are the complements of all those that can reach this one's finish: undoing
    /// a jump is making it on the complement. It starts from the complement of every finish at once, so it is only for
    /// walking levels.
    pub(crate) fn backward(&self) -> Result<Self> {
        self.board.require_packed("enumerate")?;
        self.refuse_survivor("a backward table")?;
        Ok(self.backward_from(&self.finishes()))
    }

    /// As [`Self::backward`], from some of the finishes. There must be one at least.
    pub(crate) fn backward_from(&self, finishes: &[u128]) -> Self {
        let holes = self.board.hole_count();
        let mut starts = Vec::from_iter(finishes.iter().map(|finish| finish ^ low_bits(holes)));
        starts.sort_unstable();
        let start = Position::from_bits(holes, starts[0]);
        Self { backward_starts: starts, ..Self::new(&self.name, self.board.clone(), start) }
    }

    pub(crate) fn is_backward(&self) -> bool {
        !self.backward_starts.is_empty()
    }

    /// The first level, as bitboards. The caller has passed `Board::require_packed`.
    pub(crate) fn starts(&self) -> Vec<u128> {
        if self.is_backward() { self.backward_starts.clone() } else { vec![self.start.bits()] }
    }

    /// The pegs of the level so many jumps deep, as the question that was asked has them.
    pub(crate) fn pegs_at(&self, jumps: usize) -> usize {
        let pegs = self.start.peg_count() - jumps;
        if self.is_backward() { self.board.hole_count() - pegs } else { pegs }
    }

    /// The board with the user's notation, as a diagram takes them.
    pub(crate) fn labelled(&self) -> (&Board, Notation) {
        (&self.board, self.notation)
    }

    /// A hole in the user's notation.
    pub(crate) fn written(&self, hole: Hole) -> String {
        self.notation.hole(&self.board, hole)
    }

    /// As [`Board::moves`], in the user's notation.
    pub(crate) fn written_moves(&self, jumps: &[Jump]) -> Vec<String> {
        self.notation.moves(&self.board, jumps)
    }

    /// Starts from the given position.
    pub fn with_start(self, start: Position) -> Result<Self> {
        Self { start, ..self }.validated()
    }

    /// Starts from a line as a [`Position`] prints, exactly: a borrowed peg may be away. The finish stays.
    pub fn with_position(&self, line: &str) -> Result<Self> {
        self.continued(self.board.position_from_line(line)?)
    }

    /// The jumps that can be made from the start, ordered by their holes.
    ///
    /// ```
    /// let problem = pegcount::Problem::named("english")?;
    /// let jumps = problem.legal_jumps();
    /// assert_eq!((jumps.len(), problem.board().moves(&jumps[..1])), (4, vec!["d2-d4".into()]));
    /// assert_eq!(problem.after(jumps[0])?.start().peg_count(), 31);
    /// # Ok::<(), pegcount::Error>(())
    /// ```
    pub fn legal_jumps(&self) -> Vec<Jump> {
        let mut jumps = self.start.legal_jumps(&self.board);
        jumps.retain(|jump| Some(jump.over) != self.survivor);
        jumps
    }

    /// The same problem from the position after one of [`Self::legal_jumps`]. It must not pass the finish's level.
    pub fn after(&self, jump: Jump) -> Result<Self> {
        self.after_jumps(&[jump])?.short_of_the_finish()
    }

    /// The same problem after several jumps, each legal in its turn. They may go past the finish, and then it has no
    /// solution.
    pub fn after_jumps(&self, jumps: &[Jump]) -> Result<Self> {
        let mut problem = self.clone();
        for &jump in jumps {
            let is_legal = problem.start.allows(jump) && Some(jump.over) != problem.survivor;
            if !is_legal || self.board.jumps().binary_search(&jump).is_err() {
                return Err(Error::input("the jump is not legal here; take one of `legal_jumps`"));
            }
            problem.play(jump);
        }
        Ok(problem)
    }

    fn play(&mut self, jump: Jump) {
        self.start.play(jump);
        self.survivor = self.survivor.map(|hole| jump.moves(hole));
    }

    /// As [`Self::after_jumps`], for jumps that are known to be legal.
    pub(crate) fn played(&self, jumps: &[Jump]) -> Self {
        let mut problem = self.clone();
        jumps.iter().for_each(|&jump| problem.play(jump));
        problem
    }

    /// As [`Self::at`], unless too few pegs are left.
    pub(crate) fn continued(&self, position: Position) -> Result<Self> {
        self.clone().at(position).short_of_the_finish()
    }

    pub(crate) fn short_of_the_finish(self) -> Result<Self> {
        if self.start.peg_count() < self.finish_pegs().max(1) {
            return Err(Error::input(
                "that leaves fewer pegs than the finish has; take the last moves back, or start with more pegs",
            ));
        }
        Ok(self)
    }

    /// The same problem once play has reached `position`, in which a borrowed peg may be away.
    pub(crate) fn at(self, position: Position) -> Self {
        Self { start: position, ..self }
    }

    /// The same board and finish with another position of that board as the start, exactly as it is, even if it has too few
    /// pegs to finish. Such a problem has no solution.
    pub fn in_position(&self, position: Position) -> Result<Self> {
        match position.hole_count() == self.board.hole_count() {
            true => Ok(self.clone().at(position)),
            false => Err(other_board()),
        }
    }

    /// Finishes as given.
    pub fn with_finish(self, finish: Finish) -> Result<Self> {
        Self { finish, ..self }.validated()
    }

    /// Says that the peg which starts in this hole is never jumped, as Hoppers' red frog is not. `None` lifts that rule.
    ///
    /// ```
    /// let problem = pegcount::Problem::named("hoppers")?;
    /// let problem = problem.clone().with_survivor(Some(problem.board().hole("a1")?))?;
    /// assert_eq!(pegcount::count(&problem, &Default::default())?.solutions, 5280u32.into());
    /// # Ok::<(), pegcount::Error>(())
    /// ```
    pub fn with_survivor(self, survivor: Option<Hole>) -> Result<Self> {
        if survivor.is_some_and(|hole| hole.index() >= self.board.hole_count()) {
            return Err(Error::input(
                "the survivor belongs to another board; take it from this board's holes",
            ));
        }
        let problem = Self { survivor, ..self };
        problem.standing_survivor()?;
        Ok(problem)
    }

    /// The hole of the peg that may not be jumped, if there is one.
    pub fn survivor(&self) -> Option<Hole> {
        self.survivor
    }

    /// As [`Self::survivor`], but a start that has been changed to one with no peg there is an error.
    pub(crate) fn standing_survivor(&self) -> Result<Option<Hole>> {
        match self.survivor.filter(|&hole| !self.start.has_peg(hole)) {
            None => Ok(self.survivor),
            Some(hole) => Err(Error::input(format!(
                "the survivor's hole, {}, has no peg at the start",
                self.board.name(hole)
            ))
            .or(Remedy::give(Setting::Survivor, "with a hole that has one, or with none"))),
        }
    }

    /// The problem in which any peg may be jumped. It has every game that this one has.
    pub(crate) fn without_survivor(&self) -> Self {
        Self { survivor: None, ..self.clone() }
    }

    /// For work that cannot tell one peg from another. `work` names it, as in `a proof`.
    pub(crate) fn refuse_survivor(&self, work: &str) -> Result<()> {
        let cause = || format!("{work} cannot tell the survivor from the other pegs");
        self.survivor
            .map_or(Ok(()), |_| Err(Error::input(cause()).or(Remedy::set(Setting::Survivor, "none"))))
    }

    /// Lends pegs: they are added to the start and to the finish. Call it before choosing the finish.
    pub(crate) fn borrow(self, borrowed: Position) -> Result<Self> {
        Self { borrowed, ..self }.validated()
    }

    fn validated(mut self) -> Result<Self> {
        let holes = self.board.hole_count();
        let mut ends = vec![&mut self.start];
        if let Finish::Exactly(finish) = &mut self.finish {
            ends.push(finish);
        }
        for end in ends {
            if end.hole_count() != holes {
                return Err(other_board());
            }
            self.borrowed.pegs().for_each(|hole| end.set(hole, true));
        }
        let (start, finish) = (self.start.peg_count(), self.finish_pegs());
        if start == 0 {
            return Err(Error::input("the start has no pegs; leave at least one on the board"));
        }
        if finish > start {
            return Err(Error::input(format!(
                "the finish has {} but the start only {start}, and every jump removes one; choose a finish with fewer pegs",
                counted(finish, "peg")
            )));
        }
        Ok(self)
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The start.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The finish.
    pub fn finish(&self) -> &Finish {
        &self.finish
    }

    /// What the user called the board. It is user text: escape it on the way out.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The pegs that are lent at the start and must be back at the finish.
    pub fn borrowed(&self) -> &Position {
        &self.borrowed
    }

    pub(crate) fn has_borrowed(&self, position: &Position) -> bool {
        self.borrowed.pegs().all(|hole| position.has_peg(hole))
    }

    /// How many pegs every finishing position has.
    pub(crate) fn finish_pegs(&self) -> usize {
        match &self.finish {
            Finish::Any => self.borrowed.peg_count() + 1,
            Finish::Exactly(finish) => finish.peg_count(),
        }
    }

    /// How many jumps every solution has.
    pub(crate) fn solution_length(&self) -> usize {
        self.start.peg_count().saturating_sub(self.finish_pegs())
    }

    /// Every position that counts as finished, as bitboards. The caller has passed `Board::require_packed`.
    pub(crate) fn finishes(&self) -> Vec<u128> {
        match &self.finish {
            Finish::Any => {
                self.borrowed.complement().pegs().map(|hole| self.borrowed.bits() | hole.bit()).collect()
            }
            Finish::Exactly(finish) => vec![finish.bits()],
        }
    }

    /// The board's known symmetries that keep the start and any survivor, the identity first.
    pub(crate) fn all_start_symmetries(&self) -> impl Iterator<Item = &Symmetry> {
        let starts = &self.backward_starts;
        self.board.symmetries().iter().filter(|symmetry| match self.is_backward() {
            true => starts.iter().all(|&start| starts.binary_search(&symmetry.bits(start)).is_ok()),
            false => {
                symmetry.keeps(&self.start) && self.survivor.is_none_or(|hole| symmetry.hole(hole) == hole)
            }
        })
    }

    /// Those of them that "up to symmetry" means. On a lattice they are all.
    pub(crate) fn start_symmetries(&self) -> Vec<Symmetry> {
        mergeable(self.all_start_symmetries())
    }

    /// Whether more symmetries than [`Self::start_symmetries`] may keep the start.
    pub(crate) fn has_more_symmetries(&self) -> bool {
        self.board.has_more_symmetries() || self.all_start_symmetries().count() > MAX_IMAGES
    }

    /// The symmetries that keep both the start and the finish, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let fixed = match &self.finish {
            Finish::Any => &self.borrowed,
            Finish::Exactly(finish) => finish,
        };
        self.start_symmetries().into_iter().filter(|symmetry| symmetry.keeps(fixed)).collect()
    }
}

fn other_board() -> Error {
    Error::input("the position belongs to another board; make it with this board's `position`")
}
