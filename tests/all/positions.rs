//! Starts that are given as lines of `export`: `--position` and `--positions`.

use crate::common::{fed, json, refused, rows, stdout};

#[test]
fn a_position_is_taken_as_given_though_a_borrowed_peg_is_away() {
    let problem = "rectangle:4x3 --position ...o.oo.o... --finish d1 --borrow a1";
    assert_eq!(json(&format!("count {problem}"))["solutions"], "1");
    assert_eq!(json(&format!("solve {problem}"))["solvable"], true);
    // Here it can never come back.
    let lost = "rectangle:4x3 --position .....oo.oo.. --borrow d1";
    for (problem, verdict) in [(problem, "solvable"), (lost, "impossible")] {
        let certificate = stdout(&format!("prove {problem} --format json"));
        let (status, checked, said) = fed("prove --check - --format json", &certificate);
        assert!(status == 0 && checked.contains(verdict), "{said}");
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&checked).unwrap()["problem"],
            json(&format!("show {problem}"))["problem"]
        );
    }
    assert!(json(&format!("solve {lost}"))["pegs_left"].is_null());
}

#[test]
fn each_exported_position_gets_the_answer_that_the_enumeration_gave_it() {
    let problem = "triangle:5 --finish a1";
    let table = stdout(&format!("export {problem} --level 11 --columns solutions"));
    let expected = rows(&table);
    assert!(expected.iter().any(|row| row[1] == "0") && expected.iter().any(|row| row[1] != "0"));
    for command in ["count", "solve", "prove", "hint"] {
        let (status, out, said) = fed(&format!("{command} {problem} --positions - --format csv"), &table);
        assert_eq!((status, rows(&out).len()), (0, expected.len()), "{said}");
        for (row, own) in rows(&out).iter().zip(&expected) {
            let answer = match (command, own[1] != "0") {
                ("count", _) => own[1],
                ("prove", is_won) => {
                    if is_won {
                        "solvable"
                    } else {
                        "impossible"
                    }
                }
                (_, is_won) => {
                    if is_won {
                        "true"
                    } else {
                        "false"
                    }
                }
            };
            assert_eq!([row[0], row[row.len() - 1]], [answer, own[0]], "{command}");
        }
    }
}

#[test]
fn a_bad_line_is_reported_in_its_place_and_a_complement_is_each_lines_own() {
    let (status, out, said) =
        fed("count rectangle:3x1 --finish complement --positions - --format csv", "oo.\nox.\n\n.oo\n");
    let lines = Vec::from_iter(out.lines());
    assert_eq!([lines[0], lines[1], lines[3]], ["solutions,line,error,position", "1,1,,oo.", "1,4,,.oo"]);
    assert!(status == 2 && lines[2].contains("line 2: it has `x`") && said.contains("1 of 3"), "{said}");
    refused("count --positions - --vacate a1", 2, "cannot be used with");
    refused("solve --positions - --each", 2, "cannot be used with");
    refused("count - --positions -", 2, "put one of them in a file");
}

#[test]
fn exported_lines_are_not_taken_for_drawings() {
    for job in [
        "triangle:5 --level 10",
        "english --level 32",
        "rectangle:4x3 --vacate a1 --level 9",
        "triangle:5 --level 12 --columns all",
    ] {
        for command in ["solve - --each", "solve -"] {
            let (status, out, said) = fed(command, &stdout(&format!("export {job}")));
            assert!(status == 2 && out.is_empty() && said.contains("--positions"), "{job}: {said}");
        }
    }
}
