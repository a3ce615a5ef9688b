//! The scripts and styles that charts need.

/// Each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("../script/dom.js"),
    include_str!("../script/axes.js"),
    include_str!("../script/tree.js"),
    include_str!("../script/side.js"),
    include_str!("../script/drawing.js"),
    include_str!("../script/hover.js"),
    include_str!("../script/cut.js"),
    include_str!("../script/search.js"),
    include_str!("../script/main.js"),
];

/// The `<style>` and `<script>` elements, about 4.7 MB, that a document with
/// [fragments](crate::Chart::to_fragment) needs once, anywhere.
///
/// They bring every fragment to life when the document has loaded. For one that is added later, call
/// `Cladix.mount(element)` with an element that contains it.
pub fn assets() -> String {
    // The second script is MathJax, which would typeset labels.
    let scripts = plotly::Plot::offline_js_sources();
    let (plotly, _) = scripts.split_once("</script>").expect("plotly.js is in a script element");
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<_> = lines
        .filter(|line| !line.starts_with("import "))
        .map(|line| line.trim_start_matches("export "))
        .collect();
    format!(
        "<style>{}</style>\n{plotly}</script>\n<script>(() => {{\n\"use strict\";\n{}\n}})();</script>\n",
        include_str!("../style/chart.css"),
        script.join("\n")
    )
}
