//! Corpora and checks that the tests share.

use std::collections::BTreeSet;

use latenta::{ClassifyOptions, Corpus, Document, Fitted, Model, Params, UpdateOptions};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;

pub const CHESS: &str = "chess bishop knight pawn rook queen checkmate gambit endgame grandmaster castling tournament";
pub const BAKING: &str = "bread flour dough oven yeast loaf rye crust knead sourdough butter pasta";
pub const SAILING: &str = "sail mast harbour keel tide anchor rudder yacht regatta wind deck crew";
pub const FOOTBALL: &str = "striker goal scored match goalkeeper penalty league referee midfield stadium corner derby";
pub const GARDEN: &str = "compost tulip seedling prune soil hedge mulch greenhouse weeds roses spade bulbs";
pub const MORTGAGES: &str =
    "mortgage lender deposit repayment loan borrower equity broker interest arrears valuation fixed";

/// Words that every theme uses.
pub const COMMON: &str = "morning friend small town visit story long old";

pub const FORCED: ClassifyOptions = ClassifyOptions { top: 0, min_confidence: 0.0, force: true, explain: false };

/// `count` texts of six of a theme's words and two common ones, labelled with its first word.
pub fn theme(words: &str, count: usize) -> Vec<Document> {
    let words: Vec<_> = words.split(' ').collect();
    let common: Vec<_> = COMMON.split(' ').collect();
    let mut random = Xoshiro256Plus::seed_from_u64(count as u64);
    let document = |index| {
        let mut chosen: Vec<_> =
            words.choose_multiple(&mut random, 6).chain(common.choose_multiple(&mut random, 2)).copied().collect();
        chosen.shuffle(&mut random);
        Document { label: Some(words[0].into()), ..Document::new(format!("{}-{index}", words[0]), chosen.join(" ")) }
    };
    (0..count).map(document).collect()
}

pub fn themes(themes: &[&str], each: usize) -> Vec<Document> {
    themes.iter().flat_map(|words| theme(words, each)).collect()
}

pub fn repeated(text: &str, count: usize) -> Vec<Document> {
    (0..count).map(|index| Document::new(format!("{text}-{index}"), text)).collect()
}

pub fn parse(lines: &str) -> Vec<Document> {
    let document = |line| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| row[name].as_str().unwrap().to_owned();
        Document { label: Some(field("label")), ..Document::new(field("id"), field("text")) }
    };
    lines.lines().map(document).collect()
}

/// The sample's training and test items.
pub fn news() -> (Vec<Document>, Vec<Document>) {
    (parse(include_str!("../../data/news.train.jsonl")), parse(include_str!("../../data/news.test.jsonl")))
}

pub fn corpus(documents: &[Document]) -> Corpus {
    Corpus::from_texts(documents).unwrap()
}

pub fn fitted(params: Params, documents: &[Document]) -> Fitted {
    params.fit_corpus(&corpus(documents), &()).unwrap()
}

pub fn fit(topics: usize, documents: &[Document]) -> Model {
    Model::params().topics(topics).fit(documents).unwrap()
}

pub fn topic_ids(model: &Model, documents: &[Document]) -> Vec<Option<u32>> {
    model.classify_batch(documents, &ClassifyOptions::default()).unwrap().iter().map(|answer| answer.topic_id).collect()
}

pub fn topic_id(model: &Model, text: &str) -> Option<u32> {
    model.classify(text).unwrap().topic_id
}

/// The share of `documents` in the topic of their label, where no topic counts as wrong.
pub fn accuracy(model: &Model, documents: &[Document]) -> f64 {
    model.evaluate(documents).unwrap().scores.accuracy
}

/// Every word of every name and list of terms, in lower case.
pub fn shown_words(model: &Model) -> BTreeSet<String> {
    let phrases = model.topics().iter().flat_map(|topic| topic.terms.iter().chain([&topic.name]));
    phrases.flat_map(|phrase| phrase.split([',', ' '])).map(str::to_lowercase).collect()
}

pub fn names(model: &Model) -> Vec<&str> {
    model.topics().iter().map(|topic| topic.name.as_str()).collect()
}

pub fn name_of<'m>(model: &'m Model, text: &str) -> Option<&'m str> {
    model.classify(text).unwrap().topic
}

/// Two broad themes, each of two narrow ones.
pub fn nested() -> Vec<Document> {
    let broad = |words: &str, narrow: [&str; 2]| {
        let documents = themes(&narrow, 40).into_iter().zip(theme(words, 80));
        documents
            .map(|(narrow, broad)| Document { text: format!("{} {}", narrow.text, broad.text), ..narrow })
            .collect::<Vec<_>>()
    };
    [
        broad("sport trophy champion coach fans victory season club", [FOOTBALL, SAILING]),
        broad("home kitchen family weekend house cosy table shed", [BAKING, GARDEN]),
    ]
    .concat()
}

pub fn update(model: &Model, documents: &[Document], options: UpdateOptions) -> Fitted {
    model.update(&corpus(documents), options, &()).unwrap()
}

pub fn labelled(documents: Vec<Document>, label: Option<&str>) -> Vec<Document> {
    documents.into_iter().map(|document| Document { label: label.map(str::to_owned), ..document }).collect()
}
