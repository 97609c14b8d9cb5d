//! Chooses the [`Encoder`] of a new model, and restores that of a saved one.

use std::sync::Arc;

use super::encoder::{EmbedderId, Encoder, Supplied};
#[cfg(feature = "embedder")]
use super::pretrained::Pretrained;
use crate::{AsText, Error, Progress, Result};

/// The encoder of a new model, if it has one: the `embedder`, or else the vectors that `texts` carry.
#[cfg_attr(not(feature = "embedder"), expect(unused_variables, reason = "only a download reports progress"))]
pub(crate) fn encoder_for(
    embedder: Option<&str>,
    texts: &[impl AsText],
    progress: &dyn Progress,
) -> Result<Option<Arc<dyn Encoder>>> {
    match (embedder, texts.iter().find_map(AsText::vector)) {
        (Some(_), Some(_)) => Err(Error::Vectors("both an embedder and vectors were given; use one".into())),
        #[cfg(feature = "embedder")]
        (Some(name), None) => Ok(Some(Arc::new(Pretrained::load(name, progress)?))),
        #[cfg(not(feature = "embedder"))]
        (Some(name), None) => Err(without_feature::error(name)),
        (None, Some(vector)) => Ok(Some(Arc::new(Supplied { dims: vector.len() }))),
        (None, None) => Ok(None),
    }
}

/// The encoder of a saved model. Nothing is loaded yet.
pub(crate) fn open_encoder(embedder: Option<EmbedderId>, dims: usize) -> Arc<dyn Encoder> {
    match embedder {
        #[cfg(feature = "embedder")]
        Some(id) => Arc::new(Pretrained::of_model(id, dims)),
        #[cfg(not(feature = "embedder"))]
        Some(id) => Arc::new(without_feature::Unavailable { id, dims }),
        None => Arc::new(Supplied { dims }),
    }
}

/// Without the feature, a model with an embedder can be listed and edited, but can't read text.
#[cfg(not(feature = "embedder"))]
mod without_feature {
    use super::{EmbedderId, Encoder, Error, Progress, Result};

    pub fn error(name: &str) -> Error {
        Error::Vectors(format!("this build can't run the embedder {name}; build it with the `embedder` feature"))
    }

    pub struct Unavailable {
        pub id: EmbedderId,
        pub dims: usize,
    }

    impl Encoder for Unavailable {
        fn dims(&self) -> usize {
            self.dims
        }

        fn embedder(&self) -> Option<&EmbedderId> {
            Some(&self.id)
        }

        fn embed(&self, _: &[&str], _: &[usize], _: &mut crate::linalg::dense::Dense, _: &dyn Progress) -> Result<()> {
            Err(error(&self.id.name))
        }

        fn load(&self, _: Option<&str>, _: &dyn Progress) -> Result<()> {
            Err(error(&self.id.name))
        }
    }
}
