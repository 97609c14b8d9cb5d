use crate::evaluate::{Evaluation, Evaluator};
use crate::{Answer, ClassifyOptions, Document, Error, Model, Result};
impl Model {
    /// Scores the model against the labels of `documents`, each of which must have one.
    pub fn evaluate(&self, documents: &[Document]) -> Result<Evaluation> {
        let mut evaluator = Evaluator::default();
        self.evaluate_batch(documents, &ClassifyOptions::default(), &mut evaluator)?;
        Ok(evaluator.finish(self.topics.iter().map(|topic| &topic.name))?)
    }

    /// Classifies labelled `documents` and adds them to a running evaluation.
    pub fn evaluate_batch(
        &self,
        documents: &[Document],
        options: &ClassifyOptions,
        evaluator: &mut Evaluator,
    ) -> Result<Vec<Answer<'_>>> {
        let answers = self.classify_batch(documents, options)?;
        for (document, answer) in documents.iter().zip(&answers) {
            let label = document.usable_label().ok_or_else(|| Error::Unlabelled { id: document.id.clone() })?;
            evaluator.add(label, answer.topic, Some(answer.best.topic), answer.best.confidence);
        }
        Ok(answers)
    }

}
