//! Results as lists and dicts. They go by way of JSON, so that their keys and digits are the command line's.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::error::Result;

pub fn to_text(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))?)
}

pub fn parse<'py>(py: Python<'py>, text: &str) -> Result<Bound<'py, PyAny>> {
    Ok(py.import("json")?.call_method1("loads", (text,))?)
}

pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    parse(py, &to_text(value)?)
}
