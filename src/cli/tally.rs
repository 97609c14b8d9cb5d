//! The count of answers that ends `classify`.

use std::fmt;

use crate::{Answer, Model, Reason};

/// The share of its own kind of text that a model usually refuses.
const USUAL_REFUSALS: f32 = 0.05;

/// Counts the answers of a batch. `Display` gives the line that ends it.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    documents: usize,
    refused: [usize; 3],
}

impl Tally {
    /// Counts `answers` in.
    pub fn add(&mut self, answers: &[Answer]) {
        self.documents += answers.len();
        answers.iter().filter_map(|answer| answer.reason).for_each(|reason| self.refused[reason as usize] += 1);
    }

    /// Whether so many texts were unlike any topic that the model should be updated.
    pub fn is_unusual(&self, model: &Model) -> bool {
        let (n, usual) = (
            self.documents as f64,
            f64::from(USUAL_REFUSALS).max(model.summary().unmatched as f64 / model.summary().documents.max(1) as f64),
        );
        // Twice the usual share, and three standard errors more so that a small batch raises no alarm.
        (self.refused[Reason::Unfamiliar as usize] + self.refused[Reason::NoKnownWords as usize]) as f64
            > 2.0 * usual * n + 3.0 * (usual * n).sqrt() + 2.0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "classified {} document(s); {} with no matching topic",
            self.documents,
            self.refused.iter().sum::<usize>()
        )?;
        let counted = [Reason::NoKnownWords, Reason::Unfamiliar, Reason::LowConfidence]
            .iter()
            .zip(self.refused)
            .filter(|(_, count)| *count > 0);
        let reasons: Vec<_> = counted.map(|(reason, count)| format!("{reason}: {count}")).collect();
        if reasons.is_empty() { Ok(()) } else { write!(out, " ({})", reasons.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_of_strangers_is_unusual_but_a_few_are_not() {
        let model =
            Model::params().topics(2).fit(["green tea", "black tea", "bicycle chain", "bicycle wheel"]).unwrap();
        let is_unusual = |strangers: usize| {
            let mut tally = Tally::default();
            let texts = [vec!["tea"; 100], vec!["volcano"; strangers]].concat();
            tally.add(&model.classify_batch(&texts, &Default::default()).unwrap());
            tally.is_unusual(&model)
        };
        assert!(!is_unusual(8) && is_unusual(50));
    }
}
