use cladix_consensus::{Part, Scheme};
use cladix_core::Partition;
use cladix_linkage::Method;

use crate::building::AnyMethod;
use crate::{Cause, CutRequest, Dissimilarity, Error, Prepared};

/// Bands of the most frequent terms go up in steps of this.
const BAND: usize = 100;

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
    /// The cut that gave them. One that may leave items unassigned is made again in each replicate.
    /// Otherwise each is cut into as many clusters.
    pub cut: Option<CutRequest>,
    /// Replicates of this run that were [made elsewhere](crate::Consensus::part). Any others are made here.
    pub made: Option<Part>,
}

impl Default for ConsensusSettings {
    fn default() -> Self {
        Self {
            vary: Vary::columns(None, true),
            iterations: None,
            target: Target::Consensus(Target::MAJORITY),
            clusters: None,
            cut: None,
            made: None,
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

impl Target {
    /// The usual share for [`Target::Consensus`].
    pub const MAJORITY: f64 = 0.5;
}

/// What differs between the replicates of a consensus. The order of the rows always does.
#[derive(Clone, Debug, PartialEq)]
pub enum Vary {
    /// The columns.
    Columns(Scheme),
    /// Each of these metrics with each of these methods. An empty list means that of the settings.
    Settings(Vec<Dissimilarity>, Vec<AnyMethod>),
    /// Nothing else, which shows what ties decided.
    Order,
}

impl Vary {
    /// The most frequent terms to keep of texts whose [bands](Vary::bands) are wanted.
    pub const TERMS_FOR_BANDS: usize = 10 * BAND;

    /// A `fraction` of the columns, with replacement or without. With no fraction it is the ordinary
    /// bootstrap.
    pub fn columns(fraction: Option<f64>, with_replacement: bool) -> Self {
        Self::Columns(match fraction {
            Some(share) if !with_replacement => Scheme::Subsample(share),
            _ => Scheme::Bootstrap(fraction.unwrap_or(1.0)),
        })
    }

    /// The first 100, 200, 300 and so on of the columns, which for texts are the most frequent terms.
    ///
    /// # Errors
    /// There are too few for two bands.
    pub fn bands(prepared: &Prepared) -> Result<Self, Error> {
        let terms = prepared.data().columns().len();
        if terms < 2 * BAND {
            return Err(Cause::TooFewForBands { terms, fewest: 2 * BAND }.into());
        }
        Ok(Self::Columns(Scheme::Bands((BAND..=terms).step_by(BAND).collect())))
    }

    /// Each of these metrics with each of these methods, or five common methods if no method and at most
    /// one metric is listed.
    pub fn settings(metrics: Vec<Dissimilarity>, methods: Vec<AnyMethod>) -> Self {
        use Method::{Average, Complete, Single, Ward, Weighted};

        if metrics.len() > 1 || !methods.is_empty() {
            Self::Settings(metrics, methods)
        } else {
            Self::Settings(
                Vec::new(),
                [Single, Complete, Average, Weighted, Ward].map(AnyMethod::from).into(),
            )
        }
    }
}
