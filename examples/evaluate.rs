//! Compares numbers of topics by their F1 against known labels, which the fits never see.
//!
//!     cargo run --release --example evaluate [TRAIN LABELLED_TEST]

use latenta::{Count, Model, input};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = |place, name| std::env::args().nth(place).unwrap_or_else(|| format!("{DATA}/{name}"));
    let (train, test) = (input::read(path(1, "news.train.jsonl"))?, input::read(path(2, "news.test.jsonl"))?);

    for count in [Count::Fixed(3), Count::Fixed(8), Count::Auto] {
        let model = Model::params().topics(count).fit(&train)?;
        let scores = model.evaluate(&test)?.scores;
        let (found, macro_f1, accuracy, nmi) = (model.topics().len(), scores.macro_f1, scores.accuracy, scores.nmi);
        println!("topics {count} ({found} found): macro-F1 {macro_f1:.2}, accuracy {accuracy:.2}, NMI {nmi:.2}");
        for class in &scores.classes {
            println!("  F1 {:.2}  {:<12} {}", class.f1, class.label, class.topic.as_deref().unwrap_or("(no topic)"));
        }
    }
    Ok(())
}
