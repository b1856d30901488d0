//! No kernel works on a level before it has given its twin's answers on made-up data, on this device.

use super::Stream;
use super::transfers::CHECKSUM;
use crate::error::{Error, Result};
use crate::gpu::Kernel;
use crate::gpu::twin::{Failure, Verdict, same_lists};

impl Stream {
    /// Whether a kernel passes a test. `role` tells apart the uses of a kernel that can fail by themselves.
    ///
    /// A test that has failed on this adapter is not given again. Nor is one in which the device was lost twice.
    pub fn passes(
        &mut self,
        kernel: &'static Kernel,
        role: &'static str,
        test: impl FnOnce(&mut Self) -> Verdict,
    ) -> Result<bool> {
        let (record, adapter) = (self.tuning.record(), &self.queue.link.adapter.info.name);
        let subject = (adapter.clone(), kernel.name, role);
        if let Some(difference) = record.failure(&subject) {
            self.queue.usage.failed.entry(kernel.name).or_insert(difference);
            return Ok(false);
        }
        self.is_testing = true;
        let (difference, outcome) = match test(self) {
            Ok(()) => (None, Ok(true)),
            Err(Failure::Differs(difference)) => (Some(difference), Ok(false)),
            Err(Failure::Error(error)) => {
                let is_lost_again = self.is_lost() && record.add_loss(subject.clone());
                (self.queue.link.failure().filter(|_| is_lost_again), Err(error))
            }
        };
        self.is_testing = outcome.is_err();
        self.passed.extend(matches!(outcome, Ok(true)).then_some(kernel.name));
        if let Some(difference) = difference {
            let note =
                format!("{} fails its test on {adapter} ({difference}), so it is not used", kernel.name);
            if record.add_failure(subject, difference.clone()) {
                self.progress.iter().for_each(|progress| progress.note(&note));
            }
            self.queue.usage.failed.entry(kernel.name).or_insert(difference);
        }
        outcome
    }

    /// Tests the kernel that every read-back needs.
    pub fn checksum_passes(&mut self) -> Result<bool> {
        self.passes(&CHECKSUM, "", |stream| {
            let mut random = fastrand::Rng::with_seed(0);
            let words = Vec::from_iter((0..CHECKSUM.elements_per_workgroup + 99).map(|_| random.u32(..)));
            let buffer = stream.upload(&words)?;
            let pending = stream.read(&buffer, 3..words.len())?;
            match stream.receive(pending, |found| Ok(same_lists("words", found, &words[3..]))) {
                Err(Error::Check(difference)) => Err(Failure::Differs(difference.cause().into())),
                verdict => verdict?,
            }
        })
    }

    /// Lets the other kernels be tested though the checksum's has failed. No level may be read afterwards.
    pub fn do_without_checksums(&mut self) {
        self.takes_checksums = false;
    }

    /// Whether the adapter has failed no check in a run. If it has, samples no longer vouch for its work.
    pub fn is_trusted(&self) -> bool {
        self.tuning.record().failed_check(&self.queue.link.adapter.info.name).is_none()
    }

    /// The error for a method that the adapter's failures leave no way to run. It has no remedy yet, since
    /// the run may find one.
    pub fn no_route(&self, method: &str) -> Error {
        let adapter = &self.queue.link.adapter.info.name;
        let failures =
            self.queue.usage.failed.iter().map(|(name, how)| format!("{name} fails its test ({how})"));
        let check =
            self.tuning.record().failed_check(adapter).map(|how| format!("it has failed a check ({how})"));
        let causes = Vec::from_iter(check.into_iter().chain(failures)).join(", and ");
        Error::gpu(format!("{adapter} cannot run the {method} method: {causes}"))
    }

    /// Whether the device is gone, or has hung or refused memory that was needed.
    pub fn is_lost(&self) -> bool {
        self.queue.link.failure().is_some()
    }

    /// Whether the device was lost during a kernel's test.
    pub fn is_lost_in_test(&self) -> bool {
        self.is_lost() && self.is_testing
    }
}
