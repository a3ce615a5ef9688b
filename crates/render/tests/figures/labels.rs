//! Labels, names and ticks can be read and told apart.

use std::collections::HashSet;

use cladix_core::Annotation;
use cladix_core::ndarray::Array2;
use cladix_render::geometry::{shortened_apart, spread, text_width, ticks};
use cladix_render::{
    Area, Clustermap, Colour, Dendrogram, Figure, Margin, Note, Orientation, ScatterPlot, Scene,
    Shape, Style,
};
use cladix_testkit::seeded;
use cladix_tree::{Cut, Tree};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::support::*;

/// Names that differ in the middle, at the end, or both.
fn long_names(count: usize) -> Vec<String> {
    let name = |item: usize| {
        let arm = ["left", "right"][item % 2];
        format!("Trial_of_the_second_spring_season_{arm}_arm_measured_twice_daily_{}", item / 2)
    };
    (0..count).map(name).collect()
}

fn branches(scene: &Scene) -> Area {
    Area::around(lines(scene).filter(|line| line.1 == Colour::BRANCH).flat_map(|line| line.0))
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn shortened_labels_fit_and_still_differ(
        start in "[a-z_ ]{30,60}",
        middle in "[a-z_ ]{0,40}",
        keys in btree_set((0..3u8, 0..30u8), 1..20),
    ) {
        let labels: Vec<_> = keys.iter().map(|(a, b)| format!("{start}{a}{middle}{b}")).collect();
        let short = shortened_apart(&Vec::from_iter(labels.iter().map(String::as_str)), 14.0);
        prop_assert!(short.iter().all(|label| text_width(label, false) <= 14.0));
        prop_assert_eq!(HashSet::<_>::from_iter(&short).len(), labels.len());
    }

    #[test]
    fn spread_labels_are_apart_and_move_only_if_crowded(mut wanted in vec(1.0..99.0f64, 1..50)) {
        wanted.sort_by(f64::total_cmp);
        let places = spread(&wanted, 2.0, 100.0);
        prop_assert!(places.windows(2).all(|pair| pair[1] - pair[0] > 2.0 - 1e-9));
        prop_assert!(places.iter().all(|place| (1.0 - 1e-9..=99.0 + 1e-9).contains(place)));
        let again = spread(&places, 2.0, 100.0);
        prop_assert!(places.iter().zip(again).all(|(place, again)| (place - again).abs() < 1e-9));
    }

    #[test]
    fn a_tick_reads_as_its_value(low in -1e3..1e3f64, span in -7.0..3.0f64, power in -12..12) {
        let limits = [low, low + 10f64.powf(span)].map(|end| end * 10f64.powi(power));
        for (value, label) in ticks(limits, 6) {
            let read: f64 = label.parse()?;
            prop_assert!((read - value).abs() < 1e-3 * (limits[1] - limits[0]), "{label}");
            prop_assert!(!label.ends_with("e0"));
            prop_assert!(!(label.starts_with("0.") && label.contains('e')));
        }
    }
}

#[test]
fn names_with_a_common_start_differ_in_every_figure() {
    let names = long_names(12);
    let tree = tree(names.clone(), 1.0);
    let cells = Array2::<f64>::eye(12);
    let columns = labels(12);
    let points: Vec<_> = (0..12).map(|item| [0.0, f64::from(item)]).collect();
    let figures: [&dyn Figure; 3] = [
        &Dendrogram::new(&tree),
        &Clustermap::new(&cells, Margin::of_tree(&tree), Margin::new(&columns)),
        &ScatterPlot { labels: Some(&names), ..ScatterPlot::new(&points, ["x", "y"]) },
    ];
    for figure in figures {
        let scene = check(figure, &sized("6x5in"));
        let short = scene.texts().map(|text| &text.text).filter(|text| text.contains('…'));
        assert_eq!(HashSet::<_>::from_iter(short).len(), 12);
    }
}

#[test]
fn a_tree_is_never_shorter_than_its_labels() {
    for length in [60, 150, 1000] {
        let names = (0..20).map(|item| format!("{item} {}", "word ".repeat(length / 5))).collect();
        let tree = tree(names, 1.0);
        for (orientation, axis) in orientations().zip([1, 1, 0, 0, 0]) {
            let figure = Dendrogram { orientation, ..Dendrogram::new(&tree) };
            for style in [Style::default(), Style { title: None, ..sized("7x7in") }] {
                let scene = check(&figure, &style);
                let share = branches(&scene).size()[axis] / scene.size[axis];
                assert!(share > 0.42, "{share} for {length} letters in {orientation}");
            }
            assert_eq!(draw(&figure).notes.contains(&Note::LabelsShortened), length == 1000);
        }
    }
}

#[test]
fn labels_shrink_to_half_before_they_are_thinned() {
    let tree = tree(labels(100), 1.0);
    let mut counts = HashSet::new();
    for width in 5..16 {
        let scene = check(&Dendrogram::new(&tree), &sized(&format!("{width}x5in")));
        let shown: Vec<_> = scene.texts().filter(|text| text.text.starts_with("item")).collect();
        let pitch = branches(&scene).size()[0] / 99.0;
        assert_eq!(shown.len() == 100, pitch >= 1.2 * 4.5, "{width} inches");
        counts.insert(shown.len() == 100);
    }
    assert_eq!(counts.len(), 2);
}

#[test]
fn a_line_leads_from_each_short_tip_to_its_label() {
    for items in [5, 1000] {
        let leaf = |item: usize| format!("item{item}:{}", 1 + item % 5);
        let newick = format!("({});", Vec::from_iter((0..items).map(leaf)).join(","));
        let tree = Tree::from_newick(&newick).unwrap();
        let cells = Array2::zeros((items, 1));
        let columns = ["x".to_owned()];
        let figures: [&dyn Figure; 2] = [
            &Dendrogram { orientation: Orientation::Left, ..Dendrogram::new(&tree) },
            &Clustermap::new(&cells, Margin::of_tree(&tree), Margin::new(&columns)),
        ];
        for scene in figures.map(draw) {
            let edge = branches(&scene).max[0];
            for label in scene.texts().filter(|text| text.text.starts_with("item")) {
                let reaches = |end: &[f64; 2]| distance(*end, [edge, label.at[1]]) < 0.4;
                assert!(lines(&scene).any(|(ends, _)| ends.iter().any(reaches)), "{label:?}");
            }
        }
    }
}

#[test]
fn long_titles_wrap_and_a_fan_names_its_rings() {
    let tree = tree(labels(8), 1.0);
    let clusters = tree.cut(Cut::Count(2)).unwrap();
    let title = "Height (weighted linkage of standardised Euclidean distances)";
    let words = |scene: &Scene| Vec::from_iter(scene.texts().map(|text| &text.text[..])).join(" ");
    for name in ["Kind", "The kind of feeding that was recorded in the first of the seasons"] {
        let strips = [Annotation { name: name.into(), ..kinds(8) }];
        for orientation in orientations() {
            let scene = draw(&Dendrogram {
                orientation,
                clusters: Some(&clusters),
                strips: &strips,
                axis_title: Some(title),
                ..Dendrogram::new(&tree)
            });
            assert_eq!(scene.notes, []);
            assert!(words(&scene).contains("distances)") && words(&scene).contains("Cluster"));
            assert_eq!(words(&scene).matches(name).count(), 2, "{orientation}");
        }
    }
}

#[test]
fn only_marked_rows_are_labelled_each_on_a_line_from_its_place() {
    let cells = Array2::from_shape_fn((2000, 2), |(row, _)| row as f64);
    let [rows, columns] = [labels(2000), cladix_core::numbered(2)];
    let items = [0, 1000, 1001, 1002, 1999];
    let marked = items.map(|item| rows[item].clone());
    let margin = Margin { marked: &marked, ..Margin::new(&rows) };
    let scene = draw(&Clustermap::new(&cells, margin, Margin::new(&columns)));
    assert_eq!(scene.texts().filter(|text| text.text.starts_with("item")).count(), 5);
    let Shape::Image { area, .. } = scene.shapes[0] else { panic!("the cells come first") };
    for (item, label) in items.iter().zip(&marked) {
        let at = find(&scene, label).at;
        let ([start, _], _) = lines(&scene).find(|([_, end], _)| distance(*end, at) < 2.0).unwrap();
        let slot = (start[1] - area.min[1]) / area.size()[1] * 2000.0;
        assert_eq!(slot as usize, *item);
    }
    let unknown = Margin { marked: &columns, ..margin };
    let error = Clustermap::new(&cells, unknown, Margin::new(&columns)).scene(&Style::default());
    assert_eq!(error.unwrap_err().to_string(), "none of the rows that are shown is labelled \"1\"");
}

#[test]
fn the_footnote_can_be_left_out_but_its_notes_remain() {
    let tree = tree(labels(900), 1.0);
    let figure = Dendrogram { caption: Some("A caption."), ..Dendrogram::new(&tree) };
    for footnote in [true, false] {
        let scene = check(&figure, &Style { footnote, ..Style::default() });
        assert_eq!(scene.texts().any(|text| text.text.starts_with("A caption. One")), footnote);
        assert_eq!(scene.notes.len(), 1);
    }
}
