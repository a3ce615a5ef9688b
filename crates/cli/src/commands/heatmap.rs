use std::path::PathBuf;

use cladix::{
    Arrangement, Cause, Cut, Dissimilarity, Heatmap, HeatmapSettings, Method, figures,
    read_annotations_for, read_tree_for,
};

use crate::args::{CellArgs, Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::Outcome;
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
    args.check_sides()?;
    let formats = &and_pictures(&[Csv]);
    let needs = Needs { formats, set_aside: &args.strips.annotate, ..Needs::default() };
    let session = Session::start(&args.common, &needs)?;
    let files = [&args.row_tree, &args.column_tree, &args.column_annotations];
    session.outputs.spare(files.into_iter().flatten())?;

    let analysis = &session.analysis;
    let input = &args.common.options.input;
    let shown = analysis.shown(args.most_variable.map_or(usize::MAX, |most| most as usize))?;
    let row_strips = args.strips.strips(analysis.dataset(), input)?;
    let column_strips = match &args.column_annotations {
        Some(path) => read_annotations_for(path, input.encoding.clone(), &shown.columns)?,
        None => Vec::new(),
    };
    StyleArgs::check_palettes(&style, row_strips.iter().chain(&column_strips))?;
    let settings = HeatmapSettings {
        rows: args.arrangement(Side::Rows, args.row_tree.as_ref(), analysis.labels())?,
        row_cut: args.cut.given(),
        row_strips,
        columns: args.arrangement(Side::Columns, args.column_tree.as_ref(), &shown.columns)?,
        column_metric: args.column_metric.clone(),
        column_method: args.column_method,
        column_cut: args.column_k.map(Cut::Count),
        column_strips,
    };
    let heatmap = Heatmap::of(analysis, shown, settings)?;
    session.say_notes(&heatmap.notes);
    if let Some(partition) = &heatmap.rows.clusters {
        session.say_agreement(partition);
    }
    let figure = args.cells.applied(figures::clustermap(&heatmap));
    session.draw(&figure, &style, |_, out| Ok(heatmap.write_csv(out)))
}

impl Args {
    fn keeps_order(&self, side: Side) -> bool {
        self.no_cluster.iter().any(|&kept| kept == side || kept == Side::Both)
    }

    fn check_sides(&self) -> Outcome {
        let orders_rows = self.cut.given().is_some() || self.row_tree.is_some();
        let orders_columns = self.column_k.is_some() || self.column_tree.is_some();
        if orders_rows && self.keeps_order(Side::Rows)
            || orders_columns && self.keeps_order(Side::Columns)
        {
            return Err(Cause::CutWithoutTree.into());
        }
        Ok(())
    }

    fn arrangement(
        &self,
        side: Side,
        tree_file: Option<&PathBuf>,
        labels: &[String],
    ) -> Outcome<Arrangement> {
        let encoding = self.common.options.input.encoding.clone();
        Ok(match tree_file {
            Some(path) => Arrangement::ByTree(read_tree_for(path, encoding, labels)?),
            None if self.keeps_order(side) => Arrangement::AsGiven,
            None => Arrangement::Clustered,
        })
    }
}
