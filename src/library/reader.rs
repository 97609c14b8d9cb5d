//! Reading the stored documents a batch at a time, for classifying them or as the input of any command.

use std::ops::RangeInclusive;
use std::path::Path;

use foldhash::HashMap;
use rusqlite::Row;

use super::generations::DocumentState;
use super::record::json;
use super::{Library, Result, last_number, timestamp};
use crate::input::limits::{BATCH_BYTES, BATCH_ROWS};
use crate::input::{InputError, Reader};
use crate::{Document, Model};

/// What a [`LibraryReader`] gives as each document's label.
#[derive(Clone, Copy, Debug)]
pub enum Labels<'m> {
    /// The label that came with the document, if any. Corrections play no part.
    Given,
    /// For each correction that matches a topic of this model, that topic's name, and no other label. An update with
    /// [`use_labels`](crate::UpdateOptions::use_labels) then keeps them as examples.
    Corrections(&'m Model),
}

/// Reads a library's documents in the order of their arrival.
#[derive(Debug)]
pub struct LibraryReader {
    library: Library,
    corrections: Option<HashMap<i64, String>>,
    /// The numbers still to read. What arrives later is left out, so that reading ends even while the library grows.
    numbers: RangeInclusive<i64>,
}

impl LibraryReader {
    /// Opens the library at `path`.
    pub fn open(path: impl AsRef<Path>, labels: Labels) -> Result<Self> {
        let library = Library::open(path)?;
        let corrections = match labels {
            Labels::Given => None,
            Labels::Corrections(model) => Some(library.corrected_names(model)?),
        };
        Ok(Self { numbers: 1..=last_number(&library.db)?, library, corrections })
    }
}

impl Reader for LibraryReader {
    fn next_batch(&mut self) -> Result<Option<Vec<Document>>, InputError> {
        let read = || self.library.batch(self.numbers.clone(), false, BATCH_ROWS, whole_document);
        let (states, mut documents) = self.library.snapshot(read)?;
        let Some(last) = states.last() else { return Ok(None) };
        self.numbers = last.number + 1..=*self.numbers.end();
        if let Some(corrections) = &mut self.corrections {
            for (document, state) in documents.iter_mut().zip(states) {
                document.label = corrections.remove(&state.number);
            }
        }
        Ok(Some(documents))
    }
}

type Batch = (Vec<DocumentState>, Vec<Document>);

impl Library {
    /// A batch of at most `rows` documents, with only what decides their topics.
    pub(super) fn texts(&self, numbers: RangeInclusive<i64>, only_pending: bool, rows: usize) -> Result<Batch> {
        self.batch(numbers, only_pending, rows.min(BATCH_ROWS), text_and_vector)
    }

    fn batch(
        &self,
        numbers: RangeInclusive<i64>,
        only_pending: bool,
        rows: usize,
        read: fn(&Row) -> rusqlite::Result<Document>,
    ) -> Result<Batch> {
        let (index, condition) = if only_pending { ("INDEXED BY answers_pending", "AND pending") } else { ("", "") };
        let mut query = self.db.prepare_cached(&format!(
            "SELECT document, revision, a.date, text, vector, id, label, title, url, d.date, fields
             FROM all_answers a {index} CROSS JOIN documents d ON number = document
             WHERE generation = (SELECT generation FROM library) AND document BETWEEN ? AND ? {condition}
             ORDER BY document"
        ))?;
        let mut found = query.query([numbers.start(), numbers.end()])?;
        let (mut states, mut documents, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < BATCH_BYTES
            && documents.len() < rows
            && let Some(row) = found.next()?
        {
            let document = read(row)?;
            bytes += document.text.len() + row.get_ref(10)?.as_bytes().map_or(0, <[u8]>::len);
            states.push(DocumentState { number: row.get(0)?, revision: row.get(1)?, date: row.get(2)? });
            documents.push(document);
        }
        Ok((states, documents))
    }
}

fn text_and_vector(row: &Row) -> rusqlite::Result<Document> {
    let vector = row.get_ref(4)?.as_blob_or_null()?.map(bytemuck::pod_collect_to_vec);
    Ok(Document { text: row.get(3)?, vector, ..Document::default() })
}

fn whole_document(row: &Row) -> rusqlite::Result<Document> {
    Ok(Document {
        id: row.get(5)?,
        label: row.get(6)?,
        title: row.get(7)?,
        url: row.get(8)?,
        date: row.get::<_, Option<i64>>(9)?.map(timestamp),
        fields: json(row, 10)?,
        ..text_and_vector(row)?
    })
}
