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
