//! A program that runs the commands within its own process, and stands in for their terminal.
//!
//! The commands know nothing of it. Only the few places that touch the outside ask for one: where an
//! input is read, a result printed, a line said or an option named.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use cladix::core::Remedy;
use cladix::io::{self, Listing, Reading};
use cladix::ndarray::Array2;
use cladix::{Analysis, Progress};

thread_local! {
    static HOST: RefCell<Option<Rc<dyn Host>>> = const { RefCell::new(None) };
}

static COMMAND_LINE: OnceLock<Option<String>> = OnceLock::new();

/// What a command asks of the program that runs it.
pub trait Host {
    /// The input that goes by this `name`, if the host has it in memory.
    fn read(&self, name: &Path, options: &io::Options) -> Option<Result<Reading, io::Error>>;

    /// What an earlier command has made of the same input under the same settings.
    fn kept(&self) -> Option<Arc<Analysis>>;

    /// Takes what this command has made of its input.
    fn keep(&self, analysis: &Arc<Analysis>);

    /// The formats that it wants in place of standard output.
    fn formats(&self) -> &[String];

    /// Takes the result in one of those formats.
    fn receive(&self, format: String, piece: Piece);

    /// Takes a line that was meant for standard error.
    fn hear(&self, line: &str);

    /// What hears of long work, and may stop it.
    fn progress(&self) -> Arc<dyn Progress + Send>;

    /// `remedy` as the host's users would type it.
    fn remedy(&self, remedy: &Remedy) -> String;

    /// A `message` of the command's own, with its options as the host's users would type them.
    fn respell(&self, message: &str) -> String;

    /// This run as the host's user has typed it.
    fn invocation(&self) -> String;
}

/// A result for a [`Host`]. What would be CSV comes as values.
#[derive(Debug)]
pub enum Piece {
    /// The content of a file.
    Bytes(Vec<u8>),
    /// A table.
    Listing(Listing),
    /// Numbers, with the labels of their rows and the names of their columns.
    Matrix(Array2<f64>, Vec<String>, Vec<String>),
}

/// The host of the command that runs on this thread, if it has one.
pub fn current() -> Option<Rc<dyn Host>> {
    HOST.with_borrow(Clone::clone)
}

pub fn within<R>(host: Rc<dyn Host>, work: impl FnOnce() -> R) -> R {
    struct Leave;

    impl Drop for Leave {
        fn drop(&mut self) {
            HOST.set(None);
        }
    }

    HOST.set(Some(host));
    let _even_after_a_panic = Leave;
    work()
}

pub fn set_command_line(words: &[OsString]) {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    COMMAND_LINE.get_or_init(|| shlex::try_join(words.iter().map(AsRef::as_ref)).ok());
}

/// This run as it was typed: in the host's language, or quoted for a shell.
pub fn invocation() -> Option<String> {
    current().map(|host| host.invocation()).or_else(|| COMMAND_LINE.get()?.clone())
}
