//! A figure in plotly's terms, and the forms that it is given out in.

use base64::prelude::{BASE64_STANDARD, Engine};
use cladix_render::{Error, Scene, Style};
use serde::Serialize;
use serde_json::{Value, json};

use crate::text::{html, plain};
use crate::{Page, side};

/// CSS pixels to a point.
const PIXELS_PER_POINT: f64 = 4.0 / 3.0;

/// An interactive figure. It takes the width of its page, unless the style gives a size.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    /// The traces that stay as they are.
    pub(crate) data: Vec<Value>,
    /// The traces that our script draws anew for each view, and so does not need.
    #[serde(skip)]
    pub(crate) redrawn: Vec<Value>,
    pub(crate) layout: Value,
    /// The layout for a narrow screen, if it differs.
    pub(crate) narrow: Option<Value>,
    /// Below this width the chart scrolls sideways.
    pub(crate) least_width: f64,
    /// The leaves of a dendrogram, or the rows and columns of a heatmap.
    pub(crate) sides: Vec<side::Model>,
    /// The values of a heatmap.
    pub(crate) cells: Option<Value>,
    #[serde(skip)]
    pub(crate) title: Option<String>,
    #[serde(skip)]
    pub(crate) captions: Vec<String>,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

impl Chart {
    /// A whole HTML page, which works offline and makes no request.
    pub fn to_page(&self) -> String {
        Page::of_chart(self).to_html()
    }

    /// A `<figure>` element for a document that has the [assets](crate::assets).
    pub fn to_fragment(&self) -> String {
        // Inside a script element, only "<" can end the data early.
        let model = json!(self).to_string().replace('<', "\\u003c");
        let caption = html(&[&self.captions[..], &self.notes].concat().join(" "));
        format!(
            "<figure class=\"cladix\"><script type=\"application/json\">{model}</script>\
             <figcaption>{caption}</figcaption></figure>\n"
        )
    }

    /// The `data` and `layout` for `Plotly.newPlot`, or for plotly in Python or R. Without our script
    /// the figure zooms and pans, but labels stay as they are and the cut does not move.
    pub fn to_plotly_json(&self) -> String {
        json!({ "data": Vec::from_iter(self.data.iter().chain(&self.redrawn)), "layout": self.layout }).to_string()
    }

    /// What was truncated, averaged or sampled. The page says so too.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn new(style: &Style, data: Vec<Value>, layout: Value) -> Result<Self, Error> {
        style.check()?;
        Ok(Self {
            data,
            redrawn: Vec::new(),
            layout,
            narrow: None,
            least_width: 0.0,
            sides: Vec::new(),
            cells: None,
            title: style.title.clone(),
            captions: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub(crate) fn of_scene(scene: &Scene, style: &Style) -> Result<Self, Error> {
        let [width, height] = scene.size.map(|side| side * PIXELS_PER_POINT);
        let source =
            format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(scene.to_svg()?));
        let layout = json!({
            "width": width, "height": height, "margin": { "l": 0, "r": 0, "t": 0, "b": 0 },
            "xaxis": { "visible": false, "range": [0, width] },
            "yaxis": { "visible": false, "range": [0, height], "scaleanchor": "x" },
            "images": [{
                "source": source, "xref": "x", "yref": "y", "x": 0, "y": height,
                "sizex": width, "sizey": height,
            }],
        });
        Ok(Self { notes: scene.notes.clone(), ..Self::new(style, Vec::new(), layout)? })
    }
}

/// The font size in pixels, which all other lengths follow.
pub fn em(style: &Style) -> f64 {
    style.font_size * PIXELS_PER_POINT
}

/// The size of a chart in pixels. The width is a guess unless the style fixes it.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// The width and height inside the margins.
    pub plot: [f64; 2],
    /// Left, right, top and bottom.
    pub margins: [f64; 4],
}

impl Canvas {
    /// The width that a page is taken to have.
    pub const WIDE: f64 = 960.0;

    /// For a plot of this `height` on a page of this `width`, with room added for the title.
    pub fn new(style: &Style, width: f64, height: f64, mut margins: [f64; 4]) -> Self {
        margins[2] += if style.title.is_some() { 3.0 * em(style) } else { 0.0 };
        let around = [margins[0] + margins[1], margins[2] + margins[3]];
        let whole = fixed_size(style).unwrap_or([width, height + around[1]]);
        Self { plot: [0, 1].map(|axis| (whole[axis] - around[axis]).max(60.0)), margins }
    }

    pub fn height(&self) -> f64 {
        self.plot[1] + self.margins[2] + self.margins[3]
    }

    /// A layout without axes. Its margins never move, so that the script can place things by them.
    pub fn layout(&self, style: &Style) -> Value {
        let [left, right, top, bottom] = self.margins;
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
            layout["title"] = json!({ "text": plain(title), "y": y, "yanchor": "top", "font": { "weight": 700 } });
        }
        layout
    }
}

fn fixed_size(style: &Style) -> Option<[f64; 2]> {
    let in_pixels = style.size.filter(|size| size.unit == cladix_render::Unit::Pixels);
    let converted = style.canvas().map(|canvas| canvas.map(|side| side * PIXELS_PER_POINT));
    in_pixels.map(|size| [size.width, size.height]).or(converted)
}

/// The key in a layout of the axis that traces call `id`: `xaxis2` for `x2`.
pub fn axis_key(id: &str) -> String {
    format!("{}axis{}", &id[..1], &id[1..])
}

/// Adds to a list in a layout.
pub fn extend(list: &mut Value, items: impl IntoIterator<Item = Value>) {
    list.as_array_mut().expect("every layout starts with its lists").extend(items);
}

/// An `object` with the entries of another as well.
pub fn merged(mut object: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}
