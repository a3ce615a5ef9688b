//! A figure in plotly's terms, and the forms that it is given out in.

use base64::prelude::{BASE64_STANDARD, Engine};
use cladix_core::visible;
use cladix_render::geometry::Legend;
use cladix_render::{Error, Figure, Scene, Steps, Style};
use serde::Serialize;
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins, PIXELS_PER_POINT};
use crate::json::{extend, merged};
use crate::legends::surround;
use crate::model::{CellsModel, Labelled, SideModel, Sizing, serialize_legends};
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
    /// The title, unless the plot holds it.
    pub(crate) heading: Option<String>,
    pub(crate) footnote: bool,
    /// The traces that stay as they are.
    pub(crate) data: Vec<Value>,
    /// The layout, without the heading and the legends.
    pub(crate) wide: Value,
    /// That for a phone, unless the size is fixed.
    pub(crate) narrow: Option<Value>,
    pub(crate) sizing: Sizing,
    #[serde(serialize_with = "serialize_legends")]
    pub(crate) legends: Vec<Legend>,
    /// The leaves of a dendrogram, or the rows and columns of a heatmap.
    pub(crate) sides: Vec<SideModel>,
    /// The values of a heatmap.
    pub(crate) cells: Option<CellsModel>,
    pub(crate) labelled: Labelled,
    #[serde(skip)]
    pub(crate) unscripted: Unscripted,
    #[serde(skip)]
    pub(crate) title: Option<String>,
    #[serde(skip)]
    pub(crate) captions: Vec<String>,
    #[serde(skip)]
    pub(crate) notes: Vec<Note>,
}

/// What only plotly JSON holds, since the script draws it anew for each view.
#[derive(Clone, Debug, Default)]
pub struct Unscripted {
    pub traces: Vec<Value>,
    pub shapes: Vec<Value>,
    pub annotations: Vec<Value>,
}

impl Chart {
    /// A `<figure>` element for a document that has the [assets](crate::assets).
    pub fn to_fragment(&self) -> String {
        let model = serde_json::to_string(self).expect("a chart is plain data");
        // Inside a script element, only "<" can end the data early.
        let model = model.replace('<', "\\u003c");
        let mut sentences = if self.footnote { self.captions.clone() } else { Vec::new() };
        sentences.extend(self.notes.iter().map(Note::to_string));
        let caption = html(&sentences.join(" "));
        format!(
            "<figure class=\"cladix\"><script type=\"application/json\">{model}</script>\
             <figcaption>{caption}</figcaption></figure>\n"
        )
    }

    /// The `data` and `layout` for `Plotly.newPlot`, or for plotly in Python or R. Without our script
    /// the figure zooms and pans, but labels stay as they are, and nothing folds or is cut again.
    pub fn to_plotly_json(&self) -> String {
        let mut layout = self.wide.clone();
        extend(&mut layout["shapes"], self.unscripted.shapes.iter().cloned());
        extend(&mut layout["annotations"], self.unscripted.annotations.iter().cloned());
        let keys = surround(&mut layout, self.heading.as_deref(), &self.legends, &self.sizing);
        let data: Vec<_> = self.data.iter().chain(&self.unscripted.traces).chain(&keys).collect();
        json!({ "data": data, "layout": layout }).to_string()
    }

    /// What was truncated, averaged or sampled. The page says so too.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A chart without traces, which has the `layout` for each width of page.
    pub(crate) fn new(style: &Style, layout: impl Fn(Fit) -> Value) -> Result<Self, Error> {
        style.check()?;
        let is_fixed = style.size.is_some();
        Ok(Self {
            heading: style.title.as_deref().map(|title| visible(title).into()),
            footnote: style.footnote,
            data: Vec::new(),
            wide: layout(Fit::WIDE),
            narrow: (!is_fixed).then(|| layout(Fit::NARROW)),
            sizing: Sizing::new(is_fixed),
            legends: Vec::new(),
            sides: Vec::new(),
            cells: None,
            labelled: Labelled::None,
            unscripted: Unscripted::default(),
            title: style.title.clone(),
            captions: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub(crate) fn of_scene(scene: &Scene, style: &Style) -> Result<Self, Error> {
        let [width, height] = scene.size.map(|side| side * PIXELS_PER_POINT);
        let axes = json!({
            "xaxis": { "visible": false, "range": [0, width] },
            "yaxis": { "visible": false, "range": [0, height], "scaleanchor": "x" },
        });
        let canvas = Canvas::new(style, width, height, Margins::default());
        let mut chart = Self::new(style, |_| merged(canvas.layout(style), axes.clone()))?;
        let source =
            format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(scene.to_svg()?));
        chart.wide["images"] = json!([{
            "source": source, "xref": "x", "yref": "y", "x": 0, "y": height,
            "sizex": width, "sizey": height,
        }]);
        chart.sizing.keeps_shape = true;
        let notes = scene.notes.iter().cloned().map(Note::Figure).collect();
        Ok(Self { heading: None, narrow: None, notes, ..chart })
    }

    /// Adds a shape to the wide and the narrow layout.
    pub(crate) fn add_shape(&mut self, shape: &Value) {
        for layout in [&mut self.wide].into_iter().chain(&mut self.narrow) {
            extend(&mut layout["shapes"], [shape.clone()]);
        }
    }
}
