//! The columns of a sheet as annotations of its items.

use cladix_core::{Annotation, Values};
use ndarray::s;

use super::items::Items;
use super::levels::{self, Levels};
use crate::cells::text::{composed, is_padded};
use crate::meaning::choice::Scale;
use crate::sheet::is_text;
use crate::{Case, Doubt, Error};

impl Items<'_> {
    /// A column as an annotation. Doubts about its levels stop the reading only if it `is_used`.
    pub fn annotation(&self, column: usize, is_used: bool) -> Result<Annotation, Error> {
        let cells = self.sheet.numbers.slice(s![self.top.., column]);
        let has_text = cells.iter().any(|&cell| is_text(cell)) || self.texts(column).any(is_padded);
        let name = self.names[column].clone();
        if has_text {
            return Ok(Annotation {
                name,
                values: Values::Categories(self.levels(column, is_used)?),
            });
        }
        let mut annotation = Annotation { name, values: Values::Numbers(cells.to_vec()) };
        if self.choice.columns[column].scale.is_some() {
            annotation.values = Values::Categories(annotation.texts());
        }
        Ok(annotation)
    }

    fn levels(&self, column: usize, is_used: bool) -> Result<Levels, Error> {
        self.check_room_for_texts()?;
        let codes = self.markers_that_are_levels(column, is_used)?;
        let level = |row: usize| {
            let text = self.sheet.text(row, column);
            (!self.sheet.is_blank(row, column) || codes.contains(&text))
                .then(|| composed(text).into_owned())
        };
        let mut levels = self.rows().map(level).collect();
        let is_ordered = matches!(self.choice.columns[column].scale, Some(Scale::Ordered(_)));
        if is_used && !is_ordered || self.options.case == Some(Case::Fold) {
            levels::settle_case(&mut levels, &self.names[column], self.options.case)?;
        }
        Ok(levels)
    }

    /// Those of the usual markers of a missing cell that mean something else in this column.
    fn markers_that_are_levels(&self, column: usize, is_used: bool) -> Result<Vec<&str>, Error> {
        let cells = self.rows().map(|row| (row, self.sheet.text(row, column)));
        let levels = cells
            .clone()
            .filter(|&(row, _)| !self.sheet.is_blank(row, column))
            .map(|(_, text)| text);
        let mut seen = Vec::new();
        let mut found = Vec::new();
        for row in
            self.rows().filter(|&row| self.options.na.is_none() && self.sheet.is_blank(row, column))
        {
            let marker = self.sheet.text(row, column);
            if seen.contains(&marker) {
                continue;
            }
            seen.push(marker);
            let is_level = match self.choice.columns[column].scale {
                Some(Scale::Ordered(at)) => {
                    levels::rank(marker, &self.options.ordered[at]).is_some()
                }
                _ if is_used && levels::may_be_a_code(marker, levels.clone()) => {
                    let doubt =
                        Doubt::Marker { marker: marker.into(), column: self.names[column].clone() };
                    return Err(Error::on_line(self.sheet.line(row, column), doubt));
                }
                _ => levels::is_a_sign(marker, levels.clone()),
            };
            found.extend(is_level.then_some(marker));
        }
        Ok(found)
    }
}
