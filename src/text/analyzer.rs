//! From a spelling to its term: one Unicode form, lower case, no stop words, stemmed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::spelling::normalized;
use super::words::{APOSTROPHES, HEBREW_QUOTES};
use super::{KeyMap, Language, key_of, korean, mix, scripts, semitic, stop_words, tokenize};

/// Words of up to this many bytes are their own stems. Acronyms would collide otherwise: "iOS" with "IO".
const MAX_UNSTEMMED_BYTES: usize = 3;
/// From this many in a row, the letter X hides something, as in "XXXX1234". "XXL" and "Exxon" have fewer.
const MIN_REDACTION: usize = 3;

/// Decides which term, if any, a spelling stands for.
#[derive(Clone)]
pub(crate) struct Analyzer {
    language: Language,
    stop_words: BTreeSet<String>,
    stop_keys: KeyMap<()>,
    stemmer: Option<frostem::Stemmer>,
}

impl Analyzer {
    /// Stems in the first of `languages`. Drops the stop words of all of them and the `extra` ones, but
    /// never the words of a `kept` phrase.
    pub fn new(languages: &[Language], extra: &[String], kept: &[&str]) -> Self {
        let language = languages.first().copied().unwrap_or(Language::ENGLISH);
        let extra = extra.iter().flat_map(|phrase| folded_words(phrase, language));
        Self::with_stop_words(language, extra)
            .extended(if languages.is_empty() { &[Language::ENGLISH] } else { languages }, kept)
    }

    /// Drops exactly these `stop_words`, which are folded already, as a saved model's are.
    pub fn with_stop_words(language: Language, stop_words: impl IntoIterator<Item = String>) -> Self {
        let stop_words = BTreeSet::from_iter(stop_words);
        let stop_keys = stop_words.iter().map(|word| (key_of(word.as_bytes()), ())).collect();
        Self { language, stop_words, stop_keys, stemmer: language.stemmer() }
    }

    /// The same, but also dropping the stop words of `languages`, and never the words of a `kept` phrase.
    pub fn extended(&self, languages: &[Language], kept: &[&str]) -> Self {
        let listed =
            languages.iter().flat_map(|&other| stop_words::of(other).into_iter().chain(stop_words::hesitations()));
        let mut stop_words = self.stop_words.clone();
        stop_words.extend(listed.filter(|word| !word.contains(' ')).map(|word| fold(word, self.language).into_owned()));
        for words in kept.iter().map(|phrase| folded_words(phrase, self.language)) {
            // The "and" of "science and technology" is not what the phrase is about.
            if words.iter().all(|word| stop_words.contains(word)) {
                stop_words.retain(|word| !words.contains(word));
            }
        }
        Self::with_stop_words(self.language, stop_words)
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn stop_words(&self) -> impl Iterator<Item = &str> {
        self.stop_words.iter().map(String::as_str)
    }

    /// The key of the term that `spelling` stands for; none for a stop word, a number or a lone letter.
    pub fn term(&self, spelling: &str) -> Option<u64> {
        let language = self.language;
        let word = fold(spelling, language);
        let is_stop_word = |word: &str| self.stop_keys.contains_key(&key_of(word.as_bytes()));
        if !is_meaningful(&word) || is_stop_word(&word) {
            return None;
        }
        // `bare` is the form that the stop list knows, and `root` the one that the stemmer is given.
        let (bare, root) = if word.ends_with(korean::is_hangul) {
            let stem = korean::stem(&word);
            (stem, stem)
        } else if word.is_ascii() || language.borrows_semitic_script() {
            (&*word, &*word)
        } else {
            (semitic::without_conjunction(&word), semitic::without_prefixes(&word))
        };
        if bare.len() < word.len() && is_stop_word(bare) {
            return None;
        }
        let stem = match self.stemmer {
            Some(stemmer) if root.len() > MAX_UNSTEMMED_BYTES => stemmer.stem(root),
            _ => Cow::Borrowed(root),
        };
        // Mixed once more, so that terms and spellings can share one table.
        Some(mix(key_of(stem.as_bytes()), 0))
    }
}

fn folded_words(text: &str, language: Language) -> Vec<String> {
    let mut tokens = Vec::new();
    tokenize(text, &mut tokens);
    tokens.iter().map(|token| fold(&text[token.span()], language).into_owned()).collect()
}

fn is_meaningful(word: &str) -> bool {
    let mut chars = word.chars();
    let long_enough = chars.next().is_some_and(|first| chars.next().is_some() || scripts::stands_alone(first));
    // A pair with one of these particles straddles two Chinese words.
    let has_particle = !word.is_ascii() && word.contains(['的', '了', '是']);
    let is_negation = word.strip_suffix('t').is_some_and(|verb| verb.ends_with(APOSTROPHES));
    long_enough && !has_particle && !is_negation && !is_redacted(word) && !word.chars().all(char::is_numeric)
}

/// Whether `word` is all X, as in "XX/XX/2019", or a number that is partly hidden by them.
fn is_redacted(word: &str) -> bool {
    let hidden = word.bytes().filter(|&byte| byte == b'x').count();
    (hidden == word.len() || hidden >= MIN_REDACTION) && word.bytes().all(|byte| byte == b'x' || byte.is_ascii_digit())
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
    let word = match language.code() {
        "tr" | "az" => word.replace('I', "ı").to_lowercase(),
        "en" if stop_words::ACRONYMS.contains(&&*word) => return word,
        _ => word.to_lowercase(),
    };
    if word.is_ascii() {
        return word.into();
    }
    let is_hebrew = word.starts_with(semitic::is_hebrew);
    let plain = |c| match c {
        'ё' => Some('е'),
        // A stress mark that no letter has absorbed, and the choice between the two looks of an emoji.
        '\u{301}' | '\u{fe0e}' | '\u{fe0f}' => None,
        _ if is_hebrew && HEBREW_QUOTES.contains(&c) => None,
        _ if language.borrows_semitic_script() => Some(c),
        _ => (!semitic::is_optional_mark(c)).then(|| semitic::plain_letter(c)),
    };
    word.chars().filter_map(plain).collect()
}
