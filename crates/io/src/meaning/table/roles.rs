//! Sorts the columns of a sheet into measurements, categories and annotations.

use cladix_core::{Annotation, Table, Values};
use ndarray::{Array2, aview1, s};

use super::content::{Census, is_key};
use super::faults;
use super::items::Items;
use super::levels::{self, Levels};
use crate::cells::text::yes_or_no;
use crate::meaning::choice::{Scale, Use};
use crate::{Content, Doubt, Error, Misfit, Note, Reading, TextColumns};

/// What becomes of a column.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    LeftOut,
    Empty,
    Annotation,
    /// An annotation, though the metric would compare its text if that were categories.
    FreeText,
    Numbers,
    YesNo,
    Categories(Scale),
}

pub fn into_reading(mut items: Items) -> Result<Reading, Error> {
    let censuses = Census::of_columns(&items.sheet, &Vec::from_iter(items.rows()));
    let role = |column| role(&items, column, &censuses);
    let roles = (0..items.names.len()).map(role).collect::<Result<Vec<_>, _>>()?;
    let mut annotations = Vec::new();
    for (column, &role) in roles.iter().enumerate() {
        annotations.extend(settle(&mut items, column, role)?);
    }
    let is_used = |&column: &usize| {
        matches!(roles[column], Role::Numbers | Role::YesNo | Role::Categories(_))
    };
    let used: Vec<_> = items.choice.in_order().filter(is_used).collect();
    if used.is_empty() {
        return Err(Doubt::NoNumbers.into());
    }
    let categories =
        (0..used.len()).filter(|&at| roles[used[at]] == Role::Categories(Scale::Factor));
    let ordered = items.choice.ordered(&used, &items.names, items.options);
    let Items { sheet, top, names, label, labels, descriptions, options, .. } = items;
    let with_role = |role| {
        Vec::from_iter((0..names.len()).filter(|&at| roles[at] == role).map(|at| names[at].clone()))
    };
    let mut notes = sheet.notes;
    notes.extend(with_role(Role::Empty).into_iter().map(Note::EmptyColumn));
    notes.extend(
        Some(with_role(Role::FreeText)).filter(|names| !names.is_empty()).map(Note::FreeText),
    );
    let used_names = used.iter().map(|&column| names[column].clone()).collect();
    let table = Table::new(keep(sheet.numbers, top, &used), Some(labels), Some(used_names))?;
    Ok(Reading {
        annotations,
        column_annotations: descriptions.into_iter().map(|row| of_columns(row, &used)).collect(),
        label_column: label
            .filter(|_| options.labels.is_none())
            .map(|column| names[column].clone()),
        names_columns: top > 0,
        ordered,
        notes,
        ..Content::Table { table, categories: categories.collect() }.into()
    })
}

fn role(items: &Items, column: usize, censuses: &[Census]) -> Result<Role, Error> {
    let Items { sheet, options, .. } = items;
    let asked = items.choice.columns[column];
    let census = censuses[column];
    let name = &items.names[column];
    let is_chosen = asked.usage == Use::Cluster;
    if asked.usage == Use::Ignore {
        return Ok(Role::LeftOut);
    }
    if Some(column) == items.label || asked.usage == Use::SetAside {
        return Ok(Role::Annotation);
    }
    if let Some(scale) = asked.scale {
        return Ok(Role::Categories(scale));
    }
    if !is_chosen && census.texts == 0 && census.numbers == 0 {
        return Ok(Role::Empty);
    }
    let compares_text = options.text_columns == TextColumns::Categories;
    if !is_chosen
        && (census.numbers > 0 || !compares_text)
        && is_key(sheet, items.top, column, name)
    {
        return Ok(Role::Annotation);
    }
    if census.texts == 0 && !census.infinite {
        return if sheet.has_units { faults::check_units(items, column) } else { Ok(()) }
            .map(|()| Role::Numbers);
    }
    if census.is_of_measurements(sheet, items.rows(), column) {
        return Err(faults::bad_cell(items, column, censuses));
    }
    let mut texts =
        items.rows().filter(|&row| !sheet.is_blank(row, column)).map(|row| sheet.text(row, column));
    if compares_text {
        let is_factor = is_chosen || levels::are_categories(name, texts);
        return Ok(if is_factor { Role::Categories(Scale::Factor) } else { Role::FreeText });
    }
    let may_be_yes_no = is_chosen || options.text_columns == TextColumns::YesNo;
    if may_be_yes_no && texts.all(|text| yes_or_no(text).is_some()) {
        return Ok(Role::YesNo);
    }
    if is_chosen { Err(Misfit::TextColumn(name.clone()).into()) } else { Ok(Role::Annotation) }
}

/// Turns the text of a column into numbers if it is to be clustered, and gives its annotation if it has one.
fn settle(items: &mut Items, column: usize, role: Role) -> Result<Option<Annotation>, Error> {
    let is_shown = items.choice.columns[column].is_shown;
    let annotation = match role {
        Role::Categories(_) => Some(items.annotation(column, true)?),
        Role::Annotation | Role::FreeText => Some(items.annotation(column, is_shown)?),
        Role::Numbers | Role::YesNo if is_shown => Some(items.annotation(column, true)?),
        _ => None,
    };
    let levels = || annotation.as_ref().map(Annotation::texts).unwrap_or_default();
    let numbers = match role {
        Role::Categories(Scale::Factor) => levels::codes(&levels()),
        Role::Categories(Scale::Ordered(at)) => {
            levels::ranks(&levels(), &items.names[column], &items.options.ordered[at])?
        }
        Role::YesNo => {
            items.texts(column).map(|text| yes_or_no(text).map_or(f64::NAN, f64::from)).collect()
        }
        _ => return Ok(annotation),
    };
    items.sheet.numbers.slice_mut(s![items.top.., column]).assign(&aview1(&numbers));
    Ok(annotation)
}

/// What a row that describes the columns says of the `used` ones.
fn of_columns((name, mut cells): (String, Levels), used: &[usize]) -> Annotation {
    let texts: Levels = used.iter().map(|&column| cells[column].take()).collect();
    let number =
        |text: &Option<String>| text.as_ref().map_or(Some(f64::NAN), |text| text.parse().ok());
    let numbers: Option<_> = texts.iter().map(number).collect();
    Annotation { name, values: numbers.map_or(Values::Categories(texts), Values::Numbers) }
}

/// The rows from `top` on and the `columns`, in the same memory where the layout allows.
fn keep(numbers: Array2<f64>, top: usize, columns: &[usize]) -> Array2<f64> {
    let shape = (numbers.nrows() - top, columns.len());
    let width = numbers.ncols();
    if !numbers.is_standard_layout() || !columns.is_sorted() {
        return Array2::from_shape_fn(shape, |(row, at)| numbers[[top + row, columns[at]]]);
    }
    if columns.len() == width {
        return numbers.slice_move(s![top.., ..]);
    }
    let runs: Vec<_> = columns.chunk_by(|a, b| a + 1 == *b).collect();
    let (mut cells, _) = numbers.into_raw_vec_and_offset();
    let mut kept = 0;
    for row in top..top + shape.0 {
        for run in &runs {
            let start = row * width + run[0];
            cells.copy_within(start..start + run.len(), kept);
            kept += run.len();
        }
    }
    cells.truncate(kept);
    Array2::from_shape_vec(shape, cells).expect("the length fits")
}
