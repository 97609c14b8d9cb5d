//! linfa's traits, on one-dimensional arrays of texts.

use linfa::DatasetBase;
use linfa::traits::{Fit, PredictInplace, Transformer};
use ndarray::{Array1, Array2, ArrayBase, Data, Ix1};

use super::{ClassifyOptions, Corpus, Model, ValidParams};
use crate::{AsText, Error, Result};

/// The targets are never read.
///
/// ```
/// use linfa::prelude::*;
///
/// let texts = ndarray::array!["green tea leaves", "black tea leaves", "bicycle chain oil", "bicycle chain links"];
/// let model = latenta::Model::params().topics(2).check()?.fit(&DatasetBase::from(texts.clone()))?;
/// let topics = model.predict(&texts);
/// assert!(topics[0] == topics[1] && topics[1] != topics[2]);
/// # Ok::<(), latenta::Error>(())
/// ```
impl<D: Data<Elem: AsText>, T> Fit<ArrayBase<D, Ix1>, T, Error> for ValidParams {
    type Object = Model;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix1>, T>) -> Result<Model> {
        Ok(self.train(&Corpus::from_texts(&dataset.records)?, &())?.model)
    }
}

/// Predicts topic ids. The trait has no room for errors, so a model whose embedder is missing gives no topics;
/// [`Model::load_embedder`] tells beforehand.
impl<D: Data<Elem: AsText>> PredictInplace<ArrayBase<D, Ix1>, Array1<Option<u32>>> for Model {
    fn predict_inplace(&self, texts: &ArrayBase<D, Ix1>, ids: &mut Array1<Option<u32>>) {
        *ids = match self.classify_batch(&Vec::from_iter(texts), &ClassifyOptions::default()) {
            Ok(answers) => answers.iter().map(|answer| answer.topic_id).collect(),
            Err(_) => self.default_target(texts),
        };
    }

    fn default_target(&self, texts: &ArrayBase<D, Ix1>) -> Array1<Option<u32>> {
        Array1::default(texts.len())
    }
}

impl<D: Data<Elem: AsText>> Transformer<&ArrayBase<D, Ix1>, Result<Array2<f32>>> for Model {
    fn transform(&self, texts: &ArrayBase<D, Ix1>) -> Result<Array2<f32>> {
        self.vectors(&Vec::from_iter(texts))
    }
}
