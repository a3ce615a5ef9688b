use cladix_core::{Explain, Names, UnknownName, rounded, visible};

use crate::Subject;

/// Why a figure could not be drawn or saved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// The lengths of the data disagree, or the picture does not fit in memory.
    Core(cladix_core::Error),

    /// The text is not a colour.
    Colour(String),
    /// The `text` is none of the `named` palettes, and no colour map or list of colours.
    Palette { text: String, named: Vec<&'static str> },
    /// The text is not a size.
    Size(String),
    /// The extension of a file names no format.
    Extension(UnknownName),

    /// The font size is not within the `allowed` points.
    FontSize { allowed: [f64; 2] },
    /// The resolution is not within the `allowed` pixels to the inch.
    Resolution { allowed: [f64; 2] },
    /// A side of a canvas of so many `inches`, at this `dpi`, is not within the `allowed` inches.
    CanvasSize { inches: [f64; 2], dpi: f64, allowed: [f64; 2] },
    /// A bitmap of this `width` and `height` would take too much memory.
    TooManyPixels { width: f64, height: f64 },
    /// The text and legends need more room than the size gives, even in the smallest font.
    TooSmall,
    /// The limits of a clustermap's colours suit no data.
    ColourLimits,

    /// A dendrogram is to show the top 0 clusters.
    NoLeaves,
    /// The matrix of a clustermap is empty.
    NoCells,
    /// A clustermap is to mark a `label` that none `of` its rows or columns has.
    NoSuchLabel { of: Subject, label: String },
    /// A bar chart has no panel.
    NoPanels,
    /// A ranking has no measure.
    NoMeasures,
    /// Score curves have no index.
    NoIndices,
    /// The point of this `item` is infinite or NaN.
    BadPoint { item: usize },
    /// The silhouette width of this `item` is out of range, or no item has one.
    BadWidth { item: Option<usize> },
    /// The steps are of one item, or of more `items` than the `most` that can be read.
    StepItems { items: usize, most: usize },
    /// This `stage` of the steps does not fit the labels.
    BadStage { stage: usize },

    /// The feature for files of this `extension` is off.
    NoFeature { extension: String },
    /// A library could not write the format, for the given reason.
    Encoding(String),
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        let from_to = |[least, most]: &[f64; 2]| format!("from {least} to {most}");
        match self {
            Self::Core(error) => error.explain(names),

            Self::Colour(text) => format!(
                "\"{}\" is not a CSS colour, such as navy, #0072b2 or rgb(255, 0, 0)",
                visible(text)
            ),
            Self::Palette { text, named } => format!(
                "\"{}\" is not a palette: give {}, a colour map or a list of colours",
                visible(text),
                named.join(", ")
            ),
            Self::Size(text) => format!(
                "\"{}\" is not a size, such as 1200x800 (pixels), 180x120mm or 7x5in",
                visible(text)
            ),
            Self::Extension(unknown) => format!("the extension {unknown}"),

            Self::FontSize { allowed } => {
                format!("the font size must be {} points", from_to(allowed))
            }
            Self::Resolution { allowed } => {
                format!("the resolution must be {} dpi", from_to(allowed))
            }
            Self::CanvasSize { inches, dpi, allowed } => format!(
                "the size is {} inches at {dpi} dpi; each side must be {} inches",
                inches.map(|side| rounded(side, 3)).join(" by "),
                from_to(allowed)
            ),
            Self::TooManyPixels { width, height } => format!(
                "a picture of {width} by {height} pixels is too large; lower the size or the resolution"
            ),
            Self::TooSmall => {
                "the figure does not fit that size; give a larger one, or none".into()
            }
            Self::ColourLimits => "colour limits must be finite, with the lower one first".into(),

            Self::NoLeaves => "a truncated tree needs at least one cluster".into(),
            Self::NoCells => "a heatmap needs at least one row and one column".into(),
            Self::NoSuchLabel { of, label } => {
                format!("none of the {of} that are shown is labelled \"{}\"", visible(label))
            }
            Self::NoPanels => "there is nothing to plot".into(),
            Self::NoMeasures => "a ranking needs a measure".into(),
            Self::NoIndices => "there are no indices to plot".into(),
            Self::BadPoint { .. } => "the points of a scatter plot must be finite".into(),
            Self::BadWidth { .. } => "a silhouette plot needs widths, all from -1 to 1".into(),
            Self::StepItems { items, most } => {
                format!("a figure of the steps holds 2 to {most} items, not {items}")
            }
            Self::BadStage { .. } => "a step names a cluster or an item that does not exist".into(),

            Self::NoFeature { extension } => {
                format!("this build has no feature for {extension} files")
            }
            Self::Encoding(reason) => format!("could not encode the figure: {reason}"),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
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
