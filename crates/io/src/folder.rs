//! A folder of texts, one document to a file.

use std::path::{Path, PathBuf};

use cladix_core::{parallel, some_of};

use crate::source::{decode, decompress, load};
use crate::{Content, Error, Options, Reading};

/// Formats that are not running text, even where their bytes are.
const NOT_TEXT: &[&str] = &[
    "csv", "tsv", "json", "xml", "html", "htm", "svg", "rtf", "pdf", "doc", "docx", "odt", "epub",
    "xls", "xlsx", "ods", "png", "jpg", "jpeg", "gif", "zip", "npy", "nwk", "dot", "hclust",
    "newick", "tre", "tree", "gv", "ini", "db", "lnk", "bak", "tmp",
];

pub fn read(folder: &Path, options: &Options) -> Result<Reading, Error> {
    let (mut files, mut skipped, mut folders) = (Vec::new(), Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            match entry.file_type()? {
                _ if is_hidden(&name) => skipped.push(path),
                kind if kind.is_dir() => folders.push(path),
                _ if path.is_file() && names_a_document(&path) => files.push(path),
                _ => skipped.push(path),
            }
        }
    }
    files.sort();
    let text = |path: &PathBuf| {
        let bytes = decompress(load(path)?)?;
        match decode(&bytes, options) {
            // Binary data, unlike text in any encoding, has three zero bytes in a row.
            _ if bytes
                .first_chunk::<4096>()
                .map_or(&bytes[..], |start| start)
                .windows(3)
                .any(|run| run == [0; 3]) =>
            {
                Ok(None)
            }
            text => text.map(|text| Some(text.into_owned())),
        }
    };
    let threads = parallel::threads_for(files.len() * 30_000);
    let texts = parallel::map(threads, files.iter(), |path| {
        text(path).map_err(|error| error.in_file(path.display()))
    });
    let relative =
        |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
    let (mut labels, mut documents, mut read) = (Vec::new(), Vec::new(), Vec::new());
    for (path, text) in files.into_iter().zip(texts) {
        let Some(text) = text? else {
            skipped.push(path);
            continue;
        };
        let name = relative(&path);
        let name = name.trim_end_matches(".gz");
        let stem = name
            .rsplit_once('.')
            .filter(|(_, extension)| ["txt", "text", "md"].contains(&&*extension.to_lowercase()));
        labels.push(stem.map_or(name, |(stem, _)| stem).to_owned());
        documents.push(text);
        read.push(path);
    }
    skipped.sort();
    let skipped_names = some_of(skipped.iter().map(|path| relative(path)));
    if documents.is_empty() {
        let hint =
            if skipped.is_empty() { String::new() } else { format!(", only {skipped_names}") };
        return Err(Error::invalid(format!("the folder holds no plain text files{hint}")));
    }
    let notes = (!skipped.is_empty())
        .then(|| format!("skipped as hidden or not plain text: {skipped_names}"));
    Ok(Reading {
        notes: notes.into_iter().collect(),
        files: read,
        ..Content::Texts { labels, documents }.into()
    })
}

/// Whether a file of this name, in a folder of texts, would be read as one of them.
pub fn names_a_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension =
        name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension);
    !is_hidden(&name) && !NOT_TEXT.contains(&extension)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '~']) || name.ends_with('~') || name == "__macosx"
}
