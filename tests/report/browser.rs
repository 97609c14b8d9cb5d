//! Uses the report as a reader would: `cargo test --test report -- --ignored`.

use latenta::{ClassifyOptions, Document, Model};
use serde_json::json;

use crate::chromium::{Browser, Point};
use crate::{MARKUP, report, report_with_markup, tickets};

const DOTS: &str = "JSON.parse(one('#page-data').textContent).dots";
const ESCAPE: (&str, u8) = ("Escape", 27);

/// Where a dot of the whole map is on the screen.
fn place_of(browser: &mut Browser, dot: usize) -> Point {
    browser.locate("canvas");
    let script = format!(
        "((dot, box) => [box.left + 28 + dot.x / 1e4 * (box.width - 56), box.top + 28 + dot.y / 1e4 * (box.height - 56)])\
         ({DOTS}[{dot}], one('canvas').getBoundingClientRect())"
    );
    serde_json::from_value(browser.get(&script)).unwrap()
}

fn listed(browser: &mut Browser) -> usize {
    browser.text("#found").split(' ').next().unwrap().parse().unwrap()
}

/// The tickets with 77 labels, which the model's few topics must confuse.
fn finely_labelled() -> (Vec<Document>, Model) {
    let mut documents = tickets().0.clone();
    for (index, document) in documents.iter_mut().enumerate() {
        let start = document.text.split(['.', '?']).next().unwrap().len() + if index % 3 == 0 { 40 } else { 0 };
        document.label = Some(format!("kind{:02}", if index < 77 { index } else { start % 77 }));
    }
    let model = Model::params().topics(60).fit(&documents).unwrap();
    (documents, model)
}

#[test]
#[ignore = "needs Chromium"]
fn markup_stays_text_in_light_and_dark_and_on_a_phone() {
    let page = report_with_markup();
    for is_phone in [false, true] {
        let mut browser = Browser::open(&page, is_phone);
        assert_eq!(browser.text("h1"), MARKUP);
        browser.expect(&format!("document.documentElement.scrollWidth <= {}", if is_phone { 360 } else { 1280 }));
        // Relative luminance, as WCAG 2 defines it.
        let [page, muted]: [f64; 2] = serde_json::from_value(browser.get(
            "[getComputedStyle(document.body).backgroundColor, getComputedStyle(one('.muted')).color].map((colour) => \
             colour.match(/\\d+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4)\
             .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0.05))",
        ))
        .unwrap();
        assert!(if is_phone { muted / page } else { page / muted } >= 4.5);
        browser
            .expect("one('canvas').getContext('2d').getImageData(0, 0, 300, 300).data.filter(Boolean).length > 1000");
        browser.expect("new Set(every('#legend .mark').map((mark) => getComputedStyle(mark).clipPath)).size > 2");

        let place = place_of(&mut browser, 0);
        browser.press_at(place);
        assert!(browser.text("#tip").contains(MARKUP));
        browser.press(".confusion button");
        assert!(browser.text("#list").contains(MARKUP) && browser.text("#list-title").contains(MARKUP));
        let harm =
            browser.get("[faults, 'ran' in window, document.images.length, performance.getEntriesByType('resource')]");
        assert_eq!(harm, json!([[], false, 0, []]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_clicked_card_stays_while_the_pointer_travels_to_its_link() {
    let (mut documents, model) = tickets().clone();
    documents.iter_mut().for_each(|document| document.url = Some(format!("https://desk.test/{}", document.id)));
    let mut browser = Browser::open(&report(&model, &documents), false);
    for dot in 0..12 {
        let from = place_of(&mut browser, dot);
        browser.point_at(from);
        let pointed = browser.text("#tip");
        browser.press_at(from);
        let (card, to) = (browser.text("#tip"), browser.locate("#tip a"));
        assert!(card.contains("T-1") && pointed.contains("T-1"), "{pointed} {card}");
        for step in 1..=15 {
            browser.point_at([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / 15.0));
        }
        assert_eq!(browser.text("#tip"), card);
        browser.expect("one('#tip a').matches(':hover')");
        browser.key(ESCAPE.0, ESCAPE.1);
        assert_eq!(browser.text("#tip"), "");
    }
    browser.get("one('canvas').focus()");
    let cards = [0, 1].map(|_| (browser.key("ArrowRight", 39), browser.text("#tip")).1);
    assert!(cards[0].contains("confidence") && cards[0] != cards[1]);
}

#[test]
#[ignore = "needs Chromium"]
fn topics_list_their_documents_and_search_folds_words() {
    let (documents, mut model) = tickets().clone();
    let (topic, subtopic) = (model.topics()[0].id, model.topics()[0].subtopics[0].id);
    model.rename(subtopic, "Überfällig").unwrap();
    let answers = model.classify_batch(&documents, &ClassifyOptions::default()).unwrap();
    let in_topic = answers.iter().filter(|answer| answer.topic_id == Some(topic)).count();
    let in_subtopic = answers.iter().filter(|answer| answer.subtopic_id == Some(subtopic)).count();
    let has_both = |text: String| text.contains("charge") && text.contains("card");
    let charged = documents.iter().filter(|document| has_both(document.text.to_lowercase())).count();
    let page = report(&model, &documents);
    for is_phone in [false, true] {
        let mut browser = Browser::open(&page, is_phone);
        browser.press(&format!("#legend [data-topic='{topic}']"));
        assert_eq!(listed(&mut browser), in_topic);
        browser.press(&format!("#choices [data-topic='{subtopic}']"));
        assert_eq!(listed(&mut browser), in_subtopic);
        browser.get("one('#results').scrollIntoView()");
        browser.press("#results li:nth-child(3) button");
        assert!(browser.text("#tip").contains(&browser.text("#results li:nth-child(3)")));
        browser.expect("isSeen(one('#tip strong')) && isSeen(one('#tip .small'))");
        browser.press("#reset");
        browser.expect("!one('#legend').hidden && one('#results').hidden && !one('#tip').textContent");

        for query in ["charged card", "Charges CARDS", "chárging cárds"] {
            browser.search(query);
            assert_eq!(listed(&mut browser), charged, "{query}");
        }
        browser.search("uberfall");
        browser.press("#choices button");
        assert_eq!(listed(&mut browser), in_subtopic);
        browser.key(ESCAPE.0, ESCAPE.1);
        browser.expect("!one('#legend').hidden && !one('#find').value");

        browser.press(&format!("#topic-{subtopic} button"));
        assert_eq!(browser.text("#list-note"), format!("{in_subtopic} documents"));
        browser.press("dialog form button");
        browser.expect("!one('dialog').open && faults.length == 0");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_reader_picks_the_period_and_reads_a_bar() {
    let (documents, model) = tickets();
    let mut browser = Browser::open(&report(model, documents), false);
    let heading = ".ranking:not([hidden]) h3";
    assert_eq!(browser.text(heading), "From May 2025 to Jun 2025");
    browser.press("label:has([value=quarter])");
    assert_eq!(browser.text(heading), "From Q1 2025 to Q2 2025");
    browser.press("label:has([value=count])");
    let figure = "[data-period=quarter] [data-column='1']";
    let [x, y] = browser.locate(&format!("{figure} .count svg"));
    browser.point_at([x - 20.0, y]);
    let early = documents.iter().filter(|document| document.fields["date"].as_str().unwrap() < "2025-04");
    let late_parcels = early.clone().filter(|document| document.label.as_deref() == Some("delivery")).count();
    assert!(
        browser
            .text(&format!("{figure} .readout"))
            .starts_with(&format!("Q1 2025: {late_parcels} of {}", early.count()))
    );
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn the_worst_cell_leads_to_its_documents_and_the_matrix_prints_whole() {
    let (documents, mut model) = finely_labelled();
    let hebrew = "ראשית ".to_owned() + &"מילה ארוכה ".repeat(6);
    let paired = model.evaluate(&documents).unwrap().scores.confusion.topics[0].clone().unwrap();
    model.rename(model.topics().iter().find(|topic| topic.name == paired).unwrap().id, &hebrew).unwrap();
    let answers = model.classify_batch(&documents, &ClassifyOptions::default()).unwrap();
    let scores = model.evaluate(&documents).unwrap().scores;
    let worst = scores.mistakes().into_iter().find(|mistake| mistake.predicted_label.is_some()).unwrap();
    let mut browser = Browser::open(&report(&model, &documents), false);

    let cell = browser.get("one('.mistakes [data-cell]').dataset.cell");
    browser.press(&format!(".confusion [data-cell={cell}]"));
    let list = browser.text("#list");
    for (document, answer) in documents.iter().zip(&answers) {
        let belongs = document.label.as_deref() == Some(worst.label) && answer.topic == worst.topic;
        assert_eq!(list.contains(&document.id), belongs, "{}", document.id);
    }
    assert!(list.contains(&format!("labelled {}", worst.label)));
    browser.key(ESCAPE.0, ESCAPE.1);

    browser.get("one('.matrix .tall').scrollIntoView(), one('.matrix .tall').scrollTop = 1e4");
    browser.expect("isSeen(one('.confusion thead th')) && isSeen(one('.confusion tbody tr:last-child th'))");
    browser.expect("one('.matrix .tall').scrollWidth <= one('.matrix .tall').clientWidth");
    // A name that is cut must lose its end, whichever way it runs.
    browser.expect(
        "((name, first) => (first.setStart(name.firstChild, 0), first.setEnd(name.firstChild, 1), name.scrollHeight > name.clientHeight \
         && name === document.elementFromPoint(...middle(first.getBoundingClientRect()))))(one('.confusion thead div'), new Range())",
    );

    let pages = browser.print();
    let matrix = pages.iter().find_map(|page| page.split_once("Confusion matrix")).unwrap().1;
    for class in &scores.classes {
        let row = matrix.lines().find_map(|line| line.split_once(&class.label)).unwrap_or_else(|| panic!("{matrix}")).1;
        let printed: usize = row.split_whitespace().map(|count| count.parse::<usize>().unwrap()).sum();
        assert_eq!(printed, class.support, "{}: {row}", class.label);
    }
    let lines = Vec::from_iter(pages.iter().map(|page| page.lines().filter(|line| !line.trim().is_empty()).count()));
    assert!(pages.len() <= 26 && lines[..lines.len() - 1].iter().all(|&lines| lines >= 25), "{lines:?}");
}
