//! The dynamic cut, against R and against a plain version.

use std::ops::ControlFlow;

use cladix_core::{Condensed, Distances};
use cladix_testkit::peers::{self, entries, matrix, numbers, stored};
use cladix_testkit::{
    assert_fails, average_linkage, blobs, euclidean, on_threads, skewed, strategy,
};
use cladix_tree::{Basis, Cut, Dynamic, Error, Merges, Partition};
use ndarray::Axis;
use proptest::prelude::*;

use crate::{chain, repeated, tree_of};

fn cut(
    merges: &Merges,
    distances: &Condensed<f64>,
    settings: Dynamic,
    basis: Basis,
) -> Result<Partition, Error> {
    let basis = Basis { distances: Some(distances), ..basis };
    Ok(tree_of(merges).cutter().cut_with(Cut::Dynamic(settings), &basis)?.partition)
}

/// A branch of the plain version. It has `loose` items until it has clusters.
#[derive(Clone, Default)]
struct Branch {
    loose: Vec<usize>,
    first_merge: Option<usize>,
    clusters: Vec<Vec<usize>>,
    size: usize,
}

struct Plain<'a> {
    distances: &'a Condensed<f64>,
    min_size: usize,
    bottom: f64,
    top: f64,
    widest_share: f64,
    /// For each item, the slight branch that it goes with, and the clusters that it may go to.
    companies: Vec<Option<usize>>,
    choices: Vec<Vec<Vec<usize>>>,
}

impl Plain<'_> {
    fn mean(&self, from: &[usize], to: &[usize]) -> f64 {
        let pairs = from.iter().flat_map(|&a| to.iter().map(move |&b| (a, b)));
        let all =
            Vec::from_iter(pairs.filter(|(a, b)| a != b).map(|(a, b)| self.distances.pair(a, b)));
        all.iter().sum::<f64>() / all.len().max(1) as f64
    }

    fn is_distinct(&self, branch: &Branch, height: f64) -> bool {
        let base = self.min_size as f64 / 2.0 + 1.0;
        let size = (base + (branch.size as f64 - base).max(0.0).sqrt()) as usize;
        let core = &branch.loose[..size.min(branch.size)];
        let scatter = self.mean(core, core);
        let range = self.top - self.bottom;
        scatter < self.bottom + self.widest_share * range
            && height - scatter > (1.0 - self.widest_share) * 0.75 * range
    }

    /// The clusters that `branch` holds or is, if it joins another at `height`.
    fn clusters(&self, branch: &Branch, height: f64) -> Vec<Vec<usize>> {
        let may_be_one = branch.loose.len() >= self.min_size && height >= self.bottom;
        match may_be_one && self.is_distinct(branch, height) {
            true => vec![branch.loose.clone()],
            false => branch.clusters.clone(),
        }
    }

    fn join(&mut self, mut parts: [Branch; 2], row: usize, height: f64) -> Branch {
        parts.sort_by_key(|part| part.size);
        if parts[1].size == 1 {
            parts.reverse();
        }
        let size = parts[0].size + parts[1].size;
        let clusters = parts.each_ref().map(|part| self.clusters(part, height));
        let Some(poor) = clusters.iter().position(Vec::is_empty) else {
            return Branch { clusters: clusters.concat(), size, ..Branch::default() };
        };
        let mut host = Branch { size, ..parts[1 - poor].clone() };
        for &item in &parts[poor].loose {
            if self.is_distinct(&parts[poor], height) {
                self.companies[item] = self.companies[item].max(parts[poor].first_merge);
            }
            self.choices[item] = host.clusters.clone();
        }
        if host.clusters.is_empty() {
            host.loose.extend(&parts[poor].loose);
        }
        host.first_merge.get_or_insert(row);
        host
    }

    /// The cluster that a stray `item` goes to.
    fn nearest(&self, item: usize) -> Option<&Vec<usize>> {
        let goes_along = |&other: &usize| {
            other == item
                || self.companies[item].is_some_and(|own| self.companies[other] == Some(own))
        };
        let company = Vec::from_iter((0..self.companies.len()).filter(goes_along));
        let apart = |cluster: &Vec<usize>| self.mean(&company, cluster);
        let nearest = self.choices[item].iter().min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let reach =
            nearest.iter().map(|&member| self.mean(&[member], nearest)).fold(self.top, f64::max);
        (apart(nearest) < reach).then_some(nearest)
    }
}

fn plain(merges: &Merges, distances: &Condensed<f64>, settings: Dynamic) -> Partition {
    let items = merges.items();
    let bottom =
        merges[(0.05 * merges.len() as f64).round_ties_even().max(1.0) as usize - 1].height;
    let top = 0.99 * (merges[items - 2].height - bottom) + bottom;
    let mut plain = Plain {
        distances,
        min_size: settings.min_size,
        bottom,
        top,
        widest_share: [0.64, 0.73, 0.82, 0.91, 0.95][usize::from(settings.deep_split)],
        companies: vec![None; items],
        choices: vec![Vec::new(); items],
    };
    let leaf = |item| Branch { loose: vec![item], size: 1, ..Branch::default() };
    let mut branches = Vec::from_iter((0..items).map(leaf));
    for (row, merge) in merges.iter().enumerate().take_while(|(_, merge)| merge.height <= top) {
        let parts = [merge.left, merge.right].map(|node| std::mem::take(&mut branches[node]));
        branches.push(plain.join(parts, row, merge.height));
    }
    let clusters = Vec::from_iter(branches.iter().flat_map(|branch| plain.clusters(branch, top)));
    let cluster_of = |item| {
        clusters.iter().find(|cluster| cluster.contains(&item)).or_else(|| plain.nearest(item))
    };
    Partition::from_optional_keys((0..items).map(cluster_of))
}

fn any_settings() -> impl Strategy<Value = Dynamic> {
    (2..9usize, 0..=4u8).prop_map(|(min_size, deep_split)| Dynamic { min_size, deep_split })
}

proptest! {
    #![proptest_config(cladix_testkit::seeded(200))]

    /// The distances of the second stage may be others than those that made the tree.
    #[test]
    fn the_clusters_are_the_plain_versions(
        rows in strategy::points(2..80, 1..4),
        stretch in prop_oneof![Just(1.0), 1.0..4.0],
        settings in any_settings(),
    ) {
        let merges = average_linkage(&euclidean(&rows));
        let distances = euclidean(&(rows * stretch));
        prop_assert_eq!(cut(&merges, &distances, settings, Basis::default())?, plain(&merges, &distances, settings));
    }

    #[test]
    fn weights_count_as_repeated_items(
        rows in strategy::points(2..50, 1..4),
        copies in prop::collection::vec(prop_oneof![3 => Just(1), 1 => 2..6usize], 50),
        settings in any_settings(),
    ) {
        let items = rows.nrows();
        let merges = average_linkage(&euclidean(&rows));
        let weights = Vec::from_iter(copies[..items].iter().map(|&count| count as f64));
        let basis = Basis { weights: Some(&weights), ..Basis::default() };
        let (longer, originals) = repeated(&merges, &copies);
        let expected = plain(&longer, &euclidean(&rows.select(Axis(0), &originals)), settings);
        prop_assert_eq!(cut(&merges, &euclidean(&rows), settings, basis)?, expected.select(&Vec::from_iter(0..items)));
    }
}

#[test]
fn the_clusters_are_those_of_r_on_real_data_at_every_depth() {
    for (name, case) in entries(&stored("dynamic_r")) {
        let merges = peers::merges(&case["tree"]);
        let distances = euclidean(&matrix(&case["rows"]));
        for stored in case["cuts"].as_array().unwrap() {
            let number = |key: &str| stored[key].as_u64().unwrap();
            let settings = Dynamic {
                min_size: number("min_size") as usize,
                deep_split: number("deep_split") as u8,
            };
            let labels = numbers(&stored["labels"]).into_iter();
            let expected = labels.map(|label| (label > 0.0).then_some(label as usize));
            let found = cut(&merges, &distances, settings, Basis::default()).unwrap();
            assert_eq!(found, Partition::from_optional_keys(expected), "{name}: {settings:?}");
        }
    }
}

#[test]
fn many_blocks_give_the_plain_clusters_on_any_threads() {
    let distances = euclidean(&skewed(900, 6, 1));
    let merges = average_linkage(&distances);
    let settings = Dynamic { min_size: 30, deep_split: 3 };
    let expected = plain(&merges, &distances, settings);
    assert!(expected.count() > 2);
    for threads in [1, 3] {
        let found = on_threads(threads, || cut(&merges, &distances, settings, Basis::default()));
        assert_eq!(found.unwrap(), expected);
    }
}

#[test]
fn what_cannot_be_cut_is_refused() {
    assert_fails(chain(3).cut(Cut::Dynamic(Dynamic::new(2))), &["distances"]);
    assert_fails(Cut::Dynamic(Dynamic::new(1)).check(9), &["2 or more"]);
    assert_fails(Cut::Dynamic(Dynamic { min_size: 2, deep_split: 5 }).check(9), &["0 to 4"]);
    let distances = euclidean(&blobs(50, 2, 1));
    let stopping = Basis { progress: &|_, _| ControlFlow::Break(()), ..Basis::default() };
    assert_fails(
        cut(&average_linkage(&distances), &distances, Dynamic::new(2), stopping),
        &["stopped"],
    );
}
