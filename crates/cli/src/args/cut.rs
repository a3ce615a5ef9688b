use cladix::extraction::{Dynamic, Selection, Stable};
use cladix::{Cut, CutRequest};

/// The group of the options that each ask for a cut. Only one of them may be given.
const CUTS: &str = "CutArgs";
/// clap waives a required option beside one that excludes it, so a cut's own options exclude these.
const PLAIN_CUTS: [&str; 5] = ["k", "height", "inconsistency", "max_size", "min_size"];

#[derive(clap::Args)]
#[command(next_help_heading = "Cut")]
#[group(skip)]
pub struct CutArgs {
    /// The number of clusters; auto, a range such as 2..30 or a list such as 3,4,8 takes the best silhouette, but cut writes all of a list; gap, the largest gap
    #[arg(short, group = CUTS, value_name = "N|auto|A..B|A,B|gap", value_parser = count, allow_negative_numbers = true)]
    k: Option<CutRequest>,
    /// Cut at this height
    #[arg(long, group = CUTS, value_name = "H", allow_negative_numbers = true)]
    height: Option<f64>,
    /// Cut where a merge's inconsistency, at depth 2, is above this
    #[arg(long, group = CUTS, value_name = "T", allow_negative_numbers = true)]
    inconsistency: Option<f64>,
    /// Cut into clusters of at most N items
    #[arg(long, group = CUTS, value_name = "N")]
    max_size: Option<usize>,
    /// Cut wherever both parts keep at least N items
    #[arg(long, group = CUTS, value_name = "N")]
    min_size: Option<usize>,
    /// Take the most lasting clusters of at least N items, as HDBSCAN does; the rest are in cluster 0
    #[arg(long, group = CUTS, value_name = "N")]
    stable: Option<usize>,
    /// Which groups --stable takes: eom, the most lasting; leaf, those that never split [default: eom]
    #[arg(long, value_name = "eom|leaf", requires = "stable", hide_short_help = true)]
    #[arg(conflicts_with_all = PLAIN_CUTS, conflicts_with = "dynamic")]
    selection: Option<Selection>,
    /// Take tight branches of at least N items, by the dynamic tree cut; the rest are in cluster 0
    #[arg(long, group = CUTS, value_name = "N")]
    dynamic: Option<usize>,
    /// How readily --dynamic splits [default: 1]
    #[arg(long, value_name = "0..4", requires = "dynamic", hide_short_help = true)]
    #[arg(conflicts_with_all = PLAIN_CUTS, conflicts_with = "stable")]
    deep_split: Option<u8>,
}

impl CutArgs {
    /// The cut that was asked for, if any was.
    pub fn given(&self) -> Option<CutRequest> {
        let fixed = (self.height.map(Cut::AtHeight))
            .or(self.max_size.map(Cut::MaxSize))
            .or(self.min_size.map(Cut::MinSize))
            .or(self.stable.map(|least| self.stable_cut(least)))
            .or(self.dynamic.map(|least| self.dynamic_cut(least)));
        (self.k.clone())
            .or(self.inconsistency.map(CutRequest::inconsistency))
            .or(fixed.map(CutRequest::from))
    }

    /// The cut that was asked for, or else the usual one.
    pub fn request(&self) -> CutRequest {
        self.given().unwrap_or_default()
    }

    fn stable_cut(&self, least: usize) -> Cut {
        Cut::Stable(Stable { selection: self.selection.unwrap_or_default(), ..Stable::new(least) })
    }

    fn dynamic_cut(&self, least: usize) -> Cut {
        let usual = Dynamic::new(least);
        Cut::Dynamic(Dynamic { deep_split: self.deep_split.unwrap_or(usual.deep_split), ..usual })
    }
}

fn count(text: &str) -> Result<CutRequest, &'static str> {
    let number = |text: &str| {
        text.trim().parse().map_err(
            |_| "expected a count, auto, gap, a range such as 2..30, or a list such as 3,4,8",
        )
    };
    match (text, text.split_once("..")) {
        ("auto", _) => Ok(CutRequest::Best),
        ("gap", _) => Ok(Cut::LargestGap.into()),
        _ if text.contains(',') => {
            let counts: Vec<usize> = text.split(',').map(number).collect::<Result<_, _>>()?;
            let repeats = (0..counts.len()).any(|at| counts[..at].contains(&counts[at]));
            if repeats { Err("the list has a count twice") } else { Ok(CutRequest::Counts(counts)) }
        }
        (_, Some((first, last))) => match number(first)?..=number(last)? {
            counts if counts.is_empty() => Err("the range is empty"),
            counts => Ok(CutRequest::BestAmong(counts)),
        },
        _ => Ok(Cut::Count(number(text)?).into()),
    }
}
