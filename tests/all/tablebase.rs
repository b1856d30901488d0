//! Tablebases against the naive oracle, and files that are damaged or foreign.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::oracle::{cases, route, seeded, small_cases};
use pegcount::{Error, Finish, Method, Objective, Options, Position, Problem, Tablebase};
use proptest::prelude::*;
use tempfile::TempDir;

fn build(problem: &Problem, options: &Options) -> (Tablebase, PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pegtb");
    (Tablebase::build(problem, &path, options).unwrap().0, path, folder)
}

/// Every position of a small board but the empty one.
fn patterns(problem: &Problem) -> Vec<Position> {
    let holes = problem.board().hole_count();
    let pegs = |pattern: u32| {
        (0..holes).filter(move |hole| pattern >> hole & 1 == 1).map(|hole| (hole + 1).to_string())
    };
    (1..1 << holes)
        .map(|pattern| problem.board().position(&Vec::from_iter(pegs(pattern)).join(",")).unwrap())
        .collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_position_of_a_small_board_gets_the_oracles_answer(case in small_cases()) {
        let (problem, solvable) = (case.problem(), case.solvable());
        let (tablebase, path, _folder) = build(&problem, &route(Method::Bitmap, |_| ()));
        let positions = patterns(&problem);
        let expected = Vec::from_iter(positions.iter().map(|position| solvable.contains_key(&position.to_string())));
        prop_assert!(tablebase.probe_all(&positions, &Options::default()).unwrap() == expected);
        let orbits = solvable.iter().filter(|(line, own)| own.images.first() == Some(line)).count();
        prop_assert_eq!((tablebase.positions(), tablebase.up_to_symmetry()), (solvable.len() as u64, orbits as u64));
        tablebase.verify(&Options::default()).unwrap();
        for options in [route(Method::Hash, |options| options.threads = Some(3)), route(Method::Sort, |options| options.no_symmetry = true)] {
            let (_, other, _folder) = build(&problem, &options);
            prop_assert!(fs::read(other).unwrap() == fs::read(&path).unwrap());
        }

        let (looked_up, counted) = (tablebase.hint(&problem).unwrap(), pegcount::hint(&problem, &Options::default()).unwrap());
        prop_assert_eq!(format!("{looked_up:?}"), format!("{counted:?}"));
        let solution = tablebase.solve(&problem, Objective::Any, &Options::default()).unwrap();
        prop_assert_eq!(solution.solvable, Some(solvable.contains_key(&problem.start().to_string())));
        if let Some(jumps) = solution.jumps {
            let end = jumps.iter().fold(problem.start().clone(), |position, &jump| position.after(jump).unwrap());
            prop_assert_eq!(solvable[&end.to_string()].moves, 0);
        }
    }

    /// What can reach a nearly full finish is the complements of what a few pegs can reach.
    #[test]
    fn a_wide_board_has_the_complements_of_what_the_oracle_reaches(case in cases()) {
        let problem = case.problem();
        let (board, finish) = (problem.board().clone(), problem.start().complement());
        prop_assume!(finish.peg_count() > 0);
        let position = |line: &str| {
            board.position(&Vec::from_iter(line.match_indices('.').map(|(at, _)| (at + 1).to_string())).join(",")).unwrap()
        };
        let problem = problem.with_finish(Finish::Any).unwrap().with_start(finish.clone()).unwrap();
        let (tablebase, _, _folder) = build(&problem.with_finish(Finish::Exactly(finish)).unwrap(), &Options::default());
        let levels = case.reachable();
        prop_assert_eq!(tablebase.positions(), levels.iter().map(|level| level.len() as u64).sum::<u64>());
        for (line, level) in levels.iter().flat_map(|level| level.keys().map(move |line| (line, level))) {
            let shifted = format!("{}{}", &line[1..], &line[..1]);
            prop_assert!(tablebase.probe(&position(line)).unwrap());
            prop_assert_eq!(tablebase.probe(&position(&shifted)).unwrap(), level.contains_key(&shifted));
        }
        tablebase.verify(&Options::default()).unwrap();
    }
}

#[test]
#[ignore = "slow"]
fn a_small_budget_writes_the_same_file() {
    let problem = Problem::named("rectangle:5x6").unwrap().finish_on("a1").unwrap();
    let small =
        route(Method::Bitmap, |options| (options.memory, options.threads) = (Some(30 << 20), Some(2)));
    let [(tablebase, tight, _own), (_, roomy, _other)] =
        [&small, &Options::default()].map(|options| build(&problem, options));
    assert!(fs::read(tight).unwrap() == fs::read(roomy).unwrap());
    tablebase.verify(&small).unwrap();
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/tablebase-1-{name}.pegtb"))
}

#[test]
fn files_of_format_1_open_whole() {
    for (name, positions) in [("triangle5", 13935), ("wide", 34)] {
        let tablebase = Tablebase::open(fixture(name)).unwrap();
        tablebase.verify(&Options::default()).unwrap();
        assert_eq!(tablebase.positions(), positions);
        assert!(tablebase.probe(tablebase.problem().start()).unwrap());
    }
}

#[test]
fn no_changed_byte_and_no_cut_gives_a_wrong_answer() {
    let (whole, folder) = (fs::read(fixture("triangle5")).unwrap(), tempfile::tempdir().unwrap());
    let (sound, path) = (Tablebase::open(fixture("triangle5")).unwrap(), folder.path().join("a"));
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 1 << (at % 8);
        for bytes in [&changed[..], &whole[..at], &[&whole[..at], &whole[at + 1..]].concat()] {
            fs::write(&path, bytes).unwrap();
            let outcome =
                Tablebase::open(&path).and_then(|tablebase| tablebase.probe(sound.problem().start()));
            assert!(matches!(outcome, Err(Error::Damaged { .. })), "byte {at}: {outcome:?}");
        }
    }
}

#[test]
fn a_build_that_fails_leaves_the_old_file_and_nothing_else() {
    let (_, path, folder) = build(&Problem::named("triangle:4").unwrap(), &Options::default());
    let (old, cancel) = (fs::read(&path).unwrap(), pegcount::Cancel::new());
    struct AtTheFile(pegcount::Cancel);
    impl pegcount::Progress for AtTheFile {
        fn status(&self, status: &pegcount::Status) {
            if status.stage == "tablebase" {
                self.0.cancel();
            }
        }
    }
    let options = route(Method::Auto, |options| {
        options.cancel = Some(cancel.clone());
        options.progress = Some(std::sync::Arc::new(AtTheFile(cancel)));
    });
    let outcome = Tablebase::build(&Problem::named("triangle:6").unwrap(), &path, &options);
    assert!(matches!(outcome, Err(Error::Stopped(_))), "{outcome:?}");
    assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (old, 1));
}

mod command {
    use super::*;
    use crate::common::{json, pegcount, refused, stdout};

    const FILE: &str = "tests/fixtures/tablebase-1-triangle5.pegtb";

    #[test]
    fn the_english_board_has_its_published_positions_in_under_8_mib() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("english.pegtb").display().to_string();
        let built = json(&format!("tablebase build english --finish d4 --output {file}"));
        assert_eq!(
            (&built["positions"], &built["up_to_symmetry"]),
            (&"187636299".into(), &"23475688".into())
        );
        assert!(
            built["bytes"] == fs::metadata(&file).unwrap().len() && built["bytes"].as_u64() < Some(8 << 20)
        );

        let lines = stdout("export english --level 23");
        let probed =
            pegcount(&format!("tablebase probe {file} --positions -")).write_stdin(lines).output().unwrap();
        let probed = String::from_utf8(probed.stdout).unwrap();
        let winning = probed.lines().filter_map(|line| line.strip_suffix(",true"));
        assert!(winning.eq(stdout("export english --finish d4 --level 23 --winning").lines()));

        let moves = json(&format!("solve --tablebase {file}"))["moves"].as_array().unwrap().clone();
        let moves = Vec::from_iter(moves.iter().map(|own| own.as_str().unwrap())).join(",");
        assert_eq!(json(&format!("replay english --finish d4 --moves {moves}"))["solved"], true);
        let hint = json(&format!("hint english --finish d4 --moves d2-d4 --tablebase {file}"));
        assert_eq!((&hint["solvable"], &hint["solutions"]), (&true.into(), &().into()));
    }

    #[test]
    fn lines_as_people_save_them_get_the_same_answers() {
        let probe = |bytes: Vec<u8>| {
            pegcount(&format!("tablebase probe {FILE} --positions -")).write_stdin(bytes).assert()
        };
        let answers =
            "position,solvable\n.oooooooooooooo,true\noo.............,true\no.............o,false\n";
        let saved = "\u{feff}position,paths\r\n.oooooooooooooo,1\r\n\r\n# two pegs\r\n \"oo.............\",2\r\no.............o ";
        probe(saved.into()).success().stdout(answers);
        probe(saved.encode_utf16().flat_map(u16::to_le_bytes).collect()).success().stdout(answers);
        let indexed = ",position\n0,.oooooooooooooo\n1;oo............. # two pegs\n2\to.............o\n";
        probe(indexed.into()).success().stdout(answers);
        probe(Vec::new()).success().stdout("position,solvable\n");
        for (bad, words) in [
            ("oo", "line 3: it has 2 characters"),
            ("oo............x", "line 3: it has `x`"),
            (&"o".repeat(1 << 20), "line 3: it is too long"),
        ] {
            let outcome =
                probe(format!(".oooooooooooooo\n\n{bad}\n").into()).code(2).stdout(answers[..39].to_owned());
            assert!(String::from_utf8_lossy(&outcome.get_output().stderr).contains(words), "{words}");
        }
    }

    #[test]
    fn another_problem_and_another_kind_of_file_are_refused() {
        refused(&format!("hint english --tablebase {FILE}"), 2, "another board: triangle:5");
        refused(&format!("solve triangle:5 --lattice square --tablebase {FILE}"), 2, "triangular lattice");
        refused(&format!("solve --finish a1 --tablebase {FILE}"), 2, "the finish any, not a1");
        refused(&format!("solve --borrow a5 --tablebase {FILE}"), 2, "not any, borrowing a5");
        for foreign in ["README.md", "src", "tests/fixtures/certificate-1-class.json"] {
            refused(&format!("tablebase info {foreign}"), 2, "is not a tablebase");
        }
        refused("tablebase verify nowhere", 2, "cannot read nowhere");
        refused("tablebase build diamond --output -", 2, "not a plain file");
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a"), "oo.o").unwrap();
        refused(
            &format!("tablebase build {0}/a --output {0}/./a", folder.path().display()),
            2,
            "is read by this command",
        );
        refused("tablebase build diamond --output src", 2, "not a plain file");
        refused("tablebase build diamond --output nowhere/a.pegtb", 1, "cannot write nowhere/a.pegtb");
    }

    #[test]
    fn info_and_verify_find_a_damaged_block() {
        let (mut bytes, folder) = (fs::read(FILE).unwrap(), tempfile::tempdir().unwrap());
        bytes[100] ^= 1;
        fs::write(folder.path().join("a"), bytes).unwrap();
        for action in ["info", "verify"] {
            refused(
                &format!("tablebase {action} {}/a", folder.path().display()),
                1,
                "a block fails its checksum",
            );
        }
    }
}
