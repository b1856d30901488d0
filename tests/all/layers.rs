//! The source keeps to its layers: no import points up, closes a circle or goes through the crate's root.
//! docs/architecture.md has the table. Code that is only for tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the top down. Modules on one line may import one another, but not in a circle.
const LAYERS: &[&[&str]] = &[
    &["cli", "pictures", "report", "audit"],
    &["questions"],
    &["tablebase", "games"],
    &["search"],
    &["enumerate"],
    &["check"],
    &["invariant"],
    &["formats"],
    &["gpu", "store", "cluster"],
    &["runtime"],
    &["board"],
    &["named", "error", "units"],
];

/// A module by its path from the root, such as `search::beam`, and its text.
type Modules = BTreeMap<Vec<String>, String>;

fn words(path: &str) -> Vec<String> {
    path.split("::").map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()).collect()
}

fn read(folder: &Path, module: &[String], modules: &mut Modules) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &words(if name == "mod" { "" } else { name })].concat();
        if name.ends_with("tests") && name != "kernel_tests" || ["lib", "main"].contains(&name) {
            continue;
        } else if path.is_dir() {
            read(&path, &inner, modules);
        } else {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            modules.insert(
                inner,
                Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n"),
            );
        }
    }
}

/// The paths of a tree such as `a::{self, b::{c, d}}`.
fn expand(tree: &str) -> Vec<Vec<String>> {
    let Some((head, rest)) = tree.split_once('{') else {
        let path = words(tree.split(" as ").next().unwrap());
        return Vec::from_iter(Some(path).filter(|path| !path.is_empty()));
    };
    let mut depth = 0;
    let branches = rest[..rest.rfind('}').unwrap()].split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    });
    let whole = |path: Vec<String>| if path == ["self"] { words(head) } else { [words(head), path].concat() };
    branches.flat_map(expand).map(whole).collect()
}

/// The paths into the crate that a module names, from the root: in `use`, and wherever it writes `crate::` or `super::`.
fn imports(module: &[String], modules: &Modules) -> Vec<Vec<String>> {
    let (text, mut paths) = (&modules[module], Vec::new());
    for statement in text.split(';') {
        let is_use =
            |(at, _): &(usize, &str)| statement[..*at].chars().last().is_none_or(char::is_whitespace);
        let trees = statement.match_indices("use ").filter(is_use).map(|(at, _)| &statement[at + 4..]);
        match trees.last().filter(|tree| !tree.contains(['"', '(', '.', '='])) {
            Some(tree) => paths.extend(expand(&tree.replace('$', ""))),
            None => {
                let runs =
                    statement.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
                paths.extend(
                    runs.filter(|run| run.starts_with("crate::") || run.starts_with("super::")).map(words),
                );
            }
        }
    }
    let from_root = |path: Vec<String>| {
        let ups = path.iter().take_while(|word| *word == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "self" => Some([module, &path[1..]].concat()),
            "super" => Some([&module[..module.len() - ups], &path[ups..]].concat()),
            _ => modules.contains_key(&[module, &path[..1]].concat()).then(|| [module, &path].concat()),
        }
    };
    paths.into_iter().filter_map(from_root).collect()
}

/// The module that defines what a path names, after any re-exports. The root is empty.
fn home(path: &[String], modules: &Modules) -> Vec<String> {
    let Some(length) = (1..=path.len()).rfind(|&length| modules.contains_key(&path[..length])) else {
        return Vec::new();
    };
    let is_source = |other: &Vec<String>| {
        other.last() == path.get(length) && other[..] != path[..path.len().min(length + 1)]
    };
    let is_folder = modules.keys().any(|other| other.len() > length && other.starts_with(&path[..length]));
    let source = is_folder.then(|| imports(&path[..length], modules).into_iter().find(is_source)).flatten();
    source.map_or(path[..length].to_vec(), |source| home(&source, modules))
}

fn faults(modules: &Modules) -> BTreeSet<String> {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let (mut faults, mut edges) = (BTreeSet::new(), BTreeSet::new());
    for module in modules.keys() {
        let mut called = BTreeSet::new();
        for path in imports(module, modules) {
            let target = home(&path, modules);
            let (from, to) = (module[0].as_str(), target.first().map_or("", String::as_str));
            let fault = match (layer(from), layer(to)) {
                (None, _) => "is in no layer",
                (_, None) => "goes through the root",
                (Some(above), Some(below)) if below < above => "points up",
                _ if from == "search" && to == "enumerate" => "lets a search enumerate",
                _ if from == "check" && !["check", "board", "error"].contains(&to) => {
                    "is more than a checker may import"
                }
                _ => "",
            };
            faults.extend(
                (!fault.is_empty()).then(|| format!("{} -> {} {fault}", module.join("::"), path.join("::"))),
            );
            // A file is a part of the folders around it, so only an import between two branches can close a circle.
            let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(target.len()) {
                edges.insert((module[..=shared].join("::"), target[..=shared].join("::")));
            }
            // Functions and modules are what can be called on, and their names are in lower case.
            let is_call = path.last().is_some_and(|name| name.starts_with(char::is_lowercase));
            called.extend(["search", "enumerate"].into_iter().filter(|way| is_call && *way == to));
        }
        if called.len() > 1 && !module.starts_with(&words("questions::strategy")) {
            faults.insert(format!("{} chooses between search and enumeration", module.join("::")));
        }
    }
    // What is left once every edge into or out of a dead end has gone lies on a circle, or between two.
    loop {
        let (tails, heads): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| heads.contains(from) && tails.contains(to));
        if edges.len() == before {
            break;
        }
    }
    faults.extend(edges.iter().map(|(from, to)| format!("{from} -> {to} closes a circle")));
    faults
}

#[test]
fn imports_point_down_and_close_no_circle() {
    let mut modules = Modules::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut modules);
    let faults = Vec::from_iter(faults(&modules));
    assert!(modules.len() > 300 && faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_kind_of_wrong_import_is_found() {
    let sound = [
        ("board", "pub use hole::Hole;"),
        ("board::hole", "use crate::error::Result;"),
        ("board::jump", "use super::Hole;"),
        ("error", ""),
        ("runtime", ""),
        ("check", "use crate::board::{self, Hole};"),
        ("enumerate", ""),
        ("search", ""),
        ("questions", ""),
    ];
    let with = |module: &str, text: &str| {
        faults(
            &sound
                .into_iter()
                .chain([(module, text)])
                .map(|(name, text)| (words(name), text.into()))
                .collect(),
        )
    };
    assert_eq!(with("error", ""), BTreeSet::new());
    for (module, text, fault) in [
        ("error", "fn f() { crate::runtime::lock() }", "points up"),
        ("board::hole", "use super::{jump::Jump, self};", "closes a circle"),
        ("search", "use crate::{Error, Result};", "goes through the root"),
        ("search", "use crate::enumerate::Plan;", "lets a search enumerate"),
        ("check", "use crate::runtime::Deadline;", "more than a checker may import"),
        ("questions", "use crate::enumerate::count; use crate::search;", "chooses between"),
        ("novelty", "use crate::board::Hole;", "is in no layer"),
    ] {
        assert!(with(module, text).iter().any(|found| found.contains(fault)), "{text}");
    }
}
