//! What the caller can say about its inputs.

use super::{Encoding, Format, UnreadDates};

/// How to read inputs. The default finds everything from names and contents.
#[derive(Clone, Debug, Default)]
pub struct InputOptions {
    /// The format of every file, whatever its extension.
    pub format: Option<Format>,
    /// The encoding of text that has no byte-order mark and declares none. UTF-8 if `None`.
    pub encoding: Option<&'static Encoding>,
    /// The columns to join into the text; in JSON, dotted paths too.
    pub text_fields: Vec<String>,
    /// The column of ids.
    pub id_field: Option<String>,
    /// The column of labels.
    pub label_field: Option<String>,
    /// Whether to put every column of a row in [`Document::fields`](crate::Document::fields).
    pub keep_fields: bool,
    /// Whether to report a malformed record and go on, instead of stopping.
    pub skip_bad: bool,
    /// Whether to leave a table's date column unread, which is quicker.
    pub ignore_dates: bool,
    /// Whether to give no labels, from columns or from subfolders.
    pub ignore_labels: bool,
    /// Counts the cells of a date column that give no date.
    pub unread_dates: UnreadDates,
}

impl InputOptions {
    /// Each column asked for by name, with the flag that names it.
    pub(super) fn named_fields(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let texts = self.text_fields.iter().map(|name| (name.as_str(), "--text-field"));
        texts
            .chain(self.id_field.as_deref().map(|name| (name, "--id-field")))
            .chain(self.label_field.as_deref().map(|name| (name, "--label-field")))
    }
}
