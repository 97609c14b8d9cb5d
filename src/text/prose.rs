//! Finds the prose in a text: what is left without addresses, markup and chat stamps, split by who wrote it.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use wide::{i8x16, u8x16};

use super::markup::Markup;
use super::{addresses, chat, entities};

/// The most spaces or bars before the `>` of a quoted line.
const MAX_INDENT: usize = 4;

/// How a stretch of prose is to be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    /// Words joined together after a `#`.
    Hashtag,
    /// One word or emoji that is written with HTML entities.
    EscapedWord,
    /// The HTML entity of a space or a punctuation mark.
    EscapedSign,
}

/// Calls `visit` with each stretch of prose, in order, its kind, and whether it is quoted from another message.
/// Unless it is to `read_markup`, tags and entities are plain prose.
pub(super) fn for_each_span(text: &str, read_markup: bool, mut visit: impl FnMut(Range<usize>, Kind, bool)) {
    // Some mail programs mark no lines, but put this above the whole earlier message.
    static RULE: LazyLock<Finder> = LazyLock::new(|| Finder::new("-Original Message-"));
    let bytes = text.as_bytes();
    let original = RULE.find(bytes).unwrap_or(bytes.len());
    let mut flush = |span: Range<usize>, kind: Kind, quote_end: usize| {
        let middle = quote_end.clamp(span.start, span.end);
        let last = original.clamp(middle, span.end);
        for (part, quoted) in [(span.start..middle, true), (middle..last, false), (last..span.end, true)] {
            if !part.is_empty() {
                visit(part, kind, quoted);
            }
        }
    };
    // Everything before `done` has been visited or skipped; the current quoted line ends at `quote_end`.
    let (mut done, mut quote_end) = (0, 0);
    let markup = read_markup.then(|| Markup::new(text));
    for_each_mark(bytes, &mut |at| {
        if bytes[at] == b'>' {
            if at >= quote_end && starts_line(bytes, at) {
                flush(done..at, Kind::Plain, quote_end);
                done = at;
                quote_end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
            }
        } else if let Some((span, kind)) = special_span(text, markup.as_ref(), done, at) {
            flush(done..span.start, Kind::Plain, quote_end);
            done = span.end;
            kind.inspect(|&kind| flush(span, kind, quote_end));
        }
        done
    });
    flush(done..bytes.len(), Kind::Plain, quote_end);
}

/// What the mark at `at` belongs to, reaching back no further than `floor`. It has no kind if it is to be skipped.
fn special_span(text: &str, markup: Option<&Markup>, floor: usize, at: usize) -> Option<(Range<usize>, Option<Kind>)> {
    let skip = |span| (span, None);
    match text.as_bytes()[at] {
        b'#' => hashtag(text, at).map(|span| (span, Some(Kind::Hashtag))),
        b'@' => addresses::with_at_sign(text, floor, at).map(skip),
        b':' => addresses::with_colon(text, floor, at).or_else(|| chat::stamp(text, floor, at)).map(skip),
        b'.' => addresses::with_dot(text, floor, at).or_else(|| markup?.embedded_image(floor, at)).map(skip),
        _ => markup?.starting_at(floor, at).map(skip).or_else(|| {
            let (span, is_word) = entities::around(text, floor, at)?;
            Some((span, Some(if is_word { Kind::EscapedWord } else { Kind::EscapedSign })))
        }),
    }
}

/// The hashtag whose `#` is at `at`, if it has a capital or a digit that could divide it.
fn hashtag(text: &str, at: usize) -> Option<Range<usize>> {
    let after = &text[at + 1..];
    let tag = &after[..after.find(|c: char| !c.is_alphanumeric()).unwrap_or(after.len())];
    let is_cased = tag.chars().all(|c| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit());
    (is_cased && tag.chars().skip(1).any(|c| !c.is_lowercase())).then_some(at + 1..at + 1 + tag.len())
}

/// Whether only a short indent or bar stands before `at` on its line.
fn starts_line(bytes: &[u8], at: usize) -> bool {
    let indent = bytes[..at].iter().rev().take(MAX_INDENT).take_while(|byte| b" \t|:".contains(byte)).count();
    at == indent || bytes[at - indent - 1] == b'\n'
}

/// Calls `visit` with the position of each mark, leaving out those before the position that it last returned.
fn for_each_mark(bytes: &[u8], visit: &mut dyn FnMut(usize) -> usize) {
    let mut resume = 0;
    let mut visit_all = |base: usize, mut marks: u64| {
        while marks != 0 {
            let at = base + marks.trailing_zeros() as usize;
            if at >= resume {
                resume = visit(at);
            }
            marks &= marks - 1;
        }
    };
    let mut base = 0;
    // Four windows share one branch.
    while let Some(block) = bytes[base..].first_chunk::<65>() {
        let window = |from: usize| block[from..].first_chunk().map_or(0, |window| marks(window) << from);
        let found = window(0) | window(16) | window(32) | window(48);
        if found != 0 {
            visit_all(base, found);
        }
        base += 64;
    }
    while let Some(window) = bytes[base..].first_chunk() {
        visit_all(base, marks(window));
        base += 16;
    }
    let rest = &bytes[base..];
    let last = bytes.last_chunk().map(|window| marks(window) >> (window.len() - rest.len())).unwrap_or_else(|| {
        let mut padded = [0; 17];
        padded[..rest.len()].copy_from_slice(rest);
        marks(&padded)
    });
    visit_all(base, last);
}

/// A bit for each of the first 16 bytes that may belong to something other than plain prose: one of `<>[{@&#`, or a
/// dot or colon that isn't punctuation. Most sentences have none.
#[inline(always)]
fn marks(window: &[u8; 17]) -> u64 {
    let ([first @ .., _], [_, second @ ..]) = (window, window);
    let (bytes, next) = (u8x16::from(*first), bytemuck::cast::<_, i8x16>(*second));
    let is = |byte: u8| bytes.simd_eq(u8x16::splat(byte));
    // Each of these pairs differs in one bit.
    let is_either = |a: u8, b: u8| (bytes | u8x16::splat(a ^ b)).simd_eq(u8x16::splat(a | b));
    // Spaces, quotation marks and closing parentheses come before `/` in ASCII; all beyond ASCII is negative.
    let runs_on: u8x16 = bytemuck::cast(next.simd_gt(i8x16::splat(b'.' as i8)));
    let always = is_either(b'<', b'>') | is_either(b'[', b'{') | is(b'@') | is(b'&') | is(b'#');
    (always | ((is(b'.') | is(b':')) & runs_on)).to_bitmask() as u64 & 0xffff
}
