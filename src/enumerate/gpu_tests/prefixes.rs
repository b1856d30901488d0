//! A card whose shards have a shorter prefix than the CPU's.

use super::*;

fn with_shards(job: Job, backend: Backend, shards: f64) -> Options {
    let options = job.options(backend, Tuning::default());
    let overrides = Overrides { gpu_shards: Some(shards), ..options.extra_or_default() };
    options.with(overrides)
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_short_prefix_changes_no_figure() {
    for (job, shards) in JOBS.into_iter().flat_map(|job| [(job, 0.0), (job, 8.0)]) {
        let (run, notes) = job.with(with_shards(job, Backend::Gpu, shards));
        assert!(run.is_ok() && notes.is_empty(), "{job:?} {shards} {run:?} {notes}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn levels_that_were_divided_for_one_back_end_are_resumed_and_joined_on_the_other() {
    for job in [HashLevels, BitmapCount] {
        for backends in [[Backend::Gpu, Backend::Cpu], [Backend::Cpu, Backend::Gpu]] {
            let folder = tempfile::tempdir().unwrap();
            let [first, second] = backends.map(|backend| {
                let options =
                    Options { work_dir: Some(folder.path().into()), ..with_shards(job, backend, 2.0) };
                job.with(options).0.unwrap()
            });
            assert!(first.resumed_at.is_none() && second.resumed_at.is_some(), "{job:?} {second:?}");
            assert!(second.retried.is_none(), "{job:?} {second:?}");
        }
    }
}
