//! The options that state a problem.

use super::output::Format;
use crate::board::{Lattice, Notation, Position, Problem, Style};
use crate::cluster::Team;
use crate::error::{Error, Result};
use crate::formats::drawing::Drawing;
use crate::formats::request::{Request, Source};
use crate::report::text::{diagram, progress};
use crate::tablebase::Tablebase;

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemArgs {
    /// A name from `pegcount boards`, a file with a drawing or a list of jumps, a Pegs game ID, or - for standard input [default: english]
    board: Option<String>,
    /// Start full but for these holes
    #[arg(long, value_name = "HOLES", group = "start")]
    vacate: Option<String>,
    /// Start with only these pegs
    #[arg(long, value_name = "HOLES", group = "start")]
    pegs: Option<String>,
    /// Start from a line that `export` printed, exactly as it is
    #[arg(long, value_name = "LINE", group = "start")]
    position: Option<String>,
    /// any (one peg anywhere), complement, centre, a list of holes, or a file with a drawing [default: the board's file's goal, or any]
    #[arg(long, value_name = "FINISH")]
    finish: Option<String>,
    /// Holes that hold pegs at the start and at the finish
    #[arg(long, value_name = "HOLES")]
    borrow: Option<String>,
    /// The peg that starts here is never jumped; none lifts that rule from a file that has it
    #[arg(long, value_name = "HOLE")]
    survivor: Option<String>,
    /// The directions in which pegs jump [default: the board's own]
    #[arg(long, value_enum)]
    lattice: Option<Lattice>,
    /// The symbol for a peg in a drawing [default: by its usual meaning]
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    peg_char: Option<String>,
    /// The symbol for an empty hole in a drawing
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    hole_char: Option<String>,
    /// The symbol for no hole in a drawing
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    off_char: Option<String>,
    /// Take the drawing as one board, with every cell where it stands
    #[arg(long)]
    as_drawn: bool,
    /// How holes are written in moves and lists of holes, read and printed; names are always read, and JSON keeps them
    #[arg(long, value_enum, default_value = "names")]
    notation: Style,
    /// Count those numbers or coordinates from 0
    #[arg(long)]
    from_zero: bool,
    #[command(flatten)]
    audience: Audience,
}

/// What the command's output options imply for notes on a drawing. It adds no options of its own.
struct Audience {
    quiet: bool,
    /// Standard output has no room for the board as understood.
    bare_rows: bool,
}

impl clap::FromArgMatches for Audience {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            quiet: matches!(matches.try_get_one("quiet"), Ok(Some(true))),
            bare_rows: matches!(matches.try_get_one("format"), Ok(Some(Format::Csv | Format::Bfile))),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|audience| *self = audience)
    }
}

impl clap::Args for Audience {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

impl ProblemArgs {
    pub fn resolve(&self) -> Result<Problem> {
        self.request(|request| request.resolve())
    }

    /// The problem. A question that is `backward` needs no start.
    pub fn resolve_unless(&self, backward: bool) -> Result<Problem> {
        self.request(|request| if backward { request.resolve_finish() } else { request.resolve() })
    }

    /// The problem, or the tablebase's problem if no board is named.
    pub fn resolve_with(&self, tablebase: Option<&Tablebase>) -> Result<Problem> {
        match self.usual(tablebase) {
            Some(usual) => self.request(|request| request.resolve_on(usual)),
            None => self.resolve(),
        }
    }

    fn usual<'a>(&self, tablebase: Option<&'a Tablebase>) -> Option<&'a Problem> {
        tablebase.filter(|_| self.board.is_none() && self.lattice.is_none()).map(Tablebase::problem)
    }

    /// See [`Request::resolve_each`].
    pub fn resolve_each(&self, each: impl FnMut(usize, Result<Problem>) -> Result<()>) -> Result<()> {
        self.request(|request| request.resolve_each(each))
    }

    /// The holes of the board, and what poses its problem from a position. `is_piped` if those are on standard input.
    pub fn resolve_positions(
        &self,
        tablebase: Option<&Tablebase>,
        is_piped: bool,
    ) -> Result<(usize, impl Fn(Position) -> Result<Problem>)> {
        if is_piped && (self.board() == "-" || self.finish() == "-") {
            return Err(Error::input(
                "standard input can hold a drawing or the positions; put one of them in a file",
            ));
        }
        let problem = self.request(|request| request.resolve_without_start(self.usual(tablebase)))?;
        problem.board().require_packed("list positions of")?;
        Ok((problem.board().hole_count(), move |position| {
            self.request(|request| request.at(&problem, position))
        }))
    }

    pub fn notation(&self) -> Notation {
        Notation { style: self.notation, from_zero: self.from_zero }
    }

    pub fn board(&self) -> &str {
        self.board.as_deref().unwrap_or("english")
    }

    pub fn finish(&self) -> &str {
        self.finish.as_deref().unwrap_or("any")
    }

    /// The board and its name, for a command that tries every start and finish.
    pub fn board_alone(&self) -> Result<Source> {
        if [&self.vacate, &self.pegs, &self.position, &self.borrow, &self.survivor]
            .iter()
            .any(|option| option.is_some())
            || self.finish() != "any"
        {
            return Err(Error::input(
                "this command tries every start and finish; give only the board, and narrow its table with --from or --complement",
            ));
        }
        let source = self.request(|request| request.load(false))?;
        self.notation().require_for(&source.given.board).map(|()| source)
    }

    fn request<T>(&self, read: impl FnOnce(Request) -> Result<T>) -> Result<T> {
        if Team::current().size() > 1 && (self.board() == "-" || self.finish() == "-") {
            return Err(Error::input("only one MPI rank has standard input; put the drawing in a file"));
        }
        read(Request {
            board: self.board(),
            vacate: self.vacate.as_deref(),
            pegs: self.pegs.as_deref(),
            position: self.position.as_deref(),
            finish: self.finish.as_deref(),
            borrow: self.borrow.as_deref(),
            survivor: self.survivor.as_deref(),
            lattice: self.lattice,
            peg_char: self.peg_char.as_deref(),
            hole_char: self.hole_char.as_deref(),
            off_char: self.off_char.as_deref(),
            as_drawn: self.as_drawn,
            notation: self.notation(),
            tell: Some(&|source, drawing| self.tell(source, drawing)),
        })
    }

    fn tell(&self, source: &str, drawing: &Drawing) {
        let notes = drawing.notes.iter().filter(|_| !self.audience.quiet);
        notes.for_each(|note| progress::note(&format!("{source}: {note}")));
        if self.audience.bare_rows && !self.audience.quiet {
            let board = diagram::plain((&drawing.board, self.notation()), &drawing.position);
            progress::note(&format!("{source}, as understood:\n{board}"));
        }
    }
}
