//! The stages of the engine, on `20ng.train.jsonl.gz` in the folder `LATENTA_CORPORA` or else on the sample news.
//!
//!     cargo bench --bench engine

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use latenta::lsa::{Lsa, SparseMatrix};
use latenta::{ClassifyOptions, Corpus, Model, Progress, Stage};
use linfa::traits::Transformer;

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
    let rows = documents.iter().map(|document| model.term_weights(&document.text));
    let matrix = SparseMatrix::from_rows(model.terms().len(), rows).unwrap();
    // With no term to look up or project, classifying is tokenising.
    let blind = Model::params().topics(1).fit(["zzzz"]).unwrap();

    let mut group = criterion.benchmark_group("engine");
    group.sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    group.throughput(Throughput::Bytes(documents.iter().map(|document| document.text.len() as u64).sum()));
    let options = ClassifyOptions::default();
    group.bench_function("tokenise", |bench| bench.iter(|| blind.classify_batch(&documents, &options).unwrap()));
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
    group.throughput(Throughput::Elements(1));
    group.bench_function("one headline", |bench| {
        bench.iter(|| model.classify("The team won the final game of the season"))
    });
}

criterion_group!(benches, engine);
criterion_main!(benches);
