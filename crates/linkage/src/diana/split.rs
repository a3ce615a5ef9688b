//! One split. Each item keeps its summed distances to the rest and to the splinter, so a move costs
//! one row of distances. Each half takes its sums along, and the bounds on its diameter, so that
//! shedding a few items costs no pass over all the pairs.

use cladix_core::simd::{largest, lowest};
use cladix_core::{Block, Distances, Link, Meter, parallel, vectorized};

use crate::Error;
use crate::selection::Selection;

/// Running sums cannot tell apart mean distances that differ by less than this share of the diameter.
const TOO_CLOSE: f64 = 1e-11;
/// So many items that close are summed afresh, and more while their rows have so many cells in all.
const MOST_RIVALS: usize = 12;
const CELLS_FOR_RIVALS: usize = 10_000;
/// Sums that subtraction has shrunk so many times have lost digits, and are made afresh.
const MOST_SHRINKING: f64 = 256.0;
/// Rows that a thread sums at a time.
const TASK: usize = 16;
/// A smaller cluster is split too soon to report.
const FEWEST_TO_REPORT: usize = 200;

/// A cluster that is yet to be split.
pub struct Cluster {
    /// Ascending.
    rows: Vec<usize>,
    /// Each item's weighted distances to the others, summed.
    totals: Vec<f64>,
    /// For each item, a distance that no other is beyond.
    reaches: Vec<f64>,
    /// The ancestor for which those were last made afresh.
    summed: Option<Extent>,
}

#[derive(Clone, Copy)]
struct Extent {
    weight: f64,
    diameter: f64,
}

impl Cluster {
    pub fn of_all(items: usize) -> Self {
        let zeros = vec![0.0; items];
        Self { rows: (0..items).collect(), totals: zeros.clone(), reaches: zeros, summed: None }
    }

    pub fn can_split(&self) -> bool {
        self.rows.len() > 1
    }

    /// Roughly the cycles that a split takes.
    pub fn effort(&self) -> usize {
        (2000 + 10 * self.rows.len()) * self.rows.len()
    }
}

pub struct Splitter<'a> {
    pub distances: &'a dyn Distances<f64>,
    pub weights: Option<&'a [f64]>,
    /// Keeps sums of the distances in range.
    pub factor: f64,
    /// Counts the pairs that have been parted.
    pub meter: Meter<'a>,
}

impl Splitter<'_> {
    /// The merge that undoes the split of `cluster`, and its halves.
    pub fn split(&self, cluster: Cluster) -> Result<(Link, [Cluster; 2]), Error> {
        let Cluster { rows, totals, reaches, summed } = cluster;
        let weight_of = |&row: &usize| self.weights.map_or(1.0, |weights| weights[row]);
        let mut sides = Sides {
            splitter: self,
            selection: Selection::new(self.distances, &rows)?,
            block: Block::default(),
            weights: rows.iter().map(weight_of).collect(),
            has_moved: vec![false; rows.len()],
            to_rest: totals,
            to_splinter: vec![0.0; rows.len()],
            reaches,
        };
        let (diameter, summed) = sides.measure(summed)?;
        sides.part(diameter)?;
        let halves = [false, true].map(|is_splinter| sides.half(&rows, is_splinter, summed));
        let [rest, splinter] = [&halves[0].rows, &halves[1].rows];
        sides.report(rest.len() * splinter.len())?;
        Ok((Link { a: rest[0], b: splinter[0], height: diameter }, halves))
    }
}

/// A cluster while it is split. Its items are known by their places in it.
struct Sides<'a> {
    splitter: &'a Splitter<'a>,
    selection: Selection<'a>,
    block: Block<f64>,
    weights: Vec<f64>,
    has_moved: Vec<bool>,
    to_rest: Vec<f64>,
    to_splinter: Vec<f64>,
    reaches: Vec<f64>,
}

impl Sides<'_> {
    /// The diameter, and the extent at which the sums were last made afresh.
    fn measure(&mut self, summed: Option<Extent>) -> Result<(f64, Extent), Error> {
        let weight = self.weight_of_rest();
        let is_like = |summed: &Extent| 2.0 * weight > summed.weight;
        if let Some(summed) = summed.filter(is_like) {
            let diameter = self.tighten_reaches()?;
            if diameter * MOST_SHRINKING >= summed.diameter {
                return Ok((diameter, summed));
            }
        }
        self.sum_afresh()?;
        let diameter = largest(&self.reaches);
        Ok((diameter, Extent { weight, diameter }))
    }

    /// Measures the longest reach anew until it is a real distance, and so the diameter.
    fn tighten_reaches(&mut self) -> Result<f64, Error> {
        let mut diameter = 0.0;
        loop {
            let longest = largest(&self.reaches);
            if longest <= diameter {
                return Ok(diameter);
            }
            let item = self
                .reaches
                .iter()
                .position(|&reach| reach == longest)
                .expect("one is the longest");
            let row =
                self.selection.rectangle(&mut self.block, item..item + 1, 0..self.weights.len())?;
            self.reaches[item] = largest(row[0]);
            diameter = self.reaches[item].max(diameter);
        }
    }

    /// Moves items to the splinter for as long as any prefers it.
    fn part(&mut self, diameter: f64) -> Result<(), Error> {
        let size = self.weights.len();
        let slack = TOO_CLOSE * diameter * self.splitter.factor;
        let mut shares = Shares { rest: self.weight_of_rest(), splinter: 0.0 };
        let mut rest_when_summed = shares.rest;
        let mut losses: Vec<_> = self.to_rest.iter().map(|total| -total).collect();
        let mut mover = self.least(&mut losses, slack * shares.rest, |sums, _| -sums.to_rest)?.1;
        for moved in 1.. {
            self.has_moved[mover] = true;
            shares.splinter += self.weights[mover];
            shares.rest -= self.weights[mover];
            if shares.rest * MOST_SHRINKING < rest_when_summed {
                self.sum_afresh()?;
                shares.rest = self.weight_of_rest();
                rest_when_summed = shares.rest;
            } else {
                self.shift_sums(mover)?;
            }
            if moved + 1 == size {
                break;
            }
            self.fill_losses(shares, &mut losses);
            let loss_of = |sums: Sums, weight| shares.loss(sums.to_rest, sums.to_splinter, weight);
            match self.least(&mut losses, slack, loss_of)? {
                (loss, item) if loss < 0.0 => mover = item,
                _ => break,
            }
        }
        Ok(())
    }

    fn fill_losses(&self, shares: Shares, losses: &mut [f64]) {
        let sums = self.to_rest.iter().zip(&self.to_splinter);
        let items = sums.zip(self.weights.iter().zip(&self.has_moved));
        vectorized!(|_| for (loss, ((&to_rest, &to_splinter), (&weight, &has_moved))) in
            losses.iter_mut().zip(items)
        {
            let if_in_rest = shares.loss(to_rest, to_splinter, weight);
            *loss = if has_moved { f64::INFINITY } else { if_in_rest };
        });
    }

    /// The least of `losses`, and its item. Those within `slack` of each other or of zero are summed
    /// afresh in the order of the rows, so that rounding decides a tie as it does in R.
    fn least(
        &mut self,
        losses: &mut [f64],
        slack: f64,
        loss_of: impl Fn(Sums, f64) -> f64,
    ) -> Result<(f64, usize), Error> {
        let size = losses.len();
        let first = lowest_of(losses);
        let limit = first.0 + slack;
        let rivals = vectorized!(|_| losses.iter().filter(|&&loss| loss <= limit).count());
        if first.0 > slack || rivals == 1 && first.0 < -slack {
            return Ok(first);
        }
        let mut best = (f64::INFINITY, first.1);
        let mut block = std::mem::take(&mut self.block);
        for _ in 0..MOST_RIVALS.max(CELLS_FOR_RIVALS / size) {
            let Some(item) = losses.iter().position(|&loss| loss <= limit) else { break };
            let row = self.selection.rectangle(&mut block, item..item + 1, 0..size)?;
            let loss = loss_of(self.sums_of(row[0]), self.weights[item]);
            if loss < best.0 {
                best = (loss, item);
            }
            // Its duplicates would come to the same.
            for (loss, &distance) in losses.iter_mut().zip(&*row[0]) {
                *loss = if distance == 0.0 { f64::INFINITY } else { *loss };
            }
        }
        self.block = block;
        Ok(best)
    }

    /// Takes the distances to `item` from the sums to the rest into those to the splinter.
    fn shift_sums(&mut self, item: usize) -> Result<(), Error> {
        self.report(0)?;
        let row =
            self.selection.rectangle(&mut self.block, item..item + 1, 0..self.weights.len())?;
        let weight = self.weights[item];
        let factor = self.splitter.factor;
        let sums = self.to_rest.iter_mut().zip(&mut self.to_splinter);
        for ((to_rest, to_splinter), distance) in sums.zip(&*row[0]) {
            *to_rest -= weight * (distance * factor);
            *to_splinter += weight * (distance * factor);
        }
        Ok(())
    }

    fn sum_afresh(&mut self) -> Result<(), Error> {
        let size = self.weights.len();
        let mut sums = vec![Sums::default(); size];
        let mut team = vec![Block::default(); parallel::threads_for(8 * size * size)];
        let tasks = (0..).step_by(TASK).zip(sums.chunks_mut(TASK));
        parallel::try_share(&mut team, tasks, |block, (first, sums)| {
            let rows = self.selection.rectangle(block, first..first + sums.len(), 0..size)?;
            for (sums, row) in sums.iter_mut().zip(rows) {
                *sums = self.sums_of(row);
            }
            self.report(0)
        })?;
        for (item, sums) in sums.into_iter().enumerate() {
            self.to_rest[item] = sums.to_rest;
            self.to_splinter[item] = sums.to_splinter;
            self.reaches[item] = sums.reach;
        }
        Ok(())
    }

    fn sums_of(&self, row: &[f64]) -> Sums {
        let mut sums = Sums { reach: largest(row), ..Sums::default() };
        for ((distance, weight), &has_moved) in row.iter().zip(&self.weights).zip(&self.has_moved) {
            let term = weight * (distance * self.splitter.factor);
            if has_moved {
                sums.to_splinter += term;
            } else {
                sums.to_rest += term;
            }
        }
        sums
    }

    fn half(&self, rows: &[usize], is_splinter: bool, summed: Extent) -> Cluster {
        let places = || (0..rows.len()).filter(|&place| self.has_moved[place] == is_splinter);
        let totals = if is_splinter { &self.to_splinter } else { &self.to_rest };
        Cluster {
            rows: places().map(|place| rows[place]).collect(),
            totals: places().map(|place| totals[place]).collect(),
            reaches: places().map(|place| self.reaches[place]).collect(),
            summed: Some(summed),
        }
    }

    fn weight_of_rest(&self) -> f64 {
        let staying =
            self.weights.iter().zip(&self.has_moved).filter(|(_, has_moved)| !**has_moved);
        staying.map(|(weight, _)| weight).sum()
    }

    fn report(&self, parted: usize) -> Result<(), Error> {
        if self.weights.len() >= FEWEST_TO_REPORT {
            self.splitter.meter.advance(parted)?;
        }
        Ok(())
    }
}

/// The weights of the two sides.
#[derive(Clone, Copy)]
struct Shares {
    rest: f64,
    splinter: f64,
}

impl Shares {
    /// How much farther an item of the rest is from the splinter than from the others, on average.
    #[inline(always)]
    fn loss(self, to_rest: f64, to_splinter: f64, weight: f64) -> f64 {
        // Its further copies are among the others, at no distance.
        let others = self.rest - if weight < 1.0 { weight } else { 1.0 };
        to_splinter / self.splinter - to_rest / others
    }
}

/// What one row of distances comes to.
#[derive(Clone, Copy, Default)]
struct Sums {
    to_rest: f64,
    to_splinter: f64,
    reach: f64,
}

fn lowest_of(values: &[f64]) -> (f64, usize) {
    vectorized!(|simd| lowest(
        simd,
        values,
        #[inline(always)]
        |_, values| values
    ))
}
