//! What every format gives to [`Inputs`](super::Inputs), which alone decides what to do with a bad record.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Fault;
use super::limits::{BATCH_BYTES, BATCH_ROWS};
use crate::Document;

pub(super) type Record = Result<Document, Fault>;

pub(super) trait Source: Send {
    /// The next records, perhaps none; `None` at the end. An error means that the rest can't be read.
    fn next_records(&mut self) -> Result<Option<Batch>, Fault>;
}

/// Records in order, the bad ones apart so that the good need not be moved again.
#[derive(Default)]
pub(super) struct Batch {
    pub documents: Vec<Document>,
    pub faults: Vec<Fault>,
    bytes: usize,
}

impl Batch {
    /// Parses `count` records on every thread, each task with a `state` of its own.
    pub fn parse<S>(
        count: usize,
        state: impl Fn() -> S + Send + Sync,
        parse: impl Fn(&mut S, usize) -> Record + Sync,
    ) -> Self {
        // Enough records to a task to repay making its state.
        let indices = (0..count).into_par_iter().with_min_len((count / (4 * rayon::current_num_threads())).max(16));
        let faults = Mutex::new(BTreeMap::new());
        let leave_gap = |index, fault| {
            faults.lock().unwrap_or_else(PoisonError::into_inner).insert(index, fault);
            Document::default()
        };
        let parsed =
            indices.map_init(state, |state, index| parse(state, index).unwrap_or_else(|fault| leave_gap(index, fault)));
        let mut documents: Vec<_> = parsed.collect();
        let faults = faults.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !faults.is_empty() {
            let mut is_sound = (0..count).map(|index| !faults.contains_key(&index));
            documents.retain(|_| is_sound.next() == Some(true));
        }
        Self { documents, faults: faults.into_values().collect(), bytes: 0 }
    }

    #[inline]
    pub fn push(&mut self, record: Record) {
        match record {
            Ok(document) => {
                self.bytes += weight(&document);
                self.documents.push(document);
            }
            Err(fault) => self.faults.push(fault),
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= BATCH_BYTES || self.documents.len() + self.faults.len() >= BATCH_ROWS
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty() && self.faults.is_empty()
    }

    pub fn finish(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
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
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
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
    // Sized at once, for lines up to a hundred million: `format!` would grow it for every row.
    let mut id = String::with_capacity(name.len() + 9);
    id.push_str(name);
    let _ = write!(id, ":{line}");
    id
}
