//! A player's questions, asked of the real binary and judged by a referee that shares no code with it.

use std::collections::{BTreeMap, HashMap};

use crate::common::oracle::{cases, seeded};
use crate::common::referee::{Cell, Referee, cell, solution, stated};
use crate::common::{json, pegcount, refused, rows, stdout, strings};
use proptest::prelude::*;
use serde_json::Value;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_answer_agrees_with_the_referee(case in cases(), route in prop::sample::select(&["", "--no-symmetry", "--method bitmap"])) {
        let folder = tempfile::tempdir().unwrap();
        let problem = format!("{} {}", stated(&case, &folder), if case.holes.len() <= 30 { route } else { "" });
        let answer = json(&format!("solve {problem}"));
        let (referee, known) = (Referee::of(&answer), &mut HashMap::new());
        let future = referee.future(&referee.start, None, known);
        prop_assert_eq!(&answer["solvable"], !future.by_moves.is_empty());
        if let Some((&moves, count)) = future.by_moves.first_key_value() {
            prop_assert!(referee.finished(&referee.play(&answer)));
            solution(&format!("{problem} --random --seed 1"));
            let shortest = solution(&format!("{problem} --shortest"));
            prop_assert_eq!(strings(&shortest["moves"]).count(), moves);
            prop_assert_eq!(&shortest["shortest_solutions"], &count.to_string());
        } else if case.finish.is_none() {
            prop_assert_eq!((referee.play(&answer).len(), &answer["proved"]), (future.fewest_pegs, &true.into()));
        }

        let hint = json(&format!("hint {problem}"));
        prop_assert_eq!(&hint["chance"], &future.chance.to_string());
        let mut jumps = referee.jumps(&referee.start);
        for row in hint["jumps"].as_array().unwrap() {
            let holes: Vec<Cell> = row["jump"].as_str().unwrap().split('-').map(cell).collect();
            let (_, to, after) = jumps.remove(jumps.iter().position(|jump| [jump.0, jump.1] == holes[..]).unwrap());
            let next = referee.future(&after, Some(to), known);
            prop_assert_eq!(&row["winning"], !next.by_moves.is_empty());
            prop_assert_eq!(&row["solutions"], &next.by_moves.values().sum::<u64>().to_string());
            prop_assert_eq!(&row["chance"], &next.chance.to_string());
        }
        prop_assert!(jumps.is_empty());

        let table = stdout(&format!("levels {problem} --by-moves --format csv"));
        prop_assert_eq!(rows(&table).iter().map(|row| row[1].parse().unwrap()).collect::<Vec<usize>>(), referee.by_moves(usize::MAX));
        let first = stdout(&format!("levels {problem} --by-moves --depth 3 --format csv"));
        prop_assert!(first.lines().eq(table.lines().take(5)));
    }
}

#[test]
fn the_start_patterns_have_their_solutions() {
    for (name, solutions) in [
        ("cross", "2"),
        ("plus", "16"),
        ("fireplace", "4"),
        ("pyramid", "5071224"),
        ("arrow", "1942100"),
        ("diamond", "51986959602344"),
    ] {
        assert_eq!(json(&format!("hint english:{name} --finish d4"))["solutions"], solutions, "{name}");
    }
}

#[test]
fn the_published_numbers_of_problems_are_solvable_and_their_solutions_replay() {
    // Barker and Korf, AAAI 2012, and OEIS A130516.
    for (board, solvable) in [
        ("english", 21),
        ("french", 10),
        ("triangle:4", 1),
        ("triangle:5", 12),
        ("triangle:6", 29),
        ("triangle:7", 27),
    ] {
        let table = stdout(&format!("finishes {board} --format csv"));
        let (yes, no): (Vec<_>, Vec<_>) = rows(&table).into_iter().partition(|row| row[2] == "true");
        assert!(yes.len() == solvable && no.iter().all(|row| row[2] == "false"), "{board}");
        yes.iter()
            .for_each(|row| drop(solution(&format!("{board} --vacate {} --finish {}", row[0], row[1]))));
    }
}

#[test]
#[ignore = "slow"]
fn the_english_table_by_moves_is_bells() {
    let table = stdout("levels english --by-moves --columns up_to_symmetry --format csv");
    assert_eq!(rows(&table), rows(include_str!("../data/english-by-moves.csv")));
    let first = stdout("levels english --by-moves --depth 7 --columns up_to_symmetry --format csv");
    assert_eq!(rows(&first), rows(&table)[..8]);
}

#[test]
fn a_board_too_large_to_enumerate_has_its_first_moves_counted() {
    let answer = json("levels rectangle:9x9 --by-moves --depth 4");
    let sizes: Vec<_> =
        answer["levels"].as_array().unwrap().iter().map(|row| row["positions"].clone()).collect();
    assert_eq!(sizes, Referee::of(&answer).by_moves(4).iter().map(usize::to_string).collect::<Vec<_>>());
    refused("levels rectangle:9x9 --by-moves --depth 30", 2, "give a smaller --depth");
    let positions = |command| json(command)["plan"]["positions"].as_str().unwrap().parse::<f64>().unwrap();
    assert!((7e7..7e8).contains(&positions("levels rectangle:9x9 --by-moves --depth 9 --dry-run")));
}

#[test]
fn random_solutions_are_uniform_and_repeat_with_their_seed() {
    let draw = |seed| {
        solution(&format!("triangle:4 --vacate a2 --finish b2 --random --seed {seed}"))["moves"].to_string()
    };
    let mut tally: BTreeMap<String, f64> = BTreeMap::new();
    (0..280).for_each(|seed| *tally.entry(draw(seed)).or_default() += 1.0);
    let chi_squared: f64 = tally.values().map(|count| (count - 20.0).powi(2) / 20.0).sum();
    // With 13 degrees of freedom, a fair draw passes 34.5 once in a thousand.
    assert!(tally.len() == 14 && chi_squared < 34.5, "{tally:?}");
    assert_eq!(draw(7), draw(7));
}

#[test]
fn the_unsolvable_centres_leave_two_pegs() {
    for board in ["french", "diamond"] {
        let answer = json(&format!("solve {board}"));
        assert_eq!((&answer["solvable"], &answer["proved"]), (&false.into(), &true.into()));
        assert_eq!(Referee::of(&answer).play(&answer).len(), 2);
    }
    assert_eq!(json("solve english --finish c1")["moves"], serde_json::json!([]));
}

#[test]
fn what_is_not_proved_does_not_look_proved() {
    assert_eq!(json("solve rectangle:9x9 --time-limit 0")["solvable"], Value::Null);
    // The clock decides nothing here: a limit is over at once, or is far beyond a search and far short of a count.
    for cross in ["cross:6,6,6,6 --time-limit 0", "cross:20,20,20,20", "cross:1,2,1,2 --time-limit 0"] {
        for objective in ["--shortest", "--longest-sweep", "--longest-sweep=last"] {
            assert_eq!(solution(&format!("{cross} {objective}"))["proved"], false);
        }
        assert!(stdout(&format!("solve {cross} --random")).contains("Gave up"));
    }
    let hint = json("hint rectangle:9x9 --time-limit 100h");
    assert_eq!((&hint["jumps"][0]["winning"], &hint["solutions"]), (&true.into(), &Value::Null));
    assert!(stdout("finishes english --time-limit 0 --format csv").contains("d4,d4,\n"));
    refused("solve --time-limit -1", 2, "not negative");
    refused("finishes --vacate d4", 2, "give only the board");
    refused("levels --by-moves --columns paths", 2, "only the columns");
}

#[test]
fn a_search_that_gives_up_still_gives_a_play() {
    for problem in
        ["rectangle:11x11", "rectangle:9x9", "rectangle:9x9 --finish e5 --shortest", "french --worst"]
    {
        let answer = json(&format!("solve {problem} --time-limit 0"));
        let referee = Referee::of(&answer);
        assert!(referee.jumps(&referee.play(&answer)).is_empty() && answer["proved"] != true, "{problem}");
    }
}

#[test]
fn a_game_in_progress_is_played_on() {
    let rest = solution("english --finish d4 --moves d2-d4,b3-d3,c1-c3 --shortest");
    assert_eq!(rest["fewest_moves"], 15);
    let moves =
        ["d2-d4,b3-d3,c1-c3"].into_iter().chain(strings(&rest["moves"])).collect::<Vec<_>>().join(",");
    assert_eq!(json(&format!("replay english --finish d4 --moves {moves}"))["solved"], true);
    assert_eq!(json("solve english --moves d2-d4,d5-d3,b4-d4,e4-c4,g4-e4,d7-d5")["solvable"], false);
    refused("solve --moves d2-d4,d1-d3", 2, "jump 2 of the moves is illegal");
    let plan = json("solve wiegleb --shortest --dry-run");
    assert!(plan["plan"]["seconds"].as_f64().unwrap() > 1.0 && plan["moves"].is_null());
}

#[test]
fn replay_names_the_first_illegal_jump_and_why() {
    for (moves, number, reason) in [
        ("d2-d4,d1-d3", 2, "d2 has no peg to jump over"),
        ("d4-d2", 1, "d4 has no peg to move"),
        ("5-17-29", 2, "d6 is not empty"),
        ("c3-e5", 1, "c3 and e5 are not two holes apart along a line of the square lattice"),
        ("d2-c3-d4", 1, "d3 lies between d2 and d4, not c3"),
        ("a3-c1 --lattice diagonal", 1, "there is no hole between a3 and c1"),
    ] {
        let assert = pegcount(&format!("replay --format json --moves {moves}")).assert().code(1);
        let answer: Value = serde_json::from_slice(&assert.get_output().stdout).unwrap_or_default();
        assert_eq!(
            (
                answer["illegal"]["number"].as_u64().unwrap_or(0),
                answer["illegal"]["reason"].as_str().unwrap_or("")
            ),
            (number, reason)
        );
    }
    assert_eq!(json("replay --moves d2-d4")["solved"], false);
    refused("replay --moves d2-d4,b2-d2", 2, "line 1, column 7: `b2` is not a hole");
    refused("replay --moves missing.txt", 2, "cannot read missing.txt");
    let assert = pegcount("replay --moves -").write_stdin(stdout("solve --format json")).assert().success();
    assert!(String::from_utf8_lossy(&assert.get_output().stdout).contains("Solved in"));
}

#[test]
fn pictures_have_a_diagram_for_each_move_or_an_exit_for_each_peg() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("play.svg");
    let count = |command: &str, wanted: &dyn Fn(&roxmltree::Node) -> bool| {
        stdout(&format!("{command} --svg {}", path.display()));
        roxmltree::Document::parse(&std::fs::read_to_string(&path).unwrap())
            .unwrap()
            .descendants()
            .filter(wanted)
            .count()
    };
    assert_eq!(count("show french", &|node| node.has_tag_name("circle")), 36);
    assert_eq!(count("solve triangle:5 --finish a1 --shortest", &|node| node.has_tag_name("use")), 11);
    assert_eq!(count("solve english --animate", &|node| node.attribute("attributeName") == Some("r")), 31);
    refused(&format!("solve cross:90,90,1,1 --svg {}", path.display()), 2, "leave out --svg");
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let coloured = |variables: &[&str]| {
        let mut command = pegcount("show");
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(coloured),
        [false, true, false]
    );
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let (help, bash, folder) = (stdout("--help"), stdout("completions bash"), tempfile::tempdir().unwrap());
    stdout(&format!("man --dir {}", folder.path().display()));
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"hint"));
    for command in commands {
        let example = format!("pegcount {command}");
        assert!(stdout(&format!("{command} --help")).split_once("Examples:").unwrap().1.contains(&example));
        let page = std::fs::read_to_string(folder.path().join(format!("pegcount-{command}.1"))).unwrap();
        assert!(page.split_once(".SH EXAMPLES").unwrap().1.contains(&example) && bash.contains(command));
    }
}
