//! What is known about a batch's texts, as `latenta._columns` gives it.

use jiff::Timestamp;
use latenta::input::parse_date;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString};

use crate::arrow::Strings;

/// How the missing values of NumPy and pandas print.
const MISSING: [&str; 3] = ["nan", "NaT", "<NA>"];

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

/// The items of a list or of Arrow's buffers as a file would spell them, with none for a missing or empty one.
#[pyfunction]
pub fn cells(column: &Bound<'_, PyAny>) -> PyResult<Cells> {
    let filled = |text: String| (!text.is_empty()).then_some(text);
    match column.cast::<PyList>() {
        Ok(items) => items.iter().map(|item| Ok(cell(&item)?.and_then(filled))).collect(),
        Err(_) => Ok(column.extract::<Strings>()?.texts()?.into_iter().map(|text| filled(text.into_owned())).collect()),
    }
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
        let text = item.str()?;
        let text = text.to_string_lossy();
        Ok((!MISSING.contains(&&*text)).then(|| text.strip_suffix(".0").unwrap_or(&text).to_owned()))
    }
}

/// A whole number has no ".0", since a column of them turns to floats when one is missing. One that came from 32 bits
/// gets back its own digits: 4.1, and not 4.099999904632568.
fn spelled(number: f64) -> Option<String> {
    let is_narrow = number.fract() != 0.0 && f64::from(number as f32) == number;
    (!number.is_nan()).then(|| if is_narrow { (number as f32).to_string() } else { number.to_string() })
}

/// From an array of seconds, in which NumPy's NaT is out of range, or from any other cells.
fn dates(column: &Bound<'_, PyAny>) -> PyResult<Vec<Option<Timestamp>>> {
    let moment = |second: i64| Timestamp::from_second(second).ok();
    if let Ok(seconds) = column.extract::<PyReadonlyArray1<i64>>() {
        return Ok(seconds.as_array().iter().copied().map(moment).collect());
    }
    let ask_python =
        |text: &str| column.py().import("latenta._columns")?.call_method1("as_seconds", (text,))?.extract();
    let date = |text: Option<String>| match text.as_deref().map(str::trim) {
        None | Some("") => Ok(None),
        Some(text) => parse_date(text).map_or_else(|| ask_python(text).map(moment), |date| Ok(Some(date))),
    };
    cells(column)?.into_iter().map(date).collect()
}
