//! Pagoda filters, as they act on a line. They choose among a cell's jumps, so a child that they rule out is never made.

use super::lines::{Lines, Rules};
use crate::board::word::ones;
use crate::enumerate::walk::direction::Direction;
use crate::invariant::filter::{MAX_FILTERS, PagodaFilter};

/// Filters that the cut's symmetries map among themselves, so that both of a position's lines judge it alike.
pub(super) struct Pagodas {
    pub filters: Vec<PagodaFilter>,
    /// For each side, and each of its sets of jumps in order, a scale for each filter.
    scales: [Vec<Vec<Scale>>; 2],
}

/// One filter, for up to 64 jumps.
struct Scale {
    /// The weight of each byte of a cell.
    by_byte: [[i16; 256]; 4],
    /// A bit for each jump that loses less than so much weight.
    losing_less: Vec<u64>,
}

fn weigh(filter: &PagodaFilter, position: u64) -> i16 {
    ones(position.into()).map(|hole| filter.weights[hole]).sum()
}

impl Pagodas {
    /// Takes the first filters with their images, up to [`MAX_FILTERS`]. No jump in that direction raises their totals.
    pub fn new(lines: &Lines, best_first: &[PagodaFilter], direction: Direction) -> Self {
        let mut filters = Vec::new();
        for filter in best_first {
            let before = filters.len();
            for image in lines.space.cut.symmetries.iter().map(|symmetry| filter.image(symmetry)) {
                filters.extend((!filters.contains(&image)).then_some(image));
            }
            filters.truncate(if filters.len() > MAX_FILTERS { before } else { MAX_FILTERS });
        }
        let scales = lines.sides.each_ref().map(|side| {
            let scale = |rules: &Rules, filter: &PagodaFilter| {
                let weight = |cell: u32| weigh(filter, side.from_cell.apply(cell.into()));
                let losses = Vec::from_iter(
                    rules.jumps.iter().map(|&[holes, needs]| weight(needs) - weight(holes ^ needs)),
                );
                let losing_less =
                    |limit: i16| losses.iter().rfold(0, |bits, &loss| bits << 1 | u64::from(loss < limit));
                Scale {
                    by_byte: std::array::from_fn(|byte| {
                        std::array::from_fn(|value| weight((value as u32) << (8 * byte)))
                    }),
                    losing_less: (0..=losses.iter().fold(0, |most, &loss| most.max(loss)) + 1)
                        .map(losing_less)
                        .collect(),
                }
            };
            let sets = side.rules(direction).iter().flatten();
            sets.map(|rules| filters.iter().map(|filter| scale(rules, filter)).collect()).collect()
        });
        Self { filters, scales }
    }

    /// How much heavier than each floor the pegs that a line shares are.
    pub fn spare(&self, shared: u64) -> [i16; MAX_FILTERS] {
        std::array::from_fn(|at| {
            self.filters.get(at).map_or(0, |filter| weigh(filter, shared) - filter.floor)
        })
    }

    /// A bit for each jump of a set after which a cell is still heavy enough.
    #[inline(always)]
    pub fn wanted<'a>(
        &'a self,
        side: usize,
        set: usize,
        spare: &'a [i16; MAX_FILTERS],
    ) -> impl Fn(u32) -> u64 {
        let scales = &self.scales[side][set][..];
        move |cell: u32| {
            let mut wanted = u64::MAX;
            for (Scale { by_byte, losing_less }, &spare) in scales.iter().zip(spare) {
                let weight = |byte: usize| by_byte[byte][usize::from((cell >> (8 * byte)) as u8)];
                let slack = spare + weight(0) + weight(1) + weight(2) + weight(3);
                wanted &= losing_less[((slack + 1).max(0) as usize).min(losing_less.len() - 1)];
            }
            wanted
        }
    }
}
