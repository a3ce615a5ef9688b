//! PHYLIP's distance matrices: a count, then a name and its distances for each item.

use ndarray::Array2;

use crate::Error;
use crate::source::lines;
use crate::square::Square;

/// The number of items, if `text` begins with one alone on a line and goes on with a name.
pub fn items(text: &str) -> Option<usize> {
    let mut lines = lines(text).filter(|line| !line.trim().is_empty());
    let count = lines.next()?.trim().parse().ok()?;
    let first = lines.next()?;
    let mut words = first.split_whitespace();
    // A number is a name only before a whole row; otherwise this is a triangle without names.
    let named = !crate::cell::could_be_number(words.next()?) || count > 1 && words.count() == count;
    (named && !first.contains([',', ';'])).then_some(count)
}

pub fn parse(text: &str, items: usize) -> Result<Square<'static>, Error> {
    // A long row goes on in lines that start with a number and are indented or follow a text name.
    let mut rows: Vec<(usize, Vec<&str>)> = Vec::new();
    for (number, line) in (1..).zip(lines(text)).filter(|(_, line)| !line.trim().is_empty()).skip(1)
    {
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let starts_with_number = line.split_whitespace().next().is_some_and(is_number);
        match rows.last_mut() {
            Some((_, words))
                if starts_with_number
                    && (line.starts_with([' ', '\t'])
                        || line.contains('.')
                            && !is_number(words[0])
                            && line
                                .split_whitespace()
                                .next()
                                .is_some_and(|word| word.contains('.'))) =>
            {
                words.extend(line.split_whitespace());
            }
            _ => rows.push((number, line.split_whitespace().collect())),
        }
    }
    if rows.len() != items {
        return Err(Error::invalid(format!(
            "the header promises {items} rows, but there are {}",
            rows.len()
        ))
        .at(1));
    }
    let layouts: [&dyn Fn(usize) -> std::ops::Range<usize>; 5] =
        [&|_| 0..items, &|i| 0..i + 1, &|i| i..items, &|i| 0..i, &|i| i + 1..items];
    // The layout that explains the most rows is the one meant, and its first failure the fault.
    let fits = |layout: &dyn Fn(usize) -> std::ops::Range<usize>, i: usize| {
        let (columns, words) = (layout(i), &rows[i].1);
        let Some(name) = words.len().checked_sub(columns.len()).filter(|&name| name > 0) else {
            return false;
        };
        let name_has_distances = words[1..name].iter().any(|word| {
            word.parse::<f64>().is_ok() && (word.contains('.') || words[0].parse::<f64>().is_ok())
        });
        let own_is_zero = |(j, value): (usize, f64)| j != i || value.abs() < 1e-9;
        !name_has_distances
            && columns
                .zip(&words[name..])
                .all(|(j, word)| word.parse().is_ok_and(|value| own_is_zero((j, value))))
    };
    let merit = |layout: &&&dyn Fn(usize) -> std::ops::Range<usize>| {
        let name_words = |i: usize| rows[i].1.len() - layout(i).len();
        (0..items)
            .filter(|&i| fits(**layout, i))
            .map(|i| if name_words(i) <= 3 { 2 } else { 1 })
            .sum::<usize>()
    };
    let layout = *layouts.iter().rev().max_by_key(merit).expect("there are layouts");
    if let Some(i) = (0..items).find(|&i| !fits(layout, i)) {
        let message = format!(
            "expected a name and {} distances, with 0 for the item itself",
            layout(i).len()
        );
        return Err(Error::invalid(message).at(rows[i].0));
    }
    let (mut values, mut labels) = (Array2::from_elem((items, items), f64::NAN), Vec::new());
    for (i, (_, words)) in rows.iter().enumerate() {
        let (name, distances) = words.split_at(words.len() - layout(i).len());
        labels.push(name.join(" "));
        layout(i)
            .zip(distances)
            .for_each(|(j, word)| values[[i, j]] = word.parse().expect("it fitted"));
    }
    Ok(Square { values: values.into(), labels: Some(labels) })
}
