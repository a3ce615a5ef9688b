//! Keeping a user's text from becoming markup, and measuring it.

use cladix_core::visible;
use cladix_render::Style;
use cladix_render::geometry::{shortened, shortened_apart, text_width};

/// For HTML, inside an element or a quoted attribute.
pub fn html(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// For plotly, which reads tags and entities in any text, `%{…}` as a template and `$…$` as TeX. An
/// ampersand stands apart because its SVG export would join it to what follows.
pub fn plain(text: &str) -> String {
    html(text)
        .replace("&quot;", "\"")
        .replace("&amp;", "<span>&amp;</span>")
        .replace('%', "&#37;")
        .replace('$', "&#36;")
}

/// [`plain`], and cut short if it is wider than so many font sizes.
pub fn plain_within(text: &str, room: f64) -> String {
    plain(shortened(&visible(text), room, false).as_deref().unwrap_or(text))
}

/// [`plain_within`] for `texts` that have to stay different.
pub fn plain_apart<'a>(texts: impl IntoIterator<Item = &'a String>, room: f64) -> Vec<String> {
    let shown: Vec<_> = texts.into_iter().map(|text| visible(text)).collect();
    let shown: Vec<&str> = shown.iter().map(AsRef::as_ref).collect();
    shortened_apart(&shown, room).iter().map(|text| plain(text)).collect()
}

/// The line of a tooltip for the `cluster` of an item.
pub fn cluster_tip(cluster: Option<usize>, style: &Style) -> String {
    let Some(cluster) = cluster else { return "Unassigned".into() };
    let name = style.cluster_name(cluster).map(|name| format!(": {}", plain(name)));
    format!("Cluster {}{}", cluster + 1, name.unwrap_or_default())
}

/// The width of the widest of `texts`, in font sizes.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| text_width(&visible(text.as_ref()), false)).fold(0.0, f64::max)
}
