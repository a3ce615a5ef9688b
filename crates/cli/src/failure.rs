use cladix::ErrorClass;

use crate::wording::worded;

/// Why the command ends early, and with which exit status.
#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
}

pub type Outcome<V = ()> = Result<V, Failure>;

impl Failure {
    pub fn data(message: impl ToString) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    pub fn usage(message: impl ToString) -> Self {
        Self { status: 2, message: message.to_string() }
    }
}

impl<E: Into<cladix::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        match error.class() {
            ErrorClass::Settings => Self::usage(worded(&error)),
            _ => Self::data(worded(&error)),
        }
    }
}

/// Refuses the first of some `options` that was given, since it would do nothing, and says `why`.
pub fn refuse_any(options: &[(&str, bool)], why: &str) -> Outcome {
    match options.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(Failure::usage(format!("{option} would do nothing here: {why}"))),
        None => Ok(()),
    }
}
