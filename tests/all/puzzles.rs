//! Puzzles, and tablebases that are capped for them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use pegcount::{Options, Problem, PuzzleQuery, Selection, Shortage, SymmetryKind};
use proptest::prelude::*;

use crate::common::lists::{List, bits, least};
use crate::common::oracle::seeded;
use crate::common::{fed, json, refused, rows, stdout};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn all_the_puzzles_of_a_small_board_are_those_of_plain_recursion(seed: u64) {
        let (list, mut random, known) = (List::random(seed, 4..=9), fastrand::Rng::with_seed(seed), &mut BTreeMap::new());
        let list = if random.u8(..3) == 0 { list.with_survivor(seed) } else { list };
        let (required, mut query) = (list.start.1.map_or(0, |hole| 1 << hole), PuzzleQuery::default());
        let Some(all) = list.symmetries(&[], 1024) else { return Ok(()) };
        let group = list.symmetries(&[required, list.finish.unwrap_or(0)], 1024).unwrap();
        (query.count, query.sizes, query.seed) = (1000, Some(1..=9), seed);
        [query.unique, query.one_winning_jump] = [(); 2].map(|()| random.u8(..4) == 0);
        query.difficulty = (random.u8(..4) == 0).then_some(0.5..=2.0);
        query.symmetric = random.choice([None, Some(SymmetryKind::Any), Some(SymmetryKind::All)]).unwrap().filter(|_| all.len() > 1);

        let mut rate = |pegs: u32| {
            let (future, children) = (list.future((pegs, list.start.1), known), list.children((pegs, list.start.1)));
            (future, children.iter().filter(|child| known[&child.1].solutions > 0).count(), children.len())
        };
        let is_puzzle = |&pegs: &u32| {
            let (future, winning, legal) = rate(pegs);
            let keeping = all.iter().filter(|&images| least(pegs, std::slice::from_ref(images)) == pegs).count();
            let (wins, games) = (future.chance.numer(), future.chance.denom());
            future.solutions > 0
                && (!query.unique || future.sets_of_jumps.len() == 1)
                && (!query.one_winning_jump || winning == 1 && legal > 1)
                && (query.difficulty.is_none() || wins * 4u8 >= *games && wins * wins * 2u8 <= games * games)
                && query.symmetric.is_none_or(|kind| if kind == SymmetryKind::Any { keeping > 1 } else { keeping == all.len() })
        };
        let starts = (1..1 << list.holes).filter(|pegs| pegs & required == required).filter(is_puzzle);
        let expected = Vec::from_iter(BTreeSet::from_iter(starts.map(|pegs| least(pegs, &group))));

        let drawn = pegcount::puzzles(&list.problem(), &query, &Options::default()).unwrap();
        let mut orbits = Vec::from_iter(drawn.puzzles.iter().map(|puzzle| least(bits(&puzzle.position), &group)));
        orbits.sort_unstable();
        assert_eq!((orbits, drawn.shortage), (expected, Some(Shortage::NoMore)));
        assert!(drawn.puzzles.is_sorted_by_key(|puzzle| puzzle.difficulty));
        for puzzle in drawn.puzzles {
            let (future, winning, legal) = rate(bits(&puzzle.position));
            assert_eq!((puzzle.winning_jumps, puzzle.legal_jumps, puzzle.fewest_moves), (winning, legal, future.shortest().unwrap().0));
            assert_eq!((puzzle.solutions, puzzle.chance), (future.solutions.into(), future.chance));
            assert!(list.is_finish(list.play((bits(&puzzle.position), list.start.1), &puzzle.jumps).0));
        }
    }
}

#[test]
fn english_puzzles_have_the_ratings_that_the_enumerator_gives() {
    let command = "puzzles english --finish d4 --count 15 --sizes 6-20 --seed 1 --format csv";
    let drawn = stdout(command);
    assert_eq!(stdout(&format!("{command} --threads 1")), drawn);
    assert_ne!(stdout(&command.replace("--seed 1", "--seed 2")), drawn);
    let [hints, shortest] = ["hint", "count --shortest"]
        .map(|question| fed(&format!("{question} english --finish d4 --positions - --format csv"), &drawn).1);
    for ((puzzle, hint), shortest) in rows(&drawn).iter().zip(rows(&hints)).zip(rows(&shortest)) {
        assert_eq!([puzzle[2], puzzle[5], puzzle[7]], [hint[1], hint[2], shortest[1]]);
        assert_eq!(puzzle[3], hint[3].split(' ').count().to_string());
    }
    assert_eq!(
        BTreeSet::from_iter(rows(&drawn).iter().map(|puzzle| puzzle[1].parse().unwrap())),
        BTreeSet::from_iter(6..=20)
    );
}

/// The counts by exact symmetry are an independent program's. The largest starts are rated by the enumerator.
#[test]
fn the_symmetric_english_positions_are_all_found() {
    let [all, quarter_turn, diagonals, axes, half_turn, diagonal, axis] =
        [13, 25, 22, 220, 2238, 5139, 34_501];
    let drawn = json("puzzles english --finish d4 --sizes 1-33 --symmetric all --count 99 --time-limit 1000");
    assert_eq!(
        (drawn["puzzles"].as_array().unwrap().len(), drawn["shortage"].as_str()),
        (all, Some("no_more"))
    );
    assert!(
        drawn["puzzles"]
            .as_array()
            .unwrap()
            .iter()
            .any(|puzzle| puzzle["solutions"] == "40861647040079968" && puzzle["fewest_moves"] == 18)
    );

    let (problem, options, mut query) = (
        Problem::named("english").unwrap().finish_on("d4").unwrap(),
        Options::default(),
        PuzzleQuery::default(),
    );
    let exported = |kind: SymmetryKind, sizes: std::ops::RangeInclusive<usize>| {
        let mut count = 0;
        for mut selection in sizes.map(Selection::level) {
            (selection.backward, selection.up_to_symmetry, selection.symmetric) = (true, true, Some(kind));
            pegcount::export(&problem, selection, &options, |_| {
                count += 1;
                ControlFlow::Continue(())
            })
            .unwrap();
        }
        count
    };
    assert_eq!(
        exported(SymmetryKind::Any, 1..=33),
        all + quarter_turn + diagonals + axes + half_turn + diagonal + axis
    );
    for kind in [SymmetryKind::Any, SymmetryKind::HalfTurn, SymmetryKind::Diagonal] {
        (query.count, query.sizes, query.symmetric) = (9999, Some(1..=11), Some(kind));
        assert_eq!(
            pegcount::puzzles(&problem, &query, &options).unwrap().puzzles.len(),
            exported(kind, 1..=11)
        );
    }
}

/// Its level of 8 pegs is too wide for the first sample.
#[test]
fn a_level_is_drawn_whole_before_it_is_said_that_there_are_no_more() {
    let drawn = json("puzzles english --finish d4 --sizes 7-8 --count 5000");
    assert_eq!(
        (drawn["puzzles"].as_array().unwrap().len(), drawn["shortage"].as_str()),
        (719 + 2757, Some("no_more"))
    );
    let (status, out, err) = fed("puzzles wiegleb --count 9 --time-limit 0 --format csv --quiet", "");
    assert!(status == 0 && rows(&out).is_empty() && err.contains("the time ran out"), "{err}");
    assert_eq!(
        json("puzzles wiegleb --finish e5 --sizes 6-12 --memory 100M")["shortage"],
        serde_json::Value::Null
    );
}

#[test]
fn a_sheet_has_every_puzzle_and_its_solution() {
    let (picture, drawn) = (
        stdout("puzzles hoppers --survivor a1 --seed 4 --count 3 --svg -"),
        json("puzzles hoppers --survivor a1 --seed 4 --count 3"),
    );
    let document = roxmltree::Document::parse(&picture).unwrap();
    let text = String::from_iter(document.descendants().filter_map(|node| node.text()));
    assert!(
        drawn["puzzles"]
            .as_array()
            .unwrap()
            .iter()
            .all(|puzzle| text.contains(puzzle["moves"][0].as_str().unwrap()))
    );
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("use")).count(), 3);
    for (options, words) in [
        ("--sizes 40-50", "no start has so many pegs"),
        ("--sizes 9-6", "lower end first"),
        ("--finish complement", "share one finish"),
        ("--count 0", "ask for 1 to"),
        ("--difficulty hard", "such as 8-12"),
        ("--symmetric third-turn", "no symmetry of that kind"),
    ] {
        refused(&format!("puzzles english {options}"), 2, words);
    }
}

#[test]
fn past_its_cap_a_tablebase_says_that_it_does_not_know() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("small.pegtb").display().to_string();
    let bytes = ["hash", "bitmap"].map(|method| {
        let built = json(&format!(
            "tablebase build english --finish d4 --max-pegs 8 --method {method} --output {file}"
        ));
        assert_eq!(
            (&built["max_pegs"], &built["tablebase_version"], &built["up_to_symmetry"]),
            (&8.into(), &2.into(), &"3698".into())
        );
        std::fs::read(&file).unwrap()
    });
    assert_eq!((&bytes[0], &json(&format!("tablebase verify {file}"))["valid"]), (&bytes[1], &true.into()));
    let lines = ["english:cross", "english:cross --pegs c1,g5", "english:plus"].map(|problem| {
        let pegs = json(&format!("show {problem}"))["pegs"].to_string().replace(['"', '[', ']'], "");
        Problem::named("english").unwrap().holes(&pegs).unwrap().to_string()
    });
    let probed = fed(&format!("tablebase probe {file} --positions -"), &lines.join("\n")).1;
    assert_eq!(Vec::from_iter(rows(&probed).iter().map(|row| row[1])), ["true", "false", "unknown"]);
    assert!(json(&format!("hint --tablebase {file}"))["solvable"].is_null());
    let [capped, whole] = [format!("--tablebase {file}"), String::new()]
        .map(|file| json(&format!("hint english:plus --finish d4 {file}")));
    assert_eq!(capped["jumps"], whole["jumps"]);
    assert_eq!(json(&format!("solve --tablebase {file}"))["solvable"], true);
    let english = Problem::named("english").unwrap();
    assert!(
        pegcount::Tablebase::open(&file)
            .unwrap()
            .probe(english.start())
            .unwrap_err()
            .to_string()
            .contains("does not know")
    );
    refused(
        &format!("tablebase build english --finish c1,d1 --max-pegs 1 --output {file}"),
        2,
        "--max-pegs 2",
    );
}
