//! Search, vector export and the report.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod chromium;
mod commands;
mod lsa;
mod page;
mod search;

use std::sync::LazyLock;

use latenta::input::{InputOptions, Reader};
use latenta::{Document, Model};

const NEWS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/news.train.jsonl");

/// The sample documents, and a model of them.
static SAMPLE: LazyLock<(Vec<Document>, Model)> = LazyLock::new(|| {
    let documents = latenta::input::read(NEWS).unwrap();
    let model = Model::params().subtopics(latenta::Subtopics::None).fit(&documents).unwrap();
    (documents, model)
});

/// The sample tickets with all their columns, and a model of them.
fn tickets() -> &'static (Vec<Document>, Model) {
    static TICKETS: LazyLock<(Vec<Document>, Model)> = LazyLock::new(|| {
        let options = InputOptions { keep_fields: true, ..Default::default() };
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/tickets.csv");
        let documents = latenta::input::open([path], &options).unwrap().read_all().unwrap();
        let model = Model::params().topics(5).subtopics(3).fit(&documents).unwrap();
        (documents, model)
    });
    &TICKETS
}

fn report(model: &Model, documents: &[Document]) -> String {
    let mut report = latenta::report::Report::new(model);
    report.add(documents).unwrap();
    report.finish().unwrap()
}

/// Would end the map's data, run a script and add an element, if it were not kept as text.
const MARKUP: &str = "</script><script>window.ran=1</script><!--<img src=x onerror='window.ran=1'>\"";

/// The sample with dates, and with markup in every part of a document and in a topic's name.
fn report_with_markup() -> String {
    let (mut documents, mut model) = SAMPLE.clone();
    for (index, document) in documents.iter_mut().enumerate() {
        document.text = format!("{MARKUP} {}", document.text);
        document.id += MARKUP;
        document.label = document.label.take().map(|label| label + MARKUP);
        document.title = Some(MARKUP.into());
        document.fields.insert(MARKUP.into(), format!("{MARKUP}{}", index % 3).into());
        document.url =
            Some(if index % 2 == 0 { "javascript:ran=1".into() } else { format!("https://a.test/{MARKUP}") });
        document.date = Some(format!("2024-03-{:02}T12:00Z", 1 + index % 28).parse().unwrap());
    }
    documents.push(Document::new("blank", "</script>"));
    model.rename(model.topics()[0].id, MARKUP).unwrap();
    let options = latenta::report::ReportOptions { by: Some(MARKUP.into()), ..Default::default() };
    let mut report = latenta::report::Report::with_options(&model, &options).unwrap().title(MARKUP);
    report.add(&documents).unwrap();
    report.finish().unwrap()
}
