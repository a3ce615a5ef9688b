//! What a chart holds. What it does in a browser is tested in `browser/`.

use cladix_core::ndarray::Array2;
use cladix_core::{Link, Merges, numbered};
use cladix_render::{Clustermap, Dendrogram, Margin, Orientation, Scatter, Style};
use cladix_tree::{Cut, Tree};
use cladix_web::{Cell, Chart, Interactive, Page};
use serde_json::{Value, json};

const MARKUP: &str = "<b>&\"</script><!--";

fn chart(figure: &dyn Interactive) -> Chart {
    figure.chart(&Style::default()).unwrap()
}

fn plotly(chart: &Chart) -> Value {
    serde_json::from_str(&chart.to_plotly_json()).unwrap()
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
    let data = fragment.split_once("json\">").unwrap().1.split_once("</script>").unwrap().0;
    assert_eq!(serde_json::from_str::<Value>(data).unwrap()["sides"][0]["labels"][0], MARKUP);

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
    let links: Vec<_> = (1..100_001).map(|b| Link { a: 0, b, height: b as f64 }).collect();
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), None).unwrap();
    let (cells, rows, columns) =
        (Array2::<f64>::zeros((4200, 1000)), numbered(4200), numbered(1000));
    let figures: [(&dyn Interactive, _, _); 3] = [
        (&Dendrogram::new(&tree), "2000 clusters", 1_000_000),
        (
            &Clustermap::new(&cells, Margin::new(&rows), Margin::new(&columns)),
            "2.1 rows",
            12_000_000,
        ),
        (&Scatter::new(&[[0.0; 2]; 20_000], ["x", "y"]), "10000 of the 20000", 1_000_000),
    ];
    for (figure, said, most_bytes) in figures {
        let fragment = chart(figure).to_fragment();
        assert!(fragment.rsplit_once("<figcaption>").unwrap().1.contains(said), "{said}");
        assert!(fragment.len() < most_bytes, "{said}");
    }
}
