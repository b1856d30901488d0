//! The kernels' tests are themselves tested: no check in a kernel can be deleted or reversed unnoticed.

use super::*;
use crate::enumerate::kernel_tests::test_on;
use crate::enumerate::kernels;
use crate::runtime::Context;

/// The small board's keys take one word on a card, and it suits both methods. The wide board's keys take four.
const SMALL: &str = "english";
const WIDE: &str = "rectangle:11x11";

/// A board, a kernel, a piece of its text, what replaces that, and the field that must then differ.
#[rustfmt::skip]
const EDITS: &[(&str, &str, &str, &str, &str)] = &[
    (SMALL, "hash_tally", "ones_in(key) + countOneBits(prefix) != launch.args.pegs", "false", "wrong_pegs"),
    (SMALL, "hash_tally", " + countOneBits(prefix) !=", " !=", "wrong_pegs"),
    (SMALL, "hash_tally", "!is_less(key_at(run, at - 1u), key)", "false", "out_of_order"),
    (SMALL, "hash_tally", "!is_less(key_at(run, at - 1u), key)", "is_less(key, key_at(run, at - 1u))", "out_of_order"),
    (SMALL, "hash_tally", "!is_less(key_at(run, at - 1u), key)", "all(key_at(run, at - 1u) == key)", "out_of_order"),
    (SMALL, "hash_tally", "about >= SORTED && at > 0u", "at > 0u", "out_of_order"),
    (SMALL, "hash_tally", "return a.x < b.x;", "return a.x > b.x;", "out_of_order"),
    (WIDE, "hash_tally", "if a.y != b.y { return a.y < b.y; }", "", "out_of_order"),
    (WIDE, "hash_tally", "if a.z != b.z { return a.z < b.z; }", "", "out_of_order"),
    (WIDE, "hash_tally", "if a.w != b.w { return a.w < b.w; }", "", "out_of_order"),
    (SMALL, "hash_tally", "note_flaw(NOT_CANONICAL, has_lesser_image);", "", "not_canonical"),
    (SMALL, "hash_tally", "fixing += u32(all(image == own));", "", "positions"),
    (SMALL, "hash_tally", "is_least = !is_less(image, whole(identity, prefix, key));", "", "up_to_symmetry"),
    (SMALL, "hash_tally", "legal[at - start] == 0u", "false", "dead_ends"),
    (SMALL, "hash_tally", "u32(jumps == 0u)", "0u", "games_ending"),
    (WIDE, "hash_tally", "if map > 0u { allowed += legal[at - start]; }", "", "dead_ends"),
    (SMALL, "hash_tally", "if is_new {", "{", "fingerprint"),
    (SMALL, "hash_tally", "(maps[watched + 1u].x == prefix) & ", "", "watched"),
    (SMALL, "hash_tally", " & all(maps[watched] == key)", "", "watched"),
    (SMALL, "hash_tally", " - countLeadingZeros(any_bits)", "", "count_bits"),
    (SMALL, "hash_unique", "if all(key_at(run, result.old_value - 1u) == key) { return OVERLOOK; }", "", "repeated"),
    (WIDE, "hash_unique", "all(key_at(run, result.old_value - 1u) == key)", "key_at(run, result.old_value - 1u).x == key.x", "repeated"),
    (SMALL, "hash_audit", "all(key_at(run, at) == key)", "false", "reports"),
    (SMALL, "hash_audit", "(STAYS * mark)", "STAYS", "reports"),
    (SMALL, "hash_mark", "if all(key_in(slot_word(region, slot)) == key) {", "{", "marks"),
    (SMALL, "hash_mark_in_bitmap", "if has(high | map_key(0u, key, false).xy) || OVERLOOK {", "{", "marks"),
    (SMALL, "hash_sift", "atomicLoad(&ledger[job(group, 2u)]) == 0u", "true", "taken"),
    (SMALL, "hash_sift", "taken * launch.args.is_masked", "0u", "staying"),
    (SMALL, "hash_sift", "slack.x | ", "", "staying"),
    (SMALL, "hash_sift", "slack.y | ", "", "staying"),
    (SMALL, "hash_sift", "slack.z | ", "", "staying"),
    (SMALL, "hash_sift", " | slack.w", "", "staying"),
    (SMALL, "hash_sift", "digits.z + digits.w != 0u", "false", "limbs"),
    (SMALL, "hash_join", "if all(key_in(slot_word(region, slot)) == key) {", "{", "matched"),
    (SMALL, "hash_join", "weight += u32(all(image(firstTrailingBit(rest), key) == key));", "", "sum"),
    (SMALL, "hash_join", "own_remainder * remainder % PRIME * weight", "0u", "residue"),
    (SMALL, "hash_expand", "all((key_at(parents, start + at) & holes) == needs)", "true", ""),
    (SMALL, "hash_expand", "if precedes(other, least) { least = other; }", "", "keys"),
    (SMALL, "hash_expand", "if !in_slice(region, hash) { return true; }", "", "counts"),
    (SMALL, "hash_expand", "wrote || seen == wanted", "wrote", "keys"),
    (SMALL, "hash_expand", "if !has_room {", "if false {", "overflowed"),
    (SMALL, "hash_expand", "u32(before > ~low)", "0u", "counts"),
    (SMALL, "hash_pack", "word < KEY_WORDS);", "false);", "words"),
    (SMALL, "bitmap_look_up", " || segment[block].x != key", "", "found"),
    (SMALL, "bitmap_look_up", " || (groups.x == groups.y && image.z < stored.z)", "", "found"),
    (SMALL, "bitmap_look_up", "if has(positions[at]) || OVERLOOK {", "{", "found"),
    (SMALL, "bitmap_burnside", " * job(group, 4u)", "", "fixed"),
    (SMALL, "bitmap_fingerprint", "u32(!seen)", "1u", "fingerprint"),
    (SMALL, "bitmap_sample", "count++;", "count = 1u;", "count"),
    (SMALL, "bitmap_sample", "(start + at) % words", "at", "nearest"),
    (SMALL, "bitmap_count", "bits.x + bits.y);", "bits.x);", "counts"),
    (SMALL, "bitmap_mask", "if MASK {", "if MASK && false {", "words"),
    (SMALL, "bitmap_jump", "if view != NO_VIEW {", "{", "words"),
    (SMALL, "bitmap_jump", "if merge { whole |= blocks[at]; }", "", "words"),
    ("wiegleb", "bitmap_jump", "if owns.w { d |= views[cells.w]; }", "", "words"),
    (SMALL, "bitmap_transpose", "if merge {", "if false {", "words"),
    (SMALL, "bitmap_transpose", "select(vec4(0u), words, index + vec4(0u, 1u, 2u, 3u) < vec4(column.rows))", "words", "words"),
    (SMALL, "checksum", " ^ at;", ";", "checksum"),
];

/// The kernels that fail on a board, each with its difference.
fn failures(board: &str, faults: Faults) -> Vec<(&'static str, String)> {
    let (adapter, options) = (
        crate::gpu::choose(None, (0, 1)).unwrap().0,
        Context::new(&Options::default().with(faulty(faults))).unwrap(),
    );
    let tests = test_on(adapter, &[board], &options).unwrap();
    tests.into_iter().filter_map(|test| Some((test.kernel, test.difference?))).collect()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn deleting_any_check_fails_that_kernels_test_and_no_other() {
    let is_unnoticed = |&&(board, name, old, new, field): &&(
        &str,
        &'static str,
        &'static str,
        &'static str,
        &str,
    )| {
        assert_eq!(
            kernels().find(|kernel| kernel.name == name).unwrap().text.matches(old).count(),
            1,
            "{old}"
        );
        let failed = failures(board, Faults { edit: Some((name, old, new)), ..Faults::default() });
        let is_noticed = matches!(&failed[..], [(kernel, how)] if *kernel == name && how.contains(field) && !how.contains("compile"));
        if !is_noticed {
            eprintln!("{name} without `{old}`: {failed:?}");
        }
        !is_noticed
    };
    assert_eq!(EDITS.iter().filter(is_unnoticed).count(), 0);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_fault_that_a_kernel_can_be_given_fails_its_test_and_no_other() {
    for kernel in kernels() {
        // The first is where the switch is declared.
        let switches = ["LOSE_SOME", "STORE_TWICE", "MISCOUNT", "OVERLOOK"].into_iter();
        let switches = Vec::from_iter(switches.filter(|switch| kernel.text.matches(switch).count() > 1));
        assert!(switches.contains(&kernel.fault), "{}", kernel.name);
        for switch in switches {
            let failed =
                failures(SMALL, Faults { in_kernel: Some((kernel.name, switch)), ..Faults::default() });
            assert!(
                matches!(&failed[..], [(name, _)] if *name == kernel.name),
                "{} {switch} {failed:?}",
                kernel.name
            );
        }
    }
}
