//! A symmetry, or taking complements, as it acts on blocks: it renames them and reorders their rows and columns.

use super::side::{Part, Side};
use crate::enumerate::bitmap::block::{Shape, words_of};
use crate::enumerate::bitmap::kernels::transpose::transpose;

/// The rows of any block, left as they are.
pub(crate) static IN_ORDER: [u16; 1 << 16] = {
    let (mut ordinals, mut ordinal) = ([0; 1 << 16], 0);
    while ordinal < ordinals.len() {
        ordinals[ordinal] = ordinal as u16;
        ordinal += 1;
    }
    ordinals
};

/// Where the ordinals of one group go.
#[derive(Default)]
pub(crate) struct Reorder {
    /// Names it on a GPU and to another rank: by its transform, its side and its group.
    pub number: u16,
    pub group: u16,
    /// The ordinal that each ordinal becomes, and the inverse of that.
    pub to: Vec<u16>,
    pub from: Vec<u16>,
    pub is_identity: bool,
}

pub(crate) struct Transform {
    /// 1 if it exchanges the sides, otherwise 0.
    pub swap: usize,
    pub middle: Vec<u32>,
    /// For each side, by group.
    reorders: [Vec<Reorder>; 2],
    /// For each side, what each group gives the image's id.
    ids: [Vec<u64>; 2],
}

impl Transform {
    /// `image` maps positions to positions, hole by hole, and the middle to itself. `number` tells it from the others.
    pub fn new(number: usize, sides: &[Side; 2], middle: &Part, image: impl Fn(u64) -> u64) -> Self {
        let moved = |side: usize| image(sides[side].part.holes) ^ image(0);
        let swap = usize::from(moved(0) != sides[0].part.holes);
        let reorders: [Vec<Reorder>; 2] = [0, 1].map(|side| {
            let (from, to) = (&sides[side], &sides[side ^ swap]);
            let reorder = |(group, members): (usize, &Vec<u32>)| {
                let number = ((2 * number + side) * Side::most_groups(sides) + group) as u16;
                let mut reorder = Reorder { number, from: vec![0; members.len()], ..Reorder::default() };
                for (ordinal, &pattern) in members.iter().enumerate() {
                    let pattern = to.part.pattern(image(from.part.position(pattern as usize)));
                    reorder.group = to.group[pattern];
                    reorder.to.push(to.ordinal[pattern]);
                    reorder.from[usize::from(to.ordinal[pattern])] = ordinal as u16;
                }
                Reorder { is_identity: reorder.to.is_sorted(), ..reorder }
            };
            from.members.iter().enumerate().map(reorder).collect()
        });
        let middle = (0..middle.patterns())
            .map(|pattern| middle.pattern(image(middle.position(pattern))) as u32)
            .collect();
        let ids = [0, 1].map(|side| {
            reorders[side]
                .iter()
                .map(|reorder| u64::from(reorder.group) << (32 + 16 * (side ^ swap)))
                .collect()
        });
        Self { swap, middle, reorders, ids }
    }

    pub fn reorder(&self, side: usize, group: u16) -> &Reorder {
        &self.reorders[side][usize::from(group)]
    }

    pub fn reorders(&self) -> impl Iterator<Item = &Reorder> {
        self.reorders.iter().flatten()
    }

    /// The id of a block's image.
    #[inline]
    pub fn id(&self, Shape { middle, groups }: Shape) -> u64 {
        self.ids[0][usize::from(groups[0])]
            | self.ids[1][usize::from(groups[1])]
            | u64::from(self.middle[middle as usize])
    }

    #[inline]
    pub fn shape(&self, shape: Shape) -> Shape {
        Shape::from_id(self.id(shape))
    }

    /// How to turn the block of `shape`, laid out with side `rows` as its rows, into its image with side
    /// `image_rows` as its rows.
    pub fn turn(&self, shape: Shape, rows: usize, image_rows: usize) -> Turn<'_> {
        let [own_rows, columns] = [rows, rows ^ 1].map(|side| self.reorder(side, shape.groups[side]));
        Turn { rows: own_rows, columns, transposed: rows ^ self.swap != image_rows }
    }
}

/// A rearrangement of one bit matrix.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub rows: &'a Reorder,
    pub columns: &'a Reorder,
    pub transposed: bool,
}

impl Turn<'_> {
    pub fn changes_nothing(self) -> bool {
        self.rows.is_identity && self.columns.is_identity && !self.transposed
    }

    /// Overwrites `target` with the rearranged source. Only rows can be reordered cheaply, so columns are
    /// reordered while they are rows, in `between`.
    pub fn write(self, target: &mut [u64], source: &[u64], between: &mut Vec<u64>) {
        let Self { rows, columns, transposed } = self;
        let (height, width) = (rows.to.len(), columns.to.len());
        if transposed {
            transpose(target, source, &rows.from, &columns.to);
        } else if columns.is_identity {
            let width = width.div_ceil(64);
            for (row, &from) in target.chunks_exact_mut(width).zip(&rows.from) {
                row.copy_from_slice(&source[usize::from(from) * width..][..width]);
            }
        } else {
            let words = words_of((width, height));
            between.resize(words.max(between.len()), 0);
            transpose(&mut between[..words], source, &rows.from, &columns.to);
            transpose(target, &between[..words], &IN_ORDER[..width], &IN_ORDER[..height]);
        }
    }

    /// The words of the result.
    pub fn image_words(self) -> usize {
        words_of(self.image_size())
    }

    /// The rows and the columns of the result.
    pub fn image_size(self) -> (usize, usize) {
        let (rows, columns) = (self.rows.to.len(), self.columns.to.len());
        if self.transposed { (columns, rows) } else { (rows, columns) }
    }
}
