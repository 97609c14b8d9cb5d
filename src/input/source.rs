//! What every format gives to [`Inputs`](super::Inputs), which alone decides what to do with a bad record.

use super::Fault;
use super::limits::{BATCH_BYTES, BATCH_ROWS};
use crate::Document;

pub(super) type Record = Result<Document, Fault>;

pub(super) trait Source: Send {
    /// The next records, perhaps none; `None` at the end. An error means that the rest can't be read.
    fn next_records(&mut self) -> Result<Option<Vec<Record>>, Fault>;
}

/// Records being gathered, up to the size of a batch.
#[derive(Default)]
pub(super) struct Batch {
    records: Vec<Record>,
    bytes: usize,
}

impl Batch {
    pub fn push(&mut self, record: Record) {
        self.bytes += record.as_ref().map_or(0, weight);
        self.records.push(record);
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= BATCH_BYTES || self.records.len() >= BATCH_ROWS
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn finish(self) -> Option<Vec<Record>> {
        (!self.is_empty()).then_some(self.records)
    }
}

/// Roughly the bytes of text that a document holds.
pub(super) fn weight(document: &Document) -> usize {
    let fields = document.fields.iter().map(|(name, value)| name.len() + value.as_str().map_or(0, str::len));
    let label = document.label.as_ref().map_or(0, String::len);
    document.id.len() + document.text.len() + label + fields.sum::<usize>()
}

/// The records of a file that was parsed whole.
impl Source for std::vec::IntoIter<Record> {
    fn next_records(&mut self) -> Result<Option<Vec<Record>>, Fault> {
        let mut batch = Batch::default();
        while !batch.is_full()
            && let Some(record) = self.next()
        {
            batch.push(record);
        }
        Ok(batch.finish())
    }
}

/// The id of a record that has none of its own.
pub(super) fn place(name: &str, line: u64) -> String {
    format!("{name}:{line}")
}
