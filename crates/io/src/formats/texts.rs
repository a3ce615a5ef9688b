//! Texts: a folder with a document in each file, or a file with one on each line.

use std::path::{Path, PathBuf};

use cladix_core::{Annotation, Values, parallel};

use crate::bytes::gzip::decompress;
use crate::bytes::load::load;
use crate::bytes::text::{decode, lines};
use crate::cells::text::composed;
use crate::{Content, Error, Note, Options, Problem, Reading};

/// Formats that are not running text, even where their bytes are.
const NOT_TEXT: &[&str] = &[
    "csv", "tsv", "json", "xml", "html", "htm", "svg", "rtf", "pdf", "doc", "docx", "odt", "epub",
    "xls", "xlsx", "ods", "png", "jpg", "jpeg", "gif", "zip", "npy", "nwk", "dot", "hclust",
    "newick", "tre", "tree", "gv", "ini", "db", "lnk", "bak", "tmp",
];

pub fn in_folder(folder: &Path, options: &Options) -> Result<Reading, Error> {
    let Listed { files, mut skipped } = list(folder)?;
    let threads = parallel::threads_for(files.len() * 30_000);
    let texts = parallel::map(threads, files.iter(), |path| {
        text_of(path, options).map_err(|error| error.in_file(path.display()))
    });
    let relative =
        |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
    let mut labels = Vec::new();
    let mut documents = Vec::new();
    let mut read = Vec::new();
    for (path, text) in files.into_iter().zip(texts) {
        let Some(text) = text? else {
            skipped.push(path);
            continue;
        };
        labels.push(document_label(&relative(&path)).to_owned());
        documents.push(text);
        read.push(path);
    }
    skipped.sort();
    let skipped: Vec<_> = skipped.iter().map(|path| relative(path)).collect();
    if documents.is_empty() {
        return Err(Problem::NoDocuments { skipped }.into());
    }
    let notes = if skipped.is_empty() { Vec::new() } else { vec![Note::NotDocuments(skipped)] };
    let annotations = from_names(&labels);
    Ok(Reading { annotations, notes, files: read, ..Content::Texts { labels, documents }.into() })
}

/// What the `labels` of documents, which are their paths, say of them: the part of the name before its
/// first underscore, and the subfolder. Each is left out if no document has one.
fn from_names(labels: &[String]) -> Vec<Annotation> {
    let prefix = |path: &Path| Some(path.file_name()?.to_str()?.split_once('_')?.0.to_owned());
    let subfolder = |path: &Path| Some(path.parent()?.to_str()?.to_owned());
    let annotation = |name: &str, part: &dyn Fn(&Path) -> Option<String>| {
        let value = |label: &String| part(Path::new(label)).filter(|part| !part.is_empty());
        let composed = |part: String| composed(&part).into_owned();
        let values: Vec<_> = labels.iter().map(|label| value(label).map(composed)).collect();
        let has_any = values.iter().any(Option::is_some);
        has_any.then(|| Annotation { name: name.into(), values: Values::Categories(values) })
    };
    annotation("prefix", &prefix).into_iter().chain(annotation("subfolder", &subfolder)).collect()
}

/// Each line that is not empty or `skipped`, labelled with its number.
pub fn by_line(text: &str, skipped: usize) -> Content {
    let numbered = (1usize..).zip(lines(text)).skip(skipped);
    let filled = numbered.filter(|(_, line)| !line.trim().is_empty());
    let (labels, documents) =
        filled.map(|(number, line)| (number.to_string(), line.into())).unzip();
    Content::Texts { labels, documents }
}

/// What a folder and those inside it hold.
struct Listed {
    /// Those that may be documents, sorted.
    files: Vec<PathBuf>,
    skipped: Vec<PathBuf>,
}

fn list(folder: &Path) -> std::io::Result<Listed> {
    let mut files = Vec::new();
    let mut skipped = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let path = entry.path();
            match entry.file_type()? {
                _ if is_hidden(&entry.file_name().to_string_lossy().to_lowercase()) => {
                    skipped.push(path)
                }
                kind if kind.is_dir() => folders.push(path),
                _ if path.is_file() && names_a_document(&path) => files.push(path),
                _ => skipped.push(path),
            }
        }
    }
    files.sort();
    Ok(Listed { files, skipped })
}

/// The text of a file, unless it is binary.
fn text_of(path: &Path, options: &Options) -> Result<Option<String>, Error> {
    let bytes = decompress(load(path)?)?;
    // Binary data, unlike text in any encoding, has three zero bytes in a row.
    if bytes[..bytes.len().min(4096)].windows(3).any(|run| run == [0; 3]) {
        return Ok(None);
    }
    Ok(Some(decode(&bytes, options)?.into_owned()))
}

/// The `name` of a file without an extension that only says it is text.
pub fn document_label(name: &str) -> &str {
    let name = name.trim_end_matches(".gz");
    match name.rsplit_once('.') {
        Some((stem, extension)) if ["txt", "text", "md"].contains(&&*extension.to_lowercase()) => {
            stem
        }
        _ => name,
    }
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
