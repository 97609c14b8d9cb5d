//! The words of a text, as literal search compares them.

use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::text::{Token, display_form, tokenize};

/// Visits the spelling of each word of `text`, and its form without capitals, accents or punctuation other than that
/// of "C++", "C#" and "AT&T". Libraries store these forms.
pub(crate) fn for_each_word(text: &str, tokens: &mut Vec<Token>, mut visit: impl FnMut(&str, &str)) {
    let is_kept = |letter: &char| match letter {
        '\0'..='\x7f' => letter.is_ascii_alphanumeric() || matches!(letter, '+' | '#' | '&'),
        _ => !matches!(letter, '\u{300}'..='\u{36f}' | '’'),
    };
    let mut form = String::new();
    tokenize(text, tokens);
    for spelling in tokens.iter().map(|token| &text[token.span()]) {
        form.clear();
        if spelling.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            form.push_str(spelling);
            form.make_ascii_lowercase();
        } else {
            let lower = display_form(spelling).to_lowercase();
            form.extend(DecomposingNormalizerBorrowed::new_nfd().normalize(&lower).chars().filter(is_kept));
        }
        if !form.is_empty() {
            visit(spelling, &form);
        }
    }
}
