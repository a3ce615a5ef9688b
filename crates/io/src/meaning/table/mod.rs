//! Tables: a block of numbers with names and annotations on both axes.

mod annotations;
mod axes;
mod content;
mod faults;
pub mod frame;
mod items;
pub mod levels;
pub mod long;
mod roles;
mod statistics;
pub mod totals;

use cladix_core::Annotation;

use super::header::has_header;
use crate::sheet::Sheet;
use crate::{Error, Options, Reading, Typed};
use items::Items;

pub fn read(sheet: Sheet, options: &Options) -> Result<Reading, Error> {
    if !options.long.is_empty() {
        return long::read(sheet, options);
    }
    let has_header = has_header(&sheet, options)?;
    let whole = (options.keep_typed && !options.transpose).then(|| sheet.detached());
    let items = Items::new(sheet, has_header, options)?;
    let typed = whole.map(|whole| Typed::new(whole, items.top, &items.sheet, items.label));
    Ok(Reading { typed, ..roles::into_reading(items)? })
}

/// The labels of a side table, and its other columns. Those that are categories will be shown.
pub fn read_annotations(
    sheet: Sheet,
    options: &Options,
) -> Result<(Vec<String>, Vec<Annotation>), Error> {
    let items = Items::new(sheet, true, options)?;
    let annotation = |column: usize| {
        let is_used = items.choice.columns[column].is_shown
            || levels::are_categories(&items.names[column], items.texts(column));
        items.annotation(column, is_used)
    };
    let annotations = (1..items.names.len()).map(annotation).collect::<Result<_, _>>()?;
    Ok((items.labels, annotations))
}
