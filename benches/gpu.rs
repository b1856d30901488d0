//! What the GPU route leaves to the host and the bus. These figures mean the same on any adapter, lavapipe included.
//!
//! `cargo bench --bench gpu -- french` runs the jobs whose commands have that word. With `PEGCOUNT_BASELINE` set to
//! another build's binary, the host's work in that is measured too, in turn.

use std::process::Command;

use serde_json::Value;

/// Each job, with the most that the host's work may be of the CPU route's.
const JOBS: [(&str, f64); 3] = [
    ("levels english --method hash --columns up_to_symmetry,paths", 0.15),
    ("levels french --method bitmap", 0.06),
    ("levels diamond --gpu-memory 4G", 0.03),
];
/// Nearly all of its work comes before the first dispatch.
const FIRST_DISPATCH: &str = "levels wiegleb --method bitmap --depth 1 --backend gpu";
const TRIAL: &str = "levels french --always-try-gpu";
const MIB: f64 = (1 << 20) as f64;

fn answer(binary: &str, arguments: &str) -> Value {
    let output = Command::new(binary)
        .args(arguments.split(' '))
        .args(["--profile", "--format", "json"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn figure(answer: &Value, name: &str) -> f64 {
    answer["run"]["profile"][name].as_f64().unwrap()
}

/// For each build in turn, the median of the host's work in so many runs.
fn host_seconds(builds: &[String], job: &str, runs: usize) -> Vec<f64> {
    let round = |_| Vec::from_iter(builds.iter().map(|build| figure(&answer(build, job), "host_seconds")));
    let mut rounds = Vec::from_iter((0..runs).map(round));
    let median = |build: usize| {
        rounds.sort_by(|a, b| a[build].total_cmp(&b[build]));
        rounds[runs / 2][build]
    };
    (0..builds.len()).map(median).collect()
}

fn print_baseline(own: f64, baseline: Option<&f64>) {
    baseline.inspect(|before| println!("  the baseline's {before:.3} s: {:.2}", own / *before));
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |job: &str| words.is_empty() || words.iter().any(|word| job.contains(word));
    let builds = Vec::from_iter(
        [env!("CARGO_BIN_EXE_pegcount").into()].into_iter().chain(std::env::var("PEGCOUNT_BASELINE")),
    );
    let own: &String = &builds[0];
    if !Command::new(own)
        .args(["levels", "triangle:4", "--backend", "gpu"])
        .output()
        .unwrap()
        .status
        .success()
    {
        return println!("no GPU adapter works, so there is nothing to measure");
    }
    for (job, target) in JOBS.into_iter().filter(|(job, _)| is_chosen(job)) {
        let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|backend| format!("{job} --backend {backend}"));
        let (cpu, gpu) = (answer(own, &on_cpu), answer(own, &on_gpu));
        assert_eq!(cpu["levels"], gpu["levels"], "{job}");
        let (host, whole) = (figure(&gpu, "host_seconds"), host_seconds(&builds[..1], &on_cpu, 3)[0]);
        println!("{job}, on {}", gpu["run"]["adapter"]);
        println!(
            "  host's work    {host:.3} s of the CPU route's {whole:.2}: {:.3} (target {target})",
            host / whole
        );
        print_baseline(host, host_seconds(&builds[1..], &on_gpu, 1).first());
        let [up, down] = ["uploaded_bytes", "downloaded_bytes"].map(|name| figure(&gpu, name) / MIB);
        println!("  bus            {up:.1} MiB up, {down:.1} MiB down");
        println!(
            "  waits a level  {:.1}",
            figure(&gpu, "waits") / gpu["levels"].as_array().unwrap().len() as f64
        );
        let target = if job.contains("diamond") { " (target 16, and none)" } else { "" };
        println!(
            "  buffers        {}, {} of them regrown{target}",
            figure(&gpu, "allocations"),
            figure(&gpu, "regrown")
        );
    }
    if is_chosen(FIRST_DISPATCH) {
        let seconds = host_seconds(&builds, FIRST_DISPATCH, 9);
        println!(
            "{FIRST_DISPATCH}\n  host's work    {:.3} s (target a third of commit f75d953's)",
            seconds[0]
        );
        print_baseline(seconds[0], seconds.get(1));
    }
    if is_chosen(TRIAL) {
        println!("{TRIAL}\n  table builds   {} (target 1)", figure(&answer(own, TRIAL), "table_builds"));
    }
}
