//! Which ways of building go together.

use super::{Device, Error};
use crate::{Cause, Settings};

/// Leaves the method in just one of its two places, and refuses what cannot be built.
pub fn resolve(settings: &mut Settings) -> Result<(), Cause> {
    if let Some(method) = settings.building.method {
        if settings.method.is_some_and(|standard| method != standard) {
            return Err(Error::TwoMethods.into());
        }
        settings.method = method.standard();
        settings.building.method.take_if(|_| settings.method.is_some());
    }
    if settings.building.device == Device::Gpu {
        return Err(Error::NoGpu.into());
    }
    Ok(())
}
