//! Sorts the entries of an RSS, Atom or JSON feed into sections that you name, with no labelled data.
//!
//!     cargo run --release --example news_feed [FEED_FILE]

use latenta::{Category, ClassifyOptions, Model, input};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let feed = std::env::args().nth(1).unwrap_or_else(|| format!("{ROOT}/examples/news_feed.xml"));

    // A few seed words say what each section is about; the archive teaches the rest.
    let sections = Category::read(format!("{ROOT}/data/categories.toml"))?;
    let model = Model::params().categories(sections).fit(input::read(format!("{ROOT}/data/news.train.jsonl"))?)?;

    let entries = input::read(feed)?;
    let answers = model.classify_batch(&entries, &ClassifyOptions { min_confidence: 0.6, ..Default::default() })?;
    for section in model.topics().iter().map(|topic| Some(topic.name.as_str())).chain([None]) {
        println!("{}", section.unwrap_or("(unsorted)"));
        for (entry, answer) in entries.iter().zip(&answers).filter(|(_, answer)| answer.topic == section) {
            println!("  {:.2}  {}", answer.confidence, entry.title.as_ref().unwrap_or(&entry.id).escape_debug());
        }
    }
    Ok(())
}
