//! An analysis must answer as if it remembered nothing, in whatever order it is asked.

use std::collections::BTreeMap;
use std::time::Duration;

use pegcount::{Analysis, Jump, Loss, Method, Options, Problem, Request};
use proptest::prelude::*;

use crate::common::lists::{List, triple};
use crate::common::oracle::{route, seeded, small_cases};

/// Takes some jumps back, and makes some others.
fn wander(problem: &Problem, jumps: &mut Vec<Jump>, random: &mut fastrand::Rng) -> String {
    jumps.truncate(random.usize(..=jumps.len()));
    for _ in 0..random.usize(..6) {
        jumps.extend(random.choice(problem.after_jumps(jumps).unwrap().legal_jumps()));
    }
    problem.board().moves(jumps).join(" ")
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn wandering_games_are_judged_as_plain_recursion_judges_them(seed: u64) {
        let (list, mut random, known) = (List::random(seed, 5..=11), fastrand::Rng::with_seed(seed), &mut BTreeMap::new());
        let list = if seed % 4 == 0 { list.with_survivor(seed) } else { list };
        let (problem, options, mut jumps) = (list.problem(), Options::default(), Vec::new());
        let mut analysis = Analysis::new(problem.clone());
        for _ in 0..8 {
            let moves = wander(&problem, &mut jumps, &mut random);
            let state = list.play(list.start, &jumps);
            let after = Vec::from_iter(list.children(state).into_iter().map(|(jump, child)| (jump, list.future(child, known))));
            let wins = list.future(state, known).solutions > 0;
            match random.usize(..4) {
                0 => {
                    let found = analysis.solve(&moves, &options).unwrap();
                    assert_eq!(found.solvable, Some(wins));
                    assert!(!wins || list.is_finish(list.play(state, &found.jumps.unwrap()).0));
                }
                1 => {
                    let hint = analysis.verdicts(&moves, &options).unwrap();
                    assert_eq!(hint.solvable, Some(wins));
                    let expected = after.iter().map(|(jump, future)| (*jump, Some(future.solutions > 0)));
                    assert!(hint.jumps.iter().map(|own| (triple(own.jump), own.winning)).eq(expected));
                }
                2 => {
                    let hint = analysis.hint(&moves, &options).unwrap();
                    assert_eq!(hint.solvable, Some(wins));
                    let expected = after.into_iter().map(|(_, future)| (Some(future.solutions.into()), Some(future.chance)));
                    assert!(hint.jumps.into_iter().map(|own| (own.solutions, own.chance)).eq(expected));
                }
                _ => {
                    let lost = (0..=jumps.len()).find(|&made| list.future(list.play(list.start, &jumps[..made]), known).solutions == 0);
                    assert_eq!(analysis.review(&moves, &options).unwrap().loss, lost.map_or(Loss::Nowhere, Loss::At));
                }
            }
        }
    }

    /// Small boards get the table of winners only if the bitmap method is asked for.
    #[test]
    fn the_table_of_winners_holds_what_plain_recursion_finds(case in small_cases(), seed: u64) {
        let (problem, solvable, mut jumps) = (case.problem(), case.solvable(), Vec::new());
        let (mut analysis, mut random) = (Analysis::new(problem.clone()), fastrand::Rng::with_seed(seed));
        for _ in 0..6 {
            let moves = wander(&problem, &mut jumps, &mut random);
            for prospect in analysis.verdicts(&moves, &route(Method::Bitmap, |_| ())).unwrap().jumps {
                let after = problem.after_jumps(&[&jumps[..], &[prospect.jump]].concat()).unwrap();
                assert_eq!(prospect.winning, Some(solvable.contains_key(&after.start().to_string())));
            }
        }
    }
}

#[test]
fn the_first_english_question_settles_every_game() {
    for (vacate, finish) in [("d4", "d4"), ("d4", "any"), ("c1", "c1")] {
        let mut request = Request::default();
        (request.board, request.vacate, request.finish) = ("english", Some(vacate), Some(finish));
        let (problem, mut random) = (request.resolve().unwrap(), fastrand::Rng::with_seed(2));
        let (mut analysis, mut jumps, mut no_time) =
            (Analysis::new(problem.clone()), Vec::new(), Options::default());
        no_time.time_limit = Some(Duration::ZERO);
        let mut hint = analysis.verdicts("", &Options::default()).unwrap();
        while let Some(prospect) =
            random.choice(Vec::from_iter(hint.jumps.iter().filter(|own| own.winning.unwrap())))
        {
            jumps.push(prospect.jump);
            hint = analysis.verdicts(&problem.board().moves(&jumps).join(" "), &no_time).unwrap();
            if jumps.len() > 11 {
                let fresh =
                    pegcount::hint(&problem.after_jumps(&jumps).unwrap(), &Options::default()).unwrap();
                assert!(
                    hint.jumps.iter().map(|own| own.winning).eq(fresh.jumps.iter().map(|own| own.winning))
                );
            }
        }
        assert_eq!(jumps.len(), 31, "{vacate} to {finish}");
    }
}
