//! The sections that say what was done.

use cladix_core::Partition;
use cladix_quality::agreement;
use cladix_render::Dendrogram;

use super::subject::Report;
use super::writer::{Writer, Written, as_shown};
use crate::shown::strips_with_categories;
use crate::{figures, listings};

/// Clusters beyond which the summary gives no sizes.
const MOST_SIZES: usize = 12;

pub fn summary(writer: &mut Writer) {
    let Some(score) = writer.evidence.as_ref().map(|scores| &scores[0]) else {
        writer.page.paragraph(&format!("A tree of {} items.", writer.items()));
        return;
    };
    let partition = &score.clusters.partition;
    let mut text = sizes(partition);
    if let Some(width) = score.silhouette() {
        // The bands are those of Kaufman and Rousseeuw (1990).
        let verdict = match as_shown(width) {
            _ if score.standing.real_clusters < 2 => "The cut only splits off outliers",
            0.7.. => "The clusters are well separated",
            0.5.. => "The clusters are reasonably separated",
            0.25.. => "The clusters are only weakly separated",
            _ => "The clusters overlap so much that they may not be real groups",
        };
        text += &format!(
            " {verdict}: their mean silhouette is {width:.2}, where 1 is perfect and 0 is no separation."
        );
    }
    if let Some(truth) = writer.report.truth
        && let Some(index) = agreement(partition, truth)
    {
        text += &format!(
            " Their agreement with \"{}\" is {index:.2} (adjusted Rand index: 1 is perfect and 0 is chance).",
            truth.name
        );
    }
    writer.page.paragraph(&text);
}

fn sizes(partition: &Partition) -> String {
    let items = partition.items();
    let count = partition.count();
    match (partition.sizes(), partition.unassigned()) {
        ([1], 0) => "There is only one item.".into(),
        ([_], 0) => format!("The {items} items are kept in one cluster."),
        ([first @ .., last], 0) if count <= MOST_SIZES => {
            let first = first.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            format!("The {items} items fall into {count} clusters, of {first} and {last} items.")
        }
        (_, 0) => format!("The {items} items fall into {count} clusters."),
        ([], _) => format!("The cut finds no cluster, and leaves all {items} items unassigned."),
        (_, unassigned) => format!(
            "Of the {items} items, {} fall into {}. The cut leaves {unassigned} unassigned: those are \
             grey in the figures, and count in none of the evidence.",
            items - unassigned,
            cladix_core::counted(count, "cluster")
        ),
    }
}

pub fn tree(writer: &mut Writer) -> Written {
    let Report { prepared, tree, clusters, strips, .. } = writer.report;
    let (strips, left_out) = &strips_with_categories(prepared, strips);
    let mut text = "Each leaf is an item.".to_owned();
    let mut hint = "Drag across the tree to zoom, and hover or tap for details.".to_owned();
    if tree.height(tree.root()).is_some() {
        text += " Items that are alike join low down, and unlike ones high up.";
        hint += " To try another cut, type a height";
        if clusters.is_none_or(|clusters| clusters.height.is_some()) {
            hint += " or drag the dashed line";
        }
        hint += "; the other sections keep the first.";
    }
    text.extend(left_out.iter().map(|part| format!(" {part}")));
    writer.page.paragraph(&text).hint(&hint);
    writer.chart(&Dendrogram { clusters, strips, ..figures::dendrogram(prepared, tree) })
}

pub fn further(writer: &mut Writer) -> Written {
    let Report { prepared, clusters, command, .. } = writer.report;
    if let Some(clusters) = clusters {
        let mut csv = Vec::new();
        let assignments = listings::assignments(prepared.labels(), &clusters.partition);
        assignments.write_csv(&mut csv).expect("writing to memory cannot fail");
        writer.page.download("Download the cluster of each item (CSV)", "clusters.csv", &csv);
    }
    let made = format!("Made with cladix {}.", env!("CARGO_PKG_VERSION"));
    match command {
        Some(command) => {
            writer.page.paragraph(&format!("{made} This command makes it again:")).code(command)
        }
        None => writer.page.paragraph(&made),
    };
    Ok(())
}
