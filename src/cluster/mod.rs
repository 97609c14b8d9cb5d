//! Clusters documents that already have term weights and positions.
//!
//! The method is leave-one-out EM on a mixture (`em`), seeded by k-means (`kmeans`) with too many clusters, which are
//! merged down (`merge`, `search`). `count` chooses their number, and resampling measures their `stability`.

mod count;
mod em;
mod kmeans;
mod merge;
mod params;
mod partition;
mod points;
mod search;
mod stability;
mod strays;
mod sums;
#[cfg(test)]
mod tests;

pub use count::CountScore;
pub(crate) use em::{Guide, Mixture};
pub(crate) use kmeans::{k_means, nearest};
pub(crate) use params::{ClusterParams, Clustering, Effort, Method};
pub(crate) use partition::{Membership, Partition};
pub(crate) use points::{Points, ScoreWeights, smoothing};
pub(crate) use search::{fold_small, quick_search};
pub(crate) use stability::{Resample, stability};
pub(crate) use strays::strays;
pub(crate) use sums::Sums;
