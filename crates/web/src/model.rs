//! What the script reads, besides plotly's traces and layout. `script/model.d.ts` declares the same.

use std::borrow::Cow;
use std::collections::BTreeMap;

use cladix_core::{Values, rounded, visible};
use cladix_render::geometry::{Fan, Side, Skeleton, Strip};
use cladix_render::{Colour, Subject};
use serde::Serialize;

use crate::json::codes;

/// A line of items. Slot i runs from i to i + 1 on the axis of the items.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SideModel {
    /// What one item is called in a tooltip.
    noun: &'static str,
    axes: Axes,
    labels: Vec<String>,
    /// The labels that have escapes, as they are shown.
    escaped: BTreeMap<usize, String>,
    label_room: f64,
    order: Vec<usize>,
    pub clusters: Option<Vec<Option<usize>>>,
    colours: Vec<String>,
    strips: Vec<StripModel>,
    label_colours: Option<Vec<String>>,
    pub tree: Option<TreeModel>,
    pub cut: Option<CutModel>,
}

impl SideModel {
    /// Without a tree or a cut. The labels take so many pixels of `label_room`.
    pub fn new(side: &Side, axes: Axes, label_room: f64) -> Self {
        let mut escaped = BTreeMap::new();
        for (item, label) in side.labels.iter().enumerate() {
            if let Cow::Owned(shown) = visible(label) {
                escaped.insert(item, shown);
            }
        }
        let label_colours: Option<Vec<Colour>> =
            (0..side.labels.len()).map(|item| side.label_colour(item)).collect();
        Self {
            noun: match side.subject {
                Subject::Items => "Leaf",
                Subject::Rows => "Row",
                Subject::Columns => "Column",
            },
            axes,
            labels: side.labels.to_vec(),
            escaped,
            label_room,
            order: side.order.clone(),
            clusters: side.clusters.as_ref().map(|strip| strip.of_items.clone()),
            colours: side.clusters.as_ref().map_or(Vec::new(), |strip| codes(&strip.colours)),
            strips: side.strips.iter().map(StripModel::of).collect(),
            label_colours: label_colours.as_deref().map(codes),
            tree: None,
            cut: None,
        }
    }
}

/// The ids of a side's axes. In a fan all is drawn on `x` and `y`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Axes {
    pub items: &'static str,
    pub tree: &'static str,
    pub strips: &'static str,
    /// For a fan: the radians at which the leaves start and end, and the share of the radius for the tree.
    pub fan: Option<[f64; 3]>,
}

impl Axes {
    pub const FAN: Self = Self {
        items: "x",
        tree: "y",
        strips: "y",
        fan: Some([Fan::BEARINGS.start.to_radians(), Fan::BEARINGS.end.to_radians(), Fan::DEPTH]),
    };

    pub fn straight(items: &'static str, tree: &'static str, strips: &'static str) -> Self {
        Self { items, tree, strips, fan: None }
    }

    /// Whether the items run from left to right.
    pub fn are_level(&self) -> bool {
        self.items == "x"
    }
}

#[derive(Clone, Debug, Serialize)]
struct StripModel {
    name: String,
    colours: Vec<String>,
    texts: Option<Vec<Option<String>>>,
}

impl StripModel {
    fn of(strip: &Strip) -> Self {
        let number = |&number: &f64| (!number.is_nan()).then(|| rounded(number, 6));
        let category = |text: &Option<String>| Some(visible(text.as_ref()?).into_owned());
        let texts = strip.values.map(|values| match values {
            Values::Numbers(numbers) => numbers.iter().map(number).collect(),
            Values::Categories(texts) => texts.iter().map(category).collect(),
        });
        Self { name: visible(strip.name).into(), colours: codes(&strip.colours), texts }
    }
}

/// Item i is node i, children come before parents, and the root is last.
#[derive(Clone, Debug, Serialize)]
pub struct TreeModel {
    parents: Vec<usize>,
    places: Vec<f64>,
    levels: Vec<f64>,
    edges: [f64; 2],
    measure: Option<&'static str>,
    support: BTreeMap<usize, f64>,
    #[serde(flatten)]
    details: Option<NodeDetails>,
}

impl TreeModel {
    pub fn new(skeleton: &Skeleton, details: Option<NodeDetails>) -> Self {
        let tree = &skeleton.tree;
        let support =
            tree.nodes().filter_map(|node| Some((node.index(), tree.node(node).support?)));
        Self {
            parents: tree.nodes().filter_map(|node| Some(tree.parent(node)?.index())).collect(),
            places: skeleton.places(slot_centre),
            levels: skeleton.levels.clone(),
            edges: skeleton.edges,
            measure: skeleton.measure,
            support: support.collect(),
            details,
        }
    }
}

/// The middle of a slot on the axis of the items.
pub fn slot_centre(slot: usize) -> f64 {
    slot as f64 + 0.5
}

/// What a dendrogram tells of its nodes, and the tree beside a heatmap does not.
#[derive(Clone, Debug, Serialize)]
pub struct NodeDetails {
    /// The text on the branch above each node that has any.
    pub texts: BTreeMap<usize, String>,
    /// What each leaf of a truncated tree stands for.
    pub summaries: Option<Vec<Summary>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub size: usize,
    /// The label of the first item.
    pub first: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct CutModel {
    pub height: Option<f64>,
    pub movable: bool,
    pub palette: Vec<String>,
}

/// A heatmap's cells in the order shown.
#[derive(Clone, Debug, Serialize)]
pub struct CellsModel {
    pub title: String,
    /// The numbers of rows and of columns.
    pub counts: [usize; 2],
    pub unit: f64,
    /// Base64 of `f32` multiples of the unit.
    pub values: String,
}
