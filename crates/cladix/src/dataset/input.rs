use std::path::PathBuf;

use cladix_io::{Kind, Options, TextColumns};
use cladix_metrics::Measure;
use cladix_text::Terms;

use crate::{Dissimilarity, Settings};

/// How to read a [`Dataset`](crate::Dataset).
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// How to read the file.
    pub options: Options,
    /// How texts become rows.
    pub terms: Terms,
    /// Whether a file of text is one document. Otherwise it takes [`Kind::Texts`](cladix_io::Kind), and
    /// has one on each line.
    pub is_one_text: bool,
    /// A file of names for the items, one per line.
    pub labels: Option<PathBuf>,
    /// A table of annotations, matched to the items by the labels in its first column.
    pub annotations: Option<PathBuf>,
}

impl Input {
    /// Fills in what follows from the `settings`: the file is read to [suit their metric](Input::suited_to),
    /// and the column of the rows' weights is set aside.
    pub fn for_settings(self, settings: &Settings) -> Self {
        self.suited_to(settings.metric.as_slice()).weighted_by(settings.row_weights.as_deref())
    }

    /// Sets aside the `column` of the rows' weights, if there is one.
    pub fn weighted_by(mut self, column: Option<&str>) -> Self {
        self.options.annotations.extend(column.map(String::from));
        self
    }

    /// Fills in what follows from the `metrics` that will compare the items: Gower takes text as
    /// categories, the set metrics and Hamming take yes and no as 1 and 0, and a metric of words
    /// takes the file as word lists. What is set already stays.
    ///
    /// ```
    /// use cladix::io::TextColumns;
    /// use cladix::{Input, Measure};
    ///
    /// let input = Input::default().suited_to(&[Measure::Gower.into()]);
    /// assert_eq!(input.options.text_columns, TextColumns::Categories);
    /// ```
    pub fn suited_to(mut self, metrics: &[Dissimilarity]) -> Self {
        let all_are = |test: fn(Measure) -> bool| {
            !metrics.is_empty() && metrics.iter().all(|metric| metric.measure().is_some_and(test))
        };
        if metrics.iter().any(|metric| matches!(metric, Dissimilarity::Words(_))) {
            self.options.kind.get_or_insert(Kind::Words);
        }
        if self.options.text_columns == TextColumns::default() {
            if all_are(|measure| measure == Measure::Gower) {
                self.options.text_columns = TextColumns::Categories;
            } else if all_are(|measure| measure.compares_sets() || measure == Measure::Hamming) {
                self.options.text_columns = TextColumns::YesNo;
            }
        }
        self
    }
}
