//! The real models against sentence-transformers' own vectors, which `reference.py` wrote.

use std::collections::HashMap;

use ndarray::Array1;
use serde::Deserialize;

use crate::{assert_independent_of_batch_and_threads, load};

#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    vectors: HashMap<String, Vec<Vec<f32>>>,
}

fn assert_matches_sentence_transformers(model: &str) {
    let reference: Reference = serde_json::from_str(include_str!("reference.json")).unwrap();
    let texts: Vec<_> = reference.texts.iter().map(String::as_str).collect();
    let embedder = load(model).unwrap();
    assert_eq!(embedder.name(), format!("sentence-transformers/{model}"));
    let vectors = embedder.embed(&texts).unwrap();
    for (i, text) in texts.iter().enumerate() {
        let expected = Array1::from(reference.vectors[model][i].clone());
        let cosine = vectors.row(i).dot(&expected) / expected.dot(&expected).sqrt();
        assert!((cosine - 1.0).abs() < 1e-5, "{cosine} for {text:?}");
    }
    assert_independent_of_batch_and_threads(&embedder, &texts);
}

#[test]
#[ignore = "downloads a model of 91 MB"]
fn english() {
    assert_matches_sentence_transformers("all-MiniLM-L6-v2");
}

#[test]
#[ignore = "downloads a model of 480 MB"]
fn multilingual() {
    assert_matches_sentence_transformers("paraphrase-multilingual-MiniLM-L12-v2");
}
