use std::path::PathBuf;

use cladix::render::{Clustermap, Margin, Palettes, Style, Subject};
use cladix::{
    Analysis, Annotation, Arrangement, Cause, CellScale, Cut, Dissimilarity, Heatmap, HeatmapCells,
    HeatmapSettings, HeatmapSide, Method, Partition, figures, listings, read_annotations_for,
    read_tree_for,
};

use crate::args::{CellArgs, Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::{Failure, Outcome};
use crate::format::{Format::Csv, and_pictures};
use crate::messages::say_note;
use crate::output::Outputs;
use crate::session::{Needs, Session};

/// The clustermap; as CSV, its cells in the order drawn
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix heatmap cars.csv --scale z -k 4 --annotate cyl -o cars.pdf
  cladix heatmap genes.csv --scale-rows z --column-annotations samples.csv -o genes.html
  cladix heatmap genes.csv --most-variable-rows 500 --show-scale row-z --label-rows TP53,MYC -o top.png
  cladix heatmap cells/ --transpose --transform total:10000,log1p --top-features 2000 --pca 20 --most-variable 50 -o cells.png
  cladix heatmap genes.csv --column-k 3 --export column-clusters -o samples.csv")]
pub struct Args {
    /// Leave the rows, the columns or both in their order
    #[arg(long, value_name = "WHICH", value_delimiter = ',')]
    no_cluster: Vec<Side>,
    /// Show the cells on another scale than they are clustered on: none, z, range, row-z or row-range
    #[arg(long, value_name = "SCALE")]
    show_scale: Option<CellScale>,
    /// What the CSV holds
    #[arg(long, value_name = "WHAT")]
    export: Option<Export>,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    columns: Box<ColumnArgs>,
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

#[derive(clap::Args)]
#[command(next_help_heading = "Rows")]
struct RowArgs {
    /// A ready-made tree of the rows, as Newick or a saved tree
    #[arg(long, value_name = "FILE")]
    row_tree: Option<PathBuf>,
    /// Cluster and show only the N most variable rows
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    most_variable_rows: Option<u32>,
    /// Split the rows by this annotation, and cluster each part
    #[arg(long, value_name = "COL", conflicts_with = "row_tree")]
    split_by: Option<String>,
    /// Label the rows by this annotation
    #[arg(long, value_name = "COL")]
    label_by: Option<String>,
    /// Label only these rows
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    label_rows: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns")]
struct ColumnArgs {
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
    #[arg(long, value_name = "N", required_if_eq("export", "column-clusters"))]
    column_k: Option<usize>,
    /// A table of strips for the columns, matched by the names in its first column
    #[arg(long, value_name = "FILE")]
    column_annotations: Option<PathBuf>,
    /// Show only the N most variable columns; the rows are still clustered on all
    #[arg(long, value_name = "N", alias = "most-variable-columns", value_parser = clap::value_parser!(u32).range(1..))]
    most_variable: Option<u32>,
    /// Split the columns by this annotation of theirs, and cluster each part
    #[arg(long, value_name = "COL", conflicts_with = "column_tree")]
    column_split_by: Option<String>,
    /// Label the columns by this annotation of theirs
    #[arg(long, value_name = "COL")]
    column_label_by: Option<String>,
    /// Label only these columns
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    label_columns: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Side {
    Rows,
    Columns,
    Both,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Export {
    Cells,
    RowClusters,
    ColumnClusters,
}

pub fn run(args: &Args) -> Outcome {
    let mut style = args.style.to_style()?;
    args.cells.check()?;
    args.check_sides()?;
    let formats = &and_pictures(&[Csv]);
    args.check_export(&Outputs::plan(&args.common.options.output, formats)?)?;
    let Args { rows, columns, .. } = args;
    let named = args.strips.annotate.iter().chain(&rows.split_by).chain(&rows.label_by);
    let set_aside = &Vec::from_iter(named.cloned());
    let session = Session::start(&args.common, &Needs { formats, set_aside, ..Needs::default() })?;
    let files = [&rows.row_tree, &columns.column_tree, &columns.column_annotations];
    session.outputs.spare(files.into_iter().flatten())?;

    let analysis = &session.analysis;
    let most = |count: Option<u32>| count.map_or(usize::MAX, |count| count as usize);
    let shown = HeatmapCells::most_variable(
        analysis,
        most(rows.most_variable_rows),
        most(columns.most_variable),
    )?;
    for left_out in &shown.left_out {
        say_note(left_out);
    }
    let settings = args.settings(analysis, &shown, &style)?;
    session.check_cut(&args.cut)?;
    let heatmap = Heatmap::of(analysis, shown, settings)?;
    session.say_notes(&heatmap.notes);
    if let Some(partition) = &heatmap.rows.clusters {
        session.say_clusters(partition);
        let of_all = for_all_items(partition, &heatmap.cells.items, analysis.labels().len());
        session.say_agreement(&of_all);
        style.cluster_names = analysis.cluster_names(&of_all).unwrap_or_default();
    }
    let figure = args.marked(args.cells.applied(figures::clustermap(&heatmap)))?;
    let clusters = |side: &HeatmapSide| {
        listings::assignments(&side.labels, side.clusters.as_ref().expect("a cut was asked for"))
    };
    session.draw(&figure, &style, |target, out| {
        Ok(match args.export {
            None | Some(Export::Cells) => {
                heatmap.with_matrix(|matrix| target.write_table(matrix, out))
            }
            Some(Export::RowClusters) => target.write_listing(&clusters(&heatmap.rows), out),
            Some(Export::ColumnClusters) => target.write_listing(&clusters(&heatmap.columns), out),
        })
    })
}

/// A `partition` of only these `items`, with the rest of so many in `all` unassigned.
fn for_all_items(partition: &Partition, items: &[usize], all: usize) -> Partition {
    let mut clusters = vec![Partition::UNASSIGNED; all];
    for (&item, &cluster) in items.iter().zip(partition.clusters()) {
        clusters[item] = cluster;
    }
    Partition::from_numbers(clusters)
}

impl Args {
    fn keeps_order(&self, side: Side) -> bool {
        self.no_cluster.iter().any(|&kept| kept == side || kept == Side::Both)
    }

    fn check_sides(&self) -> Outcome {
        let orders_rows = self.cut.given().is_some() || self.rows.row_tree.is_some();
        let orders_columns = self.columns.column_k.is_some() || self.columns.column_tree.is_some();
        if orders_rows && self.keeps_order(Side::Rows)
            || orders_columns && self.keeps_order(Side::Columns)
        {
            return Err(Cause::CutWithoutTree.into());
        }
        let ColumnArgs { column_metric, column_method, label_columns, .. } = &*self.columns;
        if (column_metric.is_some() || column_method.is_some()) && self.keeps_order(Side::Columns) {
            return Err(Failure::usage(
                "columns that keep their order take no --column-metric or --column-method",
            ));
        }
        let [hides_rows, hides_columns] = self.cells.hides_labels();
        if hides_rows && !self.rows.label_rows.is_empty()
            || hides_columns && !label_columns.is_empty()
        {
            return Err(Failure::usage("labels cannot be both chosen and left out by --hide"));
        }
        Ok(())
    }

    fn check_export(&self, outputs: &Outputs) -> Outcome {
        match self.export {
            Some(_) if outputs.formats().all(|format| format != Csv) => {
                Err(Failure::usage("--export needs an output as CSV, such as -o clusters.csv"))
            }
            Some(Export::RowClusters) if self.cut.given().is_none() => {
                Err(Failure::usage("--export row-clusters needs a cut, such as -k 3"))
            }
            _ => Ok(()),
        }
    }

    fn settings(
        &self,
        analysis: &Analysis,
        shown: &HeatmapCells,
        style: &Style,
    ) -> Outcome<HeatmapSettings> {
        let Self { rows, columns, .. } = self;
        let input = &self.common.options.input;
        let dataset = analysis.dataset();
        let mut row_strips = self.strips.strips(dataset, input)?;
        let mut column_strips = match &columns.column_annotations {
            Some(path) => read_annotations_for(path, &input.side_options(), &shown.columns)?,
            None => shown.usual_column_strips(),
        };
        let from_file = column_strips.iter().filter(|_| columns.column_annotations.is_some());
        let known: Vec<_> = from_file.chain(&shown.column_annotations).cloned().collect();
        let of_rows = |name: &Option<String>| -> Outcome<_> {
            Ok(name.as_ref().map(|name| dataset.annotation(name)).transpose()?.cloned())
        };
        let row_split = of_rows(&rows.split_by)?;
        let row_labels = of_rows(&rows.label_by)?;
        let column_split = of_columns(&known, &columns.column_split_by)?;
        let column_labels = of_columns(&known, &columns.column_label_by)?;
        if self.strips.annotate.is_empty() {
            row_strips.retain(|strip| row_labels.as_ref().is_none_or(|by| by.name != strip.name));
        }
        column_strips.retain(|strip| column_labels.as_ref().is_none_or(|by| by.name != strip.name));
        let beside_rows = shown.with_categories(&row_strips);
        StyleArgs::check_palettes(
            style,
            beside_rows.iter().chain(&row_split).chain(&column_strips).chain(&column_split),
        )?;

        let labels: Vec<_> =
            shown.items.iter().map(|&item| analysis.labels()[item].clone()).collect();
        let column_tree = columns.column_tree.as_ref();
        Ok(HeatmapSettings {
            rows: self.arrangement(Side::Rows, rows.row_tree.as_ref(), row_split, &labels)?,
            row_cut: self.cut.given(),
            row_strips,
            row_labels,
            columns: self.arrangement(Side::Columns, column_tree, column_split, &shown.columns)?,
            column_metric: columns.column_metric.clone(),
            column_method: columns.column_method,
            column_cut: columns.column_k.map(Cut::Count),
            column_strips,
            column_labels,
            scale: self.show_scale,
        })
    }

    fn arrangement(
        &self,
        side: Side,
        tree_file: Option<&PathBuf>,
        split: Option<Annotation>,
        labels: &[String],
    ) -> Outcome<Arrangement> {
        let encoding = self.common.options.input.encoding.clone();
        Ok(match (tree_file, split, self.keeps_order(side)) {
            (Some(path), ..) => Arrangement::ByTree(read_tree_for(path, encoding, labels)?),
            (None, Some(annotation), true) => Arrangement::GroupedBy(annotation),
            (None, Some(annotation), false) => Arrangement::SplitBy(annotation),
            (None, None, true) => Arrangement::AsGiven,
            (None, None, false) => Arrangement::Clustered,
        })
    }

    fn marked<'a>(&'a self, figure: Clustermap<'a>) -> Outcome<Clustermap<'a>> {
        let rows = Margin { marked: &self.rows.label_rows, ..figure.rows };
        let columns = Margin { marked: &self.columns.label_columns, ..figure.columns };
        rows.check_marked(Subject::Rows)?;
        columns.check_marked(Subject::Columns)?;
        Ok(Clustermap { rows, columns, ..figure })
    }
}

/// The one of the `annotations` of the columns that has this `name`.
fn of_columns(annotations: &[Annotation], name: &Option<String>) -> Outcome<Option<Annotation>> {
    let Some(name) = name else { return Ok(None) };
    if annotations.is_empty() {
        return Err(Failure::usage(
            "the columns have no annotations; give --column-annotations FILE",
        ));
    }
    let found = annotations.iter().find(|annotation| Palettes::is_for(name, annotation));
    let known = || annotations.iter().map(|annotation| annotation.name.clone()).collect();
    let unknown = || Cause::NoSuchColumn { name: name.clone(), known: known() };
    Ok(Some(found.ok_or_else(unknown)?.clone()))
}
