use cladix::{CutRequest, Report};

use crate::args::{Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::Outcome;
use crate::format::Format::Html;
use crate::session::{Needs, Session};
use crate::{host, wording};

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
    session.check_cut(&args.cut)?;
    let analysis = &session.analysis;
    let strips = &args.strips.strips(analysis.dataset(), &args.common.options.input)?;
    StyleArgs::check_palettes(&style, strips)?;

    let tree = session.tree()?;
    let request = args.cut.given().or_else(|| CutRequest::usual_for(tree));
    let cutting = request.as_ref().map(|request| analysis.cut(request)).transpose()?;
    let mut notes = analysis.clustering()?.notes.clone();
    if let Some(cutting) = &cutting {
        session.say_notes(&cutting.notes);
        session.say_clusters(&cutting.clusters.partition);
        notes.extend_from_slice(&cutting.notes);
    }
    let path = &args.common.path;
    let name = path.file_name().filter(|_| path != "-");
    let source = name.map_or("standard input".into(), |name| name.to_string_lossy());
    let command = host::invocation();
    let report = Report {
        request: request.as_ref(),
        scores: cutting.as_ref().and_then(|cutting| cutting.scores.as_ref()),
        condensed: cutting.as_ref().and_then(|cutting| cutting.condensed.as_ref()),
        notes: &notes,
        strips,
        truth: session.truth.as_ref(),
        command: command.as_deref(),
        wording: Some(&wording::option),
        ..Report::new(analysis, tree, cutting.as_ref().map(|cutting| &cutting.clusters), &source)
    };
    let html = report.page(&style)?.to_html();
    session.write(|_, out| Ok(out.write_all(html.as_bytes())))
}
