//! The scripts and styles that charts need.

/// Each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("../script/base/numbers.js"),
    include_str!("../script/base/dom.js"),
    include_str!("../script/base/text.js"),
    include_str!("../script/base/csv.js"),
    include_str!("../script/base/axes.js"),
    include_str!("../script/base/view.js"),
    include_str!("../script/state/viewport.js"),
    include_str!("../script/state/tree.js"),
    include_str!("../script/state/folds.js"),
    include_str!("../script/state/side.js"),
    include_str!("../script/state/cells.js"),
    include_str!("../script/draw/lines.js"),
    include_str!("../script/draw/branches.js"),
    include_str!("../script/draw/branch_texts.js"),
    include_str!("../script/draw/strips.js"),
    include_str!("../script/draw/connections.js"),
    include_str!("../script/draw/labels.js"),
    include_str!("../script/draw/heat.js"),
    include_str!("../script/draw/legends.js"),
    include_str!("../script/draw/layout.js"),
    include_str!("../script/draw/stage.js"),
    include_str!("../script/draw/picture.js"),
    include_str!("../script/read/sides.js"),
    include_str!("../script/read/tree.js"),
    include_str!("../script/read/tanglegram.js"),
    include_str!("../script/read/heatmap.js"),
    include_str!("../script/read/points.js"),
    include_str!("../script/controls/tooltip.js"),
    include_str!("../script/controls/pointer.js"),
    include_str!("../script/controls/keyboard.js"),
    include_str!("../script/controls/search.js"),
    include_str!("../script/controls/cut.js"),
    include_str!("../script/controls/members.js"),
    include_str!("../script/controls/toolbar.js"),
    include_str!("../script/figure.js"),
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
    format!(
        "<style>{}</style>\n{plotly}</script>\n<script>(() => {{\n\"use strict\";\n{}\n}})();</script>\n",
        include_str!("../style/chart.css"),
        script().join("\n")
    )
}

/// The lines of the modules, in one scope.
fn script() -> Vec<&'static str> {
    let mut lines = Vec::new();
    let mut is_import = false;
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        is_import |= line.starts_with("import ");
        if !is_import {
            lines.push(line.trim_start_matches("export "));
        }
        is_import &= !line.ends_with(';');
    }
    lines
}

#[cfg(test)]
mod tests {
    /// In one scope, the later of two functions would silently take the place of the earlier.
    #[test]
    fn no_two_modules_have_a_function_of_one_name() {
        let name = |line: &'static str| {
            let declared = line.trim_start_matches("async ").strip_prefix("function ")?;
            declared.split('(').next()
        };
        let mut names: Vec<_> = super::script().into_iter().filter_map(name).collect();
        names.sort_unstable();
        assert!(names.contains(&"mount"));
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
