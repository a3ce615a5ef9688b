use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use cladix_core::{Merge, Merges, Progress};
use cladix_tree::Tree;
use serde::{Deserialize, Serialize};

use crate::replicates::run;
use crate::{Error, Given, OutOfRange, Replicate, Replicates};

const VERSION: u64 = 1;

/// Some of a run's replicates as a JSON file, so that the run can be spread over machines.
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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    version: u64,
    /// Whatever must agree between the parts of one run.
    pub settings: BTreeMap<String, String>,
    /// The items as they stand in the full data's tree, if that was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Vec<usize>>,
    labels: Vec<String>,
    replicates: Vec<Numbered>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Numbered {
    number: usize,
    redraws: usize,
    items: Vec<usize>,
    linkage: Vec<(usize, usize, f64, usize)>,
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
            labels: replicates.labels().to_vec(),
            replicates: made,
        })
    }

    /// The numbers of the replicates here.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.replicates.iter().map(|replicate| replicate.number)
    }

    /// Writes the file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&serde_json::to_vec(self)?)?;
        out.write_all(b"\n")
    }

    /// Reads a part, or gives `None` for JSON that has no replicates.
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
    /// Two parts hold the same replicate, or differ in their settings or labels.
    pub fn join(parts: Vec<Self>) -> Result<Given, Error> {
        let first = parts.first().ok_or(Error::BadParameter(OutOfRange::NoParts))?;
        for (number, part) in parts.iter().enumerate() {
            if let Some(setting) = first.difference(part) {
                return Err(Error::PartsDiffer { part: number, setting: setting.into() });
            }
        }
        let labels = first.labels.clone();
        let mut all: Vec<_> = parts.into_iter().flat_map(|part| part.replicates).collect();
        all.sort_by_key(|replicate| replicate.number);
        if let Some(twice) = all.windows(2).find(|two| two[0].number == two[1].number) {
            return Err(Error::PartsOverlap { replicate: twice[0].number });
        }
        let mut replicates = Vec::with_capacity(all.len());
        for Numbered { redraws, items, linkage, .. } in all {
            let merges = Merges::new(linkage.into_iter().map(Merge::from).collect())?;
            let tree = Tree::from_merges(&merges, Some(vec![String::new(); labels.len()]))?;
            replicates.push(Replicate { tree, items, redraws });
        }
        Ok(Given { weights: vec![1.0; replicates.len()], replicates, labels, rooted: true })
    }

    /// The name of something in which `other` differs.
    fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let mut keys = self.settings.keys().chain(other.settings.keys());
        let setting = keys.find(|&key| self.settings.get(key) != other.settings.get(key));
        setting.map(String::as_str).or((self.labels != other.labels).then_some("labels"))
    }
}
