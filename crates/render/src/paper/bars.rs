//! Labelled horizontal bars.

use super::Figure;
use super::axis::{Edge, Scale};
use super::frame::Frame;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::Side;
use crate::{Align, BarChart, BarPanel, Error, ProfilePlot, Ranking, Scene, Style};

impl Figure for BarChart {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry()?;
        let panels = geometry.panels;
        let columns = geometry.columns(if panels.len() > 9 { 4 } else { 3 });
        let rows = panels.len().div_ceil(columns) as f64;
        let panel_height = Track::natural_length(geometry.slots, 1.5, 200.0);
        compose(style, [16.0 * columns as f64, rows * panel_height], |sketch, [width, height]| {
            let scale = Scale::new(geometry.limits, [0.0, width / columns as f64]);
            let pitch = height / rows / geometry.slots as f64;
            sketch.grid(panels.len(), columns, |sketch, at| {
                draw_panel(sketch, &panels[at], &scale, pitch);
                if at == 0 || !geometry.side_by_side {
                    draw_labels(sketch, &panels[at], pitch);
                }
            });
            sketch.notes.extend(geometry.note.clone());
        })
    }
}

impl Figure for Ranking {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.bars(style)?.scene(style)
    }
}

impl Figure for ProfilePlot {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.bars(style).scene(style)
    }
}

fn draw_panel(sketch: &mut Sketch, panel: &BarPanel, scale: &Scale, pitch: f64) {
    let pen = sketch.pen;
    let height = pitch * panel.bars.len().max(1) as f64;
    scale.draw_grid(sketch, Edge::Bottom, [0.0, height]);
    scale.draw(sketch, Edge::Bottom, height + 0.2 * pen.em, &panel.measure);
    sketch.label(pen.heading(&panel.title, [0.0, -pen.em], Align::Start));
    let zero = scale.place(0.0);
    for (slot, bar) in panel.bars.iter().enumerate() {
        let y = (slot as f64 + 0.5) * pitch;
        let end = if bar.value.is_finite() { scale.place(bar.value) } else { zero };
        sketch.block([[zero, y - 0.36 * pitch], [end, y + 0.36 * pitch]], bar.colour);
        if pitch >= 1.1 * pen.em {
            let beside = [end.max(zero) + 0.35 * pen.em, y];
            sketch.write(pen.small(&bar.text(), beside, Align::Start));
        }
    }
    sketch.rule([[zero, 0.0], [zero, height + 0.2 * pen.em]]);
}

fn draw_labels(sketch: &mut Sketch, panel: &BarPanel, pitch: f64) {
    let labels: Vec<_> = panel.bars.iter().map(|bar| bar.label.clone()).collect();
    if !labels.is_empty() {
        let side = Side::in_order(&labels);
        let track = Track::new(Frame::LEFT_EDGE, &side, pitch * labels.len() as f64);
        track.draw_labels(sketch, 0.5 * sketch.pen.em);
    }
}
