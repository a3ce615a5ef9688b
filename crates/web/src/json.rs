//! Building plotly's objects.

use cladix_render::Colour;
use serde_json::Value;

/// The key in a layout of the axis that traces call `id`: `xaxis2` for `x2`.
pub fn axis_key(id: &str) -> String {
    format!("{}axis{}", &id[..1], &id[1..])
}

/// Adds to a list in a layout.
pub fn extend(list: &mut Value, items: impl IntoIterator<Item = Value>) {
    list.as_array_mut().expect("every layout starts with its lists").extend(items);
}

/// An `object` with the entries of another as well.
pub fn merged(mut object: Value, more: Value) -> Value {
    for (key, value) in more.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}

/// Each colour as `#rrggbb`.
pub fn codes(colours: &[Colour]) -> Vec<String> {
    colours.iter().map(Colour::to_string).collect()
}
