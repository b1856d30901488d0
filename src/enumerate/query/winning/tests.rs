use std::collections::BTreeSet;
use std::sync::Mutex;

use super::*;
use crate::board::{Board, Finish, Lattice, Position};
use crate::enumerate::overrides::ListTerms;
use crate::enumerate::query::survey::Keep;
use crate::enumerate::query::tries::carry_out;
use crate::enumerate::walk::enumerator::Figures;
use crate::enumerate::{Column, Scope, count, levels, plan_count, with_sets};
use crate::runtime::{Backend, Context, Method, Options, lock};

const FROM_BOTH_ENDS: ListTerms = ListTerms { seconds: f64::INFINITY, bytes_a_cell: f64::INFINITY };
const BACK_ONLY: ListTerms = ListTerms { seconds: -1.0, bytes_a_cell: 1e-9 };
const GIVING_UP: ListTerms = ListTerms { seconds: -1.0, bytes_a_cell: f64::INFINITY };

fn by_hash() -> Context {
    Context::new(&Options { method: Method::Hash, backend: Backend::Cpu, ..Options::default() }).unwrap()
}

fn by_lists(terms: ListTerms, pagodas: usize) -> Context {
    let overrides = Overrides { lists: Some(terms), pagodas: Some(pagodas), ..Overrides::default() };
    by_hash()
        .changed(|options| *options = Options { method: Method::Bitmap, ..options.clone() }.with(overrides))
}

/// Whether the winning set comes as lists, and whether any level of blocks was walked.
fn route(problem: &Problem, context: &Context) -> (bool, bool) {
    let figures = Figures::default();
    let survey = Survey { depth: 0, reachable: figures, winning: Some(figures), keep: Keep::All };
    let found =
        carry_out(problem, &plan_count(problem, false, context).unwrap(), context, |session, plan| {
            let bitmap =
                &mut BitmapEnumerator::new(session, problem, plan.cut.as_ref().unwrap(), plan.workload)?;
            find(session, bitmap, (problem, plan), survey)
                .map(|(found, lists)| (lists.is_some(), !found.reachable.is_empty()))
        });
    found.unwrap().0
}

/// The solutions by finish, the winning columns, and each winning level's orbits.
fn answers(problem: &Problem, context: &Context) -> impl PartialEq + std::fmt::Debug + use<> {
    let counted = count(problem, false, context).unwrap();
    let columns = [[Column::Winning, Column::WinningUpToSymmetry], [Column::Positions, Column::Winning]];
    let rows = columns.map(|columns| levels(problem, &columns, context).unwrap().rows);
    let sets = with_sets(problem, Scope::Winning, context, |sets| {
        let least = |&position: &u128| sets.group.iter().map(|symmetry| symmetry.bits(position)).min();
        let found = Mutex::new(BTreeSet::new());
        (0..sets.sizes.len()).try_for_each(|jumps| {
            (sets.orbits)(jumps, &|batch| lock(&found).extend(batch.iter().map(least)))
        })?;
        Ok(found.into_inner().unwrap())
    });
    (counted.solutions, counted.by_finish, rows, sets.unwrap().0)
}

#[test]
fn lists_give_the_hash_methods_answers_on_random_problems() {
    let (mut random, mut solvable) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..80 {
        let lattice = random.choice([Lattice::Square, Lattice::Diagonal, Lattice::Triangular]).unwrap();
        let (width, height) = (random.i32(4..=5), random.i32(3..=4));
        let board =
            Board::new(lattice, (0..width * height).map(|cell| (cell % width, cell / width))).unwrap();
        let board = if random.u8(..3) == 0 { board.altered(random.usize(..2), &mut random) } else { board };
        let (count, symmetry) = (random.usize(1..=2), random.choice(board.symmetries()).unwrap());
        let vacant = random.choose_multiple(board.holes(), count);
        let vacant = vacant.iter().flat_map(|&hole| [hole, symmetry.hole(hole)]);
        let vacant = Position::of(board.hole_count(), vacant.take(random.usize(1..=4)));
        let finish = if random.bool() { Finish::Any } else { Finish::Exactly(vacant.clone()) };
        let problem = Problem::new("random", board, vacant.complement()).with_finish(finish).unwrap();
        let expected = answers(&problem, &by_hash());
        for terms in [FROM_BOTH_ENDS, BACK_ONLY, GIVING_UP] {
            assert_eq!(answers(&problem, &by_lists(terms, 8)), expected, "{terms:?} {problem:?}");
        }
        solvable += usize::from(count_of(&problem, &by_hash()) != "0");
    }
    assert!(solvable >= 30, "{solvable}");
}

fn count_of(problem: &Problem, context: &Context) -> String {
    count(problem, false, context).unwrap().solutions.to_string()
}

#[test]
fn each_route_is_taken_on_its_terms_and_gives_the_published_count() {
    let problem = Problem::named("english").unwrap().finish_on("d4").unwrap();
    for (terms, expected) in
        [(FROM_BOTH_ENDS, (true, false)), (BACK_ONLY, (true, true)), (GIVING_UP, (false, true))]
    {
        assert_eq!(route(&problem, &by_lists(terms, 20)), expected, "{terms:?}");
        assert_eq!(count_of(&problem, &by_lists(terms, 20)), "40861647040079968", "{terms:?}");
    }
}

#[test]
fn a_double_check_prunes_nothing() {
    let problem = Problem::named("triangle:5").unwrap().finish_on("a1").unwrap();
    let context = by_lists(FROM_BOTH_ENDS, 8);
    assert_eq!(route(&problem, &context), (true, false));
    assert_eq!(route(&problem, &context.changed(|options| options.double_check = true)), (false, true));
}

#[test]
fn the_diamond_is_forecast_in_lists_and_wieglebs_board_is_not() {
    let context =
        Context::new(&Options { backend: Backend::Cpu, memory: Some(6 << 30), ..Options::default() })
            .unwrap();
    let forecast = |problem: Problem| forecast(&problem, &plan_count(&problem, false, &context).unwrap());
    let diamond = Problem::named("diamond").unwrap().vacate("d2").unwrap().finish_on("c5").unwrap();
    assert!(forecast(diamond).is_some_and(|forecast| (1e8..1e9).contains(&forecast.positions)));
    assert!(forecast(Problem::named("wiegleb").unwrap().finish_on("e5").unwrap()).is_none());
}
