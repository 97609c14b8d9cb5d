//! Text to terms. [`tokenize`] cuts a text into [`Token`]s without looking at their meaning; an
//! [`Analyzer`] turns a token's spelling into a term, once for each spelling.

mod analyzer;
mod boilerplate;
mod detect;
mod excerpt;
mod language;
mod prose;
mod scripts;
mod spelling;
mod stop_words;
mod words;

pub(crate) use analyzer::Analyzer;
pub(crate) use boilerplate::{Boilerplate, for_each_run};
pub(crate) use detect::detect;
pub use excerpt::excerpt;
pub use language::Language;
pub(crate) use scripts::chinese_word_bounds;
pub(crate) use spelling::{display_form, usual_spelling};
pub(crate) use stop_words::is_bland;
pub(crate) use words::{KeyMap, Token, key_of, mix};

/// Replaces `tokens` with the words of `text`, leaving out addresses and marking quoted lines.
pub(crate) fn tokenize(text: &str, tokens: &mut Vec<Token>) {
    tokens.clear();
    // Tokens hold 32-bit offsets.
    let text = &text[..text.floor_char_boundary(u32::MAX as usize)];
    prose::for_each_span(text, |span, quoted| words::push_words(text, span, quoted, tokens));
}

/// Up to `size` distinct indices below `len`, in order and evenly spread, with a jitter that keeps them from
/// falling into step with a pattern in the data.
pub(crate) fn spread(len: usize, size: usize) -> impl Iterator<Item = usize> + Clone {
    let size = size.min(len);
    (0..size).map(move |slot| {
        let (start, end) = (slot * len / size, (slot + 1) * len / size);
        start + mix(slot as u64, 1) as usize % (end - start)
    })
}

#[cfg(test)]
mod tests;

pub(crate) fn has_address(text: &str) -> bool {
    text.contains('@')
}
