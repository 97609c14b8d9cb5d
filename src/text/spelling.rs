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
    let word = normalized(spelling);
    if word.ends_with(korean::is_hangul) { korean::noun(&word) } else { &word }.replace('.', "")
}

/// How to show a term: the [`display_form`] of its commonest form, with a capital only if it has one in mid-sentence.
///
/// Each of `spellings` comes with its count, and with how many of those uses were
/// [`in_mid_sentence`](super::Token::in_mid_sentence).
pub(crate) fn shown_spelling<'a>(spellings: impl Iterator<Item = (&'a str, usize, usize)> + Clone) -> String {
    // Most terms have one spelling that outnumbers all others together, and has no capital.
    let total: usize = spellings.clone().map(|(_, count, _)| count).sum();
    if let Some((plain, ..)) = spellings
        .clone()
        .find(|(text, count, _)| 2 * count > total && text.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        return plain.to_owned();
    }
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
