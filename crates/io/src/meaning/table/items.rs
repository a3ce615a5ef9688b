//! The items of a sheet: their labels, and which of them the options keep.

use std::ops::Range;

use cladix_core::memory::Bytes;
use ndarray::s;

use super::axes::Axes;
use super::levels::Levels;
use crate::cells::markers::is_missing;
use crate::cells::text::{is_measurement, yes_or_no};
use crate::directory::{Directory, others};
use crate::meaning::choice::{self, Choice, Scale, Use};
use crate::meaning::columns::{all_different, counts_rows, name_groups};
use crate::meaning::names::{is_unnamed, names_an_identifier};
use crate::sheet::Sheet;
use crate::{Doubt, Error, Note, Options, Problem, TextColumns};

/// A sheet with just its items below the names.
pub struct Items<'a> {
    pub sheet: Sheet<'a>,
    pub options: &'a Options,
    /// The first row of data.
    pub top: usize,
    pub names: Vec<String>,
    pub choice: Choice,
    /// The column of labels.
    pub label: Option<usize>,
    pub labels: Vec<String>,
    /// The rows that describe the columns, with a cell for each column of the sheet.
    pub descriptions: Vec<(String, Levels)>,
}

impl<'a> Items<'a> {
    pub fn new(sheet: Sheet<'a>, has_header: bool, options: &'a Options) -> Result<Self, Error> {
        let axes = Axes::of(sheet, has_header, options)?;
        let mut names = axes.sheet.column_names(axes.top);
        for &column in &axes.describing_columns {
            names[column] = without_mark(&names[column]);
        }
        let mut items = Self {
            choice: Choice::of(&names, options)?,
            sheet: axes.sheet,
            options,
            top: axes.top,
            names,
            label: None,
            labels: Vec::new(),
            descriptions: Vec::new(),
        };
        items.set_aside(&axes.describing_columns);
        let totals = items.set_aside(&axes.totals);
        items.sheet.notes.extend((!totals.is_empty()).then_some(Note::TotalColumns(totals)));
        items.follow_declared_factors();

        let named = match axes.has_used_label {
            true => None,
            false => choice::label(&Directory::of_columns(&items.names), options)?,
        };
        let numbers =
            items.keep_chosen_rows(axes.label, named, &axes.describing_rows, axes.first_origin)?;
        items.label = match named {
            Some(column) => column,
            None => items.guess_label(axes.label)?,
        };
        items.labels = items.all_labels(numbers)?;
        items.drop_items()?;
        Ok(items)
    }

    pub fn rows(&self) -> Range<usize> {
        self.top..self.sheet.height()
    }

    pub fn texts(&self, column: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.rows().map(move |row| self.sheet.text(row, column))
    }

    /// Keeps from clustering those of the `columns` that the options say nothing of, and names them.
    fn set_aside(&mut self, columns: &[usize]) -> Vec<String> {
        let mut names = Vec::new();
        for &column in columns {
            let usage = &mut self.choice.columns[column].usage;
            if *usage == Use::Unstated {
                *usage = Use::SetAside;
                names.push(self.names[column].clone());
            }
        }
        names
    }

    /// Numbers that the file itself calls categories count so, where categories are compared.
    fn follow_declared_factors(&mut self) {
        let compares = self.options.text_columns == TextColumns::Categories;
        let Some(layout) = self.sheet.layout.as_ref().filter(|_| compares) else { return };
        for (name, asked) in self.names.iter().zip(&mut self.choice.columns) {
            if layout.factors.contains(name) {
                asked.scale.get_or_insert(Scale::Factor);
            }
        }
    }

    /// Takes out the rows that describe the columns, and those that the options for columns rule out.
    /// Returns each row's number in the file, where the first has that `first_origin`.
    fn keep_chosen_rows(
        &mut self,
        seeming_label: Option<usize>,
        named_label: Option<Option<usize>>,
        describing: &[usize],
        first_origin: usize,
    ) -> Result<Vec<usize>, Error> {
        let mut kept: Vec<_> = self.rows().collect();
        let mut describing = describing.to_vec();
        let mut is_item: Vec<_> =
            self.rows().map(|row| describing.binary_search(&row).is_err()).collect();
        if self.choice.names_rows() {
            let column =
                named_label.flatten().or(seeming_label).or_else(|| self.identifying_column());
            let labels = column.map(|column| Vec::from_iter(self.texts(column).map(String::from)));
            let rows = self.choice.rows(&labels.unwrap_or_default(), kept.len(), &self.names)?;
            kept = rows.kept.iter().map(|row| self.top + row).collect();
            // A row that was chosen is an item whatever it seemed, and one that was ignored describes nothing.
            describing.retain(|row| kept.binary_search(row).is_ok() != rows.are_chosen);
            for row in rows.kept.into_iter().filter(|_| rows.are_chosen) {
                is_item[row] = true;
            }
        }
        kept.retain(|row| is_item[row - self.top]);
        if kept.is_empty() {
            return Err(Problem::NoRows.into());
        }
        self.descriptions =
            describing.iter().map(|&row| self.description(row, seeming_label)).collect();
        let numbers = self.numbers_in_file(&is_item, first_origin);
        let numbers = kept.iter().map(|row| numbers[row - self.top]).collect();
        if kept.len() < self.rows().len() {
            let gone: Vec<_> = self.rows().filter(|row| kept.binary_search(row).is_err()).collect();
            self.sheet.forget(&gone, &[]);
        }
        Ok(numbers)
    }

    /// Totals that were skipped keep their numbers, so that the items can be joined back to the file.
    fn numbers_in_file(&self, is_item: &[bool], first_origin: usize) -> Vec<usize> {
        let mut describing_before = 0;
        let number = |(row, &is_item): (usize, &bool)| {
            let place = self.sheet.origin(row).checked_sub(first_origin);
            describing_before += usize::from(!is_item && place.is_some());
            (place.unwrap_or(0) + 1).saturating_sub(describing_before)
        };
        self.rows().zip(is_item).map(number).collect()
    }

    fn description(&self, row: usize, label: Option<usize>) -> (String, Levels) {
        let name = label.map(|column| without_mark(self.sheet.text(row, column)));
        let by_line = || format!("line {}", self.sheet.line(row, 0));
        let cell = |column| {
            (!self.sheet.is_blank(row, column)).then(|| self.sheet.text(row, column).into())
        };
        (
            name.filter(|name| !name.is_empty()).unwrap_or_else(by_line),
            (0..self.names.len()).map(cell).collect(),
        )
    }

    /// The column that tells the items apart, which is the `seeming` one unless that names groups.
    fn guess_label(&mut self, seeming: Option<usize>) -> Result<Option<usize>, Error> {
        let Some(column) = seeming.filter(|&column| self.choice.columns[column].may_label()) else {
            self.refuse_row_numbers()?;
            return Ok(self.identifying_column());
        };
        if self.is_compared(column) {
            return Ok(self.identifying_column());
        }
        let is_said_to_group =
            self.choice.columns[column].is_shown && !all_different(self.texts(column));
        if !is_said_to_group && !name_groups(self.texts(column)) {
            return Ok(Some(column));
        }
        // Whoever merges cells means them as the labels of their rows.
        let is_merged = column == 0 && self.sheet.has_merged_labels();
        let label = self.identifying_column().or(is_merged.then_some(column));
        if label != Some(column) {
            self.set_aside(&[column]);
        }
        if label.is_none() && self.options.labels.is_none() {
            self.sheet.notes.push(Note::NamesGroups(self.names[column].clone()));
        }
        Ok(label)
    }

    /// Stops where a first column that is about to be clustered just numbers the rows.
    fn refuse_row_numbers(&self) -> Result<(), Doubt> {
        let is_open = self.choice.columns[0].usage == Use::Unstated && self.names.len() > 1;
        match is_open && counts_rows(self.sheet.numbers.slice(s![self.top.., 0])) {
            true => Err(Doubt::RowNumbers { column: self.names[0].clone() }),
            false => Ok(()),
        }
    }

    /// Whether a named column of repeating text is among those that the metric compares.
    fn is_compared(&self, column: usize) -> bool {
        let name = &self.names[column];
        let suits_metric = match self.options.text_columns {
            TextColumns::Annotations => false,
            TextColumns::YesNo => {
                self.texts(column).all(|text| is_missing(text) || yes_or_no(text).is_some())
            }
            TextColumns::Categories => name_groups(self.texts(column)),
        };
        suits_metric
            && self.choice.columns[column].usage == Use::Unstated
            && !is_unnamed(name)
            && !names_an_identifier(name)
            && self.rows().len() > 1
    }

    /// A later column of text that differs in every row.
    fn identifying_column(&self) -> Option<usize> {
        let is_name = |row: usize, column: usize| {
            self.sheet.is_text(row, column) && !is_measurement(self.sheet.text(row, column))
        };
        (1..self.names.len()).find(|&column| {
            self.choice.columns[column].may_label()
                && self.rows().len() > 2
                && is_name(self.top, column)
                && all_different(self.texts(column))
                && self.rows().all(|row| is_name(row, column))
        })
    }

    fn all_labels(&self, numbers: Vec<usize>) -> Result<Vec<String>, Error> {
        if let Some(given) = choice::given_labels(numbers.len(), self.options)? {
            return Ok(given);
        }
        self.check_room_for_texts()?;
        Ok(match self.label {
            Some(column) => self.texts(column).map(String::from).collect(),
            None => numbers.iter().map(usize::to_string).collect(),
        })
    }

    /// A short text takes 32 bytes of the heap, beside its place in a list.
    pub fn check_room_for_texts(&self) -> Result<(), cladix_core::Error> {
        Bytes::of::<(String, [u8; 32])>(self.rows().len() as u128).check_available()
    }

    fn drop_items(&mut self) -> Result<(), Error> {
        let dropped = choice::dropped(&self.labels, self.options)?;
        if !dropped.is_empty() {
            let kept = others(self.labels.len(), &dropped);
            self.labels =
                kept.into_iter().map(|item| std::mem::take(&mut self.labels[item])).collect();
            self.sheet.forget(&Vec::from_iter(dropped.iter().map(|item| self.top + item)), &[]);
        }
        Ok(())
    }
}

/// GEO's `!Sample_title`, which a shell would not let anyone type.
fn without_mark(name: &str) -> String {
    name.trim_start_matches('!').into()
}
