use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use cladix_core::{Merge, Merges};
use serde::{Deserialize, Serialize};

use crate::{Error, Hclust, Malformed, Order, Tree};

/// A dendrogram as a JSON file that every later release can open.
///
/// ```
/// use cladix_tree::{Saved, Tree};
///
/// let mut json = Vec::new();
/// Saved::write(&Tree::from_newick("(b:1,a:1);")?, &Default::default(), &mut json).unwrap();
/// assert_eq!(Saved::read(str::from_utf8(&json).unwrap())?.tree.labels(), ["b", "a"]);
/// # Ok::<(), cladix_tree::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Saved {
    /// The merges, labels and leaf order.
    pub tree: Tree,
    /// How the tree was made, such as its `metric` and `method`.
    pub settings: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct File<'a> {
    version: u64,
    settings: Cow<'a, BTreeMap<String, String>>,
    labels: Cow<'a, [String]>,
    linkage: Vec<(usize, usize, f64, usize)>,
    order: Vec<usize>,
}

#[derive(Deserialize)]
struct Version {
    version: Option<u64>,
    merge: Option<serde::de::IgnoredAny>,
}

impl Saved {
    /// The format version that is written.
    const VERSION: u64 = 1;

    /// Writes the file for `tree`. One without heights is an error of kind `InvalidInput`.
    pub fn write(
        tree: &Tree,
        settings: &BTreeMap<String, String>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let merges =
            tree.merges().map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        let linkage = merges.iter().map(|&merge| merge.into()).collect();
        let file = File {
            version: Self::VERSION,
            settings: Cow::Borrowed(settings),
            labels: tree.labels().into(),
            linkage,
            order: tree.layout().order,
        };
        out.write_all(&serde_json::to_vec(&file)?)?;
        out.write_all(b"\n")
    }

    /// Reads a saved tree, or the JSON of an [`Hclust`].
    ///
    /// # Errors
    /// The JSON is malformed, a merge is not legal, or the version is from a later release.
    pub fn read(json: &str) -> Result<Self, Error> {
        match serde_json::from_str::<File>(json) {
            Ok(file) if file.version == Self::VERSION => Self::of_file(file),
            Ok(File { version, .. }) => Err(Error::Version { version }),
            Err(error) => Self::read_another_form(json, error),
        }
    }

    fn of_file(file: File) -> Result<Self, Error> {
        let merges = Merges::new(file.linkage.into_iter().map(Merge::from).collect())?;
        let tree = Tree::from_merges(&merges, Some(file.labels.into_owned()))?;
        let tree = tree.ordered(Order::Like(&file.order))?;
        Ok(Self { tree, settings: file.settings.into_owned() })
    }

    /// For `json` that fails as the present format with this `error`.
    fn read_another_form(json: &str, error: serde_json::Error) -> Result<Self, Error> {
        match serde_json::from_str(json).map_err(syntax)? {
            Version { version: Some(version), .. } if version != Self::VERSION => {
                Err(Error::Version { version })
            }
            Version { version: None, merge: Some(_) } => {
                let hclust: Hclust = serde_json::from_str(json).map_err(syntax)?;
                Ok(Self { tree: Tree::from_hclust(hclust)?, settings: BTreeMap::new() })
            }
            _ => Err(syntax(error)),
        }
    }
}

fn syntax(error: serde_json::Error) -> Error {
    let text = error.to_string();
    let complaint = text.rsplit_once(" at line ").map_or(&*text, |(complaint, _)| complaint);
    let problem = Malformed::Json(complaint.into());
    Error::Syntax { line: error.line(), column: error.column(), problem }
}
