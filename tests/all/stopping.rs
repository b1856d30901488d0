//! Cancelling and time limits. No outcome here depends on the clock: a run is cancelled from its own progress, and
//! a limit is either over at once or set on a job that would take years.

use std::sync::Arc;
use std::time::Duration;

use crate::common::{json, pegcount, refused, rows, stdout};
use pegcount::games::{army, survivor::Block};
use pegcount::{
    Backend, Cancel, Canonicalize, Column, Error, FinishQuery, Lattice, Method, Objective, Options, Problem,
    Progress, Status,
};
use serde_json::Value;

/// Cancels the run as it begins the level with so many pegs.
struct CancelAt(usize, Cancel);

impl Progress for CancelAt {
    fn status(&self, status: &Status) {
        if status.pegs == self.0 {
            self.1.cancel();
        }
    }
}

fn assert_stops_and_resumes(backend: Backend, method: Method, canonicalize: Option<Canonicalize>) {
    let (problem, folder) = (Problem::named("cross:1,2,1,2").unwrap(), tempfile::tempdir().unwrap());
    let levels =
        |options: &Options| pegcount::levels(&problem, &[Column::Positions, Column::Fingerprint], options);
    let mut options = Options::default();
    let expected = levels(&options).unwrap().rows;
    (options.backend, options.method, options.canonicalize) = (backend, method, canonicalize);
    options.work_dir = Some(folder.path().into());

    let (mut cancelled, cancel) = (options.clone(), Cancel::new());
    (cancelled.progress, cancelled.cancel) =
        (Some(Arc::new(CancelAt(14, cancel.clone())) as _), Some(cancel));
    let Err(Error::Stopped(message)) = levels(&cancelled) else { panic!("the run went on") };
    assert!(message.cause().contains("cancelled at the level with 14 pegs"), "{message}");

    // A run that can be stopped takes another path to a GPU, so this one has a limit too.
    options.time_limit = Some(Duration::from_secs(1 << 30));
    let resumed = levels(&options).unwrap();
    assert_eq!((resumed.rows, resumed.run.resumed_at), (expected, Some(26 - 15)));
}

#[test]
fn both_methods_stop_within_a_level_and_resume() {
    assert_stops_and_resumes(Backend::Cpu, Method::Hash, None);
    assert_stops_and_resumes(Backend::Cpu, Method::Bitmap, None);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_gpu_route_stops_within_a_level_and_resumes() {
    assert_stops_and_resumes(Backend::Gpu, Method::Hash, None);
    assert_stops_and_resumes(Backend::Gpu, Method::Hash, Some(Canonicalize::Host));
    assert_stops_and_resumes(Backend::Gpu, Method::Bitmap, None);
}

#[test]
fn another_thread_stops_searches_that_have_no_limit() {
    let (cancel, mut options) = (Cancel::new(), Options::default());
    (options.cancel, options.time_limit, options.force) = (Some(cancel.clone()), Some(Duration::MAX), true);
    let (problem, options) = (&Problem::named("rectangle:9x9").unwrap(), &options);
    let mut query = FinishQuery::default();
    query.count = true;
    std::thread::scope(|scope| {
        scope.spawn(|| assert!(!pegcount::solve(problem, Objective::Shortest, options).unwrap().proved));
        scope.spawn(|| assert_eq!(pegcount::hint(problem, options).unwrap().solutions, None));
        scope.spawn(|| {
            let pairs = pegcount::finishes(problem.board(), &query, options).unwrap();
            assert!(pairs.iter().any(|pair| pair.solutions.is_none()));
        });
        scope.spawn(|| match army::smallest(8, Lattice::Diagonal, options).unwrap() {
            army::Answer::Searched(found) => assert!(!found.proved()),
            _ => panic!("level 8 is within reach"),
        });
        std::thread::sleep(Duration::from_millis(500));
        cancel.cancel();
    });
    assert_eq!(pegcount::prove(problem, options).unwrap().solvable(), None);
    assert!(matches!("3x3".parse::<Block>().unwrap().count(options), Err(Error::Stopped(_))));
}

#[test]
fn a_command_with_no_partial_answer_fails_and_says_how_far_it_came() {
    for command in
        ["count", "count --shortest", "count --games", "levels", "levels --by-moves", "export --level 10"]
    {
        refused(
            &format!("{command} --time-limit 0"),
            1,
            "the time ran out before the first level; give a longer --time-limit",
        );
    }
    refused("count rectangle:9x9 --force --time-limit 1", 1, "give --work-dir so that a run can be resumed");
    refused("bench --backend cpu --time-limit 0", 1, "with 0 routes timed");
    refused("crosses --time-limit 0", 1, "with 0 of 120 crosses settled");
    refused("survivor 4x4 --count --time-limit 0", 1, "with 0 of the survivor's 3 cells counted");
    let verify = pegcount("verify --only Wiegleb --full --backend cpu --time-limit 0").assert().code(1);
    assert!(String::from_utf8_lossy(&verify.get_output().stderr).contains("the time ran out with 0 of"));
    assert_eq!(json("count triangle:5 --time-limit 1000h")["solutions"], "29760");
}

#[test]
fn finishes_leaves_what_it_has_not_settled_empty() {
    let command = "finishes triangle:5 --count --shortest";
    assert_eq!(stdout(&format!("{command} --time-limit 1000h")), stdout(command));
    let table = stdout(&format!("{command} --time-limit 0 --format csv"));
    assert!(table.contains("\na1,a1,,,\na1,a2,false,0,\n"), "{table}");

    // Its verdicts take moments, and each count would take years.
    let table = stdout("finishes rectangle:9x9 --count --shortest --time-limit 2 --format csv");
    assert!(rows(&table).iter().all(|row| row[2] == "false" || row[3..] == ["", ""]), "{table}");
    assert!(!stdout("finishes rectangle:9x9 --shortest --time-limit 1").contains("The shortest takes"));
    assert_eq!(json("hint english --time-limit 0")["solutions"], Value::Null);
}

#[test]
#[ignore = "slow"]
fn a_stopped_table_has_its_finished_rows_and_is_marked() {
    for job in
        ["rectangle:9x9 --columns positions,paths", "rectangle:9x9 --backward", "rectangle:9x9 --by-moves"]
    {
        let stopped = |format: &str| {
            let assert =
                pegcount(&format!("levels {job} --depth 40 --force --time-limit 3 --format {format}"))
                    .assert()
                    .code(1);
            String::from_utf8(assert.get_output().stdout.clone()).unwrap()
        };
        let (csv, whole) = (stopped("csv"), stdout(&format!("levels {job} --depth 1 --format csv")));
        assert!(rows(&csv).iter().all(|row| row.last() == Some(&"incomplete")), "{csv}");
        assert!(csv.replace(",incomplete", "").replace(",table", "").starts_with(&whole), "{csv}");
        if job.contains("paths") {
            assert_eq!(serde_json::from_str::<Value>(&stopped("json")).unwrap()["complete"], false);
            assert!(stopped("table").contains("Incomplete"));
        }
    }
}

#[test]
fn a_command_that_waits_for_its_input_keeps_its_time_limit() {
    let probe = "tablebase probe tests/fixtures/tablebase-1-triangle5.pegtb --positions -";
    for command in [probe, "count -", "prove --check -"] {
        let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_pegcount"));
        let child = child.args(command.split(' ')).args(["--time-limit", "0.1"]);
        let mut child = child.stdin(std::process::Stdio::piped()).spawn().unwrap();
        let _open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(1), "{command}");
    }
}
