//! How words are shown to people.

use std::borrow::Cow;
use std::collections::BTreeMap;

use icu_normalizer::ComposingNormalizerBorrowed;

use super::{entities, korean, words};

/// Headlines lend capitals to words that have none of their own, so a use in lower case counts for this many uses with
/// a capital. A name is next to never in lower case, so the exact number matters little.
const LOWER_CASE_WEIGHT: usize = 3;

/// A spelling in one Unicode form, without entities, line breaks, soft hyphens or the skin tone of an emoji.
pub(super) fn normalized(spelling: &str) -> Cow<'_, str> {
    let mut word = entities::decode(spelling);
    if word.contains('\n') {
        word = String::from_iter(word.lines().map(|line| line.trim().trim_end_matches(words::HYPHENS))).into();
    }
    if word.is_ascii() {
        return word;
    }
    let is_ignored = |c| matches!(c, '\u{ad}' | '\u{1f3fb}'..='\u{1f3ff}');
    // Normalising would make a space of the accent that some type for an apostrophe.
    ComposingNormalizerBorrowed::new_nfkc().normalize(&word.replace('´', "'")).replace(is_ignored, "").into()
}

/// A spelling in one Unicode form, without the dots of an abbreviation or a Korean particle.
pub(crate) fn display_form(spelling: &str) -> String {
    korean::noun(&normalized(spelling)).replace('.', "")
}

/// How to show a term: the [`display_form`] of its commonest form, with a capital only if it has one in mid-sentence.
///
/// Each of `spellings` comes with its count, and with how many of those uses were
/// [`in_mid_sentence`](super::Token::in_mid_sentence).
#[cfg_attr(not(test), allow(dead_code, reason = "replaces `usual_spelling` once the vocabulary counts positions"))]
pub(crate) fn shown_spelling<'a>(spellings: impl Iterator<Item = (&'a str, usize, usize)>) -> String {
    // For each form in lower case: its count, and the evidence for each way to capitalise it.
    let mut forms = BTreeMap::<String, (usize, BTreeMap<String, usize>)>::new();
    for (spelling, count, mid_sentence) in spellings {
        let shown = display_form(spelling);
        let evidence = match shown.chars().position(char::is_lowercase) {
            Some(0) => count * LOWER_CASE_WEIGHT,
            // The start of a sentence explains the capital of "Doctors", but not those of "NASA" or "McLaren".
            _ if !shown.chars().skip(1).any(char::is_uppercase) && !shown.contains(|c: char| !c.is_alphabetic()) => {
                mid_sentence
            }
            _ => count,
        };
        let (total, casings) = forms.entry(shown.replace('İ', "i").to_lowercase()).or_default();
        *total += count;
        *casings.entry(shown).or_default() += evidence;
    }
    let (lower, (_, casings)) = forms.into_iter().rev().max_by_key(|(_, (total, _))| *total).unwrap_or_default();
    let best = casings.into_iter().filter(|&(_, evidence)| evidence > 0).max_by_key(|&(_, evidence)| evidence);
    best.map_or(lower, |(casing, _)| casing)
}

/// Of the spellings of one term, with their counts, the commonest form of the word in its usual capitals.
pub(crate) fn usual_spelling<'a>(spellings: impl Iterator<Item = (&'a str, usize)> + Clone) -> &'a str {
    // A form that is rare in every case can't win, and leaving those out bounds the work.
    let most = spellings.clone().map(|(_, count)| count).max().unwrap_or(0);
    let common: Vec<_> = spellings.filter(|(_, count)| count * 8 >= most).take(32).collect();
    let lower = |text: &'a str| text.chars().flat_map(char::to_lowercase);
    let is_same = |a: &'a str, b: &'a str| {
        if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { lower(a).eq(lower(b)) }
    };
    let score = |&&(text, count): &&(&'a str, usize)| {
        let of_form: usize = common.iter().filter(|(other, _)| is_same(other, text)).map(|(_, count)| count).sum();
        // Headlines and the starts of sentences lend capitals to words that have none of their own.
        (of_form, count * if text.starts_with(char::is_uppercase) { 1 } else { LOWER_CASE_WEIGHT })
    };
    match common[..] {
        [(only, _)] => only,
        _ => common.iter().rev().max_by_key(score).map_or("", |(text, _)| text),
    }
}
