//! The embedder, on a tiny random model and, in the ignored tests, on real ones.

mod faults;
mod hub;
mod real;
mod tiny;
mod vectors;

use latenta::embedder::{Embedder, EmbedderError};

fn load(name_or_folder: impl AsRef<std::path::Path>) -> Result<Embedder, EmbedderError> {
    Embedder::load(name_or_folder.as_ref().to_str().unwrap(), &|_, _| {})
}

/// Each text has the same bits alone as among the others, on any number of threads.
fn assert_independent_of_batch_and_threads(embedder: &Embedder, texts: &[&str]) {
    let alone: Vec<_> = texts.iter().flat_map(|text| embedder.embed(&[text]).unwrap()).map(f32::to_bits).collect();
    for threads in [1, 2, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let together = pool.install(|| embedder.embed(texts)).unwrap();
        assert!(together.iter().map(|value| value.to_bits()).eq(alone.iter().copied()), "{threads} threads");
    }
}
