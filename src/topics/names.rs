//! Describes topics by their most distinctive terms, and names them by words and phrases from their documents.

use std::collections::{BTreeMap, BTreeSet};

use crate::linalg::SparseMatrix;
use crate::lsa::{Reader, Vocabulary};
use crate::text::{display_form, is_bland};

/// The terms listed for a topic.
pub(crate) const TERMS: usize = 10;
/// The words or phrases in a name.
const NAME_PARTS: usize = 3;
/// The most words, or overlapping pairs of characters, in a phrase.
const PHRASE_TOKENS: usize = 3;

/// The best single-word terms of each group of rows, with their part in the Kullback-Leibler divergence of
/// the group from the other groups: p ln(p / q), which is high for a term both frequent and particular.
pub(crate) fn distinctive_terms(terms: &SparseMatrix, groups: &[&[usize]], vocabulary: &Vocabulary) -> Vec<Vec<(usize, f32)>> {
    let sums_of = |rows: &mut dyn Iterator<Item = &usize>| {
        let mut sums = vec![0.0; terms.width()];
        rows.for_each(|&row| terms.row(row).iter().for_each(|(term, value)| sums[term] += value));
        let total: f32 = sums.iter().sum();
        (sums, total)
    };
    let (all, all_total) = sums_of(&mut groups.iter().copied().flatten());
    let describe = |rows: &&[usize]| {
        let (sums, total) = sums_of(&mut rows.iter());
        let score = |term: usize| {
            let p = sums[term] / total;
            // The floor stops a term that no other group has from winning on that alone.
            let q = (all[term] - sums[term]).max(0.0) / (all_total - total).max(1e-3) + 0.02 * p;
            (term, p * (p / q).ln())
        };
        let mut scored: Vec<_> = (0..vocabulary.single_words()).filter(|&term| sums[term] > 0.0).map(score).collect();
        let by_score = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if scored.len() > 4 * TERMS {
            scored.select_nth_unstable_by(4 * TERMS, by_score);
            scored.truncate(4 * TERMS);
        }
        scored.sort_by(by_score);
        if scored.iter().any(|&(term, _)| !is_bland(vocabulary.word(term))) {
            scored.retain(|&(term, _)| !is_bland(vocabulary.word(term)));
        }
        scored.truncate(2 * TERMS);
        scored
    };
    rayon::iter::ParallelIterator::collect(rayon::iter::ParallelIterator::map(rayon::iter::IntoParallelRefIterator::par_iter(groups), describe))
}

/// A word or phrase that could stand in a name.
#[derive(Clone)]
pub(crate) struct Phrase {
    pub text: String,
    terms: Vec<u32>,
}

#[derive(Default)]
struct Usage {
    count: usize,
    documents: BTreeSet<usize>,
    spellings: BTreeMap<String, usize>,
}

/// For each of the `best` terms, the phrase in which `texts` mostly use it or else the word, with no word twice.
pub(crate) fn phrases(best: &[(usize, f32)], texts: &[&str], vocabulary: &Vocabulary, reader: &mut Reader) -> Vec<(Phrase, f32)> {
    let is_best = |term: u32| best.iter().any(|&(best, _)| best == term as usize);
    let mut usages = BTreeMap::<Vec<u32>, Usage>::new();
    for (document, text) in texts.iter().enumerate() {
        reader.read(vocabulary, text);
        let words: Vec<_> = reader.words().map(|(token, column)| (token.span(), column, column.is_some_and(is_best))).collect();
        for first in 0..words.len() {
            for run in (1..=PHRASE_TOKENS).map_while(|length| words.get(first..first + length)) {
                let adjoins = |a: &std::ops::Range<usize>, b: &std::ops::Range<usize>| b.start < a.end || matches!(&text[a.end..b.start], " " | "-");
                if run.iter().any(|word| word.1.is_none()) || !run.windows(2).all(|pair| adjoins(&pair[0].0, &pair[1].0)) {
                    break;
                }
                if run.iter().any(|word| word.2) {
                    let usage = usages.entry(run.iter().filter_map(|word| word.1).collect()).or_default();
                    usage.count += 1;
                    usage.documents.insert(document);
                    *usage.spellings.entry(display_form(&text[run[0].0.start..run[run.len() - 1].0.end])).or_default() += 1;
                }
            }
        }
    }

    let mut chosen: Vec<(Phrase, f32)> = Vec::new();
    for &(term, weight) in best {
        let (word, term) = (vocabulary.word(term), term as u32);
        let is_taken = |terms: &[u32]| {
            let mut taken = chosen.iter().flat_map(|(phrase, _)| &phrase.terms);
            taken.any(|&old| terms.iter().any(|&new| old == new || are_akin(vocabulary.word(old as usize), vocabulary.word(new as usize))))
        };
        if is_taken(&[term]) {
            continue;
        }
        let alone = usages.get(&vec![term]);
        let dominates = |terms: &[u32], usage: &Usage| {
            terms.len() > 1
                && terms.contains(&term)
                && usage.documents.len() >= 3.max(texts.len() / 8)
                && usage.count * 2 >= alone.map_or(0, |alone| alone.count)
                && BTreeSet::from_iter(terms).len() == terms.len()
                && !is_taken(terms)
        };
        let phrase = usages.iter().filter(|(terms, usage)| dominates(terms, usage)).max_by_key(|(terms, usage)| usage.count * (terms.len() + 2));
        let phrase = match phrase {
            Some((terms, usage)) => Phrase { text: usual(usage, terms, vocabulary), terms: terms.clone() },
            None => Phrase { text: alone.map_or_else(|| word.to_owned(), |usage| usual(usage, &[term], vocabulary)), terms: vec![term] },
        };
        chosen.push((phrase, weight));
    }
    chosen
}

/// The commonest spelling. Capitals must be the rule to count, since headlines and openings lend them to any word.
fn usual(usage: &Usage, terms: &[u32], vocabulary: &Vocabulary) -> String {
    let capitals = |text: &str| text.chars().filter(|c| c.is_uppercase()).count();
    let usual_capitals: usize = terms.iter().map(|&term| capitals(vocabulary.word(term as usize))).sum();
    let weight = |(text, count): &(&String, &usize)| **count * if capitals(text) <= usual_capitals { 4 } else { 1 };
    usage.spellings.iter().max_by_key(weight).map(|(text, _)| text.clone()).unwrap_or_default()
}

/// Whether two words are forms of one that the stemmer keeps apart, like "Israel" and "Israeli".
fn are_akin(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a.to_lowercase().eq(b.to_lowercase())).count();
    let shorter = a.chars().count().min(b.chars().count());
    shared >= 4 && shared + 1 >= shorter && a.chars().count().max(b.chars().count()) <= shared + 4
}

/// Hands out names, no two of which are the same words in any order or inflection.
pub(crate) struct Namer {
    given: BTreeSet<String>,
    term_sets: BTreeSet<BTreeSet<u32>>,
}

impl Namer {
    /// `given` are the names that exist already.
    pub fn new<'a>(given: impl Iterator<Item = &'a str>) -> Self {
        Self { given: given.map(str::to_lowercase).collect(), term_sets: BTreeSet::new() }
    }

    /// The first few of `phrases`, or more if those are taken.
    pub fn name(&mut self, phrases: &[(Phrase, f32)], id: u32) -> String {
        let first = |length: usize| phrases.iter().take(length).map(|(phrase, _)| phrase);
        let text = |length| Vec::from_iter(first(length).map(|phrase| phrase.text.as_str())).join(", ");
        let terms = |length| first(length).flat_map(|phrase| phrase.terms.iter().copied()).collect::<BTreeSet<_>>();
        let is_free = |&length: &usize| !self.given.contains(&text(length).to_lowercase()) && !self.term_sets.contains(&terms(length));
        let name = match (NAME_PARTS..=2 * NAME_PARTS).find(is_free).filter(|_| !phrases.is_empty()) {
            Some(length) => {
                self.term_sets.insert(terms(length));
                text(length)
            }
            None => format!("{} ({id})", if phrases.is_empty() { "topic".into() } else { text(NAME_PARTS) }),
        };
        self.given.insert(name.to_lowercase());
        name
    }
}
