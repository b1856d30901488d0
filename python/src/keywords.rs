//! Keyword arguments, read as the command reads the options of the same names. `None` stands for leaving one out.

use std::cell::RefCell;
use std::path::PathBuf;
use std::str::FromStr;

use pegcount::{Drawing, Error, Options, Request, parse_bytes, parse_seconds};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{InputError, raise};
use crate::job::Settings;
use crate::problem::{Position, Problem};

/// Those that have not been taken yet.
pub struct Keywords<'py>(Bound<'py, PyDict>);

/// Text as it is, a path or a number as text, and a position or any other list with commas between its items.
pub fn text(value: &Bound<PyAny>) -> PyResult<String> {
    if let Ok(position) = value.cast::<Position>() {
        return Ok(position.get().pegs().join(","));
    }
    if let Ok(path) = value.extract::<PathBuf>() {
        return Ok(path.to_string_lossy().into());
    }
    match value.try_iter() {
        Ok(items) => {
            Ok(items.map(|item| Ok(item?.str()?.to_string())).collect::<PyResult<Vec<_>>>()?.join(","))
        }
        Err(_) => Ok(value.str()?.to_string()),
    }
}

impl<'py> Keywords<'py> {
    pub fn new(py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Self> {
        given.map_or(Ok(PyDict::new(py)), |given| given.copy()).map(Self)
    }

    fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let value = self.0.call_method1("pop", (name, self.0.py().None()))?;
        let named = |error: PyErr| InputError::new_err(format!("{name}: {}", error.value(self.0.py())));
        (!value.is_none()).then(|| read(&value).map_err(named)).transpose()
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.read(name, |value| value.extract().map_err(Into::into))
    }

    /// A whole number that is not negative.
    pub fn number<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let wrong = |value: &Bound<PyAny>| {
            InputError::new_err(format!("{value:?} is out of range, or no whole number"))
        };
        self.read(name, |value| value.extract().map_err(|_| wrong(value)))
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.read(name, |value| value.is_truthy())?.unwrap_or(false))
    }

    pub fn text(&self, name: &str) -> PyResult<Option<String>> {
        self.read(name, text)
    }

    pub fn parsed<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> pegcount::Result<T>,
    ) -> PyResult<Option<T>> {
        self.read(name, |value| parse(&text(value)?).map_err(raise))
    }

    pub fn choice<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        self.parsed(name, str::parse)
    }

    /// The problem on a `Problem`, a `Position` or what BOARD may be. A `backward` question needs no start.
    pub fn problem(&self, board: &Bound<PyAny>, backward: bool) -> PyResult<pegcount::Problem> {
        let names = ["vacate", "pegs", "finish", "borrow", "survivor", "peg_char", "hole_char", "off_char"];
        let texts = names.into_iter().map(|name| self.text(name)).collect::<PyResult<Vec<_>>>()?;
        let (line, notes) =
            (self.read("position", |value| Ok(value.str()?.to_string()))?, RefCell::new(Vec::new()));
        let tell = |source: &str, drawing: &Drawing| {
            notes.borrow_mut().extend(drawing.notes.iter().map(|note| format!("{source}: {note}")))
        };
        let (mut request, source) = (Request::default(), std::cell::OnceCell::new());
        [
            request.vacate,
            request.pegs,
            request.finish,
            request.borrow,
            request.survivor,
            request.peg_char,
            request.hole_char,
            request.off_char,
        ] = std::array::from_fn(|at| texts[at].as_deref());
        request.position = line.as_deref();
        request.tell = Some(&tell);
        (request.lattice, request.as_drawn) = (self.choice("lattice")?, self.flag("as_drawn")?);
        request.notation.style = self.choice("notation")?.unwrap_or_default();
        request.notation.from_zero = self.flag("from_zero")?;
        let is_dict = board.is_instance_of::<PyDict>();
        let problem = if let Ok(problem) = board.cast::<Problem>() {
            request.resolve_on(&problem.get().0)
        } else if let Ok(position) = board.cast::<Position>() {
            if request.vacate.or(request.pegs).is_none() {
                request.position.get_or_insert(source.get_or_init(|| position.get().0.start().to_string()));
            }
            request.resolve_on(&position.get().0)
        } else if board.is_instance_of::<PyString>() || is_dict || board.extract::<PathBuf>().is_ok() {
            let json = || board.py().import("json")?.call_method1("dumps", (board,))?.extract();
            let name = if is_dict { json()? } else { text(board)? };
            request.board = source.get_or_init(|| name);
            if backward { request.resolve_finish() } else { request.resolve() }
        } else {
            return Err(InputError::new_err(format!(
                "{board:?} is no board; give a name, a path, a drawing or a Problem"
            )));
        };
        for note in notes.take() {
            board.py().import("warnings")?.call_method1("warn", (note,))?;
        }
        problem.map_err(raise)
    }

    /// The options of a run. They are the last to be taken.
    pub fn settings(self) -> PyResult<Settings> {
        let mut options = Options::default();
        options.backend = self.choice("backend")?.unwrap_or_default();
        options.device = self.text("device")?;
        options.method = self.choice("method")?.unwrap_or_default();
        options.canonicalize = self.choice("canonicalize")?;
        options.threads = self.number::<u16>("threads")?.map(usize::from);
        options.memory = self.parsed("memory", parse_bytes)?;
        options.gpu_memory = self.parsed("gpu_memory", parse_bytes)?;
        options.work_dir = self.take("work_dir")?;
        options.no_symmetry = self.flag("no_symmetry")?;
        options.depth = self.number("depth")?;
        options.force = self.flag("force")?;
        options.time_limit = self.parsed("time_limit", parse_seconds)?;
        let progress = self.take("progress")?;
        self.finish().map(|()| (options, progress))
    }

    /// Refuses any that are left.
    pub fn finish(self) -> PyResult<()> {
        match self.0.keys().iter().next() {
            Some(name) => Err(PyTypeError::new_err(format!("got an unexpected keyword argument {name:?}"))),
            None => Ok(()),
        }
    }
}
