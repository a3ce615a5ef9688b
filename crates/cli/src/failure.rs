use cladix::ErrorClass;
use cladix::core::{Explain, Remedy};

use crate::wording::{spelled, worded};

/// Why the command ends early, and with which exit status.
#[derive(Debug)]
pub struct Failure {
    /// 2 for a wrong use, and 1 for anything else.
    pub status: u8,
    /// Whose trouble it is.
    pub class: ErrorClass,
    /// What went wrong.
    pub message: String,
    /// The ways out that the library offers.
    pub remedies: Vec<Remedy>,
}

pub type Outcome<V = ()> = Result<V, Failure>;

impl Failure {
    /// The data, or a file, does not allow what was asked.
    pub fn data(message: impl ToString) -> Self {
        Self::new(ErrorClass::Data, spelled(&message.to_string()))
    }

    /// The options are wrong.
    pub fn usage(message: impl ToString) -> Self {
        Self::new(ErrorClass::Settings, spelled(&message.to_string()))
    }

    fn new(class: ErrorClass, message: String) -> Self {
        let status = if class == ErrorClass::Settings { 2 } else { 1 };
        Self { status, class, message, remedies: Vec::new() }
    }
}

impl<E: Into<cladix::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        Self { remedies: error.remedies(), ..Self::new(error.class(), worded(&error)) }
    }
}

/// Refuses the first of some `options` that was given, since it would do nothing, and says `why`.
pub fn refuse_any(options: &[(&str, bool)], why: &str) -> Outcome {
    match options.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(Failure::usage(format!("{option} would do nothing here: {why}"))),
        None => Ok(()),
    }
}
