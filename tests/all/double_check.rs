//! `--double-check`, and the sort method that serves it.

use crate::common::oracle::{cases, route, seeded};
use crate::common::{json, pegcount, refused, stdout};
use pegcount::Method;
use proptest::prelude::*;

/// Four rows that share no jump, so that their paths interleave in more than 2^64 ways.
fn rows_apart() -> String {
    let row = format!("P{}", "PH".repeat(10));
    format!("21x7:{}", [row.as_str(); 4].join(&"O".repeat(21)))
}

fn methods(answer: &serde_json::Value) -> Vec<&str> {
    answer["confirmed_by"].as_array().unwrap().iter().map(|run| run["method"].as_str().unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_sort_method_and_every_pair_of_routes_agree_with_the_oracle(case in cases()) {
        case.assert_routes(&[
            route(Method::Sort, |options| options.no_symmetry = true),
            route(Method::Sort, |options| options.double_check = true),
            route(Method::Hash, |options| options.double_check = true),
            route(Method::Bitmap, |options| options.double_check = true),
        ]);
    }
}

#[test]
#[ignore = "slow"]
fn two_methods_confirm_an_answer_and_leave_it_as_it_was() {
    for (job, expected) in [
        ("count english --finish d4", ["bitmap", "hash"]),
        ("count triangle:6 --games", ["hash", "sort"]),
        ("count triangle:5 --vacate b3 --finish a1 --method bitmap", ["bitmap", "hash"]),
        ("count rectangle:11x11 --pegs e5,e6,f7", ["hash", "sort"]),
        ("levels triangle:6 --columns all,fingerprint", ["hash", "bitmap"]),
        ("levels rectangle:9x9 --depth 6", ["hash", "sort"]),
        ("levels english --columns all,fingerprint --finish d4", ["hash", "bitmap"]),
        ("levels english --columns all --backward --finish any --depth 14", ["hash", "bitmap"]),
    ] {
        let checked = json(&format!("{job} --double-check"));
        assert_eq!(methods(&checked), expected, "{job}");
        assert_eq!(checked["confirmed_by"][0], checked["run"]);
        let mut plain = json(job);
        assert!(plain.get("confirmed_by").is_none());
        (plain["run"], plain["confirmed_by"]) = (checked["run"].clone(), checked["confirmed_by"].clone());
        assert_eq!(plain, checked, "{job}");
    }
    for job in ["count triangle:5 --games", "levels triangle:5 --columns all"] {
        let assert = pegcount(&format!("{job} --double-check")).assert().success().stdout(stdout(job));
        assert!(String::from_utf8_lossy(&assert.get_output().stderr).contains("confirmed by the "), "{job}");
    }
}

#[test]
fn both_routes_resume_from_one_folder() {
    let folder = tempfile::tempdir().unwrap();
    let job =
        format!("levels triangle:6 --columns paths --double-check --work-dir {}", folder.path().display());
    json(&format!("{job} --depth 9"));
    let resumed = json(&job);
    assert!(resumed["confirmed_by"].as_array().unwrap().iter().all(|run| run["resumed_at"] == 9));
    assert_eq!(resumed["levels"], json("levels triangle:6 --columns paths")["levels"]);
}

#[test]
fn the_sort_method_takes_passes_under_a_small_budget() {
    let job = "levels english --depth 12 --columns up_to_symmetry,paths --format csv";
    assert_eq!(stdout(&format!("{job} --method sort --memory 32M --threads 2")), stdout(job));
}

#[test]
fn paths_that_do_not_fit_the_blocks_are_checked_by_sorting() {
    let job = "levels english --depth 12 --columns paths --double-check --threads 2";
    assert_eq!(methods(&json(job)), ["hash", "bitmap"]);
    let assert = pegcount(&format!("{job} --memory 40M")).assert().success();
    let notes = String::from_utf8_lossy(&assert.get_output().stderr);
    assert!(
        notes.contains("do not fit the bitmap's blocks") && notes.contains("by the sort method"),
        "{notes}"
    );
}

#[test]
fn counts_past_one_limb_are_confirmed() {
    let answer = json(&format!("levels {} --columns paths,games_ending --double-check", rows_apart()));
    let paths = answer["levels"].as_array().unwrap().iter().map(|row| row["paths"].as_str().unwrap().len());
    assert!(paths.max().unwrap() > 20);
}

#[test]
fn what_cannot_be_checked_is_refused() {
    refused("count triangle:5 --shortest --double-check", 2, "cannot be used with");
    refused("levels triangle:5 --by-moves --double-check", 2, "cannot be used with");
    refused("levels triangle:5 --method sort --backend gpu", 2, "only on the CPU");
}
