//! The expansion's tables, which are uploaded once a run. The twin of shaders/hash/region.wgsl.

use super::format::{Format, WORD_BITS};
use crate::board::word::{Word, low_bits};
use crate::enumerate::hash::Layout;
use crate::enumerate::hash::layout::{Feed, Rule};
use crate::enumerate::hash::perfect::{LOW, PerfectHash};
use crate::enumerate::walk::direction::Direction;
use crate::error::Result;
use crate::gpu::{Buffer, Stream};

/// What makes a level's positions from another's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Jump(Direction),
    Nothing,
    Complement,
}

impl Change {
    /// The prefixes of the shards that `sources` lead to, in order.
    pub fn targets<W: Word>(self, layout: &Layout<W>, sources: &[u64]) -> Vec<u64> {
        let mut targets = match self {
            Self::Jump(direction) => return layout.targets(sources, direction),
            Self::Nothing => sources.to_vec(),
            Self::Complement => sources.iter().map(|&source| layout.complement_feed(source).source).collect(),
        };
        targets.sort_unstable();
        targets
    }

    /// The ways into a shard. Their jumps are numbered as the rules in [`Tables`] are.
    pub fn feeds<W: Word>(self, layout: &Layout<W>, target: u64) -> Vec<Feed> {
        match self {
            Self::Nothing => vec![Feed { source: target, jump: 0, symmetry: 0 }],
            Self::Complement => vec![Feed { jump: 1, ..layout.complement_feed(target) }],
            Self::Jump(direction) => {
                let first = 2 + usize::from(direction == Direction::Backward) * layout.rules(direction).len();
                layout
                    .feeds(target, direction)
                    .into_iter()
                    .map(|feed| Feed { jump: first + feed.jump, ..feed })
                    .collect()
            }
        }
    }
}

pub(super) struct Tables {
    pub buffer: Buffer,
    pub format: Format,
    /// Where the rules begin.
    pub rules: u32,
    /// If keys can be placed by ordinal, where the first ordinals of each group are.
    ordinals: Option<(PerfectHash, Vec<u32>)>,
}

impl Tables {
    pub fn new<W: Word>(stream: &mut Stream, layout: &Layout<W>, format: Format) -> Result<Self> {
        let mut words = vec![0; LOW];
        for symmetry in layout.symmetries.iter().filter(|_| format.on_device) {
            for (byte, value) in
                (0..4 * format.key_words as u32).flat_map(|byte| (0..256u32).map(move |value| (byte, value)))
            {
                let word = u128::from(value << (byte % 4 * 8)) & low_bits(WORD_BITS as usize);
                let image = symmetry.apply(W::narrow(word << (byte / 4 * WORD_BITS)));
                words.extend(&format.words(image)[..format.key_words]);
            }
        }
        let rules = words.len() as u32;
        let jumps = [Direction::Forward, Direction::Backward]
            .into_iter()
            .flat_map(|direction| layout.rules(direction));
        let jumps = jumps.map(|&Rule { needs, mask }| [mask, needs, mask]);
        for key in [[W::ZERO; 3], [W::ZERO, W::ZERO, !W::ZERO]].into_iter().chain(jumps).flatten() {
            words.extend(&format.words(key)[..format.key_words]);
        }
        // The first ordinals take up to 1.4 MiB. A card that cannot spare that probes.
        let ordinals = PerfectHash::new(layout)
            .filter(|ordinals| format.on_device && 4 * ordinals.table_words() <= stream.room());
        let ordinals = ordinals.map(|ordinals| {
            words[..LOW].copy_from_slice(ordinals.low_ordinals());
            let append = |firsts: &[u32]| {
                words.extend(firsts);
                (words.len() - firsts.len()) as u32
            };
            let places = ordinals.first_ordinals().map(append).collect();
            (ordinals, places)
        });
        Ok(Self { buffer: stream.tables(&[&words])?, format, rules, ordinals })
    }

    /// The suffixes of a shard's keys in order of ordinal, if they can be placed so.
    pub fn suffixes(&self, prefix: u64, pegs: usize) -> Option<&[u32]> {
        let (ordinals, _) = self.ordinals.as_ref()?;
        ordinals.group(prefix, pegs).map(|group| ordinals.suffixes(group))
    }

    /// Where the first ordinals of a shard's keys are, and how many ordinals there are, if they can be placed so.
    pub fn ordinals(&self, prefix: u64, pegs: usize) -> Option<(u32, usize)> {
        let (ordinals, places) = self.ordinals.as_ref()?;
        ordinals
            .group(prefix, pegs)
            .map(|group| (places[group.number()], group.size()))
            .filter(|(_, size)| *size > 0)
    }
}
