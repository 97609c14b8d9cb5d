//! Results as lists and dicts. They go by way of JSON, so that their keys and digits are the command line's.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use serde::Serialize;

use crate::error::Result;

fn failure(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn to_text(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(failure)?)
}

/// Appends a row of JSON Lines.
pub fn write_line(lines: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *lines, value).map_err(failure)?;
    lines.push(b'\n');
    Ok(())
}

pub fn parse<'py>(py: Python<'py>, text: &str) -> Result<Bound<'py, PyAny>> {
    Ok(py.import("json")?.call_method1("loads", (text,))?)
}

/// One list of the items of several arrays.
pub fn concatenate(py: Python<'_>, arrays: Vec<String>) -> Result<Bound<'_, PyList>> {
    let rows = PyList::empty(py);
    for array in arrays {
        rows.call_method1("extend", (parse(py, &array)?,))?;
        py.check_signals()?;
    }
    Ok(rows)
}

pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    parse(py, &to_text(value)?)
}
