//! From a spelling to its term: one Unicode form, lower case, no stop words, stemmed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use icu_normalizer::ComposingNormalizerBorrowed;
use serde::{Deserialize, Serialize};

use super::{KeyMap, Language, key_of, mix, scripts, stop_words, tokenize};

/// In capitals these are names, not the stop words that they spell.
pub(super) const ACRONYMS: [&str; 3] = ["US", "IT", "WHO"];

/// Korean particles and the commonest verb endings, longest first. Snowball has no Korean stemmer.
const KOREAN_ENDINGS: &str = "했습니다 합니다 입니다 에서는 으로는 에서 으로 에게 까지 부터 보다 했다 한다 하는 하고 이다 \
    은 는 이 가 을 를 의 에 와 과 도 로 만";

/// What a model remembers, so that classifying reads text exactly as fitting did.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Settings {
    language: Language,
    stop_words: BTreeSet<String>,
}

/// Decides which term, if any, a spelling stands for.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Settings", into = "Settings")]
pub(crate) struct Analyzer {
    settings: Settings,
    stop_keys: KeyMap<()>,
    stemmer: Option<frostem::Stemmer>,
}

impl From<Settings> for Analyzer {
    fn from(settings: Settings) -> Self {
        let stop_keys = settings.stop_words.iter().map(|word| (key_of(word.as_bytes()), ())).collect();
        Self { stop_keys, stemmer: settings.language.stemmer(), settings }
    }
}

impl From<Analyzer> for Settings {
    fn from(analyzer: Analyzer) -> Self {
        analyzer.settings
    }
}

impl Analyzer {
    /// Stems in the first of `languages`. Drops the stop words of all of them and the `extra` ones, but
    /// never the words of a `kept` phrase.
    pub fn new(languages: &[Language], extra: &[String], kept: &[&str]) -> Self {
        let language = languages.first().copied().unwrap_or(Language::ENGLISH);
        let words_of = |text: &str| {
            let mut tokens = Vec::new();
            tokenize(text, &mut tokens);
            tokens.iter().map(|token| fold(&text[token.span()], language).into_owned()).collect::<Vec<_>>()
        };
        let listed = languages.iter().flat_map(|&other| stop_words::of(other));
        let listed = listed.filter(|word| !word.contains(' ')).map(|word| fold(word, language).into_owned());
        let mut stop_words: BTreeSet<_> = listed.chain(extra.iter().flat_map(|word| words_of(word))).collect();
        for words in kept.iter().map(|phrase| words_of(phrase)) {
            // The "and" of "science and technology" is not what the phrase is about.
            if words.iter().all(|word| stop_words.contains(word)) {
                stop_words.retain(|word| !words.contains(word));
            }
        }
        Settings { language, stop_words }.into()
    }

    /// The key of the term that `spelling` stands for; none for a stop word, a number or a lone letter.
    pub fn term(&self, spelling: &str) -> Option<u64> {
        let word = fold(spelling, self.settings.language);
        if !is_meaningful(&word) || self.stop_keys.contains_key(&key_of(word.as_bytes())) {
            return None;
        }
        let stem = match self.stemmer {
            _ if word.ends_with(scripts::is_hangul) => Cow::Borrowed(without_korean_ending(&word)),
            // Short words are their own stems, and acronyms would collide: "iOS" with "IO".
            Some(stemmer) if word.len() > 3 => stemmer.stem(&word),
            _ => Cow::Borrowed(&*word),
        };
        // Mixed once more, so that terms and spellings can share one table.
        Some(mix(key_of(stem.as_bytes()), 0))
    }
}

pub(super) fn without_korean_ending(word: &str) -> &str {
    if !word.ends_with(scripts::is_hangul) {
        return word;
    }
    // Many two-syllable nouns merely end like a particle. A particle agrees with the sound before it: these follow
    // a syllable with a final consonant, and those one without.
    let is_particle = |stem: &str, ending: &str| match Vec::from_iter(stem.chars())[..] {
        [] => false,
        [only] if !(only as u32).wrapping_sub('가' as u32).is_multiple_of(28) => {
            ["은", "을", "이", "에", "에서"].contains(&ending)
        }
        [_] => ["는", "를", "가", "에", "에서"].contains(&ending),
        _ => true,
    };
    let stem = |ending| word.strip_suffix(ending).filter(|stem| is_particle(stem, ending));
    KOREAN_ENDINGS.split(' ').find_map(stem).unwrap_or(word)
}

fn is_meaningful(word: &str) -> bool {
    let mut chars = word.chars();
    let long_enough = chars.next().is_some_and(|first| chars.next().is_some() || scripts::stands_alone(first));
    // A pair with one of these particles straddles two Chinese words.
    let has_particle = !word.is_ascii() && word.contains(['的', '了', '是']);
    long_enough
        && !has_particle
        && !word.ends_with("'t")
        && !word.ends_with("’t")
        && !word.chars().all(char::is_numeric)
}

pub(super) fn normalized(spelling: &str) -> Cow<'_, str> {
    if spelling.is_ascii() {
        return spelling.into();
    }
    ComposingNormalizerBorrowed::new_nfkc().normalize(spelling).replace('\u{ad}', "").into()
}

/// One form for all the ways to write a word.
fn fold(spelling: &str, language: Language) -> Cow<'_, str> {
    if spelling.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return spelling.into();
    }
    let mut word = normalized(spelling);
    if word.contains(['.', 'İ']) {
        word = word.replace('.', "").replace('İ', "i").into();
    }
    match language.code() {
        "tr" | "az" => word.replace('I', "ı").to_lowercase().into(),
        "en" if ACRONYMS.contains(&&*word) => word,
        _ => word.to_lowercase().into(),
    }
}

impl Analyzer {
    /// The analyzer of a saved model.
    pub fn restored(language: Language, stop_words: Vec<String>) -> Self {
        Settings { language, stop_words: stop_words.into_iter().collect() }.into()
    }

    /// The same, but also dropping the stop words of `languages`, and never the words of a `kept` phrase.
    pub fn extended(&self, languages: &[Language], kept: &[&str]) -> Self {
        let new = Vec::from_iter([self.language()].into_iter().chain(languages.iter().copied()));
        let mut stop_words = self.settings.stop_words.clone();
        if !languages.is_empty() {
            stop_words.extend(Self::new(&new, &[], &[]).settings.stop_words);
        }
        Settings { language: self.language(), stop_words: without_kept(stop_words, kept, self.language()) }.into()
    }

    pub fn language(&self) -> Language {
        self.settings.language
    }

    pub fn stop_words(&self) -> impl Iterator<Item = &str> {
        self.settings.stop_words.iter().map(String::as_str)
    }
}

fn without_kept(mut stop_words: BTreeSet<String>, kept: &[&str], language: Language) -> BTreeSet<String> {
    for phrase in kept {
        let mut tokens = Vec::new();
        tokenize(phrase, &mut tokens);
        let words = Vec::from_iter(tokens.iter().map(|token| fold(&phrase[token.span()], language).into_owned()));
        if words.iter().all(|word| stop_words.contains(word)) {
            stop_words.retain(|word| !words.contains(word));
        }
    }
    stop_words
}
