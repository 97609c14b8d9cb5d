//! Turns scores into the probability that a topic is right.
//!
//! Three things can be wrong. The text may lie between topics, which a softmax of its scores shows. It may have too few
//! words to tell. And the topic itself may be an accident of the fit.

use crate::linalg::kernels::{argmax, ln, softmax};

/// The temperature of the softmax, for a text with n terms: `base + per_log_term · ln min(n, max_terms)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Temperature {
    pub base: f32,
    pub per_log_term: f32,
    pub max_terms: usize,
}

impl Temperature {
    /// A mixture counts the terms as independent witnesses, which they are less and less as a text grows. Chosen for
    /// the least calibration error with the number of topics given.
    pub const OF_MIXTURE: Self = Self { base: 1.3, per_log_term: 0.6, max_terms: 30 };

    /// For scores that were scaled by cross-validation. It is a mixture's for a text of usual length, so that the two
    /// kinds of score can compete after an update.
    pub const CONSTANT: Self = Self { base: 3.0, per_log_term: 0.0, max_terms: 1 };

    /// Replaces the scores of a text with this many `terms` by their softmax.
    pub fn softmax(self, scores: &mut [f32], terms: usize) {
        let temperature = self.base + self.per_log_term * ln(terms.min(self.max_terms).max(1) as f32);
        softmax(scores, temperature.recip());
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    pub temperature: Temperature,
    /// The chance that one word misleads. That all n words of a text do is this to the power n.
    pub word_doubt: f32,
    /// For each cluster, the probability that it is a real topic and not an accident.
    pub trust: Vec<f32>,
    /// For subtopics: whether their topic is merely a heading over them, so that they may be real even if it is not.
    pub stands_alone: bool,
}

impl Calibration {
    /// Texts with one known word are right about this much less often than a mixture's scores say.
    const WORD_DOUBT: f32 = 0.35;

    /// For the scores of a mixture.
    pub fn of_mixture(trust: Vec<f32>) -> Self {
        Self { temperature: Temperature::OF_MIXTURE, word_doubt: Self::WORD_DOUBT, trust, stands_alone: false }
    }

    /// Replaces the `scores` of a text with this many `terms` by probabilities.
    pub fn apply(&self, scores: &mut [f32], terms: usize) {
        self.temperature.softmax(scores, terms);
        let spread = self.spread(argmax(scores), terms);
        scores.iter_mut().for_each(|probability| *probability = spread(*probability));
    }

    /// Spreads the doubt about the `best` cluster evenly over all, which keeps their order.
    pub fn spread(&self, best: usize, terms: usize) -> impl Fn(f32) -> f32 {
        let (trust, floor) = self.trust_and_floor(best, terms);
        move |probability| trust * probability + floor
    }

    /// The `probability` of the `best` cluster as it was before its doubt was [`spread`](Self::spread).
    pub fn without_doubt(&self, probability: f32, best: usize, terms: usize) -> f32 {
        let (trust, floor) = self.trust_and_floor(best, terms);
        ((probability - floor) / trust).clamp(0.0, 1.0)
    }

    fn trust_and_floor(&self, best: usize, terms: usize) -> (f32, f32) {
        // Beyond this many words the power is below what a confidence shows.
        const MANY: usize = 16;
        let doubt = if terms < MANY { self.word_doubt.powi(terms.max(1) as i32) } else { 0.0 };
        let trust = self.trust[best] * (1.0 - doubt);
        (trust, (1.0 - trust) / self.trust.len().max(2) as f32)
    }
}
