//! How `auto` chooses a back end, tested with injected timings.

use super::*;

#[test]
#[ignore = "needs a GPU adapter"]
fn auto_takes_the_back_end_that_its_trial_found_faster_and_builds_the_tables_once() {
    for job in [HashLevels, BitmapCount] {
        for (seconds, backend, evidence) in
            [([0.5, 0.2], Backend::Gpu, "200 ms on"), ([0.5, 0.6], Backend::Cpu, "600 ms on")]
        {
            let overrides =
                Overrides { tries_any: true, trial_seconds: Some(seconds), ..Overrides::default() };
            let run = job.with(job.options(Backend::Auto, Tuning::default()).with(overrides)).0.unwrap();
            assert!(run.backend == backend && run.reason.as_ref().unwrap().contains(evidence), "{run:?}");
            let profile = run.profile.unwrap();
            assert!(
                profile.table_builds == 1 && profile.stages.0.iter().any(|stage| stage.0 == "trial"),
                "{profile:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_run_goes_on_with_the_device_of_its_trial_and_tests_no_kernel_again() {
    let tests = |backend: Backend| {
        let device = BitmapLevels.on(backend, Tuning::default()).0.unwrap().profile.unwrap().device;
        // No trial takes fingerprints.
        device.kernels["bitmap_fingerprint"].dispatches
    };
    assert_eq!(tests(Backend::Auto), tests(Backend::Gpu));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn auto_stays_on_a_card_that_has_a_route_left() {
    let miscounts = || in_kernel("hash_tally", "MISCOUNT");
    let garbled = faulty(Faults { edit: Some(("hash_tally", "fn is_less", "fn")), ..Faults::default() });
    for (job, tuning) in [(HashLevels, miscounts()), (BitmapCount, miscounts()), (HashLevels, garbled)] {
        let (run, notes) = job.on(Backend::Auto, tuning);
        let Run { backend, on_host, retried, .. } = run.unwrap();
        assert_eq!(
            (backend, on_host, retried, notes.lines().count()),
            (Backend::Gpu, vec!["hash_tally"], None, 1)
        );
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn auto_takes_the_cpu_when_no_route_is_left_or_a_check_fails() {
    let last =
        BitmapCount.on(Backend::Auto, Tuning::default()).0.unwrap().profile.unwrap().device.submissions;
    for (tuning, reason) in [
        (in_kernel("bitmap_jump", "LOSE_SOME"), "bitmap_jump fails its test"),
        (hidden("bitmap_jump", "LOSE_SOME", 0), "move check"),
        (hidden("hash_join", "MISCOUNT", last / 2), "the GPU failed"),
    ] {
        let run = BitmapCount.on(Backend::Auto, tuning).0.unwrap();
        assert!(run.backend == Backend::Cpu && run.reason.as_ref().unwrap().contains(reason), "{run:?}");
    }
}
