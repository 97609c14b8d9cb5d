//! Finds topics among documents that already have terms and positions, and scores new ones against them.

mod calibration;
mod classifier;
pub(crate) mod count;
pub(crate) mod discover;
mod familiarity;
mod guide;
pub mod lab;
mod merge;
mod names;
mod novelty;
mod partition;
mod points;
mod refine;
mod seed;

pub(crate) use classifier::{Classifier, Scores};
pub use count::CountScore;
pub(crate) use count::choose_count;
pub(crate) use discover::{discover, fold_small, textbook};
pub(crate) use familiarity::{Evidence, Familiarity};
pub(crate) use guide::{Anchor, anchored, beside, continued};
pub(crate) use names::{Namer, TERMS, distinctive_terms, phrases};
pub(crate) use novelty::add_new_themes;
pub(crate) use partition::{Membership, Partition};
pub(crate) use points::{Blend, Points, recentre};

/// The source of every random choice.
pub(crate) type Random = rand_xoshiro::Xoshiro256Plus;

/// The examples shown for a topic.
pub(crate) const EXAMPLES: usize = 3;

/// A division of documents into clusters, and those of other searches, which show how stable it is.
pub(crate) struct Found {
    pub partition: Partition,
    pub rivals: Vec<Partition>,
}

impl Found {
    /// The classifier for these clusters.
    pub fn classifier(&self, points: &Points) -> Classifier {
        let estimate = refine::Estimate::of(points, &self.partition);
        Classifier::new(points, &estimate, calibration::Calibration::fit(points, &estimate, self))
    }
}
