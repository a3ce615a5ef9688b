use cladix_core::ndarray::{Array2, array};
use cladix_core::{Condensed, Distances, numbered};
use cladix_render::{
    Clustermap, Colour, ColourMap, Figure, Margin, Note, Pairs, Palette, Point, Shape, Style,
};
use cladix_tree::{Cut, Tree};

use crate::support::*;

fn cells(rows: usize, columns: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, columns), |(i, j)| {
        if i == 3 && j == 1 { f64::NAN } else { noise(i * columns + j) - 0.3 }
    })
}

#[test]
fn each_cell_and_strip_lies_at_its_labels() {
    // The first is drawn in rectangles, and the second as images.
    for (height, width) in [(20, 8), (90, 40)] {
        let cells = cells(height, width);
        let strips = [[kinds(height)], [weights(width)]];
        let names = (0..width).map(|column| format!("column {column}")).collect();
        let trees = [tree(labels(height), 1.0), tree(names, 1.0)];
        let cuts = trees.each_ref().map(|tree| tree.cut(Cut::Count(3)).unwrap().partition);
        let [rows, columns] = [0, 1].map(|axis| Margin {
            clusters: Some(&cuts[axis]),
            strips: &strips[axis],
            ..Margin::of_tree(&trees[axis])
        });
        let figure = Clustermap::new(&cells, rows, columns);
        let scene = draw(&figure);
        let geometry = figure.geometry(&Style::default()).unwrap();
        let [kinds, weights] = geometry.sides.each_ref().map(|side| &side.strips[0]);
        for ((row, column), &value) in cells.indexed_iter() {
            let [left, top] =
                [&rows.labels[row], &columns.labels[column]].map(|label| find(&scene, label));
            assert_eq!(
                fill_at(&scene, [top.at[0], left.at[1]]),
                Some(geometry.scale.colour(value))
            );
            assert_eq!(strip_at(&scene, "Kind", left, 1), kinds.colours[row]);
            assert_eq!(strip_at(&scene, "Weight", top, 0), weights.colours[column]);
        }
        let places: Vec<_> = trees[0]
            .layout()
            .order
            .iter()
            .map(|&row| (find(&scene, &rows.labels[row]), cuts[0].clusters()[row]))
            .collect();
        for pair in places.windows(2) {
            let (above, cluster) = pair[0];
            let (below, next) = pair[1];
            assert!(above.at[1] < below.at[1]);
            let wanted = Palette::Safe.colours(3)[cluster];
            assert!(lines(&scene).any(|(ends, colour)| colour == wanted
                && ends.iter().all(|end| (end[1] - above.at[1]).abs() < 1e-6)));
            let between = [find(&scene, "Kind").at[0], above.at[1].midpoint(below.at[1]) + 0.01];
            assert_eq!(
                fill_at(&scene, between).is_none(),
                cluster != next,
                "a gap is at the cut only"
            );
        }
    }
}

#[test]
fn labels_fit_at_every_shape() {
    for (height, width) in
        [(1, 1), (1, 9), (9, 1), (2, 2), (18, 18), (50, 4), (500, 64), (5000, 20), (30, 3000)]
    {
        let cells = cells(height, width);
        let strips = [[kinds(height), weights(height)], [kinds(width), weights(width)]];
        let trees = [height, width]
            .map(|count| tree(if count == 18 { awkward_labels() } else { labels(count) }, 1.0));
        let cuts = trees
            .each_ref()
            .map(|tree| tree.cut(Cut::Count(tree.items().min(11))).unwrap().partition);
        let [rows, columns] = [0, 1].map(|axis| Margin {
            clusters: Some(&cuts[axis]),
            strips: &strips[axis],
            ..Margin::of_tree(&trees[axis])
        });
        let figure = Clustermap { values: true, ..Clustermap::new(&cells, rows, columns) };
        let said = draw(&figure).notes.contains(&Note::ValuesLeftOut);
        assert_eq!(said, height * width > 5000);
        check(&figure, &sized("180x150mm"));
    }
}

#[test]
fn the_scale_suits_the_values() {
    let scale = |cells: Array2<f64>, map: Option<&ColourMap>, limits| {
        let [rows, columns] = [cells.nrows(), cells.ncols()].map(numbered);
        let figure = Clustermap {
            colour_map: map,
            limits,
            ..Clustermap::new(&cells, Margin::new(&rows), Margin::new(&columns))
        };
        draw(&figure);
        figure.geometry(&Style::default()).unwrap().scale
    };
    let signed = scale(array![[-1.0, 3.0]], None, [None; 2]);
    assert!(signed.map.is_diverging() && signed.limits == [-3.0, 3.0]);
    assert!(!signed.map.colours().contains(&signed.colour(f64::NAN)));
    let positive = scale(array![[1.0, 3.0]], None, [None; 2]);
    assert!(!positive.map.is_diverging() && positive.limits == [1.0, 3.0]);
    assert_eq!(
        scale(array![[-1.0, 3.0]], Some(&"magma".parse().unwrap()), [None; 2]).limits,
        [-1.0, 3.0]
    );
    let limited = scale(array![[1.0, 3.0]], None, [Some(0.0), Some(2.0)]);
    assert_eq!((limited.limits, limited.exceeded), ([0.0, 2.0], [false, true]));
    let spiked =
        Array2::from_shape_fn((50, 40), |(i, j)| if i + j == 0 { 1e3 } else { noise(i * 40 + j) });
    assert!(scale(spiked, None, [None; 2]).limits[1] < 1.0);
    for value in [0.0, 7.0, -1e300, f64::NAN, f64::INFINITY] {
        for limits in [[None; 2], [Some(7.0), None], [None, Some(-2.0)]] {
            let [low, high] = scale(Array2::from_elem((2, 2), value), None, limits).limits;
            assert!(low < high);
        }
    }
}

#[test]
fn rows_finer_than_a_pixel_are_averaged() {
    let cells = Array2::from_shape_fn((40_000, 2), |(row, _)| (row % 2) as f64);
    let [rows, columns] = [40_000, 2].map(numbered);
    let figure = Clustermap::new(&cells, Margin::new(&rows), Margin::new(&columns));
    let scene = draw(&figure);
    let scale = figure.geometry(&Style::default()).unwrap().scale;
    let Shape::Image { image, .. } = &scene.shapes[0] else { panic!("the cells come first") };
    let middle = &scale.map.colours()[115..140];
    assert!(
        image.height() < 2000
            && image.pixels.iter().all(|&pixel| middle.iter().any(|colour| colour.0 == pixel))
    );
    assert!(scene.notes[0].to_string().starts_with("Each pixel averages"));
}

#[test]
fn distances_have_one_order_on_both_sides() {
    let tree = tree(labels(6), 1.0);
    let strips = [kinds(6)];
    let distances = Condensed::new((1..=15).map(f64::from).collect::<Vec<_>>()).unwrap();
    let pairs = Pairs(&distances);
    let figure = Clustermap {
        values: true,
        ..Clustermap::of_distances(&pairs, Margin { strips: &strips, ..Margin::of_tree(&tree) })
    };
    let scene = draw(&figure);
    assert_eq!(scene.texts().filter(|text| text.text == "kind 0").count(), 1);
    let place = |item: usize, side| {
        scene.texts().filter(|text| text.text == tree.labels()[item]).nth(side).unwrap().at
    };
    for (i, j) in [(0, 5), (4, 2), (1, 3)] {
        let at = [place(j, 1)[0], place(i, 0)[1]];
        let value = scene.texts().find(|text| distance(text.at, at) < 1e-6).unwrap();
        assert_eq!(value.text, distances.pair(i, j).to_string());
    }
}

#[test]
fn a_cluster_without_room_for_its_number_is_in_a_legend() {
    // The first cluster comes in two stretches, and both are numbered.
    let partition = cladix_core::Partition::from_keys((0..2000).map(|row| row == 1000));
    let cells = cells(2000, 2);
    let rows = labels(2000);
    let columns = numbered(2);
    let rows = Margin { clusters: Some(&partition), ..Margin::new(&rows) };
    find(&draw(&Clustermap::new(&cells, rows, Margin::new(&columns))), "2 (n = 1)");
}

#[test]
fn margins_of_other_sizes_are_refused() {
    let cells = cells(3, 3);
    let three = labels(3);
    let four = tree(labels(4), 1.0);
    let strips = [kinds(2)];
    let sound = Margin::new(&three);
    for rows in [
        Margin::of_tree(&four),
        Margin { tree: Some(&four), ..sound },
        Margin { strips: &strips, ..sound },
    ] {
        let error = Clustermap::new(&cells, rows, sound).scene(&Style::default()).unwrap_err();
        assert!(error.to_string().starts_with("expected 3"), "{error}");
    }
}

/// Items on a line, at their own numbers, whose distances are computed on demand.
struct Line(usize);

impl Distances<f64> for Line {
    fn items(&self) -> usize {
        self.0
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        1e5 + i.abs_diff(j) as f64
    }
}

#[test]
fn the_zero_diagonal_takes_no_colours() {
    let labels = labels(5);
    let figure = Clustermap::of_distances(&Pairs(&Line(5)), Margin::new(&labels));
    let scale = figure.geometry(&Style::default()).unwrap().scale;
    assert_eq!((scale.limits, scale.exceeded), ([100_001.0, 100_004.0], [true, false]));
    let pair = Clustermap::of_distances(&Pairs(&Line(2)), Margin::new(&labels[..2]));
    assert_eq!(pair.geometry(&Style::default()).unwrap().scale.limits, [0.0, 100_001.0]);
}

#[test]
fn many_distances_on_demand_show_an_even_sample_in_the_order_of_the_tree() {
    let tree = tree(labels(6400), 1.0);
    let order = tree.layout().order;
    let figure = Clustermap::of_distances(&Pairs(&Line(6400)), Margin::of_tree(&tree));
    let geometry = figure.geometry(&Style::default()).unwrap();
    let cells = geometry.cells();
    assert!(cells.are_sampled());
    let pair = |down: usize, across: usize| Line(6400).pair(order[down], order[across]);
    let means = cells.means(&[10..14, 6398..6400], &[500..502, 0..2]);
    assert_eq!(means[0], pair(10, 500).midpoint(pair(12, 500)));
    assert_eq!(means[3], pair(6398, 0));
    assert_eq!(cells.value(11, 501), pair(11, 501));
}

#[test]
fn slices_have_gaps_names_and_trees_of_their_own() {
    let tree = Tree::from_newick("((a:1,d:1):1,(b:2,e:2):0,c:2);").unwrap();
    let kinds = kinds(3).select(&[0, 0, 1, 1, 2]);
    let cells = cells(5, 2);
    let columns = numbered(2);
    let rows = Margin { split_by: Some(&kinds), ..Margin::of_tree(&tree) };
    let scene = draw(&Clustermap::new(&cells, rows, Margin::new(&columns)));
    let [a, d, b, e, c] = ["a", "d", "b", "e", "c"].map(|label| find(&scene, label).at[1]);
    assert_eq!(
        ["kind 0", "kind 2"].map(|name| find(&scene, name).at[1].round()),
        [a.midpoint(d).round(), c.round()]
    );
    for (above, below, is_split) in [(a, d, false), (d, b, true), (b, e, false), (e, c, true)] {
        let y = above.midpoint(below) + 0.01;
        assert_eq!(fill_at(&scene, [find(&scene, "Kind").at[0], y]).is_none(), is_split);
        let crosses = |([from, to], colour): ([Point; 2], _)| {
            colour == Colour::BRANCH && (from[1] < y) != (to[1] < y)
        };
        assert_eq!(lines(&scene).any(crosses), !is_split);
    }
}
