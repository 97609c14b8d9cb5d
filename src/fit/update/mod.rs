//! Updates a model with new documents.
//!
//! Nothing that a model has learned is fitted again. The `window` of documents adds its words, its new `themes` become
//! topics or subtopics, and the rest of it `blend`s into the statistics of the old ones.

mod blend;
pub(crate) mod changes;
mod prune;
mod themes;
mod window;

use super::describe::Outline;
use super::finish::{Draft, places_by_name};
use super::fitted::Fitted;
use super::notes::{Note, label_notes};
use super::topic_stats::Place;
use super::training::TrainingInput;
use crate::corpus::Corpus;
use crate::features::{Cached, Encoder};
use crate::model::History;
use crate::model::seen::SeenDocuments;
use crate::params::{MAX_TOPICS, name_key};
use crate::{Document, Error, Model, Progress, Result, Summary, Topic};
use blend::Blend;
use window::Window;

/// How to update a model. Everything else stays as it was fitted.
#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateOptions {
    /// Drops the topics and subtopics that are absent from the documents, and the words that only they used.
    pub prune: bool,
    /// Keeps each labelled document in the topic or subtopic of that name. A label that names none becomes a topic.
    pub use_labels: bool,
}

impl Model {
    /// A model that has also learned from `corpus`: a recent window, or old and new documents together. Each topic keeps
    /// its id and its subject, and a new theme becomes a topic or subtopic with a new id.
    pub fn update(&self, corpus: &Corpus, options: UpdateOptions, progress: &dyn Progress) -> Result<Fitted> {
        if corpus.is_empty() {
            return Err(Error::NoDocuments);
        }
        let params = &self.params.0;
        let sample = corpus.sample(params.sample_size, options.use_labels, params.seed)?;
        let documents: Vec<_> = sample.documents().collect();
        let mut history = self.history.clone();
        let (outlines, places) = self.outlines_and_labels(&documents, options.use_labels, &mut history)?;
        let encoder = self.predictor.featurizer.sentences.as_ref().map(|sentences| sentences.encoder.clone());
        let mut input = TrainingInput::new(&documents, encoder, progress)?;
        input.labels = places.iter().map(|place| place.map(|place| place.0)).collect();
        input.seeds = self.all_topics().flat_map(|topic| &topic.seeds).map(String::as_str).collect();
        let mut window = Window::read(self, &input, progress)?;

        let (sources, seen) = (window.own.sources.clone(), history.seen.to_set());
        let texts = Vec::from_iter(sources.iter().map(|&text| input.texts[text]));
        let id = |(topic, subtopic): Place| {
            subtopic
                .map_or(&outlines[topic], |subtopic| &outlines[topic].subtopics[subtopic])
                .known
                .as_ref()
                .map(|topic| topic.id)
        };
        let hashes = Vec::from_iter(
            sources.iter().map(|&text| SeenDocuments::hash(input.texts[text], places[text].and_then(id))),
        );
        let is_new = |row: usize| !seen.contains(&hashes[row]);
        let share = (0..sources.len()).filter(|&row| is_new(row)).count() as f32 / sources.len() as f32;
        window.featurizer.space.extend(&window.own.featurizer.space, share);

        let mut themes = themes::find(
            &self.predictor,
            &window,
            |row| places[sources[row]].is_none(),
            params.min_topic_size,
            params.seed,
        );
        themes.new.truncate(MAX_TOPICS.saturating_sub(outlines.len()));
        let mut blend = Blend::new(self, &window, &texts, outlines);
        let labelled = Vec::from_iter(
            (0..sources.len()).filter_map(|row| Some((row, blend.cluster_of(places[sources[row]]?, row)?))),
        );
        blend.add_labelled(&Vec::from_iter(labelled.iter().copied().filter(|member| is_new(member.0))));
        blend.add_known(&themes.known, is_new);
        blend.add_themes(&themes, is_new);
        history.seen = history.seen.with(blend.learned.iter().filter(|&&row| is_new(row)).map(|&row| hashes[row]));
        let (predictor, outlines) = blend.build(&labelled, self.summary.categories > 0);

        let mut notes = std::mem::take(&mut window.own.notes);
        if options.use_labels && corpus.labelled() + corpus.unmatched_labels().len() > 0 {
            let used = foldhash::HashSet::from_iter(labelled.iter().map(|member| sources[member.0]));
            notes.extend(label_notes(corpus, &documents, used.len(), |text| {
                places[text].is_some() && !used.contains(&text)
            }));
        }
        notes.extend(
            (sample.len() < corpus.len()).then_some(Note::Sampled { sample: sample.len(), documents: corpus.len() }),
        );
        let cached = input.sentences.as_ref().map(|(encoder, vectors)| Cached::new(&**encoder, &documents, vectors));
        let finish = |predictor: crate::model::predict::Predictor, outlines, history| {
            let (terms, languages) = (predictor.featurizer.vocabulary.len(), window.languages.clone());
            let summary = Summary { documents: corpus.len(), terms, languages, ..self.summary.clone() };
            let draft = Draft { params, predictor, outlines, summary, history, notes: notes.clone() };
            draft.finish(corpus, cached.as_ref().map(|cached| cached as &dyn Encoder), options.use_labels, progress)
        };
        let mut fitted = finish(predictor, outlines, history)?;
        // Only the new model tells a topic's own documents from those of a new theme that the old one would have given it.
        if let Some((predictor, outlines)) = options.prune.then(|| prune::prune(self, &fitted.model)).flatten() {
            fitted = finish(predictor, outlines, fitted.model.history)?;
        }
        fitted.changes = changes::changes(self, &fitted.model);
        Ok(fitted)
    }

    /// The model's topics, with a new one for each label that names none, and the place that each document's label names.
    fn outlines_and_labels(
        &self,
        documents: &[&Document],
        use_labels: bool,
        history: &mut History,
    ) -> Result<(Vec<Outline>, Vec<Option<Place>>)> {
        let mut outlines = Vec::from_iter(self.topics.iter().map(Outline::of));
        let mut places = places_by_name(&outlines);
        let mut place = |label: &str| {
            let (topic, subtopic) = *places.entry(name_key(label)).or_insert_with(|| {
                outlines.push(Outline::of(&Topic::named(history.next_id, label, Vec::new())));
                history.next_id += 1;
                (outlines.len() - 1, None)
            });
            // A name that labels refer to must stay.
            let outline = &mut outlines[topic];
            let outline = if let Some(subtopic) = subtopic { &mut outline.subtopics[subtopic] } else { outline };
            outline.known.iter_mut().for_each(|topic| topic.has_given_name = true);
            (topic, subtopic)
        };
        let labels = Vec::from_iter(
            documents.iter().map(|document| document.usable_label().filter(|_| use_labels).map(&mut place)),
        );
        if outlines.len() > MAX_TOPICS.max(self.topics.len()) {
            return Err(Error::InvalidCategories(format!(
                "the labels make {} topics; use at most {MAX_TOPICS}",
                outlines.len()
            )));
        }
        Ok((outlines, labels))
    }
}
