//! Quality on public corpora: `NAME.train.jsonl.gz` and `NAME.test.jsonl.gz` in the folder `LATENTA_CORPORA`.

#![cfg(feature = "input")]

use std::collections::HashMap;
use std::path::PathBuf;

use latenta::{Category, Document, Model, Note};

use crate::support::*;

fn path(file: String) -> PathBuf {
    PathBuf::from(std::env::var_os("LATENTA_CORPORA").expect("LATENTA_CORPORA names the folder of the corpora"))
        .join(file)
}

fn splits(name: &str) -> [Vec<Document>; 2] {
    ["train", "test"].map(|split| latenta::input::read(path(format!("{name}.{split}.jsonl.gz"))).unwrap())
}

fn answered(model: &Model, documents: &[Document]) -> f64 {
    topic_ids(model, documents).iter().flatten().count() as f64 / documents.len() as f64
}

#[test]
#[ignore = "needs LATENTA_CORPORA"]
fn topics_match_the_classes_with_calibrated_confidence() {
    let floors = [
        ("bbc", 5, 0.95),
        ("agnews", 4, 0.8),
        ("20ng", 20, 0.68),
        ("stackoverflow", 20, 0.82),
        ("pt500", 5, 0.93),
        ("zh", 10, 0.92),
    ];
    for (name, classes, floor) in floors {
        let [train, test] = splits(name);
        let scores = fit(classes, &train).evaluate(&test).unwrap().forced;
        assert!(
            scores.macro_f1 >= floor && scores.calibration_error.unwrap() <= 0.16,
            "{name}: {} {:?}",
            scores.macro_f1,
            scores.calibration_error
        );
    }
}

#[test]
#[ignore = "needs LATENTA_CORPORA"]
fn the_number_of_topics_is_found() {
    for (name, expected) in [("bbc", 5..=5), ("classic3", 3..=3), ("20ng", 15..=25), ("stackoverflow", 15..=25)] {
        let count = Model::params().fit(&splits(name)[0]).unwrap().topics().len();
        assert!(expected.contains(&count), "{name}: {count}");
    }
}

#[test]
#[ignore = "needs LATENTA_CORPORA"]
fn unstable_topics_are_called_so() {
    for (name, classes, expected) in [("de", 9, true), ("huffpost", 19, true), ("bbc", 5, false), ("agnews", 4, false)]
    {
        let notes = fitted(Model::params().topics(classes), &splits(name)[0]).notes;
        assert_eq!(notes.iter().any(|note| matches!(note, Note::Unstable { .. })), expected, "{name}");
    }
}

#[test]
#[ignore = "needs LATENTA_CORPORA"]
fn a_news_model_answers_news_and_refuses_abstracts() {
    let [train, test] = splits("bbc");
    let model = fit(5, &train);
    let opening = |d: &Document| Document::new("", Vec::from_iter(d.text.split_whitespace().take(12)).join(" "));
    let shares = [&test, &test.iter().map(opening).collect(), &splits("classic3")[1], &splits("stackoverflow")[1]]
        .map(|documents| answered(&model, documents));
    assert!(shares[0] >= 0.93 && shares[1] >= 0.85 && shares[2] <= 0.15 && shares[3] <= 0.25, "{shares:?}");
    assert!(model.classify("Whales and dolphins are mammals that live in the ocean").unwrap().topic.is_none());
}

#[test]
#[ignore = "needs LATENTA_CORPORA"]
fn categories_and_five_labels_steer_the_topics() {
    for (name, named_floor, labelled_floor) in [("agnews", 0.82, 0.8), ("20ng", 0.7, 0.69), ("r8", 0.8, 0.7)] {
        let [mut train, test] = splits(name);
        let categories = Category::read(path(format!("{name}.categories.toml"))).unwrap();
        let mut seen = HashMap::new();
        for document in &mut train {
            let count = seen.entry(document.label.clone()).and_modify(|count| *count += 1).or_insert(1);
            document.label.take_if(|_| *count > 5);
        }
        for (params, floor) in
            [(Model::params().categories(categories), named_floor), (Model::params().use_labels(true), labelled_floor)]
        {
            let f1 = params.fit(&train).unwrap().evaluate(&test).unwrap().forced.macro_f1;
            assert!(f1 >= floor, "{name}: {f1}");
        }
    }
}

#[test]
#[ignore = "needs LATENTA_CORPORA"]
fn an_update_adds_sport_and_keeps_the_rest() {
    let [train, test] = splits("bbc");
    let is_sport = |document: &&Document| document.label.as_deref() == Some("sport");
    let old = Model::params().topics(4).fit(train.iter().filter(|document| !is_sport(document))).unwrap();
    let new = old.update(&corpus(&train), Default::default(), &()).unwrap().model;
    let (sport, rest): (Vec<_>, Vec<_>) = test.iter().partition(is_sport);
    let ids = |model: &Model, documents: &[&Document]| {
        Vec::from_iter(model.classify_batch(documents, &FORCED).unwrap().iter().map(|a| a.best.topic_id))
    };
    let share = |is: fn(&&u32) -> bool| ids(&new, &sport).iter().filter(is).count() * 100 / sport.len();
    assert!(share(|&&id| id >= 4) >= 95 && share(|&&id| id == 4) >= 75, "{new:?}");
    assert!(
        ids(&old, &rest).iter().zip(ids(&new, &rest)).filter(|(old, new)| *old == new).count() * 100 >= rest.len() * 95
    );
}
