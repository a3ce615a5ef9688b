//! From a drawing to a canvas with a title, legends and notes.

use super::legend;
use super::sketch::{Pen, Sketch};
use crate::plane::step;
use crate::style::{FONT_SIZES, POINTS_PER_INCH};
use crate::{Align, Colour, Error, Note, Point, Scene, Style, Text};

/// The white border, in font sizes.
const BORDER: f64 = 1.0;
/// What a label may take on a canvas that grows, in font sizes: some 300 characters.
const LONGEST_LABEL: f64 = 190.0;

/// The scene of a figure that can `draw` itself around a plot of any size, whose top edge is at 0.
/// The plot has its `natural` size, in font sizes, unless the style fixes that of the canvas.
pub fn compose(
    style: &Style,
    natural: Point,
    draw: impl Fn(&mut Sketch, Point),
) -> Result<Scene, Error> {
    style.check()?;
    let em = style.font_size;
    let dpi = style.resolution();
    let pixel = POINTS_PER_INCH / dpi;
    let pen = Pen { em, ink: style.text_colour, pixel, label_room: LONGEST_LABEL * em };
    let page = |pen: Pen, plot: Point| {
        let mut sketch = Sketch::new(pen);
        draw(&mut sketch, plot);
        furnish(&mut sketch, style);
        sketch
    };
    let mut sketch = match style.canvas() {
        None => page(pen, natural.map(|side| side * em)),
        Some(canvas) => {
            let sizes = std::iter::successors(Some(em), |em| Some(0.85 * em));
            let mut legible = sizes.take_while(|&em| em >= FONT_SIZES[0]);
            let label_room = 0.3 * canvas[0].min(canvas[1] * 1.3);
            let fitted = legible.find_map(|em| fit(Pen { em, label_room, ..pen }, canvas, page));
            fitted.ok_or(Error::TooSmall)?
        }
    };
    if sketch.pen.em < em {
        sketch.note(Note::FontReduced { points: sketch.pen.em });
    }
    let bounds = sketch.bounds().padded(BORDER * sketch.pen.em);
    let size = style.canvas().unwrap_or(bounds.size().map(f64::ceil));
    let slack = step(size, bounds.size(), -1.0);
    sketch.shift([0, 1].map(|axis| 0.5 * slack[axis] - bounds.min[axis]));
    Ok(Scene { size, dpi, shapes: sketch.shapes, notes: sketch.notes })
}

/// The page that best fills `canvas`. Margins hardly depend on the plot, so handing the plot what is
/// left over settles in a few rounds.
fn fit(pen: Pen, canvas: Point, page: impl Fn(Pen, Point) -> Sketch) -> Option<Sketch> {
    let mut plot = canvas.map(|side| 0.7 * side);
    let mut best = None;
    for round in 0..8 {
        let sketch = page(pen, plot);
        let slack = step(canvas, sketch.bounds().padded(BORDER * pen.em).size(), -1.0);
        if slack[0].min(slack[1]) >= 0.0 {
            best = Some(sketch);
            if slack[0].max(slack[1]) < pen.em || round >= 3 {
                break;
            }
        }
        plot = [0, 1].map(|axis| (plot[axis] + slack[axis] - 0.2 * pen.em).min(canvas[axis]));
        // Below this the text has crowded out the data, and a smaller font serves better.
        if (0..2).any(|axis| plot[axis] < (0.3 * canvas[axis]).max(5.0 * pen.em)) {
            break;
        }
    }
    best
}

/// Adds the legends on the right, the title above and the captions and notes below.
fn furnish(sketch: &mut Sketch, style: &Style) {
    let pen = sketch.pen;
    let em = pen.em;
    legend::draw_all(sketch);
    let body = sketch.bounds();
    let widest = style.canvas().map_or(f64::INFINITY, |canvas| canvas[0] - 2.0 * BORDER * em);
    let room = body.size()[0].max(34.0 * em).min(widest);
    let middle = body.min[0].midpoint(body.max[0]);
    if let Some(title) = &style.title {
        let mut lines = Sketch::new(pen);
        let heading = pen.heading(title, [0.0; 2], Align::Middle);
        lines.paragraph(Text { size: 1.3 * em, ..heading }, room);
        let above = body.min[1] - 0.9 * em - lines.bounds().max[1];
        sketch.place(lines, [middle, above]);
    }
    if !style.footnote {
        return;
    }
    let mut sentences = sketch.captions.clone();
    sentences.extend(sketch.notes.iter().map(Note::to_string));
    let at = [sketch.bounds().min[0], body.max[1] + 1.3 * em];
    let text = pen.text(&sentences.join(" "), at, Align::Start);
    let colour = pen.ink.towards(Colour::WHITE, 0.3);
    sketch.paragraph(Text { size: 0.8 * em, colour, ..text }, room);
}
