//! The library as another program uses it, against the naive oracle.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::{Break, Continue};

use pegcount::{
    Backend, BigUint, Column, Error, Finish, FinishQuery, Lattice, Method, Objective, Options, Position,
    Problem, Proof, Question, Selection,
};
use proptest::prelude::*;

/// The solutions from a problem's start, by trying every jump.
fn solutions(problem: &Problem, known: &mut HashMap<Position, BigUint>) -> BigUint {
    let start = problem.start();
    if !known.contains_key(start) {
        let finished = match problem.finish() {
            Finish::Exactly(finish) => finish == start,
            _ => start.peg_count() == 1,
        };
        let children = problem.legal_jumps().into_iter().filter_map(|jump| problem.after(jump).ok());
        let onwards: BigUint = children.map(|child| solutions(&child, known)).sum();
        known.insert(start.clone(), onwards + u8::from(finished));
    }
    known[start].clone()
}

proptest! {
    #![proptest_config(crate::common::oracle::seeded(60))]

    #[test]
    fn every_question_agrees_with_playing_the_jumps_out(case in crate::common::oracle::cases()) {
        let (problem, options, known) = (case.problem(), &Options::default(), &mut HashMap::new());
        let expected = solutions(&problem, known);
        let solvable = Some(expected != BigUint::ZERO);
        prop_assert_eq!(&pegcount::count(&problem, options)?.solutions, &expected);

        for objective in [Objective::Any, Objective::Shortest, Objective::Random(3)] {
            let solution = pegcount::solve(&problem, objective, options)?;
            let moves = problem.board().moves(&solution.jumps.unwrap_or_default());
            let replay = pegcount::replay(&problem, &moves.join(", "))?;
            prop_assert_eq!((solution.solvable, Some(replay.solved), replay.illegal), (solvable, solvable, None));
        }
        let proof = Proof::check(&pegcount::prove(&problem, options)?.to_json(), options)?;
        prop_assert_eq!(proof.solvable(), solvable);

        let hint = pegcount::hint(&problem, options)?;
        prop_assert_eq!((hint.solvable, hint.solutions), (solvable, Some(expected)));
        prop_assert!(hint.jumps.iter().map(|prospect| prospect.jump).eq(problem.legal_jumps()));
        let mut winning = BTreeSet::new();
        for prospect in hint.jumps {
            let after = problem.start().after(prospect.jump).unwrap();
            prop_assert_eq!(prospect.solutions, Some(known.get(&after).cloned().unwrap_or_default()));
            winning.extend((prospect.winning == Some(true)).then_some(after));
        }
        let (mut selection, mut listed) = (Selection::level(problem.start().peg_count() - 1), Vec::new());
        selection.winning = true;
        pegcount::export(&problem, selection, options, |position| {
            listed.push(position.clone());
            Continue(())
        })?;
        prop_assert_eq!(listed, Vec::from_iter(winning));
    }
}

#[test]
fn each_row_of_finishes_is_that_of_its_own_problem() {
    let (problem, options, mut query) =
        (Problem::named("triangle:5").unwrap(), Options::default(), FinishQuery::default());
    (query.count, query.shortest) = (true, true);
    let pairs = pegcount::finishes(problem.board(), &query, &options).unwrap();
    assert_eq!(pairs.len(), 42);
    for pair in pairs {
        let [vacate, finish] = [pair.vacate, pair.finish].map(|hole| problem.board().name(hole));
        let own = problem.clone().vacate(&vacate).unwrap().finish_on(&finish).unwrap();
        let (count, moves) =
            (solutions(&own, &mut HashMap::new()), pegcount::count_shortest(&own, &options).unwrap().moves);
        assert_eq!(
            (pair.solvable, pair.solutions, pair.fewest_moves),
            (Some(moves.is_some()), Some(count), moves)
        );
    }
}

#[test]
fn an_export_ends_where_its_caller_breaks_off() {
    let mut seen = 0;
    pegcount::export(&Problem::named("english").unwrap(), Selection::level(24), &Options::default(), |_| {
        seen += 1;
        if seen == 5000 { Break(()) } else { Continue(()) }
    })
    .unwrap();
    assert_eq!(seen, 5000);
}

#[test]
fn a_jump_that_is_not_legal_here_is_refused() {
    let (english, row) =
        (Problem::named("english").unwrap(), Problem::from_drawing("oooooooooo.", Lattice::Square).unwrap());
    let jump = english.legal_jumps()[0];
    assert!(english.after(jump).unwrap().after(jump).is_err());
    // The row has pegs where the jump needs them, but not the hole where it lands.
    assert!(row.start().after(jump).is_none() && row.after(jump).is_err());
    let finished = english.clone().with_finish(Finish::Exactly(english.start().clone())).unwrap();
    assert!(finished.after(jump).unwrap_err().to_string().contains("fewer pegs than the finish"));
}

#[test]
fn an_estimate_names_the_route_that_is_then_taken() {
    let problem = Problem::named("english").unwrap();
    for (columns, method) in [([Column::Positions], Method::Bitmap), ([Column::Paths], Method::Hash)] {
        let mut options = Options::default();
        options.backend = Backend::Cpu;
        let estimate = pegcount::estimate(&problem, Question::Levels(&columns), &options).unwrap();
        let run = pegcount::levels(&problem, &columns, &options).unwrap().run;
        assert_eq!((estimate.backend, estimate.method, run.method), (Backend::Cpu, method, method));
    }
}

#[test]
fn errors_speak_of_the_options_that_a_caller_has() {
    let mut options = Options::default();
    options.memory = Some(1 << 20);
    let Err(Error::Resources(message)) = pegcount::count(&Problem::named("english").unwrap(), &options)
    else {
        panic!("the budget was taken");
    };
    assert!(message.to_string().contains("give at least `Options::memory` 21M"), "{message}");
    assert_eq!(message.remedies(), [pegcount::Remedy::RaiseTo(pegcount::Setting::Memory, "21M".into())]);
    assert!(format!("{options:?}").contains("memory: Some(1048576)"));
}

#[test]
fn a_false_certificate_is_no_proof() {
    let options = Options::default();
    let json = pegcount::prove(&Problem::named("french").unwrap(), &options).unwrap().to_json();
    assert!(matches!(Proof::check(&json.replace("impossible", "solvable"), &options), Err(Error::Check(_))));
}

#[test]
fn a_drawing_with_two_readings_is_refused_with_a_game_id_for_each() {
    let message = Problem::from_drawing("oooo\noxoo\noooo", Lattice::Square).unwrap_err().to_string();
    let ids = message.lines().filter_map(|line| line.trim().strip_suffix(", given as the board"));
    let pegs = ids.map(|id| Problem::from_drawing(id, Lattice::Square).unwrap().start().peg_count());
    assert_eq!(Vec::from_iter(pegs), [1, 11], "{message}");
}

#[test]
fn a_printed_problem_is_no_name_though_it_begins_with_one() {
    for name in ["triangle:5", "cross:1,2,1,2", "english:plus"] {
        let (printed, mut request) =
            (crate::common::stdout(&format!("show {name}")), pegcount::Request::default());
        request.board = &printed;
        assert_eq!(request.resolve().unwrap().start(), Problem::named(name).unwrap().start());
    }
}
