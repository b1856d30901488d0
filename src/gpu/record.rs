//! What adapters have got wrong since the process began. Cards of one name share their entries.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use crate::runtime::lock;

/// An adapter's name, a kernel's, and the use of the kernel that was tested.
pub(super) type Subject = (String, &'static str, &'static str);

#[derive(Debug, Default)]
pub(crate) struct Record {
    /// The tests that have failed, each with the first difference.
    failures: Mutex<BTreeMap<Subject, String>>,
    /// The tests in which a device has been lost.
    losses: Mutex<BTreeSet<Subject>>,
    /// The adapters that have failed a check in a run, each with the failure.
    distrusted: Mutex<BTreeMap<String, String>>,
}

impl Record {
    pub(super) fn failure(&self, subject: &Subject) -> Option<String> {
        lock(&self.failures).get(subject).cloned()
    }

    /// Records a failed test, and says whether it is the kernel's first on the adapter, in any use.
    pub(super) fn add_failure(&self, subject: Subject, difference: String) -> bool {
        let is_first = self.difference(&subject.0, subject.1).is_none();
        lock(&self.failures).insert(subject, difference);
        is_first
    }

    /// Records that the device was lost in a test, and says whether it was lost in that test before.
    pub(super) fn add_loss(&self, subject: Subject) -> bool {
        !lock(&self.losses).insert(subject)
    }

    /// How a kernel has differed from its twin, in any use.
    pub fn difference(&self, adapter: &str, kernel: &str) -> Option<String> {
        let is_match = |(subject, _): &(&Subject, _)| subject.0 == adapter && subject.1 == kernel;
        lock(&self.failures).iter().find(is_match).map(|(_, difference)| difference.clone())
    }

    pub fn distrust(&self, adapter: &str, failure: &str) {
        lock(&self.distrusted).entry(adapter.into()).or_insert_with(|| failure.into());
    }

    /// The check that an adapter has failed, if it has failed one.
    pub fn failed_check(&self, adapter: &str) -> Option<String> {
        lock(&self.distrusted).get(adapter).cloned()
    }

    pub fn distrusted(&self) -> BTreeMap<String, String> {
        lock(&self.distrusted).clone()
    }
}
