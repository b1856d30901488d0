//! Tests the kernels that a job needs, and so decides how much of the hash method a card can do.

use std::sync::Arc;

use super::fixture::Fixture;
use super::format::Format;
use super::kernels::{AUDIT, EXPAND, JOIN, MARK, MARK_IN_BITMAP, PACK, SIFT, TALLY, UNIQUE};
use super::tables::Tables;
use super::twins;
use crate::board::word::Word;
use crate::enumerate::bitmap::TestLevel;
use crate::enumerate::hash::Layout;
use crate::enumerate::walk::enumerator::Workload;
use crate::error::Result;
use crate::gpu::twin::Verdict;
use crate::gpu::{Constants, Kernel, Stream};
use crate::runtime::Canonicalize;

/// What is asked of the card.
#[derive(Clone, Copy)]
pub(in crate::enumerate::hash) struct Job<'a, W> {
    pub layout: &'a Layout<W>,
    pub workload: Workload,
    pub canonicalize: Canonicalize,
    /// Whether the card is to check and tally the levels too. Otherwise it only expands them.
    pub checks: bool,
    /// A level of the bitmap method's, if the walk is over its winning set.
    pub bitmap: Option<&'a TestLevel>,
}

/// A kernel, a use of it that can fail by itself, and the test of that.
type Test<'a, W> = (&'static Kernel, &'static str, Box<dyn Fn(&mut Stream, &Fixture<W>) -> Verdict + 'a>);

impl<'a, W: Word> Job<'a, W> {
    fn format(self) -> Format {
        Format::new(self.layout, self.canonicalize)
    }

    fn tests(self) -> Vec<Test<'a, W>> {
        let (Workload { within, fingerprint, pagodas, .. }, checks) = (self.workload, self.checks);
        let mut tests: Vec<Test<W>> = vec![
            (&EXPAND, if self.format().on_device { "canonicalizing" } else { "" }, Box::new(twins::expand)),
            (&SIFT, "", Box::new(|stream, fixture| twins::sift(stream, fixture, false))),
            (&PACK, "", Box::new(twins::pack)),
        ];
        if checks {
            tests.push((&TALLY, "", Box::new(|stream, fixture| twins::tally(stream, fixture, false))));
            tests.push((&UNIQUE, "", Box::new(twins::unique)));
        }
        if checks && fingerprint {
            tests.push((
                &TALLY,
                "fingerprinting",
                Box::new(|stream, fixture| twins::tally(stream, fixture, true)),
            ));
        }
        if checks && (within || pagodas) {
            tests.push((&SIFT, "filtering", Box::new(|stream, fixture| twins::sift(stream, fixture, true))));
            tests.push((&AUDIT, "", Box::new(twins::audit)));
        }
        if checks && within {
            tests.push((&MARK, "", Box::new(twins::mark)));
        }
        if let Some(level) = self.bitmap.filter(|_| checks) {
            tests.push((
                &MARK_IN_BITMAP,
                "",
                Box::new(|stream, fixture| twins::mark_in_bitmap(stream, fixture, level)),
            ));
            tests.push((&JOIN, "", Box::new(twins::join)));
        }
        tests
    }

    /// What the tests will need compiled.
    fn kernels(self) -> Vec<(&'static Kernel, Constants)> {
        let format = self.format();
        let constants = |kernel: &Kernel, role: &str| match kernel.name {
            name if name == EXPAND.name => format.expansion(false),
            name if name == TALLY.name => format.tally(!role.is_empty()),
            _ => vec![format.constant()],
        };
        let perfect = (format.on_device && format.key_words == 1).then(|| (&EXPAND, format.expansion(true)));
        self.tests()
            .into_iter()
            .map(|(kernel, role, _)| (kernel, constants(kernel, role)))
            .chain(perfect)
            .collect()
    }

    /// The set-up, if all the kernels pass. `compiled` is called when their tests begin.
    pub fn set_up(self, stream: &mut Stream, compiled: impl FnOnce()) -> Result<Option<SetUp>> {
        stream.compile_beside(&self.kernels(), || ());
        compiled();
        let tables = Arc::new(Tables::new(stream, self.layout, self.format())?);
        let (fixture, mut all_pass) = (Fixture::new(self.layout, &tables), true);
        for (kernel, role, test) in self.tests() {
            all_pass &= stream.passes(kernel, role, |stream| test(stream, &fixture))?;
        }
        Ok(all_pass.then(|| SetUp { tables: tables.clone(), checks: self.checks }))
    }
}

/// What the method has set up on a device.
pub(in crate::enumerate::hash) struct SetUp {
    pub(super) tables: Arc<Tables>,
    /// Whether the card checks and tallies the levels too.
    pub checks: bool,
}
