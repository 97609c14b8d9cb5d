//! Topics over time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::Offset;

use super::chart::Chart;

/// As many bars as can be told apart on a phone.
const MAX_PERIODS: i64 = 60;
/// Past this many counts, only days are told apart, so that memory stays small.
const MAX_HOURLY: usize = 100_000;

/// Counts the dated documents that have a topic, by the hour since 1970 and the topic's id.
#[derive(Default)]
pub struct Timeline(BTreeMap<(i64, u32), usize>);

/// A chart for each topic, all over the same periods.
pub struct History {
    pub period: &'static str,
    /// How many documents the charts count, and how many are dated too far from the rest.
    pub shown: usize,
    pub strays: usize,
    /// By the topic's id.
    pub charts: BTreeMap<u32, Chart>,
}

impl Timeline {
    pub fn add(&mut self, date: Option<Timestamp>, topic: Option<u32>) {
        let Some((date, topic)) = date.zip(topic) else { return };
        let hour = date.as_second().div_euclid(3600);
        let hour = if self.0.len() < MAX_HOURLY { hour } else { hour - hour.rem_euclid(24) };
        *self.0.entry((hour, topic)).or_default() += 1;
    }

    /// None unless the dates span two periods.
    pub fn history(&self) -> Option<History> {
        let (start, end) = self.span()?;
        let fits = |period: &Period| period.index(end) - period.index(start) < MAX_PERIODS;
        let period = Period::ALL.into_iter().find(fits).unwrap_or(Period::Year);
        let (first, last) = (period.index(start), period.index(end));
        let (mut topics, mut shown) = (BTreeMap::<u32, BTreeMap<usize, (i64, usize)>>::new(), 0);
        for (&(hour, topic), &documents) in self.0.range((start, 0)..=(end, u32::MAX)) {
            let slot = (period.index(hour) - first) as usize;
            topics.entry(topic).or_default().entry(slot).or_insert((hour, 0)).1 += documents;
            shown += documents;
        }
        let slots = (last - first + 1) as usize;
        let chart = |(topic, bars): (u32, BTreeMap<usize, (i64, usize)>)| {
            let bars = bars.into_iter().map(|(slot, (hour, documents))| (slot, period.label(hour), documents));
            let ends = vec![(0.0, period.label(start)), (slots as f64, period.label(end))];
            (topic, Chart::histogram("Period", slots, bars, ends))
        };
        (slots > 1).then(|| History {
            period: period.name(),
            shown,
            strays: self.0.values().sum::<usize>() - shown,
            charts: topics.into_iter().map(chart).collect(),
        })
    }

    /// The first and last hour to show. A few wrong dates, such as 1970, must not squeeze the rest into one bar, so
    /// the outer 2% at each end count only if they lie within the length of the rest.
    fn span(&self) -> Option<(i64, i64)> {
        let outer = self.0.values().sum::<usize>() / 50;
        let inside = |hours: &mut dyn Iterator<Item = (&(i64, u32), &usize)>| {
            let mut passed = 0;
            let mut running = hours.map(|(&(hour, _), documents)| {
                passed += documents;
                (hour, passed)
            });
            running.find(|&(_, passed)| passed > outer).map(|(hour, _)| hour)
        };
        let (low, high) = (inside(&mut self.0.iter())?, inside(&mut self.0.iter().rev())?);
        let near = self.0.range((2 * low - high, 0)..=(2 * high - low, u32::MAX)).map(|(&(hour, _), _)| hour);
        near.clone().next().zip(near.clone().next_back())
    }
}

#[derive(Clone, Copy)]
enum Period {
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Period {
    const ALL: [Self; 6] = [Self::Hour, Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    fn name(self) -> &'static str {
        ["hour", "day", "week", "month", "quarter", "year"][self as usize]
    }

    /// Numbers the periods in order. Weeks start on Monday, and 1970 began on a Thursday.
    fn index(self, hour: i64) -> i64 {
        let month = || 12 * i64::from(civil(hour).year()) + i64::from(civil(hour).month() - 1);
        match self {
            Self::Hour => hour,
            Self::Day => hour.div_euclid(24),
            Self::Week => (hour.div_euclid(24) + 3).div_euclid(7),
            Self::Month => month(),
            Self::Quarter => month().div_euclid(3),
            Self::Year => month().div_euclid(12),
        }
    }

    /// The name of the period that holds `hour`. A week is named by its Monday.
    fn label(self, hour: i64) -> String {
        let time = civil(hour);
        match self {
            Self::Hour => time.strftime("%-d %b %H:00").to_string(),
            Self::Day => time.strftime("%-d %b %Y").to_string(),
            Self::Week => Self::Day.label((self.index(hour) * 7 - 3) * 24),
            Self::Month => time.strftime("%b %Y").to_string(),
            Self::Quarter => format!("Q{} {}", (time.month() + 2) / 3, time.year()),
            Self::Year => time.year().to_string(),
        }
    }
}

fn civil(hour: i64) -> jiff::civil::DateTime {
    Offset::UTC.to_datetime(Timestamp::from_second(hour * 3600).unwrap_or(Timestamp::MIN))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(dates: impl IntoIterator<Item = String>) -> Option<History> {
        let mut timeline = Timeline::default();
        dates.into_iter().for_each(|date| timeline.add(Some(date.parse().unwrap()), Some(0)));
        timeline.history()
    }

    #[test]
    fn the_period_suits_the_span() {
        let period = |end: &str| history(["2024-01-01T00:00Z".into(), format!("{end}T05:00Z")]).unwrap().period;
        let ends = ["2024-01-01", "2024-02-10", "2024-12-31", "2027-01-01", "2035-01-01", "2300-01-01"];
        assert_eq!(ends.map(period), ["hour", "day", "week", "month", "quarter", "year"]);
        assert!(history(["2024-01-01T00:00Z".into(), "2024-01-01T00:30Z".into()]).is_none());
    }

    #[test]
    fn a_stray_date_is_counted_apart() {
        let march = (0..93).map(|index| format!("2024-03-{:02}T12:00Z", 1 + index % 31));
        let history = history(march.chain(["1970-01-01T00:00Z".into()])).unwrap();
        assert_eq!((history.period, history.shown, history.strays), ("day", 93, 1));
    }

    #[test]
    fn a_week_is_named_by_its_monday() {
        let sunday = "2024-03-10T23:00Z".parse::<Timestamp>().unwrap().as_second() / 3600;
        assert_eq!([sunday, sunday + 1].map(|hour| Period::Week.label(hour)), ["4 Mar 2024", "11 Mar 2024"]);
    }
}
