//! Evaluates a model at both its levels, alone or against another.

use super::comparison::Pairs;
use super::evaluation::Evaluation;
use super::evaluator::Evaluator;
use super::level::Level;
use super::matching::Matching;
use crate::{Answer, ClassifyOptions, Document, Error, Model, Result};

/// How to evaluate a model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EvaluateOptions {
    /// How to pair topics with labels.
    pub matching: Matching,
    /// Gives no topic where the confidence is lower.
    pub min_confidence: f32,
    /// Finds the lowest threshold at which this share of the answers are right.
    pub precision: Option<f64>,
}

/// Classifies labelled documents a batch at a time, and scores the answers.
///
/// ```
/// use latenta::evaluate::{EvaluateOptions, Matching, ModelEvaluator};
/// # use latenta::{Document, Model};
/// # let texts = ["A late goal won the match", "The match had no goal", "Bake the bread", "Bread is slow to bake"];
/// # let (model, old_model) = (Model::params().topics(2).fit(texts)?, Model::params().topics(1).fit(texts)?);
/// # let labelled = |text, label: &str| Document { label: Some(label.into()), ..Document::new("", text) };
/// # let documents = [labelled("A goal", "sport"), labelled("Fresh bread", "food")];
///
/// let options = EvaluateOptions { matching: Matching::ManyToOne, ..Default::default() };
/// let mut evaluator = ModelEvaluator::new(&model, Some(&old_model), &options)?;
/// evaluator.add(&documents)?;
/// let comparison = evaluator.finish()?.comparison.unwrap();
/// assert!(comparison.accuracy.difference > 0.0 && !comparison.significant);
/// # Ok::<(), latenta::Error>(())
/// ```
pub struct ModelEvaluator<'m> {
    options: ClassifyOptions,
    model: Levels<'m>,
    against: Option<(Levels<'m>, Pairs<'m>)>,
}

impl<'m> ModelEvaluator<'m> {
    /// Evaluates `model`, and compares it with the one it is `against`, if any.
    pub fn new(model: &'m Model, against: Option<&'m Model>, options: &EvaluateOptions) -> Result<Self> {
        let classify = ClassifyOptions { min_confidence: options.min_confidence, ..ClassifyOptions::default() };
        classify.check()?;
        if let Some(precision) = options.precision.filter(|&precision| !(precision > 0.0 && precision <= 1.0)) {
            return Err(Error::invalid("precision", precision, "above 0 and at most 1"));
        }
        let against = against.map(|other| (Levels::new(other, options), Pairs::default()));
        Ok(Self { options: classify, model: Levels::new(model, options), against })
    }

    /// Counts the next documents in, each of which must have a label. Gives the model's answers.
    pub fn add(&mut self, documents: &[Document]) -> Result<Vec<Answer<'m>>> {
        let answers = self.model.add(documents, &self.options)?;
        if let Some((other, pairs)) = &mut self.against {
            for ((document, ours), theirs) in documents.iter().zip(&answers).zip(&other.add(documents, &self.options)?)
            {
                pairs.add(label(document)?, [ours, theirs]);
            }
        }
        Ok(answers)
    }

    /// Counts one answer of the model in, for a caller that needs neither a comparison nor forced subtopics.
    #[cfg(feature = "report")]
    pub(crate) fn count(&mut self, label: &str, answer: &Answer) {
        self.model.count(label, answer, answer);
    }

    /// Pairs topics with labels and scores the answers.
    pub fn finish(self) -> Result<Evaluation> {
        let mut evaluation = self.model.finish()?;
        if let Some((other, pairs)) = self.against {
            let other = other.finish()?;
            let sides =
                [&evaluation, &other].map(|side| (side.best_level.unwrap_or_default(), &side.at_best_level().scores));
            evaluation.comparison = Some(pairs.compare(sides));
        }
        Ok(evaluation)
    }
}

/// One model's answers at each of its levels.
struct Levels<'m> {
    model: &'m Model,
    topics: Evaluator,
    subtopics: Option<Evaluator>,
}

impl<'m> Levels<'m> {
    fn new(model: &'m Model, options: &EvaluateOptions) -> Self {
        let topics = Evaluator::new(options.matching, options.precision);
        Self { model, subtopics: model.has_subtopics().then(|| topics.clone()), topics }
    }

    fn add(&mut self, documents: &[Document], options: &ClassifyOptions) -> Result<Vec<Answer<'m>>> {
        let answers = self.model.classify_batch(documents, options)?;
        // An answer without a topic doesn't say which subtopic forcing would give, so those few are classified again.
        let has_subtopics = self.subtopics.is_some();
        let needs_forcing = |answer: &Answer| has_subtopics && answer.topic.is_none();
        let refused = documents.iter().zip(&answers).filter(|(_, answer)| needs_forcing(answer));
        let refused = Vec::from_iter(refused.map(|(document, _)| document));
        let forced =
            self.model.classify_batch(&refused, &ClassifyOptions { force: true, ..ClassifyOptions::default() })?;
        let mut forced = forced.iter();
        for (document, answer) in documents.iter().zip(&answers) {
            let forced = if needs_forcing(answer) { forced.next() } else { None };
            self.count(label(document)?, answer, forced.unwrap_or(answer));
        }
        self.topics.check()?;
        Ok(answers)
    }

    fn count(&mut self, label: &str, answer: &Answer, forced: &Answer) {
        let best = answer.best;
        self.topics.add(label, answer.topic, Some(best.topic), best.confidence);
        if let Some(subtopics) = &mut self.subtopics {
            let confidence = forced.subtopic_confidence.unwrap_or(best.confidence);
            subtopics.add(label, Level::Subtopics.name(answer), Level::Subtopics.name(forced), confidence);
        }
    }

    fn finish(self) -> Result<Evaluation> {
        let mut evaluation = self.topics.finish(self.model.topics().iter().map(|topic| &topic.name))?;
        if let Some(evaluator) = self.subtopics {
            let mut names = Vec::new();
            for topic in self.model.topics() {
                // After a merge, only some of a topic's documents may get a subtopic.
                names.extend((topic.subtopics.is_empty() || evaluator.has_seen(&topic.name)).then_some(&topic.name));
                names.extend(topic.subtopics.iter().map(|subtopic| &subtopic.name));
            }
            let subtopics = evaluator.finish(names)?;
            let is_better = subtopics.scores.macro_f1 > evaluation.scores.macro_f1;
            evaluation.best_level = Some(if is_better { Level::Subtopics } else { Level::Topics });
            evaluation.subtopics = Some(Box::new(subtopics));
        }
        Ok(evaluation)
    }
}

fn label(document: &Document) -> Result<&str> {
    document.usable_label().ok_or_else(|| Error::Unlabelled { id: document.id.clone() })
}

impl Model {
    /// Scores the model against the labels of `documents`, each of which must have one. For options, use a
    /// [`ModelEvaluator`].
    pub fn evaluate(&self, documents: &[Document]) -> Result<Evaluation> {
        let mut evaluator = ModelEvaluator::new(self, None, &EvaluateOptions::default())?;
        evaluator.add(documents)?;
        evaluator.finish()
    }

    /// Classifies labelled `documents` and adds their topics, without subtopics, to a running evaluation.
    pub fn evaluate_batch(
        &self,
        documents: &[Document],
        options: &ClassifyOptions,
        evaluator: &mut Evaluator,
    ) -> Result<Vec<Answer<'_>>> {
        let answers = self.classify_batch(documents, options)?;
        for (document, answer) in documents.iter().zip(&answers) {
            evaluator.add(label(document)?, answer.topic, Some(answer.best.topic), answer.best.confidence);
        }
        Ok(answers)
    }
}
