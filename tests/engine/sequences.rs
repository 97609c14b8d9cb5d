//! Whatever is done to a model, in whatever order, an id keeps its subject and strangers stay refused.

use latenta::{Document, Error, Model, UpdateOptions};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

const THEMES: [&str; 5] = [CHESS, BAKING, SAILING, FOOTBALL, GARDEN];
/// The model starts with the first of them.
const FITTED: usize = 3;

#[derive(Clone, Debug)]
enum Step {
    /// With so many documents of each theme.
    Update([usize; 5]),
    Rename(usize),
    Merge(usize, usize),
    Drop(usize),
    AddWord(usize),
    SaveAndLoad,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => prop::array::uniform5(prop_oneof![3 => Just(0_usize), 1 => 1..3_usize, 2 => 15..60_usize]).prop_map(Step::Update),
        1 => (0..FITTED).prop_map(Step::Rename),
        1 => (0..FITTED, 0..FITTED).prop_map(|(a, b)| Step::Merge(a, b)),
        1 => (0..FITTED).prop_map(Step::Drop),
        1 => (0..FITTED).prop_map(Step::AddWord),
        1 => Just(Step::SaveAndLoad),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn ids_names_and_refusals_last(steps in prop::collection::vec(step(), 1..8)) {
        let mut model = fit(FITTED, &themes(&THEMES[..FITTED], 30));
        // The id that each of the first themes must have, and the names and words that were given.
        let mut ids = Vec::from_iter(THEMES[..FITTED].iter().map(|words| topic_id(&model, words)));
        let (mut names, mut words) = (std::collections::BTreeMap::new(), Vec::new());
        for (number, step) in steps.into_iter().enumerate() {
            match step {
                Step::Update(counts) => {
                    let window: Vec<Document> = THEMES.iter().zip(counts).flat_map(|(words, count)| theme(words, count)).collect();
                    match model.update(&corpus(&window), UpdateOptions::default(), &()) {
                        Err(Error::NoDocuments) if window.is_empty() => {}
                        fitted => model = fitted?.model,
                    }
                    for (words, _) in THEMES.iter().zip(counts).skip(FITTED).filter(|(_, count)| *count >= 15) {
                        let id = topic_id(&model, words);
                        prop_assert!(id >= Some(FITTED as u32), "a new theme got {id:?}");
                    }
                }
                Step::Rename(theme) if let Some(id) = ids[theme] => {
                    model.rename(id, &format!("name {number}"))?;
                    names.insert(id, format!("name {number}"));
                }
                Step::Merge(a, b) if let (Some(a), Some(b)) = (ids[a], ids[b]) && a != b => {
                    model.merge(&[a, b])?;
                    ids.iter_mut().filter(|id| **id == Some(b)).for_each(|id| *id = Some(a));
                }
                Step::Drop(theme) if let Some(dropped) = ids[theme] && model.topics().len() > 1 => {
                    model.drop_topic(dropped)?;
                    ids.iter_mut().for_each(|id| _ = id.take_if(|id| *id == dropped));
                }
                Step::AddWord(theme) if let Some(id) = ids[theme] => {
                    model.add_words(id, [format!("word{number}")])?;
                    words.push((format!("word{number}"), theme));
                }
                _ => model = Model::from_bytes(&model.to_bytes())?,
            }
            for (words, id) in THEMES.iter().zip(&ids) {
                prop_assert_eq!(topic_ids(&model, &theme(words, 7)), [*id; 7]);
            }
            prop_assert!(words.iter().all(|(word, theme)| topic_id(&model, word) == ids[*theme]));
            prop_assert!(model.topics().iter().all(|topic| names.get(&topic.id).is_none_or(|name| *name == topic.name)));
            prop_assert!(topic_id(&model, "").is_none() && topic_ids(&model, &theme(MORTGAGES, 7)) == [None; 7]);
        }
    }
}
