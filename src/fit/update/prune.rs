//! Removes absent topics from a model, and the words that only they used.

use super::changes::{Trend, trend};
use crate::features::Featurizer;
use crate::fit::describe::Outline;
use crate::model::predict::{Classifier, Cluster, Predictor};
use crate::{Model, Topic};

/// The predictor and the topics of `new`, an update of `old`, without what is absent from its documents. None if nothing is,
/// or everything.
pub(super) fn prune(old: &Model, new: &Model) -> Option<(Predictor, Vec<Outline>)> {
    let is_absent = |topic: &Topic| {
        old.topic(topic.id).is_some_and(|before| {
            trend((before.size, old.summary.documents), (topic.size, new.summary.documents)) == Trend::Quiet
        })
    };
    let gone = Vec::from_iter(new.all_topics().filter(|topic| is_absent(topic)).map(|topic| Some(topic.id)));
    let mut topics = new.topics.clone();
    topics.retain(|topic| !is_absent(topic));
    topics.iter_mut().for_each(|topic| topic.subtopics.retain(|subtopic| !is_absent(subtopic)));
    if gone.is_empty() || topics.is_empty() {
        return None;
    }

    let Predictor { featurizer, classifier, subclassifiers, novelty, .. } = &new.predictor;
    let mut owners = new.predictor.owner_ids(&new.topics);
    let kept = Vec::from_iter((0..classifier.len()).filter(|&cluster| !gone.contains(&owners[cluster].0)));
    let mut is_used = vec![false; featurizer.vocabulary.len()];
    let clusters = kept.iter().flat_map(|&cluster| {
        subclassifiers[cluster].iter().flat_map(|below| &below.clusters).chain([&classifier.clusters[cluster]])
    });
    for stats in clusters.map(|cluster| &cluster.stats) {
        [&stats.founding.terms, &stats.recent.terms, &stats.seeds]
            .iter()
            .flat_map(|terms| &terms.columns)
            .for_each(|&term| is_used[term as usize] = true);
    }
    for pair in featurizer.vocabulary.pairs.values() {
        let is_needed = is_used[pair[2] as usize];
        pair.iter().for_each(|&term| is_used[term as usize] |= is_needed);
    }
    let (columns, mut next) = (Vec::from_iter((0..is_used.len()).filter(|&term| is_used[term])), 0..);
    let numbers = Vec::from_iter(is_used.iter().map(|&is_used| if is_used { next.next() } else { None }));
    let terms = Vec::from_iter(columns.iter().copied().map(Some));
    let select = |classifier: &Classifier, is_kept: &dyn Fn(usize) -> bool| {
        let entries = classifier.inherited().into_iter().enumerate().filter(|(index, _)| is_kept(*index));
        let entries = Vec::from_iter(entries.map(|(_, (cluster, trust, parent))| {
            (Cluster::new(cluster.owner, cluster.stats.renumbered(&numbers)), trust, parent)
        }));
        (!entries.is_empty()).then(|| classifier.rebuilt(entries, classifier.score_weights, &terms))
    };
    let below = kept.iter().map(|&cluster| {
        select(subclassifiers[cluster].as_ref()?, &|subcluster| !gone.contains(&owners[cluster].1[subcluster]))
    });
    let mut predictor = Predictor::new(
        Featurizer {
            vocabulary: featurizer.vocabulary.select(&columns),
            space: featurizer.space.with_terms(&terms),
            ..featurizer.clone()
        },
        select(classifier, &|cluster| kept.contains(&cluster))?,
        below.collect(),
        kept.iter().map(|&cluster| novelty[cluster].clone()).collect(),
        topics.len(),
    );
    owners.retain(|owner| !gone.contains(&owner.0));
    owners.iter_mut().for_each(|owner| owner.1.retain(|subtopic| !gone.contains(subtopic)));
    predictor.set_owner_ids(&owners, &topics);
    Some((predictor, topics.iter().map(Outline::of).collect()))
}
