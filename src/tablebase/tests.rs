//! Files whose checksums are right, and whose contents are not.

use std::collections::BTreeSet;

use super::format::Description;
use super::numbering::Numbering;
use super::writer::Writer;
use super::*;
use crate::board::word::ones;
use crate::check::certificate::Statement;
use crate::runtime::NEVER;

/// What opening and verifying say of a board's file, written again after a change. Each block has a pass to itself.
fn verdict(board: &str, change: impl FnOnce(&mut BTreeSet<u128>, &mut Description)) -> Result<(), String> {
    let (problem, folder) = (Problem::named(board).unwrap(), tempfile::tempdir().unwrap());
    let (path, options) = (folder.path().join("a"), Options::default());
    let sound = Tablebase::build(&problem, &path, &options).unwrap().0;
    let blocks = (0..sound.reader.index.len()).map(|at| sound.reader.block(at).unwrap());
    let words =
        blocks.flat_map(|block| Vec::from_iter(verify::words(&block, sound.reader.description.row_bits)));
    let mut numbers =
        words.flat_map(|(first, word)| ones(word.into()).map(move |bit| first + bit as u128)).collect();
    let mut description = Description {
        max_pegs: None,
        problem: Statement::of(&problem),
        positions: sound.positions(),
        up_to_symmetry: sound.up_to_symmetry(),
        numbering: Numbering::new(&problem.backward().unwrap()).0,
        row_bits: 6,
    };
    drop(sound);
    change(&mut numbers, &mut description);
    let mut writer = Writer::new(&path, 1, 6, &NEVER).unwrap();
    numbers.into_iter().try_for_each(|number| writer.push_number(number)).unwrap();
    writer.finish(&description).unwrap();
    Tablebase::open(&path)
        .and_then(|tablebase| verify::check::<u64>(&tablebase.reader, 0, &Context::new(&options)?))
        .map_err(|error| error.to_string())
}

#[test]
fn any_one_wrong_bit_breaks_the_move_rule() {
    let (board, mut random) = ("rectangle:5x4", fastrand::Rng::with_seed(3));
    assert_eq!(verdict(board, |_, _| ()), Ok(()));
    for is_added in [true, false].repeat(20) {
        let fault = verdict(board, |numbers, _| match is_added {
            true => while !numbers.insert(random.u128(..1 << 20)) {},
            false => assert!(numbers.remove(&random.choice(numbers.clone()).unwrap())),
        });
        assert!(fault.as_ref().is_err_and(|fault| fault.contains("breaks the move rule")), "{fault:?}");
    }
}

#[test]
fn a_false_description_is_found_out() {
    type Change = fn(&mut Description);
    let changes: [(Change, &str); 8] = [
        (|description| description.positions += 1, "another number of positions"),
        (|description| description.problem.lattice = "diagonal".into(), "not a group that keeps the jumps"),
        (|description| _ = description.numbering.symmetries.pop(), "not a group"),
        (|description| description.numbering.symmetries.truncate(1), "breaks the move rule"),
        (
            |description| description.numbering.numbers[3] = description.numbering.numbers[4],
            "two positions share a number",
        ),
        (|description| description.numbering.symmetries[1][0] = 200, "does not fit its board"),
        (|description| description.row_bits = 99, "does not fit its board"),
        (|description| description.row_bits = 12, "does not decode"),
    ];
    for (change, words) in changes {
        let fault = verdict("triangle:5", |_, description| change(description));
        assert!(fault.as_ref().is_err_and(|fault| fault.contains(words)), "{words}: {fault:?}");
    }
}

#[test]
fn a_later_format_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let end = Tablebase::build(&Problem::named("triangle:4").unwrap(), &path, &Options::default())
        .unwrap()
        .0
        .reader
        .end;
    let mut bytes = std::fs::read(&path).unwrap();
    let at = bytes.len() - 16;
    bytes[8] = 3;
    let checksum = xxhash_rust::xxh3::xxh3_64(&[&bytes[..16], &bytes[end as usize..at]].concat());
    bytes[at..at + 8].copy_from_slice(&checksum.to_le_bytes());
    std::fs::write(&path, bytes).unwrap();
    assert!(
        matches!(Tablebase::open(&path), Err(Error::Input(message)) if message.cause().contains("format 3"))
    );
}
