use latenta::report::Report;
use latenta::{ClassifyOptions, Document, Model};
use serde_json::Value;

use crate::{MARKUP, SAMPLE, report, report_with_markup};

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    let rest = page.split_once(start).unwrap_or_else(|| panic!("the page lacks {start}")).1;
    rest.split_once(end).unwrap().0
}

fn dots(page: &str) -> Vec<Value> {
    let mut data: Value = serde_json::from_str(between(page, r#"id="map-data">"#, "</script>")).unwrap();
    serde_json::from_value(data["dots"].take()).unwrap()
}

#[test]
fn sizes_and_scores_are_those_of_classify_and_evaluate() {
    let (documents, model) = &*SAMPLE;
    let (documents, page) = (&documents[..150], report(model, &documents[..150]));
    let answers = model.classify_batch(documents, &ClassifyOptions::default()).unwrap();
    for topic in model.topics() {
        let card = between(&page, &format!(r#"id="topic-{}""#, topic.id), "</article>");
        let members = Vec::from_iter(documents.iter().zip(&answers).filter(|(_, got)| got.topic_id == Some(topic.id)));
        assert!(card.contains(&format!(">{} documents<", members.len())) && card.contains(&topic.terms[0]));
        let examples = Vec::from_iter(documents.iter().filter(|document| card.contains(&document.id)));
        assert!(examples.len() >= 4 && examples.iter().all(|shown| members.iter().any(|(member, _)| member == shown)));
    }
    let macro_f1 = model.evaluate(documents).unwrap().scores.macro_f1;
    assert_eq!(between(&page, "Macro F1</dt><dd>", "<"), format!("{macro_f1:.2}"));
}

#[test]
fn answers_that_are_given_make_the_same_page() {
    let (documents, model) = &*SAMPLE;
    let answers = model.classify_batch(documents, &ClassifyOptions { top: 2, ..Default::default() }).unwrap();
    let mut given = Report::new(model);
    assert!(given.add_answers(documents, &answers[1..]).unwrap_err().to_string().contains("one for each document"));
    given.add_answers(documents, &answers).unwrap();
    assert!(given.finish().unwrap() == report(model, documents));
}

#[test]
fn topics_separate_on_the_map() {
    let dots = dots(&report(&SAMPLE.1, &SAMPLE.0));
    let dots = Vec::from_iter(dots.iter().filter(|dot| !dot["topic_id"].is_null()));
    let gap = |a: &Value, b: &Value, axis| a[axis].as_i64().unwrap() - b[axis].as_i64().unwrap();
    let is_beside_its_own = |dot: &&&Value| {
        let others = dots.iter().filter(|other| other["id"] != dot["id"]);
        others.min_by_key(|other| gap(dot, other, "x").pow(2) + gap(dot, other, "y").pow(2)).unwrap()["topic_id"]
            == dot["topic_id"]
    };
    assert!(dots.len() > 200 && dots.iter().filter(is_beside_its_own).count() * 100 >= dots.len() * 95);
}

#[test]
fn many_documents_are_sampled_alike_on_any_threads_and_in_any_batches() {
    let (documents, model) = &*SAMPLE;
    let copy = |index: usize| Document { id: index.to_string(), ..documents[index % documents.len()].clone() };
    let many = Vec::from_iter((0..9000).map(copy));
    let page = |threads, batch| {
        let mut report = Report::new(model);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            many.chunks(batch).for_each(|batch| report.add(batch).unwrap());
            report.finish().unwrap()
        })
    };
    let first = page(1, 9000);
    assert!(first == page(3, 700));
    assert!(first.contains("random sample of 4,000 documents; every count covers all 9,000") && first.len() < 2 << 20);
    let late = dots(&first).iter().filter(|dot| dot["id"].as_str().unwrap().parse::<usize>().unwrap() >= 4500).count();
    assert!((1850..2150).contains(&late), "{late} of 4,000 come from the second half");
    // Each text comes 37 times, and is still an example at most once in a topic.
    let card = between(&first, "<article", "</article>");
    assert!(documents.iter().all(|document| card.matches(&document.text[..40]).count() <= 1));
}

#[test]
fn each_mark_has_its_own_answer_and_blank_documents_take_no_place() {
    let (documents, model) = &*SAMPLE;
    let text = |index: usize| if index.is_multiple_of(7) { "" } else { &*documents[index % documents.len()].text };
    let many = Vec::from_iter((0..9000).map(|index| Document::new(index.to_string(), text(index))));
    let answers = model.classify_batch(&many, &ClassifyOptions { explain: true, ..Default::default() }).unwrap();
    let dots = dots(&report(model, &many));
    assert_eq!(dots.len(), 4000);
    for dot in dots {
        let index: usize = dot["id"].as_str().unwrap().parse().unwrap();
        assert!(!text(index).is_empty());
        assert_eq!(dot["topic_id"], Value::from(answers[index].topic_id));
        assert_eq!(dot["words"], answers[index].words.join(", "));
    }
}

#[test]
fn markup_stays_text() {
    let page = report_with_markup();
    assert_eq!(page.matches("<script").count(), 2);
    assert!(["<img", "<!--", "javascript:"].iter().all(|markup| !page.contains(markup)));
    assert!(dots(&page).iter().any(|dot| dot["title"] == MARKUP));
}

#[test]
fn excerpts_hold_no_mail_addresses() {
    let (mut documents, model) = SAMPLE.clone();
    for document in &mut documents {
        document.text = format!("From desk@larkfield.example\n\nTo desk@larkfield.example: {}", document.text);
    }
    assert!(!report(&model, &documents).contains("larkfield"));
}

#[test]
fn dates_labels_and_subtopics_show_only_where_there_are_some() {
    let (documents, model) = &*SAMPLE;
    let bare = Vec::from_iter(documents.iter().map(|document| Document::new(&document.id, &document.text)));
    let parts = |page: String| [r#"id="time""#, r#"id="labels""#, ">Subtopics<"].map(|part| page.contains(part));
    assert_eq!(parts(report(model, &bare)), [false, false, false]);
    assert_eq!(parts(report_with_markup()), [true, true, false]);
    assert_eq!(parts(report(&Model::params().topics(2).subtopics(2).fit(&bare).unwrap(), &bare)), [false, false, true]);

    let each_its_own = |index: usize| Document { label: Some(index.to_string()), ..Document::new("", "goal") };
    assert!(report(model, &Vec::from_iter((0..600).map(each_its_own))).contains("over 500 different labels"));
}

#[test]
fn the_smallest_inputs_give_a_whole_page() {
    let (documents, model) = &*SAMPLE;
    let blank = [Document::new("empty", ""), Document::new("noise", "vrek zolpt")];
    let copies = vec![documents[0].clone(); 30];
    for (documents, on_map) in [(&[][..], 0), (&blank, 0), (&documents[..1], 1), (&documents[..2], 2), (&copies, 30)] {
        let page = report(model, documents);
        assert!(page.trim_end().ends_with("</html>") && !page.contains("NaN") && !page.contains("inf%"));
        assert_eq!(if page.contains(r#"id="map""#) { dots(&page).len() } else { 0 }, on_map);
    }
    assert!(report(model, &blank).contains("no known words: 2"));
}
