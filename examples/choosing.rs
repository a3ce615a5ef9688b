//! Which method suits the arrest rates of the US states, and how many clusters are there?

use cladix::io::Value;
use cladix::{Analysis, Cut, Dataset, Input, Scaling, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let states = Dataset::read("examples/data/USArrests.csv".as_ref(), &Input::default())?;
    let analysis = Analysis::new(states, Settings { scale: Scaling::Z, ..Settings::default() })?;
    let cuts: Vec<_> = analysis.usual_counts().map(Cut::Count).collect();
    for tried in analysis.compare(&[], &[], &cuts)? {
        let sizes = tried.score.clusters.partition.sizes();
        let [faithful, silhouette] =
            [tried.cophenetic, tried.score.silhouette()].map(|index| Value::from(index).shown());
        println!(
            "{:<9} cophenetic {faithful}, silhouette {silhouette}, sizes {sizes:?}",
            tried.method
        );
    }
    Ok(())
}
