//! Questions to a tree.

use anyhow::{Context, Result, ensure};
use cladix::core::{Link, Silent};
use cladix::ndarray::Array2;
use cladix::tree::{Order, Saved};
use cladix::{Cut, Distances, Measure, Merges, Partition, Tree};
use cladix_testkit::{Random, blobs};

use super::engines::tree_of;

use super::clock::{report, shape, time, time_prepared};
use super::peers::{self, check_and_report};

pub fn optimal_order() -> Result<()> {
    optimal_order_of("T1", &blobs(2000, 16, 11))
}

pub fn optimal_order_of(row: &str, points: &Array2<f64>) -> Result<()> {
    let (tree, distances) =
        (tree_of(points), cladix::metrics::pdist(points.view(), Measure::Euclidean)?);
    let (timing, ours) =
        time(|| Ok(tree.clone().optimally_ordered(&distances, &Silent)?.layout().order))?;
    let peers = peers::run(&["leaf_order"], Some(points))?;
    let theirs: Vec<_> = peers[0].result()?.into_iter().map(|item| item as usize).collect();
    // SciPy often misses the optimum, so ours need only be no longer.
    let length =
        |order: &[usize]| order.windows(2).map(|two| distances.pair(two[0], two[1])).sum::<f64>();
    ensure!(length(&ours) <= length(&theirs) * (1.0 + 1e-12), "SciPy found a shorter order");
    report(
        &format!("{row} optimal leaf order, n = {}", points.nrows()),
        &timing,
        peers::timings(&peers),
    );
    Ok(())
}

/// Both sides start from a linkage matrix.
pub fn cut_of(row: &str, points: &Array2<f64>) -> Result<()> {
    let merges = tree_of(points).merges()?;
    let (timing, ours) = time(|| Ok(Cut::Count(7).of(&merges)?.partition))?;
    let peers = peers::run(&["cut", "7"], Some(points))?;
    let theirs = peers[0].result()?.into_iter().map(|cluster| cluster as usize);
    ensure!(ours == Partition::from_keys(theirs), "SciPy's cut differs");
    report(&format!("{row} cut, n = {}", points.nrows()), &timing, peers::timings(&peers));
    Ok(())
}

pub fn indices() -> Result<()> {
    indices_of("T2", &blobs(10_000, 16, 12))
}

/// Our times include computing the distances, which SciPy is given.
pub fn indices_of(row: &str, points: &Array2<f64>) -> Result<()> {
    let (tree, distances) = (tree_of(points), || Measure::Euclidean.over(points.view()));
    let (timing, ours) = time(|| tree.cophenetic_correlation(&distances()?)?.context("undefined"))?;
    check_and_report(
        &format!("{row} cophenetic correlation, {}", shape(points)),
        (&timing, &[ours]),
        &peers::run(&["cophenetic"], Some(points))?,
        1e-9,
    )?;
    let count = 20.min(points.nrows() / 2);
    let partition = tree.cut(Cut::Count(count))?.partition;
    let (timing, ours) =
        time(|| cladix::quality::silhouette(&distances()?, &partition)?.context("undefined"))?;
    check_and_report(
        &format!("{row} silhouette, {}", shape(points)),
        (&timing, &[ours.mean]),
        &peers::run(&["silhouette", &count.to_string()], Some(points))?,
        1e-9,
    )
}

pub fn large() -> Result<()> {
    for items in [100_000, 1_000_000] {
        let mut random = Random::new(13);
        let mut clusters: Vec<_> = (0..items).collect();
        let links = (1..items).map(|step| {
            let b = clusters.swap_remove(random.below(clusters.len()));
            Link {
                a: clusters[random.below(clusters.len())],
                b,
                height: step as f64 + random.uniform(),
            }
        });
        let tree = Tree::from_merges(&Merges::from_links(&links.collect::<Vec<_>>())?, None)?;
        let list: Vec<_> = (0..items).collect();
        let order = |order| {
            Ok::<_, anyhow::Error>(
                time_prepared("", || Ok(tree.clone()), |tree| Ok(tree.ordered(order)?))?.0,
            )
        };
        let (saving, json) = time(|| {
            let mut json = Vec::new();
            Saved::write(&tree, &Default::default(), &mut json)?;
            Ok(String::from_utf8(json)?)
        })?;
        let (writing, newick) = time(|| Ok(tree.to_newick()))?;
        for (work, timing) in [
            ("cut", time(|| Ok(tree.cut(Cut::Count(20))?))?.0),
            ("order by distance", order(Order::Distance)?),
            ("order like a list", order(Order::Like(&list))?),
            ("save", saving),
            ("read back", time(|| Ok(Saved::read(&json)?))?.0),
            ("write Newick", writing),
            ("read Newick", time(|| Ok(Tree::from_newick(&newick)?))?.0),
        ] {
            report(&format!("T3 {work}, n = {items}"), &timing, []);
        }
    }
    Ok(())
}

pub fn components() -> Result<()> {
    components_of("T4", &blobs(20_000, 500, 14))?;
    components_of("T4", &blobs(200, 30_000, 14))
}

pub fn components_of(row: &str, points: &Array2<f64>) -> Result<()> {
    let cells = points.clone().into();
    let (timing, ours) = time(|| Ok(cladix::ordination::pca(&cells)?))?;
    let work = format!("{row} principal components, {}", shape(points));
    // On a wide table scikit-learn approximates.
    check_and_report(
        &work,
        (&timing, &ours.shares),
        &peers::run(&["components"], Some(points))?,
        1e-2,
    )
}
