//! The dendrogram. A page holds the whole tree, and shows the top of it by folding the rest.

use cladix_core::visible;
use cladix_render::geometry::DendrogramGeometry;
use cladix_render::{Dendrogram, Error, Figure, Orientation, Style};
use cladix_tree::{NodeId, Pruned};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins, em};
use crate::chart::{Chart, Interactive};
use crate::json::{axis_key, codes, merged};
use crate::model::{Axes, CutModel, SideModel};
use crate::note::Note;
use crate::plot::AXIS_ROOM;
use crate::side::SideView;
use crate::text::widest;
use crate::{fan, traces};

/// Leaves beyond which a tree opens on its top clusters.
const MOST_UNFOLDED: usize = 10_000;
/// The fewest and the most of those. Between them, they are the clusters of the cut.
const TOP: [usize; 2] = [40, 400];
/// Leaves beyond which a page would be too large, and is a picture of the top clusters.
const MOST_LEAVES: usize = 1_000_000;
/// The slots that an upright tree with folds has room for, so that one can be opened.
const ROOM_TO_UNFOLD: usize = 36;

impl Interactive for Dendrogram<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let leaves = self.tree.items();
        if leaves > MOST_LEAVES {
            let clusters = self.top.unwrap_or(TOP[0]).min(MOST_LEAVES);
            let top = Dendrogram { top: Some(clusters), ..*self };
            let mut chart = Chart::of_scene(&top.scene(style)?, style)?;
            chart.notes.push(Note::TopOfTree { leaves, most: MOST_LEAVES, clusters });
            return Ok(chart);
        }
        let whole = Dendrogram { top: None, ..*self }.geometry(style)?;
        let truncated = self.top.map(|_| self.geometry(style)).transpose()?;
        let asked = truncated.as_ref().unwrap_or(&whole);
        let has_heights = self.tree.height(self.tree.root()).is_some();
        let movable = self.cut_can_move && has_heights && leaves > 1;
        let folds = first_folds(self);
        let slots = folds.as_ref().map_or(leaves, |top| top.tree.items());

        let mut view =
            SideView::new(&whole.leaves, Some(&whole.skeleton), axes_of(asked), em(style));
        view.has_cluster_strip |= movable;
        let folded = folds.map_or(Vec::new(), |top| folded(self, &top));
        let mut model = model_of(&view, &whole, &folded);
        let palette = codes(&whole.spare_colours);
        model.cut = Some(CutModel { height: whole.cut, movable, palette });
        if slots < leaves {
            view.label_extra = widest([format!(" ({leaves})")]);
            let names = folded.iter().filter_map(|(_, name)| name.as_ref());
            view.label_width = view.label_width.max(widest(names.filter(|_| self.labels)));
        }
        // Plotly JSON has no folds, and is truncated as the static figure is.
        let view = SideView { side: &asked.leaves, skeleton: Some(&asked.skeleton), ..view };
        let mut chart = match view.fan() {
            Some(ring) => fan::chart(asked, &view, ring, style)?,
            None if slots < leaves => straight(asked, &view, slots.max(ROOM_TO_UNFOLD), style)?,
            None => straight(asked, &view, slots, style)?,
        };
        if let Some(level) = asked.cut {
            let line = traces::of_cut(&view, &asked.skeleton, level, style.text_colour);
            chart.unscripted.traces.extend(line);
        }
        chart.sides.push(model);
        chart.legends = whole.leaves.strips.iter().map(|strip| strip.legend.clone()).collect();
        chart.captions.extend_from_slice(&whole.captions);
        Ok(chart)
    }
}

/// The top of the tree, if the page opens on that.
fn first_folds(figure: &Dendrogram) -> Option<Pruned> {
    let tree = figure.tree;
    let clusters = figure.clusters.map_or(0, |clusters| clusters.partition.count());
    let usual = (tree.items() > MOST_UNFOLDED).then(|| clusters.clamp(TOP[0], TOP[1]));
    Some(tree.top(figure.top.or(usual)?))
}

/// The nodes that the leaves of the `top` stand for, each with its name if it has one.
fn folded(figure: &Dendrogram, top: &Pruned) -> Vec<(NodeId, Option<String>)> {
    let tips = top.origins.iter().copied().zip(figure.names_of(top));
    tips.filter(|&(tip, _)| !figure.tree.is_leaf(tip)).collect()
}

fn axes_of(geometry: &DendrogramGeometry) -> Axes {
    match geometry.orientation {
        Orientation::Top | Orientation::Bottom => Axes::straight("x", "y", "y2"),
        Orientation::Left | Orientation::Right => Axes::straight("y", "x", "x2"),
        Orientation::Fan => Axes::fan(geometry.fan_depth),
    }
}

fn model_of(
    view: &SideView,
    geometry: &DendrogramGeometry,
    folded: &[(NodeId, Option<String>)],
) -> SideModel {
    let mut model = SideModel::of(view);
    if let Some(tree) = &mut model.tree {
        let texts = geometry.branch_texts.iter();
        tree.texts = texts.map(|(node, text)| (node.index(), visible(text).into())).collect();
        for (node, name) in folded {
            tree.folded.push(node.index());
            tree.names.extend(name.as_ref().map(|name| (node.index(), visible(name).into())));
        }
    }
    model
}

/// An upright tree gets the height for so many `slots`.
fn straight(
    geometry: &DendrogramGeometry,
    view: &SideView,
    slots: usize,
    style: &Style,
) -> Result<Chart, Error> {
    let height = if view.axes.are_level() { 32.0 } else { (1.4 * slots as f64).clamp(22.0, 110.0) };
    let mut chart = Chart::new(style, |fit| {
        let (margins, label_edge) = margins(geometry.orientation, view, fit);
        let canvas = Canvas::new(style, fit.width, height * view.em, margins);
        merged(canvas.layout(style), straight_axes(geometry, view, &canvas, label_edge, fit))
    })?;
    chart.sizing.stretched = vec![view.axes.tree];
    chart.unscripted.traces = traces::of_side(view, 0.0);
    Ok(chart)
}

fn straight_axes(
    geometry: &DendrogramGeometry,
    view: &SideView,
    canvas: &Canvas,
    label_edge: &str,
    fit: Fit,
) -> Value {
    let are_level = view.axes.are_level();
    let [length, depth] = if are_level { canvas.plot } else { [canvas.plot[1], canvas.plot[0]] };
    let strips_end = (view.strip_room() / depth).min(0.5);
    let root_is_low = matches!(geometry.orientation, Orientation::Bottom | Orientation::Left);
    let domain = |from: f64, to: f64| if root_is_low { [1.0 - to, 1.0 - from] } else { [from, to] };

    let mut axes = json!({});
    axes[axis_key(view.axes.items)] = view.item_axis([0.0, 1.0], length, label_edge);
    view.add_strip_axis(&mut axes, domain(0.0, strips_end), !root_is_low, fit);
    view.add_tree_axis(&mut axes, domain(strips_end, 1.0), root_is_low);
    view.show_tree_axis(&mut axes, geometry.axis_title);
    axes
}

/// The margins around a straight tree, and the edge for its labels.
fn margins(orientation: Orientation, view: &SideView, fit: Fit) -> (Margins, &'static str) {
    let em = view.em;
    let labels = view.label_room(fit) + 4.0;
    let names = view.name_room(fit);
    let level = Margins { left: AXIS_ROOM * em, right: names, top: em, bottom: labels };
    let upright = Margins { left: labels, right: 2.0 * em, top: 4.0 * em, bottom: names };
    match orientation {
        Orientation::Top | Orientation::Fan => (level, "bottom"),
        Orientation::Bottom => (Margins { top: labels.max(em), bottom: em, ..level }, "top"),
        Orientation::Right => (upright, "left"),
        Orientation::Left => (Margins { left: 2.0 * em, right: labels, ..upright }, "right"),
    }
}
