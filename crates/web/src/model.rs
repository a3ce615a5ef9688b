//! What the script reads, besides plotly's traces and layout. `script/model.d.ts` declares the same.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use cladix_core::{Values, push_exact, visible};
use cladix_render::geometry::{Fan, Legend, Side, Skeleton, Strip, Swatch, TanglegramGeometry};
use cladix_render::{Colour, ColourScale, Subject};
use cladix_tree::NodeId;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::json::codes;
use crate::side::SideView;

/// How a chart follows the size of its page.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sizing {
    /// Whether it does not.
    pub is_fixed: bool,
    /// The width of plot below which the narrow layout is taken.
    pub narrow_below: f64,
    /// Whether the height follows the width.
    pub keeps_shape: bool,
    /// The axes that take up a change of size, while the others keep their pixels.
    pub stretched: Vec<&'static str>,
    /// The pixels down the wide layout at which a printed page may end.
    pub page_breaks: Vec<f64>,
}

impl Sizing {
    pub fn new(is_fixed: bool) -> Self {
        Self {
            is_fixed,
            narrow_below: 560.0,
            keeps_shape: false,
            stretched: Vec::new(),
            page_breaks: Vec::new(),
        }
    }
}

/// The items whose labels a search finds at the start of the tooltips of a plot.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Labelled {
    None,
    All,
    Sample,
}

impl Labelled {
    pub fn of(shown: usize, all: usize) -> Self {
        if shown < all { Self::Sample } else { Self::All }
    }
}

/// A line of items. Slot i runs from i to i + 1 on the axis of the items.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SideModel {
    /// What one item is called in a tooltip.
    noun: &'static str,
    axes: Axes,
    labels: Vec<String>,
    /// The texts that have escapes, each with how it is shown.
    escaped: Vec<[String; 2]>,
    show_labels: bool,
    /// The only items that are labelled, if not all are.
    chosen: Option<Vec<usize>>,
    label_colours: Option<Coded<String>>,
    order: Vec<usize>,
    clusters: Option<Vec<Option<usize>>>,
    cluster_title: String,
    cluster_names: Vec<String>,
    colours: Vec<String>,
    /// The slots that a gap comes before.
    pub gaps: Vec<usize>,
    strips: Vec<StripModel>,
    pub tree: Option<TreeModel>,
    pub cut: Option<CutModel>,
    pub facing: Option<FacingModel>,
}

impl SideModel {
    /// Without gaps, a cut or a tree that it faces.
    pub fn of(view: &SideView) -> Self {
        let side = view.side;
        let strips: Vec<_> = side.strips.iter().map(StripModel::of).collect();
        let label_colours: Option<Vec<Colour>> =
            (0..side.labels.len()).map(|item| side.label_colour(item)).collect();
        let clusters = side.clusters.as_ref().map(|strip| strip.of_items.clone());
        let names = side.clusters.iter().flat_map(|strip| &strip.names);
        let items = |slots: &Vec<usize>| slots.iter().map(|&slot| side.order[slot]).collect();
        Self {
            noun: match side.subject {
                Subject::Items => "Leaf",
                Subject::Rows => "Row",
                Subject::Columns => "Column",
            },
            axes: view.axes,
            labels: side.labels.to_vec(),
            escaped: escaped(side, &strips),
            show_labels: side.show_labels,
            chosen: side.marked.as_ref().map(items),
            label_colours: label_colours.as_deref().map(Coded::colours),
            order: side.order.clone(),
            clusters: clusters.or_else(|| view.has_cluster_strip.then(Vec::new)),
            cluster_title: view.cluster_title().into(),
            cluster_names: names.map(|name| visible(name).into()).collect(),
            colours: side.clusters.as_ref().map_or(Vec::new(), |strip| codes(&strip.colours)),
            gaps: Vec::new(),
            strips,
            tree: view.skeleton.map(TreeModel::of),
            cut: None,
            facing: None,
        }
    }
}

fn escaped(side: &Side, strips: &[StripModel]) -> Vec<[String; 2]> {
    let names = strips.iter().map(|strip| &strip.name);
    let texts = strips.iter().flat_map(|strip| &strip.texts).flat_map(|texts| &texts.distinct);
    let pair = |text: &String| match visible(text) {
        Cow::Owned(shown) => Some([text.clone(), shown]),
        Cow::Borrowed(_) => None,
    };
    side.labels.iter().chain(names).chain(texts.flatten()).filter_map(pair).collect()
}

/// A value for each item, of which few differ: item i has `distinct[codes[i]]`.
#[derive(Clone, Debug, Serialize)]
struct Coded<T> {
    distinct: Vec<T>,
    codes: Vec<usize>,
}

impl<T> Coded<T> {
    fn new<K: Copy + Eq + Hash>(keys: impl Iterator<Item = K>, value: impl Fn(K) -> T) -> Self {
        let mut known = HashMap::new();
        let mut coded = Self { distinct: Vec::new(), codes: Vec::new() };
        for key in keys {
            let code = *known.entry(key).or_insert(coded.distinct.len());
            if code == coded.distinct.len() {
                coded.distinct.push(value(key));
            }
            coded.codes.push(code);
        }
        coded
    }
}

impl Coded<String> {
    fn colours(colours: &[Colour]) -> Self {
        Self::new(colours.iter().map(|colour| colour.0), |channels| Colour(channels).to_string())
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
    pub fn fan(depth: f64) -> Self {
        let fan = [Fan::BEARINGS.start.to_radians(), Fan::BEARINGS.end.to_radians(), depth];
        Self { items: "x", tree: "y", strips: "y", fan: Some(fan) }
    }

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
    colours: Coded<String>,
    texts: Option<Coded<Option<String>>>,
}

impl StripModel {
    fn of(strip: &Strip) -> Self {
        let number = |bits: u64| {
            let number = Some(f64::from_bits(bits)).filter(|number| !number.is_nan())?;
            let mut text = String::new();
            push_exact(&mut text, number);
            Some(text)
        };
        let texts = strip.values.map(|values| match values {
            Values::Numbers(numbers) => Coded::new(numbers.iter().map(|at| at.to_bits()), number),
            Values::Categories(texts) => Coded::new(texts.iter(), Option::clone),
        });
        Self { name: strip.name.into(), colours: Coded::colours(&strip.colours), texts }
    }
}

/// Item i is node i, children come before parents, and the root is last.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TreeModel {
    parents: Vec<usize>,
    levels: Vec<f64>,
    edges: [f64; 2],
    measure: Option<&'static str>,
    is_forest: bool,
    support: BTreeMap<usize, f64>,
    /// The own height of each node that is raised above it.
    raised: BTreeMap<usize, f64>,
    /// What some folded nodes are called, in place of a typical member.
    pub names: BTreeMap<usize, String>,
    /// The text on the branch above each node that has any.
    pub texts: BTreeMap<usize, String>,
    /// The nodes that are folded at first.
    pub folded: Vec<usize>,
}

impl TreeModel {
    pub fn of(skeleton: &Skeleton) -> Self {
        let tree = &skeleton.tree;
        let support =
            tree.nodes().filter_map(|node| Some((node.index(), tree.node(node).support?)));
        let own_height = |node: &NodeId| Some((node.index(), tree.height(*node)?));
        Self {
            parents: tree.nodes().filter_map(|node| Some(tree.parent(node)?.index())).collect(),
            levels: skeleton.levels.clone(),
            edges: skeleton.edges,
            measure: skeleton.measure,
            is_forest: skeleton.is_forest,
            support: support.collect(),
            raised: skeleton.raised.iter().filter_map(own_height).collect(),
            names: BTreeMap::new(),
            texts: BTreeMap::new(),
            folded: Vec::new(),
        }
    }
}

/// What a tree has for being half of a tanglegram.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FacingModel {
    /// The axis that runs from its leaves over its labels.
    label_axis: &'static str,
    /// That which runs over the lines, from the left labels to the right ones.
    line_axis: &'static str,
    line_colours: Coded<String>,
    node_colours: Coded<String>,
    /// The nodes whose clades the other tree lacks.
    unshared: Vec<usize>,
}

impl FacingModel {
    pub fn of(
        geometry: &TanglegramGeometry,
        side: usize,
        label_axis: &'static str,
        line_axis: &'static str,
    ) -> Self {
        Self {
            label_axis,
            line_axis,
            line_colours: Coded::colours(&geometry.colours),
            node_colours: Coded::colours(&geometry.halves[side].skeleton.colours),
            unshared: geometry.unshared[side].iter().map(|node| node.index()).collect(),
        }
    }
}

/// The middle of a slot on the axis of the items.
pub fn slot_centre(slot: usize) -> f64 {
    slot as f64 + 0.5
}

#[derive(Clone, Debug, Serialize)]
pub struct CutModel {
    pub height: Option<f64>,
    pub movable: bool,
    pub palette: Vec<String>,
}

/// A heatmap's cells in the order shown.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CellsModel {
    pub title: String,
    /// The numbers of rows and of columns.
    pub counts: [usize; 2],
    pub scale: Value,
    /// Base64 of `f64` if they are exact, and else of `f32`.
    pub values: String,
    pub are_exact: bool,
    /// What is written in each.
    pub texts: Option<Vec<String>>,
}

pub fn scale_model(scale: &ColourScale) -> Value {
    json!({
        "limits": scale.limits, "exceeded": scale.exceeded,
        "colours": codes(scale.map.colours()), "missing": scale.missing.to_string(),
    })
}

pub fn serialize_legends<S: Serializer>(legends: &[Legend], to: S) -> Result<S::Ok, S::Error> {
    let swatch = |Swatch { label, colour, marker }: &Swatch| {
        let marker = marker.map(|marker| marker.to_string());
        json!({ "label": visible(label), "colour": colour.to_string(), "marker": marker })
    };
    to.collect_seq(legends.iter().map(|legend| {
        json!({
            "title": visible(&legend.title), "bar": legend.bar.as_ref().map(scale_model),
            "swatches": Vec::from_iter(legend.swatches.iter().map(swatch)),
        })
    }))
}
