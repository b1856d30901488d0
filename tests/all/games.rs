//! `army`, `pennies` and `survivor`, through the binary. What they print is replayed here from the JSON alone.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{json, pegcount, refused, stdout};
use num_rational::BigRational;
use serde_json::{Value, from_value, json};

type Point = (i32, i32);

const SQUARE: &[Point] = &[(1, 0), (0, 1)];
const TRIANGULAR: &[Point] = &[(1, 0), (0, 1), (1, -1)];
const DIAGONAL: &[Point] = &[(1, 0), (0, 1), (1, -1), (1, 1)];

/// Plays an answer's jumps, and returns where each remaining piece is and where it began.
fn play(start: impl IntoIterator<Item = Point>, answer: &Value, steps: &[Point]) -> Vec<(Point, Point)> {
    let mut pieces: BTreeMap<Point, Point> = start.into_iter().map(|cell| (cell, cell)).collect();
    for (from, to) in from_value::<Vec<(Point, Point)>>(answer["jumps"].clone()).unwrap() {
        let leap = (to.0 - from.0, to.1 - from.1);
        assert!(steps.iter().any(|&(x, y)| leap == (2 * x, 2 * y) || leap == (-2 * x, -2 * y)));
        let piece = pieces.remove(&from).unwrap();
        pieces.remove(&(from.0 + leap.0 / 2, from.1 + leap.1 / 2)).unwrap();
        assert_eq!(pieces.insert(to, piece), None);
    }
    pieces.into_iter().collect()
}

fn assert_smallest(lattice: &str, steps: &[Point], published: &[usize]) {
    for (&soldiers, level) in published.iter().zip(0..) {
        let answer = json(&format!("army {level} --lattice {lattice} --time-limit 600"));
        let claims = ["reachable", "soldiers", "lower_bound", "proved"].map(|key| answer[key].clone());
        assert_eq!(claims, [json!(true), json!(soldiers), json!(soldiers), json!(true)], "level {level}");
        let start: Vec<Point> = from_value(answer["start"].clone()).unwrap();
        assert!(start.len() == soldiers && start.iter().all(|cell| cell.1 <= 0));
        assert_eq!(play(start, &answer, steps).iter().map(|piece| piece.0).collect::<Vec<_>>(), [(0, level)]);
    }
}

#[test]
fn the_smallest_square_armies_are_those_of_oeis_a014225() {
    assert_smallest("square", SQUARE, &[1, 2, 4, 8, 20]);
}

#[test]
fn the_smallest_diagonal_armies_are_those_of_oeis_a125730() {
    assert_smallest("diagonal", DIAGONAL, &[1, 2, 3, 5, 8, 13, 23, 46, 123]);
}

#[test]
fn the_smallest_triangular_armies_are_those_of_oeis_a014227() {
    assert_smallest("triangular", TRIANGULAR, &[1, 2, 3, 5, 9, 17, 36]);
}

#[test]
fn a_search_without_time_claims_only_its_bound() {
    let answer = json("army 7 --lattice triangular --time-limit 0.000001");
    assert!(answer["reachable"].is_null() && answer["soldiers"].is_null() && answer["proved"] == false);
    assert!((1..=145).contains(&answer["lower_bound"].as_u64().unwrap()));
}

#[test]
fn the_half_plane_weighs_exactly_as_much_as_level_five() {
    let answer = json("army 5");
    assert_eq!(answer["reachable"], false);
    assert_eq!(answer["weights"], json!({ "goal": ["3", "5"], "half_plane": ["3", "5"] }));
    for far in ["1000", "9 --lattice diagonal", "8 --lattice triangular"] {
        assert!(stdout(&format!("army {far}")).contains("which is less"));
    }
}

#[test]
fn the_infinite_solution_and_its_parts_are_legal_on_a_window() {
    let radius = 30i32;
    let inside = |cell: &Point| cell.0.abs() <= radius && cell.1.abs() <= radius;
    for (part, columns, goal) in
        [("whole", -radius..=radius, 5), ("whoosh", 0..=0, 2), ("megawhoosh", -radius..=-1, 3)]
    {
        let answer = json(&format!("army 5 --infinite --window {radius} --part {part} --at 2/7"));
        let mut soldiers: BTreeSet<Point> =
            columns.flat_map(|x| (-radius..=0).map(move |y| (x, y))).collect();
        let (mut last, mut shown) = ("0".parse::<BigRational>().unwrap(), None);
        for jump in answer["jumps"].as_array().unwrap() {
            let time: BigRational = jump["time"].as_str().unwrap().parse().unwrap();
            if time > "2/7".parse().unwrap() {
                shown.get_or_insert_with(|| json!(soldiers));
            }
            let [from, to]: [Point; 2] = ["from", "to"].map(|key| from_value(jump[key].clone()).unwrap());
            let over = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
            assert!(
                time > last && [(0, 2), (2, 0)].contains(&((to.0 - from.0).abs(), (to.1 - from.1).abs()))
            );
            assert!([from, over].iter().filter(|cell| inside(cell)).all(|cell| soldiers.remove(cell)));
            assert!(!inside(&to) || soldiers.insert(to));
            last = time;
        }
        assert_eq!(soldiers, BTreeSet::from([(0, goal)]));
        assert_eq!(shown.as_ref(), Some(&answer["pegs"]));
    }
}

/// Plays an answer's moves from one stack, and returns the stacks that are left.
fn stacks_after(square: i64, pennies: i64, answer: &Value) -> Vec<(i64, i64)> {
    let mut stacks = BTreeMap::from([(square, pennies)]);
    for step in answer["moves"].as_array().unwrap() {
        let (middle, sign) =
            step["split"].as_i64().map_or_else(|| (step["fuse"].as_i64().unwrap(), -1), |at| (at, 1));
        for (square, change) in [(middle - 1, sign), (middle, -sign), (middle + 1, sign)] {
            *stacks.entry(square).or_default() += change;
            assert!(stacks[&square] >= 0 && (square >= 0 || answer["problem"]["two_way"] == true));
        }
    }
    stacks.into_iter().filter(|stack| stack.1 > 0).collect()
}

#[test]
fn seven_to_one_takes_eighteen_moves_in_3214_ways() {
    let answer = json("pennies 7 1");
    assert_eq!(answer["moves"].as_array().unwrap().len(), 18);
    assert!(answer["possible"] == true && answer["shortest"] == true && answer["shortest_ways"] == "3214");
    assert_eq!(stacks_after(7, 1, &answer), [(1, 1)]);
}

#[test]
fn long_routes_are_constructed_and_not_called_shortest() {
    for (from, pennies) in [(601, 1), (7, 1000)] {
        let answer = json(&format!("pennies {from}x{pennies} 1x{pennies}"));
        assert!(
            answer["possible"] == true && answer["shortest"] == false && answer["shortest_ways"].is_null()
        );
        assert_eq!(stacks_after(from, pennies, &answer), [(1, pennies)]);
    }
    assert!(stdout("pennies 601 1").contains("may not be the shortest"));
}

#[test]
fn impossible_pennies_come_with_their_reasons() {
    let cases = [
        ("7 2", "multiple of six"),
        ("7 1,1", "keeps its size"),
        ("6 0", "finish has all"),
        ("0x3 6x3", "start has all"),
        ("0,3 none", "no pennies"),
    ];
    for (arguments, words) in cases {
        let answer = json(&format!("pennies {arguments}"));
        assert!(
            answer["possible"] == false && answer["reason"].as_str().unwrap().contains(words),
            "{answer}"
        );
    }
}

#[test]
fn pennies_on_square_zero_move_only_on_a_two_way_strip() {
    assert_eq!(stacks_after(0, 1, &json("pennies 0 6 --two-way")), [(6, 1)]);
    assert_eq!(stacks_after(-6, 2, &json("pennies --two-way -6x2 0,0")), [(0, 2)]);
    let unmoved = json("pennies 0,0 0x2");
    assert!(unmoved["possible"] == true && unmoved["moves"] == json!([]) && unmoved["shortest_ways"] == "1");
}

#[test]
fn the_printed_survivor_ends_where_it_began() {
    for (width, height) in [(1, 1), (2, 2), (4, 4), (7, 3), (3, 7), (31, 100)] {
        let answer = json(&format!("survivor {width}x{height}"));
        let home: Point = from_value(answer["survivor"].clone()).unwrap();
        let block = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
        assert_eq!(play(block, &answer, DIAGONAL), [(home, home)]);
    }
}

#[test]
fn small_blocks_have_the_known_numbers_of_solutions() {
    let known = [("2x2", "8"), ("2x3", "24"), ("2x4", "2524"), ("4x2", "2524"), ("3x3", "3464")];
    for (block, solutions) in
        known.into_iter().chain(["1x2", "6x1", "1x13", "1x14", "1x1000"].map(|row| (row, "0")))
    {
        let answer = json(&format!("survivor {block} --count"));
        assert_eq!(answer["solutions"], solutions);
        assert_eq!(
            (answer["possible"] == true, answer["reason"].is_null()),
            (solutions != "0", solutions != "0")
        );
    }
}

#[test]
fn every_picture_is_well_formed_and_those_of_jumps_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    let moving = [
        "army 3 --lattice triangular",
        "army 5 --infinite",
        "army 5 --infinite --part whoosh",
        "survivor 5x4",
    ];
    let still =
        ["army 0", "army 5", "army 5 --infinite --at 1/2", "pennies 7 1", "pennies none 2", "survivor 1x3"];
    for arguments in moving.into_iter().chain(still) {
        pegcount(arguments).arg("--svg").arg(&path).assert().success();
        let text = std::fs::read_to_string(&path).unwrap();
        let picture = roxmltree::Document::parse(&text).unwrap();
        let animations: Vec<_> = picture.descendants().filter(|node| node.has_tag_name("animate")).collect();
        assert_eq!(!animations.is_empty(), moving.contains(&arguments), "{arguments}");
        for animation in animations {
            let [times, values] = ["keyTimes", "values"].map(|name| {
                animation
                    .attribute(name)
                    .unwrap()
                    .split(';')
                    .map(|n| n.parse().unwrap())
                    .collect::<Vec<f64>>()
            });
            assert!(times.len() == values.len() && times.is_sorted(), "{arguments}");
        }
    }
}

#[test]
fn bad_input_and_input_past_the_limits_are_refused() {
    for (arguments, words) in [
        ("army 1001", "0 to 1000"),
        ("army 4 --infinite", "level 5"),
        ("army 5 --window 3", "--infinite"),
        ("army 5 --infinite --window 201", "0 to 200"),
        ("army 5 --infinite --window 41 --svg unwritten.svg", "up to 40"),
        ("army 5 --infinite --at 1/0", "not a time"),
        ("army 4 --time-limit NaN", "time"),
        ("army 4 --format csv", "no csv"),
        ("pennies 7x 1", "7x1000"),
        ("pennies -5 1", "--two-way"),
        ("pennies 1000001 1", "limit"),
        ("pennies -2147483648 1 --two-way", "limit"),
        ("pennies 1x18446744073709551615,1 1", "limit"),
        ("pennies 999997x1000000000000 1x1000000000000", "it is possible, but"),
        ("pennies 601 1 --svg unwritten.svg", "500 moves"),
        ("survivor 0x3", "sides of 1 or more"),
        ("survivor 4294967295x4294967295", "25,000,000"),
        ("survivor 4", "4x3"),
        ("survivor 5x5 --count", "limited to"),
        ("survivor 61x2 --svg unwritten.svg", "up to 60"),
    ] {
        refused(arguments, 2, words);
    }
}
