//! The size of a chart and its margins, in pixels.

use cladix_render::{LengthUnit, Style};
use serde_json::{Value, json};

use crate::text::plain;

/// CSS pixels to a point.
pub const PIXELS_PER_POINT: f64 = 4.0 / 3.0;

/// The font size in pixels, which all other lengths follow.
pub fn em(style: &Style) -> f64 {
    style.font_size * PIXELS_PER_POINT
}

/// The size of a chart in pixels. The width is a guess unless the style fixes it.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// The width and height inside the margins.
    pub plot: [f64; 2],
    pub margins: Margins,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Canvas {
    /// The width that a page is taken to have.
    pub const WIDE: f64 = 960.0;
    /// The same for a phone.
    pub const NARROW: f64 = 360.0;

    /// For a plot of this `height` on a page of this `width`, with room added for the title.
    pub fn new(style: &Style, width: f64, height: f64, mut margins: Margins) -> Self {
        if style.title.is_some() {
            margins.top += 3.0 * em(style);
        }
        let around = [margins.left + margins.right, margins.top + margins.bottom];
        let whole = fixed_size(style).unwrap_or([width, height + around[1]]);
        Self { plot: [0, 1].map(|axis| (whole[axis] - around[axis]).max(60.0)), margins }
    }

    pub fn height(&self) -> f64 {
        self.plot[1] + self.margins.top + self.margins.bottom
    }

    /// A layout without axes. Its margins never move, so that the script can place things by them.
    pub fn layout(&self, style: &Style) -> Value {
        let Margins { left, right, top, bottom } = self.margins;
        let family = "system-ui, 'DejaVu Sans', sans-serif";
        let mut layout = json!({
            "height": self.height(),
            "margin": { "l": left, "r": right, "t": top, "b": bottom, "autoexpand": false },
            "font": { "family": family, "size": em(style), "color": style.text_colour.to_string() },
            "paper_bgcolor": "white", "plot_bgcolor": "white", "showlegend": false,
            "hovermode": "closest", "shapes": [], "annotations": [],
        });
        if fixed_size(style).is_some() {
            layout["width"] = json!(self.plot[0] + left + right);
        }
        if let Some(title) = &style.title {
            let y = 1.0 - em(style) / self.height();
            layout["title"] = json!({
                "text": plain(title), "y": y, "yanchor": "top", "font": { "weight": 700 },
            });
        }
        layout
    }
}

fn fixed_size(style: &Style) -> Option<[f64; 2]> {
    let in_pixels = style.size.filter(|size| size.unit == LengthUnit::Pixels);
    let converted = style.canvas().map(|canvas| canvas.map(|side| side * PIXELS_PER_POINT));
    in_pixels.map(|size| [size.width, size.height]).or(converted)
}
