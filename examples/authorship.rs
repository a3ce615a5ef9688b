//! Which texts share a style? A bootstrap consensus of a folder, drawn as a fan.

use cladix::render::{Dendrogram, Figure, Orientation, Style};
use cladix::{Analysis, ConsensusSettings, Dataset, Input, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts = Dataset::read("examples/data/texts".as_ref(), &Input::default())?;
    let settings = ConsensusSettings { iterations: Some(1000), ..ConsensusSettings::default() };
    let consensus = Analysis::new(texts, Settings::default())?.consensus(&settings)?;
    let figure = Dendrogram { orientation: Orientation::Fan, ..Dendrogram::new(&consensus.tree) };
    let path = std::env::temp_dir().join("authorship.svg");
    figure.scene(&Style { title: Some("Three styles".into()), ..Style::default() })?.save(&path)?;
    println!("{}, drawn in {}", consensus.summary, path.display());
    Ok(())
}
