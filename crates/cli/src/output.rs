//! Where results go.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use cladix::core::visible;
use cladix::io::{Listing, Output, TableFormat, Tabular, names_a_document, write_aligned};
use same_file::Handle;

use crate::failure::{Failure, Outcome};
use crate::format::{Format, PICTURES, TABLES, with_tables};
use crate::host::{self, Wanted};
use crate::staging::Staged;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write to this file, in the format of its extension; may be given several times
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The format for standard output, and for a file without an extension
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
}

/// One result to write.
pub struct Target {
    /// CSV stands for any table, which only [`Target::write_table`] tells apart.
    pub format: Format,
    table_format: TableFormat,
    /// The file, or else standard output.
    path: Option<PathBuf>,
    /// What a host has asked for in place of standard output.
    wanted: Option<Wanted>,
}

impl Target {
    fn new(format: Format, path: Option<PathBuf>) -> Self {
        match TABLES.iter().find(|(table, _)| *table == format) {
            Some(&(_, table_format)) => {
                Self { format: Format::Csv, table_format, path, wanted: None }
            }
            None => Self { format, table_format: TableFormat::default(), path, wanted: None },
        }
    }

    /// A file in the format of its extension, or else in that of `args`.
    fn file(path: &Path, args: &OutputArgs, formats: &[Format]) -> Outcome<Self> {
        let format = match path.extension() {
            Some(extension) => extension.to_string_lossy().parse().ok(),
            None => args.format.or(Output::is_stream(path).then_some(formats[0])),
        };
        let Some(format) = format.filter(|format| formats.contains(format)) else {
            let message =
                format!("{}: the extension must be one of {}", path.display(), listed(formats));
            return Err(Failure::usage(message));
        };
        check_writable(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self::new(format, Some(path.into())))
    }

    fn standard_output(args: &OutputArgs, formats: &[Format]) -> Outcome<Self> {
        let is_terminal = io::stdout().is_terminal();
        let is_read_by_eye = is_terminal && formats.contains(&Format::Text);
        let format = args.format.unwrap_or(if is_read_by_eye { Format::Text } else { formats[0] });
        if !formats.contains(&format) {
            return Err(Failure::usage(format!("--format must be one of {}", listed(formats))));
        }
        let is_binary = matches!(format, Format::Npy | Format::Xlsx);
        if is_terminal && (is_binary || PICTURES.contains(&format)) {
            return Err(Failure::usage(format!(
                "{format} is not for a terminal; give -o FILE or a pipe"
            )));
        }
        Ok(Self::new(format, None))
    }

    fn for_host(wanted: Wanted, formats: &[Format]) -> Outcome<Self> {
        let format = match &wanted {
            Wanted::Table => Some(Format::Csv),
            Wanted::File(name) => name.parse().ok(),
        };
        let Some(format) = format.filter(|format| formats.contains(format)) else {
            return Err(Failure::usage(format!("the format must be one of {}", listed(formats))));
        };
        Ok(Self { wanted: Some(wanted), ..Self::new(format, None) })
    }

    /// The lines and columns of the terminal, if this goes to one.
    pub fn terminal(&self) -> Option<(usize, usize)> {
        (self.path.is_none() && self.wanted.is_none() && io::stdout().is_terminal()).then(|| {
            let (lines, columns) = console::Term::stdout().size();
            (lines.into(), columns.into())
        })
    }

    /// [`Target::write_table`] for a listing.
    pub fn write_listing(&self, listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
        self.write_table(listing, out)
    }

    /// Writes `table` as aligned text, CSV, TSV or a workbook.
    pub fn write_table(&self, table: &dyn Tabular, out: &mut dyn Write) -> io::Result<()> {
        if let (Some(Wanted::Table), Some(host)) = (&self.wanted, host::current()) {
            host.take_table(table);
            return Ok(());
        }
        match self.format {
            Format::Text => write_aligned(table, out),
            _ => self.table_format.write(table, out),
        }
    }
}

pub struct Outputs(Vec<Target>);

impl Outputs {
    /// Checks all that can be checked before the work. A pipe gets the first of the `formats`.
    pub fn plan(args: &OutputArgs, formats: &[Format]) -> Outcome<Self> {
        let formats = &with_tables(formats);
        let files: Vec<_> = args.output.iter().filter(|&path| path != "-").collect();
        let mut targets = Vec::new();
        for path in &files {
            targets.push(Target::file(path, args, formats)?);
        }
        if let Some(host) = host::current() {
            for wanted in host.wanted() {
                targets.push(Target::for_host(wanted, formats)?);
            }
            return Ok(Self(targets));
        }
        let has_dash = files.len() < args.output.len();
        let has_spare_format =
            args.format.is_some() && files.iter().all(|path| path.extension().is_some());
        if files.is_empty() || has_dash || has_spare_format {
            targets.push(Target::standard_output(args, formats)?);
        }
        Ok(Self(targets))
    }

    /// These outputs and a model, which is JSON whatever its name, and is written first.
    pub fn with_model(mut self, path: &Path) -> Outcome<Self> {
        let absolute = |path: &Path| std::path::absolute(path).ok();
        if path == "-" || self.paths().any(|other| absolute(other) == absolute(path)) {
            return Err(Failure::usage("the model needs a file of its own, such as model.json"));
        }
        check_writable(path).map_err(|error| cannot_write(path, &error))?;
        self.0.insert(0, Target::new(Format::Json, Some(path.into())));
        Ok(self)
    }

    /// Refuses a table of so many rows and columns that an output cannot hold, before it is made.
    pub fn check_size(&self, height: usize, width: usize) -> Outcome {
        for Target { table_format, path, .. } in &self.0 {
            let name = path.as_deref().unwrap_or("standard output".as_ref());
            table_format.check_size(height, width).map_err(|error| cannot_write(name, &error))?;
        }
        Ok(())
    }

    /// Whether any output is a picture.
    pub fn has_picture(&self) -> bool {
        self.formats().any(|format| PICTURES.contains(&format))
    }

    pub fn formats(&self) -> impl Iterator<Item = Format> {
        self.0.iter().map(|target| target.format)
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|target| target.path.as_deref())
    }

    /// Refuses to overwrite any of the `inputs`, under whatever name.
    pub fn spare<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf>) -> Outcome {
        let existing: Vec<_> = self.paths().filter(|path| path.is_file()).collect();
        for input in inputs {
            if let Some(output) = existing.iter().find(|output| are_one_file(input, output)) {
                let message = format!("{} is an input, so it is not overwritten", output.display());
                return Err(Failure::usage(message));
            }
        }
        Ok(())
    }

    /// Refuses to add a document to a `folder` of texts, which would change the next result.
    pub fn spare_folder(&self, folder: &Path) -> Outcome {
        let Ok(folder) = folder.canonicalize() else { return Ok(()) };
        let is_inside =
            |path: &Path| folder_of(path).is_some_and(|parent| parent.starts_with(&folder));
        match self.paths().find(|path| names_a_document(path) && is_inside(path)) {
            Some(path) => Err(Failure::usage(format!(
                "{} would become one of the texts; write it outside their folder",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Has `content` write each output, and replaces no file until all are written. Its inner result
    /// is that of the writing itself.
    pub fn write(
        &self,
        content: impl Fn(&Target, &mut dyn Write) -> Outcome<io::Result<()>>,
    ) -> Outcome {
        let mut staged = Vec::new();
        for target in &self.0 {
            let content = |out: &mut dyn Write| content(target, out);
            match (&target.path, &target.wanted) {
                (Some(path), _) => staged.extend(stage(path, content)?),
                (None, Some(wanted)) => {
                    let mut bytes = Vec::new();
                    content(&mut bytes)?.map_err(Failure::data)?;
                    host::hand_over(wanted, bytes);
                }
                (None, None) => {
                    // Standard output comes last, and a reader that stops early should cost no file.
                    commit(std::mem::take(&mut staged))?;
                    print(content)?
                        .map_err(|error| cannot_write("standard output".as_ref(), &error))?;
                }
            }
        }
        commit(staged)
    }
}

fn listed(formats: &[Format]) -> String {
    formats.iter().map(Format::to_string).collect::<Vec<_>>().join(", ")
}

fn are_one_file(input: &Path, output: &Path) -> bool {
    if input != "-" {
        return input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    }
    matches!((Handle::stdin(), Handle::from_path(output)), (Ok(input), Ok(output)) if input == output)
}

fn folder_of(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok()?.parent()?.canonicalize().ok()
}

/// Writes a file that replaces nothing until it is committed. A stream is finished at once.
fn stage(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> Outcome<io::Result<()>>,
) -> Outcome<Option<(&Path, Staged)>> {
    let failure = |error| cannot_write(path, &error);
    if Output::is_stream(path) {
        buffered(&mut Output::open(path).map_err(failure)?, content)?.map_err(failure)?;
        return Ok(None);
    }
    let mut file = Staged::open(path).map_err(failure)?;
    buffered(&mut file, content)?.map_err(failure)?;
    Ok(Some((path, file)))
}

fn commit(staged: Vec<(&Path, Staged)>) -> Outcome {
    for (path, file) in staged {
        file.commit().map_err(|error| cannot_write(path, &error))?;
    }
    Ok(())
}

/// A terminal is shown no control character from the data.
fn print(
    content: impl FnOnce(&mut dyn Write) -> Outcome<io::Result<()>>,
) -> Outcome<io::Result<()>> {
    let mut out = io::stdout().lock();
    if !out.is_terminal() {
        return buffered(&mut out, content);
    }
    let mut bytes = Vec::new();
    let written = content(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.split_terminator('\n');
    Ok(written.and_then(|()| lines.try_for_each(|line| writeln!(out, "{}", visible(line)))))
}

fn buffered(
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> Outcome<io::Result<()>>,
) -> Outcome<io::Result<()>> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    Ok(content(&mut out)?.and_then(|()| out.flush()))
}

/// A pipe is not tried, since its reader would take that for the whole output.
fn check_writable(path: &Path) -> io::Result<()> {
    if Output::is_stream(path) { Ok(()) } else { Staged::open(path).map(drop) }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let cause = if error.kind() == io::ErrorKind::BrokenPipe {
        "its reader has closed it".into()
    } else {
        error.to_string()
    };
    Failure::data(format!("cannot write {}: {cause}", path.display()))
}
