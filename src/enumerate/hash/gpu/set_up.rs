//! Tests the kernels that a job needs, and so decides how much of the hash method a card can do.

use std::sync::Arc;

use super::format::Format;
use super::kernels::{AUDIT, EXPAND, JOIN, MARK, MARK_IN_BITMAP, PACK, SIFT, TALLY, UNIQUE};
use super::made_up::Maker;
use super::tables::Tables;
use super::twins;
use crate::board::word::Word;
use crate::enumerate::bitmap::MadeUp;
use crate::enumerate::hash::Layout;
use crate::enumerate::walk::enumerator::Duties;
use crate::error::Result;
use crate::gpu::twin::Verdict;
use crate::gpu::{Constants, Kernel, Stream};
use crate::runtime::Canonicalize;

/// What is asked of the card.
#[derive(Clone, Copy)]
pub(in crate::enumerate::hash) struct Job<'a, W> {
    pub layout: &'a Layout<W>,
    pub duties: Duties,
    pub canonicalize: Canonicalize,
    /// Whether the card is to check and tally the levels too. Otherwise it only expands them.
    pub examines: bool,
    /// A level of the bitmap method's, if the walk is over its winning set.
    pub bitmap: Option<&'a MadeUp>,
}

/// A kernel, a use of it that can fail by itself, and the test of that.
type Test<'a, W> = (&'static Kernel, &'static str, Box<dyn Fn(&mut Stream, &Maker<W>) -> Verdict + 'a>);

impl<'a, W: Word> Job<'a, W> {
    fn format(self) -> Format {
        Format::new(self.layout, self.canonicalize)
    }

    fn tests(self) -> Vec<Test<'a, W>> {
        let (Duties { within, fingerprint, pagodas, .. }, examines) = (self.duties, self.examines);
        let mut tests: Vec<Test<W>> = vec![
            (&EXPAND, if self.format().on_device { "canonicalizing" } else { "" }, Box::new(twins::expand)),
            (&SIFT, "", Box::new(|stream, maker| twins::sift(stream, maker, false))),
            (&PACK, "", Box::new(twins::pack)),
        ];
        if examines {
            tests.push((&TALLY, "", Box::new(|stream, maker| twins::tally(stream, maker, false))));
            tests.push((&UNIQUE, "", Box::new(twins::unique)));
        }
        if examines && fingerprint {
            tests.push((
                &TALLY,
                "fingerprinting",
                Box::new(|stream, maker| twins::tally(stream, maker, true)),
            ));
        }
        if examines && (within || pagodas) {
            tests.push((&SIFT, "filtering", Box::new(|stream, maker| twins::sift(stream, maker, true))));
            tests.push((&AUDIT, "", Box::new(twins::audit)));
        }
        if examines && within {
            tests.push((&MARK, "", Box::new(twins::mark)));
        }
        if let Some(level) = self.bitmap.filter(|_| examines) {
            tests.push((
                &MARK_IN_BITMAP,
                "",
                Box::new(|stream, maker| twins::mark_in_bitmap(stream, maker, level)),
            ));
            tests.push((&JOIN, "", Box::new(twins::join)));
        }
        tests
    }

    /// What the tests will need compiled.
    fn kernels(self) -> Vec<(&'static Kernel, Constants)> {
        let format = self.format();
        let constants = |kernel: &Kernel, duty: &str| match kernel.name {
            name if name == EXPAND.name => format.expansion(false),
            name if name == TALLY.name => format.tally(!duty.is_empty()),
            _ => vec![format.constant()],
        };
        let perfect = (format.on_device && format.key_words == 1).then(|| (&EXPAND, format.expansion(true)));
        self.tests()
            .into_iter()
            .map(|(kernel, duty, _)| (kernel, constants(kernel, duty)))
            .chain(perfect)
            .collect()
    }

    /// The set-up, if all the kernels pass. `compiled` is called when their tests begin.
    pub fn set_up(self, stream: &mut Stream, compiled: impl FnOnce()) -> Result<Option<SetUp>> {
        stream.compile_beside(&self.kernels(), || ());
        compiled();
        let tables = Arc::new(Tables::new(stream, self.layout, self.format())?);
        let (maker, mut all_pass) = (Maker::new(self.layout, &tables), true);
        for (kernel, duty, test) in self.tests() {
            all_pass &= stream.passes(kernel, duty, |stream| test(stream, &maker))?;
        }
        Ok(all_pass.then(|| SetUp { tables: tables.clone(), examines: self.examines }))
    }
}

/// What the method has set up on a device.
pub(in crate::enumerate::hash) struct SetUp {
    pub(super) tables: Arc<Tables>,
    /// Whether the card checks and tallies the levels too.
    pub examines: bool,
}
