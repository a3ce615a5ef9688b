//! What marks a cluster besides the means of the columns that were clustered.

use cladix_core::{Annotation, Cells, Partition, Values};
use cladix_quality::{Contrast, Contrasts, Share, Shares};
use ndarray::Array2;

use crate::{Cause, Prepared};

/// The test value of a difference that chance gives one time in twenty, below which `catdes` lists none.
const NOTABLE: f64 = 1.959_963_984_540_054;
/// What a gap among categories is called.
const MISSING: &str = "(missing)";

/// A category, an annotation or a word that sets a cluster apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Where it comes from.
    pub source: MarkSource,
    /// The name of its column or annotation, or "word".
    pub column: String,
    /// The category or the word. An annotation of numbers has none.
    pub category: Option<String>,
    /// The share of the cluster that has it, or the mean of the numbers.
    pub mean: f64,
    /// The same over all items that are in a cluster.
    pub overall: f64,
    /// The difference, in sample standard deviations.
    pub z: f64,
    /// The normal deviate that is as rare as this difference would be in a cluster drawn at random, as
    /// in FactoMineR's `catdes`.
    pub test_value: f64,
}

/// Where a [`Mark`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkSource {
    /// A column of categories that was clustered.
    Column,
    /// An annotation, which had no part in the clustering.
    Annotation,
    /// The text of the labels.
    Label,
}

impl Mark {
    /// Such as `sex=female`, or just the name of an annotation of numbers.
    pub fn title(&self) -> String {
        match &self.category {
            Some(category) => format!("{}={category}", self.column),
            None => self.column.clone(),
        }
    }

    /// The same, but for a word just that word.
    pub fn short_title(&self) -> String {
        let word = self.category.clone().filter(|_| self.source == MarkSource::Label);
        word.unwrap_or_else(|| self.title())
    }

    pub(super) fn of_share(source: MarkSource, column: &str, category: &str, share: Share) -> Self {
        let Share { share: mean, overall, z, test_value, .. } = share;
        let category = Some(category.into());
        Self { source, column: column.into(), category, mean, overall, z, test_value }
    }

    fn of_number(column: &str, contrast: Contrast) -> Self {
        let Contrast { mean, overall, z, test_value, .. } = contrast;
        let source = MarkSource::Annotation;
        Self { source, column: column.into(), category: None, mean, overall, z, test_value }
    }
}

/// For each cluster up to the `most` notable categories of the clustered columns, and as many of the
/// annotations' categories and of their numbers.
pub fn of_clusters(
    prepared: &Prepared,
    partition: &Partition,
    most: usize,
) -> Result<Vec<Vec<Mark>>, Cause> {
    let mut texts = Vec::new();
    let mut numbers = Vec::new();
    for annotation in side_annotations(prepared).filter(|of| cladix_io::describes_groups(of)) {
        match &annotation.values {
            Values::Categories(values) => texts.push(Factor::of_texts(&annotation.name, values)),
            Values::Numbers(values) => numbers.push((annotation.name.as_str(), &values[..])),
        }
    }
    let mut marks = vec![Vec::new(); partition.count()];
    let marker = Marker { prepared, partition, most };
    marker.add_categories(&mut marks, &clustered_factors(prepared), MarkSource::Column)?;
    marker.add_categories(&mut marks, &texts, MarkSource::Annotation)?;
    marker.add_numbers(&mut marks, &numbers)?;
    Ok(marks)
}

/// The annotations that are neither the labels nor columns that were clustered.
pub fn side_annotations(prepared: &Prepared) -> impl Iterator<Item = &Annotation> {
    let dataset = prepared.dataset();
    let columns = prepared.original().map_or(&[][..], |columns| columns.names);
    let label_column = dataset.label_column.as_ref();
    let is_aside = move |name: &String| Some(name) != label_column && !columns.contains(name);
    dataset.annotations.iter().filter(move |annotation| is_aside(&annotation.name))
}

fn clustered_factors(prepared: &Prepared) -> Vec<Factor> {
    let Some(columns) = prepared.original() else { return Vec::new() };
    let factor = |&column: &usize| {
        let name = &columns.names[column];
        let mut codes = vec![0.0; prepared.items()];
        columns.cells.select_columns(&[column]).for_each(|item, _, code| codes[item] = code);
        let annotations = &prepared.dataset().annotations;
        let texts = annotations.iter().find(|annotation| annotation.name == *name);
        Factor::of_codes(name, &codes, texts.map(Annotation::texts))
    };
    columns.categories.iter().chain(&columns.ordered).map(factor).collect()
}

/// A column of categories, in which a gap is one more.
struct Factor {
    name: String,
    groups: Partition,
    /// The name of each group.
    categories: Vec<String>,
}

impl Factor {
    fn of_texts(name: &str, texts: &[Option<String>]) -> Self {
        Self::new(name, Partition::from_keys(texts), |item| texts[item].clone())
    }

    /// The codes decide, since texts that were typed differently may share one.
    fn of_codes(name: &str, codes: &[f64], texts: Option<Vec<Option<String>>>) -> Self {
        let known = |item: usize| Some(codes[item]).filter(|code| !code.is_nan());
        let groups =
            Partition::from_keys((0..codes.len()).map(|item| known(item).map(f64::to_bits)));
        Self::new(name, groups, |item| match &texts {
            Some(texts) => texts[item].clone(),
            None => known(item).map(|code| code.to_string()),
        })
    }

    fn new(name: &str, groups: Partition, text_of: impl Fn(usize) -> Option<String>) -> Self {
        let category = |members: Vec<usize>| {
            members.into_iter().find_map(&text_of).unwrap_or_else(|| MISSING.into())
        };
        let categories = groups.members().into_iter().map(category).collect();
        Self { name: name.into(), groups, categories }
    }
}

struct Marker<'a> {
    prepared: &'a Prepared,
    partition: &'a Partition,
    most: usize,
}

impl Marker<'_> {
    /// What a cluster has comes before what it lacks, which mostly follows from that.
    fn add_categories(
        &self,
        marks: &mut [Vec<Mark>],
        factors: &[Factor],
        source: MarkSource,
    ) -> Result<(), Cause> {
        let mut names = Vec::new();
        let mut firsts = Vec::new();
        for factor in factors {
            firsts.push(names.len());
            names.extend(factor.categories.iter().map(|category| (&factor.name, category)));
        }
        let of_item = |item: usize| {
            let groups = factors.iter().map(move |factor| factor.groups.clusters()[item]);
            groups.zip(&firsts).map(|(group, first)| first + group)
        };
        let items = (0..self.prepared.items()).map(of_item);
        let shares = Shares::new(items, self.partition, self.prepared.copies())?;
        let totals = shares.totals();
        let mut by_total = Vec::from_iter(0..totals.len());
        by_total.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));

        for (cluster, marks) in marks.iter_mut().enumerate() {
            let mut found = shares.present_in(cluster);
            // Of the absent categories, the commonest are the most notable.
            let is_absent = |category: &usize| {
                found.binary_search_by_key(category, |share| share.category).is_err()
            };
            let absent = by_total.iter().copied().filter(is_absent).take(self.most);
            found.extend(shares.in_categories(cluster, &Vec::from_iter(absent)));
            // What only one item has is its name, and no category.
            found.retain(|share| share.test_value.abs() >= NOTABLE && totals[share.category] > 1.0);
            found.sort_by(|a, b| {
                let by_strength = b.test_value.abs().total_cmp(&a.test_value.abs());
                (a.test_value < 0.0).cmp(&(b.test_value < 0.0)).then(by_strength)
            });
            for share in found.into_iter().take(self.most) {
                let (column, category) = names[share.category];
                marks.push(Mark::of_share(source, column, category, share));
            }
        }
        Ok(())
    }

    fn add_numbers(
        &self,
        marks: &mut [Vec<Mark>],
        numbers: &[(&str, &[f64])],
    ) -> Result<(), Cause> {
        let shape = (self.prepared.items(), numbers.len());
        let cells = Cells::from(Array2::from_shape_fn(shape, |(item, at)| numbers[at].1[item]));
        let contrasts = Contrasts::weighted(&cells, self.partition, self.prepared.copies())?;
        for (cluster, marks) in marks.iter_mut().enumerate() {
            let leading = contrasts.leading(cluster, self.most, &[]).into_iter();
            let notable = leading.filter(|contrast| contrast.test_value.abs() >= NOTABLE);
            marks.extend(notable.map(|found| Mark::of_number(numbers[found.column].0, found)));
        }
        Ok(())
    }
}
