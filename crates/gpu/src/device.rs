//! An open device with its two kernels. Whatever goes wrong on it becomes an error when work is next queued or awaited.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use cladix_linkage::{DeviceFault, Error};
use wgpu::{Buffer, BufferUsages, ComputePipeline, SubmissionIndex};

const LAYOUT: &str = include_str!("tiles.wgsl");
const LOST: &str = "the device was lost";

/// What went wrong, and what the driver said.
type Failure = (DeviceFault, String);

/// Clones share the device.
#[derive(Clone, Debug)]
pub struct Device {
    pub info: wgpu::AdapterInfo,
    /// The most bytes that one buffer may have.
    pub largest_buffer: usize,
    pub copy_kernel: ComputePipeline,
    pub search_kernel: ComputePipeline,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first thing that went wrong. Nothing is believed after it.
    failure: Arc<OnceLock<Failure>>,
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        let info = adapter.get_info();
        let limits = adapter.limits();
        let largest_buffer = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let wishes = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wishes)).map_err(|error| Error::Device {
                fault: DeviceFault::Absent,
                message: format!("{} cannot be opened: {error}", info.name),
            })?;
        let opened = Self {
            failure: watch(&device),
            copy_kernel: compile(&device, include_str!("copy.wgsl")),
            search_kernel: compile(&device, include_str!("search.wgsl")),
            largest_buffer: largest_buffer.min(1 << 30) as usize,
            info,
            device,
            queue,
        };
        opened.check()?;
        Ok(opened)
    }

    /// A buffer of so many zero bytes.
    pub fn zeros(&self, bytes: usize) -> Buffer {
        self.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// A buffer that holds `values`.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Buffer {
        self.filled(values, BufferUsages::STORAGE)
    }

    /// Queues a `kernel` on a grid of `groups`, with its `task` and then its `buffers` as bindings.
    pub fn run<T: Pod>(
        &self,
        kernel: &ComputePipeline,
        task: T,
        buffers: &[&Buffer],
        groups: [usize; 2],
    ) -> Result<SubmissionIndex, Error> {
        let task = self.filled(&[task], BufferUsages::UNIFORM);
        let bound = [&task].into_iter().chain(buffers.iter().copied());
        let entries: Vec<_> = (0..)
            .zip(bound)
            .map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            })
            .collect();
        let layout = &kernel.get_bind_group_layout(0);
        let bindings = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(kernel);
        pass.set_bind_group(0, &self.device.create_bind_group(&bindings), &[]);
        pass.dispatch_workgroups(groups[0] as u32, groups[1] as u32, 1);
        drop(pass);
        self.submit(encoder)
    }

    /// Waits for the work that is queued, and shows `reader` what `buffer` then holds.
    pub fn read<T: Pod, R>(
        &self,
        buffer: &Buffer,
        reader: impl FnOnce(&[T]) -> R,
    ) -> Result<R, Error> {
        let copy =
            self.buffer(buffer.size() as usize, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        let submission = self.submit(encoder)?;
        // If this fails, there is no range to get.
        copy.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait(submission)?;
        let bytes = copy
            .get_mapped_range(..)
            .map_err(|error| self.error(DeviceFault::Lost, &error.to_string()))?;
        Ok(reader(bytemuck::cast_slice(&bytes)))
    }

    /// Waits for the work up to this `submission`.
    pub fn wait(&self, submission: SubmissionIndex) -> Result<(), Error> {
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu panics if the device is lost during a wait.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(until)));
        self.check()?;
        match polled {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(self.error(DeviceFault::Lost, &error.to_string())),
            Err(_) => Err(self.error(DeviceFault::Lost, LOST)),
        }
    }

    fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<SubmissionIndex, Error> {
        let submission = self.queue.submit([encoder.finish()]);
        self.check()?;
        submission.ok_or_else(|| self.error(DeviceFault::Lost, LOST))
    }

    fn check(&self) -> Result<(), Error> {
        self.failure.get().map_or(Ok(()), |(fault, what)| Err(self.error(*fault, what)))
    }

    pub fn error(&self, fault: DeviceFault, what: &str) -> Error {
        Error::Device { fault, message: format!("{}: {what}", self.info.name) }
    }

    fn filled<T: Pod>(&self, values: &[T], usage: BufferUsages) -> Buffer {
        let buffer = self.buffer(size_of_val(values), usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    fn buffer(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        let size = bytes as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    #[cfg(test)]
    pub fn lose(&self) {
        self.device.destroy();
    }
}

/// Has the device note its first failure, where it would panic.
fn watch(device: &wgpu::Device) -> Arc<OnceLock<Failure>> {
    let failure = Arc::new(OnceLock::new());
    let of_work = Arc::clone(&failure);
    device.on_uncaptured_error(Arc::new(move |error| {
        of_work.get_or_init(|| match error {
            wgpu::Error::OutOfMemory { .. } => (DeviceFault::Full, error.to_string()),
            _ => (DeviceFault::Lost, error.to_string()),
        });
    }));
    let of_device = Arc::clone(&failure);
    device.set_device_lost_callback(move |_, _| {
        of_device.get_or_init(|| (DeviceFault::Lost, LOST.to_string()));
    });
    failure
}

fn compile(device: &wgpu::Device, kernel: &str) -> ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl(format!("{LAYOUT}{kernel}").into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}
