//! The sparse matrix, its kernels and the SVD.
//!
//! All work is in `f32`, in chunks of a fixed size that are added in a fixed order, so the number of
//! threads changes no bit of a result.

pub(crate) mod dense;
mod floats;
pub(crate) mod kernels;
mod sparse;
mod sparse_vector;
mod svd;

pub(crate) use dense::Table;
pub(crate) use floats::Floats;
pub(crate) use sparse::Row;
pub use sparse::SparseMatrix;
pub(crate) use sparse_vector::SparseVector;
pub(crate) use svd::{Svd, principal_axes, truncated_svd};
