//! The laws of the geometry that paper and pages share.

use cladix_core::Partition;
use cladix_core::ndarray::Array2;
use cladix_render::geometry::{Fan, LabelRules, Stroke, bins};
use cladix_render::{
    Area, Clustermap, Colour, Dendrogram, Margin, Orientation, Palette, Point, ScatterPlot,
    SilhouettePlot, Style,
};
use cladix_testkit::{seeded, strategy};
use cladix_tree::{Clusters, Cut, NodeId, Tree};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;

fn trees() -> impl Strategy<Value = Tree> {
    strategy::any_merges(1..40).prop_map(|merges| Tree::from_merges(&merges, None).unwrap())
}

/// A place in a plot of 200 by 200 points, and the width of its label.
fn labelled_points() -> impl Strategy<Value = (Vec<Point>, Vec<f64>)> {
    vec(([0.0..200.0, 0.0..200.0], 1.0..60.0), 0..40).prop_map(|pairs| pairs.into_iter().unzip())
}

fn overlap(a: Area, b: Area) -> bool {
    (0..2).all(|axis| a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis])
}

fn passes(stroke: &Stroke, point: Point, slack: Point) -> bool {
    let Area { min, max } = Area::around(stroke.ends);
    (0..2).all(|axis| (min[axis] - slack[axis]..=max[axis] + slack[axis]).contains(&point[axis]))
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn strokes_join_each_node_to_its_parent(tree in trees()) {
        let skeleton = Dendrogram::new(&tree).geometry(&Style::default())?.skeleton;
        let places = skeleton.places(|slot| slot as f64);
        let strokes = skeleton.strokes(&places, |_| true, None);
        prop_assert_eq!(strokes.len(), 3 * (tree.items() - 1));
        let point = |node: NodeId| [places[node.index()], tree.height(node).unwrap()];
        let joins = |a, b| strokes.iter().any(|s| passes(s, a, [0.0; 2]) && passes(s, b, [0.0; 2]));
        for node in tree.nodes() {
            let Some(parent) = tree.parent(node) else { continue };
            let elbow = [point(node)[0], point(parent)[1]];
            prop_assert!(joins(point(node), elbow) && joins(elbow, point(parent)));
        }
    }

    #[test]
    fn a_grain_moves_no_stroke_farther_than_itself(tree in trees(), grain in [0.1..4.0, 0.1..4.0]) {
        let skeleton = Dendrogram::new(&tree).geometry(&Style::default())?.skeleton;
        let places = skeleton.places(|slot| slot as f64);
        let [exact, coarse] = [None, Some(grain)].map(|grain| skeleton.strokes(&places, |_| true, grain));
        prop_assert!(coarse.len() <= exact.len());
        for (these, those) in [(&exact, &coarse), (&coarse, &exact)] {
            for end in these.iter().flat_map(|stroke| stroke.ends) {
                prop_assert!(those.iter().any(|stroke| passes(stroke, end, grain)));
            }
        }
    }

    #[test]
    fn a_leaf_has_a_cluster_only_if_all_its_items_are_in_it(tree in trees(), count: Index, top: Index) {
        let clusters = tree.cut(Cut::Count(1 + count.index(tree.items())))?;
        let top = Some(1 + top.index(tree.items()));
        let figure = Dendrogram { clusters: Some(&clusters), top, ..Dendrogram::new(&tree) };
        let geometry = figure.geometry(&Style::default())?;
        let strip = geometry.leaves.clusters.as_ref().unwrap();
        let layout = tree.layout();
        let mut items = Vec::new();
        for &leaf in &geometry.leaves.order {
            let origin = geometry.origins.as_ref().map_or(NodeId::new(leaf), |origins| origins[leaf]);
            let below = layout.items(origin);
            let first = clusters.partition.clusters()[below[0]];
            let is_pure = below.iter().all(|&item| clusters.partition.clusters()[item] == first);
            prop_assert_eq!(strip.of_items[leaf], is_pure.then_some(first));
            prop_assert_eq!(geometry.skeleton.colours[leaf], strip.colour(leaf).unwrap_or(Colour::BRANCH));
            items.extend_from_slice(below);
        }
        prop_assert_eq!(items, layout.order);
    }

    #[test]
    fn any_tree_fits_its_canvas(
        tree in trees(),
        names in strategy::labels(40..41),
        (_, orientation) in select(Orientation::NAMES),
    ) {
        let items = tree.items();
        let tree = tree.with_labels(names[..items].to_vec())?;
        let scene = draw(&Dendrogram { orientation, ..Dendrogram::new(&tree) });
        prop_assert!(scene.notes.is_empty());
    }

    #[test]
    fn patches_and_breaks_follow_the_clusters(numbers in vec(0..4usize, 1..30)) {
        let clusters = Partition::from_numbers(numbers);
        let items = clusters.clusters().len();
        let widths: Vec<_> = (0..items).map(noise).collect();
        let labels = labels(items);
        let geometry = SilhouettePlot { widths: &widths, clusters: &clusters, labels: &labels }
            .geometry(&Style::default())?;
        let strip = geometry.clusters();
        let patches = geometry.bars.patches(&bins(0..items, items), |item| strip.colour(item).unwrap());
        prop_assert!(patches.iter().map(|patch| patch.slots.len()).eq(clusters.sizes().iter().copied()));
        prop_assert!(patches.iter().map(|patch| &patch.colour).eq(&strip.colours));
        prop_assert!(geometry.bars.breaks().eq(patches[1..].iter().map(|patch| patch.slots.start)));
    }

    #[test]
    fn bins_share_a_range_evenly(start in 0..9usize, length in 1..99usize, count in 0..120usize) {
        let bins = bins(start..start + length, count);
        prop_assert_eq!(bins.len(), count.clamp(1, length));
        prop_assert!(bins.iter().cloned().flatten().eq(start..start + length));
        prop_assert!(bins.iter().all(|bin| bin.len().abs_diff(length / bins.len()) <= 1));
    }

    #[test]
    fn labels_cover_no_point_and_no_other_label((points, widths) in labelled_points()) {
        let plot = Area { min: [0.0; 2], max: [200.0; 2] };
        let around = LabelRules::all_around(9.0, 8.0, 3.0, plot).place(&points, &widths);
        prop_assert!(around.iter().all(|label| plot.contains(label.area.min) && plot.contains(label.area.max)));
        for placed in [around, LabelRules::to_the_right(9.0).place(&points, &widths)] {
            for (at, label) in placed.iter().enumerate() {
                prop_assert!((label.area.size()[0] - widths[label.item]).abs() < 1e-9);
                prop_assert!(!points.iter().any(|&point| label.area.contains(point)));
                for other in &placed[..at] {
                    prop_assert!(other.item != label.item && !overlap(other.area, label.area));
                }
            }
        }
    }

    #[test]
    fn zooming_in_keeps_labels_to_the_right_apart((points, widths) in labelled_points(), zoom in 1.0..9.0) {
        let zoomed = |item: usize, area: Area| {
            let moved = |corner: Point| [0, 1].map(|axis| corner[axis] + (zoom - 1.0) * points[item][axis]);
            Area { min: moved(area.min), max: moved(area.max) }
        };
        let placed = LabelRules::to_the_right(9.0).place(&points, &widths);
        let areas: Vec<_> = placed.iter().map(|label| zoomed(label.item, label.area)).collect();
        for (at, &area) in areas.iter().enumerate() {
            prop_assert!(!areas[..at].iter().any(|&other| overlap(area, other)));
        }
    }
}

#[test]
fn a_crowded_label_moves_out_on_a_leader() {
    let plot = Area { min: [0.0; 2], max: [200.0; 2] };
    let placed = LabelRules::all_around(9.0, 8.0, 3.0, plot).place(&[[100.0; 2]; 3], &[20.0; 3]);
    assert_eq!(placed.len(), 3);
    assert!(placed[0].leader.is_none() && placed[0].area.min[0] > 103.0);
    assert!(placed[2].leader.is_some());
}

#[test]
fn a_fan_runs_clockwise_from_the_top() {
    let fan = Fan { length: 340.0 };
    assert!(distance(fan.point(86.0, 2.0), [2.0, 0.0]) < 1e-12);
    assert!(distance(fan.point(176.0, 1.0), [0.0, -1.0]) < 1e-12);
    let arc: Vec<_> = fan.divide([[0.0, 1.0], [30.0, 1.0]], 11.0).collect();
    assert_eq!(arc, [[0.0, 1.0], [10.0, 1.0], [20.0, 1.0], [30.0, 1.0]]);
}

#[test]
fn an_item_in_no_cluster_is_grey_in_every_figure() {
    let tree = Tree::from_newick("((a:1,b:1):2,(c:2,d:2):1);").unwrap();
    let partition = Partition::from_optional_keys([Some(7), Some(7), None, None]);
    let blue = Palette::Safe.colours(1)[0];
    let expected = [blue, blue, Colour::GUIDE, Colour::GUIDE];

    let clusters = Clusters { partition: partition.clone(), ..tree.cut(Cut::Count(2)).unwrap() };
    let dendrogram = draw(&Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) });
    let cells = Array2::<f64>::eye(4);
    let rows = Margin { clusters: Some(&partition), ..Margin::of_tree(&tree) };
    let clustermap = draw(&Clustermap::new(&cells, rows, Margin::new(&labels(4))));
    for (axis, scene) in [dendrogram, clustermap].iter().enumerate() {
        let strip =
            ["a", "b", "c", "d"].map(|label| strip_at(scene, "Cluster", find(scene, label), axis));
        assert_eq!(strip, expected);
    }

    let points = [[0.0, 0.0], [1.0, 0.0], [5.0, 4.0], [9.0, 1.0]];
    let scatter =
        ScatterPlot { clusters: Some(&partition), ..ScatterPlot::new(&points, ["x", "y"]) };
    assert_eq!(scatter.geometry(&Style::default()).unwrap().colours, expected);
    find(&draw(&scatter), "unassigned (n = 2)");

    let widths = [0.5, 0.7, f64::NAN, f64::NAN];
    let silhouettes =
        SilhouettePlot { widths: &widths, clusters: &partition, labels: tree.labels() };
    find(&draw(&silhouettes), "1 (n = 2), mean 0.60");
}
