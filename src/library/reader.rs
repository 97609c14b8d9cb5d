//! A library as an input to fitting, updating and every other command.

use std::path::Path;

use foldhash::HashMap;

use super::record::json;
use super::{Library, Result, timestamp};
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
    after: i64,
    /// Leaves out what arrives later, so that reading ends even while the library grows.
    condition: String,
}

impl LibraryReader {
    /// Opens the library at `path`.
    pub fn open(path: impl AsRef<Path>, labels: Labels) -> Result<Self> {
        let library = Library::open(path)?;
        let corrections = match labels {
            Labels::Given => None,
            Labels::Corrections(model) => Some(library.corrected_names(model)?),
        };
        let condition = format!("document <= {}", super::last_number(&library.db)?);
        Ok(Self { library, corrections, after: 0, condition })
    }
}

impl Reader for LibraryReader {
    fn next_batch(&mut self) -> Result<Option<Vec<Document>>, InputError> {
        let (versions, mut documents) = self.library.batch(&self.condition, self.after, usize::MAX)?;
        let Some(&(last, _)) = versions.last() else { return Ok(None) };
        self.after = last;
        if let Some(corrections) = &mut self.corrections {
            documents
                .iter_mut()
                .zip(versions)
                .for_each(|(document, (number, _))| document.label = corrections.remove(&number));
        }
        Ok(Some(documents))
    }
}

/// A document's number and revision.
type Version = (i64, i64);

impl Library {
    /// The next documents after a number whose answers meet an SQL `condition`: at most `rows`, and one batch.
    pub(super) fn batch(&self, condition: &str, after: i64, rows: usize) -> Result<(Vec<Version>, Vec<Document>)> {
        let mut query = self.db.prepare_cached(&format!(
            "SELECT document, revision, id, text, label, title, url, d.date, fields, vector
             FROM answers CROSS JOIN documents d ON number = document WHERE document > ? AND {condition} ORDER BY document"
        ))?;
        let mut found = query.query([after])?;
        let (mut versions, mut documents, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < BATCH_BYTES
            && documents.len() < rows.min(BATCH_ROWS)
            && let Some(row) = found.next()?
        {
            let document = Document {
                id: row.get(2)?,
                text: row.get(3)?,
                label: row.get(4)?,
                title: row.get(5)?,
                url: row.get(6)?,
                date: row.get::<_, Option<i64>>(7)?.map(timestamp),
                fields: json(row, 8)?,
                vector: row.get::<_, Option<Vec<u8>>>(9)?.map(|bytes| bytemuck::pod_collect_to_vec(&bytes)),
            };
            bytes += document.text.len();
            versions.push((row.get(0)?, row.get(1)?));
            documents.push(document);
        }
        Ok((versions, documents))
    }
}
