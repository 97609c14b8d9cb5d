//! Finds the passages that many texts repeat word for word and that are not what those texts are about.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;

use crate::text::{Boilerplate, KeyMap, for_each_run, mix, spread};
use crate::vectorize::counter::Word;
use crate::vectorize::lexicon::Lexicon;

/// A passage on 2% of the texts is nearly always on enough of a sample this large.
const SAMPLE: usize = 500;
/// A passage recurs if this share of the sample has it, which allows for chance below that 2%, and this many texts.
const MIN_SHARE: f32 = 0.012;
const MIN_TEXTS: usize = 4;
/// Footers lie this near the end of a text, in words, and headers a quarter as near its start.
const REACH: usize = 150;

// The tests of `is_boilerplate` count the terms that a passage's texts have left without it. The bounds were set by
// judgement, to tell footers on news and mail from the set phrases of short tickets, and are tested on both.
/// Plenty else to say: this many terms, and this share of the text.
const PLENTY: (f32, f32) = (12.0, 0.4);
/// A sign-off: it leaves this many terms, and closes this share of its texts.
const SIGN_OFF: (f32, f32) = (3.0, 0.6);
/// On nearly all texts: it leaves this many terms, and is on this share of them.
const EVERYWHERE: (f32, f32) = (1.0, 0.9);
/// On unrelated texts: it leaves this many terms, and they are at most this many times as alike as any texts are.
const UNRELATED: (f32, f32) = (2.5, 1.5);

/// A run of words: its hash, and where it stands in its text.
type Run = (u64, Range<usize>);

/// `terms` gives the term of each spelling.
pub(in crate::vectorize) fn find(lexicon: &Lexicon, terms: &[Word]) -> Boilerplate {
    let all: Vec<_> = lexicon.texts().collect();
    let term = |word: &Word| terms[word.id() as usize];
    let read = |index: usize| {
        let (words, mut runs) = (all[index], Vec::new());
        for_each_run(words.iter().map(|word| lexicon.spellings[word.id() as usize].key), |hash, at| {
            runs.extend((at.start < REACH / 4 || at.end + REACH > words.len()).then_some((hash, at)));
        });
        let identity = words.iter().map(term).filter(|&t| t != Word::IGNORED).fold(0, |h, t| mix(h, t.0.into()));
        (identity, (words, runs))
    };
    let sample: Vec<_> = Vec::from_iter(spread(all.len(), SAMPLE)).into_par_iter().map(read).collect();
    // Copies of one text would pass for a passage that many texts share.
    let mut seen = BTreeSet::new();
    let (texts, mut runs): (Vec<_>, Vec<_>) =
        sample.into_iter().filter_map(|(identity, text)| seen.insert(identity).then_some(text)).unzip();

    let recurring = recurring(&runs);
    if recurring.is_empty() {
        return Boilerplate::default();
    }
    let remainder = |(words, runs): (&&[Word], &mut Vec<Run>)| {
        runs.retain(|(hash, _)| recurring.contains_key(hash));
        Remainder::of(words, runs, lexicon, terms)
    };
    let remainders: Vec<_> = texts.par_iter().zip(&mut runs).map(remainder).collect();
    let mut carriers = BTreeMap::<u64, Vec<usize>>::new();
    for (text, (words, runs)) in texts.iter().zip(&runs).enumerate() {
        let has_term = |(_, at): &&Run| words[at.clone()].iter().any(|word| term(word) != Word::IGNORED);
        runs.iter().filter(has_term).for_each(|(hash, _)| carriers.entry(*hash).or_default().push(text));
    }

    // The runs of one passage have the same carriers, and so are decided together.
    let (overall, mut decisions) =
        (LazyCell::new(|| likeness(&remainders, &Vec::from_iter(0..texts.len()))), BTreeMap::new());
    carriers.retain(|_, texts| {
        texts.dedup();
        *decisions.entry(texts.clone()).or_insert_with(|| is_boilerplate(&remainders, texts, || *overall))
    });
    Vec::from_iter(carriers.into_keys()).into()
}

/// The runs that enough of the texts have.
fn recurring(runs: &[Vec<Run>]) -> KeyMap<()> {
    // Each run's number of texts, and the last of them.
    let mut counts =
        KeyMap::<(u32, u32)>::with_capacity_and_hasher(runs.iter().map(Vec::len).sum(), Default::default());
    for (text, runs) in (1..).zip(runs) {
        for (hash, _) in runs {
            let (count, last) = counts.entry(*hash).or_default();
            *count += u32::from(std::mem::replace(last, text) != text);
        }
    }
    let enough = MIN_TEXTS.max((MIN_SHARE * runs.len() as f32) as usize) as u32;
    counts.into_iter().filter(|(_, (count, _))| *count >= enough).map(|(hash, _)| (hash, ())).collect()
}

/// What a text says apart from everything that recurs.
struct Remainder {
    terms: Vec<u32>,
    /// Of the text's terms, the share that remains.
    share: f32,
    /// Whether all that recurs in the text is a closing sentence.
    is_signed: bool,
}

impl Remainder {
    fn of(words: &[Word], recurring: &[Run], lexicon: &Lexicon, terms: &[Word]) -> Self {
        let mut own: Vec<_> = words.iter().map(|word| terms[word.id() as usize].0).collect();
        let before = own.iter().filter(|&&term| term != Word::IGNORED.0).count();
        recurring.iter().for_each(|(_, at)| own[at.clone()].fill(Word::IGNORED.0));
        own.retain(|&term| term != Word::IGNORED.0);
        let share = own.len() as f32 / before.max(1) as f32;
        own.sort_unstable();
        own.dedup();

        let tail = recurring.iter().rfold(words.len(), |start, (_, at)| if at.end >= start { at.start } else { start });
        let is_capital = |word: &Word| lexicon.spellings[word.id() as usize].text.starts_with(char::is_uppercase);
        // The text's own last word can recur by chance, so the capital may come second.
        let is_signed =
            words[tail..].iter().take(2).any(is_capital) && recurring.iter().all(|(_, at)| at.start >= tail);
        Self { terms: own, share, is_signed }
    }
}

/// A passage may go if its texts have plenty else to say, if it closes them, or if they have no more in common
/// than any texts do. Otherwise, like "reset my password", it is their subject.
fn is_boilerplate(remainders: &[Remainder], carriers: &[usize], overall: impl Fn() -> f32) -> bool {
    let mean = |of: fn(&Remainder) -> f32| {
        carriers.iter().map(|&text| of(&remainders[text])).sum::<f32>() / carriers.len() as f32
    };
    let (terms, share) = (mean(|rest| rest.terms.len() as f32), mean(|rest| rest.share));
    (terms >= PLENTY.0 && share >= PLENTY.1)
        || (terms >= SIGN_OFF.0 && mean(|rest| f32::from(rest.is_signed)) >= SIGN_OFF.1)
        || (terms >= EVERYWHERE.0 && carriers.len() as f32 >= EVERYWHERE.1 * remainders.len() as f32)
        || (terms >= UNRELATED.0 && likeness(remainders, carriers) <= UNRELATED.1 * overall())
}

/// The mean cosine between the term sets of two different `texts`.
fn likeness(remainders: &[Remainder], texts: &[usize]) -> f32 {
    let mut sums = foldhash::HashMap::<u32, f32>::default();
    let mut total = 0.0;
    for terms in texts.iter().map(|&text| &remainders[text].terms) {
        let weight = (terms.len() as f32).sqrt().recip();
        for &term in terms {
            let sum = sums.entry(term).or_default();
            total += 2.0 * weight * *sum;
            *sum += weight;
        }
    }
    total / (texts.len() * (texts.len() - 1)).max(1) as f32
}
