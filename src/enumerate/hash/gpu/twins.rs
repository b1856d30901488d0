//! The test of each kernel against its twin on the host, with the board's own tables.
//!
//! The host makes every input, so no kernel is blamed for another's fault. A check that passes everything would never
//! be noticed in a run, so the inputs include what each check must find.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;

use super::audit::{self, FOUND, STAYS};
use super::checker::Checker;
use super::filter::{Allowed, Filter};
use super::fixture::{Entries, Fixture, LIMBS, TAG, Table, count_of, shard_of};
use super::join::{PRIME, Products};
use super::kernels::TILE;
use super::passes::{LEAST_SLOTS, Pass, Region, Target};
use super::shards::{Run, Segment};
use super::table::{FilledTable, Sifted};
use super::tables::Change;
use crate::board::word::{Word, low_bits};
use crate::enumerate::bitmap::TestLevel;
use crate::enumerate::hash::Shard;
use crate::enumerate::hash::tallier::Tallier;
use crate::enumerate::walk::direction::Direction;
use crate::error::Result;
use crate::gpu::twin::{Failure, Verdict, same, same_lists};
use crate::gpu::{LANES, Stream};
use crate::invariant::filter::PagodaFilter;

/// Picks about `thirds` in three of the keys. Each `choice` picks independently of the others.
fn is_chosen<W: Word>(key: W, choice: u32, thirds: u64) -> bool {
    (key.scatter() >> (20 + 8 * choice) & 255) % 3 < thirds
}

fn chosen<W: Word>(keys: &[W], choice: u32) -> Vec<W> {
    keys.iter().copied().filter(|&key| is_chosen(key, choice, 2)).collect()
}

fn sifted(stream: &mut Stream, filled: &FilledTable) -> Result<Sifted> {
    let pending = filled.read(stream)?;
    filled.receive(stream, pending)
}

fn has_marks<W: Word>(stream: &mut Stream, table: &Table<W>, is_marked: impl Fn(W) -> bool) -> Verdict {
    let expected = table.marks(is_marked);
    same_lists("marks", &stream.fetch(&table.filled.marks, expected.len())?, &expected)
}

fn same_shards<W: Word>(found: &Shard<W>, expected: &Shard<W>) -> Verdict {
    let [keys, counts] = [0, 1].map(|part| {
        let figure = |shard: &Shard<W>, at: usize| {
            if part == 0 { shard.keys[at].wide().into() } else { shard.counts.get(at) }
        };
        [found, expected]
            .map(|shard| Vec::<BigUint>::from_iter((0..shard.keys.len()).map(|at| figure(shard, at))))
    });
    same_lists("keys", &keys[0], &keys[1])?;
    same_lists("counts", &counts[0], &counts[1])
}

/// The twin is the plain move rule. Each shard is made whole, in two slices, by ordinal if it can be, and in a region
/// that may be too small.
pub(super) fn expand<W: Word>(stream: &mut Stream, fixture: &Fixture<W>) -> Verdict {
    let (layout, format) = (fixture.layout, fixture.tables.format);
    let after = |key: W, direction: Direction| {
        let legal = layout.rules(direction).iter().filter(move |rule| key & rule.mask == rule.needs);
        legal.map(move |rule| layout.orbits.canonical(key ^ rule.mask))
    };
    let parents = BTreeSet::from_iter(
        fixture.keys.iter().step_by(2).flat_map(|&key| after(key, Direction::Backward).step_by(3).take(3)),
    );
    let mut children = Entries::new();
    for &parent in &parents {
        after(parent, Direction::Forward)
            .for_each(|child| *children.entry(child).or_default() += count_of(parent));
    }
    let (from, host) = fixture.level(&Vec::from_iter(parents))?;
    let (job, mut pass, mut expected) =
        (fixture.step(&from, Change::Jump(Direction::Forward)), Pass::default(), Vec::new());
    for (prefix, _) in fixture.by_shard(&fixture.keys) {
        let (least, greatest) = layout.keys_of(prefix..prefix + 1);
        let shard = shard_of(children.range(least..=greatest).map(|(&key, &count)| (key, count)));
        // Without canonical forms, a child may come under the label of each symmetry.
        let slots = LEAST_SLOTS + 4 * shard.keys.len();
        let whole = Region::new(Arc::new(Target::new(job, prefix)), slots);
        let by_ordinal = fixture.tables.ordinals(prefix, fixture.pegs).map(|(ordinals, slots)| Region {
            ordinals,
            slots,
            ..whole.clone()
        });
        let slices = [2, 3].map(|slice| Region { slice, ..whole.clone() });
        let small = (shard.keys.len() > LEAST_SLOTS).then(|| Region { slots: LEAST_SLOTS, ..whole.clone() });
        for (regions, fits) in
            [(vec![by_ordinal.unwrap_or(whole)], true), (slices.into(), true), (Vec::from_iter(small), false)]
        {
            expected
                .push((pass.regions.len()..pass.regions.len() + regions.len(), fits.then(|| shard.clone())));
            regions.into_iter().for_each(|region| pass.push(region, job.stride()));
        }
    }
    let table = stream.working(pass.words, pass.words)?;
    let filled = FilledTable::new(stream, pass, table, LIMBS)?;
    filled.expand(stream, &job, &host)?;
    let (words, overflowed) =
        (stream.fetch(&filled.table, filled.pass.words)?, sifted(stream, &filled)?.overflowed);
    for (regions, shard) in expected {
        overflowed[regions.clone()]
            .iter()
            .try_for_each(|&flag| same("overflowed", flag != 0, shard.is_none()))?;
        let Some(shard) = shard else { continue };
        let mut found = shard_of(std::iter::empty());
        for region in &filled.pass.regions[regions] {
            let taken =
                || words[region.first..].chunks(job.stride()).take(region.slots).filter(|slot| slot[0] != 0);
            let plane = |word: usize| {
                taken().map(move |slot| slot[word] & !if word < format.key_words { TAG } else { 0 })
            };
            let run = Vec::from_iter((0..job.stride()).flat_map(plane));
            let part = format.unpack(layout, region.shard.prefix.into(), &run, LIMBS);
            found = found.merged(
                &part.map_err(|_| Failure::Differs("a slot has an entry that no jump makes".into()))?,
            );
        }
        same_shards(&found, &shard)?;
    }
    Ok(())
}

fn checker<W: Word>(
    stream: &mut Stream,
    fixture: &Fixture<W>,
    tallier: &Tallier<W>,
    filters: &[PagodaFilter],
) -> Result<Checker<W>> {
    Checker::new(stream, (fixture.layout, fixture.tables.format), tallier, filters)
}

fn plain_tallier<W>() -> Tallier<W> {
    Tallier { direction: Direction::Forward, wider: None, fingerprint: false, watched: Vec::new() }
}

/// With `filters`, only the marked slots stay that no pagoda rules out, and the last region has overflowed.
pub(super) fn sift<W: Word>(stream: &mut Stream, fixture: &Fixture<W>, filters: bool) -> Verdict {
    let (layout, mut random) = (fixture.layout, Rng::with_seed(0));
    let pagoda =
        |_| PagodaFilter { weights: (0..layout.holes()).map(|_| random.i16(-9..=9)).collect(), floor: -15 };
    let pagodas = Vec::from_iter((0..if filters { 5 } else { 0 }).map(pagoda));
    let stray = layout.orbits.canonical(W::narrow(low_bits(layout.holes())));
    let table = fixture.table(stream, &Vec::from_iter(fixture.keys.iter().copied().chain([stray])), false)?;
    let (filled, is_marked) = (&table.filled, |key: W| !filters || is_chosen(key, 0, 2));
    let is_taken = |key: W| !filters || layout.prefix(key) != layout.prefix(stray);
    if filters {
        let checker = checker(stream, fixture, &plain_tallier(), &pagodas)?;
        stream.write(&filled.marks, 0, [&table.marks(is_marked)[..]])?;
        stream.write(&filled.ledger, filled.flag(filled.pass.regions.len() - 1), [&[1][..]])?;
        filled.sift(stream, &fixture.job(), true, Some((&checker.maps, checker.pagoda_maps.clone())))?;
    } else {
        filled.sift(stream, &fixture.job(), false, None)?;
    }
    let stays = |key: W| {
        is_taken(key)
            && is_marked(key)
            && !pagodas.iter().any(|pagoda| pagoda.rules_out(layout.position(key)))
    };
    let counts = |has: &dyn Fn(W) -> bool| {
        Vec::from_iter(table.slots.iter().flatten().filter(|&&key| has(key)).map(|&key| count_of(key)))
    };
    let (found, kept) = (sifted(stream, filled)?, counts(&stays));
    same_lists("taken", &found.taken, &table.counts(is_taken))?;
    same_lists("staying", &found.staying, &table.counts(stays))?;
    same("received", found.received, counts(&is_taken).iter().sum::<u128>().into())?;
    same("kept", found.kept, kept.iter().sum::<u128>().into())?;
    same("limbs", found.limbs, kept.iter().max().map_or(0, |count| count.ilog2() as usize / 32 + 1))?;
    has_marks(stream, &table, stays)
}

pub(super) fn pack<W: Word>(stream: &mut Stream, fixture: &Fixture<W>) -> Verdict {
    let (mut table, stays) = (fixture.table(stream, &fixture.keys, true)?, |key: W| is_chosen(key, 0, 2));
    stream.write(&table.filled.marks, 0, [&table.marks(stays)[..]])?;
    // One limb is dropped, as when no count that stays needs it.
    (table.filled.staying, table.filled.limbs) = (table.counts(stays), LIMBS - 1);
    let run = |region: &Region| {
        let keys = table.slots[region.first_tile * TILE..][..region.slots]
            .iter()
            .flatten()
            .filter(|&&key| stays(key));
        let shard = shard_of(keys.map(|&key| (key, count_of(key))));
        fixture.tables.format.pack(&shard, 0..shard.keys.len(), LIMBS - 1)
    };
    let expected = Vec::from_iter(table.filled.pass.regions.iter().flat_map(run));
    let packed = table.filled.pack(stream, &fixture.job(), true, false)?;
    same_lists("words", &stream.fetch(&packed.segment.buffer, expected.len())?, &expected)
}

pub(super) fn mark<W: Word>(stream: &mut Stream, fixture: &Fixture<W>) -> Verdict {
    let (table, (sources, host)) =
        (fixture.table(stream, &chosen(&fixture.keys, 0), true)?, fixture.level(&chosen(&fixture.keys, 1))?);
    let filter = Filter { within: Some(Allowed::Shards(sources, &host)), checker: None };
    filter.mark(stream, &fixture.job(), &table.filled)?;
    has_marks(stream, &table, |key| is_chosen(key, 1, 2))
}

pub(super) fn mark_in_bitmap<W: Word>(
    stream: &mut Stream,
    fixture: &Fixture<W>,
    level: &TestLevel,
) -> Verdict {
    let asked = std::collections::BTreeMap::from_iter(
        level.asked.iter().map(|&(position, is_there)| (fixture.layout.key(position.into()), is_there)),
    );
    let keys = Vec::from_iter(asked.keys().copied().step_by(4));
    let table = fixture.table(stream, &keys, false)?;
    let within = Allowed::bits(stream, (fixture.layout, fixture.tables), &level.on_card)?;
    Filter { within: Some(within), checker: None }.mark(stream, &fixture.job(), &table.filled)?;
    has_marks(stream, &table, |key| asked[&key])
}

pub(super) fn audit<W: Word>(stream: &mut Stream, fixture: &Fixture<W>) -> Verdict {
    let (table, (sources, host)) =
        (fixture.table(stream, &fixture.keys, false)?, fixture.level(&chosen(&fixture.keys, 1))?);
    if table.slots.is_empty() {
        return Ok(());
    }
    stream.write(&table.filled.marks, 0, [&table.marks(|key| is_chosen(key, 0, 2))[..]])?;
    let filter = Filter { within: Some(Allowed::Shards(sources, &host)), checker: None };
    filter.sample(stream, &fixture.job(), &table.filled)?;
    let report = |tile: usize, lane: usize| {
        let first =
            table.slots[tile * TILE..][..TILE].iter().skip(lane).step_by(LANES as usize).flatten().next();
        first.map_or([0; 5], |&key| {
            let [a, b, c, d] = fixture.tables.format.words(key);
            [
                a,
                b,
                c,
                d,
                1 + STAYS * u32::from(is_chosen(key, 0, 2)) + FOUND * u32::from(is_chosen(key, 1, 2)),
            ]
        })
    };
    let tiles = audit::tiles(&table.filled.pass);
    let expected = Vec::from_iter(
        tiles.flat_map(|(_, tile)| (0..LANES as usize).flat_map(move |lane| report(tile, lane))),
    );
    same_lists("reports", &sifted(stream, &table.filled)?.reports, &expected)
}

pub(super) fn join<W: Word>(stream: &mut Stream, fixture: &Fixture<W>) -> Verdict {
    let (table, (sources, host)) =
        (fixture.table(stream, &chosen(&fixture.keys, 0), true)?, fixture.level(&chosen(&fixture.keys, 1))?);
    let products = Products::new(stream, 2 * LIMBS)?;
    products.add(stream, (&fixture.job(), &table.filled), (&sources, &host))?;
    let (both, layout) = (chosen(&chosen(&fixture.keys, 0), 1), fixture.layout);
    let product = |&key: &W| {
        BigUint::from(count_of(key)) * count_of(key) * (layout.symmetries.len() / layout.orbits.size(key))
    };
    let ((matched, sum, residue), expected) =
        (products.close(stream)?, both.iter().map(product).sum::<BigUint>());
    same("matched", matched, both.len() as u64)?;
    same("sum", &sum, &expected)?;
    same("residue", residue.into(), expected % PRIME)
}

/// More keys with that prefix than a tile has, in order, with any pegs and in any form. Some are equal.
fn arbitrary_keys<W: Word>(fixture: &Fixture<W>, prefix: u64) -> Vec<W> {
    let (layout, mut random) = (fixture.layout, Rng::with_seed(prefix));
    let (high, suffix) =
        (layout.keys_of(prefix..prefix + 1).0, W::narrow(low_bits(layout.suffix_bits as usize)));
    // From no peg, which allows no jump forwards, to every peg, which allows none back.
    let mut draw = |at: usize| match at % 3 {
        0 => (0..at % 7).fold(u128::MAX, |bits, _| bits & random.u128(..)),
        1 => (0..at % 7).fold(0, |bits, _| bits | random.u128(..)),
        _ => random.u128(..) >> (at % 128),
    };
    let canonical = fixture.keys.iter().copied().filter(|&key| layout.prefix(key) == prefix);
    let mut keys =
        Vec::from_iter(canonical.chain((0..).map(|at| high | W::narrow(draw(at)) & suffix)).take(TILE + 50));
    keys.sort_unstable();
    keys
}

/// Keys on the card as one run, with their counts.
fn upload_run<W: Word>(stream: &mut Stream, fixture: &Fixture<W>, keys: &[W]) -> Result<(Segment, Run)> {
    let shard = shard_of(keys.iter().map(|&key| (key, count_of(key))));
    let segment = Segment {
        buffer: stream.upload(&fixture.tables.format.pack(&shard, 0..keys.len(), LIMBS))?,
        limbs: LIMBS,
    };
    Ok((
        segment,
        Run {
            prefix: fixture.layout.prefix(keys[0]) as u32,
            slice: 1,
            segment: 0,
            first: 0,
            entries: keys.len() as u32,
        },
    ))
}

pub(super) fn tally<W: Word>(stream: &mut Stream, fixture: &Fixture<W>, fingerprint: bool) -> Verdict {
    let (layout, last) = (fixture.layout, fixture.keys.last().copied());
    let wider = layout.board.symmetries().iter().skip(1).map(|symmetry| layout.on_keys(symmetry)).collect();
    // A watched key that is there, and one that differs from it in the prefix alone.
    let watched =
        Vec::from_iter(last.into_iter().flat_map(|key| [key, key ^ W::narrow(1 << (layout.holes() - 1))]));
    let tallier = Tallier { wider: Some(wider), fingerprint, watched, ..plain_tallier() };
    let checker = checker(stream, fixture, &tallier, &[])?;
    // The first run should be sorted, and is nearly so.
    for (prefix, is_sorted) in [(0, true), (last.map_or(0, |key| layout.prefix(key)), false)] {
        let mut keys = arbitrary_keys(fixture, prefix);
        let expected = tallier.tally(layout, prefix, &shard_of(keys.iter().map(|&key| (key, count_of(key)))));
        (0..keys.len() - 9).step_by(37).for_each(|at| keys.swap(at, at + 1 + at % 7));
        let ((segment, run), mut ledger) =
            (upload_run(stream, fixture, &keys)?, checker.open(stream, fixture.pegs, LIMBS)?);
        checker.tally(
            stream,
            &mut ledger,
            &segment,
            [(run, layout.stabilizer_bits(prefix), is_sorted)].into_iter(),
        )?;
        let (found, stabilizer) = (checker.close(stream, &ledger)?, layout.stabilizer(prefix));
        let flawed =
            |is_flawed: &dyn Fn(usize) -> bool| (0..keys.len()).filter(|&at| is_flawed(at)).count() as u64;
        same("entries", found.entries, keys.len() as u64)?;
        same(
            "wrong_pegs",
            found.flaws[0],
            flawed(&|at| keys[at].wide().count_ones() as usize != fixture.pegs),
        )?;
        same("out_of_order", found.flaws[1], flawed(&|at| is_sorted && at > 0 && keys[at - 1] >= keys[at]))?;
        let has_lesser_image =
            |at: usize| stabilizer.iter().any(|&other| layout.symmetries[other].apply(keys[at]) < keys[at]);
        same("not_canonical", found.flaws[2], flawed(&has_lesser_image))?;
        let [found, expected] = [found.tally, expected].map(|tally| serde_json::json!(tally));
        expected
            .as_object()
            .into_iter()
            .flatten()
            .try_for_each(|(field, expected)| same(field, &found[field], expected))?;
    }
    Ok(())
}

pub(super) fn unique<W: Word>(stream: &mut Stream, fixture: &Fixture<W>) -> Verdict {
    let (checker, mut keys) = (checker(stream, fixture, &plain_tallier(), &[])?, arbitrary_keys(fixture, 0));
    let repeated = keys.windows(2).filter(|pair| pair[0] == pair[1]).count();
    Rng::with_seed(0).shuffle(&mut keys);
    let ((segment, run), ledger) =
        (upload_run(stream, fixture, &keys)?, checker.open(stream, fixture.pegs, LIMBS)?);
    let scratch = stream.working(2 * keys.len(), 2 * keys.len())?;
    checker.find_repeats(stream, &ledger, (&segment, &scratch), [run].into_iter())?;
    same("repeated", checker.close(stream, &ledger)?.flaws[3], repeated as u64)
}
