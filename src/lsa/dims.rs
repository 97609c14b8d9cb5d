//! How many dimensions the latent space gets.

use crate::spelled::spelled;

/// Further axes are mostly noise, which misleads a free search more than one that categories or labels hold in place.
/// `docs/paper.md` has the measurements.
const MAX_FREE_DIMS: usize = 100;
const MAX_STEERED_DIMS: usize = 200;
/// Near full rank nothing is smoothed, so that "rocket" would stay unrelated to "orbit". Hence this many documents an axis.
const DOCUMENTS_PER_AXIS: usize = 3;

/// The rule for the dimension. Whatever it gives is cut to the rank of the matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dims {
    /// [`paper_dims`], up to the point where more stops helping: 100, or up to 200 with categories or many topics.
    #[default]
    Auto,
    /// [`paper_dims`], with no cap.
    Paper,
    /// The singular values above the widest gap.
    Elbow,
    /// This many.
    Fixed(usize),
}

spelled!(Dims as "dims" { "auto" => Auto, "paper" => Paper, "elbow" => Elbow } or Fixed);

/// The estimate of Fernandes, Artífice and Fonseca (KDIR 2011) for `documents` texts: n^(1 / (1 + log10(n) / 10)).
///
/// ```
/// assert_eq!(latenta::lsa::paper_dims(640), 155);
/// ```
pub fn paper_dims(documents: usize) -> usize {
    let n = documents.max(1) as f64;
    n.powf(1.0 / (1.0 + n.log10() / 10.0)).round() as usize
}

/// What the space is for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Purpose {
    /// The number of topics, or 0 while it is unknown.
    pub topics: usize,
    /// Whether categories or labels hold the topics in place.
    pub is_steered: bool,
}

impl Dims {
    /// How many singular values to compute.
    pub(super) fn to_compute(self, documents: usize, Purpose { topics, is_steered }: Purpose) -> usize {
        let cap = if is_steered { MAX_STEERED_DIMS } else { MAX_FREE_DIMS };
        match self {
            Self::Auto => paper_dims(documents)
                .min((documents / DOCUMENTS_PER_AXIS).max(topics).max(2))
                .min((topics + topics / 3).clamp(cap, MAX_STEERED_DIMS)),
            Self::Paper => paper_dims(documents),
            Self::Elbow => cap,
            Self::Fixed(dims) => dims,
        }
    }

    /// How many of the computed `values` to keep.
    pub(super) fn to_keep(self, values: &[f32]) -> usize {
        if self != Self::Elbow {
            return values.len();
        }
        // The first gap only sets apart what all documents share, and one axis leaves no angles to compare.
        let gap = |keep: &usize| values[keep - 1] - values[*keep];
        (2..values.len()).rev().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(values.len())
    }
}
