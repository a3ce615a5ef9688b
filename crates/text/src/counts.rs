//! From counts of terms to a weighted matrix.

use cladix_core::sprs::CsMat;
use rustc_hash::FxHashMap;

use crate::{Error, Terms, Weighting};

/// How often one document uses each of its terms.
pub struct Counts {
    /// The terms end to end, and where each ends with its count.
    text: String,
    ends: Vec<(usize, usize)>,
    total: usize,
}

impl Counts {
    pub fn of(terms: &[&str]) -> Self {
        let mut counts =
            FxHashMap::with_capacity_and_hasher(terms.len().min(20_000) / 2, Default::default());
        for &term in terms {
            *counts.entry(term).or_insert(0) += 1;
        }
        let mut text = String::new();
        let ends = counts.into_iter().map(|(term, count)| {
            text.push_str(term);
            (text.len(), count)
        });
        Self { ends: ends.collect(), text, total: terms.len() }
    }

    fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.ends.iter().scan(0, |start, &(end, count)| {
            Some((&self.text[std::mem::replace(start, end)..end], count))
        })
    }
}

struct Term<'a> {
    text: &'a str,
    uses: usize,
    documents: usize,
}

/// The number of each term that a document uses, and how often it does.
type Uses = Vec<(usize, usize)>;

/// The matrix and the names of its columns.
pub fn matrix(documents: &[Counts], settings: &Terms) -> Result<(CsMat<f64>, Vec<String>), Error> {
    let (terms, numbered) = number_terms(documents);
    let count = documents.len() as f64;
    let kept = kept_terms(&terms, count, settings);
    if kept.is_empty() {
        return Err(Error::NoTerms);
    }
    let mut columns = vec![None; terms.len()];
    for (column, &term) in kept.iter().enumerate() {
        columns[term] = Some(column);
    }

    let mut starts = vec![0];
    let mut indices = Vec::new();
    let mut values = Vec::new();
    for (cells, counts) in numbered.into_iter().zip(documents) {
        let weigh = |term: usize, uses: f64| match settings.weighting {
            Weighting::Counts => uses,
            Weighting::Relative => uses / counts.total as f64,
            Weighting::TfIdf => {
                uses * (1.0 + ((1.0 + count) / (1.0 + terms[term].documents as f64)).ln())
            }
        };
        let weighted =
            |(term, uses): (usize, usize)| Some((columns[term]?, weigh(term, uses as f64)));
        let mut cells: Vec<_> = cells.into_iter().filter_map(weighted).collect();
        cells.sort_unstable_by_key(|&(column, _)| column);
        let length = match settings.weighting {
            Weighting::TfIdf => cells.iter().map(|(_, value)| value * value).sum::<f64>().sqrt(),
            _ => 1.0,
        };
        indices.extend(cells.iter().map(|&(column, _)| column));
        values.extend(cells.iter().map(|(_, value)| value / length));
        starts.push(values.len());
    }
    let names = kept.iter().map(|&term| terms[term].text.to_owned()).collect();
    Ok((CsMat::new((documents.len(), kept.len()), starts, indices, values), names))
}

/// All terms, numbered as they appear, and each document's uses of them.
fn number_terms(documents: &[Counts]) -> (Vec<Term<'_>>, Vec<Uses>) {
    let mut numbers = FxHashMap::default();
    let mut terms = Vec::new();
    let mut numbered = Vec::with_capacity(documents.len());
    for counts in documents {
        let mut uses = Vec::with_capacity(counts.ends.len());
        for (text, count) in counts.iter() {
            let number = *numbers.entry(text).or_insert(terms.len());
            if number == terms.len() {
                terms.push(Term { text, uses: 0, documents: 0 });
            }
            terms[number].uses += count;
            terms[number].documents += 1;
            uses.push((number, count));
        }
        numbered.push(uses);
    }
    (terms, numbered)
}

/// The numbers of the terms that get a column among so many `documents`, the most frequent first.
fn kept_terms(terms: &[Term], documents: f64, settings: &Terms) -> Vec<usize> {
    let is_widespread = |&term: &usize| terms[term].documents as f64 / documents >= settings.cull;
    let mut kept: Vec<_> = (0..terms.len()).filter(is_widespread).collect();
    let rank = |&term: &usize| (std::cmp::Reverse(terms[term].uses), terms[term].text);
    if let Some(most) = settings.most_frequent.filter(|&most| most < kept.len()) {
        kept.select_nth_unstable_by_key(most, rank);
        kept.truncate(most);
    }
    kept.sort_unstable_by_key(rank);
    kept
}
