//! The cells of a heatmap.

use std::ops::Range;

use cladix_core::memory::Bytes;

use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::ClustermapGeometry;
use crate::style::POINTS_PER_INCH;
use crate::{Align, Area, Colour, Error, Image, Note, Point, Shape, Text, font};

/// Cells up to which each is a rectangle of its own, which a drawing program can edit.
const MOST_RECTANGLES: usize = 3000;
/// Cells up to which values may be written.
const MOST_VALUES: usize = 5000;
/// An image is held as colours, as a PNG file, and as the text of that in a growing SVG.
const BYTES_PER_PIXEL: usize = 12;
/// The lines of an image whose means are held at one time.
const LINES_AT_ONCE: usize = 512;

/// Draws the cells between the `tracks` of the rows and the columns.
pub fn draw(sketch: &mut Sketch, geometry: &ClustermapGeometry, tracks: &[Track; 2]) {
    let [rows, columns] = tracks;
    if rows.slots() * columns.slots() > MOST_RECTANGLES {
        draw_images(sketch, geometry, tracks);
    } else {
        for (area, value) in placed_values(geometry, tracks) {
            sketch.shapes.push(Shape::Rectangle { area, fill: geometry.scale.colour(value) });
        }
        if rows.pitch.min(columns.pitch) > sketch.pen.em {
            draw_seams(sketch, rows, columns.length);
            draw_seams(sketch, columns, rows.length);
        }
    }
    if geometry.show_values {
        write_values(sketch, geometry, tracks);
    }
}

/// Refuses cells whose images on a `plot` of this size and `dpi` would not fit in memory.
pub fn check_memory(geometry: &ClustermapGeometry, plot: Point, dpi: f64) -> Result<(), Error> {
    let cells = geometry.cells();
    let [rows, columns] = cells.size().map(|side| side.div_ceil(cells.grain()) as u128);
    let [width, height] = plot.map(|side| (side * dpi / POINTS_PER_INCH) as u128);
    let pixels = rows.min(height) * columns.min(width);
    Ok(Bytes::of::<[u8; BYTES_PER_PIXEL]>(pixels).check_available()?)
}

/// The width of the widest value in font sizes, if values are to be written and could be.
pub fn value_width(geometry: &ClustermapGeometry) -> Option<f64> {
    let cells = geometry.cells();
    let [rows, columns] = cells.size();
    if !geometry.show_values || rows * columns > MOST_VALUES {
        return None;
    }
    let texts =
        slots(rows, columns).map(|[down, across]| geometry.value_text(cells.value(down, across)));
    Some(texts.map(|text| font::width(&text, false)).fold(0.0, f64::max))
}

fn write_values(sketch: &mut Sketch, geometry: &ClustermapGeometry, tracks: &[Track; 2]) {
    let [rows, columns] = tracks;
    let pen = sketch.pen;
    let fitted =
        |width: f64| (columns.pitch / (width + 0.3)).min(rows.pitch / 1.2).min(0.8 * pen.em);
    let Some(size) = value_width(geometry).map(fitted).filter(|&size| size >= 0.45 * pen.em) else {
        sketch.note(Note::ValuesLeftOut);
        return;
    };
    for (area, value) in placed_values(geometry, tracks).filter(|(_, value)| !value.is_nan()) {
        let text = pen.text(&geometry.value_text(value), area.centre(), Align::Middle);
        sketch.write(Text { size, colour: geometry.scale.colour(value).contrasting(), ..text });
    }
}

fn placed_values(
    geometry: &ClustermapGeometry,
    tracks: &[Track; 2],
) -> impl Iterator<Item = (Area, f64)> {
    let cells = geometry.cells();
    slots(tracks[0].slots(), tracks[1].slots()).map(move |[down, across]| {
        (area(tracks, down..down + 1, across..across + 1), cells.value(down, across))
    })
}

fn slots(rows: usize, columns: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..rows).flat_map(move |down| (0..columns).map(move |across| [down, across]))
}

/// One image for each block between gaps, with no more pixels than the output has.
fn draw_images(sketch: &mut Sketch, geometry: &ClustermapGeometry, tracks: &[Track; 2]) {
    let [rows, columns] = tracks;
    let cells = geometry.cells();
    let finest = |track: &Track| sketch.pen.pixel.max(track.pitch * cells.grain() as f64 * 0.999);
    let [row_bin, column_bin] = tracks.each_ref().map(finest);
    let repeats = tracks.each_ref().map(|track| (track.pitch as usize).clamp(1, 8));
    for down in rows.blocks() {
        let row_bins = rows.bins(down.clone(), row_bin);
        for across in columns.blocks() {
            let column_bins = columns.bins(across.clone(), column_bin);
            let image = image(geometry, [&row_bins, &column_bins], repeats);
            sketch.shapes.push(Shape::Image { area: area(tracks, down.clone(), across), image });
        }
    }
    for (track, bin) in tracks.iter().zip([row_bin, column_bin]) {
        if track.pitch < bin {
            let count = bin / track.pitch;
            let sampled = cells.are_sampled();
            sketch.note(Note::Averaged { of: track.side.subject, count, sampled });
        }
    }
}

/// The means in some bins of rows and columns. Each is repeated `down` and `across`, because some PDF
/// viewers blur a small image whatever it asks.
fn image(
    geometry: &ClustermapGeometry,
    [rows, columns]: [&[Range<usize>]; 2],
    [down, across]: [usize; 2],
) -> Image {
    let width = columns.len() * across;
    let mut pixels = Vec::with_capacity(width * rows.len() * down);
    for rows in rows.chunks(LINES_AT_ONCE) {
        for means in geometry.cells().means(rows, columns).chunks(columns.len()) {
            let start = pixels.len();
            for &mean in means {
                pixels.extend(std::iter::repeat_n(geometry.scale.colour(mean).0, across));
            }
            for _ in 1..down {
                pixels.extend_from_within(start..start + width);
            }
        }
    }
    Image { width, pixels }
}

/// Hairlines between the slots, which help the eye follow a row or column.
fn draw_seams(sketch: &mut Sketch, track: &Track, across: f64) {
    for slot in 1..track.slots() {
        let along = track.stretch(slot..slot + 1).start;
        let seam = track.frame.line([along, 0.0], [along, across]);
        sketch.line(seam, Colour::WHITE, 0.03 * sketch.pen.em);
    }
}

fn area([rows, columns]: &[Track; 2], down: Range<usize>, across: Range<usize>) -> Area {
    let x = columns.stretch(across);
    let y = rows.stretch(down);
    Area { min: [x.start, y.start], max: [x.end, y.end] }
}
