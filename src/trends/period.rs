//! Calendar periods, in UTC. A time is the number of its hour since the start of 1970.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime, ISOWeekDate, Weekday};
use jiff::{SignedDuration, Timestamp};

use crate::spelled::spelled;

pub(super) const HOURS_A_DAY: i64 = 24;
const EPOCH: DateTime = jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// The length of the periods that documents are counted in. They follow UTC, and weeks start on Monday.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Period {
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

spelled!(Period as "period" {
    "hour" => Hour, "day" => Day, "week" => Week, "month" => Month, "quarter" => Quarter, "year" => Year
});

impl Period {
    pub(super) const ALL: [Self; 6] = [Self::Hour, Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    /// Numbers the periods in order.
    pub(super) fn index(self, hour: i64) -> i64 {
        let month = || 12 * i64::from(civil(hour).year()) + i64::from(civil(hour).month() - 1);
        match self {
            Self::Hour => hour,
            Self::Day => hour.div_euclid(HOURS_A_DAY),
            // 1970 began on a Thursday, three days after a Monday.
            Self::Week => (hour.div_euclid(HOURS_A_DAY) + 3).div_euclid(7),
            Self::Month => month(),
            Self::Quarter => month().div_euclid(3),
            Self::Year => month().div_euclid(12),
        }
    }

    /// The first hour of a period.
    fn start(self, index: i64) -> i64 {
        let of_month = |month: i64| {
            let first = Date::new(month.div_euclid(12) as i16, month.rem_euclid(12) as i8 + 1, 1);
            first.map_or(i64::MAX, |date| hour_of(date.into()))
        };
        match self {
            Self::Hour => index,
            Self::Day => index * HOURS_A_DAY,
            Self::Week => (index * 7 - 3) * HOURS_A_DAY,
            Self::Month => of_month(index),
            Self::Quarter => of_month(3 * index),
            Self::Year => of_month(12 * index),
        }
    }

    /// The first day of a period.
    pub(super) fn first_day(self, index: i64) -> Date {
        civil(self.start(index)).date()
    }

    /// A period's name in rows and in `--compare`. Names sort in the order of time.
    pub(crate) fn name(self, index: i64) -> String {
        let time = civil(self.start(index));
        match self {
            Self::Hour => time.strftime("%Y-%m-%dT%H").to_string(),
            Self::Day => time.strftime("%Y-%m-%d").to_string(),
            Self::Week => time.strftime("%G-W%V").to_string(),
            Self::Month => time.strftime("%Y-%m").to_string(),
            Self::Quarter => format!("{}-Q{}", time.strftime("%Y"), (time.month() + 2) / 3),
            Self::Year => time.strftime("%Y").to_string(),
        }
    }

    /// A period's name on a page. A week is named by its Monday.
    #[cfg(feature = "report")]
    pub(crate) fn label(self, index: i64) -> String {
        let time = civil(self.start(index));
        match self {
            Self::Hour => time.strftime("%-d %b %H:00").to_string(),
            Self::Day | Self::Week => time.strftime("%-d %b %Y").to_string(),
            Self::Month => time.strftime("%b %Y").to_string(),
            Self::Quarter => format!("Q{} {}", (time.month() + 2) / 3, time.year()),
            Self::Year => time.year().to_string(),
        }
    }

    /// The hours of a period.
    pub(super) fn hours(self, index: i64) -> RangeInclusive<i64> {
        self.start(index)..=self.start(index + 1) - 1
    }

    /// The period, and its index, that has this [`name`](Self::name).
    pub(crate) fn parse(name: &str) -> Option<(Self, i64)> {
        let name = name.trim().to_ascii_uppercase();
        let parts = Vec::from_iter(name.split(['-', 'T']));
        let year: i16 = parts[0].parse().ok().filter(|_| parts[0].len() == 4)?;
        let day = |month: &str, day: &str| Date::new(year, month.parse().ok()?, day.parse().ok()?).ok();
        let (period, time): (Self, DateTime) = match parts[1..] {
            [] => (Self::Year, day("1", "1")?.into()),
            [part] if let Some(quarter) = part.strip_prefix('Q') => {
                (Self::Quarter, Date::new(year, quarter.parse::<i8>().ok()?.checked_mul(3)?, 1).ok()?.into())
            }
            [part] if let Some(week) = part.strip_prefix('W') => {
                (Self::Week, ISOWeekDate::new(year, week.parse().ok()?, Weekday::Monday).ok()?.date().into())
            }
            [month] => (Self::Month, day(month, "1")?.into()),
            [month, date] => (Self::Day, day(month, date)?.into()),
            [month, date, hour] => {
                (Self::Hour, day(month, date)?.to_datetime(jiff::civil::Time::new(hour.parse().ok()?, 0, 0, 0).ok()?))
            }
            _ => return None,
        };
        Some((period, period.index(hour_of(time))))
    }
}

pub(super) fn hour_of(time: DateTime) -> i64 {
    time.duration_since(EPOCH).as_hours()
}

pub(super) fn hour_of_timestamp(time: Timestamp) -> i64 {
    time.as_second().div_euclid(SignedDuration::from_hours(1).as_secs())
}

fn civil(hour: i64) -> DateTime {
    EPOCH.saturating_add(SignedDuration::from_hours(hour))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_the_iso_calendar_and_are_read_back() {
        let names = |time: &str| {
            let hour = hour_of_timestamp(time.parse().unwrap());
            Period::ALL.map(|period| {
                let index = period.index(hour);
                assert!(period.hours(index).contains(&hour));
                assert_eq!(Period::parse(&period.name(index)), Some((period, index)));
                period.name(index)
            })
        };
        assert_eq!(
            names("2021-01-03T23:59Z"),
            ["2021-01-03T23", "2021-01-03", "2020-W53", "2021-01", "2021-Q1", "2021"]
        );
        assert_eq!(
            names("1969-12-29T00:00Z"),
            ["1969-12-29T00", "1969-12-29", "1970-W01", "1969-12", "1969-Q4", "1969"]
        );
        assert_eq!(names("9999-12-30T00:00Z")[5], "9999");
        assert!(["", "24-01", "2024-13", "2024-Q5", "2024-W54", "2024-02-30", "May"].map(Period::parse) == [None; 7]);
    }
}
