//! A symmetry, or taking complements, as it acts on blocks: it renames them and reorders their rows and columns.

use std::sync::LazyLock;

use super::side::{Part, Side};
use crate::enumerate::bitmap::block::{Shape, words_of};
use crate::enumerate::bitmap::kernels::transpose::transpose;
use crate::runtime::parallel::prelude::*;

/// The rows of any block, left as they are.
static IN_ORDER: LazyLock<Vec<u16>> = LazyLock::new(|| (0..=u16::MAX).collect());

/// What a transform does to one group of one side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reorder {
    /// Names its lists in [`Ordinals`], on the host and on a GPU: by its transform, its side and its group.
    pub number: u16,
    /// The group that it becomes.
    pub group: u16,
    size: u16,
    is_identity: bool,
}

/// For every reorder, the ordinal that each ordinal becomes. A GPU has the lists just as they lie here.
pub(crate) struct Ordinals {
    /// Two ordinals to a word. Each list is padded to a multiple of four, which a kernel reads at once.
    pub words: Vec<u32>,
    /// For each reorder: the first word of its list and of its inverse's, its size, and the group that it becomes.
    pub lists: Vec<[u32; 4]>,
}

impl Ordinals {
    #[inline]
    pub fn to(&self, number: u16) -> &[u16] {
        self.list(number, 0)
    }

    /// The ordinal that each ordinal comes from.
    #[inline]
    pub fn from(&self, number: u16) -> &[u16] {
        self.list(number, 1)
    }

    #[inline]
    fn list(&self, number: u16, which: usize) -> &[u16] {
        let list = self.lists[usize::from(number)];
        &bytemuck::cast_slice(&self.words)[2 * list[which] as usize..][..list[2] as usize]
    }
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

/// Takes positions to positions, hole by hole, and the middle to itself.
pub(crate) type Map<'a> = &'a (dyn Fn(u64) -> u64 + Sync);

/// The words of a list of so many ordinals.
fn list_words(size: usize) -> usize {
    2 * size.div_ceil(4)
}

/// A transform for each map, and the lists of them all. The inverse of each map is among them.
pub(crate) fn transforms(sides: &[Side; 2], middle: &Part, maps: &[Map]) -> (Vec<Transform>, Ordinals) {
    let groups = Side::most_groups(sides);
    let sizes =
        Vec::from_iter(sides.iter().flat_map(|side| (0..groups as u16).map(|group| side.size(group))));
    let (mut firsts, mut stride) = (Vec::new(), 0);
    for &size in &sizes {
        firsts.push(stride);
        stride += list_words(size);
    }
    let mut words = vec![0; maps.len() * stride];
    let new = |(number, (map, words)): (usize, (&Map, &mut [u32]))| {
        Transform::new(number, sides, middle, map, words)
    };
    let all: Vec<Transform> =
        maps.par_iter().zip(words.par_chunks_mut(stride)).enumerate().map(new).collect();

    let holes = sides[0].part.holes | sides[1].part.holes | middle.holes;
    let undoes = |a: Map, b: Map| (0..64).all(|hole| b(a(holes & 1 << hole)) == holes & 1 << hole);
    let mut lists = vec![[0; 4]; maps.len() * sizes.len()];
    for (number, transform) in all.iter().enumerate() {
        let inverse = (0..maps.len()).find(|&other| undoes(maps[number], maps[other])).unwrap_or(number);
        for (side, reorders) in transform.reorders.iter().enumerate() {
            for (group, reorder) in reorders.iter().enumerate() {
                let image = (side ^ transform.swap) * groups + usize::from(reorder.group);
                let (to, from) =
                    (number * stride + firsts[side * groups + group], inverse * stride + firsts[image]);
                lists[usize::from(reorder.number)] =
                    [to as u32, from as u32, reorder.size.into(), reorder.group.into()];
            }
        }
    }
    (all, Ordinals { words, lists })
}

impl Transform {
    /// Writes the transform's lists of ordinals to `words`. `number` is its index among the transforms.
    fn new(number: usize, sides: &[Side; 2], middle: &Part, map: Map, mut words: &mut [u32]) -> Self {
        let moved = |side: usize| map(sides[side].part.holes) ^ map(0);
        let swap = usize::from(moved(0) != sides[0].part.holes);
        let reorders: [Vec<Reorder>; 2] = [0, 1].map(|side| {
            let (from, to) = (&sides[side], &sides[side ^ swap]);
            // A side has at most twenty holes, and each half of them changes the image by itself.
            let image =
                |pattern: usize| to.part.pattern(map(from.part.position(pattern % from.part.patterns())));
            let low: [u32; 1024] = std::array::from_fn(|low| image(low) as u32);
            let high: [u32; 1024] = std::array::from_fn(|high| (image(high << 10) ^ image(0)) as u32);
            let image =
                |pattern: u32| (low[pattern as usize % 1024] ^ high[pattern as usize / 1024 % 1024]) as usize;
            let reorder = |(group, members): (usize, &Vec<u32>)| {
                let list_room = words.split_off_mut(..list_words(members.len())).unwrap_or_default();
                let list: &mut [u16] = &mut bytemuck::cast_slice_mut(list_room)[..members.len()];
                list.iter_mut()
                    .zip(members)
                    .for_each(|(ordinal, &pattern)| *ordinal = to.ordinal[image(pattern)]);
                Reorder {
                    number: ((2 * number + side) * Side::most_groups(sides) + group) as u16,
                    group: members.first().map_or(0, |&pattern| to.group[image(pattern)]),
                    size: members.len() as u16,
                    is_identity: list.is_sorted(),
                }
            };
            from.members.iter().enumerate().map(reorder).collect()
        });
        let middle = (0..middle.patterns())
            .map(|pattern| middle.pattern(map(middle.position(pattern))) as u32)
            .collect();
        let ids = [0, 1].map(|side| {
            reorders[side]
                .iter()
                .map(|reorder| u64::from(reorder.group) << (32 + 16 * (side ^ swap)))
                .collect()
        });
        Self { swap, middle, reorders, ids }
    }

    #[inline]
    pub fn reorder(&self, side: usize, group: u16) -> Reorder {
        self.reorders[side][usize::from(group)]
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
    #[inline]
    pub fn turn(&self, shape: Shape, rows: usize, image_rows: usize) -> Turn {
        let (of_rows, of_columns) =
            (self.reorder(rows, shape.groups[rows]), self.reorder(rows ^ 1, shape.groups[rows ^ 1]));
        let transposed = rows ^ self.swap != image_rows;
        Turn {
            rows: of_rows.number,
            columns: of_columns.number,
            size: [of_rows.size, of_columns.size],
            transposed,
            keeps_columns: of_columns.is_identity && !transposed,
            changes_nothing: of_rows.is_identity && of_columns.is_identity && !transposed,
        }
    }
}

/// A rearrangement of one bit matrix.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// The numbers of the reorders of its rows and of its columns, and how many of each it has.
    pub rows: u16,
    pub columns: u16,
    size: [u16; 2],
    pub transposed: bool,
    keeps_columns: bool,
    pub changes_nothing: bool,
}

impl Turn {
    /// The turn that transposes, with the reorders of those numbers.
    pub fn transposing(ordinals: &Ordinals, rows: u16, columns: u16) -> Self {
        let size = [rows, columns].map(|number| ordinals.to(number).len() as u16);
        Self { rows, columns, size, transposed: true, keeps_columns: false, changes_nothing: false }
    }

    /// Overwrites `target` with the rearranged source. Only rows can be reordered cheaply, so columns are
    /// reordered while they are rows, in `between`.
    pub fn write(self, ordinals: &Ordinals, target: &mut [u64], source: &[u64], between: &mut Vec<u64>) {
        let (rows, columns, (height, width)) =
            (ordinals.from(self.rows), ordinals.to(self.columns), self.size());
        if self.transposed {
            transpose(target, source, rows, columns);
        } else if self.keeps_columns {
            let width = width.div_ceil(64);
            for (row, &from) in target.chunks_exact_mut(width).zip(rows) {
                row.copy_from_slice(&source[usize::from(from) * width..][..width]);
            }
        } else {
            let words = words_of((width, height));
            between.resize(words.max(between.len()), 0);
            transpose(&mut between[..words], source, rows, columns);
            transpose(target, &between[..words], &IN_ORDER[..width], &IN_ORDER[..height]);
        }
    }

    /// The rows and the columns of the source.
    #[inline]
    pub fn size(self) -> (usize, usize) {
        (self.size[0].into(), self.size[1].into())
    }

    /// The words of the result.
    #[inline]
    pub fn image_words(self) -> usize {
        words_of(self.image_size())
    }

    /// The rows and the columns of the result.
    #[inline]
    pub fn image_size(self) -> (usize, usize) {
        let (rows, columns) = self.size();
        if self.transposed { (columns, rows) } else { (rows, columns) }
    }
}
