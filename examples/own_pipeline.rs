//! A metric and a linker of one's own, from a file to clusters, their support and a figure.

use cladix::core::{Link, UnionFind};
use cladix::linkage::{self, Linker};
use cladix::render::{Dendrogram, Figure, Style};
use cladix::{
    Analysis, ConsensusSettings, CutRequest, Distances, Input, Merges, OwnLinker, OwnMetric,
    Scaling, Settings, Target,
};

/// The metric: the Lorentzian distance, in which no one column can count for much.
fn lorentzian(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs().ln_1p()).sum()
}

/// The linker: single linkage by Kruskal's algorithm.
struct Kruskal;

impl Linker<f64> for Kruskal {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, linkage::Error> {
        let mut links = Vec::new();
        for a in 0..distances.items() {
            links.extend((0..a).map(|b| Link { a, b, height: distances.pair(a, b) }));
        }
        links.sort_by(|x, y| x.height.total_cmp(&y.height));
        let mut clusters = UnionFind::new(distances.items());
        links.retain(|link| clusters.join(link.a, link.b).is_some());
        Ok(Merges::from_links(&links)?)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = Settings {
        scale: Scaling::Z,
        metric: Some(OwnMetric::new("lorentzian", lorentzian).into()),
        linker: Some(OwnLinker::new("kruskal", Kruskal)),
        ..Settings::default()
    };
    let cars = Analysis::read("examples/data/mtcars.csv".as_ref(), &Input::default(), settings)?;
    let cutting = cars.cut(&CutRequest::Best)?;
    for note in &cutting.notes {
        println!("{note}");
    }
    let support = ConsensusSettings { target: Target::Support, ..ConsensusSettings::default() };
    let supported = cars.consensus(&support)?;
    let axis_title = cars.record().height_title();
    let figure = Dendrogram {
        clusters: Some(&cutting.clusters),
        axis_title: axis_title.as_deref(),
        ..Dendrogram::new(&supported.tree)
    };
    let path = std::env::temp_dir().join("own_pipeline.svg");
    figure.scene(&Style::default())?.save(&path)?;
    println!("{}, drawn in {}", supported.summary, path.display());
    Ok(())
}
