//! Names for clusters whose items are labelled with texts, such as the embeddings of sentences.

use std::collections::HashMap;

use cladix_core::{Cells, Partition, Table};
use cladix_quality::{Share, Shares};
use cladix_text::{Language, Terms, Weighting};

use crate::Prepared;

/// The words of a cluster's name.
const WORDS_IN_A_NAME: usize = 3;
/// Labels are texts if half of them have so many words, or one less beside columns that are only
/// numbered. The names of people, cars and species are shorter.
const WORDS_IN_A_TEXT: usize = 4;
/// The labels that this is judged by.
const LABELS_JUDGED: usize = 1000;
/// From so many on, columns such as `V1`, `V2`, … are dimensions, and not questions with short names.
const FEWEST_DIMENSIONS: usize = 16;
/// A language's function words are about half of its running text, and a few in a hundred of another's.
const LEAST_FUNCTION_SHARE: f64 = 0.1;

impl Prepared {
    /// A short name for each cluster, of its most distinctive words, if the labels are texts. A cluster
    /// without such words has an empty name. Time is linear in the length of the labels.
    ///
    /// ```
    /// use cladix::{Partition, Prepared, Settings, Table, ndarray::array};
    ///
    /// let texts = ["the rain will not stop", "more rain is on its way", "the bread is in the oven", "who took all the bread"];
    /// let table = Table::new(array![[0.0], [1.0], [8.0], [9.0]], Some(texts.map(String::from).into()), None)?;
    /// let prepared = Prepared::new(table.into(), Settings::default())?;
    /// assert_eq!(prepared.cluster_names(&Partition::from_numbers([0, 0, 1, 1])).unwrap(), ["rain", "bread"]);
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn cluster_names(&self, partition: &Partition) -> Option<Vec<String>> {
        let words = Words::of(self, partition)?;
        Some((0..partition.count()).map(|cluster| words.name(cluster)).collect())
    }
}

/// The words of the labels, and the share of each cluster's labels that has them.
pub struct Words {
    words: Vec<String>,
    shares: Shares,
    sizes: Vec<f64>,
}

impl Words {
    /// `None` unless the labels are texts, and the partition is of those items.
    pub fn of(prepared: &Prepared, partition: &Partition) -> Option<Self> {
        let labels = prepared.labels();
        if !are_texts(labels, has_only_dimensions(prepared)) {
            return None;
        }
        let worded: Vec<_> = (0..labels.len()).filter(|&item| has_letter(&labels[item])).collect();
        let texts: Vec<_> = worded.iter().map(|&item| &labels[item]).collect();
        let terms = Terms { weighting: Weighting::Counts, most_frequent: None, ..Terms::default() };
        let table = terms.of_texts(&texts, &texts).ok()?.table;
        let is_telling = telling_words(&table);
        let (cells, _, words) = table.into_parts();

        let mut of_items = vec![Vec::new(); labels.len()];
        cells.for_each(|row, word, _| {
            of_items[worded[row]].extend(is_telling[word].then_some(word))
        });
        let shares = Shares::new(of_items, partition, prepared.copies()).ok()?;
        Some(Self { words, shares, sizes: prepared.copies().of_clusters(partition) })
    }

    /// The words that a `cluster` has more often than the others, from the most distinctive down. A
    /// word that only one of several members uses says nothing of the cluster.
    pub fn distinctive(&self, cluster: usize) -> impl Iterator<Item = (&str, Share)> {
        let size = self.sizes[cluster];
        let mut shares = self.shares.present_in(cluster);
        shares.retain(|found| found.share > found.overall);
        let is_shared = |found: &Share| found.share * size > 1.5;
        if shares.iter().any(is_shared) {
            shares.retain(is_shared);
        }
        shares.sort_by(|a, b| b.test_value.total_cmp(&a.test_value));
        shares.into_iter().map(|share| (self.words[share.category].as_str(), share))
    }

    pub fn name(&self, cluster: usize) -> String {
        let mut name: Vec<&str> = Vec::new();
        for (word, _) in self.distinctive(cluster) {
            if name.len() == WORDS_IN_A_NAME {
                break;
            }
            if !name.iter().any(|earlier| differ_in_ending(earlier, word)) {
                name.push(word);
            }
        }
        name.join(", ")
    }
}

/// Whether the columns are only numbered, and so explain nothing to a reader.
pub fn has_only_dimensions(prepared: &Prepared) -> bool {
    let Some(columns) = prepared.original() else { return false };
    fn stem(name: &str) -> &str {
        name.trim_end_matches(|last: char| last.is_ascii_digit())
    }
    let names = columns.names;
    let are_alike = names.iter().all(|name| stem(name) == stem(&names[0]));
    !columns.are_named || are_alike && names.len() >= FEWEST_DIMENSIONS
}

pub fn are_texts(labels: &[String], has_only_dimensions: bool) -> bool {
    let fewest = WORDS_IN_A_TEXT - usize::from(has_only_dimensions);
    let judged = labels.iter().step_by(labels.len().div_ceil(LABELS_JUDGED).max(1));
    let texts = judged.clone().filter(|label| word_count(label) >= fewest).count();
    2 * texts >= judged.len().max(1)
}

/// Chinese and Japanese have no spaces, and about two characters to a word.
fn word_count(label: &str) -> usize {
    let spaced = label.split_whitespace().filter(|piece| has_letter(piece)).count();
    let unspaced =
        label.chars().filter(|letter| ('\u{3040}'..='\u{9fff}').contains(letter)).count();
    spaced.max(unspaced / 2)
}

fn has_letter(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// Whether each word of a `table` of counts is more than an initial, or a function word of the language
/// whose function words the texts use most.
fn telling_words(table: &Table) -> Vec<bool> {
    let uses = column_sums(table.cells());
    let places: HashMap<_, _> = table.columns().iter().zip(0..).collect();
    let listed = |&(_, language): &(&str, Language)| -> Vec<usize> {
        language.stop_words().iter().filter_map(|word| places.get(word).copied()).collect()
    };
    let uses_of = |words: &[usize]| words.iter().map(|&word| uses[word]).sum::<f64>();
    let lists = Language::NAMES.iter().map(listed);
    let function_words = lists
        .max_by(|a, b| uses_of(a).total_cmp(&uses_of(b)))
        .filter(|words| uses_of(words) >= LEAST_FUNCTION_SHARE * uses.iter().sum::<f64>());

    let mut is_telling: Vec<_> = table.columns().iter().map(|word| word.len() > 1).collect();
    for word in function_words.into_iter().flatten() {
        is_telling[word] = false;
    }
    is_telling
}

fn column_sums(cells: &Cells) -> Vec<f64> {
    let mut sums = vec![0.0; cells.shape().1];
    cells.for_each(|_, column, cell| sums[column] += cell);
    sums
}

/// As "state", "states" and "state's" do.
fn differ_in_ending(a: &str, b: &str) -> bool {
    let ending = a.strip_prefix(b).or(b.strip_prefix(a));
    a.len().min(b.len()) > 3 && ending.is_some_and(|ending| ending.len() <= 2)
}
