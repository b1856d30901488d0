//! The manual's examples and the files in results/ say what the commands print.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::stdout;
use crate::common::tables::column;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect()
}

/// A line of `...` stands for any lines.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn every_console_example_prints_what_it_shows() {
    let (mut examples, mut wrong) = (0, String::new());
    for page in [".", "docs", "results"].into_iter().flat_map(|folder| files(folder, "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        for example in blocks.flat_map(|block| block.split("\n$ pegcount ").skip(1)) {
            let lines: Vec<&str> = example.lines().collect();
            let printed = stdout(lines[0]);
            if !matches(&lines[1..], &printed.lines().map(str::trim_end).collect::<Vec<_>>()) {
                wrong += &format!("{}: `pegcount {}` printed\n{printed}\n", page.display(), lines[0]);
            }
            examples += 1;
        }
    }
    assert!(wrong.is_empty() && examples > 30, "{wrong}");
}

/// A result's command and its table.
fn result(path: &Path) -> (String, String) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains("\n# status: "), "{}", path.display());
    let command = text.lines().find_map(|line| line.strip_prefix("# command: pegcount ")).unwrap();
    (
        command.into(),
        text.lines().filter(|line| !line.starts_with('#')).map(|line| format!("{line}\n")).collect(),
    )
}

#[test]
#[ignore = "slow"]
fn quick_results_are_what_their_commands_print() {
    for name in ["english/d4-to-d4", "triangle7/a2", "french/d4-sets", "shortest/english"] {
        let (command, table) =
            result(Path::new(&format!("{}/results/{name}.csv", env!("CARGO_MANIFEST_DIR"))));
        assert_eq!(stdout(&command), table, "{name}");
    }
}

#[test]
fn every_result_begins_as_its_command_does() {
    for board in "english french asymmetric diamond 6x6 7x7 triangle7 triangle8 hexagon4 wiegleb".split(' ') {
        for path in files(&format!("results/{board}"), "csv") {
            let (command, table) = result(&path);
            let Some(stored) = column(&table, "positions") else { continue };
            let options = [" --columns", " --depth", " --format"].map(|option| command.find(option));
            let problem = &command[..options.into_iter().flatten().min().unwrap()];
            let computed =
                column(&stdout(&format!("{problem} --depth 6 --format csv")), "positions").unwrap();
            assert_eq!(computed, stored[..7], "{}", path.display());
        }
    }
}
