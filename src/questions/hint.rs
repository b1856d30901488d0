//! Says which jumps still win. `strategy` has what is tried.

use super::{Hint, Prospect, strategy};
use crate::board::{Jump, Problem};
use crate::error::Result;
use crate::runtime::{Context, Options};
use crate::tablebase::Tablebase;

/// Says which of the start's jumps win, with their solutions and the chance that random play wins.
///
/// If counting would take longer than the time limit, a minute by default, it only searches for which win.
///
/// ```
/// use pegcount::{Options, Problem};
///
/// let problem = Problem::named("triangle:5")?.after_moves("a3-a1")?;
/// let hint = pegcount::hint(&problem, &Options::default())?;
/// assert_eq!(hint.solutions, Some(14880u32.into()));
/// assert!(hint.jumps.iter().all(|prospect| prospect.winning == Some(true)));
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn hint(problem: &Problem, options: &Options) -> Result<Hint> {
    strategy::hint(problem, &Context::new(options)?)
}

impl Tablebase {
    /// As [`hint`], from the file alone. The problem has the file's board and finish, and any start.
    ///
    /// Every verdict is given, unless the jumps lead past [`Self::max_pegs`]. The solutions and the chances are given if
    /// they pass through at most 2,000 orbits.
    pub fn hint(&self, problem: &Problem) -> Result<Hint> {
        self.require_for(problem)?;
        let start = problem.start().bits();
        let mut odds = self.odds_of_jumps(start)?.into_iter().flatten();
        let prospect = |jump: Jump| {
            let (solutions, chance) = odds.next().unzip();
            Ok(Prospect { jump, winning: self.verdict(start ^ jump.mask())?, solutions, chance })
        };
        let hint = Hint::of(problem, problem.legal_jumps().into_iter().map(prospect).collect::<Result<_>>()?);
        if !self.knows(start) || hint.solvable == self.verdict(start)? {
            Ok(hint)
        } else {
            Err(self.misleading())
        }
    }
}
