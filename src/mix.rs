//! Each topic's share of a text that covers several.
//!
//! The text is cut into passages, and each is scored. The Viterbi algorithm then finds the likeliest sequence of topics
//! in which a change of topic has a cost, so that one ambiguous sentence starts no new topic. Each section of that
//! sequence is classified as a text of its own, and counts by its length.

use std::ops::Range;

use icu_segmenter::SentenceSegmenter;
use rayon::prelude::*;
use serde::Serialize;

use crate::{AsText, ClassifyOptions, Error, Model, Result};

/// A shorter sentence, of about five words, says too little, and joins the next.
const MIN_PASSAGE_BYTES: usize = 30;
/// A longer one is cut, to at most about 20 words, so that text without punctuation has passages too.
const MAX_PASSAGE_BYTES: usize = 120;
/// The cost of a change of topic, as a log of odds. On joined news articles in English and German, 2 to 4 did equally
/// well; less splits more plain articles, and more misses short halves.
const CHANGE_COST: f32 = 3.0;
/// No passage counts against a topic more than this probability would, so one passage can't outvote many.
const MIN_PROBABILITY: f32 = 1e-4;
/// Passages are scored this many at a time, so that a long text doesn't need a row of probabilities for each.
const BATCH_PASSAGES: usize = 4096;

/// How much of a text is on one topic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicShare<'m> {
    /// The topic's name; none for the part of the text that has no matching topic.
    pub topic: Option<&'m str>,
    /// Its id.
    pub topic_id: Option<u32>,
    /// Its share of the text's characters, to four decimals.
    pub share: f64,
}

impl Model {
    /// For each text, the topics of its passages with their shares, largest first, which add up to one. A text on one
    /// subject gets the topic that [`classify_batch`](Self::classify_batch) gives it with the same `options`.
    pub fn mix(&self, texts: &[impl AsText], options: &ClassifyOptions) -> Result<Vec<Vec<TopicShare<'_>>>> {
        if self.needs_vectors() {
            let cause =
                "the model needs a supplied vector for each text, and passages have none; classify passages yourself";
            return Err(Error::Vectors(cause.into()));
        }
        let texts = Vec::from_iter(texts.iter().map(AsText::text));
        let passages: Vec<_> = texts.par_iter().map(|text| passages(text)).collect();
        let mut paths = vec![Viterbi::default(); texts.len()];
        let divided = passages.iter().enumerate().filter(|(_, passages)| passages.len() > 1);
        let all = divided.flat_map(|(text, passages)| passages.iter().map(move |passage| (text, passage.clone())));
        for batch in Vec::from_iter(all).chunks(BATCH_PASSAGES) {
            let scored = Vec::from_iter(batch.iter().map(|(text, passage)| &texts[*text][passage.clone()]));
            for ((text, _), probabilities) in batch.iter().zip(self.probabilities(&scored)?.rows()) {
                paths[*text].step(probabilities.iter().copied());
            }
        }

        let mut sections = Vec::new();
        for (index, (path, passages)) in paths.iter().zip(&passages).enumerate() {
            let text = texts[index];
            let of_run = |run: Range<usize>| (index, &text[passages[run.start].start..passages[run.end - 1].end]);
            if passages.len() > 1 {
                sections.extend(path.runs().into_iter().map(of_run))
            } else {
                sections.push((index, text))
            }
        }
        let options = ClassifyOptions { top: 0, explain: false, ..*options };
        let answers = self.classify_batch(&Vec::from_iter(sections.iter().map(|(_, section)| *section)), &options)?;
        let mut mixes = vec![Vec::<TopicShare>::new(); texts.len()];
        for ((text, section), answer) in sections.into_iter().zip(answers) {
            let (mix, length) = (&mut mixes[text], section.chars().count().max(1) as f64);
            match mix.iter_mut().find(|part| part.topic_id == answer.topic_id) {
                Some(part) => part.share += length,
                None => mix.push(TopicShare { topic: answer.topic, topic_id: answer.topic_id, share: length }),
            }
        }
        for mix in &mut mixes {
            let total: f64 = mix.iter().map(|part| part.share).sum();
            mix.iter_mut().for_each(|part| part.share = (1e4 * part.share / total).round() / 1e4);
            mix.sort_by(|a, b| b.share.total_cmp(&a.share));
        }
        Ok(mixes)
    }
}

/// Sentences, with short ones joined and long ones cut. Together they are the whole text.
fn passages(text: &str) -> Vec<Range<usize>> {
    let (mut passages, mut start) = (Vec::<Range<usize>>::new(), 0);
    for end in SentenceSegmenter::new(Default::default()).segment_str(text) {
        while end - start > MAX_PASSAGE_BYTES {
            let length = (end - start) / (end - start).div_ceil(MAX_PASSAGE_BYTES);
            let limit = text.floor_char_boundary(start + length);
            let space = text[start..limit].rfind(char::is_whitespace).filter(|&at| at >= MIN_PASSAGE_BYTES);
            passages.push(start..space.map_or(limit, |at| start + at));
            start = passages[passages.len() - 1].end;
        }
        if end - start >= MIN_PASSAGE_BYTES {
            passages.push(start..end);
            start = end;
        }
    }
    if let Some(last) = passages.last_mut() {
        last.end = text.len();
    }
    passages
}

/// The likeliest sequence of topics (Viterbi 1967). Every change costs the same, so the best sequence always changes
/// from the topic that led at the passage before, and only where the leader's run began has to be remembered.
#[derive(Clone, Default)]
struct Viterbi {
    /// For each topic, the best sequence that ends in it: its log probability less the leader's, and where its last run began.
    ends: Vec<(f32, usize)>,
    /// After each passage, where the leader's last run began.
    starts: Vec<usize>,
}

impl Viterbi {
    fn step(&mut self, probabilities: impl ExactSizeIterator<Item = f32>) {
        self.ends.resize(probabilities.len(), (0.0, 0));
        for (end, probability) in self.ends.iter_mut().zip(probabilities) {
            if end.0 < -CHANGE_COST {
                *end = (-CHANGE_COST, self.starts.len());
            }
            end.0 += probability.max(MIN_PROBABILITY).ln();
        }
        let (best, start) = self.ends.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        self.ends.iter_mut().for_each(|end| end.0 -= best);
        self.starts.push(start);
    }

    /// The runs of passages with one topic, in order.
    fn runs(&self) -> Vec<Range<usize>> {
        let ending_at = |end: usize| Some(self.starts[end.checked_sub(1)?]..end);
        let mut runs = Vec::from_iter(std::iter::successors(ending_at(self.starts.len()), |run| ending_at(run.start)));
        runs.reverse();
        runs
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256Plus;

    use super::*;

    #[test]
    fn the_runs_are_those_of_the_best_of_all_sequences() {
        const TOPICS: usize = 3;
        let mut random = Xoshiro256Plus::seed_from_u64(0);
        for passages in (1..=6).cycle().take(120) {
            let rows =
                Vec::from_iter((0..passages).map(|_| [0; TOPICS].map(|_| random.gen_range(-8.0_f32..0.0).exp())));
            let sequence = |code: usize| Vec::from_iter((0..passages).map(|place| code / TOPICS.pow(place) % TOPICS));
            let score = |topics: &Vec<usize>| {
                let changes = topics.windows(2).filter(|pair| pair[0] != pair[1]).count();
                topics.iter().zip(&rows).map(|(&topic, row)| row[topic].ln()).sum::<f32>()
                    - CHANGE_COST * changes as f32
            };
            let best = (0..TOPICS.pow(passages)).map(sequence).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
            let mut path = Viterbi::default();
            rows.iter().for_each(|row| path.step(row.iter().copied()));
            assert!(path.runs().iter().map(|run| run.len()).eq(best.chunk_by(|a, b| a == b).map(<[usize]>::len)));
        }
    }

    #[test]
    fn passages_cover_a_text_in_any_script() {
        for part in ["No. The bank kept its rates unchanged today. ", "no stops at all ", "央行维持利率不变", "é"]
        {
            let text = part.repeat(200);
            let found = passages(&text);
            assert_eq!(String::from_iter(found.iter().map(|passage| &text[passage.clone()])), text);
            let allowed = MIN_PASSAGE_BYTES..MAX_PASSAGE_BYTES + MIN_PASSAGE_BYTES;
            assert!(found.iter().all(|passage| allowed.contains(&passage.len())), "{found:?}");
        }
    }
}
