use std::fmt;

use cladix_core::{UnknownName, parse_name};
use cladix_linkage::Method;

use crate::OwnLinker;

/// A standard linkage, or one of the methods that no fixed rule describes.
///
/// ```
/// use cladix::Method;
/// use cladix::building::AnyMethod;
///
/// assert_eq!("ward.D2".parse(), Ok(AnyMethod::Standard(Method::Ward)));
/// assert_eq!("DIANA".parse(), Ok(AnyMethod::Diana));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnyMethod {
    /// One of the eight.
    Standard(Method),
    /// Lance and Williams's rule, with [`Building::beta`](super::Building::beta).
    Flexible,
    /// Divisive, as R's `diana`.
    Diana,
    /// Single linkage of mutual reachability, with
    /// [`Building::min_samples`](super::Building::min_samples).
    Hdbscan,
}

const FURTHER: [(&str, AnyMethod); 3] = [
    ("flexible", AnyMethod::Flexible),
    ("diana", AnyMethod::Diana),
    ("hdbscan", AnyMethod::Hdbscan),
];

impl AnyMethod {
    /// Every method, under the name that it is printed and parsed by.
    pub fn names() -> Vec<(&'static str, Self)> {
        let standard = Method::NAMES.iter().map(|&(name, method)| (name, method.into()));
        standard.chain(FURTHER).collect()
    }

    /// The standard linkage, if this is one.
    pub fn standard(self) -> Option<Method> {
        match self {
            Self::Standard(method) => Some(method),
            _ => None,
        }
    }
}

impl From<Method> for AnyMethod {
    fn from(method: Method) -> Self {
        Self::Standard(method)
    }
}

impl PartialEq<Method> for AnyMethod {
    fn eq(&self, method: &Method) -> bool {
        self.standard() == Some(*method)
    }
}

impl std::str::FromStr for AnyMethod {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        name.parse().map(Self::Standard).or_else(|_| parse_name(name, &Self::names(), &[]))
    }
}

impl fmt::Display for AnyMethod {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let named = Self::names().into_iter().find(|(_, method)| method == self);
        f.pad(named.expect("every method is named").0)
    }
}

/// What joins the clusters of one tree.
#[derive(Clone, Copy, PartialEq)]
pub enum Joining<'a> {
    Method(AnyMethod),
    Own(&'a OwnLinker),
}

impl Joining<'_> {
    /// The standard linkage, if this is one.
    pub fn standard(self) -> Option<Method> {
        match self {
            Self::Method(method) => method.standard(),
            Self::Own(_) => None,
        }
    }
}

impl fmt::Display for Joining<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Method(method) => method.fmt(f),
            Self::Own(linker) => linker.fmt(f),
        }
    }
}
