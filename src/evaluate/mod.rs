//! Labels and a model's answers in, accuracy, F1 and the other figures of quality out.
//!
//! An [`Evaluator`] counts documents one at a time; its [`Evaluation`] pairs topics with labels and scores them.
//!
//! ```
//! use latenta::evaluate::Evaluator;
//!
//! let mut evaluator = Evaluator::default();
//! evaluator.add("sport", Some("goal, cup"), Some("goal, cup"), 0.9);
//! evaluator.add("business", None, Some("bank, shares"), 0.4);
//! let evaluation = evaluator.finish(["goal, cup", "bank, shares"])?;
//! assert_eq!(evaluation.scores.accuracy, 0.5);
//! assert_eq!(evaluation.forced.accuracy, 1.0);
//! # Ok::<(), latenta::evaluate::EvaluationError>(())
//! ```

mod agreement;
mod confidence;
mod evaluator;
mod matching;
mod scores;
#[cfg(test)]
mod tests;

pub use confidence::Threshold;
pub use evaluator::{Evaluation, EvaluationError, Evaluator};
pub use matching::{Matching, best_match};
pub use scores::{ClassScores, Confusion, Scores};

/// `part / whole`, or 0 of nothing, as scikit-learn has it.
fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
