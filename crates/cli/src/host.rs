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
use cladix::io::Tabular;
use cladix::{Analysis, Dataset, Input, Progress};

use crate::failure::Failure;

thread_local! {
    static HOST: RefCell<Option<Rc<dyn Host>>> = const { RefCell::new(None) };
}

static COMMAND_LINE: OnceLock<Option<String>> = OnceLock::new();

/// What a command asks of the program that runs it.
pub trait Host {
    /// Reads the input of this `name`, which the host may have in memory.
    fn read(&self, name: &Path, input: &Input) -> Result<Dataset, Failure>;

    /// Reads a further input that says all about itself, and to which no option applies.
    fn read_as_it_is(&self, name: &Path) -> Result<Dataset, Failure>;

    /// What an earlier command has made of the same input, for one that is to show these columns.
    fn kept(&self, shown: &[String]) -> Result<Option<Arc<Analysis>>, Failure>;

    /// Takes what this command has made of its input.
    fn keep(&self, analysis: &Arc<Analysis>);

    /// The formats that it wants in place of standard output.
    fn wanted(&self) -> Vec<Wanted>;

    /// Takes the result in one of those formats.
    fn take_file(&self, format: &str, content: Vec<u8>);

    /// Takes the result as values.
    fn take_table(&self, table: &dyn Tabular);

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

/// A form in which a [`Host`] takes the result.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// What would be CSV, as values.
    Table,
    /// The content of a file with this extension.
    File(String),
}

/// The host of the command that runs on this thread, if it has one.
pub fn current() -> Option<Rc<dyn Host>> {
    HOST.with_borrow(Clone::clone)
}

/// Reads an input, by way of the host if there is one.
pub fn read(path: &Path, input: &Input) -> Result<Dataset, Failure> {
    current().map_or_else(|| Ok(Dataset::read(path, input)?), |host| host.read(path, input))
}

pub fn read_as_it_is(path: &Path) -> Result<Dataset, Failure> {
    match current() {
        Some(host) => host.read_as_it_is(path),
        None => Ok(Dataset::read(path, &Input::default())?),
    }
}

pub fn kept(shown: &[String]) -> Result<Option<Arc<Analysis>>, Failure> {
    current().map_or(Ok(None), |host| host.kept(shown))
}

pub fn keep(analysis: &Arc<Analysis>) {
    if let Some(host) = current() {
        host.keep(analysis);
    }
}

/// Gives the host the `content` that was written for it. A table has reached it already.
pub fn hand_over(wanted: &Wanted, content: Vec<u8>) {
    if let (Wanted::File(format), Some(host)) = (wanted, current()) {
        host.take_file(format, content);
    }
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
