//! Between a [`Model`] and the types of its file. Restoring gives none where the parts of a file disagree.

use super::container::Sections;
use super::stored;
use crate::cluster::{CountScore, Method, ScoreWeights, Sums};
use crate::features::{EmbedderId, Featurizer, Sentences, open_encoder};
use crate::linalg::{SparseVector, Table};
use crate::lsa::LatentSpace;
use crate::model::predict::{
    Calibration, Classifier, Cluster, ClusterStats, Linear, NoveltyDetector, Predictor, Temperature,
};
use crate::model::seen::SeenDocuments;
use crate::model::topic::{Example, Summary, Topic};
use crate::model::{History, Model};
use crate::params::{Params, ValidParams};
use crate::text::Analyzer;
use crate::vectorize::Vocabulary;

pub(super) fn store(model: &Model) -> (stored::Head, Sections) {
    let (Model { predictor, history, .. }, mut sections) = (model, Sections::default());
    let Featurizer { vocabulary, space, axis_weights, sentences } = &predictor.featurizer;
    let novelty = |detector: &NoveltyDetector| {
        let NoveltyDetector { min_familiarity, max_unknown, clear_familiarity, min_similarity, min_seed_share } =
            detector.clone();
        stored::Novelty { min_familiarity, max_unknown, clear_familiarity, min_similarity, min_seed_share }
    };
    let head = stored::Head {
        params: store_params(&model.params.0),
        vocabulary: store_vocabulary(vocabulary, &mut sections),
        space: store_space(space, &mut sections),
        axis_weights: axis_weights.clone(),
        sentences: sentences.as_ref().map(|Sentences { encoder, share, origins }| stored::Sentences {
            embedder: encoder.embedder().cloned().map(|EmbedderId { name, revision, hash }| stored::Embedder {
                name,
                revision,
                hash,
            }),
            dims: encoder.dims(),
            share: *share,
            origins: origins.clone(),
        }),
        classifier: store_classifier(&predictor.classifier, &mut sections),
        subclassifiers: predictor
            .subclassifiers
            .iter()
            .map(|below| Some(store_classifier(below.as_ref()?, &mut sections)))
            .collect(),
        novelty: predictor.novelty.iter().map(novelty).collect(),
        topics: model.topics.iter().cloned().map(store_topic).collect(),
        summary: store_summary(model.summary.clone()),
        next_id: history.next_id,
        lineage: history.lineage,
        edited: history.is_edited,
        seen: sections.add(&history.seen.0),
        text_fields: history.text_fields.clone(),
        sections: sections.len(),
    };
    (head, sections)
}

pub(super) fn restore(head: stored::Head, sections: &Sections, checksum: u64) -> Option<Model> {
    let sentences = head.sentences.map(|stored::Sentences { embedder, dims, share, origins }| {
        let embedder = embedder.map(|stored::Embedder { name, revision, hash }| EmbedderId { name, revision, hash });
        Sentences { encoder: open_encoder(embedder, dims.min(origins.len())), share, origins }
    });
    let featurizer = Featurizer {
        vocabulary: restore_vocabulary(head.vocabulary, sections)?,
        space: restore_space(head.space, sections)?,
        axis_weights: head.axis_weights,
        sentences,
    };
    let below = |below: Option<_>| below.map_or(Some(None), |below| restore_classifier(below, sections).map(Some));
    let novelty =
        |stored::Novelty { min_familiarity, max_unknown, clear_familiarity, min_similarity, min_seed_share }| {
            NoveltyDetector { min_familiarity, max_unknown, clear_familiarity, min_similarity, min_seed_share }
        };
    let topics = Vec::from_iter(head.topics.into_iter().map(restore_topic));
    let predictor = Predictor::new(
        featurizer,
        restore_classifier(head.classifier, sections)?,
        head.subclassifiers.into_iter().map(below).collect::<Option<_>>()?,
        head.novelty.into_iter().map(novelty).collect(),
        topics.len(),
    );
    let history = History {
        next_id: head.next_id,
        lineage: head.lineage,
        is_edited: head.edited,
        seen: SeenDocuments(sections.get(head.seen)?.into()),
        text_fields: head.text_fields,
    };
    let (params, summary) = (restore_params(head.params)?, restore_summary(head.summary)?);
    let is_consistent = predictor.is_consistent(&Vec::from_iter(topics.iter().map(|topic| topic.subtopics.len())));
    is_consistent.then(|| Model { params, predictor, topics, summary, history, fingerprint: checksum.into() })
}

fn store_params(params: &ValidParams) -> stored::Params {
    stored::Params {
        topics: params.topics.to_string(),
        subtopics: params.subtopics.map(|subtopics| subtopics.to_string()),
        min_topic_size: params.min_topic_size,
        use_labels: params.use_labels,
        language: params.language.map(|language| language.code().into()),
        stop_words: params.stop_words.clone(),
        min_df: params.min_df,
        max_df: params.max_df,
        max_terms: params.max_terms,
        weighting: params.weighting.to_string(),
        centering: params.centering.to_string(),
        dims: params.dims.to_string(),
        embedder: params.embedder.clone(),
        distil: params.distil,
        refine: params.method == Method::Mixture,
        keep_examples: params.keep_examples,
        sample_size: params.sample_size,
        seed: params.seed,
    }
}

fn restore_params(params: stored::Params) -> Option<Params> {
    Some(Params(ValidParams {
        topics: params.topics.parse().ok()?,
        subtopics: params.subtopics.map(|subtopics| subtopics.parse()).transpose().ok()?,
        min_topic_size: params.min_topic_size,
        categories: Vec::new(),
        use_labels: params.use_labels,
        language: params.language.map(|code| code.parse()).transpose().ok()?,
        stop_words: params.stop_words,
        min_df: params.min_df,
        max_df: params.max_df,
        max_terms: params.max_terms,
        weighting: params.weighting.parse().ok()?,
        centering: params.centering.parse().ok()?,
        dims: params.dims.parse().ok()?,
        embedder: params.embedder,
        distil: params.distil,
        method: if params.refine { Method::Mixture } else { Method::KMeans },
        keep_examples: params.keep_examples,
        sample_size: params.sample_size,
        seed: params.seed,
    }))
}

pub(super) fn store_vocabulary(vocabulary: &Vocabulary, sections: &mut Sections) -> stored::Vocabulary {
    let mut columns =
        Vec::from_iter(vocabulary.columns.iter().map(|(&key, &column)| [column, key as u32, (key >> 32) as u32]));
    columns.sort_unstable_by_key(|entry| (entry[1], entry[2]));
    let mut pairs = Vec::from_iter(vocabulary.pairs.values().copied());
    pairs.sort_unstable();
    stored::Vocabulary {
        language: vocabulary.analyzer.language().code().into(),
        stop_words: vocabulary.analyzer.stop_words().map(str::to_owned).collect(),
        boilerplate: vocabulary.boilerplate.clone().into(),
        filler: vocabulary.filler.clone(),
        quoted_weight: vocabulary.quoted_weight,
        weighting: vocabulary.weighting.to_string(),
        words: vocabulary.words.clone(),
        word_ends: sections.add(&vocabulary.word_ends),
        idf: sections.add(&vocabulary.idf),
        columns: sections.add(&columns),
        pairs: sections.add(&pairs),
    }
}

/// A hash and its column, from an entry of the section of columns.
pub(super) fn column_entry(&[column, low, high]: &[u32; 3]) -> (u64, u32) {
    (u64::from(high) << 32 | u64::from(low), column)
}

fn restore_vocabulary(stored: stored::Vocabulary, sections: &Sections) -> Option<Vocabulary> {
    let analyzer = Analyzer::with_stop_words(stored.language.parse().ok()?, stored.stop_words);
    let mut vocabulary = Vocabulary {
        boilerplate: stored.boilerplate.into(),
        filler: stored.filler,
        quoted_weight: stored.quoted_weight,
        words: stored.words,
        word_ends: sections.get(stored.word_ends)?.into(),
        idf: sections.get(stored.idf)?.into(),
        columns: sections.get(stored.columns)?.iter().map(column_entry).collect(),
        ..Vocabulary::new(analyzer, stored.weighting.parse().ok()?)
    };
    sections.get(stored.pairs)?.iter().for_each(|&pair| vocabulary.insert_pair(pair));
    Some(vocabulary)
}

fn store_table(table: &Table, sections: &mut Sections) -> stored::Table {
    stored::Table { values: sections.share(&table.values), width: table.width }
}

pub(super) fn restore_table(table: stored::Table, sections: &Sections) -> Option<Table> {
    Some(Table { values: sections.shared(table.values)?, width: table.width }).filter(|table| table.width > 0)
}

fn store_space(space: &LatentSpace, sections: &mut Sections) -> stored::Space {
    stored::Space {
        axes: store_table(&space.axes, sections),
        dims: space.first_dims,
        values: space.values.clone(),
        later_axes: space.later_axes.as_ref().map(|axes| store_table(axes, sections)),
        later_values: space.later_values.clone(),
        origin: space.origin.clone(),
        scale: space.scale.clone(),
        energy: space.energy,
        documents: space.documents,
    }
}

fn restore_space(space: stored::Space, sections: &Sections) -> Option<LatentSpace> {
    Some(LatentSpace {
        axes: restore_table(space.axes, sections)?,
        first_dims: space.dims,
        values: space.values,
        later_axes: space.later_axes.and_then(|axes| restore_table(axes, sections)),
        later_values: space.later_values,
        origin: space.origin,
        scale: space.scale,
        energy: space.energy,
        documents: space.documents,
    })
}

pub(super) fn store_classifier(classifier: &Classifier, sections: &mut Sections) -> stored::Classifier {
    let Classifier { linear, calibration, score_weights, .. } = classifier;
    let stats = || classifier.clusters.iter().map(|cluster| &*cluster.stats);
    let vectors = Vec::from_iter(stats().flat_map(|stats| [&stats.founding.terms, &stats.recent.terms, &stats.seeds]));
    let positions = Vec::from_iter(stats().flat_map(|stats| [&stats.founding.position[..], &stats.recent.position]));
    let sums =
        |sums: &Sums| stored::Sums { size: sums.size, terms: sums.terms.columns.len(), position: sums.position.len() };
    let cluster = |(index, Cluster { owner, stats }): (usize, &Cluster)| stored::Cluster {
        owner: *owner,
        bias: linear.bias[index],
        trust: calibration.trust[index],
        founding: sums(&stats.founding),
        recent: sums(&stats.recent),
        seeds: stats.seeds.columns.len(),
        exceptions: stats.exceptions.iter().copied().collect(),
    };
    let Temperature { base, per_log_term, max_terms } = calibration.temperature;
    stored::Classifier {
        origin: sections.add(&classifier.origin),
        position_weights: store_table(&linear.position, sections),
        term_weights: store_table(&linear.terms, sections),
        clusters: classifier.clusters.iter().enumerate().map(cluster).collect(),
        score_weights: [score_weights.position, score_weights.terms, score_weights.prior],
        temperature: (base, per_log_term, max_terms),
        word_doubt: calibration.word_doubt,
        stands_alone: calibration.stands_alone,
        columns: sections.add(&Vec::from_iter(vectors.iter().map(|vector| &vector.columns[..])).concat()),
        values: sections.add(&Vec::from_iter(vectors.iter().map(|vector| &vector.values[..])).concat()),
        positions: sections.add(&positions.concat()),
    }
}

fn restore_classifier(stored: stored::Classifier, sections: &Sections) -> Option<Classifier> {
    let (mut columns, mut values) = (sections.get::<u32>(stored.columns)?, sections.get::<f32>(stored.values)?);
    let mut positions = sections.get::<f32>(stored.positions)?;
    let mut vector = |length: usize| {
        Some(SparseVector { columns: columns.split_off(..length)?.into(), values: values.split_off(..length)?.into() })
    };
    let mut clusters = Vec::new();
    for cluster in &stored.clusters {
        let mut sums = |sums: &stored::Sums| {
            Some(Sums {
                size: sums.size,
                terms: vector(sums.terms)?,
                position: positions.split_off(..sums.position)?.into(),
            })
        };
        let stats = ClusterStats {
            founding: sums(&cluster.founding)?,
            recent: sums(&cluster.recent)?,
            seeds: vector(cluster.seeds)?,
            exceptions: cluster.exceptions.iter().copied().collect(),
        };
        clusters.push(Cluster::new(cluster.owner, stats));
    }
    let (bias, trust) = stored.clusters.iter().map(|cluster| (cluster.bias, cluster.trust)).unzip();
    let (position, terms) =
        (restore_table(stored.position_weights, sections)?, restore_table(stored.term_weights, sections)?);
    let (linear, (base, per_log_term, max_terms)) = (Linear { position, terms, bias }, stored.temperature);
    let temperature = Temperature { base, per_log_term, max_terms };
    let ([position, terms, prior], origin) =
        (stored.score_weights, sections.get(stored.origin).filter(|origin| !origin.is_empty())?);
    let calibration =
        Calibration { temperature, word_doubt: stored.word_doubt, trust, stands_alone: stored.stands_alone };
    Some(Classifier::new(origin.into(), clusters, ScoreWeights { position, terms, prior }, linear, calibration))
}

fn store_topic(topic: Topic) -> stored::Topic {
    let Topic { id, name, has_given_name, size, terms, weights, examples, seeds, merged, subtopics } = topic;
    let examples = examples.into_iter().map(|Example { id, text }| stored::Example { id, text }).collect();
    let subtopics = subtopics.into_iter().map(store_topic).collect();
    stored::Topic { id, name, has_given_name, size, terms, weights, examples, seeds, merged, subtopics }
}

fn restore_topic(topic: stored::Topic) -> Topic {
    let stored::Topic { id, name, has_given_name, size, terms, weights, examples, seeds, merged, subtopics } = topic;
    let examples = examples.into_iter().map(|stored::Example { id, text }| Example { id, text }).collect();
    let subtopics = subtopics.into_iter().map(restore_topic).collect();
    Topic { id, name, has_given_name, size, terms, weights, examples, seeds, merged, subtopics }
}

fn store_summary(summary: Summary) -> stored::Summary {
    let Summary { documents, unmatched, languages, terms, terms_per_document, categories, counts, confidence } =
        summary;
    let languages = languages.into_iter().map(|(language, share)| (language.code().into(), share)).collect();
    let counts = counts.into_iter().map(|CountScore { topics, score }| stored::CountScore { topics, score }).collect();
    stored::Summary { documents, unmatched, languages, terms, terms_per_document, categories, counts, confidence }
}

fn restore_summary(summary: stored::Summary) -> Option<Summary> {
    let stored::Summary { documents, unmatched, languages, terms, terms_per_document, categories, counts, confidence } =
        summary;
    let languages =
        languages.into_iter().map(|(code, share)| Some((code.parse().ok()?, share))).collect::<Option<_>>()?;
    let counts = counts.into_iter().map(|stored::CountScore { topics, score }| CountScore { topics, score }).collect();
    Some(Summary { documents, unmatched, languages, terms, terms_per_document, categories, counts, confidence })
}
