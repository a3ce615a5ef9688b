//! Trees of some of a table's rows, and of the slices of a heatmap.

use cladix_core::{Annotation, Condensed, Values};
use cladix_metrics::Measure;
use cladix_prepare::Missing;
use cladix_tree::{Builder, Node, NodeId, Tree};

use crate::building::Building;
use crate::shown::picked;
use crate::{Analysis, Cause, Data, Error, Prepared, Settings};

/// The analysis of just these `rows` of a table, which are as far apart as they are in the whole.
pub fn analysis_of(prepared: &Prepared, rows: &[usize]) -> Result<Analysis, Error> {
    let table = prepared.table().ok_or(Cause::NoCellsToShow)?;
    let whole = prepared.settings();
    let mut settings = Settings {
        missing: whole.missing.filter(|&missing| missing == Missing::Pairwise),
        building: Building::for_rows(prepared, rows),
        ..whole.for_prepared_cells()
    };
    let mut weights = prepared.weights().of_rows(rows);
    // Such a metric would fit itself to these rows.
    let data = if whole.measure().is_some_and(Measure::needs_all_rows) {
        settings.metric = None;
        settings.missing = None;
        weights.columns = None;
        let labels = picked(prepared.labels(), rows);
        let matrix = Condensed::of(&*prepared.distances()?.subset(rows)?);
        Data::Distances {
            matrix: matrix.map_err(|error| Error::by_label(error.into(), labels.clone()))?,
            labels,
        }
    } else {
        Data::Table {
            table: table.select_rows(rows),
            categories: prepared.data().categories().into(),
        }
    };
    let part = Prepared::with_weights(data.into(), settings, weights)?;
    Ok(part.with_progress(prepared.progress().clone()).into())
}

/// The items that have each value of `annotation`: by size or alphabet, and then those that have none.
pub fn slices(annotation: &Annotation) -> Vec<Vec<usize>> {
    let texts = annotation.texts();
    let number = |item: usize| match (&annotation.values, &texts[item]) {
        (_, None) => f64::INFINITY,
        (Values::Numbers(numbers), _) => numbers[item],
        (_, Some(text)) => text.parse().unwrap_or(f64::MAX),
    };
    let mut items: Vec<_> = (0..texts.len()).collect();
    items.sort_by(|&a, &b| number(a).total_cmp(&number(b)).then_with(|| texts[a].cmp(&texts[b])));
    items.chunk_by(|&a, &b| texts[a] == texts[b]).map(Vec::from).collect()
}

/// One tree of items with these `labels`, whose root holds the tree that `cluster` gives each of the
/// `slices`, and is as high as the highest.
pub fn forest(
    labels: &[String],
    slices: &[Vec<usize>],
    mut cluster: impl FnMut(&[usize]) -> Result<Tree, Error>,
) -> Result<Tree, Error> {
    let mut builder = Builder::new(labels.into());
    let mut tops = Vec::new();
    let mut highest = 0f64;
    for slice in slices {
        let mut nodes: Vec<_> = slice.iter().copied().map(NodeId::new).collect();
        if slice.len() > 1 {
            let tree = cluster(slice)?;
            for node in tree.inner_nodes() {
                let children = tree.children(node).map(|child| (nodes[child.index()], None));
                nodes.push(builder.join(children, tree.node(node).clone())?);
                highest = highest.max(tree.height(node).unwrap_or(0.0));
            }
        }
        tops.extend(nodes.last().map(|&top| (top, None)));
    }
    builder.join(tops, Node { height: Some(highest), ..Node::default() })?;
    Ok(builder.finish()?)
}

/// A tree that only sets the items in the order of their `slices`.
pub fn in_order(labels: &[String], slices: &[Vec<usize>]) -> Result<Tree, Error> {
    let mut builder = Builder::new(labels.into());
    builder
        .join(slices.concat().into_iter().map(|item| (NodeId::new(item), None)), Node::default())?;
    Ok(builder.finish()?)
}
