//! Keeps topics whole through an update that has few of their documents.
//!
//! A model holds no documents, so it makes up for the missing ones with texts drawn from each topic's own term
//! weights. They shape the fit, and are never counted or shown.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::Model;
use super::survey::Leaf;
use crate::Document;
use crate::topics::{Classifier, Random};

/// A topic is remembered by as many texts as it had documents, within these bounds. With more, real documents
/// could hardly move it; with fewer, its rarer words would be lost.
const TEXTS: std::ops::RangeInclusive<f32> = 8.0..=200.0;

impl Model {
    /// Texts for each leaf of `parts` that lacks documents, given how many are `present`.
    pub(super) fn memories(&self, parts: &[usize], present: &[Vec<usize>]) -> (Vec<Leaf>, Vec<Document>) {
        let mut random = Random::seed_from_u64(self.params.0.seed);
        let mut memories = (Vec::new(), Vec::new());
        for &part in parts {
            let vector = self.locator.sentence_at(self.classifier.centre(part));
            for (leaf, &count) in present[part].iter().enumerate() {
                let subtopics = self.parts[part].subtopics.as_ref();
                let (classifier, cluster) = subtopics.map_or((&self.classifier, part), |sub| (&sub.classifier, leaf));
                let size = classifier.size(cluster);
                // Only the documents that fit well are counted, so some are always missing.
                if (count as f32) < 0.6 * size.min(*TEXTS.end()) {
                    let missing = (size.clamp(*TEXTS.start(), *TEXTS.end()) as usize).saturating_sub(count);
                    let texts = self.draw_texts(classifier, cluster, missing, &mut random).into_iter();
                    memories.extend(
                        texts.map(|text| {
                            ((part, leaf), Document { text, vector: vector.clone(), ..Document::default() })
                        }),
                    );
                }
            }
        }
        memories
    }

    /// `count` texts whose weights add up to much the same distribution as the cluster's.
    fn draw_texts(&self, classifier: &Classifier, cluster: usize, count: usize, random: &mut Random) -> Vec<String> {
        let vocabulary = &self.locator.vocabulary;
        // Weighting will multiply by the idf again, and take the logarithm of repeats.
        let weights = classifier.term_sums(cluster).zip(vocabulary.idf()).take(vocabulary.single_words());
        let strengths: Vec<_> = weights.map(|(sum, idf)| sum / idf).collect();
        let scale = self.summary.terms_per_document.max(4) as f32 / strengths.iter().sum::<f32>().max(1e-6);
        let mut texts = vec![Vec::new(); count];
        for (term, strength) in strengths.iter().map(|strength| strength * scale).enumerate() {
            let share = 1.0 - (-strength).exp();
            // Each term gets its due number of texts, so that repeated updates don't drift by chance.
            let holders = ((share * count as f32 + random.r#gen::<f32>()) as usize).min(count);
            for text in rand::seq::index::sample(random, count, holders) {
                let repeats = (strength / share - 1.0).exp().min(20.0) + random.r#gen::<f32>();
                texts[text].extend(std::iter::repeat_n(vocabulary.word(term), (repeats as usize).max(1)));
            }
        }
        texts.iter_mut().for_each(|words| words.shuffle(random));
        texts.iter().map(|words| words.join(" ")).collect()
    }
}
