use cladix_core::Partition;
use cladix_core::ndarray::array;
use cladix_render::*;

use crate::support::*;

fn dots(scene: &Scene) -> Vec<Point> {
    let centre =
        |shape: &Shape| if let Shape::Dot { centre, .. } = shape { Some(*centre) } else { None };
    scene.shapes.iter().filter_map(centre).collect()
}

#[test]
fn scatter_labels_and_silhouettes_fit() {
    for items in [1, 2, 18, 50, 200, 500, 20_000] {
        let points: Vec<_> =
            (0..items).map(|item| [noise(item), noise(item + 7).powi(3)]).collect();
        let labels = if items == 18 { awkward_labels() } else { labels(items) };
        let clusters = Partition::from_numbers((0..items).map(|item| item % 45));
        let kinds = kinds(items);
        let plain = ScatterPlot {
            labels: Some(&labels),
            clusters: Some(&clusters),
            ..ScatterPlot::new(&points, ["PC1 (60%)", "PC2 (9%)"])
        };
        find(&draw(&plain), "PC1 (60%)");
        check(&ScatterPlot { colour_by: Some(&kinds), ..plain }, &sized("7x5in"));
        let widths: Vec<_> = points.iter().map(|point| point[0] - 0.2).collect();
        let silhouettes = SilhouettePlot { widths: &widths, clusters: &clusters, labels: &labels };
        draw(&silhouettes);
        check(&silhouettes, &sized("7x5in"));
    }
}

#[test]
fn scatter_keeps_distances_and_labels_their_points() {
    let points = [[0.0, 0.0], [3.0, 0.0], [0.0, 1.0]];
    let labels = labels(3);
    let scene =
        draw(&ScatterPlot { labels: Some(&labels), ..ScatterPlot::new(&points, ["x", "y"]) });
    let dots = dots(&scene);
    assert!((distance(dots[0], dots[1]) / distance(dots[0], dots[2]) - 3.0).abs() < 1e-9);
    assert!(dots[2][1] < dots[0][1]);
    assert!(
        labels.iter().zip(dots).all(|(label, dot)| distance(find(&scene, label).at, dot) < 30.0)
    );
    for same in [0.0, 1e9, -1e-200] {
        draw(&ScatterPlot {
            labels: Some(&labels),
            ..ScatterPlot::new(&[[same; 2]; 3], ["x", "y"])
        });
    }
}

#[test]
fn every_cluster_in_a_legend_has_a_colour_of_its_own() {
    for count in [12, 25, 40] {
        let points = vec![[0.0; 2]; count];
        let clusters = Partition::from_numbers(0..count);
        let figure =
            ScatterPlot { clusters: Some(&clusters), ..ScatterPlot::new(&points, ["x", "y"]) };
        let geometry::ScatterGeometry { colours, legends, .. } =
            figure.geometry(&Style::default()).unwrap();
        assert!(legends[0].swatches.iter().map(|swatch| &swatch.colour).eq(&colours));
        for (at, &colour) in colours.iter().enumerate() {
            assert!(luv(colour)[0] < 80.0, "{colour} is too pale for a line");
            for &other in &colours[..at] {
                assert!(luv_distance(colour, other) > 14.0, "{colour} is too like {other}");
            }
        }
    }
}

#[test]
fn logarithmic_axes_space_ratios_equally() {
    let points = vec![[10.0, 1e-3], [100.0, 0.1], [1000.0, 10.0], [2000.0, 0.0]];
    let plot = LinePlot {
        x: Axis::logarithmic("n"),
        y: Axis::logarithmic("s"),
        series: vec![Series { name: "ours".into(), points }],
    };
    let scene = draw(&plot);
    let [a, b, c, _legend] = dots(&scene)[..] else { panic!("zero has no logarithm") };
    assert!(distance(b, [a[0].midpoint(c[0]), a[1].midpoint(c[1])]) < 1e-9);
    assert!(
        (find(&scene, "100").at[0] - b[0]).abs() + (find(&scene, "0.1").at[1] - b[1]).abs() < 1e-9
    );
    draw(&LinePlot { series: vec![], ..plot });
}

#[test]
fn score_curves_ring_the_best_value() {
    let index =
        |better| Index { name: "Index".into(), values: vec![0.2, 0.9, f64::NAN, 0.1], better };
    for (better, count) in [(Better::Higher, "3"), (Better::Lower, "5")] {
        let scene = draw(&ScoreCurves {
            counts: vec![2, 3, 4, 5],
            indices: vec![index(better)],
            ..ScoreCurves::default()
        });
        assert_eq!(dots(&scene).last().unwrap()[0], find(&scene, count).at[0]);
    }
    let curves = ScoreCurves {
        counts: vec![2, 3, 4, 5],
        indices: vec![index(Better::Lower); 5],
        chosen: Some(3),
        passed_over: vec![2],
    };
    check(&curves, &sized("180x120mm"));
}

#[test]
fn a_ranking_runs_from_the_best_down() {
    let measures =
        vec![("Fit".into(), vec![0.5, f64::NAN, 0.9]), ("Other".into(), vec![0.11, 0.22, -0.33])];
    let scene = draw(&Ranking { candidates: labels(3), measures, keep_order: false });
    let line = |text| find(&scene, text).at[1];
    assert!(line("item 2") < line("item 0") && line("item 0") < line("item 1"));
    assert_eq!(["item 2", "item 1", "item 1"].map(line), ["−0.33", "undefined", "0.22"].map(line));
}

#[test]
fn a_ranking_within_groups_names_no_winner() {
    for keep_order in [false, true] {
        let measures = vec![("Fit".into(), vec![0.5, 0.9])];
        let chart = Ranking { candidates: labels(2), measures, keep_order }.bars(&Style::default());
        let bars = &chart.unwrap().panels[0].bars;
        assert_eq!(bars[0].colour == bars[1].colour, keep_order);
    }
}

#[test]
fn profiles_take_the_colours_of_their_clusters() {
    for count in [1, 4, 60] {
        let columns = |cluster| {
            awkward_labels().into_iter().take(cluster % 17).map(|name| (name, 1.0)).collect()
        };
        let clusters = (1..=count).map(|cluster| (cluster, columns(cluster))).collect();
        let scene = draw(&ProfilePlot { clusters, measure: "z".into() });
        let [x, y] = find(&scene, &format!("Cluster {0} (n = {0})", count.min(4))).at;
        assert_eq!(
            fill_at(&scene, [x + 20.0, y + 15.0]),
            Palette::Safe.colours(count.min(4)).pop()
        );
        assert_eq!(scene.notes.is_empty(), count < 60);
    }
}

#[test]
fn steps_mark_the_pair_that_merges() {
    let clusters = [vec![vec![0], vec![1], vec![2]], vec![vec![0], vec![1, 2]]];
    let matrices =
        [array![[0.0, 4.0, 5.0], [4.0, 0.0, 1.0], [5.0, 1.0, 0.0]], array![[0.0, 4.5], [4.5, 0.0]]];
    let stage = |at: usize, next| MergeStage {
        clusters: &clusters[at],
        distances: matrices[at].view(),
        next: Some(next),
    };
    let steps = Steps { labels: &labels(3), stages: vec![stage(0, (1, 2)), stage(1, (0, 1))] };
    let scene = draw(&steps);
    assert_eq!(
        ["1", "4", "5", "4.5"].map(|value| find(&scene, value).bold),
        [true, false, false, true]
    );
    find(&scene, "[2] = item 0 + [1]");
    assert!(Steps { stages: vec![stage(1, (0, 2))], ..steps }.scene(&Style::default()).is_err());
}

#[test]
fn a_flat_index_and_a_cut_of_outliers_get_no_ring() {
    let best = |values: [f64; 3], passed_over: &[usize]| {
        let index = Index { name: "Index".into(), values: values.into(), better: Better::Higher };
        let curves = ScoreCurves {
            counts: vec![2, 3, 4],
            indices: vec![index],
            chosen: None,
            passed_over: passed_over.into(),
        };
        let has_caption = draw(&curves).texts().any(|text| text.text.starts_with("A ring"));
        let best = curves.geometry(&Style::default()).unwrap().panels[0].best;
        assert_eq!(has_caption, best.is_some());
        best
    };
    assert_eq!(best([0.0; 3], &[]), None);
    assert_eq!(best([0.3, f64::NAN, 0.1 + 0.2], &[]), None);
    assert_eq!(best([0.9, 0.2, 0.4], &[2]), Some([4.0, 0.4]));
    assert_eq!(best([0.9, 0.2, 0.4], &[2, 3, 4]), None);
}

#[test]
fn profiles_share_one_order_of_rows() {
    let profile = |values: [f64; 3]| (5, labels(3).into_iter().zip(values).collect::<Vec<_>>());
    let clusters = vec![profile([-1.0, 0.5, 2.0]), profile([1.0, -0.5, -2.0])];
    let mut figure = ProfilePlot { clusters, measure: "z".into() };
    let scene = draw(&figure);
    let line = |text| find(&scene, text).at[1];
    assert!(line("item 2") < line("item 1") && line("item 1") < line("item 0"));
    assert_eq!(["2.00", "−2.00", "−1.00"].map(line), ["item 2", "item 2", "item 0"].map(line));

    figure.clusters[1].1.remove(1);
    let chart = figure.bars(&Style::default());
    assert!(!chart.side_by_side);
    assert!(chart.panels[1].bars.iter().map(|bar| &bar.label).eq(["item 2", "item 0"]));
}

#[test]
fn tiny_clusters_stay_in_a_sample_and_on_top() {
    let points: Vec<_> = (0..30_000).map(|item| [noise(item), noise(item + 7)]).collect();
    let rare = [1, 4, 20_002];
    let clusters =
        Partition::from_keys((0..30_000).map(|item| rare.iter().position(|&x| x == item)));
    let figure = ScatterPlot { clusters: Some(&clusters), ..ScatterPlot::new(&points, ["x", "y"]) };
    let geometry = figure.geometry(&Style::default()).unwrap();
    let sample = geometry.sample(1000);
    assert_eq!((sample.len(), &sample[997..]), (1000, &rare[..]));
    assert!(sample[..997].windows(2).all(|pair| (1..40).contains(&(pair[1] - pair[0]))));
    assert_eq!(geometry.sample(usize::MAX).len(), 30_000);
    let scene = draw(&figure);
    for colour in &Palette::Safe.colours(4)[1..] {
        assert!(
            scene
                .shapes
                .iter()
                .any(|shape| matches!(shape, Shape::Dot { fill, .. } if fill == colour))
        );
    }
}
