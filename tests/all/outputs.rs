//! Outputs that fail, what the help offers, and input past all reason.

use crate::common::{fed, json, pegcount, refused, stdout};

const DRAWN: [&str; 8] = [
    "solve triangle:5",
    "prove triangle:4",
    "army 2",
    "army 5",
    "survivor 3x3",
    "pennies 7 1",
    "show english",
    "replay english --moves d2-d4",
];

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_the_work() {
    for command in DRAWN.into_iter().chain(["levels wiegleb", "bench wiegleb"]) {
        refused(&format!("{command} --svg nowhere/a.svg"), 1, "cannot write nowhere/a.svg");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_costs_the_picture_and_not_the_answer() {
    for command in DRAWN.into_iter().chain(["army 5 --infinite --window 2", "levels triangle:4"]) {
        for format in ["table", "json"]
            .into_iter()
            .filter(|&format| format == "table" || !command.starts_with("levels"))
        {
            let command = format!("{command} --format {format}");
            pegcount(&format!("{command} --svg /dev/full")).assert().code(1).stdout(stdout(&command));
        }
    }
}

#[test]
fn pictures_have_the_numbers_and_the_finish_and_parse_whatever_the_name() {
    let folder = tempfile::tempdir().unwrap();
    let (board, picture) = (folder.path().join("a\u{fffe}b"), folder.path().join("a.svg"));
    std::fs::write(&board, "oo.o").unwrap();
    pegcount("show --svg").args([&board, &board]).assert().code(2);
    for command in
        ["show --numbers", "solve", "solve --animate", "prove", "levels", "bench --backend cpu --runs 1"]
    {
        pegcount(&format!("{command} --finish b1 --svg")).args([&picture, &board]).assert().success();
        let text = std::fs::read_to_string(&picture).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        let has_finish = document.descendants().any(|node| node.attribute("class") == Some("finish"));
        let has_four = document.descendants().any(|node| node.text().map(str::trim) == Some("4"));
        assert_eq!(
            has_finish,
            !["levels", "bench"].iter().any(|chart| command.starts_with(chart)),
            "{command}"
        );
        assert!(has_four || !command.starts_with("show"));
    }
}

#[test]
fn the_help_lists_the_formats_that_a_command_has_and_no_other() {
    let file = "tests/fixtures/tablebase-1-triangle5.pegtb";
    for (command, rest) in [
        ("count", "triangle:4"),
        ("levels", "triangle:4 --columns positions"),
        ("export", "triangle:4 --level 3"),
        ("solve", "triangle:4"),
        ("hint", "triangle:4"),
        ("prove", "triangle:4"),
        ("show", ""),
        ("finishes", "triangle:3"),
        ("boards", ""),
        ("army", "1"),
        ("pennies", "7 1"),
        ("survivor", "2x2"),
        ("crosses", "--max-arm 0"),
        ("tablebase info", file),
        ("tablebase verify", file),
    ] {
        let help = stdout(&format!("{command} --help"));
        for format in ["table", "csv", "json", "bfile"] {
            let status = pegcount(&format!("{command} {rest} --format {format}")).output().unwrap().status;
            assert_eq!(help.contains(&format!("- {format}:")), status.success(), "{command} {format}");
        }
    }
}

#[test]
fn errors_quote_little_and_huge_inputs_are_refused() {
    let long = "x".repeat(1 << 20);
    let certificate = std::fs::read_to_string("tests/fixtures/certificate-1-class.json").unwrap();
    for (command, input, words) in [
        (
            "prove --check -",
            certificate.replace("\"class\"", &format!("\"{long}\"")),
            "no proof is of the kind",
        ),
        ("prove --check -", certificate.replace("square", &long), "lattice"),
        (
            "prove --check -",
            format!("{{\"more\":[{}\"\"]}}", "\"\",".repeat(4_000_000)),
            "the limit is 4000000",
        ),
        ("prove triangle:2 --weights -", format!("1 1 {long}"), "is not a weight"),
        ("prove triangle:2 --weights -", "1 ".repeat(1 << 20), "over 11 weights"),
        ("replay --moves -", format!("d2-{long}"), "is not a hole"),
        ("replay --moves -", ",".repeat(2 << 20), "the line is too long"),
    ] {
        let (status, _, said) = fed(command, &input);
        assert!(status > 0 && said.len() < 1000 && said.contains(words), "{command}: {:.300}", said);
    }
}

#[test]
fn thousands_of_threads_are_cut_down_and_a_launcher_without_mpi_is_refused() {
    assert_eq!(json("count triangle:5 --threads 4096")["solutions"], "29760");
    let output = pegcount("count triangle:4 --quiet").env("SLURM_STEP_NUM_TASKS", "4").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && output.stdout.is_empty() && said.contains("one of 4 processes"),
        "{said}"
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_or_not_at_all_and_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let run = |script: &str| {
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", script, env!("CARGO_BIN_EXE_pegcount")])
            .current_dir(&folder)
            .output()
            .unwrap()
            .status
            .code()
    };
    let (file, old) = (folder.path().join("old"), "oo.o\n");
    std::os::unix::fs::symlink("old", folder.path().join("link")).unwrap();
    for command in ["show --svg", "tablebase build triangle:6 --output"] {
        std::fs::write(&file, old).unwrap();
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
        assert_eq!(run(&format!("trap '' XFSZ; ulimit -f 1; \"$0\" {command} old")), Some(1), "{command}");
        assert_eq!(run("\"$0\" show - --svg link < old"), Some(2));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), old);
        assert_eq!(run(&format!("\"$0\" {command} link")), Some(0));
        let facts = file.metadata().unwrap();
        assert!(facts.len() > 512 && facts.permissions().mode() & 0o777 == 0o600, "{command}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_picture_goes_to_standard_output_alone_and_never_into_another_format() {
    for command in DRAWN {
        roxmltree::Document::parse(&stdout(&format!("{command} --svg -"))).unwrap();
    }
    refused("show --svg - --format json", 2, "the picture or the answer");
    refused("show --svg board.PNG", 2, "give --svg board.svg");
}
