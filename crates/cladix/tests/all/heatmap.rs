//! The parts of a heatmap, against tables that were cut down by hand.

use cladix::core::Values;
use cladix::ndarray::{Array2, Axis, array};
use cladix::{
    Analysis, Annotation, Arrangement, Cause, Cut, Heatmap, HeatmapCells, HeatmapSettings, LeftOut,
    Measure, Method, Scaling, Settings, Tree,
};

use crate::common::{analysis, tree_of};

fn cells() -> Array2<f64> {
    let noise = |seed: usize| ((seed as f64 * 12.9898 + 1.0).sin() * 43758.5453).fract();
    Array2::from_shape_fn((12, 6), |(row, column)| noise(6 * row + column) * (1 + column) as f64)
}

fn groups(values: impl IntoIterator<Item = usize>) -> Annotation {
    let values = Values::Numbers(values.into_iter().map(|value| value as f64).collect());
    Annotation { name: "group".into(), values }
}

fn heatmap(analysis: &Analysis, settings: HeatmapSettings) -> Heatmap {
    Heatmap::of(analysis, analysis.shown(usize::MAX).unwrap(), settings).unwrap()
}

fn heights(tree: &Tree) -> Vec<f64> {
    tree.merges().unwrap().heights().collect()
}

#[test]
fn each_slice_is_clustered_as_a_table_of_its_own() {
    let by = groups((0..12).map(|row| if row == 5 { 2 } else { 10 - row % 2 }));
    let settings = HeatmapSettings {
        rows: Arrangement::SplitBy(by),
        row_cut: Some(Cut::Count(3).into()),
        columns: Arrangement::SplitBy(groups([1, 0, 1, 0, 1, 1])),
        ..HeatmapSettings::default()
    };
    let split = heatmap(&analysis(cells(), Settings::default()), settings);
    let expected = |cells: Array2<f64>, slices: &[&[usize]]| -> Vec<usize> {
        let order = |slice: &&[usize]| {
            let tree = tree_of(&cells.select(Axis(0), slice), Method::Average);
            Vec::from_iter(tree.layout().order.into_iter().map(|at| slice[at]))
        };
        slices.iter().flat_map(order).collect()
    };
    assert_eq!(
        split.rows.order(),
        expected(cells(), &[&[5], &[1, 3, 7, 9, 11], &[0, 2, 4, 6, 8, 10]])
    );
    assert_eq!(split.columns.order(), expected(cells().reversed_axes(), &[&[1, 3], &[0, 2, 4, 5]]));
    let whole = tree_of(&cells(), Method::Average).cut(Cut::Count(3)).unwrap();
    assert_eq!(split.rows.clusters, Some(whole.partition));
}

#[test]
fn a_slice_keeps_the_distances_of_the_whole_table() {
    let by_metric = Settings { metric: Some(Measure::Mahalanobis.into()), ..Settings::default() };
    for settings in [by_metric, Settings { scale: Scaling::Z, ..Settings::default() }] {
        let analysis = analysis(cells(), settings);
        let rows = Arrangement::SplitBy(groups((0..12).map(|row| row.max(1))));
        let split = heatmap(&analysis, HeatmapSettings { rows, ..HeatmapSettings::default() });
        let height = heights(split.rows.tree.as_ref().unwrap())[0];
        assert!((height - analysis.distances().unwrap().pair(0, 1)).abs() < 1e-12);
    }
}

#[test]
fn grouped_rows_keep_their_order_and_cannot_be_cut() {
    let analysis = analysis(array![[5.0], [1.0], [9.0], [0.0]], Settings::default());
    let values =
        Values::Categories(vec![None, Some("b".into()), Some("a".into()), Some("b".into())]);
    let rows = Arrangement::GroupedBy(Annotation { name: "group".into(), values });
    let settings = HeatmapSettings { rows, ..HeatmapSettings::default() };
    assert_eq!(heatmap(&analysis, settings.clone()).rows.order(), [2, 1, 3, 0]);
    let cut = HeatmapSettings { row_cut: Some(Cut::Count(2).into()), ..settings };
    let error = Heatmap::of(&analysis, analysis.shown(1).unwrap(), cut).unwrap_err();
    assert_eq!(*error.cause(), Cause::CutWithoutTree);
}

#[test]
fn the_most_variable_rows_are_clustered_alone() {
    let cells =
        array![[1.0, 1.0, 2.0], [0.0, 9.0, 4.0], [7.0, 7.0, 7.0], [8.0, 0.0, 1.0], [0.0, 5.0, 6.0]];
    let analysis = analysis(cells.clone(), Settings::default());
    let shown = HeatmapCells::most_variable(&analysis, 3, usize::MAX).unwrap();
    assert_eq!(shown.left_out, [LeftOut::Rows { shown: 3, all: 5 }]);
    let settings = HeatmapSettings { row_strips: vec![groups(0..5)], ..HeatmapSettings::default() };
    let heatmap = Heatmap::of(&analysis, shown, settings).unwrap();
    let kept = cells.select(Axis(0), &[1, 3, 4]);
    assert_eq!(heatmap.cells.cells, kept);
    assert_eq!(heatmap.rows.labels, ["2", "4", "5"]);
    assert_eq!(heatmap.rows.strips, [groups([1, 3, 4])]);
    for (side, points) in [(&heatmap.rows, kept.clone()), (&heatmap.columns, kept.reversed_axes())]
    {
        assert_eq!(
            heights(side.tree.as_ref().unwrap()),
            heights(&tree_of(&points, Method::Average))
        );
    }
    assert!(heatmap.caption.unwrap().contains("3 of 5"));
}

#[test]
fn another_scale_changes_the_cells_and_no_tree() {
    let analysis = analysis(cells(), Settings { scale: Scaling::Range, ..Settings::default() });
    let z = |axis: usize| {
        let cells = cells();
        let [mean, deviation] =
            [cells.mean_axis(Axis(axis)).unwrap(), cells.std_axis(Axis(axis), 1.0)]
                .map(|values| values.insert_axis(Axis(axis)));
        (cells - mean) / deviation
    };
    let shown = HeatmapCells::most_variable(&analysis, 7, 4).unwrap();
    let plain = Heatmap::of(&analysis, shown.clone(), HeatmapSettings::default()).unwrap();
    let columns: Vec<_> =
        shown.columns.iter().map(|name| name.parse::<usize>().unwrap() - 1).collect();
    for (scale, whole, title) in
        [("none", cells(), "Value"), ("z", z(0), "z-score"), ("row-z", z(1), "Row z-score")]
    {
        let settings = HeatmapSettings { scale: scale.parse().ok(), ..HeatmapSettings::default() };
        let other = Heatmap::of(&analysis, shown.clone(), settings).unwrap();
        let expected = whole.select(Axis(0), &shown.items).select(Axis(1), &columns);
        assert!((&other.cells.cells - expected).iter().all(|gap| gap.abs() < 1e-12), "{scale}");
        assert_eq!(other.cells.title, title);
        for (ours, theirs) in [(&other.rows, &plain.rows), (&other.columns, &plain.columns)] {
            assert_eq!(ours.tree.as_ref().map(heights), theirs.tree.as_ref().map(heights));
        }
    }
}
