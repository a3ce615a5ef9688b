use std::path::PathBuf;

use cladix::io::{Kind, write_matrix_csv};
use cladix::render::{Clustermap, Margin};
use cladix::{
    Cut, Data, Dataset, Dissimilarity, Input, Method, Tree, read_annotations_for, tree_of_labels,
};

use crate::args::{CellArgs, Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::{Failure, Outcome};
use crate::format::{Format::Csv, and_pictures};
use crate::session::{Needs, Session};

/// The clustermap; as CSV, its cells in the order drawn
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix heatmap cars.csv --scale z -k 4 --annotate cyl -o cars.pdf
  cladix heatmap genes.csv --scale-rows z --column-annotations samples.csv -o genes.html")]
pub struct Args {
    /// Leave the rows, the columns or both in their order
    #[arg(long, value_name = "WHICH", value_delimiter = ',')]
    no_cluster: Vec<Side>,
    /// A ready-made tree of the rows, as Newick or a saved tree
    #[arg(long, value_name = "FILE")]
    row_tree: Option<PathBuf>,
    /// A ready-made tree of the columns
    #[arg(long, value_name = "FILE", conflicts_with_all = ["column_metric", "column_method"])]
    column_tree: Option<PathBuf>,
    /// The metric for the columns [default: that of the rows, where it suits columns]
    #[arg(long, value_name = "NAME")]
    column_metric: Option<Dissimilarity>,
    /// The method for the columns [default: that of the rows]
    #[arg(long, value_name = "NAME")]
    column_method: Option<Method>,
    /// Cut the columns into N clusters
    #[arg(long, value_name = "N")]
    column_k: Option<usize>,
    /// A table of strips for the columns, matched by the names in its first column
    #[arg(long, value_name = "FILE")]
    column_annotations: Option<PathBuf>,
    /// Show only the N most variable columns; the rows are still clustered on all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    most_variable: Option<u32>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    strips: StripArgs,
    #[command(flatten)]
    cells: CellArgs,
    #[command(flatten)]
    style: StyleArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Side {
    Rows,
    Columns,
    Both,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    args.cells.check()?;
    let [by_rows, by_columns] = [Side::Rows, Side::Columns]
        .map(|side| !args.no_cluster.iter().any(|&kept| kept == side || kept == Side::Both));
    if !by_rows && (args.cut.is_given() || args.row_tree.is_some())
        || !by_columns && (args.column_k.is_some() || args.column_tree.is_some())
    {
        return Err(Failure::usage("what --no-cluster leaves in order takes no tree and no cut"));
    }
    let (formats, set_aside) = (&and_pictures(&[Csv]), &args.strips.annotate);
    let session = Session::start(&args.common, &Needs { formats, set_aside, ..Needs::default() })?;
    let files = [&args.row_tree, &args.column_tree, &args.column_annotations];
    session.outputs.spare(files.into_iter().flatten())?;

    let (analysis, labels) = (&session.analysis, session.analysis.labels());
    let shown = analysis.shown(args.most_variable.map_or(usize::MAX, |most| most as usize))?;
    let row_strips = args.strips.strips(analysis.dataset(), &args.common.options)?;
    let encoding = args.common.options.input.to_input(&[], &[])?.options.encoding;
    let column_strips = args
        .column_annotations
        .as_ref()
        .map(|path| read_annotations_for(path, encoding.clone(), &shown.columns));
    let column_strips = column_strips.transpose()?.unwrap_or_default();
    StyleArgs::check_palettes(&style, row_strips.iter().chain(&column_strips))?;
    let mut row_tree = read_tree(args.row_tree.as_ref(), encoding.clone(), labels)?;
    let mut column_tree = read_tree(args.column_tree.as_ref(), encoding, &shown.columns)?;

    if by_rows && row_tree.is_none() {
        row_tree = Some(analysis.tree()?);
    }
    if by_columns && column_tree.is_none() {
        column_tree = Some(analysis.column_tree(&shown, args.column_metric, args.column_method)?);
    }
    let row_cut =
        row_tree.as_ref().map(|tree| args.cut.if_given(analysis, tree)).transpose()?.flatten();
    let column_cut = column_tree
        .as_ref()
        .zip(args.column_k)
        .map(|(tree, k)| tree.cut(Cut::Count(k)))
        .transpose()?;
    row_cut.iter().for_each(|cut| session.say_agreement(&cut.partition));
    let [rows, columns] = [
        (labels, &row_tree, &row_cut, &row_strips),
        (&shown.columns, &column_tree, &column_cut, &column_strips),
    ]
    .map(|(labels, tree, cut, strips)| Margin {
        tree: tree.as_ref(),
        clusters: cut.as_ref().map(|cut| &cut.partition),
        strips,
        ..Margin::new(labels)
    });
    let figure =
        Clustermap { value_title: shown.title, ..Clustermap::new(&shown.cells, rows, columns) };
    session.draw(&args.cells.applied(figure), &style, |_, out| {
        let [down, across] = [rows, columns].map(|margin| margin.order());
        let named = |margin: Margin, order: &[usize]| {
            Vec::from_iter(order.iter().map(|&at| margin.labels[at].clone()))
        };
        Ok(write_matrix_csv(out, &named(rows, &down), &named(columns, &across), &|row, cells| {
            cells
                .iter_mut()
                .zip(&across)
                .for_each(|(cell, &at)| *cell = shown.cells[[down[row], at]])
        }))
    })
}

/// The first tree of a file, whose leaves must have these `labels`.
fn read_tree(
    path: Option<&PathBuf>,
    encoding: Option<String>,
    labels: &[String],
) -> Outcome<Option<Tree>> {
    let Some(path) = path else { return Ok(None) };
    let mut input = Input::default();
    (input.options.kind, input.options.encoding) = (Some(Kind::Trees), encoding);
    let Data::Trees { trees, .. } = Dataset::read(path, &input)?.data else {
        return Err(Failure::data(format!("{} is not a tree", path.display())));
    };
    let tree = tree_of_labels(&trees[0], labels);
    tree.map(Some).map_err(|error| Failure::data(format!("{}: {error}", path.display())))
}
