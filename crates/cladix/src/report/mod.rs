//! One page that sets out a clustering and the evidence for it.

mod evidence;
mod overview;
mod settings;
mod subject;
mod views;
mod writer;

use cladix_render::{Palette, Style};
use cladix_web::Page;

pub use subject::Report;
use writer::{Writer, Written};

use crate::{Error, figures};

type Section = (&'static str, fn(&mut Writer) -> Written);

const SECTIONS: [Section; 9] = [
    ("Data and settings", settings::settings),
    ("The tree", overview::tree),
    ("How many clusters?", evidence::counts),
    ("Would another method fit better?", evidence::methods),
    ("Are the clusters stable?", evidence::support),
    ("What sets each cluster apart?", views::profiles),
    ("The items on a map", views::scatter),
    ("The data itself", views::heatmap),
    ("Take it further", overview::further),
];

impl Report<'_> {
    /// The page. A section that does not apply to the data, or would take minutes, says why it is left
    /// out.
    ///
    /// # Errors
    /// The style is out of range, the clusters could not be judged, or the work was stopped.
    pub fn page(&self, style: &Style) -> Result<Page, Error> {
        style.check()?;
        let title = style.title.clone().unwrap_or(format!("Clusters in {}", self.source));
        let mut writer = Writer::new(*self, self.figure_style(style), Page::new(&title))?;
        overview::summary(&mut writer);
        for (heading, write) in SECTIONS {
            writer.section(heading, write)?;
        }
        Ok(writer.page)
    }

    /// `style` without the title, which is the page's, and with the names of the clusters.
    fn figure_style(&self, style: &Style) -> Style {
        let partition = self.clusters.map(|clusters| &clusters.partition);
        let mut style = Style { title: None, ..figures::named(style, self.prepared, partition) };
        if let Some(partition) = partition {
            // Where colours repeat, the tree changes some to keep neighbours apart, and all figures must agree.
            let palette = &mut style.palettes.clusters;
            let colours = palette.for_clusters(partition, &self.tree.layout().order);
            if colours != palette.colours(partition.count()) {
                *palette = Palette::Listed(colours);
            }
        }
        style
    }
}
