//! The live clusters in the device's memory, without gaps, in parts that each fit a binding.

use cladix_linkage::screen::Sites;
use cladix_linkage::{DeviceFault, Error};
use wgpu::{Buffer, SubmissionIndex};

use crate::device::Device;
use crate::tiles::{Layout, TILE};

/// The most groups that a dispatch may have along one side.
const MOST_GROUPS: usize = 65_535;
/// What is sent at a time. It stays in the processor's cache, and bounds the memory on the way.
const BYTES_AT_A_TIME: usize = 16 << 20;

#[derive(Debug, Default)]
pub struct Store {
    pub layout: Layout,
    parts: Vec<Buffer>,
    /// The places of each part.
    part_length: usize,
    /// The cluster at each place.
    clusters: Vec<u32>,
    /// The place of each live cluster.
    places: Vec<u32>,
}

/// A buffer of tiles, and how many of its places are in use.
pub struct Part<'a> {
    pub buffer: &'a Buffer,
    pub used: usize,
}

impl Store {
    pub fn new(device: &Device, sites: &Sites) -> Result<Self, Error> {
        let clusters = sites.live();
        let layout = Layout::new(sites, &clusters);
        let part_length = TILE * MOST_GROUPS.min(device.largest_buffer / layout.bytes(TILE));
        if part_length == 0 || layout.lines > MOST_GROUPS {
            return Err(device.error(
                DeviceFault::Unsuited,
                &format!("{} columns are too many", sites.columns()),
            ));
        }
        let mut places = vec![0; sites.count()];
        for (place, &cluster) in (0..).zip(&clusters) {
            places[cluster as usize] = place;
        }
        let parts = clusters.chunks(part_length).map(|part| device.zeros(layout.bytes(part.len())));
        let store = Self { layout, parts: parts.collect(), part_length, clusters, places };
        store.send(device, sites, &store.clusters)?;
        Ok(store)
    }

    /// Takes in the `changed` clusters. The last ones move into the places of those that are gone.
    pub fn update(&mut self, device: &Device, sites: &Sites, changed: &[u32]) -> Result<(), Error> {
        let mut stale = changed.to_vec();
        for &gone in changed.iter().filter(|&&cluster| !sites.is_live(cluster)) {
            let place = self.places[gone as usize];
            self.clusters.swap_remove(place as usize);
            if let Some(&moved) = self.clusters.get(place as usize) {
                self.places[moved as usize] = place;
                stale.push(moved);
            }
        }
        stale.retain(|&cluster| sites.is_live(cluster));
        stale.sort_unstable_by_key(|&cluster| self.places[cluster as usize]);
        stale.dedup();
        self.send(device, sites, &stale)
    }

    /// The number of live clusters.
    pub fn count(&self) -> usize {
        self.clusters.len()
    }

    /// The most clusters that one buffer holds.
    pub fn part_length(&self) -> usize {
        self.part_length
    }

    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let parts = self.parts.iter().zip(self.clusters.chunks(self.part_length));
        parts.map(|(buffer, clusters)| Part { buffer, used: clusters.len() })
    }

    /// New tiles of these `clusters`, in this order.
    pub fn gather(&self, device: &Device, clusters: &[u32]) -> Result<Buffer, Error> {
        let tiles = device.zeros(self.layout.bytes(clusters.len()));
        for (part, mut moves) in self.parts.iter().zip(self.moves_into_parts(clusters)) {
            moves.iter_mut().for_each(|places| places.reverse());
            self.copy(device, &moves, part, &tiles)?;
        }
        Ok(tiles)
    }

    /// Writes these `clusters` at their places. One lot is packed while the last is on its way.
    fn send(&self, device: &Device, sites: &Sites, clusters: &[u32]) -> Result<(), Error> {
        let at_a_time = TILE * BYTES_AT_A_TIME.div_ceil(self.layout.bytes(TILE));
        let mut on_its_way = None;
        for clusters in clusters.chunks(at_a_time.min(self.part_length)) {
            let tiles = device.upload(&self.layout.pack(sites, clusters));
            on_its_way.take().map_or(Ok(()), |submission| device.wait(submission))?;
            for (part, moves) in self.parts.iter().zip(self.moves_into_parts(clusters)) {
                on_its_way = self.copy(device, &moves, &tiles, part)?.or(on_its_way);
            }
        }
        Ok(())
    }

    /// For each part, the position among `clusters` and the place there of those that it holds.
    fn moves_into_parts(&self, clusters: &[u32]) -> Vec<Vec<[u32; 2]>> {
        let mut moves = vec![Vec::new(); self.parts.len()];
        for (position, &cluster) in (0..).zip(clusters) {
            let place = self.places[cluster as usize] as usize;
            moves[place / self.part_length].push([position, (place % self.part_length) as u32]);
        }
        moves
    }

    fn copy(
        &self,
        device: &Device,
        moves: &[[u32; 2]],
        from: &Buffer,
        to: &Buffer,
    ) -> Result<Option<SubmissionIndex>, Error> {
        if moves.is_empty() {
            return Ok(None);
        }
        let task = [self.layout.lines as u32, moves.len() as u32];
        let groups = [moves.len().div_ceil(TILE), self.layout.lines];
        device.run(&device.copy_kernel, task, &[&device.upload(moves), from, to], groups).map(Some)
    }
}
