//! From counts of terms to a weighted matrix.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use cladix_core::sprs::CsMat;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::sieve::Sieve;
use crate::{Error, Terms, Vocabulary, Weighting};

/// Terms are ranked in up to so many rounds, each of about so many of the documents' entries. Long
/// n-grams are nearly all different, and a table of them all would outweigh the texts a hundred times.
const MOST_ROUNDS: usize = 16;
const ENTRIES_PER_ROUND: usize = 2_000_000;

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
        let mut text = String::with_capacity(counts.keys().map(|term| term.len()).sum());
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

/// What tf-idf multiplies the count of a term by that so many `users` of the `documents` have.
pub fn rarity(users: usize, documents: usize) -> f64 {
    1.0 + ((1.0 + documents as f64) / (1.0 + users as f64)).ln()
}

/// The terms that get a column, and the [`rarity`] of each.
pub fn columns(
    documents: &[Counts],
    settings: &Terms,
    sieve: &Sieve,
) -> Result<(Vec<String>, Vec<f64>), Error> {
    let listed;
    let kept = match &settings.vocabulary {
        Some(Vocabulary::Fitted { terms, rarities }) => {
            let rarities = rarities.clone().unwrap_or_else(|| vec![1.0; terms.len()]);
            cladix_core::Error::check_count("weights of terms", terms.len(), rarities.len())?;
            return Ok((terms.clone(), rarities));
        }
        Some(Vocabulary::Listed(entries)) => {
            listed = settings.listed_terms(entries, sieve);
            ranked(documents, &listed).ok_or(Error::NoListedTerm)?
        }
        None => {
            let entries: usize = documents.iter().map(|counts| counts.ends.len()).sum();
            let rounds = entries.div_ceil(ENTRIES_PER_ROUND).clamp(1, MOST_ROUNDS);
            kept_terms(documents, settings, rounds)
        }
    };
    if kept.is_empty() {
        return Err(Error::NoTerms);
    }
    let column = |term: Term| (term.text.to_owned(), rarity(term.documents, documents.len()));
    Ok(kept.into_iter().map(column).unzip())
}

/// The `listed` terms, the most frequent first. `None` if none is used.
fn ranked<'a>(documents: &[Counts], listed: &'a [String]) -> Option<Vec<Term<'a>>> {
    let unused = |text: &'a String| (text.as_str(), Term { text, uses: 0, documents: 0 });
    let mut terms: FxHashMap<_, _> = listed.iter().map(unused).collect();
    for (text, uses) in documents.iter().flat_map(Counts::iter) {
        if let Some(term) = terms.get_mut(text) {
            term.uses += uses;
            term.documents += 1;
        }
    }
    let mut terms: Vec<_> = terms.into_values().collect();
    terms.sort_unstable_by_key(rank);
    (terms.first()?.uses > 0).then_some(terms)
}

fn rank<'a>(term: &Term<'a>) -> (Reverse<usize>, &'a str) {
    (Reverse(term.uses), term.text)
}

/// A row for each of the `documents`, and a column for each of the `terms`.
pub fn matrix(
    documents: &[Counts],
    terms: &[String],
    rarities: &[f64],
    weighting: Weighting,
) -> CsMat<f64> {
    let columns: FxHashMap<_, _> = terms.iter().map(String::as_str).zip(0usize..).collect();
    let mut starts = vec![0];
    let mut indices = Vec::new();
    let mut values = Vec::new();
    for counts in documents {
        let weigh = |column: usize, uses: f64| match weighting {
            Weighting::Counts => uses,
            Weighting::Relative => uses / counts.total as f64,
            Weighting::TfIdf => uses * rarities[column],
        };
        let weighted = |(text, uses): (&str, usize)| {
            columns.get(text).map(|&column| (column, weigh(column, uses as f64)))
        };
        let mut cells: Vec<_> = counts.iter().filter_map(weighted).collect();
        cells.sort_unstable_by_key(|&(column, _)| column);
        let length = match weighting {
            Weighting::TfIdf => cells.iter().map(|(_, value)| value * value).sum::<f64>().sqrt(),
            _ => 1.0,
        };
        indices.extend(cells.iter().map(|&(column, _)| column));
        values.extend(cells.iter().map(|(_, value)| value / length));
        starts.push(values.len());
    }
    CsMat::new((documents.len(), terms.len()), starts, indices, values)
}

/// The terms that get a column, the most frequent first. Each of the `rounds` sums a share of them.
fn kept_terms<'a>(documents: &'a [Counts], settings: &Terms, rounds: usize) -> Vec<Term<'a>> {
    // A table's own use of the hash leaves its middle bits to us.
    let round_of = |text: &str| (FxBuildHasher.hash_one(text) >> 32) as usize % rounds;
    let mut kept = Vec::new();
    for round in 0..rounds {
        let mut sums: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
        let entries = documents.iter().flat_map(Counts::iter);
        for (text, uses) in entries.filter(|(text, _)| rounds == 1 || round_of(text) == round) {
            let (all_uses, users) = sums.entry(text).or_default();
            *all_uses += uses;
            *users += 1;
        }
        let terms =
            sums.into_iter().map(|(text, (uses, documents))| Term { text, uses, documents });
        kept.extend(terms.filter(|term| settings.is_widespread(term.documents, documents.len())));
        if let Some(most) = settings.most_frequent.filter(|&most| most < kept.len()) {
            kept.select_nth_unstable_by_key(most, rank);
            kept.truncate(most);
        }
    }
    kept.sort_unstable_by_key(rank);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_change_no_term() {
        let texts = cladix_testkit::documents(5, 400);
        let counts: Vec<_> =
            texts.iter().map(|text| Counts::of(&crate::tokens::words(text))).collect();
        let settings = Terms { most_frequent: Some(30), cull: 0.4, ..Terms::default() };
        let kept = |rounds| {
            let terms = kept_terms(&counts, &settings, rounds).into_iter();
            terms.map(|term| (term.text, term.uses, term.documents)).collect::<Vec<_>>()
        };
        assert_eq!(kept(1).len(), 30);
        assert_eq!(kept(7), kept(1));
    }
}
