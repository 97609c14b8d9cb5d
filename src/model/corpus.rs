//! The documents of a fit, which are read more than once and may not fit in memory.

use std::borrow::Cow;
use std::io;

use rand::SeedableRng;
use rand::seq::index;

use super::spool::Spool;
use crate::topics::Random;
use crate::{AsText, Document, Error, Result};

/// Documents beyond this many bytes wait in a temporary file.
const MEMORY_BYTES: usize = 256 << 20;
/// The text in a sample is kept to about this much, however long the documents are.
const SAMPLE_BYTES: usize = 256 << 20;
/// The size of a batch in the temporary file: enough for all threads, and small enough for the allocator to reuse.
const BATCH_BYTES: usize = 1 << 20;

/// The documents that a fit learns from, with their places in the corpus.
pub(super) type Sample<'a> = Vec<(usize, Cow<'a, Document>)>;

/// Documents in order, in bounded memory.
#[derive(Debug, Default)]
pub struct Corpus {
    /// The first documents, up to the bound on memory.
    held: Vec<Document>,
    /// The batches after those.
    spool: Option<Spool>,
    /// The batch that is being filled.
    last: Vec<Document>,
    len: usize,
    bytes: usize,
    spooled_bytes: usize,
    /// The positions of the labelled documents.
    labelled: Vec<usize>,
}

impl Corpus {
    /// A corpus of no documents.
    pub fn new() -> Self {
        Self::default()
    }

    /// A corpus of `texts`, with their positions from 0 as ids.
    pub fn from_texts(texts: impl IntoIterator<Item: AsText>) -> Result<Self> {
        Self::from_documents(texts.into_iter().enumerate().map(|(index, text)| text.to_document(index)))
    }

    /// A corpus of `documents`.
    pub fn from_documents(documents: impl IntoIterator<Item = Document>) -> Result<Self> {
        let mut corpus = Self::new();
        corpus.extend(documents)?;
        Ok(corpus)
    }

    /// Appends `documents`.
    pub fn extend(&mut self, documents: impl IntoIterator<Item = Document>) -> Result<()> {
        self.extend_within(documents, MEMORY_BYTES)
    }

    fn extend_within(&mut self, documents: impl IntoIterator<Item = Document>, memory: usize) -> Result<()> {
        for document in documents {
            self.labelled.extend(document.label.is_some().then_some(self.len));
            self.len += 1;
            self.bytes += size_of::<Document>() + document.text.len() + document.vector().map_or(0, size_of_val);
            if self.bytes <= memory {
                self.held.push(document);
                self.spooled_bytes = self.bytes;
                continue;
            }
            self.last.push(document);
            if self.bytes - self.spooled_bytes >= BATCH_BYTES {
                self.spool_last().map_err(Error::io("write a temporary file in", std::env::temp_dir()))?;
            }
        }
        Ok(())
    }

    fn spool_last(&mut self) -> io::Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(Spool::new()?),
        };
        spool.push(&self.last)?;
        self.spooled_bytes = self.bytes;
        self.last.clear();
        Ok(())
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no documents.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// All documents in order, a batch at a time.
    pub fn batches(&self) -> impl Iterator<Item = Result<Cow<'_, [Document]>>> {
        let spooled = self.spool.iter().flat_map(Spool::batches);
        let spooled = spooled
            .map(|batch| batch.map(Cow::Owned).map_err(Error::io("read a temporary file in", std::env::temp_dir())));
        in_batches(&self.held).chain(spooled).chain(in_batches(&self.last))
    }

    /// All documents, or a seeded sample of about `size`, in order. It can be made to hold the labelled ones.
    pub(super) fn sample(&self, size: usize, with_labelled: bool, seed: u64) -> Result<Sample<'_>> {
        let size = size.min((self.len as f64 * SAMPLE_BYTES as f64 / self.bytes as f64).ceil() as usize).min(self.len);
        let mut random = Random::seed_from_u64(seed);
        let mut wanted = index::sample(&mut random, self.len, size).into_vec();
        if with_labelled {
            let some = index::sample(&mut random, self.labelled.len(), size.min(self.labelled.len()));
            wanted.extend(some.iter().map(|index| self.labelled[index]));
        }
        wanted.sort_unstable();
        wanted.dedup();
        let (mut wanted, mut position, mut sample) = (wanted.into_iter().peekable(), 0.., Vec::new());
        let mut pick = |document| Some((wanted.next_if_eq(&position.next()?)?, document));
        for batch in self.batches() {
            match batch? {
                Cow::Borrowed(batch) => sample.extend(batch.iter().map(Cow::Borrowed).filter_map(&mut pick)),
                Cow::Owned(batch) => sample.extend(batch.into_iter().map(Cow::Owned).filter_map(&mut pick)),
            }
        }
        Ok(sample)
    }
}

fn in_batches(documents: &[Document]) -> impl Iterator<Item = Result<Cow<'_, [Document]>>> {
    documents.chunks(4096).map(|batch| Ok(Cow::Borrowed(batch)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_beyond_the_memory_bound_come_back_whole_and_in_order() {
        let document = |index: usize| Document {
            label: (index == 2900).then(|| "rare".into()),
            title: Some("Été".into()),
            date: jiff::Timestamp::from_second(index as i64).ok(),
            fields: serde_json::from_str(r#"{"z": [1, -2, 0.1, null], "a": {"big": 18446744073709551615}}"#).unwrap(),
            vector: Some(vec![0.1, index as f32]),
            ..Document::new(index.to_string(), "word ".repeat(1000))
        };
        let mut corpus = Corpus::new();
        corpus.extend_within((0..3000).map(document), 1 << 20).unwrap();
        assert!(
            corpus.held.len() < 300 && corpus.spool.as_ref().unwrap().batches().count() > 4 && !corpus.last.is_empty()
        );
        let read: Vec<_> = corpus.batches().flat_map(|batch| batch.unwrap().into_owned()).collect();
        assert_eq!(read, (0..3000).map(document).collect::<Vec<_>>());

        let sample = corpus.sample(50, true, 1).unwrap();
        assert!(sample.len() <= 51 && sample.iter().any(|(at, document)| *at == 2900 && document.label.is_some()));
    }
}
