use std::collections::BTreeMap;
use std::io::{self, Write};

use cladix::io::{Listing, write_npy};
use cladix::render::{Dendrogram, Orientation};
use cladix::tree::Saved;
use cladix::{Partition, Tree};

use crate::args::{Common, CutArgs, StyleArgs, TreeArgs};
use crate::failure::Outcome;
use crate::format::{
    Format::{self, *},
    and_pictures,
};
use crate::output::Target;
use crate::session::{Needs, Session};

const FORMATS: [Format; 7] = [Csv, Npy, Json, Newick, Dot, Hclust, Text];
/// The width of a text tree that is not for a terminal.
const TEXT_COLUMNS: usize = 100;

/// Build the tree; print it, draw it or export it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix tree cars.csv --scale z --method ward -k 4 -o tree.pdf -o tree.html
  cladix tree genes.csv --transpose --metric correlation -o tree.nwk -o tree.json
  cladix tree words.csv --as words --format dot | dot -Tpdf > languages.pdf")]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    figure: TreeArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let (formats, set_aside) = (&and_pictures(&FORMATS), &args.figure.set_aside());
    let session = Session::start(&args.common, &Needs { formats, set_aside, ..Needs::default() })?;
    let analysis = &session.analysis;
    let marks = args.figure.marks(analysis.dataset(), &args.common.options, &style)?;
    let tree = analysis.tree()?;
    let clusters = args.cut.if_given(analysis, &tree)?;
    let partition = clusters.as_ref().map(|clusters| &clusters.partition);
    partition.into_iter().for_each(|partition| session.say_agreement(partition));
    let (record, axis_title) = (analysis.record(), analysis.height_title());
    let figure = Dendrogram {
        clusters: clusters.as_ref(),
        axis_title: axis_title.as_deref(),
        ..args.figure.dendrogram(&tree, &marks, Orientation::Top)
    };
    session.draw(&figure, &style, |target, out| write(&tree, partition, &record, target, out))
}

/// Writes a tree in any of its formats.
pub fn write(
    tree: &Tree,
    partition: Option<&Partition>,
    settings: &BTreeMap<String, String>,
    target: &Target,
    out: &mut dyn Write,
) -> Outcome<io::Result<()>> {
    Ok(match target.format {
        Npy => write_npy(out, tree.merges()?.to_matrix().view().into_dyn()),
        Json => {
            tree.height(tree.root()).ok_or(cladix::tree::Error::NoHeights)?;
            Saved::write(tree, settings, out)
        }
        Newick => writeln!(out, "{}", tree.to_newick()),
        Dot => out.write_all(tree.to_dot().as_bytes()),
        Hclust => serde_json::to_writer(&mut *out, &tree.to_hclust()?)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
        Text => {
            // Leave room for the summary, the scale and the prompt.
            let (lines, columns) =
                target.terminal().map_or((usize::MAX, TEXT_COLUMNS), |(lines, columns)| {
                    (lines.saturating_sub(6).max(10), columns)
                });
            let notes = partition.map(|own| {
                own.clusters().iter().map(|cluster| (cluster + 1).to_string()).collect::<Vec<_>>()
            });
            out.write_all(tree.to_text(lines, columns, notes.as_deref()).as_bytes())
        }
        _ => {
            let merges = tree.merges()?;
            let rows = merges.iter().map(|merge| {
                [merge.left.into(), merge.right.into(), merge.height.into(), merge.size.into()]
            });
            Listing::new(["left", "right", "height", "size"], rows).write_csv(out)
        }
    })
}
