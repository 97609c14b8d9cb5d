//! linfa's traits, on one-dimensional arrays of texts.

use linfa::DatasetBase;
use linfa::traits::{Fit, PredictInplace, Transformer};
use ndarray::{Array1, Array2, ArrayBase, Data, Ix1};

use crate::{AsText, ClassifyOptions, Corpus, Error, Model, Result, ValidParams};

/// The targets are never read.
///
/// ```
/// use linfa::prelude::*;
///
/// let texts = ndarray::array!["green tea leaves", "black tea leaves", "bicycle chain oil", "bicycle chain links"];
/// let model = latenta::Model::params().topics(2).check()?.fit(&DatasetBase::from(texts.clone()))?;
/// let topics = model.predict(&texts)?;
/// assert!(topics[0] == topics[1] && topics[1] != topics[2]);
/// # Ok::<(), latenta::Error>(())
/// ```
impl<D: Data<Elem: AsText>, T> Fit<ArrayBase<D, Ix1>, T, Error> for ValidParams {
    type Object = Model;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix1>, T>) -> Result<Model> {
        Ok(self.train(&Corpus::from_texts(&dataset.records)?, &())?.model)
    }
}

/// Predicts topic ids. It fails where a model's embedder can't be loaded, or a text lacks the vector that the model needs.
impl<D: Data<Elem: AsText>> PredictInplace<ArrayBase<D, Ix1>, Result<Array1<Option<u32>>>> for Model {
    fn predict_inplace(&self, texts: &ArrayBase<D, Ix1>, ids: &mut Result<Array1<Option<u32>>>) {
        let answers = self.classify_batch(&Vec::from_iter(texts), &ClassifyOptions::default());
        *ids = answers.map(|answers| answers.iter().map(|answer| answer.topic_id).collect());
    }

    fn default_target(&self, texts: &ArrayBase<D, Ix1>) -> Result<Array1<Option<u32>>> {
        Ok(Array1::default(texts.len()))
    }
}

impl<D: Data<Elem: AsText>> Transformer<&ArrayBase<D, Ix1>, Result<Array2<f32>>> for Model {
    fn transform(&self, texts: &ArrayBase<D, Ix1>) -> Result<Array2<f32>> {
        self.vectors(&Vec::from_iter(texts))
    }
}
