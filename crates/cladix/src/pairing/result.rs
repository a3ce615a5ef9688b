//! How far two trees agree.

use cladix_core::{Partition, Progress};
use cladix_io::{Listing, Value};
use cladix_quality::{adjusted_rand, fowlkes_mallows, robinson_foulds};
use cladix_tree::{Cut, Tree};

use super::{Error as Mismatch, Matched, Note as PairNote, PairingSettings, Untangle};
use crate::note::add_new;
use crate::{Analysis, CutRequest, Error, Note};

/// Two trees on their common items, and how far they agree. A measure that is undefined is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairing {
    /// The trees, as they are drawn.
    pub trees: Matched,
    /// See [`Matched::cophenetic`].
    pub cophenetic: Option<f64>,
    /// See [`Matched::bakers_gamma`].
    pub bakers_gamma: Option<f64>,
    /// The number of clades that only one of the trees has, or of splits if either is unrooted.
    pub robinson_foulds: usize,
    /// What is left after untangling: see [`Matched::entanglement`].
    pub entanglement: f64,
    /// The clusters of each tree, if they were cut.
    pub clusters: Option<[Partition; 2]>,
    /// Their adjusted Rand index.
    pub adjusted_rand: Option<f64>,
    /// Their Fowlkes-Mallows index.
    pub fowlkes_mallows: Option<f64>,
    /// What was left out, and why a measure is undefined.
    pub notes: Vec<Note>,
}

impl Pairing {
    /// Compares the trees of two `inputs`, which are built if they have not been. The rest takes
    /// little more than linear time.
    ///
    /// # Errors
    /// As for [`Analysis::cut`] and [`Pairing::of_trees`].
    pub fn of(inputs: [&Analysis; 2], settings: &PairingSettings) -> Result<Self, Error> {
        for input in inputs {
            settings.cut.iter().try_for_each(|request| request.check(input.items()))?;
        }
        let trees = [&inputs[0].clustering()?.tree, &inputs[1].clustering()?.tree];
        let untangle = settings.untangle_for(inputs.map(|input| &**input));
        let mut pairing = Self::of_trees(trees, untangle, &**inputs[0].progress())?;
        let Some(request) = &settings.cut else { return Ok(pairing) };
        let clusters = [pairing.cut(0, inputs[0], request)?, pairing.cut(1, inputs[1], request)?];
        pairing.with_clusters(clusters)
    }

    /// Compares two `trees`, with their leaves matched by label.
    ///
    /// # Errors
    /// Fewer than two labels are in both trees, one of those is repeated, or the work was stopped.
    pub fn of_trees(
        trees: [&Tree; 2],
        untangle: Untangle,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let matched = matched(trees)?.untangled(untangle, progress)?;
        let [first, second] = matched.trees();
        Ok(Self {
            cophenetic: matched.cophenetic(),
            bakers_gamma: matched.bakers_gamma(),
            robinson_foulds: robinson_foulds(first, second)?,
            entanglement: matched.entanglement(),
            clusters: None,
            adjusted_rand: None,
            fowlkes_mallows: None,
            notes: notes(trees, &matched).into_iter().map(Note::Pairing).collect(),
            trees: matched,
        })
    }

    /// The same, with these `clusters` of the common items compared too.
    ///
    /// # Errors
    /// They are of other items.
    pub fn with_clusters(mut self, clusters: [Partition; 2]) -> Result<Self, Error> {
        let items = self.trees.items();
        for partition in &clusters {
            cladix_core::Error::check_count("items in the partition", items, partition.items())?;
        }
        let [first, second] = &clusters;
        let in_both = first.iter().zip(second.iter()).filter_map(|(a, b)| a.and(b)).count();
        if in_both < items {
            self.notes.push(Note::Pairing(PairNote::Unassigned { items: items - in_both }));
        }
        if in_both > 0 {
            self.adjusted_rand = Some(adjusted_rand(first, second)?);
            self.fowlkes_mallows = fowlkes_mallows(first, second)?;
        }
        Ok(Self { clusters: Some(clusters), ..self })
    }

    /// The name and the value of each measure. Those of clusters are listed only if there are any.
    pub fn listing(&self) -> Listing {
        let mut measures: Vec<(&str, Value)> = vec![
            ("cophenetic", self.cophenetic.into()),
            ("bakers_gamma", self.bakers_gamma.into()),
            ("robinson_foulds", self.robinson_foulds.into()),
            ("entanglement", self.entanglement.into()),
        ];
        if self.clusters.is_some() {
            measures.push(("adjusted_rand", self.adjusted_rand.into()));
            measures.push(("fowlkes_mallows", self.fowlkes_mallows.into()));
        }
        Listing::new(["measure", "value"], measures.into_iter().map(|(name, at)| [name.into(), at]))
    }

    /// The measures in a sentence, for the foot of a figure.
    pub fn caption(&self) -> String {
        let part = |name: &str, value: Option<f64>| Some(format!("{name} {:.2}", value?));
        let parts = [
            part("cophenetic correlation", self.cophenetic),
            part("Baker's gamma", self.bakers_gamma),
            Some(format!("Robinson-Foulds distance {}", self.robinson_foulds)),
            part("adjusted Rand index", self.adjusted_rand),
            part("entanglement", Some(self.entanglement)),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        format!("Of {} common items: {}.", self.trees.items(), parts.join(", "))
    }

    /// The clusters of the common items in one `tree`, which is that of this `input`.
    fn cut(
        &mut self,
        tree: usize,
        input: &Analysis,
        request: &CutRequest,
    ) -> Result<Partition, Error> {
        if let &CutRequest::Exactly(count @ Cut::Count(_)) = request {
            let clusters = self.trees.trees()[tree].cut(count)?;
            add_new(&mut self.notes, clusters.splits_ties.then_some(Note::SplitsTies));
            return Ok(clusters.partition);
        }
        let cutting = input.cut(request)?;
        add_new(&mut self.notes, cutting.notes);
        Ok(cutting.clusters.partition.select(&self.trees.origins()[tree]))
    }
}

fn matched(trees: [&Tree; 2]) -> Result<Matched, Error> {
    let common = match Matched::new(trees[0], trees[1]) {
        Ok(matched) if matched.items() > 1 => return Ok(matched),
        Ok(matched) => matched.items(),
        Err(cladix_tree::Error::Core(cladix_core::Error::NoItems)) => 0,
        Err(error) => return Err(error.into()),
    };
    let examples = trees.map(|tree| tree.labels()[0].clone());
    Err(Mismatch::TooFewInCommon { common, examples }.into())
}

fn notes(whole: [&Tree; 2], matched: &Matched) -> Vec<PairNote> {
    let mut notes = Vec::new();
    for (tree, origins) in matched.origins().iter().enumerate() {
        let mut labels: Vec<_> = whole[tree].labels().iter().map(Some).collect();
        for &item in origins {
            labels[item] = None;
        }
        let labels: Vec<_> = labels.into_iter().flatten().cloned().collect();
        if !labels.is_empty() {
            notes.push(PairNote::OnlyIn { tree, labels });
        }
    }
    for (tree, pruned) in matched.trees().iter().enumerate() {
        if pruned.height(pruned.root()).is_none() {
            let mut branches = pruned.nodes().filter(|&node| node != pruned.root());
            let has_lengths = branches.all(|node| pruned.length(node).is_some());
            notes.push(PairNote::NoHeights { tree, has_lengths });
        }
    }
    if !whole.iter().all(|tree| tree.is_rooted()) {
        notes.push(PairNote::Unrooted);
    }
    notes
}
