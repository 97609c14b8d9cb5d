//! Sentence vectors: a second source of a text's position, from an embedder or from the caller.

use crate::linalg::dense::Dense;
use crate::linalg::kernels::{normalize, padded};
use crate::text::{KeyMap, key_of};
use crate::{AsText, Error, Progress, Result};

/// Larger numbers would overflow when squared and summed.
const MAX_VALUE: f32 = 1e15;

/// What finds a pretrained embedder again, and shows that it is the same one.
#[derive(Clone, Debug)]
pub(crate) struct EmbedderId {
    /// `OWNER/NAME` on the hub, or a folder.
    pub name: String,
    /// The commit on the hub.
    pub revision: Option<String>,
    pub hash: String,
}

/// Gives texts their sentence vectors.
pub(crate) trait Encoder: Send + Sync {
    fn dims(&self) -> usize;

    /// The embedder that it runs; none if it takes the vectors that come with the texts.
    fn embedder(&self) -> Option<&EmbedderId>;

    /// Writes the unit vector of each of `texts`, which came without one, into the `rows` of `out`.
    fn embed(&self, texts: &[&str], rows: &[usize], out: &mut Dense, progress: &dyn Progress) -> Result<()>;

    /// Gets ready to embed, from the folder or name `place` if the embedder has moved.
    fn load(&self, _place: Option<&str>, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }
}

impl dyn Encoder + '_ {
    /// A padded unit vector for each text: its own if it has one, and zeros if it has no letter.
    pub fn encode(&self, texts: &[impl AsText], progress: &dyn Progress) -> Result<Dense> {
        let dims = self.dims();
        let mut vectors = Dense::zeros(texts.len(), padded(dims));
        let (mut rows, mut missing) = (Vec::new(), Vec::new());
        for (row, text) in texts.iter().enumerate() {
            match text.vector() {
                Some(vector) if vector.len() != dims || !vector.iter().all(|value| value.abs() < MAX_VALUE) => {
                    return Err(Error::Vectors(format!("the vector of text {row} must be {dims} finite numbers")));
                }
                Some(vector) => {
                    vectors.row_mut(row)[..dims].copy_from_slice(vector);
                    normalize(vectors.row_mut(row));
                }
                None if text.text().contains(char::is_alphabetic) => {
                    rows.push(row);
                    missing.push(text.text());
                }
                None => {}
            }
        }
        if !missing.is_empty() {
            self.embed(&missing, &rows, &mut vectors, progress)?;
        }
        Ok(vectors)
    }
}

/// The caller gives a vector with each text.
pub(super) struct Supplied {
    pub dims: usize,
}

impl Encoder for Supplied {
    fn dims(&self) -> usize {
        self.dims
    }

    fn embedder(&self) -> Option<&EmbedderId> {
        None
    }

    fn embed(&self, _: &[&str], _: &[usize], _: &mut Dense, _: &dyn Progress) -> Result<()> {
        Err(Error::Vectors("the model was fitted on supplied vectors; give a vector with each text".into()))
    }
}

/// An encoder that knows the vectors of some texts already. A fit classifies the texts that it has just embedded.
pub(crate) struct Cached<'a> {
    encoder: &'a dyn Encoder,
    rows: KeyMap<usize>,
    vectors: &'a Dense,
}

impl<'a> Cached<'a> {
    /// `vectors` has a row for each of `texts`.
    pub fn new(encoder: &'a dyn Encoder, texts: &[impl AsText], vectors: &'a Dense) -> Self {
        let embedded = texts.iter().enumerate().filter(|(_, text)| text.vector().is_none());
        Self { encoder, rows: embedded.map(|(row, text)| (key_of(text.text().as_bytes()), row)).collect(), vectors }
    }
}

impl Encoder for Cached<'_> {
    fn dims(&self) -> usize {
        self.encoder.dims()
    }

    fn embedder(&self) -> Option<&EmbedderId> {
        self.encoder.embedder()
    }

    fn embed(&self, texts: &[&str], rows: &[usize], out: &mut Dense, progress: &dyn Progress) -> Result<()> {
        let (mut new_texts, mut new_rows) = (Vec::new(), Vec::new());
        for (&text, &row) in texts.iter().zip(rows) {
            if let Some(&known) = self.rows.get(&key_of(text.as_bytes())) {
                out.row_mut(row).copy_from_slice(self.vectors.row(known));
            } else {
                new_texts.push(text);
                new_rows.push(row);
            }
        }
        if new_texts.is_empty() { Ok(()) } else { self.encoder.embed(&new_texts, &new_rows, out, progress) }
    }
}
