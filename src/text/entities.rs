//! HTML entities, such as `&amp;` and `&#233;`, that are left in plain text.

use std::borrow::Cow;
use std::ops::Range;

use html_escape::NAMED_ENTITIES;

use super::scripts;

/// The entity at `at`, with the rest of its word if it is part of one, and whether it is. See `addresses` for `floor`.
pub(super) fn around(text: &str, floor: usize, at: usize) -> Option<(Range<usize>, bool)> {
    let (first, length) = parse(&text[at..])?;
    let (start, mut end) = (floor + text[floor..at].trim_end_matches(scripts::in_spaced_word).len(), at);
    loop {
        let (before, rest) = (&text[start..end], &text[end..]);
        end += match parse(rest) {
            Some((c, length)) if continues_word(before, c, &rest[length..]) => length,
            Some(_) => break,
            None if rest.starts_with(scripts::in_spaced_word) => rest.ceil_char_boundary(1),
            None => break,
        };
    }
    Some(if end > at { (start..end, true) } else { (at..at + length, scripts::stands_alone(first)) })
}

/// Whether `c` is a letter, the apostrophe of "don't" or the ampersand of "AT&T".
fn continues_word(before: &str, c: char, after: &str) -> bool {
    match c {
        '\'' | '’' => before.ends_with(['n', 'N']) && after.starts_with(['t', 'T']),
        '&' => before.ends_with(char::is_uppercase) && after.starts_with(char::is_uppercase),
        _ => scripts::in_spaced_word(c),
    }
}

/// `text` with a character in place of each entity.
pub(super) fn decode(mut text: &str) -> Cow<'_, str> {
    if !text.contains(';') {
        return text.into();
    }
    let mut decoded = String::new();
    while let Some(at) = text.find('&') {
        let (c, length) = parse(&text[at..]).unwrap_or(('&', 1));
        decoded += &text[..at];
        decoded.push(c);
        text = &text[at + length..];
    }
    (decoded + text).into()
}

/// The character and length of the entity at the start of `text`. Feeds often escape twice, as in `&amp;nbsp;`.
fn parse(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix('&')?.trim_start_matches("amp;");
    let (name, after) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '#').unwrap_or(rest.len()));
    let skipped = text.len() - rest.len();
    let c = after.starts_with(';').then(|| character(name)).flatten();
    c.map(|c| (c, skipped + name.len() + 1)).or((skipped > 1).then_some(('&', skipped)))
}

fn character(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else { return named(name) };
    let code = number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
    // A control character must not reach a terminal by way of an excerpt.
    char::from_u32(code.ok()?).map(|c| if c.is_control() { ' ' } else { c })
}

fn named(name: &str) -> Option<char> {
    let found = NAMED_ENTITIES.binary_search_by_key(&name.as_bytes(), |&(name, _)| name).ok()?;
    NAMED_ENTITIES[found].1.chars().next()
}
