//! Reading new items as the fitted ones were read.

use cladix_core::numbered;
use cladix_io::{Case, Expected, Kind, Ordered};

use super::Fitted;
use crate::{Columns, Dataset, Input};

/// The options of the first reading that say what the cells mean, and so hold for any later file.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Habits {
    label: Option<String>,
    transpose: bool,
    long: Vec<String>,
    pub absent: Option<f64>,
    na: Option<Vec<String>>,
    /// Unless nothing was said about letter case.
    keep_case: Option<bool>,
    /// Each column of ordered categories, with its levels.
    ordered: Vec<(String, Vec<String>)>,
    /// Whether the options left every column in.
    pub took_all_columns: bool,
    /// Whether each text was a file, and not a line.
    #[cfg_attr(feature = "serde", serde(default))]
    texts_are_files: bool,
}

impl Habits {
    pub fn of(dataset: &Dataset, original: &Columns) -> Self {
        let options = &dataset.options;
        let ordered = dataset.ordered.iter().filter(|known| original.names.contains(&known.column));
        Self {
            label: dataset.label_column.clone(),
            transpose: options.transpose,
            long: options.long.clone(),
            absent: options.absent,
            na: options.na.clone(),
            keep_case: options.case.map(|case| case == Case::Keep),
            ordered: ordered.map(|known| (known.column.clone(), known.levels.clone())).collect(),
            took_all_columns: options.columns.is_empty()
                && options.ignore.is_empty()
                && original.names == numbered(original.names.len()),
            texts_are_files: dataset.is_from_texts() && dataset.is_from_folder,
        }
    }

    pub fn keeps_case(&self) -> bool {
        self.keep_case == Some(true)
    }
}

impl Fitted {
    /// `input` with all filled in that makes a file of new items mean what the fitted one did: its
    /// columns and labels, categories, markers of missing cells and layout, or how its texts are
    /// counted. What is set already stays, but for the terms.
    pub fn input(&self, input: &Input) -> Input {
        let mut input = input.clone();
        let options = &mut input.options;
        if let Some(terms) = &self.terms {
            if self.reading.texts_are_files && options.kind.is_none() {
                input.is_one_text = true;
            } else {
                options.kind.get_or_insert(Kind::Texts);
            }
            return Input { terms: terms.clone(), ..input };
        }
        let habits = &self.reading;
        options.kind.get_or_insert(Kind::Table);
        options.transpose |= habits.transpose;
        options.na = options.na.take().or_else(|| habits.na.clone());
        let case = habits.keep_case.map(|keeps| if keeps { Case::Keep } else { Case::Fold });
        options.case = options.case.or(case);
        if options.long.is_empty() {
            options.long.clone_from(&habits.long);
        }
        options.absent = options.absent.or(habits.absent);
        let ordered = habits.ordered.iter().cloned();
        options.ordered.extend(ordered.map(|(column, levels)| Ordered { column, levels }));
        let factors = self.categories.iter().filter_map(|coded| self.columns.get(coded.column));
        options.expected = Some(Expected {
            label: habits.label.clone(),
            columns: self.columns.clone(),
            factors: factors.cloned().collect(),
            are_named: self.are_named,
        });
        input
    }
}
