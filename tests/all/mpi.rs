//! Real ranks on this machine, over shared memory and over loopback TCP.

use std::process::{Command, Output, Stdio};

use crate::common::stdout;

const BINARY: &str = env!("CARGO_BIN_EXE_pegcount");
const SHARED_MEMORY: &str = "self,vader";
const TCP: &str = "self,tcp";

/// Open MPI's launcher, kept to loopback, and with a limit that turns a hang into a failure.
fn mpirun(transport: &str) -> Command {
    let mut command = Command::new("mpirun");
    let options = format!(
        "--oversubscribe --quiet --timeout 200 --mca pml ob1 --mca btl {transport} --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo"
    );
    command.args(options.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).stdin(Stdio::null());
    command.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
    command
}

fn ranks(count: usize, transport: &str, arguments: &str) -> Command {
    let mut command = mpirun(transport);
    command.args(["-np", &count.to_string(), BINARY]).args(arguments.split(' '));
    command
}

fn answer(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn assert_one_error(output: &Output, status: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && output.stdout.is_empty(), "{output:?}");
    assert!(message.matches("error: ").count() == 1 && message.contains(words), "{message}");
}

#[test]
fn every_rank_count_and_transport_gives_the_same_tables_and_fingerprints() {
    for job in [
        "levels triangle:6 --finish a4 --columns all,fingerprint --format csv",
        "levels tests/data/levels/wide-121-holes.txt --columns all,fingerprint --format csv",
        "levels cross:1,2,1,2 --finish complement --columns all,fingerprint --format csv",
        "count english:diamond --games",
        "levels tests/data/jumps/torus.json --columns all,fingerprint --format csv",
        "count tests/data/jumps/never-down.json --method bitmap",
    ] {
        let expected = stdout(job);
        for (count, transport) in
            [(1, SHARED_MEMORY), (2, SHARED_MEMORY), (3, SHARED_MEMORY), (2, TCP), (3, TCP)]
        {
            assert_eq!(answer(ranks(count, transport, job)), expected, "{count} ranks over {transport}");
        }
    }
}

#[test]
fn the_bitmap_method_across_ranks_gives_the_hash_methods_answers() {
    let sets = "--columns positions,up_to_symmetry,winning,winning_up_to_symmetry,fingerprint";
    for job in [
        format!("levels triangle:6 --finish a4 {sets}"),
        format!("levels cross:1,2,1,2 --finish complement {sets}"),
        format!("levels rectangle:4x6 --vacate b1 {sets}"),
        "count cross:1,2,1,2 --finish complement".into(),
        "count triangle:6 --finish a1".into(),
        "count rectangle:4x5 --lattice diagonal --vacate a1".into(),
    ] {
        let expected = stdout(&format!("{job} --method hash --format csv"));
        for (count, transport, threads) in [(2, SHARED_MEMORY, 1), (3, TCP, 2)] {
            let job = format!("{job} --method bitmap --threads {threads} --format csv");
            assert_eq!(answer(ranks(count, transport, &job)), expected, "{job} on {count} ranks");
        }
    }
}

#[test]
fn ranks_check_one_method_by_the_other_and_say_what_they_sent() {
    let printed = answer(ranks(2, SHARED_MEMORY, "count triangle:6 --double-check --profile --format json"));
    let runs = &serde_json::from_str::<serde_json::Value>(&printed).unwrap()["confirmed_by"];
    assert_ne!(runs[0]["method"], runs[1]["method"]);
    assert!(runs[0]["profile"]["sent_bytes"].as_u64().unwrap() > 10_000);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn ranks_that_share_an_adapter_give_the_same_table() {
    let job = "levels triangle:6 --finish a4 --columns all,fingerprint --format csv";
    assert_eq!(answer(ranks(2, SHARED_MEMORY, &format!("{job} --backend gpu"))), stdout(job));
}

#[test]
fn ranks_that_spill_count_the_central_game() {
    assert!(
        answer(ranks(2, TCP, "count english --finish d4 --memory 64M --threads 1"))
            .contains("40,861,647,040,079,968")
    );
}

#[test]
fn a_killed_job_resumes_with_another_number_of_ranks() {
    let table = "levels cross:1,2,2,2 --finish complement --format csv --columns";
    let (hash, bitmap) =
        (format!("{table} all,fingerprint"), format!("{table} winning,fingerprint --method bitmap"));
    let count = "count cross:1,2,2,2 --finish complement --format csv --method bitmap".to_owned();
    for (job, before, after, level) in [
        (&hash, 3, 2, "-011-"),
        (&hash, 2, 1, "-018-"),
        (&hash, 1, 3, "-014-"),
        (&bitmap, 3, 2, "-011-"),
        (&bitmap, 1, 3, "-018-"),
        (&count, 2, 3, "-013-"),
        (&count, 3, 2, "never: the whole job is taken up"),
    ] {
        let expected = stdout(job);
        let folder = tempfile::tempdir().unwrap();
        let job = format!("{job} --work-dir {}", folder.path().display());
        let mut child =
            ranks(before, SHARED_MEMORY, &job).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let reached = || {
            std::fs::read_dir(folder.path())
                .unwrap()
                .flatten()
                .any(|entry| entry.file_name().to_string_lossy().contains(level))
        };
        while !reached() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Command::new("pkill").args(["-KILL", "-P", &child.id().to_string()]).status().unwrap();
        child.wait().unwrap();
        let output = ranks(after, SHARED_MEMORY, &job).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("resuming from"), "{output:?}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    }
}

#[test]
fn an_error_on_any_rank_ends_them_all_with_one_message() {
    assert_one_error(&ranks(3, SHARED_MEMORY, "count nosuch").output().unwrap(), 2, "pegcount boards");
    assert_one_error(&ranks(2, SHARED_MEMORY, "count --nosuch").output().unwrap(), 2, "--nosuch");
    assert_one_error(&ranks(2, SHARED_MEMORY, "solve").output().unwrap(), 2, "without mpirun");
    // The second rank alone cannot write, which it finds out in the middle of the run.
    let folder = tempfile::tempdir().unwrap();
    let job = format!("levels triangle:6 --work-dir {}", folder.path().display());
    let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {job}");
    let output = ranks(1, TCP, &job)
        .env("PMIX_MCA_gds", "hash")
        .args([":", "-np", "1", "sh", "-c", &script, BINARY])
        .output()
        .unwrap();
    assert_one_error(&output, 1, "rank 1: cannot write");
}

#[test]
fn a_time_limit_on_any_rank_stops_them_all() {
    let job = "count rectangle:9x9 --force";
    let output = ranks(2, SHARED_MEMORY, &format!("{job} --time-limit 1")).output().unwrap();
    assert_one_error(&output, 1, "give a longer --time-limit");
    let second = format!("{job} --time-limit 0.5");
    let output = ranks(1, TCP, job).args([":", "-np", "1", BINARY]).args(second.split(' ')).output().unwrap();
    assert_one_error(&output, 1, "rank 1: the time ran out");
}

#[test]
fn ranks_with_unequal_memory_take_one_method_and_other_options_are_refused() {
    let job = "levels french --vacate c1 --depth 14 --format csv";
    let beside = |second: &str| {
        let mut command = ranks(1, TCP, job);
        command.args([":", "-np", "1", BINARY]).args(job.split(' ')).args(second.split(' '));
        command
    };
    assert_eq!(answer(beside("--memory 56M")), stdout(job));
    assert_one_error(&beside("--no-symmetry").output().unwrap(), 2, "the same command");
}

#[test]
fn the_children_of_verify_are_no_ranks() {
    assert!(answer(ranks(1, SHARED_MEMORY, "verify --only triangle --format csv")).lines().count() > 1);
}
