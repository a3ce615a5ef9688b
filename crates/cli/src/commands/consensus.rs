use std::ops::Range;
use std::path::PathBuf;

use cladix::core::{counted, named, rounded};
use cladix::render::{Dendrogram, Orientation, Style};
use cladix::{
    Clusters, Consensus, ConsensusSettings, Dataset, Partition, Record, Target, Vary, listings,
};

use crate::args::{CutArgs, Marks, Options, Step, StyleArgs, TreeArgs};
use crate::failure::{Failure, Outcome, refuse_any};
use crate::format::{Format, Format::*, and_pictures};
use crate::messages::{say, say_note};
use crate::output::Outputs;
use crate::session::{Needs, Session, read, set_up};
use crate::{picture, progress, tree_file};

const FORMATS: [Format; 4] = [Newick, Csv, Text, Dot];

/// The consensus tree, or support on the full tree
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix consensus novels/ --iterations 1000 -o consensus.nwk
  cladix consensus genes.csv --transpose --metric correlation --au -o clades.csv
  cladix consensus novels/ --vary bands
  cladix consensus bootstrap.nwk --cutoff 0.7
  cladix consensus big.csv --replicates 0..500 -o part1.json")]
pub struct Args {
    /// Data to resample; or files of trees; or the parts of one run
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The number of replicates [default: 100, or one for each band or setting]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    iterations: Option<usize>,
    /// The share of replicates that a clade needs: 1 is strict, 0 greedy
    #[arg(long, value_name = "SHARE", default_value_t = Target::MAJORITY, allow_negative_numbers = true)]
    cutoff: f64,
    /// Take this share of the columns, without replacement
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true, conflicts_with = "vary")]
    fraction: Option<f64>,
    /// Take them with replacement
    #[arg(long, conflicts_with = "vary")]
    replace: bool,
    /// Instead of resampling, vary bands (of the most frequent words), settings (the listed metrics and methods) or order (of the rows)
    #[arg(long, value_name = "WHAT")]
    vary: Option<Varied>,
    /// Give the full data's tree, with the support for its clades
    #[arg(long, conflicts_with_all = ["cutoff", "au"])]
    support: bool,
    /// Give the full data's tree, with AU p-values from the multiscale bootstrap
    #[arg(long, conflicts_with_all = ["cutoff", "fraction", "vary"])]
    au: bool,
    /// Save only replicates A to B - 1, counted from 0, as JSON to be joined later
    #[arg(long, value_name = "A..B", value_parser = range, conflicts_with_all = ["support", "au", "cutoff", "order", "CutArgs"])]
    replicates: Option<Range<usize>>,
    /// Count given trees as rooted
    #[arg(long, conflicts_with = "unrooted")]
    rooted: bool,
    /// Count given trees as unrooted
    #[arg(long)]
    unrooted: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    figure: TreeArgs,
    #[command(flatten)]
    style: StyleArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Varied {
    Bands,
    Settings,
    Order,
}

named!(Varied { "bands" => Self::Bands, "settings" => Self::Settings, "order" => Self::Order }
    aliases { "mfw" => Self::Bands, "words" => Self::Bands, "methods" => Self::Settings, "metrics" => Self::Settings, "rows" => Self::Order });

pub fn run(mut args: Args) -> Outcome {
    if args.fraction.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
        return Err(Failure::usage("--fraction must be above 0 and at most 1"));
    }
    if args.vary == Some(Varied::Bands) {
        args.options.input.terms.most_frequent.get_or_insert(Vary::TERMS_FOR_BANDS);
    }
    let style = args.style.to_style()?;
    let formats = if args.replicates.is_some() { vec![Json] } else { and_pictures(&FORMATS) };
    let outputs = Outputs::plan(&args.options.output, &formats)?;
    set_up(&args.options)?;
    let set_aside = args.figure.set_aside();
    let datasets = args.paths.iter().map(|path| read(path, &args.options, &set_aside, &outputs));
    let mut datasets = datasets.collect::<Outcome<Vec<_>>>()?;
    if datasets.len() > 1 || datasets[0].data.is_clustered() {
        args.count_given(datasets, &outputs, &style)
    } else {
        args.resample(datasets.remove(0), outputs, &style)
    }
}

impl Args {
    fn count_given(&self, datasets: Vec<Dataset>, outputs: &Outputs, style: &Style) -> Outcome {
        let marks = self.figure.marks(&datasets[0], &self.options.input, style)?;
        let resamples = self.iterations.is_some()
            || self.fraction.is_some()
            || self.replace
            || self.vary.is_some()
            || self.replicates.is_some();
        if resamples || self.support || self.au || self.cut.given().is_some() {
            return Err(Failure::usage(
                "given trees are counted as they are; resampling, --support, --au and a cut need the data",
            ));
        }
        let why = "given trees are counted as they are";
        self.options.settings.refuse(&[Step::Measuring, Step::Linking], why)?;
        let input = &self.options.input;
        refuse_any(&[("--tree", input.tree.is_some()), ("--truth", input.truth.is_some())], why)?;
        let rooted = (self.rooted || self.unrooted).then_some(self.rooted);
        let mut consensus = Consensus::of_datasets(
            datasets,
            rooted,
            self.cutoff,
            &*progress::progress(crate::session::warn),
        )?;
        if let Some(order) = self.options.settings.order {
            consensus = consensus.ordered(order)?;
        }
        say(&consensus.summary);
        for note in &consensus.notes {
            say_note(note);
        }
        self.write(&consensus, None, &marks, outputs, style)
    }

    fn resample(&self, dataset: Dataset, outputs: Outputs, style: &Style) -> Outcome {
        if self.rooted || self.unrooted {
            return Err(Failure::usage(
                "--rooted and --unrooted are for given trees; those made here are rooted",
            ));
        }
        let needs = Needs { lists: self.vary == Some(Varied::Settings), ..Needs::default() };
        let session = Session::with(&self.paths[0], dataset, &self.options, &needs, outputs)?;
        let analysis = &session.analysis;
        let marks = self.figure.marks(analysis.dataset(), &self.options.input, style)?;
        let settings = self.settings(&session)?;
        if let Some(numbers) = &self.replicates {
            if self.iterations.is_some_and(|iterations| iterations < numbers.end) {
                return Err(Failure::usage("--replicates must lie within --iterations"));
            }
            let (part, notes) = Consensus::part(analysis, &settings, numbers.clone())?;
            session.say_notes(&notes);
            return session.write(|_, out| Ok(part.write(out)));
        }
        let consensus = analysis.consensus(&settings)?;
        say(&consensus.summary);
        if let Some(partition) = &settings.clusters {
            say_stability(partition, &consensus.stability);
            session.say_agreement(partition);
        }
        session.say_notes(&consensus.notes);
        self.write(&consensus, settings.clusters, &marks, &session.outputs, style)
    }

    fn settings(&self, session: &Session) -> Outcome<ConsensusSettings> {
        let listed = &self.options.settings;
        let vary = match self.vary {
            None => Vary::columns(self.fraction, self.replace),
            Some(Varied::Order) => Vary::Order,
            Some(Varied::Settings) => Vary::settings(listed.metrics()?, listed.method.clone()),
            Some(Varied::Bands) => Vary::bands(&session.analysis)?,
        };
        let target = match (self.support, self.au) {
            (true, _) => Target::Support,
            (_, true) => Target::Unbiased,
            _ => Target::Consensus(self.cutoff),
        };
        let clusters = match self.cut.given() {
            Some(request) => Some(session.cut(&request)?.partition),
            None => None,
        };
        Ok(ConsensusSettings { vary, iterations: self.iterations, target, clusters })
    }

    fn write(
        &self,
        consensus: &Consensus,
        partition: Option<Partition>,
        marks: &Marks,
        outputs: &Outputs,
        style: &Style,
    ) -> Outcome {
        // They were cut from the full data's tree, so no height of this one gives them.
        let clusters =
            partition.map(|partition| Clusters { partition, height: None, splits_ties: false });
        let partition = clusters.as_ref().map(|clusters| &clusters.partition);
        let caption = consensus.caption();
        let bootstrap_shares = consensus.bootstrap_shares().unwrap_or_default();
        let figure = Dendrogram {
            clusters: clusters.as_ref(),
            caption: self.figure.shows_support().then_some(&caption),
            second_support: &bootstrap_shares,
            cut_can_move: self.support || self.au,
            ..self.figure.dendrogram(&consensus.tree, marks, Orientation::Left)
        };
        picture::write(outputs, &figure, style, |target, out| match target.format {
            Csv => Ok(listings::clades(consensus).write_csv(out)),
            _ => tree_file::write(&consensus.tree, partition, &Record::default(), target, out),
        })
    }
}

fn say_stability(partition: &Partition, stability: &[f64]) {
    for (cluster, &size) in partition.sizes().iter().enumerate() {
        let size = counted(size, "item");
        let stability = rounded(stability[cluster], 3);
        say(&format!("cluster {}, of {size}, has stability {stability}", cluster + 1));
    }
}

fn range(text: &str) -> Result<Range<usize>, &'static str> {
    let parsed =
        text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    parsed
        .filter(|range: &Range<usize>| !range.is_empty())
        .ok_or("expected a range that is not empty, such as 0..500")
}
