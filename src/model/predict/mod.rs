//! Everything that decides a text's topic. It knows topics only by their places; names and ids are the model's.

mod calibration;
mod classifier;
mod linear;
mod novelty;
mod predictor;
mod scratch;
mod statistics;

pub(crate) use calibration::{Calibration, Temperature};
pub(crate) use classifier::{Classifier, Cluster};
pub(crate) use linear::Linear;
pub(crate) use novelty::{Evidence, NoveltyDetector};
pub(crate) use predictor::{Prediction, Predictor};
pub(crate) use scratch::Scratch;
pub(crate) use statistics::{ClusterStats, seed_evidence};
