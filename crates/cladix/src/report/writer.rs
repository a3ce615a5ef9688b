//! What the sections of a report share.

use cladix_core::{Explain, Names, Partition, Setting};
use cladix_render::Style;
use cladix_tree::Clusters;
use cladix_web::{Cell, Interactive, Page};

use super::subject::Report;
use crate::note::add_new;
use crate::{Error, ErrorClass, Note, Scores};

/// Clusters beyond which a table lists no more.
const MOST_LISTED: usize = 40;

/// Why a section was not written.
pub enum Unwritten {
    /// It does not apply, or would take too long: the reason, as the end of a sentence.
    LeftOut(String),
    /// One of its steps failed.
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Unwritten {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub type Written = Result<(), Unwritten>;

pub fn left_out<V>(reason: impl Into<String>) -> Result<V, Unwritten> {
    Err(Unwritten::LeftOut(reason.into()))
}

/// A report on its way to a page.
pub struct Writer<'a> {
    pub report: Report<'a>,
    /// The evidence for the report's own clusters: one score.
    pub evidence: Option<Scores>,
    pub page: Page,
    style: Style,
    /// Each is given once, at the end of the section in which it arose.
    notes: Vec<Note>,
    notes_given: usize,
}

impl<'a> Writer<'a> {
    pub fn new(report: Report<'a>, style: Style, page: Page) -> Result<Self, Error> {
        let mut notes = report.prepared.notes().to_vec();
        // The section on the number of clusters says that in its own words.
        let is_news = |note: &&Note| !matches!(note, Note::BestSilhouette { .. });
        add_new(&mut notes, report.notes.iter().filter(is_news).cloned());
        let mut evidence = None;
        if let Some(clusters) = report.clusters {
            let scores = Scores::of(report.prepared, report.tree, vec![clusters.clone()])?;
            add_new(&mut notes, scores.notes.iter().cloned());
            evidence = Some(scores);
        }
        Ok(Self { report, evidence, page, style, notes, notes_given: 0 })
    }

    /// Writes a section, or says why not. Only a request to stop ends the whole report.
    pub fn section(
        &mut self,
        heading: &str,
        write: fn(&mut Writer) -> Written,
    ) -> Result<(), Error> {
        self.page.section(heading);
        let names = self.names();
        let reason = match write(self) {
            Ok(()) => None,
            Err(Unwritten::LeftOut(reason)) => Some(reason),
            Err(Unwritten::Failed(error)) if error.class() == ErrorClass::Stopped => {
                return Err(error);
            }
            Err(Unwritten::Failed(error)) => Some(error.explain(names)),
        };
        if let Some(reason) = reason {
            self.page.note(&format!("Left out: {reason}."));
        }
        for note in &self.notes[self.notes_given..] {
            self.page.note(&format!("Note: {}.", note.explain(names)));
        }
        self.notes_given = self.notes.len();
        Ok(())
    }

    pub fn add_notes(&mut self, notes: &[Note]) {
        add_new(&mut self.notes, notes.iter().cloned());
    }

    pub fn names(&self) -> Names<'a> {
        let names = Names::default();
        self.report.wording.map_or(names, |wording| names.worded(wording))
    }

    pub fn items(&self) -> usize {
        self.report.tree.items()
    }

    pub fn clusters(&self) -> Result<&'a Clusters, Unwritten> {
        let Some(clusters) = self.report.clusters else {
            let remedy = self.names().remedy(Setting::Count.any("N"));
            return left_out(format!("the tree has no heights to choose a cut by; give {remedy}"));
        };
        if clusters.partition.count() == 0 {
            return left_out("the cut finds no cluster");
        }
        Ok(clusters)
    }

    /// Leaves the section out if the input is only a tree, or has more than so many items.
    pub fn needs_data(&self, most: usize, work: &str) -> Written {
        self.report.prepared.check_has_data()?;
        match self.items() {
            items if items <= most => Ok(()),
            items => left_out(format!(
                "with {items} items {work} would take too long; the limit is {most}"
            )),
        }
    }

    pub fn chart(&mut self, figure: &dyn Interactive) -> Written {
        self.page.chart(&figure.chart(&self.style)?);
        Ok(())
    }

    /// Adds a table of the first clusters, with each one's number and size, and then its `cells` under
    /// these `headings`.
    pub fn cluster_table(
        &mut self,
        partition: &Partition,
        headings: [&str; 2],
        cells: impl Fn(usize) -> [Cell; 2],
    ) {
        let count = partition.count();
        let colours = self.style.palettes.clusters.colours(count);
        let row = |cluster: usize| {
            let mut number = (cluster + 1).to_string();
            number.extend(self.style.cluster_name(cluster).map(|name| format!(": {name}")));
            let number = Cell::Coloured(number, colours[cluster]);
            let size = Cell::Number(partition.sizes()[cluster].to_string());
            [number, size].into_iter().chain(cells(cluster)).collect()
        };
        let rows: Vec<Vec<Cell>> = (0..count.min(MOST_LISTED)).map(row).collect();
        self.page.table(&[["Cluster", "Items"], headings].concat(), &rows);
        if count > MOST_LISTED {
            self.page.note(&format!("These are the first {MOST_LISTED} of {count} clusters."));
        }
    }
}

/// To two decimals, so that a verdict agrees with the number beside it.
pub fn as_shown(value: f64) -> f64 {
    (100.0 * value).round() / 100.0
}
