//! One row for each classified document.

use anyhow::Result;
use foldhash::HashSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::console::Console;
use super::rows::{Format, Rows};
use crate::{Answer, AnswerField, ClassifyOptions, Document, Model, excerpt};

/// What a column holds.
#[derive(Clone, Copy)]
enum Column {
    Id,
    Field(&'static AnswerField),
    /// In a table, which has no room for both.
    TopicOrReason,
    TopTopic(usize),
    TopConfidence(usize),
    Excerpt,
}

/// Writes answers, after the columns of their documents if those are kept.
pub(super) struct Answers {
    rows: Rows,
    columns: Vec<(String, Column)>,
    /// The user's column names so far, in lower case, if they are kept.
    kept: Option<HashSet<String>>,
    console: Console,
}

impl Answers {
    pub fn new(rows: Rows, model: &Model, options: &ClassifyOptions, keep_fields: bool, console: &Console) -> Self {
        let (is_table, has_subtopics) = (rows.format() == Format::Table, model.has_subtopics());
        let is_crowded = is_table && (has_subtopics || keep_fields || options.explain || options.top > 1);
        let mut columns = vec![("id".to_owned(), Column::Id)];
        for field in Answer::FIELDS.iter().filter(|field| field.presence.is_possible(has_subtopics, options)) {
            let column = match field.name {
                "topic" if is_table => Column::TopicOrReason,
                "topic_id" | "subtopic_id" | "reason" if is_table => continue,
                "similarity" if is_crowded => continue,
                // Spread over columns of its own, below.
                "top" if rows.is_flat() => continue,
                _ => Column::Field(field),
            };
            columns.push((field.name.to_owned(), column));
        }
        for rank in (usize::from(is_table)..options.top.min(model.topics().len())).filter(|_| rows.is_flat()) {
            columns.push((format!("top_{}", rank + 1), Column::TopTopic(rank)));
            columns.push((format!("top_{}_confidence", rank + 1), Column::TopConfidence(rank)));
        }
        columns.extend((is_table && !keep_fields).then(|| ("text".to_owned(), Column::Excerpt)));
        let rows = if keep_fields { rows } else { rows.columns(columns.iter().map(|(name, _)| name)) };
        Self { rows, columns, kept: keep_fields.then(HashSet::default), console: console.clone() }
    }

    pub fn write(&mut self, documents: &[Document], answers: &[Answer]) -> Result<()> {
        let pairs = documents.iter().zip(answers);
        if self.kept.is_none() && !self.rows.is_flat() {
            return self
                .rows
                .write(&Vec::from_iter(pairs.map(|(document, answer)| Plain { id: &document.id, answer })));
        }
        self.rename_clashes(documents);
        let (columns, keeps_fields) = (&self.columns[..], self.kept.is_some());
        self.rows.write(&Vec::from_iter(pairs.map(|(document, answer)| Row {
            document,
            answer,
            columns,
            keeps_fields,
        })))
    }

    /// Renames each of our columns that has the name of one of the user's.
    fn rename_clashes(&mut self, documents: &[Document]) {
        let Some(kept) = &mut self.kept else { return };
        let names: HashSet<_> = documents.iter().flat_map(|document| document.fields.keys()).collect();
        kept.extend(names.into_iter().map(|name| name.trim().to_lowercase()));
        for (name, _) in self.columns.iter_mut().filter(|(_, column)| !matches!(column, Column::Id)) {
            let usual = name.clone();
            while kept.contains(name) {
                name.insert_str(0, "latenta_");
            }
            if *name != usual {
                self.console.note(format_args!("the input has a column {usual:?}, so the result's is {name:?}"));
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        self.rows.finish()
    }
}

/// The row that every interface gives.
#[derive(serde::Serialize)]
pub(super) struct Plain<'a> {
    pub id: &'a str,
    #[serde(flatten)]
    pub answer: &'a Answer<'a>,
}

/// A row with every one of the columns.
struct Row<'a> {
    document: &'a Document,
    answer: &'a Answer<'a>,
    columns: &'a [(String, Column)],
    keeps_fields: bool,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { document, answer, columns, keeps_fields } = *self;
        let mut row = serializer.serialize_map(None)?;
        let mut has_id = false;
        if keeps_fields {
            // A line of text or a file has no columns but its text.
            if document.fields.is_empty() {
                row.serialize_entry("text", &document.text)?;
            }
            for (name, value) in &document.fields {
                has_id |= name.trim().eq_ignore_ascii_case("id");
                row.serialize_entry(name, value)?;
            }
        }
        for (name, column) in columns {
            match *column {
                Column::Id if has_id => Ok(()),
                Column::Id => row.serialize_entry(name, &document.id),
                Column::Field(field) => row.serialize_entry(name, &field.value(answer)),
                Column::TopicOrReason => match answer.reason {
                    Some(reason) => row.serialize_entry(name, &format!("({reason})")),
                    None => row.serialize_entry(name, &answer.topic),
                },
                Column::TopTopic(rank) => row.serialize_entry(name, &answer.top.get(rank).map(|top| top.topic)),
                Column::TopConfidence(rank) => {
                    row.serialize_entry(name, &answer.top.get(rank).map(|top| top.confidence))
                }
                Column::Excerpt => row.serialize_entry(name, &excerpt(&document.text)),
            }?;
        }
        row.end()
    }
}
