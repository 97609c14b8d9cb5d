//! The calls that learn from a whole corpus.

use std::sync::Arc;

use latenta::{Fitted, Note, UpdateOptions};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

use crate::batch::{self, Sheet};
use crate::error::{Result, in_keywords};
use crate::model::{Any, Array, Model, id_in_array};
use crate::threads::{pool, watched};
use crate::{json, params};

/// The fit's answers are made this many at a time, since only their ids are kept.
const ANSWERS_AT_A_TIME: usize = 4096;

/// What a fit or an update gives; `latenta/_latenta.pyi` describes the keys.
#[derive(IntoPyObject)]
pub struct Outcome<'py> {
    model: Model,
    notes: Vec<(String, bool)>,
    changes: Any<'py>,
    expected_accuracy: Any<'py>,
    topic_ids: Array<'py, i64>,
}

#[derive(Serialize)]
struct ExpectedAccuracy {
    accuracy: f32,
    margin: f32,
}

impl<'py> Outcome<'py> {
    fn new(py: Python<'py>, fitted: Fitted) -> Result<Self> {
        let expected_accuracy = fitted.notes.iter().find_map(|note| match *note {
            Note::ExpectedAccuracy { accuracy, margin } => Some(ExpectedAccuracy { accuracy, margin }),
            _ => None,
        });
        let topic_ids = py.detach(|| {
            let starts = (0..fitted.model.summary().documents).step_by(ANSWERS_AT_A_TIME);
            let answers = starts.flat_map(|start| fitted.answers(start..start + ANSWERS_AT_A_TIME, false));
            Vec::from_iter(answers.map(|answer| id_in_array(answer.topic_id)))
        });
        Ok(Self {
            notes: fitted.notes.iter().map(|note| (in_keywords(note), note.is_warning())).collect(),
            changes: json::to_python(py, &fitted.changes)?,
            expected_accuracy: json::to_python(py, &expected_accuracy)?,
            topic_ids: topic_ids.into_pyarray(py),
            model: Model(Arc::new(fitted.model)),
        })
    }
}

#[pyfunction]
pub fn fit<'py>(
    batches: &Any<'py>,
    sheet: Option<Sheet<'py>>,
    text_fields: Vec<String>,
    params: &Bound<'py, PyDict>,
    threads: Option<i64>,
) -> Result<Outcome<'py>> {
    let py = batches.py();
    let (params, pool) = (params::from_keywords(params)?, pool(py, threads)?);
    let corpus = batch::corpus(batches, sheet)?;
    let mut fitted = watched(py, pool, move |progress| params.fit_corpus(&corpus, progress))?;
    fitted.model.set_text_fields(text_fields);
    Outcome::new(py, fitted)
}

#[pyfunction]
pub fn update<'py>(
    model: &Model,
    batches: &Any<'py>,
    sheet: Option<Sheet<'py>>,
    prune: bool,
    use_labels: bool,
    threads: Option<i64>,
) -> Result<Outcome<'py>> {
    let (py, model, options) = (batches.py(), Arc::clone(&model.0), UpdateOptions { prune, use_labels });
    let (pool, corpus) = (pool(py, threads)?, batch::corpus(batches, sheet)?);
    Outcome::new(py, watched(py, pool, move |progress| model.update(&corpus, options, progress))?)
}

#[pyfunction]
pub fn split(
    model: &Model,
    topic_id: u32,
    batches: &Any<'_>,
    n_topics: &Any<'_>,
    threads: Option<i64>,
) -> Result<Model> {
    let (py, model, count) = (batches.py(), Arc::clone(&model.0), params::word("n_topics", n_topics)?);
    let (pool, corpus) = (pool(py, threads)?, batch::corpus(batches, None)?);
    watched(py, pool, move |progress| {
        let mut model = latenta::Model::clone(&model);
        model.split_with(topic_id, &corpus, count.unwrap_or_default(), progress)?;
        Ok(Model(Arc::new(model)))
    })
}

#[pyfunction]
pub fn suggest<'py>(
    batches: &Any<'py>,
    sheet: Option<Sheet<'py>>,
    count: usize,
    params: &Bound<'py, PyDict>,
    threads: Option<i64>,
) -> Result<Vec<(String, String)>> {
    let py = batches.py();
    let (params, pool) = (params::from_keywords(params)?, pool(py, threads)?);
    let corpus = batch::corpus(batches, sheet)?;
    let chosen = watched(py, pool, move |progress| params.suggest(&corpus, count, progress))?;
    Ok(chosen.into_iter().map(|document| (document.id, document.text)).collect())
}
