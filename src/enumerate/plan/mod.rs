//! Chooses the method and the back end, and estimates what the job will take.

pub(in crate::enumerate) mod backend;
mod begun;
mod costs;
mod growth;

use self::costs::{Costs, Demand, WinningSetUse};
use self::growth::Forecast;
use super::Overrides;
use super::bitmap::{Cut, ListForecast};
use super::walk::enumerator::Workload;
use super::walk::session;
use crate::board::{Problem, Symmetry};
use crate::cluster::Team;
use crate::error::{Error, Remedy, Result, Setting};
use crate::gpu::Limits;
use crate::invariant::class::finishes_in_class;
use crate::invariant::sieve::{Reason, Sieve};
use crate::runtime::machine::{self, thread_seconds};
use crate::runtime::process::LEVEL_BYTES;
use crate::runtime::{Backend, Context, Method};
use crate::store::Folder;
use crate::units::{duration, size};

/// The estimates are good to about this factor, so a route is not even tried if it misses by more.
const DOUBT: f64 = 3.0;
/// The fewest processor seconds of a job that tries lists.
const LEAST_FOR_LISTS: f64 = 1.0;
/// About the share of what the walks from both ends list that can win. On the Diamond it is from 2% to 4%.
const LISTED_WINNING: f64 = 0.05;

/// What a question needs from an enumeration.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::enumerate) struct Needs {
    /// How many jumps deep the reachable levels' own figures are wanted.
    pub depth: usize,
    /// The name of a wanted figure that only the hash method yields.
    pub hash_only: Option<&'static str>,
    /// `is_table` says that the question is a table of levels. The bitmap method can then yield the `hash_only`
    /// figure after all, by summing the paths in its blocks. That sum cannot spill, so `in_blocks` must allow it.
    pub is_table: bool,
    pub in_blocks: bool,
    pub paths: bool,
    /// Whether the reachable levels are fingerprinted, counted up to symmetry, and all kept.
    pub fingerprint: bool,
    pub orbits: bool,
    pub keeps_all: bool,
    /// Whether the winning levels are wanted, and counted up to symmetry.
    pub winning: bool,
    pub winning_orbits: bool,
    /// Paths to the finish: by the hash method over all positions, by the bitmap method over the winning ones.
    pub solutions: bool,
    /// Whether the caller can take the winning set as lists.
    pub takes_lists: bool,
}

impl Needs {
    /// These needs, with a sum in the blocks allowed where it would serve. That sum runs in one process, and writes
    /// no checkpoints.
    pub fn allowing_blocks(self, context: &Context) -> Self {
        let is_alone = Team::current().size() == 1 && context.options.work_dir.is_none();
        Self { in_blocks: self.is_table && self.hash_only.is_some() && is_alone, ..self }
    }
}

/// The size of the winning set, attached to the options once it has been found for the sake of an estimate.
pub(in crate::enumerate) struct WinningPositions(pub f64);

/// How a job will be run, and about what it will take.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub backend: Backend,
    pub method: Method,
    /// The context that the job was planned under.
    pub context: Context,
    pub estimate: Demand,
    pub forecast: Forecast,
    needs: Needs,
    pub(in crate::enumerate) workload: Workload,
    /// Whether it finds the winning set.
    pub(in crate::enumerate) finds_winning: bool,
    /// Whether the bitmap method may hold that as lists. They have no checkpoints, ranks or kernels, a double check must
    /// prune nothing, and a short job would not repay their tables.
    pub(in crate::enumerate) may_list: bool,
    /// If the work folder has some of its levels, the share of its peak of disk that it still needs.
    share_left: Option<f64>,
    /// The memory that the method cannot spill.
    least_memory: u64,
    /// The symmetries that may be merged.
    pub(in crate::enumerate) group: Vec<Symmetry>,
    pub(in crate::enumerate) cut: Option<Cut>,
    /// The finishes in the start's position class; none if a quick proof rules them all out.
    pub(in crate::enumerate) finishes: Vec<u128>,
    /// The quick proof that no finish can be reached, if there is one.
    pub impossible: Option<Reason>,
    /// The relative work of each level.
    pub(in crate::enumerate) work: Vec<f64>,
    /// Whether the levels have counts of paths.
    pub(in crate::enumerate) paths: bool,
    /// The processor time that planning took.
    pub(in crate::enumerate) seconds_taken: f64,
}

impl Plan {
    pub(in crate::enumerate) fn new(problem: &Problem, needs: Needs, context: &Context) -> Result<Self> {
        let before = thread_seconds();
        problem.board().require_packed("enumerate")?;
        problem.refuse_survivor("an enumeration of positions, or its forecast,")?;
        let (backend, method) = requested(context)?;

        let (length, team) = (problem.solution_length(), Team::current());
        let wanted = needs.winning || needs.solutions;
        // The clock can change the plan only once the deadline has passed, and then it is not carried out.
        // A double check enumerates what a proof would spare it.
        let impossible = (wanted && !context.options.double_check)
            .then(|| Sieve::quick(problem, &context.deadline).reason())
            .flatten();
        let finishes = if impossible.is_some() { Vec::new() } else { finishes_in_class(problem) };
        let to_finish = wanted && !finishes.is_empty();
        let reach = |turn: usize| if to_finish { needs.depth.max(turn) } else { needs.depth };
        let mut forecast = growth::forecast(problem, reach(length));
        if let Some(WinningPositions(positions)) = context.options.extra() {
            forecast.winning_share = positions / forecast.reachable.iter().sum::<f64>();
        }
        let group = |winning: bool| {
            let mut group = if winning { problem.symmetries() } else { problem.start_symmetries() };
            group.truncate(if context.options.no_symmetry { 1 } else { usize::MAX });
            group
        };
        let plan = |method: Method, group: Vec<Symmetry>, cut: Option<Cut>, costs: Costs| {
            let costs = Costs { keeps: costs.keeps || needs.keeps_all, ..costs };
            let estimate =
                costs.estimate(&forecast, context, team.size(), context.options.work_dir.is_some());
            let finds_winning = to_finish && (needs.winning || method == Method::Bitmap);
            let workload = Workload {
                within: finds_winning,
                orbits: needs.orbits || needs.winning_orbits,
                fingerprint: needs.fingerprint,
                pagodas: needs.solutions && method == Method::Hash,
                keeps_levels: costs.keeps,
                widest_bytes: costs.bytes.iter().copied().fold(0.0, f64::max),
                all_bytes: costs.bytes.iter().sum(),
            };
            let is_long = costs.seconds.iter().sum::<f64>() >= LEAST_FOR_LISTS
                || Overrides::of(context).lists.is_some();
            let may_list = (needs.takes_lists && finds_winning && is_long && length > 0)
                && (team.size() == 1 && backend != Backend::Gpu)
                && (context.options.work_dir.is_none() && !context.options.double_check)
                && cut.as_ref().is_some_and(|cut| cut.list_bytes(1).is_some());
            let plan = Self {
                share_left: None,
                backend,
                method,
                context: context.clone(),
                estimate,
                forecast: forecast.clone(),
                needs,
                workload,
                finds_winning,
                may_list,
                least_memory: if context.options.force { costs.least } else { costs.least_room(team.size()) },
                group,
                cut,
                finishes: finishes.clone(),
                impossible,
                work: costs.seconds.iter().map(|seconds| seconds * 1e9).collect(),
                paths: method != Method::Bitmap && (needs.paths || needs.solutions),
                seconds_taken: 0.0,
            };
            let left = |last_stored: usize| {
                let to_come = costs.bytes.iter().copied().skip(last_stored + 1);
                match costs.keeps {
                    true => to_come.sum::<f64>() / workload.all_bytes.max(1.0),
                    false => to_come.fold(0.0, f64::max) / workload.widest_bytes.max(1.0),
                }
            };
            Self { share_left: plan.furthest_step(problem, context).map(left), ..plan }
        };
        let listing = |method: Method| {
            let (group, paths) = (group(needs.winning), needs.paths || needs.solutions);
            let costs =
                Costs::of_entries(problem, &forecast, (method, &group), paths, to_finish && needs.winning);
            plan(method, group, None, costs)
        };
        let hash = listing(Method::Hash);
        let bitmap = || -> Result<Self, String> {
            if let Some(figure) = needs.hash_only.filter(|_| !needs.in_blocks) {
                return Err(format!(
                    "it stores no paths and looks at no single position, so it cannot give {figure}"
                ));
            }
            if team.size() > 1 && backend == Backend::Gpu {
                return Err("across MPI ranks it runs only on the CPU".into());
            }
            let group = group(needs.winning || needs.solutions);
            let cut = Cut::for_run(problem, &group, context)?;
            let levels =
                reach(if is_complement(problem) { length.div_ceil(2) } else { length }).saturating_add(1);
            let winning = match (to_finish, needs.solutions) {
                (false, _) => WinningSetUse::NotFound,
                (_, false) => WinningSetUse::Found,
                _ if team.size() == 1 && context.options.work_dir.is_none() => WinningSetUse::SummedInBlocks,
                _ => WinningSetUse::SummedByHash,
            };
            let levels = (&forecast, levels.min(forecast.reachable.len()));
            let mut costs = Costs::of_bitmap(problem, levels, &cut, winning, team.size());
            if needs.in_blocks {
                costs.add_sums(&forecast, group.len());
                if costs.afterwards > DOUBT * context.memory as f64 {
                    return Err("two levels of counts do not fit".into());
                }
            }
            Ok(plan(Method::Bitmap, group, Some(cut), costs))
        };
        let chosen = match method {
            Method::Hash => hash.clone(),
            Method::Sort if team.size() > 1 => {
                return Err(Error::input("the sort method does not run across MPI ranks")
                    .or(Remedy::set(Setting::Method, "hash")));
            }
            Method::Sort => listing(Method::Sort),
            Method::Bitmap => bitmap().map_err(|reason| {
                Error::input(format!("the bitmap method cannot do this job: {reason}"))
                    .or(Remedy::set(Setting::Method, "hash"))
            })?,
            Method::Auto if hash.estimate.seconds < 0.01 && context.options.work_dir.is_none() => {
                hash.clone()
            }
            Method::Auto => {
                let is_better = |bitmap: &Self| match [bitmap, &hash].map(|plan| plan.share_left.is_some()) {
                    [bitmap_begun, hash_begun] if bitmap_begun != hash_begun => bitmap_begun,
                    _ => hash.estimate.seconds >= 0.01 && bitmap.beats(&hash),
                };
                bitmap().ok().filter(is_better).unwrap_or_else(|| hash.clone())
            }
        };
        // The ranks may differ in memory and threads. The hash method suits any.
        let job = (session::identity(problem), format!("{needs:?} {method} {finishes:?}"));
        let route =
            (context.options.no_symmetry, context.options.double_check, context.options.work_dir.is_some());
        let ranks = team.gather((job, route, chosen.cut.is_some()))?;
        if ranks.iter().any(|rank| (&rank.0, rank.1) != (&ranks[0].0, ranks[0].1)) {
            return Err(Error::input(
                "the ranks read different problems or options; give them all the same command and files",
            ));
        }
        let chosen = if chosen.cut.is_none() || ranks.iter().all(|rank| rank.2) { chosen } else { hash };
        if context.require(LEVEL_BYTES, "").is_err() {
            chosen.require_memory()?;
        }
        Ok(Self { seconds_taken: thread_seconds() - before, ..chosen.priced_in_lists() })
    }

    /// Whether lists may be tried from both ends, with no reachable level made whole.
    pub(in crate::enumerate) fn may_list_both_ends(&self) -> bool {
        self.may_list && self.needs.depth == 0
    }

    /// The same plan, with the estimate of the walks from both ends if the options have their forecast.
    fn priced_in_lists(mut self) -> Self {
        if let Some(&ListForecast { seconds, bytes, positions }) =
            self.context.options.extra().filter(|_| self.may_list_both_ends())
        {
            let (seconds, memory) =
                (seconds / self.context.threads as f64, bytes + self.context.overhead() as f64);
            self.estimate = Demand { positions, memory, disk: 0.0, seconds };
            self.forecast.winning_share = self
                .forecast
                .winning_share
                .min(LISTED_WINNING * positions / self.forecast.reachable.iter().sum::<f64>());
        }
        self
    }

    /// The same job by the other method that a GPU has, if the options leave the method open and that one fits.
    /// A double check must keep its two routes apart.
    pub(in crate::enumerate) fn by_other_method(&self, problem: &Problem, context: &Context) -> Option<Self> {
        let is_open = context.options.method == Method::Auto
            && context.options.canonicalize.is_none()
            && !context.options.double_check;
        let method = if self.method == Method::Hash { Method::Bitmap } else { Method::Hash };
        let plan = || {
            Self::new(
                problem,
                self.needs.allowing_blocks(context),
                &context.changed(|options| options.method = method),
            )
        };
        is_open.then(plan)?.ok().filter(|plan| plan.require_room().is_ok())
    }

    /// Compares work, not time, so that the choice and so the checkpoints do not depend on the threads.
    fn beats(&self, hash: &Self) -> bool {
        match [self, hash].map(|plan| plan.require_memory().is_ok()) {
            [true, true] => self.work.iter().sum::<f64>() < hash.work.iter().sum(),
            // If one does not fit, take the one that needs less, so that any refusal names the smaller figure.
            _ => self.least_memory.max(LEVEL_BYTES) < hash.least_memory,
        }
    }

    fn require_memory(&self) -> Result<()> {
        if self.backend == Backend::Gpu {
            return self.require_memory_for_gpu();
        }
        let purpose = match self.least_memory > LEVEL_BYTES {
            true if self.cut.is_some() => "for the bitmap method on this board",
            true => "for the lists of this job's pages",
            false => "to work in",
        };
        self.context.admit(self.least_memory.max(LEVEL_BYTES), purpose)
    }

    fn require_memory_for_gpu(&self) -> Result<()> {
        let bytes = Limits::least_host(self.least_memory.max(LEVEL_BYTES));
        self.context.admit(bytes, "for a GPU's driver and buffers")
    }

    /// Adds a caller's work on the levels to the estimate: seconds on one thread and on all, and bytes that can be
    /// spilled.
    pub fn add_work(&mut self, (serial, parallel): (f64, f64), bytes: f64) {
        let memory = self.estimate.memory + bytes;
        self.estimate.seconds += serial + parallel / self.context.threads as f64;
        self.estimate.memory = memory.min(self.context.memory as f64);
        self.estimate.disk += memory - self.estimate.memory;
    }

    /// How many linear programs to spend on pagodas, so that they take one part in so many of the job's processor time.
    pub(in crate::enumerate) fn linear_programs(&self, problem: &Problem, parts: f64) -> usize {
        // One takes about 100 ns times the square of the jumps, and `work` is in nanoseconds.
        let program = 100.0 * (problem.board().jumps().len() as f64).powi(2);
        match Overrides::of(&self.context)
            .pagodas
            .unwrap_or((self.work.iter().sum::<f64>() / parts / program) as usize)
        {
            ..8 => 0,
            programs => programs.min(100),
        }
    }

    /// Whether a proof has answered the question, so that nothing is enumerated.
    pub fn is_settled(&self) -> bool {
        (self.needs.winning || self.needs.solutions) && self.finishes.is_empty() && self.needs.depth == 0
    }

    /// Refuses a job that is not expected to fit.
    pub fn require_room(&self) -> Result<()> {
        self.require_disk(machine::available_disk(&session::spill_folder(&self.context)))?;
        self.require_memory()
    }

    /// What the work folder already holds counts as free: it is part of the peak, or will be deleted to make way.
    fn require_disk(&self, free: Option<u64>) -> Result<()> {
        let context = &self.context;
        let Demand { positions, disk, seconds, .. } = self.estimate;
        let (folder, disk) =
            (session::spill_folder(context), (disk * self.share_left.unwrap_or(1.0)).round());
        let stored =
            context.options.work_dir.as_ref().map_or(0, |path| Folder::join(path, "").stored_bytes());
        match free.filter(|free| !context.options.force && disk > (free + stored) as f64) {
            None => Ok(()),
            Some(free) => {
                let (disk, time, folder, free) =
                    (size(disk), duration(seconds), folder.display(), size(free as f64));
                let message = format!(
                    "this job cannot fit: about {positions:.0e} positions would need {disk} of disk and {time}, and \
                     {folder} has {free} free"
                );
                Err(Error::cannot_fit(message)
                    .or(Remedy::give(Setting::Depth, "to list only the first levels"))
                    .or(Remedy::give(Setting::WorkDir, "on a larger disk"))
                    .or(Remedy::give(Setting::Force, "to go ahead")))
            }
        }
    }
}

/// Whether the finish is the start's complement. Then the winning set is its own mirror image: a position can
/// reach the finish exactly when its complement can be reached from the start.
pub(in crate::enumerate) fn is_complement(problem: &Problem) -> bool {
    problem.finishes() == [problem.start().complement().bits()]
}

/// The back end and the method that the options ask for or imply.
fn requested(context: &Context) -> Result<(Backend, Method)> {
    let implies_gpu = [
        (Setting::Canonicalize, context.options.canonicalize.is_some()),
        (Setting::Device, context.options.device.is_some()),
    ];
    let backend = match (implies_gpu.into_iter().find(|(_, given)| *given), context.options.backend) {
        (Some((setting, _)), Backend::Cpu) => {
            let error = Error::input("the CPU is asked for, but another option is for the GPU");
            return Err(error.or(Remedy::Drop(setting)).or(Remedy::Drop(Setting::Backend)));
        }
        (Some(_), _) => Backend::Gpu,
        (None, backend) => backend,
    };
    match (context.options.canonicalize, context.options.method) {
        (_, Method::Sort) if backend == Backend::Gpu => {
            Err(Error::input("the sort method runs only on the CPU")
                .or("leave out the GPU's options")
                .or(Remedy::set(Setting::Method, "hash")))
        }
        (_, Method::Sort) => Ok((Backend::Cpu, Method::Sort)),
        (Some(_), Method::Bitmap) => {
            Err(Error::input("only the hash method has a choice of where to canonicalize")
                .or(Remedy::Drop(Setting::Canonicalize))
                .or(Remedy::set(Setting::Method, "hash")))
        }
        (Some(_), _) => Ok((backend, Method::Hash)),
        (None, method) => Ok((backend, method)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::enumerate::{Column, levels, plan_levels};
    use crate::runtime::Options;

    #[test]
    fn a_job_needs_its_forecast_of_disk_less_what_it_has_written() {
        let problem = Problem::named("cross:1,2,2,2").unwrap();
        // A run that stops early has its widest level last.
        for (columns, depth) in
            [(&[Column::Paths], None), (&[Column::Winning], None), (&[Column::Paths], Some(8))]
        {
            let folder = tempfile::tempdir().unwrap();
            let options = Options {
                work_dir: Some(folder.path().into()),
                method: Method::Hash,
                depth,
                ..Options::default()
            };
            let context = Context::new(&options).unwrap();
            let plan = || plan_levels(&problem, columns, &context).unwrap();
            let (peak, stored) =
                (plan().estimate.disk as u64, || Folder::join(folder.path(), "").stored_bytes());
            assert!(plan().require_disk(Some(peak / 2)).is_err());
            assert!(
                Plan { context: context.changed(|options| options.force = true), ..plan() }
                    .require_disk(Some(0))
                    .is_ok()
            );
            levels(&problem, columns, &context).unwrap();
            assert!(stored() > 0 && plan().require_disk(Some(0)).is_ok(), "{columns:?}");
        }
    }
}
