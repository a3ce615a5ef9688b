//! Keeps the lowest costs that each cluster is offered, whatever their order and threads.
//!
//! Equal costs are ordered by the exclusive or of the two clusters' numbers. Both ends of a pair see
//! the same value, and among many equal costs the clusters fall into pairs instead of all choosing
//! the first.

use std::sync::{Mutex, MutexGuard};

/// A cost and its tie-breaker in one integer that sorts as they do.
pub trait Key: Copy + Ord + Send {
    type Cost: Copy;

    fn new(cost: Self::Cost, tie: u32) -> Self;
    fn cost(self) -> Self::Cost;
    fn tie(self) -> u32;
}

/// For bounds, which may be negative.
impl Key for u64 {
    type Cost = f32;

    #[inline(always)]
    fn new(cost: f32, tie: u32) -> Self {
        let bits = cost.to_bits();
        let flip = (bits.cast_signed() >> 31).cast_unsigned() | 1 << 31;
        u64::from(bits ^ flip) << 32 | u64::from(tie)
    }

    #[inline(always)]
    fn cost(self) -> f32 {
        let bits = (self >> 32) as u32;
        let flip = (!bits.cast_signed() >> 31).cast_unsigned() | 1 << 31;
        f32::from_bits(bits ^ flip)
    }

    #[inline(always)]
    fn tie(self) -> u32 {
        self as u32
    }
}

/// For distances, which are not.
impl Key for u128 {
    type Cost = f64;

    #[inline(always)]
    fn new(cost: f64, tie: u32) -> Self {
        u128::from(cost.abs().to_bits()) << 64 | u128::from(tie)
    }

    #[inline(always)]
    fn cost(self) -> f64 {
        f64::from_bits((self >> 64) as u64)
    }

    #[inline(always)]
    fn tie(self) -> u32 {
        self as u32
    }
}

/// The lowest keys so far, in no order. Every other key that was offered is at least the limit.
#[derive(Clone)]
pub struct Lowest<K> {
    pub keys: Vec<K>,
    pub limit: K,
    keep: usize,
}

impl<K: Key> Lowest<K> {
    /// Wants the `keep` lowest of the costs that are at most `limit`.
    pub fn new(keep: usize, limit: K::Cost) -> Self {
        Self::of(Vec::new(), K::new(limit, u32::MAX), keep)
    }

    /// Goes on from these `keys` and this `limit`.
    pub fn of(keys: Vec<K>, limit: K, keep: usize) -> Self {
        Self { keys, limit, keep }
    }

    #[inline(always)]
    pub fn offer(&mut self, key: K) {
        if key >= self.limit {
            return;
        }
        if self.keys.len() == self.keys.capacity() {
            self.make_room();
        }
        self.keys.push(key);
    }

    #[inline(never)]
    fn make_room(&mut self) {
        let enough = self.keep.saturating_mul(2).max(8);
        if self.keys.len() >= enough {
            self.trim();
        } else {
            let wanted = enough.min((2 * self.keys.len()).max(256));
            self.keys.reserve_exact(wanted - self.keys.len());
        }
    }

    /// Leaves no more keys than were wanted.
    pub fn trim(&mut self) {
        if self.keys.len() > self.keep {
            let first_left_out = *self.keys.select_nth_unstable(self.keep).1;
            self.limit = self.limit.min(first_left_out);
            self.keys.truncate(self.keep);
        }
    }

    /// Takes in what was found elsewhere.
    pub fn absorb(&mut self, other: Self) {
        self.limit = self.limit.min(other.limit);
        for key in other.keys {
            self.offer(key);
        }
    }

    /// Leaves just the keys that were wanted.
    pub fn settle(&mut self) {
        let limit = self.limit;
        self.keys.retain(|&key| key < limit);
        self.trim();
    }

    /// The keys so far, with only the limit left behind.
    fn take(&mut self) -> Self {
        Self { keys: std::mem::take(&mut self.keys), ..*self }
    }
}

/// The [`Lowest`] of many clusters, in blocks that threads take or post to.
pub struct Board<K> {
    blocks: Vec<Mutex<Vec<Lowest<K>>>>,
}

impl<K: Key> Board<K> {
    pub fn new(blocks: impl Iterator<Item = Vec<Lowest<K>>>) -> Self {
        Self { blocks: blocks.map(Mutex::new).collect() }
    }

    fn lock(&self, block: usize) -> MutexGuard<'_, Vec<Lowest<K>>> {
        self.blocks[block].lock().expect("nothing panics under the lock")
    }

    /// Takes a block, to fill without a lock. Others may post to it meanwhile.
    pub fn take(&self, block: usize) -> Vec<Lowest<K>> {
        self.lock(block).iter_mut().map(Lowest::take).collect()
    }

    pub fn put_back(&self, block: usize, taken: Vec<Lowest<K>>) {
        for (shared, taken) in self.lock(block).iter_mut().zip(taken) {
            let posted = std::mem::replace(shared, taken);
            shared.absorb(posted);
        }
    }

    /// Writes the highest cost that each cluster of a block still wants.
    pub fn read_limits(&self, block: usize, limits: &mut [K::Cost]) {
        for (limit, lowest) in limits.iter_mut().zip(self.lock(block).iter()) {
            *limit = lowest.limit.cost();
        }
    }

    /// Offers each key to the cluster at its place in the block.
    pub fn post(&self, block: usize, posts: impl Iterator<Item = (usize, K)>) {
        let mut block = self.lock(block);
        for (place, key) in posts {
            block[place].offer(key);
        }
    }

    /// What `finish` makes of each cluster's position and trimmed keys, in order.
    pub fn finish<R: Send>(
        self,
        threads: usize,
        finish: impl Fn(usize, Lowest<K>) -> R + Sync,
    ) -> Vec<R> {
        let mut count = 0;
        let blocks = self.blocks.into_iter().map(move |block| {
            let block = block.into_inner().expect("nothing panics under the lock");
            count += block.len();
            (count - block.len(), block)
        });
        let finished = cladix_core::parallel::map(threads, blocks, |(first, block)| {
            let trimmed = block.into_iter().map(|mut lowest| {
                lowest.settle();
                lowest
            });
            Vec::from_iter((first..).zip(trimmed).map(|(at, lowest)| finish(at, lowest)))
        });
        finished.into_iter().flatten().collect()
    }
}
