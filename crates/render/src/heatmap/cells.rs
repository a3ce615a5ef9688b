//! The cells of a heatmap.

use std::ops::Range;

use cladix_core::rounded;

use crate::layout::{Sketch, Track, font};
use crate::{Align, Area, Clustermap, Colour, ColourScale, Image, Shape, Text};

/// Cells up to which each is a rectangle of its own, which a drawing program can edit.
const MOST_RECTANGLES: usize = 3000;
/// Cells up to which values may be written.
const MOST_VALUES: usize = 5000;

impl Clustermap<'_> {
    /// The text for a cell's `value`, which is short and has the same decimals as its neighbours.
    pub fn value_text(scale: &ColourScale, value: f64) -> String {
        let text = match scale.limits[0].abs().max(scale.limits[1].abs()) {
            _ if value.is_nan() => String::new(),
            _ if value.fract() == 0.0 && value.abs() < 1e6 => format!("{:.0}", value + 0.0),
            100.0..1e6 if value.abs() >= 10.0 => format!("{value:.0}"),
            10.0..1e6 if value.abs() >= 1.0 => format!("{value:.1}"),
            0.3..10.0 => format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0),
            _ => rounded(value, 2),
        };
        text.replace('-', "−")
    }

    /// The width of the widest value in font sizes, if values are to be written and could be.
    pub(super) fn value_width(&self, scale: &ColourScale) -> Option<f64> {
        let [rows, columns] = self.matrix.size();
        let widths =
            self.matrix.sample().map(|cell| font::width(&Self::value_text(scale, cell), false));
        (self.values && rows * columns <= MOST_VALUES).then(|| widths.fold(0.0, f64::max))
    }

    pub(super) fn draw_cells(&self, sketch: &mut Sketch, scale: &ColourScale, tracks: &[Track; 2]) {
        let [rows, columns] = tracks;
        if rows.order.len() * columns.order.len() > MOST_RECTANGLES {
            self.draw_images(sketch, scale, tracks);
        } else {
            let cell = |(area, value)| Shape::Rectangle { area, fill: scale.colour(value) };
            sketch.shapes.extend(self.cells(tracks).map(cell));
            if rows.pitch.min(columns.pitch) > sketch.pen.em {
                draw_seams(sketch, rows, columns.length);
                draw_seams(sketch, columns, rows.length);
            }
        }
        let pen = sketch.pen;
        let fitted =
            |width: f64| (columns.pitch / (width + 0.3)).min(rows.pitch / 1.2).min(0.8 * pen.em);
        match self.value_width(scale).map(fitted).filter(|&size| size >= 0.45 * pen.em) {
            Some(size) => {
                for (area, value) in self.cells(tracks).filter(|(_, value)| !value.is_nan()) {
                    let at = [0, 1].map(|axis| area.min[axis].midpoint(area.max[axis]));
                    let text = pen.text(&Self::value_text(scale, value), at, Align::Middle);
                    sketch.write(Text { size, colour: scale.colour(value).contrasting(), ..text });
                }
            }
            None if self.values => {
                sketch.note("The cells are too small to show their values.".into())
            }
            None => {}
        }
    }

    fn cells(&self, tracks: &[Track; 2]) -> impl Iterator<Item = (Area, f64)> {
        let [rows, columns] = tracks.each_ref().map(|track| track.order);
        let cell = move |(row, column): (usize, usize)| {
            let area = area(tracks, [row..row + 1, column..column + 1]);
            (area, self.matrix.cell(rows[row], columns[column]))
        };
        (0..rows.len())
            .flat_map(move |row| (0..columns.len()).map(move |column| (row, column)))
            .map(cell)
    }

    /// One image for each block between gaps, with no more pixels than the output has.
    fn draw_images(&self, sketch: &mut Sketch, scale: &ColourScale, tracks: &[Track; 2]) {
        let pixel = sketch.pen.pixel;
        let [rows, columns] = tracks.each_ref().map(|track| {
            Vec::from_iter(track.blocks().map(|block| (block.clone(), track.bins(block, pixel))))
        });
        for (down, row_bins) in &rows {
            for (across, column_bins) in &columns {
                let orders = tracks.each_ref().map(|track| track.order);
                let means = self.matrix.means(orders, [row_bins, column_bins]);
                let colours: Vec<_> = means.into_iter().map(|mean| scale.colour(mean)).collect();
                let repeats = tracks.each_ref().map(|track| (track.pitch as usize).clamp(1, 8));
                let image = enlarged(&colours, column_bins.len(), repeats);
                sketch.shapes.push(Shape::Image {
                    area: area(tracks, [down.clone(), across.clone()]),
                    image,
                });
            }
        }
        for (track, what) in tracks.iter().zip(["rows", "columns"]) {
            if track.pitch < pixel {
                let of = if self.matrix.stride() > 1 { "an even sample of " } else { "" };
                let count = rounded(pixel / track.pitch, 2);
                sketch.note(format!("Each pixel averages {of}about {count} {what}."));
            }
        }
    }
}

/// Hairlines between the slots, which help the eye follow a row or column.
fn draw_seams(sketch: &mut Sketch, track: &Track, across: f64) {
    for slot in 1..track.order.len() {
        let along = track.stretch(slot..slot + 1).start;
        sketch.line(
            track.frame.line([along, 0.0], [along, across]),
            Colour::WHITE,
            0.03 * sketch.pen.em,
        );
    }
}

fn area([rows, columns]: &[Track; 2], [down, across]: [Range<usize>; 2]) -> Area {
    let (x, y) = (columns.stretch(across), rows.stretch(down));
    Area { min: [x.start, y.start], max: [x.end, y.end] }
}

/// Repeats each cell down and across, because some PDF viewers blur a small image whatever it asks.
fn enlarged(colours: &[Colour], width: usize, [down, across]: [usize; 2]) -> Image {
    let lines = colours.chunks(width).flat_map(|line| std::iter::repeat_n(line, down));
    let pixels = lines.flatten().flat_map(|colour| std::iter::repeat_n(colour.0, across));
    Image { width: width * across, pixels: pixels.collect() }
}
