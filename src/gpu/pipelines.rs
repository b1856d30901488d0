//! Compiles kernels, each variant once, on whichever thread asks first.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::{Access, Constants, Kernel};
use crate::runtime::lock;

/// The bytes of a dispatch's arguments, which is also the alignment that every adapter accepts for them.
pub(super) const LAUNCH_BYTES: u64 = 256;

/// A piece of a kernel's text, and what a test replaces it with.
type Edit = Option<(&'static str, &'static str)>;

pub(super) struct Variant {
    pub kernel: &'static Kernel,
    pub constants: Constants,
    pub edit: Edit,
}

#[derive(Clone)]
pub(super) struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

/// A pipeline, or what the compiler said.
type Compiled = Result<Pipeline, String>;
type Name = (&'static str, Constants, Edit);

#[derive(Default)]
pub(super) struct Pipelines(Mutex<FxHashMap<Name, Arc<OnceLock<Compiled>>>>);

impl Pipelines {
    pub fn get(&self, device: &wgpu::Device, variant: &Variant) -> Compiled {
        let name = (variant.kernel.name, variant.constants.clone(), variant.edit);
        let slot = lock(&self.0).entry(name).or_default().clone();
        let compiled = slot.get_or_init(|| {
            let invalid = device.push_error_scope(wgpu::ErrorFilter::Validation);
            let failed = device.push_error_scope(wgpu::ErrorFilter::Internal);
            let pipeline = compile(device, variant);
            let error = pollster::block_on(failed.pop()).or(pollster::block_on(invalid.pop()));
            error.map_or(Ok(pipeline), |error| Err(error.to_string()))
        });
        compiled.clone()
    }
}

fn compile(device: &wgpu::Device, Variant { kernel, constants, edit }: &Variant) -> Pipeline {
    let label = Some(kernel.name);
    let storage = |&access: &Access| wgpu::BufferBindingType::Storage { read_only: access == Access::Read };
    let kinds = [Access::Read, Access::Read, Access::Write].iter().chain(kernel.buffers).map(storage);
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: binding == 0, min_binding_size: None },
        count: None,
    };
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let whole =
        wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
    let text = edit.map_or(kernel.text.into(), |(old, new)| kernel.text.replace(old, new).into());
    let source = wgpu::ShaderSource::Wgsl(text);
    let constants: Vec<(&str, f64)> = constants.iter().map(|&(name, value)| (name, value.into())).collect();
    // The counter that wgpu would add to every loop costs two registers, and stops it being unrolled.
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
    // SAFETY: every loop in shaders/ counts up to a fixed bound or clears a bit a round, whatever the data.
    let module = unsafe {
        device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label, source }, checks)
    };
    let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&whole)),
        module: &module,
        entry_point: Some("main"),
        // The kernels clear what they use of their workgroup's memory, with all their invocations.
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &constants,
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    });
    Pipeline { raw, layout }
}
