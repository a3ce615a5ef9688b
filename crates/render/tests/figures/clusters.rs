//! The names of clusters, and items that are in none.

use cladix_core::Partition;
use cladix_core::ndarray::Array2;
use cladix_render::geometry::Marker;
use cladix_render::{
    Clustermap, Colour, Dendrogram, Figure, Margin, Namer, ProfilePlot, ScatterPlot,
    SilhouettePlot, Style, Tree,
};

use crate::support::{check, draw, find, kinds, labels, swatch};

const POINTS: [[f64; 2]; 5] = [[0.0, 0.0], [1.0, 0.0], [5.0, 4.0], [9.0, 1.0], [7.0, 7.0]];

fn tree() -> Tree {
    Tree::from_newick("(((a:1,b:1):3,(c:2,d:2):2):1,e:5);").unwrap()
}

#[test]
fn every_legend_gives_the_names_of_the_clusters() {
    let tree = tree();
    let partition = Partition::from_numbers([0, 0, 1, 1, 2]);
    let clusters = partition.clone().into();
    let cluster_names = ["cats", "", "oil"].map(String::from).into();
    let style = Style { cluster_names, ..Style::default() };
    let cells = Array2::<f64>::eye(5);
    let columns = labels(5);
    let rows = Margin { clusters: Some(&partition), ..Margin::of_tree(&tree) };
    let figures: [&dyn Figure; 3] = [
        &Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) },
        &Clustermap::new(
            &cells,
            rows,
            Margin { clusters: Some(&partition), ..Margin::new(&columns) },
        ),
        &ScatterPlot { clusters: Some(&partition), ..ScatterPlot::new(&POINTS, ["x", "y"]) },
    ];
    for figure in figures {
        let scene = check(figure, &style);
        assert_eq!(scene.texts().filter(|text| text.text == "1 (n = 2): cats").count(), 1);
        find(&scene, "2 (n = 2)");
        find(&scene, "3 (n = 1): oil");
    }
    let widths = [0.5, 0.7, 0.1, 0.1, 0.0];
    let silhouettes =
        SilhouettePlot { widths: &widths, clusters: &partition, labels: tree.labels() };
    find(&check(&silhouettes, &style), "1 (n = 2), mean 0.60: cats");
    let profiles =
        ProfilePlot { clusters: vec![(2, vec![("x".into(), 1.0)])], measure: "z".into() };
    find(&check(&profiles, &style), "Cluster 1 (n = 2): cats");
}

/// Names a group by the numbers of its items.
#[derive(Debug)]
struct ByMembers;

impl Namer for ByMembers {
    fn names(&self, groups: &Partition) -> Vec<String> {
        groups.members().iter().map(|members| format!("{members:?}")).collect()
    }
}

#[test]
fn a_truncated_tree_names_each_leaf_that_stands_for_several() {
    let tree = tree();
    let figure = Dendrogram { top: Some(3), namer: Some(&ByMembers), ..Dendrogram::new(&tree) };
    let leaves = figure.geometry(&Style::default()).unwrap().leaves;
    assert!(leaves.order.iter().map(|&leaf| &leaves.labels[leaf]).eq([
        "[0, 1] (2)",
        "[2, 3] (2)",
        "e"
    ]));
}

#[test]
fn unassigned_items_are_grey_and_explained() {
    let tree = tree();
    let partition = Partition::from_optional_keys([Some(0), Some(0), None, None, None]);
    let clusters = partition.clone().into();
    let figure = Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) };
    let colours = figure.geometry(&Style::default()).unwrap().skeleton.colours;
    let [first, grey, mixed] = [colours[0], Colour::MUTED, Colour::BRANCH];
    assert_eq!(colours, [first, first, grey, grey, grey, first, grey, mixed, mixed]);
    assert_eq!(swatch(&draw(&figure), "unassigned (n = 3)"), Colour::GUIDE);
    let top = Dendrogram { top: Some(3), ..figure }.geometry(&Style::default()).unwrap();
    assert_eq!(top.skeleton.colours, [grey, first, grey, mixed, mixed]);

    let kinds = kinds(5);
    let points =
        ScatterPlot { clusters: Some(&partition), ..ScatterPlot::new(&POINTS, ["x", "y"]) };
    assert_eq!(points.geometry(&Style::default()).unwrap().layers()[0], [2, 3, 4, 0, 1]);
    let coloured = ScatterPlot { colour_by: Some(&kinds), ..points };
    assert_eq!(
        coloured.geometry(&Style::default()).unwrap().markers[1..3],
        [Marker::Circle, Marker::Cross]
    );
}

#[test]
fn gaps_part_clusters_only_if_each_is_in_one_piece() {
    let tree = tree();
    let breaks = |clusters: [Option<u8>; 5]| {
        let clusters = Partition::from_optional_keys(clusters).into();
        let figure = Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) };
        Vec::from_iter(figure.geometry(&Style::default()).unwrap().leaves.breaks())
    };
    assert_eq!(breaks([None, Some(0), Some(0), None, Some(1)]), [1, 3, 4]);
    assert_eq!(breaks([Some(0), Some(0), Some(1), Some(0), Some(1)]), [0; 0]);
}
