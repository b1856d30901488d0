//! The options that draw a play in an SVG file.

use std::path::PathBuf;

use super::output::write_file;
use crate::board::Jump;
use crate::report::{self, svg::sheet};
use crate::{Problem, Result};

#[derive(clap::Args)]
pub(super) struct PictureArgs {
    /// Also draw the moves in this file, as a sheet of diagrams
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Make the SVG one board on which the pegs move
    #[arg(long, requires = "svg")]
    animate: bool,
}

impl PictureArgs {
    /// Refuses a board too large to draw. Call it before the work.
    pub fn check(&self, problem: &Problem) -> Result<()> {
        self.svg.as_ref().map_or(Ok(()), |_| sheet::require_drawable(problem.board(), self.animate))
    }

    pub fn write(&self, problem: &Problem, jumps: &[Jump]) -> Result<()> {
        let Some(path) = &self.svg else { return Ok(()) };
        let draw = if self.animate { sheet::animation } else { sheet::diagrams };
        write_file(
            path,
            &draw(problem.board(), problem.start(), jumps, &report::text::problem::sentence(problem)),
        )
    }
}
