//! Cuts prose into words, 64 bytes at a time.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use wide::u8x16;

use super::{scripts, semitic};

/// Longer runs are hashes and encoded data. German compounds and Tamil words (three bytes a letter) fit.
const MAX_WORD_BYTES: usize = 96;

/// What may stand at the end of a line that breaks a word.
pub(super) const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];
/// What people type for an apostrophe.
pub(super) const APOSTROPHES: [char; 6] = ['\'', '’', '‘', '`', '´', 'ʼ'];
/// What marks a Hebrew abbreviation or foreign sound inside a word.
pub(super) const HEBREW_QUOTES: [char; 4] = ['"', '\'', '״', '׳'];

/// A word's place in its text, and its identity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    /// [`key_of`] its exact spelling.
    pub key: u64,
    start: u32,
    len: u8,
    /// Whether it stands on a line quoted from another message.
    pub quoted: bool,
}

impl Token {
    /// The word `text[span]`, unless it is too long to be one.
    pub(super) fn new(text: &str, span: Range<usize>, quoted: bool) -> Option<Self> {
        let spelling = &text.as_bytes()[span.clone()];
        let (start, len) = (span.start as u32, spelling.len() as u8);
        (spelling.len() <= MAX_WORD_BYTES).then(|| Self { key: key_of(spelling), start, len, quoted })
    }

    /// Whether it follows a word or a comma on its line of `text`, so that a capital is its own and not the sentence's.
    #[inline]
    pub fn in_mid_sentence(&self, text: &str) -> bool {
        let before = &text[..self.start as usize];
        let before = before.strip_suffix(['-', '/', '\'', '’']).unwrap_or(before).trim_end_matches([' ', '(']);
        before.ends_with(|c: char| c.is_alphanumeric() || c == ',')
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

/// A map whose keys are hashes already.
pub(crate) type KeyMap<V> = HashMap<u64, V, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub(crate) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = key_of(bytes);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Hashes two numbers by a folded multiplication. The constants are digits of π. Saved models hold the results.
#[inline]
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product >> 64) as u64 ^ product as u64
}

/// The 64-bit hash that stands for a spelling.
pub(crate) fn key_of(word: &[u8]) -> u64 {
    if word.len() > 16 {
        return xxhash_rust::xxh3::xxh3_64(word);
    }
    let mut padded = [0; 16];
    padded[..word.len()].copy_from_slice(word);
    short_key(u128::from_le_bytes(padded))
}

#[inline]
fn short_key(word: u128) -> u64 {
    mix(word as u64, (word >> 64) as u64)
}

/// One bit for each byte that may be part of a word: ASCII letters and digits, and all that is not ASCII.
#[inline]
fn word_bytes(block: &[u8; 64]) -> u64 {
    let within = |bytes: u8x16, low: u8, high: u8| {
        let offset = bytes - u8x16::splat(low);
        offset.min(u8x16::splat(high - low)).simd_eq(offset)
    };
    block.as_chunks::<16>().0.iter().enumerate().fold(0, |mask, (lane, &chunk)| {
        let bytes = u8x16::from(chunk);
        let word = bytes | within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9');
        mask | u64::from(word.to_bitmask() & 0xffff) << (16 * lane)
    })
}

/// Appends the words of `text[span]`.
pub(super) fn push_words(text: &str, span: Range<usize>, quoted: bool, tokens: &mut Vec<Token>) {
    let mut words = Words { text, limit: span.end, quoted, resume: 0, tokens };
    let (blocks, rest) = text.as_bytes()[span.clone()].as_chunks::<64>();
    // The padding ends the last word.
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut open = None;
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let base = span.start + 64 * index;
        let mask = word_bytes(block);
        let shifted = mask << 1 | u64::from(open.is_some());
        let (mut starts, mut ends) = (mask & !shifted, !mask & shifted);
        let next = |bits: &mut u64| {
            let at = base + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            at
        };
        if let Some(start) = open.take_if(|_| ends != 0) {
            words.push_run(start, next(&mut ends));
        }
        while ends != 0 {
            words.push_run(next(&mut starts), next(&mut ends));
        }
        if starts != 0 {
            open = Some(next(&mut starts));
        }
    }
}

/// Appends the words of a hashtag such as "ClimateWeek2030", which its capitals and digits divide.
pub(super) fn push_hashtag(text: &str, span: Range<usize>, quoted: bool, tokens: &mut Vec<Token>) {
    let mut start = span.start;
    for (offset, c) in text[span.clone()].char_indices() {
        let at = span.start + offset;
        let (word, after) = (&text[start..at], &text[at + c.len_utf8()..span.end]);
        // The last capital of "NASAMission" starts a word, but not that of "NFTs".
        let is_capitalised = || after.chars().take(2).filter(|c| c.is_lowercase()).count() == 2;
        let starts_word = if c.is_uppercase() {
            word.ends_with(char::is_lowercase) || is_capitalised()
        } else {
            c.is_ascii_digit() && word.ends_with(char::is_alphabetic) && after.starts_with(char::is_numeric)
        };
        // One letter is no word, as in "iPhone".
        if starts_word && word.chars().nth(1).is_some() {
            tokens.extend(Token::new(text, start..at, quoted));
            start = at;
        }
    }
    tokens.extend(Token::new(text, start..span.end, quoted));
}

struct Words<'a> {
    text: &'a str,
    limit: usize,
    quoted: bool,
    /// The end of the last word that reached across punctuation.
    resume: usize,
    tokens: &'a mut Vec<Token>,
}

impl Words<'_> {
    /// Takes a run of word bytes. Nearly all are short plain ASCII words, read as one integer.
    #[inline(always)]
    fn push_run(&mut self, start: usize, end: usize) {
        let len = end - start;
        if let Some(window) = self.text.as_bytes()[start..].first_chunk::<17>().filter(|_| len < 16) {
            let [first @ .., _] = window;
            let word = u128::from_le_bytes(*first) & LOW_BYTES[len];
            let joins = MAY_JOIN[0][usize::from(window[len])] & MAY_JOIN[1][usize::from(window[len + 1])] != 0;
            if (word & u128::from_le_bytes([0x80; 16]) == 0) & !joins & (start >= self.resume) {
                let token = Token { key: short_key(word), start: start as u32, len: len as u8, quoted: self.quoted };
                return self.tokens.push(token);
            }
        }
        self.push_any_run(start, end);
    }

    #[inline(never)]
    fn push_any_run(&mut self, start: usize, end: usize) {
        let run = &self.text[start..end];
        if run.is_ascii() {
            self.push(start..end);
        } else {
            scripts::split(run, |word| self.push(start + word.start..start + word.end));
        }
    }

    fn push(&mut self, word: Range<usize>) {
        if word.start < self.resume {
            return;
        }
        let (spelling, rest) = (&self.text[word.clone()], &self.text[word.end..self.limit]);
        let end = word.end
            + if rest.starts_with(' ') {
                0
            } else {
                // The hyphen at a line's end in "state-of-the-art" is the phrase's own.
                let broken = after_line_break(spelling, rest).filter(|_| !self.text[..word.start].ends_with('-'));
                broken.unwrap_or_else(|| joined(spelling, rest))
            };
        if end > word.end {
            self.resume = end;
        }
        self.tokens.extend(Token::new(self.text, word.start..end, self.quoted));
    }
}

/// `LOW_BYTES[n]` keeps the first n bytes of a little-endian integer.
const LOW_BYTES: [u128; 16] = {
    let mut masks = [0; 16];
    let mut bytes = 0;
    while bytes < 16 {
        masks[bytes] = (1 << (8 * bytes)) - 1;
        bytes += 1;
    }
    masks
};

/// A word may go on across punctuation only if the entries for the two bytes after it, one from each table, share a bit.
const MAY_JOIN: [[u8; 256]; 2] = {
    const CAPITALS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let pairs: [[&[u8]; 2]; 4] = [[b".&", CAPITALS], [b"'`", b"tT"], [b"+", b"+"], [b"-", b" \r\n"]];
    let mut tables = [[0; 256], [1 << pairs.len(); 256]];
    tables[0][b'#' as usize] = 1 << pairs.len();
    let mut list = 0;
    while list < 2 * pairs.len() {
        let mut bytes = pairs[list / 2][list % 2];
        while let [byte, rest @ ..] = bytes {
            tables[list % 2][*byte as usize] |= 1 << (list / 2);
            bytes = rest;
        }
        list += 1;
    }
    tables
};

/// How many bytes of `rest` belong to `word`, if a hyphen at the end of a line has broken it.
fn after_line_break(word: &str, rest: &str) -> Option<usize> {
    // A soft hyphen has been read as part of the word.
    let after_hyphen = rest.strip_prefix(HYPHENS).or(word.ends_with(HYPHENS).then_some(rest))?;
    let next_line = after_hyphen.trim_start_matches([' ', '\r']).strip_prefix('\n')?.trim_start_matches([' ', '\t']);
    let length = rest.len() - next_line.trim_start_matches(scripts::in_spaced_word).len();
    let is_broken = word.chars().nth(1).is_some()
        && word.trim_end_matches(HYPHENS).ends_with(char::is_lowercase)
        && next_line.starts_with(char::is_lowercase);
    (is_broken && word.len() + length <= MAX_WORD_BYTES).then_some(length)
}

/// How many bytes of `rest` still belong to `word`, as in "don't", "C++", "C#", "AT&T", "U.S" and Hebrew abbreviations.
fn joined(word: &str, rest: &str) -> usize {
    let ends_at = |length: usize| !rest.as_bytes().get(length).is_some_and(u8::is_ascii_alphanumeric);
    let capitals = |text: &str| text.bytes().take_while(u8::is_ascii_uppercase).count();
    let letter = word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic();
    let length = match rest.as_bytes() {
        _ if word.ends_with(['n', 'N']) && rest.starts_with(APOSTROPHES) => {
            let after = &rest[rest.ceil_char_boundary(1)..];
            after.strip_prefix(['t', 'T']).map_or(0, |after| rest.len() - after.len())
        }
        _ if rest.starts_with(HEBREW_QUOTES) && word.ends_with(semitic::is_hebrew) => {
            let after = &rest[rest.ceil_char_boundary(1)..];
            let letters = after.len() - after.trim_start_matches(semitic::is_hebrew).len();
            // A quotation may open straight after a particle, but an abbreviation has one letter after its mark.
            let is_inside = letters > 0 && (letters == 'א'.len_utf8() || rest.starts_with(['\'', '׳']));
            if is_inside { rest.len() - after.len() + letters } else { 0 }
        }
        [b'+', b'+', ..] if word.is_ascii() => return 2,
        [b'#', ..] if letter => 1,
        [b'&', ..] if capitals(word) == word.len() && capitals(&rest[1..]) > 0 => 1 + capitals(&rest[1..]),
        [b'.', ..] if letter && capitals(word) == 1 => {
            let pairs = rest.as_bytes().chunks_exact(2).take(MAX_WORD_BYTES);
            2 * pairs.take_while(|pair| pair[0] == b'.' && pair[1].is_ascii_uppercase()).count()
        }
        _ => 0,
    };
    if ends_at(length) { length } else { 0 }
}
