//! Finds the topics of 240 unlabelled news items, sorts new texts into them, and scores the result.
//!
//!     cargo run --no-default-features --example quickstart

use latenta::{Document, Model};

/// With the `input` feature, `latenta::input::read` does this for any file or folder.
fn documents(json_lines: &str) -> serde_json::Result<Vec<Document>> {
    #[derive(serde::Deserialize)]
    struct Row {
        id: String,
        text: String,
        label: String,
    }
    let document = |row: Row| Document { label: Some(row.label), ..Document::new(row.id, row.text) };
    json_lines.lines().map(|line| serde_json::from_str(line).map(document)).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The fit sees only the texts, and chooses the number of topics itself.
    let news = documents(include_str!("../data/news.train.jsonl"))?;
    let model = Model::params().fit(news.iter().map(|item| &item.text))?;

    println!("Topics found in {} news items:", news.len());
    for topic in model.topics() {
        println!("  {:>3}  {}", topic.size, topic.name);
    }

    println!("\nNew texts:");
    for text in [
        "The striker scored twice as the champions won the cup final",
        "Shares fell after the bank warned of lower profits",
        "Doctors say the new treatment helps patients recover",
        "Simmer the lentils with cumin and turmeric",
    ] {
        let answer = model.classify(text)?;
        match answer.reason {
            None => println!("  {text}\n    -> {} (confidence {:.2})", answer.best.topic, answer.confidence),
            Some(reason) => println!("  {text}\n    -> no matching topic: {reason}"),
        }
    }

    let test = documents(include_str!("../data/news.test.jsonl"))?;
    let scores = model.evaluate(&test)?.scores;
    println!("\nOn {} other items, against their sections: macro-F1 {:.2}", test.len(), scores.macro_f1);
    Ok(())
}
