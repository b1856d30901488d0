//! Every question on random lists of jumps, with and without a survivor, against plain recursion.

use std::collections::BTreeMap;

use pegcount::{FinishQuery, Jump, Method, Objective, Options, Problem, Proof, Tablebase};
use proptest::prelude::*;

use crate::common::lists::{List, bits, triple};
use crate::common::oracle::{route, seeded};
use crate::common::{json, refused, rows, stdout};

fn sweeps(jumps: &[Jump]) -> Vec<usize> {
    jumps.chunk_by(|one, next| one.to == next.from).map(<[_]>::len).collect()
}

fn assert_play(list: &List) {
    let (problem, options, known) = (list.problem(), Options::default(), &mut BTreeMap::new());
    let future = list.future(list.start, known);
    let count = pegcount::count_games(&problem, &options).unwrap();
    assert_eq!((count.solutions, count.games), (future.solutions.into(), Some(future.games.into())));
    let shortest = pegcount::count_shortest(&problem, &options).unwrap();
    assert_eq!(
        shortest.moves.map(|moves| (moves, shortest.solutions)),
        future.shortest().map(|(moves, count)| (moves, count.into()))
    );

    let (hint, children) = (pegcount::hint(&problem, &options).unwrap(), list.children(list.start));
    assert_eq!((hint.chance, hint.jumps.len()), (Some(future.chance.clone()), children.len()));
    for (prospect, (jump, child)) in hint.jumps.into_iter().zip(children) {
        assert_eq!((triple(prospect.jump), prospect.solutions), (jump, Some(known[&child].solutions.into())));
    }
    for objective in [
        Objective::Any,
        Objective::Shortest,
        Objective::Random(3),
        Objective::LongestSweep,
        Objective::LongestLastSweep,
        Objective::Worst,
    ] {
        let found = pegcount::solve(&problem, objective, &options).unwrap();
        let jumps = found.jumps.unwrap_or_default();
        let (end, sweeps) = (list.play(list.start, &jumps), sweeps(&jumps));
        assert_eq!(
            pegcount::replay(&problem, &problem.board().moves(&jumps).join(",")).unwrap().jumps,
            jumps
        );
        if objective == Objective::Worst {
            assert_eq!(
                (end.0.count_ones(), list.children(end).len(), found.proved),
                (future.most_left, 0, true)
            );
            continue;
        }
        assert_eq!(
            (found.solvable, list.is_finish(end.0)),
            (Some(future.solutions > 0), future.solutions > 0)
        );
        match (objective, future.shortest()) {
            (_, None) => {
                assert!(list.finish.is_some() || found.proved && end.0.count_ones() == future.fewest_left)
            }
            (Objective::Shortest, Some((moves, _))) => {
                assert_eq!((sweeps.len(), found.proved), (moves, true))
            }
            (Objective::LongestSweep, _) => {
                assert_eq!(sweeps.into_iter().max().unwrap_or(0), future.longest_sweep)
            }
            (Objective::LongestLastSweep, _) => {
                assert_eq!(*sweeps.last().unwrap_or(&0), future.longest_last_sweep)
            }
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_method_agrees_with_plain_recursion(seed: u64) {
        let routes = [Method::Hash, Method::Sort, Method::Bitmap].map(|method| route(method, |_| ()));
        List::random(seed, 4..=12).assert_routes(&[&routes[..], &[route(Method::Hash, |options| options.no_symmetry = true)]].concat());
    }

    #[test]
    fn hints_and_best_plays_agree_with_plain_recursion(seed: u64) {
        assert_play(&List::random(seed, 4..=10));
    }

    #[test]
    fn a_survivor_is_followed_as_plain_recursion_follows_it(seed: u64) {
        assert_play(&List::random(seed, 4..=10).with_survivor(seed));
    }

    #[test]
    fn certificates_have_the_right_verdict_and_check(seed: u64) {
        let (list, options) = (List::random(seed, 4..=10), Options::default());
        let proof = pegcount::prove(&list.problem(), &options).unwrap();
        let is_solvable = list.future(list.start, &mut BTreeMap::new()).solutions > 0;
        assert_eq!((proof.solvable(), proof.is_checked()), (Some(is_solvable), true));
        assert_eq!(Proof::check(&proof.to_json(), &options).unwrap().solvable(), Some(is_solvable));
        assert!(!pegcount::pictures::proof(&proof.to_json()).unwrap().contains("NaN"));
    }

    #[test]
    fn a_tablebase_knows_exactly_the_positions_within_its_cap(seed: u64) {
        let (list, options, known) = (List::random(seed, 4..=10), Options::default(), &mut BTreeMap::new());
        let (folder, cap) = (tempfile::tempdir().unwrap(), list.finish.map_or(1, u32::count_ones) + seed as u32 % 10);
        let (file, _) = Tablebase::build_up_to(&list.problem(), cap as usize, folder.path().join("file"), &options).unwrap();
        file.verify(&options).unwrap();
        let wins = |pegs: u32| (pegs.count_ones() <= cap).then(|| list.future((pegs, None), known).solutions > 0);
        let positions = Vec::from_iter(0..1 << list.holes);
        assert_eq!(file.look_up_bits(&positions, &options).unwrap(), Vec::from_iter((0..1 << list.holes).map(wins)));
    }

    #[test]
    fn the_table_of_finishes_and_the_levels_by_moves_are_right(seed: u64) {
        let (list, options, mut query) = (List::random(seed, 4..=7), Options::default(), FinishQuery::default());
        (query.count, query.shortest) = (true, true);
        let (problem, mut least) = (list.problem(), None);
        for pair in pegcount::finishes(problem.board(), &query, &options).unwrap() {
            let start = (((1 << list.holes) - 1) ^ 1 << pair.vacate.index(), None);
            let future = List { finish: Some(1 << pair.finish.index()), ..list.clone() }.future(start, &mut BTreeMap::new());
            assert_eq!((pair.solutions, pair.fewest_moves), (Some(future.solutions.into()), future.shortest().map(|best| best.0)));
            least = least.into_iter().chain(pair.fewest_moves).min();
        }
        (query.count, query.best) = (false, true);
        assert_eq!(pegcount::finishes(problem.board(), &query, &options).unwrap().first().and_then(|pair| pair.fewest_moves), least);

        let mut by_moves = vec![0; list.holes];
        for &pegs in list.levels().iter().flat_map(BTreeMap::keys) {
            by_moves[List { finish: Some(pegs), ..list.clone() }.future(list.start, &mut BTreeMap::new()).shortest().unwrap().0] += 1;
        }
        by_moves.retain(|&positions| positions > 0);
        assert_eq!(pegcount::levels_by_moves(&problem, &options).unwrap().positions, by_moves);
        assert_eq!(bits(problem.start()), list.start.0);
    }
}

#[test]
fn the_sample_boards_have_the_figures_of_an_independent_program() {
    for row in rows(include_str!("../data/jumps/expected.csv")) {
        let survivor = if row[2].is_empty() { "none" } else { row[2] };
        let problem = format!("tests/data/jumps/{} --finish {} --survivor {survivor}", row[0], row[1]);
        let count = json(&format!("count {problem} --games --shortest"));
        assert_eq!(
            [count["solutions"].as_str().unwrap(), &count["fewest_moves"].to_string()],
            row[3..5],
            "{problem}"
        );
        if row[2].is_empty() {
            let levels = stdout(&format!("levels {problem} --columns positions --format csv"));
            let positions: u64 = rows(&levels).iter().map(|level| level[2].parse::<u64>().unwrap()).sum();
            assert_eq!([count["games"].as_str().unwrap(), &positions.to_string()], row[5..], "{problem}");
        }
    }
}

/// The English board has too many positions for plain recursion, and is large enough for every method to matter.
#[test]
fn a_lattice_given_as_a_list_has_the_figures_of_the_lattice() {
    let (english, options) =
        (Problem::named("english").unwrap().finish_on("d4").unwrap(), Options::default());
    let (board, mut stated) =
        (english.board(), serde_json::from_str::<serde_json::Value>(&english.to_json()).unwrap());
    let jumps =
        board.holes().flat_map(|hole| english.clone().vacate(&board.name(hole)).unwrap().legal_jumps());
    stated["jumps"] = jumps
        .map(|jump| serde_json::json!([jump.from, jump.over, jump.to].map(|hole| board.name(hole))))
        .collect();
    stated["lattice"] = "none".into();
    let listed = Problem::from_jumps(&stated.to_string()).unwrap();
    let [one, other] = [&english, &listed].map(|problem| {
        let levels = pegcount::levels(problem, &[pegcount::Column::UpToSymmetry], &options).unwrap().rows;
        let (count, shortest) = (
            pegcount::count(problem, &options).unwrap(),
            pegcount::count_shortest(problem, &options).unwrap(),
        );
        (
            Vec::from_iter(levels.into_iter().map(|row| row.figures)),
            count.solutions,
            count.run.method,
            shortest.solutions,
        )
    });
    assert_eq!(one, other);
}

#[test]
fn up_to_symmetry_names_its_group_where_that_is_not_the_whole() {
    let shown = |file: &str| json(&format!("show tests/data/jumps/{file}.json"));
    for (file, order) in [("ring", 2), ("petersen", 12), ("torus", 8), ("hoppers", 8)] {
        assert_eq!(
            (&shown(file)["symmetries"], &shown(file)["all_symmetries"]),
            (&order.into(), &true.into()),
            "{file}"
        );
    }
    for command in ["show", "finishes --complement", "puzzles --count 1 --sizes 3"] {
        assert_eq!(json(&format!("{command} tests/data/jumps/complete-12.json"))["all_symmetries"], false);
    }
    assert!(json("levels tests/data/jumps/petersen.json")["symmetry_group"].is_null());
    // The complete graph on six vertices.
    assert_eq!(json("show graph6:E~~w --vacate 0")["symmetries"], 120);
    for board in ["graph6:E~~w --vacate 0", "tests/data/jumps/complete-12.json"] {
        let group = json(&format!("levels {board}"))["symmetry_group"].as_array().unwrap().len();
        assert!((6..=12).contains(&group), "{group}");
    }
}

#[test]
fn work_that_cannot_follow_a_survivor_refuses_it() {
    for command in [
        "levels",
        "prove",
        "export --level 5",
        "tablebase build --dry-run",
        "count --shortest --distinct",
        "levels --by-moves --depth 1",
    ] {
        refused(&format!("{command} hoppers --survivor a1"), 2, "--survivor none");
    }
    refused("count hoppers --survivor c3", 2, "c3, has no peg at the start");
    refused("count hoppers --survivor a1 --double-check", 2, "only one route");
    refused("count rectangle:9x9 --survivor e3", 2, "cannot fit");
}

#[test]
fn beams_find_a_survivors_solution_on_a_board_too_large_to_enumerate() {
    let moves =
        json("solve wiegleb --survivor e3 --finish e5")["moves"].to_string().replace(['"', '[', ']'], "");
    assert_eq!(json(&format!("replay wiegleb --survivor e3 --finish e5 --moves {moves}"))["solved"], true);
    let replay = pegcount::replay(
        &Problem::named("english")
            .and_then(|problem| {
                let hole = problem.board().hole("d2")?;
                problem.with_survivor(Some(hole))
            })
            .unwrap(),
        "d2-d4, d5-d3",
    )
    .unwrap();
    assert!(replay.illegal.unwrap().reason.contains("d4 is the survivor"));
}

/// The last peg on d4 comes from d2, b4, f4 or d6, each as often as the others, and never from a hole of another type.
#[test]
#[ignore = "slow"]
fn a_quarter_of_the_english_solutions_spare_the_peg_on_d2() {
    assert_eq!(
        json("count english --finish d4 --survivor d2")["solutions"],
        (40_861_647_040_079_968u64 / 4).to_string()
    );
    assert_eq!(json("count english --finish d4 --survivor c3")["solutions"], "0");
}

#[test]
fn a_work_folder_belongs_to_one_list_of_jumps() {
    let (folder, mut list) = (tempfile::tempdir().unwrap(), List::random(5, 10..=10));
    let options = route(Method::Hash, |options| options.work_dir = Some(folder.path().into()));
    let count = |list: &List| pegcount::count_games(&list.problem(), &options);
    assert_eq!(count(&list).unwrap().games, count(&list).unwrap().games);
    list.jumps.pop_first();
    assert!(count(&list).unwrap_err().is_refusal());
}

#[test]
fn one_peg_sweeps_the_largest_complete_graph() {
    let answer = json(&format!("solve graph6:P{}{{ --vacate 0 --longest-sweep", "~".repeat(22)));
    assert!(answer["longest_sweep"] == 15 && answer["proved"] == true, "{answer}");
}
