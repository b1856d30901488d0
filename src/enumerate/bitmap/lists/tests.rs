use super::distinct::Room;
use super::list::Page;
use super::pagodas::Pagodas;
use super::within::Within;
use super::*;
use crate::cluster::Team;
use crate::enumerate::bitmap::Cut;
use crate::enumerate::walk::direction::Direction::Forward;
use crate::enumerate::walk::session::Shared;
use crate::invariant::filter::for_counting;
use crate::runtime::{Context, NEVER, Options};

fn with_lister(problem: &Problem, test: impl FnOnce(&Lister) + Send) {
    let (context, shared) = (Context::new(&Options::default()).unwrap(), Shared::new(0.0));
    let space = Space::new(problem, Cut::find(problem, &problem.symmetries()).unwrap());
    Session::run(problem, (&context, &shared), Team::alone(), None, |session| {
        test(&Lister::new(session, problem, space.into()).unwrap());
        Ok(())
    })
    .unwrap();
}

#[test]
fn a_step_makes_exactly_the_children_that_its_pagodas_allow() {
    let problem = Problem::named("english").unwrap().finish_on("d4").unwrap();
    let (board, ends) = (problem.board(), [&problem.starts()[..], &problem.finishes()]);
    let filters = for_counting(board, ends, &problem.symmetries(), &[1.0; 20], 40, &NEVER);
    with_lister(&problem, |lister| {
        let pagodas = Pagodas::new(&lister.lines, &filters, Forward);
        let (mut plain, mut list) = (problem.starts(), lister.list_of(ends[0]).unwrap());
        let mut dropped = 0;
        for _ in 0..8 {
            let legal = |&parent: &u128| {
                board
                    .jumps()
                    .iter()
                    .filter(move |jump| parent & jump.mask() == jump.needs())
                    .map(move |jump| parent ^ jump.mask())
            };
            plain = plain.iter().flat_map(legal).collect();
            plain.sort_unstable();
            plain.dedup();
            dropped += plain
                .extract_if(.., |child| pagodas.filters.iter().any(|filter| filter.rules_out(*child)))
                .count();
            list = lister.step(&list, Forward, &Within::Pagodas(&pagodas)).unwrap();
            assert_eq!(list.positions(&lister.lines), plain.len() as u64);
            assert!(plain.iter().all(|&position| list.find(&lister.lines, position as u64).is_some()));
        }
        assert!(dropped > 100, "{dropped}");
    });
}

#[test]
fn a_level_that_has_lost_or_gained_positions_fails_its_check() {
    let problem = Problem::named("english").unwrap().finish_on("d4").unwrap();
    with_lister(&problem, |lister| {
        let pagodas = Pagodas::new(&lister.lines, &[], Forward);
        let step = |list: &List| lister.step(list, Forward, &Within::Pagodas(&pagodas)).unwrap();
        let passes =
            |from: &List, to: &List| lister.check(from, Forward, &Within::Pagodas(&pagodas), to).is_ok();
        let thinned = |mut list: List| {
            list.pages.iter_mut().step_by(4).for_each(|page| *page = Page::default());
            list
        };
        let before = (0..5).fold(lister.list_of(&problem.starts()).unwrap(), |list, _| step(&list));
        let (from, to) = (step(&before), step(&step(&before)));
        assert!(passes(&from, &to));
        assert!(!passes(&from, &thinned(step(&from))));
        assert!(!passes(&thinned(step(&before)), &to));
    });
}

#[test]
fn a_room_keeps_what_it_has_when_it_grows() {
    let mut room = Room::default();
    room.of::<u32>(3)[..3].copy_from_slice(&[7, 8, 9]);
    let grown = room.of::<u32>(5000);
    assert!(grown[..3] == [7, 8, 9] && grown[3..5000].iter().all(|&item| item == 0));
}
