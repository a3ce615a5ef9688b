//! Figures as outputs.

use std::io::{self, Write};

use cladix::core::some_of;
use cladix::render::{self, Scene, Style};
use cladix::web::Interactive;

use crate::failure::Outcome;
use crate::format::Format;
use crate::messages::{say, say_note};
use crate::output::{Outputs, Target};

/// Draws `figure` for each picture among the `outputs`, and has `content` write the others.
pub fn write(
    outputs: &Outputs,
    figure: &dyn Interactive,
    style: &Style,
    content: impl Fn(&Target, &mut dyn Write) -> Outcome<io::Result<()>>,
) -> Outcome {
    let static_formats: Vec<_> = outputs.formats().filter_map(static_format).collect();
    let has_page = outputs.formats().any(|format| format == Format::Html);
    let scene = (!static_formats.is_empty()).then(|| figure.scene(style)).transpose()?;
    let chart = has_page.then(|| figure.chart(style)).transpose()?;
    for note in scene.iter().flat_map(|scene| &scene.notes) {
        say_note(note);
    }
    for note in chart.iter().flat_map(|chart| chart.notes()) {
        say_note(note);
    }
    if let Some(scene) = &scene
        && static_formats.iter().any(|&format| format != render::Format::Svg)
    {
        say_missing_fonts(scene);
    }
    outputs.write(|target, out| match (static_format(target.format), &scene, &chart) {
        (Some(format), Some(scene), _) => Ok(out.write_all(&scene.encode(format)?)),
        (_, _, Some(chart)) if target.format == Format::Html => {
            Ok(out.write_all(chart.to_page().as_bytes()))
        }
        _ => content(target, out),
    })
}

fn say_missing_fonts(scene: &Scene) {
    let lacking: Vec<_> = scene.characters_without_font().into_iter().map(String::from).collect();
    if !lacking.is_empty() {
        say(&format!(
            "note: no font here has {}, so boxes stand in; install one, or write svg or html",
            some_of(lacking.iter())
        ));
    }
}

fn static_format(format: Format) -> Option<render::Format> {
    format.to_string().parse().ok()
}
