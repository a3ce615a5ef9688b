//! A figure in plotly's terms, and the forms that it is given out in.

use base64::prelude::{BASE64_STANDARD, Engine};
use cladix_render::{Error, Figure, Scene, Steps, Style};
use serde::Serialize;
use serde_json::{Value, json};

use crate::canvas::PIXELS_PER_POINT;
use crate::json::extend;
use crate::model::{CellsModel, SideModel};
use crate::note::Note;
use crate::text::html;

/// A figure that a browser can zoom and hover over.
pub trait Interactive: Figure {
    /// The figure as a chart, in about the time that its [geometry](cladix_render::geometry) takes.
    /// The default shows its static picture.
    ///
    /// # Errors
    /// Those of [`Figure::scene`].
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        Chart::of_scene(&self.scene(style)?, style)
    }
}

impl Interactive for Steps<'_> {}

/// An interactive figure. It takes the width of its page, unless the style gives a size.
///
/// ```
/// use cladix_web::render::{Dendrogram, Style, Tree};
/// use cladix_web::{Interactive, assets};
///
/// let tree = Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
/// let chart = Dendrogram::new(&tree).chart(&Style::default())?;
/// let document = format!("<!doctype html><h1>Birds</h1>{}{}", chart.to_fragment(), assets());
/// assert!(document.contains("<figure class=\"cladix\">"));
/// assert!(chart.notes().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    pub(crate) sides: Vec<SideModel>,
    /// The values of a heatmap.
    pub(crate) cells: Option<CellsModel>,
    #[serde(skip)]
    pub(crate) title: Option<String>,
    #[serde(skip)]
    pub(crate) captions: Vec<String>,
    #[serde(skip)]
    pub(crate) notes: Vec<Note>,
}

impl Chart {
    /// A `<figure>` element for a document that has the [assets](crate::assets).
    pub fn to_fragment(&self) -> String {
        // Inside a script element, only "<" can end the data early.
        let model = json!(self).to_string().replace('<', "\\u003c");
        let mut sentences = self.captions.clone();
        sentences.extend(self.notes.iter().map(Note::to_string));
        let caption = html(&sentences.join(" "));
        format!(
            "<figure class=\"cladix\"><script type=\"application/json\">{model}</script>\
             <figcaption>{caption}</figcaption></figure>\n"
        )
    }

    /// The `data` and `layout` for `Plotly.newPlot`, or for plotly in Python or R. Without our script
    /// the figure zooms and pans, but labels stay as they are and the cut does not move.
    pub fn to_plotly_json(&self) -> String {
        let data: Vec<_> = self.data.iter().chain(&self.redrawn).collect();
        json!({ "data": data, "layout": self.layout }).to_string()
    }

    /// What was truncated, averaged or sampled. The page says so too.
    pub fn notes(&self) -> &[Note] {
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
        let notes = scene.notes.iter().cloned().map(Note::Figure).collect();
        Ok(Self { notes, ..Self::new(style, Vec::new(), layout)? })
    }

    /// Adds a shape to the wide and the narrow layout.
    pub(crate) fn add_shape(&mut self, shape: &Value) {
        for layout in [&mut self.layout].into_iter().chain(&mut self.narrow) {
            extend(&mut layout["shapes"], [shape.clone()]);
        }
    }
}
