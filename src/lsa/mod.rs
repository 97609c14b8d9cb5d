//! Texts to vectors: the vocabulary, the weights, the dimension and the latent space.
//!
//! A [`Model`](crate::Model) does all of this when it is fitted. [`Lsa`] offers the last step on its own,
//! for any matrix:
//!
//! ```
//! use latenta::lsa::{Dims, Lsa, SparseMatrix};
//! use linfa::traits::Transformer;
//!
//! let counts = ndarray::array![[2.0, 1.0, 0.0], [1.0, 2.0, 0.0], [0.0, 0.0, 1.0]];
//! let matrix = SparseMatrix::from_dense(counts.view())?;
//! let space = Lsa::new().dims(Dims::Fixed(2)).fit(&matrix)?;
//! assert!((space.singular_values()[0] - 3.0).abs() < 1e-5);
//! assert_eq!(space.transform(&matrix)?.dim(), (3, 2));
//! # Ok::<(), latenta::Error>(())
//! ```

mod counter;
mod dims;
mod distinct;
mod duplicates;
mod footers;
mod lexicon;
mod quotes;
mod selection;
mod space;
mod terms;
mod vocabulary;
mod weighting;

pub use crate::linalg::SparseMatrix;
pub(crate) use dims::Purpose;
pub use dims::{Dims, paper_dims};
pub(crate) use selection::{Learned, VocabularyParams};
pub use space::{Axis, Centering, LatentSpace, Lsa};
pub(crate) use vocabulary::{Reader, Vocabulary};
pub use weighting::Weighting;
