//! Fits the saved classifier to a teacher's soft answers, and calibrates it on documents that it has not seen.

use rayon::prelude::*;

use super::ridge::Ridge;
use crate::cluster::Points;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{argmax, softmax};
use crate::model::predict::{Calibration, Linear, Temperature};

// These were chosen for macro-F1 from 5, 20 and all labels a class.
/// The squared length of the position, beside term weights of length 1.
const POSITION_WEIGHT: f32 = 0.5;
/// The same where it holds a sentence vector.
const SENTENCE_POSITION_WEIGHT: f32 = 2.0;
const PENALTY: f32 = 1.0;
/// The factors of the scores that calibration tries: from the least, in equal ratios.
const LEAST_SCALE: f32 = 2.0;
const SCALE_RATIO: f32 = 1.12;
const SCALES: i32 = 28;
/// The trusts that it tries.
const TRUSTS: [f32; 10] = [1.0, 0.98, 0.95, 0.92, 0.88, 0.83, 0.77, 0.7, 0.6, 0.45];
/// With few held-out documents the scale stays near the usual one: a normal prior on its logarithm, with this deviation.
const USUAL_SCALE: f32 = 7.0;
const SCALE_DEVIATION: f32 = 0.4;
/// Likewise the trust stays near 1: an exponential prior on what it lacks, with this rate.
const TRUST_PRIOR: f32 = 10.0;
/// The chance that one word misleads; less than in a free fit, since labels say what a word stands for.
const WORD_DOUBT: f32 = 0.2;

/// Ridge regression of `targets` on the position and the terms of `examples`, each a row and its sample weight.
pub(super) fn fit(points: &Points, examples: &[(usize, f32)], targets: &Dense, classes: usize) -> Linear {
    let position_weight = if points.has_sentences { SENTENCE_POSITION_WEIGHT } else { POSITION_WEIGHT };
    Ridge { sparse: &points.terms, positions: &points.positions, position_weight, penalty: PENALTY, classes }
        .fit(examples, targets, None)
}

/// A document that a student was fitted without.
pub(super) struct HeldOut {
    scores: Vec<f32>,
    terms: usize,
    /// The probability that the student's answer is right, if that is known.
    pub correct: Option<f32>,
}

impl HeldOut {
    /// `truth` gives the probability that a class is right.
    pub fn new(student: &Linear, points: &Points, row: usize, truth: impl Fn(usize) -> Option<f32>) -> Self {
        let (mut scores, terms) = (Vec::new(), points.terms.row(row));
        student.score(terms, points.positions.row(row), &mut scores, &mut Vec::new());
        Self { correct: truth(argmax(&scores)), scores, terms: terms.columns.len() }
    }

    /// The probability of its best class, with the scores multiplied by `scale`.
    fn probability(&self, scale: f32) -> f32 {
        let mut scores = self.scores.clone();
        softmax(&mut scores, scale);
        scores[argmax(&scores)]
    }
}

/// Scales `student` and gives its calibration, so that confidence has the least log loss on `held_out` (temperature scaling;
/// Guo and others 2017). Also gives their mean confidence.
pub(super) fn calibrate(student: &mut Linear, held_out: &[HeldOut]) -> (Calibration, f32) {
    let known = Vec::from_iter(held_out.iter().filter_map(|document| Some((document, document.correct?))));
    // However many were right, the next may be wrong.
    let most = super::calibrate::succession(known.len() as f32);
    let with_trust = |trust: f32, classes: usize| Calibration {
        temperature: Temperature::CONSTANT,
        word_doubt: WORD_DOUBT,
        trust: vec![trust.min(most); classes],
        stands_alone: false,
    };
    let losses = |step: i32| {
        let scale = LEAST_SCALE * SCALE_RATIO.powi(step);
        let probabilities = Vec::from_iter(known.iter().map(|(document, _)| document.probability(scale)));
        let prior = ((scale / USUAL_SCALE).ln() / SCALE_DEVIATION).powi(2) / 2.0;
        TRUSTS.map(|trust| {
            let calibration = with_trust(trust, student.len());
            let loss = |(&(document, correct), &probability): (&(&HeldOut, f32), &f32)| {
                let confidence = calibration.spread(0, document.terms)(probability).min(1.0 - f32::EPSILON);
                -correct * confidence.ln() - (1.0 - correct) * (1.0 - confidence).ln()
            };
            (
                prior + TRUST_PRIOR * (1.0 - trust) + known.iter().zip(&probabilities).map(loss).sum::<f32>(),
                scale,
                trust,
            )
        })
    };
    let tried: Vec<_> = (0..SCALES).into_par_iter().flat_map_iter(losses).collect();
    let (_, scale, trust) = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, USUAL_SCALE, most));
    let calibration = with_trust(trust, student.len());
    let confidence =
        held_out.iter().map(|document| calibration.spread(0, document.terms)(document.probability(scale))).sum::<f32>();
    student.scale(scale * Temperature::CONSTANT.base);
    (calibration, confidence / held_out.len().max(1) as f32)
}
