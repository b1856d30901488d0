//! A kernel that fails its test.

use super::*;
use crate::enumerate::kernels;

/// The kernels without which that method cannot run on a card.
fn is_essential(kernel: &str, method: Method) -> bool {
    let essential = match method {
        Method::Bitmap => ["bitmap_jump", "bitmap_transpose", "bitmap_copy"],
        _ => ["hash_expand", "hash_sift", "hash_pack"],
    };
    kernel == "checksum" || essential.contains(&kernel)
}

#[test]
#[ignore = "needs a GPU adapter"]
fn with_any_kernel_broken_a_method_goes_round_it_or_says_that_it_cannot() {
    let used = JOBS.map(|job| job.passes(Tuning::default()).profile.unwrap().device.kernels);
    for kernel in kernels() {
        assert!(used.iter().any(|used| used.contains_key(kernel.name)), "{}", kernel.name);
        for (job, _) in JOBS.into_iter().zip(&used).filter(|(_, used)| used.contains_key(kernel.name)) {
            let options = job.options(Backend::Gpu, in_kernel(kernel.name, kernel.fault));
            let (is_essential, (run, notes)) = (is_essential(kernel.name, options.method), job.with(options));
            let failure = format!("{} fails its test", kernel.name);
            assert!(notes.starts_with(&failure) && notes.lines().count() == 1, "{job:?} {notes}");
            match run {
                Err(error) => {
                    assert!(is_essential && error.to_string().contains(&failure), "{job:?} {error}")
                }
                Ok(run) => {
                    assert!(
                        !is_essential && run.backend == Backend::Gpu && run.retried.is_none(),
                        "{job:?} {run:?}"
                    );
                    assert_eq!(run.on_host, [kernel.name]);
                }
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_job_whose_method_is_left_open_goes_on_by_the_other_method() {
    for (job, kernel, switch, method) in [
        (HashLevels, "hash_pack", "MISCOUNT", Method::Bitmap),
        (BitmapCount, "hash_expand", "LOSE_SOME", Method::Bitmap),
        (BitmapLevels, "hash_sift", "MISCOUNT", Method::Bitmap),
    ] {
        let options =
            Options { method: Method::Auto, ..job.options(Backend::Gpu, in_kernel(kernel, switch)) };
        let run = job.with(options).0.unwrap();
        assert_eq!((run.backend, run.method, run.on_host), (Backend::Gpu, method, vec![kernel]), "{job:?}");
    }
    // Only a job that would take its threads a while is given to the bitmap method first.
    let (problem, tuning) = (Problem::named("english").unwrap(), in_kernel("bitmap_jump", "LOSE_SOME"));
    let ask = |backend: Backend| {
        levels(
            &problem,
            &[Column::Positions],
            &Options { backend, depth: Some(11), threads: Some(2), ..Options::default() }.with(tuning),
        )
    };
    let (on_cpu, on_gpu) = (ask(Backend::Cpu).unwrap(), ask(Backend::Gpu).unwrap());
    assert_eq!(
        (on_cpu.run.method, on_gpu.run.method, on_gpu.run.backend),
        (Method::Bitmap, Method::Hash, Backend::Gpu)
    );
    assert_eq!(on_gpu.rows, on_cpu.rows);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_count_sums_in_the_blocks_or_with_a_work_folder_by_the_hosts_pipeline() {
    let folder = tempfile::tempdir().unwrap();
    for work_dir in [None, Some(folder.path().to_owned())] {
        let expansions = |work_dir| {
            let options = BitmapCount.options(Backend::Gpu, in_kernel("hash_tally", "MISCOUNT"));
            BitmapCount.with(Options { work_dir, ..options }).0.unwrap().profile.unwrap().device.kernels["hash_expand"].dispatches
        };
        // The kernel's tests take three or four dispatches, and a walk to the middle has ten steps.
        assert_eq!(expansions(work_dir.clone()) >= 10, work_dir.is_some());
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_kernel_that_fails_in_one_use_still_serves_in_another() {
    for (job, edit) in [
        (HashLevels, ("hash_expand", "if precedes(other, least) { least = other; }", "")),
        (HashCount, ("hash_sift", ">= 0x80000000u", ">= 0xfffffffeu")),
    ] {
        let run = job.on(Backend::Gpu, faulty(Faults { edit: Some(edit), ..Faults::default() })).0.unwrap();
        assert_eq!((run.backend, run.on_host), (Backend::Gpu, vec![edit.0]));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_kernel_that_does_not_compile_or_finish_is_done_without() {
    let garbled = faulty(Faults { edit: Some(("hash_tally", "fn is_less", "fn")), ..Faults::default() });
    for tuning in [garbled, in_kernel("hash_tally", "LEAVE_UNFINISHED")] {
        let run = BitmapCount.on(Backend::Gpu, tuning).0.unwrap();
        assert_eq!((run.backend, run.on_host), (Backend::Gpu, vec!["hash_tally"]));
    }
}
