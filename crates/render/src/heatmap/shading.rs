//! What a clustermap shows, before it has a size.

use cladix_core::Partition;

use crate::error::check_count;
use crate::layout::{extent, widened};
use crate::{Clustermap, Colour, ColourMap, ColourScale, Error, Key, Legend, Outline, Style};

/// The share of cells at each end that may be outliers.
const TAIL: f64 = 0.005;
/// About how many cells the tails are estimated from.
const TAIL_SAMPLE: usize = 100_000;

/// A clustermap after ordering and colouring, which static and interactive output both draw. Each
/// pair is for the rows and then the columns.
#[derive(Clone, Debug)]
pub struct Shading<'a> {
    /// The colours of the cells.
    pub scale: ColourScale,
    /// The colour bar.
    pub legend: Legend,
    /// The rows and columns from first to last.
    pub orders: [Vec<usize>; 2],
    /// The trees that are drawn.
    pub trees: [Option<Outline<'a>>; 2],
    /// The colour of each cluster.
    pub cluster_colours: [Vec<Colour>; 2],
    /// The annotations.
    pub keys: [Vec<Key>; 2],
}

impl<'a> Clustermap<'a> {
    /// Orders and colours the figure, reading each cell once.
    ///
    /// # Errors
    /// The matrix is empty, a margin does not fit it, or the limits are not in order.
    pub fn shading(&self, style: &Style) -> Result<Shading<'a>, Error> {
        let (size, margins) = (self.matrix.size(), [&self.rows, &self.columns]);
        Error::require(!size.contains(&0), "a heatmap needs at least one row and one column")?;
        let (scale, gaps) = self.colour_scale()?;
        let mut shading = Shading {
            legend: Legend::of_scale(self.value_title, scale.clone(), gaps),
            scale,
            orders: Default::default(),
            trees: Default::default(),
            cluster_colours: Default::default(),
            keys: Default::default(),
        };
        let counts = margins.map(|margin| margin.clusters.map_or(0, Partition::count));
        let mut keys = style.palettes.keys(counts[0].max(counts[1]));
        for (axis, (margin, items)) in margins.into_iter().zip(size).enumerate() {
            check_count("labels", items, margin.labels.len())?;
            let order = margin.order();
            check_count("leaves in the tree", items, order.len())?;
            if let Some(partition) = margin.clusters {
                check_count("items in the clusters", items, partition.clusters().len())?;
                shading.cluster_colours[axis] =
                    style.palettes.clusters.for_clusters(partition, &order);
            }
            let shown = margin.tree.filter(|_| margin.show_tree && items > 1);
            shading.trees[axis] =
                shown.map(|tree| Outline::of(tree, margin.clusters, style)).transpose()?;
            shading.keys[axis] = margin
                .strips
                .iter()
                .map(|strip| keys.of(strip, items))
                .collect::<Result<_, _>>()?;
            shading.orders[axis] = order;
        }
        Ok(shading)
    }

    /// Finds colour `limits` that no data could use.
    pub fn check_limits(limits: [Option<f64>; 2]) -> Result<(), Error> {
        let finite = limits.iter().flatten().all(|limit| limit.is_finite());
        let ordered = !matches!(limits, [Some(low), Some(high)] if low >= high);
        Error::require(finite && ordered, "colour limits must be finite, with the lower one first")
    }

    /// The scale, and whether any cell is missing.
    fn colour_scale(&self) -> Result<(ColourScale, bool), Error> {
        Self::check_limits(self.limits)?;
        let [rows, columns] = self.matrix.size().map(|side| side.div_ceil(self.matrix.stride()));
        let (mut gaps, mut sample, mut lottery) = (false, Vec::new(), 0.0);
        let chance = TAIL_SAMPLE as f64 / (rows * columns) as f64;
        let range = extent(self.matrix.sample().inspect(|&cell| {
            gaps |= cell.is_nan();
            // Steps of the golden ratio never fall into step with the columns.
            lottery += if lottery < 0.381_966_011 { 0.618_033_989 } else { -0.381_966_011 };
            if lottery < chance && cell.is_finite() {
                sample.push(cell);
            }
        }));
        let signed = range[0] < 0.0 && range[1] > 0.0;
        let default = || ColourMap::known(if signed { "RdBu_r" } else { "viridis" });
        let map = self.colour_map.cloned().unwrap_or_else(default);
        let mut own = without_outliers(sample, range);
        if signed && map.is_diverging() {
            let reach = own[1].max(-own[0]);
            own = [-reach, reach];
        }
        let limits = match self.limits {
            [Some(low), Some(high)] => [low, high],
            [Some(low), None] if low >= own[1] => [low, widened([low; 2])[1]],
            [None, Some(high)] if high <= own[0] => [high - high.abs().max(1.0), high],
            [low, high] => widened([low.unwrap_or(own[0]), high.unwrap_or(own[1])]),
        };
        let is_grey = |&Colour([red, green, blue]): &Colour| red == green && green == blue;
        let unused =
            Colour::hex(if map.colours().iter().all(is_grey) { 0xe69f00 } else { 0x999999 });
        let exceeded = [range[0] < limits[0], range[1] > limits[1]];
        Ok((ColourScale { map, limits, exceeded, missing: self.missing.unwrap_or(unused) }, gaps))
    }
}

/// The `range` of the cells, unless a few outliers among many would take a third of the colours.
fn without_outliers(mut cells: Vec<f64>, range: [f64; 2]) -> [f64; 2] {
    if cells.len() < 1000 {
        return range;
    }
    let tail = (TAIL * cells.len() as f64) as usize;
    let bulk = [tail, cells.len() - 1 - tail]
        .map(|rank| *cells.select_nth_unstable_by(rank, f64::total_cmp).1);
    let spread = bulk[1] - bulk[0];
    if spread > 0.0 && range[1] - range[0] > 1.5 * spread { bulk } else { range }
}
