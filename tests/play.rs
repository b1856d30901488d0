//! A player's questions, asked of the real binary and judged by a referee that shares no code with it.
#![cfg(feature = "cli")]

mod common;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use common::oracle::{Case, cases, seeded};
use common::{json, pegcount, refused, rows, stdout, strings};
use num_rational::Ratio;
use pegcount::BigUint;
use proptest::prelude::*;
use serde_json::Value;

type Cell = (i32, i32);
type Pegs = BTreeSet<Cell>;
type Chance = Ratio<BigUint>;

fn cell(name: &str) -> Cell {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap());
    (letters.bytes().fold(0, |x, letter| 26 * x + i32::from(letter - b'a' + 1)), digits.parse().unwrap())
}

/// The rules of the game on sets of cells, for the problem that an answer states.
struct Referee {
    steps: Vec<Cell>,
    holes: Pegs,
    start: Pegs,
    finish: Option<Pegs>,
}

/// What can come of a position: its solutions by their moves, its chance, and the fewest pegs.
#[derive(Clone)]
struct Future {
    by_moves: BTreeMap<usize, u64>,
    chance: Chance,
    fewest_pegs: usize,
}

impl Referee {
    fn of(answer: &Value) -> Self {
        let (problem, cells) = (&answer["problem"], |list| strings(list).map(cell).collect());
        let lines =
            ["square", "triangular", "diagonal"].iter().position(|name| problem["lattice"] == *name).unwrap()
                + 2;
        Self {
            steps: [(1, 0), (0, 1), (1, 1), (1, -1)][..lines]
                .iter()
                .flat_map(|&(x, y)| [(x, y), (-x, -y)])
                .collect(),
            holes: cells(&problem["holes"]),
            start: cells(&problem["pegs"]),
            finish: problem["finish"].is_array().then(|| cells(&problem["finish"])),
        }
    }

    /// Each legal jump as (from, to, the position after it).
    fn jumps(&self, pegs: &Pegs) -> Vec<(Cell, Cell, Pegs)> {
        let lines = pegs.iter().flat_map(|&(x, y)| {
            self.steps.iter().map(move |(u, v)| [(x, y), (x + u, y + v), (x + 2 * u, y + 2 * v)])
        });
        let legal = lines
            .filter(|[_, over, to]| pegs.contains(over) && self.holes.contains(to) && !pegs.contains(to));
        legal.map(|line| (line[0], line[2], pegs ^ &Pegs::from(line))).collect()
    }

    fn finished(&self, pegs: &Pegs) -> bool {
        self.finish.as_ref().map_or(pegs.len() == 1, |finish| finish == pegs)
    }

    /// The position after the answer's moves, which must be legal, merged, and leave the pegs stated.
    fn play(&self, answer: &Value) -> Pegs {
        let (mut pegs, mut last) = (self.start.clone(), None);
        for holes in strings(&answer["moves"]).map(|text| text.split('-').map(cell).collect::<Vec<_>>()) {
            assert_ne!(last.replace(holes[holes.len() - 1]), Some(holes[0]), "a move was split");
            for pair in holes.windows(2) {
                pegs = self
                    .jumps(&pegs)
                    .into_iter()
                    .find(|jump| [jump.0, jump.1] == pair)
                    .expect("a legal jump")
                    .2;
            }
        }
        assert_eq!(answer["pegs_left"], pegs.len());
        pegs
    }

    /// `last` is where the peg that has just jumped stands.
    fn future(
        &self,
        pegs: &Pegs,
        last: Option<Cell>,
        known: &mut HashMap<(Pegs, Option<Cell>), Future>,
    ) -> Future {
        if let Some(future) = known.get(&(pegs.clone(), last)) {
            return future.clone();
        }
        let (jumps, won) = (self.jumps(pegs), self.finished(pegs));
        let mut future = Future {
            by_moves: won.then_some((0, 1)).into_iter().collect(),
            chance: BigUint::from(won).into(),
            fewest_pegs: pegs.len(),
        };
        for (from, to, after) in &jumps {
            let next = self.future(after, Some(*to), known);
            for (moves, count) in next.by_moves {
                *future.by_moves.entry(moves + usize::from(last != Some(*from))).or_default() += count;
            }
            future.chance += next.chance / BigUint::from(jumps.len());
            future.fewest_pegs = future.fewest_pegs.min(next.fewest_pegs);
        }
        known.insert((pegs.clone(), last), future.clone());
        future
    }

    /// How many positions each number of moves first reaches, by a breadth-first search over whole moves.
    fn by_moves(&self) -> Vec<usize> {
        let (mut seen, mut level, mut sizes) =
            (BTreeSet::from([self.start.clone()]), vec![self.start.clone()], Vec::new());
        while !level.is_empty() {
            sizes.push(level.len());
            let mut moving: Vec<_> = level.drain(..).flat_map(|pegs| self.jumps(&pegs)).collect();
            while let Some((_, to, pegs)) = moving.pop() {
                moving.extend(self.jumps(&pegs).into_iter().filter(|jump| jump.0 == to));
                level.extend(seen.insert(pegs.clone()).then_some(pegs));
            }
        }
        sizes
    }
}

/// The answer of `solve`, which must be a solution.
fn solution(arguments: &str) -> Value {
    let answer = json(&format!("solve {arguments}"));
    let referee = Referee::of(&answer);
    assert!(answer["solvable"] == true && referee.finished(&referee.play(&answer)), "{arguments}: {answer}");
    answer
}

/// Writes the case's drawings in the folder, and gives the arguments that state it.
fn stated(case: &Case, folder: &tempfile::TempDir) -> String {
    let write = |name: &str, pegs: &Pegs| {
        let symbol = |cell| {
            if pegs.contains(&cell) {
                'o'
            } else if case.holes.contains(&cell) {
                '.'
            } else {
                ' '
            }
        };
        let text: String = (0..11).flat_map(|y| (0..11).map(move |x| symbol((x, y))).chain(['\n'])).collect();
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let finish = case.finish.as_ref().map_or("any".into(), |finish| write("finish", finish));
    format!("{} --finish {finish} --lattice {}", write("start", &case.start), case.lattice)
}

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
        prop_assert_eq!(rows(&table).iter().map(|row| row[1].parse().unwrap()).collect::<Vec<usize>>(), referee.by_moves());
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
fn large_and_tight_boards_are_solved_without_enumerating() {
    for problem in [
        "wiegleb --finish e5",
        "wiegleb --vacate d1 --finish d1",
        "diamond --vacate d2 --finish f2",
        "rectangle:9x9 --finish e5",
        "triangle:12 --vacate a3",
        "cross:3,2,3,2 --vacate d1 --finish d1",
    ] {
        solution(problem);
    }
}

#[test]
fn shortest_play_is_as_published() {
    let bergholt = solution("english --finish d4 --shortest");
    assert_eq!((strings(&bergholt["moves"]).count(), &bergholt["proved"]), (18, &true.into()));
    // OEIS A127500.
    for (side, moves) in [(4, 5), (5, 9), (6, 9)] {
        let table = stdout(&format!("finishes triangle:{side} --shortest --format csv"));
        assert_eq!(rows(&table).iter().filter_map(|row| row[3].parse().ok()).min(), Some(moves));
    }
    assert_eq!(
        stdout("count triangle:4 --shortest --format csv"),
        "solutions,fewest_moves,shortest_solutions\n0,,0\n"
    );
}

#[test]
fn the_english_table_by_moves_is_bells() {
    let table = stdout("levels english --by-moves --columns up_to_symmetry --format csv");
    assert_eq!(rows(&table), rows(include_str!("data/english-by-moves.csv")));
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
    for cross in ["cross:6,6,6,6", "cross:20,20,20,20", "cross:1,2,1,2 --time-limit 0"] {
        assert_eq!(solution(&format!("{cross} --shortest"))["proved"], false);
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
