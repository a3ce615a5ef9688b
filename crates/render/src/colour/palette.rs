//! Colours for clusters and categories.

use std::str::FromStr;

use cladix_core::{Annotation, Partition, numbered, parse_name};

use crate::{Colour, ColourMap, Error};

/// The first nine are six of Okabe and Ito's colours and three of Paul Tol's, all chosen for
/// colour-blind readers. Each later one is the colour of three hex digits that is farthest in CIEDE2000
/// from those before it and from the two greys, within CIE lightness 25 to 78 and chroma 18 to 90, which
/// shows in thin lines on white. No two are closer than 14. Their number is prime, so a colour that
/// comes again has another marker.
#[rustfmt::skip]
const SAFE: [u32; 41] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x882255, 0x332288, 0x999933,
    0x005500, 0x881100, 0x775500, 0xffaa99, 0xff0044, 0x8855ee, 0x006666, 0xbbaaff,
    0x33dd55, 0x776688, 0x00cccc, 0x997766, 0x667755, 0xaabb99, 0xcc11aa, 0x118800,
    0x6688ff, 0x004466, 0xee66ff, 0x664433, 0xccaa88, 0x0099aa, 0x444411, 0xaacc00,
    0xaa5566, 0xaa7722, 0x224433, 0x444466, 0x8800aa, 0xff0088, 0xff9955, 0xcc2200,
];

/// The safe colours that clusters of columns take first: violet, lime, pink, cyan, brown and navy.
const FOR_COLUMNS: [usize; 6] = [14, 32, 38, 19, 11, 26];

/// A ring of clear colours for categories, which may start anywhere on it. In CIEDE2000 any
/// three in a row are 35 apart, and 17 for readers who lack red or green cones. Any five are 22 and 9
/// apart, no two are closer than 12, and none is within 8 of the first nine [`SAFE`] ones.
#[rustfmt::skip]
const RING: [u32; 24] = [
    0x77aa11, 0xffbb99, 0x1177ff, 0xbb2288, 0x22bbaa, 0xeecc44, 0xee5533, 0x006655,
    0x9977dd, 0x55ddff, 0xbbaa66, 0x8822aa, 0x994433, 0xee99bb, 0x118877, 0xbbdd44,
    0x4455bb, 0xcc1155, 0xffbbff, 0xee8822, 0x446622, 0x22eecc, 0xff3388, 0xaabbff,
];

/// Where a set of colours comes from. It parses from a name (`safe`, `husl`, `tab10`, `Set2`, or any
/// [`ColourMap`]), from a list (`red,#00f`) or from a list by category (`setosa=red,virginica=#00f`).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Palette {
    /// 41 distinct colours, of which colour-blind readers can tell the first nine apart. Past those,
    /// clusters take them again. Up to 24 categories take other colours, which the name of their
    /// annotation decides, and more than 41 take [`Palette::Husl`].
    #[default]
    Safe,
    /// Evenly spaced hues of one lightness, as many as are needed.
    Husl,
    /// Evenly spaced colours of a map.
    Map(ColourMap),
    /// These colours in turn.
    Listed(Vec<Colour>),
    /// A colour for each category or cluster number named. The rest get safe ones.
    ByName(Vec<(String, Colour)>),
}

/// The palettes of a figure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palettes {
    /// For clusters, and the series of a plot.
    pub clusters: Palette,
    /// For the annotations of these names. Others get safe colours, or a ramp if they are numbers.
    pub annotations: Vec<(String, Palette)>,
}

impl Palettes {
    /// Whether `name` is that of `annotation`, whatever its case and outer spaces.
    pub fn is_for(name: &str, annotation: &Annotation) -> bool {
        name.trim().to_lowercase() == annotation.name.trim().to_lowercase()
    }

    /// The palette that was chosen for `annotation`.
    pub(crate) fn of(&self, annotation: &Annotation) -> Option<&Palette> {
        let chosen = self.annotations.iter().find(|(name, _)| Self::is_for(name, annotation));
        chosen.map(|(_, palette)| palette)
    }

    /// The colour of a plot that needs only one.
    pub(crate) fn first(&self) -> Colour {
        self.clusters.colours(1)[0]
    }
}

impl Palette {
    /// A colour for each of `count` clusters.
    pub fn colours(&self, count: usize) -> Vec<Colour> {
        let usual = (0..count).map(safe).collect();
        match self {
            Self::Safe => usual,
            _ => self.in_place_of(usual, &numbered(count)),
        }
    }

    /// Colours to take in turn for a cut that has `count` clusters now, and may come to have more.
    pub(crate) fn with_spares(&self, count: usize) -> Vec<Colour> {
        self.colours(match self {
            Self::Listed(colours) if !colours.is_empty() => colours.len(),
            // These spread over as many as are asked for, so more spares would lie too close.
            Self::Husl | Self::Map(_) => count.max(9),
            _ => count.max(SAFE.len()),
        })
    }

    /// A colour for each cluster. While there are colours enough, cluster i has the i-th. Past that,
    /// none matches its neighbour's when the items stand in this `order`, in a row or a ring.
    pub fn for_clusters(&self, partition: &Partition, order: &[usize]) -> Vec<Colour> {
        let colours = self.colours(partition.count());
        if matches!(self, Self::ByName(_)) { colours } else { apart(colours, partition, order) }
    }

    /// As [`for_clusters`](Self::for_clusters), for those of the columns, in other colours than so
    /// many clusters of the `rows` have.
    pub(crate) fn for_column_clusters(
        &self,
        partition: &Partition,
        order: &[usize],
        rows: usize,
    ) -> Vec<Colour> {
        let count = partition.count();
        let colours = match self {
            Self::Safe | Self::ByName(_) => {
                let others = (0..SAFE.len()).rev().filter(|index| !FOR_COLUMNS.contains(index));
                let mut indices: Vec<_> = FOR_COLUMNS.into_iter().chain(others).collect();
                indices.sort_by_key(|&index| index < rows);
                indices.into_iter().map(safe).cycle().take(count).collect()
            }
            _ => self.colours(rows + count).split_off(rows),
        };
        apart(colours, partition, order)
    }

    /// A colour for each of the `categories` of the annotation of this `name`. Nothing else decides
    /// them, so they are the same in every figure.
    pub(crate) fn for_categories(&self, name: &str, categories: &[String]) -> Vec<Colour> {
        let count = categories.len();
        let start = start_on_ring(name);
        let usual = |index| match count {
            _ if count <= RING.len() => Colour::hex(RING[(start + index) % RING.len()]),
            _ if count <= SAFE.len() => safe(index),
            _ => husl(index, count),
        };
        self.in_place_of((0..count).map(usual).collect(), categories)
    }

    /// The colour of each of `names`, which is the `usual` one where the palette has none for it.
    fn in_place_of(&self, mut usual: Vec<Colour>, names: &[String]) -> Vec<Colour> {
        let count = names.len();
        match self {
            Self::Husl => (0..count).map(|index| husl(index, count)).collect(),
            Self::Map(map) => {
                let colours = map.colours();
                (1..=count).map(|index| colours[index * colours.len() / (count + 1)]).collect()
            }
            Self::Listed(colours) if !colours.is_empty() => {
                colours.iter().copied().cycle().take(count).collect()
            }
            Self::ByName(chosen) => {
                for (name, colour) in names.iter().zip(&mut usual) {
                    if let Some(&(_, wanted)) = chosen.iter().find(|(known, _)| known == name) {
                        *colour = wanted;
                    }
                }
                usual
            }
            Self::Safe | Self::Listed(_) => usual,
        }
    }
}

/// The `colours` of clusters, changed where one would touch another of the same. A cluster may come
/// in several stretches, as it does in a consensus.
fn apart(mut colours: Vec<Colour>, partition: &Partition, order: &[usize]) -> Vec<Colour> {
    let mut stretches: Vec<_> =
        order.iter().filter_map(|&item| partition.cluster_of(item)).collect();
    stretches.dedup();
    let mut neighbours = vec![Vec::new(); colours.len()];
    for (&cluster, &next) in stretches.iter().zip(stretches.iter().cycle().skip(1)) {
        neighbours[cluster].push(next);
        neighbours[next].push(cluster);
    }
    let spares: Vec<_> = colours.iter().copied().take(SAFE.len()).collect();
    let mut is_settled = vec![false; colours.len()];
    for cluster in stretches {
        if is_settled[cluster] {
            continue;
        }
        let settled = neighbours[cluster].iter().filter(|&&other| is_settled[other]);
        let taken: Vec<_> = settled.map(|&other| colours[other]).collect();
        let mut choices = [colours[cluster]].into_iter().chain(spares.iter().copied());
        // With too few colours to close the ring, the neighbour in the row matters most.
        let free = choices.clone().find(|colour| !taken.contains(colour));
        let second_best = || choices.find(|colour| Some(colour) != taken.first());
        colours[cluster] = free.or_else(second_best).unwrap_or(colours[cluster]);
        is_settled[cluster] = true;
    }
    colours
}

/// By FNV-1a, a hash that no release of Rust or kind of machine changes.
fn start_on_ring(name: &str) -> usize {
    let mixed = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    name.trim().to_lowercase().bytes().fold(0x811c_9dc5, mixed) as usize % RING.len()
}

fn safe(index: usize) -> Colour {
    Colour::hex(SAFE[index % SAFE.len()])
}

/// The saturation, lightness and first hue are seaborn's.
fn husl(index: usize, count: usize) -> Colour {
    let hue = (index as f64 / count as f64 + 0.01).fract() * 359.0;
    let channels: [f64; 3] = hsluv::hsluv_to_rgb(hue, 89.1, 64.35).into();
    Colour(channels.map(|channel| (channel * 255.0).round() as u8))
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sets: [(_, &[colorous::Color]); 7] = [
            ("tab10", &colorous::CATEGORY10),
            ("Set1", &colorous::SET1),
            ("Set2", &colorous::SET2),
            ("Set3", &colorous::SET3),
            ("Dark2", &colorous::DARK2),
            ("Paired", &colorous::PAIRED),
            ("Accent", &colorous::ACCENT),
        ];
        let generated = [("safe", &Self::Safe), ("husl", &Self::Husl)];
        if let Ok(palette) = parse_name(text, &generated, &[]) {
            return Ok(palette.clone());
        }
        if let Ok(set) = parse_name(text, &sets, &[]) {
            return Ok(Self::Listed(set.iter().map(|&colour| colour.into()).collect()));
        }
        if let Ok(map) = text.parse() {
            return Ok(Self::Map(map));
        }
        let entries = entries(text);
        let pairs: Option<Vec<_>> = entries.iter().map(|entry| entry.rsplit_once('=')).collect();
        match (pairs, &entries[..]) {
            (Some(pairs), _) => {
                let read = |(name, colour): (&str, &str)| Ok((name.trim().into(), colour.parse()?));
                pairs.into_iter().map(read).collect::<Result<_, _>>().map(Self::ByName)
            }
            (None, [only]) if only.parse::<Colour>().is_err() => {
                let mut named = generated.map(|(name, _)| name).to_vec();
                named.extend(sets.map(|(name, _)| name));
                Err(Error::Palette { text: text.into(), named })
            }
            _ => entries.into_iter().map(str::parse).collect::<Result<_, _>>().map(Self::Listed),
        }
    }
}

/// Splits at the commas that are not inside brackets, as those of `rgb(1, 2, 3)` are.
fn entries(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_entry = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    list.split(ends_entry).collect()
}
