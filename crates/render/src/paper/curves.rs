//! Curves.

use super::Figure;
use super::axis::{Scale, draw_axes};
use super::sheet::compose;
use super::sketch::Sketch;
use crate::geometry::{Curve, ScoreGeometry, ScorePanel, panel_columns};
use crate::range::extent;
use crate::{Align, Axis, Colour, Error, LinePlot, Point, Scene, ScoreCurves, Shape, Style};

impl Figure for LinePlot {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style);
        compose(style, [38.0, 25.0], |sketch, plot| {
            draw_curves(sketch, &geometry.axes, &geometry.curves, plot);
            sketch.legends.extend(geometry.legend.clone());
        })
    }
}

impl Figure for ScoreCurves {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let panels = geometry.panels.len();
        let columns = panel_columns(panels, 3);
        let [across, down] = [columns, panels.div_ceil(columns)].map(|count| count as f64);
        compose(style, [18.0 * across, 12.0 * down], |sketch, [width, height]| {
            sketch.grid(panels, columns, |sketch, at| {
                draw_panel(
                    sketch,
                    &geometry,
                    &geometry.panels[at],
                    [width / across, height / down],
                );
            });
            sketch.captions.push(geometry.caption.clone());
        })
    }
}

fn draw_panel(sketch: &mut Sketch, geometry: &ScoreGeometry, panel: &ScorePanel, plot: Point) {
    let pen = sketch.pen;
    let curve = &panel.curve;
    let [x, y] = draw_curves(sketch, &geometry.axes, std::slice::from_ref(curve), plot);
    sketch.label(pen.heading(curve.name, [0.0, -2.2 * pen.em], Align::Start));
    sketch.write(pen.small(&panel.hint, [0.0, -pen.em], Align::Start));
    let is_on_axis = |count: &f64| curve.points.iter().any(|point| point[0] == *count);
    if let Some(count) = geometry.chosen.map(|count| count as f64).filter(is_on_axis) {
        sketch.dashes(plot[1], |down| [x.place(count), down]);
    }
    if let Some([count, value]) = panel.best {
        let centre = [x.place(count), y.place(value)];
        for (radius, fill) in [(0.62, pen.ink), (0.5, Colour::WHITE), (0.3, curve.colour)] {
            sketch.shapes.push(Shape::Dot { centre, radius: radius * pen.em, fill });
        }
    }
}

/// Draws `curves` with their `axes`, and returns the scales of those.
fn draw_curves(sketch: &mut Sketch, axes: &[Axis; 2], curves: &[Curve], plot: Point) -> [Scale; 2] {
    let em = sketch.pen.em;
    let ends = [[0.0, plot[0]], [plot[1], 0.0]];
    let points = curves.iter().flat_map(|curve| &curve.points);
    let scales = [0, 1].map(|at| scale(&axes[at], points.clone().map(|point| point[at]), ends[at]));
    draw_axes(sketch, &scales, [&axes[0].title, &axes[1].title], plot, true);
    let is_gap = |&[x, y]: &Point| !axes[0].shows(x) || !axes[1].shows(y);
    let place = |point: &Point| [0, 1].map(|at| scales[at].place(point[at]));
    for curve in curves {
        for run in curve.points.split(is_gap).filter(|run| !run.is_empty()) {
            sketch.line(Vec::from_iter(run.iter().map(place)), curve.colour, 0.14 * em);
            let markers_have_room = run.len() as f64 * 0.5 * em < plot[0];
            for point in run.iter().filter(|_| markers_have_room) {
                sketch.mark(curve.marker, place(point), 0.26 * em, curve.colour);
            }
        }
    }
    scales
}

fn scale(axis: &Axis, values: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Scale {
    let mut shown = values.filter(|&value| axis.shows(value));
    let mut scale = match extent(shown.clone()) {
        limits if axis.logarithmic && limits[0] > 0.0 => Scale::logarithmic(limits, ends),
        limits => Scale::new(limits, ends),
    };
    scale.whole = shown.all(|value| value.fract() == 0.0);
    scale.padded(0.06)
}
