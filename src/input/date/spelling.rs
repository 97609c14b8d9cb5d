//! Dates in the spellings that programs and people write.

use jiff::fmt::strtime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

/// No spelling is longer, with a weekday, a month and a time zone in words.
const MAX_BYTES: usize = 80;

/// How the months start in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "jan jän ene gen",
    "feb fév fev",
    "mar mär mrz maa mrt",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aoû ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
];

/// Hours east of UTC. As RFC 5322, section 4.3, advises, any other name counts as UTC.
const ZONES: [(&str, i32); 13] = [
    ("PST", -8),
    ("PDT MST", -7),
    ("MDT CST", -6),
    ("CDT EST", -5),
    ("EDT", -4),
    ("BRT", -3),
    ("CET MEZ BST WEST", 1),
    ("CEST MESZ EET SAST", 2),
    ("EEST MSK", 3),
    ("HKT SGT AWST", 8),
    ("JST KST", 9),
    ("AEST", 10),
    ("AEDT", 11),
];

/// The order of day and month in a date such as 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// What a date can mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// One moment, and the order that it shows, as 25/12/2024 does.
    Clear(Timestamp, Option<Order>),
    /// Either of two. Where dots separate the numbers, the day nearly always comes first.
    Ambiguous { day_first: Timestamp, month_first: Timestamp, is_dotted: bool },
}

impl Reading {
    /// The moment meant, in a column of this `order` if that is known.
    pub fn resolve(self, order: Option<Order>) -> Option<Timestamp> {
        match (self, order) {
            (Self::Clear(moment, _), _) => Some(moment),
            (Self::Ambiguous { month_first, .. }, Some(Order::MonthFirst)) => Some(month_first),
            (Self::Ambiguous { day_first, is_dotted, .. }, _) => (is_dotted || order.is_some()).then_some(day_first),
        }
    }
}

/// A time without an offset is in UTC. A month or a year alone means its first day.
pub fn read(cell: &str) -> Option<Reading> {
    let cell = Some(cell.trim()).filter(|cell| cell.len() <= MAX_BYTES)?;
    if let [_, _, _, _, b'-', _, _, b'-', _, _, time @ ..] = cell.as_bytes()
        && let Some(moment) = iso(cell, time)
    {
        return Some(Reading::Clear(moment, None));
    }
    let (whole, fraction) = cell.split_once('.').unwrap_or((cell, ""));
    // Failing to parse is slow, so the shape picks the parser.
    let moment = match cell.as_bytes() {
        _ if is_digits(whole) && fraction.bytes().all(|byte| byte.is_ascii_digit()) => number(whole, fraction),
        [_, _, _, _, b'-', b'W', ..] => strtime::parse("%G-W%V-%u", cell)
            .ok()
            .and_then(|week| format!("{}T00:00Z", week.to_date().ok()?).parse().ok()),
        [b'0'..=b'9', _, _, _, _, _, _, _, b'T', b'0'..=b'9', ..] if !cell.contains(':') => {
            cell.parse().or_else(|_| format!("{cell}Z").parse()).ok()
        }
        _ => return spelled_out(cell),
    };
    moment.map(|moment| Reading::Clear(moment, None))
}

/// ISO 8601, which most dates are in, and which is much quicker to read than the other spellings.
fn iso(cell: &str, time: &[u8]) -> Option<Timestamp> {
    if time.iter().any(|byte| matches!(byte, b'Z' | b'+' | b'-')) {
        return cell.parse().ok();
    }
    Offset::UTC.to_timestamp(cell.parse().ok()?).ok()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A year, a date and time without separators, or a Unix time in seconds or a smaller unit.
fn number(whole: &str, fraction: &str) -> Option<Timestamp> {
    let (is_whole, is_year_first) = (fraction.bytes().all(|digit| digit == b'0'), ("1500".."2100").contains(&whole));
    let compact = match whole.len() {
        4 => format!("{whole}0101T00Z"),
        8 => format!("{whole}T00Z"),
        12 | 14 => format!("{}T{}Z", &whole[..8], &whole[8..]),
        _ => String::new(),
    };
    if is_whole
        && is_year_first
        && !compact.is_empty()
        && let Ok(moment) = compact.parse()
    {
        return Some(moment);
    }
    let digits_to_nanoseconds = match whole.len() {
        9 | 10 => 9,
        12 | 13 => 6,
        15 | 16 => 3,
        18 | 19 => 0,
        _ => return None,
    };
    let fraction = fraction.chars().chain(std::iter::repeat('0')).take(digits_to_nanoseconds);
    Timestamp::from_nanosecond(String::from_iter(whole.chars().chain(fraction)).parse().ok()?).ok()
}

/// A day in numbers or words, perhaps with a time before, after or inside it.
fn spelled_out(cell: &str) -> Option<Reading> {
    let (before, since_midnight, after) = match cell.find(':') {
        Some(colon) => {
            let hour = cell[..colon].bytes().rev().take(2).take_while(u8::is_ascii_digit).count();
            let (time, after) = time(&cell[colon - hour..])?;
            (&cell[..colon - hour], time, after)
        }
        None => (cell, SignedDuration::ZERO, ""),
    };
    let parts = || [before, after].into_iter();
    let numbers = Vec::from_iter(
        parts().flat_map(|part| part.split(|c: char| !c.is_ascii_digit())).filter(|run| !run.is_empty()),
    );
    let words = parts().flat_map(|part| part.split(|c: char| !c.is_alphabetic())).filter(|word| !word.is_empty());
    // A weekday can start like a month, as "mardi" does, but it comes first.
    let month = words.clone().rev().find_map(month);
    let is_plain = words.clone().all(|word| word.chars().all(|letter| "T年月日년월일".contains(letter)));
    let at = |year: &str, month: i8, day: &str| {
        let year = match (year.len(), year.parse::<i16>().ok()?) {
            (4, year @ 1000..) => year,
            // As POSIX reads a year of two digits.
            (2, year) => year + if year < 69 { 2000 } else { 1900 },
            _ => return None,
        };
        let midnight = jiff::civil::Date::new(year, month, day.parse().ok()?).ok()?.at(0, 0, 0, 0);
        Offset::UTC.to_timestamp(midnight).ok()?.checked_add(since_midnight).ok()
    };
    let moment = match (month, &numbers[..]) {
        (Some(month), &[year]) if year.len() == 4 => at(year, month, "1"),
        (Some(month), &[year, day]) if year.len() == 4 => at(year, month, day),
        (Some(month), &[day, year]) => at(year, month, day),
        (None, &[year, month] | &[month, year]) if year.len() == 4 && is_plain => at(year, month.parse().ok()?, "1"),
        (None, &[year, month, day]) if year.len() == 4 && (is_plain || cell.starts_with(year)) => {
            at(year, month.parse().ok()?, day)
        }
        (None, &[first, second, year]) => {
            return match (at(year, second.parse().ok()?, first), at(year, first.parse().ok()?, second)) {
                (Some(day_first), Some(month_first)) if day_first != month_first => {
                    Some(Reading::Ambiguous { day_first, month_first, is_dotted: before.contains('.') })
                }
                (Some(moment), Some(_)) => Some(Reading::Clear(moment, None)),
                (Some(moment), None) => Some(Reading::Clear(moment, Some(Order::DayFirst))),
                (None, moment) => Some(Reading::Clear(moment?, Some(Order::MonthFirst))),
            };
        }
        _ => None,
    };
    moment.map(|moment| Reading::Clear(moment, None))
}

fn month(word: &str) -> Option<i8> {
    // The longest name is Spanish or Italian for September.
    let word = Some(word).filter(|word| (3..="septiembre".len()).contains(&word.len()))?.to_lowercase();
    (1..).zip(MONTHS).find(|(_, starts)| starts.split(' ').any(|start| word.starts_with(start))).map(|(month, _)| month)
}

/// The time that `text` starts with, as the time in UTC since its day began, and what follows it.
fn time(text: &str) -> Option<(SignedDuration, &str)> {
    let (clock, rest) = split_while(text, |c| c.is_ascii_digit() || matches!(c, ':' | '.' | ','));
    let (clock, fraction) =
        clock.trim_end_matches(['.', ',']).split_once(['.', ',']).unwrap_or((clock.trim_end_matches(['.', ',']), "0"));
    let mut fields = clock.split(':').map(|field| field.parse::<u8>().ok().map(i64::from));
    let (mut hour, minute, second) = (fields.next()??, fields.next()??, fields.next().unwrap_or(Some(0))?);
    let mut rest = rest.trim_start();
    let (word, after) = split_while(rest, |c| c.is_ascii_alphabetic() || c == '.');
    if let half @ ("am" | "pm") = &*word.replace('.', "").to_ascii_lowercase() {
        (hour, rest) = (hour % 12 + if half == "pm" { 12 } else { 0 }, after.trim_start());
    }
    let (east, rest) = zone(rest)?;
    let nanoseconds = format!("{fraction:0<9.9}").parse().ok()?;
    let seconds = 3600 * hour + 60 * minute + second - i64::from(east);
    (hour <= 24 && minute < 60 && second <= 60)
        .then(|| (SignedDuration::from_secs(seconds) + SignedDuration::from_nanos(nanoseconds), rest))
}

/// The seconds east of UTC of the zone that `text` starts with, if it does, and what follows but for a comment.
fn zone(text: &str) -> Option<(i32, &str)> {
    let text = text.split(['(', '[']).next()?;
    let (name, rest) = split_while(text, |c| c.is_ascii_alphabetic());
    if month(name).is_some() {
        return Some((0, text));
    }
    let Some(offset) = rest.trim_start().strip_prefix(['+', '-']) else {
        let zone = ZONES.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
        return Some((zone.map_or(0, |(_, hours)| 3600 * hours), rest));
    };
    let (digits, after) = split_while(offset, |c| c.is_ascii_digit() || c == ':');
    if digits.is_empty() {
        return Some((0, rest));
    }
    let number = i32::from(digits.replace(':', "").parse::<u16>().ok()?);
    let seconds = if digits.len() <= 2 { 3600 * number } else { 3600 * (number / 100) + 60 * (number % 100) };
    Some((if rest.trim_start().starts_with('-') { -seconds } else { seconds }, after))
}

fn split_while(text: &str, is_part: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()))
}
