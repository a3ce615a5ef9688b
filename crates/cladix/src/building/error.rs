use cladix_core::{Explain, Names, Setting, some_of, visible};

use super::AnyMethod;
use crate::ErrorClass;

/// What went wrong in building a tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// Both the settings and their `building` name a method, and not the same.
    TwoMethods,
    /// This setting is a parameter of a method that was not chosen.
    OnlyFor(Setting, AnyMethod),
    /// The method cannot honour this setting.
    NotWith(AnyMethod, Setting),
    /// The first setting brings its own engine, which has no use for the second.
    HasOwnEngine(Setting, Setting),
    /// A linker of your own would not hear of this setting.
    BesideOwnLinker(Setting),
    /// Clusters were to be measured across edges, without a graph or by their centres.
    NoUseForEdges,
    /// The steps of this method, or of one that goes by edges, have no matrix to show.
    NoSteps(AnyMethod),
    /// A file of neighbours has one column, or is a matrix.
    NotPairs,
    /// No pair of neighbours, of which this is the `first`, has two of these `labels`.
    NoPairMatches { first: [String; 2], labels: Vec<String> },
    /// The neighbours are numbered from 0, and the items from 1.
    CountsFromZero,
    /// The number of nearest neighbours is not a whole number above 0.
    BadNeighbourCount,
    /// This word is no kind of neighbours, and no file has that name.
    UnknownConnect(String),
    /// A GPU was asked for, in a build without its feature.
    NoGpu,
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::TwoMethods => "the settings name two methods; give one".into(),
            &Self::OnlyFor(setting, method) => {
                format!(
                    "{} goes with {}",
                    names.remedy(setting),
                    names.remedy(Setting::Method.to(method))
                )
            }
            &Self::NotWith(method, setting) => {
                format!("{method} takes no {}: {}", names.remedy(setting), why_not(method, setting))
            }
            &Self::HasOwnEngine(chooser, setting) => format!(
                "{} brings its own engine, so it takes no {}",
                names.remedy(chooser),
                names.remedy(setting)
            ),
            &Self::BesideOwnLinker(setting) => {
                format!("a linker of your own takes no {}", names.remedy(setting))
            }
            Self::NoUseForEdges => format!(
                "measuring across edges goes with {}, under single, complete, average or weighted \
                 linkage",
                names.remedy(Setting::Connect)
            ),
            Self::NoSteps(AnyMethod::Standard(_)) => { "steps show the distances of all clusters, and across edges only neighbours have one".into() }
            Self::NoSteps(method) => {
                format!("steps show a rule for the distances between clusters, and {method} has none")
            }
            Self::NotPairs => "a file of neighbours has the labels of two items in each row".into(),
            Self::NoPairMatches { first: [a, b], labels } => format!(
                "no pair of neighbours names two items: the first is \"{}\" and \"{}\", and the labels \
                 are {}",
                visible(a),
                visible(b),
                some_of(labels.iter())
            ),
            Self::CountsFromZero => {
                "a pair of neighbours names item 0, and there is none; rows without labels count from 1".into()
            }
            Self::BadNeighbourCount => {
                "knn needs a number of neighbours above 0, as in knn:10".into()
            }
            Self::UnknownConnect(word) => format!(
                "{} takes order, knn:N or a file of pairs, and there is no file \"{}\"",
                names.remedy(Setting::Connect),
                visible(word)
            ),
            Self::NoGpu => format!(
                "this cladix was built without its cargo feature `gpu`; install it with that or from \
                 the Python package, or give {}",
                names.remedy(Setting::Device.to(super::Device::Cpu))
            ),
        }
    }
}

fn why_not(method: AnyMethod, setting: Setting) -> &'static str {
    match (setting, method) {
        (Setting::Connect, AnyMethod::Diana) => "it splits clusters, and a constraint is on merges",
        (Setting::Connect, AnyMethod::Hdbscan) => "it finds its own neighbours",
        (Setting::Connect, _) => "its distances depend on every merge before, of neighbours or not",
        (Setting::RowWeights, _) => "its distances would depend on the order in which copies merge",
        _ => "it has just one engine",
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}

impl Error {
    pub(crate) fn class(&self) -> ErrorClass {
        match self {
            Self::NotPairs | Self::NoPairMatches { .. } | Self::CountsFromZero => ErrorClass::Data,
            _ => ErrorClass::Settings,
        }
    }
}

impl From<Error> for crate::Cause {
    fn from(error: Error) -> Self {
        Self::Building(error)
    }
}
