//! Boards on no lattice as files: what is read, what is refused, and what is printed and drawn.

use serde_json::{Value, json};

use crate::common::{fed, files, json, refused, stdout};

const ROW: &str = r#"{"holes": ["a", "b", "c"], "lines": [["a", "b", "c"]], "pegs": ["a", "b"]}"#;
const PDDL: &str = "; o o .
(define (problem row) (:domain pegsolitaire-sequential)
  (:objects pos-0-0 pos-0-1 - location POS-0-2 - location)
  (:init (= (total-cost) 0) (move-ended) (IN-LINE pos-0-0 pos-0-1 pos-0-2)
    (occupied pos-0-0) (occupied pos-0-1) (free pos-0-2))
  (:goal (and (free pos-0-0) (free pos-0-1) (occupied pos-0-2)))
  (:metric minimize (total-cost)))";
const POND: &str = "3 5  # rows and columns\nR * G * .\n* . * G *\n. * . * .\n";

fn answer(arguments: &str, text: &str) -> Value {
    let (status, out, err) = fed(&format!("{arguments} --format json"), text);
    assert_eq!(status, 0, "{err}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn each_format_is_read_however_it_was_saved() {
    for (text, moves) in
        [(ROW, json!(["a-c"])), (PDDL, json!(["pos-0-0-pos-0-2"])), (POND, json!(["a1-e1-c3"]))]
    {
        for text in [
            text.into(),
            format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
            format!("\n {}", text.replace('\n', "\r")),
        ] {
            assert_eq!(answer("solve -", &text)["moves"], moves, "{text}");
        }
    }
    assert_eq!(answer("solve -", &format!("// A row\n```json\n{ROW}\n```"))["moves"], json!(["a-c"]));
    assert_eq!(answer("show -", POND)["problem"]["survivor"], "a1");
    assert_eq!(answer("show -", PDDL)["problem"]["finish"], json!(["pos-0-2"]));
    let numbers = r#"{"holes": [2, 1, 0], "edges": [[2, 1], [1, 0], [0, 1]], "jumps": [[2, 1, 0]]}"#;
    assert_eq!(answer("solve - --vacate 2", numbers)["moves"], json!(["0-2"]));
    assert_eq!(answer("show - --vacate 3", numbers)["problem"]["jumps"].as_array().unwrap().len(), 2);
    assert_eq!(
        json("count graph6:IheA@GUAo --vacate 0")["solutions"],
        json("count tests/data/jumps/petersen.json")["solutions"]
    );
    assert_eq!(
        json("show hoppers")["problem"]["jumps"],
        json("show tests/data/jumps/hoppers.json")["problem"]["jumps"]
    );
}

#[test]
fn a_fault_is_refused_with_its_place() {
    let many = json!({ "holes": Vec::from_iter(0..129), "edges": [] }).to_string();
    let edges = (0..18).flat_map(|one| (0..one).map(move |other| [one, other]));
    let dense = json!({ "holes": Vec::from_iter(0..18), "edges": Vec::from_iter(edges) }).to_string();
    for (text, words) in [
        (
            ROW.replace(r#"[["a", "b", "c"]]"#, "[\n[\"a\", \"x\", \"c\"]]"),
            "line 2, column 7: in `lines`, `x` is not among the holes",
        ),
        (ROW.replacen("\"c\"", "\"a\"", 1), "line 1, column 22: in `holes`, the hole `a` is listed twice"),
        (ROW.replace("\"c\"]]", "\"a\"]]"), "column 38: in `lines`, `a` is twice in one jump"),
        (ROW.replace(", \"c\"]]", "]]"), "each item is 3 holes, and this has 2"),
        (ROW.replace("\"b\"]}", "\"a\"]}"), "in `pegs`, \"a\" is listed twice"),
        (ROW.replace("\"pegs\"", "\"peg\""), "unknown field `peg`"),
        (ROW.replace("\"pegs\": [\"a\", \"b\"]", "\"lines\": []"), "duplicate field `lines`"),
        (
            ROW.replace(", \"pegs\": [\"a\", \"b\"]", ""),
            "gives no pegs to start from; give --vacate with a hole, such as a",
        ),
        (ROW.replace('}', ",}"), "line 1, column 75: this list of jumps cannot be read (trailing comma)"),
        (ROW.replace('}', r#", "at": {"a": [0, 0], "b": [1, 0]}}"#), "2 holes of 3 have a place"),
        (ROW.replace('}', r#", "at": [[0, 0], [1, 0], [0, 0]]}"#), "`c` lies on `a`"),
        (ROW.replace("\"b\"", "\"a-1\""), "could not be told apart in a move"),
        (ROW.replace("\"b\"", "\"b 1\""), "cannot name a hole"),
        (r#"{"holes": [0, 1], "edges": [[1, 1]]}"#.into(), "joins `1` to itself"),
        (many, "more than 128 holes"),
        (dense, "in `edges`, the board has more than 4,096 jumps"),
        (PDDL.replace("(free pos-0-2)", ""), "line 4, column 3: `pos-0-2` is neither occupied nor free"),
        (PDDL.replace("(free pos-0-0)", ""), "give --finish in place of the goal"),
        (PDDL.replace("(move-ended)", "(last-visited pos-0-0)"), "line 4, column 29: this is no fact"),
        (PDDL.replace("(total-cost)))", ""), "is never closed"),
        ("(define (domain pegs) (:action jump))".into(), "is a domain"),
        (POND.replace("3 5", "4 5"), "line 1, column 1: the size says 4 rows, but 3 follow"),
        (POND.replace("* G *\n", "* R *\n"), "line 3, column 1: this is a second red frog"),
        (stdout("show hoppers"), "on no lattice, and no drawing"),
    ] {
        let (status, out, err) = fed("count -", &text);
        assert!(status == 2 && out.is_empty() && err.contains(words), "{text}\n{err}");
    }
    refused("count tests/data/trees-6.s6", 2, "a board is one graph");
    refused("count hoppers --lattice square", 2, "leave out --lattice");
    refused("solve hoppers --notation xy", 2, "no rows and columns");
    refused("solve tests/data/jumps/petersen.json --notation numbers", 2, "numbers among the names");
}

#[test]
fn a_file_of_one_graph_is_a_board_whatever_the_case_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let levels = |board: &str| stdout(&format!("levels {board} --vacate 0 --format csv"));
    for name in ["petersen.g6", "PETERSEN.G6"] {
        let path = folder.path().join(name);
        std::fs::write(&path, ">>graph6<<IheA@GUAo\r\n").unwrap();
        assert_eq!(levels(path.to_str().unwrap()), levels("graph6:IheA@GUAo"));
    }
}

#[test]
fn what_show_prints_reads_back_and_every_board_can_be_drawn() {
    let boards = files("tests/data/jumps", "json").into_iter().map(|path| path.display().to_string());
    for board in boards.chain([
        "hoppers --survivor a1 --finish c3".into(),
        "triangle:5 --survivor a3".into(),
        "graph6:@ --pegs 0".into(),
    ]) {
        let shown = stdout(&format!("show {board} --format json"));
        let mut again = answer("show -", &shown);
        let shown: Value = serde_json::from_str(&shown).unwrap();
        again["problem"]["board"] = shown["problem"]["board"].clone();
        assert_eq!(again, shown);
        let picture = stdout(&format!("hint {board} --svg -"));
        assert!(roxmltree::Document::parse(&picture).is_ok() && !picture.contains("NaN"), "{board}");
    }
    assert_eq!(
        answer("show -", &stdout("show english --survivor d2 --finish d4"))["problem"]["survivor"],
        "d2"
    );
}

#[test]
fn a_move_names_the_jumped_hole_where_two_jumps_share_their_ends() {
    let square = r#"{"holes": ["a", "b", "c", "d"], "edges": [["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"]], "pegs": ["a", "b", "d"]}"#;
    assert_eq!(answer("hint -", square)["winning_jumps"], json!(["a-(b)-c", "a-(d)-c"]));
    for moves in ["a-(d)-c", "A->(D)->C", "a-d-c", "a,d,c", "1-(4)-3"] {
        assert_eq!(
            answer(&format!("replay - --moves {moves}"), square)["pegs"],
            json!(["b", "c"]),
            "{moves}"
        );
    }
    let (status, _, err) = fed("replay - --moves a-c", square);
    assert!(status == 1 && err.contains("name one, as in a-(b)-c"), "{err}");
    refused("replay tests/data/jumps/complete-12.json --moves 1,2,0", 2, "jumped or landed on");
}

#[test]
fn names_stay_text() {
    let board = ROW.replace("\"a\"", "\"=1+<b>&\"");
    assert!(fed("hint - --format csv", &board).1.contains("\n'=1+<b>&-c,true"));
    let picture = fed("solve - --svg -", &board).1;
    let document = roxmltree::Document::parse(&picture).unwrap();
    assert!(document.descendants().any(|node| node.text().map(str::trim) == Some("=1+<b>&")));
    assert_eq!(answer("replay - --moves =1+<b>&-c", &board)["solved"], true);
}

#[test]
fn a_certificate_is_about_the_jumps_that_it_lists() {
    let one_way =
        ROW.replace("lines", "jumps").replace("\"pegs\": [\"a\", \"b\"]", "\"pegs\": [\"c\", \"b\"]");
    let certificate = answer("prove -", &one_way);
    assert_eq!(
        (&certificate["verdict"], fed("prove --check -", &certificate.to_string()).0),
        (&json!("impossible"), 0)
    );
    for (key, value) in [
        ("jumps", json!([["a", "b", "c"], ["c", "b", "a"]])),
        ("board", json!("hoppers")),
        ("board", json!("graph6:Bg")),
        ("survivor", json!("b")),
    ] {
        let mut forged = certificate.clone();
        forged["problem"][key] = value;
        assert_eq!(fed("prove --check -", &forged.to_string()).0, 1, "{key}");
    }
}
