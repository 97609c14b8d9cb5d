//! What is known about a batch's texts, as `latenta._columns` gives it. Only a cell of an unusual type calls back into Python.

use jiff::Timestamp;
use latenta::input::parse_date;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString};

pub type Cells = Vec<Option<String>>;

/// Each has a cell for every text, or is empty.
#[derive(Default)]
pub struct Columns {
    pub ids: Cells,
    pub labels: Cells,
    pub titles: Cells,
    pub urls: Cells,
    pub groups: Cells,
    pub dates: Vec<Option<Timestamp>>,
}

impl Columns {
    pub fn read(given: &Bound<'_, PyDict>) -> PyResult<Self> {
        if given.is_empty() {
            return Ok(Self::default());
        }
        let column = |name| given.get_item(name)?.map_or(Ok(Vec::new()), |column| cells(&column));
        Ok(Self {
            ids: column("ids")?,
            labels: column("labels")?,
            titles: column("titles")?,
            urls: column("urls")?,
            groups: column("groups")?,
            dates: given.get_item("dates")?.map_or(Ok(Vec::new()), |column| dates(&column))?,
        })
    }
}

/// The items of a list as a file would spell them, with none for a missing value.
#[pyfunction]
pub fn cells(column: &Bound<'_, PyAny>) -> PyResult<Cells> {
    column.cast::<PyList>()?.iter().map(|item| cell(&item)).collect()
}

fn cell(item: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    if item.is_none() {
        Ok(None)
    } else if let Ok(text) = item.cast::<PyString>() {
        Ok(Some(text.to_string_lossy().into_owned()))
    } else if item.is_exact_instance_of::<PyInt>() {
        Ok(Some(item.extract::<i64>().map_or_else(|_| item.to_string(), |whole| whole.to_string())))
    } else if let Ok(number) = item.cast::<PyFloat>() {
        Ok(spelled(number.value()))
    } else {
        cell(&ask(item, "as_cell")?)
    }
}

/// A whole number has no ".0", since a column of them turns to floats when one is missing. One that came from 32 bits
/// gets back its own digits: 4.1, and not 4.099999904632568.
fn spelled(number: f64) -> Option<String> {
    let is_narrow = number.fract() != 0.0 && f64::from(number as f32) == number;
    (!number.is_nan()).then(|| if is_narrow { (number as f32).to_string() } else { number.to_string() })
}

/// From an array of seconds, in which NumPy's NaT is out of range, or from a list of anything.
fn dates(column: &Bound<'_, PyAny>) -> PyResult<Vec<Option<Timestamp>>> {
    let moment = |second: i64| Timestamp::from_second(second).ok();
    let Ok(items) = column.cast::<PyList>() else {
        return Ok(column.extract::<PyReadonlyArray1<i64>>()?.as_array().iter().copied().map(moment).collect());
    };
    let date = |item: Bound<'_, PyAny>| match item
        .cast::<PyString>()
        .ok()
        .and_then(|text| parse_date(&text.to_string_lossy()))
    {
        Some(date) => Ok(Some(date)),
        None => Ok(ask(&item, "as_seconds")?.extract::<Option<i64>>()?.and_then(moment)),
    };
    items.iter().map(date).collect()
}

fn ask<'py>(item: &Bound<'py, PyAny>, function: &str) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module = MODULE.get_or_try_init(item.py(), || item.py().import("latenta._columns").map(Bound::unbind))?;
    module.bind(item.py()).call_method1(function, (item,))
}
