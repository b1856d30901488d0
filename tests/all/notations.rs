//! Whatever is printed reads back; goals and doubts; files of several problems; and notations.

use crate::common::oracle::{cases, seeded};
use crate::common::{fed, json, pegcount, refused, stdout};
use proptest::prelude::*;
use serde_json::Value;

fn problem(answer: &str) -> Value {
    let mut problem = serde_json::from_str::<Value>(answer).unwrap()["problem"].take();
    problem["board"].take();
    problem
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn whatever_show_prints_reads_back_as_the_same_problem(case in cases(), seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let own = case.problem();
        let names = Vec::from_iter(own.board().holes().map(|hole| own.board().name(hole)));
        let letter = |cell| match (case.holes.contains(&cell), case.start.contains(&cell)) {
            (true, true) => 'P',
            (true, false) => 'H',
            _ => 'O',
        };
        // A gap parts the board at times, and makes its columns need two letters.
        let (gap, stride) = *random.choice(&[(0, 11), (0, 11), (20, 31)]).unwrap();
        let cell = |at: i32| if at % stride < 2 { (at % stride, at / stride) } else if at % stride < 2 + gap { (-1, -1) } else { (at % stride - gap, at / stride) };
        let board = format!("{stride}x11:{}", String::from_iter((0..stride * 11).map(cell).map(letter)));
        let some = |random: &mut fastrand::Rng, most: usize| {
            let numbers = Vec::from_iter(1..=names.len());
            let count = random.usize(1..=most.min(names.len()));
            Vec::from_iter(random.choose_multiple(numbers, count).iter().map(usize::to_string)).join(",")
        };
        let mut options = format!("{board} --lattice {}", case.lattice);
        options += &match random.u8(..4) {
            0 => String::new(),
            1 => format!(" --finish {}", some(random, 1)),
            2 => format!(" --borrow {}", some(random, 1)),
            _ => format!(" --vacate 1 --finish {}", some(random, names.len() - 1)),
        };
        let answer = stdout(&format!("show {options} --format json"));
        for printed in [&answer, &stdout(&format!("show {options} --numbers")), &stdout(&format!("show {options} --notation numbers"))] {
            let (status, again, said) = fed("show - --format json --quiet", printed);
            prop_assert_eq!((status, &*said), (0, ""), "{}", printed);
            prop_assert_eq!(problem(&again), problem(&answer));
        }
    }
}

#[test]
fn other_answers_and_large_boards_read_back_too() {
    for command in [
        "solve triangle:5 --finish a1 --boards",
        "count english:plus --finish d4",
        "show hexagon:9 --borrow e5",
    ] {
        let (_, again, _) = fed("show - --format json", &stdout(command));
        assert_eq!(problem(&again), problem(&stdout(&format!("{command} --format json"))), "{command}");
    }
}

#[test]
fn a_goal_in_the_file_is_the_finish_unless_another_is_given() {
    let text = "-oo-o  ->  --o--\n";
    assert_eq!(fed("count - --format csv", text).1, "solutions\n1\n");
    let (_, out, said) = fed("count - --format csv --finish e1", text);
    assert!(out == "solutions\n0\n" && said.contains("its goal is not taken"), "{said}");
}

#[test]
fn a_refusal_draws_each_reading_under_the_options_that_select_it() {
    let text = "#oo#\noxoo\noooo\n";
    let (status, out, said) = fed("count - --quiet", text);
    assert!(status == 2 && out.is_empty() && said.contains("\n    o . o o\n"), "{said}");
    let pegs = said.lines().filter(|line| line.starts_with("  --")).map(|options| {
        let output =
            pegcount("show - --format json").args(shlex::split(options).unwrap()).write_stdin(text).output();
        serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["pegs"].as_array().unwrap().len()
    });
    assert_eq!(Vec::from_iter(pegs), [1, 9], "{said}");
    for settled in ["--peg-char o", "--peg-char x", "--vacate a2"] {
        assert_eq!(fed(&format!("count - --quiet {settled}"), text).0, 0);
    }
    let (status, _, said) = fed("count -", "2\n#o#\noo.\n#.#\nooo\n");
    assert!(status == 2 && said.contains("--each"), "{said}");
}

#[test]
fn each_problem_is_answered_in_its_place() {
    let text = "oo.\n...\n\nCase two\nAB\nCD\n\n.oo\no..\n";
    let (status, out, said) = fed("count - --each --format csv --games", text);
    let rows = Vec::from_iter(out.lines().map(|row| &row[..row.len().min(26)]));
    assert_eq!(rows, ["solutions,games,line,error", "1,1,1,", ",,5,\"line 6, column 2: can", "0,1,8,"]);
    assert!(status == 2 && said.contains("no answer for 1 of 3 problems"), "{said}");
    for (command, field, answers) in [
        ("solve", "solvable", "true null false"),
        ("prove", "verdict", "\"solvable\" null \"impossible\""),
        ("show", "line", "1 5 8"),
    ] {
        let out = fed(&format!("{command} - --each --format json"), text).1;
        let fields = out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()[field].to_string());
        assert_eq!(Vec::from_iter(fields).join(" "), answers);
        assert_eq!(fed(&format!("{command} - --each --format csv"), text).1.lines().count(), 4);
    }
    let (status, shown, _) = fed("show - --each --lattice diagonal", "3\noo.\n.oo\no.oo\n");
    assert_eq!((status, fed("count - --each --format csv", &shown).1.lines().count()), (0, 4));
    refused("count english --each", 2, "need a file of boards");
}

#[test]
fn a_solution_is_printed_in_its_notation_and_replays_in_it() {
    for (notation, vacancy, last) in [
        ("xy", "2,4", "(2,4)"),
        ("row-column --from-zero", "31", "(3,1)"),
        ("numbers --from-zero", "7", "hole 7"),
    ] {
        let problem = format!("triangle:6 --notation {notation} --vacate {vacancy} --finish {vacancy}");
        let text = stdout(&format!("solve {problem}"));
        let (head, moves) = text.rsplit_once("\n\n").unwrap();
        assert!(
            head.ends_with(&format!("ending on {last}.")) && !moves.contains(char::is_alphabetic),
            "{text}"
        );
        let replayed = fed(&format!("replay {problem} --moves - --format json"), moves).1;
        assert_eq!(
            serde_json::from_str::<Value>(&replayed).unwrap()["moves"],
            json("solve triangle:6 --vacate b4 --finish b4")["moves"]
        );
    }
    refused("count rectangle:5x5 --vacate 4,4", 2, "named twice; use --notation xy");
    refused("hint rectangle:7x7 --moves 42-44", 2, "--notation");
}

#[test]
fn the_other_names_are_the_same_boards() {
    for (name, other) in [
        ("european", "french"),
        ("german", "wiegleb"),
        ("diamond:5", "diamond"),
        ("rhombus:3", "rectangle:3x3 --lattice triangular"),
    ] {
        assert_eq!(
            problem(&stdout(&format!("show {name} --format json"))),
            problem(&stdout(&format!("show {other} --format json")))
        );
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("german"), "oo.").unwrap();
    let holes = |name: &str| {
        let shown = pegcount(&format!("show {name}")).current_dir(folder.path()).output().unwrap().stdout;
        String::from_utf8(shown).unwrap().split(' ').nth(1).unwrap().to_owned()
    };
    assert_eq!([holes("german"), holes("./german")], ["45", "3"]);
    pegcount("count ./german --format csv").current_dir(folder.path()).assert().stdout("solutions\n1\n");
}
