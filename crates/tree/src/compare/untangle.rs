//! Turning the branches of two trees so that their leaves stand in nearly the same order.
//!
//! Each tree in turn is fitted to the other until neither gains. That stops where only a change to
//! both would help, so the search then mirrors one subtree after another, lets the trees settle
//! again, and keeps what is better. It runs first with a linear fit for squared moves, and then, on
//! trees that are small enough, with the [exact one](super::turning). Nothing in it is random.

use std::cmp::Reverse;

use cladix_core::{Progress, Stage};

use super::Matched;
use super::arrangement::{Arrangement, tangle};
use super::turning::Turner;
use crate::{Error, Order};

/// Items up to which the exact fit is used. It takes nine bytes for each pair.
const MOST_TO_TURN: usize = 2000;
/// The items that all linear fits may handle together, and the pairs that all exact fits may. Each
/// takes about a third of a second.
const ITEMS_TO_SORT: usize = 12_000_000;
const PAIRS_TO_TURN: usize = 200_000_000;
/// The fits that even the largest trees get.
const FEWEST_FITS: usize = 16;
/// A gain of a smaller share is rounding.
const LEAST_GAIN: f64 = 1e-12;

/// Which of two trees may be turned to untangle them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Untangle {
    /// Both.
    #[default]
    Both,
    /// The first, to fit the second.
    First,
    /// The second, to fit the first.
    Second,
    /// Neither.
    None,
}

cladix_core::named!(Untangle {
    "both" => Self::Both,
    "first" => Self::First,
    "second" => Self::Second,
    "none" => Self::None,
} aliases { "left" => Self::First, "right" => Self::Second });

impl Untangle {
    fn sides(self) -> &'static [usize] {
        match self {
            Self::Both => &[0, 1],
            Self::First => &[0],
            Self::Second => &[1],
            Self::None => &[],
        }
    }
}

impl Matched {
    /// The same trees with their children rearranged for a low [entanglement](Matched::entanglement),
    /// which is never above what it was. With one binary tree of up to 2,000 items to turn it is
    /// the least possible; for two that problem is hard, and this is a search. It takes under a
    /// second up to some 200,000 items, and linear time beyond.
    ///
    /// # Errors
    /// The work was stopped.
    pub fn untangled(self, which: Untangle, progress: &dyn Progress) -> Result<Self, Error> {
        let items = self.items();
        let sides = which.sides();
        if sides.is_empty() {
            return Ok(self);
        }
        let mut best = Pair::new(self.trees.each_ref().map(Arrangement::of));
        let mut sorting = Search::new(sides, ITEMS_TO_SORT / items, Arrangement::sort_towards);
        sorting.improve(&mut best, |done| progress.check(Stage::Ordering, done / 2.0))?;
        if items <= MOST_TO_TURN {
            let mut turner = Turner::new(items);
            let turn = |tree: &mut Arrangement, targets: &[u32]| turner.turn_towards(tree, targets);
            let mut turning = Search::new(sides, PAIRS_TO_TURN / (items * items), turn);
            turning.improve(&mut best, |done| progress.check(Stage::Ordering, 0.5 + done / 2.0))?;
        }
        progress.check(Stage::Ordering, 1.0)?;
        let [first, second] = self.trees;
        let [first_order, second_order] = best.trees.each_ref().map(Arrangement::order);
        let trees = [
            first.ordered(Order::Like(&first_order))?,
            second.ordered(Order::Like(&second_order))?,
        ];
        Ok(Self { trees, ..self })
    }
}

/// Two arrangements and their tangle.
#[derive(Clone)]
struct Pair {
    trees: [Arrangement; 2],
    tangle: f64,
}

impl Pair {
    fn new(trees: [Arrangement; 2]) -> Self {
        Self { tangle: tangle(trees[0].places(), trees[1].places()), trees }
    }
}

fn is_gain(tangle: f64, before: f64) -> bool {
    tangle < before * (1.0 - LEAST_GAIN)
}

struct Search<Fit> {
    sides: &'static [usize],
    /// Rearranges a tree, given the places of the items in the other.
    fit: Fit,
    fits_allowed: usize,
    fits_made: usize,
}

impl<Fit: FnMut(&mut Arrangement, &[u32])> Search<Fit> {
    fn new(sides: &'static [usize], fits_allowed: usize, fit: Fit) -> Self {
        Self { sides, fit, fits_allowed: fits_allowed.max(FEWEST_FITS), fits_made: 0 }
    }

    /// Replaces `best` with each better pair that it finds, and tells `report` the share that is done.
    fn improve(
        &mut self,
        best: &mut Pair,
        report: impl Fn(f64) -> Result<(), cladix_core::Error>,
    ) -> Result<(), Error> {
        let start = best.trees.clone();
        for &side in self.sides {
            self.offer(start.clone(), side, best);
        }
        if self.sides.len() < 2 {
            return Ok(());
        }
        let subtrees = largest_first(&start, self.fits_allowed);
        let mut tried_in_vain = 0;
        for &(side, node) in subtrees.iter().cycle() {
            let is_spent = self.fits_made >= self.fits_allowed || tried_in_vain == subtrees.len();
            if is_spent || best.tangle == 0.0 {
                break;
            }
            report(self.fits_made as f64 / self.fits_allowed as f64)?;
            let mut trees = best.trees.clone();
            trees[side].mirror(node);
            tried_in_vain = if self.offer(trees, 1 - side, best) { 0 } else { tried_in_vain + 1 };
        }
        Ok(())
    }

    /// Fits `trees` to each other from one `side` on, and returns whether they then replace `best`.
    fn offer(&mut self, mut trees: [Arrangement; 2], mut side: usize, best: &mut Pair) -> bool {
        let mut has_replaced = false;
        let mut before = f64::INFINITY;
        loop {
            let [fitted, other] = trees.get_disjoint_mut([side, 1 - side]).expect("there are two");
            (self.fit)(fitted, other.places());
            self.fits_made += 1;
            let now = tangle(fitted.places(), other.places());
            if is_gain(now, best.tangle) {
                *best = Pair { trees: trees.clone(), tangle: now };
                has_replaced = true;
            }
            let is_spent = self.fits_made >= self.fits_allowed;
            if self.sides.len() < 2 || is_spent || !is_gain(now, before) {
                return has_replaced;
            }
            before = now;
            side = 1 - side;
        }
    }
}

/// The `most` largest subtrees of both `trees`, each with its side.
fn largest_first(trees: &[Arrangement; 2], most: usize) -> Vec<(usize, usize)> {
    let of_side = |side: usize| trees[side].inner_nodes().map(move |node| (side, node));
    let mut subtrees: Vec<_> = of_side(0).chain(of_side(1)).collect();
    subtrees.sort_by_key(|&(side, node)| Reverse(trees[side].size(node)));
    subtrees.truncate(most);
    subtrees
}
