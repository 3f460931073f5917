//! What crosses between Rust and Python: JSON, numbers, errors and remedies.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Serialize;
use serde::de::DeserializeOwned;
use worldkiln::{Error, ErrorKind, Remedy, Result};

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key in a report is text")
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // The user has written no JSON, so a place in it would only puzzle them.
        let message = error.to_string();
        refused(message.rsplit_once(" at line ").map_or(&*message, |(words, _)| words))
    })
}

pub fn refused(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Refused, message)
}

/// Bytes that become a `bytearray`, so that the array over them can be written to.
pub struct Numbers(pub Vec<u8>);

impl<'py> IntoPyObject<'py> for Numbers {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(PyByteArray::new(py, &self.0))
    }
}

/// A number for each name, counted as they are first met, and those names.
pub fn numbered<T: PartialEq>(values: impl Iterator<Item = T>) -> (Numbers, Vec<T>) {
    let mut known = Vec::new();
    let number = |value: T| {
        let place = known.iter().position(|other| *other == value).unwrap_or_else(|| {
            known.push(value);
            known.len() - 1
        });
        (place as u32).to_le_bytes()
    };
    (Numbers(values.flat_map(number).collect()), known)
}

pub fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let raise = || {
        let class = py.import("worldkiln._report")?.getattr("Error")?;
        class.call1((error.to_string(), to_json(error), error.path()))
    };
    raise().map_or_else(|failure| failure, PyErr::from_value)
}

pub fn spell_remedy(remedy: Remedy) -> String {
    const SWITCHES: [&str; 6] = ["allow_loss", "force", "keep_delays", "reachable_only", "split_steps", "texture_flip"];
    match (remedy.job, remedy.option) {
        (None, Some(option)) => {
            format!("`{option}={}`", remedy.value.unwrap_or(if SWITCHES.contains(&option) { "True" } else { "..." }))
        }
        _ => format!("the command `worldkiln {}`", remedy.arguments()),
    }
}
