//! Decides how much the quoted lines of replies count.

use std::collections::BTreeSet;

use crate::text::spread;
use crate::vectorize::counter::Word;

/// Enough texts to hold [`MIN_REPLIES`] where one in twenty is a reply.
const SAMPLE: usize = 500;
/// The start of a reply shows as well as the whole whether it shares words with its quote.
const WORDS: usize = 400;
/// Quotes are related to their replies if they share this many times the terms that they share with other replies.
const RELATED: f32 = 2.0;
/// What a quoted word counts where quotes are unrelated: enough to break a tie.
const UNRELATED_WEIGHT: f32 = 0.05;
/// What it counts where there is no telling: between the two cases, and nearer the safer one.
pub(in crate::vectorize) const UNDECIDED_WEIGHT: f32 = 0.3;
/// With fewer replies there is no telling.
const MIN_REPLIES: usize = 20;

/// In a discussion a quote tells what a reply is about, and counts in full. Where quotes have no more to do with
/// their replies than with any others, they only break ties.
pub(in crate::vectorize) fn weight(texts: &[&[Word]]) -> f32 {
    let terms = |words: &[Word], quoted: bool| -> BTreeSet<u32> {
        words
            .iter()
            .take(WORDS)
            .filter(|word| word.is_quoted() == quoted && word.id() != Word::IGNORED.0)
            .map(|word| word.id())
            .collect()
    };
    let replies =
        spread(texts.len(), SAMPLE).map(|index| texts[index]).filter(|words| words.iter().any(|word| word.is_quoted()));
    let replies: Vec<_> = replies.map(|words| (terms(words, false), terms(words, true))).collect();
    if replies.len() < MIN_REPLIES {
        return UNDECIDED_WEIGHT;
    }
    // Pairs each reply with the quote that stands `shift` places on.
    let overlap = |shift: usize| -> f32 {
        let pairs = replies.iter().zip(replies.iter().cycle().skip(shift));
        pairs
            .map(|((own, _), (_, quote))| {
                own.intersection(quote).count() as f32 / ((own.len() * quote.len()).max(1) as f32).sqrt()
            })
            .sum()
    };
    if overlap(0) > RELATED * overlap(replies.len() / 2) { 1.0 } else { UNRELATED_WEIGHT }
}
