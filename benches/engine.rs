//! The stages of the engine, and plain loops that show what the hardware allows them. They run on
//! `20ng.train.jsonl.gz` in the folder `LATENTA_CORPORA`, or else on the sample news.
//!
//!     cargo bench --bench engine

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use latenta::lsa::{Lsa, SparseMatrix};
use latenta::{ClassifyOptions, Corpus, Document, Model, Progress, Stage};
use linfa::traits::Transformer;
use rayon::prelude::*;

/// Notes when each stage of a fit begins.
#[derive(Default)]
struct Stopwatch(Mutex<Vec<(Stage, Instant)>>);

impl Progress for Stopwatch {
    fn report(&self, stage: Stage, _: u64, _: u64) {
        self.0.lock().unwrap().push((stage, Instant::now()));
    }
}

impl Stopwatch {
    /// From the start of `stage` to the start of another, or to now.
    fn time_of(self, stage: Stage) -> Duration {
        let mut marks = self.0.into_inner().unwrap().into_iter().skip_while(|(other, _)| *other != stage);
        let start = marks.next().unwrap().1;
        marks.find(|(other, _)| *other != stage).map_or_else(Instant::now, |(_, end)| end) - start
    }
}

fn engine(criterion: &mut Criterion) {
    let (path, topics) = match std::env::var_os("LATENTA_CORPORA") {
        Some(folder) => (PathBuf::from(folder).join("20ng.train.jsonl.gz"), 20),
        None => ("data/news.train.jsonl".into(), 5),
    };
    let documents = latenta::input::read(path).unwrap();
    let (corpus, params) = (Corpus::from_texts(&documents).unwrap(), Model::params().topics(topics));
    let model = params.fit_corpus(&corpus, &()).unwrap().model;
    let rows = Vec::from_iter(documents.iter().map(|document| model.term_weights(&document.text)));
    let matrix = SparseMatrix::from_rows(model.terms().len(), rows.clone()).unwrap();

    let mut group = criterion.benchmark_group("engine");
    group.sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    group.throughput(Throughput::Bytes(documents.iter().map(|document| document.text.len() as u64).sum()));
    let options = ClassifyOptions::default();
    let terms = |document: &Document| model.term_weights(&document.text).len();
    group.bench_function("tokenise", |bench| bench.iter(|| documents.par_iter().map(terms).sum::<usize>()));
    group.bench_function("sparse product", |bench| bench.iter(|| model.space().transform(&matrix).unwrap()));
    group.bench_function("svd", |bench| bench.iter(|| Lsa::new().iterations(3).fit(&matrix).unwrap()));
    group.bench_function("classify", |bench| bench.iter(|| model.classify_batch(&documents, &options).unwrap()));
    for (name, stage) in
        [("vocabulary", Stage::Vocabulary), ("refinement", Stage::Topics), ("assign and name", Stage::Assign)]
    {
        let time = |_| {
            let stopwatch = Stopwatch::default();
            let _fitted = params.fit_corpus(&corpus, &stopwatch).unwrap();
            stopwatch.time_of(stage)
        };
        group.bench_function(name, |bench| bench.iter_custom(|runs| (0..runs).map(time).sum()));
    }
    limits(&mut group, &documents, &rows, matrix.shape().1);
    group.throughput(Throughput::Elements(1));
    group.bench_function("one headline", |bench| {
        bench.iter(|| model.classify("The team won the final game of the season"))
    });
}

/// The memory traffic that no stage can do without, and what a second thread adds to pure arithmetic.
fn limits(group: &mut BenchmarkGroup<WallTime>, documents: &[Document], rows: &[Vec<(usize, f32)>], terms: usize) {
    // Every byte is read, and every word fetches a slot of its own from a table as large as a model's.
    const SLOTS: usize = 1 << 17;
    let slot = |word: &str| xxhash_rust::xxh3::xxh3_64(word.as_bytes()) as u32 % SLOTS as u32;
    let words = |document: &Document| Vec::from_iter(document.text.split_whitespace().map(slot));
    let (words, slots) = (Vec::from_iter(documents.iter().map(words)), black_box(vec![[1_u64; 2]; SLOTS]));
    let read = |(document, words): (&Document, &Vec<u32>)| {
        let bytes = document.text.bytes().fold(0, |all, byte| all ^ byte);
        words.iter().fold(u64::from(bytes), |sum, &word| sum + slots[word as usize][0])
    };
    group.bench_function("limit: read", |bench| bench.iter(|| documents.par_iter().zip(&words).map(read).sum::<u64>()));

    // Every entry of the matrix fetches the cache lines of its term's row: seven, for 104 numbers.
    let table = black_box(vec![[wide::f32x16::ONE; 7]; terms]);
    let fetch = |row: &Vec<(usize, f32)>| {
        let lines = |&(term, _): &(usize, f32)| table[term].iter().map(|line| line.as_array()[0].to_bits() >> 20).sum();
        row.iter().map::<u32, _>(lines).fold(0, |all, sum| all ^ sum)
    };
    group.bench_function("limit: fetch rows", |bench| bench.iter(|| rows.par_iter().map(fetch).max()));

    let spin = |steps: u64| (0..steps).fold(black_box(1.0_f64), |value, _| value * 0.999 + 1.0);
    group.bench_function("limit: plain loop, one thread", |bench| bench.iter(|| spin(20_000_000)));
    group.bench_function("limit: plain loop, two threads", |bench| {
        bench.iter(|| rayon::join(|| spin(10_000_000), || spin(10_000_000)))
    });
}

criterion_group!(benches, engine);
criterion_main!(benches);
