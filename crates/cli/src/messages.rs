//! What goes to standard error.

use std::io::Write;

use cladix::core::{Explain, visible};

use crate::wording::worded;
use crate::{host, progress};

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn say(line: &str) {
    if let Some(host) = host::current() {
        return host.hear(line);
    }
    progress::clear();
    let _ = writeln!(std::io::stderr(), "{}", visible(line));
}

pub fn say_note(note: &dyn Explain) {
    say(&format!("note: {}", worded(note)));
}
