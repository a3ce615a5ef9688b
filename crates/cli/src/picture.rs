//! Figures as outputs.

use std::io::{self, Write};

use cladix::core::some_of;
use cladix::render::{self, Style};
use cladix::web::Interactive;

use crate::failure::Outcome;
use crate::format::Format;
use crate::output::{Outputs, Target};
use crate::session::say;

/// Draws `figure` for each picture among the `outputs`, and has `content` write the others.
pub fn write(
    outputs: &Outputs,
    figure: &dyn Interactive,
    style: &Style,
    content: impl Fn(&Target, &mut dyn Write) -> Outcome<io::Result<()>>,
) -> Outcome {
    // Every picture is made first, so that a figure that cannot be drawn leaves no other file changed.
    let is_static = |format| static_format(format).is_some();
    let scene = outputs.formats().any(is_static).then(|| figure.scene(style)).transpose()?;
    let chart = outputs
        .formats()
        .any(|own| own == Format::Html)
        .then(|| figure.chart(style))
        .transpose()?;
    let notes = scene
        .iter()
        .flat_map(|scene| &scene.notes)
        .chain(chart.iter().flat_map(|chart| chart.notes()));
    notes.for_each(|note| say(&format!("note: {note}")));
    let mut files = Vec::new();
    for format in outputs.formats() {
        if let (Some(own), Some(scene)) = (static_format(format), &scene) {
            files.push((format, scene.encode(own)?));
        }
    }
    files.extend(chart.map(|chart| (Format::Html, chart.to_page().into_bytes())));
    let needs_fonts = outputs.formats().any(|own| is_static(own) && own != Format::Svg);
    let lacking =
        scene.iter().filter(|_| needs_fonts).flat_map(|scene| scene.characters_without_font());
    if let boxes @ [_, ..] = &Vec::from_iter(lacking.map(String::from))[..] {
        say(&format!(
            "note: no font here has {}, so boxes stand in; install one, or write svg or html",
            some_of(boxes.iter())
        ));
    }
    outputs.write(|target, out| match files.iter().find(|(format, _)| *format == target.format) {
        Some((_, bytes)) => Ok(out.write_all(bytes)),
        None => content(target, out),
    })
}

fn static_format(format: Format) -> Option<render::Format> {
    format.to_string().parse().ok()
}
