//! The batches of `latenta._input`, lent to the engine without copying their texts.

use std::borrow::Cow;

use latenta::input::join_fields;
use latenta::{AsText, Corpus, Document};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::arrow::Strings;
use crate::columns::{Cells, Columns, cells};
use crate::error::Result;

/// Labels that come apart from their texts: a list of ids, and a list of their labels.
pub type Sheet<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

/// A text in Python's memory.
pub struct Text<'a> {
    text: Cow<'a, str>,
    vector: Option<&'a [f32]>,
}

impl AsText for Text<'_> {
    fn text(&self) -> &str {
        &self.text
    }

    fn vector(&self) -> Option<&[f32]> {
        self.vector
    }
}

/// Consecutive texts of the input.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub texts: &'a [Text<'a>],
    /// The position of the first in the whole input.
    position: usize,
    columns: &'a Columns,
    /// Its row in `columns`.
    row: usize,
}

impl Batch<'_> {
    /// In parts of `size` texts.
    pub fn split(self, size: usize) -> impl Iterator<Item = Self> {
        let part =
            move |(texts, skipped)| Self { texts, position: self.position + skipped, row: self.row + skipped, ..self };
        self.texts.chunks(size).zip((0..).step_by(size)).map(part)
    }

    /// Copies of the texts, with their metadata.
    pub fn documents(self) -> Vec<Document> {
        self.documents_by(None)
    }

    /// The same, with each one's group as its field `by`.
    pub fn documents_by(self, by: Option<&str>) -> Vec<Document> {
        let Columns { ids, labels, titles, urls, groups, dates } = self.columns;
        let document = |(index, text): (usize, &Text)| {
            let cell = |column: &Cells| column.get(self.row + index)?.clone();
            let plain = text.to_document(self.position + index);
            Document {
                // A bare position could be another text's id.
                id: if ids.is_empty() { plain.id } else { cell(ids).unwrap_or_else(|| format!("row {}", plain.id)) },
                label: cell(labels),
                title: cell(titles),
                url: cell(urls),
                date: dates.get(self.row + index).copied().flatten(),
                fields: by.iter().map(|&by| (by.to_owned(), cell(groups).into())).collect(),
                ..plain
            }
        };
        self.texts.iter().enumerate().map(document).collect()
    }
}

/// Calls `visit` on each batch that the iterable `batches` gives.
pub fn for_each(batches: &Bound<'_, PyAny>, mut visit: impl FnMut(Batch) -> Result<()>) -> Result<()> {
    let mut position = 0;
    for batch in batches.try_iter()? {
        let (source, vectors, columns): (Bound<PyAny>, Option<PyReadonlyArray2<f32>>, Bound<PyDict>) =
            batch?.extract()?;
        let columns = Columns::read(&columns)?;
        let (strings, arrow);
        let texts = if let Ok(list) = source.cast::<PyList>() {
            strings = list.iter().zip(position..).map(string).collect::<PyResult<Vec<_>>>()?;
            strings.iter().map(|string| string.to_string_lossy()).collect()
        } else if let Ok(fields) = source.cast::<PyDict>() {
            joined(fields)?
        } else {
            arrow = source.extract::<Strings>()?;
            arrow.texts()?
        };
        let rows = vectors.as_ref().map(|vectors| PyResult::Ok(vectors.as_slice()?.chunks(vectors.shape()[1].max(1))));
        let mut rows = rows.transpose()?.into_iter().flatten();
        let texts: Vec<_> = texts.into_iter().map(|text| Text { text, vector: rows.next() }).collect();
        visit(Batch { texts: &texts, position, columns: &columns, row: 0 })?;
        position += texts.len();
    }
    Ok(())
}

/// All of `batches`, for a fit, with the labels of the `sheet`.
pub fn corpus(batches: &Bound<'_, PyAny>, sheet: Option<Sheet<'_>>) -> Result<Corpus> {
    let mut corpus = match sheet {
        Some((ids, labels)) => {
            Corpus::with_labels(cells(&ids)?.into_iter().zip(cells(&labels)?).filter_map(|(id, label)| id.zip(label)))?
        }
        None => Corpus::new(),
    };
    for_each(batches, |batch| Ok(batches.py().detach(|| corpus.extend(batch.documents()))?))?;
    Ok(corpus)
}

/// The text of each row of several columns.
fn joined(fields: &Bound<'_, PyDict>) -> PyResult<Vec<Cow<'static, str>>> {
    let mut columns = fields.values().iter().map(|column| cells(&column)).collect::<PyResult<Vec<_>>>()?;
    let rows = columns.iter().map(Vec::len).min().unwrap_or(0);
    let text =
        |row: usize| join_fields(columns.iter_mut().filter_map(|column| column[row].take()).map(Cow::Owned)).into();
    Ok(fields.py().detach(|| (0..rows).map(text).collect()))
}

fn string((item, position): (Bound<'_, PyAny>, usize)) -> PyResult<Bound<'_, PyString>> {
    item.cast_into().or_else(|error| {
        let item = error.into_inner();
        Ok(item.py().import("latenta._input")?.call_method1("as_text", (item, position))?.cast_into()?)
    })
}
