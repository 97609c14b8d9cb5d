//! Texts that must get no topic, or little confidence.

use latenta::{Document, Model, Note, UpdateOptions};

use crate::support::*;

fn lines(text: &str) -> Vec<Document> {
    text.lines().map(|line| Document::new(line, line)).collect()
}

#[test]
fn a_few_texts_in_another_language_are_no_evidence_for_a_topic() {
    let ((train, test), german) = (news(), lines(include_str!("../text/cases/german_few.txt")));
    let fitted = fitted(Model::params(), &[train, german].concat());
    let english = topic_ids(&fitted.model, &test);
    let answer = topic_id(
        &fitted.model,
        "Die Stadt hat am Montag mit dem Bau der neuen Brücke begonnen, und sie wird nicht billig",
    );
    assert!(answer.is_none() || !english.contains(&answer), "{:?}", fitted.model);
    assert!(accuracy(&fitted.model, &test) > 0.9);
}

#[test]
fn an_update_leaves_other_subjects_refused() {
    let ((train, test), others) = (news(), lines(include_str!("../text/cases/offtopic.txt")));
    let model = Model::params().fit(&train).unwrap();
    for model in [&model, &update(&model, &test, UpdateOptions::default()).model] {
        assert_eq!(topic_ids(model, &others).iter().flatten().count(), 0);
    }
}

#[test]
fn one_word_never_gives_high_confidence() {
    let model = fit(5, &news().0);
    let answers = model.classify_batch(&Vec::from_iter(model.terms()), &FORCED).unwrap();
    assert!(answers.iter().all(|answer| answer.confidence < 0.8));
    assert!(model.classify("The coach praised the team after the cup final").unwrap().confidence > 0.9);
}

#[test]
fn the_sample_news_gives_its_five_sections_and_no_needless_note() {
    let fitted = fitted(Model::params(), &news().0);
    assert!(matches!(fitted.notes[..], [Note::ChoseCount { topics: 5, .. }]), "{:?}", fitted.notes);
    let words = fitted.topics.iter().flat_map(|topic| topic.name.split(", "));
    assert!(words.into_iter().all(|word| word.starts_with(char::is_lowercase)), "{:?}", fitted.model);
}
