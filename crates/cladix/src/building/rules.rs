//! Which ways of building go together.

use cladix_core::Setting;

use super::{AnyMethod, Connect, Device, Error, Joining};
use crate::{Cause, Engine, Precision, Prepared, Settings};

/// Leaves the method in just one of its two places, and refuses settings that are out of range.
pub fn resolve(settings: &mut Settings) -> Result<(), Cause> {
    if let Some(method) = settings.building.method {
        if settings.method.is_some_and(|standard| method != standard) {
            return Err(Error::TwoMethods.into());
        }
        settings.method = method.standard();
        settings.building.method.take_if(|_| settings.method.is_some());
    }
    settings.building.flexible()?;
    if settings.building.connect == Some(Connect::Nearest(0)) {
        return Err(Error::BadNeighbourCount.into());
    }
    Ok(())
}

/// Refuses a way of `joining` that would ignore one of the settings of `prepared`.
pub fn check(prepared: &Prepared, joining: Joining) -> Result<(), Cause> {
    let settings = prepared.settings();
    let is_constrained = settings.building.connect.is_some();
    let is_on_gpu = settings.building.device == Device::Gpu;
    let method = match joining {
        Joining::Method(method) => method,
        Joining::Own(_) if is_constrained => {
            return Err(Error::BesideOwnLinker(Setting::Connect).into());
        }
        Joining::Own(_) if is_on_gpu => return Err(Error::BesideOwnLinker(Setting::Device).into()),
        Joining::Own(_) => return Ok(()),
    };
    let engine = first_given([
        (Setting::Engine, settings.engine != Engine::Auto),
        (Setting::Precision, settings.precision != Precision::Double),
    ]);
    if method.standard().is_none() {
        let misfit = first_given([
            (Setting::Connect, is_constrained),
            (
                Setting::RowWeights,
                method == AnyMethod::Flexible && prepared.row_weights().is_some(),
            ),
            (Setting::Device, method != AnyMethod::Hdbscan && is_on_gpu),
        ]);
        if let Some(setting) = misfit.or(engine) {
            return Err(Error::NotWith(method, setting).into());
        }
    }
    let beside = match (is_constrained, is_on_gpu) {
        (true, true) => Some((Setting::Connect, Setting::Device)),
        (true, false) => engine.map(|engine| (Setting::Connect, engine)),
        (false, true) => engine.map(|engine| (Setting::Device, engine)),
        (false, false) => None,
    };
    beside.map_or(Ok(()), |(chooser, setting)| Err(Error::HasOwnEngine(chooser, setting).into()))
}

fn first_given<const N: usize>(settings: [(Setting, bool); N]) -> Option<Setting> {
    settings.into_iter().find_map(|(setting, is_given)| is_given.then_some(setting))
}
