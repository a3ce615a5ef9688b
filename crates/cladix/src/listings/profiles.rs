//! What sets each cluster apart.

use cladix_io::{Listing, Value};

use crate::{Prepared, Profile};

/// A row for each distinctive column and each mark of each cluster, or just one for each cluster if none
/// has any.
///
/// A category or a word is called as in `sex=female`, and its mean is the share of the items that have
/// it. A `test_value` follows if any cluster has marks, a `name` if the clusters have names, and their
/// `weight` if the rows have weights.
pub fn profiles(prepared: &Prepared, profiles: &[Profile]) -> Listing {
    let has_marks = profiles.iter().any(|profile| !profile.marks.is_empty());
    let has_differences = has_marks || profiles.iter().any(|profile| !profile.contrasts.is_empty());
    let mut header = vec!["cluster", "size", "medoid"];
    if has_differences {
        header.extend(["column", "mean", "overall_mean", "z"]);
    }
    header.extend(has_marks.then_some("test_value"));

    let mut rows = Vec::new();
    let mut of_rows = Vec::new();
    for (cluster, profile) in profiles.iter().enumerate() {
        let medoid = prepared.labels()[profile.medoid].as_str();
        for difference in differences(prepared, profile) {
            let whole = [(cluster + 1).into(), profile.size.into(), medoid.into()];
            rows.push(whole.into_iter().chain(difference).take(header.len()).collect());
            of_rows.push(profile);
        }
    }
    let mut listing = Listing { header: header.into_iter().map(String::from).collect(), rows };
    if profiles.iter().any(|profile| profile.name.is_some()) {
        listing.push_column("name", of_rows.iter().map(|profile| profile.name.clone()));
    }
    if prepared.row_weights().is_some() {
        listing.push_column("weight", of_rows.iter().map(|profile| profile.weight));
    }
    listing
}

/// At least one, which is empty if nothing sets the cluster apart.
fn differences(prepared: &Prepared, profile: &Profile) -> Vec<[Value; 5]> {
    let row = |title: String, figures: [f64; 4]| {
        let [mean, overall, z, test_value] = figures.map(Value::from);
        [title.into(), mean, overall, z, test_value]
    };
    let names = prepared.original().map_or(&[][..], |columns| columns.names);
    let mut rows = Vec::new();
    for found in &profile.contrasts {
        rows.push(row(
            names[found.column].clone(),
            [found.mean, found.overall, found.z, found.test_value],
        ));
    }
    for mark in &profile.marks {
        rows.push(row(mark.title(), [mark.mean, mark.overall, mark.z, mark.test_value]));
    }
    if rows.is_empty() {
        rows.push([const { Value::Empty }; 5]);
    }
    rows
}
