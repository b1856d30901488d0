//! Checkpoints and damage. Every case must end in the right answer or a clear error.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::{json, pegcount, refused, stdout};

/// Between them these use every kind of walk, and so every kind of file.
const JOBS: [&str; 4] = [
    "levels triangle:6 --finish a1 --method hash --columns all,fingerprint --format csv",
    "levels triangle:6 --method bitmap --format csv",
    "count triangle:6 --finish a1 --method bitmap --format csv",
    "count triangle:6 --method bitmap --format csv",
];

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

fn within(job: &str, folder: &Path) -> String {
    format!("{job} --work-dir {}", folder.display())
}

#[test]
fn a_run_killed_at_many_points_resumes_to_the_right_answer() {
    let mut random = fastrand::Rng::with_seed(5);
    for job in JOBS {
        let (expected, folder) = (stdout(job), tempfile::tempdir().unwrap());
        for round in 0..12 {
            if round % 3 == 0 {
                contents(folder.path()).keys().for_each(|path| fs::remove_file(path).unwrap());
            }
            let arguments = format!(
                "{} --threads {} --memory {}M",
                within(job, folder.path()),
                random.u8(1..4),
                random.u32(32..200)
            );
            let mut command = Command::new(env!("CARGO_BIN_EXE_pegcount"));
            let mut child = command
                .args(arguments.split(' '))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            // The point is a level of any walk, and a moment within it, whatever the machine's speed.
            let (mut seen, files) = (BTreeSet::new(), random.usize(1..60));
            while seen.len() < files && child.try_wait().unwrap().is_none() {
                seen.extend(fs::read_dir(folder.path()).unwrap().flatten().map(|entry| entry.file_name()));
            }
            std::thread::sleep(Duration::from_micros(random.u64(..2000)));
            child.kill().unwrap();
            child.wait().unwrap();
            if round % 3 == 2 {
                assert_eq!(stdout(&within(job, folder.path())), expected, "{job}");
                let partial =
                    contents(folder.path()).into_keys().find(|path| path.extension().unwrap() == "partial");
                assert_eq!(partial, None, "{job}");
            }
        }
    }
}

#[test]
fn a_deeper_run_takes_up_where_a_shallower_one_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let job = within("levels triangle:6 --method hash", folder.path());
    assert!(json(&format!("{job} --depth 7"))["run"]["resumed_at"].is_null());
    let resumed = json(&job);
    assert_eq!(resumed["run"]["resumed_at"], 7);
    assert_eq!(resumed["run"]["resumed_from"], serde_json::json!([{ "backend": "cpu" }]));
    assert_eq!(resumed["levels"], json("levels triangle:6")["levels"]);
    assert_eq!(json(&format!("{job} --depth 3"))["levels"].as_array().unwrap().len(), 4);
}

#[test]
fn auto_goes_on_with_whichever_method_has_begun() {
    for job in [
        "levels",
        "levels --columns fingerprint,winning",
        "levels --by-moves",
        "count",
        "count --finish a1",
        "export --level 9",
    ] {
        for method in ["hash", "bitmap"] {
            let folder = tempfile::tempdir().unwrap();
            let job = within(&format!("{job} triangle:6"), folder.path());
            let expected = stdout(&format!("{job} --method {method}"));
            let assert = pegcount(&job).assert().success().stdout(expected);
            let notes = String::from_utf8_lossy(&assert.get_output().stderr);
            assert!(
                notes.contains("resuming from") && notes.contains(&format!("{method} method")),
                "{job}: {notes}"
            );
        }
    }
}

#[test]
fn damaged_levels_are_named_and_recomputed() {
    let mut random = fastrand::Rng::with_seed(6);
    for job in JOBS {
        let folder = tempfile::tempdir().unwrap();
        let expected = stdout(&within(job, folder.path()));
        let whole = contents(folder.path());
        let levels: Vec<_> = whole.iter().filter(|(path, _)| path.extension().unwrap() == "level").collect();
        let mut named = 0;
        for round in 0..16 {
            whole.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
            let (path, bytes) = *random.choice(&levels).unwrap();
            let (mut bytes, at) = (bytes.clone(), random.usize(..bytes.len()));
            match round % 4 {
                0 => bytes.truncate(at),
                1 => bytes[at] ^= 1 << random.u8(..8),
                2 => bytes[at % 24] ^= 1 << random.u8(..8),
                _ => *bytes.iter_mut().nth_back(at % 24).unwrap() ^= 1 << random.u8(..8),
            }
            fs::write(path, bytes).unwrap();
            let assert = pegcount(&within(job, folder.path())).assert().success().stdout(expected.clone());
            named += usize::from(
                String::from_utf8_lossy(&assert.get_output().stderr)
                    .contains(&format!("{} is damaged", path.display())),
            );
        }
        // A level that the run has no need to open is not examined.
        assert!(named > 0, "{job}");
    }
}

#[test]
fn a_level_under_another_level_s_name_is_not_believed() {
    let folder = tempfile::tempdir().unwrap();
    let job = within(JOBS[1], folder.path());
    let expected = stdout(&job);
    let levels: Vec<PathBuf> =
        contents(folder.path()).into_keys().filter(|path| path.extension().unwrap() == "level").collect();
    fs::copy(&levels[0], &levels[1]).unwrap();
    let assert = pegcount(&job).assert().success().stdout(expected);
    assert!(String::from_utf8_lossy(&assert.get_output().stderr).contains("another level"));
}

#[test]
fn a_folder_that_is_not_this_run_s_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (job, manifest) = (within(JOBS[1], folder.path()), folder.path().join("pegcount.json"));
    let foreign =
        ["notes.txt", "mine.level", "0123456789abcdef-001-1of1.partial"].map(|name| folder.path().join(name));
    foreign.iter().for_each(|path| fs::write(path, "keep me").unwrap());
    let expected = stdout(&job);
    let original = fs::read_to_string(&manifest).unwrap();
    let is_refused = |arguments: &str, words: &str| {
        let before = contents(folder.path());
        refused(arguments, 2, words);
        assert!(before == contents(folder.path()));
    };
    is_refused(&format!("{job} --vacate a2"), "another problem");
    let lock = fs::File::open(folder.path().join("pegcount.lock")).unwrap();
    lock.lock().unwrap();
    is_refused(&job, "in use");
    lock.unlock().unwrap();
    for (text, words) in [
        (original.replace("\"format\": 3", "\"format\": 4"), "newer"),
        (original.replace("start .o", "start oo"), "damaged"),
        (original[..40].to_owned(), "damaged"),
    ] {
        fs::write(&manifest, text).unwrap();
        is_refused(&job, words);
    }
    fs::remove_file(&manifest).unwrap();
    assert_eq!(stdout(&job), expected);
    assert!(foreign.iter().all(|path| fs::read(path).unwrap() == b"keep me"));
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_reported_and_the_same_command_then_resumes() {
    let limited = |blocks: u32, arguments: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
        let output =
            Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_pegcount")]).output().unwrap();
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("free some space"), "{output:?}");
    };
    for job in JOBS {
        let folder = tempfile::tempdir().unwrap();
        [0, 2, 8].into_iter().for_each(|blocks| limited(blocks, &within(job, folder.path())));
        assert_eq!(stdout(&within(job, folder.path())), stdout(job));
    }
    limited(100, "levels english --method hash --memory 32M --threads 2");
}

/// A copy of a work folder that a release wrote. The originals must never be regenerated.
fn fixture(name: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)) {
        fs::write(folder.path().join(path.file_name().unwrap()), bytes).unwrap();
    }
    folder
}

#[test]
fn checkpoints_in_formats_1_and_2_are_taken_up_whole() {
    for (name, job, level) in [
        ("work-1/english", "levels english --depth 8 --method hash --columns positions,paths,fingerprint", 5),
        (
            "work-1/english",
            "levels english --depth 8 --method bitmap --columns up_to_symmetry,fingerprint",
            5,
        ),
        ("work-2/english", "levels english --depth 8 --method hash --columns positions,paths,fingerprint", 5),
        (
            "work-2/english",
            "levels english --depth 8 --method bitmap --columns up_to_symmetry,fingerprint",
            5,
        ),
        ("work-1/triangle5", "count triangle:5 --finish a1 --method bitmap", 7),
        ("work-1/triangle5", "count triangle:5 --finish a1 --method hash", 13),
        ("work-1/triangle5", "levels triangle:5 --finish a1 --method hash --columns all", 13),
    ] {
        let folder = fixture(name);
        let assert = pegcount(&format!("{} --format csv", within(job, folder.path()))).assert();
        let notes = String::from_utf8_lossy(&assert.get_output().stderr).into_owned();
        assert!(
            notes.contains(&format!("resuming from level {level} ")) && !notes.contains("damaged"),
            "{job}: {notes}"
        );
        assert.success().stdout(stdout(&format!("{job} --format csv")));
        // What is made from those levels owes something to them.
        assert_eq!(
            json(&within(job, folder.path()))["run"]["resumed_from"].as_array().unwrap().last().unwrap()["backend"],
            "unknown"
        );
    }
}

#[test]
fn every_engine_and_stage_finds_its_released_checkpoints_by_name() {
    let series = |folder: &Path| -> BTreeSet<String> {
        let levels = contents(folder).into_keys().filter(|path| path.extension().unwrap() == "level");
        levels.map(|path| path.file_name().unwrap().to_string_lossy()[..16].to_owned()).collect()
    };
    for job in [
        "count --method bitmap --shortest",
        "levels --by-moves --method hash",
        "hint --method bitmap",
        "solve --random --seed 1 --method hash",
    ] {
        let (job, folder) =
            (format!("{job} triangle:4 --vacate a2 --finish b2"), fixture("work-1/triangle4"));
        let released = series(folder.path());
        let assert = pegcount(&within(&job, folder.path())).assert().success().stdout(stdout(&job));
        let notes = String::from_utf8_lossy(&assert.get_output().stderr);
        assert!(notes.contains("resuming from") && !notes.contains("damaged"), "{job}: {notes}");
        assert_eq!(series(folder.path()), released, "{job}");
    }
}

#[test]
fn a_folder_keeps_its_cut_and_its_order_of_holes_whatever_the_searches_find() {
    let manifest = |folder: &Path| -> serde_json::Value {
        serde_json::from_slice(&fs::read(folder.join("pegcount.json")).unwrap()).unwrap()
    };
    for (method, kind) in [("bitmap", "cut"), ("hash", "order")] {
        let job = format!(
            "levels english --depth 8 --method {method} --columns up_to_symmetry,fingerprint --format csv"
        );
        // An older folder gets them on its next run.
        let older = fixture("work-2/english");
        let expected = stdout(&within(&job, older.path()));
        let mut changed = manifest(older.path());
        let choice = changed["choices"][format!("{kind} under symmetries [0, 1, 2, 3, 4, 5, 6, 7]")]
            .as_array_mut()
            .unwrap();
        // As another version might have chosen: the sides exchanged, or two holes below the prefix.
        if kind == "cut" {
            choice.swap(0, 1)
        } else {
            choice.swap(1, 2)
        };

        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("pegcount.json"), changed.to_string()).unwrap();
        refused(&within(&job, folder.path()), 2, "is damaged");
        let checksum = xxhash_rust::xxh3::xxh3_64(changed["choices"].to_string().as_bytes());
        changed["choices_checksum"] = format!("{checksum:016x}").into();
        fs::write(folder.path().join("pegcount.json"), changed.to_string()).unwrap();
        assert_eq!(stdout(&within(&job, folder.path())), expected);
        assert_eq!(manifest(folder.path()), changed);
        let is_level = |path: &PathBuf| path.extension().unwrap() == "level";
        let levels = Vec::from_iter(contents(folder.path()).into_keys().filter(is_level));
        assert!(
            !levels.is_empty()
                && levels.iter().all(|path| !older.path().join(path.file_name().unwrap()).exists())
        );
        let again = pegcount(&within(&job, folder.path())).assert().success().stdout(expected);
        assert!(String::from_utf8_lossy(&again.get_output().stderr).contains("resuming from level 8"));
    }
}
