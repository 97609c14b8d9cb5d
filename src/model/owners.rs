//! Keeps each cluster with its topic while topics are added, removed or put in another order.

use super::predict::Predictor;
use super::topic::Topic;

/// The id of a cluster's topic, and of each of its subclusters' subtopics.
pub(crate) type Owner = (Option<u32>, Vec<Option<u32>>);

impl Predictor {
    /// The owner of each cluster, given the `topics` that their places refer to.
    pub fn owner_ids(&self, topics: &[Topic]) -> Vec<Owner> {
        let clusters = self.classifier.clusters.iter().zip(&self.subclassifiers);
        let owners = clusters.map(|(cluster, below)| {
            let topic = cluster.owner.map(|place| &topics[place]);
            let subtopic = |place: Option<usize>| Some(topic?.subtopics[place?].id);
            let below = below.iter().flat_map(|below| &below.clusters);
            (topic.map(|topic| topic.id), below.map(|subcluster| subtopic(subcluster.owner)).collect())
        });
        owners.collect()
    }

    /// Makes the places refer to `topics`. An id that was merged leads to the topic that took it, and one that is gone to none.
    pub fn set_owner_ids(&mut self, owners: &[Owner], topics: &[Topic]) {
        let place = |id: Option<u32>, topics: &[Topic]| {
            topics.iter().position(|topic| id.is_some_and(|id| topic.id == id || topic.merged.contains(&id)))
        };
        for ((cluster, below), (topic, subtopics)) in
            self.classifier.clusters.iter_mut().zip(&mut self.subclassifiers).zip(owners)
        {
            cluster.owner = place(*topic, topics);
            for (subcluster, &subtopic) in below.iter_mut().flat_map(|below| &mut below.clusters).zip(subtopics) {
                subcluster.owner = cluster.owner.and_then(|topic| place(subtopic, &topics[topic].subtopics));
            }
            below.take_if(|below| below.clusters.iter().all(|subcluster| subcluster.owner.is_none()));
        }
        self.topics = topics.len();
    }
}
