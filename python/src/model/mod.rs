//! The class `Model`. It never changes: an edit or update gives a new one, so threads can share it freely.

mod steps;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use latenta::atomic::AtomicFile;
use latenta::evaluate::Evaluator;
use latenta::report::Report;
use latenta::search::{self, Search};
use latenta::{ClassifyOptions, Document, Error, Fitted, Note, UpdateOptions};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyType};

use crate::error::Result;
use crate::threads::{pool, released, watched};
use crate::{batch, json, params};

type Any<'py> = Bound<'py, PyAny>;
type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// A new model, its notes, each with whether it is a warning, and what became of each topic.
type Outcome<'py> = (Model, Vec<(String, bool)>, Any<'py>);
/// Topic ids, subtopic ids, confidences and similarities.
type Assigned<'py> = (Array<'py, i64>, Array<'py, i64>, Array<'py, f32>, Array<'py, f32>);

/// The engine's model. `latenta/_latenta.pyi` describes its methods.
#[pyclass(frozen, module = "latenta._latenta")]
pub struct Model(Arc<latenta::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, data: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(released(py, pool(py, None)?, || latenta::Model::from_bytes(data))?)))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.0.to_bytes()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Bound<'py, PyBytes>,)) {
        (py.get_type::<Self>(), (self.__bytes__(py),))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, embedder: Option<String>) -> Result<Self> {
        watched(py, pool(py, None)?, move |progress| {
            let model = latenta::Model::load(path)?;
            embedder.map(|place| model.load_embedder(Some(&place), progress)).transpose()?;
            Ok(Self(Arc::new(model)))
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    #[staticmethod]
    fn fit<'py>(batches: &Any<'py>, params: &Bound<'py, PyDict>, threads: Option<i64>) -> Result<Outcome<'py>> {
        let py = batches.py();
        let (params, pool) = (params::from_keywords(params)?, pool(py, threads)?);
        let corpus = batch::corpus(batches)?;
        outcome(py, watched(py, pool, move |progress| params.fit_corpus(&corpus, progress))?)
    }

    fn update<'py>(
        &self,
        batches: &Any<'py>,
        prune: bool,
        use_labels: bool,
        threads: Option<i64>,
    ) -> Result<Outcome<'py>> {
        let (py, model, options) = (batches.py(), Arc::clone(&self.0), UpdateOptions { prune, use_labels });
        let (pool, corpus) = (pool(py, threads)?, batch::corpus(batches)?);
        outcome(py, watched(py, pool, move |progress| model.update(&corpus, options, progress))?)
    }

    fn renamed(&self, topic_id: u32, name: &str) -> Result<Self> {
        self.edited(|model| model.rename(topic_id, name))
    }

    fn merged(&self, topic_ids: Vec<u32>) -> Result<Self> {
        self.edited(|model| model.merge(&topic_ids))
    }

    fn params<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        json::to_python(py, &params::of_model(&self.0))
    }

    fn topics<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        json::to_python(py, &self.0.topics())
    }

    fn summary<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        json::to_python(py, self.0.summary())
    }

    fn dims(&self) -> usize {
        self.0.dims()
    }

    fn needs_vectors(&self) -> bool {
        self.0.needs_vectors()
    }

    fn assign<'py>(
        &self,
        batches: &Any<'py>,
        min_confidence: f32,
        force: bool,
        threads: Option<i64>,
    ) -> Result<Assigned<'py>> {
        let (py, options) = (batches.py(), ClassifyOptions { min_confidence, force, ..Default::default() });
        options.check()?;
        let id = |id: Option<u32>| id.map_or(-1, i64::from);
        let mut columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = Default::default();
        self.in_steps(batches, threads, |step| {
            let answers = self.0.classify_batch(step.texts, &options)?;
            columns.extend(answers.iter().map(|a| (id(a.topic_id), id(a.subtopic_id), a.confidence, a.similarity)));
            Ok(())
        })?;
        Ok((
            columns.0.into_pyarray(py),
            columns.1.into_pyarray(py),
            columns.2.into_pyarray(py),
            columns.3.into_pyarray(py),
        ))
    }

    fn classify<'py>(
        &self,
        batches: &Any<'py>,
        top: usize,
        min_confidence: f32,
        force: bool,
        explain: bool,
        threads: Option<i64>,
    ) -> Result<Bound<'py, PyList>> {
        let (options, mut parts) = (ClassifyOptions { top, min_confidence, force, explain }, Vec::new());
        options.check()?;
        self.in_steps(batches, threads, |step| {
            parts.push(json::to_text(&self.0.classify_batch(step.texts, &options)?)?);
            Ok(())
        })?;
        let rows = PyList::empty(batches.py());
        for part in parts {
            rows.call_method1("extend", (json::parse(batches.py(), &part)?,))?;
            batches.py().check_signals()?;
        }
        Ok(rows)
    }

    fn probabilities<'py>(&self, batches: &Any<'py>, threads: Option<i64>) -> Result<Any<'py>> {
        self.matrix(batches, threads, self.0.topics().len(), |texts| self.0.probabilities(texts))
    }

    fn vectors<'py>(&self, batches: &Any<'py>, threads: Option<i64>) -> Result<Any<'py>> {
        self.matrix(batches, threads, self.0.dims(), |texts| self.0.vectors(texts))
    }

    fn evaluate<'py>(&self, batches: &Any<'py>, min_confidence: f32, threads: Option<i64>) -> Result<Any<'py>> {
        let (options, mut evaluator) = (ClassifyOptions { min_confidence, ..Default::default() }, Evaluator::default());
        self.in_steps(batches, threads, |step| {
            self.0.evaluate_batch(&step.documents(), &options, &mut evaluator)?;
            Ok(())
        })?;
        let evaluation = evaluator.finish(self.0.topics().iter().map(|topic| &topic.name)).map_err(Error::from)?;
        json::to_python(batches.py(), &evaluation)
    }

    fn search(
        &self,
        query: &str,
        vector: Option<Vec<f32>>,
        batches: &Any<'_>,
        top: usize,
        threads: Option<i64>,
    ) -> Result<Vec<(String, f32, String)>> {
        let (py, query) = (batches.py(), Document { vector, ..Document::new("", query) });
        let mut search = released(py, self.ready(py, threads)?, || Search::new(&self.0, query, top))?;
        self.in_steps(batches, threads, |step| Ok(search.add(&step.documents())?))?;
        Ok(search.finish()?.into_iter().map(|hit| (hit.item.id, hit.similarity, hit.item.text)).collect())
    }

    fn nearest_terms(&self, py: Python<'_>, query: &str, top: usize, threads: Option<i64>) -> Result<Vec<(&str, f32)>> {
        let hits = released(py, pool(py, threads)?, || search::nearest_terms(&self.0, query, top))?;
        Ok(hits.into_iter().map(|hit| (hit.item, hit.similarity)).collect())
    }

    fn report(
        &self,
        batches: &Any<'_>,
        title: Option<String>,
        path: Option<PathBuf>,
        threads: Option<i64>,
    ) -> Result<String> {
        let py = batches.py();
        let mut report = title.into_iter().fold(Report::new(&self.0), Report::title);
        self.in_steps(batches, threads, |step| Ok(report.add(&step.documents())?))?;
        let page = released(py, pool(py, threads)?, || report.finish())?;
        if let Some(path) = path {
            let write = |mut file: AtomicFile| file.write_all(page.as_bytes()).and_then(|()| file.commit());
            AtomicFile::create(&path).and_then(write).map_err(|cause| Error::Io { action: "write", path, cause })?;
        }
        Ok(page)
    }
}

impl Model {
    fn edited(&self, edit: impl FnOnce(&mut latenta::Model) -> latenta::Result<()>) -> Result<Self> {
        let mut model = latenta::Model::clone(&self.0);
        edit(&mut model)?;
        Ok(Self(Arc::new(model)))
    }
}

fn outcome(py: Python<'_>, fitted: Fitted) -> Result<Outcome<'_>> {
    // These say that something the caller asked for had no effect.
    let note = |note: &Note| (note.to_string(), matches!(note, Note::UnusedSeed { .. } | Note::EmptyCategory(_)));
    Ok((Model(Arc::new(fitted.model)), fitted.notes.iter().map(note).collect(), json::to_python(py, &fitted.changes)?))
}
