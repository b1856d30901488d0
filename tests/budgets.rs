//! A budget is refused at once or kept, and a forecast is good to a factor of three.
#![cfg(feature = "cli")]

mod common;

use common::tables::{SETS, assert_levels};
use common::{json, pegcount, stdout};

const SCATTERED: &str = "rectangle:11x11 --lattice diagonal --pegs e5,f5,g5,e6,f6,g6,e7,f7,g7,d5,d6,d7,h6";

#[test]
fn a_small_budget_spills_and_changes_no_figure() {
    assert_levels(
        "english-d4-to-d4",
        "english --finish d4 --method hash --columns all --memory 32M --threads 2",
    );
    assert_levels(
        "english-d4-to-d4",
        &format!(
            "english --finish d4 --method bitmap --no-symmetry --columns {SETS} --memory 24M --threads 2"
        ),
    );
    assert_eq!(json("count english --finish d4 --memory 24M --threads 2")["solutions"], "40861647040079968");
}

/// The peak of a run's resident memory, in MiB. Its spill files must be gone afterwards.
#[cfg(target_os = "linux")]
#[expect(clippy::zombie_processes, reason = "wait4 reaps the child, and tells its peak memory")]
fn peak(job: &str) -> f64 {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pegcount"));
    command.args(job.split(' ')).args(["--backend", "cpu", "--threads", "2"]).env("TMPDIR", folder.path());
    let child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    assert!(
        unsafe { libc::wait4(child.id() as i32, &mut status, 0, &mut usage) } > 0 && status == 0,
        "{job}"
    );
    assert!(std::fs::read_dir(folder.path()).unwrap().next().is_none());
    usage.ru_maxrss as f64 / 1024.0
}

#[cfg(target_os = "linux")]
#[test]
fn the_resident_size_keeps_to_the_budget_and_spill_files_vanish() {
    // A test build and MPI's libraries take more than the 8 MiB that are allowed for the program.
    let program = (peak("levels triangle:3") - 8.0).max(0.0);
    for (job, budget) in [
        ("levels english --method hash --columns all", 64),
        ("levels english --vacate c1 --columns winning", 32),
        ("levels french --method bitmap", 24),
        ("levels english --vacate c2 --depth 13 --columns paths --double-check", 300),
        ("levels rectangle:9x9 --depth 10", 32),
        (&format!("levels {SCATTERED} --columns all"), 24),
        ("export english --level 12", 40),
        ("solve french --vacate c1 --finish e1 --shortest --time-limit 8", 48),
        ("levels rectangle:9x9 --by-moves --depth 7", 32),
    ] {
        let peak = peak(&format!("{job} --memory {budget}M")) - program;
        assert!(peak < 1.15 * f64::from(budget), "{job}: {peak} MiB");
    }
}

#[test]
fn a_budget_is_refused_at_once_with_a_minimum_that_will_do() {
    for job in ["levels diamond --method bitmap --depth 16", "levels english --threads 9"] {
        let refusal = pegcount(&format!("{job} --memory 26M")).assert().failure();
        let message = String::from_utf8_lossy(&refusal.get_output().stderr).into_owned();
        let least = message.split("--memory ").nth(1).unwrap().trim();
        assert_eq!(stdout(&format!("{job} --memory {least}")), stdout(job), "{message}");
    }
}

#[test]
fn a_budget_with_which_the_first_release_finished_is_not_refused() {
    for (job, budget) in [("diamond --depth 13", "26M"), ("wiegleb --depth 12", "62M")] {
        let job = format!("levels {job} --method bitmap --threads 2");
        assert_eq!(stdout(&format!("{job} --memory {budget}")), stdout(&job));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_forecast_of_memory_is_within_a_factor_of_three() {
    for job in [
        "count english --vacate c3 --finish c3",
        "count english --vacate d1 --finish d1 --shortest --method bitmap",
        "export english --level 12",
        "levels cross:1,2,2,2 --by-moves",
        "levels rectangle:9x9 --depth 10",
    ] {
        let plan = json(&format!("{job} --dry-run --threads 2"));
        let ratio = plan["plan"]["memory_bytes"].as_f64().unwrap() / f64::from(1 << 20) / peak(job);
        assert!((1.0 / 3.0..3.0).contains(&ratio), "{job}: {ratio}");
    }
}

#[test]
fn the_forecast_of_positions_is_within_a_factor_of_three() {
    for (board, positions) in [
        ("english", 187_636_299.0),
        ("french", 2_993_979_754.0),
        ("diamond", 25.2e9),
        ("triangle:6", 291_987.0),
        ("4x15:PPPPPHPPPPPHOOOOPPPPPHPPPPPHOOOOPPPPPHPPPPPHOOOOPPPPPHPPPPPH", 3_748_096.0),
        (SCATTERED, 2_754_710.0),
    ] {
        let forecast: f64 = json(&format!("levels {board} --dry-run"))["plan"]["positions"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap();
        assert!((1.0 / 3.0..3.0).contains(&(forecast / positions)), "{board}: {forecast}");
    }
}

#[test]
fn a_wide_board_is_judged_by_its_growth() {
    assert_eq!(json("levels rectangle:11x11 --depth 4")["levels"][1]["positions"], "4");
    assert_eq!(json("count rectangle:11x11 --pegs e5,e6,f7")["solutions"], "2");
}
