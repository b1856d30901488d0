//! The options that draw a play in an SVG file.

use std::path::PathBuf;

use super::files::draw;
use crate::board::{Jump, Problem};
use crate::error::Result;
use crate::questions::Review;
use crate::report::svg::{self, sheet};
use crate::report::text::problem::sentence;
use crate::report::text::review::verdict;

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

    /// Draws a game that has been judged, unless the pegs are to move.
    pub fn write_review(&self, problem: &Problem, review: &Review) -> Result<()> {
        match self.animate {
            true => self.write(problem, &review.replay.jumps, &format!(". {}", verdict(problem, review))),
            false => draw(&self.svg, || svg::review::svg(problem, review, &sentence(problem))),
        }
    }

    /// `remark` ends the title.
    pub fn write(&self, problem: &Problem, jumps: &[Jump], remark: &str) -> Result<()> {
        let picture = if self.animate { sheet::animation } else { sheet::diagrams };
        draw(&self.svg, || picture(problem, jumps, &(sentence(problem) + remark)))
    }
}
