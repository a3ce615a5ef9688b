//! The road tests of 32 cars as a clustermap, with both cars and measurements clustered.

use cladix::render::{Clustermap, Figure, Margin, Style};
use cladix::{Analysis, Dataset, Input, Method, Scaling, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cars = Dataset::read("examples/data/mtcars.csv".as_ref(), &Input::default())?;
    let analysis = Analysis::new(
        cars,
        Settings { scale: Scaling::Z, method: Some(Method::Ward), ..Settings::default() },
    )?;
    let shown = analysis.shown(usize::MAX)?;
    let (rows, columns) = (analysis.tree()?, analysis.column_tree(&shown, None, None)?);
    let figure = Clustermap::new(&shown.cells, Margin::of_tree(&rows), Margin::of_tree(&columns));
    let path = std::env::temp_dir().join("cars.svg");
    Clustermap { value_title: "z-score", ..figure }.scene(&Style::default())?.save(&path)?;
    println!("drawn in {}", path.display());
    Ok(())
}
