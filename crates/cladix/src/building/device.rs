//! Where neighbours are screened.

use cladix_core::{Merges, named};
use cladix_linkage::density::Hdbscan;
use cladix_linkage::screen::Screen;
use cladix_linkage::{Job, Route};

use crate::{Cause, Prepared, engine};

/// Where neighbours are screened. The merges are always decided on the processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// A graphics card, which needs the feature `gpu`.
    Gpu,
}

named!(Device { "cpu" => Self::Cpu, "gpu" => Self::Gpu });

/// A GPU that is open, and serves the job of some prepared data.
pub struct Card {
    pub name: String,
    screen: Box<dyn Fn() -> Box<dyn Screen> + Send + Sync>,
}

impl Card {
    /// The card that the settings ask for, if any. A job that none would serve is refused first.
    pub fn for_job_of(prepared: &Prepared) -> Result<Option<Self>, Cause> {
        let settings = prepared.settings();
        if settings.building.device == Device::Cpu {
            return Ok(None);
        }
        let job = job_of(prepared)?;
        match settings.joining().standard() {
            Some(method) => settings.auto(method).check_screened(&job)?,
            None => {
                Hdbscan { route: Some(Route::Screen), ..settings.building.hdbscan() }.check(&job)?
            }
        }
        Self::open().map(Some)
    }

    #[cfg(feature = "gpu")]
    fn open() -> Result<Self, Cause> {
        let gpu = cladix_gpu::Gpu::new()?;
        Ok(Self { name: gpu.name().into(), screen: Box::new(move || Box::new(gpu.share())) })
    }

    #[cfg(not(feature = "gpu"))]
    fn open() -> Result<Self, Cause> {
        Err(super::Error::NoGpu.into())
    }

    /// The merges of the data that the card was opened for.
    pub fn link(&self, prepared: &Prepared) -> Result<Merges, Cause> {
        let settings = prepared.settings();
        let job = job_of(prepared)?;
        let screen = &mut *(self.screen)();
        let progress = &**prepared.progress();
        Ok(match settings.joining().standard() {
            Some(method) => settings.auto(method).link_screened(job, screen, progress),
            None => settings.building.hdbscan().link_screened(job, screen, progress),
        }?)
    }
}

fn job_of(prepared: &Prepared) -> Result<Job<'_, f64>, Cause> {
    Ok(engine::weighted(prepared.job()?, prepared.row_weights()))
}
