use std::path::{Path, PathBuf};

use cladix::pairing::{Pairing, PairingSettings, Untangle};
use cladix::render::Tanglegram;
use cladix::{Analysis, Clustering, Dataset, Input, Settings, figures};

use crate::args::{CutArgs, MarkArgs, Options, StyleArgs};
use crate::failure::{Failure, Outcome, refuse_any};
use crate::format::{
    Format::{Csv, Text},
    and_pictures,
};
use crate::messages::{say, say_note};
use crate::output::Outputs;
use crate::session::{read, set_up, summary, warn};
use crate::{picture, progress};

/// How far do two trees agree? The measures, or a tanglegram
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix compare genes.nwk species.nwk -o tanglegram.pdf
  cladix compare spring.csv autumn.csv --scale z -k 4
  cladix compare cars.csv --scale z --method ward,average -o tanglegram.html")]
pub struct Args {
    /// A tree, or any input to build one from
    first: PathBuf,
    /// The other [default: the first again, under the second of two metrics or methods]
    second: Option<PathBuf>,
    /// The trees whose branches may turn: both, first, second or none [default: those without an --order]
    #[arg(long, value_name = "WHICH")]
    untangle: Option<Untangle>,
    /// Which tree of the second file, from 1 [default: --tree]
    #[arg(long, value_name = "N", hide_short_help = true)]
    second_tree: Option<usize>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    marks: MarkArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let outputs = Outputs::plan(&args.options.output, &and_pictures(&[Csv, Text]))?;
    let settings = args.settings()?;
    args.check(&settings)?;
    set_up(&args.options)?;
    let [first, second] = args.analyses(settings, &outputs)?;
    let inputs = [&first, &second];
    // A tree has no columns, so the annotations come from the data if only the second is that.
    let marked = usize::from(first.dataset().annotations.is_empty());
    let marks = args.marks.find(inputs[marked].dataset(), &args.options.input, &style)?;

    let cut = args.cut.given();
    let pairing = Pairing::of(inputs, &PairingSettings { cut, untangle: args.untangle })?;
    for note in [&first.clustering()?.notes, &second.clustering()?.notes, &pairing.notes]
        .into_iter()
        .flatten()
    {
        say_note(note);
    }
    for (name, partition) in ["first", "second"].iter().zip(pairing.clusters.iter().flatten()) {
        say(&format!("the {name} tree has {}", partition.describe()));
    }

    let marks = marks.select(&pairing.trees.origins()[marked]);
    let titles = args.titles(inputs);
    let axis_titles = inputs.map(|input| input.record().height_title());
    let caption = pairing.caption();
    let figure = Tanglegram {
        titles: titles.each_ref().map(String::as_str),
        axis_titles: axis_titles.each_ref().map(Option::as_deref),
        caption: Some(&caption),
        colour_by: marks.colour_by.as_ref(),
        strips: &marks.strips,
        labels: marks.labels,
        ..figures::tanglegram(&pairing)
    };
    progress::clear();
    let listing = pairing.listing();
    picture::write(&outputs, &figure, &style, |target, out| Ok(target.write_listing(&listing, out)))
}

impl Args {
    fn paths(&self) -> [&Path; 2] {
        [&self.first, self.second.as_ref().unwrap_or(&self.first)]
    }

    /// Of two metrics or methods, the second is for the second tree.
    fn settings(&self) -> Outcome<[Settings; 2]> {
        let listed = &self.options.settings;
        if listed.metrics()?.len().max(listed.method.len()) > 2 {
            return Err(Failure::usage(
                "give at most two metrics and two methods: one for each tree",
            ));
        }
        Ok([listed.settings_of_turn(0)?, listed.settings_of_turn(1)?])
    }

    fn check(&self, [first, second]: &[Settings; 2]) -> Outcome {
        let truth = [("--truth", self.options.input.truth.is_some())];
        refuse_any(&truth, "the trees are compared with each other")?;
        if self.second.is_none() && first == second && self.second_tree.is_none() {
            return Err(Failure::usage(
                "give a second input; or for one input, two methods or metrics, such as --method ward,average",
            ));
        }
        let [path, other] = self.paths();
        if path == other && (path == "-" || path.exists() && !path.is_file() && !path.is_dir()) {
            return Err(Failure::usage("a pipe cannot be read for both trees; save it to a file"));
        }
        Ok(())
    }

    /// The options of reading are for data, so a tree beside that may refuse them and is read without.
    fn datasets(&self, outputs: &Outputs) -> Outcome<[Dataset; 2]> {
        let set_aside = self.marks.set_aside();
        let paths = self.paths();
        let as_tree = |path: &Path, failure: Failure| {
            let read =
                path.is_file().then(|| Dataset::read(path, &Input::default()).ok()).flatten();
            let tree = read.filter(|dataset| dataset.data.is_clustered()).ok_or(failure)?;
            outputs.spare(tree.files.iter()).map(|()| tree)
        };
        match paths.map(|path| read(path, &self.options, &set_aside, outputs)) {
            [Ok(data), Err(failure)] if !data.data.is_clustered() => {
                Ok([data, as_tree(paths[1], failure)?])
            }
            [Err(failure), Ok(data)] if !data.data.is_clustered() => {
                Ok([as_tree(paths[0], failure)?, data])
            }
            [first, second] => Ok([first?, second?]),
        }
    }

    /// Reads and prepares both inputs, and says what they are.
    fn analyses(&self, settings: [Settings; 2], outputs: &Outputs) -> Outcome<[Analysis; 2]> {
        let [first, second] = self.datasets(outputs)?;
        let tree = self.options.input.tree;
        let datasets = [first.with_tree(tree)?, second.with_tree(self.second_tree.or(tree))?];
        let has_data = datasets.iter().any(|dataset| !dataset.data.is_clustered());
        let mut analyses = Vec::new();
        for ((path, dataset), settings) in self.paths().into_iter().zip(datasets).zip(settings) {
            analyses.push(analysis(path, dataset, settings, has_data)?);
        }
        Ok(analyses.try_into().expect("there are two"))
    }

    /// The names of the inputs; or for one input, the settings in which its trees differ.
    fn titles(&self, inputs: [&Analysis; 2]) -> [String; 2] {
        let paths = self.paths();
        let names = paths.map(|path| path.file_name().unwrap_or(path.as_os_str()));
        if paths[0] != paths[1] {
            let shown = if names[0] == names[1] { paths.map(Path::as_os_str) } else { names };
            return shown.map(|name| name.to_string_lossy().into_owned());
        }
        if let Some(second) = self.second_tree {
            return [self.options.input.tree.unwrap_or(1), second].map(|at| format!("Tree {at}"));
        }
        let records = inputs.map(|input| input.record());
        [0, 1].map(|side| {
            let others = records[1 - side].in_order();
            let own = records[side].in_order().into_iter().filter(|entry| !others.contains(entry));
            own.map(|(_, value)| value).collect::<Vec<_>>().join(", ")
        })
    }
}

/// If either input `has_data`, the settings are for that, and a tree beside it is taken as it is.
fn analysis(
    path: &Path,
    dataset: Dataset,
    settings: Settings,
    has_data: bool,
) -> Outcome<Analysis> {
    let settings = match has_data && dataset.data.is_clustered() {
        true => Settings::default(),
        false => settings,
    };
    let analysis = Analysis::new(dataset, settings)?.with_progress(progress::progress(warn));
    say(&summary(path, &analysis, &[]));
    for note in analysis.notes() {
        say_note(note);
    }
    progress::warn_once(Clustering::long_wait(&analysis), warn);
    Ok(analysis)
}
