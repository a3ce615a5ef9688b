use cladix_core::Bytes;

/// What a candidate takes at the end of a pass, in its list and in the room where it was collected.
const BYTES_PER_CANDIDATE: u128 = 48;
/// Lists are no shorter for want of memory. They then take no more than a row of 48 columns.
const SHORTEST_LIST: usize = 8;
/// On a Gaussian cloud a pass with lists of 32 leaves 63% of the clusters. Lists of 128 leave 52%,
/// and take half as long again.
const LONGEST_LIST: usize = 48;
/// About how many times fewer the clusters are after one pass, on a Gaussian cloud and on random bits.
const SHRINKAGE: f64 = 1.7;
/// A window takes about this many times the clusters that it has places for, on the same data.
const WINDOW_REACH: f64 = 1.4;

/// How the memory of a job is shared out.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub list_length: usize,
    /// The most clusters whose matrix fits.
    pub most_for_matrix: usize,
}

impl Budget {
    pub fn new(items: usize, max_memory: Bytes, list_length: Option<usize>) -> Self {
        let per_candidate = BYTES_PER_CANDIDATE * items as u128;
        let affordable = usize::try_from(max_memory.0 / 2 / per_candidate).unwrap_or(usize::MAX);
        // The matrix engine needs a tenth more, and memory that lists have freed may stay with us.
        let values = max_memory.0 / 10 * 8 / size_of::<f64>() as u128;
        Self {
            list_length: list_length.unwrap_or(affordable.clamp(SHORTEST_LIST, LONGEST_LIST)),
            most_for_matrix: ((2 * values).isqrt() as usize).max(1),
        }
    }

    /// Whether so many clusters are likely to get through a window.
    pub fn suits_window(&self, clusters: usize) -> bool {
        clusters as f64 <= WINDOW_REACH * self.most_for_matrix as f64
    }

    /// About how many passes fill lists before the last fills the window.
    pub fn passes_for(&self, clusters: usize) -> f64 {
        (clusters as f64 / (WINDOW_REACH * self.most_for_matrix as f64))
            .log(SHRINKAGE)
            .ceil()
            .max(1.0)
    }
}
