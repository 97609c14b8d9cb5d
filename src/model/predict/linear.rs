//! Scores that are linear in a text's position and term weights, so that one pass over the text gives them all.

use rayon::prelude::*;

use super::statistics::ClusterStats;
use crate::cluster::{ScoreWeights, smoothing};
use crate::linalg::dense::{CHUNK, Dense, multiply, view};
use crate::linalg::kernels::{add_scaled, dense_times, dot, ln, ln_each, normalize, padded, sparse_times};
use crate::linalg::{Row, SparseMatrix, Table};

/// Keeps the logarithm finite for a term that no document has.
const TINY: f32 = 1e-3;
/// Positions are seen from the corpus's mean, so those of a cluster that is the whole corpus cancel out, and its centre is
/// noise. The centre counts in full once their mean has this length, as that of any real topic has.
const LEAST_MEAN_LENGTH: f32 = 0.1;

/// A text with position z and unit term weights x scores z · `position` + x · `terms` + `bias`, with a padded column for
/// each cluster.
#[derive(Clone)]
pub(crate) struct Linear {
    pub position: Table,
    pub terms: Table,
    pub bias: Vec<f32>,
}

impl Linear {
    pub fn zeros(clusters: usize, terms: usize, width: usize) -> Self {
        let table = |rows| Dense::zeros(rows, padded(clusters)).into();
        Self { position: table(width), terms: table(terms), bias: vec![0.0; clusters] }
    }

    /// The scores of a mixture of `clusters`, as EM gives them, plus those of their seeds. A term's weight is taken relative
    /// to the corpus, which changes no probability and makes it positive where the term speaks for a cluster.
    pub fn of_mixture(clusters: &[&ClusterStats], weights: ScoreWeights, terms: usize, width: usize) -> Self {
        let sums = Vec::from_iter(clusters.iter().map(|cluster| cluster.sums()));
        let mut corpus = vec![0.0; terms];
        sums.iter().flat_map(|sums| sums.terms.row().iter()).for_each(|(term, sum)| corpus[term] += sum);
        let (smoothing, total) = (smoothing(&corpus), corpus.iter().sum::<f32>());
        let (total_smoothing, documents) =
            (smoothing.iter().sum::<f32>(), sums.iter().map(|sums| sums.size).sum::<f32>());
        let offsets = Vec::from_iter(sums.iter().map(|sums| ln(sums.terms.sum() + total_smoothing)));
        let in_corpus = |term: usize| match corpus[term] {
            // Of a term that no document has, the documents say nothing.
            0.0 => ln(smoothing[term] / (total / clusters.len() as f32 + total_smoothing)),
            sum => ln((sum + TINY) / (total + TINY)),
        };

        let mut linear = Self::zeros(clusters.len(), terms, width);
        let (stride, table) = (linear.terms.width, linear.terms.values_mut());
        const BLOCK: usize = 1024;
        table.par_chunks_mut(BLOCK * stride).enumerate().for_each(|(block, rows)| {
            let span = block * BLOCK..block * BLOCK + rows.len() / stride;
            rows.chunks_exact_mut(stride).zip(&smoothing[span.clone()]).for_each(|(row, &prior)| row.fill(prior));
            for (cluster, sums) in sums.iter().enumerate() {
                let first = sums.terms.columns.partition_point(|&term| (term as usize) < span.start);
                for (term, sum) in sums.terms.row().iter().skip(first).take_while(|(term, _)| *term < span.end) {
                    rows[(term - span.start) * stride + cluster] += sum;
                }
            }
            ln_each(rows);
            for (row, term) in rows.chunks_exact_mut(stride).zip(span) {
                let (row, padding) = row.split_at_mut(offsets.len());
                let base = in_corpus(term);
                row.iter_mut()
                    .zip(&offsets)
                    .for_each(|(value, offset)| *value = weights.terms * (*value - offset - base));
                padding.fill(0.0);
            }
        });
        for (cluster, sums) in sums.iter().enumerate() {
            let mut centre = sums.position.clone();
            let clarity = (normalize(&mut centre) / (LEAST_MEAN_LENGTH * sums.size).max(f32::MIN_POSITIVE)).min(1.0);
            linear.add_position(cluster, clarity * weights.position, &centre);
            linear.add_terms(cluster, 1.0, clusters[cluster].seeds.row());
            linear.bias[cluster] = weights.prior * ln((sums.size + 1.0) / (documents + clusters.len() as f32));
        }
        linear
    }

    pub fn len(&self) -> usize {
        self.bias.len()
    }

    /// Sets `scores`, one for each cluster. `spare` is a buffer.
    #[inline]
    pub fn score(&self, row: Row, position: &[f32], scores: &mut Vec<f32>, spare: &mut Vec<f32>) {
        scores.resize(self.terms.width, 0.0);
        spare.resize(self.terms.width, 0.0);
        dense_times(position, &self.position.values, scores);
        sparse_times(row, &self.terms.values, spare);
        // Training rows have unit length under every weighting.
        let scale = dot(row.values, row.values).sqrt().max(f32::MIN_POSITIVE).recip();
        scores.truncate(self.len());
        scores
            .iter_mut()
            .zip(&*spare)
            .zip(&self.bias)
            .for_each(|((score, terms), bias)| *score += scale * terms + bias);
    }

    /// A padded row of scores for each row of `sparse`, as it is, and of `positions`.
    pub fn score_all(&self, sparse: &SparseMatrix, positions: &Dense) -> Dense {
        let mut scores = Dense::zeros(sparse.len(), self.terms.width);
        scores.values.par_chunks_mut(CHUNK * self.terms.width).enumerate().for_each(|(chunk, out)| {
            let own =
                &positions.values[chunk * CHUNK * positions.width..][..out.len() / self.terms.width * positions.width];
            multiply(view(own, positions.width), self.position.view(), out);
            let mut spare = vec![0.0; self.terms.width];
            for (row, out) in (chunk * CHUNK..).zip(out.chunks_exact_mut(self.terms.width)) {
                sparse_times(sparse.row(row), &self.terms.values, &mut spare);
                add_scaled(out, 1.0, &spare);
                add_scaled(&mut out[..self.len()], 1.0, &self.bias);
            }
        });
        scores
    }

    /// Adds `factor` times `direction` to a cluster's weights for the position.
    pub fn add_position(&mut self, cluster: usize, factor: f32, direction: &[f32]) {
        let stride = self.position.width;
        let column = self.position.values_mut().iter_mut().skip(cluster).step_by(stride);
        column.zip(direction).for_each(|(weight, value)| *weight += factor * value);
    }

    /// Adds `factor` times `row` to a cluster's weights for the terms.
    pub fn add_terms(&mut self, cluster: usize, factor: f32, row: Row) {
        let (stride, table) = (self.terms.width, self.terms.values_mut());
        row.iter().for_each(|(term, value)| table[term * stride + cluster] += factor * value);
    }

    /// Adds `factor` times `other`, which has the same shape.
    pub fn add(&mut self, factor: f32, other: &Self) {
        add_scaled(self.position.values_mut(), factor, &other.position.values);
        add_scaled(self.terms.values_mut(), factor, &other.terms.values);
        add_scaled(&mut self.bias, factor, &other.bias);
    }

    pub fn scale(&mut self, factor: f32) {
        let all = self.position.values_mut().iter_mut().chain(self.terms.values_mut()).chain(&mut self.bias);
        all.for_each(|weight| *weight *= factor);
    }

    /// Adds the columns of `other`, less their mean, which changes no probability among them. `clusters` and `terms` give
    /// the column and row there for each one here, if it has one.
    pub fn add_centred(&mut self, other: &Self, clusters: &[Option<usize>], terms: &[Option<usize>]) {
        let add = |out: &mut [f32], row: &[f32]| {
            let mean = row[..other.len()].iter().sum::<f32>() / other.len() as f32;
            out.iter_mut()
                .zip(clusters)
                .for_each(|(out, cluster)| *out += cluster.map_or(0.0, |cluster| row[cluster] - mean));
        };
        let stride = self.terms.width;
        self.position
            .values_mut()
            .chunks_exact_mut(stride)
            .zip(other.position.rows())
            .for_each(|(out, row)| add(out, row));
        for (out, term) in self.terms.values_mut().chunks_exact_mut(stride).zip(terms) {
            term.iter().for_each(|&term| add(out, other.terms.row(term)));
        }
        add(&mut self.bias, &other.bias);
    }

    pub fn has_shape(&self, clusters: usize, terms: usize, width: usize) -> bool {
        self.len() == clusters
            && self.position.has_shape(width, padded(clusters))
            && self.terms.has_shape(terms, padded(clusters))
    }
}
