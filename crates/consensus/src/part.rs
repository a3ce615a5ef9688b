use std::collections::BTreeMap;
use std::ops::Range;

use cladix_core::{Merge, Merges, Progress};
use cladix_tree::Tree;

use crate::replicates::run;
use crate::{Draw, Error, Failure, Given, OutOfRange, Replicate, Replicates};

const VERSION: u64 = 1;

/// Some of a run's replicates, so that the run can be spread over machines. Its file is JSON.
///
/// ```
/// use cladix_consensus::{Given, Part, Silent, Tally, Tree};
///
/// let trees = Tree::all_from_newick("((a:1,b:1):1,c:2); ((a:3,b:3):1,c:4);");
/// let replicates = Given::new(trees.collect::<Result<_, _>>()?, None)?;
/// let part = |numbers| Part::of(&replicates, numbers, Default::default(), &Silent);
/// let joined = Part::join(vec![part(1..2)?, part(0..1)?])?;
/// assert_eq!(Tally::of(&joined)?.consensus(0.5)?.to_newick(), "((a:2,b:2)100:1,c:3);");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Part {
    version: u64,
    /// Whatever must agree between the parts of one run.
    pub settings: BTreeMap<String, String>,
    /// The items as they stand in the full data's tree, if that was saved.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub order: Option<Vec<usize>>,
    /// The number of replicates that the whole run was to have, if that was saved.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub planned: Option<usize>,
    labels: Vec<String>,
    replicates: Vec<Numbered>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Numbered {
    number: usize,
    redraws: usize,
    items: Vec<usize>,
    linkage: Vec<(usize, usize, f64, usize)>,
}

impl Numbered {
    fn merges(&self) -> Result<Merges, cladix_core::Error> {
        Merges::new(self.linkage.iter().copied().map(Merge::from).collect())
    }
}

impl Part {
    /// Makes the replicates with these `numbers`, which must be dendrograms. Weights are not saved.
    pub fn of(
        replicates: &dyn Replicates,
        numbers: Range<usize>,
        settings: BTreeMap<String, String>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mut made = Vec::new();
        run(
            replicates,
            numbers.clone(),
            None,
            progress,
            |Replicate { tree, items, redraws }, _| {
                let linkage = tree.merges()?.iter().map(|&merge| merge.into()).collect();
                made.push(Numbered { number: numbers.start + made.len(), redraws, items, linkage });
                Ok(())
            },
        )?;
        Ok(Self {
            version: VERSION,
            settings,
            order: None,
            planned: Some(replicates.count()),
            labels: replicates.labels().to_vec(),
            replicates: made,
        })
    }

    /// The numbers of the replicates here.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.replicates.iter().map(|replicate| replicate.number)
    }

    /// Writes the file.
    #[cfg(feature = "serde")]
    pub fn write(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        out.write_all(&serde_json::to_vec(self)?)?;
        out.write_all(b"\n")
    }

    /// Reads a part, or gives `None` for JSON that has no replicates.
    #[cfg(feature = "serde")]
    pub fn read(json: &str) -> Option<Result<Self, Error>> {
        json.contains("\"replicates\":").then(|| match serde_json::from_str::<Self>(json) {
            Ok(part) if part.version == VERSION => Ok(part),
            Ok(Self { version, .. }) => Err(cladix_tree::Error::Version { version }.into()),
            Err(error) => Err(Error::BadPart { complaint: error.to_string() }),
        })
    }

    /// The replicates of all `parts` by number, whose tally is exactly that of a single run.
    ///
    /// # Errors
    /// As for [`Part::merged`].
    pub fn join(parts: Vec<Self>) -> Result<Given, Error> {
        let Self { labels, replicates: saved, .. } = Self::merged(parts)?;
        let mut replicates = Vec::with_capacity(saved.len());
        for numbered in saved {
            let unnamed = vec![String::new(); labels.len()];
            let tree = Tree::from_merges(&numbered.merges()?, Some(unnamed))?;
            replicates.push(Replicate { tree, items: numbered.items, redraws: numbered.redraws });
        }
        Ok(Given { weights: vec![1.0; replicates.len()], replicates, labels, rooted: true })
    }

    /// One part with the replicates of all `parts`.
    ///
    /// # Errors
    /// Two parts hold the same replicate, or differ in their settings or labels.
    pub fn merged(parts: Vec<Self>) -> Result<Self, Error> {
        let mut parts = parts.into_iter().enumerate();
        let (_, mut all) = parts.next().ok_or(Error::BadParameter(OutOfRange::NoParts))?;
        for (number, part) in parts {
            if let Some(setting) = all.difference(&part.settings, &part.labels) {
                return Err(Error::PartsDiffer { part: number, setting: setting.into() });
            }
            all.order = all.order.or(part.order);
            all.replicates.extend(part.replicates);
        }
        all.replicates.sort_by_key(|replicate| replicate.number);
        match all.replicates.windows(2).find(|two| two[0].number == two[1].number) {
            Some(twice) => Err(Error::PartsOverlap { replicate: twice[0].number }),
            None => Ok(all),
        }
    }

    /// The name of something in which it differs from a run with these `settings` and `labels`.
    pub fn difference<'a>(
        &'a self,
        settings: &'a BTreeMap<String, String>,
        labels: &[String],
    ) -> Option<&'a str> {
        let mut keys = self.settings.keys().chain(settings.keys());
        let setting = keys.find(|&key| self.settings.get(key) != settings.get(key));
        setting.map(String::as_str).or((self.labels != labels).then_some("labels"))
    }

    /// What the clustering gave for a `draw` of the same run, if its replicate is here.
    pub fn outcome(&self, draw: &Draw) -> Option<Result<Merges, Failure>> {
        let place = self.replicates.binary_search_by_key(&draw.number, |saved| saved.number);
        let saved = &self.replicates[place.ok()?];
        Some(if saved.items != draw.rows {
            Err(Failure::Other("the saved part has the items in another order".into()))
        } else if draw.redraws < saved.redraws {
            Err(Failure::Undefined("a distance was undefined".into()))
        } else {
            saved.merges().map_err(|error| Failure::Other(error.to_string()))
        })
    }
}
