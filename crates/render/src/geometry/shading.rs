//! The colours that suit the cells of a heatmap.

use super::cells::{sample, stride};
use crate::range::{extent, widened};
use crate::{CellSource, Clustermap, Colour, ColourMap, ColourScale};

/// The share of cells at each end that may be outliers.
const TAIL: f64 = 0.005;
/// About how many cells the tails are estimated from.
const TAIL_SAMPLE: usize = 100_000;
/// Cells below which none counts as an outlier.
const FEWEST_FOR_TAILS: usize = 1000;

/// What one pass over the cells finds.
pub struct Survey {
    pub has_gaps: bool,
    /// The least and greatest finite cell.
    range: [f64; 2],
    /// The same, without outliers or a diagonal of zeros.
    bulk: [f64; 2],
}

impl Survey {
    /// If the matrix `is_square`, an item's distance of zero from itself says nothing, and is left out.
    pub fn of(matrix: &dyn CellSource, is_square: bool) -> Self {
        let [rows, columns] = matrix.size().map(|side| side.div_ceil(stride(matrix)));
        let chance = TAIL_SAMPLE as f64 / (rows * columns) as f64;
        let mut has_gaps = false;
        let mut drawn = Vec::new();
        let mut lottery = 0.0;
        let mut skips_zeros = false;
        let telling = sample(matrix).filter_map(|(cell, is_on_diagonal)| {
            let is_skipped = is_square && is_on_diagonal && cell == 0.0;
            skips_zeros |= is_skipped;
            (!is_skipped).then_some(cell)
        });
        let range = extent(telling.inspect(|&cell| {
            has_gaps |= cell.is_nan();
            // Steps of the golden ratio never fall into step with the columns.
            lottery += if lottery < 0.381_966_011 { 0.618_033_989 } else { -0.381_966_011 };
            if lottery < chance && cell.is_finite() {
                drawn.push(cell);
            }
        }));
        let bulk = without_outliers(drawn, range);
        let range = extent(range.into_iter().chain(skips_zeros.then_some(0.0)));
        // One distance alone spans no colours.
        Self { has_gaps, range, bulk: if bulk[0] < bulk[1] { bulk } else { range } }
    }

    /// The colours for these cells, where the `figure` leaves the choice.
    pub fn scale(&self, figure: &Clustermap) -> ColourScale {
        let [least, greatest] = self.range;
        let is_signed = least < 0.0 && greatest > 0.0;
        let usual_map = || ColourMap::known(if is_signed { "RdBu_r" } else { "viridis" });
        let map = figure.colour_map.cloned().unwrap_or_else(usual_map);
        let reach = self.bulk[1].max(-self.bulk[0]);
        let usual = if is_signed && map.is_diverging() { [-reach, reach] } else { self.bulk };
        let limits = completed(figure.limits, usual);
        ColourScale {
            limits,
            exceeded: [least < limits[0], greatest > limits[1]],
            missing: figure.missing.unwrap_or_else(|| unused_colour(&map)),
            map,
        }
    }
}

/// The `range` of the cells, unless a few outliers among many would take a third of the colours.
fn without_outliers(mut cells: Vec<f64>, range: [f64; 2]) -> [f64; 2] {
    if cells.len() < FEWEST_FOR_TAILS {
        return range;
    }
    let tail = (TAIL * cells.len() as f64) as usize;
    let ranks = [tail, cells.len() - 1 - tail];
    let bulk = ranks.map(|rank| *cells.select_nth_unstable_by(rank, f64::total_cmp).1);
    let spread = bulk[1] - bulk[0];
    if spread > 0.0 && range[1] - range[0] > 1.5 * spread { bulk } else { range }
}

/// The `given` limits, with the `usual` ones for those that lack, as far as they stay in order.
fn completed(given: [Option<f64>; 2], usual: [f64; 2]) -> [f64; 2] {
    match given {
        [Some(low), Some(high)] => [low, high],
        [Some(low), None] if low >= usual[1] => [low, widened([low; 2])[1]],
        [None, Some(high)] if high <= usual[0] => [high - high.abs().max(1.0), high],
        [low, high] => widened([low.unwrap_or(usual[0]), high.unwrap_or(usual[1])]),
    }
}

fn unused_colour(map: &ColourMap) -> Colour {
    let is_grey = |&Colour([red, green, blue]): &Colour| red == green && green == blue;
    Colour::hex(if map.colours().iter().all(is_grey) { 0xe69f00 } else { 0x999999 })
}
