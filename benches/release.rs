//! Races this build against the last release, in turn, on the CPU. Both must print the same figures.
//!
//! The release is built from the git history the first time. `PEGCOUNT_BASELINE` names another binary instead.
//! `cargo bench --bench release -- wiegleb` runs the jobs whose commands have that word. Wiegleb's take a quarter of an
//! hour and 16 GiB, so they run only when asked for.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

const RELEASE: &str = "081a588";
/// Each job, with its runs.
const JOBS: [(&str, usize); 8] = [
    ("levels english", 21),
    ("levels english --finish d4 --columns winning_up_to_symmetry", 21),
    ("count english --finish d4", 21),
    ("levels french", 7),
    ("levels french --vacate c1", 3),
    ("levels diamond", 3),
    ("levels wiegleb", 1),
    ("count wiegleb --finish e5", 1),
];

fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed; give a binary with PEGCOUNT_BASELINE");
}

fn build_release() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(RELEASE);
    if !folder.exists() {
        succeed(Command::new("git").args(["clone", "--quiet", env!("CARGO_MANIFEST_DIR")]).arg(&folder));
    }
    succeed(Command::new("git").args(["checkout", "--quiet", RELEASE]).current_dir(&folder));
    let build = ["build", "--release", "--locked", "--target-dir", "target"];
    succeed(Command::new(env!("CARGO")).args(build).current_dir(&folder));
    folder.join("target/release/pegcount")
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
    command.args(job.split(' ')).args(["--backend", "cpu", "--format", "csv"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    let memory = reap(child);
    (output, [started.elapsed().as_secs_f64(), memory])
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |job: &str| match words.is_empty() {
        true => !job.contains("wiegleb"),
        false => words.iter().any(|word| job.contains(word)),
    };
    let baseline = std::env::var_os("PEGCOUNT_BASELINE").map_or_else(build_release, PathBuf::from);
    println!("| command | seconds | the release's | ratio | MiB | the release's | runs |");
    for (job, runs) in JOBS.into_iter().filter(|(job, _)| is_chosen(job)) {
        let both = |_| {
            let [own, other] =
                [Path::new(env!("CARGO_BIN_EXE_pegcount")), &baseline].map(|binary| run(binary, job));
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
