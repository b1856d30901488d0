//! A budget is refused at once or kept, and a forecast is good to a factor of three.

use crate::common::tables::{SETS, assert_levels};
use crate::common::{json, pegcount, stdout};

const SCATTERED: &str = "rectangle:11x11 --lattice diagonal --pegs e5,f5,g5,e6,f6,g6,e7,f7,g7,d5,d6,d7,h6";

#[test]
#[ignore = "slow"]
fn a_small_budget_spills_and_changes_no_figure() {
    assert_levels(
        "english-d4-to-d4",
        "english --finish d4 --method hash --columns all --memory 32M --threads 2",
    );
    assert_levels(
        "english-d4-to-d4",
        &format!(
            "english --finish d4 --method bitmap --no-symmetry --columns {SETS} --memory 32M --threads 2"
        ),
    );
    assert_eq!(json("count english --finish d4 --memory 32M --threads 2")["solutions"], "40861647040079968");
}

/// The peak of a run's resident memory, in MiB. Its spill files must be gone afterwards.
#[cfg(target_os = "linux")]
fn peak(job: &str) -> f64 {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pegcount"));
    command.args(job.split(' ')).args(["--threads", "2"]).env("TMPDIR", folder.path());
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    // The peak that `wait4` gives counts this process too, so the child's own is read until it ends.
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
        peak = kib.unwrap_or(0.0f64).max(peak);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success() && peak > 0.0, "{job}");
    assert!(std::fs::read_dir(folder.path()).unwrap().next().is_none());
    peak / 1024.0
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn the_resident_size_keeps_to_the_budget_and_spill_files_vanish() {
    let folder = tempfile::tempdir().unwrap();
    let (tablebase, lines) = (folder.path().join("tablebase"), folder.path().join("lines"));
    std::fs::write(&lines, stdout("export --level 22")).unwrap();
    for (job, budget) in [
        ("levels english --method hash --columns all", 64),
        ("levels english --vacate c1 --columns winning", 32),
        ("levels french --method bitmap", 36),
        ("levels english --vacate c2 --depth 13 --columns paths --double-check", 300),
        ("levels rectangle:9x9 --depth 10", 32),
        (&format!("levels {SCATTERED} --columns all"), 32),
        ("export english --level 12", 48),
        ("solve french --vacate c1 --finish e1 --shortest --time-limit 8", 48),
        ("solve hexagon:5 --longest-sweep=last --time-limit 8", 32),
        ("levels rectangle:9x9 --by-moves --depth 7", 48),
        ("hint english --time-limit 1000", 32),
        (&format!("tablebase build english --finish d4 --output {}", tablebase.display()), 48),
    ] {
        let peak = peak(&format!("{job} --backend cpu --memory {budget}M"));
        assert!(peak <= f64::from(budget), "{job}: {peak} MiB");
    }
    for job in [
        "survivor 4x3 --count",
        &format!("tablebase probe {} --positions {}", tablebase.display(), lines.display()),
    ] {
        assert!(peak(&format!("{job} --memory 32M")) <= 32.0, "{job}");
    }
}

#[test]
#[ignore = "slow"]
fn the_survivors_count_is_the_same_when_it_spills() {
    let count = |options: &str| json(&format!("survivor 7x2 --count {options}"))["solutions"].clone();
    assert_eq!([count("--memory 32M --threads 2"), count("--threads 1")], ["1138535444"; 2]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn the_default_budget_heeds_the_limits_on_addresses() {
    let job = "levels french --vacate c1 --depth 15 --format csv";
    let expected = stdout(job);
    for limit in ["-v", "-d"] {
        let script = format!("ulimit {limit} 300000; exec \"$0\" {job}");
        let output =
            std::process::Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_pegcount")]).output();
        let std::process::Output { stdout, stderr, .. } = output.unwrap();
        assert_eq!(String::from_utf8(stdout).unwrap(), expected);
        assert!(String::from_utf8(stderr).unwrap().contains("to disk"), "{limit}");
    }
}

#[test]
#[ignore = "slow"]
fn a_budget_is_refused_at_once_with_a_minimum_that_will_do() {
    let folder = tempfile::tempdir().unwrap();
    let moves = folder.path().join("moves");
    std::fs::write(&moves, format!("d2-d4\n{}", "# and then\n".repeat(1 << 16))).unwrap();
    let replay = format!("replay --moves {}", moves.display());
    for job in ["levels diamond --method bitmap --depth 16", "levels english --threads 9", "solve", &replay] {
        let refusal = pegcount(&format!("{job} --memory 1M")).assert().code(2);
        let message = String::from_utf8_lossy(&refusal.get_output().stderr).into_owned();
        let least = message.split("--memory ").nth(1).unwrap().trim();
        assert_eq!(stdout(&format!("{job} --memory {least}")), stdout(job), "{message}");
    }
}

#[test]
fn a_dry_run_says_what_a_proof_settles_and_what_would_be_refused() {
    assert!(stdout("count french --dry-run").contains("position classes"));
    let plans = ["count french", "levels french", "levels rectangle:9x9", "levels rectangle:9x9 --force"];
    let plans = plans.map(|job| json(&format!("{job} --dry-run"))["plan"].clone());
    assert_eq!(plans.each_ref().map(|plan| plan["settled_by"].is_string()), [true, false, false, false]);
    assert_eq!(plans.each_ref().map(|plan| plan["refusal"].is_string()), [false, false, true, false]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn the_forecast_of_memory_is_within_a_factor_of_three() {
    for job in [
        "count english --vacate c3 --finish c3",
        "count english --vacate d1 --finish d1 --shortest --method bitmap",
        "export english --level 12",
        "levels cross:1,2,2,2 --by-moves",
        "levels rectangle:9x9 --depth 10",
    ] {
        let plan = json(&format!("{job} --dry-run --threads 2"));
        let ratio = plan["plan"]["memory_bytes"].as_f64().unwrap()
            / f64::from(1 << 20)
            / peak(&format!("{job} --backend cpu"));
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
