//! Text to terms. [`tokenize`] cuts a text into [`Token`]s without looking at their meaning; an
//! [`Analyzer`] turns a token's spelling into a term, once for each spelling.

mod addresses;
mod analyzer;
mod boilerplate;
mod chat;
mod detect;
mod entities;
mod excerpt;
mod korean;
mod language;
mod markup;
mod privacy;
mod prose;
mod scripts;
mod semitic;
mod spelling;
mod stop_words;
mod word_bounds;
mod words;

pub(crate) use analyzer::Analyzer;
pub(crate) use boilerplate::{Boilerplate, for_each_run};
pub(crate) use detect::detect;
pub use excerpt::excerpt;
pub use language::Language;
pub(crate) use privacy::without_private_parts;
use prose::Kind;
pub(crate) use spelling::{display_form, shown_spelling};
pub(crate) use stop_words::is_bland;
pub(crate) use word_bounds::WordBounds;
pub(crate) use words::{KeyMap, Token, key_of, mix};

/// Replaces `tokens` with the words of `text`, leaving out addresses and markup and marking quoted lines.
pub(crate) fn tokenize(text: &str, tokens: &mut Vec<Token>) {
    tokens.clear();
    // Tokens hold 32-bit offsets.
    let text = &text[..text.floor_char_boundary(u32::MAX as usize)];
    prose::for_each_span(text, true, |span, kind, quoted| match kind {
        Kind::Plain => words::push_words(text, span, quoted, tokens),
        Kind::Hashtag => words::push_hashtag(text, span, quoted, tokens),
        Kind::EscapedWord => tokens.extend(Token::new(text, span, quoted)),
        Kind::EscapedSign => {}
    });
}

/// Up to `size` distinct indices below `len`, in order and evenly spread, with a jitter so that a repeating
/// pattern in the data doesn't bias them.
pub(crate) fn spread(len: usize, size: usize) -> impl Iterator<Item = usize> + Clone {
    let size = size.min(len);
    (0..size).map(move |slot| {
        let (start, end) = (slot * len / size, (slot + 1) * len / size);
        start + mix(slot as u64, 1) as usize % (end - start)
    })
}

#[cfg(test)]
mod tests;
