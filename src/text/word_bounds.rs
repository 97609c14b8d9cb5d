//! Where whole words begin and end, in languages whose terms are parts of words: Chinese and Vietnamese.
//!
//! Vietnamese puts a space after every syllable, and most of its words have two. We have no dictionary of them, so
//! they are taken to be the pairs of syllables that keep occurring together.

use std::ops::Range;

use super::scripts::chinese_word_bounds;
use super::{KeyMap, key_of, mix, stop_words, tokenize};

/// The least Dice coefficient (Dice 1945) of a word's two syllables: twice the pair's count, over the sum of theirs. It
/// is low because a common syllable is in a dozen words; where two pairs overlap, the higher one wins.
const MIN_DICE: f32 = 0.1;
/// Any two rare syllables that meet once have a high coefficient.
const MIN_PAIR_COUNT: u32 = 2;

/// Tells whole words from parts of words, so that only the former stand in a name.
pub(crate) struct WordBounds {
    /// How often each Vietnamese syllable, and each pair of them, occurs.
    counts: KeyMap<u32>,
}

impl WordBounds {
    /// Learns the words of `texts`.
    pub fn new(texts: &[&str]) -> Self {
        let mut counts = KeyMap::default();
        for text in texts.iter().filter(|text| is_vietnamese(text)) {
            let syllables = syllables(text);
            let pairs = pairs(text, &syllables).map(|(_, first, second)| mix(first, second));
            syllables
                .iter()
                .map(|syllable| syllable.1)
                .chain(pairs)
                .for_each(|key| *counts.entry(key).or_default() += 1);
        }
        Self { counts }
    }

    /// A test of whether a run of the tokens of `text` begins and ends with whole words.
    pub fn in_text<'t>(&self, text: &'t str) -> impl Fn(Range<usize>) -> bool + use<'t> {
        let (chinese, joints) = (chinese_word_bounds(text), self.joints(text));
        move |span| {
            let is_bound = |at| chinese.as_ref().is_none_or(|bounds| bounds.binary_search(&at).is_ok());
            let is_joint = |at| joints.binary_search(&at).is_ok();
            let is_cut = is_joint(span.end) || span.start.checked_sub(1).is_some_and(is_joint);
            !is_cut && (text[span.clone()].is_ascii() || (is_bound(span.start) && is_bound(span.end)))
        }
    }

    /// The positions of the spaces that are inside Vietnamese words, in order.
    fn joints(&self, text: &str) -> Vec<usize> {
        if !is_vietnamese(text) {
            return Vec::new();
        }
        let syllables = syllables(text);
        let count = |key| self.counts.get(&key).copied().unwrap_or(0);
        let score = |(index, first, second)| {
            let together = count(mix(first, second));
            let dice = 2.0 * together as f32 / (count(first) + count(second)) as f32;
            (together >= MIN_PAIR_COUNT && dice >= MIN_DICE).then_some((dice, index))
        };
        let mut words: Vec<(f32, usize)> = pairs(text, &syllables).filter_map(score).collect();
        words.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut is_taken, mut joints) = (vec![false; syllables.len()], Vec::new());
        for (_, index) in words {
            if !is_taken[index] && !is_taken[index + 1] {
                is_taken[index..index + 2].fill(true);
                joints.push(syllables[index].0.end);
            }
        }
        joints.sort_unstable();
        joints
    }
}

/// Whether `text` has one of the vowels with a tone mark that Unicode added for Vietnamese.
fn is_vietnamese(text: &str) -> bool {
    !text.is_ascii() && text.contains(|c| ('\u{1ea0}'..='\u{1ef9}').contains(&c))
}

/// The place of each syllable but stop words, and the key of its lower case.
fn syllables(text: &str) -> Vec<(Range<usize>, u64)> {
    let mut tokens = Vec::new();
    tokenize(text, &mut tokens);
    let lower = tokens.iter().map(|token| (token.span(), text[token.span()].to_lowercase()));
    let content = lower.filter(|(_, word)| word.starts_with(char::is_alphabetic) && !stop_words::is_vietnamese(word));
    content.map(|(span, word)| (span, key_of(word.as_bytes()))).collect()
}

/// Each two `syllables` with only a space between them: the index of the first, and both keys.
fn pairs(text: &str, syllables: &[(Range<usize>, u64)]) -> impl Iterator<Item = (usize, u64, u64)> {
    let neighbours = syllables.windows(2).enumerate();
    let adjoining = neighbours.filter(|(_, pair)| text.get(pair[0].0.end..pair[1].0.start) == Some(" "));
    adjoining.map(|(index, pair)| (index, pair[0].1, pair[1].1))
}
