//! What a new list is kept within: the positions that some pagodas allow, another list, or a level of blocks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::distinct::{Distinct, Marks};
use super::lines::{BATCH, Lines};
use super::list::{List, Page};
use super::pagodas::Pagodas;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::check::members::members;
use crate::enumerate::bitmap::directory::OnHost;
use crate::error::Result;
use crate::runtime::machine::prefetch;

pub(super) enum Within<'a> {
    Pagodas(&'a Pagodas),
    /// The pagodas allow all of the list, and spare the step most of its other children.
    List(&'a List, &'a Pagodas),
    Blocks(OnHost<'a>),
}

/// A [`Within`], as the lines of one page see it.
pub(super) struct PageFilter<'a> {
    lines: &'a Lines,
    page: usize,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// Pagodas have chosen the jumps already, or the lines of the other side will judge.
    All,
    List(&'a Page, Distinct<'a>),
    /// The level, the block for each middle once it has been asked for, and the pages that have been read.
    Blocks(OnHost<'a>, Vec<Option<Option<Block<'a>>>>, FxHashMap<usize, Arc<Bundle>>),
}

/// Where a block has the bits of a page's cells with one middle.
#[derive(Clone)]
struct Block<'a> {
    bundle: Arc<Bundle>,
    first_bit: usize,
    /// For the line's side and the other: the stored ordinal of each ordinal, and the bits from one to the next.
    ordinals: [&'a [u16]; 2],
    strides: [usize; 2],
}

impl<'a> Within<'a> {
    /// `marks` is scratch space.
    pub fn for_page(&self, lines: &'a Lines, page: usize, marks: &'a mut Marks) -> PageFilter<'a> {
        let kind = match *self {
            Self::Pagodas(_) => Kind::All,
            Self::List(list, _) if list.is_halved && page % 2 == 1 => Kind::All,
            Self::List(list, _) => {
                Kind::List(&list.pages[page], Distinct::new(&lines.sides[page % 2], marks))
            }
            Self::Blocks(level) => {
                Kind::Blocks(level, vec![None; lines.space.middle.patterns()], FxHashMap::default())
            }
        };
        PageFilter { lines, page, kind }
    }

    /// Whether it has each position, by other means than a [`PageFilter`]'s.
    pub fn allows(&self, lines: &Lines, positions: &[u64]) -> Result<Vec<bool>> {
        let each =
            |allows: &dyn Fn(u64) -> bool| Ok(positions.iter().map(|&position| allows(position)).collect());
        match *self {
            Self::Pagodas(pagodas) => {
                each(&|position| !pagodas.filters.iter().any(|filter| filter.rules_out(position.into())))
            }
            Self::List(list, _) => each(&|position| list.find(lines, position).is_some()),
            Self::Blocks(level) => members(&lines.space, level, positions),
        }
    }
}

/// Moves the cells that are wanted to the front, with no branch, and says how many they are.
#[inline(always)]
fn retain(cells: &mut [u32], mut is_wanted: impl FnMut(u32) -> bool) -> usize {
    let mut kept = 0;
    for at in 0..cells.len() {
        let cell = cells[at];
        cells[kept] = cell;
        kept += usize::from(is_wanted(cell));
    }
    kept
}

impl<'a> PageFilter<'a> {
    /// Moves the cells of a line that it allows to the front, and says how many they are.
    #[inline(always)]
    pub fn keep(&mut self, ordinal: usize, cells: &mut [u32]) -> Result<usize> {
        let (lines, page, side) = (self.lines, self.page, self.page % 2);
        match &mut self.kind {
            Kind::All => Ok(cells.len()),
            Kind::List(..) if cells.is_empty() => Ok(0),
            Kind::List(allowed, marked) => {
                marked.add(allowed.line(ordinal), |&cell| cell);
                let kept = retain(cells, |cell| marked.has(cell));
                marked.end_line(|_| Ok(0)).map(|_| kept)
            }
            Kind::Blocks(level, blocks, bundles) => {
                let (bits, others) = (lines.sides[side].other_bits, &lines.space.sides[side ^ 1].ordinal);
                // Nearly every look-up misses the cache, so a batch of them is asked for before any is read.
                let (mut kept, mut places) = (0, [(0u32, 0u32); BATCH]);
                for first in (0..cells.len()).step_by(BATCH) {
                    let batch = first..cells.len().min(first + BATCH);
                    for (&cell, place) in cells[batch.clone()].iter().zip(&mut places) {
                        let block = match &mut blocks[(cell >> bits) as usize] {
                            Some(block) => block,
                            unknown => unknown.insert(Block::of(lines, page, cell, *level, bundles)?),
                        };
                        let Some(Block { bundle, first_bit, ordinals, strides }) = block else { continue };
                        let other = usize::from(others[(cell & ((1 << bits) - 1)) as usize]);
                        let bit = *first_bit
                            + usize::from(ordinals[0][ordinal]) * strides[0]
                            + usize::from(ordinals[1][other]) * strides[1];
                        *place = ((bit / 64) as u32, bit as u32 % 64);
                        prefetch(bundle.words.as_ptr().wrapping_add(bit / 64));
                    }
                    for (at, &(word, bit)) in batch.zip(&places) {
                        let cell = cells[at];
                        cells[kept] = cell;
                        if let Some(Some(block)) = &blocks[(cell >> bits) as usize] {
                            kept += (block.bundle.words[word as usize] >> bit & 1) as usize;
                        }
                    }
                }
                Ok(kept)
            }
        }
    }
}

impl<'a> Block<'a> {
    /// The block that would have a cell of that page, if the level has it.
    #[cold]
    fn of(
        lines: &'a Lines,
        page: usize,
        cell: u32,
        level: OnHost,
        bundles: &mut FxHashMap<usize, Arc<Bundle>>,
    ) -> Result<Option<Self>> {
        let (space, side) = (&*lines.space, page % 2);
        let position = lines.shared(page, 0) | lines.sides[side].from_cell.apply(cell.into());
        let groups = space.sides.each_ref().map(|side| side.group[side.part.pattern(position)]);
        let (stored, symmetry) =
            space.stored(Shape { middle: space.middle.pattern(position) as u32, groups });
        let Some((number, words)) = level.find(stored.id()).map(|index| level.place(index)) else {
            return Ok(None);
        };
        let bundle = bundles.get(&number).cloned().map_or_else(|| level.pages.get(number), Ok)?;
        bundles.insert(number, bundle.clone());
        let strides = [space.size(stored, 0).1.next_multiple_of(64), 1];
        Ok(Some(Self {
            bundle,
            first_bit: 64 * words.start,
            ordinals: [side, side ^ 1]
                .map(|side| space.ordinals.to(symmetry.reorder(side, groups[side]).number)),
            strides: [side, side ^ 1].map(|side| strides[side ^ symmetry.swap]),
        }))
    }
}
