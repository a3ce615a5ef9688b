//! Single linkage of six birds, merge by merge.

use cladix::{Analysis, Dataset, Input, Method, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let birds = Dataset::read("examples/data/birds.csv".as_ref(), &Input::default())?;
    let analysis =
        Analysis::new(birds, Settings { method: Some(Method::Single), ..Settings::default() })?;
    for step in analysis.steps()? {
        let Some((a, b)) = step.next else { break };
        let [first, second] = [a, b].map(|at| {
            Vec::from_iter(step.clusters[at].iter().map(|&bird| &analysis.labels()[bird]))
        });
        println!(
            "{:.3}\n{first:?} and {second:?} merge at {:.3}\n",
            step.distances,
            step.distances[[a, b]]
        );
    }
    Ok(())
}
