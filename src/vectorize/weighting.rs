//! Term counts to weights.

use crate::linalg::kernels::{ln, normalize};
use crate::spelled::spelled;

/// What a cell of the document-term matrix holds, for a term that occurs `tf` times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Weighting {
    /// 1.
    Binary,
    /// tf.
    Count,
    /// ln(1 + tf).
    Log,
    /// (1 + ln tf) · idf, with each row then scaled to unit length.
    #[default]
    TfIdf,
}

spelled!(Weighting as "weighting" { "binary" => Binary, "count" => Count, "log" => Log, "tfidf" => TfIdf });

/// Rare terms weigh more (Spärck Jones 1972). Smoothed as if one more document held every term.
pub(super) fn idf(document_frequency: u32, documents: usize) -> f32 {
    (((1 + documents) as f64 / f64::from(1 + document_frequency)).ln() + 1.0) as f32
}

impl Weighting {
    /// Turns the `counts` of the terms in `columns` into weights. Quoted words count as fractions.
    pub(super) fn apply(self, columns: &[u32], counts: &mut [f32], idf: &[f32]) {
        match self {
            Self::Binary => counts.fill(1.0),
            Self::Count => {}
            Self::Log => counts.iter_mut().for_each(|count| *count = count.ln_1p()),
            Self::TfIdf => {
                counts.iter_mut().for_each(|count| *count = if *count > 1.0 { 1.0 + ln(*count) } else { *count });
                counts.iter_mut().zip(columns).for_each(|(weight, &column)| *weight *= idf[column as usize]);
                normalize(counts);
            }
        }
    }
}
