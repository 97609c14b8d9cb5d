//! The opening words of documents as TF-IDF vectors.

use rayon::prelude::*;

use super::stock::StockPhrases;
use crate::Language;
use crate::text::{Analyzer, KeyMap, Token, detect, tokenize};

/// A report names its event in the headline and the first paragraph. Later ones give background that other events share.
const OPENING_WORDS: usize = 100;
/// How far to look for those words, among markup and addresses.
const REACH_BYTES: usize = 8000;
/// Added to each term's document frequency. Without it the words that only one report uses, which can match nothing,
/// outweigh those that two share. Values from 3 to 10 did about equally well on headlines.
const FREQUENCY_PRIOR: f32 = 5.0;
/// What a word counts inside a stock phrase. It is above zero so that copies of an item made only of them still match.
const STOCK_WEIGHT: f32 = 0.3;
/// Texts that share one cache of stems.
const CHUNK: usize = 1 << 14;

/// Terms with their weights, in the order of the terms' numbers.
pub(super) type Vector = Vec<(u32, f32)>;

/// The part of `text` that is compared. `tokens` is scratch space.
pub(super) fn opening<'a>(text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    let text = &text[..text.floor_char_boundary(REACH_BYTES)];
    tokenize(text, tokens);
    tokens.get(OPENING_WORDS).map_or(text, |token| &text[..token.span().start])
}

/// A unit vector for each text, or an empty one if it has no term. A term counts once, however often it occurs.
pub(super) fn tf_idf(texts: Vec<Box<str>>, stock: &StockPhrases, language: Option<Language>) -> Vec<Vector> {
    let detected =
        || detect(&Vec::from_iter(texts.iter().map(|text| &**text))).into_iter().map(|found| found.0).collect();
    let analyzer = Analyzer::new(&language.map_or_else(detected, |language| vec![language]), &[], &[]);
    let keys: Vec<_> = texts.par_chunks(CHUNK).flat_map_iter(|chunk| term_keys(chunk, stock, &analyzer)).collect();
    drop(texts);

    let (mut numbers, mut frequencies) = (KeyMap::default(), Vec::new());
    let mut count = |(key, weight)| {
        let term = *numbers.entry(key).or_insert_with(|| {
            frequencies.push(0u32);
            frequencies.len() as u32 - 1
        });
        frequencies[term as usize] += 1;
        (term, weight)
    };
    let mut vectors: Vec<Vector> =
        keys.into_iter().map(|keys| keys.iter().copied().map(&mut count).collect()).collect();

    let documents = vectors.len() as f32;
    let idf = |&frequency: &u32| (documents / (frequency as f32 + FREQUENCY_PRIOR)).ln_1p();
    let weights: Vec<f32> = frequencies.iter().map(idf).collect();
    vectors.par_iter_mut().for_each(|vector| {
        vector.sort_unstable_by_key(|&(term, _)| term);
        vector.iter_mut().for_each(|(term, weight)| *weight *= weights[*term as usize]);
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    });
    vectors
}

/// The distinct terms of each text, each with the most that it counts there.
fn term_keys(texts: &[Box<str>], stock: &StockPhrases, analyzer: &Analyzer) -> impl Iterator<Item = Vec<(u64, f32)>> {
    let (mut tokens, mut weights, mut terms) = (Vec::new(), Vec::new(), KeyMap::default());
    texts.iter().map(move |text| {
        tokenize(text, &mut tokens);
        weights.clear();
        weights.resize(tokens.len(), 1.0);
        stock.for_each(&tokens, |phrase| weights[phrase].fill(STOCK_WEIGHT));
        let mut term = |token: &Token| *terms.entry(token.key).or_insert_with(|| analyzer.term(&text[token.span()]));
        let mut keys =
            Vec::from_iter(tokens.iter().zip(&weights).filter_map(|(token, &weight)| Some((term(token)?, weight))));
        keys.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        keys.dedup_by_key(|&mut (key, _)| key);
        keys
    })
}
