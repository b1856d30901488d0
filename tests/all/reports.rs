//! What a player reads: diagrams, verdicts and advice.

use crate::common::{fed, json, pegcount, refused, rows, stdout};

#[test]
fn a_triangular_board_is_drawn_centred_with_each_letter_at_the_foot_of_its_column() {
    let shown = stdout("show triangle:4 --vacate b3");
    assert!(shown.contains("\n1     o\n2    o o\n3   o . o\n4  o o o o\n  a b c d\n"), "{shown}");
}

#[test]
fn a_diagram_is_labelled_as_its_moves_are() {
    for (notation, lines) in [
        ("--notation xy", "  1 2 3 4\n1 . o o o\n2 o o o o\n"),
        ("--notation row-column --from-zero", "  0 1 2 3\n0 . o o o\n1 o o o o\n"),
        ("--notation numbers", "1 . o o o   1..4\n2 o o o o   5..8\n"),
    ] {
        let shown = stdout(&format!("show rectangle:4x2 --vacate a1 {notation}"));
        assert!(shown.contains(lines), "{shown}");
    }
    let picture = stdout("solve triangle:5 --notation xy --svg - --quiet");
    let picture = roxmltree::Document::parse(&picture).unwrap();
    assert!(picture.descendants().filter_map(|node| node.text()).all(|text| text.trim() != "a"));
}

#[test]
fn every_diagram_reads_back_in_every_notation() {
    let boards =
        ["triangle:5", "triangle:15", "hexagon:3", "rhombus:4", "rectangle:28x2", "rectangle:1x4", "english"];
    for (board, lattice) in
        boards.into_iter().flat_map(|board| ["square", "triangular"].map(|lattice| (board, lattice)))
    {
        let problem = format!(
            "{board} --lattice {lattice} --vacate {0} --finish {0}",
            if board == "english" { "c1" } else { "a1" }
        );
        let expected = json(&format!("show {problem}"));
        for notation in ["names", "numbers", "numbers --from-zero", "xy", "row-column --from-zero"] {
            let shown = stdout(&format!("show {problem} --numbers --notation {notation}"));
            let (_, read, errors) = fed("show - --format json", &shown);
            let read: serde_json::Value = serde_json::from_str(&read).expect(&errors);
            for field in ["lattice", "holes", "pegs", "finish"] {
                assert_eq!(read["problem"][field], expected["problem"][field], "{shown}");
            }
        }
    }
}

#[test]
fn a_triangular_diagram_reads_back_without_its_sentence_and_as_the_release_printed_it() {
    let expected = json("show triangle:4 --vacate a2");
    let sentence = "triangle:4: 10 holes, triangular lattice, from all but a2 to one peg anywhere\n\n";
    let (skew, centred) =
        ("  a b c d\n1 o\n2 . o\n3 o o o\n4 o o o o\n", stdout("show triangle:4 --vacate a2"));
    for text in [&format!("{sentence}{skew}"), centred.split("\n\n").nth(1).unwrap()] {
        let (_, read, errors) = fed("show - --format json", text);
        let read: serde_json::Value = serde_json::from_str(&read).expect(&errors);
        assert_eq!([&read["lattice"], &read["pegs"]], [&expected["lattice"], &expected["pegs"]], "{text}");
    }
}

#[test]
fn an_impossible_problem_says_so_first_and_its_best_game_is_called_no_solution() {
    let shown = stdout("solve french");
    let paragraphs = Vec::from_iter(shown.split("\n\n").skip(2).map(|text| text.replace('\n', " ")));
    assert!(
        paragraphs[0].starts_with("This cannot be solved. Starts that do work: --vacate any one of c1,"),
        "{shown}"
    );
    assert!(paragraphs[2].contains("2 pegs") && paragraphs[2].contains("it is not a solution"), "{shown}");
    assert!(stdout("solve french --svg - --quiet").contains("This game is not a solution"));
}

#[test]
fn the_centre_is_the_hole_that_a_player_means() {
    for (board, hole) in [
        ("english", "d4"),
        ("wiegleb", "e5"),
        ("asymmetric", "d5"),
        ("triangle:4", "b3"),
        ("hexagon:3", "c3"),
        ("rectangle:5x3", "c2"),
    ] {
        for word in ["centre", "Center"] {
            assert_eq!(
                json(&format!("show {board} --finish {word}"))["problem"]["finish"][0],
                hole,
                "{board}"
            );
        }
    }
    for board in ["triangle:5", "triangle:6", "rectangle:4x4 --vacate a1", "rectangle:4x3 --vacate a1"] {
        refused(&format!("show {board} --finish centre"), 2, "has no centre");
    }
    refused("solve triangle", 2, "needs the length of its side; write it like `triangle:5`");
}

#[test]
fn a_hint_is_drawn_and_names_a_limit_that_lets_it_count() {
    let problem = "triangle:5 --finish a1 --moves a3-a1";
    let picture = stdout(&format!("hint {problem} --svg - --quiet"));
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let table = stdout(&format!("hint {problem} --format csv"));
    for (class, verdict) in [("winning", "true"), ("losing", "false")] {
        let group = picture.descendants().find(|node| node.attribute("class") == Some(class)).unwrap();
        let strokes = group.descendants().find_map(|node| node.attribute("d")).unwrap().matches('M').count();
        assert_eq!(strokes, 2 * rows(&table).iter().filter(|row| row[1] == verdict).count());
    }
    let limit = json("hint english --finish d4 --time-limit 0")["seconds_to_count"].as_u64().unwrap();
    let said = stdout("hint english --finish d4 --time-limit 0").replace('\n', " ");
    assert!(said.contains("--time-limit ") && said.contains("should be enough") && limit >= 1, "{said}");
    assert!(json(&format!("hint {problem}"))["seconds_to_count"].is_null());
}

#[test]
fn figures_are_listed_and_chosen_by_their_source() {
    let listed = stdout("verify --only a112738 --list --format csv");
    assert_eq!(Vec::from_iter(rows(&listed).iter().map(|row| row[1])), ["OEIS A112738"]);
    let [quick, all] =
        ["", "--full"].map(|full| stdout(&format!("verify --list --format csv {full}")).lines().count());
    assert!(20 < quick && quick < all);
    refused("verify --only A000000", 2, "--list");
}

#[test]
fn a_table_of_finishes_is_forecast_without_being_made() {
    let seconds =
        |command: &str| json(&format!("{command} --dry-run --quiet"))["plan"]["seconds"].as_f64().unwrap();
    assert!(
        seconds("finishes wiegleb --count --complement")
            > 3.0 * seconds("finishes wiegleb --count --complement --from e5")
    );
    assert!(stdout("finishes french --complement --dry-run").contains("a proof settles the question"));
    pegcount("finishes english --dry-run --format csv").assert().code(2);
}

#[test]
fn a_users_words_are_never_taken_for_a_remedy() {
    refused("show `Options::memory`", 2, "is called ``Options::memory``; `pegcount boards` lists the names");
}

#[test]
fn starts_that_work_name_a_finish_that_was_the_complement() {
    let text = stdout("solve triangle:4 --vacate a2 --finish complement").replace('\n', " ");
    let advice = text.split_once("Starts that do work with --finish a2: --vacate any one of ").unwrap().1;
    assert!(stdout(&format!("solve triangle:4 --finish a2 --vacate {}", &advice[..2])).contains("Solved in"));
}
