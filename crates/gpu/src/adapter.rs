//! Which of the machine's adapters to use.

use cladix_linkage::{DeviceFault, Error};
use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

/// The variable by which programs on wgpu are told a part of an adapter's name.
pub const VARIABLE: &str = "WGPU_ADAPTER_NAME";

/// The strongest adapter whose name holds `wanted`, in any case. One that only imitates a GPU is
/// far slower than the processor's own screen, and must be asked for by name.
pub fn find(wanted: Option<&str>) -> Result<Adapter, Error> {
    let flags = InstanceFlags::empty().with_env();
    let instance = Instance::new(InstanceDescriptor {
        flags,
        ..InstanceDescriptor::new_without_display_handle()
    });
    let adapters = pollster::block_on(instance.enumerate_adapters(Backends::PRIMARY));
    let suits = |adapter: &&Adapter| match wanted {
        Some(wanted) => adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase()),
        None => adapter.get_info().device_type != DeviceType::Cpu,
    };
    let is_lesser = |adapter: &&Adapter| adapter.get_info().device_type != DeviceType::DiscreteGpu;
    let found = adapters.iter().filter(suits).min_by_key(is_lesser);
    found.cloned().ok_or_else(|| Error::Device {
        fault: DeviceFault::Absent,
        message: absence(wanted, &adapters),
    })
}

fn absence(wanted: Option<&str>, adapters: &[Adapter]) -> String {
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    let names = names.join(", ");
    match wanted {
        _ if adapters.is_empty() => "it needs a driver for Vulkan, Metal or DirectX 12".into(),
        Some(wanted) => format!("none is called {wanted:?}; there is {names}"),
        None => format!("{names} is software, which only {VARIABLE} chooses"),
    }
}
