//! What every command does around its own work: threads, reading, the summary and notes.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;

use cladix::io::Value;
use cladix::quality::agreement;
use cladix::render::Style;
use cladix::web::Interactive;
use cladix::{
    Analysis, Annotation, Clustering, Clusters, CutRequest, Data, Dataset, Note, Partition, Tree,
};

use crate::args::{Common, Options};
use crate::failure::{Failure, Outcome};
use crate::format::Format;
use crate::messages::{say, say_note};
use crate::output::{Outputs, Target};
use crate::{picture, progress};

/// What a command wants of its session.
#[derive(Default)]
pub struct Needs<'a> {
    /// The formats that it can write. A pipe gets the first.
    pub formats: &'a [Format],
    /// Whether it takes lists of metrics and methods.
    pub lists: bool,
    /// Columns that it needs as annotations.
    pub set_aside: &'a [String],
    /// Settings that it does not use, and so does not report.
    pub unused: &'a [&'a str],
}

/// One run of a command on one input.
pub struct Session {
    pub analysis: Analysis,
    pub outputs: Outputs,
    pub truth: Option<Annotation>,
    said: RefCell<Vec<Note>>,
}

impl Session {
    /// Checks the outputs, reads and prepares the input, and says what it found.
    pub fn start(Common { path, options }: &Common, needs: &Needs) -> Outcome<Self> {
        let outputs = Outputs::plan(&options.output, needs.formats)?;
        options.settings.to_settings(needs.lists)?;
        set_up(options)?;
        let dataset = read(path, options, needs.set_aside, &outputs)?;
        Self::with(path, dataset, options, needs, outputs)
    }

    /// [`Session::start`] for an input that is already read.
    pub fn with(
        path: &Path,
        dataset: Dataset,
        options: &Options,
        needs: &Needs,
        outputs: Outputs,
    ) -> Outcome<Self> {
        let dataset = dataset.with_tree(options.input.tree)?;
        let settings = options.settings.to_settings(needs.lists)?;
        let analysis = Analysis::new(dataset, settings)?.with_progress(progress::progress(warn));
        let truth = match &options.input.truth {
            Some(name) => Some(analysis.dataset().annotation(name)?.clone()),
            None => None,
        };
        say(&summary(path, &analysis, needs.unused));
        let session = Self { analysis, outputs, truth, said: RefCell::default() };
        session.say_notes(session.analysis.notes());
        if !needs.lists && !needs.unused.contains(&"method") {
            progress::warn_once(Clustering::long_wait(&session.analysis), warn);
        }
        Ok(session)
    }

    /// The tree, after its notes are said.
    pub fn tree(&self) -> Outcome<&Tree> {
        let clustering = self.analysis.clustering()?;
        self.say_notes(&clustering.notes);
        Ok(&clustering.tree)
    }

    /// The clusters, after their notes and the tree's are said.
    pub fn cut(&self, request: &CutRequest) -> Outcome<Clusters> {
        self.tree()?;
        let cutting = self.analysis.cut(request)?;
        self.say_notes(&cutting.notes);
        Ok(cutting.clusters)
    }

    /// Says those of `notes` that have not been said.
    pub fn say_notes(&self, notes: &[Note]) {
        let mut said = self.said.borrow_mut();
        for note in notes {
            if !said.contains(note) {
                say_note(note);
                said.push(note.clone());
            }
        }
    }

    /// Says how well `partition` recovers the known groups, if there are any.
    pub fn say_agreement(&self, partition: &Partition) {
        let Some(truth) = &self.truth else { return };
        let known = truth.groups().0.len();
        let scope = match partition.items() {
            items if known < items => format!(", on the {known} of {items} items that have one"),
            _ => String::new(),
        };
        let index = Value::from(agreement(partition, truth)).shown();
        say(&format!("adjusted Rand index with \"{}\"{scope}: {index}", truth.name));
    }

    /// [`Session::write`], with the pictures drawn from `figure`.
    pub fn draw(
        &self,
        figure: &dyn Interactive,
        style: &Style,
        content: impl Fn(&Target, &mut dyn Write) -> Outcome<io::Result<()>>,
    ) -> Outcome {
        progress::clear();
        picture::write(&self.outputs, figure, style, content)
    }

    /// Has `content` write each output.
    pub fn write(
        &self,
        content: impl Fn(&Target, &mut dyn Write) -> Outcome<io::Result<()>>,
    ) -> Outcome {
        progress::clear();
        self.outputs.write(content)
    }
}

pub fn warn(wait: &Note) {
    say_note(wait);
}

/// Sets up the threads and the answer to Ctrl-C.
pub fn set_up(options: &Options) -> Outcome {
    if let Some(threads) = options.settings.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()
            .map_err(Failure::data)?;
    }
    // An output has no name until it is whole, so there is nothing to clean up.
    ctrlc::set_handler(|| {
        say("error: interrupted; no file was left half written");
        std::process::exit(130);
    })
    .map_err(Failure::data)
}

/// Reads one input, which none of the `outputs` may overwrite.
pub fn read(
    path: &Path,
    options: &Options,
    set_aside: &[String],
    outputs: &Outputs,
) -> Outcome<Dataset> {
    let metrics = options.settings.metrics()?;
    let dataset = Dataset::read(path, &options.input.to_input(set_aside)?.suited_to(&metrics))?;
    outputs.spare(dataset.files.iter().chain(&options.input.terms.stop_list()))?;
    let is_texts = matches!(dataset.data, Data::Terms { .. });
    if is_texts && path.is_dir() {
        outputs.spare_folder(path)?;
    }
    if options.input.tree.is_some() && !matches!(dataset.data, Data::Trees { .. }) {
        return Err(cladix::Cause::NotTrees.into());
    }
    if options.input.terms.are_given() && !is_texts {
        return Err(Failure::usage("the options for texts need a folder, or --as texts"));
    }
    Ok(dataset)
}

/// What was read and how it will be clustered, in a line.
fn summary(path: &Path, analysis: &Analysis, unused: &[&str]) -> String {
    let record = analysis.record();
    let used = record.in_order().into_iter().filter(|(name, _)| !unused.contains(name));
    let settings: Vec<_> = used.map(|(name, value)| format!("{name} {value}")).collect();
    let name = if path == "-" { "standard input".as_ref() } else { path };
    let line =
        format!("{}: {}; {}", name.display(), analysis.dataset().describe(), settings.join(", "));
    line.trim_end_matches([' ', ';']).into()
}
