//! The one row of a table that has the fewest moves of all.

use super::Pair;
use super::moves::FIRST_PLAY_TIME;
use super::table::Table;
use crate::board::play::Play;
use crate::board::word::low_bits;
use crate::board::{Board, Hole, Symmetry};
use crate::error::Result;
use crate::questions::strategy;
use crate::search::bounded::Bounds;
use crate::search::ends::Ends;
use crate::search::outcome::disagreement;

impl Table<'_> {
    /// Drops every row but one with the fewest moves. One search starts from every vacancy and ends on every finish,
    /// unless each problem must end where it began: those need a search each.
    pub fn keep_best(&mut self, is_complement: bool) -> Result<()> {
        self.pairs.retain(|pair| pair.solvable != Some(false));
        let (board, length) = (self.board, self.board.hole_count() - 2);
        if length == 0 {
            self.pairs.retain(|pair| pair.vacate != pair.finish);
            self.pairs.truncate(1);
            return self.shorten_all();
        }
        let groups: Vec<Ends> = match is_complement {
            true => {
                self.pairs.chunks(1).filter_map(|pair| ends(board, pair, &board.symmetries()[..1])).collect()
            }
            false => ends(board, &self.pairs, board.symmetries()).into_iter().collect(),
        };
        let context = self.context.share(4).within(2 * FIRST_PLAY_TIME);
        let first =
            (0..self.pairs.len()).find_map(|at| self.first_play(at, &context).transpose()).transpose()?;
        let Bounds { lower, best } = strategy::fewest_moves_of_any(&groups, length, first, &self.context)?;
        let Some(play) = best else {
            self.pairs.retain(|_| lower <= length);
            self.pairs.iter_mut().for_each(|pair| pair.lower_bound = Some(lower));
            return Ok(());
        };
        let (pair, play) = self.row_of(&play).ok_or_else(disagreement)?;
        self.pairs = vec![pair];
        self.record(0, Bounds { lower, best: Some(play) })
    }

    /// The row that an image of the play solves, and that image.
    fn row_of(&self, play: &Play) -> Option<(Pair, Play)> {
        let holes = [low_bits(self.board.hole_count()) ^ play.start, play.end()];
        self.board.symmetries().iter().find_map(|symmetry| {
            let holes = holes.map(|bit| symmetry.bits(bit));
            let pair = self.pairs.iter().find(|pair| [pair.vacate, pair.finish].map(Hole::bit) == holes)?;
            let jumps = play.jumps.iter().map(|&jump| symmetry.jump(jump)).collect();
            Some((pair.clone(), Play { start: symmetry.bits(play.start), jumps }))
        })
    }
}

/// The ends of a search from any image of the pairs' vacancies to any image of their finishes.
fn ends<'a>(board: &'a Board, pairs: &[Pair], symmetries: &[Symmetry]) -> Option<Ends<'a>> {
    let images = |hole: Hole| symmetries.iter().map(move |symmetry| symmetry.hole(hole).bit());
    let starts =
        pairs.iter().flat_map(|pair| images(pair.vacate)).map(|bit| low_bits(board.hole_count()) ^ bit);
    Ends::new(board, starts.collect(), pairs.iter().flat_map(|pair| images(pair.finish)).collect())
}
