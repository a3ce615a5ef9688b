//! The outlines and colours of a condensed tree.

use cladix_core::counted;
use cladix_tree::{CondensedTree, Departure, Lineage};

use super::legend::Legend;
use crate::range::extent;
use crate::{Colour, CondensedPlot, Error, Note, Point, Style};

/// Branches beyond which the smallest are left out.
const MOST_BRANCHES: usize = 2000;
/// The densities that an outline tells apart.
const STEPS: f64 = 600.0;
/// The room between neighbouring branches, and the most between all, as shares of the items.
const GAP: f64 = 0.04;
const ALL_GAPS: f64 = 0.4;
/// The share of the items that may fall away beyond each end of the axis, so that a few do not squeeze the rest.
const BEYOND: f64 = 0.02;

/// What a [`CondensedPlot`] shows. A point is a place across, in items, and a density.
#[derive(Clone, Debug, PartialEq)]
pub struct CondensedGeometry<'a> {
    /// The branches, parents first.
    pub branches: Vec<DensityBranch<'a>>,
    /// The places across run from 0 to this.
    pub width: f64,
    /// The least and the greatest density in the plot.
    pub densities: [f64; 2],
    /// The chosen clusters.
    pub legend: Legend,
    /// Sentences on how to read the figure.
    pub captions: Vec<String>,
    /// Says so if branches are left out.
    pub note: Option<Note>,
}

/// One cluster of a condensed tree, from where it parts from others to where it splits or ends.
#[derive(Clone, Debug, PartialEq)]
pub struct DensityBranch<'a> {
    /// What it stands for.
    pub lineage: &'a Lineage,
    /// The middle of its start.
    pub start: Point,
    /// The middle of its end.
    pub end: Point,
    /// The ends of the level line from its parent along its start, and the parent's colour. Drawn
    /// beneath the two, it also hides the seam between them.
    pub join: Option<([Point; 2], Colour)>,
    /// The corners of its shape.
    pub outline: Vec<Point>,
    /// Its colour: that of its cluster if it was chosen, paler inside one, and otherwise grey.
    pub fill: Colour,
}

impl CondensedGeometry<'_> {
    /// The title of the axis.
    pub const AXIS_TITLE: &'static str = "Density (1 / height)";
}

impl<'a> CondensedPlot<'a> {
    /// Places and colours the branches, in O(n log n) time.
    ///
    /// # Errors
    /// The tree has no root.
    pub fn geometry(&self, style: &Style) -> Result<CondensedGeometry<'a>, Error> {
        let CondensedTree { lineages, departures, partition, .. } = self.tree;
        if lineages.is_empty() {
            return Err(Error::NoPanels);
        }
        let shown = largest(lineages);
        let (places, width) = places(lineages, &shown);
        let densities @ [sparsest, densest] = densities(self.tree);
        let colours = style.palettes.clusters.colours(partition.count());
        let fills = fills(lineages, &colours);
        let mut departures: Vec<_> = departures.iter().collect();
        departures.sort_by(|a, b| a.lineage.cmp(&b.lineage).then(a.density.total_cmp(&b.density)));
        let branch = |&index: &usize| {
            let lineage = &lineages[index];
            let first = departures.partition_point(|departure| departure.lineage < index);
            let end = departures.partition_point(|departure| departure.lineage <= index);
            let birth = lineage.birth.max(sparsest);
            let join = |parent: usize| {
                let left = places[parent].min(places[index] - lineage.size / 2.0);
                let right = places[parent].max(places[index] + lineage.size / 2.0);
                ([[left, birth], [right, birth]], fills[parent])
            };
            DensityBranch {
                lineage,
                start: [places[index], birth],
                end: [places[index], lineage.death.min(densest)],
                join: lineage.parent.map(join),
                outline: outline(lineage, &departures[first..end], places[index], densities),
                fill: fills[index],
            }
        };
        let mut legend = Legend::of_clusters(partition, &colours, false);
        legend.name_clusters(&style.cluster_names);
        let mut captions = vec![
            "A branch is as wide as it has items, so its area is its stability. The chosen clusters \
             are coloured."
                .into(),
        ];
        if let unassigned @ 1.. = partition.unassigned() {
            // Their swatch would be read as that of the grey branches, which hold the clusters too.
            legend.swatches.pop();
            let items = counted(unassigned, "item");
            captions.push(format!("What falls away from a grey branch is unassigned: {items}."));
        }
        if lineages.iter().any(|lineage| lineage.death > densest) {
            captions.push("The densest items go on past the axis.".into());
        }
        let all = lineages.len();
        Ok(CondensedGeometry {
            note: (shown.len() < all).then_some(Note::Branches { shown: shown.len(), all }),
            branches: shown
                .iter()
                .filter(|&&at| lineages[at].birth < densest)
                .map(branch)
                .collect(),
            width,
            densities,
            legend,
            captions,
        })
    }
}

/// The lineages that are drawn, ascending. A parent is larger than its children, and so is among them.
fn largest(lineages: &[Lineage]) -> Vec<usize> {
    let mut shown: Vec<_> = (0..lineages.len()).collect();
    shown.sort_by(|&a, &b| lineages[b].size.total_cmp(&lineages[a].size));
    shown.truncate(MOST_BRANCHES);
    shown.sort_unstable();
    shown
}

/// The middle of each lineage that is `shown`, with its children side by side below it, and the
/// width of them all.
fn places(lineages: &[Lineage], shown: &[usize]) -> (Vec<f64>, f64) {
    let gap = lineages[0].size * GAP.min(2.0 * ALL_GAPS / shown.len() as f64);
    let mut rooms = vec![0.0; lineages.len()];
    let mut of_children = vec![0.0; lineages.len()];
    for &index in shown.iter().rev() {
        rooms[index] = f64::max(lineages[index].size + gap, of_children[index]);
        if let Some(parent) = lineages[index].parent {
            of_children[parent] += rooms[index];
        }
    }
    let mut places = vec![rooms[0] / 2.0; lineages.len()];
    let mut taken = vec![0.0; lineages.len()];
    for &index in shown {
        let Some(parent) = lineages[index].parent else { continue };
        let first = places[parent] - of_children[parent] / 2.0;
        places[index] = first + taken[parent] + rooms[index] / 2.0;
        taken[parent] += rooms[index];
    }
    (places, rooms[0])
}

/// The ends of the axis, between which most items fall away, the root forks, and every chosen
/// cluster starts.
fn densities(tree: &CondensedTree) -> [f64; 2] {
    let all = tree.departures.iter().map(|departure| departure.density);
    let mut finite: Vec<_> = all.filter(|density| density.is_finite()).collect();
    finite.sort_by(f64::total_cmp);
    let quantile = |share: f64| {
        let rank = (share * finite.len() as f64) as usize;
        finite.get(rank).or(finite.last()).copied().unwrap_or(0.0)
    };
    let chosen = tree.lineages.iter().filter(|lineage| lineage.cluster.is_some());
    let last_chosen = extent(chosen.map(|lineage| lineage.birth))[1];
    // Duplicates never fall away, and need some room too.
    let wanted = 1.3 * quantile(1.0 - BEYOND).max(last_chosen);
    let has_no_end = finite.len() < tree.departures.len();
    let densest = if has_no_end { wanted } else { wanted.min(quantile(1.0)) };
    let sparsest = 0.85 * quantile(BEYOND).min(tree.lineages[0].death);
    if densest > sparsest { [sparsest, densest.min(f64::MAX)] } else { [0.0, 1.0] }
}

fn fills(lineages: &[Lineage], colours: &[Colour]) -> Vec<Colour> {
    let mut clusters: Vec<Option<usize>> = Vec::with_capacity(lineages.len());
    let mut fills = Vec::with_capacity(lineages.len());
    for lineage in lineages {
        let inherited = lineage.parent.and_then(|parent| clusters[parent]);
        clusters.push(lineage.cluster.or(inherited));
        fills.push(match (lineage.cluster, inherited) {
            (Some(cluster), _) => colours[cluster],
            (_, Some(cluster)) => colours[cluster].towards(Colour::WHITE, 0.5),
            _ => Colour::FAINT,
        });
    }
    fills
}

/// Down the right side of a lineage at some `place` and up its left, a step for each of its
/// `departures`, which ascend.
fn outline(
    lineage: &Lineage,
    departures: &[&Departure],
    place: f64,
    [sparsest, densest]: [f64; 2],
) -> Vec<Point> {
    let start = lineage.birth.max(sparsest);
    let end = lineage.death.min(densest);
    let mut size = lineage.size;
    let mut side = vec![[size / 2.0, start]];
    let mut last_step = f64::NEG_INFINITY;
    for departure in departures.iter().take_while(|departure| departure.density < end) {
        if departure.density - last_step >= (densest - sparsest) / STEPS {
            last_step = departure.density.max(start);
            side.extend([[size / 2.0, last_step]; 2]);
        }
        size = (size - departure.weight).max(0.0);
        side.last_mut().expect("a step has begun")[0] = size / 2.0;
    }
    side.push([size / 2.0, end]);
    let right = side.iter().map(|&[half, density]| [place + half, density]);
    let left = side.iter().rev().map(|&[half, density]| [place - half, density]);
    right.chain(left).collect()
}
