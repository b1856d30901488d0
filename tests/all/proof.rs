//! `prove` and `crosses`, through the real binary.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::common::{json, pegcount, refused, stdout};
use assert_cmd::assert::Assert;
use serde_json::{Value, json};

const KINDS: [&str; 5] = ["class", "pagoda", "jump_counts", "exhaustive", "solution"];

fn cross(arms: &str) -> Value {
    json(&format!("prove cross:{arms} --finish complement"))
}

fn borrowing(name: &str) -> Value {
    json(&format!("prove tests/data/borrow-{name}.txt --finish tests/data/borrow-{name}-finish.txt"))
}

fn check(certificate: &Value, options: &str) -> Assert {
    pegcount(&format!("prove --check - {options}")).write_stdin(certificate.to_string()).assert()
}

fn fails(certificate: &Value, words: &str) {
    let assert = check(certificate, "").code(1).stdout("");
    let message = String::from_utf8_lossy(&assert.get_output().stderr);
    assert!(message.contains(words), "{message}");
}

fn fixture(kind: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(format!("tests/fixtures/certificate-1-{kind}.json")).unwrap())
        .unwrap()
}

fn rows(csv: &str) -> BTreeMap<String, BTreeMap<String, String>> {
    let arms = |row: &BTreeMap<String, String>| {
        ["up", "right", "down", "left"].map(|arm| row[arm].as_str()).join(",")
    };
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .map(|row| (arms(&row), row))
        .collect()
}

/// Plays an answer's moves on the square lattice, knowing only the holes' names. Returns the pegs left.
fn replay(answer: &Value, moves: &Value) -> Vec<(i32, i32)> {
    let cell = |name: &str| {
        let (letters, digits) = name.split_at(name.find(char::is_numeric).unwrap());
        (letters.bytes().fold(0, |x, letter| 26 * x + i32::from(letter - b'`')), digits.parse().unwrap())
    };
    let cells = |names: &Value| -> BTreeSet<(i32, i32)> {
        names.as_array().unwrap().iter().map(|name| cell(name.as_str().unwrap())).collect()
    };
    let (holes, mut pegs) = (cells(&answer["problem"]["holes"]), cells(&answer["problem"]["pegs"]));
    for text in moves.as_array().unwrap() {
        for pair in text.as_str().unwrap().split('-').map(cell).collect::<Vec<_>>().windows(2) {
            let ((x, y), (u, v)) = (pair[0], pair[1]);
            assert!(
                matches!(((x - u).abs(), (y - v).abs()), (2, 0) | (0, 2)) && holes.contains(&(u, v)),
                "{text}"
            );
            assert!(
                pegs.remove(&(x, y)) && pegs.remove(&((x + u) / 2, (y + v) / 2)) && pegs.insert((u, v)),
                "{text}"
            );
        }
    }
    pegs.into_iter().collect()
}

#[test]
fn sillkes_two_crosses_are_impossible_by_pagoda_and_his_own_weights_pass() {
    for (arms, file, start) in [("1,1,1,1", "1111", -4), ("1,3,1,1", "1311", -2)] {
        let his =
            json(&format!("prove cross:{arms} --finish complement --weights tests/data/weights-{file}.txt"));
        assert_eq!(his["proof"]["pagodas"][0]["start_value"], start);
        for answer in [cross(arms), his] {
            assert_eq!(
                (&answer["verdict"], &answer["proof"]["kind"]),
                (&json!("impossible"), &json!("pagoda"))
            );
            check(&answer, "").success();
        }
    }
}

#[test]
fn the_fewest_pegs_are_bounded_and_reached() {
    for (arms, bounds) in
        [("1,1,1,1", [4, 4, 4]), ("1,1,1,0", [2, 3, 3]), ("0,0,2,2", [1, 1, 2]), ("1,1,1,3", [2, 3, 3])]
    {
        let answer = cross(arms);
        let fewest = &answer["fewest_pegs"];
        assert_eq!(
            ["pagoda_bound", "class_bound", "pegs"].map(|field| &fewest[field]),
            bounds.map(Value::from).each_ref(),
            "{arms}"
        );
        assert_eq!(fewest["proved"], true);
        assert_eq!(replay(&answer, &fewest["moves"]).len(), bounds[2]);
        check(&answer, "").success();
    }
}

#[test]
fn the_borrowing_boards_are_impossible() {
    for name in ["1110", "1111"] {
        assert_eq!(borrowing(name)["proof"]["kind"], "pagoda");
        check(&borrowing(name), "").success();
    }
}

#[test]
fn no_pagoda_proves_the_two_that_sillke_left_open_but_a_search_does() {
    for answer in [cross("0,0,2,2"), borrowing("1110-at-the-tip")] {
        assert_eq!(
            (&answer["verdict"], &answer["proof"]["kind"]),
            (&json!("impossible"), &json!("exhaustive"))
        );
        assert_eq!(answer["no_pagoda"]["denominator"], 1);
        check(&answer, "").success();
    }
}

#[test]
fn borrowed_pegs_are_lent_and_must_come_back() {
    let lent = json("prove tests/data/borrow-1110-at-the-tip.txt --borrow b1,d1 --finish complement");
    assert_eq!(lent["problem"]["finish"], borrowing("1110-at-the-tip")["problem"]["finish"]);
    assert_eq!(lent["verdict"], "impossible");
    check(&lent, "").success();
    // Three in a row go only with the help of a fourth.
    let row = "prove rectangle:3x3 --pegs a2,b2,c2,c3 --finish c3";
    assert_eq!(json(row)["verdict"], "solvable");
    let row = "prove rectangle:4x3 --pegs a2,b2,c2,d1 --finish d1";
    assert_eq!(json(row)["verdict"], "impossible");
    let helped = json(&format!("{row} --borrow a1"));
    assert_eq!(replay(&helped, &helped["proof"]["moves"]), [(1, 1), (4, 1)]);
}

#[test]
fn the_french_centre_is_refused_by_class_with_the_starts_that_work() {
    let answer = json("prove french --thorough");
    assert_eq!(answer["proof"]["kind"], "class");
    let solved = answer["other_starts"]["solved"].as_array().unwrap();
    let names: Vec<&str> = solved.iter().map(|start| start["vacate"].as_str().unwrap()).collect();
    assert_eq!(names.join(" "), "c1 e1 d2 a3 d3 g3 b4 c4 e4 f4 a5 d5 g5 d6 c7 e7");
    assert_eq!(answer["fewest_pegs"]["pegs"], 2);
    check(&answer, "").success();
}

#[test]
fn unknown_stays_apart_from_solvable() {
    for command in [
        "prove wiegleb --vacate e1 --finish e1 --time-limit 0.05",
        "prove rectangle:45x45",
        "prove cross:1,1,1,1 --finish b1,d1,a2,a4 --weights tests/data/weights-1111.txt",
    ] {
        let answer = json(command);
        assert_eq!((&answer["verdict"], &answer["proof"]), (&json!("unknown"), &Value::Null), "{command}");
        fails(&answer, "nothing to check");
    }
}

#[test]
fn boards_beyond_128_holes_get_the_arguments_that_need_no_search() {
    for (board, kind) in [
        ("rectangle:101x101", "class"),
        ("cross:0,700,0,800", "jump_counts"),
        ("cross:300,0,2,77", "solution"),
    ] {
        let answer = json(&format!("prove {board}"));
        assert_eq!(answer["proof"]["kind"], kind);
        check(&answer, "").success();
    }
}

#[test]
fn certificates_of_version_1_still_pass() {
    for kind in KINDS {
        assert_eq!(json(&format!("prove --check tests/fixtures/certificate-1-{kind}.json"))["kind"], kind);
    }
}

#[test]
fn a_tampered_certificate_fails_with_the_reason() {
    for (kind, place, value, words) in [
        ("class", "/problem/finish", json!([]), "rules out no finish"),
        ("class", "/problem/board", json!("english"), "not those of \"english\""),
        ("class", "/proof/colourings/0", json!("A".repeat(37)), "breaks the colouring"),
        ("class", "/proof/colourings", json!([]), "nothing rules out a last peg on c1"),
        ("class", "/other_starts/solved/0/vacate", json!("d4"), "is not legal"),
        ("class", "/certificate_version", json!(2), "version 2"),
        ("pagoda", "/verdict", json!("solvable"), "the verdict is not"),
        ("pagoda", "/proof/pagodas/0/weights/1", json!(5), "raises the weight"),
        ("pagoda", "/proof/pagodas/0/weights/1", json!(0.5), "give the output of `pegcount prove"),
        ("pagoda", "/proof/pagodas/0/start_value", json!(-3), "the start weighs -2"),
        ("pagoda", "/proof/kind", json!("exhaustive"), "give the output of `pegcount prove"),
        ("pagoda", "/fewest_pegs/class_bound", json!(4), "position class is 3"),
        ("pagoda", "/fewest_pegs/pegs", json!(2), "do not leave 2"),
        ("jump_counts", "/proof/trees/0/nodes/0/at_most", json!(7), "leaf"),
        ("jump_counts", "/proof/trees/0/nodes", json!([]), "leaves a case open"),
        ("jump_counts", "/proof/fixed", json!(["a1"]), "no fixed hole blocks"),
        ("exhaustive", "/proof/positions", json!("21887"), "which is 21888"),
        ("exhaustive", "/no_pagoda/denominator", json!(2), "do not add up"),
        ("exhaustive", "/problem/finish", json!(["c2", "d2", "a1"]), "do not add up"),
        ("solution", "/proof/moves/0", json!("a1-a2"), "not a jump"),
        ("solution", "/proof/moves", json!([]), "do not end on the finish"),
    ] {
        let mut certificate = fixture(kind);
        *certificate.pointer_mut(place).unwrap() = value;
        fails(&certificate, words);
    }
    let mut solvable = fixture("solution");
    (solvable["verdict"], solvable["proof"]) =
        (json!("impossible"), json!({ "kind": "exhaustive", "positions": null }));
    fails(&solvable, "the finish can be reached");
    fails(&json!("{"), "give the output of `pegcount prove");
}

#[test]
fn a_search_past_the_cap_is_not_confirmed() {
    check(&fixture("exhaustive"), "--max-positions 21888").success();
    check(&fixture("exhaustive"), "--max-positions 21887").code(1);
    let capped = json("prove cross:0,0,2,2 --finish complement --max-positions 100");
    assert_eq!(
        (&capped["proof"]["positions"], &capped["fewest_pegs"]["proved"]),
        (&Value::Null, &json!(false))
    );
}

#[test]
fn weights_that_are_no_pagoda_fail_with_the_jump_named() {
    let assert = pegcount("prove rectangle:3x1 --weights -").write_stdin("0 1 2").assert().code(1);
    let message = String::from_utf8_lossy(&assert.get_output().stderr);
    assert!(message.contains("a1-c1") && !message.contains("c1-a1"), "{message}");
}

#[test]
fn bad_input_is_refused() {
    refused("prove cross:3,1,1,1 --weights tests/data/weights-1311.txt", 2, "row 2 of the board has 3 holes");
    refused("prove --check missing.json", 2, "cannot read missing.json");
    refused("prove french --check -", 2, "cannot be used with");
    refused("prove --time-limit -1", 2, "not negative");
    refused("prove --format csv", 2, "no csv output");
    refused("crosses --max-arm 4000000000", 2, "not in 0..=30");
}

#[test]
fn the_picture_has_a_label_on_every_hole() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("proof.svg");
    pegcount("prove cross:1,1,1,1 --svg").arg(&path).assert().success();
    let picture = fs::read_to_string(path).unwrap();
    let document = roxmltree::Document::parse(&picture).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("circle")).count(), 21);
    assert_eq!(
        document.descendants().filter(|node| node.is_text() && node.text().unwrap().trim() == "-1").count(),
        8
    );
}

#[test]
fn small_crosses_agree_with_the_independent_table() {
    let computed = rows(&stdout("crosses --max-arm 5 --format csv"));
    for (arms, expected) in rows(&fs::read_to_string("tests/data/crosses.csv").unwrap()) {
        let row = &computed[&arms];
        assert_eq!(row["solvable"], (expected["solutions_at_centre"] != "0").to_string(), "{arms}");
        assert_eq!(
            (&row["holes"], &row["fewest_pegs"]),
            (&expected["holes"], &expected["fewest_pegs"]),
            "{arms}"
        );
    }
}

#[test]
fn the_recorded_crosses_are_what_the_command_gives() {
    let directory = tempfile::tempdir().unwrap();
    let assert =
        pegcount("crosses --max-arm 4 --moves --format csv --certificates").arg(directory.path()).assert();
    let recorded = fs::read_to_string("results/crosses.csv").unwrap();
    assert.success().stdout(recorded.clone());
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 120);
    for arms in rows(&recorded).iter().filter(|(_, row)| row["solvable"] == "false").map(|(arms, _)| arms) {
        let name = format!("cross-{}.json", arms.replace(',', "-"));
        let written: Value =
            serde_json::from_slice(&fs::read(directory.path().join(&name)).unwrap()).unwrap();
        assert_eq!(written["checked"], true, "{name}");
        let answer = json(&format!("prove --check results/crosses/{name}"));
        assert_eq!(
            (&answer["problem"]["board"], &answer["verdict"]),
            (&json!(format!("cross:{arms}")), &json!("impossible"))
        );
    }
}

#[test]
fn solve_constructs_crosses_of_any_size() {
    for (arms, centre) in [("40,7,1,12", (14, 42)), ("1,1,1,5", (7, 3)), ("0,3001,2,0", (2, 2))] {
        let answer = json(&format!("solve cross:{arms} --finish complement"));
        assert_eq!(replay(&answer, &answer["moves"]), [centre]);
    }
}

#[test]
fn solve_and_count_use_the_quick_proofs_first() {
    let french = stdout("solve french").replace('\n', " ");
    assert!(french.contains("position classes") && french.contains("any one of c1, e1, d2,"), "{french}");
    assert!(stdout("solve cross:1,1,1,3 --finish complement").contains("pagoda"));
    assert_eq!(json("solve cross:0,90,0,91")["solvable"], false);
    // Far too large to enumerate: the start cannot afford to fill the empty corner.
    let corner = "a1,b1,c1,d1,a2,b2,c2,d2,a3,b3,c3,d3,a4,b4,c4,d4";
    let problem = format!("rectangle:9x9 --vacate {corner} --finish {corner}");
    let assert =
        pegcount(&format!("count {problem} --format csv")).assert().success().stdout("solutions\n0\n");
    assert!(String::from_utf8_lossy(&assert.get_output().stderr).contains("pagoda"));
}

/// The finish has less symmetry than the start, so the guards must spare its images too.
#[test]
fn pruning_with_pagodas_keeps_the_count() {
    assert_eq!(json("count english --finish d1 --method hash")["solutions"], "10215411760019992");
}

#[test]
fn a_certificate_says_that_it_is_checked_exactly_when_the_check_accepts_it() {
    for (cap, is_checked) in [(1000, false), (100_000, true)] {
        let job = format!("prove cross:0,0,2,2 --finish complement --max-positions {cap}");
        let certificate = crate::common::json(&job);
        assert_eq!(
            (&certificate["verdict"], &certificate["checked"]),
            (&"impossible".into(), &is_checked.into())
        );
        assert_eq!(crate::common::stdout(&job).contains("not checked"), !is_checked);
        let status =
            crate::common::fed(&format!("prove --check - --max-positions {cap}"), &certificate.to_string()).0;
        assert_eq!(status == 0, is_checked);
    }
}

#[test]
fn starts_that_work_are_named_whatever_the_proof() {
    let answer = json("prove triangle:5 --vacate b3 --finish b3");
    assert_ne!(answer["proof"]["kind"], "class");
    let named = answer["other_starts"]["solved"]
        .as_array()
        .unwrap()
        .iter()
        .map(|start| start["vacate"].as_str().unwrap());
    let holes = crate::common::strings(&answer["problem"]["holes"]);
    let works =
        |hole: &&str| json(&format!("count triangle:5 --vacate {hole} --finish b3"))["solutions"] != "0";
    assert_eq!(Vec::from_iter(named), Vec::from_iter(holes.filter(works)));
    assert_eq!(answer["other_starts"]["unknown"], json!([]));
}
