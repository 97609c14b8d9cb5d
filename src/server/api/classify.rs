//! Classifying one text or a batch.

use std::sync::atomic::Ordering::Relaxed;

use axum::body::Bytes;
use axum::extract::State;
use serde::{Deserialize, Serialize};

use super::{parse, reply};
use crate::library::Sorter;
use crate::server::app::{App, Shared};
use crate::server::failure::{Failure, Reply, Result};
use crate::{Answer, ClassifyOptions};

/// Up to this size, classifying takes less time than handing the work to another thread and back.
const QUICK_BYTES: usize = 8 << 10;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Question {
    text: Option<String>,
    texts: Option<Vec<String>>,
    top: usize,
    min_confidence: f32,
    force: bool,
    explain: bool,
}

#[derive(Serialize)]
struct Answers<'m> {
    answers: Vec<Answer<'m>>,
}

pub(super) async fn classify(State(app): Shared, body: Bytes) -> Reply {
    let sorter = app.sorter();
    if body.len() > QUICK_BYTES || sorter.model().embedder().is_some() {
        return app.aside(move |app| answer(app, &sorter, parse(&body)?)).await;
    }
    match parse(&body)? {
        question @ Question { texts: None, .. } => answer(&app, &sorter, question),
        // A batch waits for rayon's threads, which may be busy with the library.
        question => app.aside(move |app| answer(app, &sorter, question)).await,
    }
}

fn answer(app: &App, sorter: &Sorter, question: Question) -> Reply {
    let Question { text, texts, top, min_confidence, force, explain } = question;
    let classify = |texts: &[String]| -> Result<_> {
        app.check_batch(texts.len(), "texts")?;
        let answers = sorter.model().classify_batch(texts, &ClassifyOptions { top, min_confidence, force, explain })?;
        for answer in &answers {
            app.metrics.classified[usize::from(answer.topic.is_none())].fetch_add(1, Relaxed);
        }
        Ok(answers)
    };
    match (text, texts) {
        (Some(text), None) => reply(&classify(&[text])?[0]),
        (None, Some(texts)) => reply(Answers { answers: classify(&texts)? }),
        _ => Err(Failure::bad_request("give either \"text\", a string, or \"texts\", a list of strings")),
    }
}
