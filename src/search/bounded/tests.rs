//! The bounds and the searches against plain recursion, on seeded random problems. These are too small to be tuned, so
//! their views and pagodas are drawn here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::bound::{Bound, DEAD, DatabaseSum};
use super::pattern::View;
use super::search::Search;
use super::setup::Setup;
use super::short_plays::ShortPlays;
use super::tuner::Tuner;
use super::{Aim, Bounds, meet, narrow, pagodas, views};
use crate::board::play::Play;
use crate::board::rules::Rules;
use crate::board::word::{Word, low_bits};
use crate::board::{Board, Hole, Lattice, Problem};
use crate::runtime::{Budget, Deadline, NEVER};
use crate::search::ends::{End, Ends};
use crate::search::outcome::{Outcome, Shortfall};
use crate::search::plays::Plays;

fn budget() -> Budget {
    Budget::new(1 << 30, NEVER.clone())
}

fn random_board(random: &mut Rng) -> Option<Board> {
    let lattice =
        random.choice([Lattice::Square, Lattice::Square, Lattice::Triangular, Lattice::Diagonal])?;
    let (columns, rows) = random.choice(match lattice {
        Lattice::Square => [(4, 4), (5, 3), (5, 4), (6, 3)],
        Lattice::Triangular => [(5, 5), (5, 5), (4, 4), (5, 3)],
        _ => [(4, 3), (4, 4), (5, 3), (3, 3)],
    })?;
    let holes = random.choice([0, 0, 6])?;
    let cells = (0..columns * rows).map(|cell| (cell % columns, cell / columns));
    let cells = cells.filter(|(x, y)| (columns * rows < 25 || x <= y) && random.u8(..40) >= holes);
    let board = Board::new(lattice, cells).ok()?;
    let extra = random.choice([0, 2, if board.hole_count() <= 12 { 40 } else { 1 }])?;
    Some(if random.u8(..3) == 0 { board.altered(extra, random) } else { board })
}

fn legal(board: &Board, position: u128) -> impl Iterator<Item = &crate::board::Jump> {
    board.jumps().iter().filter(move |jump| position & jump.mask() == jump.needs())
}

/// Some have several starts or finishes, some are symmetric, and some are their own mirror image.
fn random_ends<'a>(board: &'a Board, random: &mut Rng) -> Option<Ends<'a>> {
    let (all, pegs) = (low_bits(board.hole_count()), random.usize(1..=3));
    let mut few = |pegs| random.choose_multiple(board.holes(), pegs).into_iter().map(Hole::bit).sum::<u128>();
    let (vacancies, other) = (few(pegs), few(pegs));
    let mut played = all ^ vacancies;
    for _ in 0..random.usize(6..20) {
        played ^= random.choice(legal(board, played).collect::<Vec<_>>()).map_or(0, |jump| jump.mask());
    }
    let images = |position: u128| {
        board.symmetries().iter().map(|symmetry| symmetry.bits(position)).collect::<Vec<_>>()
    };
    let (starts, finishes) = match random.u8(..6) {
        0 => (vec![all ^ vacancies], board.holes().map(Hole::bit).collect()),
        1 => (images(all ^ vacancies), images(played)),
        2 => (vec![all ^ vacancies], vec![random.choice(images(vacancies))?]),
        3 => (vec![all ^ vacancies, all ^ other], vec![played]),
        _ => (vec![all ^ vacancies], vec![played]),
    };
    Ends::new(board, starts, finishes).filter(|ends| ends.length() > 0)
}

fn each_case(seed: u64, cases: usize, mut check: impl FnMut(&Ends, &mut Rng)) {
    let (mut random, mut done) = (Rng::with_seed(seed), 0);
    while done < cases {
        let Some(board) = random_board(&mut random) else { continue };
        if let Some(ends) = random_ends(&board, &mut random) {
            check(&ends, &mut random);
            done += 1;
        }
    }
}

/// Partitions, types, and views that see and charge holes at random.
fn random_bound<W: Word>(ends: &Ends, random: &mut Rng, budget: &Budget) -> Bound<W> {
    let (board, mut bound) = (ends.board, Bound::zero());
    let (all, regions) = (low_bits(board.hole_count()), views::regions(board));
    for _ in 0..random.usize(1..=3) {
        let parts = views::partition(board, &regions, random.usize(4..=12), random.u64(..));
        let (seen, charged) = (random.u128(..) & all, random.u128(..) & all);
        let views = match random.u8(..5) {
            0 => vec![View { seen: board.types()[0] | random.choice(board.types()).unwrap(), charged: all }],
            1 => vec![View { seen, charged }, View { seen: all ^ seen, charged: all ^ charged }],
            2 => views::nudged(board, &regions, &parts, random.u64(..)).unwrap_or(parts),
            _ => parts,
        };
        bound = bound.with(ends, Arc::new(DatabaseSum::new(ends, views, budget).unwrap()));
    }
    bound
}

/// The positions one move on, or one move back.
fn neighbours(board: &Board, position: u128, flip: u128) -> BTreeSet<u128> {
    let (mut found, mut moving) = (BTreeSet::new(), vec![(position, None)]);
    while let Some((position, hole)) = moving.pop() {
        for jump in legal(board, position ^ flip) {
            let [here, there] = if flip == 0 { [jump.from, jump.to] } else { [jump.to, jump.from] };
            if hole.is_none_or(|hole| hole == here) {
                found.insert(position ^ jump.mask());
                moving.push((position ^ jump.mask(), Some(there)));
            }
        }
    }
    found
}

/// The fewest moves between an end and every position that it reaches.
fn distances(ends: &Ends, end: End) -> BTreeMap<u128, u8> {
    let (mut known, mut level) = (BTreeMap::new(), BTreeSet::from_iter(ends.at(end).iter().copied()));
    for moves in 0.. {
        level.retain(|&position| *known.entry(position).or_insert(moves) == moves);
        level = level
            .iter()
            .flat_map(|&position| neighbours(ends.board, position, end.flip(ends.board)))
            .collect();
        if level.is_empty() {
            break;
        }
    }
    known
}

/// The fewest moves, and the plays that have so few, by recursion over jumps.
fn shortest(ends: &Ends) -> Option<(usize, u64)> {
    type Known = BTreeMap<(u128, Option<Hole>), Option<(usize, u64)>>;
    fn least(options: Vec<(usize, u64)>) -> Option<(usize, u64)> {
        let moves = options.iter().map(|option| option.0).min()?;
        Some((moves, options.iter().filter(|option| option.0 == moves).map(|option| option.1).sum()))
    }
    fn from(ends: &Ends, position: u128, last: Option<Hole>, known: &mut Known) -> Option<(usize, u64)> {
        if ends.at(End::Finish).contains(&position) {
            return Some((0, 1));
        }
        if let Some(&answer) = known.get(&(position, last)) {
            return answer;
        }
        let options = legal(ends.board, position).filter_map(|jump| {
            let (moves, plays) = from(ends, position ^ jump.mask(), Some(jump.to), known)?;
            Some((moves + usize::from(last != Some(jump.from)), plays))
        });
        let answer = least(options.collect());
        known.insert((position, last), answer);
        answer
    }
    let known = &mut Known::new();
    least(ends.at(End::Start).iter().filter_map(|&start| from(ends, start, None, known)).collect())
}

fn assert_joins(ends: &Ends, play: &Play) {
    play.jumps.iter().fold(play.start, |position, jump| {
        assert_eq!(position & jump.mask(), jump.needs());
        position ^ jump.mask()
    });
    assert!(ends.at(End::Start).contains(&play.start) && ends.at(End::Finish).contains(&play.end()));
}

#[test]
fn no_bound_is_too_high_and_no_move_or_symmetry_changes_one_by_more_than_it_may() {
    let (mut positions, mut tight, mut dead) = (0, 0, 0);
    each_case(1, 120, |ends, random| {
        let (budget, board) = (budget(), ends.board);
        let bound = random_bound::<u64>(ends, random, &budget);
        let of = |position: u128| bound.of(position as u64);
        for end in End::BOTH {
            for (position, moves) in distances(ends, end) {
                let bounds = of(position);
                assert!(bounds[end as usize] <= moves, "{bounds:?} against {moves}");
                (positions, tight) =
                    (positions + 1, tight + usize::from(moves > 3 && bounds[end as usize] == moves));
                dead += usize::from(bounds.contains(&DEAD));
                if random.u8(..16) == 0 {
                    assert!(ends.group.iter().all(|symmetry| of(symmetry.bits(position)) == bounds));
                    for next in neighbours(board, position, 0).into_iter().map(of) {
                        assert!(bounds[0] == DEAD || next[0] <= bounds[0] + 1);
                        assert!(next[1] == DEAD || bounds[1] <= next[1] + 1);
                    }
                }
            }
        }
    });
    assert!(positions > 100_000 && tight > 10_000 && dead > 10_000, "{positions} {tight} {dead}");
}

#[test]
fn a_view_of_the_whole_board_is_exact() {
    each_case(2, 20, |ends, _| {
        let all = low_bits(ends.board.hole_count());
        for end in End::BOTH {
            let table = View { seen: all, charged: all }.fill(ends, end, &NEVER).unwrap();
            let listed = (0..).zip(table).filter(|&(_, moves)| moves != u8::MAX);
            assert_eq!(listed.collect::<BTreeMap<_, _>>(), distances(ends, end));
        }
    });
}

fn check_search<W: Word>(ends: &Ends, random: &mut Rng, expected: Option<(usize, u64)>) {
    let (budget, rules) = (budget(), Rules::<W>::new(ends.board, &ends.group));
    let pagodas = pagodas::for_both_ends(ends, (random.usize(..3), 8), &NEVER);
    let setup = Setup::new(ends, &rules, &budget, random_bound(ends, random, &budget), &pagodas);
    let search = |cutoff, wants_all| {
        let mut search = Search { wants_all, ..Search::new(&setup, cutoff).unwrap() };
        while search.advance().unwrap() {}
        search
    };
    let below = expected.map_or(ends.length(), |(moves, _)| moves - 1);
    assert!(search(below, random.bool()).meetings.is_empty());
    let Some((moves, count)) = expected else { return };
    for cutoff in [moves, moves + 2] {
        let search = search(cutoff, false);
        let play =
            search.play(*search.meetings.iter().min_by_key(|meeting| meeting.total()).unwrap()).unwrap();
        assert_joins(ends, &play);
        assert_eq!(play.moves(), moves);
    }
    let plays = Plays::new(ends.board, search(moves, true).layers().unwrap(), &budget).unwrap();
    assert_eq!(plays.count(), count.into());
}

#[test]
fn a_search_finds_every_shortest_play_and_none_below() {
    let mut solvable = 0;
    each_case(3, 400, |ends, random| {
        let expected = shortest(ends);
        solvable += usize::from(expected.is_some());
        if random.u8(..4) == 0 {
            check_search::<u128>(ends, random, expected)
        } else {
            check_search::<u64>(ends, random, expected)
        }
    });
    assert!((200..380).contains(&solvable), "{solvable}");
}

#[test]
fn the_ends_are_joined_exactly_when_a_play_does() {
    let mut kinds = BTreeSet::new();
    each_case(4, 400, |ends, _| {
        let is_solvable = shortest(ends).is_some();
        kinds.insert((is_solvable, ends.mirror().is_some(), ends.length() % 2));
        match meet(ends, usize::MAX, &budget()).unwrap() {
            Outcome::Solved(jumps) => {
                let changed = jumps.iter().fold(0, |changed, jump| changed ^ jump.mask());
                let fits = |&start: &u128| ends.at(End::Finish).contains(&(start ^ changed));
                let is_legal = |&start: &u128| {
                    let step = |before: u128, jump: &crate::board::Jump| {
                        (before & jump.mask() == jump.needs()).then(|| before ^ jump.mask())
                    };
                    jumps.iter().try_fold(start, step).is_some()
                };
                assert!(ends.at(End::Start).iter().any(|start| fits(start) && is_legal(start)));
            }
            outcome => assert_eq!((outcome, is_solvable), (Outcome::Unsolvable, false)),
        }
    });
    assert_eq!(kinds.len(), 8, "{kinds:?}");
}

#[test]
fn beams_find_the_shortest_play_of_a_small_problem() {
    each_case(5, 25, |ends, random| {
        let (budget, rules) = (budget(), Rules::<u64>::new(ends.board, &ends.group));
        let setup = Setup::new(ends, &rules, &budget, random_bound(ends, random, &budget), &[]);
        let mut short_plays = ShortPlays::new(ends, &rules, &budget).unwrap();
        let step = |_| short_plays.step(&setup, Duration::MAX).unwrap();
        let plays: Vec<Play> = (0..32).filter_map(step).inspect(|play| assert_joins(ends, play)).collect();
        assert_eq!(plays.iter().map(Play::moves).min(), shortest(ends).map(|(moves, _)| moves));
    });
}

fn aim(seconds_for_all: f64) -> Aim<'static> {
    Aim {
        seconds_for_proof: f64::INFINITY,
        seconds_for_all,
        time_for_beams: Duration::ZERO,
        ceiling: usize::MAX,
        report: &|_| (),
    }
}

#[test]
fn the_solver_proves_the_fewest_moves_and_finds_every_such_play() {
    each_case(6, 150, |ends, _| {
        let (budget, expected, mut bounds) = (budget(), shortest(ends), Bounds::default());
        let moves = expected.map_or(ends.length() + 1, |(moves, _)| moves);
        let report = &|bounds: &Bounds| {
            assert!(bounds.lower <= moves && bounds.upper().is_none_or(|upper| upper >= moves))
        };
        let layers =
            narrow(ends, &mut bounds, Aim { report, ..aim(f64::INFINITY) }, &budget).unwrap().unwrap();
        assert_eq!((bounds.lower, bounds.proved()), (moves, expected.map(|(moves, _)| moves)));
        bounds.best.iter().for_each(|play| assert_joins(ends, play));
        let plays = (!layers.is_empty()).then(|| Plays::new(ends.board, layers, &budget).unwrap().count());
        assert_eq!(plays, expected.map(|(_, plays)| plays.into()));
    });
}

#[test]
fn the_solver_says_why_it_stops_short_and_its_bounds_still_hold() {
    // Bergholt's 18 moves, which Beasley proved the fewest.
    let problem = Problem::named("english").unwrap().finish_on("d4").unwrap();
    let ends = Ends::of(&problem).unwrap();
    let stop = |aim: Aim, budget: Budget| {
        let mut bounds = Bounds::default();
        let shortfall = narrow(&ends, &mut bounds, aim, &budget).unwrap().unwrap_err();
        assert!(bounds.lower <= 18 && bounds.upper().is_none_or(|upper| upper >= 18));
        (shortfall, bounds)
    };
    let (shortfall, bounds) = stop(aim(0.0), budget());
    assert_eq!((shortfall, bounds.proved()), (Shortfall::Unasked, Some(18)));
    let (shortfall, bounds) = stop(Aim { ceiling: 12, ..aim(0.0) }, budget());
    assert!(shortfall == Shortfall::Unasked && bounds.lower > 12 && bounds.best.is_none());
    assert!(matches!(stop(Aim { seconds_for_proof: 1e-9, ..aim(0.0) }, budget()).0, Shortfall::Estimate(_)));
    assert_eq!(stop(aim(0.0), Budget::new(100 << 10, NEVER.clone())).0, Shortfall::Memory);
    let late = Deadline::new(Some(Duration::ZERO), None);
    assert!(matches!(stop(aim(0.0), Budget::new(1 << 30, late)).0, Shortfall::Time | Shortfall::Estimate(_)));
}

#[test]
fn tuning_cuts_the_work_of_a_search_and_repeats_exactly() {
    let problem = Problem::named("english").unwrap().finish_on("d4").unwrap();
    let (ends, budget, refuted) = (Ends::of(&problem).unwrap(), budget(), 12);
    let rules = Rules::<u64>::new(ends.board, &ends.group);
    let work = |tuner: &Tuner<u64>| {
        let setup = tuner.setup(&tuner.pruning);
        let mut search = Search::new(&setup, refuted).unwrap();
        while search.advance().unwrap() {}
        assert!(search.meetings.iter().all(|meeting| meeting.total() > refuted));
        search.work
    };
    let tuned = || {
        let mut tuner = Tuner::new(&ends, &rules, &budget);
        let gain = tuner.improve(refuted, 3e5).unwrap();
        (gain, tuner.spent, work(&tuner))
    };
    let (plain, (gain, spent, left)) = (work(&Tuner::new(&ends, &rules, &budget)), tuned());
    assert!(gain < 1.0 && 10 * left < plain && spent < 3e6, "{gain} {spent} {left} {plain}");
    assert_eq!(tuned(), (gain, spent, left));
}

#[test]
fn no_tuning_loses_the_shortest_play() {
    each_case(7, 40, |ends, _| {
        let Some((moves, _)) = shortest(ends) else { return };
        let (budget, rules) = (budget(), Rules::<u64>::new(ends.board, &ends.group));
        let mut tuner = Tuner::new(ends, &rules, &budget);
        tuner.improve(moves - 1, 2e5).unwrap();
        assert!(!tuner.pruning.sums.is_empty());
        let setup = tuner.setup(&tuner.pruning);
        let mut search = Search::new(&setup, moves).unwrap();
        while search.advance().unwrap() {}
        assert_eq!(search.meetings.iter().map(|meeting| meeting.total()).min(), Some(moves));
    });
}
