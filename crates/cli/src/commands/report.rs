use cladix::Report;

use crate::args::{Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::Outcome;
use crate::format::Format::Html;
use crate::session::{Needs, Session};

/// The tree, its clusters and the evidence for them, as one HTML page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix report cars.csv --scale z -o report.html
  cladix report novels/ -k 3 --title 'Who wrote what?' -o report.html")]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    strips: StripArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let needs = Needs { formats: &[Html], set_aside: &args.strips.annotate, ..Needs::default() };
    let session = Session::start(&args.common, &needs)?;
    let (analysis, path) = (&session.analysis, &args.common.path);
    let strips = &args.strips.strips(analysis.dataset(), &args.common.options)?;
    StyleArgs::check_palettes(&style, strips)?;
    let tree = analysis.tree()?;
    session.say_notes();
    // The page explains the cut in its own words, so later notes are not for it.
    let notes = &session.notes.take();
    let can_cut = args.cut.is_given() || tree.height(tree.root()).is_some();
    let clusters = can_cut.then(|| args.cut.clusters(analysis, &tree)).transpose()?;
    session.say_notes();
    let name = path.file_name().filter(|_| path != "-");
    let source = name.map_or("standard input".into(), |name| name.to_string_lossy());
    let command = command_line();
    let report = Report {
        notes,
        strips,
        truth: session.truth.as_ref(),
        command: command.as_deref(),
        ..Report::new(analysis, &tree, clusters.as_ref(), &source)
    };
    let html = report.page(&style)?.to_html();
    session.write(|_, out| Ok(out.write_all(html.as_bytes())))
}

/// This run's command, quoted for a shell.
fn command_line() -> Option<String> {
    let words: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    shlex::try_join(["cladix"].into_iter().chain(words.iter().map(String::as_str))).ok()
}
