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

impl Model {
    /// The pool to classify on, once any embedder is loaded, which may take a download.
    pub(super) fn ready(&self, py: Python<'_>, threads: Option<i64>) -> Result<&'static ThreadPool> {
        let pool = pool(py, threads)?;
        if self.0.embedder().is_some() {
            let model = Arc::clone(&self.0);
            watched(py, pool, move |progress| model.load_embedder(None, progress))?;
        }
        Ok(pool)
    }

    /// Calls `visit`, without the GIL, on all of `batches` in order.
    pub(super) fn in_steps(
        &self,
        batches: &Any<'_>,
        threads: Option<i64>,
        mut visit: impl FnMut(Batch) -> Result<()> + Send,
    ) -> Result<()> {
        let (py, embeds) = (batches.py(), self.0.embedder().is_some());
        let pool = self.ready(py, threads)?;
        batch::for_each(batches, |batch| {
            // The engine takes a single text on the calling thread, and waking another would cost more than the text.
            if batch.texts.len() == 1 && !embeds {
                return py.detach(|| visit(batch));
            }
            let bytes: usize = batch.texts.iter().map(|text| text.text().len()).sum();
            let each = if embeds { STEP_EMBEDDINGS } else { STEP_BYTES / (bytes / batch.texts.len().max(1) + 1) + 1 };
            batch.split(each.saturating_mul(pool.current_num_threads())).try_for_each(|step| {
                py.check_signals()?;
                released(py, pool, || visit(step))
            })
        })
    }

    /// The `rows` of all texts, as one array.
    pub(super) fn matrix<'py>(
        &self,
        batches: &Any<'py>,
        threads: Option<i64>,
        width: usize,
        rows: impl Fn(&[Text]) -> latenta::Result<Array2<f32>> + Sync,
    ) -> Result<Any<'py>> {
        let mut values = Vec::new();
        self.in_steps(batches, threads, |step| {
            values.append(&mut rows(step.texts)?.into_raw_vec_and_offset().0);
            Ok(())
        })?;
        Ok(values.into_pyarray(batches.py()).call_method1("reshape", (-1, width))?)
    }
}
