//! The shaders, on whatever adapter the machine has. `cargo test -- --include-ignored` runs them.
#![cfg(feature = "cli")]

mod common;

use common::oracle::{cases, route, seeded};
use common::tables::{SETS, assert_bitmap_tables, assert_hash_tables, assert_levels, column};
use common::{json, pegcount, refused, stdout};
use pegcount::{Backend, Canonicalize, Method};
use proptest::prelude::*;

#[test]
#[ignore = "needs a GPU adapter"]
fn every_english_level_matches_when_the_device_canonicalizes() {
    assert_levels("english-d4-to-d4", "english --finish d4 --columns all --canonicalize device");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_english_level_matches_when_the_host_canonicalizes() {
    assert_levels("english-d4-to-d4", "english --finish d4 --columns all --canonicalize host");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_bitmap_kernels_give_every_english_level() {
    assert_levels(
        "english-d4-to-d4",
        &format!("english --finish d4 --columns {SETS} --method bitmap --backend gpu"),
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn levels_checks_and_sums_stay_on_the_card() {
    // The levels that each count walks.
    for (method, levels, kernel) in [("hash", 32.0, "hash_tally"), ("bitmap", 3.0 * 17.0, "hash_join")] {
        let answer = json(&format!("count english --finish d4 --backend gpu --method {method} --profile"));
        assert_eq!(answer["solutions"], "40861647040079968");
        assert!(answer["run"]["backend"] == "gpu" && answer["run"]["adapter"].is_string());
        let profile = &answer["run"]["profile"];
        let figure = |name: &str| profile[name].as_f64().unwrap();
        assert!(figure("downloaded_bytes") < f64::from(1 << 20), "{profile}");
        assert!(figure("uploaded_bytes") < f64::from(16 << 20), "{profile}");
        assert!(figure("waits") <= 4.0 * levels && figure("submissions") >= levels, "{profile}");
        assert!(profile["device_seconds"].is_null() || profile["kernels"][kernel].is_number(), "{profile}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_least_gpu_memory_streams_and_changes_no_figure() {
    let problem = "cross:1,2,1,2 --finish complement";
    for job in [
        format!("levels {problem} --method hash --columns all,fingerprint"),
        format!("levels {problem} --method bitmap --no-symmetry --columns {SETS},fingerprint"),
        format!("count {problem} --method bitmap --no-symmetry"),
    ] {
        let (expected, mut downloads) = (json(&format!("{job} --backend cpu")), Vec::new());
        for memory in ["1M", "3M", "200M"] {
            let answer = json(&format!("{job} --backend gpu --gpu-memory {memory} --profile"));
            assert!(
                ["levels", "solutions"].iter().all(|field| answer[field] == expected[field]),
                "{job} {memory}"
            );
            downloads.push(answer["run"]["profile"]["downloaded_bytes"].as_u64().unwrap());
        }
        assert!(downloads[0] > 2 * downloads[2], "{job}: {downloads:?}");
    }
    refused("levels english --backend gpu --gpu-memory 100K", 2, "at least --gpu-memory 1M");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn levels_on_the_card_are_exported_and_lent_to_other_questions() {
    for job in ["export --level 9", "export --level 9 --winning --up-to-symmetry", "count --shortest", "hint"]
    {
        for method in ["hash", "bitmap"] {
            let job = format!("{job} triangle:6 --finish a1 --method {method}");
            assert_eq!(
                stdout(&format!("{job} --backend gpu")),
                stdout(&format!("{job} --backend cpu")),
                "{job}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn backward_levels_and_tablebases_are_the_same_on_the_card() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a").display().to_string();
    for board in ["triangle:6", "rectangle:4x5"] {
        let answers = |route: &str| {
            stdout(&format!("tablebase build {board} --output {file} {route}"));
            (stdout(&format!("levels {board} --backward {route}")), std::fs::read(&file).unwrap())
        };
        let expected = answers("--backend cpu");
        for route in ["--backend gpu --method hash", "--backend gpu --method bitmap", "--canonicalize host"] {
            assert!(answers(route) == expected, "{board} {route}");
        }
    }
    let job = "export triangle:6 --level 9 --columns all";
    assert!(stdout(&format!("{job} --backend gpu")) == stdout(&format!("{job} --backend cpu")));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_small_tables_match_when_the_device_canonicalizes() {
    assert_hash_tables("--canonicalize device");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_small_tables_match_on_the_other_gpu_routes() {
    assert_hash_tables("--canonicalize host");
    assert_bitmap_tables("--backend gpu");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    #[ignore = "needs a GPU adapter"]
    fn every_gpu_route_agrees_with_the_cpu_and_the_oracle_on_random_problems(case in cases()) {
        case.assert_routes(&[
            route(Method::Hash, |options| options.backend = Backend::Cpu),
            route(Method::Hash, |options| options.canonicalize = Some(Canonicalize::Device)),
            route(Method::Hash, |options| options.canonicalize = Some(Canonicalize::Host)),
            route(Method::Hash, |options| (options.backend, options.no_symmetry) = (Backend::Gpu, true)),
            route(Method::Bitmap, |options| options.backend = Backend::Gpu),
        ]);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_checkpoint_from_either_back_end_resumes_on_the_other() {
    for method in ["hash", "bitmap"] {
        let folder = tempfile::tempdir().unwrap();
        let job = format!("levels triangle:6 --columns positions,fingerprint --method {method}");
        let kept = format!("{job} --work-dir {}", folder.path().display());
        stdout(&format!("{kept} --backend cpu --depth 5"));
        assert_eq!(json(&format!("{kept} --backend gpu --depth 10"))["run"]["resumed_at"], 5);
        let resumed = json(&format!("{kept} --backend cpu"));
        assert_eq!((&resumed["run"]["resumed_at"], &resumed["levels"]), (&10.into(), &json(&job)["levels"]));
        // A count keeps levels, walks back within them, and joins two.
        let count = format!(
            "count triangle:6 --finish a1 --method {method} --work-dir {}",
            folder.path().join("count").display()
        );
        let expected = stdout(&format!("{count} --backend gpu"));
        assert!(
            ["gpu", "cpu"].iter().all(|backend| stdout(&format!("{count} --backend {backend}")) == expected)
        );
        assert_eq!(expected, stdout("count triangle:6 --finish a1 --backend cpu"));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn adapters_are_listed_chosen_and_benchmarked() {
    let name = json("levels triangle:4 --device 0")["run"]["adapter"].as_str().unwrap().to_owned();
    assert!(stdout("devices").contains(&name));
    refused("levels triangle:4 --device nosuch", 2, "pegcount devices");
    let report = stdout("bench triangle:5 --runs 1 --format csv");
    assert_eq!(column(&report, "backend").unwrap(), ["cpu", "cpu", "gpu", "gpu", "gpu"]);
}

#[test]
fn without_an_adapter_the_gpu_is_refused_and_auto_takes_the_cpu() {
    let run = |arguments: &str| pegcount(arguments).env("WGPU_BACKEND", "noop").output().unwrap();
    let refusal = run("count triangle:5 --backend gpu");
    assert!(refusal.status.code() == Some(1) && refusal.stdout.is_empty(), "{refusal:?}");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("use --backend cpu"));
    assert!(String::from_utf8_lossy(&run("count triangle:5").stdout).contains("29,760"));
}
