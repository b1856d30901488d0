//! What a new list is kept within: the positions that some pagodas allow, another list, or a level of blocks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lines::{Lines, SideLines};
use super::list::{List, Page};
use super::step::Distinct;
use crate::board::word::ones;
use crate::enumerate::bitmap::block::Shape;
use crate::enumerate::bitmap::bundle::Bundle;
use crate::enumerate::bitmap::check::members::members;
use crate::enumerate::bitmap::directory::OnHost;
use crate::error::Result;
use crate::invariant::filter::{MAX_FILTERS, PagodaFilter};

pub(super) enum Within<'a> {
    Pagodas(&'a Pagodas),
    List(&'a List),
    Blocks(OnHost<'a>),
}

/// A weight under each filter.
type Weights = [i16; MAX_FILTERS];

/// Filters that the cut's symmetries map among themselves, so that both of a position's lines judge it alike.
pub(super) struct Pagodas {
    filters: Vec<PagodaFilter>,
    /// For each side, the weights of each byte of its lines' cells.
    by_byte: [Box<[[Weights; 256]; 4]>; 2],
}

impl Pagodas {
    /// Takes the first filters, with their images, as far as there are lanes.
    pub fn new(lines: &Lines, best_first: &[PagodaFilter]) -> Self {
        let mut filters = Vec::new();
        for filter in best_first {
            let before = filters.len();
            for image in lines.space.cut.symmetries.iter().map(|symmetry| filter.image(symmetry)) {
                filters.extend((!filters.contains(&image)).then_some(image));
            }
            filters.truncate(if filters.len() > MAX_FILTERS { before } else { MAX_FILTERS });
        }
        let of_side = |side: &SideLines| {
            let of_byte = |byte: usize| {
                std::array::from_fn(|value| {
                    weigh(&filters, side.from_cell.apply((value as u64) << (8 * byte)))
                })
            };
            Box::new(std::array::from_fn(of_byte))
        };
        Self { by_byte: lines.sides.each_ref().map(of_side), filters }
    }
}

fn weigh(filters: &[PagodaFilter], position: u64) -> Weights {
    let total = |filter: &PagodaFilter| ones(position.into()).map(|hole| filter.weights[hole]).sum();
    std::array::from_fn(|lane| filters.get(lane).map_or(0, total))
}

/// A [`Within`], as the lines of one page see it.
pub(super) struct PageFilter<'a> {
    lines: &'a Lines,
    page: usize,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Pagodas(&'a Pagodas),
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
    pub fn for_page(&self, lines: &'a Lines, page: usize, marks: &'a mut Vec<u64>) -> PageFilter<'a> {
        let kind = match *self {
            Self::Pagodas(pagodas) => Kind::Pagodas(pagodas),
            Self::List(list) => Kind::List(&list.pages[page], Distinct::new(&lines.sides[page % 2], marks)),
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
            Self::List(list) => each(&|position| list.find(lines, position).is_some()),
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
            Kind::Pagodas(Pagodas { filters, by_byte }) => {
                let mut spare = weigh(filters, lines.shared(page, ordinal));
                spare.iter_mut().zip(filters).for_each(|(spare, filter)| *spare -= filter.floor);
                let by_byte = &*by_byte[side];
                Ok(retain(
                    cells,
                    #[inline(always)]
                    |cell| {
                        let [a, b, c, d] =
                            [0, 1, 2, 3].map(|byte| &by_byte[byte][usize::from((cell >> (8 * byte)) as u8)]);
                        let mut is_light = false;
                        for lane in 0..MAX_FILTERS {
                            is_light |= spare[lane]
                                .wrapping_add(a[lane])
                                .wrapping_add(b[lane])
                                .wrapping_add(c[lane])
                                .wrapping_add(d[lane])
                                < 0;
                        }
                        !is_light
                    },
                ))
            }
            Kind::List(allowed, marked) => {
                marked.add(allowed.line(ordinal).iter().copied());
                let kept = retain(cells, |cell| marked.has(cell));
                marked.end_line(|_| Ok(0)).map(|_| kept)
            }
            Kind::Blocks(level, blocks, bundles) => {
                let (bits, ordinals) = (lines.sides[side].other_bits, &lines.space.sides[side ^ 1].ordinal);
                for &cell in &*cells {
                    if let block @ None = &mut blocks[(cell >> bits) as usize] {
                        *block = Some(Block::of(lines, page, cell, *level, bundles)?);
                    }
                }
                Ok(retain(
                    cells,
                    #[inline(always)]
                    |cell| {
                        let Some(Some(block)) = &blocks[(cell >> bits) as usize] else { return false };
                        let other = usize::from(ordinals[(cell & ((1 << bits) - 1)) as usize]);
                        let offset = |at: usize, ordinal: usize| {
                            usize::from(block.ordinals[at][ordinal]) * block.strides[at]
                        };
                        let bit = block.first_bit + offset(0, ordinal) + offset(1, other);
                        block.bundle.words[bit / 64] >> (bit % 64) & 1 == 1
                    },
                ))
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
