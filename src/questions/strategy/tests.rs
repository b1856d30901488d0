//! Which approaches the strategy takes. Without a time limit these cases do not depend on the clock.

use std::time::Duration;

use super::worth::Approach::{self, *};
use super::worth::Tried;
use crate::board::Problem;
use crate::questions::{Objective, Solution, hint, prove, solve};
use crate::runtime::{Backend, Method, Options, lock};

fn problem(board: &str, vacate: &str, finish: &str) -> Problem {
    Problem::named(board).unwrap().vacate(vacate).unwrap().finish_on(finish).unwrap()
}

fn tried<T>(options: Options, ask: impl FnOnce(&Options) -> T) -> (T, Vec<Approach>) {
    let tried = Tried::default();
    let answer =
        ask(&Options { backend: Backend::Cpu, time_limit: Some(Duration::MAX), ..options }
            .with(tried.clone()));
    (answer, lock(&tried).clone())
}

fn solved(problem: &Problem, objective: Objective, options: Options) -> (Solution, Vec<Approach>) {
    tried(options, |options| solve(problem, objective, options).unwrap())
}

#[test]
fn large_and_tight_boards_are_solved_without_enumerating() {
    for (board, vacate, finish) in [
        ("wiegleb", "e5", "e5"),
        ("wiegleb", "d1", "d1"),
        ("diamond", "d2", "f2"),
        ("rectangle:9x9", "e5", "e5"),
        ("triangle:12", "a3", "any"),
        ("cross:3,2,3,2", "d1", "d1"),
    ] {
        let (solution, ways) = solved(&problem(board, vacate, finish), Objective::Any, Options::default());
        assert!(
            solution.solvable == Some(true) && ways.contains(&Beams) && !ways.contains(&Enumeration),
            "{board}: {ways:?}"
        );
    }
}

#[test]
fn a_search_that_fills_its_memory_gives_way_to_the_enumerator() {
    let problem = problem("triangle:6", "a1", "a1");
    let (roomy, ways) = solved(&problem, Objective::Shortest, Options::default());
    assert_eq!(ways, [QuickProofs, Beams, Bounded]);
    // A search sets more aside for each thread than the enumerator does, so this leaves it next to nothing.
    let tight = Options { memory: Some(36 << 20), threads: Some(8), ..Options::default() };
    let (solution, ways) = solved(&problem, Objective::Shortest, tight);
    assert_eq!(ways, [QuickProofs, Beams, Bounded, Enumeration]);
    assert!(solution.proved && (solution.jumps, solution.solutions) == (roomy.jumps, roomy.solutions));
}

#[test]
fn the_cheapest_way_that_can_answer_is_the_only_one_taken() {
    let triangle = problem("triangle:5", "a1", "a1");
    let hashed = Options { method: Method::Hash, ..Options::default() };
    for (problem, objective, options, expected) in [
        (
            problem("cross:4,5,6,7", "centre", "centre"),
            Objective::Any,
            Options::default(),
            &[Construction][..],
        ),
        (problem("english", "d4,d1", "a3"), Objective::Any, Options::default(), &[QuickProofs]),
        (triangle.clone(), Objective::Any, Options::default(), &[QuickProofs, Beams]),
        (triangle.clone(), Objective::Random(1), Options::default(), &[QuickProofs, Beams, Enumeration]),
        (triangle.clone(), Objective::Shortest, hashed, &[QuickProofs, Beams, Enumeration]),
    ] {
        assert_eq!(solved(&problem, objective, options).1, expected, "{objective:?}");
    }
    assert_eq!(tried(Options::default(), |options| prove(&triangle, options)).1, [QuickProofs, Beams]);
    assert_eq!(tried(Options::default(), |options| hint(&triangle, options)).1, [Beams, Beams, Enumeration]);

    let folder = tempfile::tempdir().unwrap();
    let (file, _) =
        crate::tablebase::Tablebase::build(&triangle, folder.path().join("t"), &Options::default()).unwrap();
    assert_eq!(
        tried(Options::default(), |options| file.solve(&triangle, Objective::Any, options)).1,
        [Tablebase]
    );
}
