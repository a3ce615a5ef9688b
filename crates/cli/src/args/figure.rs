//! The options of figures.

use cladix::core::visible;
use cladix::render::{
    BranchText, Clustermap, Colour, ColourMap, Dendrogram, Inversions, Margin, Orientation,
    Palette, Palettes, Size, Style,
};
use cladix::{Annotation, Dataset};

use super::input::InputArgs;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct StyleArgs {
    /// The title of the figure
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Its size, such as 1200x800 (pixels), 180x120mm or 7x5in [default: what the labels need]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Pixels to the inch in PNG and JPEG [default: 200, or 100 for a size in pixels]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    dpi: Option<f64>,
    /// The size of the text, in points
    #[arg(long, value_name = "PT", default_value_t = Style::default().font_size, allow_negative_numbers = true)]
    font_size: f64,
    /// The colour of the text: any CSS colour
    #[arg(long, value_name = "COLOUR", alias = "text-color")]
    text_colour: Option<Colour>,
    /// The colours of the clusters: safe, husl, tab10, Set2, a colour map, or a list of colours
    #[arg(long, value_name = "PALETTE")]
    palette: Option<Palette>,
    /// The colours of an annotation, such as species:husl or species:setosa=red,virginica=blue
    #[arg(long, value_name = "COL:PALETTE", value_parser = named_palette)]
    annotation_palette: Vec<(String, Palette)>,
    /// Leave out the text at the foot of the figure; notes still go to standard error
    #[arg(long)]
    no_footnote: bool,
}

fn named_palette(text: &str) -> Result<(String, Palette), String> {
    let (name, palette) = text.split_once(':').ok_or("expected a column, a colon and a palette")?;
    Ok((name.into(), palette.parse::<Palette>().map_err(|error| error.to_string())?))
}

impl StyleArgs {
    /// The style, checked.
    pub fn to_style(&self) -> Outcome<Style> {
        let style = Style {
            title: self.title.clone(),
            size: self.size,
            dpi: self.dpi,
            font_size: self.font_size,
            text_colour: self.text_colour.unwrap_or(Colour::INK),
            palettes: Palettes {
                clusters: self.palette.clone().unwrap_or_default(),
                annotations: self.annotation_palette.clone(),
            },
            cluster_names: Vec::new(),
            footnote: !self.no_footnote,
        };
        style.check()?;
        Ok(style)
    }

    /// Refuses a palette for an annotation or a category that is not `shown`.
    pub fn check_palettes<'a>(
        style: &Style,
        shown: impl IntoIterator<Item = &'a Annotation>,
    ) -> Outcome {
        let shown: Vec<_> = shown.into_iter().collect();
        let refuse = |what: &str, name: &str| {
            Err(Failure::usage(format!(
                "--annotation-palette: the figure has no {what} \"{}\"",
                visible(name)
            )))
        };
        for (name, palette) in &style.palettes.annotations {
            let Some(annotation) = shown.iter().find(|strip| Palettes::is_for(name, strip)) else {
                return refuse("annotation", name);
            };
            if let Palette::ByName(colours) = palette {
                let texts = annotation.texts();
                let is_known = |name: &String| texts.iter().flatten().any(|text| text == name);
                if let Some((unknown, _)) = colours.iter().find(|(name, _)| !is_known(name)) {
                    return refuse("category", unknown);
                }
            }
        }
        Ok(())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct StripArgs {
    /// Show these columns as strips; they are not clustered without --also-cluster [default: --truth, or all of --annotations]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub annotate: Vec<String>,
}

impl StripArgs {
    pub fn strips(&self, dataset: &Dataset, input: &InputArgs) -> Outcome<Vec<Annotation>> {
        let names = match (&self.annotate[..], &input.truth) {
            ([], None) if input.annotations.is_some() => return Ok(dataset.usual_strips()),
            ([], truth) => truth.as_slice(),
            (names, _) => names,
        };
        names.iter().map(|name| Ok(dataset.annotation(name)?.clone())).collect()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct TreeArgs {
    /// Where the root is: top, bottom, left, right or fan [default: top, or left for a consensus]
    #[arg(long, value_name = "WHERE")]
    orientation: Option<Orientation>,
    #[command(flatten)]
    pub marks: MarkArgs,
    /// Draw only the top P clusters, with their sizes
    #[arg(long, value_name = "P", value_parser = clap::value_parser!(u32).range(1..))]
    truncate: Option<u32>,
    /// What to write on the branches: support, length or none
    #[arg(long, value_name = "WHAT", default_value_t)]
    branch_text: BranchText,
    /// A merge that is lower than one below it: keep, or raise to that height [default: raise under --connect]
    #[arg(long, value_name = "HOW", hide_short_help = true)]
    inversions: Option<Inversions>,
}

impl TreeArgs {
    pub fn shows_support(&self) -> bool {
        self.branch_text == BranchText::Support
    }

    /// Each option that only a dendrogram takes, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 6] {
        [
            ("--orientation", self.orientation.is_some()),
            ("--colour-by", self.marks.colour_by.is_some()),
            ("--no-labels", self.marks.no_labels),
            ("--truncate", self.truncate.is_some()),
            ("--branch-text", !self.shows_support()),
            ("--inversions", self.inversions.is_some()),
        ]
    }

    /// The `usual` figure, as these options and `marks` change it.
    pub fn applied<'a>(&self, usual: Dendrogram<'a>, marks: &'a Marks) -> Dendrogram<'a> {
        Dendrogram {
            orientation: self.orientation.unwrap_or(usual.orientation),
            colour_by: marks.colour_by.as_ref(),
            strips: &marks.strips,
            top: self.truncate.map(|count| count as usize),
            inversions: self.inversions.unwrap_or(usual.inversions),
            branch_text: self.branch_text,
            labels: marks.labels,
            ..usual
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct MarkArgs {
    /// Colour the labels by this column, which is not clustered
    #[arg(long, value_name = "COL", alias = "color-by")]
    colour_by: Option<String>,
    #[command(flatten)]
    strips: StripArgs,
    /// Leave the labels out of the figure
    #[arg(long)]
    no_labels: bool,
}

impl MarkArgs {
    /// The columns that are shown, and so not clustered.
    pub fn set_aside(&self) -> Vec<String> {
        self.colour_by.iter().chain(&self.strips.annotate).cloned().collect()
    }

    /// Finds the annotations, so that a wrong name is known before the clustering.
    pub fn find(&self, dataset: &Dataset, input: &InputArgs, style: &Style) -> Outcome<Marks> {
        let colour_by = self.colour_by.as_ref().map(|name| dataset.annotation(name)).transpose()?;
        let unasked = colour_by.is_some() && self.strips.annotate.is_empty();
        let strips = if unasked { Vec::new() } else { self.strips.strips(dataset, input)? };
        StyleArgs::check_palettes(style, strips.iter().chain(colour_by))?;
        Ok(Marks { colour_by: colour_by.cloned(), strips, labels: !self.no_labels })
    }
}

/// What is shown along the leaves of a tree.
pub struct Marks {
    pub colour_by: Option<Annotation>,
    pub strips: Vec<Annotation>,
    pub labels: bool,
}

impl Marks {
    /// Those of just these `items`.
    pub fn select(&self, items: &[usize]) -> Self {
        Self {
            colour_by: self.colour_by.as_ref().map(|annotation| annotation.select(items)),
            strips: self.strips.iter().map(|strip| strip.select(items)).collect(),
            labels: self.labels,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Figure")]
pub struct CellArgs {
    /// viridis, magma, vlag, coolwarm, RdBu and more; _r reverses [default: RdBu_r for signed data, else viridis]
    #[arg(long, value_name = "NAME", aliases = ["color-map", "cmap"])]
    colour_map: Option<ColourMap>,
    /// The value that gets the first colour
    #[arg(long, value_name = "X", aliases = ["color-min", "vmin"], allow_negative_numbers = true)]
    colour_min: Option<f64>,
    /// The value that gets the last colour
    #[arg(long, value_name = "X", aliases = ["color-max", "vmax"], allow_negative_numbers = true)]
    colour_max: Option<f64>,
    /// The colour of missing cells
    #[arg(long, value_name = "COLOUR", alias = "missing-color")]
    missing_colour: Option<Colour>,
    /// The title of the colour bar
    #[arg(long, value_name = "TEXT")]
    bar_title: Option<String>,
    /// Write each value in its cell
    #[arg(long)]
    values: bool,
    /// Leave these parts out of the figure
    #[arg(long, value_name = "PART,PART", value_delimiter = ',')]
    hide: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    RowTree,
    ColumnTree,
    RowLabels,
    ColumnLabels,
}

impl CellArgs {
    pub fn check(&self) -> Outcome {
        Ok(Clustermap::check_limits([self.colour_min, self.colour_max])?)
    }

    /// Each of these options, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 7] {
        [
            ("--colour-map", self.colour_map.is_some()),
            ("--colour-min", self.colour_min.is_some()),
            ("--colour-max", self.colour_max.is_some()),
            ("--missing-colour", self.missing_colour.is_some()),
            ("--bar-title", self.bar_title.is_some()),
            ("--values", self.values),
            ("--hide", !self.hide.is_empty()),
        ]
    }

    /// Whether the labels of the rows are hidden, and those of the columns.
    pub fn hides_labels(&self) -> [bool; 2] {
        [Part::RowLabels, Part::ColumnLabels].map(|part| self.hide.contains(&part))
    }

    pub fn applied<'a>(&'a self, figure: Clustermap<'a>) -> Clustermap<'a> {
        let trimmed = |margin: Margin<'a>, tree, labels| Margin {
            show_tree: !self.hide.contains(&tree),
            show_labels: !self.hide.contains(&labels),
            ..margin
        };
        Clustermap {
            rows: trimmed(figure.rows, Part::RowTree, Part::RowLabels),
            columns: trimmed(figure.columns, Part::ColumnTree, Part::ColumnLabels),
            value_title: self.bar_title.as_deref().unwrap_or(figure.value_title),
            colour_map: self.colour_map.as_ref().or(figure.colour_map),
            limits: [self.colour_min.or(figure.limits[0]), self.colour_max.or(figure.limits[1])],
            missing: self.missing_colour,
            values: self.values,
            ..figure
        }
    }
}
