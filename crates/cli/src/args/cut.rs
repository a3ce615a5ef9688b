use std::ops::RangeInclusive;

use cladix::{Analysis, Clusters, Cut, Tree};

use crate::failure::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "Cut")]
#[group(multiple = false)]
pub struct CutArgs {
    /// The number of clusters; auto or a range such as 2..30 takes the best silhouette; gap, the largest gap
    #[arg(short, value_name = "N|auto|A..B|gap", value_parser = count, allow_negative_numbers = true)]
    k: Option<Count>,
    /// Cut at this height
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    height: Option<f64>,
    /// Cut where a merge's inconsistency, at depth 2, is above this
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    inconsistency: Option<f64>,
    /// Cut into clusters of at most N items
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// Cut wherever both parts keep at least N items
    #[arg(long, value_name = "N")]
    min_size: Option<usize>,
}

#[derive(Clone)]
enum Count {
    Auto,
    Among(RangeInclusive<usize>),
    Exactly(usize),
    Gap,
}

impl CutArgs {
    /// Whether any cut was asked for.
    pub fn is_given(&self) -> bool {
        self.k.is_some() || self.fixed().is_some()
    }

    /// The clusters that were asked for, or else the best.
    pub fn clusters(&self, analysis: &Analysis, tree: &Tree) -> Outcome<Clusters> {
        Ok(match self.fixed() {
            Some(cut) => analysis.cut(tree, cut)?,
            None => analysis.best_cut(tree, self.counts(analysis))?,
        })
    }

    /// The clusters, if any cut was asked for.
    pub fn if_given(&self, analysis: &Analysis, tree: &Tree) -> Outcome<Option<Clusters>> {
        self.is_given().then(|| self.clusters(analysis, tree)).transpose()
    }

    /// The one cut that was asked for, or else all that are to be tried.
    pub fn candidates(&self, analysis: &Analysis) -> Vec<Cut> {
        // One count too many is enough to be refused.
        let counts = self.counts(analysis).take(analysis.labels().len() + 1);
        self.fixed().map_or_else(|| counts.map(Cut::Count).collect(), |cut| vec![cut])
    }

    fn counts(&self, analysis: &Analysis) -> RangeInclusive<usize> {
        match &self.k {
            Some(Count::Among(counts)) => counts.clone(),
            _ => analysis.usual_counts(),
        }
    }

    fn fixed(&self) -> Option<Cut> {
        let by_count = match self.k {
            Some(Count::Exactly(count)) => Some(Cut::Count(count)),
            Some(Count::Gap) => Some(Cut::LargestGap),
            _ => None,
        };
        let inconsistency =
            self.inconsistency.map(|threshold| Cut::Inconsistency { threshold, depth: 2 });
        by_count
            .or(self.height.map(Cut::AtHeight))
            .or(inconsistency)
            .or(self.max_size.map(Cut::MaxSize))
            .or(self.min_size.map(Cut::MinSize))
    }
}

fn count(text: &str) -> Result<Count, &'static str> {
    let number = |text: &str| {
        text.parse().map_err(|_| "expected a count, auto, gap, or a range such as 2..30")
    };
    match (text, text.split_once("..")) {
        ("auto", _) => Ok(Count::Auto),
        ("gap", _) => Ok(Count::Gap),
        (_, Some((first, last))) => Some(number(first)?..=number(last)?)
            .filter(|counts| !counts.is_empty())
            .map(Count::Among)
            .ok_or("the range is empty"),
        _ => number(text).map(Count::Exactly),
    }
}
