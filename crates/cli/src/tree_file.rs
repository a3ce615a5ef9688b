//! A tree in any of its formats.

use std::io::{self, Write};

use cladix::core::linkage_matrix;
use cladix::io::write_npy;
use cladix::tree::Saved;
use cladix::{Partition, Record, Tree, listings};

use crate::failure::Outcome;
use crate::format::Format;
use crate::output::Target;

/// The width of a text tree that is not for a terminal.
const TEXT_COLUMNS: usize = 100;
/// The lines of a terminal that are left for the summary, the scale and the prompt.
const LINES_TO_SPARE: usize = 6;
const FEWEST_LINES: usize = 10;

pub fn write(
    tree: &Tree,
    partition: Option<&Partition>,
    record: &Record,
    target: &Target,
    out: &mut dyn Write,
) -> Outcome<io::Result<()>> {
    Ok(match target.format {
        Format::Npy => write_npy(out, linkage_matrix(&tree.merges_as_drawn()?).view().into_dyn()),
        Format::Json => {
            tree.height(tree.root()).ok_or(cladix::tree::Error::NoHeights)?;
            Saved::write(tree, &record.entries, out)
        }
        Format::Newick => writeln!(out, "{}", tree.to_newick()),
        Format::Dot => out.write_all(tree.to_dot().as_bytes()),
        Format::Hclust => serde_json::to_writer(&mut *out, &tree.to_hclust()?)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
        Format::Text => out.write_all(text(tree, partition, target).as_bytes()),
        _ => target.write_listing(&listings::merges(&tree.merges_as_drawn()?), out),
    })
}

fn text(tree: &Tree, partition: Option<&Partition>, target: &Target) -> String {
    let (lines, columns) = match target.terminal() {
        Some((lines, columns)) => (lines.saturating_sub(LINES_TO_SPARE).max(FEWEST_LINES), columns),
        None => (usize::MAX, TEXT_COLUMNS),
    };
    let numbers: Option<Vec<_>> = partition.map(|partition| {
        (0..tree.items())
            .map(|item| listings::cluster_number(partition, item).to_string())
            .collect()
    });
    tree.to_text(lines, columns, numbers.as_deref())
}
