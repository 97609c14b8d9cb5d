//! Fits and saves a model, then streams files of any size through it in constant memory, printing JSON Lines.
//!
//!     cargo run --release --example batch [INPUT...]

use std::io::{self, Write};

use latenta::input::{self, InputOptions, Reader};
use latenta::{ClassifyOptions, Model};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths: Vec<_> = std::env::args_os().skip(1).collect();
    if paths.is_empty() {
        paths.push(format!("{DATA}/news.test.jsonl").into());
    }

    // A real job fits once, and only loads the file from then on.
    let folder = tempfile::tempdir()?;
    let saved = folder.path().join("news.latenta");
    Model::params().fit(input::read(format!("{DATA}/news.train.jsonl"))?)?.save(&saved)?;
    let model = Model::load(&saved)?;

    let mut inputs = input::open(paths, &InputOptions::default())?;
    inputs.on_skip(|skip| eprintln!("skipped {skip}"));
    let (mut out, mut unmatched) = (io::BufWriter::new(io::stdout()), 0);
    while let Some(documents) = inputs.next_batch()? {
        let answers = model.classify_batch(&documents, &ClassifyOptions::default())?;
        unmatched += answers.iter().filter(|answer| answer.topic.is_none()).count();
        for (document, answer) in documents.iter().zip(&answers) {
            writeln!(out, "{}", serde_json::json!({ "id": document.id, "topic": answer.topic }))?;
        }
    }
    out.flush()?;
    eprintln!("{unmatched} document(s) have no matching topic");
    Ok(())
}
