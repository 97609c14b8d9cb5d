//! Groups the documents that report one event.

use latenta::stories::Stories;
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::error::Result;
use crate::model::{Any, Array, Steps};
use crate::params::word;
use crate::threads::watched;

#[pyfunction]
pub fn stories<'py>(batches: &Any<'py>, language: &Any<'py>, threads: Option<i64>) -> Result<Array<'py, i64>> {
    let mut stories = word("language", language)?.into_iter().fold(Stories::new(), Stories::language);
    let py = batches.py();
    let steps = Steps::new(py, &[], threads)?;
    steps.run(batches, |step| {
        step.documents().iter().for_each(|document| stories.add(document));
        Ok(())
    })?;
    let story_ids = watched(py, steps.pool, |_| Ok(stories.finish()))?;
    Ok(Vec::from_iter(story_ids.into_iter().map(u64::cast_signed)).into_pyarray(py))
}
