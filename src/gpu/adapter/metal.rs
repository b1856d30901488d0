//! What Metal says of a card.

use objc2_metal::MTLDevice;

use super::memory::Memory;

pub(super) fn memory(adapter: &wgpu::Adapter) -> Option<Memory> {
    // SAFETY: the device is used for two queries while the adapter is borrowed, and nothing is destroyed.
    let metal = unsafe { adapter.as_hal::<wgpu::hal::api::Metal>() }?;
    let device = metal.raw_device();
    // Metal gives no total, and the working set is the nearest thing to one.
    let budget = device.recommendedMaxWorkingSetSize();
    Some(Memory { total: budget, budget, usage: device.currentAllocatedSize() as u64 })
}
