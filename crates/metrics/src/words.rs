use std::collections::HashMap;

use cladix_core::{Distances, Float};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;

/// How two words are compared. A letter is a grapheme, in lower case and normal form C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordSimilarity {
    /// The different letters that both words have, over those that either has.
    #[default]
    SharedLetters,
    /// One minus the edit distance over the length of the longer word.
    Edit,
    /// The edit distance itself: the fewest letters to insert, delete or replace.
    Levenshtein,
}

cladix_core::named!(WordSimilarity { "letters" => Self::SharedLetters, "edit" => Self::Edit, "levenshtein" => Self::Levenshtein });

/// Distances between lists of words for the same meanings, such as languages' Swadesh lists: one
/// minus the mean similarity, or the mean count of edits, over the meanings for which both have a word.
///
/// ```
/// use cladix_metrics::{Distances, WordLists, WordSimilarity};
///
/// let lists = WordLists::new(&[["home", "sun"], ["dome", ""]], WordSimilarity::SharedLetters)?;
/// assert_eq!(Distances::<f64>::pair(&lists, 0, 1), 0.4);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WordLists {
    /// Each word as numbered letters; sorted and without repeats for shared letters.
    lists: Vec<Vec<Vec<u32>>>,
    similarity: WordSimilarity,
}

impl WordLists {
    /// Takes one list for each item. An empty string is a meaning without a word.
    ///
    /// # Errors
    /// The lists differ in length.
    pub fn new<Word: AsRef<str>>(
        lists: &[impl AsRef<[Word]>],
        similarity: WordSimilarity,
    ) -> Result<Self, Error> {
        let mut numbers: HashMap<String, u32> = HashMap::new();
        let mut spell = |word: &Word| {
            let word: String = word.as_ref().trim().to_lowercase().nfc().collect();
            let letters = word.graphemes(true).map(|letter| {
                let next = numbers.len() as u32;
                *numbers.entry(letter.into()).or_insert(next)
            });
            let mut letters: Vec<_> = letters.collect();
            if similarity == WordSimilarity::SharedLetters {
                letters.sort_unstable();
                letters.dedup();
            }
            letters
        };
        let lists: Vec<Vec<_>> =
            lists.iter().map(|list| list.as_ref().iter().map(&mut spell).collect()).collect();
        for list in &lists {
            cladix_core::Error::check_count("words in a list", lists[0].len(), list.len())?;
        }
        Ok(Self { lists, similarity })
    }

    /// The number of words in each list.
    fn meanings(&self) -> usize {
        self.lists.first().map_or(0, Vec::len)
    }

    /// Just these `lists` and `meanings`, in this order. Either may repeat.
    pub fn select(&self, lists: &[usize], meanings: &[usize]) -> Self {
        let words = |&list: &usize| {
            meanings.iter().map(|&meaning| self.lists[list][meaning].clone()).collect()
        };
        Self { lists: lists.iter().map(words).collect(), similarity: self.similarity }
    }

    fn difference(&self, a: &Vec<u32>, b: &Vec<u32>) -> f64 {
        match self.similarity {
            WordSimilarity::SharedLetters => {
                let shared = a.iter().filter(|letter| b.contains(letter)).count();
                (a.len() + b.len() - 2 * shared) as f64 / (a.len() + b.len() - shared) as f64
            }
            WordSimilarity::Edit => {
                strsim::generic_levenshtein(a, b) as f64 / a.len().max(b.len()) as f64
            }
            WordSimilarity::Levenshtein => strsim::generic_levenshtein(a, b) as f64,
        }
    }
}

impl<T: Float> Distances<T> for WordLists {
    fn items(&self) -> usize {
        self.lists.len()
    }

    fn pair(&self, i: usize, j: usize) -> T {
        let mut sum = 0.0;
        let mut count = 0.0;
        for (a, b) in self.lists[i].iter().zip(&self.lists[j]) {
            if !a.is_empty() && !b.is_empty() {
                sum += self.difference(a, b);
                count += 1.0;
            }
        }
        T::of(sum / count)
    }

    fn cost(&self) -> usize {
        60 * self.meanings()
    }

    fn why_undefined(&self, _: usize, _: usize) -> Option<&'static str> {
        Some("there is no meaning for which both have a word")
    }
}
