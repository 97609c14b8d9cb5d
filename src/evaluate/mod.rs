//! Labels and a model's answers in, accuracy, F1 and the other figures of quality out.
//!
//! [`Model::evaluate`](crate::Model::evaluate) scores documents that are in memory. A [`ModelEvaluator`] takes them a
//! batch at a time, has options, and can compare two models. Both build on the [`Evaluator`], which scores any answers
//! by their names:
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

mod bootstrap;
mod comparison;
mod confidence;
mod evaluation;
mod evaluator;
mod figures;
mod level;
mod matching;
mod model;
mod scores;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, Difference};
pub use confidence::{PrecisionTarget, Threshold};
pub use evaluation::Evaluation;
pub use evaluator::{EvaluationError, Evaluator};
pub use level::Level;
pub(crate) use level::both_levels;
pub use matching::Matching;
pub(crate) use matching::best_match;
pub use model::{EvaluateOptions, ModelEvaluator};
pub use scores::{ClassScores, Confusion, Intervals, Mistake, Scores};
