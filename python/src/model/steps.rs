//! Takes a model through its input in steps short enough to answer Ctrl-C between them.

use std::sync::Arc;

use latenta::AsText;
use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;
use rayon::ThreadPool;

use super::{Any, Model};
use crate::batch::{self, Batch, Text};
use crate::error::Result;
use crate::threads::{pool, released, watched};

/// What one thread does in well under a second: bytes to classify, or texts to embed.
const STEP_BYTES: usize = 16 << 20;
const STEP_EMBEDDINGS: usize = 32;

/// Where and in what portions an input is read.
pub struct Steps {
    pub pool: &'static ThreadPool,
    embeds: bool,
}

impl Steps {
    /// Loads any embedder of the `models`, which may take a download.
    pub fn new(py: Python<'_>, models: &[&Model], threads: Option<i64>) -> Result<Self> {
        let mut steps = Self { pool: pool(py, threads)?, embeds: false };
        for model in models.iter().filter(|model| model.0.embedder().is_some()) {
            let model = Arc::clone(&model.0);
            watched(py, steps.pool, move |progress| model.load_embedder(None, progress))?;
            steps.embeds = true;
        }
        Ok(steps)
    }

    /// Calls `visit`, without the GIL, on all of `batches` in order.
    pub fn run(&self, batches: &Any<'_>, mut visit: impl FnMut(Batch) -> Result<()> + Send) -> Result<()> {
        batch::for_each(batches, |batch| self.divide(batches.py(), batch, &mut visit))
    }

    /// Like [`run`](Self::run), for a `visit` that only classifies its texts. The engine does that for a single text on
    /// the calling thread, and waking another would cost more than the text.
    pub fn classify(&self, batches: &Any<'_>, mut visit: impl FnMut(Batch) -> Result<()> + Send) -> Result<()> {
        batch::for_each(batches, |batch| match batch.texts {
            [_] if !self.embeds => batches.py().detach(|| visit(batch)),
            _ => self.divide(batches.py(), batch, &mut visit),
        })
    }

    /// The `rows` of all texts, as one array.
    pub fn matrix<'py>(
        &self,
        batches: &Any<'py>,
        width: usize,
        rows: impl Fn(&[Text]) -> latenta::Result<Array2<f32>> + Sync,
    ) -> Result<Any<'py>> {
        let mut values = Vec::new();
        self.classify(batches, |step| {
            values.append(&mut rows(step.texts)?.into_raw_vec_and_offset().0);
            Ok(())
        })?;
        Ok(values.into_pyarray(batches.py()).call_method1("reshape", (-1, width))?)
    }

    fn divide(&self, py: Python<'_>, batch: Batch, visit: &mut (impl FnMut(Batch) -> Result<()> + Send)) -> Result<()> {
        let bytes: usize = batch.texts.iter().map(|text| text.text().len()).sum();
        let each = if self.embeds { STEP_EMBEDDINGS } else { STEP_BYTES / (bytes / batch.texts.len().max(1) + 1) + 1 };
        batch.split(each.saturating_mul(self.pool.current_num_threads())).try_for_each(|step| {
            py.check_signals()?;
            released(py, self.pool, || visit(step))
        })
    }
}
