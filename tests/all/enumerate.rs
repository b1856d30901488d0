//! `count`, `levels` and `export` on the CPU, against independent tables and a naive oracle.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::common::oracle::{cases, route, seeded};
use crate::common::tables::{SETS, assert_bitmap_tables, assert_hash_tables, assert_levels, column};
use crate::common::{json, pegcount, refused, stdout};
use pegcount::Method;
use proptest::prelude::*;

#[test]
fn the_central_game_has_its_published_solutions_by_either_method() {
    for method in ["auto", "hash", "bitmap"] {
        assert_eq!(
            json(&format!("count english --finish d4 --method {method}"))["solutions"],
            "40861647040079968"
        );
    }
}

#[test]
fn english_games_and_finishes_are_counted() {
    let answer = json("count english --games");
    assert_eq!(answer["games"], "577116156815309849672");
    assert_eq!(answer["solutions"], "81723294080159936");
    let tip = "10215411760019992";
    assert_eq!(
        answer["by_finish"],
        serde_json::json!({ "d1": tip, "a4": tip, "d4": "40861647040079968", "g4": tip, "d7": tip })
    );
    assert_eq!(json("count english --method bitmap")["by_finish"], answer["by_finish"]);
}

#[test]
fn every_english_level_matches_by_either_method() {
    assert_levels("english-d4-to-d4", "english --finish d4 --columns all");
    assert_levels("english-d4-to-d4", &format!("english --finish d4 --method bitmap --columns {SETS}"));
}

#[test]
fn the_small_tables_match_with_and_without_symmetry() {
    for route in ["--threads 3", "--no-symmetry --threads 1"] {
        assert_hash_tables(route);
        assert_bitmap_tables(route);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn both_methods_agree_with_the_oracle_on_random_problems(case in cases()) {
        let routes = [Method::Hash, Method::Bitmap].map(|method| [false, true].map(|plain| route(method, |options| options.no_symmetry = plain)));
        case.assert_routes(routes.as_flattened());
    }
}

#[test]
#[ignore = "slow"]
fn both_methods_agree_on_every_vacancy_of_dense_boards() {
    for (board, holes) in [
        ("rectangle:5x4", 20),
        ("rectangle:4x4 --lattice diagonal", 16),
        ("triangle:6", 21),
        ("cross:1,1,1,2", 24),
    ] {
        for vacancy in (1..=holes).step_by(2) {
            for finish in ["complement", "any"] {
                let problem = format!("{board} --vacate {vacancy} --finish {finish} --format csv");
                for question in
                    [format!("levels {problem} --columns {SETS},fingerprint"), format!("count {problem}")]
                {
                    assert_eq!(
                        stdout(&format!("{question} --method bitmap")),
                        stdout(&format!("{question} --method hash")),
                        "{question}"
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_sums_in_blocks_and_by_hash_agree_where_counts_take_several_digits() {
    for problem in
        ["rectangle:5x5 --lattice diagonal --vacate a1 --finish c3", "english --vacate c3 --finish f3"]
    {
        let (job, folder) = (format!("count {problem} --method bitmap"), tempfile::tempdir().unwrap());
        let in_blocks = json(&job)["solutions"].clone();
        assert!(in_blocks.as_str().unwrap().len() > 15, "{in_blocks}");
        assert_eq!(json(&format!("{job} --work-dir {}", folder.path().display()))["solutions"], in_blocks);
    }
}

#[test]
fn a_broken_board_has_the_product_of_its_parts_in_few_shards() {
    let (part, folder) = ("PPPPPHPPPPPH", tempfile::tempdir().unwrap());
    let total = |job: String| -> u64 {
        let levels = json(&format!("levels {job} --method hash"))["levels"].clone();
        levels
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["positions"].as_str().unwrap().parse::<u64>().unwrap())
            .sum()
    };
    let whole = format!("4x15:{} --work-dir {}", [part; 4].join("OOOO"), folder.path().display());
    total(format!("{whole} --depth 14"));
    // A level file ends with the index's offset, the number of pages and a checksum.
    let files = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().unwrap() == "level").map(|path| {
        let bytes = std::fs::read(path).unwrap();
        u64::from_le_bytes(bytes[bytes.len() - 16..][..8].try_into().unwrap())
    });
    assert!((2..10_000).contains(&pages.max().unwrap()));
    assert_eq!(total(whole), total(format!("4x3:{part}")).pow(4));
}

#[test]
fn export_lists_the_same_sorted_lines_on_every_route() {
    for problem in ["triangle:6 --finish a1", "triangle:5 --finish a4"] {
        let table = stdout(&format!("levels {problem} --columns {SETS} --format csv"));
        for (flags, name) in ["", "--up-to-symmetry", "--winning", "--winning --up-to-symmetry"]
            .into_iter()
            .zip(SETS.split(','))
        {
            for pegs in [1, 4, 10, 11, 14] {
                let list = |route: &str| stdout(&format!("export {problem} --level {pegs} {flags} {route}"));
                let listed = list("--method hash");
                let row = column(&table, "pegs")
                    .unwrap()
                    .iter()
                    .position(|cell| *cell == pegs.to_string())
                    .unwrap();
                assert_eq!(listed.lines().count().to_string(), column(&table, name).unwrap()[row]);
                assert!(
                    listed.lines().is_sorted_by(|a, b| a < b)
                        && listed.lines().all(|line| line.matches('o').count() == pegs)
                );
                assert!(
                    listed == list("--method bitmap") && listed == list("--method hash --no-symmetry"),
                    "{problem} {flags} {pegs}"
                );
            }
        }
    }
}

#[test]
fn export_sorts_a_level_that_does_not_fit_its_budget() {
    let listed = stdout("export english --level 22 --memory 32M --threads 2");
    assert_eq!(listed.lines().count(), 717_788);
    assert!(listed.lines().is_sorted_by(|a, b| a < b));
}

#[test]
fn a_fingerprint_is_what_the_manual_defines() {
    let splitmix = |state: u64| {
        let z = state.wrapping_add(0x9E3779B97F4A7C15);
        let z = (z ^ z >> 30).wrapping_mul(0xBF58476D1CE4E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D049BB133111EB);
        z ^ z >> 31
    };
    assert_eq!(splitmix(0), 0xE220A8397B1DCDAF, "the first output of SplitMix64 from seed 0");
    let board = "tests/data/levels/wide-121-holes.txt";
    let sum = stdout(&format!("export {board} --level 10")).lines().fold(0u64, |sum, line| {
        let bits: u128 = line.match_indices('o').map(|(hole, _)| 1 << hole).sum();
        sum.wrapping_add(splitmix(bits as u64 ^ splitmix((bits >> 64) as u64)))
    });
    assert_eq!(
        json(&format!("levels {board} --columns fingerprint"))["levels"][3]["fingerprint"],
        format!("{sum:016x}")
    );
}

#[test]
fn each_format_has_its_shape() {
    assert_eq!(
        stdout("levels english --depth 3 --columns up_to_symmetry --format bfile"),
        "0 1\n1 1\n2 2\n3 8\n"
    );
    assert_eq!(
        stdout("levels english --depth 1 --columns paths,positions --format csv"),
        "jumps,pegs,paths,positions\n0,32,1,1\n1,31,4,4\n"
    );
    assert!(stdout("levels english --depth 5").contains("1,338"));
    let answer = json("levels english --depth 1");
    assert_eq!(
        answer["levels"][1],
        serde_json::json!({ "jumps": 1, "pegs": 31, "positions": "4", "up_to_symmetry": "1" })
    );
    assert_eq!(
        (&answer["run"]["backend"], &answer["run"]["resumed_at"]),
        (&"cpu".into(), &serde_json::Value::Null)
    );
    assert_eq!(answer["problem"]["finish"], "any");
}

#[test]
fn winning_columns_alone_list_only_levels_with_a_winning_position() {
    assert_eq!(stdout("levels french --columns winning --format csv"), "jumps,pegs,winning\n");
    assert_eq!(
        stdout("levels rectangle:5x1 --pegs a1,b1,d1 --finish c1,d1 --columns winning --format csv"),
        "jumps,pegs,winning\n0,3,1\n1,2,1\n"
    );
}

#[test]
fn the_profile_keeps_a_file_name_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let (board, picture) = (folder.path().join("a&b.txt"), folder.path().join("out.svg"));
    std::fs::write(&board, "oo.o\n").unwrap();
    pegcount("levels --columns all --svg").args([&picture, &board]).assert().success();
    let text = std::fs::read_to_string(picture).unwrap();
    assert!(
        roxmltree::Document::parse(&text)
            .unwrap()
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("a&b.txt")))
    );
}

#[test]
fn a_board_with_no_jump_is_a_valid_question() {
    for method in ["hash", "bitmap"] {
        assert_eq!(json(&format!("count rectangle:3x3 --method {method}"))["solutions"], "0");
        assert_eq!(json(&format!("count rectangle:1x1 --pegs a1 --method {method}"))["solutions"], "1");
        assert_eq!(
            stdout(&format!("levels rectangle:2x2 --vacate a1 --method {method} --format csv"))
                .lines()
                .count(),
            2
        );
    }
    assert_eq!(json("count rectangle:3x3 --games")["games"], "1");
}

#[test]
fn a_finish_in_another_class_is_answered_on_a_board_too_large_to_enumerate() {
    assert_eq!(json("count rectangle:9x9 --finish a1")["solutions"], "0");
}

#[test]
fn bad_questions_get_one_clear_message() {
    for (arguments, words) in [
        ("count nosuch", "pegcount boards"),
        ("count english --vacate a1", "not a hole"),
        ("count rectangle:43x3", "the limit is 128"),
        ("count english --pegs d4 --finish d3,d4", "fewer pegs"),
        ("count rectangle:6x6", "--vacate"),
        ("count english --depth 5", "--depth"),
        ("count english --format bfile", "--format"),
        ("count english --games --method bitmap", "--method hash"),
        ("count english --canonicalize host --backend cpu", "leave out --canonicalize or --backend"),
        ("count english --canonicalize host --method bitmap", "--method hash"),
        ("count english --memory 1M", "at least --memory 30M"),
        ("count english --memory lots", "512M"),
        ("levels english --columns winning --depth 5", "--depth"),
        ("levels english --columns colour", "dead_ends"),
        ("levels english --format bfile", "--columns"),
        ("levels rectangle:9x9 --depth 2 --method bitmap", "50 holes"),
        ("levels rectangle:11x11", "--force"),
        ("export english --level 33", "--level"),
    ] {
        refused(arguments, 2, words);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pegcount"));
    let mut child = command
        .args(["export", "english", "--level", "23"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
