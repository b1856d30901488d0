//! What a question is given beside its game.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use pegcount::{Backend, Options, Progress, Status};
use serde::Deserialize;
use wasm_bindgen::JsValue;

use crate::failure::{Failure, Result};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    time_limit: Option<f64>,
    memory: Option<u64>,

    pub peg_char: Option<String>,
    pub hole_char: Option<String>,
    pub off_char: Option<String>,
    pub as_drawn: bool,
    pub notation: Option<String>,
    pub from_zero: bool,

    pub columns: Option<Vec<String>>,

    pub count: Option<u64>,
    pub seed: u64,
    pub sizes: Option<String>,
    pub difficulty: Option<String>,
    pub symmetric: Option<String>,
    pub one_winning_jump: bool,
    pub unique: bool,
}

impl Settings {
    pub fn options(&self) -> Result<Options> {
        let limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        let mut options = Options::default();
        options.time_limit =
            limit.map_err(|_| Failure::input("give the time limit in seconds, from 0 up"))?;
        (options.backend, options.memory) = (Backend::Cpu, self.memory);
        options.progress = Some(Arc::new(Reporter));
        Ok(options)
    }
}

thread_local! {
    /// A function of JavaScript cannot be shared between threads, as a `Progress` must be.
    static LISTENER: RefCell<Option<js_sys::Function>> = const { RefCell::new(None) };
}

pub fn report_to(listener: js_sys::Function) {
    LISTENER.set(Some(listener));
}

struct Reporter;

impl Progress for Reporter {
    fn status(&self, &Status { stage, pegs, done, .. }: &Status) {
        // What a listener throws is its own affair, and does not stop the work.
        let tell = |listener: &js_sys::Function| {
            listener.call3(&JsValue::NULL, &stage.into(), &(pegs as u32).into(), &done.into()).ok()
        };
        LISTENER.with_borrow(|listener| listener.as_ref().and_then(tell));
    }
}
