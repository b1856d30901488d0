//! Sets of patterns of a few holes, with a bit for each pattern. A jump on a whole set is a mask and a shift.

use multiversion::multiversion;

use crate::board::word::ones;

/// For each of the six lowest holes, the bits of a word in which it has a peg.
const WITH_PEG: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// A change to a pattern, such as a jump: the holes that flip, and the pegs that it needs in them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Change {
    pub mask: usize,
    pub needs: usize,
}

impl Change {
    /// The bits of a word whose six lowest holes allow it.
    #[inline(always)]
    fn selected(self) -> u64 {
        let select = |hole: usize| if self.needs >> hole & 1 == 1 { WITH_PEG[hole] } else { !WITH_PEG[hole] };
        ones(self.mask as u128 % 64).map(select).fold(!0, |bits, selection| bits & selection)
    }

    /// The words whose higher holes allow it come in runs. Gives their length, and where each begins.
    #[inline(always)]
    fn runs(self, words: usize) -> (usize, impl Iterator<Item = usize>) {
        let (mask, needs) = (self.mask / 64, self.needs / 64);
        let run = 1 << (mask | words).trailing_zeros();
        let firsts = std::iter::successors(Some(0), move |first| Some(((first | mask) + run) & !mask));
        (run, firsts.take_while(move |&first| first < words).map(move |first| first | needs))
    }
}

/// Adds to `target` what the change makes of each pattern of `source`, or else of `target` itself. Says whether it grew.
/// The runs are too short to gain from AVX-512.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn spread(change: Change, source: Option<&[u64]>, target: &mut [u64]) -> bool {
    let (selected, (run, firsts)) = (change.selected(), change.runs(target.len()));
    let (turn, mut added) = (((change.needs ^ change.mask) as u32).wrapping_sub(change.needs as u32) % 64, 0);
    let mut add = |from: u64, to: &mut u64| {
        let image = (from & selected).rotate_left(turn);
        (added, *to) = (added | image & !*to, *to | image);
    };
    for from in firsts {
        let to = from ^ (change.mask / 64);
        let (from, to) = (from..from + run, to..to + run);
        if let Some(source) = source {
            source[from].iter().zip(&mut target[to]).for_each(|(from, to)| add(*from, to));
        } else if let Ok([from, to]) = target.get_disjoint_mut([from, to]) {
            from.iter().zip(to).for_each(|(from, to)| add(*from, to));
        } else {
            // It changes only the six lowest holes, so there is one run.
            target.iter_mut().for_each(|word| add(*word, word));
        }
    }
    added != 0
}

/// Removes the patterns that allow the change.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn remove_allowing(change: Change, set: &mut [u64]) {
    let (selected, (run, firsts)) = (change.selected(), change.runs(set.len()));
    firsts.for_each(|first| set[first..first + run].iter_mut().for_each(|word| *word &= !selected));
}
