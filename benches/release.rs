//! Races this build against another commit, in turn, on the CPU. Both must print the same figures.
//!
//! `cargo bench --bench release -- --against COMMIT` takes anything that git can name, and the last release by default.
//! It is built from the history the first time. `--against FILE` takes a binary instead. Any other words pick the jobs
//! whose commands have one of them. The long ones run only when picked.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

const RELEASE: &str = "f75d953";
/// Each job, with its runs.
const JOBS: &[(&str, usize)] = &[
    ("levels english", 21),
    ("levels english --finish d4 --columns winning_up_to_symmetry", 21),
    ("count english --finish d4", 21),
    ("count english --finish d4 --method hash", 7),
    ("levels french", 7),
    ("levels french --vacate c1", 3),
    ("levels diamond", 3),
    ("count french --vacate c1", 3),
    ("tablebase build english --finish any", 5),
    ("hint english --finish d4", 7),
    ("count english --finish d4 --shortest", 7),
    ("finishes english --shortest", 3),
];
/// These take twenty minutes and 16 GiB.
const LONG_JOBS: &[(&str, usize)] = &[
    ("count diamond --vacate d2 --finish c5", 1),
    ("tablebase build french --finish any", 1),
    ("levels wiegleb", 1),
    ("count wiegleb --finish e5", 1),
    ("count wiegleb --finish e5 --memory 8G", 1),
];

/// Its standard output.
fn succeed(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed; give --against a commit or a binary");
    String::from_utf8_lossy(&output.stdout).trim().into()
}

fn build(commit: &str) -> PathBuf {
    let git =
        |folder: &Path, arguments: &[&str]| succeed(Command::new("git").args(arguments).current_dir(folder));
    let (root, scratch) = (env!("CARGO_MANIFEST_DIR"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let hash = git(root.as_ref(), &["rev-parse", "--verify", &format!("{commit}^{{commit}}")]);
    let (folder, binary) = (scratch.join("history"), scratch.join(format!("pegcount-{hash}")));
    if !binary.exists() {
        // One clone serves every commit, so they share their compiled dependencies.
        if !folder.exists() {
            git(scratch, &["clone", "--quiet", "--shared", root, "history"]);
        }
        git(&folder, &["checkout", "--quiet", "--force", &hash]);
        let build = ["build", "--release", "--locked", "--target-dir", "target"];
        succeed(Command::new(env!("CARGO")).args(build).current_dir(&folder));
        std::fs::copy(
            folder.join(format!("target/release/pegcount{}", std::env::consts::EXE_SUFFIX)),
            &binary,
        )
        .unwrap();
    }
    binary
}

/// Waits for it to succeed, and gives its peak memory in MiB.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn reap(child: Child) -> f64 {
    // SAFETY: the usage is plain numbers, and the child has not been waited for.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    assert!(unsafe { libc::wait4(child.id() as i32, &mut status, 0, &mut usage) } > 0 && status == 0);
    usage.ru_maxrss as f64 / 1024.0
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn reap(mut child: Child) -> f64 {
    assert!(child.wait().unwrap().success());
    f64::NAN
}

/// The output, and the seconds and the peak memory.
fn run(binary: &Path, job: &str) -> (String, [f64; 2]) {
    let (mut command, mut output, started) = (Command::new(binary), String::new(), Instant::now());
    command.args(job.split(' ')).args(["--backend", "cpu"]);
    match job.starts_with("tablebase") {
        true => command.args(["--output", concat!(env!("CARGO_TARGET_TMPDIR"), "/race.pegtb")]),
        false => command.args(["--format", "csv"]),
    };
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    let memory = reap(child);
    (output, [started.elapsed().as_secs_f64(), memory])
}

fn main() {
    let mut words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let against = match words.iter().position(|word| word == "--against") {
        Some(at) if at + 1 < words.len() => words.drain(at..at + 2).next_back().unwrap(),
        Some(_) => panic!("give --against a commit or a binary"),
        None => RELEASE.into(),
    };
    let jobs = JOBS.iter().chain(LONG_JOBS.iter().filter(|_| !words.is_empty()));
    let is_chosen = |job: &str| words.is_empty() || words.iter().any(|word| job.contains(word));
    let baseline = if Path::new(&against).is_file() { PathBuf::from(&against) } else { build(&against) };
    println!("| command | seconds | {against} | ratio | MiB | {against} | runs |");
    for &(job, runs) in jobs.filter(|(job, _)| is_chosen(job)) {
        let both = |round: usize| {
            // Whichever goes first may pay for memory that the system has not touched lately, so they take turns at it.
            let mut binaries = [Path::new(env!("CARGO_BIN_EXE_pegcount")), &baseline];
            binaries.rotate_left(round % 2);
            let mut results = binaries.map(|binary| run(binary, job));
            results.rotate_left(round % 2);
            let [own, other] = results;
            assert_eq!(own.0, other.0, "{job}");
            [own.1, other.1]
        };
        let mut figures: Vec<_> = (0..runs).map(both).collect();
        let [seconds, before, memory, memory_before] =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(build, figure)| {
                figures.sort_by(|a, b| a[build][figure].total_cmp(&b[build][figure]));
                figures[runs / 2][build][figure]
            });
        let ratio = seconds / before;
        println!(
            "| `{job}` | {seconds:.2} | {before:.2} | {ratio:.2} | {memory:.0} | {memory_before:.0} | {runs} |"
        );
    }
}
