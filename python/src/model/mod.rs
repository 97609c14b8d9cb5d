//! The class `Model`. It never changes: an edit or update gives a new one, so threads can share it freely.

mod steps;

use std::path::PathBuf;
use std::sync::Arc;

use latenta::search::{self, Search};
use latenta::{Answer, ClassifyOptions, Document};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyType};

use crate::error::Result;
use crate::threads::{pool, released, watched};
use crate::{json, params};
pub use steps::Steps;

pub type Any<'py> = Bound<'py, PyAny>;
pub type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// Topic ids, subtopic ids, confidences and similarities.
type Assigned<'py> = (Array<'py, i64>, Array<'py, i64>, Array<'py, f32>, Array<'py, f32>);

/// The engine's model. `latenta/_latenta.pyi` describes its methods.
#[pyclass(frozen, module = "latenta._latenta")]
pub struct Model(pub Arc<latenta::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, data: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(released(py, pool(py, None)?, || latenta::Model::from_bytes(data))?)))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &released(py, pool(py, None)?, || self.0.to_bytes())))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyType>, (Bound<'py, PyBytes>,))> {
        Ok((py.get_type::<Self>(), (self.__bytes__(py)?,)))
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
        Ok(released(py, pool(py, None)?, || self.0.save(path))?)
    }

    fn renamed(&self, py: Python<'_>, topic_id: u32, name: &str) -> Result<Self> {
        self.edited(py, |model| model.rename(topic_id, name))
    }

    fn merged(&self, py: Python<'_>, topic_ids: Vec<u32>) -> Result<Self> {
        self.edited(py, |model| model.merge(&topic_ids))
    }

    fn split(&self, py: Python<'_>, topic_id: u32) -> Result<Self> {
        self.edited(py, |model| model.split(topic_id).map(drop))
    }

    fn dropped(&self, py: Python<'_>, topic_id: u32) -> Result<Self> {
        self.edited(py, |model| model.drop_topic(topic_id))
    }

    fn with_words(&self, py: Python<'_>, topic_id: u32, words: Vec<String>) -> Result<Self> {
        self.edited(py, |model| model.add_words(topic_id, words))
    }

    fn lookalikes(&self) -> Vec<(u32, u32, f32)> {
        self.0.lookalikes()
    }

    fn text_fields(&self) -> Vec<String> {
        self.0.text_fields().to_vec()
    }

    fn answer_fields(&self) -> Vec<(&'static str, String)> {
        let (has_subtopics, options) = (self.0.has_subtopics(), ClassifyOptions::default());
        let fields = Answer::FIELDS.iter().filter(|field| field.presence.is_possible(has_subtopics, &options));
        fields.map(|field| (field.name, format!("{:?}", field.kind))).collect()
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
        let mut columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = Default::default();
        Steps::new(py, &[self], threads)?.classify(batches, |step| {
            let answers = self.0.classify_batch(step.texts, &options)?;
            columns.extend(
                answers
                    .iter()
                    .map(|a| (id_in_array(a.topic_id), id_in_array(a.subtopic_id), a.confidence, a.similarity)),
            );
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
        let options = ClassifyOptions { top, min_confidence, force, explain };
        options.check()?;
        let mut parts = Vec::new();
        Steps::new(batches.py(), &[self], threads)?.classify(batches, |step| {
            parts.push(json::to_text(&self.0.classify_batch(step.texts, &options)?)?);
            Ok(())
        })?;
        json::concatenate(batches.py(), parts)
    }

    fn classify_to_lines<'py>(
        &self,
        batches: &Any<'py>,
        min_confidence: f32,
        force: bool,
        threads: Option<i64>,
    ) -> Result<Bound<'py, PyBytes>> {
        let (options, mut lines) = (ClassifyOptions { min_confidence, force, ..Default::default() }, Vec::new());
        options.check()?;
        Steps::new(batches.py(), &[self], threads)?.classify(batches, |step| {
            self.0
                .classify_batch(step.texts, &options)?
                .iter()
                .try_for_each(|answer| json::write_line(&mut lines, answer))
        })?;
        Ok(PyBytes::new(batches.py(), &lines))
    }

    fn mix<'py>(
        &self,
        batches: &Any<'py>,
        min_confidence: f32,
        force: bool,
        threads: Option<i64>,
    ) -> Result<Bound<'py, PyList>> {
        let (options, mut parts) = (ClassifyOptions { min_confidence, force, ..Default::default() }, Vec::new());
        options.check()?;
        Steps::new(batches.py(), &[self], threads)?.run(batches, |step| {
            parts.push(json::to_text(&self.0.mix(step.texts, &options)?)?);
            Ok(())
        })?;
        json::concatenate(batches.py(), parts)
    }

    fn probabilities<'py>(&self, batches: &Any<'py>, threads: Option<i64>) -> Result<Any<'py>> {
        Steps::new(batches.py(), &[self], threads)?
            .matrix(batches, self.0.topics().len(), |texts| self.0.probabilities(texts))
    }

    fn vectors<'py>(&self, batches: &Any<'py>, threads: Option<i64>) -> Result<Any<'py>> {
        Steps::new(batches.py(), &[self], threads)?.matrix(batches, self.0.dims(), |texts| self.0.vectors(texts))
    }

    fn search(
        &self,
        query: &str,
        vector: Option<Vec<f32>>,
        batches: &Any<'_>,
        top: usize,
        threads: Option<i64>,
    ) -> Result<Vec<(String, f32, String, bool)>> {
        let (py, query) = (batches.py(), Document { vector, ..Document::new("", query) });
        let steps = Steps::new(py, &[self], threads)?;
        let mut search = released(py, steps.pool, || Search::new(&self.0, query, top))?;
        steps.run(batches, |step| Ok(search.add(&step.documents())?))?;
        Ok(search.finish()?.into_iter().map(|hit| (hit.item.id, hit.similarity, hit.item.text, hit.literal)).collect())
    }

    fn nearest_terms(&self, py: Python<'_>, query: &str, top: usize, threads: Option<i64>) -> Result<Vec<(&str, f32)>> {
        let hits = released(py, pool(py, threads)?, || search::nearest_terms(&self.0, query, top))?;
        Ok(hits.into_iter().map(|hit| (hit.item, hit.similarity)).collect())
    }
}

impl Model {
    fn edited(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&mut latenta::Model) -> latenta::Result<()> + Send,
    ) -> Result<Self> {
        released(py, pool(py, None)?, || {
            let mut model = latenta::Model::clone(&self.0);
            edit(&mut model)?;
            Ok(Self(Arc::new(model)))
        })
    }
}

/// An array has -1 for no topic.
pub fn id_in_array(id: Option<u32>) -> i64 {
    id.map_or(-1, i64::from)
}
