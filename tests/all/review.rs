//! The jump that lost.

use std::collections::BTreeMap;

use pegcount::{Loss, Options, Tablebase};
use proptest::prelude::*;
use serde_json::json;

use crate::common::lists::{List, triple};
use crate::common::oracle::seeded;
use crate::common::{json, pegcount, stdout};

proptest! {
    #![proptest_config(seeded(150))]

    /// The enumerator, searches and a tablebase each judge some of these.
    #[test]
    fn a_random_game_is_judged_as_plain_recursion_judges_it(seed: u64) {
        let (list, mut random, known) = (List::random(seed, 5..=11), fastrand::Rng::with_seed(seed), &mut BTreeMap::new());
        let list = if seed % 3 == 0 { list.with_survivor(seed) } else { list };
        let (problem, options, mut jumps) = (list.problem(), Options::default(), Vec::new());
        for _ in 0..random.usize(..20) {
            jumps.extend(random.choice(problem.after_jumps(&jumps).unwrap().legal_jumps()));
        }
        let (moves, folder) = (problem.board().moves(&jumps).join(" "), tempfile::tempdir().unwrap());
        let review = match seed % 3 {
            1 => Tablebase::build_up_to(&problem, list.holes - random.usize(..2), folder.path().join("file"), &options)
                .and_then(|(file, _)| file.review(&problem, &moves, &options)),
            _ => pegcount::review(&problem, &moves, &options),
        };
        let (review, mut wins) = (review.unwrap(), |state| list.future(state, known).solutions > 0);
        let winning = Vec::from_iter((0..=jumps.len()).map(|made| Some(wins(list.play(list.start, &jumps[..made])))));
        let lost = winning.iter().position(|&wins| wins == Some(false));
        assert_eq!((&review.winning, review.loss), (&winning, lost.map_or(Loss::Nowhere, Loss::At)));
        let before = lost.filter(|&lost| lost > 0).map(|lost| list.play(list.start, &jumps[..lost - 1]));
        let better = before.into_iter().flat_map(|state| list.children(state)).filter(|child| wins(child.1));
        assert_eq!(Vec::from_iter(review.better.into_iter().map(triple)), Vec::from_iter(better.map(|child| child.0)));
        assert!(review.unsettled.is_empty());
    }
}

#[test]
fn an_english_game_is_lost_where_hints_say() {
    let (problem, moves) = ("english --finish d4", ["d2-d4", "d5-d3", "b4-d4", "e4-c4", "g4-e4", "d7-d5"]);
    let review = json(&format!("replay {problem} --moves {} --review", moves.join(",")));
    let lost = review["lost_at"].as_u64().unwrap() as usize;
    let hint = json(&format!("hint {problem} --moves {}", moves[..lost - 1].join(",")));
    assert_eq!((&review["better"], &hint["solvable"]), (&hint["winning_jumps"], &json!(true)));
    assert!(!review["better"].as_array().unwrap().contains(&json!(moves[lost - 1])));
    assert_eq!(review["review"][lost - 1], json!({ "jump": moves[lost - 1], "winning": false }));

    let picture = stdout(&format!("replay {problem} --moves {} --review --svg -", moves.join(",")));
    let document = roxmltree::Document::parse(&picture).unwrap();
    assert!(
        ["losing", "winning"]
            .iter()
            .all(|class| document.descendants().any(|node| node.attribute("class") == Some(class)))
    );
    assert_eq!(json("replay french --moves d2-d4 --review")["lost_at"], 0);
    assert_eq!(json("replay wiegleb --moves e3-e5 --review")["lost_at"], json!(null));
}

#[test]
fn what_is_not_settled_does_not_look_winnable() {
    assert_eq!(json("replay wiegleb --moves e3-e5 --review --time-limit 0")["lost_at"], "unknown");
    let output = pegcount("replay triangle:5 --moves a3-a1,a3-a1 --review --format json").assert().code(1);
    assert!(
        String::from_utf8_lossy(&output.get_output().stdout)
            .contains(r#""review":[{"jump":"a3-a1","winning":true}]"#)
    );
}
