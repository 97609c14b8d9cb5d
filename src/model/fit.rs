//! Fitting from start to end.

use linfa::ParamGuard;

use super::categories::{self, name_key};
use super::census::Census;
use super::corpus::Sample;
use super::plan::Plan;
use super::sentences::Sentences;
use super::training::{Material, Training};
use super::{Category, Change, Corpus, Model, Note, Params, Progress, Summary, Topic, ValidParams};
use crate::{AsText, Document, Error, Result};

/// Below this mean confidence, a new document's topic is in real doubt.
const UNSTABLE: f32 = 0.68;

/// A new model, and what its fit has to tell.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The model.
    pub model: Model,
    /// Its topics, with the excerpts of their examples even if the model keeps none.
    pub topics: Vec<Topic>,
    /// What was chosen, left out or is in doubt.
    pub notes: Vec<Note>,
    /// After an update, what became of each topic.
    pub changes: Vec<Change>,
}

impl Params {
    /// Finds the topics of `texts`: strings, whose ids are their positions, or [`Document`]s.
    pub fn fit(&self, texts: impl IntoIterator<Item: AsText>) -> Result<Model> {
        Ok(self.fit_corpus(&Corpus::from_texts(texts)?, &())?.model)
    }

    /// Like [`fit`](Self::fit), for a corpus of any size, with progress and notes.
    pub fn fit_corpus(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Fitted> {
        self.check_ref()?.train(corpus, progress)
    }
}

impl ValidParams {
    pub(super) fn train(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Fitted> {
        let sample = corpus.sample(self.sample_size, self.use_labels, self.seed)?;
        let mut documents: Vec<_> = sample.documents().collect();
        let (categories, mut pins) = self.categories_and_pins(&documents)?;
        let examples = categories
            .iter()
            .enumerate()
            .flat_map(|(index, category)| category.examples.iter().map(move |text| (index, text)));
        let (example_pins, examples): (Vec<_>, Vec<_>) =
            examples.map(|(index, text)| (Some(index), Document::new("", text))).unzip();
        let sentences = Sentences::choose(self.embedder.as_deref(), &documents, progress)?;
        documents.extend(&examples);
        pins.extend(example_pins);
        let seeds: Vec<_> = categories.iter().flat_map(Category::seeds).collect();
        let (real, seeds) = (sample.len(), seeds.iter().map(String::as_str).collect());
        let material =
            Material { documents, real, pins, seeds, sentences, categories: categories.len(), languages: Vec::new() };

        let training = Training::new(self, &material, progress)?;
        let plan = if categories.is_empty() {
            Plan::discovered(self, &training)?
        } else {
            Plan::named(self, &training, &categories)?
        };
        let mut fitted = self.finish(training, plan, categories.len() as u32, corpus, &sample, progress)?;
        fitted.model.lineage = fitted.model.identity();
        Ok(fitted)
    }

    /// The categories, with one for each label if labels are used, and the category of each labelled document.
    fn categories_and_pins(&self, documents: &[&Document]) -> Result<(Vec<Category>, Vec<Option<usize>>)> {
        let mut categories = self.categories.clone();
        if !self.use_labels {
            return Ok((categories, vec![None; documents.len()]));
        }
        let mut places: std::collections::BTreeMap<_, _> =
            categories.iter().map(|category| name_key(&category.name)).zip(0..).collect();
        let mut pin = |label: &str| {
            *places.entry(name_key(label)).or_insert_with(|| {
                categories.push(Category::labelled(label));
                categories.len() - 1
            })
        };
        let pins: Vec<_> = documents.iter().map(|document| document.usable_label().map(&mut pin)).collect();
        if pins.iter().all(Option::is_none) && !documents.is_empty() {
            return Err(Error::NoLabels);
        }
        categories::check(&categories)?;
        Ok((categories, pins))
    }

    /// The second half of every fit: from clusters to a model with counted and named topics.
    pub(super) fn finish(
        &self,
        training: Training,
        mut plan: Plan,
        next_id: u32,
        corpus: &Corpus,
        sample: &Sample,
        progress: &dyn Progress,
    ) -> Result<Fitted> {
        if let Some(count) = self.subtopics {
            plan.subdivide(self, &training, count);
        }
        let classifier = plan.found.classifier(&training.points);
        let Training { locator, points, sources, languages, categories, mut familiarity, mut notes, .. } = training;
        if locator.sentences.is_some() {
            familiarity = familiarity.with_cosines(plan.found.left_out_cosines(&points));
        }
        let summary = Summary {
            documents: corpus.len(),
            unmatched: 0,
            languages,
            terms: locator.vocabulary.len(),
            terms_per_document: points.terms.entries().columns.len() / points.len(),
            categories,
            counts: plan.counts,
            confidence: classifier.calibration.expected,
        };
        let mut model = Model {
            params: Params(self.clone()),
            locator,
            classifier,
            parts: plan.parts,
            familiarity,
            topics: plan.topics,
            summary,
            next_id,
            lineage: 0,
            edited: false,
            workspaces: Default::default(),
        };
        let positions: Vec<_> = sources.iter().map(|&source| sample.positions.get(source).copied()).collect();
        let census = Census::take(&model, corpus, &positions, progress)?;
        model.summary.unmatched = census.unmatched;
        census.describe(&mut model, &points.terms);

        let topics = model.topics.clone();
        if !self.keep_examples {
            let mut forget = |topic: &mut Topic| topic.examples.iter_mut().for_each(|example| example.text = None);
            model.topics.iter_mut().for_each(|topic| topic.for_each_mut(&mut forget));
        }
        let Summary { documents, unmatched, confidence, .. } = model.summary;
        // LSA needs words to occur together, which takes some hundred texts of more than a line.
        let (few, short) = (points.len() < 100, model.summary.terms_per_document < 10);
        let doubts = [
            (sample.len() < documents).then_some(Note::Sampled { sample: sample.len(), documents }),
            (unmatched > 0).then_some(Note::Unmatched { unmatched, documents }),
            (confidence < UNSTABLE).then_some(Note::Unstable { confidence }),
            ((few || short) && model.locator.sentences.is_none()).then_some(Note::TryEmbedder { few }),
        ];
        notes.extend(plan.notes.into_iter().chain(doubts.into_iter().flatten()));
        Ok(Fitted { model, topics, notes, changes: Vec::new() })
    }
}

impl Model {
    /// A hash that differs between unrelated fits, and is the same when one is repeated.
    fn identity(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        hasher.update(bytemuck::cast_slice(&self.classifier.centres.values));
        self.all_topics().for_each(|topic| hasher.update(topic.name.as_bytes()));
        hasher.digest()
    }
}
