//! Finds the languages of a corpus. whatlang suggests candidates and their stop words decide among them, since on a few
//! words whatlang alone is often wrong.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{KeyMap, Language, key_of, spread, stop_words, tokenize};

/// Enough texts to meet a language that holds 2% of a corpus.
const SAMPLE: usize = 300;
/// The start of a text tells its language.
const PREFIX_BYTES: usize = 400;
/// A language is reported if it has one text in this many. Rarer ones can't be told from chance matches.
const RAREST_LANGUAGE: usize = 50;
/// The texts that whatlang is asked about in each round. It is slow, and the commonest language is among a dozen.
const VOTERS: usize = 12;
/// Running text in any language has a stop word in this many words; chance matches have fewer.
const WORDS_PER_STOP_WORD: usize = 8;

/// The languages of `texts` with their shares, commonest first. Never empty: English stands in.
pub(crate) fn detect(texts: &[&str]) -> Vec<(Language, f32)> {
    let indices = Vec::from_iter(spread(texts.len(), SAMPLE));
    let samples: Vec<_> = indices.into_par_iter().map(|index| Sample::new(texts[index])).collect();
    let mut left: Vec<_> = samples.iter().filter(|sample| !sample.words.is_empty()).collect();
    let total = left.len().max(1);

    let mut found: Vec<Candidate> = Vec::new();
    let mut shares = Vec::new();
    while let Some((best, explained)) = commonest(&left, &found) {
        let count = explained.iter().filter(|&&is| is).count();
        if count * RAREST_LANGUAGE < total || (count < 2 && !found.is_empty()) {
            break;
        }
        shares.push((best.language, count as f32));
        found.push(best);
        left = left.into_iter().zip(explained).filter_map(|(sample, is)| (!is).then_some(sample)).collect();
    }
    // Texts too short to tell are most likely in the main language.
    match shares.first_mut() {
        Some((_, count)) => *count += left.len() as f32,
        None => return vec![(Language::ENGLISH, 1.0)],
    }
    shares.into_iter().map(|(language, count)| (language, count / total as f32)).collect()
}

/// The language that explains most of the texts that are `left`, and which of them it explains.
fn commonest(left: &[&Sample], found: &[Candidate]) -> Option<(Candidate, Vec<bool>)> {
    let some: Vec<_> = spread(left.len(), VOTERS).map(|index| left[index].text).collect();
    let joined = some.join(" ");
    // The longest comes first, so that the other threads share out the rest meanwhile.
    let guesses: Vec<_> = [&[&*joined], &some[..]].concat().into_par_iter().with_max_len(1).map(guess).collect();
    let mut votes = BTreeMap::from_iter(Language::undetectable().map(|language| (language, 0)));
    votes.insert(Language::ENGLISH, 1);
    for language in guesses.into_iter().flatten() {
        *votes.entry(language).or_default() += 1;
    }
    votes.retain(|language, _| found.iter().all(|known| known.language != *language));
    let scored = votes.into_iter().map(|(language, votes)| {
        let candidate = Candidate::new(language);
        let explained: Vec<_> = left.iter().map(|sample| candidate.explains(sample, found)).collect();
        let hits: usize = left.iter().map(|sample| candidate.hits(sample, found)).sum();
        let count = explained.iter().filter(|&&is| is).count();
        // Sister languages share stop words, so whatlang's votes count too: all of them triple a score.
        ((count > 0, (hits + count) * (votes + VOTERS / 2)), candidate, explained)
    });
    scored.max_by_key(|(score, ..)| *score).map(|(_, candidate, explained)| (candidate, explained))
}

fn guess(text: &str) -> Option<Language> {
    whatlang::detect_lang(text).and_then(Language::detected)
}

struct Sample<'a> {
    text: &'a str,
    /// The distinct words of two letters or more, in lower case.
    words: BTreeSet<u64>,
    /// The language that its script settles, for scripts whose stop words are not set off by spaces.
    by_script: Option<Language>,
    /// The detector's own answer, which is slow to get.
    guess: OnceCell<Option<Language>>,
}

impl<'a> Sample<'a> {
    fn new(text: &'a str) -> Self {
        use whatlang::Script::{Hangul, Hiragana, Katakana, Mandarin, Thai};
        let text = &text[..text.floor_char_boundary(PREFIX_BYTES)];
        let mut tokens = Vec::new();
        tokenize(text, &mut tokens);
        let words = tokens.iter().map(|token| &text[token.span()]).filter(|word| word.len() > 1);
        let words = words.map(|word| key_of(super::display_form(word).to_lowercase().as_bytes())).collect();
        let settled = !text.is_ascii()
            && matches!(whatlang::detect_script(text), Some(Mandarin | Hiragana | Katakana | Hangul | Thai));
        let by_script = settled.then(|| guess(text)).flatten();
        Self { text, words, by_script, guess: OnceCell::new() }
    }
}

struct Candidate {
    language: Language,
    stop_keys: KeyMap<()>,
}

impl Candidate {
    fn new(language: Language) -> Self {
        let stop_keys = stop_words::of(language).iter().map(|word| (key_of(word.as_bytes()), ())).collect();
        Self { language, stop_keys }
    }

    /// The sample's stop words in this language that no language `found` so far accounts for.
    fn hits(&self, sample: &Sample, found: &[Candidate]) -> usize {
        let is_new = |key: &&u64| found.iter().all(|known| !known.stop_keys.contains_key(key));
        sample.words.iter().filter(|key| self.stop_keys.contains_key(key)).filter(is_new).count()
    }

    /// Whether the sample is in this language: by its script, by its stop words or, since heavily inflected languages
    /// use few of those, by whatlang's guess.
    fn explains(&self, sample: &Sample, found: &[Candidate]) -> bool {
        if let Some(language) = sample.by_script {
            return language == self.language;
        }
        let hits = self.hits(sample, found);
        let by_guess = || {
            let is_foreign = !sample.text.is_ascii() && found.iter().all(|known| known.hits(sample, &[]) == 0);
            is_foreign && *sample.guess.get_or_init(|| guess(sample.text)) == Some(self.language)
        };
        let by_stop_words = hits > usize::from(!found.is_empty() || self.language != Language::ENGLISH)
            && hits * WORDS_PER_STOP_WORD >= sample.words.len();
        by_stop_words || by_guess()
    }
}
