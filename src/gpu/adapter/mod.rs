//! The machine's adapters, and the choice among them.

mod choice;
#[cfg(windows)]
mod dx12;
mod grant;
mod memory;
#[cfg(target_vendor = "apple")]
mod metal;
#[cfg(any(target_os = "linux", windows))]
mod vulkan;

use std::sync::OnceLock;

use wgpu::DeviceType;

use self::choice::Candidate;
use self::grant::Card;
use crate::error::Result;

/// The most storage buffers that a shader binds, and the largest workgroup. Both are WebGPU's baseline.
const BINDINGS: u32 = 8;
const WORKGROUP: u32 = 256;

/// A GPU, or a program that stands in for one.
pub(crate) struct Adapter {
    pub info: wgpu::AdapterInfo,
    /// The bytes of the largest buffer that a shader can see.
    pub binding: u64,
    /// The bytes of a discrete card's own memory, where its driver says.
    pub memory: Option<u64>,
    /// The setting that keeps this job off the card, such as `CUDA_VISIBLE_DEVICES="1"`.
    pub withheld: Option<String>,
    pub(super) raw: wgpu::Adapter,
    card: Card,
}

impl Adapter {
    fn new(raw: wgpu::Adapter, card: Card, withheld: Option<String>) -> Self {
        let (info, limits) = (raw.get_info(), raw.limits());
        let memory = ask_memory(&raw).filter(|_| card.discrete).map(|memory| memory.total);
        Self {
            binding: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            memory,
            withheld,
            info,
            raw,
            card,
        }
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    /// Whether its buffers come out of the host's memory. An adapter of unknown kind is taken to do so.
    pub fn shares_host_memory(&self) -> bool {
        self.info.device_type != DeviceType::DiscreteGpu
    }

    pub fn kind(&self) -> &'static str {
        match self.info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Other => "other",
            DeviceType::Cpu => "software",
        }
    }

    /// The device memory that a run takes unless it is told otherwise. It follows what is free at the call.
    pub fn safe_share(&self) -> u64 {
        if self.is_software() { memory::SOFTWARE_SHARE } else { memory::share(ask_memory(&self.raw)) }
    }

    fn listed(&self) -> Candidate<'_> {
        Candidate {
            name: &self.info.name,
            kind: self.info.device_type,
            card: &self.card,
            withheld: self.withheld.as_deref(),
        }
    }
}

fn identify(raw: &wgpu::Adapter) -> Card {
    let info = raw.get_info();
    let card = Card {
        vendor: info.vendor,
        model: info.device,
        interface: info.backend,
        discrete: info.device_type == DeviceType::DiscreteGpu,
        bus: info.device_pci_bus_id,
        uuid: None,
    };
    #[cfg(any(target_os = "linux", windows))]
    let card = vulkan::identify(raw, &card).unwrap_or(card);
    card
}

/// Every adapter that can run the shaders, the most promising first. Withheld ones keep their places, so an
/// index does not depend on the job. The first call loads the drivers.
pub(crate) fn adapters() -> &'static [Adapter] {
    static ADAPTERS: OnceLock<Vec<Adapter>> = OnceLock::new();
    // On WebAssembly, wgpu is built without a back end.
    if crate::runtime::machine::SYSTEM.is_none() {
        return &[];
    }
    ADAPTERS.get_or_init(|| {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
        settings.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(settings.with_env());
        let capable = |adapter: &wgpu::Adapter| {
            let limits = adapter.limits();
            limits.max_storage_buffers_per_shader_stage >= BINDINGS
                && limits.max_compute_invocations_per_workgroup >= WORKGROUP
        };
        let found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        // A scheduler also numbers the cards that cannot run the shaders.
        let cards: Vec<Card> = found.iter().map(identify).collect();
        let withheld = grant::withheld(&cards, |name| Some(std::env::var_os(name)?.to_string_lossy().into()));
        let mut adapters: Vec<Adapter> = (found.into_iter().zip(cards).zip(withheld))
            .filter(|((raw, _), _)| capable(raw))
            .map(|((raw, card), withheld)| Adapter::new(raw, card, withheld))
            .collect();
        adapters.sort_by_key(|adapter| {
            (adapter.is_software(), adapter.shares_host_memory(), adapter.info.backend as u8)
        });
        adapters
    })
}

fn ask_memory(adapter: &wgpu::Adapter) -> Option<memory::Memory> {
    let stated: Option<memory::Memory> = match adapter.get_info().backend {
        #[cfg(any(target_os = "linux", windows))]
        wgpu::Backend::Vulkan => vulkan::memory(adapter),
        #[cfg(windows)]
        wgpu::Backend::Dx12 => dx12::memory(adapter),
        #[cfg(target_vendor = "apple")]
        wgpu::Backend::Metal => metal::memory(adapter),
        _ => None,
    };
    stated.filter(|memory| memory.total > 0)
}

/// The adapter for one of a machine's ranks, given as (place, count), and at most how many of them share it.
/// `wanted` is an index or part of a name. It is never a withheld card.
pub(crate) fn choose(wanted: Option<&str>, ranks: (usize, usize)) -> Result<(&'static Adapter, usize)> {
    let all = adapters();
    let listed: Vec<_> = all.iter().map(Adapter::listed).collect();
    let (index, sharing) = choice::share_out(&listed, wanted, ranks)?;
    Ok((&all[index], sharing))
}

/// As [`choose`], but only a real GPU.
pub(crate) fn hardware(ranks: (usize, usize)) -> Option<(&'static Adapter, usize)> {
    // Loading a software driver just to pass it over would cost tens of megabytes.
    let nodes = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/nvgpu", "/dev/mali0"];
    if cfg!(target_os = "linux") && !nodes.iter().any(|node| std::path::Path::new(node).exists()) {
        return None;
    }
    choose(None, ranks).ok().filter(|(adapter, _)| !adapter.is_software())
}
