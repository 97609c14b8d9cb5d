//! Sentence vectors: texts in, one unit vector a text out, from a sentence-transformers model.
//!
//! [`Embedder::load`] finds the model's files (`source`, `hub`) and reads them (`config`, `tokeniser`,
//! `weights`). [`Embedder::embed`] runs the BERT encoder (`bert`) on rten's kernels (`kernels`).
//!
//! ```no_run
//! use latenta::embedder::Embedder;
//!
//! let embedder = Embedder::load("all-MiniLM-L6-v2", &|done, total| eprintln!("{done} of {total} bytes"))?;
//! let vectors = embedder.embed(&["The striker scored twice", "A late goal won the match"])?;
//! println!("cosine {}", vectors.row(0).dot(&vectors.row(1)));
//! # Ok::<(), latenta::embedder::EmbedderError>(())
//! ```

mod bert;
mod config;
mod error;
mod hub;
mod kernels;
mod source;
mod tokeniser;
mod weights;

use std::fmt;

use ndarray::Array2;
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use bert::{Bert, Scratch};
use config::Config;
pub use error::EmbedderError;
use source::Source;
use tokeniser::Tokeniser;
use weights::Weights;

/// Tokens in a batch: enough to repay reading the weights, few enough for the activations to stay in cache.
const BATCH_TOKENS: usize = 384;

/// A loaded sentence-transformers model.
pub struct Embedder {
    name: String,
    revision: Option<String>,
    hash: u128,
    tokeniser: Tokeniser,
    bert: Bert,
}

impl Embedder {
    /// Loads a folder or, if there is none of that name, a model of the Hugging Face hub. A name without an
    /// owner means `sentence-transformers/NAME`.
    ///
    /// Only files missing from the standard cache are downloaded. While the weights arrive, `progress` is given
    /// the bytes so far and their total (0 if the server gives none); otherwise it is never called.
    pub fn load(name_or_folder: &str, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<Self, EmbedderError> {
        Self::load_revision(name_or_folder, None, progress)
    }

    /// Like [`load`](Self::load), but takes a model of the hub at a commit, branch or tag instead of `main`.
    ///
    /// An embedder's [`name`](Self::name) and [`revision`](Self::revision) load the same files again after its
    /// publisher has changed them. A folder has no revisions, and is loaded as it is.
    pub fn load_revision(
        name_or_folder: &str,
        revision: Option<&str>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Self, EmbedderError> {
        let source = Source::find(name_or_folder, revision)?;
        // First, so that a model that cannot run is refused before its weights are downloaded.
        let config = Config::read(&source)?;
        let tokeniser_path = source.file("tokenizer.json")?;
        let weights_path = source.file_with_progress("model.safetensors", progress)?;

        let (tokeniser, bert) = rayon::join(
            || {
                let json = std::fs::read(&tokeniser_path).map_err(EmbedderError::io(&tokeniser_path))?;
                let tokeniser = Tokeniser::new(&json, &config).map_err(EmbedderError::invalid(&tokeniser_path))?;
                Ok::<_, EmbedderError>((tokeniser, xxh3_128(&json)))
            },
            || {
                let (weights, hash) = Weights::read(&weights_path)?;
                Ok::<_, EmbedderError>((Bert::new(weights, &config)?, hash))
            },
        );
        let ((tokeniser, tokeniser_hash), (bert, weights_hash)) = (tokeniser?, bert?);

        let mut hash = Xxh3::new();
        hash.update(&weights_hash.to_le_bytes());
        hash.update(&tokeniser_hash.to_le_bytes());
        hash.update(&config.fingerprint());
        let (name, revision) = (source.name().to_owned(), source.revision().map(str::to_owned));
        Ok(Self { name, revision, hash: hash.digest128(), tokeniser, bert })
    }

    /// What loads this model again from any directory: `OWNER/NAME` or an absolute path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hub's commit that the files come from; none for a folder.
    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    /// 32 hexadecimal digits that change with the weights, the tokeniser or a setting that shapes the vectors.
    pub fn hash(&self) -> String {
        format!("{:032x}", self.hash)
    }

    /// The length of a vector.
    pub fn dims(&self) -> usize {
        self.bert.dims()
    }

    /// One unit vector a text, in order, computed on the current rayon pool.
    ///
    /// A text is read up to the model's `max_seq_length` tokens. On one machine, its vector has the same bits
    /// whatever the number of threads and whatever the other texts are.
    pub fn embed(&self, texts: &[&str]) -> Result<Array2<f32>, EmbedderError> {
        let failed = |reason| EmbedderError::Inference { name: self.name.clone(), reason };
        let tokens: Vec<_> =
            texts.par_iter().map(|text| self.tokeniser.tokens(text)).collect::<Result<_, _>>().map_err(failed)?;

        let mut vectors = Array2::zeros((texts.len(), self.dims()));
        let mut rows = vectors.view_mut();
        let mut batches = Vec::new();
        let mut rest = tokens.as_slice();
        while !rest.is_empty() {
            let (batch, later) = rest.split_at(batch_len(rest));
            let (batch_rows, later_rows) = rows.split_at(ndarray::Axis(0), batch.len());
            batches.push((batch, batch_rows));
            (rest, rows) = (later, later_rows);
        }
        // The kernels use rayon too. With `par_iter`, a thread that waits inside one batch could start another;
        // `par_bridge` prevents that, which bounds stack and memory.
        batches
            .into_iter()
            .par_bridge()
            .try_for_each_init(Scratch::default, |scratch, (batch, rows)| self.bert.embed(batch, rows, scratch))
            .map_err(failed)?;
        Ok(vectors)
    }
}

impl fmt::Debug for Embedder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Embedder").field("name", &self.name).field("hash", &self.hash()).finish_non_exhaustive()
    }
}

/// How many of the leading texts make a batch. Texts lie end to end without padding, so sorting gains nothing.
fn batch_len(texts: &[Vec<u32>]) -> usize {
    let mut total = 0;
    let fitting = texts.iter().take_while(|tokens| {
        total += tokens.len();
        total <= BATCH_TOKENS
    });
    fitting.count().max(1)
}
