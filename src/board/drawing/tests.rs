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

fn doubts(text: &str) -> String {
    let drawing = read_freely(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    Vec::from_iter(drawing.doubts.into_iter().chain(drawing.start_doubt)).join("\n")
}

#[test]
fn an_unlikely_reading_is_questioned_and_a_likely_one_is_not() {
    for (text, words) in [
        ("oooo\noxoo\noooo", "if `o` is the peg, this is the complement"),
        (". . . . .\n. . o o .\n. . . . .", "only 2 pegs"),
        ("o.o.o\n.o.o.\no.o.o", "no legal jump"),
        ("0 1 1 0\n1 1 1 1\n1 0 1 1\n0 1 1 0", "outside the board's shape"),
        ("1000\n1100\n1110\n1111", "outside the board's shape"),
        ("ooo\n  ooo\nooo.ooo\n  ooo", "line 1 stands further to the left"),
        ("#o.#\n oo.o\n#oo#", "line 2 stands further to the right"),
        ("   .\n  oo\n ooo\noooo", "`Lattice::Triangular`"),
        ("Hexagonal grid\noo.\nooo", "`Lattice::Triangular`"),
        ("all\noo.\nooo", "`Lattice::Diagonal`"),
        ("oo.  ...\nooo  .o.", "side by side"),
        ("oo.o\no#oo\noo.o", "`#` appears only once"),
        ("o o X o o\no X X G o\no o X o o\no o X o o", "`G` appears only once"),
        ("0xx00\n0x00x\n0-x00\nxx00x", "`0` is taken as no hole, even among the holes"),
        ("oo.\nooo\nGoal: c1", "line 3 speaks of a goal"),
        ("int b[2][3] = {1,1,0,1,1,1};", "a flat list"),
        ("011111111111111", "a flat list"),
        ("ooo\nooooo\noo.oo\nooo", "every row starts at the left edge"),
        ("3 2 7\noo.\nooo", "its other numbers"),
        ("// oo.\n// ooo\nint main() {\n  return solve();\n} // the end\nint solve();", "from a comment"),
        ("oo.\nooo\n\n.oo\nooo", "2 boards, the first two from lines 1 and 4"),
        ("#oo#\noo.o\n#oo#\n#o.#\noooo\n#oo#", "2 boards"),
        ("---oo-------\n-o--o-oo----", "2 boards"),
        ("a = [[1,1,0],[1,1,1]]\nb = [[0,1,1],[1,1,1]]", "2 boards"),
        ("```\noo.\nooo\n```\nor\n```\n.oo\nooo\n```", "2 boards"),
    ] {
        assert!(doubts(text).contains(words), "{text}\n{}", doubts(text));
    }
    for text in [
        &PLAIN.join("\n"),
        &PLAIN.join("\n\n"),
        "ooooooooo\noooo.oooo\nooooooooo",
        "3\no.o\noo.\n.oo",
        "oo.     ...\n..o  -> ...\n.o.     ..o",
        "[[Peg,Peg,Empty],[Peg,Invalid,Peg],[Peg,Peg,Peg]]",
        "  .\n o o\no o o",
        " ooo\nxxoox\nooxoo\n ooo",
        "  a b c\n  -----\n1 o o .\n2 o o o",
    ] {
        assert_eq!(doubts(text), "", "{text}");
    }
}

#[test]
fn headers_words_sparse_boards_and_saved_games_are_read() {
    let saved =
        |rest: &str| format!("SAVEFILE:41:Puzzles\nGAME    :4:Pegs\nPARAMS  :9:3x2random\nDESC    :6:{rest}");
    for text in [
        "2 3 7\nXX.\nXXX",
        "on\n3x2\nXX.\nXXX",
        "board = \"\"\"oo.\nooo\"\"\".split()",
        "EMPTY = 1\nPEG = 2\n[[2,2,1],[2,2,2]]",
        "# 0 - invalid, 1 - empty, 2 - peg\n2 2 1 0\n2 2 2 0",
        "PEG, FREE = 0, 1\n001\n000",
        "5 pegs, 1 hole\n110\n111",
        "b = [\n [1,1,0],\n// [1,1,1],\n [1,1,1],\n]",
        "b = [\n \"oo.\",\n# \"...\",\n \"ooo\",\n]",
        "{\"board\": [\"oo.\", \"ooo\"], \"size\": [3, 2]}",
        "| | a | b | c |\n|-|-|-|-|\n|1|o|o|.|\n|2|o|o|o|",
        "12.\noo.\nooo",
        "++.\n+++",
        "ooe\nooo",
        "◾◾◽\n◾◾◾",
        "[[INVALID, PEG, PEG, FREE], [INVALID, PEG, PEG, PEG]]",
        &saved("PPHPPP\nSTATEPOS:1:1\nMOVE    :7:0,0-2,0"),
        &saved("HHHHHH\nSTATEPOS:1:2\nRESTART :6:PPHPPP"),
    ] {
        assert_reads(text, &["oo.", "ooo"]);
    }
    assert_reads(&saved("PPHPPP\nSTATEPOS:1:2\nMOVE    :7:0,0-2,0"), &["..o", "ooo"]);
    assert_reads("3:OPOPHPOPO", &[" o", "o.o", " o"]);
    assert_reads("1:PPH\n2:PPP", &["oo.", "ooo"]);
    assert_reads("....\n.OO.\n....", &["....", ".oo.", "...."]);
    for (text, words) in [
        ("[[BORDER,1,1,0],[1,1,1,1],[0,1,1,0]]", "in `BORDER`"),
        ("[\"xxoGo\", \"xoxoo\", \"xxooo\"]", "in `xxoGo`"),
        ("xoGo\nxoxo\nxxoo", "in `xoGo`"),
        ("-+---\n-+-+-\n-++--\n--+--", "no board"),
        ("2\n#o#\noo.\n#.#\nooo", "holds 2 boards"),
        ("3x1:PPH\n3x1:HPP", "holds 2 boards"),
        ("[[1]*3,[1,0,1],[1]*3]", "write every cell out"),
        ("row1 = [1,1,1,1]\nrow2 = [1,0,1,1]\nrow3 = [1,1,1,1]", "shares its line with words"),
        ("7cross#123456", "random seed"),
        (";; oo.\n(define (problem p) (:init (free a)))", "PDDL"),
        (&saved("PPHPPP\nSTATEPOS:1:2\nMOVE    :7:0,1-2,1"), "not legal"),
        (&saved("PPHPPP\nSTATEPOS:1:9"), "STATEPOS"),
    ] {
        let message = read_freely(text).map(|drawing| redrawn(&drawing)).unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn a_goal_in_the_text_is_the_finish() {
    for text in [
        "XX-  =>  ---\nXX-      --X",
        "oo.\noo.\n →\n...\n..o",
        "Start\noo.\noo.\nGoal:\n...\n..o",
        "{\"start\": [[1,1,0],[1,1,0]], \"target\": [[0,0,0],[0,0,1]]}",
        "Goal\n...\n..o\nStart\noo.\noo.",
        "{\"start\":[\"oo.\",\"oo.\"],\"goal\":[\"...\",\"..o\"]}",
        "o o e\no o E\ne e e",
    ] {
        let drawing = read_freely(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(redrawn(&drawing)[..2], ["oo.", "oo."], "{text}");
        assert_eq!(drawing.board.names(&drawing.finish.unwrap()), ["c2"], "{text}");
    }
}

#[test]
fn a_triangle_in_any_corner_is_the_same_triangle() {
    for text in [".\noo\nooo\noooo", "   .\n  oo\n ooo\noooo", "oooo\nooo\noo\n.", "oooo\n ooo\n  oo\n   ."] {
        let Drawing { board, position, .. } =
            read(text, Some(Lattice::Triangular), &Symbols::default()).unwrap();
        assert_eq!((board.jumps().len(), position.legal_jumps(&board).len()), (18, 2), "{text}");
    }
}

#[test]
fn each_board_of_a_text_is_read_with_its_line() {
    for (text, lines) in [
        ("oo.\nooo\n\n.oo\nooo\n", [1, 4]),
        ("oo.\n\nooo\n\n\n.oo\n\nooo\n", [1, 6]),
        ("2\noo.\nooo\n.oo\nooo\n", [2, 4]),
        ("2\n2 3\noo.\nooo\n2 3\n.oo\nooo\n0 0", [3, 6]),
        ("X = empty\nCase 1:\nooX\nooo\nCase 2:\nXoo\nooo", [3, 6]),
        ("oo.\nooo\n---\n.oo\nooo", [1, 4]),
        ("[[[1,1,0],[1,1,1]],\n [[0,1,1],[1,1,1]]]", [1, 2]),
        ("3x2:PPHPPP\n\n3x2:HPPPPP", [1, 3]),
        ("oo.\nooo\ngoal\n..o\n...\nnext one\n.oo\nooo", [1, 7]),
    ] {
        let boards = read_each(text, None, &Symbols::default()).unwrap();
        let boards = Vec::from_iter(boards.map(|(line, own)| {
            (line, redrawn(&own.unwrap_or_else(|error| panic!("{error}\n{text}"))).join("/"))
        }));
        assert_eq!(boards, [(lines[0], "oo./ooo".into()), (lines[1], ".oo/ooo".into())], "{text}");
    }
    for text in ["2\n-oo-\no-oo", "-oo--\no-o", "---oo-------\n\n-o--o-oo----"] {
        assert_eq!(read_each(text, None, &Symbols::default()).unwrap().count(), 2, "{text}");
    }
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
    fn any_text_is_read_or_refused(text in r#"([oo..xX012#,;|"'(){}\[\]+=:\\/ \t\n\n-]|[ab ]|-1|7x7:|```|peg| -> |goal|3:PHO|a: 1 hole, square lattice\n a\n1|SAVEFILE:|\PC){0,40}"#) {
        read_each(&text, None, &Symbols::default()).into_iter().flatten().for_each(drop);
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
