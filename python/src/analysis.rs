//! The calls that classify a stream of documents and sum it up.

use std::path::PathBuf;

use latenta::evaluate::{EvaluateOptions, ModelEvaluator};
use latenta::report::{Report, ReportOptions};
use latenta::trends::{Peak, Period, TopicChange, TrendCounter, TrendOptions, TrendRow};
use pyo3::prelude::*;
use serde::Serialize;

use crate::error::Result;
use crate::json;
use crate::model::{Any, Model, Steps};
use crate::params::word;
use crate::threads::released;

/// What to count by and compare: the name of the groups' column, the period, and two periods or groups.
type Comparing<'py> = (Option<String>, Any<'py>, Option<[String; 2]>);

#[pyfunction]
pub fn evaluate<'py>(
    model: &Model,
    against: Option<&Model>,
    batches: &Any<'py>,
    matching: &Any<'py>,
    min_confidence: f32,
    precision: Option<f64>,
    threads: Option<i64>,
) -> Result<Any<'py>> {
    let options =
        EvaluateOptions { matching: word("matching", matching)?.unwrap_or_default(), min_confidence, precision };
    let mut evaluator = ModelEvaluator::new(&model.0, against.map(|other| &*other.0), &options)?;
    let py = batches.py();
    let steps = Steps::new(py, &[model, against.unwrap_or(model)], threads)?;
    steps.run(batches, |step| Ok(evaluator.add(&step.documents()).map(drop)?))?;
    json::to_python(py, &released(py, steps.pool, || evaluator.finish())?)
}

/// `latenta.types.Trends`.
#[derive(Serialize)]
struct Trends<'t> {
    rows: Vec<TrendRow<'t>>,
    changes: &'t [TopicChange<'t>],
    peaks: &'t [Peak<'t>],
    period: Option<Period>,
    documents: usize,
    undated: usize,
    stray_dates: usize,
    not_numbers: Option<usize>,
}

#[pyfunction]
pub fn trends<'py>(
    model: &Model,
    batches: &Any<'py>,
    comparing: Comparing<'py>,
    level: &Any<'py>,
    min_confidence: f32,
    threads: Option<i64>,
) -> Result<Any<'py>> {
    let (py, (by, period, compare)) = (batches.py(), comparing);
    let (period, level) = (word("period", &period)?, word("level", level)?.unwrap_or_default());
    let options = TrendOptions { by, period, level, compare, min_confidence, ..Default::default() };
    let mut counter = TrendCounter::new(&model.0, &options)?;
    let steps = Steps::new(py, &[model], threads)?;
    steps.run(batches, |step| Ok(counter.add(&step.documents_by(options.by.as_deref()))?))?;
    let text = released(py, steps.pool, || {
        let trends = counter.finish()?;
        let latenta::trends::Trends { period, documents, undated, stray_dates, not_numbers, .. } = trends;
        let (rows, changes, peaks) = (trends.rows().collect(), &trends.changes, &trends.peaks);
        json::to_text(&Trends { rows, changes, peaks, period, documents, undated, stray_dates, not_numbers })
    })?;
    json::parse(py, &text)
}

#[pyfunction]
pub fn report<'py>(
    model: &Model,
    batches: &Any<'py>,
    comparing: Comparing<'py>,
    title: Option<String>,
    path: Option<PathBuf>,
    threads: Option<i64>,
) -> Result<Option<String>> {
    let (py, (by, period, compare)) = (batches.py(), comparing);
    let options = ReportOptions { by, period: word("period", &period)?, compare };
    let mut report = title.into_iter().fold(Report::with_options(&model.0, &options)?, Report::title);
    let steps = Steps::new(py, &[model], threads)?;
    steps.run(batches, |step| Ok(report.add(&step.documents_by(options.by.as_deref()))?))?;
    Ok(released(py, steps.pool, || match path {
        Some(path) => report.save(path).map(|()| None),
        None => report.finish().map(Some),
    })?)
}
