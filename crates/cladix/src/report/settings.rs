//! The section that lists all that decided the clusters.

use std::ops::RangeInclusive;

use cladix_core::{counted, rounded, some_of};
use cladix_text::Terms;
use cladix_tree::{Cut, Dynamic, Selection};

use super::subject::Report;
use super::writer::{Writer, Written};
use crate::cutting::usual_counts;
use crate::{CutRequest, Data};

pub fn settings(writer: &mut Writer) -> Written {
    let Report { prepared, source, request, .. } = writer.report;
    let record = prepared.record();
    let mut facts = vec![("Input", source.to_owned()), ("Read as", prepared.dataset().describe())];
    if let Data::Terms { terms, .. } = prepared.data() {
        facts.extend(of_texts(terms));
    }
    for (name, value) in record.in_order() {
        facts.push(match name {
            "metric" => ("Distance", format!("{value} (how unlike two items are)")),
            "method" => ("Linkage", format!("{value} (how far apart two groups are)")),
            "scale" => ("Column scaling", value.into()),
            "scale-rows" => ("Row scaling", value.into()),
            "missing" => ("Missing cells", value.into()),
            "transform" => ("Transform", value.replace(',', ", then ")),
            "top-features" => ("Columns kept", format!("the {value} of greatest variance")),
            "column-weights" => ("Column weights", value.replace(',', ", ")),
            "pca" => ("Principal components", components(value, prepared.variance_kept())),
            "row-weights" => ("Row weights", format!("from \"{value}\"")),
            "connect" => ("Neighbours", format!("{value} (only these may merge)")),
            "beta" => ("Beta", value.into()),
            "min-samples" => {
                ("Core size", format!("{value} (the items that a density is taken over)"))
            }
            _ => (name, value.into()),
        });
    }
    facts.extend(prepared.settings().order.as_ref().map(|order| ("Leaf order", order.to_string())));
    facts.extend(request.map(|request| ("Cut", rule(request, writer))));
    if !prepared.data().is_clustered() {
        facts.push(("Seed", format!("{} (for resampling and samples)", prepared.settings().seed)));
    }
    writer.page.facts(facts.iter().map(|(name, value)| (*name, value.as_str())));
    Ok(())
}

fn components(count: &str, variance_kept: Option<f64>) -> String {
    let share = variance_kept.map(|share| format!(", with {:.0}% of the variance", 100.0 * share));
    format!("the first {count}{}", share.unwrap_or_default())
}

/// The unit, the weighting and any segments are part of what was read.
fn of_texts(terms: &Terms) -> [(&'static str, String); 4] {
    let Terms {
        keep_case,
        stop_words,
        stem,
        most_frequent,
        cull,
        vocabulary,
        unit: _,
        segment: _,
        weighting: _,
    } = terms;
    let mut kept = most_frequent.map_or("all".into(), |count| format!("the {count} most frequent"));
    if *cull > 0.0 {
        kept += &format!(" of those in at least {}% of the documents", rounded(100.0 * cull, 4));
    }
    if vocabulary.is_some() {
        kept = "those of a given vocabulary".into();
    }
    let removed = match stop_words.len() {
        0 => "none".into(),
        count => format!("{} ({})", counted(count, "word"), some_of(stop_words.iter())),
    };
    [
        ("Terms kept", kept),
        ("Letter case", if *keep_case { "kept" } else { "ignored" }.into()),
        ("Stop words", removed),
        ("Stemming", stem.map_or("none".into(), |language| language.to_string())),
    ]
}

fn rule(request: &CutRequest, writer: &Writer) -> String {
    let range = |counts: RangeInclusive<usize>| format!("{} to {}", counts.start(), counts.end());
    let counts = match request {
        CutRequest::Exactly(cut) => return given_rule(*cut),
        CutRequest::BestAmong(counts) => range(counts.clone()),
        CutRequest::Counts(counts) => {
            Vec::from_iter(counts.iter().map(usize::to_string)).join(", ")
        }
        CutRequest::Best => range(usual_counts(writer.items())),
    };
    let has_data = !writer.report.prepared.data().is_clustered();
    let measure = if has_data { "the best silhouette" } else { "the largest gap in height" };
    format!("chosen by {measure}, among k = {counts}")
}

fn given_rule(cut: Cut) -> String {
    match cut {
        Cut::Count(count) => format!("into {}, as asked", counted(count, "cluster")),
        Cut::AtHeight(height) => format!("at height {height}"),
        Cut::LargestGap => "in the largest gap between heights".into(),
        Cut::Inconsistency { threshold, depth } => {
            format!("where a merge's inconsistency, at depth {depth}, is above {threshold}")
        }
        Cut::MaxSize(most) => format!("into clusters of at most {}", counted(most, "item")),
        Cut::MinSize(least) => {
            format!("wherever both parts keep at least {}", counted(least, "item"))
        }
        Cut::Stable(stable) => {
            let which = match stable.selection {
                Selection::Leaves => "the densest",
                _ => "the most lasting",
            };
            format!("{which} clusters of at least {}", counted(stable.min_size, "item"))
        }
        Cut::Dynamic(Dynamic { min_size, deep_split, .. }) => format!(
            "dynamic, into clusters of at least {}, with splits of depth {deep_split}",
            counted(min_size, "item")
        ),
        other => format!("{other:?}"),
    }
}
