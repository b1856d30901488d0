//! What Vulkan says of a card.

use ash::{ext, vk};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::Adapter;

use super::grant::{AMD, Card};
use super::memory::Memory;

/// Whether the queries that take extension structures may be called.
fn has_version_1_1(vulkan: &Adapter) -> bool {
    let device = vulkan.physical_device_capabilities().properties().api_version;
    device.min(vulkan.shared_instance().instance_api_version()) >= vk::API_VERSION_1_1
}

/// The largest device-local heap. All of it counts as free where the driver gives no budget.
pub(super) fn memory(adapter: &wgpu::Adapter) -> Option<Memory> {
    // SAFETY: the handles are used for queries while the adapter is borrowed, and nothing is destroyed.
    let vulkan = unsafe { adapter.as_hal::<Vulkan>() }?;
    let (instance, device) = (vulkan.shared_instance().raw_instance(), vulkan.raw_physical_device());
    // SAFETY: the device belongs to the instance.
    let properties = unsafe { instance.get_physical_device_memory_properties(device) };
    let (at, heap) = (properties.memory_heaps_as_slice().iter().enumerate())
        .filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL))
        .max_by_key(|(_, heap)| heap.size)?;
    // wgpu's own list omits the budget on RADV, which miscounts imported buffers. None is imported here.
    // SAFETY: the device belongs to the instance.
    let extensions = unsafe { instance.enumerate_device_extension_properties(device) }.unwrap_or_default();
    let has_budget =
        extensions.iter().any(|one| one.extension_name_as_c_str() == Ok(ext::memory_budget::NAME));
    if !(has_budget && has_version_1_1(&vulkan)) {
        return Some(Memory { total: heap.size, budget: heap.size, usage: 0 });
    }
    let mut now = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    let mut query = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut now);
    // SAFETY: the device belongs to the instance, and has the version and the extension.
    unsafe { instance.get_physical_device_memory_properties2(device, &mut query) };
    Some(Memory { total: heap.size, budget: now.heap_budget[at], usage: now.heap_usage[at] })
}

/// `card` with its UUID and its bus address. wgpu omits an address whose bus and device are 0, but some
/// virtual machines tell their cards apart by the domain alone.
pub(super) fn identify(adapter: &wgpu::Adapter, card: &Card) -> Option<Card> {
    // SAFETY: the handles are used for one query while the adapter is borrowed, and nothing is destroyed.
    let vulkan = unsafe { adapter.as_hal::<Vulkan>() }.filter(|vulkan| has_version_1_1(vulkan))?;
    let has_bus = vulkan.physical_device_capabilities().supports_extension(ext::pci_bus_info::NAME);
    let mut ids = vk::PhysicalDeviceIDProperties::default();
    let mut pci = vk::PhysicalDevicePCIBusInfoPropertiesEXT::default();
    let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
    if has_bus {
        query = query.push_next(&mut pci);
    }
    let instance = vulkan.shared_instance().raw_instance();
    // SAFETY: the device belongs to the instance, and has the version and any extension in the query.
    unsafe { instance.get_physical_device_properties2(vulkan.raw_physical_device(), &mut query) };
    let bus = match has_bus {
        true => {
            format!("{:04x}:{:02x}:{:02x}.{}", pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function)
        }
        false => String::new(),
    };
    let uuid = match card.vendor {
        // ROCm names a card by the kernel's serial number, which is not Vulkan's UUID.
        AMD => std::fs::read_to_string(format!("/sys/bus/pci/devices/{bus}/unique_id"))
            .ok()
            .map(|serial| format!("{:0>16}", serial.trim())),
        _ => Some(format!("{:032x}", u128::from_be_bytes(ids.device_uuid))),
    };
    Some(Card { bus, uuid, ..*card })
}
