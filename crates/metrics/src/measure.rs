use cladix_core::{Distances, Float};
use ndarray::{ArrayView2, Axis, aview1, stack};

use crate::{Error, Metric, RowDistances};

/// The standard distances between rows of numbers, with SciPy's names and values.
///
/// In the set measures, from [`Jaccard`](Self::Jaccard) to [`Yule`](Self::Yule), any cell that is
/// not zero is present. A ratio of 0 to 0 is a distance of 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// √Σ(a − b)².
    #[default]
    Euclidean,
    /// Σ(a − b)².
    SqEuclidean,
    /// Euclidean, after dividing each column by its sample standard deviation.
    SEuclidean,
    /// Σ|a − b|.
    Cityblock,
    /// Half of cityblock.
    TotalVariation,
    /// The largest |a − b|.
    Chebyshev,
    /// The p-th root of Σ|a − b|ᵖ.
    Minkowski(f64),
    /// One minus the cosine of the angle between the rows.
    Cosine,
    /// One minus Pearson's correlation.
    Correlation,
    /// One minus the size of Pearson's correlation, so that opposite rows are as near as equal ones.
    AbsCorrelation,
    /// One minus the correlation of the ranks, with ties at their mean rank.
    Spearman,
    /// Σ|a − b| / (|a| + |b|).
    Canberra,
    /// Σ|a − b| / Σ|a + b|.
    BrayCurtis,
    /// Euclidean, after whitening by the rows' sample covariance.
    Mahalanobis,
    /// The root of the Jensen-Shannon divergence, in nats, of the rows scaled to sum to 1.
    JensenShannon,
    /// The share of columns that differ.
    Hamming,
    /// Columns present in just one row, over those present in either.
    Jaccard,
    /// Jaccard with the columns present in both counted twice.
    Dice,
    /// Hamming on presence, with the differing columns counted twice.
    RogersTanimoto,
    /// The share of columns not present in both. A row need not be at 0 from itself.
    RussellRao,
    /// Jaccard with the differing columns counted twice.
    SokalSneath,
    /// One minus Yule's Q.
    Yule,
    /// Kilometres on a sphere of radius 6,371.0088, from latitude and longitude in degrees.
    Haversine,
    /// The mean over columns of |a − b| as a share of the range, or of 0 or 1 for a category. Missing
    /// cells are skipped pair by pair (Gower 1971).
    Gower,
    /// Burrows's Delta: the mean |a − b| of the columns' z-scores.
    BurrowsDelta,
    /// Eder's Delta: Σ|a − b| (m − i + 2) / m over the z-scores of columns i = 1 … m, which must
    /// come in order of falling frequency.
    EderDelta,
    /// The cosine distance of the columns' z-scores.
    CosineDelta,
}

cladix_core::named!(Measure {
    "euclidean" => Self::Euclidean,
    "sqeuclidean" => Self::SqEuclidean,
    "seuclidean" => Self::SEuclidean,
    "cityblock" => Self::Cityblock,
    "total-variation" => Self::TotalVariation,
    "chebyshev" => Self::Chebyshev,
    "minkowski" => Self::Minkowski(2.0),
    "cosine" => Self::Cosine,
    "correlation" => Self::Correlation,
    "abs-correlation" => Self::AbsCorrelation,
    "spearman" => Self::Spearman,
    "canberra" => Self::Canberra,
    "braycurtis" => Self::BrayCurtis,
    "mahalanobis" => Self::Mahalanobis,
    "jensenshannon" => Self::JensenShannon,
    "hamming" => Self::Hamming,
    "jaccard" => Self::Jaccard,
    "dice" => Self::Dice,
    "rogerstanimoto" => Self::RogersTanimoto,
    "russellrao" => Self::RussellRao,
    "sokalsneath" => Self::SokalSneath,
    "yule" => Self::Yule,
    "haversine" => Self::Haversine,
    "gower" => Self::Gower,
    "burrows" => Self::BurrowsDelta,
    "eder" => Self::EderDelta,
    "cosine-delta" => Self::CosineDelta,
} aliases {
    "l2" => Self::Euclidean,
    "l1" => Self::Cityblock,
    "manhattan" => Self::Cityblock,
    "maximum" => Self::Chebyshev,
    "pearson" => Self::Correlation,
    "binary" => Self::Jaccard,
    "bray" => Self::BrayCurtis,
    "delta" => Self::BurrowsDelta,
    "burrows-delta" => Self::BurrowsDelta,
    "eder-delta" => Self::EderDelta,
});

impl Measure {
    /// The distances between `rows`, in any memory order, to be computed on demand from one
    /// packed copy of them.
    ///
    /// ```
    /// use cladix_metrics::{Distances, Measure, ndarray::array};
    ///
    /// let measure: Measure = "chebyshev".parse()?;
    /// let distances = measure.over(array![[0.0, 0.0], [3.0, 4.0]].view())?;
    /// assert_eq!(distances.pair(0, 1), 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A cell is NaN or infinite, or the measure is undefined for a row.
    pub fn over<T: Float>(self, rows: ArrayView2<T>) -> Result<RowDistances<T>, Error> {
        RowDistances::new(rows, self, Options::default())
    }

    /// Whether this is the Euclidean distance of the rows or of a transform of them.
    pub fn is_euclidean(self) -> bool {
        matches!(self, Self::Euclidean | Self::SEuclidean | Self::Mahalanobis)
            || self == Self::Minkowski(2.0)
    }

    /// Whether [`Options::weights`] and [`Options::pairwise`] apply.
    pub fn takes_weights(self) -> bool {
        !matches!(self, Self::Mahalanobis | Self::JensenShannon | Self::Spearman | Self::Haversine)
    }

    /// What a column can be multiplied by in place of giving it this `weight`, if anything can.
    ///
    /// ```
    /// assert_eq!(cladix_metrics::Measure::Euclidean.factor_for(9.0), Some(3.0));
    /// assert_eq!(cladix_metrics::Measure::Correlation.factor_for(9.0), None);
    /// ```
    pub fn factor_for(self, weight: f64) -> Option<f64> {
        match self {
            Self::Euclidean | Self::SqEuclidean | Self::Cosine => Some(weight.sqrt()),
            Self::Cityblock | Self::TotalVariation | Self::BrayCurtis => Some(weight),
            Self::Minkowski(p) if p.is_finite() => Some(weight.powf(p.recip())),
            _ => None,
        }
    }

    /// Whether only the presence of a value counts.
    pub fn compares_sets(self) -> bool {
        use Measure::*;
        matches!(self, Jaccard | Dice | RogersTanimoto | RussellRao | SokalSneath | Yule)
    }

    /// Whether the distance of two rows depends on the other rows too.
    pub fn needs_all_rows(self) -> bool {
        use Measure::*;
        matches!(self, SEuclidean | Mahalanobis | Gower | BurrowsDelta | EderDelta | CosineDelta)
    }
}

/// The distance of one pair, or NaN where it is undefined or [needs all
/// rows](Measure::needs_all_rows). [`Items`](crate::Items) packs all its rows at once instead.
impl<T: Float> Metric<[T], T> for Measure {
    fn distance(&self, a: &[T], b: &[T]) -> T {
        let rows = stack(Axis(0), &[aview1(a), aview1(b)]).ok().filter(|_| !self.needs_all_rows());
        rows.and_then(|rows| self.over(rows.view()).ok()).map_or(T::nan(), |both| both.pair(0, 1))
    }

    fn prepared(
        &self,
        items: &mut dyn Iterator<Item = &[T]>,
    ) -> Option<Box<dyn Distances<T> + Send>> {
        let rows = stack(Axis(0), &items.map(aview1).collect::<Vec<_>>()).ok()?;
        Some(Box::new(self.over(rows.view()).ok()?))
    }
}

/// How a [`Measure`] treats the columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// How much each column counts, as in SciPy: a weight of 2 is the column given twice. Not for
    /// Mahalanobis, Jensen-Shannon, Spearman or haversine.
    pub weights: Option<&'a [f64]>,
    /// Takes NaN as missing and compares two rows on the columns that both have. As in R's `dist`, a
    /// sum is stretched to the full number of columns, and Canberra counts two zeros as missing.
    /// Not for the measures that take no weights.
    pub pairwise: bool,
    /// For Gower: the columns that hold whole-number codes of categories.
    pub categories: &'a [usize],
    /// As how many copies each row counts in the means and variances of a measure that [needs all
    /// rows](Measure::needs_all_rows). Each is above 0.
    pub row_weights: Option<&'a [f64]>,
}
