//! A WebAssembly module that asks the library about the English game. `run.py` checks its answers.

use pegcount::{Error, Method, Objective, Options, Problem};

fn english() -> Problem {
    Problem::named("english").and_then(|problem| problem.finish_on("d4")).unwrap()
}

/// Its solutions, by the hash method or else the usual one.
#[unsafe(no_mangle)]
pub extern "C" fn solutions(by_hash: bool) -> u64 {
    let mut options = Options::default();
    options.method = if by_hash { Method::Hash } else { Method::Auto };
    pegcount::count(&english(), &options).unwrap().solutions.try_into().unwrap()
}

/// Its fewest moves.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_moves() -> usize {
    let solution = pegcount::solve(&english(), Objective::Shortest, &Options::default()).unwrap();
    english().board().moves(&solution.jumps.filter(|_| solution.proved).unwrap()).len()
}

/// Whether a job that needs a disk is refused before it starts.
#[unsafe(no_mangle)]
pub extern "C" fn refuses_wiegleb() -> bool {
    let error = pegcount::count(&Problem::named("wiegleb").unwrap(), &Options::default()).unwrap_err();
    matches!(error, Error::Resources(_)) && error.is_refusal()
}
