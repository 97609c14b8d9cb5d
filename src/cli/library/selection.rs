//! The flags that choose documents.

use anyhow::Result;
use jiff::Timestamp;

use crate::library::{Filter, Library};

#[derive(Default, PartialEq, clap::Args)]
pub(super) struct Selection {
    /// Only this topic: its id, its name, or "uncategorised"
    #[arg(long)]
    topic: Option<String>,

    /// Only documents of this date or later, such as 2024-03-01
    #[arg(long, value_name = "DATE", value_parser = Filter::date)]
    since: Option<Timestamp>,

    /// Only documents before this date
    #[arg(long, value_name = "DATE", value_parser = Filter::date)]
    until: Option<Timestamp>,

    /// Only documents with at least this confidence
    #[arg(long, value_name = "P")]
    min_confidence: Option<f32>,

    /// Only documents with at most this confidence
    #[arg(long, value_name = "P")]
    max_confidence: Option<f32>,
}

impl Selection {
    pub fn depends_on_model(&self) -> bool {
        self.topic.is_some() || self.min_confidence.or(self.max_confidence).is_some()
    }

    pub fn filter(&self, library: &Library) -> Result<Filter> {
        let Self { ref topic, since, until, min_confidence, max_confidence } = *self;
        let topic = topic.as_ref().map(|topic| library.find_topic(topic)).transpose()?;
        Ok(Filter { topic, since, until, min_confidence, max_confidence, ..Filter::default() })
    }
}
