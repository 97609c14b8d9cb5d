//! Lengths of time in flags.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

pub(super) const DAY: Duration = Duration::from_secs(24 * 3600);

pub fn interval(given: &str) -> Result<Duration, &'static str> {
    parse(given, Duration::from_secs(1)).ok_or("give a second or more with its unit, such as 30s, 15m or 2h")
}

/// The minimum keeps `3m`, meant as months, from removing all but the last three minutes.
pub fn period(given: &str) -> Result<Duration, &'static str> {
    parse(given, DAY).ok_or("give a day or more with its unit, such as 30d, 8w, 6mo or 1y")
}

/// Months and years are those that have just passed.
fn parse(given: &str, least: Duration) -> Option<Duration> {
    let now = Timestamp::now().to_zoned_datetime(TimeZone::UTC);
    let start = now.checked_sub(given.parse::<Span>().ok()?).ok()?;
    now.duration_since(&start).try_into().ok().filter(|time| *time >= least)
}
