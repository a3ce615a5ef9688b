//! A clustering merge by merge, for teaching.

use cladix_core::ndarray::ArrayView2;
use cladix_core::rounded;

use crate::error::check_count;
use crate::layout::{Frame, Sketch, Track, compose, extent, font, share, widened};
use crate::{Align, Area, Colour, Error, Figure, Scene, Style, Text};

/// The most items whose matrices can be read on one sheet.
const MOST_ITEMS: usize = 30;

/// The distance matrix before each merge, with the pair that merges marked, for 2 to 30 items.
#[derive(Clone, Debug)]
pub struct Steps<'a> {
    /// The label of each item.
    pub labels: &'a [String],
    /// The clusters before the first merge and after each.
    pub stages: Vec<Stage<'a>>,
}

/// The clusters at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    /// The items of each cluster.
    pub clusters: &'a [Vec<usize>],
    /// The square matrix of their distances.
    pub distances: ArrayView2<'a, f64>,
    /// The places of the two clusters that merge next, unless there is only one.
    pub next: Option<(usize, usize)>,
}

impl Steps<'_> {
    fn check(&self) -> Result<(), Error> {
        let items = self.labels.len();
        let rule = format!("a figure of the steps holds 2 to {MOST_ITEMS} items, not {items}");
        Error::require((2..=MOST_ITEMS).contains(&items), &rule)?;
        for Stage { clusters, distances, next } in &self.stages {
            check_count("rows of distances", clusters.len(), distances.nrows())?;
            check_count("columns of distances", clusters.len(), distances.ncols())?;
            let known = |items: &Vec<usize>| {
                items.iter().max().is_some_and(|&last| last < self.labels.len())
            };
            let sound = clusters.iter().all(known)
                && next.is_none_or(|(a, b)| a != b && a.max(b) < clusters.len());
            Error::require(sound, "a step names a cluster or an item that does not exist")?;
        }
        Ok(())
    }

    /// An item has its label, and a larger cluster is named for the step that made it.
    fn name(&self, items: &[usize]) -> String {
        if let [item] = items {
            return self.labels[*item].clone();
        }
        let made =
            self.stages.iter().position(|stage| stage.clusters.iter().any(|own| own == items));
        format!("[{}]", made.unwrap_or(0))
    }

    /// The lower triangle, whose first row and last column would be empty.
    fn draw_stage(
        &self,
        sketch: &mut Sketch,
        number: usize,
        (a, b): (usize, usize),
        limits: [f64; 2],
        colour: Colour,
    ) {
        let (pen, stage) = (sketch.pen, &self.stages[number]);
        let names: Vec<_> = stage.clusters.iter().map(|items| self.name(items)).collect();
        let count = names.len() - 1;
        let text = |value: &f64| rounded(*value, 3);
        let widest = stage
            .distances
            .iter()
            .map(|value| font::width(&text(value), false))
            .fold(2.0, f64::max);
        let cell = [(0.85 * widest + 0.8) * pen.em, 1.6 * pen.em];
        let area = |row: usize, column: usize| {
            let corner =
                |extra| [(column + extra) as f64 * cell[0], (row - 1 + extra) as f64 * cell[1]];
            Area::around([corner(0), corner(1)])
        };
        for (row, column) in (1..=count).flat_map(|row| (0..row).map(move |column| (row, column))) {
            let (value, area) =
                (stage.distances[[row, column]], area(row, column).padded(-0.04 * pen.em));
            let bold = (column, row) == (a.min(b), a.max(b));
            let fill = if bold {
                colour
            } else {
                colour.towards(Colour::WHITE, 0.62 + 0.33 * share(value, limits))
            };
            sketch.block([area.min, area.max], fill);
            let at = [0, 1].map(|axis| area.min[axis].midpoint(area.max[axis]));
            let colour = if bold { fill.contrasting() } else { pen.ink };
            sketch.write(Text {
                size: 0.85 * pen.em,
                bold,
                colour,
                ..pen.text(&text(&value), at, Align::Middle)
            });
        }
        let (order, size): (Vec<_>, _) =
            ((0..count).collect(), cell.map(|side| side * count as f64));
        let left = Frame::Straight { origin: [0.0; 2], out: [-1.0, 0.0] };
        let below = Frame::Straight { origin: [0.0, size[1]], out: [0.0, 1.0] };
        for (frame, length, names) in
            [(left, size[1], &names[1..]), (below, size[0], &names[..count])]
        {
            Track::new(frame, &order, length).draw_labels(
                sketch,
                (names, "label"),
                None,
                0.4 * pen.em,
            );
        }
        let (start, height) = (sketch.bounds().min[0], text(&stage.distances[[a, b]]));
        let heading = format!("Step {0}: merge at {height}", number + 1);
        sketch.write(pen.heading(&heading, [start, -2.4 * pen.em], Align::Start));
        let merge = format!("[{}] = {} + {}", number + 1, names[a], names[b]);
        sketch.label(pen.text(&merge, [start, -1.1 * pen.em], Align::Start));
    }
}

impl Figure for Steps<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.check()?;
        let limits = widened(extent(self.stages.iter().flat_map(|stage| stage.distances).copied()));
        let colour = style.palettes.clusters.colours(1)[0];
        compose(style, [0.0; 2], |sketch, _| {
            let panel = |(number, stage): (usize, &Stage)| {
                let mut panel = Sketch::new(sketch.pen);
                self.draw_stage(&mut panel, number, stage.next?, limits, colour);
                Some(panel)
            };
            let panels: Vec<_> = self.stages.iter().enumerate().filter_map(panel).collect();
            let columns = if panels.len() == 4 { 2 } else { 3 };
            sketch.grid(panels, columns);
            sketch.captions.push(
                "The darkest cell is the pair that merges. [1] is the cluster made in step 1."
                    .into(),
            );
        })
    }
}
