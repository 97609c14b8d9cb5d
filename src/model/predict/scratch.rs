//! Reads texts on all threads, in buffers that are reused.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::features::Featurizer;
use crate::linalg::dense::Dense;
use crate::vectorize::Vectorizer;

/// Waking other threads costs as much as this many short texts, or this many bytes.
const SERIAL_UP_TO: (usize, usize) = (32, 8192);
/// Texts differ in length a thousandfold, so tasks are kept this small.
const TEXTS_PER_TASK: usize = 128;

/// One thread's buffers, which hold all that is known about the text last read.
pub(crate) struct Scratch {
    pub vectorizer: Vectorizer,
    /// The position; seen from the classifier's origin once it is scored.
    pub position: Vec<f32>,
    /// The share of the text's weights that lies in the latent space.
    pub in_space: f32,
    /// The probability of each cluster, of each of the best cluster's subclusters, and of each topic.
    pub clusters: Vec<f32>,
    pub subclusters: Vec<f32>,
    pub topics: Vec<f32>,
    pub(super) spare: Vec<f32>,
}

/// Buffers that are not in use. Reusing them keeps the cost of a single text low.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Scratch>>);

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Pool {
    /// Reads each text, which has a row of `vectors` if the featurizer uses them, and collects what `visit` makes of it.
    /// `dyn` has the thread pool compiled once for each kind of result.
    pub fn map<T: Send>(
        &self,
        featurizer: &Featurizer,
        texts: &[&str],
        vectors: Option<&Dense>,
        visit: &(dyn Fn(usize, &mut Scratch) -> T + Sync),
    ) -> Vec<T> {
        let one = |lease: &mut Lease, index: usize| {
            let (scratch, vector) = (lease.scratch(featurizer), vectors.map(|vectors| vectors.row(index)));
            scratch.vectorizer.read(&featurizer.vocabulary, texts[index]);
            scratch.in_space = featurizer.position(scratch.vectorizer.row(), vector, &mut scratch.position);
            visit(index, scratch)
        };
        let lease = || Lease { pool: self, scratch: None };
        let bytes = || texts.iter().map(|text| text.len()).sum::<usize>();
        if texts.len() == 1 || (texts.len() < SERIAL_UP_TO.0 && bytes() < SERIAL_UP_TO.1) {
            let mut lease = lease();
            return (0..texts.len()).map(|index| one(&mut lease, index)).collect();
        }
        (0..texts.len()).into_par_iter().with_max_len(TEXTS_PER_TASK).map_init(lease, one).collect()
    }
}

/// Buffers that go back to their pool.
struct Lease<'p> {
    pool: &'p Pool,
    scratch: Option<Scratch>,
}

impl Lease<'_> {
    fn scratch(&mut self, featurizer: &Featurizer) -> &mut Scratch {
        self.scratch.get_or_insert_with(|| {
            let idle = self.pool.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
            idle.unwrap_or_else(|| Scratch {
                vectorizer: Vectorizer::new(&featurizer.vocabulary),
                position: vec![0.0; featurizer.width()],
                in_space: 0.0,
                clusters: Vec::new(),
                subclusters: Vec::new(),
                topics: Vec::new(),
                spare: Vec::new(),
            })
        })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.pool.0.lock().unwrap_or_else(PoisonError::into_inner).extend(self.scratch.take());
    }
}
