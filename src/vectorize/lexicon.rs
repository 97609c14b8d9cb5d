//! A corpus as numbers: every distinct spelling once, and each text as a list of them.

use rayon::prelude::*;

use super::counter::Word;
use crate::text::{KeyMap, tokenize};

/// One way in which a word is written.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub text: &'a str,
    pub key: u64,
    pub count: u32,
    /// How often it begins with a capital in mid-sentence.
    pub mid_sentence: u32,
}

/// Consecutive texts, read by one thread.
pub(super) struct Part {
    pub words: Vec<Word>,
    ends: Vec<usize>,
}

impl Part {
    fn span(ends: &[usize], index: usize) -> std::ops::Range<usize> {
        index.checked_sub(1).map_or(0, |previous| ends[previous])..ends[index]
    }

    pub fn texts(&self) -> impl Iterator<Item = &[Word]> {
        (0..self.ends.len()).map(|index| &self.words[Self::span(&self.ends, index)])
    }

    pub fn for_each_text_mut(&mut self, mut visit: impl FnMut(&mut [Word])) {
        (0..self.ends.len()).for_each(|index| visit(&mut self.words[Self::span(&self.ends, index)]));
    }
}

/// Spellings are numbered as they first occur, so the division into parts changes nothing.
pub(super) struct Lexicon<'a> {
    pub spellings: Vec<Spelling<'a>>,
    pub parts: Vec<Part>,
}

#[derive(Default)]
struct Interner<'a> {
    /// Each spelling's number and count, side by side so that a word touches one cache line.
    slots: KeyMap<(u32, u32)>,
    spellings: Vec<Spelling<'a>>,
}

impl<'a> Interner<'a> {
    #[inline]
    fn add(&mut self, key: u64, count: u32, text: impl FnOnce() -> &'a str) -> u32 {
        let slot = self.slots.entry(key).or_insert_with(|| {
            self.spellings.push(Spelling { text: text(), key, count: 0, mid_sentence: 0 });
            (self.spellings.len() as u32 - 1, 0)
        });
        slot.1 += count;
        slot.0
    }

    fn finish(mut self) -> Vec<Spelling<'a>> {
        self.slots.into_values().for_each(|(id, count)| self.spellings[id as usize].count = count);
        self.spellings
    }
}

impl<'a> Lexicon<'a> {
    pub fn read(texts: &[&'a str]) -> Self {
        let size = texts.len().div_ceil(rayon::current_num_threads()).max(1);
        let (interners, mut parts): (Vec<_>, Vec<_>) = texts.par_chunks(size).map(read_part).unzip();
        let mut interners = interners.into_iter();
        let mut all = interners.next().unwrap_or_default();
        let mut add = |spelling: Spelling<'a>| {
            let id = all.add(spelling.key, spelling.count, || spelling.text);
            all.spellings[id as usize].mid_sentence += spelling.mid_sentence;
            id
        };
        let mut renumber = |part: Interner<'a>| part.finish().into_iter().map(&mut add).collect();
        let numbers: Vec<Vec<u32>> = interners.map(&mut renumber).collect();
        parts.par_iter_mut().skip(1).zip(numbers).for_each(|(part, numbers)| {
            let renumber = |word: &mut Word| *word = Word::new(numbers[word.id() as usize], word.is_quoted());
            part.words.par_iter_mut().with_min_len(1 << 14).for_each(renumber);
        });
        Self { spellings: all.finish(), parts }
    }

    pub fn texts(&self) -> impl Iterator<Item = &[Word]> {
        self.parts.iter().flat_map(Part::texts)
    }
}

fn read_part<'a>(texts: &[&'a str]) -> (Interner<'a>, Part) {
    let (mut interner, mut tokens) = (Interner::default(), Vec::new());
    let bytes: usize = texts.iter().map(|text| text.len()).sum();
    // Few texts have a word in every three bytes, and capacity that stays unused is never paged in.
    let mut part = Part { words: Vec::with_capacity(bytes / 3), ends: Vec::with_capacity(texts.len()) };
    for text in texts {
        tokenize(text, &mut tokens);
        part.words.extend(tokens.iter().map(|token| {
            let id = interner.add(token.key, 1, || &text[token.span()]);
            let start = token.span().start;
            if !text.as_bytes()[start].is_ascii_lowercase() && text[start..].starts_with(char::is_uppercase) {
                interner.spellings[id as usize].mid_sentence += u32::from(token.in_mid_sentence(text));
            }
            Word::new(id, token.quoted)
        }));
        part.ends.push(part.words.len());
    }
    (interner, part)
}
