//! What the caller can say about its inputs.

use super::{ColumnsRead, Encoding, Format, UnreadDates};

/// How to read inputs. The default finds everything from names and contents.
#[derive(Clone, Debug, Default)]
pub struct InputOptions {
    /// The format of every file, whatever its extension.
    pub format: Option<Format>,
    /// The encoding of text that has no byte-order mark and declares none. UTF-8 if `None`.
    pub encoding: Option<&'static Encoding>,
    /// The columns to join into the text; in JSON, dotted paths too.
    pub text_fields: Vec<String>,
    /// The text columns that a model was fitted on. Without `text_fields`, they are read from each table that has them
    /// all; `columns_read` tells of one that doesn't.
    pub remembered_fields: Vec<String>,
    /// The column of ids.
    pub id_field: Option<String>,
    /// The column of labels.
    pub label_field: Option<String>,
    /// The column of dates.
    pub date_field: Option<String>,
    /// One column to put in [`Document::fields`](crate::Document::fields), which is much quicker than keeping all.
    pub group_field: Option<String>,
    /// Whether to put every column of a row in [`Document::fields`](crate::Document::fields).
    pub keep_fields: bool,
    /// Whether to report a malformed record and go on, instead of stopping.
    pub skip_bad: bool,
    /// Whether to leave a table's date column unread, which is quicker.
    pub ignore_dates: bool,
    /// Whether to give no labels, from columns or from subfolders.
    pub ignore_labels: bool,
    /// Whether to leave a table's text unread, so that it needs none: a sheet of labels may have only ids beside them.
    pub ignore_text: bool,
    /// Counts the cells of a date column that give no date.
    pub unread_dates: UnreadDates,
    /// Records which columns are read as the text.
    pub columns_read: ColumnsRead,
}

impl InputOptions {
    /// The names that may be dotted paths into a JSON row.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        let remembered = self.remembered_fields.iter().map(String::as_str);
        self.named_fields().map(|(name, _)| name).chain(remembered).filter(|name| name.contains('.'))
    }

    /// Each column asked for by name, with the flag that names it.
    pub(super) fn named_fields(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let texts = self.text_fields.iter().map(|name| (name.as_str(), "--text-field"));
        texts
            .chain(self.id_field.as_deref().map(|name| (name, "--id-field")))
            .chain(self.label_field.as_deref().map(|name| (name, "--label-field")))
            .chain(self.date_field.as_deref().map(|name| (name, "--date-field")))
            .chain(self.group_field.as_deref().map(|name| (name, "--by")))
    }
}
