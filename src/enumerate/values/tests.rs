//! Values under a tight budget and across runs.

use std::sync::{Arc, Mutex};

use super::{odds, shortest_plays};
use crate::board::Problem;
use crate::enumerate::{Scope, Sets, with_sets};
use crate::error::{Error, Result};
use crate::runtime::{Cancel, Context, Options, Progress, Status};

/// Lists the pegs of the levels that a stage works on, and cancels the run at one of them.
struct Watcher {
    stage: &'static str,
    levels: Mutex<Vec<usize>>,
    cancel: Option<Cancel>,
}

const MIDDLE: usize = 12;

impl Progress for Watcher {
    fn status(&self, status: &Status) {
        if status.stage == self.stage {
            self.levels.lock().unwrap().push(status.pegs);
            self.cancel.iter().filter(|_| status.pegs == MIDDLE).for_each(Cancel::cancel);
        }
    }
}

#[test]
fn values_survive_spilling_and_resuming() {
    let problem = Problem::named("cross:2,2,2,2").unwrap().finish_on("d4").unwrap();
    type Work<'a> = &'a (dyn Fn(&Sets) -> Result<String> + Sync);
    let stages: [(&str, Work); 2] = [
        ("fewest moves", &|sets| Ok(format!("{:?}", shortest_plays::trace::<u64>(&problem, sets)?))),
        ("solutions and chances", &|sets| Ok(format!("{:?}", odds::first_jumps::<u64>(&problem, sets)?))),
    ];
    for (stage, work) in stages {
        // The answer, and the entries that were written to disk once the positions had been found.
        let run = |options: &Options| {
            let measured = |sets: &Sets| {
                let before = sets.session.budget.spilled().1;
                Ok((work(sets)?, sets.session.budget.spilled().1 - before))
            };
            with_sets(&problem, Scope::Winning, &Context::new(options)?, measured).map(|(answer, _)| answer)
        };
        let (expected, spilled) = run(&Options::default()).unwrap();
        assert_eq!(spilled, 0);
        let tight = Options { threads: Some(1), memory: Some(22 << 20), ..Options::default() };
        let (answer, spilled) = run(&tight).unwrap();
        assert!(answer == expected && spilled > 0, "{stage}: {spilled} entries were spilled");

        let folder = tempfile::tempdir().unwrap();
        let watched = |cancel: Option<Cancel>| {
            let watcher = Arc::new(Watcher { stage, levels: Mutex::default(), cancel: cancel.clone() });
            let work_dir = Some(folder.path().into());
            let outcome =
                run(&Options { work_dir, cancel, progress: Some(watcher.clone()), ..tight.clone() });
            (outcome, watcher.levels.lock().unwrap()[0])
        };
        let (outcome, first) = watched(Some(Cancel::new()));
        assert!(matches!(outcome, Err(Error::Stopped(_))) && first != MIDDLE);
        let (outcome, first) = watched(None);
        assert_eq!((outcome.unwrap().0, first), (expected, MIDDLE), "{stage}");
    }
}
