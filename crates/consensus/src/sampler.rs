use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Random choices that depend on a seed and a stream alone, in every release and on every machine.
#[derive(Clone, Debug)]
pub struct Sampler(ChaCha8Rng);

impl Sampler {
    /// The seed that is used unless another is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// Streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    /// A number below `limit`, with a bias of at most `limit` in 2⁶⁴.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.0.next_u64()) * limit as u128) >> 64) as usize
    }

    /// `count` different numbers below `limit`, or all of them if that is fewer, in random order.
    pub fn distinct(&mut self, count: usize, limit: usize) -> Vec<usize> {
        let mut numbers: Vec<_> = (0..limit).collect();
        for at in 0..count.min(limit) {
            numbers.swap(at, at + self.below(limit - at));
        }
        numbers.truncate(count);
        numbers
    }
}
