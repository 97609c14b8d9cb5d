//! Finds the prose in a text: what is left without e-mail and web addresses, split by who wrote it.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

/// Calls `visit` with each stretch of prose, in order, and whether it is quoted from another message.
pub(super) fn for_each_span(text: &str, mut visit: impl FnMut(Range<usize>, bool)) {
    // Some mail programs mark no lines, but put this above the whole earlier message.
    static RULE: LazyLock<Finder> = LazyLock::new(|| Finder::new("-Original Message-"));
    let bytes = text.as_bytes();
    let original = RULE.find(bytes).unwrap_or(bytes.len());
    // Everything before `done` has been visited or skipped; the quoted line in hand ends at `quote_end`.
    let (mut done, mut quote_end) = (0, 0);
    let mut flush = |span: Range<usize>, quote_end: usize| {
        let middle = quote_end.clamp(span.start, span.end);
        let last = original.clamp(middle, span.end);
        for (part, quoted) in [(span.start..middle, true), (middle..last, false), (last..span.end, true)] {
            if !part.is_empty() {
                visit(part, quoted);
            }
        }
    };
    for at in memchr::memchr3_iter(b'@', b'/', b'>', bytes) {
        if at < done {
            continue;
        }
        if bytes[at] == b'>' {
            if at >= quote_end && starts_line(bytes, at) {
                flush(done..at, quote_end);
                done = at;
                quote_end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
            }
        } else if let Some(address) = address_around(text, done, at) {
            flush(done..address.start, quote_end);
            done = address.end;
        }
    }
    flush(done..bytes.len(), quote_end);
}

/// Whether only a short indent or bar stands before `at` on its line.
fn starts_line(bytes: &[u8], at: usize) -> bool {
    let indent = bytes[..at].iter().rev().take(4).take_while(|byte| b" \t|:".contains(byte)).count();
    at == indent || bytes[at - indent - 1] == b'\n'
}

/// The e-mail address or URL that holds the `@` or `/` at `at`, reaching back no further than `floor`.
fn address_around(text: &str, floor: usize, at: usize) -> Option<Range<usize>> {
    let (before, after) = (&text[floor..at], &text[at + 1..]);
    if text.as_bytes()[at] == b'/' {
        let scheme = before.strip_suffix(':').filter(|_| after.starts_with('/'))?;
        let start = floor + scheme.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let rest = after.trim_start_matches(|c: char| c.is_ascii_graphic() && !"<>\"".contains(c));
        return Some(start..text.len() - rest.len());
    }
    // Scripts without spaces would otherwise lose the whole sentence around an address.
    let in_address = |c: char| (c.is_alphanumeric() && c < '\u{e00}') || "._%+-!".contains(c);
    let start = floor + before.trim_end_matches(in_address).len();
    let end = text.len() - after.trim_start_matches(in_address).len();
    (start < at && end > at + 1).then_some(start..end)
}
