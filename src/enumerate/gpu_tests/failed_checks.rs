//! A card whose kernels pass their tests, and that then fails a check.

use std::path::Path;

use super::*;
use crate::enumerate::Origin;

/// A job, a kernel, a fault in it, and the check that must catch it.
const FAULTS: [(Job, &str, &str, &str); 24] = [
    (HashLevels, "checksum", "MISCOUNT", "transfer check"),
    (HashLevels, "hash_expand", "LOSE_SOME", "conservation check"),
    (HostLevels, "hash_expand", "LOSE_SOME", "conservation check"),
    (HashLevels, "hash_expand", "STORE_TWICE", "uniqueness check"),
    (HashLevels, "hash_mark", "LOSE_SOME", "filter check"),
    (BitmapCount, "hash_mark_in_bitmap", "OVERLOOK", "filter check"),
    (HashLevels, "hash_sift", "MISCOUNT", "conservation check"),
    (HashLevels, "hash_sift", "LOSE_SOME", "conservation check"),
    (HashCount, "hash_sift", "LOSE_SOME", "filter check"),
    (HashCount, "hash_sift", "OVERLOOK", "filter check"),
    (HashLevels, "hash_audit", "OVERLOOK", "filter check"),
    (HashLevels, "hash_audit", "LOSE_SOME", "filter check"),
    (HashLevels, "hash_pack", "STORE_TWICE", "uniqueness check"),
    (HashCount, "hash_pack", "MISCOUNT", "conservation check"),
    (BitmapCount, "hash_join", "MISCOUNT", "join check"),
    (BitmapCount, "hash_join", "LOSE_SOME", "join check"),
    (BitmapLevels, "bitmap_jump", "LOSE_SOME", "move check"),
    (BitmapLevels, "bitmap_transpose", "LOSE_SOME", "check failed"),
    (BitmapLevels, "bitmap_copy", "LOSE_SOME", "check failed"),
    (BitmapLevels, "bitmap_mask", "OVERLOOK", "move check"),
    (BitmapLevels, "bitmap_sample", "MISCOUNT", "count check"),
    (BitmapLevels, "bitmap_sample", "LOSE_SOME", "move check"),
    (HashLevels, "hash_tally", "LOSE_SOME", "conservation check"),
    (BitmapLevels, "bitmap_count", "MISCOUNT", "count check"),
];

#[test]
#[ignore = "needs a GPU adapter"]
fn after_a_failed_check_nothing_is_taken_from_a_card_on_samples() {
    for (job, kernel, switch, check) in FAULTS {
        // The fault is transient, so a second try would have passed every sample.
        let (run, notes) = job.on(Backend::Gpu, Tuning { lasting: false, ..hidden(kernel, switch, 0) });
        assert!(
            notes.lines().next().unwrap_or_default().contains(check),
            "{job:?} {kernel} {switch} {notes}"
        );
        match (job, run) {
            (BitmapLevels | BitmapCount, run) => {
                let error = run.unwrap_err().to_string();
                assert!(error.contains("cannot run the bitmap method") && error.contains(check), "{error}");
            }
            (_, run) => assert!(run.unwrap().retried.unwrap().contains(check)),
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_host_checks_all_that_such_a_card_makes_in_later_questions_too() {
    let tuning = hidden("hash_mark", "LOSE_SOME", 0);
    assert!(HashLevels.on(Backend::Gpu, tuning).0.unwrap().retried.is_some());
    let sound = Tuning { faults: Faults::default(), ..tuning };
    let run = BitmapLevels
        .with(Options { method: Method::Auto, ..BitmapLevels.options(Backend::Gpu, sound) })
        .0
        .unwrap();
    let kernels = Vec::from_iter(run.profile.unwrap().device.kernels.into_keys());
    assert_eq!(kernels, ["checksum", "clear", "hash_expand", "hash_pack", "hash_sift"]);
    assert!(BitmapLevels.on(Backend::Gpu, sound).0.is_err());
    assert_eq!(BitmapLevels.on(Backend::Auto, sound).0.unwrap().backend, Backend::Cpu);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_card_that_fails_the_hosts_checks_too_ends_the_run() {
    for (switch, words) in [("LOSE_SOME", "expansion check"), ("LEAVE_UNFINISHED", "did not finish")] {
        let error = HashLevels.on(Backend::Gpu, hidden("hash_expand", switch, 0)).0.unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn such_a_card_cannot_pass_off_a_level_that_conserves_its_paths() {
    let tuning = hidden("hash_mark", "LOSE_SOME", 0);
    HashLevels.on(Backend::Gpu, tuning).0.unwrap();
    // The counts of each tile go to its keys in reverse order.
    let edit = Some(("hash_pack", "plane + at]", "plane + select(at, count - 1u - at, word >= KEY_WORDS)]"));
    let faults = Faults { edit, hidden_until: Some(0), ..Faults::default() };
    let error = HashLevels.on(Backend::Gpu, Tuning { faults, ..tuning }).0.unwrap_err();
    assert!(error.to_string().contains("expansion check failed"), "{error}");
}

fn levels_in(folder: &Path) -> usize {
    folder
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "level"))
        .count()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn what_such_a_card_wrote_is_set_aside_and_what_the_cpu_wrote_is_kept() {
    let (folder, problem) = (tempfile::tempdir().unwrap(), Problem::named("triangle:6").unwrap());
    // Each run is as if in a new process.
    let ask = |backend: Backend, column: Column, depth: Option<usize>, tuning: Tuning| {
        let work_dir = Some(folder.path().to_owned());
        levels(&problem, &[column], &Options { work_dir, depth, ..BitmapLevels.options(backend, tuning) })
    };
    let sound = || faulty(Faults::default());
    ask(Backend::Cpu, Column::Fingerprint, Some(4), sound()).unwrap();
    let adapter = ask(Backend::Gpu, Column::Positions, Some(5), sound()).unwrap().run.adapter.unwrap();
    // The CPU's levels then owe something to the card as well.
    let resumed = ask(Backend::Cpu, Column::Positions, Some(8), sound()).unwrap().run;
    assert_eq!((resumed.backend, resumed.resumed_from), (Backend::Cpu, vec![Origin::Gpu(adapter)]));

    let error =
        ask(Backend::Gpu, Column::UpToSymmetry, None, hidden("bitmap_jump", "LOSE_SOME", 30)).unwrap_err();
    assert!(error.to_string().contains("check failed"), "{error}");
    assert_eq!((levels_in(folder.path()), levels_in(&folder.path().join("set-aside"))), (2, 4));

    let error = ask(Backend::Gpu, Column::Positions, None, sound()).unwrap_err();
    assert!(error.to_string().contains("set-aside"), "{error}");
    for (column, resumed_from) in [
        (Column::Positions, vec![]),
        (Column::UpToSymmetry, vec![]),
        (Column::Fingerprint, vec![Origin::Cpu]),
    ] {
        assert_eq!(ask(Backend::Cpu, column, None, sound()).unwrap().run.resumed_from, resumed_from);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_failed_trial_or_double_check_sets_the_cards_checkpoints_aside_too() {
    for (backend, double_check, tuning) in [
        (Backend::Auto, false, hidden("bitmap_jump", "LOSE_SOME", 0)),
        // Only another method can show that this sum is wrong.
        (Backend::Gpu, true, hidden("bitmap_fingerprint", "MISCOUNT", 0)),
    ] {
        let (folder, problem) = (tempfile::tempdir().unwrap(), Problem::named("triangle:6").unwrap());
        let options = |backend, tuning| Options {
            work_dir: Some(folder.path().to_owned()),
            ..BitmapLevels.options(backend, tuning)
        };
        let ask = |options: Options| levels(&problem, &[Column::Fingerprint], &options);
        ask(Options { depth: Some(5), ..options(Backend::Gpu, Tuning::default()) }).unwrap();
        match ask(Options { double_check, ..options(backend, tuning) }) {
            Ok(levels) => assert!(!double_check && levels.run.resumed_at.is_none()),
            Err(error) => assert!(
                error.to_string().contains("double check failed") && levels_in(folder.path()) == 0,
                "{error}"
            ),
        }
        assert!(levels_in(&folder.path().join("set-aside")) >= 2);
    }
}
