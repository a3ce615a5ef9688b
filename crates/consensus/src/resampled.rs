use cladix_core::Merges;
use cladix_tree::Tree;

use crate::{Error, OutOfRange, Replicate, Replicates, Sampler};

const FEWEST_COLUMNS: usize = 4;
pub const MOST_DRAWS: usize = 100;

/// What differs between replicates, besides the order of the rows, which is always shuffled so that
/// a tie never poses as support.
#[derive(Clone, Debug, PartialEq)]
pub enum Scheme {
    /// This share of the columns, drawn with replacement: at 1, the ordinary bootstrap.
    Bootstrap(f64),
    /// This share of the columns without replacement, and never all of them. Agreement between such
    /// replicates runs higher than bootstrap support.
    Subsample(f64),
    /// The first so many columns, taking each of these counts in turn.
    Bands(Vec<usize>),
    /// Nothing: all columns. The clustering may vary its own settings by [`Draw::number`].
    AllColumns,
}

/// The data of one replicate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    /// The replicate's number.
    pub number: usize,
    /// The columns to use, ascending. One may come several times.
    pub columns: Vec<usize>,
    /// All items, in the order in which to cluster them.
    pub rows: Vec<usize>,
    /// How many draws of this replicate came before, and were [undefined](Failure::Undefined).
    pub redraws: usize,
}

/// Why a [`Draw`] gave no tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// These columns leave a distance undefined, as a row of zeros does under cosine. Random columns
    /// are then drawn again, up to 100 times.
    Undefined(String),
    /// Anything else, which ends the run.
    Other(String),
}

/// [`Replicates`] from a closure that clusters each [`Draw`]. Its merges speak of places in
/// [`Draw::rows`].
///
/// ```
/// use cladix_consensus::{Draw, Merges, Resampled, Scheme, Tally};
/// use cladix_core::Link;
///
/// // A stand-in for a clustering: it joins items 0 and 1 first, whichever columns are drawn.
/// let cluster = |draw: &Draw| {
///     let place = |item| draw.rows.iter().position(|&row| row == item).unwrap();
///     let link = |a, b, height| Link { a: place(a), b: place(b), height };
///     Ok(Merges::from_links(&[link(0, 1, 1.0), link(0, 2, 3.0)]).unwrap())
/// };
/// let labels = ["a", "b", "c"].map(String::from);
/// let scheme = Scheme::Bootstrap(1.0);
/// let replicates =
///     Resampled { labels: &labels, columns: 20, scheme, iterations: 50, seed: 1, cluster };
/// assert_eq!(Tally::of(&replicates)?.consensus(0.5)?.to_newick(), "((a:1,b:1)100:2,c:3);");
/// # Ok::<(), cladix_consensus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Resampled<'a, F> {
    /// The label of each item.
    pub labels: &'a [String],
    /// The number of columns in the data.
    pub columns: usize,
    /// What differs between replicates.
    pub scheme: Scheme,
    /// The number of replicates.
    pub iterations: usize,
    /// Replicate i depends on this and on i alone.
    pub seed: u64,
    /// The clustering.
    pub cluster: F,
}

impl Scheme {
    /// How many of so many `columns` a random draw takes.
    ///
    /// # Errors
    /// The share is out of range, or there are too few columns.
    pub fn size(&self, columns: usize) -> Result<usize, Error> {
        let rounded = |share: f64| ((share * columns as f64).round() as usize).max(1);
        match self {
            Self::AllColumns => Ok(columns),
            Self::Bands(bands)
                if !bands.is_empty() && bands.iter().all(|band| (1..=columns).contains(band)) =>
            {
                Ok(columns)
            }
            Self::Bands(_) => Err(Error::BadParameter(OutOfRange::Band)),
            _ if columns < FEWEST_COLUMNS => Err(Error::TooFewColumns { columns }),
            &Self::Bootstrap(share) if share > 0.0 && share <= 2.0 => Ok(rounded(share)),
            &Self::Subsample(share) if share > 0.0 && share <= 1.0 => {
                Ok(rounded(share).min(columns - 1))
            }
            _ => Err(Error::BadParameter(OutOfRange::Fraction)),
        }
    }

    fn is_random(&self) -> bool {
        matches!(self, Self::Bootstrap(_) | Self::Subsample(_))
    }
}

impl<F> Resampled<'_, F> {
    /// The ascending columns of replicate `number`, of which a random draw takes `size`.
    fn draw_columns(&self, number: usize, size: usize, sampler: &mut Sampler) -> Vec<usize> {
        let mut columns: Vec<_> = match &self.scheme {
            Scheme::Bootstrap(_) => (0..size).map(|_| sampler.below(self.columns)).collect(),
            Scheme::Subsample(_) => sampler.distinct(size, self.columns),
            Scheme::Bands(bands) => (0..bands[number % bands.len()]).collect(),
            Scheme::AllColumns => (0..size).collect(),
        };
        columns.sort_unstable();
        columns
    }
}

impl<F: Fn(&Draw) -> Result<Merges, Failure> + Sync> Replicates for Resampled<'_, F> {
    fn labels(&self) -> &[String] {
        self.labels
    }

    fn count(&self) -> usize {
        self.iterations
    }

    fn replicate(&self, number: usize) -> Result<Replicate, Error> {
        Ok(self.drawn(number)?.0)
    }
}

impl<F: Fn(&Draw) -> Result<Merges, Failure>> Resampled<'_, F> {
    /// The replicate of this number, and the draw that gave it.
    ///
    /// # Errors
    /// The scheme does not fit the columns, or the clustering fails.
    pub fn drawn(&self, number: usize) -> Result<(Replicate, Draw), Error> {
        let items = self.labels.len();
        let size = self.scheme.size(self.columns)?;
        let mut sampler = Sampler::new(self.seed, number as u64);
        let rows = sampler.distinct(items, items);
        let mut draw = Draw { number, columns: Vec::new(), rows, redraws: 0 };
        loop {
            draw.columns = self.draw_columns(number, size, &mut sampler);
            match (self.cluster)(&draw) {
                Ok(merges) => {
                    let tree = Tree::from_merges(&merges, Some(vec![String::new(); items]))?;
                    let items = draw.rows.clone();
                    return Ok((Replicate { tree, items, redraws: draw.redraws }, draw));
                }
                Err(Failure::Undefined(message)) if self.scheme.is_random() => {
                    draw.redraws += 1;
                    if draw.redraws == MOST_DRAWS {
                        return Err(Error::AllDrawsFailed { replicate: number, message });
                    }
                }
                Err(Failure::Undefined(message) | Failure::Other(message)) => {
                    return Err(Error::Replicate { replicate: number, message });
                }
            }
        }
    }
}
