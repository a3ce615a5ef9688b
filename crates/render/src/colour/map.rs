//! Colours for numbers.

use std::str::FromStr;

use cladix_core::{UnknownName, parse_name};

use crate::Colour;
use crate::range::share;

/// Colours that a map is sampled at. Odd, so that a diverging map has its exact middle.
const SAMPLES: usize = 255;

/// A run of colours from low to high. It parses from the names that matplotlib and seaborn use,
/// with `_r` at the end for the reverse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColourMap {
    colours: Vec<Colour>,
    diverging: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Gradient(colorous::Gradient),
    /// Evenly spaced colours to interpolate.
    Stops(&'static [u32]),
}

#[rustfmt::skip]
const DIVERGING: &[(&str, Source)] = &[
    ("vlag", Source::Stops(&[0x2369bd, 0x5b84bd, 0x87a0c4, 0xafbcd1, 0xd9dce5, 0xfaf5f4, 0xecd3d2, 0xdbaba8, 0xcc8582, 0xbb5e5d, 0xa9373b])),
    ("coolwarm", Source::Stops(&[0x3b4cc0, 0x5977e3, 0x7b9ff9, 0x9ebeff, 0xc0d4f5, 0xdddcdc, 0xf2cbb7, 0xf7ac8e, 0xee8468, 0xd65244, 0xb40426])),
    ("bwr", Source::Stops(&[0x0000ff, 0xffffff, 0xff0000])),
    ("RdBu", Source::Gradient(colorous::RED_BLUE)),
    ("RdYlBu", Source::Gradient(colorous::RED_YELLOW_BLUE)),
    ("BrBG", Source::Gradient(colorous::BROWN_GREEN)),
    ("PiYG", Source::Gradient(colorous::PINK_GREEN)),
    ("PRGn", Source::Gradient(colorous::PURPLE_GREEN)),
    ("Spectral", Source::Gradient(colorous::SPECTRAL)),
];

#[rustfmt::skip]
const SEQUENTIAL: &[(&str, Source)] = &[
    ("viridis", Source::Gradient(colorous::VIRIDIS)),
    ("magma", Source::Gradient(colorous::MAGMA)),
    ("inferno", Source::Gradient(colorous::INFERNO)),
    ("plasma", Source::Gradient(colorous::PLASMA)),
    ("cividis", Source::Gradient(colorous::CIVIDIS)),
    ("turbo", Source::Gradient(colorous::TURBO)),
    ("rocket", Source::Stops(&[0x03051a, 0x251433, 0x4c1d4b, 0x751f58, 0xa11a5b, 0xcb1b4f, 0xe83f3f, 0xf3714d, 0xf69c73, 0xf7c6a6, 0xfaebdd])),
    ("mako", Source::Stops(&[0x0b0405, 0x251729, 0x382a54, 0x413f80, 0x395d9c, 0x357ba3, 0x3497a9, 0x3eb4ad, 0x60ceac, 0xa9e1bd, 0xdef5e5])),
    ("Blues", Source::Gradient(colorous::BLUES)),
    ("Greens", Source::Gradient(colorous::GREENS)),
    ("Greys", Source::Gradient(colorous::GREYS)),
    ("Oranges", Source::Gradient(colorous::ORANGES)),
    ("Purples", Source::Gradient(colorous::PURPLES)),
    ("Reds", Source::Gradient(colorous::REDS)),
    ("YlGnBu", Source::Gradient(colorous::YELLOW_GREEN_BLUE)),
    ("YlOrRd", Source::Gradient(colorous::YELLOW_ORANGE_RED)),
];

impl ColourMap {
    /// The name of every map.
    pub fn names() -> impl Iterator<Item = &'static str> {
        DIVERGING.iter().chain(SEQUENTIAL).map(|&(name, _)| name)
    }

    /// The map that passes evenly through `stops`, if there are any.
    pub fn through(stops: &[Colour]) -> Option<Self> {
        let last = stops.len().checked_sub(1)?;
        Some(Self::sampled(|share| {
            let place = share * last as f64;
            stops[place as usize].towards(stops[place.ceil() as usize], place.fract())
        }))
    }

    /// The colours, from low to high.
    pub fn colours(&self) -> &[Colour] {
        &self.colours
    }

    /// Whether it is pale in the middle, and so suits values on both sides of zero.
    pub fn is_diverging(&self) -> bool {
        self.diverging
    }

    pub(crate) fn known(name: &str) -> Self {
        name.parse().expect("a name from the tables above")
    }

    fn sampled(colour: impl Fn(f64) -> Colour) -> Self {
        let colours = (0..SAMPLES).map(|index| colour(index as f64 / (SAMPLES - 1) as f64));
        Self { colours: colours.collect(), diverging: false }
    }
}

impl FromStr for ColourMap {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let forward = name.strip_suffix("_r").unwrap_or(name);
        let mut map = match parse_name(forward, &[DIVERGING, SEQUENTIAL].concat(), &[])? {
            Source::Gradient(gradient) => Self::sampled(|at| gradient.eval_continuous(at).into()),
            Source::Stops(codes) => {
                let stops: Vec<_> = codes.iter().copied().map(Colour::hex).collect();
                Self::through(&stops).expect("no table is empty")
            }
        };
        map.diverging = parse_name(forward, DIVERGING, &[]).is_ok();
        if forward != name {
            map.colours.reverse();
        }
        Ok(map)
    }
}

/// A colour map stretched between two numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct ColourScale {
    /// The colours.
    pub map: ColourMap,
    /// The numbers that get the first and the last colour.
    pub limits: [f64; 2],
    /// Whether any value lies below the lower limit, and above the upper one.
    pub exceeded: [bool; 2],
    /// The colour of NaN.
    pub missing: Colour,
}

impl ColourScale {
    /// The colour of `value`.
    #[inline]
    pub fn colour(&self, value: f64) -> Colour {
        if value.is_nan() {
            return self.missing;
        }
        let place = share(value, self.limits) * SAMPLES as f64;
        self.map.colours[(place as usize).min(SAMPLES - 1)]
    }
}
