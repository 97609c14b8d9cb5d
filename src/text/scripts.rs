//! Splits text beyond ASCII into words, by the rules of each script.

use std::ops::Range;
use std::sync::LazyLock;

use icu_properties::props::{ExtendedPictographic, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};
use icu_segmenter::{GraphemeClusterSegmenter, WordSegmenter, WordSegmenterBorrowed};

use super::korean::is_hangul;

static SEGMENTER: LazyLock<WordSegmenterBorrowed> = LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Separator,
    /// A letter or digit of a script that puts spaces between words.
    Spaced,
    /// An accent, vowel sign or joiner: part of whatever it follows.
    Mark,
    Han,
    Hiragana,
    Katakana,
    /// Thai, Lao, Burmese and Khmer, which need a dictionary.
    Unspaced,
    Emoji,
}

fn class_of(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Class::Spaced,
        '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '々' => Class::Han,
        '\u{20000}'..='\u{323af}' => Class::Han,
        '\u{3041}'..='\u{3096}' => Class::Hiragana,
        '\u{30a1}'..='\u{30fa}' | 'ー' | '\u{ff66}'..='\u{ff9f}' => Class::Katakana,
        '\u{ad}' | '\u{200c}' | '\u{200d}' => Class::Mark,
        // The letters of national flags, skin tones, and the tags of regional flags.
        '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e007f}' => Class::Emoji,
        // This leaves out the pictographs that serve as punctuation: ©, ™, arrows and bullets.
        '\u{2300}'..='\u{23ff}' | '\u{2600}'..='\u{27a0}' | '\u{2b50}'..='\u{2b55}' | '\u{1f000}'..
            if CodePointSetData::new::<ExtendedPictographic>().contains(c) =>
        {
            Class::Emoji
        }
        _ => match CodePointMapData::<GeneralCategory>::new().get(c) {
            category if GeneralCategoryGroup::Mark.contains(category) => Class::Mark,
            GeneralCategory::DecimalNumber => Class::Spaced,
            category if !GeneralCategoryGroup::Letter.contains(category) => Class::Separator,
            _ if matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}') => {
                Class::Unspaced
            }
            _ => Class::Spaced,
        },
    }
}

/// Whether `c` is a letter, digit or accent of a script that puts spaces between words.
pub(super) fn in_spaced_word(c: char) -> bool {
    matches!(class_of(c), Class::Spaced | Class::Mark)
}

/// Whether one character of this script is a word of its own.
pub(super) fn stands_alone(c: char) -> bool {
    matches!(class_of(c), Class::Han | Class::Emoji) || is_hangul(c)
}

/// Calls `visit` with each word of `run`. The character pairs of Chinese and Japanese overlap.
pub(super) fn split(run: &str, mut visit: impl FnMut(Range<usize>)) {
    let (mut start, mut current, mut previous) = (0, Class::Separator, Class::Separator);
    for (at, c) in run.char_indices().chain([(run.len(), ' ')]) {
        let class = class_of(c);
        if class == current || class == Class::Mark {
            continue;
        }
        let mut visit = |word: Range<usize>| visit(start + word.start..start + word.end);
        let piece = &run[start..at];
        match current {
            Class::Separator | Class::Mark => {}
            // After a kanji or a loan word, hiragana spell endings and particles.
            Class::Hiragana if matches!(previous, Class::Han | Class::Katakana | Class::Spaced) => {}
            Class::Han | Class::Hiragana => pairs(piece, visit),
            Class::Spaced | Class::Katakana => visit(0..piece.len()),
            Class::Unspaced => by_dictionary(piece, visit),
            Class::Emoji => graphemes(piece, visit),
        }
        (start, previous, current) = (at, current, class);
    }
}

/// Several characters may draw one emoji, as for a flag or a profession.
fn graphemes(piece: &str, mut visit: impl FnMut(Range<usize>)) {
    let mut start = 0;
    for end in GraphemeClusterSegmenter::new().segment_str(piece).skip(1) {
        visit(start..end);
        start = end;
    }
}

fn pairs(piece: &str, mut visit: impl FnMut(Range<usize>)) {
    let starts = piece.char_indices().filter(|&(_, c)| class_of(c) != Class::Mark).map(|(at, _)| at);
    let mut bounds = starts.chain([piece.len()]).skip(1);
    let (mut first, mut second) = (0, bounds.next().unwrap_or(piece.len()));
    if second == piece.len() {
        visit(0..second);
    }
    for end in bounds {
        visit(first..end);
        (first, second) = (second, end);
    }
}

/// Where the words of `text` begin and end, if it has Chinese characters. Pairs of characters sort
/// texts better than a dictionary's words do, but half of them straddle two words and can't stand in a name.
pub(crate) fn chinese_word_bounds(text: &str) -> Option<Vec<usize>> {
    (!text.is_ascii() && text.chars().any(|c| class_of(c) == Class::Han)).then(|| SEGMENTER.segment_str(text).collect())
}

fn by_dictionary(piece: &str, mut visit: impl FnMut(Range<usize>)) {
    // The segmenter's time grows with the square of a run, so an unbroken page goes to it in parts.
    const PART_BYTES: usize = 3000;
    let mut start = 0;
    while start < piece.len() {
        let base = start;
        for end in SEGMENTER.segment_str(&piece[base..piece.floor_char_boundary(base + PART_BYTES)]).skip(1) {
            visit(start..base + end);
            start = base + end;
        }
    }
}
