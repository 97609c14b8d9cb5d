//! The batches of `latenta._input`, lent to the engine without copying their texts.

use std::borrow::Cow;
use std::collections::HashMap;

use latenta::{AsText, Corpus, Document};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::arrow::Strings;
use crate::error::Result;

/// Any of `label`, `title`, `url` and `date`, with a cell for each text.
type Columns = HashMap<String, Vec<Option<String>>>;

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
        let [labels, titles, urls, dates] = ["label", "title", "url", "date"].map(|name| self.columns.get(name));
        let document = |(index, text): (usize, &Text)| {
            let cell = |column: Option<&Vec<Option<String>>>| column?.get(self.row + index)?.clone();
            Document {
                label: cell(labels),
                title: cell(titles),
                url: cell(urls),
                date: cell(dates).and_then(|date| date.parse().ok()),
                ..text.to_document(self.position + index)
            }
        };
        self.texts.iter().enumerate().map(document).collect()
    }
}

/// Calls `visit` on each batch that the iterable `batches` gives.
pub fn for_each(batches: &Bound<'_, PyAny>, mut visit: impl FnMut(Batch) -> Result<()>) -> Result<()> {
    let mut position = 0;
    for batch in batches.try_iter()? {
        let (source, vectors, columns): (Bound<PyAny>, Option<PyReadonlyArray2<f32>>, Columns) = batch?.extract()?;
        let (strings, arrow);
        let texts = if let Ok(list) = source.cast::<PyList>() {
            strings = list.iter().zip(position..).map(string).collect::<PyResult<Vec<_>>>()?;
            strings.iter().map(|string| string.to_string_lossy()).collect()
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

/// All of `batches`, for a fit.
pub fn corpus(batches: &Bound<'_, PyAny>) -> Result<Corpus> {
    let mut corpus = Corpus::new();
    for_each(batches, |batch| Ok(batches.py().detach(|| corpus.extend(batch.documents()))?))?;
    Ok(corpus)
}

fn string((item, position): (Bound<'_, PyAny>, usize)) -> PyResult<Bound<'_, PyString>> {
    item.cast_into().or_else(|error| {
        let item = error.into_inner();
        Ok(item.py().import("latenta._input")?.call_method1("as_text", (item, position))?.cast_into()?)
    })
}
