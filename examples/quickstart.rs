//! Finds the topics of 240 unlabelled news items, sorts new texts into them, and scores the result.
//!
//!     cargo run --release --example quickstart

use latenta::{Model, input};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The fit sees only the texts, and chooses the number of topics itself.
    let news = input::read(format!("{DATA}/news.train.jsonl"))?;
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

    let test = input::read(format!("{DATA}/news.test.jsonl"))?;
    let scores = model.evaluate(&test)?.scores;
    println!("\nOn {} other items, against their sections: macro-F1 {:.2}", test.len(), scores.macro_f1);
    Ok(())
}
