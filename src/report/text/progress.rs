//! A progress bar on a terminal's standard error, and notes wherever standard error goes.

use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;
use web_time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cluster::Team;
use crate::runtime::{Progress, Status};
use crate::units::{duration, grouped};

/// Work that ends sooner than this shows no bar.
const QUIET: Duration = Duration::from_millis(700);
const TICKS: u64 = 1000;

/// Shows the level, the rate and the time left. The bar goes when this is dropped.
pub(crate) struct Bar {
    created: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    /// The stage, with the time and the status at which it was first seen; a resumed one starts part-way.
    stage: Option<(Instant, Status)>,
}

impl Bar {
    pub fn new() -> Self {
        Self { created: Instant::now(), state: Mutex::default() }
    }
}

impl Progress for Bar {
    fn status(&self, status: &Status) {
        let Ok(mut state) = self.state.try_lock() else { return };
        state.stage.take_if(|(_, first)| first.stage != status.stage || first.positions > status.positions);
        let (since, first) = state.stage.get_or_insert_with(|| (Instant::now(), status.clone())).clone();
        if self.created.elapsed() < QUIET || !Team::current().is_first() {
            return;
        }
        let bar = state.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:16} {wide_msg}").expect("the template is valid");
            ProgressBar::new(TICKS).with_style(style)
        });
        let seconds = since.elapsed().as_secs_f64().max(1e-3);
        let rate = grouped(((status.positions - first.positions) as f64 / seconds) as u64);
        let left = match status.done - first.done {
            gained @ 1e-3.. => {
                format!(", {} left", duration(seconds * (1.0 - status.done).max(0.0) / gained))
            }
            _ => String::new(),
        };
        bar.set_position((status.done * TICKS as f64) as u64);
        let level = if status.pegs > 0 { format!("{} pegs, ", status.pegs) } else { String::new() };
        bar.set_message(format!("{}: {level}{rate}/s{left}", status.stage));
    }

    fn note(&self, message: &str) {
        match self.state.lock().ok().and_then(|state| state.bar.clone()) {
            Some(bar) => bar.suspend(|| note(message)),
            None => note(message),
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

/// Writes a line to standard error. A closed stream is no reason to stop the work.
pub(crate) fn note(message: &str) {
    if Team::current().is_first() {
        let _ = writeln!(std::io::stderr(), "{message}");
    }
}
