//! Latent semantic analysis: the latent space and its dimension.
//!
//! A [`Model`](crate::Model) finds one when it is fitted. [`Lsa`] offers that step on its own,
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

mod dims;
mod extend;
mod space;

pub use crate::linalg::SparseMatrix;
pub use crate::vectorize::Weighting;
pub(crate) use dims::Purpose;
pub use dims::{Dims, paper_dims};
pub use space::{Axis, Centering, LatentSpace, Lsa};
