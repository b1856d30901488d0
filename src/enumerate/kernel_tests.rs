//! Gives every kernel its test on boards of every shape, without a run.

use super::bitmap::{self, Cut};
use super::hash;
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::gpu::{self, Adapter, CHECKSUM, Gpu, Kernel, Limits, Record, Settings, Tuning};
use crate::runtime::{Context, Options};

/// Boards whose keys take one to four words on a card. The first two suit the bitmap method: Wiegleb's has wide
/// blocks, and symmetries that keep the sides and that exchange them.
const BOARDS: [&str; 5] = ["wiegleb", "triangle:6", "rectangle:8x8", "hexagon:6", "rectangle:11x11"];
/// The host memory that the tests may take, the driver's included.
const MEMORY: u64 = 1 << 30;

/// The outcome of one kernel's test on one adapter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelTest {
    /// The adapter's name.
    pub device: String,
    /// The kernel's name.
    pub kernel: &'static str,
    /// The first field in which it differs from its twin on the host, with both values; `None` if it passed.
    pub difference: Option<String>,
}

pub(crate) fn kernels() -> impl Iterator<Item = Kernel> {
    [CHECKSUM].into_iter().chain(bitmap::card::kernels::ALL).chain(hash::gpu::kernels::ALL)
}

/// Runs every kernel against its twin on the host, on [`Options::device`] or else on every adapter that is available.
/// A kernel that fails does not keep the others from being tested.
///
/// ```no_run
/// for test in pegcount::test_kernels(&pegcount::Options::default())? {
///     assert_eq!(test.difference, None, "{} on {}", test.kernel, test.device);
/// }
/// # Ok::<(), pegcount::Error>(())
/// ```
pub fn test_kernels(options: &Options) -> Result<Vec<KernelTest>> {
    let (context, best) = (&Context::unchecked(options)?, gpu::choose(options.device.as_deref(), (0, 1))?.0);
    let is_chosen = |adapter: &&Adapter| match context.options.device {
        Some(_) => std::ptr::eq(*adapter, best),
        None => adapter.withheld.is_none(),
    };
    let tests = gpu::adapters().iter().filter(is_chosen).map(|adapter| test_on(adapter, &BOARDS, context));
    Ok(tests.collect::<Result<Vec<_>>>()?.concat())
}

pub(super) fn test_on(
    adapter: &'static Adapter,
    boards: &[&str],
    context: &Context,
) -> Result<Vec<KernelTest>> {
    // A fresh record, so that two cards of one name are each given every test.
    let record: &Record = Box::leak(Box::default());
    let (tuning, device) =
        (Tuning { private_record: Some(record), ..Tuning::of(context) }, &adapter.info.name);
    for problem in boards.iter().map(|board| Problem::named(board)) {
        let problem = &problem?;
        loop {
            let (limits, deadline) = (Limits::new(adapter, None, 1, MEMORY)?, context.deadline.clone());
            let gpu =
                &Gpu::open(adapter, Settings { limits, tuning, timed: false, deadline, progress: None })?;
            match test_board(gpu, problem) {
                // The device was lost, so try again. A kernel whose test loses it twice has failed, and is then
                // skipped.
                Err(Error::Gpu(_)) if gpu.stream().is_lost_in_test() => {}
                outcome => break outcome?,
            }
        }
    }
    let outcome = |Kernel { name, .. }| KernelTest {
        device: device.clone(),
        kernel: name,
        difference: record.difference(device, name),
    };
    Ok(kernels().map(outcome).collect())
}

fn test_board(gpu: &Gpu, problem: &Problem) -> Result<()> {
    if !gpu.stream().checksum_passes()? {
        gpu.stream().do_without_checksums();
    }
    let cut = Cut::find(problem, &problem.start_symmetries()).ok();
    let level = cut.map(|cut| bitmap::test_kernels(gpu, problem, cut)).transpose()?;
    match problem.board().hole_count() {
        ..=64 => hash::test_kernels::<u64>(gpu, problem, level.as_ref()),
        _ => hash::test_kernels::<u128>(gpu, problem, None),
    }
}
