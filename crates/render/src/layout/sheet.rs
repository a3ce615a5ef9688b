//! From a drawing to a canvas with a title, legends and notes.

use super::{Pen, Sketch, legend};
use crate::scene::step;
use crate::style::POINTS_PER_INCH;
use crate::{Align, Colour, Error, Point, Scene, Style, Text};

/// The white border, in font sizes.
const BORDER: f64 = 1.0;
/// What a label may take on a canvas that grows, in font sizes: some 300 characters.
const LONGEST_LABEL: f64 = 190.0;
/// In points.
const SMALLEST_FONT: f64 = 3.0;

/// The scene of a figure that can `draw` itself around a plot of any size, whose top edge is at 0.
/// The plot has its `natural` size, in font sizes, unless the style fixes that of the canvas.
pub fn compose(
    style: &Style,
    natural: Point,
    draw: impl Fn(&mut Sketch, Point),
) -> Result<Scene, Error> {
    style.check()?;
    let (em, dpi) = (style.font_size, style.resolution());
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
            let label_room = 0.3 * canvas[0].min(canvas[1] * 1.3);
            let mut pens = sizes.take_while(|&em| em >= SMALLEST_FONT);
            pens.find_map(|em| fit(Pen { em, label_room, ..pen }, canvas, page))
                .ok_or(Error::TooSmall)?
        }
    };
    if sketch.pen.em < em {
        sketch.note(format!("The font is reduced to {:.1} points to fit the size.", sketch.pen.em));
    }
    let bounds = sketch.bounds().padded(BORDER * sketch.pen.em);
    let size = style.canvas().unwrap_or(bounds.size().map(f64::ceil));
    let offset = step(step([0.0; 2], bounds.min, -1.0), step(size, bounds.size(), -1.0), 0.5);
    sketch.shapes.iter_mut().for_each(|shape| shape.shift(offset));
    Ok(Scene { size, dpi, shapes: sketch.shapes, notes: sketch.notes })
}

/// The page that best fills `canvas`. Margins hardly depend on the plot, so handing the plot what is
/// left over settles in a few rounds.
fn fit(pen: Pen, canvas: Point, page: impl Fn(Pen, Point) -> Sketch) -> Option<Sketch> {
    let (mut plot, mut best) = (canvas.map(|side| 0.7 * side), None);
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
    let (pen, em) = (sketch.pen, sketch.pen.em);
    legend::draw_all(sketch);
    let body = sketch.bounds();
    let widest = style.canvas().map_or(f64::INFINITY, |canvas| canvas[0] - 2.0 * BORDER * em);
    let room = body.size()[0].max(34.0 * em).min(widest);
    let middle = body.min[0].midpoint(body.max[0]);
    if let Some(title) = &style.title {
        let mut lines = Sketch::new(pen);
        lines.paragraph(
            Text { size: 1.3 * em, ..pen.heading(title, [0.0; 2], Align::Middle) },
            room,
        );
        let above = body.min[1] - 0.9 * em - lines.bounds().max[1];
        sketch.place(lines, [middle, above]);
    }
    let foot = [&sketch.captions[..], &sketch.notes].concat().join(" ");
    let text = pen.text(&foot, [sketch.bounds().min[0], body.max[1] + 1.3 * em], Align::Start);
    let colour = pen.ink.towards(Colour::WHITE, 0.3);
    sketch.paragraph(Text { size: 0.8 * em, colour, ..text }, room);
}
