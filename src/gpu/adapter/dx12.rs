//! What DirectX 12 says of a card.

use windows::Win32::Graphics::Dxgi::{DXGI_MEMORY_SEGMENT_GROUP_LOCAL, DXGI_QUERY_VIDEO_MEMORY_INFO};

use super::memory::Memory;

pub(super) fn memory(adapter: &wgpu::Adapter) -> Option<Memory> {
    let mut local = DXGI_QUERY_VIDEO_MEMORY_INFO::default();
    // SAFETY: the handle is used for two queries while the adapter is borrowed, and nothing is destroyed.
    let description = unsafe {
        let dx12 = adapter.as_hal::<wgpu::hal::api::Dx12>()?;
        dx12.as_raw().QueryVideoMemoryInfo(0, DXGI_MEMORY_SEGMENT_GROUP_LOCAL, &mut local).ok()?;
        dx12.as_raw().GetDesc2().ok()?
    };
    // An integrated adapter's local memory includes what it borrows from the host.
    let discrete = adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu;
    let borrowed = if discrete { 0 } else { description.SharedSystemMemory as u64 };
    let total = description.DedicatedVideoMemory as u64 + borrowed;
    Some(Memory { total, budget: local.Budget, usage: local.CurrentUsage })
}
