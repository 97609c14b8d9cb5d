//! One row for each classified document.

use anyhow::Result;
use foldhash::HashSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::console::Console;
use super::rows::{Format, Rows};
use crate::{Answer, ClassifyOptions, Document, Model, excerpt};

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Id,
    Topic,
    TopicOrReason,
    TopicId,
    Confidence,
    Similarity,
    Reason,
    Subtopic,
    SubtopicId,
    SubtopicConfidence,
    Top,
    TopTopic(usize),
    TopConfidence(usize),
    Words,
    Excerpt,
}

/// Writes answers, after the columns of their documents if those are kept.
pub(super) struct Answers {
    rows: Rows,
    columns: Vec<(String, Field)>,
    /// The user's column names so far, in lower case, if they are kept.
    kept: Option<HashSet<String>>,
    console: Console,
}

impl Answers {
    pub fn new(rows: Rows, model: &Model, options: &ClassifyOptions, keep_fields: bool, console: &Console) -> Self {
        let (is_table, has_subtopics) = (rows.format() == Format::Table, model.has_subtopics());
        let is_crowded = is_table && (has_subtopics || keep_fields || options.explain || options.top > 1);
        let named = |(name, field, is_wanted): (&str, Field, bool)| is_wanted.then(|| (name.to_owned(), field));
        let mut columns = Vec::from_iter(
            [
                ("id", Field::Id, true),
                ("topic", if is_table { Field::TopicOrReason } else { Field::Topic }, true),
                ("topic_id", Field::TopicId, !is_table),
                ("confidence", Field::Confidence, true),
                ("similarity", Field::Similarity, !is_crowded),
                ("reason", Field::Reason, !is_table),
                ("subtopic", Field::Subtopic, has_subtopics),
                ("subtopic_id", Field::SubtopicId, has_subtopics && !is_table),
                ("subtopic_confidence", Field::SubtopicConfidence, has_subtopics),
                ("top", Field::Top, options.top > 0 && !rows.is_flat()),
                ("words", Field::Words, options.explain),
            ]
            .into_iter()
            .filter_map(named),
        );
        for rank in (usize::from(is_table)..options.top.min(model.topics().len())).filter(|_| rows.is_flat()) {
            columns.push((format!("top_{}", rank + 1), Field::TopTopic(rank)));
            columns.push((format!("top_{}_confidence", rank + 1), Field::TopConfidence(rank)));
        }
        columns.extend(named(("text", Field::Excerpt, is_table && !keep_fields)));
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
        self.make_room(documents);
        let (columns, keeps_fields) = (&self.columns[..], self.kept.is_some());
        self.rows.write(&Vec::from_iter(pairs.map(|(document, answer)| Row {
            document,
            answer,
            columns,
            keeps_fields,
        })))
    }

    /// Renames each of our columns that has the name of one of the user's.
    fn make_room(&mut self, documents: &[Document]) {
        let Some(kept) = &mut self.kept else { return };
        let names: HashSet<_> = documents.iter().flat_map(|document| document.fields.keys()).collect();
        kept.extend(names.into_iter().map(|name| name.trim().to_lowercase()));
        for (name, _) in self.columns.iter_mut().filter(|(_, field)| *field != Field::Id) {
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
    columns: &'a [(String, Field)],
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
        for (name, field) in columns {
            match *field {
                Field::Id if has_id => Ok(()),
                Field::Id => row.serialize_entry(name, &document.id),
                Field::TopicOrReason if let Some(reason) = answer.reason => {
                    row.serialize_entry(name, &format!("({reason})"))
                }
                Field::Topic | Field::TopicOrReason => row.serialize_entry(name, &answer.topic),
                Field::TopicId => row.serialize_entry(name, &answer.topic_id),
                Field::Confidence => row.serialize_entry(name, &answer.confidence),
                Field::Similarity => row.serialize_entry(name, &answer.similarity),
                Field::Reason => row.serialize_entry(name, &answer.reason),
                Field::Subtopic => row.serialize_entry(name, &answer.subtopic),
                Field::SubtopicId => row.serialize_entry(name, &answer.subtopic_id),
                Field::SubtopicConfidence => row.serialize_entry(name, &answer.subtopic_confidence),
                Field::Top => row.serialize_entry(name, &answer.top),
                Field::TopTopic(rank) => row.serialize_entry(name, &answer.top.get(rank).map(|top| top.topic)),
                Field::TopConfidence(rank) => {
                    row.serialize_entry(name, &answer.top.get(rank).map(|top| top.confidence))
                }
                Field::Words => row.serialize_entry(name, &answer.words),
                Field::Excerpt => row.serialize_entry(name, &excerpt(&document.text)),
            }?;
        }
        row.end()
    }
}
