//! Curves.

use super::draw_axes;
use crate::error::check_count;
use crate::layout::{Scale, Sketch, compose, extent};
use crate::{Align, Colour, Error, Figure, Legend, Marker, Point, Scene, Shape, Style, Swatch};

/// Curves on one pair of axes, with a legend if they have names.
///
/// ```
/// use cladix_render::{Axis, Figure, LinePlot, Series, Style};
///
/// let plot = LinePlot {
///     x: Axis::logarithmic("Items"),
///     y: Axis::logarithmic("Seconds"),
///     series: vec![Series { name: "ward".into(), points: vec![[1e3, 0.01], [1e5, 2.0]] }],
/// };
/// assert!(plot.scene(&Style::default())?.texts().any(|text| text.text == "10000"));
/// # Ok::<(), cladix_render::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinePlot {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The curves.
    pub series: Vec<Series>,
}

/// An axis of a [`LinePlot`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    /// What it measures.
    pub title: String,
    /// Whether equal ratios are equally long.
    pub logarithmic: bool,
}

impl Axis {
    /// An ordinary axis.
    pub fn linear(title: impl Into<String>) -> Self {
        Self { title: title.into(), logarithmic: false }
    }

    /// A logarithmic axis.
    pub fn logarithmic(title: impl Into<String>) -> Self {
        Self { title: title.into(), logarithmic: true }
    }

    fn shows(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.logarithmic)
    }
}

/// One curve of a [`LinePlot`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its x and y, in order. A point that the axes cannot show leaves a gap.
    pub points: Vec<[f64; 2]>,
}

impl LinePlot {
    /// The names of the series in their `colours`, if they have names.
    pub fn legend(&self, colours: &[Colour]) -> Option<Legend> {
        let swatch = |(index, (series, &colour)): (usize, (&Series, &Colour))| Swatch {
            label: series.name.clone(),
            colour,
            marker: Some(Marker::of(index)),
        };
        let named = self.series.iter().any(|series| !series.name.is_empty());
        named.then(|| Legend::of("", self.series.iter().zip(colours).enumerate().map(swatch)))
    }

    fn shows(&self, &[x, y]: &Point) -> bool {
        self.x.shows(x) && self.y.shows(y)
    }

    fn draw(&self, sketch: &mut Sketch, colours: &[Colour], plot: Point) -> [Scale; 2] {
        let em = sketch.pen.em;
        let points = || self.series.iter().flat_map(|series| &series.points);
        let axes = [(0, &self.x, [0.0, plot[0]]), (1, &self.y, [plot[1], 0.0])];
        let scales = axes.map(|(index, axis, ends)| {
            let values = || points().map(|point| point[index]).filter(|&value| axis.shows(value));
            let mut scale = match extent(values()) {
                limits if axis.logarithmic && limits[0] > 0.0 => Scale::logarithmic(limits, ends),
                limits => Scale::new(limits, ends),
            };
            scale.whole = values().all(|value| value.fract() == 0.0);
            scale.padded(0.06)
        });
        draw_axes(sketch, &scales, [&self.x.title, &self.y.title], plot, true);
        let place = |point: &Point| [0, 1].map(|axis| scales[axis].place(point[axis]));
        for (index, (series, &colour)) in self.series.iter().zip(colours).enumerate() {
            for run in series.points.split(|point| !self.shows(point)).filter(|run| !run.is_empty())
            {
                sketch.line(Vec::from_iter(run.iter().map(place)), colour, 0.14 * em);
                if run.len() as f64 * 0.5 * em < plot[0] {
                    let marker = |point| Marker::of(index).shape(place(point), 0.26 * em, colour);
                    sketch.shapes.extend(run.iter().map(marker));
                }
            }
        }
        sketch.legends.extend(self.legend(colours));
        scales
    }
}

impl Figure for LinePlot {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let colours = style.palettes.clusters.colours(self.series.len());
        compose(style, [38.0, 25.0], |sketch, plot| _ = self.draw(sketch, &colours, plot))
    }
}

/// Indices of quality against the number of clusters, one panel to an index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScoreCurves {
    /// The numbers of clusters.
    pub counts: Vec<usize>,
    /// The indices.
    pub indices: Vec<Index>,
    /// The number of clusters to mark in every panel.
    pub chosen: Option<usize>,
}

/// One panel of [`ScoreCurves`].
#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    /// What it is called.
    pub name: String,
    /// Its value for each number of clusters, or NaN.
    pub values: Vec<f64>,
    /// Which way is good.
    pub better: Better,
}

/// Which values of an [`Index`] are good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    /// High ones.
    Higher,
    /// Low ones.
    Lower,
}

cladix_core::named!(Better { "higher is better" => Self::Higher, "lower is better" => Self::Lower });

impl Index {
    /// The place of the best finite value, and the first on a tie.
    pub fn best(&self) -> Option<usize> {
        let sign = if self.better == Better::Higher { -1.0 } else { 1.0 };
        let finite = self.values.iter().enumerate().filter(|(_, value)| value.is_finite());
        finite.min_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1))).map(|(place, _)| place)
    }
}

impl ScoreCurves {
    /// Finds an index with too few or too many values.
    pub fn check(&self) -> Result<(), Error> {
        Error::require(!self.indices.is_empty(), "there are no indices to plot")?;
        let counts = self.counts.len();
        self.indices.iter().try_for_each(|index| check_count("scores", counts, index.values.len()))
    }

    /// The curve of an `index`.
    pub fn points(&self, index: &Index) -> Vec<[f64; 2]> {
        self.counts
            .iter()
            .zip(&index.values)
            .map(|(&count, &value)| [count as f64, value])
            .collect()
    }

    /// The number of panels in a row.
    pub fn columns(&self) -> usize {
        if self.indices.len() == 4 { 2 } else { self.indices.len().clamp(1, 3) }
    }

    /// How to read the marks.
    pub fn caption(&self) -> String {
        let line = self.chosen.map(|count| format!(" The dashed line is at k = {count}."));
        format!("A ring marks the best value of each index.{}", line.unwrap_or_default())
    }

    fn draw_panel(&self, sketch: &mut Sketch, index: &Index, colour: Colour, plot: Point) {
        let pen = sketch.pen;

        let curve = LinePlot {
            x: Axis::linear("Clusters (k)"),
            y: Axis::default(),
            series: vec![Series { name: String::new(), points: self.points(index) }],
        };
        let [x, y] = curve.draw(sketch, &[colour], plot);
        sketch.label(pen.heading(&index.name, [0.0, -2.2 * pen.em], Align::Start));
        sketch.write(pen.small(&index.better.to_string(), [0.0, -pen.em], Align::Start));
        if let Some(count) = self.chosen.filter(|count| self.counts.contains(count)) {
            sketch.dashes(plot[1], |down| [x.place(count as f64), down]);
        }
        if let Some(best) = index.best() {
            let centre = [x.place(self.counts[best] as f64), y.place(index.values[best])];
            for (radius, fill) in [(0.62, pen.ink), (0.5, Colour::WHITE), (0.3, colour)] {
                sketch.shapes.push(Shape::Dot { centre, radius: radius * pen.em, fill });
            }
        }
    }
}

impl Figure for ScoreCurves {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.check()?;
        let (count, colour) = (self.indices.len(), style.palettes.clusters.colours(1)[0]);
        let columns = self.columns();
        let cells = [columns, count.div_ceil(columns)].map(|cells| cells as f64);
        compose(style, [18.0 * cells[0], 12.0 * cells[1]], |sketch, plot| {
            let panel = |index| {
                let mut panel = Sketch::new(sketch.pen);
                self.draw_panel(
                    &mut panel,
                    index,
                    colour,
                    [plot[0] / cells[0], plot[1] / cells[1]],
                );
                panel
            };
            sketch.grid(self.indices.iter().map(panel).collect(), columns);
            sketch.captions.push(self.caption());
        })
    }
}
