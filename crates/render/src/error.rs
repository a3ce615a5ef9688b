use cladix_core::visible;

/// Why a figure could not be drawn or saved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The lengths of the data disagree.
    #[error(transparent)]
    Core(#[from] cladix_core::Error),
    /// The text is not a colour.
    #[error("\"{}\" is not a CSS colour, such as navy, #0072b2 or rgb(255, 0, 0)", visible(.0))]
    Colour(String),
    /// The text is not a size.
    #[error("\"{}\" is not a size, such as 1200x800 (pixels), 180x120mm or 7x5in", visible(.0))]
    Size(String),
    /// A setting breaks the given rule.
    #[error("{0}")]
    Setting(String),
    /// The text and legends need more room than the size gives, even in the smallest font.
    #[error("the figure does not fit that size; give a larger one, or none")]
    TooSmall,
    /// A library could not write the format, for the given reason.
    #[error("could not encode the figure: {0}")]
    Encoding(String),
}

impl Error {
    /// `Ok` if the rule `holds`.
    pub(crate) fn require(holds: bool, rule: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Setting(rule.into())) }
    }

    pub(crate) fn encoding(reason: impl ToString) -> Self {
        Self::Encoding(reason.to_string())
    }
}

/// `Ok` if there are as many of `what` as expected.
pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    Ok(cladix_core::Error::check_count(what, expected, found)?)
}
