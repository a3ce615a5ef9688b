//! Consensus trees and support values, from data or from given trees.

use cladix_consensus::{
    Draw, Failure, Given, Resampled, Scheme, Tally, Unbiased, approximately_unbiased,
};
use cladix_core::{Merges, Partition, Progress};
use cladix_tree::Tree;

use crate::replicates::Replicator;
use crate::{Analysis, Error, Vary};

/// What a consensus run does. The default is the majority tree of 100 ordinary bootstrap replicates.
#[derive(Clone, Debug, PartialEq)]
pub struct ConsensusSettings {
    /// What differs between replicates.
    pub vary: Vary,
    /// Their number: by default 100, or one for each band or combination of settings.
    pub iterations: Option<usize>,
    /// The tree to give.
    pub target: Target,
    /// Clusters whose stability is wanted.
    pub clusters: Option<Partition>,
}

impl Default for ConsensusSettings {
    fn default() -> Self {
        Self {
            vary: Vary::Columns(Scheme::Bootstrap(1.0)),
            iterations: None,
            target: Target::Consensus(0.5),
            clusters: None,
        }
    }
}

/// The tree that a consensus run gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// That of the clades with at least this share of the replicates.
    Consensus(f64),
    /// That of the full data, with the support for its clades.
    Support,
    /// That of the full data, with AU p-values from the multiscale bootstrap.
    Unbiased,
}

/// The result of a consensus run.
#[derive(Clone, Debug)]
pub struct Consensus {
    /// The tree, with support in percent.
    pub tree: Tree,
    /// For [`Target::Unbiased`], the evidence for each node.
    pub unbiased: Option<Vec<Option<Unbiased>>>,
    /// The mean best Jaccard similarity of each cluster that was given.
    pub stability: Vec<f64>,
    /// What the support values are, such as "bootstrap support".
    pub measure: &'static str,
    /// What was counted, in a line.
    pub summary: String,
}

impl Consensus {
    /// The consensus of `trees`. Unless `rooted` says, they are rooted if all of them are.
    pub fn of_trees(
        trees: Vec<Tree>,
        rooted: Option<bool>,
        cutoff: f64,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        Self::of_given(&Given::new(trees, rooted)?, cutoff, "support", progress)
    }

    /// The consensus of the saved `parts` of one run, which is exactly that of the run in one piece.
    #[cfg(feature = "serde")]
    pub fn of_parts(
        parts: Vec<cladix_consensus::Part>,
        cutoff: f64,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let said = parts.first().and_then(|part| part.settings.get("support"));
        let measure = MEASURES
            .into_iter()
            .find(|&known| said.is_some_and(|said| said == known))
            .unwrap_or("support");
        let numbered = parts
            .iter()
            .flat_map(|part| part.numbers())
            .max()
            .map_or(0, |last| last.saturating_add(1));
        let given = cladix_consensus::Part::join(parts)?;
        let count = cladix_consensus::Replicates::count(&given);
        let mut consensus = Self::of_given(&given, cutoff, measure, progress)?;
        if numbered > count {
            consensus.summary += &format!(
                "; {} of the first {numbered} replicates are in no part",
                numbered - count
            );
        }
        Ok(consensus)
    }

    fn of_given(
        given: &Given,
        cutoff: f64,
        measure: &'static str,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let tally = Tally::of_with(given, None, progress)?;
        let counted = if tally.is_rooted() {
            "the clades of {} rooted trees"
        } else {
            "the splits of {} unrooted trees"
        };
        let summary = format!(
            "{measure} from {}{}; cutoff {cutoff}",
            counted.replace("{}", &tally.trees().to_string()),
            redrawn(tally.redraws())
        );
        Ok(Self {
            tree: tally.consensus(cutoff)?,
            unbiased: None,
            stability: Vec::new(),
            measure,
            summary,
        })
    }
}

const MEASURES: [&str; 3] = ["bootstrap support", "subsample agreement", "agreement"];

impl Analysis {
    /// Clusters the data many times over, in parallel, and counts the clades that recur.
    ///
    /// # Errors
    /// A setting is out of range, or the data has too few columns to resample.
    pub fn consensus(&self, settings: &ConsensusSettings) -> Result<Consensus, Error> {
        if let Target::Consensus(cutoff) = settings.target {
            Tally::check_cutoff(cutoff)?;
        }
        let replicator = Replicator::new(self, &settings.vary)?;
        let (replicates, measure, how) = self.replicates(settings, &replicator)?;
        if settings.target == Target::Unbiased {
            if settings.vary != ConsensusSettings::default().vary || settings.clusters.is_some() {
                return Err(Error::Settings(
                    "AU p-values choose their own fractions of the columns, and take no cut".into(),
                ));
            }
            let mut tree = self.tree()?;
            let (unbiased, redraws) = approximately_unbiased(&tree, &replicates, self.progress())?;
            tree.inner_nodes().for_each(|node| {
                tree.set_support(node, unbiased[node.index()].map(|evidence| 100.0 * evidence.au))
            });
            let summary = format!(
                "AU p-values from {} replicates at each scale{}",
                replicates.iterations,
                redrawn(redraws)
            );
            return Ok(Consensus {
                tree,
                unbiased: Some(unbiased),
                stability: Vec::new(),
                measure: "AU p-value",
                summary,
            });
        }
        let tally = Tally::of_with(&replicates, settings.clusters.as_ref(), self.progress())?;
        let (tree, target) = match settings.target {
            Target::Consensus(cutoff) => (tally.consensus(cutoff)?, format!("cutoff {cutoff}")),
            _ => (tally.support(self.tree()?)?, "on the full tree".into()),
        };
        let summary = format!(
            "{measure} from {} rooted replicates of {how}{}; {target}",
            tally.trees(),
            redrawn(tally.redraws())
        );
        Ok(Consensus { tree, unbiased: None, stability: tally.stability(), measure, summary })
    }

    /// Just the replicates with these `numbers`, from 0, to be joined by [`Consensus::of_parts`].
    #[cfg(feature = "serde")]
    pub fn consensus_part(
        &self,
        settings: &ConsensusSettings,
        numbers: std::ops::Range<usize>,
    ) -> Result<cladix_consensus::Part, Error> {
        let replicator = Replicator::new(self, &settings.vary)?;
        let (replicates, measure, _) = self.replicates(settings, &replicator)?;
        let mut record = self.record();
        let entries = [
            ("support", measure.into()),
            ("resampling", format!("{:?}", settings.vary)),
            ("seed", replicates.seed.to_string()),
            ("data", self.fingerprint()),
        ];
        record.extend(entries.map(|(name, value)| (name.into(), value)));
        Ok(cladix_consensus::Part::of(&replicates, numbers, record, self.progress())?)
    }

    /// A checksum of the data that is the same on every machine.
    #[cfg(feature = "serde")]
    fn fingerprint(&self) -> String {
        use crate::Data;

        let mut sum = 0u64;
        let mut add =
            |bits: u64| sum = (sum.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match (&self.dataset().data, self.unscaled()) {
            (Data::Distances { matrix, .. }, _) => {
                matrix.as_slice().iter().for_each(|distance| add(distance.to_bits()))
            }
            (Data::Words { lists, .. }, _) => lists
                .iter()
                .flatten()
                .flat_map(|word| word.bytes().chain([0]))
                .for_each(|byte| add(byte.into())),
            (_, cells) => cells.into_iter().for_each(|cells| {
                cells.for_each(|_, column, cell| add(cell.to_bits() ^ column as u64))
            }),
        }
        format!("{sum:016x}")
    }

    /// The replicates, what their agreement is called, and how they differ.
    #[allow(clippy::type_complexity, reason = "a closure's type has no name")]
    fn replicates<'a>(
        &'a self,
        settings: &ConsensusSettings,
        replicator: &'a Replicator,
    ) -> Result<
        (
            Resampled<'a, impl Fn(&Draw) -> Result<Merges, Failure> + Sync + 'a>,
            &'static str,
            String,
        ),
        Error,
    > {
        self.distances()?;
        let columns = self.dataset().columns();
        let scheme = match &settings.vary {
            Vary::Columns(_) if columns == 0 => {
                return Err(Error::Data("a distance matrix has no columns to resample; give --vary order or --vary settings".into()));
            }
            Vary::Columns(scheme) => scheme.clone(),
            _ => Scheme::AllColumns,
        };
        let (size, combinations) = (scheme.size(columns)?, replicator.combinations());
        let (measure, how, usual) = match (&scheme, &settings.vary) {
            (Scheme::Bootstrap(_), _) => {
                (MEASURES[0], format!("{size} of {columns} columns with replacement"), 100)
            }
            (Scheme::Subsample(_), _) => {
                (MEASURES[1], format!("{size} of {columns} columns without replacement"), 100)
            }
            (Scheme::Bands(bands), _) => (
                MEASURES[2],
                format!("the first {} to {} columns", bands[0], bands[bands.len() - 1]),
                bands.len(),
            ),
            (_, Vary::Settings(..)) => (
                MEASURES[2],
                format!("{combinations} combinations of metric and method"),
                combinations,
            ),
            _ => (MEASURES[2], "shuffled rows".into(), 100),
        };
        let (metrics, methods) = match &settings.vary {
            Vary::Settings(metrics, methods) => (&metrics[..], &methods[..]),
            _ => (&[][..], &[][..]),
        };
        for metric in metrics
            .iter()
            .map(|&metric| Some(metric))
            .chain(metrics.is_empty().then_some(self.settings().metric))
        {
            for &method in methods.iter().chain(methods.is_empty().then_some(&self.method())) {
                self.note_geometry(metric, method);
            }
        }
        if settings.iterations.is_some_and(|iterations| (1..combinations).contains(&iterations)) {
            return Err(Error::Settings(format!(
                "{combinations} combinations of metric and method need at least as many iterations"
            )));
        }
        let (iterations, seed) = (settings.iterations.unwrap_or(usual), self.settings().seed);
        Ok((
            Resampled {
                labels: self.labels(),
                columns,
                scheme,
                iterations,
                seed,
                cluster: |draw: &Draw| replicator.cluster(draw),
            },
            measure,
            format!("{how}, seed {seed}"),
        ))
    }
}

fn redrawn(redraws: usize) -> String {
    if redraws == 0 {
        String::new()
    } else {
        format!("; {redraws} draws left a distance undefined and were drawn again")
    }
}
