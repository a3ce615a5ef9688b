use cladix_core::Progress;
use cladix_linkage::Error;
use cladix_linkage::screen::{Batch, Detail, Screen, Shortlist, Sites};

use crate::device::Device;
use crate::store::Store;
use crate::{adapter, search};

/// A list that may be very long seldom is. It is sought at this length first, and again at
/// [`GROWTH`] times the length for as long as it comes back full.
const FIRST_LENGTH: usize = 256;
const GROWTH: usize = 16;

/// The [`Screen`] that runs on a GPU.
///
/// It takes two bytes of the GPU's memory for each cell. Opening one takes tenths of a second, so keep
/// it for further jobs. If it is lost or full, the job ends with [`Error::Device`].
#[derive(Debug)]
pub struct Gpu {
    device: Device,
    store: Store,
}

impl Gpu {
    /// Opens the machine's strongest GPU, or the one that `WGPU_ADAPTER_NAME` names.
    ///
    /// # Errors
    /// There is none, or it cannot run the kernels.
    pub fn new() -> Result<Self, Error> {
        Self::open(std::env::var(adapter::VARIABLE).ok().as_deref())
    }

    /// Opens the adapter whose name holds this `part`, in any letter case. It may be a software one.
    ///
    /// # Errors
    /// As for [`Gpu::new`].
    pub fn named(part: &str) -> Result<Self, Error> {
        Self::open(Some(part))
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.device.info.name
    }

    /// Another screen on the same device, with no clusters.
    #[must_use]
    pub fn share(&self) -> Self {
        Self { device: self.device.clone(), store: Store::default() }
    }

    /// Has the clusters go through in parts of at most so many `bytes`, where the device would allow
    /// larger ones. It changes only the time.
    #[doc(hidden)]
    #[must_use]
    pub fn with_largest_buffer(mut self, bytes: usize) -> Self {
        self.device.largest_buffer = self.device.largest_buffer.min(bytes);
        self
    }

    fn open(wanted: Option<&str>) -> Result<Self, Error> {
        Ok(Self { device: Device::open(&adapter::find(wanted)?)?, store: Store::default() })
    }

    /// The lists of `batch`, sought at this `length` first.
    fn search_from(
        &self,
        length: usize,
        batch: &Batch,
        progress: &dyn Progress,
    ) -> Result<Vec<Shortlist>, Error> {
        let keep = batch.keep.min(length);
        let mut lists = search::shortlists(
            &self.device,
            &self.store,
            &Batch { keep, ..batch.clone() },
            progress,
        )?;
        let full: Vec<usize> =
            (0..lists.len()).filter(|&at| lists[at].nearest.len() == length).collect();
        if keep == batch.keep || full.is_empty() {
            return Ok(lists);
        }
        let queries: Vec<u32> = full.iter().map(|&at| batch.queries[at]).collect();
        let limits: Vec<f64> = full.iter().map(|&at| batch.limits[at]).collect();
        let rest = Batch { queries: &queries, limits: &limits, ..batch.clone() };
        for (at, list) in
            full.into_iter().zip(self.search_from(GROWTH * length, &rest, progress)?)
        {
            lists[at] = list;
        }
        Ok(lists)
    }
}

impl Screen for Gpu {
    fn load(&mut self, sites: &Sites, _: Detail) -> Result<(), Error> {
        self.store = Store::default();
        self.store = Store::new(&self.device, sites)?;
        Ok(())
    }

    fn update(&mut self, sites: &Sites, changed: &[u32]) -> Result<(), Error> {
        self.store.update(&self.device, sites, changed)
    }

    fn search(&self, batch: &Batch, progress: &dyn Progress) -> Result<Vec<Shortlist>, Error> {
        self.search_from(FIRST_LENGTH, batch, progress)
    }

    /// On an H100, 12 is faster than 24 for 100,000 embeddings.
    fn list_length(&self, usual: usize) -> usize {
        usual / 2
    }
}

#[cfg(test)]
mod tests {
    use cladix_linkage::{Auto, DeviceFault, Job, Measure, Method, Silent};

    use super::*;

    #[test]
    #[ignore = "needs an adapter"]
    fn a_device_that_is_lost_on_the_way_gives_no_tree() {
        let rows = cladix_testkit::decaying(400, 10, 1);
        for moment in [0.0, 0.7] {
            let mut gpu = Gpu::new().unwrap();
            let device = gpu.device.clone();
            let lose = |_, done: f64| {
                if done >= moment {
                    device.lose();
                }
                std::ops::ControlFlow::Continue(())
            };
            let job = || Job::of_rows(rows.view(), Measure::Euclidean);
            for progress in [&lose as &dyn Progress, &Silent] {
                let error =
                    Auto::new(Method::Ward).link_screened(job(), &mut gpu, progress).unwrap_err();
                assert!(matches!(error, Error::Device { fault: DeviceFault::Lost, .. }), "{error}");
            }
        }
    }
}
