//! Counts documents as they stream past.

use foldhash::HashMap;

use super::changes::{changes, peaks};
use super::column::Column;
use super::counts::{Counts, Key};
use super::dates::Span;
use super::groups::{MAX_VALUES, Values};
use super::options::TrendOptions;
use super::pairs::{self, Stretch};
use super::period::{Period, hour_of_timestamp};
use super::result::Trends;
use super::slices::{Slice, Table};
use crate::evaluate::{Level, both_levels};
use crate::{Answer, ClassifyOptions, Document, Model, Result};

/// Classifies documents a batch at a time and counts them, in memory that depends only on the topics, days and groups.
pub struct TrendCounter<'m> {
    model: &'m Model,
    options: TrendOptions,
    /// The periods that are to be compared, if the user named them.
    stretches: Option<[Stretch; 2]>,
    /// The id of each topic and subtopic by its name, if labels are used.
    ids: HashMap<&'m str, u32>,
    column: Option<Column>,
    values: Values,
    counts: Counts,
}

impl<'m> TrendCounter<'m> {
    /// A count of no documents yet.
    pub fn new(model: &'m Model, options: &TrendOptions) -> Result<Self> {
        classify_options(options).check()?;
        let periods = options.compare.as_ref().filter(|_| options.uses_dates());
        // A column multiplies the cells, so days are not kept apart unless a comparison may need them. Without one they
        // are few, and a report counts them by every period.
        let is_enough = |&period: &Period| period == Period::Hour || (options.by.is_some() && periods.is_none());
        let shortest = options.period.filter(is_enough);
        Ok(Self {
            model,
            options: options.clone(),
            stretches: periods.map(|given| pairs::named_stretches(given, options.period)).transpose()?,
            ids: both_levels(model.topics())
                .filter(|_| options.use_labels)
                .map(|topic| (&*topic.name, topic.id))
                .collect(),
            column: options.by.as_deref().map(Column::new),
            values: Values::default(),
            counts: Counts::new(shortest),
        })
    }

    /// Classifies the next documents and counts them in.
    pub fn add(&mut self, documents: &[Document]) -> Result<()> {
        let answers = self.model.classify_batch(documents, &classify_options(&self.options))?;
        documents.iter().zip(&answers).try_for_each(|(document, answer)| self.count(document, answer))
    }

    /// Ranks the changes and gives the table.
    pub fn finish(self) -> Result<Trends<'m>> {
        self.trends(self.options.period, self.options.level)
    }

    pub(crate) fn count(&mut self, document: &Document, answer: &Answer) -> Result<()> {
        let labelled = document.usable_label().and_then(|label| self.ids.get(label).copied());
        let topic = labelled.filter(|&id| Some(id) != answer.topic_id).or(self.options.level.id(answer));
        let hour = document.date.filter(|_| self.options.uses_dates()).map(hour_of_timestamp);
        let Some(column) = &mut self.column else {
            self.counts.add(Key { value: 0, hour, topic }, None);
            return Ok(());
        };
        let (value, number) = self.values.add(&column.value(document), 1);
        self.counts.add(Key { value, hour, topic }, number);
        if self.values.all.len() > MAX_VALUES {
            if self.values.is_rounded || !self.values.is_numeric() {
                return Err(column.invalid(format!("a column of numbers, or of at most {MAX_VALUES} different values")));
            }
            let places = self.values.round();
            self.counts.change_keys(|key| Key { value: places[key.value as usize], ..key });
        }
        Ok(())
    }

    /// Each period, shortest first, that divides the dates in two or more, and into how many.
    #[cfg(feature = "report")]
    pub(crate) fn periods(&self) -> Vec<(Period, usize)> {
        let span = Span::new(&self.counts.by_hour());
        span.iter().flat_map(|span| span.periods().map(|period| (period, span.length(period)))).collect()
    }

    /// The trends so far, by any period, and at the level that was counted or the one above.
    pub(crate) fn trends(&self, period: Option<Period>, level: Level) -> Result<Trends<'m>> {
        let (by_hour, cells) = (self.counts.by_hour(), self.counts.sorted());
        let documents = cells.iter().map(|(_, count)| count.documents).sum();
        self.column.as_ref().filter(|_| documents > 0).map(Column::check).transpose()?;
        let (table, groups, span) = (Table::new(self.model, level, cells), self.values.groups(), Span::new(&by_hour));
        let period = span.as_ref().map(|span| period.unwrap_or_else(|| span.best_period()));
        let index = |key: &Key| {
            let hour = key.hour.filter(|hour| span.as_ref().is_some_and(|span| span.hours.contains(hour)))?;
            Some(period?.index(hour))
        };
        let slices = table.slices(|key| Some((groups.of(key.value), index(key))))?;
        let mut periods = Vec::from_iter(Slice::by_period(&slices, table.topics.len()).into_values());
        periods.retain(|slice| slice.period.is_some());

        let pairs = match (period, &self.options.compare) {
            (Some(period), _) => {
                let name = |slice: Option<&Slice>| period.name(slice.and_then(|slice| slice.period).unwrap_or(0));
                let dated = format!("they are dated from {} to {}", name(periods.first()), name(periods.last()));
                let stretches = self.stretches.clone().or_else(|| pairs::latest_stretches(&periods, period));
                stretches.map_or(Ok(Vec::new()), |stretches| pairs::of_periods(&table, &groups, &stretches, &dated))?
            }
            _ if self.options.uses_dates() => Vec::new(),
            (None, Some(given)) => vec![pairs::of_named_groups(&table, &self.values, &groups, given)?],
            (None, None) => pairs::of_groups(&slices, &groups, table.topics.len()),
        };
        let dated: usize = by_hour.values().sum();
        Ok(Trends {
            documents,
            period,
            changes: changes(pairs, &table.topics),
            peaks: period.map_or_else(Vec::new, |period| peaks(&periods, period, &table.topics)),
            undated: if self.options.uses_dates() { documents - dated } else { 0 },
            stray_dates: dated - span.map_or(0, |span| span.documents),
            not_numbers: self.values.is_numeric().then(|| self.values.numbers_and_others()[1]),
            topics: table.topics,
            groups: groups.names,
            slices,
        })
    }
}

fn classify_options(options: &TrendOptions) -> ClassifyOptions {
    ClassifyOptions { min_confidence: options.min_confidence, ..ClassifyOptions::default() }
}

impl Model {
    /// Each topic's count and share by period or by group, and what rose and fell. For documents that come in batches,
    /// use a [`TrendCounter`].
    pub fn trends(&self, documents: &[Document], options: &TrendOptions) -> Result<Trends<'_>> {
        let mut counter = TrendCounter::new(self, options)?;
        counter.add(documents)?;
        counter.finish()
    }
}
