//! From finished trees to the bytes of a file.

use std::fs::File;

use anyhow::Result;
use cladix::core::memory::Bytes;
use cladix::ndarray::Array2;
use cladix::render::{Clustermap, Dendrogram, Figure, Format, Margin, ScatterPlot, Scene, Style};
use cladix::{Cut, Engine, Measure, Method, Tree};
use cladix_testkit::blobs;

use super::engines::tree_of;

use super::clock::{Timing, report, time};
use super::peers::scratch;
use super::points::automatic;
use crate::tools::{output, python};

/// Lays `figure` out in the default style and encodes it.
fn draw(figure: &dyn Figure, format: Format) -> Result<(Timing, (Scene, Vec<u8>))> {
    time(|| {
        let scene = figure.scene(&Style::default())?;
        let bytes = scene.encode(format)?;
        Ok((scene, bytes))
    })
}

fn trees(table: &Array2<f64>) -> [Tree; 2] {
    [tree_of(table), tree_of(&table.t().as_standard_layout().into_owned())]
}

/// The peers draw as many pixels as we do. SciPy writes every label, however they overlap, so it is
/// timed without any as well.
pub fn beside_python() -> Result<()> {
    let table = blobs(2000, 50, 9);
    let [rows, columns] = trees(&table);
    cladix::io::write_npy(&mut File::create(scratch("input.npy")?)?, table.view().into_dyn())?;
    let tree = Dendrogram::new(&rows);
    let figures: [(_, _, &dyn Figure); 3] = [
        ("dendrogram", "dendrogram, 2000 leaves", &tree),
        ("unlabelled", "the same without labels", &Dendrogram { labels: false, ..tree }),
        (
            "clustermap",
            "clustermap, 2000 × 50",
            &Clustermap::new(&table, Margin::of_tree(&rows), Margin::of_tree(&columns)),
        ),
    ];
    for (job, work, figure) in figures {
        let (timing, (scene, _)) = draw(figure, Format::Png)?;
        let size = [scene.size[0] / 72.0, scene.size[1] / 72.0, scene.dpi]
            .map(|number| number.to_string());
        let peer = serde_json::from_str(&output(
            python("figures.py")?.arg(job).arg(scratch("")?).args(size),
        )?)?;
        report(&format!("F1 {work}, PNG"), &timing, [&peer]);
    }
    Ok(())
}

/// Figures that no peer draws in reasonable time, with the size of each file.
pub fn large() -> Result<()> {
    let (table, plane) = (blobs(20_000, 500, 9), blobs(1_000_000, 2, 9));
    let [rows, columns] = trees(&table);
    let tree = Tree::from_merges(
        &automatic(&plane, Measure::Euclidean, Method::Ward, Engine::Auto)?.1,
        None,
    )?;
    let clusters = tree.cut(Cut::Count(20))?;
    let points: Vec<_> = plane.rows().into_iter().map(|row| [row[0], row[1]]).collect();
    let figures: [(_, &dyn Figure); 3] = [
        (
            "clustermap, 20000 × 500",
            &Clustermap::new(&table, Margin::of_tree(&rows), Margin::of_tree(&columns)),
        ),
        (
            "dendrogram, 1000000 leaves",
            &Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) },
        ),
        (
            "scatter, 1000000 points",
            &ScatterPlot {
                clusters: Some(&clusters.partition),
                ..ScatterPlot::new(&points, ["x", "y"])
            },
        ),
    ];
    for (work, figure) in figures {
        for format in [Format::Png, Format::Svg, Format::Pdf] {
            let (timing, (_, bytes)) = draw(figure, format)?;
            report(&format!("F2 {work}, {format} of {}", Bytes(bytes.len() as u128)), &timing, []);
        }
    }
    Ok(())
}
