//! Reads the column that documents are grouped by.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use serde_json::{Map, Value};

use crate::{Document, Error, Result};

/// How many names an error lists.
const COLUMNS_LISTED: usize = 30;

pub(super) struct Column {
    name: String,
    /// The name as the last row spelled it, which is nearly always how the next does.
    key: String,
    is_found: bool,
    /// The columns of the first row that lacked it.
    others: Vec<String>,
}

impl Column {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), key: name.into(), is_found: false, others: Vec::new() }
    }

    /// The document's value; empty if it has none.
    pub fn value<'d>(&mut self, document: &'d Document) -> Cow<'d, str> {
        let fields = &document.fields;
        let found = fields.get(&self.key).or_else(|| match member(fields, &self.name) {
            Some((key, value)) => {
                self.key.clone_from(key);
                Some(value)
            }
            None => {
                let (first, path) = self.name.split_once('.')?;
                path.split('.')
                    .try_fold(member(fields, first)?.1, |value, step| Some(member(value.as_object()?, step)?.1))
            }
        });
        let found = found.map(text).or_else(|| match &*fold(&self.name) {
            "label" => document.usable_label().map(Cow::Borrowed),
            "site" => document.url.as_deref().and_then(site).map(Cow::Borrowed),
            _ => None,
        });
        self.is_found |= found.is_some();
        if !self.is_found && self.others.is_empty() {
            self.others.extend(fields.keys().take(COLUMNS_LISTED).cloned());
        }
        found.unwrap_or_default()
    }

    /// Fails if no document had the column.
    pub fn check(&self) -> Result<()> {
        let rule = match &self.others[..] {
            _ if self.is_found => return Ok(()),
            [] => "a column, and these documents have none; `label` or `site` serve where they have labels or links"
                .into(),
            others => format!("one of the columns: {}", others.join(", ")),
        };
        Err(self.invalid(rule))
    }

    pub fn invalid(&self, rule: String) -> Error {
        Error::invalid("by", format!("{:?}", self.name), rule)
    }
}

/// A name without its case, spacing or way of writing accents.
fn fold(name: &str) -> String {
    let name = ComposingNormalizerBorrowed::new_nfc().normalize(name).to_lowercase();
    name.replace(|letter: char| letter.is_whitespace() || letter == '_' || letter == '-', "")
}

fn member<'a>(object: &'a Map<String, Value>, name: &str) -> Option<(&'a String, &'a Value)> {
    object.get_key_value(name).or_else(|| {
        let name = fold(name);
        object.iter().find(|(key, _)| fold(key) == name)
    })
}

fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        // A reader gives a list one item a line.
        Value::String(text) if text.trim().contains('\n') => {
            Vec::from_iter(text.trim().lines().map(composed)).join(", ").into()
        }
        Value::String(text) => composed(text),
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(", ").into(),
        other => other.to_string().into(),
    }
}

fn composed(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text.trim())
}

/// The host of a link, without "www.".
fn site(url: &str) -> Option<&str> {
    let host = url.split_once("://")?.1.split(['/', '?', '#']).next()?.rsplit('@').next()?;
    Some(host.strip_prefix("www.").unwrap_or(host))
}
