//! The size of a chart and its margins, in pixels.

use cladix_render::{LengthUnit, Style};
use serde_json::{Value, json};

/// CSS pixels to a point.
pub const PIXELS_PER_POINT: f64 = 4.0 / 3.0;

/// The font size in pixels, which all other lengths follow.
pub fn em(style: &Style) -> f64 {
    style.font_size * PIXELS_PER_POINT
}

/// A width of page that a layout is made for. The script fits the nearer layout to the true width.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// In pixels.
    pub width: f64,
    /// The most that labels beside a plot may take, in font sizes.
    pub label_room: f64,
    /// What the tree beside a heatmap takes, in font sizes.
    pub tree_room: f64,
}

impl Fit {
    pub const WIDE: Self = Self { width: 960.0, label_room: 20.0, tree_room: 8.0 };
    /// A phone.
    pub const NARROW: Self = Self { width: 360.0, label_room: 8.0, tree_room: 3.5 };
}

/// The size of a plot and its margins in pixels, without the chart's title and legends.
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
    /// For a plot of this `height` on a page of this `width`, unless the style gives a size.
    pub fn new(style: &Style, width: f64, height: f64, margins: Margins) -> Self {
        let around = [margins.left + margins.right, margins.top + margins.bottom];
        let whole = fixed_size(style).unwrap_or([width, height + around[1]]);
        Self { plot: [0, 1].map(|axis| (whole[axis] - around[axis]).max(60.0)), margins }
    }

    /// A layout without axes. Its margins never move, so that the script can place things by them.
    pub fn layout(&self, style: &Style) -> Value {
        let Margins { left, right, top, bottom } = self.margins;
        let family = "system-ui, 'DejaVu Sans', sans-serif";
        json!({
            "width": self.plot[0] + left + right, "height": self.plot[1] + top + bottom,
            "margin": { "l": left, "r": right, "t": top, "b": bottom, "autoexpand": false },
            "font": { "family": family, "size": em(style), "color": style.text_colour.to_string() },
            "paper_bgcolor": "white", "plot_bgcolor": "white", "showlegend": false,
            "hovermode": "closest", "shapes": [], "annotations": [],
        })
    }
}

fn fixed_size(style: &Style) -> Option<[f64; 2]> {
    let in_pixels = style.size.filter(|size| size.unit == LengthUnit::Pixels);
    let converted = style.canvas().map(|canvas| canvas.map(|side| side * PIXELS_PER_POINT));
    in_pixels.map(|size| [size.width, size.height]).or(converted)
}
