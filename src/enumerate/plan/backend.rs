//! Decides whether a plan runs on a GPU. `auto` takes one only if it has just proved faster.

use super::Plan;
use crate::cluster::Team;
use crate::enumerate::Overrides;
use crate::error::Result;
use crate::gpu::{self, Adapter, Limits};
use crate::runtime::{Backend, Context, machine};
use crate::units::duration;

/// Loading a driver and compiling the shaders takes 0.14 s on an H100, and 0.6 s more the first time. A job that
/// the CPU would finish in less than this many seconds cannot win that back.
const REPAYS_START_UP: f64 = 1.0;
/// The shares of the job that the trials take. The second is held only if the first is close.
const TRIALS: [f64; 2] = [0.005, 0.05];
/// No trial should take the CPU longer than this many seconds.
const LONGEST_TRIAL: f64 = 2.0;
/// A GPU is hopeless if it takes the first number times as long as the CPU, and more seconds than the second
/// number, which its latency could explain.
const HOPELESS: (f64, f64) = (4.0, 0.1);
/// The first trial also decides if the CPU takes the first number times as long as the GPU, and more seconds than
/// the second number, which noise could explain.
const DECISIVE: (f64, f64) = (4.0, 0.01);
/// A GPU must need under this share of the CPU's time. One timing cannot tell a smaller gain from noise.
const CLEAR_WIN: f64 = 0.8;

/// An adapter, and how many ranks share it.
pub(crate) type AdapterShare = (&'static Adapter, usize);

pub(crate) struct Choice {
    pub adapter: Option<AdapterShare>,
    /// Why `auto` chose so.
    pub reason: Option<String>,
}

impl Plan {
    /// Chooses the back end. `time` runs a trial: it takes the adapter, whether to use it or the CPU, and how many
    /// jumps deep to walk, and gives the seconds of the last level.
    pub(in crate::enumerate) fn choose(
        &self,
        context: &Context,
        mut time: impl FnMut(AdapterShare, bool, usize) -> Result<f64>,
    ) -> Result<Choice> {
        let ranks = Team::current().on_machine();
        let on_cpu = |reason: &str| Ok(Choice { adapter: None, reason: Some(reason.into()) });
        match self.backend {
            Backend::Cpu => return Ok(Choice { adapter: None, reason: None }),
            Backend::Gpu => {
                return Ok(Choice {
                    adapter: Some(gpu::choose(context.options.device.as_deref(), ranks)?),
                    reason: None,
                });
            }
            Backend::Auto if self.cut.is_some() && Team::current().size() > 1 => {
                return on_cpu("across ranks the bitmap method runs only on the CPU");
            }
            Backend::Auto => {}
        }
        // A small job loads no driver.
        let is_short = self.estimate.seconds < REPAYS_START_UP && !Overrides::of(context).tries_any;
        let found = match self.require_memory_for_gpu() {
            Ok(()) if Overrides::of(context).tries_any => gpu::choose(None, ranks).ok(),
            _ if is_short => return on_cpu("too short a job for a GPU"),
            Err(_) => return on_cpu("too little memory for a GPU's driver"),
            Ok(()) if machine::address_limit().is_some() => {
                return on_cpu("a GPU's driver would not keep to `ulimit`");
            }
            Ok(()) => gpu::hardware(ranks),
        };
        let Some(adapter) = found else { return on_cpu("no hardware GPU is available") };
        let depths = TRIALS
            .map(|share| self.depth_of(share.min(share / TRIALS[1] * LONGEST_TRIAL / self.estimate.seconds)));
        let (is_faster, reason) = race(&adapter.0.info.name, depths, |on_gpu, depth| {
            let seconds = time(adapter, on_gpu, depth)?;
            Ok(Overrides::of(context).trial_seconds.map_or(seconds, |injected| injected[usize::from(on_gpu)]))
        });
        Ok(Choice { adapter: is_faster.then_some(adapter), reason: Some(reason) })
    }

    /// What the plan may take of an adapter.
    pub(in crate::enumerate) fn limits(
        &self,
        context: &Context,
        (adapter, sharing): AdapterShare,
    ) -> Result<Limits> {
        Limits::new(adapter, context.options.gpu_memory, sharing, self.context.level_bytes())
    }

    /// The deepest level, past the first, that the walk reaches within that share of its work.
    fn depth_of(&self, share: f64) -> usize {
        let (mut left, mut levels) = (share * self.work.iter().sum::<f64>(), self.work.iter());
        let over = levels.position(|work| {
            left -= work;
            left < 0.0
        });
        over.unwrap_or(self.work.len()).max(2) - 1
    }
}

/// Whether the GPU of that name wins its trials, and the evidence. `time` takes whether to use it, and a depth.
fn race(name: &str, depths: [usize; 2], mut time: impl FnMut(bool, usize) -> Result<f64>) -> (bool, String) {
    // The card is set up first. Its memory is then allocated while the CPU has its turn.
    let timed = time(true, 0).and_then(|_| {
        let mut both = |depth: usize| Result::<_>::Ok((time(false, depth)?, time(true, depth)?));
        let (cpu, gpu) = both(depths[0])?;
        let is_settled = gpu > (HOPELESS.0 * cpu).max(HOPELESS.1) || cpu > (DECISIVE.0 * gpu).max(DECISIVE.1);
        if is_settled { Ok((cpu, gpu)) } else { both(depths[1]) }
    });
    match timed {
        Ok((cpu, gpu)) => {
            let times =
                format!("a trial level took {} on {name} and {} on the CPU", duration(gpu), duration(cpu));
            (gpu < CLEAR_WIN * cpu, times)
        }
        Err(error) => (false, format!("the trial of {name} failed: {}", error.message().cause())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    /// The verdict, and how many trials it took, given the CPU's and the GPU's seconds at each depth.
    fn raced(seconds: [[f64; 2]; 2]) -> ((bool, String), usize) {
        let mut trials = 0;
        let verdict = race("Card", [1, 2], |on_gpu, depth| {
            trials += usize::from(depth > 0);
            Ok(seconds[depth.saturating_sub(1)][usize::from(on_gpu)])
        });
        (verdict, trials)
    }

    #[test]
    fn a_gpu_is_taken_only_on_a_clear_win_at_the_larger_level() {
        let evidence = "a trial level took 20 ms on Card and 500 ms on the CPU".to_owned();
        assert_eq!(raced([[0.001, 0.009], [0.5, 0.02]]), ((true, evidence), 4));
        for gpu in [0.45, 0.5, 3.0] {
            assert!(!raced([[0.05, 0.02], [0.5, gpu]]).0.0, "{gpu}");
        }
    }

    #[test]
    fn a_gpu_that_wins_by_far_is_spared_the_larger_level_unless_the_times_are_noise() {
        for (first, expected) in [([0.05, 0.005], 2), ([0.005, 0.0005], 4)] {
            let ((is_taken, _), trials) = raced([first, [0.5, 0.02]]);
            assert!(is_taken && trials == expected, "{first:?}");
        }
    }

    #[test]
    fn a_hopeless_or_failing_gpu_is_dropped_early() {
        let ((is_taken, reason), trials) = raced([[0.05, 1.0], [0.5, 0.01]]);
        assert!(!is_taken && trials == 2 && reason.contains("1.0 s on Card"), "{reason}");
        let (is_taken, reason) =
            race("Card", [0, 1], |on_gpu, _| if on_gpu { Err(Error::gpu("lost")) } else { Ok(1.0) });
        assert!(!is_taken && reason.ends_with("failed: lost"), "{reason}");
    }
}
