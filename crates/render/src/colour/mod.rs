//! Colours, and how clusters, categories and numbers get them.

mod map;
mod palette;

use std::fmt;
use std::str::FromStr;

pub use map::{ColourMap, ColourScale};
pub use palette::{Palette, Palettes};

use crate::Error;

/// Red, green and blue. It parses from any CSS colour, laid over white, and prints as `#rrggbb`.
///
/// ```
/// let red: cladix_render::Colour = "rgb(255, 0, 0)".parse()?;
/// assert_eq!(red.to_string(), "#ff0000");
/// # Ok::<(), cladix_render::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// The background.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Text, unless the style says otherwise.
    pub const INK: Self = Self::hex(0x1a1a1a);
    /// Branches that belong to no one cluster.
    pub const BRANCH: Self = Self::hex(0x404040);
    /// Branches that are to stand back: those of unassigned items, or that only one of two trees has.
    pub const MUTED: Self = Self::hex(0xaaaaaa);
    /// Items in no cluster, and lines that lead the eye to a label.
    pub const GUIDE: Self = Self::hex(0xbbbbbb);
    /// Grids, and gaps in an annotation.
    pub const FAINT: Self = Self::hex(0xdddddd);

    /// The colour written `0xrrggbb`.
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue])
    }

    /// The colour a `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| (from + (to - from) * share).round() as u8;
        Self([0, 1, 2].map(|channel| mix(self.0[channel].into(), other.0[channel].into())))
    }

    /// Black or white, whichever reads better on this colour.
    pub(crate) fn contrasting(self) -> Self {
        if self.lightness() > 58.0 { Self::hex(0) } else { Self::WHITE }
    }

    /// The colour, darkened if text in it would be hard to read on white.
    pub fn legible(self) -> Self {
        self.towards(Self::hex(0), (1.0 - 58.0 / self.lightness().max(1.0)).max(0.0))
    }

    /// CIE lightness, from 0 to 100.
    pub(crate) fn lightness(self) -> f64 {
        let [red, green, blue] = self.0.map(|channel| f64::from(channel) / 255.0);
        hsluv::rgb_to_hsluv(red, green, blue).2
    }
}

impl From<colorous::Color> for Colour {
    fn from(colour: colorous::Color) -> Self {
        Self(colour.into_array())
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed = csscolorparser::parse(text).map_err(|_| Error::Colour(text.into()))?;
        let [red, green, blue, alpha] = parsed.to_rgba8();
        Ok(Self::WHITE.towards(Self([red, green, blue]), f64::from(alpha) / 255.0))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
