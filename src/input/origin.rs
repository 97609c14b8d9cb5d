//! What the folders above a file say about its documents: a label, or columns as in Hive's `year=2024/label=sport`.

use std::path::Path;

use super::columns::names;
use super::{InputOptions, date, tidy};
use crate::Document;

#[derive(Default)]
pub(super) struct Origin {
    /// The first folder that isn't a partition.
    label: Option<String>,
    partitions: Vec<(String, Option<String>)>,
}

impl Origin {
    /// `folders` lead from the folder that was named to the file.
    pub fn new(folders: &Path) -> Self {
        let mut origin = Self::default();
        for name in folders.iter().map(|name| name.to_string_lossy()) {
            match name.split_once('=').filter(|(key, _)| !key.is_empty() && !key.ends_with(' ')) {
                Some((key, "__HIVE_DEFAULT_PARTITION__")) => origin.partitions.push((unescape(key), None)),
                Some((key, value)) => origin.partitions.push((unescape(key), Some(unescape(value)))),
                // Only a Maildir's subfolders get here with a dot.
                None => origin.label = origin.label.or_else(|| Some(tidy::label(name.trim_start_matches('.')))),
            }
        }
        origin
    }

    /// The options without the columns that a partition supplies, since the file itself won't have them.
    pub fn options_for_file(&self, options: &InputOptions) -> InputOptions {
        let in_file = |name: &Option<String>| name.clone().filter(|_| self.column(name, "").is_none());
        let (label_field, date_field) = (in_file(&options.label_field), in_file(&options.date_field));
        InputOptions {
            ignore_labels: options.ignore_labels || label_field != options.label_field,
            ignore_dates: options.ignore_dates || date_field != options.date_field,
            label_field,
            date_field,
            group_field: in_file(&options.group_field),
            ..options.clone()
        }
    }

    /// Gives documents a label and a date where they have none, and the partitions as columns if those are kept.
    pub fn describe(&self, documents: &mut [Document], options: &InputOptions) {
        if self.label.is_none() && self.partitions.is_empty() {
            return;
        }
        let label =
            self.column(&options.label_field, names::LABEL).map_or(self.label.clone(), |cell| cell.map(tidy::label));
        let date = self.column(&options.date_field, names::DATE).flatten().and_then(date::parse);
        let group = options.group_field.as_ref().zip(self.column(&options.group_field, ""));
        for document in documents {
            document.label = document.label.take().or_else(|| label.clone());
            document.date = document.date.or(date);
            let has_columns = !document.fields.is_empty();
            for (key, value) in self.partitions.iter().filter(|_| has_columns) {
                document.fields.entry(key).or_insert_with(|| value.clone().into());
            }
            document.fields.extend(group.map(|(name, value)| (name.clone(), value.into())));
        }
    }

    /// The value of the partition that is `named` or, if none is, that has one of the `usual` names.
    fn column(&self, named: &Option<String>, usual: &str) -> Option<Option<&str>> {
        let is_wanted =
            |key: &str| named.as_ref().map_or_else(|| names::is_among(key, usual), |name| names::has(&[key], name));
        self.partitions.iter().find(|(key, _)| is_wanted(key)).map(|(_, value)| value.as_deref())
    }
}

/// Hive writes characters that a file name can't hold as `%2F`; other writers escape spaces and accents too.
fn unescape(name: &str) -> String {
    let mut pieces = name.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
