//! The options that state a problem.

use std::io::Read;
use std::path::Path;

use super::output::Format;
use crate::board::drawing::{self, Drawing, Symbols};
use crate::board::{Finish, Lattice, Problem, catalogue};
use crate::report::text::{diagram, progress};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemArgs {
    /// A name from `pegcount boards`, a file with a drawing, a Pegs game ID, or - for standard input
    #[arg(default_value = "english")]
    pub board: String,
    /// Start full but for these holes
    #[arg(long, value_name = "HOLES", group = "start")]
    vacate: Option<String>,
    /// Start with only these pegs
    #[arg(long, value_name = "HOLES", group = "start")]
    pegs: Option<String>,
    /// Start from a line that `export` printed
    #[arg(long, value_name = "LINE", group = "start")]
    position: Option<String>,
    /// any (one peg anywhere), complement, a list of holes, or a file with a drawing
    #[arg(long, value_name = "FINISH", default_value = "any")]
    finish: String,
    /// Holes that hold pegs at the start and at the finish
    #[arg(long, value_name = "HOLES")]
    borrow: Option<String>,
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
    /// The board alone, with its name and its own start if it has one.
    pub fn entry(&self) -> Result<catalogue::Entry> {
        Ok(self.load()?.0)
    }

    /// The board and, if it was drawn, the symbols of the drawing.
    fn load(&self) -> Result<(catalogue::Entry, Option<Symbols>)> {
        if let Some(entry) = catalogue::find(&self.board, self.lattice)? {
            return Ok((entry, None));
        }
        if !is_drawing(&self.board) {
            return Err(catalogue::unknown(&self.board));
        }
        let text = drawing_text(&self.board)?;
        let drawing = drawing::read(&text, self.lattice, &self.symbols()?).map_err(within(&self.board))?;
        self.tell(&self.board, &drawing);
        let entry = catalogue::Entry {
            name: self.board.clone(),
            board: drawing.board,
            start: Some(drawing.position),
        };
        Ok((entry, Some(drawing.symbols)))
    }

    fn symbols(&self) -> Result<Symbols> {
        Symbols::new(self.peg_char.as_deref(), self.hole_char.as_deref(), self.off_char.as_deref())
    }

    fn tell(&self, source: &str, drawing: &Drawing) {
        if self.audience.quiet {
            return;
        }
        drawing.notes.iter().for_each(|note| progress::note(&format!("{}: {note}", source_name(source))));
        if self.audience.bare_rows {
            let board = diagram::plain(&drawing.board, &drawing.position);
            progress::note(&format!("{}, as understood:\n{board}", source_name(source)));
        }
    }

    /// Refuses a start or a finish, for a command that tries them all.
    pub fn require_board_alone(&self) -> Result<()> {
        if [&self.vacate, &self.pegs, &self.position, &self.borrow].iter().any(|option| option.is_some())
            || self.finish != "any"
        {
            return Err(Error::input("this command tries every start and finish; give only the board"));
        }
        Ok(())
    }

    pub fn resolve(&self) -> Result<Problem> {
        let (catalogue::Entry { name, board, start }, symbols) = self.load()?;
        let start = match (&self.vacate, &self.pegs, &self.position) {
            (Some(holes), _, _) => board.position(holes)?.complement(),
            (_, Some(holes), _) => board.position(holes)?,
            (_, _, Some(line)) => board.position_from_line(line)?,
            _ => start.ok_or_else(|| {
                Error::input(format!("{name} has no centre; choose a start, such as --vacate a1"))
            })?,
        };
        let borrowed = self.borrow.as_ref().map(|holes| board.position(holes)).transpose()?;
        let mut problem = Problem::new(name, board, start.clone()).with_start(start)?;
        if let Some(borrowed) = borrowed {
            problem = problem.borrow(borrowed)?;
        }
        match problem.clone().finish_on(&self.finish) {
            Err(_) if is_drawing(&self.finish) => self.with_drawn_finish(problem, symbols),
            result => result,
        }
    }

    /// A finish is mostly empty holes, which can make its symbols look reversed, so the start's come first.
    fn with_drawn_finish(&self, problem: Problem, of_start: Option<Symbols>) -> Result<Problem> {
        if self.finish == "-" && self.board == "-" {
            return Err(Error::input(
                "standard input can hold the board or the finish; put one of them in a file",
            ));
        }
        let text = drawing_text(&self.finish)?;
        let read = |symbols: &Symbols| {
            let drawing = drawing::read(&text, Some(problem.board().lattice()), symbols)?;
            if drawing.board != *problem.board() {
                return Err(Error::input("it draws other holes than the board has; draw the same board"));
            }
            Ok(drawing)
        };
        let same_hand =
            of_start.and_then(|symbols| read(&symbols).ok().filter(|drawing| drawing.symbols == symbols));
        let drawing = match same_hand {
            Some(drawing) => drawing,
            None => read(&self.symbols()?).map_err(within(&self.finish))?,
        };
        self.tell(&self.finish, &drawing);
        problem.with_finish(Finish::Exactly(drawing.position))
    }
}

fn is_drawing(source: &str) -> bool {
    source == "-" || Path::new(source).exists() || drawing::is_pegs_id(source)
}

fn drawing_text(source: &str) -> Result<String> {
    if drawing::is_pegs_id(source) && !Path::new(source).exists() {
        return Ok(source.into());
    }
    read_text(source, drawing::MAX_BYTES)?.ok_or_else(|| within(source)(drawing::too_large()))
}

fn source_name(source: &str) -> String {
    match source {
        "-" => "standard input".into(),
        _ => source.replace(char::is_control, " "),
    }
}

/// For `map_err`: says which input is at fault.
fn within(source: &str) -> impl Fn(Error) -> Error {
    let name = source_name(source);
    move |error| Error::input(format!("{name}: {error}"))
}

/// A file, or standard input for `-`, in any usual encoding. `None` means that it is over `limit` bytes.
pub(super) fn read_text(path: &str, limit: usize) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let most = limit as u64 + 1;
    let read = match path {
        "-" if crate::cluster::Team::current().size() > 1 => {
            return Err(Error::input("only one MPI rank has standard input; put the drawing in a file"));
        }
        "-" => std::io::stdin().take(most).read_to_end(&mut bytes),
        _ => std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    read.map_err(|error| Error::input(format!("cannot read {}: {error}", source_name(path))))?;
    Ok((bytes.len() <= limit).then(|| drawing::decode(&bytes)))
}
