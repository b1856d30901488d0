//! `verify` and `bench`.

use std::fs;

use crate::common::tables::column;
use crate::common::{json, pegcount, refused, stdout};

#[test]
fn every_quick_figure_matches_or_is_a_known_erratum() {
    let report = stdout("verify --format csv");
    assert!(report.starts_with("name,source,published,computed,verdict,ran_on\n"));
    let count = |verdict: &str| {
        report.lines().filter(|line| line.rsplit_once(',').unwrap().0.ends_with(verdict)).count()
    };
    assert_eq!((count(",erratum"), count(",mismatch")), (2, 0));
    assert!(count(",match") > 300 && report.contains("40861647040079968,40861647040079968,match"));
}

#[test]
fn an_altered_figure_makes_verify_fail() {
    for (file, from, to) in [
        ("figures.csv", "29760", "29761"),
        ("figures.csv", "568630", "568631"),
        ("figures.csv", "count triangle:5 --games", "count nosuch"),
        ("triangle5-a1-to-a1.csv", "679", "678"),
        ("triangle5-a1-to-a1.csv", "1,4,3,1\n", "1,4,3,1\n0,1,1,1\n"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for entry in
            fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/results/published")).unwrap().flatten()
        {
            let text = fs::read_to_string(entry.path()).unwrap();
            fs::write(
                folder.path().join(entry.file_name()),
                if entry.file_name() == file { text.replace(from, to) } else { text },
            )
            .unwrap();
        }
        let assert = pegcount("verify --format csv --only")
            .arg("triangle 5")
            .arg("--figures")
            .arg(folder.path())
            .assert()
            .code(1);
        assert!(String::from_utf8_lossy(&assert.get_output().stdout).contains(",mismatch"), "{from}");
    }
    refused("verify --only nothing", 2, "--list");
    refused("verify --figures nowhere", 2, "figures.csv");
}

#[test]
fn bench_reports_each_route_that_can_do_the_job() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("bench.svg");
    let report =
        stdout(&format!("bench triangle:5 --backend cpu --runs 2 --format csv --svg {}", picture.display()));
    assert!(report.starts_with("board,backend,adapter,software_adapter,method,runs,startup_s,median_s,min_s,max_s,positions_per_s,peak_bytes"));
    assert_eq!(column(&report, "method").unwrap(), ["bitmap", "hash"]);
    assert_eq!(column(&report, "runs").unwrap(), ["2", "2"]);
    assert!(roxmltree::Document::parse(&fs::read_to_string(picture).unwrap()).is_ok());
    assert_eq!(
        column(&stdout("bench rectangle:9x9 --depth 3 --backend cpu --format csv"), "method").unwrap(),
        ["hash"]
    );
    refused("bench --work-dir x", 2, "--work-dir");
}

#[test]
fn bench_does_each_job_and_profiles_it() {
    for (job, methods) in
        [("levels", &["bitmap", "hash"][..]), ("paths", &["hash"]), ("count", &["bitmap", "hash"])]
    {
        let report = stdout(&format!("bench triangle:5 --backend cpu --runs 1 --job {job} --format csv"));
        assert!(report.lines().next().unwrap().ends_with(",canonicalize,job,host_s,device_s"));
        assert_eq!(column(&report, "method").unwrap(), methods);
        assert!(column(&report, "job").unwrap().iter().all(|cell| cell == job));
        assert!(column(&report, "device_s").unwrap().iter().all(String::is_empty));
    }
    assert!(
        json("bench triangle:4 --backend cpu --runs 1 --profile")["routes"][0]["profile"]["host_seconds"]
            .is_number()
    );
    refused("bench triangle:5 --job paths --method bitmap", 2, "--method hash");
}

#[test]
fn a_profile_is_given_only_when_asked_for_and_auto_gives_its_reason() {
    let assert = pegcount("count triangle:5 --profile --quiet --format json").assert().success();
    assert!(assert.get_output().stderr.starts_with(b"host "));
    let run = &serde_json::from_slice::<serde_json::Value>(&assert.get_output().stdout).unwrap()["run"];
    assert!(run["profile"]["host_seconds"].is_number() && run["profile"]["device_seconds"].is_null());
    assert_eq!((&run["profile"]["uploaded_bytes"], &run["profile"]["waits"]), (&0.into(), &0.into()));
    assert!(
        ["planning", "tables", "reachable"].iter().all(|stage| run["profile"]["stages"][stage].is_number())
    );
    assert!(run["profile"]["allocations"] == 0 && run["on_host"] == serde_json::json!([]));
    assert_eq!(run["backend_reason"], "too short a job for a GPU");
    let run = &json("count triangle:5 --backend cpu")["run"];
    assert!(run.get("profile").is_none() && run["backend_reason"].is_null());
}
