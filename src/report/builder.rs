//! Gathers what the page shows from a stream of documents.

use std::io::Write;
use std::path::Path;

use super::entry::TOP;
use super::groups::GroupTable;
use super::labels::Labels;
use super::map::{MAX_DOTS, Map, Sample};
use super::page::Page;
use super::timeline::Timeline;
use super::topics::Members;
use crate::atomic::AtomicFile;
use crate::evaluate::Level;
use crate::trends::{Period, TrendCounter, TrendOptions};
use crate::{Answer, ClassifyOptions, Document, Error, Model, Result};

/// What a report compares. The fields mean what they do in [`TrendOptions`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportOptions {
    /// Also shows the topics by the values of this column.
    pub by: Option<String>,
    /// The period that the page opens with. The reader can pick another.
    pub period: Option<Period>,
    /// The two periods to compare; with `by` and no `period`, the two groups.
    pub compare: Option<[String; 2]>,
}

/// An HTML report in the making. The same model and documents give the same page, however they are batched.
pub struct Report<'m> {
    model: &'m Model,
    title: String,
    options: ReportOptions,
    members: Members<'m>,
    sample: Sample<'m>,
    by_period: TrendCounter<'m>,
    by_group: Option<TrendCounter<'m>>,
    labels: Labels<'m>,
}

impl<'m> Report<'m> {
    /// A report of no documents yet.
    pub fn new(model: &'m Model) -> Self {
        Self::with_options(model, &ReportOptions::default()).expect("the default options are valid")
    }

    /// Like [`new`](Self::new), with a column to group by or periods to compare.
    pub fn with_options(model: &'m Model, options: &ReportOptions) -> Result<Self> {
        let ReportOptions { by, period, compare } = options.clone();
        let (periods, groups) = if by.is_some() && period.is_none() { (None, compare) } else { (compare, None) };
        let counter = |by, period, compare| {
            TrendCounter::new(
                model,
                &TrendOptions { by, period, compare, level: Level::Subtopics, ..Default::default() },
            )
        };
        Ok(Self {
            model,
            title: "Topics".into(),
            options: options.clone(),
            members: Members::default(),
            sample: Sample::default(),
            by_period: counter(None, period, periods)?,
            by_group: by.map(|by| counter(Some(by), None, groups)).transpose()?,
            labels: Labels::new(model)?,
        })
    }

    /// Sets the page's heading.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Classifies the next documents and counts them in.
    pub fn add(&mut self, documents: &[Document]) -> Result<()> {
        let options = ClassifyOptions { top: TOP, ..ClassifyOptions::default() };
        // In parts, so that the sample fills early and few documents need a vector.
        for documents in documents.chunks(MAX_DOTS) {
            let known = self.sample.add(self.model, documents)?;
            let others = documents.iter().zip(&known).filter(|(_, answer)| answer.is_none());
            let others = Vec::from_iter(others.map(|(document, _)| document));
            let mut others = self.model.classify_batch(&others, &options)?.into_iter();
            let answers = Vec::from_iter(known.into_iter().filter_map(|answer| answer.or_else(|| others.next())));
            self.count(documents, &answers)?;
        }
        Ok(())
    }

    /// Like [`add`](Self::add), for documents that the model has classified already, with `top: 2` and otherwise the
    /// default options. Only those that enter the map's sample are read again, for their vectors.
    pub fn add_answers(&mut self, documents: &[Document], answers: &[Answer<'m>]) -> Result<()> {
        if answers.len() != documents.len() {
            let rule = format!("{}, one for each document", documents.len());
            return Err(Error::invalid("the number of answers", answers.len(), rule));
        }
        for (documents, answers) in documents.chunks(MAX_DOTS).zip(answers.chunks(MAX_DOTS)) {
            self.sample.add(self.model, documents)?;
            self.count(documents, answers)?;
        }
        Ok(())
    }

    fn count(&mut self, documents: &[Document], answers: &[Answer<'m>]) -> Result<()> {
        for (document, answer) in documents.iter().zip(answers) {
            self.members.add(document, answer);
            self.sample.count(answer);
            self.labels.add(document, answer);
            self.by_period.count(document, answer)?;
            self.by_group.as_mut().map(|counter| counter.count(document, answer)).transpose()?;
        }
        Ok(())
    }

    /// Writes the page to `path`, whole or not at all. It replaces no file of another kind.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        let (path, page) = (path.as_ref(), self.finish()?);
        let write = |mut file: AtomicFile| file.write_all(page.as_bytes()).and_then(|()| file.commit());
        AtomicFile::create(path).and_then(write).map_err(Error::io("write", path))
    }

    /// Lays out the map and gives the page.
    pub fn finish(mut self) -> Result<String> {
        let ReportOptions { by, period, compare } = &self.options;
        let is_wanted = period.is_some() || (compare.is_some() && by.is_none());
        let timeline = Timeline::new(self.model, &self.by_period, *period, is_wanted)?;
        let groups = by.as_deref().zip(self.by_group.as_ref());
        let groups = groups.map(|(by, counter)| GroupTable::new(self.model, by, counter)).transpose()?;
        let labels = self.labels.finish()?;
        let map = Map::new(&self.sample, self.model)?;
        Ok(Page::new(self.model, &self.title, &self.members, map, timeline, groups, labels).to_string())
    }
}
