//! The prover and the checker against plain enumeration, on seeded random problems.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Prover, certify};
use crate::board::{Board, Finish, Lattice, Position, Problem};
use crate::check::certificate::{Argument, Certificate, Verdict};
use crate::check::proof::{Cap, DEFAULT_CAP};
use crate::check::recheck::recheck;
use crate::invariant::sieve::Sieve;
use crate::runtime::{Context, NEVER, Options};

fn reachable(problem: &Problem) -> BTreeSet<u128> {
    let mut seen = BTreeSet::from([problem.start().bits()]);
    let mut pending = vec![problem.start().bits()];
    while let Some(position) = pending.pop() {
        let legal = problem.board().jumps().iter().filter(|jump| position & jump.mask() == jump.needs());
        pending.extend(legal.map(|jump| position ^ jump.mask()).filter(|&child| seen.insert(child)));
    }
    seen
}

fn is_solvable(problem: &Problem) -> bool {
    let reachable = reachable(problem);
    problem.finishes().iter().any(|finish| reachable.contains(finish))
}

/// Most finishes are put in the start's class, or position class would settle nearly everything.
fn random_problem(random: &mut Rng) -> Option<Problem> {
    let lattice =
        [Lattice::Square, Lattice::Square, Lattice::Triangular, Lattice::Diagonal][random.usize(..4)];
    let (columns, rows) = (random.i32(3..=if lattice == Lattice::Square { 5 } else { 4 }), random.i32(1..=4));
    let cells = (0..columns * rows).map(|cell| (cell % columns, cell / columns));
    let board = Board::new(lattice, cells.filter(|_| random.u8(..8) > 0)).ok()?;
    let holes = board.hole_count();
    let start = Position::of(holes, board.holes().filter(|_| random.u8(..4) > 0));
    let lent = start.pegs().filter(|_| random.u8(..24) == 0).collect::<Vec<_>>();
    let mut finish = start.bits();
    for _ in 0..random.usize(..40) {
        let moved = finish ^ random.choice(board.jumps())?.mask();
        finish = if moved.count_ones() <= finish.count_ones() + u32::from(random.u8(..6) == 0) {
            moved
        } else {
            finish
        };
    }
    let finish =
        if random.u8(..3) == 0 { Finish::Any } else { Finish::Exactly(Position::from_bits(holes, finish)) };
    Problem::new("drawing", board, start).borrow(Position::of(holes, lent)).ok()?.with_finish(finish).ok()
}

fn random_problems(seed: u64) -> impl Iterator<Item = Problem> {
    let mut random = Rng::with_seed(seed);
    std::iter::repeat_with(move || random_problem(&mut random)).flatten()
}

fn prove(problem: &Problem) -> Certificate {
    certify(problem, None, (DEFAULT_CAP, true), &Options::default()).unwrap()
}

fn passes(certificate: &Value) -> Option<(Certificate, Problem)> {
    let cap = Cap { positions: DEFAULT_CAP, bytes: u64::MAX, is_late: &|| false };
    let (certificate, problem, _) = recheck(&certificate.to_string(), cap).ok()?;
    Some((certificate, problem))
}

fn assert_true(certificate: &Certificate, problem: &Problem) {
    assert_eq!(certificate.verdict.solvable(), Some(is_solvable(problem)), "{certificate:?}");
    if let Some(claim) = &certificate.fewest_pegs {
        let lent = problem.borrowed().bits();
        let ends = reachable(problem).into_iter().filter(|end| end & lent == lent);
        let fewest = ends.map(|end| end.count_ones() as usize).min().unwrap();
        assert!([claim.pagoda_bound, claim.class_bound, fewest, claim.pegs].is_sorted(), "{certificate:?}");
        assert!(!claim.proved || claim.pegs == fewest, "{certificate:?}");
    }
}

#[test]
fn every_verdict_agrees_with_enumeration_and_passes_the_check() {
    let mut kinds = BTreeMap::new();
    for problem in random_problems(1).take(1500) {
        let certificate = prove(&problem);
        assert_true(&certificate, &problem);
        assert_eq!(passes(&json!(certificate)), Some((certificate.clone(), problem.clone())));
        let kind = match certificate.proof.unwrap() {
            Argument::JumpCounts { trees, .. } if trees.iter().any(|tree| tree.nodes.len() > 1) => {
                "branching"
            }
            proof => proof.kind(),
        };
        *kinds.entry(kind).or_insert(0) += 1;
    }
    assert!(kinds.len() == 6 && kinds.values().all(|&count| count >= 5), "{kinds:?}");
}

/// The prover stops at a solution, so the arguments are put to solvable problems directly.
#[test]
fn no_argument_rules_out_a_finish_that_can_be_reached() {
    let mut random = Rng::with_seed(2);
    for problem in random_problems(2).take(500) {
        let finish =
            Position::from_bits(problem.board().hole_count(), random.choice(reachable(&problem)).unwrap());
        let Ok(problem) = problem.with_finish(Finish::Exactly(finish)) else { continue };
        if is_solvable(&problem) {
            let sieve = Sieve::quick(&problem, &NEVER);
            assert!(!sieve.is_closed(), "{problem:?}");
            assert_eq!(
                Prover {
                    problem: &problem,
                    context: &Context::new(&Options::default()).unwrap(),
                    max_positions: DEFAULT_CAP
                }
                .count_jumps(&sieve)
                .0,
                None
            );
        }
    }
}

#[test]
fn no_filter_rules_out_an_image_of_a_winning_position() {
    let mut filtered = 0;
    for problem in random_problems(4).filter(is_solvable).take(300) {
        let (board, group, finishes) = (problem.board(), problem.start_symmetries(), problem.finishes());
        let filters = crate::invariant::filter::for_counting(
            problem.board(),
            [&problem.starts(), &finishes],
            &group,
            &[1.0; 20],
            10,
            &NEVER,
        );
        filtered += usize::from(!filters.is_empty());
        let mut positions: Vec<u128> = reachable(&problem).into_iter().collect();
        positions.sort_by_key(|position| position.count_ones());
        let mut winning = BTreeSet::from_iter(finishes);
        for position in positions {
            let mut legal = board.jumps().iter().filter(|jump| position & jump.mask() == jump.needs());
            if legal.any(|jump| winning.contains(&(position ^ jump.mask()))) {
                winning.insert(position);
            }
        }
        for image in group.iter().flat_map(|symmetry| winning.iter().map(|&position| symmetry.bits(position)))
        {
            assert!(!filters.iter().any(|filter| filter.rules_out(image)), "{problem:?}");
        }
    }
    assert!(filtered > 50, "{filtered}");
}

/// Changes one value somewhere in a JSON document.
fn tamper(value: &mut Value, holes: &[String], random: &mut Rng) {
    match value {
        Value::Object(fields) => {
            tamper(random.choice(fields.values_mut().collect::<Vec<_>>()).unwrap(), holes, random)
        }
        Value::Array(items) if items.is_empty() => items.push(random.choice(holes).unwrap().as_str().into()),
        Value::Array(items) => match (random.u8(..4), random.usize(..items.len())) {
            (0, index) => drop(items.remove(index)),
            (_, index) => tamper(&mut items[index], holes, random),
        },
        Value::Number(number) => {
            let number = number.as_i64().unwrap();
            *value = random.choice([number + 1, number - 1, -number, 0, i64::MAX, i64::MIN]).unwrap().into();
        }
        Value::Bool(truth) => *truth ^= true,
        Value::String(text) if holes.contains(text) => *text = random.choice(holes).unwrap().clone(),
        Value::String(text) => {
            let words = [
                "solvable",
                "impossible",
                "any",
                "square",
                "diagonal",
                "triangular",
                "class",
                "pagoda",
                "é",
                "",
            ];
            let changed = text.replacen(
                random.choice(['A', 'B', '-', '1', 'a']).unwrap(),
                ["C", "A", "2", "b"][random.usize(..4)],
                1,
            );
            *text = if changed == *text { random.choice(words).unwrap().into() } else { changed };
        }
        Value::Null => *value = json!([]),
    }
}

#[test]
fn a_tampered_certificate_fails_unless_it_is_still_true() {
    let mut random = Rng::with_seed(3);
    let (mut refused, mut false_claims) = (0, 0);
    for problem in random_problems(3).take(300) {
        let certificate = prove(&problem);
        for _ in 0..30 {
            let mut tampered = json!(certificate);
            tamper(&mut tampered, &certificate.problem.holes, &mut random);
            match passes(&tampered) {
                Some((certificate, problem)) => assert_true(&certificate, &problem),
                None => refused += 1,
            }
        }
        // The same proof, offered for a finish that can be reached.
        for end in
            reachable(&problem).into_iter().take(10).filter(|_| certificate.verdict == Verdict::Impossible)
        {
            let end = Position::from_bits(problem.board().hole_count(), end);
            let mut moved = json!(Certificate::new(&problem, certificate.proof.clone()));
            moved["problem"]["finish"] = json!(problem.board().names(&end));
            if moved["proof"]["trees"][0].is_object() {
                moved["proof"]["trees"][0]["finish"] = moved["problem"]["finish"].clone();
            }
            assert_eq!(passes(&moved), None);
            false_claims += 1;
        }
    }
    assert!(refused > 6000 && false_claims > 500, "{refused} refused, {false_claims} false claims");
}
