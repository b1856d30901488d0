//! Divides the device's memory, and the share of the host's that a GPU takes.

use super::{Adapter, link};
use crate::error::{Error, Remedy, Result, Setting};
use crate::units::{size, size_option};

/// The host memory of a driver and its shader compiler. Lavapipe, which loads LLVM, takes 95 MiB.
const DRIVER_BYTES: u64 = 104 << 20;
/// The least host memory beside the driver. Under half of it goes to the GPU.
const LEAST_ROOM: u64 = 24 << 20;
/// A *piece* is the largest buffer. The device's memory holds at least this many.
const PIECES: u64 = 8;
/// The pieces set aside on the device: two to work in, and one for what leaves the card.
const DEVICE_PIECES: u64 = 3;
/// The transfers set aside on the device: one for what comes in, and one for the lists of jobs.
const DEVICE_TRANSFERS: u64 = 2;
/// The transfers set aside on the host: two on their way back, one being packed and one on its way out.
const HOST_TRANSFERS: u64 = 4;
const LEAST_PIECE: u64 = 128 << 10;
/// The kernels number a buffer's words, and the jobs add flags to such numbers, in 32 bits.
const MOST_PIECE: u64 = 1 << 30;
/// This takes some ten milliseconds to cross the bus, which dwarfs the cost of a submission.
const CARD_TRANSFER: u64 = 256 << 20;
const SOFTWARE_TRANSFER: u64 = 64 << 20;

/// How much memory a run's GPU work may take, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The largest buffer, and the most that crosses the bus at once.
    pub piece: u64,
    pub transfer: u64,
    /// What may stay on the device from one level to the next.
    pub resident: u64,
    /// All that counts against the host's memory.
    pub host: u64,
}

impl Limits {
    /// The least `room` of which [`Self::new`] leaves so many bytes to the levels.
    pub fn least_host(levels: u64) -> u64 {
        DRIVER_BYTES + LEAST_ROOM.max(2 * levels)
    }

    /// `device` is the limit that the user gave, `sharing` the processes on this adapter, and `room` the host
    /// memory to be divided between the GPU and the levels.
    pub fn new(adapter: &Adapter, device: Option<u64>, sharing: usize, room: u64) -> Result<Self> {
        let least = Self::device_for(LEAST_PIECE);
        if let Some(device) = device.filter(|&device| device < least) {
            return Err(Error::cannot_fit(format!(
                "{} of device memory is too little to work in",
                size(device as f64)
            ))
            .or(Remedy::RaiseTo(Setting::GpuMemory, size_option(least))));
        }
        // Buffers left by earlier runs would count as memory that is not free.
        link::free_leftovers();
        let (room, shared) = (room.saturating_sub(DRIVER_BYTES), adapter.shares_host_memory());
        let device = device.unwrap_or_else(|| (adapter.safe_share() / sharing as u64).max(least));
        let device = device.min(if shared { room / 3 } else { adapter.memory.unwrap_or(u64::MAX) });
        let piece = MOST_PIECE.min(adapter.binding).min(device / PIECES) / 256 * 256;
        let most = if adapter.is_software() { SOFTWARE_TRANSFER } else { CARD_TRANSFER };
        let transfer = most.min(piece).min(room / 16) / 256 * 256;
        Ok(Self {
            piece,
            transfer,
            resident: device - DEVICE_PIECES * piece - DEVICE_TRANSFERS * transfer,
            host: DRIVER_BYTES + HOST_TRANSFERS * transfer + if shared { device } else { 0 },
        })
    }

    /// The least device memory that allows transfers of so many bytes.
    pub(super) fn device_for(transfer: u64) -> u64 {
        PIECES * transfer.next_multiple_of(256)
    }

    /// All of the device's memory that may be taken.
    pub(super) fn device(self) -> u64 {
        self.resident + DEVICE_PIECES * self.piece + DEVICE_TRANSFERS * self.transfer
    }

    /// These limits with no buffer larger than about `piece`. Smaller buffers are fractions of it, and must be whole words.
    pub(super) fn in_pieces(self, piece: u64) -> Self {
        let piece = piece.next_multiple_of(256);
        Self { piece, transfer: self.transfer.min(piece), ..self }
    }

    /// The limits for a second try. The card may have less free than it seemed to.
    pub(super) fn reduced(self) -> Self {
        Self { resident: self.resident / 2, ..self.in_pieces((self.piece / 2).max(self.transfer)) }
    }
}

#[test]
fn buffers_stay_aligned_however_often_the_limits_are_lowered() {
    let limits = Limits { piece: 1 << 20, transfer: 1 << 16, resident: 0, host: 0 };
    let Limits { piece, transfer, .. } = limits.in_pieces(22_840).reduced();
    assert_eq!((piece, transfer), (23_040, 23_040));
}
