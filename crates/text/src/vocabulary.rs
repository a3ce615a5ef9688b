//! Terms that are fixed before the documents are counted.

use cladix_core::Table;

use crate::counts::rarity;
use crate::sieve::Sieve;
use crate::{Terms, Unit, Weighting, tokens};

/// The only terms to count. Each gets a column, even if no document uses it.
///
/// ```
/// use cladix_text::{Terms, Vocabulary};
///
/// let vocabulary = Some(Vocabulary::Listed(vec!["Whilst".into(), "upon".into()]));
/// let table = Terms { vocabulary, ..Terms::default() }.of_texts(&["one"], &["Once upon a time"])?.table;
/// assert_eq!(table.columns(), ["upon", "whilst"]);
/// assert_eq!(table.cells().dense()?.row(0).to_vec(), [0.25, 0.0]);
/// # Ok::<(), cladix_text::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Vocabulary {
    /// Words or n-grams as people write them. They get the case and the stems that the documents get,
    /// and their columns are in the usual order, the most frequent first.
    Listed(Vec<String>),
    /// The columns of an earlier table, so that new rows can be set beside its own.
    Fitted {
        /// The terms, as they are and in this order.
        terms: Vec<String>,
        /// What tf-idf multiplied each one's count by.
        rarities: Option<Vec<f64>>,
    },
}

impl Terms {
    /// The settings that count new documents as those of `table` were, which these settings made.
    ///
    /// ```
    /// use cladix_text::Terms;
    ///
    /// let known = Terms::default().of_texts(&["old"], &["to be or not to be"])?.table;
    /// let new = Terms::default().fitted_to(&known).of_texts(&["new"], &["not now"])?.table;
    /// assert_eq!(new.columns(), known.columns());
    /// assert_eq!(new.cells().dense()?.row(0).to_vec(), [0.0, 0.0, 0.5, 0.0]);
    /// # Ok::<(), cladix_text::Error>(())
    /// ```
    pub fn fitted_to(&self, table: &Table) -> Self {
        let rarities = (self.weighting == Weighting::TfIdf).then(|| {
            let mut users = vec![0; table.columns().len()];
            table.cells().for_each(|_, column, cell| users[column] += usize::from(cell > 0.0));
            users.into_iter().map(|users| rarity(users, table.labels().len())).collect()
        });
        let vocabulary = Vocabulary::Fitted { terms: table.columns().to_vec(), rarities };
        Self { vocabulary: Some(vocabulary), ..self.clone() }
    }

    /// The terms that the `entries` of a list stand for.
    pub(crate) fn listed_terms(&self, entries: &[String], sieve: &Sieve) -> Vec<String> {
        let mut terms = Vec::new();
        for entry in entries {
            let entry = sieve.normalise(entry);
            let words = tokens::words(&entry).into_iter().filter_map(|word| sieve.sift(word));
            match self.unit {
                Unit::Words => terms.extend(words.map(String::from)),
                Unit::WordRuns(_) => terms.push(words.collect::<Vec<_>>().join(" ")),
                Unit::Characters(_) => terms.push(entry.to_string()),
            }
        }
        terms.retain(|term| !term.is_empty());
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
