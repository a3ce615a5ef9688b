use cladix::{Cut, CutRequest};

#[derive(clap::Args)]
#[command(next_help_heading = "Cut")]
#[group(multiple = false)]
pub struct CutArgs {
    /// The number of clusters; auto or a range such as 2..30 takes the best silhouette; gap, the largest gap
    #[arg(short, value_name = "N|auto|A..B|gap", value_parser = count, allow_negative_numbers = true)]
    k: Option<CutRequest>,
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

impl CutArgs {
    /// The cut that was asked for, if any was.
    pub fn given(&self) -> Option<CutRequest> {
        let fixed = (self.height.map(Cut::AtHeight))
            .or(self.max_size.map(Cut::MaxSize))
            .or(self.min_size.map(Cut::MinSize));
        (self.k.clone())
            .or(self.inconsistency.map(CutRequest::inconsistency))
            .or(fixed.map(CutRequest::from))
    }

    /// The cut that was asked for, or else the usual one.
    pub fn request(&self) -> CutRequest {
        self.given().unwrap_or_default()
    }
}

fn count(text: &str) -> Result<CutRequest, &'static str> {
    let number = |text: &str| {
        text.parse().map_err(|_| "expected a count, auto, gap, or a range such as 2..30")
    };
    match (text, text.split_once("..")) {
        ("auto", _) => Ok(CutRequest::Best),
        ("gap", _) => Ok(Cut::LargestGap.into()),
        (_, Some((first, last))) => match number(first)?..=number(last)? {
            counts if counts.is_empty() => Err("the range is empty"),
            counts => Ok(CutRequest::BestAmong(counts)),
        },
        _ => Ok(Cut::Count(number(text)?).into()),
    }
}
