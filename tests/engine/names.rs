//! Names, terms and examples.

use latenta::{Document, Model};

use crate::support::*;

#[test]
fn names_use_real_words_and_one_form_of_each() {
    let power = "battery batteries charging charger voltage cells lithium capacity";
    let model = fit(2, &themes(&[power, BAKING], 30));
    let words = shown_words(&model);
    assert_eq!(words.iter().filter(|word| word.starts_with("batter")).count(), 1);
    assert!(
        words
            .iter()
            .all(|word| word.is_empty() || [power, BAKING, COMMON].join(" ").split(' ').any(|real| real == word)),
        "{words:?}"
    );
}

#[test]
fn names_use_phrases_with_their_capitals_and_no_bland_words() {
    let with = |words, phrase: &'static str| {
        let documents = theme(words, 30).into_iter();
        documents.map(move |d| Document {
            text: d.text.replacen(' ', &format!(", {phrase}, "), 1) + ", said Mr, last year",
            ..d
        })
    };
    let documents: Vec<_> =
        with(FOOTBALL, "Champions League").chain(with(MORTGAGES, "interest rates")).chain(theme(CHESS, 30)).collect();
    let model = fit(3, &documents);
    let names: Vec<_> = model.topics().iter().map(|topic| topic.name.as_str()).collect();
    assert!(
        ["Champions League", "interest rates"].iter().all(|phrase| names.iter().any(|name| name.contains(phrase))),
        "{names:?}"
    );
    assert!(["said", "mr", "year"].iter().all(|word| !shown_words(&model).contains(*word)));
}

#[test]
fn chinese_names_are_whole_words() {
    let subjects = [["港口", "大雾", "轮船", "码头", "货物", "航线"], ["学校", "老师", "考试", "学生", "课程", "作业"]];
    let documents: Vec<_> = subjects.iter().flat_map(|words| theme(&words.join(" "), 20)).collect();
    let unspaced = |d: &Document| Document { text: d.text.replace(|c: char| c.is_ascii(), ""), ..d.clone() };
    let documents: Vec<_> = documents.iter().map(unspaced).collect();
    let model = fit(2, &documents);
    assert_eq!(accuracy(&model, &documents), 1.0);
    assert!(
        model
            .topics()
            .iter()
            .flat_map(|topic| topic.name.split(", "))
            .all(|word| subjects.as_flattened().contains(&word))
    );
}

#[test]
fn examples_are_distinct() {
    let documents = [repeated("green tea leaves steep", 5), repeated("black tea leaves", 1), theme(CHESS, 6)].concat();
    let fitted = fitted(Model::params().topics(2), &documents);
    let tea = fitted.topics.iter().find(|topic| topic.name.contains("tea")).unwrap();
    let mut texts: Vec<_> = tea.examples.iter().map(|example| example.text.as_deref().unwrap()).collect();
    texts.sort_unstable();
    assert_eq!((tea.size, texts), (6, vec!["black tea leaves", "green tea leaves steep"]));
}

#[test]
fn a_model_holds_no_text_or_address_unless_asked() {
    let sign = |d: Document| Document { text: format!("{} <postbox@larkfield.example>", d.text), ..d };
    let documents: Vec<_> = themes(&[CHESS, BAKING], 20).into_iter().map(sign).collect();
    for keep in [false, true] {
        let fitted = fitted(Model::params().topics(2).keep_examples(keep), &documents);
        let file = String::from_utf8_lossy(&fitted.model.to_bytes()).into_owned();
        assert_eq!(file.contains(fitted.topics[0].examples[0].text.as_ref().unwrap()), keep);
        assert!(!file.contains("postbox") && !file.contains("larkfield"));
    }
}
