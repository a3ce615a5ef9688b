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
        match error.into() {
            error @ cladix::Error::Settings(_) => Self::usage(worded(&error)),
            error => Self::data(worded(&error)),
        }
    }
}
