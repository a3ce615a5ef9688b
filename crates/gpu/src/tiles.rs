//! Clusters as the kernels read them.
//!
//! A tile holds 128 clusters. Each of its lines has one 32-bit word of every one of them: first their
//! terms and numbers, then their cells, two to a word.

use cladix_core::parallel;
use cladix_linkage::screen::{Coding, Detail, Scratch, Sites};

pub const TILE: usize = 128;
/// The lines before the cells.
const HEAD: usize = 5;
/// The lines of cells that the search takes at a time.
const STEP: usize = 8;
/// The roundings of a bound besides those of its sum, with room to spare.
const OTHER_ROUNDINGS: usize = 32;

/// How the clusters of one job are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub coding: Coding,
    pub lines: usize,
    /// The share of a squared length that is left after the allowance for a sum in `f32`.
    certain_share: f32,
}

impl Layout {
    pub fn new(sites: &Sites, live: &[u32]) -> Self {
        let coding = Coding::new(sites, live, Detail::Fine);
        let roundings = (sites.columns() + OTHER_ROUNDINGS) as f64;
        let error = (roundings * f64::from(f32::EPSILON)).exp_m1();
        let lines = HEAD + coding.words().next_multiple_of(STEP);
        Self { coding, lines, certain_share: (1.0 - error) as f32 }
    }

    /// The size of the tiles that hold so many `places`.
    pub fn bytes(&self, places: usize) -> usize {
        places.next_multiple_of(TILE) * self.lines * size_of::<u32>()
    }

    /// The tiles of these `clusters`, in this order.
    pub fn pack(&self, sites: &Sites, clusters: &[u32]) -> Vec<u32> {
        let mut tiles = vec![0; self.bytes(clusters.len()) / size_of::<u32>()];
        let threads = parallel::threads_for(10 * clusters.len() * sites.columns());
        let mut team = vec![(Scratch::default(), vec![0; self.lines]); threads];
        let tasks = tiles.chunks_mut(TILE * self.lines).zip(clusters.chunks(TILE));
        parallel::share(&mut team, tasks, |(scratch, words), (tile, clusters)| {
            for (place, &cluster) in clusters.iter().enumerate() {
                self.write(sites, cluster, scratch, words);
                for (line, &word) in tile.chunks_mut(TILE).zip(&*words) {
                    line[place] = word;
                }
            }
        });
        tiles
    }

    fn write(&self, sites: &Sites, cluster: u32, scratch: &mut Scratch, words: &mut [u32]) {
        let (head, cells) = words.split_at_mut(HEAD);
        let terms = self.coding.encode(sites, cluster, scratch, cells);
        let square = terms.square.min(terms.square * self.certain_share);
        let [square, margin, scale, mark] =
            [square, terms.margin, terms.scale, terms.mark].map(f32::to_bits);
        head.copy_from_slice(&[square, margin, scale, mark, cluster]);
    }
}
