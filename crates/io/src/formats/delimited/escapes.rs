//! Quotes within quotes, which R's `write.table` escapes with a backslash.

use std::borrow::Cow;

const ESCAPED: &str = "\\\"";

/// `text` with such quotes doubled, in the lines that make sense only so. In others the backslash may
/// end the path of a folder.
pub fn with_doubled_quotes(text: &str, separator: u8) -> Cow<'_, str> {
    if memchr::memmem::find(text.as_bytes(), ESCAPED.as_bytes()).is_none() {
        return text.into();
    }
    let mut mended = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let doubled = line.replace(ESCAPED, "\"\"");
        let needs_it = !is_well_quoted(line, separator) && is_well_quoted(&doubled, separator);
        mended.push_str(if needs_it { &doubled } else { line });
    }
    mended.into()
}

/// Whether every quote closes, and then the cell ends or another quote follows.
fn is_well_quoted(line: &str, separator: u8) -> bool {
    let after_closing = line.split('"').skip(2).step_by(2);
    let mut next_bytes = after_closing.filter_map(|rest| rest.bytes().next());
    line.matches('"').count().is_multiple_of(2)
        && next_bytes.all(|next| next == separator || matches!(next, b'\n' | b'\r'))
}
