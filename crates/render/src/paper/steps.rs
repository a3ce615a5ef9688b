//! The matrices of a clustering, merge by merge.

use cladix_core::ndarray::ArrayView2;
use cladix_core::rounded;

use super::Figure;
use super::frame::Frame;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::{Side, panel_columns};
use crate::range::{extent, share, widened};
use crate::{Align, Area, Colour, Error, MergeStage, Point, Scene, Steps, Style, Text, font};

const CAPTION: &str =
    "The darkest cell is the pair that merges. [1] is the cluster made in step 1.";

impl Figure for Steps<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.check()?;
        let limits = widened(extent(self.stages.iter().flat_map(|stage| stage.distances).copied()));
        let mut panels = Vec::new();
        for (number, stage) in (1..).zip(&self.stages) {
            if let Some(merging) = stage.next {
                let names = stage.clusters.iter().map(|items| name(self, items)).collect();
                let colour = style.palettes.first();
                let distances = stage.distances;
                panels.push(Panel { number, distances, merging, names, limits, colour });
            }
        }
        compose(style, [0.0; 2], |sketch, _| {
            let columns = panel_columns(panels.len(), 3);
            sketch.grid(panels.len(), columns, |sketch, at| panels[at].draw(sketch));
            sketch.captions.push(CAPTION.into());
        })
    }
}

/// An item has its label, and a larger cluster is named for the step that made it.
fn name(steps: &Steps, items: &[usize]) -> String {
    if let [item] = items {
        return steps.labels[*item].clone();
    }
    let has_it = |stage: &MergeStage| stage.clusters.iter().any(|cluster| cluster == items);
    format!("[{}]", steps.stages.iter().position(has_it).unwrap_or(0))
}

/// The matrix before one merge.
struct Panel<'a> {
    number: usize,
    distances: ArrayView2<'a, f64>,
    merging: (usize, usize),
    /// The name of each cluster.
    names: Vec<String>,
    /// The least and greatest distance in any panel.
    limits: [f64; 2],
    colour: Colour,
}

impl Panel<'_> {
    /// The lower triangle, whose first row and last column would be empty.
    fn draw(&self, sketch: &mut Sketch) {
        let em = sketch.pen.em;
        let widths = self.distances.iter().map(|&value| font::width(&text(value), false));
        let cell = [(0.85 * widths.fold(2.0, f64::max) + 0.8) * em, 1.6 * em];
        let count = self.names.len() - 1;
        for row in 1..=count {
            for column in 0..row {
                self.draw_cell(sketch, row, column, cell);
            }
        }
        let [width, height] = cell.map(|side| side * count as f64);
        let rows = Side::in_order(&self.names[1..]);
        Track::new(Frame::LEFT_EDGE, &rows, height).draw_labels(sketch, 0.4 * em);
        let columns = Side::in_order(&self.names[..count]);
        let bottom_edge = Frame::Straight { origin: [0.0, height], out: [0.0, 1.0] };
        Track::new(bottom_edge, &columns, width).draw_labels(sketch, 0.4 * em);
        self.draw_heading(sketch);
    }

    fn draw_cell(&self, sketch: &mut Sketch, row: usize, column: usize, [width, height]: Point) {
        let pen = sketch.pen;
        let area = Area {
            min: [column as f64 * width, (row - 1) as f64 * height],
            max: [(column + 1) as f64 * width, row as f64 * height],
        };
        let area = area.padded(-0.04 * pen.em);
        let value = self.distances[[row, column]];
        let merges = self.merging == (row, column) || self.merging == (column, row);
        let paleness = if merges { 0.0 } else { 0.62 + 0.33 * share(value, self.limits) };
        let fill = self.colour.towards(Colour::WHITE, paleness);
        sketch.block([area.min, area.max], fill);
        sketch.write(Text {
            size: 0.85 * pen.em,
            bold: merges,
            colour: if merges { fill.contrasting() } else { pen.ink },
            ..pen.text(&text(value), area.centre(), Align::Middle)
        });
    }

    fn draw_heading(&self, sketch: &mut Sketch) {
        let pen = sketch.pen;
        let (a, b) = self.merging;
        let left = sketch.bounds().min[0];
        let height = text(self.distances[[a, b]]);
        let heading = format!("Step {}: merge at {height}", self.number);
        sketch.write(pen.heading(&heading, [left, -2.4 * pen.em], Align::Start));
        let merge = format!("[{}] = {} + {}", self.number, self.names[a], self.names[b]);
        sketch.label(pen.text(&merge, [left, -1.1 * pen.em], Align::Start));
    }
}

fn text(distance: f64) -> String {
    rounded(distance, 3)
}
