//! Fitting from start to end.

use std::collections::BTreeMap;

use linfa::ParamGuard;
use rayon::prelude::*;

use super::calibrate::Taught;
use super::describe::Outline;
use super::discover::discover;
use super::finish::Draft;
use super::fitted::Fitted;
use super::notes::{Note, category_notes, label_notes};
use super::novelty::NoveltyInput;
use super::seeds::Seeds;
use super::subtopics::{Wanted, divide};
use super::training::{TrainingInput, TrainingSet};
use super::{distil, labels};
use crate::cluster::{CountScore, Mixture};
use crate::corpus::Corpus;
use crate::features::{Cached, Encoder, Featurizer, encoder_for};
use crate::model::History;
use crate::model::predict::{Classifier, Predictor};
use crate::model::seen::SeenDocuments;
use crate::params::{Category, Params, Subtopics, ValidParams, check_categories, name_key};
use crate::{AsText, Document, Error, Model, Progress, Result, Summary, Topic};

/// Below this mean confidence, a new document's topic is in real doubt.
const UNSTABLE: f32 = 0.6;
/// From this one, an embedder has little to add.
const SURE: f32 = 0.8;
/// LSA needs words to occur together, which takes about this many texts, with this many terms each.
const ENOUGH_FOR_LSA: (usize, usize) = (100, 10);

impl Params {
    /// Finds the topics of `texts`: strings, whose ids are their positions, or [`Document`]s. With categories, there need
    /// be none.
    pub fn fit(&self, texts: impl IntoIterator<Item: AsText>) -> Result<Model> {
        Ok(self.fit_corpus(&Corpus::from_texts(texts)?, &())?.model)
    }

    /// Like [`fit`](Self::fit), for a corpus of any size, with progress, notes and each document's answer.
    pub fn fit_corpus(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Fitted> {
        self.check_ref()?.train(corpus, progress)
    }
}

/// The topics that a teacher found.
struct Lesson {
    taught: Taught,
    outlines: Vec<Outline>,
    counts: Vec<CountScore>,
    are_broad: bool,
}

impl ValidParams {
    pub(super) fn train(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Fitted> {
        if corpus.is_empty() && self.categories.is_empty() {
            return Err(Error::NoDocuments);
        }
        let size = if self.distil { self.sample_size.min(distil::SAMPLE) } else { self.sample_size };
        let sample = corpus.sample(size, self.use_labels, self.seed)?;
        let documents: Vec<_> = sample.documents().collect();
        let (categories, labels) = self.categories_and_labels(&documents)?;
        let encoder = encoder_for(self.embedder.as_deref(), &documents, progress)?;
        if self.distil && (encoder.is_none() || corpus.is_empty()) {
            return Err(Error::invalid(
                "distil",
                "on",
                "off, unless there are documents and an embedder or their vectors",
            ));
        }
        let seeds = Vec::from_iter(categories.iter().flat_map(Category::seeds));
        let mut input = TrainingInput::new(&documents, encoder, progress)?;
        (input.labels, input.seeds, input.categories) =
            (labels, seeds.iter().map(String::as_str).collect(), categories.len());
        let examples = categories
            .iter()
            .zip(0..)
            .flat_map(|(category, place)| category.examples.iter().map(move |text| (text.as_str(), place)));
        input.add_examples(&Vec::from_iter(examples), progress)?;
        let languages = input.languages(self);
        if let Some((&(found, _), None)) = languages.first().map(|first| (first, &self.embedder)) {
            categories.iter().try_for_each(|category| category.check_language(found))?;
        }
        let mut set = TrainingSet::new(self, &input, &languages, progress)?;

        let mut notes = std::mem::take(&mut set.notes);
        if self.use_labels {
            let used = foldhash::HashSet::from_iter(
                set.sources.iter().copied().filter(|&text| text < input.documents && input.labels[text].is_some()),
            );
            notes.extend(label_notes(corpus, &documents, used.len(), |text| {
                input.labels[text].is_some() && !used.contains(&text)
            }));
        }
        let Lesson { taught, mut outlines, counts, are_broad } = self.teach(&set, &categories, &mut notes, progress)?;
        let (confidence, predictor) = self.predictor(&input, &set, taught, &mut outlines, are_broad);
        let summary = Summary {
            documents: corpus.len(),
            unmatched: 0,
            languages,
            terms: predictor.featurizer.vocabulary.len(),
            terms_per_document: set.terms_per_document(),
            categories: categories.len(),
            counts,
            confidence,
        };
        let is_free = categories.is_empty();
        let (few, short) = (set.points.len() < ENOUGH_FOR_LSA.0, summary.terms_per_document < ENOUGH_FOR_LSA.1);
        notes.extend(
            (sample.len() < corpus.len()).then_some(Note::Sampled { sample: sample.len(), documents: corpus.len() }),
        );
        notes.extend((is_free && confidence < UNSTABLE).then_some(Note::Unstable { confidence }));
        notes.extend(
            (is_free && (few || short) && confidence < SURE && input.sentences.is_none())
                .then_some(Note::TryEmbedder { few }),
        );

        let history = history(&input, &predictor, categories.len() as u32);
        drop(set);
        let cached = input
            .sentences
            .as_ref()
            .filter(|_| !self.distil)
            .map(|(encoder, vectors)| Cached::new(&**encoder, &documents, vectors));
        let draft = Draft { params: self, predictor, outlines, summary, history, notes };
        let mut fitted =
            draft.finish(corpus, cached.as_ref().map(|cached| cached as &dyn Encoder), self.use_labels, progress)?;
        fitted.notes.extend(category_notes(&fitted.model, &categories));
        Ok(fitted)
    }

    /// The categories, with one for each label if labels are used, and the category of each labelled document.
    pub(super) fn categories_and_labels(&self, documents: &[&Document]) -> Result<(Vec<Category>, Vec<Option<usize>>)> {
        let mut categories = self.categories.clone();
        let mut places: BTreeMap<_, _> = categories.iter().map(|category| name_key(&category.name)).zip(0..).collect();
        let mut place = |label: &str| {
            *places.entry(name_key(label)).or_insert_with(|| {
                categories.push(Category::labelled(label));
                categories.len() - 1
            })
        };
        let labels: Vec<_> = documents
            .iter()
            .map(|document| document.usable_label().filter(|_| self.use_labels).map(&mut place))
            .collect();
        if self.use_labels && labels.iter().all(Option::is_none) && !documents.is_empty() {
            return Err(Error::NoLabels);
        }
        check_categories(&categories)?;
        Ok((categories, labels))
    }

    /// Chooses the teacher.
    fn teach(
        &self,
        set: &TrainingSet,
        categories: &[Category],
        notes: &mut Vec<Note>,
        progress: &dyn Progress,
    ) -> Result<Lesson> {
        if categories.is_empty() {
            let found = discover(self, set, notes)?;
            let outlines = vec![Outline::default(); found.topics];
            return Ok(Lesson { taught: found.taught, outlines, counts: found.counts, are_broad: found.are_broad });
        }
        let seeds = Seeds::new(self, set, categories, progress)?;
        let taught = if self.use_labels && set.points.len() > 0 {
            let (taught, held_out) = labels::teach(&set.points, &set.labels, &seeds, self.seed);
            notes.push(Note::expected_accuracy(taught.confidence, held_out));
            taught
        } else {
            seeds.teach(&set.labels)
        };
        let named = categories.iter().zip(0..).map(|(category, id)| Topic::named(id, &category.name, category.seeds()));
        let mut outlines = Vec::from_iter(named.map(|topic| Outline::of(&topic)));
        outlines.resize(seeds.topics, Outline::default());
        Ok(Lesson { taught, outlines, counts: Vec::new(), are_broad: false })
    }

    /// Adds subtopics and the detection of unfamiliar text, and distils. Also gives the mean confidence to expect.
    fn predictor(
        &self,
        input: &TrainingInput,
        set: &TrainingSet,
        taught: Taught,
        outlines: &mut [Outline],
        are_broad: bool,
    ) -> (f32, Predictor) {
        let TrainingSet { featurizer, points, is_marginal, .. } = set;
        let plain = self.distil.then(|| Featurizer { sentences: None, ..featurizer.clone() });
        let student = plain
            .as_ref()
            .map(|plain| distil::without_sentences(points, plain.positions(&points.terms, None), input.categories > 0));
        let wanted = match self.subtopics.unwrap_or(if input.categories == 0 && self.topics.fixed().is_none() {
            Subtopics::Auto
        } else {
            Subtopics::None
        }) {
            Subtopics::Auto => Some(Wanted::automatic(points.len(), outlines.len(), are_broad)),
            Subtopics::Fixed(count) => Some(Wanted::Exactly(count)),
            Subtopics::None => None,
        };
        let subdivide = |(cluster, rows): (usize, Vec<usize>)| -> Option<Classifier> {
            let (wanted, _) = wanted.zip(taught.classifier.clusters[cluster].owner)?;
            let own = points.select_centred(&rows);
            let taught = divide(self, &own, |row| set.copies[rows[row]], wanted)?;
            Some(match &student {
                Some(student) => distil::distil(taught, &own, &student.select_centred(&rows), &[]).classifier,
                None => taught.classifier,
            })
        };
        let mut subclassifiers: Vec<_> =
            taught.partition.groups().into_par_iter().enumerate().with_max_len(1).map(subdivide).collect();
        for (cluster, below) in taught.classifier.clusters.iter().zip(&mut subclassifiers) {
            cluster
                .owner
                .zip(below.as_mut())
                .into_iter()
                .for_each(|(topic, below)| outlines[topic].add_subtopics(below));
        }

        let has_topic = |&row: &usize| taught.classifier.clusters[taught.partition.members[row].best()].owner.is_some();
        let texts =
            (0..points.len()).filter(has_topic).map(|row| set.sources[row]).filter(|&text| text < input.documents);
        let texts = Vec::from_iter(texts.map(|text| input.texts[text]));
        let similarities =
            (points.has_sentences && !self.distil).then(|| Mixture::left_out_cosines(points, &taught.partition));
        let novelty = NoveltyInput { featurizer, is_marginal, are_in_space: true }.fit(&texts, similarities);
        let Taught { classifier, confidence, .. } = match &student {
            Some(student) => distil::distil(taught, points, student, &set.labels),
            None => taught,
        };
        let (featurizer, novelty) = (plain.unwrap_or_else(|| featurizer.clone()), vec![novelty; classifier.len()]);
        (confidence, Predictor::new(featurizer, classifier, subclassifiers, novelty, outlines.len()))
    }
}

/// The history of a new model, whose categories have the ids below `next_id`.
fn history(input: &TrainingInput, predictor: &Predictor, next_id: u32) -> History {
    let documents = input.texts.iter().zip(&input.labels).take(input.documents);
    let seen = SeenDocuments::default()
        .with(documents.map(|(text, label)| SeenDocuments::hash(text, label.map(|category| category as u32))));
    // It differs between unrelated fits, and is the same when one is repeated.
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    hasher.update(bytemuck::cast_slice(&predictor.classifier.linear.position.values));
    hasher.update(predictor.featurizer.vocabulary.words.as_bytes());
    predictor.subclassifiers.iter().flatten().for_each(|below| hasher.update(bytemuck::cast_slice(&below.linear.bias)));
    History { next_id, lineage: hasher.digest(), seen, ..History::default() }
}
