//! Which colours clusters and categories get.

use std::collections::HashSet;

use cladix_core::ndarray::Array2;
use cladix_core::{Annotation, Partition, Values};
use cladix_render::{Clustermap, Colour, Dendrogram, Margin, Palette, ScatterPlot, Style};
use cladix_testkit::seeded;
use cladix_tree::Cut;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

fn numbers(name: &str, values: impl IntoIterator<Item = usize>) -> Annotation {
    let values = Values::Numbers(values.into_iter().map(|value| value as f64).collect());
    Annotation { name: name.into(), values }
}

fn colours_of(annotation: &Annotation) -> Vec<Colour> {
    let points = vec![[0.0; 2]; annotation.texts().len()];
    let figure = ScatterPlot { colour_by: Some(annotation), ..ScatterPlot::new(&points, ["", ""]) };
    figure.geometry(&Style::default()).unwrap().colours
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn clusters_in_several_stretches_keep_their_own_colours(numbers in vec(0..9usize, 1..60)) {
        let partition = Partition::from_numbers(numbers);
        let order: Vec<_> = (0..partition.items()).rev().collect();
        let colours = Palette::Safe.for_clusters(&partition, &order);
        prop_assert_eq!(colours, Palette::Safe.colours(partition.count()));
    }

    #[test]
    fn the_first_categories_of_any_annotation_are_far_apart(name in "[a-z]{1,8}") {
        let colours = colours_of(&numbers(&name, 0..5));
        for (at, &colour) in colours.iter().enumerate() {
            for (other_at, &other) in colours[..at].iter().enumerate() {
                let least = if at - other_at <= 2 { 45.0 } else { 25.0 };
                prop_assert!(luv_distance(colour, other) > least, "{colour} and {other}");
            }
        }
    }
}

#[test]
fn two_colours_alternate() {
    let palette: Palette = "red,blue".parse().unwrap();
    let partition = Partition::from_numbers(0..5);
    let colours = palette.for_clusters(&partition, &[0, 2, 4, 1, 3]);
    assert!([0, 2, 4, 1, 3].map(|cluster| colours[cluster]).windows(2).all(|two| two[0] != two[1]));
}

#[test]
fn a_category_keeps_its_colour_in_every_figure() {
    let tree = tree(labels(40), 1.0);
    let strips = [numbers("Batch", (0..40).map(|item| item % 4)), kinds(40)];
    let expected = colours_of(&strips[1]);
    let cells = Array2::<f64>::eye(40);
    let columns = labels(40);
    for (count, strips) in [(1, &strips[..]), (3, &strips[1..]), (12, &strips[..])] {
        let clusters = tree.cut(Cut::Count(count)).unwrap();
        let dendrogram = Dendrogram { clusters: Some(&clusters), strips, ..Dendrogram::new(&tree) };
        let mut leaves = dendrogram.geometry(&Style::default()).unwrap().leaves;
        assert_eq!(leaves.strips.pop().unwrap().colours, expected);
        let rows = Margin { clusters: Some(&clusters.partition), strips, ..Margin::of_tree(&tree) };
        let clustermap = Clustermap::new(&cells, rows, Margin::new(&columns));
        let [mut rows, _] = clustermap.geometry(&Style::default()).unwrap().sides;
        assert_eq!(rows.strips.pop().unwrap().colours, expected);
    }
}

#[test]
fn a_category_keeps_its_colour_when_others_are_left_out() {
    let whole = [kinds(6)];
    let part = [whole[0].select(&[2, 4])];
    let cells = Array2::<f64>::eye(2);
    let [rows, columns] = [labels(2), labels(2)];
    let rows = Margin { strips: &part, whole_strips: &whole, ..Margin::new(&rows) };
    let scene = draw(&Clustermap::new(&cells, rows, Margin::new(&columns)));
    assert_eq!([swatch(&scene, "kind 1"), swatch(&scene, "kind 2")], colours_of(&whole[0])[1..3]);
    assert!(scene.texts().all(|text| text.text != "kind 0"));
}

#[test]
fn codes_are_categories_and_measurements_are_not() {
    let is_categories = |values: Vec<usize>| {
        let tree = tree(labels(values.len()), 1.0);
        let strips = [numbers("Code", values)];
        let figure = Dendrogram { strips: &strips, ..Dendrogram::new(&tree) };
        figure.geometry(&Style::default()).unwrap().leaves.strips[0].legend.bar.is_none()
    };
    assert!(is_categories((0..25).map(|item| item % 20).collect()));
    assert!(is_categories((0..100).map(|item| 100 * (item % 22)).collect()));
    assert!(!is_categories((0..20).map(|item| 50 + 7 * item).collect()));
    assert!(!is_categories((0..100).map(|item| item % 25).collect()));
    for count in [24, 41] {
        let texts = (0..count).map(|item| Some(format!("kind {item}"))).collect();
        let annotation = Annotation { name: "Kind".into(), values: Values::Categories(texts) };
        assert_eq!(HashSet::<Colour>::from_iter(colours_of(&annotation)).len(), count);
    }
}

#[test]
fn row_and_column_clusters_have_their_own_names_and_colours() {
    let cells = Array2::<f64>::eye(6);
    let names = Vec::from_iter((0..6).map(|column| format!("column {column}")));
    let items = labels(6);
    let partition = Partition::from_numbers([0, 0, 1, 1, 2, 2]);
    let [rows, columns] =
        [&items, &names].map(|labels| Margin { clusters: Some(&partition), ..Margin::new(labels) });
    for palette in ["safe", "tab10", "1=red"] {
        let mut style = Style::default();
        style.palettes.clusters = palette.parse().unwrap();
        let scene = check(&Clustermap::new(&cells, rows, columns), &style);
        let mut colours = HashSet::new();
        for at in 0..6 {
            colours.insert(strip_at(&scene, "Row cluster", find(&scene, &items[at]), 1));
            colours.insert(strip_at(&scene, "Column cluster", find(&scene, &names[at]), 0));
        }
        assert_eq!(colours.len(), 6, "{palette}");
    }
}
