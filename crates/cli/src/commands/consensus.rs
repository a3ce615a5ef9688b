use std::ops::Range;
use std::path::PathBuf;

use cladix::consensus::Part;
use cladix::core::{counted, named, rounded};
use cladix::io::Matrix;
use cladix::render::{Clustermap, Dendrogram, Margin, Orientation, Style};
use cladix::{
    Clusters, Consensus, ConsensusSettings, Cut, CutRequest, Dataset, Partition, Record, Target,
    Vary, figures, listings,
};

use crate::args::{CellArgs, CutArgs, Marks, Options, Step, StyleArgs, TreeArgs};
use crate::failure::{Failure, Outcome, refuse_any};
use crate::format::{Format, Format::*, and_pictures};
use crate::messages::{say, say_note};
use crate::output::Outputs;
use crate::session::{Needs, Session, read, set_up};
use crate::{host, picture, progress, tree_file};

const FORMATS: [Format; 4] = [Newick, Csv, Text, Dot];
const SHARE_FORMATS: [Format; 2] = [Csv, Newick];

/// The consensus tree, support on the full tree, or how often items are together
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix consensus novels/ --iterations 1000 -o consensus.nwk
  cladix consensus genes.csv --transpose --metric correlation --au -o clades.csv
  cladix consensus novels/ --vary bands
  cladix consensus novels/ -k 3 --together -o together.png
  cladix consensus bootstrap.nwk --cutoff 0.7
  cladix consensus big.csv --replicates 0..500 -o part1.json")]
pub struct Args {
    /// Data to resample, and any parts of its run that are made; or only the parts; or files of trees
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
    /// Give for each pair of items the share of replicates that put them in one cluster
    #[arg(long, conflicts_with_all = ["cutoff", "support", "au", "order"])]
    together: bool,
    /// Save only replicates A to B - 1, counted from 0, as JSON to be joined later
    #[arg(long, value_name = "A..B", value_parser = range, conflicts_with_all = ["support", "together", "cutoff", "order", "CutArgs"])]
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
    cells: CellArgs,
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
    args.cells.check()?;
    match args.together {
        true => refuse_any(&args.figure.given(), "the figure is a heatmap")?,
        false => refuse_any(&args.cells.given(), "only --together draws a heatmap")?,
    }
    let own_formats = if args.together { &SHARE_FORMATS[..] } else { &FORMATS };
    let formats = if args.replicates.is_some() { vec![Json] } else { and_pictures(own_formats) };
    let outputs = Outputs::plan(&args.options.output, &formats)?;
    set_up(&args.options)?;
    let set_aside = args.figure.marks.set_aside();
    let read = |path: &PathBuf| read(path, &args.options, &set_aside, &outputs);
    let (path, further) = args.paths.split_first().expect("a path is required");
    let session = match host::kept(&set_aside)? {
        Some(analysis) => Session::of(analysis, &args.options, outputs)?,
        None => {
            let dataset = read(path)?;
            if dataset.data.is_clustered() {
                let datasets = [Ok(dataset)].into_iter().chain(further.iter().map(read));
                return args.count_given(datasets.collect::<Outcome<_>>()?, &outputs, &style);
            }
            let why = "the trees that are made here are rooted";
            refuse_any(&[("--rooted", args.rooted), ("--unrooted", args.unrooted)], why)?;
            let needs = Needs { lists: args.vary == Some(Varied::Settings), ..Needs::default() };
            Session::with(path, dataset, &args.options, &needs, outputs)?
        }
    };
    let parts = further.iter().map(|path| host::read_as_it_is(path));
    let parts = parts.collect::<Outcome<Vec<_>>>()?;
    session.outputs.spare(further.iter())?;
    args.resample(&session, Consensus::made_in(parts)?, &style)
}

impl Args {
    fn count_given(&self, datasets: Vec<Dataset>, outputs: &Outputs, style: &Style) -> Outcome {
        let marks = self.figure.marks.find(&datasets[0], &self.options.input, style)?;
        let resamples = self.iterations.is_some()
            || self.fraction.is_some()
            || self.replace
            || self.vary.is_some()
            || self.replicates.is_some();
        if resamples || self.support || self.au || self.cut.given().is_some() && !self.together {
            return Err(Failure::usage(
                "given trees are counted as they are; resampling, --support, --au and a cut need the data",
            ));
        }
        let why = "given trees are counted as they are";
        self.options.settings.refuse(&[Step::Measuring, Step::Linking], why)?;
        let input = &self.options.input;
        refuse_any(&[("--tree", input.tree.is_some()), ("--truth", input.truth.is_some())], why)?;
        let rooted = (self.rooted || self.unrooted).then_some(self.rooted);
        let progress = &*progress::progress(crate::session::warn);
        let mut consensus = match (self.together, self.cut.given()) {
            (false, _) => Consensus::of_datasets(datasets, rooted, self.cutoff, progress)?,
            (true, Some(CutRequest::Exactly(Cut::Count(count)))) => {
                refuse_any(&[("--unrooted", self.unrooted)], "a tree is cut from its root")?;
                Consensus::shares_of_datasets(datasets, count, progress)?
            }
            (true, _) => return Err(Failure::usage("for given trees, --together needs -k N")),
        };
        if let Some(order) = self.options.settings.order {
            consensus = consensus.ordered(order)?;
        }
        say(&consensus.summary);
        for note in &consensus.notes {
            say_note(note);
        }
        if self.together {
            return self.write_shares(&consensus, None, &marks, outputs, style);
        }
        self.write(&consensus, Dendrogram::new(&consensus.tree), &marks, outputs, style)
    }

    fn resample(&self, session: &Session, made: Option<Part>, style: &Style) -> Outcome {
        let analysis = &session.analysis;
        let marks = self.figure.marks.find(analysis.dataset(), &self.options.input, style)?;
        let settings = self.settings(session, made)?;
        if let Some(numbers) = &self.replicates {
            if !self.au && self.iterations.is_some_and(|iterations| iterations < numbers.end) {
                return Err(Failure::usage("--replicates must lie within --iterations"));
            }
            let (part, notes) = Consensus::part(analysis, &settings, numbers.clone())?;
            session.say_notes(&notes);
            return session.write(|_, out| Ok(part.write(out)));
        }
        let consensus = match self.together {
            true => Consensus::of_shares(analysis, &settings)?,
            false => analysis.consensus(&settings)?,
        };
        say(&consensus.summary);
        if let Some(partition) = &settings.clusters {
            say_stability(partition, &consensus.stability);
            session.say_agreement(partition);
        }
        session.say_notes(&consensus.notes);
        let outputs = &session.outputs;
        let partition = settings.clusters.as_ref();
        let style = &figures::named(style, analysis, partition.filter(|_| outputs.has_picture()));
        if self.together {
            return self.write_shares(&consensus, partition, &marks, outputs, style);
        }
        // They were cut from the full data's tree, so no height of this one gives them.
        let clusters = settings.clusters.map(Clusters::from);
        let figure = Dendrogram {
            clusters: clusters.as_ref(),
            ..figures::dendrogram(analysis, &consensus.tree)
        };
        self.write(&consensus, figure, &marks, outputs, style)
    }

    fn settings(&self, session: &Session, made: Option<Part>) -> Outcome<ConsensusSettings> {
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
        let cut = self.cut.given().or_else(|| self.together.then(CutRequest::default));
        let clusters = match &cut {
            Some(request) => Some(session.cut(request)?.partition),
            None => None,
        };
        Ok(ConsensusSettings { vary, iterations: self.iterations, target, clusters, cut, made })
    }

    /// Writes the tree of the `consensus`, and draws it from its `usual` figure.
    fn write(
        &self,
        consensus: &Consensus,
        usual: Dendrogram,
        marks: &Marks,
        outputs: &Outputs,
        style: &Style,
    ) -> Outcome {
        let partition = usual.clusters.map(|clusters| &clusters.partition);
        let caption = consensus.caption();
        let bootstrap_shares = consensus.bootstrap_shares().unwrap_or_default();
        let figure = Dendrogram {
            caption: self.figure.shows_support().then_some(&caption),
            second_support: &bootstrap_shares,
            cut_can_move: self.support || self.au,
            ..self.figure.applied(Dendrogram { orientation: Orientation::Left, ..usual }, marks)
        };
        picture::write(outputs, &figure, style, |target, out| match target.format {
            Csv => Ok(target.write_listing(&listings::clades(consensus), out)),
            _ => tree_file::write(&consensus.tree, partition, &Record::default(), target, out),
        })
    }

    fn write_shares(
        &self,
        consensus: &Consensus,
        clusters: Option<&Partition>,
        marks: &Marks,
        outputs: &Outputs,
        style: &Style,
    ) -> Outcome {
        let together = consensus.together.as_ref().expect("the shares were asked for");
        let labels = together.labels();
        let shares = figures::Shares::new(together);
        let items = Margin { clusters, strips: &marks.strips, ..Margin::of_tree(&consensus.tree) };
        let caption = consensus.caption();
        let figure =
            self.cells.applied(Clustermap { caption: Some(&caption), ..shares.clustermap(items) });
        let fill = &|row: usize, cells: &mut [f64]| {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = together.share(row, column);
            }
        };
        picture::write(outputs, &figure, style, |target, out| match target.format {
            Csv => Ok(target.write_table(&Matrix { labels, columns: labels, fill }, out)),
            _ => tree_file::write(&consensus.tree, None, &Record::default(), target, out),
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
