//! Where results go.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use cladix::core::visible;
use cladix::io::{Listing, Output};

use crate::failure::{Failure, Outcome};
use crate::format::{Format, PICTURES};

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
    pub format: Format,
    /// The file, or else standard output.
    path: Option<PathBuf>,
}

impl Target {
    /// The lines and columns of the terminal, if this goes to one.
    pub fn terminal(&self) -> Option<(usize, usize)> {
        (self.path.is_none() && io::stdout().is_terminal()).then(|| {
            let (lines, columns) = console::Term::stdout().size();
            (lines.into(), columns.into())
        })
    }

    /// Writes `listing` as aligned text or as CSV.
    pub fn write_listing(&self, listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
        if self.format == Format::Text {
            listing.write_aligned(out)
        } else {
            listing.write_csv(out)
        }
    }
}

pub struct Outputs(Vec<Target>);

impl Outputs {
    /// Checks all that can be checked before the work. A pipe gets the first of the `formats`.
    pub fn plan(args: &OutputArgs, formats: &[Format]) -> Outcome<Self> {
        let known = formats.iter().map(Format::to_string).collect::<Vec<_>>().join(", ");
        let (mut targets, mut format_used) = (Vec::new(), false);
        for path in args.output.iter().filter(|&path| path != "-") {
            let format = match path.extension() {
                Some(extension) => extension.to_string_lossy().parse().ok(),
                None => args
                    .format
                    .inspect(|_| format_used = true)
                    .or(Output::is_stream(path).then_some(formats[0])),
            };
            let format = format.filter(|format| formats.contains(format));
            let format = format.ok_or_else(|| {
                Failure::usage(format!("{}: the extension must be one of {known}", path.display()))
            })?;
            check_writable(path).map_err(|error| cannot_write(path, &error))?;
            targets.push(Target { format, path: Some(path.clone()) });
        }
        if targets.len() < args.output.len()
            || targets.is_empty()
            || args.format.is_some() && !format_used
        {
            let readable = io::stdout().is_terminal() && formats.contains(&Format::Text);
            let target = Target {
                format: args.format.unwrap_or(if readable { Format::Text } else { formats[0] }),
                path: None,
            };
            if !formats.contains(&target.format) {
                return Err(Failure::usage(format!("--format must be one of {known}")));
            }
            if (target.format == Format::Npy || PICTURES.contains(&target.format))
                && target.terminal().is_some()
            {
                return Err(Failure::usage(format!(
                    "{} is not for a terminal; give -o FILE or a pipe",
                    target.format
                )));
            }
            targets.push(target);
        }
        Ok(Self(targets))
    }

    /// Whether any output is a picture.
    pub fn has_picture(&self) -> bool {
        self.formats().any(|format| PICTURES.contains(&format))
    }

    pub fn formats(&self) -> impl Iterator<Item = Format> {
        self.0.iter().map(|target| target.format)
    }

    /// Refuses to overwrite any of the `inputs`, under whatever name.
    pub fn spare<'a>(&self, mut inputs: impl Iterator<Item = &'a PathBuf>) -> Outcome {
        let existing: Vec<_> = self
            .0
            .iter()
            .filter_map(|target| target.path.as_ref())
            .filter(|path| path.is_file())
            .collect();
        let is_input = |input: &Path, output: &Path| match input == "-" {
            true => same_file::Handle::stdin().is_ok_and(|stdin| {
                same_file::Handle::from_path(output).is_ok_and(|output| stdin == output)
            }),
            false => input.is_file() && same_file::is_same_file(input, output).unwrap_or(false),
        };
        match inputs.find_map(|input| existing.iter().find(|output| is_input(input, output))) {
            Some(output) => Err(Failure::usage(format!(
                "{} is an input, so it is not overwritten",
                output.display()
            ))),
            None => Ok(()),
        }
    }

    /// Refuses to add a document to a `folder` of texts, which would change the next result.
    pub fn spare_folder(&self, folder: &Path) -> Outcome {
        let Ok(folder) = folder.canonicalize() else { return Ok(()) };
        let inside = |path: &Path| {
            std::path::absolute(path)
                .ok()
                .and_then(|path| path.parent()?.canonicalize().ok())
                .is_some_and(|parent| parent.starts_with(&folder))
        };
        let mut paths = self.0.iter().filter_map(|target| target.path.as_deref());
        match paths.find(|path| cladix::io::names_a_document(path) && inside(path)) {
            Some(path) => Err(Failure::usage(format!(
                "{} would become one of the texts; write it outside their folder",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Has `content` write each output, and replaces no file until all are written. Its inner result is that of the writing itself.
    pub fn write(
        &self,
        content: impl Fn(&Target, &mut dyn Write) -> Outcome<io::Result<()>>,
    ) -> Outcome {
        let mut staged = Vec::new();
        for target in &self.0 {
            // Standard output comes last, and a reader that stops early should cost no file.
            if target.path.is_none() {
                commit(&mut staged)?;
            }
            let mut failure = None;
            let mut write = |out: &mut dyn Write| {
                content(target, out).unwrap_or_else(|own| {
                    Err(io::Error::other(failure.insert(own).message.clone()))
                })
            };
            let written = match &target.path {
                Some(path) => Output::open(path).and_then(|mut file| {
                    buffered(&mut file, write)?;
                    staged.extend((!Output::is_stream(path)).then_some((path, file)));
                    Ok(())
                }),
                None if target.terminal().is_some() => {
                    let mut bytes = Vec::new();
                    write(&mut bytes).and_then(|()| {
                        String::from_utf8_lossy(&bytes)
                            .split_terminator('\n')
                            .try_for_each(|line| writeln!(io::stdout(), "{}", visible(line)))
                    })
                }
                None => buffered(&mut io::stdout().lock(), write),
            };
            written.map_err(|error| {
                failure.unwrap_or_else(|| {
                    cannot_write(
                        target.path.as_deref().unwrap_or("standard output".as_ref()),
                        &error,
                    )
                })
            })?;
        }
        commit(&mut staged)
    }
}

fn commit(staged: &mut Vec<(&PathBuf, Output)>) -> Outcome {
    staged
        .drain(..)
        .try_for_each(|(path, file)| file.commit().map_err(|error| cannot_write(path, &error)))
}

fn buffered(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out).and_then(|()| out.flush())
}

/// A pipe is not tried, since its reader would take that for the whole output.
fn check_writable(path: &Path) -> io::Result<()> {
    if Output::is_stream(path) { Ok(()) } else { Output::open(path).map(drop) }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let cause = if error.kind() == io::ErrorKind::BrokenPipe {
        "its reader has closed it".into()
    } else {
        error.to_string()
    };
    Failure::data(format!("cannot write {}: {cause}", path.display()))
}
