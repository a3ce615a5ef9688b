use cladix_core::{UnknownName, rounded, visible};

/// Why a figure could not be drawn or saved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// The lengths of the data disagree.
    #[error(transparent)]
    Core(#[from] cladix_core::Error),

    /// The text is not a colour.
    #[error("\"{}\" is not a CSS colour, such as navy, #0072b2 or rgb(255, 0, 0)", visible(.0))]
    Colour(String),
    /// The `text` is none of the `named` palettes, and no colour map or list of colours.
    #[error(
        "\"{}\" is not a palette: give {}, a colour map or a list of colours",
        visible(.text),
        .named.join(", ")
    )]
    Palette { text: String, named: Vec<&'static str> },
    /// The text is not a size.
    #[error("\"{}\" is not a size, such as 1200x800 (pixels), 180x120mm or 7x5in", visible(.0))]
    Size(String),
    /// The extension of a file names no format.
    #[error("the extension {0}")]
    Extension(UnknownName),

    /// The font size is not within the `allowed` points.
    #[error("the font size must be from {} to {} points", .allowed[0], .allowed[1])]
    FontSize { allowed: [f64; 2] },
    /// The resolution is not within the `allowed` pixels to the inch.
    #[error("the resolution must be from {} to {} dpi", .allowed[0], .allowed[1])]
    Resolution { allowed: [f64; 2] },
    /// A side of a canvas of so many `inches`, at this `dpi`, is not within the `allowed` inches.
    #[error(
        "the size is {} by {} inches at {dpi} dpi; each side must be from {} to {} inches",
        rounded(.inches[0], 3),
        rounded(.inches[1], 3),
        .allowed[0],
        .allowed[1]
    )]
    CanvasSize { inches: [f64; 2], dpi: f64, allowed: [f64; 2] },
    /// A bitmap of this `width` and `height` would take too much memory.
    #[error(
        "a picture of {width} by {height} pixels is too large; lower the size or the resolution"
    )]
    TooManyPixels { width: f64, height: f64 },
    /// The text and legends need more room than the size gives, even in the smallest font.
    #[error("the figure does not fit that size; give a larger one, or none")]
    TooSmall,
    /// The limits of a clustermap's colours suit no data.
    #[error("colour limits must be finite, with the lower one first")]
    ColourLimits,

    /// A dendrogram is to show the top 0 clusters.
    #[error("a truncated tree needs at least one cluster")]
    NoLeaves,
    /// The matrix of a clustermap is empty.
    #[error("a heatmap needs at least one row and one column")]
    NoCells,
    /// A bar chart has no panel.
    #[error("there is nothing to plot")]
    NoPanels,
    /// A ranking has no measure.
    #[error("a ranking needs a measure")]
    NoMeasures,
    /// Score curves have no index.
    #[error("there are no indices to plot")]
    NoIndices,
    /// The point of this `item` is infinite or NaN.
    #[error("the points of a scatter plot must be finite")]
    BadPoint { item: usize },
    /// The silhouette width of this `item` is out of range, or no item has one.
    #[error("a silhouette plot needs widths, all from -1 to 1")]
    BadWidth { item: Option<usize> },
    /// The steps are of one item, or of more `items` than the `most` that can be read.
    #[error("a figure of the steps holds 2 to {most} items, not {items}")]
    StepItems { items: usize, most: usize },
    /// This `stage` of the steps does not fit the labels.
    #[error("a step names a cluster or an item that does not exist")]
    BadStage { stage: usize },

    /// The feature for files of this `extension` is off.
    #[error("this build has no feature for {extension} files")]
    NoFeature { extension: String },
    /// A library could not write the format, for the given reason.
    #[error("could not encode the figure: {0}")]
    Encoding(String),
}

impl Error {
    pub(crate) fn encoding(reason: impl ToString) -> Self {
        Self::Encoding(reason.to_string())
    }
}

/// `Ok` if there are as many of `what` as expected.
pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    Ok(cladix_core::Error::check_count(what, expected, found)?)
}
