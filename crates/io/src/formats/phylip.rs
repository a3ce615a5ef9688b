//! PHYLIP's distance matrices: a count, then a name and its distances for each item.
//!
//! A file says neither which half it holds nor where a name ends. So each way is tried, and nearly all
//! of them fail within a row or two.

use std::ops::Range;

use cladix_core::memory::zeros;
use cladix_core::{Setting, numbered};
use ndarray::Array2;

use super::array::{Array, Axis, Numbers};
use crate::bytes::text::lines;
use crate::cells::markers::Markers;
use crate::cells::number::could_be_number;
use crate::directory::Directory;
use crate::{Doubt, Error, Flaw, Options};

/// PHYLIP's own programs give a name this many characters, and need no blank after it.
const NAME_WIDTH: usize = 10;

/// The columns that the row of an item has, among so many items.
type Half = fn(usize, usize) -> Range<usize>;

/// The square, the lower and upper triangle, and those without their diagonal.
const HALVES: [Half; 5] = [
    |_, items| 0..items,
    |item, _| 0..item + 1,
    |item, items| item..items,
    |item, _| 0..item,
    |item, items| item + 1..items,
];

/// A line that is not empty, and its number.
type Line<'a> = (usize, &'a str);

/// `None` if `text` is something else.
pub fn read(text: &str, options: &Options) -> Option<Result<Array, Error>> {
    let filled = (1..).zip(lines(text)).filter(|(_, line)| !line.trim().is_empty());
    let mut start = filled.clone().map(|(_, line)| line);
    let items: usize = start.next()?.trim().parse().ok()?;
    let first_row = start.next()?;
    let begins_with_text = !could_be_number(first_row.split_whitespace().next()?);
    let is_whole_row = items > 1 && first_row.split_whitespace().count() - 1 == items;
    // Otherwise a number is a name only if the next row has the next; else this is a bare triangle.
    let next_name = first_row
        .trim()
        .parse::<u32>()
        .ok()
        .filter(|&name| name > 0)
        .map(|name| u64::from(name) + 1);
    let second_row: Vec<_> = start.next().unwrap_or_default().split_whitespace().take(3).collect();
    let is_numbered = matches!(second_row[..], [name, value] if is_decimal(value)
        && next_name.is_some() && name.parse().ok() == next_name);
    if !(begins_with_text || is_whole_row || is_numbered) {
        return None;
    }
    let array = chosen_matrix(&filled.collect::<Vec<_>>(), options);
    // A table may have a year for its title.
    let is_plainly_phylip = !is_numbered && !first_row.contains([',', ';']);
    (array.is_ok() || is_plainly_phylip).then_some(array)
}

/// A bootstrap leaves several matrices in one file.
fn chosen_matrix(mut lines: &[Line], options: &Options) -> Result<Array, Error> {
    let markers = Markers::of(options);
    let mut matrices = Vec::new();
    while !lines.is_empty() {
        let matrix = next_matrix(lines, &markers)?;
        lines = &lines[matrix.lines..];
        matrices.push(matrix);
    }
    let names = numbered(matrices.len());
    let chosen = match &options.sheet {
        Some(wanted) => Directory::of_columns(&names).find(wanted, Setting::Sheet)?,
        None if names.len() > 1 => return Err(Doubt::Matrices(names.len()).into()),
        None => 0,
    };
    matrices.swap_remove(chosen).into_array()
}

fn next_matrix(lines: &[Line], markers: &Markers) -> Result<Matrix, Error> {
    let (line, count) = lines[0];
    let items = count.trim().parse().expect("a matrix begins with its count");
    if items == 0 || lines.len() <= items {
        return Err(Error::on_line(
            line,
            Flaw::PhylipRows { promised: items, found: lines.len() - 1 },
        ));
    }
    let mut fitting = Vec::new();
    let mut failures = Vec::new();
    for (has_fixed_names, has_replicates) in
        [(false, false), (true, false), (false, true), (true, true)]
    {
        for half in HALVES {
            match (Layout { half, has_fixed_names, has_replicates, markers }).parse(lines, items) {
                Ok(matrix) => fitting.push(matrix),
                Err(failure) => failures.push(failure),
            }
        }
        if let Some(matrix) = fitting.drain(..).min_by_key(Matrix::oddness) {
            return Ok(matrix);
        }
    }
    // The layout that explains the most rows is the one meant, and its failure the fault.
    Err(failures.into_iter().rev().max_by_key(|(rows, _)| *rows).expect("there are layouts").1)
}

struct Layout<'a> {
    half: Half,
    has_fixed_names: bool,
    /// Whether each distance is followed by the number of its replicates.
    has_replicates: bool,
    markers: &'a Markers,
}

impl Layout<'_> {
    /// A failure comes with the number of rows that did fit.
    fn parse(&self, lines: &[Line], items: usize) -> Result<Matrix, (usize, Error)> {
        let mut matrix =
            Matrix { half: self.half, labels: Vec::new(), values: Vec::new(), lines: 1 };
        let wrong_count =
            |found| Error::on_line(lines[0].0, Flaw::PhylipRows { promised: items, found });
        for item in 0..items {
            let rest = &lines[matrix.lines..];
            let &(line, _) = rest.first().ok_or_else(|| (item, wrong_count(item)))?;
            let distances = (self.half)(item, items).len();
            let misfit = || (item, Error::on_line(line, Flaw::PhylipRow { distances }));
            self.read_row(rest, distances, &mut matrix).ok_or_else(misfit)?;
        }
        match &lines[matrix.lines..] {
            [(_, next), ..] if next.trim().parse::<usize>().is_err() => {
                Err((items, wrong_count(items + lines.len() - matrix.lines)))
            }
            _ => Ok(matrix),
        }
    }

    /// Adds a name and so many `distances`, which may go on in further lines.
    fn read_row(&self, lines: &[Line], distances: usize, matrix: &mut Matrix) -> Option<()> {
        let step = 1 + usize::from(self.has_replicates);
        let wanted = step * distances;
        let (name, mut words) = self.split_name(lines[0].1, wanted)?;
        let mut further = lines[1..].iter();
        while words.len() < wanted {
            let line = further.next()?.1;
            self.value(line.split_whitespace().next()?)?;
            words.extend(line.split_whitespace());
        }
        (words.len() == wanted).then_some(())?;
        for group in words.chunks(step) {
            matrix.values.push(self.value(group[0])?);
            group.get(1).map_or(Some(0), |replicates| replicates.parse::<u64>().ok())?;
        }
        matrix.labels.push(name);
        matrix.lines += lines.len() - further.len();
        Some(())
    }

    /// The name on a `line`, and the words after it, of which so many are `wanted` in the row.
    fn split_name<'a>(&self, line: &'a str, wanted: usize) -> Option<(String, Vec<&'a str>)> {
        if self.has_fixed_names {
            let end = line.char_indices().nth(NAME_WIDTH).map_or(line.len(), |(end, _)| end);
            let (name, rest) = line.split_at(end);
            // Short lines would pass for names, with all their distances.
            let holds_values = name.contains('\t') || name.split(' ').skip(1).any(is_decimal);
            return (!holds_values)
                .then(|| (name.trim().into(), rest.split_whitespace().collect()));
        }
        let mut words: Vec<_> = line.split_whitespace().collect();
        let values = words[1..].iter().rev().take_while(|word| self.value(word).is_some()).count();
        let rest = words.split_off(words.len() - values.min(wanted));
        // One whole number may end a name, as in "Sample 1".
        let is_name = values <= wanted || values == wanted + 1 && !could_be_number(words[0]);
        (is_name && !words[1..].iter().copied().any(is_decimal)).then(|| (words.join(" "), rest))
    }

    fn value(&self, word: &str) -> Option<f64> {
        fast_float2::parse(word).ok().or_else(|| self.markers.has(word).then_some(f64::NAN))
    }
}

fn is_decimal(word: &str) -> bool {
    word.contains('.') && could_be_number(word)
}

struct Matrix {
    half: Half,
    labels: Vec<String>,
    /// Row by row, as the file has them.
    values: Vec<f64>,
    /// How many lines it takes.
    lines: usize,
}

impl Matrix {
    fn cells(&self) -> impl Iterator<Item = ((usize, usize), f64)> {
        let items = self.labels.len();
        let of_row = move |row| (self.half)(row, items).map(move |column| (row, column));
        (0..items).flat_map(of_row).zip(self.values.iter().copied())
    }

    /// Where several layouts fit, an even diagonal is likelier than none, and none than an uneven one.
    fn oddness(&self) -> u8 {
        let mut diagonal = self.cells().filter(|((i, j), _)| i == j).map(|(_, value)| value);
        let Some(first) = diagonal.next() else { return 1 };
        let is_even = diagonal.all(|value| (value - first).abs() < 1e-3);
        if is_even && (first == 0.0 || self.labels.len() > 2) { 0 } else { 2 }
    }

    fn into_array(self) -> Result<Array, Error> {
        let items = self.labels.len();
        let cells = Array2::from_shape_vec((items, items), zeros((items as u128).pow(2))?);
        let mut cells = cells.expect("the length fits");
        cells.fill(f64::NAN);
        for (place, value) in self.cells() {
            cells[place] = value;
        }
        let numbers = Numbers::Dense(cells.into());
        Ok(Array { numbers, rows: self.labels.into(), columns: Axis::default() })
    }
}
