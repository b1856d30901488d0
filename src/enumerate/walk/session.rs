//! What one enumeration works with: threads, memory, a folder and the other ranks.

use std::any::Any;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::origin::{self, Origin};
use super::stage::stored_list;
use crate::board::{Finish, Problem};
use crate::cluster::Team;
use crate::enumerate::profile::{Clock, OTHER, TABLES};
use crate::error::{Error, Remedy, Result, Setting};
use crate::gpu::{self, Gpu, Tuning};
use crate::runtime::parallel;
use crate::runtime::{Budget, Context, Deadline, Lease, Memo, Status, lock, machine, process};
use crate::store::{Folder, Page, PageStore, PageWriter};
use crate::units::counted;

/// The most that the ranks send in a round. Small rounds stay in cache.
const ROUND_BYTES: u64 = 64 << 20;

/// What the sessions of one run share. Each trial of a back end, and each try after a failure, is a session.
pub(crate) struct Shared {
    /// The methods' tables on the host.
    pub tables: Memo,
    pub(in crate::enumerate) accounts: Mutex<Accounts>,
}

/// The time that a run's sessions have taken so far.
pub(in crate::enumerate) struct Accounts {
    pub clock: Clock,
    /// The processor time of their threads.
    pub seconds: f64,
    /// The type name of each set of tables that was built.
    pub builds: Vec<&'static str>,
}

impl Shared {
    pub(in crate::enumerate) fn new(planning_seconds: f64) -> Self {
        let accounts =
            Accounts { clock: Clock::new(planning_seconds), seconds: planning_seconds, builds: Vec::new() };
        Self { tables: Memo::default(), accounts: accounts.into() }
    }

    /// Charges the time from now on to that stage.
    pub fn enter(&self, stage: &'static str) {
        lock(&self.accounts).clock.enter(stage);
    }
}

/// The resources of one enumeration.
pub(crate) struct Session<'a> {
    pub shared: &'a Shared,
    pub context: Context,
    pub budget: Budget,
    pub team: Team,
    pub gpu: Option<Gpu>,
    pub folder: Option<Folder>,
    /// The board's holes, if the levels hold complements: see `Problem::backward`.
    pub(super) backward: Option<usize>,
    spill_folder: PathBuf,
    /// The back ends of all the ranks.
    team_origins: BTreeSet<Origin>,
    /// The jumps at which the first resumed walk took up its work, and what made the levels of any.
    resumed: Mutex<(Option<usize>, BTreeSet<Origin>)>,
    /// The last level that was begun.
    level: Mutex<Option<Status>>,
}

impl<'a> Session<'a> {
    /// Claims the work folder, starts the threads, and runs `work` on them.
    pub fn run<T: Send>(
        problem: &Problem,
        (context, shared): (&Context, &'a Shared),
        team: Team,
        gpu: Option<Gpu>,
        work: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        gpu::free_leftovers();
        let folder = match &context.options.work_dir {
            Some(path) if team.is_first() => {
                Some(Folder::claim(path, &identity(problem), context.options.force)?)
            }
            Some(path) => Some(Folder::join(path, &identity(problem))),
            None => None,
        };
        // The failure may have been in a trial, or in another question.
        for (adapter, failure) in Tuning::of(context).record().distrusted() {
            if let Some(folder) =
                folder.as_ref().filter(|folder| team.is_first() && !folder.note_on(&adapter).exists())
            {
                origin::set_aside(folder, &adapter, &failure, context)?;
            }
        }
        // The gather below also keeps every rank out of the folder until the first has claimed it.
        let origin_here = gpu.as_ref().map_or(Origin::Cpu, |gpu| Origin::Gpu(gpu.adapter.info.name.clone()));
        let mut context = context.clone();
        context.for_gpu = gpu.as_ref().map_or(0, |gpu| gpu.host_bytes);
        let session = Self {
            shared,
            team_origins: team.gather(origin_here)?.into_iter().collect(),
            context: context.clone(),
            budget: context.budget(0),
            team,
            gpu,
            folder,
            backward: problem.is_backward().then(|| problem.board().hole_count()),
            spill_folder: spill_folder(&context),
            resumed: Mutex::default(),
            level: Mutex::default(),
        };
        let outcome = context.install(|| {
            shared.enter(OTHER);
            let outcome = work(&session);
            lock(&shared.accounts).seconds +=
                parallel::on_each_thread(machine::thread_seconds).iter().sum::<f64>();
            outcome
        });
        if let Err(Error::Check(failure)) = &outcome
            && !session.team.is_broken()
        {
            session.blame(failure.cause())?;
        }
        if !matches!(outcome, Err(Error::Stopped(_))) {
            return outcome;
        }
        let level = lock(&session.level).take();
        drop(session);
        process::release_freed_memory();
        Err(stopped(&context, level))
    }

    /// Distrusts every adapter that the failed work depended on: the session's, and any that made the levels it
    /// resumed.
    fn blame(&self, failure: &str) -> Result<()> {
        self.origins().iter().filter_map(Origin::adapter).try_for_each(|adapter| {
            Tuning::of(&self.context).record().distrust(adapter, failure);
            self.folder
                .iter()
                .try_for_each(|folder| origin::set_aside(folder, adapter, failure, &self.context))
        })
    }

    pub fn enter(&self, stage: &'static str) {
        self.shared.enter(stage);
    }

    /// A method's tables, which are built unless an earlier session has.
    pub fn tables<T: Any + Send + Sync>(&self, build: impl FnOnce() -> T) -> Arc<T> {
        self.shared.tables.get().unwrap_or_else(|| {
            self.enter(TABLES);
            lock(&self.shared.accounts).builds.push(std::any::type_name::<T>());
            self.shared.tables.put(build())
        })
    }

    pub fn deadline(&self) -> &Deadline {
        &self.context.deadline
    }

    pub(in crate::enumerate) fn begin_level(&self, level: Status) -> Result<()> {
        *lock(&self.level) = Some(level);
        self.deadline().check()
    }

    /// Begins a level of work outside any walk, and tells the user.
    pub fn report(&self, level: Status) -> Result<()> {
        self.context.report(&level);
        self.begin_level(level)
    }

    /// A writer for a level that is not saved as a checkpoint.
    pub fn writer<P: Page>(&self) -> PageWriter<P> {
        PageWriter::new(&self.budget, self.spill_folder.clone())
    }

    /// What this rank can afford to send in one round.
    pub fn round_bytes(&self) -> u64 {
        (self.budget.limit() / 16).min(ROUND_BYTES)
    }

    /// Sets scratch memory aside, spilling pages of `level` to make room. `purpose` completes "too little ...".
    pub fn reserve<P: Page>(&self, bytes: u64, level: &PageStore<P>, purpose: &str) -> Result<Lease> {
        self.context.require(bytes, purpose)?;
        // A spill leaves gaps in the heap, which show only when memory is measured again.
        for _ in 0..3 {
            self.budget.make_way(bytes);
            level.make_room(bytes)?;
        }
        Ok(self.budget.lease(bytes))
    }

    /// The jumps at which the first resumed walk took up its work, and what made the levels that any took up.
    pub fn resumed(&self) -> (Option<usize>, BTreeSet<Origin>) {
        lock(&self.resumed).clone()
    }

    pub(super) fn record_resume(&self, jumps: usize, made_on: BTreeSet<Origin>) {
        let (first, origins) = &mut *lock(&self.resumed);
        first.get_or_insert(jumps);
        origins.extend(made_on);
    }

    /// The back ends that a level made now may owe something to.
    pub(super) fn origins(&self) -> BTreeSet<Origin> {
        &self.team_origins | &lock(&self.resumed).1
    }
}

/// Says how far a run came, and how to go on.
pub(in crate::enumerate) fn stopped(context: &Context, level: Option<Status>) -> Error {
    let place =
        level.map_or(" before the first level".into(), |Status { stage, pegs, positions, .. }| {
            let (pegs, positions) = (counted(pegs, "peg"), counted(positions, "position"));
            format!(" at the level with {pegs}, after {positions} of the stage `{stage}`")
        });
    let error = context.deadline.stopped(&place);
    match &context.options.work_dir {
        Some(folder) => {
            error.or(Remedy::Advice(format!("run it again: it will resume from {}", folder.display())))
        }
        None => error.or(Remedy::give(Setting::WorkDir, "so that a run can be resumed")),
    }
}

pub(in crate::enumerate) fn spill_folder(context: &Context) -> PathBuf {
    context.options.work_dir.clone().unwrap_or_else(machine::spill_folder)
}

/// The problem, whatever it was called. Work folders store this text, so it must never change.
pub(in crate::enumerate) fn identity(problem: &Problem) -> String {
    let board = problem.board();
    let holes: Vec<String> = board.holes().map(|hole| board.name(hole)).collect();
    let finish = match problem.finish() {
        _ if problem.is_backward() => {
            format!("none, backward from {}", stored_list(problem.starts().iter().map(u128::to_string)))
        }
        Finish::Any => format!("one peg and {}", problem.borrowed()),
        Finish::Exactly(finish) => finish.to_string(),
    };
    let jumps = board.jumps().iter().filter(|_| board.is_listed());
    let jumps =
        jumps.map(|jump| format!("; {} {} {}", jump.from.index(), jump.over.index(), jump.to.index()));
    let jumps = String::from_iter(jumps);
    format!(
        "{} lattice; holes {}; start {}; finish {finish}{jumps}",
        board.lattice(),
        holes.join(","),
        problem.start()
    )
}
