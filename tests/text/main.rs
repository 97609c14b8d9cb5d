//! Words as people write them, through a whole fit. The files in `cases/` are model-written and model-labelled; each
//! has three themes.

use std::collections::{BTreeMap, BTreeSet};

use latenta::Model;

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/text/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each row's text and label.
fn rows(name: &str) -> Vec<(String, String)> {
    csv::Reader::from_reader(case(name).as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn fit<'a>(texts: impl Iterator<Item = &'a str>) -> Model {
    Model::params().topics(3).fit(Vec::from_iter(texts)).unwrap()
}

#[track_caller]
fn assert_no_topic_lists(model: &Model, words: &str) {
    let terms = model.topics().iter().flat_map(|topic| &topic.terms);
    for word in terms.flat_map(|term| term.split([' ', '-'])) {
        assert!(!words.split(' ').any(|unwanted| unwanted == word.to_lowercase()), "{word}");
    }
}

/// The topics are the labels, a row without a label has no topic, and none of `unwanted` describes a topic.
#[track_caller]
fn assert_sorted_by_theme(name: &str, unwanted: &str) {
    let rows = rows(name);
    let model = fit(rows.iter().map(|(text, _)| text.as_str()));
    let mut topics = BTreeMap::<_, BTreeSet<_>>::new();
    for (text, label) in &rows {
        let topic = model.classify(text).unwrap().topic_id;
        if label.is_empty() {
            // "Right" is also a word.
            assert!(topic.is_none() || text.contains("right"), "{text}");
        } else {
            topics.entry(topic.expect(text)).or_default().insert(label);
        }
    }
    assert!(topics.values().all(|labels| labels.len() == 1), "{topics:?}");
    assert_no_topic_lists(&model, unwanted);
}

#[test]
fn html_in_cells() {
    assert_sorted_by_theme("html_cells.csv", "li ul strong span style font 12px div nbsp amp");
}

#[test]
fn handles() {
    assert_sorted_by_theme("mentions_reply.csv", "marlo dune oak ember quillfox tinwhistle9");
}

#[test]
fn hesitations() {
    assert_sorted_by_theme("transcript.csv", "uh huh mhm um erm gonna inaudible");
}

#[test]
fn broken_words() {
    assert_sorted_by_theme("hyphen.csv", "punc ture seed ling hel met");
}

#[test]
fn emoji() {
    let rows = rows("emoji.csv");
    let model = fit(rows.iter().map(|(text, _)| text.as_str()));
    for (text, _) in &rows {
        assert!(model.classify(text).unwrap().topic_id.is_some(), "{text}");
    }
}

#[test]
fn hebrew() {
    assert_sorted_by_theme("hebrew.csv", "של עם");
}

#[test]
fn arabic() {
    assert_sorted_by_theme("arabic.csv", "ان او الى ايضا وقد وكان وعلى وهذا وفي");
}

#[test]
fn korean() {
    assert_sorted_by_theme("korean.csv", "너무 정말 있습니다");
}

#[test]
fn russian() {
    assert_sorted_by_theme("russian.csv", "всё её ещё очень");
}

#[test]
fn chat_stamps_senders_and_attachments() {
    let chat = case("chat.txt");
    let model = fit(chat.lines());
    for line in chat.lines() {
        assert_eq!(model.classify(line).unwrap().topic_id.is_none(), line.ends_with("<Media omitted>"), "{line}");
    }
    assert_no_topic_lists(&model, "ines kade orla venn pavo lind tobin marsh pm media omitted");
}

#[test]
fn no_part_of_an_address_is_saved() {
    let addresses = case("addresses.txt");
    let rows = rows("hyphen.csv").into_iter().zip(addresses.lines().cycle());
    let texts = Vec::from_iter(rows.map(|((text, _), address)| format!("{address} {text}")));
    let saved = String::from_utf8_lossy(&fit(texts.iter().map(String::as_str)).to_bytes()).into_owned();
    assert!(saved.contains("sourdough"));
    for part in ["abc123tok", "secretpath", "SECRET", "MeetPw99", "okhidden", "private", "pwd"] {
        assert!(!saved.contains(part), "{part}");
    }
}
