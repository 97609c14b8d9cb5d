//! The readers, through the library's interface.

#![cfg(feature = "input")]

mod bibliographies;
mod columns;
mod documents;
mod feeds;
mod folders;
mod json;
mod limits;
mod mail;
mod make;
mod parquet;
mod properties;
mod samples;
mod streams;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use latenta::Document;
use latenta::input::{self, InputOptions, Reader};
use make::{gzip, pdf, utf16};
use tempfile::TempDir;

/// A temporary folder with these files.
fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// The documents and the skips, or the error, with `root` cut from ids and messages.
type Outcome = Result<(Vec<Document>, Vec<String>), String>;

fn read_in(root: &Path, name: &str, options: &InputOptions) -> Outcome {
    let short = |text: String| text.replace(root.join("").to_str().unwrap(), "");
    let mut inputs = input::open([root.join(name)], options).map_err(|error| short(error.to_string()))?;
    let (sender, skips) = mpsc::channel();
    inputs.on_skip(move |skip| sender.send(skip.to_string()).unwrap());
    let documents = inputs.read_all().map_err(|error| short(error.to_string()))?;
    let skips: Vec<_> = skips.try_iter().map(short).collect();
    assert_eq!(inputs.skipped(), skips.len() as u64);
    Ok((documents.into_iter().map(|document| Document { id: short(document.id), ..document }).collect(), skips))
}

fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &InputOptions) -> Outcome {
    read_in(folder(&[(name, bytes.as_ref())]).path(), name, options)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Document> {
    read_with(name, bytes, &InputOptions::default()).unwrap().0
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, expected: &str) {
    let message = read_with(name, bytes, &InputOptions::default()).map(|(documents, _)| documents.len()).unwrap_err();
    assert!(message.contains(expected), "{message}");
}

fn pairs(documents: &[Document]) -> Vec<(&str, &str)> {
    documents.iter().map(|document| (&*document.id, &*document.text)).collect()
}

fn words(document: &Document) -> String {
    document.text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn skipping() -> InputOptions {
    InputOptions { skip_bad: true, ..Default::default() }
}

fn keeping() -> InputOptions {
    InputOptions { keep_fields: true, ..Default::default() }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/input/fixtures").join(name)).unwrap()
}

/// Small files that each show one way in which real exports differ from clean ones.
fn cases() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/input/cases")
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(cases().join(name)).unwrap()
}
