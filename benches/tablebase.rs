//! Times building and probing tablebases through the command, each against its target on two cores.
//!
//! `cargo bench --bench tablebase -- french` adds the French board, which takes minutes.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// Each board and finish, with its holes and its targets in MiB and seconds.
const JOBS: [(&str, &str, usize, u32, u32); 3] =
    [("english", "d4", 33, 16, 2), ("english", "any", 33, 128, 10), ("french", "any", 37, 2048, 300)];
const PROBES: usize = 2_000_000;

/// The seconds of a command that prints into a file in the folder.
fn time(arguments: &str, folder: &Path) -> f64 {
    let (mut command, began) = (Command::new(env!("CARGO_BIN_EXE_pegcount")), Instant::now());
    command
        .args(arguments.split(' '))
        .arg("--quiet")
        .current_dir(folder)
        .stdout(File::create(folder.join("out")).unwrap());
    assert!(command.status().unwrap().success(), "{arguments}");
    began.elapsed().as_secs_f64()
}

fn main() {
    let (scratch, random) = (tempfile::tempdir().unwrap(), &mut fastrand::Rng::with_seed(1));
    let folder = scratch.path();
    println!(
        "| board | finish | MiB | target | seconds | target | random probes a second | `hint` ms | `solve` ms |"
    );
    for (board, finish, holes, most_mib, most_seconds) in JOBS {
        if board == "french" && !std::env::args().any(|word| word == board) {
            continue;
        }
        let seconds = time(&format!("tablebase build {board} --finish {finish} --output file"), folder);
        let mib = fs::metadata(folder.join("file")).unwrap().len() as f64 / f64::from(1 << 20);
        let letter = |at: usize| if at % (holes + 1) == holes { b'\n' } else { b"o."[random.usize(..2)] };
        fs::write(folder.join("lines"), Vec::from_iter((0..PROBES * (holes + 1)).map(letter))).unwrap();
        let rate = PROBES as f64 / time("tablebase probe file --positions lines", folder);
        let start = if board == "french" { "c1" } else { "d4" };
        let [hint, solve] = ["hint", "solve"]
            .map(|ask| 1e3 * time(&format!("{ask} --tablebase file --vacate {start}"), folder));
        println!(
            "| {board} | {finish} | {mib:.1} | {most_mib} | {seconds:.1} | {most_seconds} | {rate:.2e} | {hint:.0} | {solve:.0} |"
        );
    }
}
