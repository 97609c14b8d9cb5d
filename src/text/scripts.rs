//! Splits text beyond ASCII into words, by the habits of each script.

use std::ops::Range;
use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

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
}

fn class_of(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Class::Spaced,
        '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '々' => Class::Han,
        '\u{20000}'..='\u{323af}' => Class::Han,
        '\u{3041}'..='\u{3096}' => Class::Hiragana,
        '\u{30a1}'..='\u{30fa}' | 'ー' | '\u{ff66}'..='\u{ff9f}' => Class::Katakana,
        '\u{ad}' | '\u{200c}' | '\u{200d}' => Class::Mark,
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

pub(super) fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// Whether one character of this script is a word of its own.
pub(super) fn stands_alone(c: char) -> bool {
    class_of(c) == Class::Han || is_hangul(c)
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
        }
        (start, previous, current) = (at, current, class);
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
