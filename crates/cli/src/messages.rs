//! What goes to standard error.

use std::io::Write;

use cladix::core::{Explain, visible};

use crate::progress;
use crate::wording::worded;

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn say(line: &str) {
    progress::clear();
    let _ = writeln!(std::io::stderr(), "{}", visible(line));
}

pub fn say_note(note: &dyn Explain) {
    say(&format!("note: {}", worded(note)));
}
