//! Confirms a file by the move rule, from the holes' places or the board's list alone. It shares only the unpacking of blocks.
//!
//! It marks the finishes, and every position within any cap that has a jump to a stored one.
//! If exactly the stored positions are marked, they are exactly those that can reach a finish, by induction on their pegs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::format::{BLOCK_BYTES, Block};
use super::reader::Reader;
use crate::board::word::{Word, at_width, ones};
use crate::board::{Finish, Hole, Lattice, Position, Problem};
use crate::error::{Error, Result};
use crate::runtime::parallel::prelude::*;
use crate::runtime::{Context, Status};

/// So many blocks are gone through between two reports.
const STRIDE: usize = 256;

pub(super) fn verify(reader: &Reader, context: &Context) -> Result<()> {
    let max_bytes = context.level_bytes() as usize;
    context.install(|| at_width!(reader.problem.board(), check(reader, max_bytes, context)))
}

fn fault(reader: &Reader, what: &str) -> Error {
    Error::check(format!("{} is not to be trusted: {what}; build it anew", reader.path.display()))
}

/// Each jump as its three holes, from first to last.
fn jumps(problem: &Problem) -> BTreeSet<[usize; 3]> {
    let board = problem.board();
    if board.is_listed() {
        return board.jumps().iter().map(|jump| [jump.from, jump.over, jump.to].map(Hole::index)).collect();
    }
    let cells = Vec::from_iter(board.holes().map(|hole| board.cell(hole)));
    let is_step = |(x, y): (i32, i32)| match board.lattice() {
        Lattice::Square => x.abs() + y.abs() == 1,
        Lattice::Triangular => x.abs().max(y.abs()) == 1 && x != -y,
        _ => x.abs().max(y.abs()) == 1,
    };
    let mut jumps = BTreeSet::new();
    for (from, &(x, y)) in cells.iter().enumerate() {
        for (over, &(u, v)) in cells.iter().enumerate().filter(|(_, cell)| is_step((cell.0 - x, cell.1 - y)))
        {
            jumps.extend(
                cells.iter().position(|&cell| cell == (2 * u - x, 2 * v - y)).map(|to| [from, over, to]),
            );
        }
    }
    jumps
}

fn finishes(problem: &Problem) -> BTreeSet<u128> {
    let lent = problem.borrowed().bits();
    match problem.finish() {
        Finish::Exactly(finish) => [finish.bits()].into(),
        Finish::Any => (0..problem.board().hole_count())
            .map(|hole| lent | 1 << hole)
            .filter(|&finish| finish != lent)
            .collect(),
    }
}

/// The XOR of the values at the set bits.
fn combine(values: &[u128], bits: u128) -> u128 {
    ones(bits).fold(0, |sum, bit| sum ^ values[bit])
}

/// For each bit of a number, the position that has that bit alone as its number; `None` if positions share numbers.
fn invert(numbers: &[u128]) -> Option<Vec<u128>> {
    let mut rows = Vec::from_iter(numbers.iter().enumerate().map(|(hole, &number)| (number, 1 << hole)));
    for bit in 0..rows.len() {
        let found = (bit..rows.len()).find(|&row| rows[row].0 >> bit & 1 == 1)?;
        rows.swap(bit, found);
        let pivot: (u128, u128) = rows[bit];
        rows.iter_mut()
            .filter(|row| row.0 >> bit & 1 == 1)
            .for_each(|row| *row = (row.0 ^ pivot.0, row.1 ^ pivot.1));
        rows[bit] = pivot;
    }
    Some(rows.into_iter().map(|row| row.1).collect())
}

/// The game, in terms of numbers.
struct Rules<W> {
    /// For each symmetry, the number of each hole's image.
    numbers: Vec<Vec<u128>>,
    /// The position of each bit of a number.
    positions: Vec<u128>,
    /// Each jump, and what it changes in the numbers of a position's images.
    jumps: Vec<([usize; 3], Vec<W>)>,
    finishes: BTreeSet<u128>,
    /// What the place of a bit in its word adds to those numbers, and for each hole the places that toggle it.
    places: Vec<Vec<W>>,
    toggles: Vec<u64>,
    max_pegs: Option<usize>,
}

impl<W: Word> Rules<W> {
    fn new(reader: &Reader) -> Result<Self> {
        let (stated, jumps, finishes) =
            (&reader.description.numbering, jumps(&reader.problem), finishes(&reader.problem));
        let keeps_the_game = |images: &Vec<usize>| {
            let pegs = Vec::from_iter(images.iter().map(|&hole| 1 << hole));
            jumps.iter().all(|jump| jumps.contains(&jump.map(|hole| images[hole])))
                && finishes.iter().all(|&finish| finishes.contains(&combine(&pegs, finish)))
        };
        let is_closed = |first: &Vec<usize>| {
            let product = |second: &Vec<usize>| Vec::from_iter(first.iter().map(|&hole| second[hole]));
            stated.symmetries.iter().all(|second| stated.symmetries.contains(&product(second)))
        };
        let is_distinct = BTreeSet::from_iter(&stated.symmetries).len() == stated.symmetries.len();
        if !is_distinct
            || !stated.symmetries.iter().all(|symmetry| keeps_the_game(symmetry) && is_closed(symmetry))
        {
            return Err(fault(reader, "its symmetries are not a group that keeps the jumps and the finish"));
        }
        let hole_numbers = Vec::from_iter(stated.numbers.iter().map(|number| number.0));
        let mut positions =
            invert(&hole_numbers).ok_or_else(|| fault(reader, "two positions share a number"))?;
        // On the smallest boards a word has places past the last number. They are never marked.
        positions.resize(128, 0);
        let numbers = stated
            .symmetries
            .iter()
            .map(|images| images.iter().map(|&hole| hole_numbers[hole]).collect())
            .collect();
        let mut rules = Self {
            numbers,
            positions,
            jumps: Vec::new(),
            finishes,
            places: Vec::new(),
            toggles: Vec::new(),
            max_pegs: reader.description.max_pegs,
        };
        let changed = |jump: [usize; 3]| (jump, rules.images(jump.iter().map(|hole| 1 << hole).sum()));
        rules.jumps = jumps.into_iter().map(changed).collect();
        let places = Vec::from_iter((0..64).map(|place| combine(&rules.positions, place)));
        rules.places = places.iter().map(|&position| rules.images(position)).collect();
        let toggles = |hole: usize| (0..64).map(|place| ((places[place] >> hole & 1) as u64) << place).sum();
        rules.toggles = (0..hole_numbers.len()).map(toggles).collect();
        Ok(rules)
    }

    fn images(&self, position: u128) -> Vec<W> {
        self.numbers.iter().map(|numbers| W::narrow(combine(numbers, position))).collect()
    }

    /// Passes on the least number of each position with a jump to one in the word that begins at the number `first`.
    /// Gives how many positions the word's own orbits have.
    fn parents(&self, first: u128, word: u64, mut each: impl FnMut(u128)) -> u64 {
        let position = combine(&self.positions, first);
        let (images, mut changed) = (self.images(position), Vec::new());
        let pegs = |hole: usize| self.toggles[hole] ^ ((position >> hole) as u64 & 1).wrapping_neg();
        let below_cap = self.max_pegs.map_or(word, |most| {
            let pegs_at =
                |place: usize| (position ^ combine(&self.positions, place as u128)).count_ones() as usize;
            ones(word.into()).filter(|&place| pegs_at(place) < most).map(|place| 1 << place).sum()
        });
        for ([from, over, to], changes) in &self.jumps {
            let places = below_cap & !pegs(*from) & !pegs(*over) & pegs(*to);
            changed.clear();
            changed.extend(
                images.iter().zip(changes).filter(|_| places != 0).map(|(&image, &change)| image ^ change),
            );
            for place in ones(places.into()) {
                each(
                    changed
                        .iter()
                        .zip(&self.places[place])
                        .fold(!W::ZERO, |least, (&a, &b)| least.min(a ^ b))
                        .wide(),
                );
            }
        }
        let size = |place: usize| {
            let placed = images.iter().zip(&self.places[place]).map(|(&a, &b)| a ^ b);
            (images.len() / placed.filter(|&image| image == images[0] ^ self.places[place][0]).count()) as u64
        };
        ones(word.into()).map(size).sum()
    }
}

/// A mark for each number in the rows of some blocks.
struct Marks {
    /// The rows that would lie in those blocks, and the place of each that does.
    span: Range<u128>,
    rows: FxHashMap<u128, usize>,
    row_bits: u32,
    words: Vec<AtomicU64>,
}

impl Marks {
    fn new(reader: &Reader, blocks: Range<usize>, context: &Context) -> Result<Self> {
        let (row_bits, mut rows) = (reader.description.row_bits, FxHashMap::default());
        let first = if blocks.start == 0 { 0 } else { reader.index[blocks.start].first_row };
        let span = first..reader.index.get(blocks.end).map_or(u128::MAX, |next| next.first_row);
        for block in blocks {
            context.deadline.check()?;
            rows.extend(reader.block(block)?.rows.into_iter().zip(rows.len()..));
        }
        let words = (0..rows.len() << (row_bits - 6)).map(|_| AtomicU64::new(0)).collect();
        Ok(Self { span, rows, row_bits, words })
    }

    /// False if the number should be here, and has no row.
    #[inline]
    fn mark(&self, number: u128) -> bool {
        let row = number >> self.row_bits;
        if !self.span.contains(&row) {
            return true;
        }
        let Some(place) = self.rows.get(&row) else { return false };
        let bit = (place << self.row_bits) + number as usize % (1 << self.row_bits);
        if self.words[bit / 64].load(Relaxed) >> (bit % 64) & 1 == 0 {
            self.words[bit / 64].fetch_or(1 << (bit % 64), Relaxed);
        }
        true
    }
}

/// Each word of a block, after its first number.
pub(super) fn words(block: &Block, row_bits: u32) -> impl Iterator<Item = (u128, u64)> {
    let firsts = block
        .rows
        .iter()
        .flat_map(move |row| (0..1 << row_bits).step_by(64).map(move |bit| row << row_bits | bit));
    firsts.zip(block.words.iter().copied())
}

/// Goes through the whole file for each window of blocks whose marks have room.
pub(super) fn check<W: Word>(reader: &Reader, max_bytes: usize, context: &Context) -> Result<()> {
    let (rules, row_bits, blocks) =
        (Rules::<W>::new(reader)?, reader.description.row_bits, reader.index.len());
    let holes = reader.problem.board().hole_count();
    let wrong = |number: u128, is_stored: bool| {
        let position = Position::from_bits(holes, combine(&rules.positions, number));
        let (has, jump) = if is_stored { ("has", "no jump") } else { ("lacks", "a jump") };
        let cause = if rules.finishes.contains(&position.bits()) {
            "is a finish".into()
        } else {
            format!("has {jump} to one that it has")
        };
        fault(
            reader,
            &format!("it breaks the move rule, since it {has} the position {position}, which {cause}"),
        )
    };
    // A row's place in the map takes up to 80 bytes.
    let window = (max_bytes / (BLOCK_BYTES + 80 * Block::capacity(row_bits))).max(1);
    let mut totals = [0; 2];
    for first in (0..blocks).step_by(window) {
        let in_window = first..blocks.min(first + window);
        let marks = Marks::new(reader, in_window.clone(), context)?;
        let least = |&finish: &u128| rules.images(finish).into_iter().fold(!W::ZERO, W::min).wide();
        if let Some(number) = rules.finishes.iter().map(least).find(|&number| !marks.mark(number)) {
            return Err(wrong(number, false));
        }
        let mark_parents = |block: usize| {
            context.deadline.check()?;
            let (mut counts, mut missing) = ([0, 0], None);
            for (first, word) in words(&reader.block(block)?, row_bits).filter(|&(_, word)| word != 0) {
                counts[0] += rules.parents(first, word, |number| {
                    missing = missing.or((!marks.mark(number)).then_some(number))
                });
                counts[1] += u64::from(word.count_ones());
            }
            missing.map_or(Ok(counts), |number| Err(wrong(number, false)))
        };
        let add = |a: [u64; 2], b: [u64; 2]| [a[0] + b[0], a[1] + b[1]];
        totals = [0; 2];
        for from in (0..blocks).step_by(STRIDE) {
            let done = (first as f64 + in_window.len() as f64 * from as f64 / blocks as f64) / blocks as f64;
            let status = Status { stage: "move rule", pegs: 0, done, positions: totals[0] };
            context.report(&status);
            let part = (from..blocks.min(from + STRIDE)).into_par_iter().map(mark_parents);
            totals = part.collect::<Result<Vec<_>>>()?.into_iter().fold(totals, add);
        }
        let mut marked = marks.words.into_iter().map(AtomicU64::into_inner);
        for block in in_window {
            context.deadline.check()?;
            let block = reader.block(block)?;
            if let Some(((first, word), marks)) =
                words(&block, row_bits).zip(&mut marked).find(|((_, word), marks)| word != marks)
            {
                let place = (word ^ marks).trailing_zeros();
                return Err(wrong(first | u128::from(place), word >> place & 1 == 1));
            }
        }
    }
    match totals == [reader.description.positions, reader.description.up_to_symmetry] {
        true => Ok(()),
        false => Err(fault(reader, "it has another number of positions than it says")),
    }
}
