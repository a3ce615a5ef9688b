//! Shares one search out among dispatches, and reads its heaps.

use bytemuck::{Pod, Zeroable};
use cladix_core::{Meter, Progress, parallel};
use cladix_linkage::screen::{Batch, Bounded, Coding, Cost, Shortlist};
use cladix_linkage::{DeviceFault, Error};
use wgpu::{Buffer, DeviceType};

use crate::device::Device;
use crate::store::Store;
use crate::tiles::TILE;

/// The groups of one dispatch: several for each core of the largest GPUs.
const GROUPS: usize = 1024;
/// A heap is not worth filling and reading for fewer tiles of targets.
const FEWEST_TILES: usize = 4;
/// The lines that a group goes through in one dispatch. All its groups then take about half a second
/// on the weakest GPUs, and desktops stop a dispatch after two.
const LINES_AT_A_TIME: usize = 1600;
/// Mesa's software device leaves every loop after 65,535 rounds in one thread.
const TILES_AT_A_TIME_IN_SOFTWARE: usize = 4;
/// The most memory for the heaps of one dispatch.
const HEAP_BYTES: usize = 64 << 20;
/// Queries whose heaps a thread reads at a time.
const TASK: usize = 64;

/// The `Task` of `search.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Task {
    lines: u32,
    queries: u32,
    targets: u32,
    first_tile: u32,
    span: u32,
    capacity: u32,
    cost: u32,
    first_cluster: u32,
    last_cluster: u32,
}

/// The shortlists of a `batch`, each from a heap that has room for all of it.
pub fn shortlists(
    device: &Device,
    store: &Store,
    batch: &Batch,
    progress: &dyn Progress,
) -> Result<Vec<Shortlist>, Error> {
    // One more than is kept gives the radius.
    let capacity = batch.keep.min(store.count()) + 1;
    let most_heaps = (HEAP_BYTES.min(device.largest_buffer) / (capacity * size_of::<u64>())).max(1);
    let at_a_time = most_heaps.min(GROUPS * TILE).min(store.part_length());
    let meter = Meter::new(progress, batch.queries.len() * store.count());
    let mut shortlists = Vec::with_capacity(batch.queries.len());
    for (queries, limits) in batch.queries.chunks(at_a_time).zip(batch.limits.chunks(at_a_time)) {
        let slices = (GROUPS / queries.len().div_ceil(TILE))
            .min(store.count().div_ceil(FEWEST_TILES * TILE))
            .min(most_heaps / queries.len());
        let batch = Batch { queries, limits, ..batch.clone() };
        let search = Search { device, store, batch, capacity, slices };
        let heaps = search.fill_heaps(&meter)?;
        shortlists.extend(device.read(&heaps, |keys| search.read_heaps(keys))?);
    }
    Ok(shortlists)
}

/// As many queries as one dispatch takes.
struct Search<'a> {
    device: &'a Device,
    store: &'a Store,
    batch: Batch<'a>,
    capacity: usize,
    /// Few queries keep a GPU busy only if several groups, each with its own heaps, share the targets.
    slices: usize,
}

impl Search<'_> {
    fn fill_heaps(&self, meter: &Meter) -> Result<Buffer, Error> {
        let Self { device, store, ref batch, capacity, slices } = *self;
        let count = batch.queries.len();
        let queries = store.gather(device, batch.queries)?;
        let limits = batch.limits.iter().map(|&limit| self.coding().encode_limit(limit));
        let limits = device.upload(&limits.collect::<Vec<f32>>());
        let heaps = device.zeros(count * slices * capacity * size_of::<u64>());
        let groups = [count.div_ceil(TILE), slices];
        let mut running = None;
        for part in store.parts() {
            let tiles = part.used.div_ceil(TILE);
            let span = self.longest_span().min(tiles.div_ceil(slices));
            for first_tile in (0..tiles).step_by(span * slices) {
                let task = self.task(part.used, first_tile, span)?;
                let buffers = [&queries, part.buffer, &limits, &heaps];
                let queued = device.run(&device.search_kernel, task, &buffers, groups)?;
                // With one dispatch in hand the device never idles, and a request to stop is soon met.
                running.replace(queued).map_or(Ok(()), |earlier| device.wait(earlier))?;
                meter.advance(count * (span * slices * TILE).min(part.used - first_tile * TILE))?;
            }
        }
        Ok(heaps)
    }

    /// The most tiles of targets for one group in one dispatch.
    fn longest_span(&self) -> usize {
        let span = LINES_AT_A_TIME.div_ceil(self.store.layout.lines);
        match self.device.info.device_type {
            DeviceType::Cpu => span.min(TILES_AT_A_TIME_IN_SOFTWARE),
            _ => span,
        }
    }

    fn task(&self, targets: usize, first_tile: usize, span: usize) -> Result<Task, Error> {
        let cost = match self.batch.cost {
            Cost::Squared => 0,
            Cost::Ward => 1,
            Cost::MeanSquare => 2,
            Cost::OtherGroup => 3,
            _ => {
                return Err(self
                    .device
                    .error(DeviceFault::Unsuited, "it has no kernel for this cost"));
            }
        };
        Ok(Task {
            lines: self.store.layout.lines as u32,
            queries: self.batch.queries.len() as u32,
            targets: targets as u32,
            first_tile: first_tile as u32,
            span: span as u32,
            capacity: self.capacity as u32,
            cost,
            first_cluster: self.batch.targets.start,
            last_cluster: self.batch.targets.end,
        })
    }

    fn read_heaps(&self, keys: &[u64]) -> Vec<Shortlist> {
        let per_query = self.slices * self.capacity;
        let tasks = keys.chunks(TASK * per_query).zip((0..).step_by(TASK));
        let lots = parallel::map(parallel::threads_for(30 * keys.len()), tasks, |(keys, first)| {
            let queries = keys.chunks(per_query).zip(first..);
            queries.map(|(keys, position)| self.shortlist(keys, position)).collect::<Vec<_>>()
        });
        lots.into_iter().flatten().collect()
    }

    /// The list of the query at this `position`, from its heaps.
    fn shortlist(&self, heaps: &[u64], position: usize) -> Shortlist {
        let query = self.batch.queries[position];
        let bound_of = |key: u64| self.coding().decode(f32::from_bits((key >> 32) as u32));
        let mut keys: Vec<u64> = heaps.iter().filter(|&&key| key != 0).map(|key| !key).collect();
        let radius = if keys.len() > self.batch.keep {
            bound_of(*keys.select_nth_unstable(self.batch.keep).1)
        } else {
            self.coding().decode(self.coding().encode_limit(self.batch.limits[position]))
        };
        keys.truncate(self.batch.keep);
        let bounded = |&key: &u64| Bounded { target: key as u32 ^ query, bound: bound_of(key) };
        let mut nearest: Vec<Bounded> = keys.iter().map(bounded).collect();
        nearest.sort_unstable_by_key(|found| found.target);
        Shortlist { nearest, radius }
    }

    fn coding(&self) -> &Coding {
        &self.store.layout.coding
    }
}
