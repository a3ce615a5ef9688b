//! Legends and colour bars.

use super::axis::{Edge, Scale};
use super::sketch::Sketch;
use crate::geometry::{Legend, Swatch};
use crate::{Align, Area, ColourScale, Image, Point, Shape, Text};

/// The height of a colour bar, in font sizes.
const BAR_HEIGHT: f64 = 9.0;
/// The width past which a title takes more lines, in font sizes.
const TITLE_ROOM: f64 = 18.0;

/// Sets the sketch's legends to the right of it, in as many columns as its height demands.
pub fn draw_all(sketch: &mut Sketch) {
    let em = sketch.pen.em;
    let body = sketch.bounds();
    let bottom = body.max[1].max(16.0 * em);
    let [mut x, mut y] = [body.max[0] + 1.5 * em, 0.0];
    let mut right = 0.0;
    for legend in std::mem::take(&mut sketch.legends) {
        let mut drawn = Sketch::new(sketch.pen);
        draw(&mut drawn, &legend, bottom);
        let [width, height] = drawn.bounds().max;
        if y > 0.0 && y + height > bottom {
            [x, y] = [right + 1.5 * em, 0.0];
        }
        sketch.place(drawn, [x, y]);
        right = f64::max(right, x + width);
        y += height + 1.2 * em;
    }
}

fn draw(sketch: &mut Sketch, legend: &Legend, bottom: f64) {
    let em = sketch.pen.em;
    if !legend.title.is_empty() {
        let title = sketch.pen.small(&legend.title, [0.0, 0.5 * em], Align::Start);
        let room = sketch.pen.label_room.min(TITLE_ROOM * em);
        let title = sketch.within(Text { bold: true, ..title }, 4.0 * room);
        sketch.paragraph(title, room);
    }
    if let Some(scale) = &legend.bar {
        draw_bar(sketch, scale, sketch.bounds().max[1] + 0.7 * em);
    }
    let top = sketch.bounds().max[1] + 0.9 * em;
    let pitch = 1.3 * em;
    let lines = ((bottom - top) / pitch).max(1.0) as usize;
    let columns = legend.swatches.len().div_ceil(lines).max(1);
    let labels = legend.swatches.iter().map(|swatch| &swatch.label);
    let labels = sketch.all_within(labels, sketch.pen.label_room / (0.9 * em));
    let entries: Vec<_> = legend.swatches.iter().zip(labels).collect();
    let mut left = 0.0;
    for column in entries.chunks(entries.len().div_ceil(columns).max(1)) {
        for (line, (swatch, label)) in column.iter().enumerate() {
            draw_swatch(sketch, swatch, label, [left, top + line as f64 * pitch]);
        }
        left = sketch.bounds().max[0] + em;
    }
}

fn draw_swatch(sketch: &mut Sketch, swatch: &Swatch, label: &str, [left, y]: Point) {
    let em = sketch.pen.em;
    let centre = [left + 0.5 * em, y];
    match swatch.marker {
        Some(marker) => sketch.mark(marker, centre, 0.36 * em, swatch.colour),
        None => {
            let Area { min, max } = Area::around([centre]).padded(0.5 * em);
            sketch.block([min, max], swatch.colour);
        }
    }
    sketch.write(sketch.pen.small(label, [left + 1.4 * em, y], Align::Start));
}

/// A pointed end means that values go on past the limit.
fn draw_bar(sketch: &mut Sketch, scale: &ColourScale, mut top: f64) {
    let em = sketch.pen.em;
    let width = 1.1 * em;
    let tip = 0.7 * em;
    top += if scale.exceeded[1] { 0.6 * tip } else { 0.0 };
    let bottom = top + BAR_HEIGHT * em;
    let pixels = scale.map.colours().iter().rev().map(|colour| colour.0).collect();
    let area = Area { min: [0.0, top], max: [width, bottom] };
    for (end, y, reach) in [(0, bottom, tip), (1, top, -tip)] {
        if scale.exceeded[end] {
            // Its base lies under the bar, so that no seam shows.
            let base = y - 0.05 * reach;
            let points = vec![[0.0, base], [width, base], [width / 2.0, y + reach]];
            sketch.shapes.push(Shape::Polygon { points, fill: scale.colour(scale.limits[end]) });
        }
    }
    sketch.shapes.push(Shape::Image { area, image: Image { width: 1, pixels } });
    Scale::new(scale.limits, [bottom, top]).draw_ticks(sketch, Edge::Right, width, 1.1);
}
