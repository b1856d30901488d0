//! Cards that are small, that refuse memory, and that are lost.

use super::*;
use crate::gpu::DeviceFault;

#[test]
#[ignore = "needs a GPU adapter"]
fn tiny_tables_batches_and_cards_change_no_figure() {
    for job in JOBS {
        for (piece, resident, cramped) in [
            (16 << 10, 0, false),
            (16 << 10, 160 << 10, true),
            (16 << 10, 1 << 30, false),
            (1 << 20, 1 << 30, true),
        ] {
            job.passes(Tuning { piece: Some(piece), resident: Some(resident), cramped, ..Tuning::default() });
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_workgroups_of_a_card_change_no_figure() {
    for job in JOBS {
        job.passes(Tuning { wide: true, ..Tuning::default() });
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn spurious_exchange_failures_and_refused_allocations_are_survived() {
    let refusing = faulty(Faults { refuse_above: Some(128 << 10), ..Faults::default() });
    let refusing = Tuning { piece: Some(1 << 20), ..refusing };
    for (job, tuning) in [
        (HashLevels, in_kernel("hash_expand", "FAIL_SPURIOUSLY")),
        (HostLevels, in_kernel("hash_expand", "FAIL_SPURIOUSLY")),
        (HashLevels, in_kernel("hash_unique", "FAIL_SPURIOUSLY")),
        (HashLevels, refusing),
        (BitmapLevels, refusing),
    ] {
        job.passes(tuning);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_card_with_less_memory_than_it_seemed_to_have_streams() {
    for (job, piece, capacity) in [(HashLevels, 64 << 10, 900 << 10), (BitmapLevels, 16 << 10, 330 << 10)] {
        let downloaded = |capacity: Option<u64>| {
            let tuning = Tuning { piece: Some(piece), ..faulty(Faults { capacity, ..Faults::default() }) };
            let run = job.on(Backend::Gpu, tuning).0.unwrap();
            assert!(run.backend == Backend::Gpu && run.on_host.is_empty(), "{run:?}");
            run.profile.unwrap().device.downloaded_bytes
        };
        assert!(downloaded(Some(capacity)) > downloaded(None), "{job:?}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_route_recovers_from_one_lost_device_at_any_point() {
    for job in JOBS {
        let last = job.passes(Tuning::default()).profile.unwrap().device.submissions;
        for (device_fault, at, words) in [
            (DeviceFault::Destroyed, 1, "failed ("),
            (DeviceFault::Destroyed, last / 2, "failed ("),
            (DeviceFault::PollPanics, last / 3, "was lost"),
            (DeviceFault::Hangs, last - 5, "no answer"),
        ] {
            let tuning = || faulty(Faults { device_fault: Some((device_fault, at)), ..Faults::default() });
            let (run, notes) = job.on(Backend::Gpu, Tuning { lasting: false, ..tuning() });
            let Run { backend, retried, on_host, .. } = run.unwrap();
            assert!(retried.unwrap().contains(words) && notes.contains("once more"), "{job:?} {at} {notes}");
            assert!(backend == Backend::Gpu && on_host.is_empty(), "{job:?} {at} {notes}");
            if at == 1 || at == last - 5 {
                let error = job.on(Backend::Gpu, tuning()).0.unwrap_err().to_string();
                assert!(
                    error.contains(if at == 1 { "checksum fails its test" } else { words }),
                    "{job:?} {error}"
                );
                assert!(at == 1 || error.contains("gpu_memory"), "{job:?} {error}");
            }
        }
    }
}
