//! The census of graphs.

use std::collections::{BTreeMap, BTreeSet};

use pegcount::games::graphs::Graph;
use proptest::prelude::*;

use crate::common::lists::List;
use crate::common::oracle::seeded;
use crate::common::{fed, refused, rows};

/// In graph6.
fn written(vertices: usize, edges: &BTreeSet<(usize, usize)>) -> String {
    let bits = Vec::from_iter(
        (0..vertices).flat_map(|one| (0..one).map(move |other| edges.contains(&(one, other)))),
    );
    let letter =
        |six: &[bool]| six.iter().enumerate().map(|(at, &bit)| u8::from(bit) << (5 - at)).sum::<u8>();
    [vertices as u8]
        .into_iter()
        .chain(bits.chunks(6).map(letter))
        .map(|letter| char::from(letter + 63))
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn both_methods_agree_with_plain_recursion(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (vertices, extra) = (random.usize(1..=11), random.choice([0, 0, 1, 3, 9]).unwrap());
        let mut edges = BTreeSet::from_iter((1..vertices).map(|one| (one, random.usize(..one))));
        edges.extend((0..extra).map(|_| (random.usize(..vertices), random.usize(..vertices))).filter(|(one, other)| one > other));
        edges.retain(|_| random.u8(..40) > 0);
        let both = BTreeSet::from_iter(edges.iter().flat_map(|&(one, other)| [(one, other), (other, one)]));
        let paths = both.iter().flat_map(|&(a, b)| both.iter().filter(move |edge| edge.0 == b && edge.1 != a).map(move |edge| [a, b, edge.1]));
        let (list, known) = (List { holes: vertices, jumps: paths.collect(), start: (0, None), finish: None }, &mut BTreeMap::new());
        let futures = Vec::from_iter((0..vertices).map(|vacancy| list.future((((1 << vertices) - 1) ^ 1 << vacancy, None), known)));
        let winning = futures.iter().filter(|future| future.solutions > 0).count();

        let line = written(vertices, &edges);
        let figures = line.parse::<Graph>().unwrap().figures();
        assert_eq!((figures.vertices, figures.edges, figures.winning_vacancies), (vertices, edges.len(), winning));
        assert_eq!(Some(figures.fewest_left as u32), futures.iter().map(|future| future.fewest_left).min());
        assert_eq!(Some(figures.most_left as u32), futures.iter().map(|future| future.most_left).max());
        let expected = format!("{vertices},1,{},{}", u8::from(winning > 0), u8::from(winning == vertices));
        assert_eq!(fed("graphs - --summary --format csv", &line).1.lines().nth(1), Some(&*expected));
    }
}

fn nauty(program: &str, arguments: &str) -> String {
    let output =
        std::process::Command::new(format!("nauty-{program}")).args(arguments.split(' ')).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The sums are an independent program's, as are the stored rows up to 8 vertices and for trees of 10 and 14.
#[test]
#[ignore = "needs nauty"]
fn the_stored_counts_of_small_graphs_and_trees_are_computed_again() {
    for (stored, program, arguments, most) in [
        (include_str!("../../results/graphs/connected.csv"), "geng", "-cq", 9),
        (include_str!("../../results/graphs/trees.csv"), "gentreeg", "-q", 15),
    ] {
        let lines =
            String::from_iter((2..=most).map(|vertices| nauty(program, &format!("{arguments} {vertices}"))));
        let stored = Vec::from_iter(rows(stored).into_iter().take(most - 1).map(|row| row[..4].to_vec()));
        assert_eq!(rows(&fed("graphs - --summary --format csv", &lines).1), stored);
    }
    for (vertices, sums) in [(10, [206, 631]), (14, [5819, 26_209])] {
        let trees = nauty("gentreeg", &format!("-q {vertices}"));
        let answer = fed("graphs - --format csv", &trees).1;
        assert!(rows(&answer).iter().map(|row| row[0]).eq(trees.lines()));
        assert_eq!(
            [6, 7].map(|column| rows(&answer)
                .iter()
                .map(|row| row[column].parse::<u32>().unwrap())
                .sum::<u32>()),
            sums
        );
    }
    // Sizes that are powers of two have a padding of their own in sparse6.
    for vertices in [2, 4, 7, 8] {
        let [dense, sparse] = ["-q", "-sq"].map(|format| nauty("geng", &format!("{format} {vertices}")));
        assert!(
            dense
                .lines()
                .map(|line| line.parse::<Graph>().unwrap())
                .eq(sparse.lines().map(|line| line.parse().unwrap()))
        );
    }
}

#[test]
fn a_bad_line_is_reported_in_its_place() {
    let text = "\u{feff}>>graph6<<Bg\r\n\n# paths\n=1+1,\"\nBgg\n:Fa@x^ \n&Bg\n~?@?\n:AF\nCh";
    let (status, out, err) = fed("graphs - --format csv", text);
    let lines = Vec::from_iter(out.lines());
    assert_eq!(
        (status, lines.len(), lines[1], lines[8]),
        (2, 9, "Bg,3,2,true,false,2,1,2,", "Ch,4,3,true,false,2,1,2,")
    );
    assert!(lines[4].starts_with(":Fa@x^,7,4,false,false,0,"), "{out}");
    for (row, words) in [
        (2, "\"'=1+1,\"\"\",,,,,,,,\"line 4: it has '='"),
        (3, "line 5: graph6 for 3 vertices has 1 letter"),
        (5, "digraph6"),
        (6, "64 vertices, and the limit is 28"),
        (7, "has a loop"),
    ] {
        assert!(lines[row].contains(words), "{out}");
    }
    assert!(err.contains("no answer for 5 lines; the first is at line 4"), "{err}");
    let (status, out, err) = fed("graphs - --summary --format csv", text);
    assert!(status == 2 && rows(&out).len() == 3 && err.contains("line 9: vertex 0 has a loop"), "{err}");
    assert_eq!(
        fed("graphs - --format json", text)
            .1
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["line"].as_u64().unwrap())
            .sum::<u64>(),
        50
    );
    assert!(fed("graphs -", &"B".repeat(2 << 20)).2.contains("longer than 1 MiB"));
    refused("graphs no-such-file", 2, "cannot read");
}
