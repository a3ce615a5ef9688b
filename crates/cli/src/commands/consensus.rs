use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use cladix::consensus::Scheme;
use cladix::core::{counted, named, rounded};
use cladix::io::{Listing, Value};
use cladix::render::{Dendrogram, Orientation};
use cladix::{Clusters, Consensus, ConsensusSettings, Data, Dataset, Partition, Target, Vary};

use crate::args::{CutArgs, Marks, Options, StyleArgs, TreeArgs};
use crate::failure::{Failure, Outcome};
use crate::format::{Format, Format::*, and_pictures};
use crate::output::{self, Outputs};
use crate::picture;
use crate::session::{Needs, Session, prepare, progress, read, say};

const FORMATS: [Format; 4] = [Newick, Csv, Text, Dot];
/// Bands of the most frequent words go up in these steps, to ten of them.
const BAND: usize = 100;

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
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, allow_negative_numbers = true)]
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
    #[arg(long, value_name = "A..B", value_parser = range, conflicts_with_all = ["support", "au"])]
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
        args.options.input.terms.most_frequent.get_or_insert(10 * BAND);
    }
    let style = args.style.to_style()?;
    let formats = if args.replicates.is_some() { vec![Json] } else { and_pictures(&FORMATS) };
    let outputs = Outputs::plan(&args.options.output, &formats)?;
    prepare(&args.options)?;
    let mut datasets = args
        .paths
        .iter()
        .map(|path| read(path, &args.options, &args.figure.set_aside(), &outputs))
        .collect::<Outcome<Vec<_>>>()?;
    let draw =
        |consensus: &Consensus, partition: Option<&Partition>, marks: &Marks, outputs: &Outputs| {
            let clusters = partition.map(|own| Clusters {
                partition: own.clone(),
                height: None,
                splits_ties: false,
            });
            let caption = consensus.caption();
            let figure = Dendrogram {
                clusters: clusters.as_ref(),
                caption: args.figure.shows_support().then_some(&caption),
                ..args.figure.dendrogram(&consensus.tree, marks, Orientation::Left)
            };
            picture::write(outputs, &figure, &style, |target, out| {
                write(consensus, partition, target, out)
            })
        };
    if datasets.len() > 1 || matches!(datasets[0].data, Data::Trees { .. } | Data::Part(_)) {
        let marks = args.figure.marks(&datasets[0], &args.options, &style)?;
        let consensus = of_given(&args, datasets)?;
        say(&consensus.summary);
        return draw(&consensus, None, &marks, &outputs);
    }
    if args.rooted || args.unrooted {
        return Err(Failure::usage(
            "--rooted and --unrooted are for given trees; those made here are rooted",
        ));
    }
    let needs = Needs { lists: args.vary == Some(Varied::Settings), ..Needs::default() };
    let session =
        Session::with(&args.paths[0], datasets.remove(0), &args.options, &needs, outputs)?;
    let marks = args.figure.marks(session.analysis.dataset(), &args.options, &style)?;
    let (analysis, settings) = (&session.analysis, settings(&args, &session)?);
    if let Some(numbers) = &args.replicates {
        let part = analysis.consensus_part(&settings, numbers.clone())?;
        return session.write(|_, out| Ok(part.write(out)));
    }
    let consensus = analysis.consensus(&settings)?;
    say(&consensus.summary);
    for ((number, size), stability) in
        (1..).zip(settings.clusters.iter().flat_map(Partition::sizes)).zip(&consensus.stability)
    {
        say(&format!(
            "cluster {number}, of {}, has stability {}",
            counted(*size, "item"),
            rounded(*stability, 3)
        ));
    }
    session.say_notes();
    draw(&consensus, settings.clusters.as_ref(), &marks, &session.outputs)
}

fn settings(args: &Args, session: &Session) -> Outcome<ConsensusSettings> {
    let (analysis, listed) = (&session.analysis, &args.options.settings);
    let vary = match (args.vary, args.fraction) {
        (None, Some(share)) if !args.replace => Vary::Columns(Scheme::Subsample(share)),
        (None, share) => Vary::Columns(Scheme::Bootstrap(share.unwrap_or(1.0))),
        (Some(Varied::Order), _) => Vary::Order,
        (Some(Varied::Settings), _) if listed.metrics()?.len().max(listed.method.len()) > 1 => {
            Vary::Settings(listed.metrics()?, listed.method.clone())
        }
        (Some(Varied::Settings), _) => {
            use cladix::Method::{Average, Complete, Single, Ward, Weighted};
            Vary::Settings(Vec::new(), vec![Single, Complete, Average, Weighted, Ward])
        }
        (Some(Varied::Bands), _) => match analysis.table().map_or(0, |table| table.columns().len())
        {
            terms if terms >= 2 * BAND => {
                Vary::Columns(Scheme::Bands((BAND..=terms).step_by(BAND).collect()))
            }
            terms => {
                return Err(Failure::data(format!(
                    "bands need at least {} terms, and there are {terms}",
                    2 * BAND
                )));
            }
        },
    };
    let target = match (args.support, args.au) {
        (true, _) => Target::Support,
        (_, true) => Target::Unbiased,
        _ => Target::Consensus(args.cutoff),
    };
    let clusters =
        args.cut.is_given().then(|| args.cut.clusters(analysis, &analysis.tree()?)).transpose()?;
    Ok(ConsensusSettings {
        vary,
        iterations: args.iterations,
        target,
        clusters: clusters.map(|clusters| clusters.partition),
    })
}

fn of_given(args: &Args, datasets: Vec<Dataset>) -> Outcome<Consensus> {
    let resamples = args.iterations.is_some()
        || args.fraction.is_some()
        || args.replace
        || args.vary.is_some()
        || args.replicates.is_some();
    if resamples || args.support || args.au || args.cut.is_given() {
        return Err(Failure::usage(
            "given trees are counted as they are; resampling, --support, --au and a cut need the data",
        ));
    }
    let (mut trees, mut parts) = (Vec::new(), Vec::new());
    for dataset in datasets {
        match dataset.data {
            Data::Trees { trees: own, .. } if parts.is_empty() => trees.extend(own),
            Data::Part(part) if trees.is_empty() => parts.push(part),
            _ => {
                return Err(Failure::usage(
                    "several inputs must all be trees, or all be parts of one run",
                ));
            }
        }
    }
    let rooted = (args.rooted || args.unrooted).then_some(args.rooted);
    Ok(if parts.is_empty() {
        Consensus::of_trees(trees, rooted, args.cutoff, &*progress())?
    } else {
        Consensus::of_parts(parts, args.cutoff, &*progress())?
    })
}

fn write(
    consensus: &Consensus,
    partition: Option<&Partition>,
    target: &output::Target,
    out: &mut dyn Write,
) -> Outcome<io::Result<()>> {
    match target.format {
        Csv => Ok(clades(consensus).write_csv(out)),
        _ => super::tree::write(&consensus.tree, partition, &BTreeMap::new(), target, out),
    }
}

/// One row for each clade, the best supported first.
fn clades(Consensus { tree, unbiased, .. }: &Consensus) -> Listing {
    let mut nodes: Vec<_> =
        tree.inner_nodes().filter_map(|node| Some((tree.node(node).support?, node))).collect();
    nodes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rows = nodes.iter().map(|&(support, node)| {
        let mut items: Vec<_> = tree.leaves(node).collect();
        items.sort_unstable();
        let members =
            items.iter().map(|&item| tree.labels()[item].as_str()).collect::<Vec<_>>().join(" | ");
        [support.into(), items.len().into(), tree.height(node).into(), Value::from(members)]
    });
    let mut listing = Listing::new(["support", "size", "height", "members"], rows);
    if let Some(unbiased) = unbiased {
        let evidence = || nodes.iter().map(|(_, node)| unbiased[node.index()]);
        listing.push_column("au", evidence().map(|own| own.map(|own| own.au)));
        listing.push_column("au_se", evidence().map(|own| own.map(|own| own.au_error)));
        listing.push_column("bp", evidence().map(|own| own.map(|own| own.bp)));
    }
    listing
}

fn range(text: &str) -> Result<Range<usize>, &'static str> {
    let parsed =
        text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    parsed
        .filter(|range: &Range<usize>| !range.is_empty())
        .ok_or("expected a range that is not empty, such as 0..500")
}
