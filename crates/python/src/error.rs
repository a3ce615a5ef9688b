//! The library's errors as the exceptions of `cladix.errors`.

use std::any::Any;

use cladix::ErrorClass;
use cladix::core::{Explain, Names};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(cladix.errors, DataError);
import_exception!(cladix.errors, InternalError);
import_exception!(cladix.errors, OutOfMemoryError);
import_exception!(cladix.errors, ReadError);
import_exception!(cladix.errors, SettingsError);

/// An exception that needs no interpreter yet.
pub struct Raised {
    pub class: ErrorClass,
    pub message: String,
    pub remedies: Vec<String>,
}

impl Raised {
    pub fn data(message: impl ToString) -> Self {
        Self { class: ErrorClass::Data, message: message.to_string(), remedies: Vec::new() }
    }

    pub fn settings(message: impl ToString) -> Self {
        Self { class: ErrorClass::Settings, ..Self::data(message) }
    }
}

/// Rows and columns count from 0, as they do in an array.
impl<E: Into<cladix::Error>> From<E> for Raised {
    fn from(error: E) -> Self {
        let error = error.into();
        Self { class: error.class(), ..Self::data(error.cause().explain(Names::default())) }
    }
}

impl From<Raised> for PyErr {
    fn from(Raised { class, message, remedies }: Raised) -> Self {
        let arguments = (message, remedies);
        match class {
            ErrorClass::Read => ReadError::new_err(arguments),
            ErrorClass::Settings => SettingsError::new_err(arguments),
            ErrorClass::Memory => OutOfMemoryError::new_err(arguments),
            // After Ctrl-C the job's own error is never looked at, so it was the reserve that stopped it.
            ErrorClass::Stopped => OutOfMemoryError::new_err("the job has run out of memory"),
            _ => DataError::new_err(arguments),
        }
    }
}

/// PyO3's own exception for a panic would pass through `except Exception`, and end the program.
pub fn of_panic(payload: Box<dyn Any + Send>) -> PyErr {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref().copied()).unwrap_or("no cause was given");
    InternalError::new_err(format!("this is a fault in cladix: {cause}"))
}
