//! What the page's script is given.

use std::collections::{BTreeMap, BTreeSet};

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use serde::Serialize;

use super::entry::Entry;
use super::map::Dot;
use super::matrix::Matrix;
use super::topics::Card;
use crate::Model;

#[derive(Serialize)]
struct Data<'r> {
    topics: Vec<TopicData<'r>>,
    /// The documents on the map.
    dots: &'r [Dot<'r>],
    /// Examples of each topic and subtopic, so that one with no document on the map still has a list.
    examples: Vec<&'r Entry<'r>>,
    /// The documents of the confusion matrix, by "row,column".
    cells: BTreeMap<String, CellData<'r>>,
    /// The words on the page that the model reads as one term, such as "card" and "cards", with spaces between them.
    forms: Vec<String>,
}

#[derive(Serialize)]
struct TopicData<'r> {
    id: Option<u32>,
    name: &'r str,
    size: usize,
    class: String,
    subtopics: Vec<TopicData<'r>>,
}

#[derive(Serialize)]
struct CellData<'r> {
    title: String,
    size: usize,
    documents: &'r [&'r Entry<'r>],
}

impl<'r> TopicData<'r> {
    fn new(card: &'r Card, class: String) -> Self {
        let subtopics = card.subtopics.iter().map(|subtopic| Self::new(subtopic, class.clone())).collect();
        Self { id: Some(card.topic.id), name: &card.topic.name, size: card.size, class, subtopics }
    }
}

/// JSON that is safe inside a `script` element. `unmatched` counts the documents with no topic, and has some of them.
pub fn json(
    model: &Model,
    cards: &[Card],
    unmatched: (usize, Vec<&Entry>),
    dots: &[Dot],
    matrix: Option<&Matrix>,
) -> String {
    let all_cards = || cards.iter().flat_map(|card| std::iter::once(card).chain(&card.subtopics));
    let no_topic =
        TopicData { id: None, name: "No topic", size: unmatched.0, class: String::new(), subtopics: Vec::new() };
    let mut examples = Vec::from_iter(all_cards().flat_map(|card| card.typical.iter().copied()).chain(unmatched.1));
    let mut seen = BTreeSet::from_iter(dots.iter().map(|dot| (&dot.entry.id, &dot.entry.text)));
    examples.retain(|entry| seen.insert((&entry.id, &entry.text)));

    let cells = matrix.into_iter().flat_map(|matrix| {
        matrix.cells().filter(|(_, cell)| !cell.examples.is_empty()).map(|((row, column), cell)| {
            // The isolates keep a right-to-left name from reordering the words around it.
            let (label, topic) = (&matrix.rows[row].0, matrix.columns[column].name.text);
            let title = format!("Labelled “\u{2068}{label}\u{2069}”, sorted into “\u{2068}{topic}\u{2069}”");
            (format!("{row},{column}"), CellData { title, size: cell.documents, documents: &cell.examples })
        })
    });
    let texts = dots.iter().flat_map(|dot| [&*dot.entry.title, &*dot.entry.text, dot.words]);
    let forms = forms(model, texts.chain(all_cards().map(|card| &*card.topic.name)));
    let topics = cards.iter().map(|card| TopicData::new(card, card.class())).chain([no_topic]).collect();
    let data = Data { topics, dots, examples, cells: cells.collect(), forms };
    // Without a "<", no text can end the element or open a comment in it.
    serde_json::to_string(&data).expect("strings and numbers always serialise").replace('<', "\\u003c")
}

/// Groups the words of `texts` by their term, with the model's own spelling of it. The script cuts words the same way.
fn forms<'t>(model: &Model, texts: impl Iterator<Item = &'t str>) -> Vec<String> {
    let categories = CodePointMapData::<GeneralCategory>::new();
    let in_word = GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Number).union(GeneralCategoryGroup::Mark);
    let words = foldhash::HashSet::from_iter(
        texts.flat_map(|text| text.split(|letter| !in_word.contains(categories.get(letter)))),
    );
    let (spellings, mut forms) = (Vec::from_iter(model.terms()), BTreeMap::<usize, BTreeSet<String>>::new());
    for word in words {
        if let [(term, _)] = model.term_weights(word)[..] {
            forms.entry(term).or_default().extend([word, spellings[term]].map(str::to_lowercase));
        }
    }
    forms.into_values().filter(|words| words.len() > 1).map(|words| Vec::from_iter(words).join(" ")).collect()
}
