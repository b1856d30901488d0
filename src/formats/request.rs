//! A problem as people state it: a name, a file or a game ID, with lists of holes.

use std::path::Path;

use super::drawing::{self, Drawing, Purpose, Stated, Symbols};
use super::file;
use super::listed::{self, Given};
use crate::board::{Finish, Lattice, Notation, Position, Problem, catalogue};
use crate::error::{Error, Remedy, Result, Setting};
use crate::runtime::process;

/// The most memory that any command takes for each hole.
const BYTES_A_HOLE: u64 = 1500;

/// A problem as the command takes it. Start from `Request::default()` and set fields.
///
/// ```
/// let mut request = pegcount::Request::default();
/// (request.board, request.vacate, request.finish) = ("french", Some("c1"), Some("e7"));
/// assert_eq!(request.resolve()?.start().peg_count(), 36);
/// # Ok::<(), pegcount::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Request<'a> {
    /// A board's name, a file, `-` for standard input, a game ID, or a drawing or a list of jumps itself.
    pub board: &'a str,
    /// Start full but for these holes.
    pub vacate: Option<&'a str>,
    /// Start with only these pegs.
    pub pegs: Option<&'a str>,
    /// Start from a line as a [`Position`] prints.
    pub position: Option<&'a str>,
    /// What [`Problem::finish_on`] takes, or a drawing.
    pub finish: Option<&'a str>,
    /// Holes that hold pegs at the start and at the finish.
    pub borrow: Option<&'a str>,
    /// The hole of a peg that is never jumped, or `none` to lift that rule from a file that has it.
    pub survivor: Option<&'a str>,
    /// The directions in which pegs jump, if they are not the board's own.
    pub lattice: Option<Lattice>,
    /// The symbol for a peg in a drawing.
    pub peg_char: Option<&'a str>,
    /// The symbol for an empty hole.
    pub hole_char: Option<&'a str>,
    /// The symbol for no hole.
    pub off_char: Option<&'a str>,
    /// Take the drawing as one board, with every cell where it stands.
    pub as_drawn: bool,
    /// How holes are written, here and in the problem's lists of moves.
    pub notation: Notation,
    /// Takes each drawing that is read, after the name of its source.
    pub tell: Option<DrawingCallback<'a>>,
}

type DrawingCallback<'a> = &'a dyn Fn(&str, &Drawing);

/// What a board's name or text gives.
pub(crate) struct Source {
    pub name: String,
    pub given: Given,
    symbols: Option<Symbols>,
}

impl Source {
    fn of(problem: &Problem) -> Self {
        let given = Given {
            board: problem.board().clone(),
            start: Some(problem.start().clone()),
            finish: if let Finish::Exactly(finish) = problem.finish() { Some(finish.clone()) } else { None },
            borrowed: Some(problem.borrowed().clone()),
            survivor: problem.survivor(),
        };
        Self { name: problem.name().into(), given, symbols: None }
    }

    fn no_start(&self) -> Error {
        let (name, board) = (&self.name, &self.given.board);
        let cause = if board.is_listed() {
            "gives no pegs to start from"
        } else {
            "has no centre, so it has no usual start"
        };
        let example =
            board.holes().next().filter(|_| board.is_listed()).map_or("a1".into(), |hole| board.name(hole));
        Error::input(format!("{name} {cause}"))
            .or(Remedy::give(Setting::Vacate, format!("with a hole, such as {example}")))
    }
}

impl Request<'_> {
    /// `has_start` says whether the question takes the start.
    pub(crate) fn load(&self, has_start: bool) -> Result<Source> {
        if let Some(catalogue::Entry { name, board, start }) = named(self.board, self.lattice, &admit)? {
            return Ok(Source { name, given: Given::new(board, start), symbols: None });
        }
        let text = self.text(listed::MAX_BYTES, listed::GROWTH)?;
        if let Some(source) = self.listed(&text)? {
            return Ok(source);
        }
        let length = text.len().min(drawing::MAX_BYTES) as u64;
        process::require(drawing::GROWTH * length, &format!("to read {}", source_name(self.board)))?;
        let drawing = drawing::read(&text, &self.stated(has_start)?, None).map_err(within(self.board))?;
        Ok(self.accept(drawing, &source_name(self.board)))
    }

    fn text(&self, limit: usize, growth: u64) -> Result<String> {
        match is_drawing(self.board) {
            true => source_text(self.board, limit, growth),
            false => Err(catalogue::unknown("board or file", self.board)),
        }
    }

    fn name(&self) -> String {
        if is_text(self.board) { source_name(self.board) } else { self.board.into() }
    }

    /// The board on no lattice that a text states, if it does.
    fn listed(&self, text: &str) -> Result<Option<Source>> {
        let ending = Path::new(self.board).extension().unwrap_or_default().to_ascii_lowercase();
        let given = match ending == "g6" || ending == "s6" {
            true => listed::only_graph(text).map(|board| Some(Given::new(board, None))),
            false => listed::read(text, self.finish.is_some(), self.lattice.is_some() || self.as_drawn),
        };
        let Some(given) = given.map_err(within(self.board))? else { return Ok(None) };
        catalogue::refuse_lattice(self.lattice)?;
        Ok(Some(Source { name: self.name(), given, symbols: None }))
    }

    fn accept(&self, mut drawing: Drawing, place: &str) -> Source {
        if drawing.finish.is_some() && self.finish.is_some() {
            drawing.notes.push("its goal is not taken, since another finish is given".into());
        }
        self.tell.iter().for_each(|tell| tell(place, &drawing));
        let Drawing { board, position, finish, borrowed, survivor, symbols, .. } = drawing;
        let given = Given { board, start: Some(position), finish, borrowed, survivor };
        Source { name: self.name(), given, symbols: Some(symbols) }
    }

    fn stated(&self, has_start: bool) -> Result<Stated<'static>> {
        let is_drawn = has_start && self.vacate.or(self.pegs).or(self.position).is_none();
        Ok(Stated {
            symbols: Symbols::new(self.peg_char, self.hole_char, self.off_char)?,
            lattice: self.lattice,
            purpose: if is_drawn { Purpose::Start } else { Purpose::Shape },
            has_finish: self.finish.is_some(),
            is_as_drawn: self.as_drawn,
            has_options: true,
        })
    }

    /// The problem.
    pub fn resolve(&self) -> Result<Problem> {
        self.pose(self.load(true)?)
    }

    /// Passes on each problem of a file that holds several, after its line.
    pub(crate) fn resolve_each(
        &self,
        mut each: impl FnMut(usize, Result<Problem>) -> Result<()>,
    ) -> Result<()> {
        let is_named = || !matches!(named(self.board, None, &admit), Ok(None));
        if self.finish == Some("-") || is_named() && !is_drawing(self.board) {
            return Err(Error::input(
                "several problems need a file of boards, and a finish that is not on standard input",
            )
            .or(Remedy::Drop(Setting::Each)));
        }
        let (text, name) = (self.text(drawing::MAX_BYTES_OF_MANY, drawing::GROWTH)?, source_name(self.board));
        if let Some(source) = self.listed(&text)? {
            return each(1, self.pose(source));
        }
        for (line, drawing) in drawing::read_each(&text, &self.stated(true)?).map_err(within(self.board))? {
            each(
                line,
                drawing.and_then(|drawing| self.pose(self.accept(drawing, &format!("{name}, line {line}")))),
            )?;
        }
        Ok(())
    }

    /// As [`Self::resolve`], for a question about every start. The board is full unless it has a start with pegs enough.
    pub fn resolve_finish(&self) -> Result<Problem> {
        let mut source = self.load(false)?;
        let (start, mut finish) = (self.start(&source)?, self.finish);
        if finish.take_if(|finish| is_complement(finish)).is_some() {
            source.given.finish = Some(start.as_ref().ok_or_else(|| source.no_start())?.complement());
        }
        let problem = self.pose_full(source, finish)?;
        Ok(start.and_then(|start| problem.clone().with_start(start).ok()).unwrap_or(problem))
    }

    /// The problem from a full board, for starts that are yet to come: see [`Self::at`].
    pub(crate) fn resolve_without_start(&self, usual: Option<&Problem>) -> Result<Problem> {
        let source = usual.map_or_else(|| self.load(false), |usual| Ok(Source::of(usual)))?;
        self.pose_full(source, self.finish.filter(|finish| !is_complement(finish)))
    }

    fn pose_full(&self, mut source: Source, finish: Option<&str>) -> Result<Problem> {
        source.given.start = Some(Position::of(source.given.board.hole_count(), source.given.board.holes()));
        Request { vacate: None, pegs: None, position: None, finish, ..*self }.pose(source)
    }

    /// A problem from [`Self::resolve_without_start`], started from exactly this position.
    pub(crate) fn at(&self, problem: &Problem, position: Position) -> Result<Problem> {
        let (line, finish) = (position.to_string(), self.finish.filter(|finish| is_complement(finish)));
        Request { position: Some(&line), finish, borrow: None, ..*self }.resolve_on(problem)
    }

    /// The problem on the board of `usual`, whose start, finish, borrowed pegs and notation stand unless others are given.
    pub fn resolve_on(&self, usual: &Problem) -> Result<Problem> {
        if self.lattice.is_some_and(|lattice| lattice != usual.board().lattice()) {
            return Err(Error::input(
                "a problem's lattice cannot be changed; give it where the problem is made",
            ));
        }
        let notation = if self.notation == Notation::default() { usual.notation } else { self.notation };
        Request { notation, ..*self }.pose(Source::of(usual))
    }

    fn start(&self, Source { given, .. }: &Source) -> Result<Option<Position>> {
        self.notation.require_for(&given.board)?;
        match (self.vacate, self.pegs, self.position) {
            (None, None, None) => Ok(given.start.clone()),
            (Some(holes), None, None) => Ok(Some(self.notation.position(&given.board, holes)?.complement())),
            (None, Some(holes), None) => self.notation.position(&given.board, holes).map(Some),
            (None, None, Some(line)) => given.board.position_from_line(line).map(Some),
            _ => Err(Error::input("the start is given twice; give one of vacate, pegs and position")),
        }
    }

    fn pose(&self, source: Source) -> Result<Problem> {
        let start = self.start(&source)?.ok_or_else(|| source.no_start())?;
        let Source { name, given, symbols } = source;
        let mut problem = Problem::new(name, given.board, start.clone()).with_start(start.clone())?;
        problem.notation = self.notation;
        if let Some(borrowed) = self.borrow.map(|holes| problem.holes(holes)).transpose()?.or(given.borrowed)
        {
            problem = problem.borrow(borrowed)?;
        }
        let problem = match self.finish.map(|finish| (finish, problem.clone().finish_on(finish))) {
            None => problem.with_finish(given.finish.map_or(Finish::Any, Finish::Exactly))?,
            Some((finish, Err(_))) if is_drawing(finish) && !problem.board().is_listed() => {
                self.with_drawn_finish(problem, finish, symbols)?
            }
            Some((_, outcome)) => outcome?,
        };
        // Within a game a borrowed peg may be away, so only a start that is made here is lent any.
        let problem = if self.borrow.is_some() && self.position.is_none() {
            problem
        } else {
            problem.continued(start)?
        };
        let survivor = match self.survivor {
            None => given.survivor,
            Some(word) if word.trim().eq_ignore_ascii_case("none") => None,
            Some(hole) => match Vec::from_iter(problem.holes(hole)?.pegs())[..] {
                [hole] => Some(hole),
                _ => return Err(Error::input("only one peg can be the survivor; name one hole")),
            },
        };
        problem.with_survivor(survivor)
    }

    /// A finish is mostly empty holes, which can make its symbols look reversed, so the start's come first.
    fn with_drawn_finish(
        &self,
        problem: Problem,
        finish: &str,
        of_start: Option<Symbols>,
    ) -> Result<Problem> {
        if finish == "-" && self.board == "-" {
            return Err(Error::input(
                "standard input can hold the board or the finish; put one of them in a file",
            ));
        }
        let text = source_text(finish, drawing::MAX_BYTES, drawing::GROWTH)?;
        let (board, lattice) = (problem.board(), Some(problem.board().lattice()));
        let stated = Stated { lattice, purpose: Purpose::Finish(board), ..self.stated(false)? };
        let drawing = drawing::read(&text, &stated, of_start.as_ref()).map_err(within(finish))?;
        if drawing.board != *board {
            return Err(within(finish)(Error::input(
                "it draws other holes than the board has; draw the same board",
            )));
        }
        self.tell.iter().for_each(|tell| tell(&source_name(finish), &drawing));
        // Of a start and its goal, the goal is meant.
        problem.with_finish(Finish::Exactly(drawing.finish.unwrap_or(drawing.position)))
    }
}

pub(crate) fn is_complement(finish: &str) -> bool {
    finish.trim().eq_ignore_ascii_case("complement")
}

/// As `catalogue::find`, where a name may also be a graph.
pub(super) fn named(
    name: &str,
    lattice: Option<Lattice>,
    admit: catalogue::Admit,
) -> Result<Option<catalogue::Entry>> {
    // What the command prints begins with a name.
    if name.trim().contains('\n') {
        return Ok(None);
    }
    let Some(board) = listed::graph(name) else { return catalogue::find(name, lattice, admit) };
    catalogue::refuse_lattice(lattice)?;
    Ok(Some(catalogue::Entry { name: name.trim().into(), board: board?, start: None }))
}

fn is_drawing(source: &str) -> bool {
    source == "-" || Path::new(source).exists() || is_inline(source)
}

/// Whether the source is itself a drawing of several lines, or JSON.
fn is_text(source: &str) -> bool {
    (source.contains('\n') || source.starts_with('{')) && !Path::new(source).exists()
}

fn is_inline(source: &str) -> bool {
    is_text(source) || drawing::is_pegs_id(source) && !Path::new(source).exists()
}

/// What messages call a source.
fn source_name(source: &str) -> String {
    if is_text(source) { "drawing".into() } else { file::name(source) }
}

fn source_text(source: &str, limit: usize, growth: u64) -> Result<String> {
    if is_inline(source) {
        return Ok(source.into());
    }
    let too_large = || match limit {
        listed::MAX_BYTES => drawing::too_large(drawing::MAX_BYTES).or("keep a list of jumps within 1 MiB"),
        _ => drawing::too_large(limit),
    };
    file::read(source, limit, growth)?.ok_or_else(|| within(source)(too_large()))
}

/// For `map_err`: says which input is at fault.
fn within(source: &str) -> impl Fn(Error) -> Error {
    let name = source_name(source);
    move |error| error.within(&name)
}

/// Refuses a named board that the command's budget has no room for.
fn admit(holes: usize) -> Result<()> {
    process::require(BYTES_A_HOLE * holes as u64, "for a board of that size")
}
