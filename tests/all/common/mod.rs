//! Runs the real binary, and finds the files that it is tested with.

pub mod lists;
pub mod oracle;
pub mod referee;
pub mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

/// The binary with arguments split at spaces, run from the package's root.
pub fn pegcount(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pegcount"));
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// Standard output of a command that must succeed.
pub fn stdout(arguments: &str) -> String {
    String::from_utf8(pegcount(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

/// The JSON answer of a command that must succeed.
pub fn json(arguments: &str) -> serde_json::Value {
    serde_json::from_str(&stdout(&format!("{arguments} --format json"))).unwrap()
}

/// Asserts that a command exits with `status`, prints no result, and says `words` on standard error.
pub fn refused(arguments: &str, status: i32, words: &str) {
    let assert = pegcount(arguments).assert().code(status).stdout("");
    let message = String::from_utf8_lossy(&assert.get_output().stderr);
    assert!(message.contains(words) && !message.contains("panicked"), "`{arguments}` said: {message}");
}

/// The status, standard output and standard error of a command that reads `input`.
pub fn fed(arguments: &str, input: &str) -> (i32, String, String) {
    let output = pegcount(arguments).write_stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

/// The strings of a JSON list.
pub fn strings(list: &serde_json::Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

/// The cells of a CSV text, below its header.
pub fn rows(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

/// The files with this extension in a folder of the project.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect()
}
