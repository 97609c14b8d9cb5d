//! Corpora with filler, footers, quotes and copies.

use latenta::{Document, Model, Note};

use crate::support::*;

fn with_text(documents: &[Document], text: impl Fn(usize, &str) -> String) -> Vec<Document> {
    documents.iter().enumerate().map(|(index, d)| Document { text: text(index, &d.text), ..d.clone() }).collect()
}

#[test]
fn filler_rows_get_no_topic_and_shape_none() {
    let real = themes(&[CHESS, BAKING, SAILING], 30);
    let filler = [("n/a thanks", 200), ("", 14), ("the", 13), ("--", 13), ("test", 60), ("no comment", 25)];
    let filler: Vec<_> = filler.into_iter().flat_map(|(text, count)| repeated(text, count)).collect();
    let fitted = fitted(Model::params(), &[real.clone(), filler.clone()].concat());
    assert_eq!((fitted.topics.len(), accuracy(&fitted.model, &real)), (3, 1.0));
    assert!(topic_ids(&fitted.model, &filler).iter().all(Option::is_none));
    assert!(fitted.notes.contains(&Note::Unmatched { unmatched: 325, documents: 415 }));
}

#[test]
fn a_footer_on_every_text_is_ignored() {
    for real in [themes(&[CHESS, BAKING, SAILING], 8), themes(&[CHESS, BAKING, SAILING], 100)] {
        let signed = with_text(&real, |_, text| format!("{text} Sent from the Larkfield help desk"));
        let model = fit(3, &signed);
        assert_eq!(accuracy(&model, &signed), 1.0);
        assert!(!model.terms().any(|term| ["Larkfield", "desk", "Sent"].contains(&term)));
    }
}

#[test]
fn five_publishers_footers_change_no_answer() {
    let footers = [
        "Subscribe to the Harbour Gazette for unlimited match reports, market news and crosswords.",
        "Copyright Valley Courier Group. All rights reserved. Reproduction without permission is prohibited.",
        "Follow the Northern Lantern on social media and download our free app for breaking alerts.",
        "Support independent journalism: donate to the Meadow Bulletin today and keep reporting free.",
        "Got a tip? Contact the Evening Beacon newsroom in confidence through our secure portal.",
    ];
    let (train, test) = news();
    let sign = |documents| with_text(documents, |index, text| format!("{text}\n{}", footers[index % 5]));
    let model = fit(5, &sign(&train));
    assert!(model.evaluate(&test).unwrap().forced.accuracy > 0.8);
    assert_eq!(topic_ids(&model, &sign(&test)), topic_ids(&model, &test));
    assert!(!model.terms().any(|term| ["Gazette", "Courier", "Lantern", "Meadow", "Beacon"].contains(&term)));
}

#[test]
fn a_phrase_that_is_the_subject_is_no_footer() {
    let things = ["laptop", "tablet", "phone", "router", "printer", "portal", "mailbox", "kiosk"];
    let openings = ["cannot reset the account password on", "refund the duplicate invoice charge for"];
    let texts: Vec<_> = openings.iter().flat_map(|opening| things.map(|thing| format!("{opening} {thing}"))).collect();
    let model = Model::params().topics(2).fit(&texts).unwrap();
    let ids = [topic_id(&model, "password reset"), topic_id(&model, "invoice refund")];
    assert!(ids[0].is_some() && ids[1].is_some() && ids[0] != ids[1]);
}

#[test]
fn quotes_of_other_subjects_shape_no_topic() {
    let real = themes(&[CHESS, BAKING, SAILING], 40);
    let quote = |index: usize| &real[index * 47 % real.len()].text;
    let replies = with_text(&real, |index, text| format!("{text}\n> {}\n> {}", quote(index), quote(index)));
    assert_eq!(accuracy(&fit(3, &replies), &replies), 1.0);
}

#[test]
fn near_copies_of_one_story_shape_no_topic_but_count() {
    let (train, _) = news();
    let copies =
        with_text(&vec![train[0].clone(); 11], |index, text| format!("Edition{index}: {text} Desk{index} filed"));
    let fitted = fitted(Model::params().topics(5), &[train.clone(), copies.clone()].concat());
    assert!(fitted.notes.contains(&Note::Copies(11)));
    assert_eq!(fitted.model.space().singular_values(), fit(5, &train).space().singular_values());
    assert_eq!(fitted.topics.iter().map(|topic| topic.size).sum::<usize>() + fitted.model.summary().unmatched, 251);
}

#[test]
fn thousands_of_identical_tickets_are_a_topic() {
    let real = themes(&[CHESS, BAKING, SAILING], 60);
    let documents = [real.clone(), repeated("reset my password", 5000)].concat();
    for params in [Model::params(), Model::params().topics(4)] {
        let model = params.fit(&documents).unwrap();
        assert_eq!(Vec::from_iter(model.topics().iter().map(|topic| topic.size)), [5000, 60, 60, 60]);
        assert!(model.topics()[0].name.contains("password"));
        assert!(model.classify("reset my password").unwrap().confidence > 0.8);
        assert_eq!((topic_id(&model, "password reset please"), accuracy(&model, &real)), (Some(0), 1.0));
    }
}

#[test]
fn copies_get_one_answer() {
    let copies = repeated("parcel arrived late", 30);
    let documents: Vec<_> =
        themes(&[CHESS, BAKING], 15).into_iter().zip(copies.clone()).flat_map(<[_; 2]>::from).collect();
    let model = Model::params().fit(&documents).unwrap();
    let answers = model.classify_batch(&documents, &Default::default()).unwrap();
    assert!(answers[1].topic.is_some() && answers.iter().skip(1).step_by(2).all(|answer| *answer == answers[1]));
}

#[test]
fn one_off_codes_do_not_grow_the_model() {
    let real = themes(&[CHESS, BAKING], 2500);
    let codes = |index: usize| String::from_iter((0..100).map(|code| format!(" sn{index}x{code}")));
    let coded = with_text(&real, |index, text| text.to_owned() + &codes(index));
    let model = fit(2, &coded);
    assert_eq!((model.terms().len(), accuracy(&model, &coded)), (32, 1.0));
    assert!(model.to_bytes().len() < 60_000);
}

#[test]
fn mixed_languages_are_reported_and_lose_their_stop_words() {
    let english = with_text(&themes(&[CHESS, BAKING], 30), |_, text| text.replace(' ', " of the "));
    let german = with_text(&theme("Segel Hafen Anker Ruder Welle Küste Boot Kapitän", 25), |_, text| {
        text.replace(' ', " und die ")
    });
    let german = with_text(&german, |_, text| format!("Wir haben es nicht mit der {text}"));
    let fitted = fitted(Model::params().topics(3), &[english, german].concat());
    assert!(
        fitted.notes.iter().any(|note| note.to_string().contains("mix languages (en 71%, de 29%)")),
        "{:?}",
        fitted.notes
    );
    assert!(!fitted.model.terms().any(|term| ["und", "die", "nicht", "the"].contains(&term)));
}

#[test]
fn the_users_stop_words_are_remembered() {
    let model = Model::params().topics(2).stop_words(vec!["Bread".into()]).fit(themes(&[CHESS, BAKING], 20)).unwrap();
    let model = Model::from_bytes(&model.to_bytes()).unwrap();
    assert!(topic_id(&model, "BREAD").is_none() && topic_id(&model, "flour").is_some());
}

#[test]
fn one_line_texts_that_share_nothing_give_no_confident_answer() {
    let lines = [
        "Compilers turn source into machine instructions",
        "A borrow checker prevents dangling pointers",
        "Unit tests catch regressions early",
        "New frameworks simplify web development",
        "Databases index rows for quick lookup",
        "Shares rallied after strong earnings",
        "Bond yields fell on weak inflation",
        "The central bank held rates",
        "Investors favour quick dividend payers",
        "A merger created the largest insurer",
        "The keeper saved a penalty",
        "She won the marathon in record time",
        "Rain delayed the final set",
        "A new coach joined the squad",
        "Fans cheered the strong home side",
        "Simmer the stock with onions",
        "Whisk eggs until pale",
        "Roast peppers early for sweetness",
        "Knead until smooth",
        "Season the soup with thyme",
    ];
    for params in [Model::params(), Model::params().topics(4)] {
        let fitted = params.fit_corpus(&latenta::Corpus::from_texts(lines).unwrap(), &()).unwrap();
        assert!(fitted.notes.iter().any(|note| matches!(note, Note::Unstable { .. })));
        assert!(fitted.notes.contains(&Note::TryEmbedder { few: true }));
        for text in ["The stock market is strong", "A quick new recipe", "Record rates of development"] {
            assert!(fitted.model.classify(text).unwrap().confidence < 0.7, "{text}");
        }
    }
}

#[test]
fn a_filler_word_counts_only_among_others() {
    let documents = [news().0, repeated("no test", 50)].concat();
    let model = fit(5, &documents);
    assert!(topic_id(&model, "test").is_none() && model.term_weights("a blood test").len() == 2);
}

#[test]
fn five_footers_are_found_among_thirty_texts() {
    let footers = [
        "Subscribe to the Gazette newsletter",
        "Copyright Valley Media, rights reserved",
        "Follow the Lantern online today",
        "Donate to the Meadow Bulletin",
        "Contact the Beacon newsroom desk",
    ];
    let signed =
        with_text(&themes(&[CHESS, BAKING, SAILING], 10), |index, text| format!("{text}. {}", footers[index / 6]));
    assert_eq!(fit(3, &signed).terms().filter(|term| footers.concat().contains(term)).count(), 0);
}
