//! How much of a card's memory a run takes by default.

/// A software adapter has no bus to save, so keeping much on it gains nothing.
pub(super) const SOFTWARE_SHARE: u64 = 512 << 20;
/// What a card is taken to have free where its driver cannot be asked.
const ASSUMED_BYTES: u64 = 2 << 30;
/// No run can work in nothing, and a driver whose card is full can often still find this much.
const LEAST_SHARE: u64 = 16 << 20;

/// What a driver says of its card's memory at one moment, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub total: u64,
    /// What this process may hold, given what others hold.
    pub budget: u64,
    /// What this process holds, which may be over its budget.
    pub usage: u64,
}

/// Three quarters of what is free. The rest is for the driver, and for other programs to grow into.
pub(super) fn share(memory: Option<Memory>) -> u64 {
    let free = |memory: Memory| memory.budget.min(memory.total).saturating_sub(memory.usage);
    (memory.map_or(ASSUMED_BYTES, free) / 4 * 3).max(LEAST_SHARE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_mib(total: u64, budget: u64, usage: u64) -> u64 {
        share(Some(Memory { total: total << 20, budget: budget << 20, usage: usage << 20 })) >> 20
    }

    #[test]
    fn a_run_takes_three_quarters_of_what_is_free() {
        assert_eq!(share_mib(8000, 8000, 0), 6000);
        assert_eq!(share_mib(8000, 3000, 1000), 1500);
        assert_eq!(share_mib(8000, 9000, 0), 6000);
        assert_eq!(share(None) >> 20, 1536);
    }

    #[test]
    fn a_full_card_gives_a_small_share() {
        assert_eq!([share_mib(8000, 40, 0), share_mib(8000, 0, 0), share_mib(8000, 100, 900)], [30, 16, 16]);
    }
}
