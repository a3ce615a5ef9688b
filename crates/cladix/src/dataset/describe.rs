use cladix_core::{counted, some_of, visible};
use cladix_text::{Terms, Unit, Weighting};

use super::{Data, Dataset};

/// Text that is clustered is named in full, unless there are more columns of it than this.
const MOST_CATEGORIES: usize = 24;

impl Dataset {
    /// What was read and what was used as what, in a line.
    pub fn describe(&self) -> String {
        let columns = self.columns_as_read.as_deref().unwrap_or(self.data.columns());
        let mut parts = vec![shape(&self.data, columns)];
        let role = if matches!(self.data, Data::Words { .. }) { "meanings" } else { "labels" };
        match self.label_column.as_deref() {
            None => {}
            Some("") => parts.push(format!("{role} from the unnamed column")),
            Some(name) => parts.push(format!("{role} from \"{}\"", visible(name))),
        }
        let set_aside: Vec<_> = self
            .annotations
            .iter()
            .map(|annotation| &annotation.name)
            .filter(|&name| Some(name) != self.label_column.as_ref() && !name.is_empty())
            .filter(|name| !columns.contains(name))
            .collect();
        let name = |&column: &usize| visible(&self.data.columns()[column]);
        let categories: Vec<_> = self.data.categories().iter().map(name).collect();
        match categories.len() {
            0 => {}
            1..=MOST_CATEGORIES => parts.push(format!("categories: {}", categories.join(", "))),
            count => parts.push(format!("{count} columns of categories")),
        }
        if !set_aside.is_empty() {
            parts.push(format!("not clustered: {}", some_of(set_aside.iter())));
        }
        parts.join("; ")
    }
}

/// `columns` are those of a table as it was read.
fn shape(data: &Data, columns: &[String]) -> String {
    let items = data.labels().len();
    let width = if data.table().is_some() { columns.len() } else { data.width() };
    match data {
        Data::Table { .. } => {
            let names = some_of(columns.iter());
            format!("{} × {} ({names})", counted(items, "row"), counted(width, "column"))
        }
        Data::Terms { terms, .. } => shape_of_terms(items, width, terms),
        Data::Distances { .. } => format!("distances of {items} items"),
        Data::Pairs { pairs, .. } => {
            format!("distances of {} among {items} items", counted(pairs.pair_count(), "pair"))
        }
        Data::Words { .. } => format!("{} × {}", counted(items, "list"), counted(width, "word")),
        Data::Trees { trees, .. } if trees.len() == 1 => {
            format!("a tree of {}", counted(items, "item"))
        }
        Data::Trees { trees, .. } => format!("{} trees of {items} items", trees.len()),
        Data::Part(part) => format!("{} saved replicates", part.numbers().count()),
    }
}

fn shape_of_terms(items: usize, width: usize, terms: &Terms) -> String {
    let rows = match terms.segment {
        Some(words) => format!("segments of {words} words"),
        None => "documents".into(),
    };
    let unit = match terms.unit {
        Unit::Words => "words".into(),
        Unit::WordRuns(length) => format!("word {length}-grams"),
        Unit::Characters(length) => format!("character {length}-grams"),
    };
    let cells = match terms.weighting {
        Weighting::Relative => "relative frequencies".into(),
        weighting => weighting.to_string(),
    };
    format!("{items} {rows} × {width} {unit}, as {cells}")
}
