//! One page that sets out a clustering and the evidence for it.

mod evidence;
mod views;

use cladix_core::Annotation;
use cladix_render::{Dendrogram, Palette, Style};
use cladix_tree::{Clusters, Cut, Tree};
use cladix_web::{Interactive, Page};

use crate::{Analysis, Error, Score};

/// Clusters beyond which tables and sentences list no more.
const MOST_LISTED: usize = 40;

/// What a report is about. [`Report::page`] works out the rest.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// The data and settings.
    pub analysis: &'a Analysis,
    /// Their tree.
    pub tree: &'a Tree,
    /// Its cut, unless it cannot be cut.
    pub clusters: Option<&'a Clusters>,
    /// The name of the input.
    pub source: &'a str,
    /// Notes that were already [taken](Analysis::take_notes).
    pub notes: &'a [String],
    /// Annotations to show beside the items.
    pub strips: &'a [Annotation],
    /// Known groups to compare the clusters with.
    pub truth: Option<&'a Annotation>,
    /// The command that makes this report again.
    pub command: Option<&'a str>,
}

/// A report on its way to a page.
struct Writer<'a> {
    report: Report<'a>,
    /// Without the title, which is the page's.
    style: Style,
    /// The evidence for the cut.
    score: Option<Score>,
    page: Page,
}

/// Why a section is left out, as the end of a sentence.
struct LeftOut(String);

impl<E: Into<Error>> From<E> for LeftOut {
    fn from(error: E) -> Self {
        Self(error.into().to_string())
    }
}

type Written = Result<(), LeftOut>;
type Section = (&'static str, fn(&mut Writer) -> Written);

const SECTIONS: [Section; 9] = [
    ("Data and settings", settings),
    ("The tree", tree),
    ("How many clusters?", evidence::counts),
    ("Would another method fit better?", evidence::methods),
    ("Are the clusters stable?", evidence::support),
    ("What sets each cluster apart?", views::profiles),
    ("The items on a map", views::scatter),
    ("The data itself", views::heatmap),
    ("Take it further", further),
];

impl<'a> Report<'a> {
    /// A report on `tree` and its `clusters`, without annotations.
    pub fn new(
        analysis: &'a Analysis,
        tree: &'a Tree,
        clusters: Option<&'a Clusters>,
        source: &'a str,
    ) -> Self {
        Self {
            analysis,
            tree,
            clusters,
            source,
            notes: &[],
            strips: &[],
            truth: None,
            command: None,
        }
    }

    /// The page. A section that does not apply to the data, or would take minutes, says why it is left
    /// out.
    ///
    /// # Errors
    /// The style is out of range, or the cut could not be judged.
    pub fn page(&self, style: &Style) -> Result<Page, Error> {
        style.check()?;
        let title = style.title.clone().unwrap_or(format!("Clusters in {}", self.source));
        let mut style = Style { title: None, ..style.clone() };
        if let Some(Clusters { partition, .. }) = self.clusters {
            // Where colours repeat, the tree changes some to keep neighbours apart, and all figures must agree.
            let palette = &mut style.palettes.clusters;
            let colours = palette.for_clusters(partition, &self.tree.layout().order);
            if colours != palette.colours(partition.count()) {
                *palette = Palette::Listed(colours);
            }
        }
        let mut writer = Writer {
            report: *self,
            style,
            score: self
                .clusters
                .map(|clusters| self.analysis.score_of(self.tree, clusters))
                .transpose()?,
            page: Page::new(&title),
        };
        summary(&mut writer);
        let mut said = self.notes.to_vec();
        for (heading, write) in SECTIONS {
            writer.page.section(heading);
            if let Err(LeftOut(why)) = write(&mut writer) {
                writer.page.note(&format!("Left out: {why}."));
            }
            for note in self.analysis.take_notes() {
                if !said.contains(&note) {
                    writer.page.note(&format!("Note: {note}."));
                    said.push(note);
                }
            }
        }
        Ok(writer.page)
    }
}

impl Analysis {
    /// The evidence for `clusters`, which need not be a cut by count.
    fn score_of(&self, tree: &Tree, clusters: &Clusters) -> Result<Score, Error> {
        let count = Cut::Count(clusters.partition.count());
        let mut cuts = [count].into_iter().chain(clusters.height.map(Cut::AtHeight));
        let cut =
            cuts.find(|&cut| tree.cut(cut).is_ok_and(|own| own.partition == clusters.partition));
        let scores = cut.map(|cut| self.score_cuts(tree, &[cut])).transpose()?;
        let bare =
            || Score { clusters: clusters.clone(), indices: Default::default(), height_gap: None };
        Ok(scores.and_then(|mut scores| scores.pop()).unwrap_or_else(bare))
    }
}

impl<'a> Writer<'a> {
    fn items(&self) -> usize {
        self.report.tree.items()
    }

    fn clusters(&self) -> Result<&'a Clusters, LeftOut> {
        self.report
            .clusters
            .ok_or(LeftOut("the tree has no heights to choose a cut by; give -k N".into()))
    }

    /// Leaves the section out if the input is only a tree, or has more than so many items.
    fn needs_data(&self, most: usize, work: &str) -> Written {
        self.report.analysis.distances()?;
        match self.items() {
            items if items > most => Err(LeftOut(format!(
                "with {items} items {work} would take too long; the limit is {most}"
            ))),
            _ => Ok(()),
        }
    }

    fn chart(&mut self, figure: &dyn Interactive) -> Written {
        self.page.chart(&figure.chart(&self.style)?);
        Ok(())
    }
}

/// To two decimals, so that a verdict agrees with the number beside it.
fn as_shown(value: f64) -> f64 {
    (100.0 * value).round() / 100.0
}

/// Such as "a, b and c".
fn listed(things: impl IntoIterator<Item = impl ToString>) -> String {
    let things: Vec<_> = things.into_iter().map(|thing| thing.to_string()).collect();
    match things.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => things.concat(),
    }
}

fn summary(writer: &mut Writer) {
    let (items, Report { analysis, truth, .. }) = (writer.items(), writer.report);
    let Some(score) = &writer.score else {
        writer.page.paragraph(&format!("A tree of {items} items."));
        return;
    };
    let partition = &score.clusters.partition;
    let mut text = match partition.sizes() {
        [1] => "There is only one item.".into(),
        [_] => format!("The {items} items are kept in one cluster."),
        sizes if sizes.len() > 12 => {
            format!("The {items} items fall into {} clusters.", sizes.len())
        }
        sizes => format!(
            "The {items} items fall into {} clusters, of {} items.",
            sizes.len(),
            listed(sizes)
        ),
    };
    if let Some(width) = score.silhouette() {
        // The bands are those of Kaufman and Rousseeuw (1990).
        let verdict = match as_shown(width) {
            0.7.. => "The clusters are well separated",
            0.5.. => "The clusters are reasonably separated",
            0.25.. => "The clusters are only weakly separated",
            _ => "The clusters overlap so much that they may not be real groups",
        };
        text += &format!(
            " {verdict}: their mean silhouette is {width:.2}, where 1 is perfect and 0 is no separation."
        );
    }
    if let Some((truth, index)) =
        truth.and_then(|own| Some((own, analysis.agreement(partition, own)?)))
    {
        text += &format!(
            " Their agreement with \"{}\" is {index:.2} (adjusted Rand index: 1 is perfect and 0 is chance).",
            truth.name
        );
    }
    writer.page.paragraph(&text);
}

fn settings(writer: &mut Writer) -> Written {
    let Report { analysis, source, notes, .. } = writer.report;
    let record = analysis.record_in_order();
    let explained = |(name, value): (String, String)| match name.as_str() {
        "metric" => ("Distance".into(), format!("{value} (how unlike two items are)")),
        "method" => ("Linkage".into(), format!("{value} (how far apart two groups are)")),
        "scale" => ("Column scaling".into(), value),
        "scale-rows" => ("Row scaling".into(), value),
        "missing" => ("Missing cells".into(), value),
        _ => (name, value),
    };
    let read = [("Input".into(), source.into()), ("Read as".into(), analysis.dataset().describe())];
    let facts: Vec<(String, String)> =
        read.into_iter().chain(record.into_iter().map(explained)).collect();
    writer.page.facts(facts.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    notes.iter().for_each(|note| _ = writer.page.note(&format!("Note: {note}.")));
    Ok(())
}

fn tree(writer: &mut Writer) -> Written {
    let Report { tree, clusters, strips, .. } = writer.report;
    let cut = match tree.height(tree.root()) {
        Some(_) => {
            " Items that are alike join low down, and unlike ones high up. The dashed line cuts the tree \
             into clusters: drag it to try another cut (the other sections keep the first)."
        }
        None => "",
    };
    writer.page.paragraph(&format!(
        "Each leaf is an item.{cut} Drag across the tree to zoom, and hover for details."
    ));
    writer.chart(&Dendrogram { clusters, strips, ..Dendrogram::new(tree) })
}

fn further(writer: &mut Writer) -> Written {
    if let Some(clusters) = writer.report.clusters {
        let mut csv = Vec::new();
        let written = writer.report.analysis.assignments(&clusters.partition).write_csv(&mut csv);
        written.map_err(|error| LeftOut(error.to_string()))?;
        writer.page.download("Download the cluster of each item (CSV)", "clusters.csv", &csv);
    }
    let made = format!("Made with cladix {}.", env!("CARGO_PKG_VERSION"));
    match writer.report.command {
        Some(command) => {
            writer.page.paragraph(&format!("{made} This command makes it again:")).code(command)
        }
        None => writer.page.paragraph(&made),
    };
    Ok(())
}
