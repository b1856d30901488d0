use proptest::prelude::*;

use super::*;
use crate::board::file::decode;

/// A lopsided board, so that a flip or a complement shows.
const PLAIN: [&str; 5] = ["  ooo ", "  o.o ", "oooooo", "ooooo.", " oooo "];

fn read_freely(text: &str) -> Result<Drawing> {
    read(text, None, &Symbols::default())
}

/// The drawing as packed rows, without their trailing blanks.
fn redrawn(drawing: &Drawing) -> Vec<String> {
    let (columns, rows) = drawing.board.extent();
    let letter = |cell| {
        drawing.board.at(cell).map_or(' ', |hole| if drawing.position.has_peg(hole) { 'o' } else { '.' })
    };
    (0..rows).map(|y| (0..columns).map(|x| letter((x, y))).collect::<String>().trim_end().into()).collect()
}

fn assert_reads(text: &str, rows: &[&str]) {
    let drawing = read_freely(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(redrawn(&drawing), rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>(), "\n{text}");
}

fn spelled([peg, hole, off]: [&str; 3], gap: &str) -> Vec<String> {
    let cell = |letter| {
        if letter == 'o' {
            peg
        } else if letter == '.' {
            hole
        } else {
            off
        }
    };
    PLAIN.iter().map(|row| row.chars().map(cell).collect::<Vec<_>>().join(gap)).collect()
}

fn each(rows: &[String], write: impl Fn(usize, &str) -> String) -> String {
    rows.iter().enumerate().map(|(index, row)| write(index + 1, row) + "\n").collect()
}

#[test]
fn usual_symbols_are_read_in_every_spacing_and_wrapping() {
    let sets = [
        "o. ",
        "XO ",
        "x0-",
        "*O.",
        "●○ ",
        "●○.",
        "o.#",
        "102",
        "120",
        "PHO",
        "X- ",
        "1. ",
        "o._",
        "@. ",
        "O. ",
        "#. ",
        "o.X",
        "⚫⚪⬜",
    ];
    for set in sets {
        let letters: Vec<String> = set.chars().map(String::from).collect();
        for gap in ["", " ", "   ", ",", ", ", ";", "\t", " | "] {
            let rows = spelled([&letters[0], &letters[1], &letters[2]], gap);
            let rule = "-".repeat(rows[2].chars().count() + 2);
            let body = each(&rows, |_, row| row.into());
            for text in [
                body.clone(),
                body.replace('\n', "\r"),
                body.replace('\n', "\r\n\r\n"),
                format!("My board (2nd try)\n==================\n\n{body}\nCan it be solved?\n"),
                format!("Try this:\n```text\n{body}```\nThanks, X"),
                format!("6 5\n{body}"),
                format!("+{rule}+\n{}+{rule}+\n", each(&rows, |_, row| format!("| {row} |"))),
                each(&rows, |_, row| format!("    {}", row.trim_end())),
                each(&rows, |number, row| format!("{number} {gap}{row}{gap} {number}")),
                each(&rows, |number, row| format!("{} {gap}{row}", 6 - number)),
                format!("rows = [\n{}]", each(&rows, |_, row| format!("  \"{row}\","))),
            ] {
                // A frame around tab-separated cells is in no one's habit.
                if !(text.starts_with('+') && gap == "\t") {
                    assert_reads(&text, &PLAIN);
                }
            }
        }
    }
}

#[test]
fn arrays_are_read_in_the_usual_languages() {
    let numbers = spelled(["1", "0", "-1"], ", ");
    for text in [
        format!("[{}]", numbers.iter().map(|row| format!("[{row}]")).collect::<Vec<_>>().join(",")),
        format!(
            "int board[5][6] = {{\n{}}};",
            each(&numbers, |number, row| format!("\t{{{row}}}, // row {number}"))
        ),
        format!("let b: [[i8; 6]; 5] = [\n{}];", each(&numbers, |_, row| format!("    [{row}],"))),
        format!("int board[] = {{\n{}}};", each(&numbers, |_, row| format!("    {row},"))),
        format!(
            "{{\"board\": [{}]}}",
            each(&numbers, |_, row| format!("[\n{}\n],", row.replace(' ', "\n  ")))
        ),
        format!("B = [{}];", spelled(["1", "0", "-1"], " ").join("; ")),
        format!("array([{}])", each(&spelled([" 1", " 0", "-1"], " "), |_, row| format!(" [{row}]"))),
        format!("[{}]", each(&spelled(["True", "False", "None"], ", "), |_, row| format!("[{row}],"))),
        format!("[{}]", each(&spelled(["'X'", "'O'", "' '"], ", "), |_, row| format!("[{row}],"))),
        format!("\"{}\"", PLAIN.join("\\n")),
        each(&spelled(["1.0", "0.0", ""], ","), |_, row| row.into()),
        each(&spelled(["\"1\"", "\"0\"", "\"\""], ";"), |_, row| row.into()),
        each(&spelled(["[X]", "[ ]", "   "], ""), |_, row| row.into()),
        format!(
            "| |a|b|c|d|e|f|\n|-|---|---|\n{}",
            each(&spelled(["o", ".", ""], "|"), |number, row| format!("|{number}|{row}|"))
        )
        .replace("|-|", "|---|"),
    ] {
        assert_reads(&text, &PLAIN);
    }
}

#[test]
fn labels_frames_and_grid_lines_are_not_cells() {
    for text in [
        "  a b c\n1 o o .\n2 o o o\n  a b c",
        "  0 1 2\nA x x 0\nB x x x",
        "  abc\n1 oo.\n2 ooo",
        "#####\n#oo.#\n#ooo#\n#####",
        "*******\n* oo. *\n* ooo *\n*******",
        "┌───┬───┬───┐\n│ ● │ ● │ ○ │\n├───┼───┼───┤\n│ ● │ ● │ ● │\n└───┴───┴───┘",
        "o-o-.\n| | |\no-o-o",
        "-----\n XX-\n XXX\n-----",
        "> o o .\n> o o o",
        "1. o o .\n2. o o o",
        "X = empty, O = peg\nOOX\nOOO",
        "\u{1b}[1mo\u{1b}[0m o .\no o o",
        "3x2:PPHPPP",
        "https://example.org/pegs.html#3x2:PPHPPP",
    ] {
        assert_reads(text, &["oo.", "ooo"]);
    }
    assert_reads("\to o o\no o o . o o o\n\to o o", &["  ooo", "ooo.ooo", "  ooo"]);
    assert_reads("#XXX#\nXX XX\n#XXX#", &[" ooo", "oo.oo", " ooo"]);
    assert_reads(" ---\n-XX--\n ---", &[" ...", ".oo..", " ..."]);
    assert_reads("XXXX\nXXXX\n----", &["oooo", "oooo", "...."]);
}

#[test]
fn staggered_rows_are_a_triangular_board() {
    for text in [
        "  .\n o o\no o o",
        "    O\n\n  X   X\n\nX   X   X",
        "..0..\n.X.X.\nX.X.X",
        "[[0],[1,1],[1,1,1]]",
        "    .\n   / \\\n  o---o\n / \\ / \\\no---o---o",
    ] {
        assert_reads(text, &[".", "oo", "ooo"]);
        assert_eq!(read_freely(text).unwrap().board.lattice(), Lattice::Triangular);
    }
    assert_reads(" o o\no . o\n o o", &["oo", "o.o", " oo"]);
}

#[test]
fn where_two_readings_remain_the_place_and_the_remedy_are_named() {
    for (text, words) in [
        ("AAB\nAAA", "line 1, column 3: cannot tell what is a peg"),
        ("XX*\nXXX", "redraw it"),
        ("· · o\n· · ·", "redraw it"),
        ("0 2 0\n2 1 2\n0 2 0", "redraw it"),
        ("ooo\no..\noxo", "line 3, column 2: cannot tell"),
        ("XXX\nX X\nXXX", "line 2, column 3: the blank"),
        ("oo.\nand then\n..o", "line 2, column 1: words stand between"),
        (" ooo  top row\noo.oo\n ooo", "line 1, column 2: a row shares its line"),
        ("7 7\nooo\no.o", "line 1, column 1: the size is given as 7 by 7"),
        ("o o o o\no o o o\n o . o", "line 3, column 2: this cell does not line up"),
        ("[[1,1,1],[1,0],[1,1,1]]", "line 1, column 13: this row ends after 2"),
        ("3x2:PPHPPQ", "line 1, column 10: a Pegs game ID has only"),
        ("99999999999999999999x9:P", "has 1 letters"),
        ("just words", "no board"),
        (&"o".repeat(129), "the limit is 128"),
        (&" ".repeat(MAX_BYTES + 1), "at most 64 KiB"),
    ] {
        let message = read_freely(text).unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn declared_symbols_overrule_the_usual_ones() {
    for (text, peg, hole, off) in [
        ("..o\n...", Some("."), None, None),
        ("AAB\nAAA", None, Some("B"), None),
        ("oX.~\no*o~", Some("oX*"), Some("."), Some("~")),
        ("||:\n|||", Some("|"), Some(":"), None),
        ("2,2,-1\n2,2,2", None, Some("-1"), None),
    ] {
        let drawing = read(text, None, &Symbols::new(peg, hole, off).unwrap()).unwrap();
        assert_eq!(redrawn(&drawing), ["oo.", "ooo"], "{text}");
    }
    assert!(Symbols::new(Some("x"), None, Some("x")).is_err());
}

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

#[test]
fn utf16_with_no_mark_is_refused_where_its_cells_would_change() {
    for bytes in ["••o\n•••\n", "Mine\noo•\nooo\no•o", "X,X,‧\r\nX,X,X", "● ● ○\n● ● ●"].map(utf16).concat()
    {
        let message = read_freely(&decode(&bytes)).unwrap_err().to_string();
        assert!(message.contains("save the file as UTF-8"), "{message}");
    }
}

#[test]
fn utf8_and_utf16_give_the_same_board() {
    let (marked, plain) = ("\u{feff}Café\r\n● ● ○\r\n● ● ●\r\n", "Mine\r\noo.\r\nooo\r\n");
    for bytes in [utf16(marked), utf16(plain), [marked, plain].map(|text| text.into())].concat() {
        assert_reads(&decode(&bytes), &["oo.", "ooo"]);
    }
}

#[test]
fn bytes_that_cannot_be_decoded_matter_only_in_the_board() {
    for bytes in [
        &b"Caf\xe9\noo.\nooo"[..],
        b"\xc9t\xe9\noo.\nooo\n\xa9 Ren\xe9",
        b"\xc4\xee\xf1\xea\xe0 3\n\noo.\nooo",
        b"[[1,1,0], // d\xe9part\n[1,1,1]]",
        b"My\0board\noo.\nooo\0\0",
    ] {
        assert_reads(&decode(bytes), &["oo.", "ooo"]);
    }
    for (bytes, place) in [
        (&b"\x95 \x95 o\n\x95 \x95 \x95"[..], "line 1, column 1"),
        (b"\x95\x95\x95\nooo\nooo", "line 1, column 1"),
        (b"\x95\x95\x95\n\nooo\n\nooo", "line 1, column 1"),
        (b"XX.\nXXX\nX\x95o", "line 3, column 2"),
        (b"\xa0oo.\noooo", "line 1, column 1"),
        (b"3x2:PPH\x95PP", "line 1, column 8"),
    ] {
        let message = read_freely(&decode(bytes)).unwrap_err().to_string();
        assert!(message.starts_with(place) && message.contains("save the file as UTF-8"), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_or_refused(text in r#"([oo..xX012#,;|"'(){}\[\]+=:\\/ \t\n\n-]|[ab ]|-1|7x7:|```|peg|\PC){0,40}"#) {
        match read_freely(&text) {
            Ok(drawing) => prop_assert!((1..=128).contains(&drawing.board.hole_count())),
            Err(error) => prop_assert!(matches!(error, Error::Input(_))),
        }
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
        prop_assert!(matches!(read_freely(&decode(&bytes)), Ok(_) | Err(Error::Input(_))));
    }

    #[test]
    fn a_plain_drawing_is_taken_letter_for_letter(first in "[o.]{2}[o. ]{0,6}", rest in prop::collection::vec("[o. ]{0,6}[o.]", 0..6)) {
        let rows: Vec<&str> = std::iter::once(&first).chain(&rest).map(String::as_str).collect();
        assert_reads(&rows.join("\n"), &rows);
    }
}
