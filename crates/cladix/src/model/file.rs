//! A model as a JSON file that every later release can open.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use cladix_assign::Assigner;
use cladix_io::{Content, Kind, Options};
use serde::{Deserialize, Serialize};

use super::{Error, Model};
use crate::{Cause, Fitted, Record};

const FORMAT: &str = "cladix model";
/// The format version that is written.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct File<'a> {
    format: Cow<'a, str>,
    version: u64,
    settings: Cow<'a, BTreeMap<String, String>>,
    preparation: Cow<'a, Fitted>,
    clusters: Cow<'a, Assigner>,
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    majorities: Cow<'a, [String]>,
}

/// What any version starts with.
#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u64>,
}

impl Model {
    /// Writes the model as JSON, with every digit.
    ///
    /// # Errors
    /// `out` fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            settings: Cow::Borrowed(&self.record.entries),
            preparation: Cow::Borrowed(&self.fitted),
            clusters: Cow::Borrowed(&self.assigner),
            majorities: Cow::Borrowed(&self.majorities),
        };
        serde_json::to_writer(&mut *out, &file)?;
        out.write_all(b"\n")
    }

    /// Opens a saved model, which may have been compressed with gzip.
    ///
    /// # Errors
    /// The file cannot be read, or as for [`Model::from_json`].
    pub fn read(path: &Path) -> Result<Self, crate::Error> {
        let options = Options { kind: Some(Kind::Trees), ..Options::default() };
        let model = match cladix_io::read(path, &options).map(|reading| reading.content) {
            Ok(Content::Json(json)) => Self::parse(&json),
            Err(error) if !path.exists() || error.is_out_of_memory() => return Err(error.into()),
            _ => Err(Error::NotAModel.into()),
        };
        model.map_err(|cause| crate::Error::in_file(cause, path))
    }

    /// The model that [`Model::write`] wrote.
    ///
    /// # Errors
    /// The text is no model, is damaged, or is from a later release.
    pub fn from_json(json: &str) -> Result<Self, crate::Error> {
        Ok(Self::parse(json)?)
    }

    fn parse(json: &str) -> Result<Self, Cause> {
        let damaged = |error: serde_json::Error| Error::Malformed(error.to_string());
        let heading: Heading = serde_json::from_str(json).map_err(damaged)?;
        if heading.format.as_deref() != Some(FORMAT) {
            return Err(Error::NotAModel.into());
        }
        if let Some(version) = heading.version.filter(|&version| version != VERSION) {
            return Err(Error::Version(version).into());
        }
        let file: File = serde_json::from_str(json).map_err(damaged)?;
        file.clusters.check()?;
        Ok(Self {
            record: Record { entries: file.settings.into_owned() },
            fitted: file.preparation.into_owned(),
            assigner: file.clusters.into_owned(),
            majorities: file.majorities.into_owned(),
        })
    }
}
