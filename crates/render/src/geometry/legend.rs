//! What colours and shapes mean.

use cladix_core::Partition;

use super::side::ClusterStrip;
use crate::{Colour, ColourScale};

/// Categories beyond which a legend only counts the rest.
const MOST_SWATCHES: usize = 40;

/// What some colours mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The heading.
    pub title: String,
    /// A colour bar, for numbers.
    pub bar: Option<ColourScale>,
    /// Single colours, below any bar.
    pub swatches: Vec<Swatch>,
}

impl Legend {
    pub(super) fn of(title: &str, all: impl ExactSizeIterator<Item = Swatch>) -> Self {
        let more = all.len().saturating_sub(MOST_SWATCHES);
        let mut swatches: Vec<_> = all.take(MOST_SWATCHES).collect();
        if more > 0 {
            swatches.push(Swatch::block(format!("and {more} more"), Colour::WHITE));
        }
        Self { title: title.into(), bar: None, swatches }
    }

    /// The number and size of each cluster, with its marker if the figure has `markers`.
    pub(super) fn of_clusters(partition: &Partition, colours: &[Colour], markers: bool) -> Self {
        let swatch = |(cluster, size): (usize, &usize)| Swatch {
            label: format!("{} (n = {size})", cluster + 1),
            colour: colours[cluster],
            marker: markers.then(|| Marker::of(cluster)),
        };
        let mut legend =
            Self::of(ClusterStrip::NAME, partition.sizes().iter().enumerate().map(swatch));
        if let count @ 1.. = partition.unassigned() {
            legend.swatches.push(Swatch {
                label: format!("unassigned (n = {count})"),
                colour: Colour::GUIDE,
                marker: markers.then_some(Marker::Cross),
            });
        }
        legend
    }

    /// Adds to a legend [of clusters](Self::of_clusters) the `names` that they have.
    pub(super) fn name_clusters(&mut self, names: &[String]) {
        let swatches = self.swatches.iter_mut().take(MOST_SWATCHES).zip(names);
        for (swatch, name) in swatches.filter(|(_, name)| !name.is_empty()) {
            swatch.label += &format!(": {name}");
        }
    }

    /// A colour bar, with the colour of missing values if there are `gaps`.
    pub(super) fn of_scale(title: &str, scale: ColourScale, gaps: bool) -> Self {
        let swatches = Vec::from_iter(gaps.then(|| Swatch::block(Swatch::MISSING, scale.missing)));
        Self { title: title.into(), bar: Some(scale), swatches }
    }
}

/// One line of a [`Legend`].
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    /// What it stands for.
    pub label: String,
    /// Its colour.
    pub colour: Colour,
    /// Its shape, if it is not a plain block.
    pub marker: Option<Marker>,
}

impl Swatch {
    /// What a gap is called.
    pub(super) const MISSING: &'static str = "missing";

    pub(super) fn block(label: impl Into<String>, colour: Colour) -> Self {
        Self { label: label.into(), colour, marker: None }
    }
}

/// The shape of a point in a plot, which tells groups apart without colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Marker {
    Circle,
    TriangleUp,
    Square,
    Diamond,
    TriangleDown,
    /// For items in no cluster.
    Cross,
}

cladix_core::named!(Marker {
    "circle" => Self::Circle,
    "triangle-up" => Self::TriangleUp,
    "square" => Self::Square,
    "diamond" => Self::Diamond,
    "triangle-down" => Self::TriangleDown,
    "x" => Self::Cross,
});

impl Marker {
    /// The marker of a group. They repeat after five.
    pub(super) fn of(group: usize) -> Self {
        [Self::Circle, Self::TriangleUp, Self::Square, Self::Diamond, Self::TriangleDown][group % 5]
    }
}
