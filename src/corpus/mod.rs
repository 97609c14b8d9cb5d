//! The documents of a fit, which are read more than once and may not fit in memory.

mod labels;
mod spool;

use std::borrow::Cow;
use std::io;

use rand::SeedableRng;
use rand::seq::index;

use crate::random::Random;
use crate::{AsText, Document, Error, Result};
use labels::LabelsById;
use spool::Spool;

/// Documents beyond this many bytes wait in a temporary file.
const MEMORY_BYTES: usize = 256 << 20;
/// The text in a sample is kept to about this much, however long the documents are.
const SAMPLE_BYTES: usize = 256 << 20;
/// The size of a batch in the temporary file: enough for all threads, and small enough for the allocator to reuse.
const BATCH_BYTES: usize = 1 << 20;
/// The documents in a batch of those in memory.
const BATCH_ROWS: usize = 4096;

/// The documents that a fit learns from, in order.
pub(crate) struct Sample<'a> {
    /// The place of each in the corpus.
    pub positions: Vec<usize>,
    held: Vec<&'a Document>,
    /// Those after the ones that the corpus holds in memory.
    rest: Vec<Document>,
}

impl Sample<'_> {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.held.iter().copied().chain(&self.rest)
    }
}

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
    labels: Option<LabelsById>,
}

impl Corpus {
    /// A corpus of no documents.
    pub fn new() -> Self {
        Self::default()
    }

    /// A corpus of no documents yet, in which each document that is added gets the label that `labels` give for its id.
    /// Blank labels are skipped, as in a sheet that is partly filled in.
    pub fn with_labels(labels: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        Ok(Self { labels: Some(LabelsById::new(labels)?), ..Self::default() })
    }

    /// The ids that labels were given for, and that no document has.
    pub(crate) fn unmatched_labels(&self) -> Vec<String> {
        self.labels.as_ref().map(LabelsById::unmatched).unwrap_or_default()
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
        for mut document in documents {
            self.labels.as_mut().map(|labels| labels.apply(&mut document)).transpose()?;
            self.labelled.extend(document.usable_label().is_some().then_some(self.len));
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

    /// The number of documents that have a label.
    pub(crate) fn labelled(&self) -> usize {
        self.labelled.len()
    }

    /// Whether there are no documents.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// All documents in order, a batch at a time.
    pub fn batches(&self) -> impl Iterator<Item = Result<Cow<'_, [Document]>>> {
        let held = self.held.chunks(BATCH_ROWS).map(|batch| Ok(Cow::Borrowed(batch)));
        held.chain(self.later_batches().map(|batch| batch.map(Cow::Owned)))
    }

    /// The documents beyond the bound on memory.
    fn later_batches(&self) -> impl Iterator<Item = Result<Vec<Document>>> {
        let spooled = self.spool.iter().flat_map(Spool::batches);
        let last = Some(&self.last).into_iter().filter(|last| !last.is_empty()).cloned().map(Ok);
        spooled.chain(last).map(|batch| batch.map_err(Error::io("read a temporary file in", std::env::temp_dir())))
    }

    /// All documents, or a seeded sample of about `size`, in order. It can be made to hold the labelled ones.
    pub(crate) fn sample(&self, size: usize, with_labelled: bool, seed: u64) -> Result<Sample<'_>> {
        let size =
            size.min((self.len as f64 * SAMPLE_BYTES as f64 / self.bytes.max(1) as f64).ceil() as usize).min(self.len);
        let mut random = Random::seed_from_u64(seed);
        let mut wanted = index::sample(&mut random, self.len, size).into_vec();
        if with_labelled {
            let some = index::sample(&mut random, self.labelled.len(), size.min(self.labelled.len()));
            wanted.extend(some.iter().map(|index| self.labelled[index]));
        }
        wanted.sort_unstable();
        wanted.dedup();
        let (held, later) = wanted.split_at(wanted.partition_point(|&position| position < self.held.len()));
        let (mut later, mut positions, mut rest) = (later.iter().peekable(), self.held.len().., Vec::new());
        for batch in self.later_batches() {
            let is_wanted = |_: &Document| positions.next().is_some_and(|at| later.next_if_eq(&&at).is_some());
            rest.extend(batch?.into_iter().filter(is_wanted));
        }
        Ok(Sample { held: held.iter().map(|&position| &self.held[position]).collect(), rest, positions: wanted })
    }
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
        assert!(sample.len() <= 51 && sample.positions.contains(&2900));
        assert!(sample.documents().cloned().eq(sample.positions.iter().map(|&position| document(position))));
    }
}
