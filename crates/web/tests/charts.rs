//! What a chart holds. What it does in a browser is tested in `browser/`.

use cladix_core::ndarray::Array2;
use cladix_core::{Annotation, Link, Merges, Partition, Values, numbered};
use cladix_render::{
    Clustermap, CondensedPlot, Dendrogram, Figure, Margin, Orientation, Ranking, ScatterPlot,
    SilhouettePlot, Style, Subject, Tanglegram,
};
use cladix_tree::compare::Matched;
use cladix_tree::{Basis, Cut, Stable, Tree};
use cladix_web::{Cell, Chart, Interactive, Note, Page};
use serde_json::{Value, json};

const MARKUP: &str = "<b>&\"</script><!--";

fn chart(figure: &dyn Interactive) -> Chart {
    figure.chart(&Style::default()).unwrap()
}

fn plotly(chart: &Chart) -> Value {
    serde_json::from_str(&chart.to_plotly_json()).unwrap()
}

/// What the script reads.
fn model(chart: &Chart) -> Value {
    let fragment = chart.to_fragment();
    let data = fragment.split_once("json\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}

/// Each leaf in turn joins all those before it.
fn chain(leaves: usize) -> Tree {
    let links: Vec<_> = (1..leaves).map(|b| Link { a: 0, b, height: b as f64 }).collect();
    Tree::from_merges(&Merges::from_links(&links).unwrap(), None).unwrap()
}

#[test]
fn a_page_has_the_order_colours_and_support_of_the_static_figure() {
    let tree = Tree::from_newick("((d:1,b:1)87:2,(a:2,c:2)99.7:1);").unwrap();
    let kinds = ["x", "y", "y", "z"].map(|kind| Some(kind.into()));
    let kinds = Annotation { name: "Kind".into(), values: Values::Categories(kinds.into()) };
    let figure = Dendrogram { colour_by: Some(&kinds), ..Dendrogram::new(&tree) };
    let scene = figure.scene(&Style::default()).unwrap();
    let on_paper = |wanted: &Value| scene.texts().find(|text| *wanted == text.text).unwrap();
    let side = &model(&chart(&figure))["sides"][0];
    let mut last_x = 0.0;
    for item in side["order"].as_array().unwrap() {
        let item = item.as_u64().unwrap() as usize;
        let label = on_paper(&side["labels"][item]);
        assert!(label.at[0] > last_x);
        let colours = &side["labelColours"];
        let code = colours["codes"][item].as_u64().unwrap() as usize;
        assert_eq!(colours["distinct"][code], label.colour.to_string());
        last_x = label.at[0];
    }
    let texts = side["tree"]["texts"].as_object().unwrap();
    assert!(texts.values().map(|text| &on_paper(text).text).eq(["87", "99"]));
}

#[test]
fn a_point_is_labelled_unless_that_would_cover_another() {
    let points = [[0.0, 0.0], [0.1, 0.0], [5.0, 5.0], [10.0, 10.0], [10.0, 10.0]];
    let labels = ["covering", "right", "alone", "twin", "twin"].map(String::from);
    let figure = ScatterPlot { labels: Some(&labels), ..ScatterPlot::new(&points, ["x", "y"]) };
    let layout = &plotly(&chart(&figure))["layout"];
    let shown = layout["annotations"].as_array().unwrap().iter().map(|label| &label["text"]);
    assert!(shown.eq(["right", "alone"]));
}

#[test]
fn a_point_names_its_cluster_or_is_unassigned() {
    let clusters = Partition::from_optional_keys([None, Some(7)]);
    let points = ScatterPlot::new(&[[0.0, 1.0], [2.0, 3.0]], ["x", "y"]);
    let figure = plotly(&chart(&ScatterPlot { clusters: Some(&clusters), ..points }));
    assert_eq!(figure["data"][0]["hovertext"], json!(["Unassigned<br>0, 1", "Cluster 1<br>2, 3"]));
    let style = Style { cluster_names: vec!["<i>cats".into()], ..Style::default() };
    let named = plotly(&ScatterPlot { clusters: Some(&clusters), ..points }.chart(&style).unwrap());
    assert_eq!(named["data"][0]["hovertext"][1], "Cluster 1: &lt;i&gt;cats<br>2, 3");
}

#[test]
fn a_tanglegram_has_the_orders_and_colours_of_its_geometry() {
    let trees =
        ["(((a,b),c),'<i>');", "(('<i>',c),(b,a));"].map(|text| Tree::from_newick(text).unwrap());
    let trees = Matched::new(&trees[0], &trees[1]).unwrap();
    let figure = Tanglegram { titles: [MARKUP, "Right"], ..Tanglegram::new(&trees) };
    let geometry = figure.geometry(&Style::default()).unwrap();
    let chart = chart(&figure);
    for (side, half) in model(&chart)["sides"].as_array().unwrap().iter().zip(&geometry.halves) {
        assert_eq!(side["order"], json!(half.leaves.order));
        assert_eq!(side["facing"]["unshared"].as_array().unwrap().len(), 1);
        let colours = &side["facing"]["lineColours"];
        assert_eq!(colours["codes"], json!([0, 0, 1, 1]));
        assert_eq!(colours["distinct"][0], geometry.colours[0].to_string());
    }
    let figure = plotly(&chart);
    let on = |axis: &'static str| {
        figure["data"].as_array().unwrap().iter().filter(move |trace| trace["xaxis"] == axis)
    };
    assert_eq!(on("x6").next().unwrap()["text"], json!(["&lt;i&gt;", "c", "b", "a"]));
    let grey = on("x7").next().unwrap();
    assert_eq!((&grey["x"][0], &grey["y"][0]), (&json!(0.0), &json!(2.5)));
    assert!(!figure["layout"]["annotations"].to_string().contains("<b>"));
}

#[test]
fn a_branch_of_a_condensed_tree_tells_its_size_and_stability() {
    let tree = Tree::from_newick("(((a:1,b:1):3,(c:0,d:0):4):4,e:8);").unwrap();
    let condensed = Stable::new(2).condense(&tree.merges().unwrap(), &Basis::default()).unwrap();
    let figure = plotly(&chart(&CondensedPlot::new(&condensed)));
    let tips =
        figure["data"].as_array().unwrap().iter().find_map(|trace| trace["hovertext"].as_array());
    let mut tips: Vec<_> = tips.unwrap().iter().map(|tip| tip.as_str().unwrap()).collect();
    tips.sort_unstable();
    assert_eq!(
        tips,
        [
            "Cluster 1<br>Size: 2<br>Density: 0.25 to 1<br>Stability: 1.5",
            "Cluster 2<br>Size: 2<br>Density: 0.25 to infinite<br>Stability: infinite",
            "Not chosen<br>Size: 5<br>Density: 0 to 0.25",
        ]
    );
}

#[test]
fn plotly_json_is_a_whole_figure() {
    let tree = Tree::from_newick("((a:1,a:1):2,'<i>':3);").unwrap();
    let clusters = tree.cut(Cut::Count(2)).unwrap();
    let figure =
        plotly(&chart(&Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) }));
    assert_eq!(figure["layout"]["xaxis"]["ticktext"], json!(["a", "a", "&lt;i&gt;"]));
    let is_stem = |trace: &&Value| trace["line"]["color"] == "#d55e00" && trace["yaxis"] == "y";
    let stem = figure["data"].as_array().unwrap().iter().find(is_stem).unwrap();
    assert_eq!([&stem["x"], &stem["y"]], [&json!([2.5, 2.5, null]), &json!([0.0, 3.0, null])]);
    let fan =
        plotly(&chart(&Dendrogram { orientation: Orientation::Fan, ..Dendrogram::new(&tree) }));
    assert_eq!(fan["layout"]["annotations"].as_array().unwrap().len(), 3);
}

#[test]
fn a_page_folds_what_plotly_json_truncates() {
    let folded = |chart: &Chart| model(chart)["sides"][0]["tree"]["folded"].take();
    let tree = Tree::from_newick("((a:1,b:1):2,c:3);").unwrap();
    let top = chart(&Dendrogram { top: Some(2), ..Dendrogram::new(&tree) });
    assert_eq!(model(&top)["sides"][0]["labels"], json!(["a", "b", "c"]));
    assert_eq!(folded(&top), json!([3]));
    assert_eq!(plotly(&top)["layout"]["xaxis"]["ticktext"], json!(["(2)", "c"]));

    assert_eq!(folded(&chart(&Dendrogram::new(&chain(10_000)))), json!([]));
    // The root is node 20,000, and 39 leaves come off above the fold.
    assert_eq!(folded(&chart(&Dendrogram::new(&chain(10_001)))), json!([20_000 - 39]));
}

#[test]
fn plotly_json_has_its_title_legends_and_linked_panels() {
    let style = Style { title: Some("Birds".into()), ..Style::default() };
    let clusters = Partition::from_optional_keys([Some(1), Some(7)]);
    let points = ScatterPlot::new(&[[0.0, 1.0], [2.0, 3.0]], ["x", "y"]);
    let figure =
        plotly(&ScatterPlot { clusters: Some(&clusters), ..points }.chart(&style).unwrap());
    assert_eq!(figure["layout"]["title"]["text"], "Birds");
    assert_eq!(figure["layout"]["width"], Value::Null, "it takes that of its page");
    assert_eq!(figure["data"][2]["name"], "2 (n = 1)");

    let measures = ["Fit", "Width"].map(|name| (name.into(), vec![0.5, 0.7])).into();
    let ranking = Ranking { candidates: numbered(2), measures, keep_order: false };
    assert_eq!(plotly(&chart(&ranking))["layout"]["yaxis2"]["matches"], "y");
}

#[test]
fn a_large_heatmap_keeps_every_digit_before_the_point() {
    let [rows, columns] = [600, 500].map(numbered);
    for (value, are_exact) in [(999_999.0, false), (16_777_217.0, true), (1e-60, true)] {
        let mut cells = Array2::<f64>::ones((600, 500));
        cells[[0, 0]] = value;
        let figure = Clustermap::new(&cells, Margin::new(&rows), Margin::new(&columns));
        assert_eq!(model(&chart(&figure))["cells"]["areExact"], are_exact, "{value}");
    }
}

#[test]
fn samples_keep_a_cluster_of_one() {
    let clusters = Partition::from_optional_keys((0..20_001).map(|item| Some(item == 20_000)));
    let points = ScatterPlot::new(&[[0.0; 2]; 20_001], ["x", "y"]);
    let labels = &numbered(20_001);
    let figures: [&dyn Interactive; 2] = [
        &ScatterPlot { clusters: Some(&clusters), ..points },
        &SilhouettePlot { widths: &[0.5; 20_001], clusters: &clusters, labels },
    ];
    for figure in figures {
        let tips = plotly(&chart(figure))["data"][0]["hovertext"].to_string();
        assert_eq!(tips.matches("Cluster 2").count(), 1);
    }
}

#[test]
fn a_moved_cut_has_every_colour_of_its_palette() {
    let tree = Tree::from_newick("(a:1,b:1);").unwrap();
    for (palette, count) in [("safe", 41), ("tab10", 10), ("red,blue", 2)] {
        let mut style = Style::default();
        style.palettes.clusters = palette.parse().unwrap();
        let expected = style.palettes.clusters.colours(count);
        let expected = json!(Vec::from_iter(expected.iter().map(ToString::to_string)));
        let fragment = Dendrogram::new(&tree).chart(&style).unwrap().to_fragment();
        assert!(fragment.contains(&format!("\"palette\":{expected}")), "{palette}");
    }
}

#[test]
fn text_cannot_leave_its_element() {
    let tree =
        Tree::from_newick("(a:1,b:1);").unwrap().with_labels(vec![MARKUP.into(); 2]).unwrap();
    let chart = chart(&Dendrogram { caption: Some(MARKUP), ..Dendrogram::new(&tree) });
    let fragment = chart.to_fragment();
    assert_eq!(fragment.matches('<').count(), 6, "three elements");
    assert_eq!(model(&chart)["sides"][0]["labels"][0], MARKUP);

    let mut page = Page::new(MARKUP);
    page.section(MARKUP).paragraph(MARKUP).note(MARKUP).code(MARKUP).facts([(MARKUP, MARKUP)]);
    page.table(&[MARKUP], &[vec![Cell::Text(MARKUP.into())]]).download(MARKUP, MARKUP, b"");
    let html = page.to_html();
    assert!(
        !html.contains(MARKUP) && html.matches("&lt;b&gt;&amp;&quot;&lt;/script").count() == 13
    );
    assert_eq!(html.matches("</script>").count(), 2, "plotly and our own, without MathJax");
}

#[test]
fn large_figures_shrink_and_say_so() {
    let tree = chain(1_000_001);
    let cells = Array2::<f64>::zeros((4200, 1000));
    let [rows, columns] = [4200, 1000].map(numbered);
    let figures: [(&dyn Interactive, _, _); 3] = [
        (&Dendrogram::new(&tree), "40 clusters", 1_000_000),
        (
            &Clustermap::new(&cells, Margin::new(&rows), Margin::new(&columns)),
            "2.1 rows",
            12_000_000,
        ),
        (&ScatterPlot::new(&[[0.0; 2]; 20_000], ["x", "y"]), "10000 of the 20000", 1_000_000),
    ];
    let notes = [
        Note::TopOfTree { leaves: 1_000_001, most: 1_000_000, clusters: 40 },
        Note::Averaged { of: Subject::Rows, count: 2.1 },
        Note::SampledPoints { shown: 10_000, all: 20_000 },
    ];
    for ((figure, said, most_bytes), note) in figures.into_iter().zip(notes) {
        let chart = chart(figure);
        assert_eq!(chart.notes(), [note]);
        let fragment = chart.to_fragment();
        assert!(fragment.rsplit_once("<figcaption>").unwrap().1.contains(said), "{said}");
        assert!(fragment.len() < most_bytes, "{said}");
    }
}
