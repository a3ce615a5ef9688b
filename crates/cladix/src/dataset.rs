use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use cladix_core::memory::Bytes;
use cladix_core::{Annotation, Condensed, Table, Values, counted, some_of, visible};
use cladix_io::Content;
use cladix_text::{Terms, Unit, Weighting};
use cladix_tree::Tree;

use crate::Error;

/// The peak while a tree is read, measured on three million leaves.
const BYTES_PER_LEAF: usize = 500;

/// How to read a [`Dataset`].
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// How to read the file.
    pub options: cladix_io::Options,
    /// How texts become rows.
    pub terms: Terms,
    /// A file of names for the items, one per line.
    pub labels: Option<PathBuf>,
    /// A table of annotations, matched to the items by the labels in its first column.
    pub annotations: Option<PathBuf>,
}

/// Items to cluster, or trees that are already made, with what is known about them.
#[derive(Debug)]
pub struct Dataset {
    /// The data.
    pub data: Data,
    /// What else is known about each item.
    pub annotations: Vec<Annotation>,
    /// The name of the column that gave the labels.
    pub label_column: Option<String>,
    /// What was skipped or assumed in reading.
    pub reading_notes: Vec<cladix_io::Note>,
    /// What was lacking in the side files.
    pub notes: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// The kinds of data.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Data {
    /// Measurements. The columns listed in `categories` hold codes that stand for text.
    Table { table: Table, categories: Vec<usize> },
    /// A document-term matrix, and the `terms` settings that made it.
    Terms { table: Table, terms: Terms },
    /// A `matrix` of distances.
    Distances { matrix: Condensed<f64>, labels: Vec<String> },
    /// For each item, one word for each meaning.
    Words { labels: Vec<String>, lists: Vec<Vec<String>> },
    /// At least one tree, and the `settings` saved with it.
    Trees { trees: Vec<Tree>, settings: BTreeMap<String, String> },
    /// Saved replicates of a consensus.
    #[cfg(feature = "serde")]
    Part(cladix_consensus::Part),
}

impl From<Data> for Dataset {
    fn from(data: Data) -> Self {
        Self {
            data,
            annotations: Vec::new(),
            label_column: None,
            reading_notes: Vec::new(),
            notes: Vec::new(),
            files: Vec::new(),
        }
    }
}

impl From<Table> for Dataset {
    fn from(table: Table) -> Self {
        Data::Table { table, categories: Vec::new() }.into()
    }
}

impl Dataset {
    /// Reads a file, a folder of texts, or standard input for `-`.
    pub fn read(path: &Path, input: &Input) -> Result<Self, Error> {
        let cladix_io::Reading { content, annotations, label_column, notes, files } =
            cladix_io::read(path, &input.options)?;
        let in_file = |error: Error| match error {
            Error::Data(message) => {
                Error::Data(format!("{}: {message}", visible(&path.to_string_lossy())))
            }
            other => other,
        };
        let mut labels = input
            .labels
            .as_ref()
            .map(|path| cladix_io::read_lines(path, &input.options))
            .transpose()?;
        let data = Data::of(content, &input.terms, &mut labels).map_err(in_file)?;
        let mut dataset =
            Self { annotations, label_column, reading_notes: notes, files, ..data.into() };
        if let Some(labels) = labels {
            let (items, file) =
                (dataset.labels().len(), input.labels.as_ref().expect("they came from it"));
            if labels.len() != items {
                let hint = if labels.len() == items + 1 {
                    "; if the first is a heading, remove it"
                } else {
                    ""
                };
                return Err(Error::Data(format!(
                    "{}: expected {items} labels but found {}{hint}",
                    file.display(),
                    labels.len()
                )));
            }
            dataset = dataset.with_labels(labels)?;
        }
        if let Some(path) = &input.annotations {
            let (labels, annotations) =
                cladix_io::read_annotations(path, input.options.encoding.clone())?;
            let matched = matched(dataset.labels(), &labels, annotations)
                .map_err(|problem| Error::Data(format!("{}: {problem}", path.display())))?;
            dataset.annotations.extend(matched);
            let known: HashSet<_> = labels.iter().collect();
            let lacking: Vec<_> =
                dataset.labels().iter().filter(|label| !known.contains(label)).collect();
            let note = (!lacking.is_empty())
                .then(|| format!("{} has no row for {}", path.display(), some_of(lacking.iter())));
            dataset.notes.extend(note);
        }
        dataset.files.extend(input.labels.iter().chain(&input.annotations).cloned());
        Ok(dataset)
    }

    /// The same data with a new label for each item.
    pub fn with_labels(mut self, new: Vec<String>) -> Result<Self, Error> {
        cladix_core::Error::check_count("labels", self.labels().len(), new.len())?;
        match &mut self.data {
            Data::Table { table, .. } | Data::Terms { table, .. } => table.set_labels(new)?,
            Data::Distances { labels, .. } | Data::Words { labels, .. } => *labels = new,
            Data::Trees { trees, .. } if trees.len() == 1 => {
                *trees = vec![trees.remove(0).with_labels(new)?]
            }
            _ => {
                return Err(Error::Settings(
                    "several trees are matched by their own labels, so they take no others".into(),
                ));
            }
        }
        Ok(Self { label_column: None, ..self })
    }

    /// The label of each item.
    pub fn labels(&self) -> &[String] {
        match &self.data {
            Data::Table { table, .. } | Data::Terms { table, .. } => table.labels(),
            Data::Distances { labels, .. } | Data::Words { labels, .. } => labels,
            Data::Trees { trees, .. } => trees.first().map_or(&[], Tree::labels),
            #[cfg(feature = "serde")]
            Data::Part(_) => &[],
        }
    }

    /// The measurements or the document-term matrix.
    pub fn table(&self) -> Option<&Table> {
        match &self.data {
            Data::Table { table, .. } | Data::Terms { table, .. } => Some(table),
            _ => None,
        }
    }

    /// The number of measurements, terms or words that each item has.
    pub(crate) fn columns(&self) -> usize {
        match &self.data {
            Data::Words { lists, .. } => lists.first().map_or(0, Vec::len),
            _ => self.table().map_or(0, |table| table.columns().len()),
        }
    }

    /// The annotation of this name, whatever its case and outer spaces.
    pub fn annotation(&self, name: &str) -> Result<&Annotation, Error> {
        let wanted = name.trim().to_lowercase();
        self.annotations
            .iter()
            .find(|annotation| annotation.name.trim().to_lowercase() == wanted)
            .ok_or_else(|| {
                let columns = self.table().map_or(&[][..], Table::columns).iter();
                let known: Vec<_> = self
                    .annotations
                    .iter()
                    .map(|annotation| &annotation.name)
                    .chain(columns)
                    .filter(|name| !name.is_empty())
                    .collect();
                let hint = if known.is_empty() {
                    "give --annotations FILE with one".into()
                } else {
                    format!("there are {}", some_of(known.iter()))
                };
                Error::Settings(format!("there is no column \"{}\"; {hint}", visible(name)))
            })
    }

    /// What was read and what was used as what, in a line.
    pub fn describe(&self) -> String {
        let items = self.labels().len();
        let mut parts = vec![match &self.data {
            Data::Table { table, .. } => format!(
                "{} × {} ({})",
                counted(items, "row"),
                counted(table.columns().len(), "column"),
                some_of(table.columns().iter())
            ),
            Data::Terms { table, terms } => {
                let rows = terms
                    .segment
                    .map_or("documents".into(), |words| format!("segments of {words} words"));
                let unit = match terms.unit {
                    Unit::Words => "words".into(),
                    Unit::Characters(length) => format!("character {length}-grams"),
                };
                let cells = if terms.weighting == Weighting::Relative {
                    "relative frequencies".into()
                } else {
                    terms.weighting.to_string()
                };
                format!("{items} {rows} × {} {unit}, as {cells}", table.columns().len())
            }
            Data::Distances { .. } => format!("distances of {items} items"),
            Data::Words { .. } => {
                format!("{} × {}", counted(items, "list"), counted(self.columns(), "word"))
            }
            Data::Trees { trees, .. } if trees.len() == 1 => {
                format!("a tree of {}", counted(items, "item"))
            }
            Data::Trees { trees, .. } => format!("{} trees of {items} items", trees.len()),
            #[cfg(feature = "serde")]
            Data::Part(part) => format!("{} saved replicates", part.numbers().count()),
        }];
        let role = if matches!(self.data, Data::Words { .. }) { "meanings" } else { "labels" };
        parts.extend(self.label_column.as_ref().map(|name| match name.as_str() {
            "" => format!("{role} from the unnamed column"),
            name => format!("{role} from \"{}\"", visible(name)),
        }));
        let aside: Vec<_> = self
            .annotations
            .iter()
            .map(|own| &own.name)
            .filter(|&name| Some(name) != self.label_column.as_ref() && !name.is_empty())
            .collect();
        parts.extend(
            (!aside.is_empty()).then(|| format!("not clustered: {}", some_of(aside.iter()))),
        );
        parts.join("; ")
    }
}

impl Data {
    /// Takes the `labels` if they are for documents, which must have them before they are segmented.
    fn of(
        content: Content,
        terms: &Terms,
        labels: &mut Option<Vec<String>>,
    ) -> Result<Self, Error> {
        let trees = |trees| Self::Trees { trees, settings: BTreeMap::new() };
        // A few bytes of text make a leaf, so the memory for them is checked first.
        let needed = match &content {
            Content::Newick(text) => text.matches(',').count() * BYTES_PER_LEAF,
            Content::Json(text) => text.matches('[').count() * BYTES_PER_LEAF,
            _ => 0,
        };
        Bytes(needed as u128).check_available()?;
        Ok(match content {
            Content::Table { table, categories } => Self::Table { table, categories },
            Content::Distances { matrix, labels } => Self::Distances { matrix, labels },
            Content::Words { labels, lists } => Self::Words { labels, lists },
            Content::Texts { labels: own, documents } => Self::Terms {
                table: terms.of_texts(&labels.take().unwrap_or(own), &documents)?.table,
                terms: terms.clone(),
            },
            Content::Linkage(merges) => trees(vec![Tree::from_merges(&merges, None)?]),
            Content::Newick(text) => {
                match Tree::all_from_newick(&text).collect::<Result<Vec<_>, _>>()? {
                    all if all.is_empty() => return Err(Error::Data("there is no tree".into())),
                    all => trees(all),
                }
            }
            #[cfg(feature = "serde")]
            Content::Json(text) => match cladix_consensus::Part::read(&text) {
                Some(part) => Self::Part(part?),
                None => {
                    let saved = cladix_tree::Saved::read(&text)
                        .map_err(|error| Error::Data(Error::from(error).to_string()))?;
                    Self::Trees { trees: vec![saved.tree], settings: saved.settings }
                }
            },
            #[cfg(not(feature = "serde"))]
            Content::Json(_) => {
                return Err(Error::Data("reading a saved tree needs the `serde` feature".into()));
            }
        })
    }
}

/// The `annotations` of a side table with rows named `theirs`, in the order of `labels`. An item that
/// the table lacks gets gaps.
pub(crate) fn matched(
    labels: &[String],
    theirs: &[String],
    mut annotations: Vec<Annotation>,
) -> Result<Vec<Annotation>, String> {
    if labels == theirs {
        return Ok(annotations);
    }
    let mut rows = HashMap::new();
    if let Some((_, label)) =
        theirs.iter().enumerate().find(|&(row, label)| rows.insert(label, row).is_some())
    {
        return Err(format!("the label \"{}\" has two rows", visible(label)));
    }
    let rows: Vec<_> =
        labels.iter().map(|label| rows.get(label).copied().unwrap_or(theirs.len())).collect();
    if rows.iter().all(|&row| row == theirs.len()) {
        return Err(format!(
            "its first column matches no label; the labels are {}",
            some_of(labels.iter())
        ));
    }
    for annotation in &mut annotations {
        match &mut annotation.values {
            Values::Categories(texts) => texts.push(None),
            Values::Numbers(numbers) => numbers.push(f64::NAN),
        }
    }
    Ok(annotations.iter().map(|annotation| annotation.select(&rows)).collect())
}
