//! Finds how a topic's documents write its best terms: alone, or in phrases such as "interest rates".

use std::collections::BTreeSet;
use std::ops::Range;

use crate::text::{WordBounds, shown_spelling};
use crate::vectorize::{Vectorizer, Vocabulary};

/// The most words, or overlapping pairs of characters, in a phrase.
const LONGEST: usize = 3;
/// A phrase must occur in this many of a topic's typical texts, and in one of every so many, to be more than chance.
const MIN_TEXTS: usize = 3;
const ONE_TEXT_IN: usize = 8;
/// Two words are forms of one if they begin with this many letters in common, and the longer has at most as many more.
const ROOT_LETTERS: usize = 4;

/// A word or phrase that could stand in a name.
pub(crate) struct Phrase {
    pub text: String,
    terms: Vec<u32>,
}

/// One place where a text uses a run of terms.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Use<'a> {
    terms: [Option<u32>; LONGEST],
    document: usize,
    spelling: &'a str,
    is_in_mid_sentence: bool,
    /// False for syllables, or pairs of characters, that cut through a word.
    is_whole: bool,
}

/// For each of the `best` terms, the phrase in which `texts` mostly use it or else the word, with no word twice.
pub(crate) fn phrases(
    best: &[(usize, f32)],
    texts: &[&str],
    vocabulary: &Vocabulary,
    vectorizer: &mut Vectorizer,
) -> Vec<(Phrase, f32)> {
    let (mut uses, bounds) = (Vec::new(), WordBounds::new(texts));
    for (document, text) in texts.iter().enumerate() {
        vectorizer.read(vocabulary, text);
        find_uses(
            text,
            document,
            vectorizer,
            &bounds,
            |term| best.iter().any(|&(best, _)| best == term as usize),
            &mut uses,
        );
    }
    uses.sort_unstable();
    let runs: Vec<(Vec<u32>, &[Use])> = uses
        .chunk_by(|a, b| a.terms == b.terms)
        .map(|uses| (uses[0].terms.into_iter().flatten().collect(), uses))
        .collect();
    let is_whole = |uses: &[Use]| uses.iter().filter(|found| found.is_whole).count() * 2 >= uses.len();

    let mut chosen: Vec<(Phrase, f32)> = Vec::new();
    for &(term, weight) in best {
        let word = |term: u32| vocabulary.word(term as usize);
        let is_taken = |terms: &[u32]| {
            let mut taken = chosen.iter().flat_map(|(phrase, _)| &phrase.terms);
            taken.any(|&old| terms.iter().any(|&new| old == new || share_a_root(word(old), word(new))))
        };
        let term = term as u32;
        let alone = runs.iter().find(|(terms, _)| terms[..] == [term]).map_or(&[][..], |(_, uses)| uses);
        let dominates = |(terms, uses): &&(Vec<u32>, &[Use])| {
            terms.len() > 1
                && terms.contains(&term)
                && uses.len() * 2 >= alone.len()
                && uses.chunk_by(|a, b| a.document == b.document).count() >= MIN_TEXTS.max(texts.len() / ONE_TEXT_IN)
                && is_whole(uses)
                && BTreeSet::from_iter(terms).len() == terms.len()
                && !is_taken(terms)
        };
        // A longer phrase wins if it is nearly as common.
        let phrase = match runs.iter().filter(dominates).max_by_key(|(terms, uses)| uses.len() * (terms.len() + 2)) {
            Some((terms, uses)) => Phrase { text: spelling(uses), terms: terms.clone() },
            None if is_taken(&[term]) || !is_whole(alone) => continue,
            // The whole corpus knows better than a few headlines whether a word has a capital of its own.
            None if alone.is_empty()
                || (spelling(alone).contains(char::is_uppercase)
                    && spelling(alone).to_lowercase() == word(term).to_lowercase()) =>
            {
                Phrase { text: word(term).to_owned(), terms: vec![term] }
            }
            None => Phrase { text: spelling(alone), terms: vec![term] },
        };
        chosen.push((phrase, weight));
    }
    chosen
}

/// Adds each run of adjoining terms, in the text that `vectorizer` has read, that holds a wanted one.
fn find_uses<'a>(
    text: &'a str,
    document: usize,
    vectorizer: &Vectorizer,
    bounds: &WordBounds,
    is_wanted: impl Fn(u32) -> bool,
    uses: &mut Vec<Use<'a>>,
) {
    let words =
        Vec::from_iter(vectorizer.content_words().filter_map(|(token, term)| Some((token, term?, is_wanted(term?)))));
    let adjoin = |a: Range<usize>, b: Range<usize>| b.start < a.end || matches!(&text[a.end..b.start], " " | "-");
    let is_whole = bounds.in_text(text);
    for run in words
        .chunk_by(|a, b| adjoin(a.0.span(), b.0.span()))
        .flat_map(|words| (1..=LONGEST).flat_map(|length| words.windows(length)))
    {
        if run.iter().any(|word| word.2) {
            let span = run[0].0.span().start..run[run.len() - 1].0.span().end;
            let (terms, is_in_mid_sentence) =
                (std::array::from_fn(|index| run.get(index).map(|word| word.1)), run[0].0.in_mid_sentence(text));
            uses.push(Use {
                terms,
                document,
                spelling: &text[span.clone()],
                is_in_mid_sentence,
                is_whole: is_whole(span),
            });
        }
    }
}

fn spelling(uses: &[Use]) -> String {
    shown_spelling(uses.iter().map(|found| (found.spelling, 1, usize::from(found.is_in_mid_sentence))))
}

/// Whether two words are forms of one that the stemmer keeps apart, like "Israel" and "Israeli".
fn share_a_root(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a.to_lowercase().eq(b.to_lowercase())).count();
    let lengths = [a, b].map(|word| word.chars().count());
    shared >= ROOT_LETTERS
        && shared + 1 >= lengths[0].min(lengths[1])
        && lengths[0].max(lengths[1]) <= shared + ROOT_LETTERS
}
