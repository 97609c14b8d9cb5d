//! A text's features: its term weights, and its position in the latent space and among sentence vectors.

mod encoder;
mod featurizer;
#[cfg(feature = "embedder")]
mod pretrained;
mod source;

pub(crate) use encoder::{Cached, EmbedderId, Encoder};
pub(crate) use featurizer::{Featurizer, Sentences};
pub(crate) use source::{encoder_for, open_encoder};
