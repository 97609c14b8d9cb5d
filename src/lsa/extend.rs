//! Grows a latent space with the documents of an update, without moving what it holds.
//!
//! The axes of the first fit never change, so everything that was learned in them stays valid. Later axes span what
//! later documents add: the part of their own LSA that is orthogonal to the first axes, merged with the earlier later
//! axes as in an incremental SVD (Brand 2002).

use super::space::LatentSpace;
use crate::linalg::dense::{Dense, multiply};
use crate::linalg::kernels::{add_scaled, dense_times, padded};
use crate::linalg::principal_axes;

/// The most later axes: as many again as a fit usually has.
const MAX_LATER_DIMS: usize = 100;

impl LatentSpace {
    /// With a row for each of `terms`: the row that it had, or zeros for a new term.
    pub(crate) fn with_terms(&self, terms: &[Option<usize>]) -> Self {
        let scale = |scale: &Vec<f32>| terms.iter().map(|term| term.map_or(1.0, |term| scale[term])).collect();
        Self {
            axes: self.axes.with_rows(terms).into(),
            later_axes: self.later_axes.as_ref().map(|axes| axes.with_rows(terms).into()),
            scale: self.scale.as_ref().map(scale),
            ..self.clone()
        }
    }

    /// Takes in `other`, the uncentred LSA of documents with the same terms, of which the `share` is new to this space.
    pub(crate) fn extend(&mut self, other: &Self, share: f32) {
        let (terms, width, theirs) = (self.axes.len(), self.axes.width, other.axes.width);
        let first = self.unscaled_axes();
        let mut overlap = Dense::zeros(width, theirs);
        multiply(first.view().transpose(), other.axes.view(), &mut overlap.values);
        let ours = self.later_axes.as_ref().map_or(0, |axes| axes.width);
        let weighted = |out: &mut [f32], values: &[f32], factor: f32| {
            out.iter_mut().zip(values).for_each(|(out, value)| *out *= factor * value);
        };
        let mut joined = Dense::zeros(terms, ours + theirs);
        joined.for_each_row(&|term, out| {
            let (old, new) = out.split_at_mut(ours);
            if let Some(axes) = &self.later_axes {
                old.copy_from_slice(axes.row(term));
                weighted(old, &self.later_values, 1.0);
            }
            dense_times(first.row(term), &overlap.values, new);
            add_scaled(new, -1.0, other.axes.row(term));
            weighted(new, other.singular_values(), share.sqrt());
        });
        // A direction weaker than every first axis is one that a fresh fit would leave out too.
        let weakest = self.values[..self.first_dims].last().copied().unwrap_or(0.0);
        let found = principal_axes(joined, |values| {
            values.iter().take(MAX_LATER_DIMS).take_while(|&&value| value > f64::from(weakest)).count()
        });
        self.later_axes = (!found.values.is_empty()).then(|| found.axes.into());
        self.later_values = found.values;
        self.documents += (share * other.documents as f32) as usize;
        self.energy += f64::from(share) * other.energy;
    }

    /// The first axes without the columns' factors, so that they are orthonormal.
    fn unscaled_axes(&self) -> Dense {
        let mut axes = Dense::zeros(self.axes.len(), padded(self.first_dims));
        axes.for_each_row(&|term, out| add_scaled(out, self.unscaling(term), self.axes.row(term)));
        axes
    }
}
