//! Learning from labels, and choosing the documents to label.

use std::collections::BTreeSet;

use latenta::{Corpus, Document, Error, Model, Note, UpdateOptions};

use crate::support::*;

#[test]
fn a_few_labels_name_and_steer_the_topics() {
    let (mut train, test) = news();
    train.iter_mut().skip(25).for_each(|document| document.label = None);
    let evaluation = Model::params().use_labels(true).fit(&train).unwrap().evaluate(&test).unwrap();
    assert_eq!(evaluation.forced.matching, latenta::evaluate::Matching::Name);
    assert!(evaluation.forced.macro_f1 > 0.85, "{}", evaluation.forced.macro_f1);
    assert!(matches!(Model::params().use_labels(true).fit(&train[25..]), Err(Error::NoLabels)));
}

#[test]
fn a_labelled_document_keeps_its_label_against_its_words() {
    let mut documents = news().0;
    let odd = documents.iter().position(|document| document.label.as_deref() == Some("sport")).unwrap();
    documents[odd].label = Some("health".into());
    documents.push(Document { label: Some("sport".into()), ..Document::new("blank", "and of the") });
    let fitted = fitted(Model::params().use_labels(true), &documents);
    let assigned = fitted.answers(0..documents.len(), false);
    assert!(documents.iter().zip(assigned).all(|(document, answer)| document.label.as_deref() == answer.topic));
    assert_eq!(name_of(&fitted.model, &documents[odd].text), Some("health"));
    assert!(fitted.notes.contains(&Note::UsedLabels { used: 240, given: 241 }));
    assert!(fitted.notes.contains(&Note::UnusableLabels(vec!["blank".into()])));
}

#[test]
fn a_class_may_be_several_themes_beside_a_tiny_one() {
    let giant = labelled(themes(&[CHESS, BAKING, SAILING, GARDEN], 150), Some("leisure"));
    let all = [giant, labelled(theme(MORTGAGES, 10), Some("money"))].concat();
    let partly = |(index, document): (usize, &Document)| Document {
        label: document.label.clone().filter(|_| index % 50 == 0 || index == 601),
        ..document.clone()
    };
    let model = Model::params().use_labels(true).fit(all.iter().enumerate().map(partly)).unwrap();
    assert_eq!(accuracy(&model, &all), 1.0);
}

#[test]
fn the_expected_accuracy_is_that_on_new_documents() {
    // One label in four is wrong, here and in the documents to come, so no model can pass 0.75.
    let noisy = |count| {
        let mut documents = themes(&[CHESS, BAKING], count);
        documents
            .iter_mut()
            .step_by(4)
            .for_each(|d| d.label = Some(if d.id.starts_with("chess") { "bread" } else { "chess" }.into()));
        documents
    };
    let fitted = fitted(Model::params().use_labels(true), &noisy(200));
    let scores = fitted.model.evaluate(&noisy(300)).unwrap().forced;
    let is_near = |note: &Note| matches!(*note, Note::ExpectedAccuracy { accuracy, margin } if f64::from(margin) > (f64::from(accuracy) - scores.accuracy).abs() && margin < 0.06);
    assert!(
        fitted.notes.iter().any(is_near) && scores.calibration_error.unwrap() < 0.1,
        "{:?} {scores:?}",
        fitted.notes
    );
}

#[test]
fn labels_are_joined_by_id() {
    let sheet = |rows: &[(&str, &str)]| Corpus::with_labels(rows.iter().map(|&(id, label)| (id.into(), label.into())));
    let mut corpus = sheet(&[("chess-1", "Games"), (" bread-2 ", "Food"), ("bread-3", " "), ("lost", "Food")]).unwrap();
    corpus.extend(labelled(themes(&[CHESS, BAKING], 30), None)).unwrap();
    let fitted = Model::params().use_labels(true).fit_corpus(&corpus, &()).unwrap();
    assert_eq!(
        Vec::from_iter(fitted.topics.iter().map(|topic| (&*topic.name, topic.size))),
        [("Games", 30), ("Food", 30)]
    );
    assert!(fitted.notes.contains(&Note::UnmatchedLabels(vec!["lost".into()])));
    assert!(matches!(sheet(&[("a", "Games"), ("a", "Food")]), Err(Error::AmbiguousLabel { .. })));
}

#[test]
fn suggestions_cover_every_theme_and_then_skip_what_is_labelled() {
    let all = [themes(&[CHESS, BAKING], 100), themes(&[SAILING, GARDEN], 20)].concat();
    let with_labels = |ids: &BTreeSet<String>| {
        Vec::from_iter(
            all.iter().map(|d| Document { label: d.label.clone().filter(|_| ids.contains(&d.id)), ..d.clone() }),
        )
    };
    let suggest = |ids| {
        BTreeSet::from_iter(
            Model::params().suggest(&corpus(&with_labels(ids)), 12, &()).unwrap().into_iter().map(|d| d.id),
        )
    };
    let none = BTreeSet::new();
    let first = suggest(&none);
    assert_eq!(accuracy(&Model::params().use_labels(true).fit(with_labels(&first)).unwrap(), &all), 1.0);
    assert!(first.len() == 12 && suggest(&first).is_disjoint(&first));
}

#[test]
fn labels_in_an_update_move_their_documents_and_can_make_a_topic() {
    let (train, test) = news();
    let model = Model::params().use_labels(true).fit(&train).unwrap();
    let is_banking =
        |document: &&Document| document.text.contains("bank") && document.label.as_deref() == Some("business");
    let banking = labelled(train.iter().filter(is_banking).cloned().collect(), Some("Banks"));
    let updated = update(&model, &banking, UpdateOptions { use_labels: true, prune: false }).model;
    assert!(banking.len() > 5 && banking.iter().all(|document| name_of(&updated, &document.text) == Some("Banks")));
    assert!(accuracy(&updated, &test) > 0.9);
}

#[test]
fn an_unusual_labelled_text_is_answered_but_others_like_it_are_not() {
    let texts = ["zugzwang", "morning fianchetto zeitnot patzer kibitzer"];
    let odd = labelled(texts.map(|text| Document::new(text, text)).into(), Some("chess"));
    let fitted = Model::params().use_labels(true).fit([themes(&[CHESS, BAKING], 100), odd].concat()).unwrap();
    let updated = update(&fitted, &themes(&[CHESS, BAKING], 40), UpdateOptions::default()).model;
    for model in [Model::from_bytes(&fitted.to_bytes()).unwrap(), updated] {
        assert_eq!(texts.map(|text| name_of(&model, text)), [Some("chess"); 2]);
        assert_eq!(name_of(&model, "morning lentils cumin turmeric saffron"), None);
    }
}
