//! The file of `--predictions`.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::cli::console::Console;
use crate::cli::rows::Rows;
use crate::evaluate::{Evaluation, Level};
use crate::{Answer, Document};

const COLUMNS: &str = "id label predicted_label correct topic topic_id confidence similarity reason";
const SUBTOPIC_COLUMNS: &str = "subtopic_predicted_label subtopic_correct subtopic subtopic_id subtopic_confidence";

/// An answer is right or wrong only once topics are paired with labels, so the rows are held until the end.
pub(super) struct Predictions<'a> {
    path: &'a Path,
    /// Each with its document's id and label.
    answers: Vec<(String, String, Answer<'a>)>,
}

#[derive(Serialize)]
struct Prediction<'a> {
    id: &'a str,
    #[serde(flatten)]
    answer: &'a Answer<'a>,
    label: &'a str,
    /// The label that the topic stands for.
    predicted_label: Option<&'a str>,
    correct: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtopic_predicted_label: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtopic_correct: Option<bool>,
}

impl<'a> Predictions<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, answers: Vec::new() }
    }

    pub fn add(&mut self, documents: Vec<Document>, answers: Vec<Answer<'a>>) {
        for (document, answer) in documents.into_iter().zip(answers) {
            let label = document.usable_label().unwrap_or_default().to_owned();
            self.answers.push((document.id, label, answer));
        }
    }

    pub fn write(self, evaluation: &Evaluation, console: &Console) -> Result<()> {
        let columns = COLUMNS.split(' ').chain(SUBTOPIC_COLUMNS.split(' ').filter(|_| evaluation.subtopics.is_some()));
        let mut rows = Rows::create(Some(self.path), None, console)?.columns(columns);
        let predictions = self.answers.iter().map(|(id, label, answer)| {
            let predicted_label = evaluation.scores.label_of(answer.topic);
            let fine = evaluation.subtopics.as_ref().map(|fine| fine.scores.label_of(Level::Subtopics.name(answer)));
            Prediction {
                id,
                answer,
                label,
                predicted_label,
                correct: predicted_label == Some(label),
                subtopic_predicted_label: fine,
                subtopic_correct: fine.map(|predicted| predicted == Some(label)),
            }
        });
        rows.write(&Vec::from_iter(predictions))?;
        rows.finish()
    }
}
