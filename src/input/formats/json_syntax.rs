//! Finding the parts of JSON text without copying them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use wide::u8x16;

use crate::input::Cause;
use crate::input::limits::{JSON_DEPTH, JSON_VALUES, check_count, check_depth};

/// The contents of the string that `json` starts with, if it has no escapes.
pub(super) fn plain_string(json: &str) -> Option<&str> {
    let contents = json.strip_prefix('"')?;
    let (blocks, _) = contents.as_bytes().as_chunks::<16>();
    let mut end = 0;
    for &block in blocks {
        let block = u8x16::from_array(block);
        let is_control = block.min(u8x16::splat(b' ' - 1)).simd_eq(block);
        let stops = (is_control | block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        end += stops.trailing_zeros().min(16) as usize;
        if stops != 0 {
            break;
        }
    }
    end += contents.as_bytes()[end..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
    (contents.as_bytes()[end] == b'"').then(|| &contents[..end])
}

/// The value that `json` starts with, and its length.
pub(super) fn first_value<'a, T: serde::Deserialize<'a>>(json: &'a str) -> Option<(T, usize)> {
    let mut values = Deserializer::from_str(json).into_iter();
    Some((values.next()?.ok()?, values.byte_offset()))
}

/// Where a value is in the text that it was parsed from.
pub(super) fn span(value: &RawValue, json: &str) -> Range<usize> {
    let start = value.get().as_ptr().addr() - json.as_ptr().addr();
    start..start + value.get().len()
}

/// The row with null for each NaN and Infinity, if it has any. Python writes them for missing values.
pub(super) fn without_nan(row: &str) -> Option<String> {
    let (mut mended, mut rest) = (String::new(), row);
    while !rest.is_empty() {
        let (outside, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let length = if string.is_empty() { 0 } else { 1 + string_length(&string.as_bytes()[1..])? };
        mended +=
            &["NaN", "-Infinity", "Infinity"].iter().fold(outside.to_owned(), |json, word| json.replace(word, "null"));
        mended += &string[..length];
        rest = &string[length..];
    }
    (mended != row).then_some(mended)
}

/// A string that is copied only if it has escapes.
#[derive(serde::Deserialize)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

pub(super) type Members<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

pub(super) fn members(object: &str) -> serde_json::Result<Members<'_>> {
    struct Collect;
    impl<'a> Visitor<'a> for Collect {
        type Value = Members<'a>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object such as {\"text\": \"...\"}")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Members<'a>, M::Error> {
            let entries = std::iter::from_fn(|| map.next_entry::<Text, &RawValue>().transpose());
            entries.map(|entry| entry.map(|(key, value)| (key.0, value))).collect()
        }
    }
    let mut parser = Deserializer::from_str(object);
    let members = parser.deserialize_map(Collect)?;
    parser.end().map(|()| members)
}

pub(super) fn items(array: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(array.get()).ok()
}

/// A value as text: a number with the digits it was written in, a list one item a line.
pub(super) fn cell(value: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    let json = value.get();
    Ok(match json.as_bytes()[0] {
        b'"' if !json.contains('\\') => json[1..json.len() - 1].into(),
        b'"' => serde_json::from_str::<String>(json)?.into(),
        b'[' => items(value).into_iter().flatten().map(item).collect::<Result<Vec<_>, _>>()?.join("\n").into(),
        b'n' => "".into(),
        _ => json.into(),
    })
}

/// An item of a list. Rich text, as chat programs export it, is a list of pieces that each have a `text`.
fn item(value: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    let members = value.get().starts_with('{').then(|| members(value.get())).transpose()?;
    cell(members.into_iter().flatten().find(|(key, _)| key == "text").map_or(value, |(_, text)| text))
}

/// Refuses a row with too many values, which take many times their own size in memory.
#[inline]
pub(super) fn check_values(row: &str) -> Result<(), Cause> {
    // A value and its comma take two bytes or more, so an ordinary row needs no count.
    let (mut rest, mut count) = (if row.len() > 2 * JSON_VALUES { row.as_bytes() } else { &[] }, 0);
    while let Some(at) = memchr::memchr3(b'"', b',', b'[', rest) {
        let (is_string, after) = (rest[at] == b'"', &rest[at + 1..]);
        count += usize::from(!is_string);
        check_count(count, JSON_VALUES, "values")?;
        rest = if is_string { &after[string_length(after).unwrap_or(after.len())..] } else { after };
    }
    Ok(())
}

/// The length of a string after its opening quote, the closing one included.
fn string_length(json: &[u8]) -> Option<usize> {
    let is_escaped = |at: usize| json[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    memchr::memchr_iter(b'"', json).find(|&at| !is_escaped(at)).map(|at| at + 1)
}

/// The length of the value that `json` starts with, if all of it is there. Refuses one that nests too deep.
pub(super) fn value_length(json: &[u8]) -> Result<Option<usize>, Cause> {
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' => match string_length(&json[at..]) {
                Some(length) => at += length,
                None => return Ok(None),
            },
            b'{' | b'[' => {
                depth += 1;
                check_depth(depth, JSON_DEPTH)?;
            }
            b'}' | b']' if depth == 1 => return Ok(Some(at)),
            b'}' | b']' | b',' | b'\n' if depth == 0 => return Ok(Some((at - 1).max(1))),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    Ok(None)
}
