use proptest::prelude::*;

use super::*;
use crate::board::{Jump, Problem, Style};

fn reread(text: &str) -> Result<String> {
    let problem = Problem::named("english")?;
    let board = problem.board();
    let jumps: Vec<Jump> =
        read(board, Notation::default(), text)?.iter().filter_map(|step| step.jumps(board).next()).collect();
    Ok(board.moves(&jumps).join(" "))
}

#[test]
fn every_usual_spelling_gives_the_same_moves() {
    for text in [
        "d2-d4, c5-e5-e3",
        "D2–D4; C5–E5; E5–E3.",
        "1. d2->d4 2. c5 → e5 → e3",
        "1) 5-17\r\n2) 23-25-11\r\n",
        "Move 1: d2 to d4\rMove 2: c5 over d5 to e5, then e5 to e3",
        "d2-d3-d4 c5-d5-e5-e4-e3",
        "[(5, 10, 17), (23, 24, 25), (25, 18, 11)]",
        "from,over,to\n5,10,17\n23,24,25\n25,18,11",
        "5 10 17 23 24 25 25 18 11",
        "d2 d4, c5 e5 e3 # a comm\u{fffd}nt",
        "d2d4 c5e5 e5e3",
        "d2xd4 c5xe5xe3",
        "\u{feff}- d2:d4\n- c5:e5:e3",
        r#"["d2-d4","c5-e5-e3"]"#,
    ] {
        assert_eq!(reread(text).unwrap(), "d2-d4 c5-e5-e3", "{text}");
    }
}

#[test]
fn a_fault_is_given_with_its_line_and_column() {
    for (text, words) in [
        ("d2-d4\n  f3-z9", "line 2, column 6: `z9` is not a hole"),
        ("d2-", "column 3: a move needs a hole on each side"),
        ("d2-d4 f3", "column 7: f3 goes nowhere"),
        ("c5 e5 e3 c3", "cannot tell where these moves end"),
        ("d2\u{fffd}d4 # caf\u{fffd}", "column 3: these bytes cannot be decoded; save the file as UTF-8"),
        ("d2?d4", "column 3: '?' has no meaning"),
    ] {
        let message = reread(text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn coordinates_numbers_from_zero_and_directions_give_the_same_moves() {
    use crate::board::Style::*;
    for (style, from_zero, text) in [
        (Xy, false, "42-44, 35-55-53"),
        (Xy, false, "1. (4, 2) to (4, 4) 2. (3, 5) to (5, 5) to (5, 3)"),
        (Xy, false, "(4, 2, DOWN), (3, 5, RIGHT), (5, 5, UP)"),
        (Xy, false, "4 2 4 4\n3 5 5 5\n5,5,5,3"),
        (Xy, false, "[[[4,2],[4,4]], [[3,5],[4,5],[5,5]], [[5,5],[5,3]]]"),
        (Xy, true, "3,1-3,3 2,4-4,4 4,4-4,2"),
        (Xy, true, "(3,1) s; 24 e n"),
        (RowColumn, true, "(1, 3) --> (3, 3); (4, 2) --> (4, 4); e5-e3"),
        (RowColumn, false, "24-44 53-55-35"),
        (Numbers, true, "4->16 22->24->10"),
        (Numbers, false, "5 over 10 to 17, 23 over 24 to 25, 25 up"),
        (Names, false, "d2 down, c5 right up"),
        (Names, false, "d2D c5R e5U"),
    ] {
        let board = Problem::named("english").unwrap().board().clone();
        let steps = read(&board, Notation { style, from_zero }, text)
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        let jumps = Vec::from_iter(steps.iter().map(|step| step.jumps(&board).next().unwrap()));
        assert_eq!(board.moves(&jumps).join(" "), "d2-d4 c5-e5-e3", "{text}");
    }
    for text in ["42-44", "(4, 2) to (4, 4)", "3,1-3,3", "0-5"] {
        assert!(reread(text).unwrap_err().to_string().contains("use `Request::notation` xy"), "{text}");
    }
}

#[test]
fn a_list_of_holes_is_read_in_each_notation() {
    let board = Problem::named("english").unwrap().board().clone();
    let read = |style, from_zero, list| {
        let position =
            Notation { style, from_zero }.position(&board, list).map_err(|error| error.to_string());
        position.map(|position| board.names(&position).join(" "))
    };
    for (style, from_zero, list) in [
        (Style::Names, false, "d2 d4"),
        (Style::Names, false, "5; D4, d4,"),
        (Style::Names, true, "4 16"),
        (Style::Xy, false, "4,2 4,4"),
        (Style::RowColumn, true, "(1,3),33"),
    ] {
        assert_eq!(read(style, from_zero, list), Ok("d2 d4".into()), "{list}");
    }
    for (style, list, words) in [
        (Style::Names, "4,4", "hole 4 is named twice; use"),
        (Style::Names, "(4,3)", "use `Request::notation` xy"),
        (Style::Names, " ", "names no hole"),
        (Style::Xy, "4,4,4", "half a hole"),
        (Style::Xy, "1,1", "(1,1) is not a hole"),
    ] {
        assert!(read(style, false, list).is_err_and(|fault| fault.contains(words)), "{list}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_or_refused_with_its_place(text in "([a-g][0-8]|[0-9]{1,12}|to|[-,;.:()#> \n]|\\PC){0,24}") {
        if let Err(error) = reread(&text) {
            prop_assert!(error.to_string().starts_with("move list, line "));
        }
    }

    #[test]
    fn what_is_written_is_read_back(
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..30),
        name in prop::sample::select(&["english", "rectangle:12x10", "triangle:10"][..]),
        style in prop::sample::select(&[Style::Names, Style::Numbers, Style::Xy, Style::RowColumn][..]),
        from_zero: bool,
    ) {
        let (problem, notation) = (Problem::named(name).unwrap(), Notation { style, from_zero });
        let board = problem.board();
        let jumps: Vec<Jump> = picks.iter().map(|pick| *pick.get(board.jumps())).collect();
        let steps = read(board, notation, &notation.moves(board, &jumps).join(", ")).unwrap();
        prop_assert_eq!(steps.iter().map(|step| step.jumps(board).next().unwrap()).collect::<Vec<_>>(), jumps);
    }
}
