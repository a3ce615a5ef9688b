//! What every command does around its own work: threads, reading, the summary and notes.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use cladix::io::Value;
use cladix::model::Model;
use cladix::render::Style;
use cladix::text::Terms;
use cladix::web::Interactive;
use cladix::{
    Analysis, Annotation, Clustering, Clusters, CutRequest, Cutting, Data, Dataset, Input, Note,
    Partition, Record, Tree,
};

use crate::args::{Common, CutArgs, Options, Step};
use crate::failure::{Failure, Outcome, refuse_any};
use crate::format::Format;
use crate::messages::{say, say_note};
use crate::output::{Outputs, Target};
use crate::{ending, host, picture, progress};

/// The most clusters whose names are said.
pub const MOST_NAMED: usize = 20;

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
    /// Whether it gives the input back as it was typed.
    pub keeps_typed: bool,
    /// The file for a model, which is then an output in JSON.
    pub model: Option<&'a Path>,
}

/// One run of a command on one input.
pub struct Session {
    pub analysis: Arc<Analysis>,
    pub outputs: Outputs,
    pub truth: Option<Annotation>,
    said: RefCell<Vec<Note>>,
}

impl Session {
    /// Checks the outputs, reads and prepares the input, and says what it found.
    pub fn start(Common { path, options }: &Common, needs: &Needs) -> Outcome<Self> {
        let mut outputs = Outputs::plan(&options.output, needs.formats)?;
        if let Some(model) = needs.model {
            outputs = outputs.with_model(model)?;
        }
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
        if let Some(analysis) = host::kept(needs.set_aside)? {
            spare(path, analysis.dataset(), options, &outputs)?;
            return Self::of(analysis, options, outputs);
        }
        let mut input = options.to_input(needs.set_aside)?;
        input.options.keep_typed = needs.keeps_typed;
        let dataset = read_to_cluster(path, options, input, &outputs)?;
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
        let session = Self::of(analysis.into(), options, outputs)?;
        say(&summary(path, &session.analysis, needs.unused));
        session.say_notes(session.analysis.notes());
        if !needs.lists && !needs.unused.contains(&"method") {
            progress::warn_once(Clustering::long_wait(&session.analysis), warn);
        }
        Ok(session)
    }

    /// [`Session::start`] for an input that is already prepared, and has been described.
    pub fn of(analysis: Arc<Analysis>, options: &Options, outputs: Outputs) -> Outcome<Self> {
        let truth = match &options.input.truth {
            Some(name) => Some(analysis.dataset().annotation(name)?.clone()),
            None => None,
        };
        host::keep(&analysis);
        Ok(Self { analysis, outputs, truth, said: RefCell::default() })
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

    /// The clusters of [`Session::cutting`].
    pub fn cut(&self, request: &CutRequest) -> Outcome<Clusters> {
        Ok(self.cutting(request)?.clusters)
    }

    /// The cut, after its sizes, its notes and the tree's are said.
    pub fn cutting(&self, request: &CutRequest) -> Outcome<Cutting> {
        request.check(self.analysis.labels().len())?;
        self.tree()?;
        let cutting = self.analysis.cut(request)?;
        self.say_cutting(&cutting);
        Ok(cutting)
    }

    /// Each cut of a list of counts, or else just one, after the same is said of it, and its agreement.
    pub fn cuts(&self, request: &CutRequest) -> Outcome<Vec<Cutting>> {
        request.check(self.analysis.labels().len())?;
        self.tree()?;
        let cuttings = self.analysis.cuts(request)?;
        for cutting in &cuttings {
            self.say_cutting(cutting);
            self.say_agreement(&cutting.clusters.partition);
        }
        Ok(cuttings)
    }

    fn say_cutting(&self, cutting: &Cutting) {
        self.say_notes(&cutting.notes);
        self.say_clusters(&cutting.clusters.partition);
    }

    /// Says how many clusters there are, of which sizes, and their names if they are few and have any.
    pub fn say_clusters(&self, partition: &Partition) {
        say(&partition.describe());
        if partition.count() > MOST_NAMED {
            return;
        }
        let names = self.analysis.cluster_names(partition).unwrap_or_default();
        for (number, name) in (1..).zip(names).filter(|(_, name)| !name.is_empty()) {
            say(&format!("cluster {number}: {name}"));
        }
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
        if let Some(truth) = &self.truth {
            say_index(self.analysis.agreement(partition, truth), partition, truth);
        }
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

/// Says the adjusted Rand `index` of `partition` with `truth`, and which items it is of.
pub fn say_index(index: Option<f64>, partition: &Partition, truth: &Annotation) {
    let (mut judged, _) = truth.groups();
    judged.retain(|&item| partition.cluster_of(item).is_some());
    let what = if partition.unassigned() > 0 { "one and a cluster" } else { "one" };
    let scope = match (judged.len(), partition.items()) {
        (known, items) if known < items => {
            format!(", on the {known} of {items} items that have {what}")
        }
        _ => String::new(),
    };
    say(&format!(
        "adjusted Rand index with \"{}\"{scope}: {}",
        truth.name,
        Value::from(index).shown()
    ));
}

/// Sets up the threads and the answer to Ctrl-C, unless a host sees to those.
pub fn set_up(options: &Options) -> Outcome {
    if host::current().is_some() {
        return Ok(());
    }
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
    read_to_cluster(path, options, options.to_input(set_aside)?, outputs)
}

/// [`read`] for new items, which are read as those of the `model` were.
pub fn read_for(
    model: &Model,
    path: &Path,
    options: &Options,
    keeps_typed: bool,
    outputs: &Outputs,
) -> Outcome<Dataset> {
    let mut input = options.to_input(&[])?;
    let keep_case = input.terms.keep_case;
    let counts_otherwise = input.terms != Terms { keep_case, ..Terms::default() };
    refuse_any(&[("the options for texts", counts_otherwise)], "the model decides")?;
    input.options.keep_typed = keeps_typed;
    read_sparing(path, options, &model.fitted().input(&input), outputs)
}

fn read_sparing(
    path: &Path,
    options: &Options,
    input: &Input,
    outputs: &Outputs,
) -> Outcome<Dataset> {
    let dataset = host::read(path, input)?;
    spare(path, &dataset, options, outputs)?;
    Ok(dataset)
}

/// Refuses `outputs` that would change what `dataset` was read from.
fn spare(path: &Path, dataset: &Dataset, options: &Options, outputs: &Outputs) -> Outcome {
    outputs.spare(dataset.files.iter().chain(&options.input.terms.word_files()))?;
    outputs.spare(options.settings.building.file().into_iter())?;
    if dataset.is_from_texts() && path.is_dir() {
        outputs.spare_folder(path)?;
    }
    if options.input.tree.is_some() && !matches!(dataset.data, Data::Trees { .. }) {
        return Err(cladix::Cause::NotTrees.into());
    }
    Ok(())
}

fn read_to_cluster(
    path: &Path,
    options: &Options,
    input: Input,
    outputs: &Outputs,
) -> Outcome<Dataset> {
    let dataset = read_sparing(path, options, &input, outputs)?;
    if dataset.is_from_texts() {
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
pub fn summary(path: &Path, analysis: &Analysis, unused: &[&str]) -> String {
    let line = described(path, &analysis.dataset().describe(), &analysis.record(), unused);
    match analysis.adapter() {
        Some(adapter) => format!("{line}; screened on {adapter}"),
        None => line,
    }
}

/// A file, `what` it holds, and the settings of `record` that are not `unused`.
pub fn described(path: &Path, what: &str, record: &Record, unused: &[&str]) -> String {
    let used = record.in_order().into_iter().filter(|(name, _)| !unused.contains(name));
    let settings: Vec<_> = used.map(|(name, value)| format!("{name} {value}")).collect();
    let name = if path == "-" { "standard input".as_ref() } else { path };
    let line = format!("{}: {what}; {}", name.display(), settings.join(", "));
    line.trim_end_matches([' ', ';']).into()
}
