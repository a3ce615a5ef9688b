use cladix_core::{Table, parallel};
use rustc_hash::FxHashMap;

use crate::counts::{Counts, columns, matrix};
use crate::sieve::Sieve;
use crate::{Error, Language, OutOfRange, Vocabulary, tokens};

/// How documents become rows. The default is stylometry's: the 500 most frequent words in lower
/// case, each as a share of all the document's words.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terms {
    /// What is counted.
    pub unit: Unit,
    /// Tells `The` from `the`.
    pub keep_case: bool,
    /// Words to remove before anything is counted. One that ends in an apostrophe is also taken off
    /// the start of a word. With a [language's list](Language::stop_words) among them, or a stemmer,
    /// that language's elisions, capitals and variant spellings are followed.
    pub stop_words: Vec<String>,
    /// Reduces words to their stems, which keep their capitals if case is kept.
    pub stem: Option<Language>,
    /// Keeps only so many terms, by their count in all documents and then by spelling.
    pub most_frequent: Option<usize>,
    /// Keeps only terms that at least this share of the documents use.
    pub cull: f64,
    /// Keeps just these terms, in place of the last two settings.
    pub vocabulary: Option<Vocabulary>,
    /// Cuts each document into rows of so many words. Words left over at the end are dropped, and a
    /// document that has fewer gets no row.
    pub segment: Option<usize>,
    /// What a cell holds.
    pub weighting: Weighting,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            unit: Unit::Words,
            keep_case: false,
            stop_words: Vec::new(),
            stem: None,
            most_frequent: Some(500),
            cull: 0.0,
            vocabulary: None,
            segment: None,
            weighting: Weighting::Relative,
        }
    }
}

/// What counts as a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Unit {
    /// Unicode's words that have a letter.
    Words,
    /// Runs of so many characters, in the words joined by single spaces.
    Characters(usize),
    /// Runs of so many words, joined by single spaces. Stop words are taken out first.
    WordRuns(usize),
}

/// What a cell of the matrix holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Weighting {
    /// How often the document uses the term.
    Counts,
    /// That count as a share of all the document's terms, kept or not.
    Relative,
    /// The count times 1 + ln((1 + n)/(1 + documents with the term)), in rows of unit length, as in
    /// scikit-learn.
    TfIdf,
}

cladix_core::named!(Weighting { "counts" => Self::Counts, "relative" => Self::Relative, "tfidf" => Self::TfIdf });

/// A document-term matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct TermTable {
    /// A row for each document or segment, and a column for each term, the most frequent first.
    pub table: Table,
    /// The document that each row comes from.
    pub documents: Vec<usize>,
    /// The documents that have no row, since they are shorter than a segment.
    pub too_short: Vec<usize>,
}

/// The counts of each segment of a document, or `None` if it has no words.
type Segments = Option<Vec<Counts>>;

impl Terms {
    /// Counts the terms of `texts`, in parallel and in time linear in their length.
    ///
    /// ```
    /// let terms = cladix_text::Terms { most_frequent: Some(1), ..Default::default() };
    /// let table = terms.of_texts(&["one", "two"], &["To be or not", "be, be!"])?.table;
    /// assert_eq!(table.columns(), ["be"]);
    /// assert_eq!(table.cells().dense()?.column(0).to_vec(), [0.25, 1.0]);
    /// # Ok::<(), cladix_text::Error>(())
    /// ```
    ///
    /// # Errors
    /// A document has no words, or all have fewer than a segment; no term is left; or a setting is out
    /// of range.
    pub fn of_texts(
        &self,
        labels: &[impl AsRef<str>],
        texts: &[impl AsRef<str> + Sync],
    ) -> Result<TermTable, Error> {
        let size: usize = texts.iter().map(|text| text.as_ref().len()).sum();
        self.count(labels, texts, size, |text, sieve| {
            self.rows(tokens::words(&sieve.normalise(text.as_ref())), sieve)
        })
    }

    /// [`Terms::of_texts`] for documents that are already split into words.
    pub fn of_tokens<Token: AsRef<str>>(
        &self,
        labels: &[impl AsRef<str>],
        documents: &[impl AsRef<[Token]> + Sync],
    ) -> Result<TermTable, Error> {
        let size: usize = documents.iter().map(|tokens| 6 * tokens.as_ref().len()).sum();
        self.count(labels, documents, size, |document, sieve| {
            let words: Vec<_> =
                document.as_ref().iter().map(|token| sieve.normalise(token.as_ref())).collect();
            self.rows(words.iter().map(AsRef::as_ref).collect(), sieve)
        })
    }

    fn count<Document: Sync>(
        &self,
        labels: &[impl AsRef<str>],
        documents: &[Document],
        size: usize,
        segments: impl Fn(&Document, &Sieve) -> Segments + Sync,
    ) -> Result<TermTable, Error> {
        self.check()?;
        cladix_core::Error::check_count("labels", documents.len(), labels.len())?;
        if documents.is_empty() {
            return Err(cladix_core::Error::NoItems.into());
        }
        let sieve = Sieve::new(self);
        let threads = parallel::threads_for(10 * size);
        let counted =
            parallel::map(threads, documents.iter(), |document| segments(document, &sieve));
        let labels: Vec<_> = labels.iter().map(AsRef::as_ref).collect();
        self.table(&labels, counted, &sieve)
    }

    fn table(
        &self,
        labels: &[&str],
        counted: Vec<Segments>,
        sieve: &Sieve,
    ) -> Result<TermTable, Error> {
        let mut rows = Vec::new();
        let mut row_labels = Vec::new();
        let mut origins = Vec::new();
        let mut too_short = Vec::new();
        for (document, (&label, counted)) in labels.iter().zip(counted).enumerate() {
            if counted.is_none() && self.segment.is_none() {
                return Err(Error::EmptyDocument(label.into()));
            }
            let segments = counted.unwrap_or_default();
            if segments.is_empty() {
                too_short.push(document);
            }
            for (number, counts) in (1..).zip(segments) {
                row_labels.push(self.segment.map_or(label.into(), |_| format!("{label}_{number}")));
                origins.push(document);
                rows.push(counts);
            }
        }
        if rows.is_empty() {
            return Err(Error::ShortDocument(labels[0].into()));
        }
        let (terms, rarities) = columns(&rows, self, sieve)?;
        let cells = matrix(&rows, &terms, &rarities, self.weighting);
        Ok(TermTable {
            table: Table::new(cells, Some(row_labels), Some(terms))?,
            documents: origins,
            too_short,
        })
    }

    fn rows(&self, words: Vec<&str>, sieve: &Sieve) -> Segments {
        // The stems must outlive the words that come to point at them.
        let mut sifted = Vec::new();
        let mut words = words;
        if !sieve.passes_all() {
            let mut places = FxHashMap::default();
            let mut place_of = |word| {
                *places.entry(word).or_insert_with(|| {
                    sifted.push(sieve.sift(word));
                    sifted.len() - 1
                })
            };
            let places: Vec<_> = words.into_iter().map(&mut place_of).collect();
            words = places.into_iter().filter_map(|place| sifted[place].as_deref()).collect();
        }
        let count = |words: &[&str]| match self.unit {
            Unit::Words => Counts::of(words),
            Unit::Characters(length) => {
                Counts::of(&tokens::character_grams(&words.join(" "), length))
            }
            Unit::WordRuns(length) => {
                Counts::of(&tokens::word_grams(words, &words.join(" "), length))
            }
        };
        (!words.is_empty())
            .then(|| words.chunks_exact(self.segment.unwrap_or(words.len())).map(count).collect())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let out_of_range = match self {
            Self { unit: Unit::Characters(0), .. } => OutOfRange::Characters,
            Self { unit: Unit::WordRuns(0), .. } => OutOfRange::Words,
            Self { most_frequent: Some(0), .. } => OutOfRange::MostFrequent,
            Self { segment: Some(0), .. } => OutOfRange::Segment,
            Self { cull, .. } if !(0.0..=1.0).contains(cull) => OutOfRange::Cull,
            _ => return Ok(()),
        };
        Err(Error::BadSetting(out_of_range))
    }
}
