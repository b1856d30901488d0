//! Boards as people type them, read by the real binary.

use crate::common::{json, pegcount, refused, rows, strings};

#[test]
fn each_sample_drawing_reads_as_its_row_says() {
    for row in rows(include_str!("../data/drawings/expected.csv")) {
        let command = format!("show tests/data/drawings/{}", row[0]);
        if row[1] == "refused" {
            refused(&command, 2, ", column ");
            continue;
        }
        let shown = json(&command);
        let empty: Vec<&str> =
            strings(&shown["holes"]).filter(|hole| strings(&shown["pegs"]).all(|peg| peg != *hole)).collect();
        let holes = strings(&shown["holes"]).count().to_string();
        assert_eq!([shown["lattice"].as_str().unwrap(), &holes, &empty.join(" ")], row[1..], "{}", row[0]);
    }
}

#[test]
fn a_drawing_is_shown_as_understood_even_beside_csv() {
    let utf16: Vec<u8> = "\u{feff}X X 0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let assert =
        pegcount("count - --format csv").write_stdin(utf16.clone()).assert().stdout("solutions\n1\n");
    let notes = String::from_utf8_lossy(&assert.get_output().stderr);
    assert!(
        notes.contains("read `X` as a peg, `0` as an empty hole") && notes.contains("1 o o ."),
        "{notes}"
    );
    pegcount("count - --format csv --quiet").write_stdin(utf16).assert().success().stderr("");
    assert_eq!(json("show 3x2:PPHOPO")["pegs"], serde_json::json!(["a1", "b1", "b2"]));
    assert_eq!(
        json("show tests/data/drawings/four-symbols.txt --peg-char oX* --hole-char .")["pegs"]
            .as_array()
            .unwrap()
            .len(),
        19
    );
    pegcount("show -").write_stdin(vec![b' '; 70_000]).assert().code(2);
}

#[test]
fn a_finish_is_read_with_the_symbols_of_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let finish = folder.path().join("finish");
    std::fs::write(&finish, "2 2 2 1").unwrap();
    let command = format!("count - --finish {} --format csv", finish.display());
    pegcount(&command).write_stdin("1 1 2 1").assert().success().stdout("solutions\n0\n");
    std::fs::write(&finish, "2 1 2 2").unwrap();
    pegcount(&command).write_stdin("1 1 2 1").assert().success().stdout("solutions\n1\n");
}

#[test]
fn a_spreadsheet_row_with_a_word_in_it_is_not_taken_for_a_title() {
    for text in [",#DIV/0!,1\n1,1,0\n1,1,1\n", "1;1;0\n1;1;1\n;1;about 1\n"] {
        let assert = pegcount("show -").write_stdin(text).assert().code(2);
        assert!(String::from_utf8_lossy(&assert.get_output().stderr).contains("holds a word"), "{text}");
    }
    pegcount("count - --format csv").write_stdin("Monday,,\n1,1,0\n").assert().stdout("solutions\n1\n");
}
