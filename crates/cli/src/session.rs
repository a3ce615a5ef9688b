//! What every command does around its own work: threads, reading, the summary, notes and progress.

use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cladix::core::{Stage, visible};
use cladix::render::Style;
use cladix::web::Interactive;
use cladix::{Analysis, Annotation, Data, Dataset, Partition, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::{Common, Options};
use crate::failure::{Failure, Outcome};
use crate::format::Format;
use crate::output::{Outputs, Target};
use crate::picture;

/// Work that is done sooner shows no bar.
const QUIET_FOR: Duration = Duration::from_millis(200);
const BAR_STEPS: u64 = 1000;

static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn say(line: &str) {
    BAR.get().into_iter().for_each(ProgressBar::finish_and_clear);
    let _ = writeln!(std::io::stderr(), "{}", visible(line));
}

/// The progress bar, on a terminal.
pub fn progress() -> Arc<dyn Progress + Send> {
    let (start, shown) = (Instant::now(), std::io::stderr().is_terminal());
    Arc::new(move |stage: Stage, done: f64| {
        if shown && start.elapsed() > QUIET_FOR {
            let style = || {
                ProgressStyle::with_template("{msg:>10} {bar:40} {percent:>3}%")
                    .expect("the template is valid")
            };
            let bar = BAR.get_or_init(|| ProgressBar::new(BAR_STEPS).with_style(style()));
            if bar.is_finished() || bar.message() != stage.to_string() {
                bar.reset();
                bar.set_message(stage.to_string());
            }
            bar.set_position((done * BAR_STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    })
}

/// Sets up the threads and the answer to Ctrl-C.
pub fn prepare(options: &Options) -> Outcome {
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
    let dataset =
        Dataset::read(path, &options.input.to_input(&options.settings.metrics()?, set_aside)?)?;
    outputs.spare(dataset.files.iter().chain(&options.input.terms.stop_list()))?;
    if path.is_dir() && matches!(dataset.data, Data::Terms { .. }) {
        outputs.spare_folder(path)?;
    }
    if options.input.tree.is_some() && !matches!(dataset.data, Data::Trees { .. }) {
        return Err(Failure::usage("--tree is for a file of trees"));
    }
    if options.input.terms.are_given() && !matches!(dataset.data, Data::Terms { .. }) {
        return Err(Failure::usage("the options for texts need a folder, or --as texts"));
    }
    Ok(dataset)
}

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
    /// The notes that have been said.
    pub notes: RefCell<Vec<String>>,
}

impl Session {
    /// Checks the outputs, reads and prepares the input, and says what it found.
    pub fn start(Common { path, options }: &Common, needs: &Needs) -> Outcome<Self> {
        let outputs = Outputs::plan(&options.output, needs.formats)?;
        options.settings.to_settings(needs.lists)?;
        prepare(options)?;
        let dataset = read(path, options, needs.set_aside, &outputs)?;
        Self::with(path, dataset, options, needs, outputs)
    }

    /// [`Session::start`] for an input that is already read.
    pub fn with(
        path: &Path,
        mut dataset: Dataset,
        options: &Options,
        needs: &Needs,
        outputs: Outputs,
    ) -> Outcome<Self> {
        if let Data::Trees { trees, .. } = &mut dataset.data {
            let (count, wanted) = (trees.len(), options.input.tree);
            if wanted.is_some_and(|wanted| !(1..=count).contains(&wanted)) {
                return Err(Failure::usage(format!("--tree must be from 1 to {count}")));
            }
            if count > 1 && wanted.is_none() {
                return Err(Failure::data(format!(
                    "{} holds {count} trees; give --tree N for one, or run `cladix consensus`",
                    path.display()
                )));
            }
            *trees = vec![trees.swap_remove(wanted.unwrap_or(1) - 1)];
        }
        let analysis = Analysis::new(dataset, options.settings.to_settings(needs.lists)?)?
            .with_progress(progress());
        let truth = options
            .input
            .truth
            .as_ref()
            .map(|name| analysis.dataset().annotation(name).cloned())
            .transpose()?;
        let record = analysis
            .record_in_order()
            .into_iter()
            .filter(|(name, _)| !needs.unused.contains(&name.as_str()));
        let settings: Vec<_> = record.map(|(name, value)| format!("{name} {value}")).collect();
        let name = if path == "-" { "standard input".as_ref() } else { path };
        let line = format!(
            "{}: {}; {}",
            name.display(),
            analysis.dataset().describe(),
            settings.join(", ")
        );
        say(line.trim_end_matches([' ', ';']));
        let notes = say_reading_notes(analysis.dataset()).into();
        let session = Self { analysis, outputs, truth, notes };
        session.say_notes();
        Ok(session)
    }

    /// How well `partition` recovers the known groups, if there are any.
    pub fn agreement(&self, partition: &Partition) -> Option<Option<f64>> {
        self.truth.as_ref().map(|truth| self.analysis.agreement(partition, truth))
    }

    /// Says how well `partition` recovers the known groups, if there are any.
    pub fn say_agreement(&self, partition: &Partition) {
        self.say_notes();
        if let (Some(truth), Some(index)) = (&self.truth, self.agreement(partition)) {
            let (known, items) = (truth.groups().0.len(), self.analysis.labels().len());
            let scope = if known < items {
                format!(", on the {known} of {items} items that have one")
            } else {
                String::new()
            };
            say(&format!(
                "adjusted Rand index with \"{}\"{scope}: {}",
                truth.name,
                cladix::io::Value::from(index).shown()
            ));
        }
    }

    pub fn say_notes(&self) {
        let notes = self.analysis.take_notes();
        notes.iter().for_each(|note| say(&format!("note: {note}")));
        self.notes.borrow_mut().extend(notes);
        BAR.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }

    /// [`Session::write`], with the pictures drawn from `figure`.
    pub fn draw(
        &self,
        figure: &dyn Interactive,
        style: &Style,
        content: impl Fn(&Target, &mut dyn Write) -> Outcome<std::io::Result<()>>,
    ) -> Outcome {
        self.say_notes();
        picture::write(&self.outputs, figure, style, content)
    }

    /// Says the notes so far, and has `content` write each output.
    pub fn write(
        &self,
        content: impl Fn(&Target, &mut dyn Write) -> Outcome<std::io::Result<()>>,
    ) -> Outcome {
        self.say_notes();
        self.outputs.write(content)
    }
}

/// Says what was skipped or assumed in reading, and returns it.
pub fn say_reading_notes(dataset: &Dataset) -> Vec<String> {
    let notes: Vec<_> =
        dataset.reading_notes.iter().map(|note| crate::wording::worded(note)).collect();
    for note in &notes {
        say(&format!("note: {note}"));
    }
    notes
}
