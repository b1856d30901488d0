//! A file that says of every position of a board whether the finish can be reached from it.
//! docs/tablebases.md gives the format.

mod build;
mod format;
mod numbering;
mod play;
mod reader;
#[cfg(test)]
mod tests;
mod verify;
mod window;
mod writer;

use std::path::Path;

use self::reader::Reader;
use crate::board::orbits::Orbits;
use crate::board::word::low_bits;
use crate::board::{Position, Problem};
use crate::enumerate::Run;
use crate::error::{Error, Result};
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Context, Options};

pub(crate) use build::plan;

/// Fewer positions than this are not worth any threads, and each thread takes so many at a time.
const BATCH: usize = 4096;

/// An exact answer, for every position of a board, to whether the finish can be reached.
///
/// It reads only the parts of its file that it is asked about, and keeps at most 128 MiB of those unpacked.
/// Threads may share it.
///
/// ```
/// use pegcount::{Options, Problem, Tablebase};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("triangle.pegtb");
/// let problem = Problem::named("triangle:5")?.finish_on("a1")?;
/// Tablebase::build(&problem, &path, &Options::default())?;
///
/// let tablebase = Tablebase::open(&path)?;
/// assert!(tablebase.probe(problem.start())?);
/// assert!(!tablebase.probe(&problem.board().position("a1,a2")?)?);
/// # Ok::<(), pegcount::Error>(())
/// ```
pub struct Tablebase {
    reader: Reader,
    /// Takes a bitboard to the numbers of its images.
    numbers: Orbits<u128>,
}

impl Tablebase {
    /// Enumerates the positions that can reach the problem's finish, and stores them. The start is only recorded.
    ///
    /// The file gets its name, and replaces any other, only once it is whole.
    pub fn build(problem: &Problem, path: impl AsRef<Path>, options: &Options) -> Result<(Self, Run)> {
        Self::build_up_to(problem, usize::MAX, path, options)
    }

    /// As [`Self::build`], for the positions with up to so many pegs. The file is far smaller, and does not know the rest.
    pub fn build_up_to(
        problem: &Problem,
        max_pegs: usize,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Result<(Self, Run)> {
        let run = build::build(problem, Some(max_pegs), path.as_ref(), &Context::unchecked(options)?)?;
        Ok((Self::open(path)?, run))
    }

    /// Opens a file, and checks its description and its index. Each block is checked when it is read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let reader = Reader::open(path.as_ref())?;
        Ok(Self { numbers: reader.description.numbering.orbits(), reader })
    }

    /// The problem that it was built for.
    pub fn problem(&self) -> &Problem {
        &self.reader.problem
    }

    /// How many positions can reach the finish.
    pub fn positions(&self) -> u64 {
        self.reader.description.positions
    }

    /// How many positions can reach the finish, merged under the symmetries that keep it.
    pub fn up_to_symmetry(&self) -> u64 {
        self.reader.description.up_to_symmetry
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.reader.bytes
    }

    /// The most pegs of a position that it knows, if it was built with a cap.
    pub fn max_pegs(&self) -> Option<usize> {
        self.reader.description.max_pegs
    }

    /// The version of its format.
    pub(crate) fn version(&self) -> u64 {
        self.reader.version
    }

    /// Whether the finish can be reached from a position of its board. One past [`Self::max_pegs`] is an error.
    pub fn probe(&self, position: &Position) -> Result<bool> {
        self.has(self.bits(position)?)
    }

    /// As [`Self::probe`], but `None` for a position that it does not know.
    pub fn look_up(&self, position: &Position) -> Result<Option<bool>> {
        self.verdict(self.bits(position)?)
    }

    /// As [`Self::probe`] for many positions, which is quicker. Of the options it takes the threads and the time limit.
    pub fn probe_all<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a Position>,
        options: &Options,
    ) -> Result<Vec<bool>> {
        let positions = positions.into_iter().map(|position| self.bits(position));
        self.probe_bits(&positions.collect::<Result<Vec<_>>>()?, options)
    }

    /// Reads the whole file, and confirms by code that the builder does not share that it holds exactly the finishes
    /// and the positions with a jump to one that it holds. It is an [`Error::Check`] if not.
    pub fn verify(&self, options: &Options) -> Result<()> {
        verify::verify(&self.reader, &Context::new(options)?)
    }

    /// Only confirms every checksum.
    pub(crate) fn require_whole(&self) -> Result<()> {
        (0..self.reader.index.len()).try_for_each(|block| self.reader.frame(block).map(drop))
    }

    /// As [`Self::probe_all`], for bitboards, in which the first hole is the lowest bit.
    pub fn probe_bits(&self, positions: &[u128], options: &Options) -> Result<Vec<bool>> {
        self.look_up_bits(positions, options)?
            .into_iter()
            .map(|verdict| verdict.ok_or_else(|| self.ignorance()))
            .collect()
    }

    /// As [`Self::probe_bits`], but `None` for a position that it does not know.
    pub fn look_up_bits(&self, positions: &[u128], options: &Options) -> Result<Vec<Option<bool>>> {
        let all = low_bits(self.problem().board().hole_count());
        if positions.iter().any(|position| position & !all != 0) {
            return Err(Error::input(
                "a position has a peg beyond the board's last hole; clear the bits above it",
            ));
        }
        if positions.len() < BATCH {
            return positions.iter().map(|&position| self.verdict(position)).collect();
        }
        let context = Context::new(options)?;
        // In order of number, they need each block once.
        context.install(|| {
            let numbers = positions.par_iter().map(|&position| self.numbers.canonical(position));
            let mut numbers: Vec<(u128, usize)> = numbers.zip(0..positions.len()).collect();
            numbers.par_sort_unstable_by_key(|&(number, _)| number);
            let look_up = |numbers: &[(u128, usize)]| {
                context.deadline.check()?;
                numbers.iter().map(|&(number, _)| self.reader.has(number)).collect()
            };
            let found: Vec<Vec<bool>> = numbers.par_chunks(BATCH).map(look_up).collect::<Result<_>>()?;
            let mut answers = vec![None; positions.len()];
            numbers
                .iter()
                .zip(found.into_iter().flatten())
                .for_each(|(&(_, at), found)| answers[at] = self.knows(positions[at]).then_some(found));
            Ok(answers)
        })
    }

    pub(crate) fn has(&self, position: u128) -> Result<bool> {
        self.verdict(position)?.ok_or_else(|| self.ignorance())
    }

    pub(crate) fn verdict(&self, position: u128) -> Result<Option<bool>> {
        self.knows(position).then(|| self.reader.has(self.numbers.canonical(position))).transpose()
    }

    pub(crate) fn knows(&self, position: u128) -> bool {
        self.max_pegs().is_none_or(|most| position.count_ones() as usize <= most)
    }

    fn ignorance(&self) -> Error {
        let (path, most) = (self.reader.path.display(), self.max_pegs().unwrap_or(0));
        Error::input(format!(
            "{path} does not know positions of more than {most} pegs; build it with a higher cap"
        ))
    }

    fn bits(&self, position: &Position) -> Result<u128> {
        let is_own = position.hole_count() == self.problem().board().hole_count();
        is_own.then(|| position.bits()).ok_or_else(|| {
            Error::input("the position belongs to another board than the tablebase's; make it with that board's `position`")
        })
    }
}

impl std::fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tablebase").field("path", &self.reader.path).finish_non_exhaustive()
    }
}
