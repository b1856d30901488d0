//! Backward tables, and exports with symmetries and columns, against the naive oracle.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::common::oracle::{cases, route, seeded, small_cases};
use num_traits::ToPrimitive;
use pegcount::{Column, Detail, Method, Options, Problem, Selection, SymmetryKind};
use proptest::prelude::*;

fn listed(
    problem: &Problem,
    selection: Selection,
    columns: &[Detail],
    options: &Options,
) -> Vec<(String, Vec<u64>)> {
    let mut rows = Vec::new();
    pegcount::export_columns(problem, selection, columns, options, |position, figures| {
        rows.push((position.to_string(), figures.iter().map(|figure| figure.to_u64().unwrap()).collect()));
        ControlFlow::Continue(())
    })
    .unwrap();
    rows
}

fn routes(methods: &[Method]) -> impl Iterator<Item = Options> {
    methods
        .iter()
        .flat_map(|&method| [false, true].map(|off| route(method, |options| options.no_symmetry = off)))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn backward_tables_have_every_position_that_can_reach_the_finish(case in small_cases()) {
        let (problem, solvable) = (case.problem(), case.solvable());
        let (mut by_pegs, mut by_moves) = (BTreeMap::<_, [u64; 3]>::new(), BTreeMap::<_, [u64; 3]>::new());
        for (line, own) in &solvable {
            for row in [by_pegs.entry(own.pegs).or_default(), by_moves.entry(own.moves).or_default()] {
                *row = [row[0] + 1, row[1] + u64::from(own.images.first() == Some(line)), row[2] + own.solutions];
            }
        }
        for options in routes(&[Method::Hash, Method::Bitmap, Method::Sort]) {
            let width = if options.method == Method::Bitmap { 2 } else { 3 };
            let columns = &[Column::Positions, Column::UpToSymmetry, Column::Paths][..width];
            let rows = pegcount::levels_backward(&problem, columns, &options).unwrap().rows;
            prop_assert_eq!(rows.len(), by_pegs.len());
            for (jumps, (row, (&pegs, figures))) in rows.iter().zip(&by_pegs).enumerate() {
                prop_assert_eq!((row.jumps, row.pegs), (jumps, pegs));
                prop_assert!(row.figures.iter().zip(figures).all(|(own, &its)| *own == its.into()), "{row:?}");
            }
        }
        for options in routes(&[Method::Hash, Method::Bitmap]).chain([route(Method::Auto, |options| options.depth = Some(99))]) {
            let table = pegcount::levels_backward_by_moves(&problem, &options).unwrap();
            let rows = table.positions.into_iter().zip(table.up_to_symmetry);
            prop_assert_eq!(Vec::from_iter(rows), Vec::from_iter(by_moves.values().map(|row| (row[0], row[1]))));
        }
    }

    #[test]
    fn a_backward_export_has_each_position_with_its_figures(case in small_cases(), more in 0..5usize, merged: bool) {
        let (problem, solvable) = (case.problem(), case.solvable());
        let mut selection = Selection::level((case.finish.as_ref().map_or(1, |pegs| pegs.len()) + more).min(case.holes.len()));
        (selection.backward, selection.up_to_symmetry) = (true, merged);
        let own = solvable.iter().filter(|(line, own)| own.pegs == selection.pegs && (!merged || own.images.first() == Some(line)));
        let expected = Vec::from_iter(own.map(|(line, own)| (line.clone(), vec![own.solutions, own.jumps as u64, own.images.len() as u64])));
        for options in routes(&[Method::Hash, Method::Sort]) {
            prop_assert_eq!(&listed(&problem, selection, &[Detail::Paths, Detail::LegalJumps, Detail::OrbitSize], &options), &expected);
        }
        let lines = listed(&problem, selection, &[], &route(Method::Bitmap, |_| ()));
        prop_assert!(lines.iter().map(|row| &row.0).eq(expected.iter().map(|row| &row.0)));
    }

    #[test]
    fn an_export_has_the_paths_and_the_solutions_of_each_position(case in cases(), jumps in 0..6usize, winning: bool) {
        let (problem, levels) = (case.problem(), case.reachable());
        let jumps = jumps.min(levels.len() - 1);
        let mut selection = Selection::level(case.start.len() - jumps);
        selection.winning = winning;
        for options in routes(&[Method::Hash, Method::Sort]) {
            for (columns, places) in [(&[Detail::Paths, Detail::Solutions][..], 0..2), (&[Detail::Paths], 0..1), (&[Detail::Solutions], 1..2)] {
                let own = levels[jumps].iter().filter(|(_, figures)| !winning || figures[1] > 0);
                let expected = Vec::from_iter(own.map(|(line, figures)| (line.clone(), figures[places.clone()].to_vec())));
                prop_assert_eq!(listed(&problem, selection, columns, &options), expected);
            }
        }
    }
}

#[test]
fn a_symmetric_export_is_the_whole_one_filtered() {
    let problem = Problem::named("rectangle:5x5").unwrap().finish_on("any").unwrap();
    let moved = |line: &str, to: fn(usize, usize) -> (usize, usize)| -> String {
        (0..25).map(|at| to(at % 5, at / 5)).map(|(x, y)| char::from(line.as_bytes()[5 * y + x])).collect()
    };
    let kinds: [(_, fn(_, _) -> _); 3] = [
        (SymmetryKind::HalfTurn, |x, y| (4 - x, 4 - y)),
        (SymmetryKind::LeftRight, |x, y| (4 - x, y)),
        (SymmetryKind::TopBottom, |x, y| (x, 4 - y)),
    ];
    let mut selection = Selection::level(7);
    selection.backward = true;
    let whole = listed(&problem, selection, &[], &Options::default());
    for (kind, to) in kinds {
        (selection.symmetric, selection.up_to_symmetry) = (Some(kind), false);
        let kept = Vec::from_iter(whole.iter().filter(|(line, _)| moved(line, to) == *line).cloned());
        assert!(!kept.is_empty(), "{kind:?}");
        assert_eq!(listed(&problem, selection, &[], &Options::default()), kept);

        // Each orbit is there once, as the first of its positions that has the symmetry.
        selection.up_to_symmetry = true;
        let is_first = |(line, _): &&(String, _)| {
            let turned =
                std::iter::successors(Some(line.clone()), |line| Some(moved(line, |x, y| (4 - y, x))))
                    .take(4);
            turned
                .flat_map(|line| [moved(&line, |x, y| (y, x)), line])
                .all(|image| image >= *line || moved(&image, to) != image)
        };
        assert!(
            listed(&problem, selection, &[], &Options::default()).iter().eq(kept.iter().filter(is_first))
        );
    }
}

mod command {
    use crate::common::{json, refused, stdout};

    #[test]
    fn the_totals_are_those_of_an_independent_program() {
        let mut table =
            csv::Reader::from_path(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/play.csv")).unwrap();
        for row in table.records().map(Result::unwrap) {
            let answer =
                json(&format!("levels {} --lattice {} --finish {} --backward", &row[0], &row[1], &row[2]));
            let positions =
                answer["levels"].as_array().unwrap().iter().map(|level| level["positions"].as_str().unwrap());
            assert_eq!(
                positions.map(|count| count.parse::<u64>().unwrap()).sum::<u64>().to_string(),
                row[10]
            );
        }
    }

    #[test]
    fn the_start_does_not_matter() {
        let table = stdout("levels rectangle:4x4 --finish a1,b1,c1 --backward --format csv");
        for start in ["--pegs d4", "--vacate b2"] {
            assert_eq!(
                stdout(&format!("levels rectangle:4x4 {start} --finish a1,b1,c1 --backward --format csv")),
                table
            );
        }
        assert_eq!(
            stdout("levels rectangle:4x4 --vacate a1,b1,c1 --finish complement --backward --format csv"),
            table
        );
        let full = stdout("levels rectangle:3x1 --finish a1,b1,c1 --backward --format csv");
        assert_eq!(full, "jumps,pegs,positions,up_to_symmetry\n0,3,1,1\n");
    }

    #[test]
    fn a_run_is_resumed_only_in_its_own_direction() {
        let folder = tempfile::tempdir().unwrap();
        let job = format!("levels triangle:6 --work-dir {}", folder.path().display());
        json(&format!("{job} --backward --depth 5"));
        let resumed = json(&format!("{job} --backward"));
        assert_eq!(
            (&resumed["run"]["resumed_at"], &resumed["levels"]),
            (&5.into(), &json("levels triangle:6 --backward")["levels"])
        );
        refused(&job, 2, "another problem");
    }

    #[test]
    fn what_has_no_meaning_is_refused() {
        refused(
            "levels triangle:5 --backward --columns winning",
            2,
            "a backward table has no column winning",
        );
        refused("export triangle:5 --backward --level 16", 2, "from the finish's 1 to the board's 15");
        refused("export triangle:5 --backward --winning --level 3", 2, "leave out --winning or --backward");
        refused(
            "export triangle:5 --level 3 --symmetric quarter-turn",
            2,
            "choose from third-turn, left-right",
        );
        refused("export triangle:5 --level 3 --columns paths --method bitmap", 2, "cannot give paths");
        refused("export triangle:5 --level 3 --columns moves", 2, "choose from paths, solutions");
        refused("levels rectangle:9x9 --backward", 2, "cannot fit");
    }
}

#[test]
fn a_wide_board_is_walked_back_from_one_peg_anywhere() {
    let job = "levels rectangle:9x9 --backward --depth 3 --format csv";
    let table = crate::common::stdout(job);
    // Two pegs in a row with a hole beyond either: 8 pairs on each of 18 lines.
    assert_eq!(crate::common::rows(&table)[1][2], "144");
    assert_eq!(table, crate::common::stdout(&format!("{job} --no-symmetry")));
}
