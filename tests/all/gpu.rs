//! The shaders, on whatever adapter the machine has. `cargo test -- --include-ignored` runs them.

use crate::common::lists::List;
use crate::common::oracle::{cases, route, seeded};
use crate::common::tables::{SETS, assert_bitmap_tables, assert_hash_tables, assert_levels, column};
use crate::common::{json, pegcount, refused, stdout};
use pegcount::{Backend, Canonicalize, Method};
use proptest::prelude::*;
use serde_json::json;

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
    // The levels that each count walks. The kernels' tests take up to thirty waits more.
    for (method, levels, kernel) in [("hash", 32.0, "hash_tally"), ("bitmap", 3.0 * 17.0, "hash_join")] {
        let answer = json(&format!("count english --finish d4 --backend gpu --method {method} --profile"));
        assert_eq!(answer["solutions"], "40861647040079968");
        assert!(answer["run"]["backend"] == "gpu" && answer["run"]["adapter"].is_string());
        let profile = &answer["run"]["profile"];
        let figure = |name: &str| profile[name].as_f64().unwrap();
        assert!(figure("downloaded_bytes") < f64::from(1 << 20), "{profile}");
        assert!(figure("uploaded_bytes") < f64::from(16 << 20), "{profile}");
        assert!(figure("waits") <= 4.0 * levels + 30.0 && figure("submissions") >= levels, "{profile}");
        assert!(profile["device_seconds"].is_null() || profile["kernels"][kernel].is_number(), "{profile}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_english_count_is_right_with_hash_tally_broken_too() {
    for (fault, on_host) in [("", json!([])), ("--break-kernel hash_tally", json!(["hash_tally"]))] {
        let answer = json(&format!("count english --finish d4 --backend gpu {fault}"));
        assert_eq!(
            (&answer["solutions"], &answer["run"]["backend"]),
            (&json!("40861647040079968"), &json!("gpu"))
        );
        assert_eq!(answer["run"]["on_host"], on_host);
    }
}

/// The status, standard output and standard error.
fn outcome(arguments: &str) -> (i32, String, String) {
    crate::common::fed(arguments, "")
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_kernel_passes_its_test() {
    let report = stdout("devices --test --device 0 --format csv");
    assert!(report.starts_with("device,kernel,passed,difference\n"));
    assert_eq!((report.lines().count(), report.matches(",true,\n").count()), (20, 19), "{report}");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_kernel_that_fails_its_test_is_reported_beside_the_others() {
    for (kernel, field) in [("checksum", "the checksum is "), ("hash_tally", "positions is ")] {
        let (status, report, _) =
            outcome(&format!("devices --test --device 0 --format json --break-kernel {kernel}"));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let (passed, failed): (Vec<_>, Vec<_>) =
            report["tests"].as_array().unwrap().iter().partition(|test| test["passed"] == true);
        assert_eq!((status, passed.len(), failed.len(), &failed[0]["kernel"]), (1, 18, 1, &json!(kernel)));
        assert!(
            failed[0]["difference"].as_str().unwrap().contains(field) && passed[0]["difference"].is_null(),
            "{report}"
        );
    }
    refused("devices --test --device nosuch", 2, "those present are 0 (");
    refused("devices --test --break-kernel nosuch", 2, "--break-kernel");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn with_any_kernel_broken_count_levels_and_verify_are_right_or_fail_clearly() {
    // Between them they need every kernel.
    let jobs = [
        "count triangle:6 --finish a1 --method bitmap",
        "levels triangle:6 --finish a1 --columns up_to_symmetry,winning,fingerprint --method bitmap",
        "levels triangle:6 --finish a1 --columns all",
    ];
    let expected = jobs.map(|job| stdout(&format!("{job} --format csv")));
    let report = json("devices --test --device 0");
    for kernel in report["tests"].as_array().unwrap().iter().map(|test| test["kernel"].as_str().unwrap()) {
        let (fault, failure) = (
            format!("--backend gpu --format csv --break-kernel {kernel}"),
            format!("{kernel} fails its test"),
        );
        let makes_bitmaps = ["bitmap_jump", "bitmap_transpose", "bitmap_copy"].contains(&kernel);
        let mut is_met = false;
        for (job, expected) in jobs.iter().zip(&expected) {
            let (status, figures, notes) = outcome(&format!("{job} {fault}"));
            match kernel == "checksum" || (makes_bitmaps && job.contains("--method bitmap")) {
                true => assert!(
                    (status, &*figures) == (1, "") && notes.contains("use --backend cpu"),
                    "{job} {notes}"
                ),
                false => assert_eq!((status, &figures), (0, expected), "{job} {kernel} {notes}"),
            }
            is_met |= notes.contains(&failure);
        }
        assert!(is_met, "{kernel}");
        let output = pegcount(&format!("verify {fault} --only")).arg("Triangle 6 winning").output().unwrap();
        let [figures, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        match kernel {
            "checksum" => assert!(!output.status.success() && notes.contains(&failure), "{notes}"),
            _ => assert!(
                output.status.success() && figures.lines().skip(1).all(|row| row.ends_with(",match,gpu")),
                "{kernel} {notes}"
            ),
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn verify_says_which_figures_the_kernels_computed() {
    let verify = |only: &str| {
        let assert = pegcount("verify --backend gpu --break-kernel hash_tally --format csv --only")
            .arg(only)
            .assert()
            .success();
        [&assert.get_output().stdout, &assert.get_output().stderr]
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    };
    let [figures, notes] = verify("Triangle 5 solutions");
    assert!(figures.lines().count() == 9 && figures.matches(",match,gpu\n").count() == 8, "{figures}");
    assert!(
        notes.matches("hash_tally fails its test").count() == 1
            && notes.contains("marked gpu were computed on"),
        "{notes}"
    );
    for only in ["English fewest", "Triangle 5 fewest moves, a1 to a1"] {
        let [figures, notes] = verify(only);
        assert!(
            figures.ends_with(",match,cpu\n")
                && notes.contains("no kernel computed")
                && !notes.contains("computed on"),
            "{notes}"
        );
    }
    let command = "verify --backend gpu --break-kernel hash_pack --format csv --only";
    let output = pegcount(command).arg("Triangle 5 games from a1").assert().code(1).get_output().clone();
    assert!(output.stdout.ends_with(b",mismatch,\n"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("could not be computed"));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_profile_has_the_stages_and_each_kernel_and_few_buffers_are_made() {
    let (_, answer, notes) =
        outcome("levels english --method bitmap --backend gpu --gpu-memory 128M --profile --format json");
    let profile = &serde_json::from_str::<serde_json::Value>(&answer).unwrap()["run"]["profile"];
    assert!(
        ["planning", "driver", "tables", "kernel tests", "reachable"]
            .iter()
            .all(|stage| profile["stages"][stage].is_number())
    );
    assert!(profile["allocations"].as_u64().unwrap() <= 16 && profile["regrown"] == 0, "{profile}");
    // Each of the 23,475,688 orbits is a bit that is counted.
    assert!(profile["kernel_bytes"]["bitmap_count"].as_u64().unwrap() > 23_475_688 / 8, "{profile}");
    assert!(profile["kernel_dispatches"]["bitmap_count"].as_u64().unwrap() >= 32, "{profile}");
    assert!(notes.contains("dispatches") && notes.contains("GB/s"), "{notes}");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_least_gpu_memory_streams_and_changes_no_figure() {
    let problem = "cross:1,1,1,2 --finish complement";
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
        let made_on = &resumed["run"]["resumed_from"];
        assert!(
            made_on[0] == json!({ "backend": "cpu" })
                && made_on[1]["backend"] == "gpu"
                && made_on[1]["adapter"].is_string()
        );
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
    refused("levels triangle:4 --device nosuch", 2, "give another --device");
    let report = stdout("bench triangle:5 --runs 1 --format csv");
    assert_eq!(column(&report, "backend").unwrap(), ["cpu", "cpu", "gpu", "gpu", "gpu"]);
}

#[test]
fn without_an_adapter_the_gpu_is_refused_and_auto_takes_the_cpu() {
    let run = |arguments: &str| pegcount(arguments).env("WGPU_BACKEND", "noop").output().unwrap();
    let refusal = run("count triangle:5 --backend gpu");
    assert!(refusal.status.code() == Some(1) && refusal.stdout.is_empty(), "{refusal:?}");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("use --backend cpu"));
    assert_eq!(run("devices --test").status.code(), Some(1));
    assert!(String::from_utf8_lossy(&run("count triangle:5").stdout).contains("29,760"));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn lists_of_jumps_have_the_figures_of_plain_recursion_on_every_route() {
    let routes = [
        route(Method::Hash, |options| options.canonicalize = Some(Canonicalize::Device)),
        route(Method::Hash, |options| options.canonicalize = Some(Canonicalize::Host)),
        route(Method::Bitmap, |options| options.backend = Backend::Gpu),
    ];
    (0..12).for_each(|seed| List::random(seed, 6..=12).assert_routes(&routes));
    // The complete graph on 17 vertices has nearly as many jumps as a board may.
    let dense = format!("count graph6:P{}{{ --vacate 0 --games --format csv", "~".repeat(22));
    assert_eq!(stdout(&format!("{dense} --canonicalize device")), stdout(&format!("{dense} --backend cpu")));
}
