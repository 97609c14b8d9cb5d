//! Classifying one text or a batch.

use std::sync::atomic::Ordering::Relaxed;

use axum::body::Bytes;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::body::{parse, reply};
use crate::library::LoadedModel;
use crate::server::app::{App, Shared};
use crate::server::failure::{Failure, Reply, Result};
use crate::{Answer, ClassifyOptions};

/// Up to this size, classifying takes less time than handing the work to another thread and back.
const QUICK_BYTES: usize = 8 << 10;

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct ClassifyRequest {
    /// One text. Give this or `texts`.
    text: Option<String>,
    /// Several texts, which get a list of `answers`.
    texts: Option<Vec<String>>,
    /// Also list this many best topics.
    top: usize,
    /// Give no topic where the confidence is lower.
    #[schema(minimum = 0, maximum = 1)]
    min_confidence: f32,
    /// Always name the best topic.
    force: bool,
    /// List the words that decided the answer.
    explain: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Classified<'m> {
    One(Answer<'m>),
    Many {
        /// One for each text, in order.
        answers: Vec<Answer<'m>>,
    },
}

/// Classify one text or a batch
#[utoipa::path(
    post, path = "/api/classify", operation_id = "classify",
    request_body(content = ClassifyRequest, example = json!({"text": "The striker scored twice", "top": 2, "explain": true})),
    responses((status = OK, description = "The answer, or one for each text", body = Classified)),
)]
pub(super) async fn classify(State(app): Shared, body: Bytes) -> Reply {
    let loaded = app.loaded();
    if body.len() > QUICK_BYTES || loaded.model().embedder().is_some() {
        return app.blocking(move |app| answer(app, &loaded, parse(&body)?)).await;
    }
    match parse(&body)? {
        request @ ClassifyRequest { texts: None, .. } => answer(&app, &loaded, request),
        // A batch waits for rayon's threads, which may be busy with the library.
        request => app.blocking(move |app| answer(app, &loaded, request)).await,
    }
}

fn answer(app: &App, loaded: &LoadedModel, request: ClassifyRequest) -> Reply {
    let ClassifyRequest { text, texts, top, min_confidence, force, explain } = request;
    let classify = |texts: &[String]| -> Result<_> {
        app.check_batch(texts.len(), "texts")?;
        let answers = loaded.model().classify_batch(texts, &ClassifyOptions { top, min_confidence, force, explain })?;
        for answer in &answers {
            app.metrics.classified[usize::from(answer.topic.is_none())].fetch_add(1, Relaxed);
        }
        Ok(answers)
    };
    match (text, texts) {
        (Some(text), None) => reply(Classified::One(classify(&[text])?.swap_remove(0))),
        (None, Some(texts)) => reply(Classified::Many { answers: classify(&texts)? }),
        _ => Err(Failure::bad_request("give either \"text\", a string, or \"texts\", a list of strings")),
    }
}
