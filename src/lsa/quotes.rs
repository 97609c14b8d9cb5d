//! Decides how much the quoted lines of replies count.

use std::collections::BTreeSet;

use super::counter::Word;
use crate::text::spread;

const SAMPLE: usize = 500;
/// With fewer replies there is no telling.
const MIN_REPLIES: usize = 20;

/// In a discussion a quote tells what a reply is about, and counts in full. Where quotes have no more to do with
/// their replies than with any others, they only break ties.
pub(super) fn weight(texts: &[&[Word]]) -> f32 {
    let terms = |words: &[Word], quoted: bool| -> BTreeSet<u32> {
        words
            .iter()
            .take(400)
            .filter(|word| word.is_quoted() == quoted && word.id() != Word::IGNORED.0)
            .map(|word| word.id())
            .collect()
    };
    let replies =
        spread(texts.len(), SAMPLE).map(|index| texts[index]).filter(|words| words.iter().any(|word| word.is_quoted()));
    let replies: Vec<_> = replies.map(|words| (terms(words, false), terms(words, true))).collect();
    if replies.len() < MIN_REPLIES {
        return 0.3;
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
    if overlap(0) > 2.0 * overlap(replies.len() / 2) { 1.0 } else { 0.05 }
}
