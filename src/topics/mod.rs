//! Finds topics among documents that already have terms and positions, and scores new ones against them.

mod calibration;
mod classifier;
mod count;
mod discover;
mod guide;
mod merge;
mod names;
mod novelty;
mod partition;
mod phrases;
mod points;
mod refine;
mod search;
mod seed;

pub(crate) use classifier::{Classifier, Scores};
pub use count::CountScore;
pub(crate) use discover::Quest;
pub(crate) use guide::{Anchor, anchored, beside, continued};
pub(crate) use names::{Namer, TERMS, distinctive_terms};
pub(crate) use novelty::add_new_themes;
pub(crate) use partition::{Membership, Partition};
pub(crate) use phrases::phrases;
pub(crate) use points::{Blend, Points, recentre};
pub(crate) use search::fold_small;

/// The source of every random choice.
pub(crate) type Random = rand_xoshiro::Xoshiro256Plus;

/// The examples shown for a topic.
pub(crate) const EXAMPLES: usize = 3;

/// A division of documents into clusters, and those of other searches, which show how stable it is.
pub(crate) struct Found {
    pub partition: Partition,
    rivals: Vec<calibration::Rival>,
}

impl Found {
    /// The classifier for these clusters.
    pub fn classifier(&self, points: &Points) -> Classifier {
        let mut estimate = refine::Estimate::of(points, &self.partition);
        let calibration = calibration::Calibration::fit(points, &mut estimate, &self.partition, &self.rivals);
        Classifier::new(points, &estimate, calibration)
    }

    /// Each document's cosine to the centre that its cluster would have without it.
    pub fn left_out_cosines(&self, points: &Points) -> Vec<f32> {
        refine::Estimate::of(points, &self.partition).own.iter().map(|own| own[0].cosine).collect()
    }
}
