//! What the engine reads: a text, and what is known about it.

use serde::{Deserialize, Serialize};

/// One text with its metadata. Only `text` and `vector` decide a topic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Names the document in results, unchanged.
    pub id: String,
    /// Everything to classify, the title included.
    pub text: String,
    /// The known class. Read by evaluation, and by a fit only when it is told to use labels.
    pub label: Option<String>,
    /// The title, for display.
    pub title: Option<String>,
    /// Where the document can be read.
    pub url: Option<String>,
    /// When it was published.
    pub date: Option<jiff::Timestamp>,
    /// The columns of its source row, in order, when the reader was asked to keep them.
    pub fields: serde_json::Map<String, serde_json::Value>,
    /// A sentence vector that the caller already has.
    pub vector: Option<Vec<f32>>,
}

impl Document {
    /// A document with no metadata.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }

    /// Its label, unless that is blank.
    pub(crate) fn usable_label(&self) -> Option<&str> {
        self.label.as_deref().map(str::trim).filter(|label| !label.is_empty())
    }
}

/// Anything that can be classified: a string or a [`Document`].
pub trait AsText: Sync {
    /// The text.
    fn text(&self) -> &str;

    /// Its sentence vector, for a model that was fitted on supplied vectors.
    fn vector(&self) -> Option<&[f32]> {
        None
    }

    /// As a document. A plain text takes its `position` in the input as its id.
    fn to_document(&self, position: usize) -> Document {
        Document { vector: self.vector().map(<[f32]>::to_vec), ..Document::new(position.to_string(), self.text()) }
    }
}

impl AsText for str {
    fn text(&self) -> &str {
        self
    }
}

impl AsText for String {
    fn text(&self) -> &str {
        self
    }
}

impl AsText for Document {
    fn text(&self) -> &str {
        &self.text
    }

    fn vector(&self) -> Option<&[f32]> {
        self.vector.as_deref()
    }

    fn to_document(&self, _: usize) -> Document {
        self.clone()
    }
}

impl<T: AsText + ?Sized> AsText for &T {
    fn text(&self) -> &str {
        (**self).text()
    }

    fn vector(&self) -> Option<&[f32]> {
        (**self).vector()
    }

    fn to_document(&self, position: usize) -> Document {
        (**self).to_document(position)
    }
}
