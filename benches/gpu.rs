//! What the GPU route leaves to the host and the bus. These figures mean the same on any adapter, lavapipe included.
//!
//! `cargo bench --bench gpu -- english` runs the jobs whose commands have that word. With `PEGCOUNT_BASELINE` set to
//! another build's binary, its time on the same adapter is compared too.

use std::process::Command;

use serde_json::Value;

/// Each job, with the most that the host's work may be of the CPU route's.
const JOBS: [(&str, f64); 3] = [
    ("levels english --method hash --columns up_to_symmetry,paths", 0.15),
    ("levels french --method bitmap", 0.15),
    ("levels diamond --gpu-memory 4G", 0.03),
];
const MIB: f64 = (1 << 20) as f64;

fn answer(binary: &str, arguments: &str) -> Value {
    let output = Command::new(binary).args(arguments.split(' ')).args(["--format", "json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |job: &str| words.is_empty() || words.iter().any(|word| job.contains(word));
    let own = env!("CARGO_BIN_EXE_pegcount");
    if answer(own, "devices")["devices"][0].is_null() {
        return println!("no GPU adapter was found, so there is nothing to measure");
    }
    for (job, target) in JOBS.into_iter().filter(|(job, _)| is_chosen(job)) {
        let [cpu, gpu] =
            ["cpu", "gpu"].map(|backend| answer(own, &format!("{job} --backend {backend} --profile")));
        assert_eq!(cpu["levels"], gpu["levels"], "{job}");
        let figure = |answer: &Value, name: &str| answer["run"]["profile"][name].as_f64().unwrap();
        let (host, whole) = (figure(&gpu, "host_seconds"), figure(&cpu, "host_seconds"));
        let (levels, seconds) =
            (gpu["levels"].as_array().unwrap().len(), gpu["run"]["seconds"].as_f64().unwrap());
        println!("{job}, on {}", gpu["run"]["adapter"]);
        println!(
            "  host's work    {host:.2} s of the CPU route's {whole:.2}: {:.3} (target {target})",
            host / whole
        );
        let [up, down] = ["uploaded_bytes", "downloaded_bytes"].map(|name| figure(&gpu, name) / MIB);
        println!("  bus            {up:.1} MiB up, {down:.1} MiB down");
        println!("  waits a level  {:.1}", figure(&gpu, "waits") / levels as f64);
        println!("  time           {seconds:.1} s");
        if let Ok(baseline) = std::env::var("PEGCOUNT_BASELINE") {
            let before =
                answer(&baseline, &format!("{job} --backend gpu"))["run"]["seconds"].as_f64().unwrap();
            println!("  the baseline's {before:.1} s: {:.2}", seconds / before);
        }
    }
}
