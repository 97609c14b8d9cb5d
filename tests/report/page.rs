use latenta::report::{Report, ReportOptions};
use latenta::trends::Period;
use latenta::{ClassifyOptions, Document, Model};
use serde_json::Value;

use crate::{MARKUP, SAMPLE, report, report_with_markup, tickets};

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    let rest = page.split_once(start).unwrap_or_else(|| panic!("the page lacks {start}")).1;
    rest.split_once(end).unwrap().0
}

fn dots(page: &str) -> Vec<Value> {
    let mut data: Value = serde_json::from_str(between(page, r#"id="page-data">"#, "</script>")).unwrap();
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
    assert!(first.contains("random sample of 4,000 documents; every count covers all 9,000") && first.len() < 3 << 20);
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

#[test]
fn ids_and_links_give_away_no_folder_address_or_password() {
    let (mut documents, model) = SAMPLE.clone();
    for (index, document) in documents.iter_mut().enumerate() {
        document.id = if index % 2 == 0 {
            format!("kim{index}@larkfield.example")
        } else {
            format!("/srv/larkfield/{index}.txt")
        };
        document.url = Some(format!("https://kim:larkfield@desk.example/t?id={index}&token=larkfield"));
    }
    let page = report(&model, &documents);
    assert!(
        !page.contains("larkfield") && page.contains("https://desk.example/t?id=7\"") && page.contains("\"7.txt\"")
    );
}

#[test]
fn the_model_section_agrees_with_the_heading_after_a_merge() {
    let (documents, mut model) = SAMPLE.clone();
    let before = model.topics().len();
    model.merge(&[model.topics()[0].id, model.topics()[1].id]).unwrap();
    let page = report(&model, &documents);
    assert_eq!(between(&page, ">Topics</dt><dd>", "<"), (before - 1).to_string());
    assert!(between(&page, &format!("It has {} topics", before - 1), ".").ends_with(", after 1 merge"));
    assert!(!between(&page, r#"id="model""#, "</section>").contains(&format!(">{before} topics<")));
}

#[test]
fn changes_and_groups_are_those_of_the_labels() {
    let (documents, model) = tickets();
    let compare = Some(["2025-Q1".into(), "2025-06".into()]);
    let options = ReportOptions { by: Some("Rating".into()), period: Some(Period::Week), compare };
    let mut report = Report::with_options(model, &options).unwrap();
    report.add(documents).unwrap();
    let page = report.finish().unwrap();
    assert!(page.contains(r#"value="week" autocomplete="off" checked"#) && page.contains("From Q1 2025 to Jun 2025"));

    // Each label is one topic, so the figures follow from the file alone.
    let is_login = |document: &&Document| document.label.as_deref() == Some("login");
    let share = |months: &[&str]| {
        let dated =
            documents.iter().filter(|document| months.contains(&&document.fields["date"].as_str().unwrap()[5..7]));
        dated.clone().filter(is_login).count() as f64 / dated.count() as f64
    };
    let first = between(&page, r#"<tr class="rose">"#, "</strong>");
    assert!(
        first.contains("password")
            && first.ends_with(&format!("{:+.1}", 100.0 * (share(&["06"]) - share(&["01", "02", "03"]))))
    );
    let rating = |document: &Document| document.fields["rating"].as_str().unwrap().parse::<f64>().unwrap();
    let ratings = Vec::from_iter(documents.iter().filter(is_login).map(rating));
    let mean = format!("<strong>{:.2}</strong>", ratings.iter().sum::<f64>() / ratings.len() as f64);
    assert!(between(between(&page, r#"class="heat""#, "</table>"), "password", "<tr>").contains(&mean));
}

#[test]
fn a_week_long_surge_is_named_among_years_of_dates_and_a_busy_day_is_not() {
    let (documents, model) = &*SAMPLE;
    let monday: jiff::Timestamp = "2021-01-04T12:00Z".parse().unwrap();
    let on = |day: usize, document: &Document| Document {
        date: Some(monday + jiff::SignedDuration::from_hours(24 * day as i64)),
        label: None,
        ..document.clone()
    };
    let mut dated = Vec::from_iter((0..1400).map(|index| on(index / 2, &documents[index % documents.len()])));
    let sport = documents.iter().filter(|document| document.label.as_deref() == Some("sport"));
    dated.extend(sport.take(28).enumerate().map(|(index, document)| on(70 + index % 7, document)));
    dated.extend(documents.iter().map(|document| on(400, document)));
    dated.extend(vec![Document { date: Some(jiff::Timestamp::UNIX_EPOCH), ..documents[0].clone() }; 150]);
    let page = report(model, &dated);
    let peaks = between(&page, "<h3>Peaks</h3>", "</ul>");
    assert!(peaks.contains("week of 15 Mar 2021") && !peaks.contains("2022"), "{peaks}");
    assert!(
        page.contains("far from the rest: 150 documents")
            && !between(&page, r#"id="time""#, "</section>").contains("1970")
    );
}
