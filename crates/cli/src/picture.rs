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
        .map(ToString::to_string)
        .chain(chart.iter().flat_map(|chart| chart.notes()).map(ToString::to_string));
    notes.for_each(|note| say(&format!("note: {note}")));
    let needs_fonts = outputs.formats().any(|own| is_static(own) && own != Format::Svg);
    let lacking =
        scene.iter().filter(|_| needs_fonts).flat_map(|scene| scene.characters_without_font());
    if let boxes @ [_, ..] = &Vec::from_iter(lacking.map(String::from))[..] {
        say(&format!(
            "note: no font here has {}, so boxes stand in; install one, or write svg or html",
            some_of(boxes.iter())
        ));
    }
    outputs.write(|target, out| match (static_format(target.format).zip(scene.as_ref()), &chart) {
        (Some((format, scene)), _) => Ok(out.write_all(&scene.encode(format)?)),
        (_, Some(chart)) if target.format == Format::Html => {
            Ok(out.write_all(chart.to_page().as_bytes()))
        }
        _ => content(target, out),
    })
}

fn static_format(format: Format) -> Option<render::Format> {
    format.to_string().parse().ok()
}
