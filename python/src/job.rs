//! A call on a thread of its own. The caller waits without the GIL, and wakes to pass on news and to heed signals.
//!
//! The thread never touches Python, so it cannot hold the interpreter up, even at exit.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use pegcount::{Cancel, Options, Progress, Status};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{CheckError, raise};

const WAKING: Duration = Duration::from_millis(100);
/// As much as a program's first thread has.
const STACK_BYTES: usize = 8 << 20;

type Answer = pegcount::Result<Box<dyn FnOnce(Python) -> PyResult<Py<PyAny>> + Send>>;

/// Takes a job's answers.
pub struct Outlet(SyncSender<Answer>);

impl Outlet {
    /// Waits until the answer is taken. False if no more are wanted.
    pub fn send(&self, answer: impl for<'py> IntoPyObject<'py> + Send + 'static) -> bool {
        self.0.send(Ok(Box::new(move |py| answer.into_py_any(py)))).is_ok()
    }
}

/// The latest status, and the notes that have not been passed on.
#[derive(Default)]
struct News(Mutex<(Option<Status>, Vec<String>)>);

impl Progress for News {
    fn status(&self, status: &Status) {
        self.0.lock().unwrap().0 = Some(status.clone());
    }

    fn note(&self, message: &str) {
        self.0.lock().unwrap().1.push(message.into());
    }
}

/// An iterator over a call's answers. Dropping it stops the call.
#[pyclass(module = "pegcount._native")]
pub struct Job {
    running: Option<(Mutex<Receiver<Answer>>, JoinHandle<()>)>,
    cancel: Cancel,
    news: Arc<News>,
    /// Takes the fields of a status.
    progress: Option<Py<PyAny>>,
}

/// The options of a run, and the function that follows it.
pub type Settings = (Options, Option<Py<PyAny>>);

impl Job {
    /// A job with one answer.
    pub fn answer<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        settings: Settings,
        work: impl FnOnce(&Options) -> pegcount::Result<T> + Send + 'static,
    ) -> PyResult<Self> {
        Self::stream(settings, |options, outlet| work(options).map(|answer| _ = outlet.send(answer)))
    }

    pub fn stream(
        (mut options, progress): Settings,
        work: impl FnOnce(&Options, &Outlet) -> pegcount::Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let (cancel, news, (sender, answers)) =
            (Cancel::new(), Arc::<News>::default(), mpsc::sync_channel(0));
        options.cancel = Some(cancel.clone());
        options.progress = Some(news.clone());
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let outlet = Outlet(sender);
            if let Err(error) = work(&options, &outlet) {
                let _ = outlet.0.send(Err(error));
            }
        })?;
        Ok(Self { running: Some((Mutex::new(answers), thread)), cancel, news, progress })
    }

    /// Returns once the call has ended and freed its memory. False if it panicked.
    fn stop(&mut self) -> bool {
        self.cancel.cancel();
        self.running.take().map(|(_answers, thread)| thread).is_none_or(|thread| thread.join().is_ok())
    }

    fn wait(&self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        let Some((answers, _)) = &self.running else { return Ok(None) };
        loop {
            let answer = py.detach(|| answers.lock().unwrap().recv_timeout(WAKING));
            py.check_signals()?;
            let (status, notes) = std::mem::take(&mut *self.news.0.lock().unwrap());
            for note in notes {
                py.import("logging")?
                    .call_method1("getLogger", ("pegcount",))?
                    .call_method1("info", ("%s", note))?;
            }
            if let Some((progress, status)) = self.progress.as_ref().zip(status) {
                progress.call1(py, (status.stage, status.pegs, status.done, status.positions))?;
            }
            match answer {
                Ok(answer) => return answer.map_err(raise)?(py).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

#[pymethods]
impl Job {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        let answer = self.wait(py);
        if !matches!(answer, Ok(Some(_))) && !py.detach(|| self.stop()) {
            return Err(CheckError::new_err("the call panicked; please report this as a bug"));
        }
        answer
    }

    fn close(&mut self, py: Python) {
        py.detach(|| self.stop());
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}
