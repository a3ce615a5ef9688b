//! What every command does around its own work: threads, reading, the summary and notes.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;

use cladix::io::Value;
use cladix::quality::agreement;
use cladix::render::Style;
use cladix::text::Terms;
use cladix::web::Interactive;
use cladix::{
    Analysis, Annotation, Clustering, Clusters, CutRequest, Data, Dataset, Note, Partition, Tree,
};

use crate::args::{Common, CutArgs, Options, Step};
use crate::failure::{Failure, Outcome};
use crate::format::Format;
use crate::messages::{say, say_note};
use crate::output::{Outputs, Target};
use crate::{ending, picture, progress};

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
        if needs.unused.contains(&"method") {
            match needs.lists {
                true => options.settings.refuse(&[Step::Ordering], "no tree is shown")?,
                false => {
                    options.settings.refuse(&[Step::Linking, Step::Ordering], "no tree is built")?
                }
            }
        }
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

    /// Refuses a cut that is out of range, before the work that comes ahead of it.
    pub fn check_cut(&self, cut: &CutArgs) -> Outcome {
        Ok(cut.request().check(self.analysis.labels().len())?)
    }

    /// The tree, after its notes are said.
    pub fn tree(&self) -> Outcome<&Tree> {
        let clustering = self.analysis.clustering()?;
        self.say_notes(&clustering.notes);
        Ok(&clustering.tree)
    }

    /// The clusters, after their sizes, their notes and the tree's are said.
    pub fn cut(&self, request: &CutRequest) -> Outcome<Clusters> {
        request.check(self.analysis.labels().len())?;
        self.tree()?;
        let cutting = self.analysis.cut(request)?;
        self.say_notes(&cutting.notes);
        self.say_clusters(&cutting.clusters.partition);
        Ok(cutting.clusters)
    }

    /// Says how many clusters there are, and of which sizes.
    pub fn say_clusters(&self, partition: &Partition) {
        say(&partition.describe());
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
    ending::watch_signals();
    let threads = options.settings.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    // One thread is this one, so that asking for it starts none.
    let pool = if threads == 1 { pool.use_current_thread() } else { pool };
    pool.build_global().map_err(|error| {
        Failure::data(format!("cannot start the threads: {error}; give fewer, such as --threads 1"))
    })
}

/// Reads one input, which none of the `outputs` may overwrite.
pub fn read(
    path: &Path,
    options: &Options,
    set_aside: &[String],
    outputs: &Outputs,
) -> Outcome<Dataset> {
    let input = options.to_input(set_aside)?;
    let dataset = Dataset::read(path, &input)?;
    outputs.spare(dataset.files.iter().chain(&options.input.terms.word_files()))?;
    let is_texts = dataset.is_from_texts();
    if is_texts && path.is_dir() {
        outputs.spare_folder(path)?;
    }
    if options.input.tree.is_some() && !matches!(dataset.data, Data::Trees { .. }) {
        return Err(cladix::Cause::NotTrees.into());
    }
    if is_texts {
        return Ok(dataset);
    }
    let most_frequent = options.input.terms.most_frequent;
    with_terms_chosen(dataset, Terms { most_frequent, ..input.terms })
}

/// Of the options for texts, those that choose terms also apply to a table of frequencies.
fn with_terms_chosen(dataset: Dataset, terms: Terms) -> Outcome<Dataset> {
    let Terms { most_frequent, cull, keep_case, .. } = terms;
    if terms != (Terms { most_frequent, cull, keep_case, ..Terms::default() }) {
        return Err(Failure::usage(
            "the options for texts need a folder, or --as texts for a file of one text to a line",
        ));
    }
    let chooses_terms = most_frequent.is_some() || cull != 0.0;
    Ok(if chooses_terms { dataset.with_frequent_columns(&terms)? } else { dataset })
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
