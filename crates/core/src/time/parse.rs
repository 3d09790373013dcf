//! The one date parser, for fields and for running text.

mod cursor;
mod grammar;
mod names;
mod partial;
#[cfg(test)]
mod tests;

use std::ops::Range;

use cursor::{Cursor, is_latin};
use grammar::{Stamp, Written};
use jiff::SignedDuration;
use jiff::civil::Weekday;
pub use partial::Partial;

use super::{Date, DateTime, Offset, Time, Zone};

/// Why a text is not a time.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// It is in no known form, or names a day or an hour that does not exist.
    #[error("{0:?} is not a date: write it like 2025-03-07 or 2025-03-07T15:05:00+08:00")]
    Unknown(String),
    /// The day and the month could be either way round.
    #[error("{text:?} is ambiguous: write {day_first} or {month_first}")]
    Ambiguous {
        /// The text as given.
        text: String,
        /// Its reading with the day first.
        day_first: Date,
        /// Its reading with the month first.
        month_first: Date,
    },
    /// The time is followed by something that is no known zone, or has several meanings, such as `AST`.
    #[error("{text:?} ends in {zone:?}, which is not a known time zone: write an offset such as +08:00")]
    Zone {
        /// The text as given.
        text: String,
        /// What follows the time.
        zone: String,
    },
}

/// A time within running text, from [`Time::mentions`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeMatch {
    /// The time; day first where it is ambiguous.
    pub time: Time,
    /// The other reading of a date such as 01/02/2024.
    pub month_first: Option<Time>,
    /// Whether the text stated a zone.
    pub zoned: bool,
    /// Its bytes in the text.
    pub span: Range<usize>,
}

impl Time {
    /// Reads a field that holds a date or time and nothing else; `zone` applies where it states none.
    ///
    /// It reads RFC 3339 and 2822 and their loose relatives, C's and JavaScript's forms, Chinese forms,
    /// month names in seven European languages, Unix seconds or milliseconds, and spreadsheets' serial
    /// days. `CST` is China's time if `zone` is at +08:00, and otherwise Chicago's.
    ///
    /// ```
    /// use webmine_core::{Time, Zone};
    ///
    /// assert_eq!(Time::parse("2025年3月7日 下午3:05", Zone::CHINA)?.to_string(), "2025-03-07T15:05:00+08:00");
    /// assert!(Time::parse("01/02/2024", Zone::UTC).is_err());
    /// # Ok::<(), webmine_core::TimeError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is in no known form, or has two readings.
    pub fn parse(text: &str, zone: Zone) -> Result<Self, TimeError> {
        let mut c = Cursor { text: text.trim(), at: 0 };
        if let Some(time) = only_digits(c, zone) {
            return Ok(time);
        }
        let stamp = grammar::stamp(&mut c, true)
            .or_else(|| {
                leading_weekday(&mut c)?;
                grammar::stamp(&mut c, true)
            })
            .ok_or_else(|| TimeError::Unknown(text.to_owned()))?;
        c.skip(".,");
        grammar::weekday(&mut c);
        c.word(|word| (word == "uhr").then_some(()));
        if stamp.clock.is_none() {
            c.attempt(|c| grammar::zone(c).filter(|_| c.rest().is_empty()));
        }
        let rest = c.rest().trim_start();
        // What follows a stated offset only names it again: `+0800 CST`, `(中国标准时间)`, `[Asia/Shanghai]`.
        let remark =
            (stamp.zone.is_some() || rest.starts_with(['(', '（'])) && !rest.starts_with(char::is_numeric);
        if !rest.is_empty() && !remark {
            let text = text.to_owned();
            return Err(if stamp.clock.is_some() {
                TimeError::Zone { text, zone: rest.to_owned() }
            } else {
                TimeError::Unknown(text)
            });
        }
        match stamp.month_first {
            Some(month_first) => {
                Err(TimeError::Ambiguous { text: text.to_owned(), day_first: stamp.date, month_first })
            }
            None => Ok(resolve(&stamp, stamp.date, zone)),
        }
    }

    /// The first date in running text that has a year and only one reading.
    ///
    /// ```
    /// use webmine_core::{Time, Zone};
    ///
    /// let time = Time::find("Posted on March 7th, 2025 by the news desk", Zone::UTC);
    /// assert_eq!(time.unwrap().to_string(), "2025-03-07");
    /// ```
    pub fn find(text: &str, zone: Zone) -> Option<Self> {
        Self::mentions(text, zone).find(|found| found.month_first.is_none()).map(|found| found.time)
    }

    /// Every date with a year in running text, in order.
    pub fn mentions(text: &str, zone: Zone) -> impl Iterator<Item = TimeMatch> {
        let mut c = Cursor { text, at: 0 };
        std::iter::from_fn(move || {
            loop {
                let (start, first) = (c.at, c.peek()?);
                let opens = first.is_ascii_digit()
                    || { c }.word(names::month).is_some()
                    || (!first.is_ascii() && "一二三四五六七八九十民上下中晚凌早夜深".contains(first));
                if opens && let Some(stamp) = grammar::stamp(&mut c, false) {
                    return Some(TimeMatch {
                        time: resolve(&stamp, stamp.date, zone),
                        month_first: stamp.month_first.map(|date| resolve(&stamp, date, zone)),
                        zoned: stamp.zone.is_some(),
                        span: start..c.at,
                    });
                }
                // No date starts inside a number, or inside a word unless a capital shows a lost space.
                if c.digits().is_none() {
                    c.take_if(|_| true);
                    while is_latin(first) && c.take_if(|next| is_latin(next) && next.is_lowercase()).is_some()
                    {
                    }
                }
            }
        })
    }
}

/// A weekday that we know, or any word before a comma.
fn leading_weekday(c: &mut Cursor) -> Option<()> {
    grammar::weekday(c).or_else(|| {
        while c.take_if(|c| c.is_alphabetic() || c == '.').is_some() {}
        c.one_of(",").map(drop)
    })?;
    c.skip(".,");
    Some(())
}

/// 20250307, 20250307T150500Z, Unix time, and spreadsheets' days since 1899.
fn only_digits(mut c: Cursor, zone: Zone) -> Option<Time> {
    let compact_day = |n: i64| grammar::date(n / 10_000, n / 100 % 100, n % 100);
    let compact_clock = |n: i64| grammar::clock(n / 10_000, n / 100 % 100, n % 100);
    let (value, length) = c.digits()?;
    let fraction =
        c.rest().strip_prefix(['.', ',']).and_then(|digits| format!("0.{digits}").parse::<f64>().ok());
    let whole = c.rest().is_empty() || fraction.is_some();
    let stamp = match length {
        5 if whole && (20_000..80_000).contains(&value) => {
            let seconds = (fraction.unwrap_or(0.0).fract() * 86_400.0).round() as i64;
            let since = SignedDuration::from_secs(value * 86_400 + seconds);
            let local = Date::constant(1899, 12, 30).at(0, 0, 0, 0).checked_add(since).ok()?;
            Stamp { clock: (seconds > 0).then(|| local.time()), ..Stamp::on(local.date()) }
        }
        9 | 10 | 13 if whole => {
            let seconds = if length == 13 { value / 1000 } else { value };
            let in_utc = Time::from_timestamp(seconds, Offset::UTC)?;
            return Time::from_timestamp(seconds, zone.offset_at(in_utc.local()?));
        }
        8 if whole => Stamp::on(compact_day(value)?),
        8 | 12 | 14 => {
            let (day, clock) = match length {
                8 => (value, c.one_of("T ").and_then(|_| c.number(6, 6))?),
                12 => (value / 10_000, value % 10_000 * 100),
                _ => (value / 1_000_000, value % 1_000_000),
            };
            let zone = c.attempt(grammar::zone);
            c.rest().is_empty().then_some(())?;
            Stamp { clock: Some(compact_clock(clock)?), zone, ..Stamp::on(compact_day(day)?) }
        }
        _ => return None,
    };
    Some(resolve(&stamp, stamp.date, zone))
}

fn resolve(stamp: &Stamp, date: Date, zone: Zone) -> Time {
    let Some(clock) = stamp.clock else { return Time::on(date, zone) };
    let local = date.to_datetime(clock);
    let from_minutes = |minutes: i64| Offset::from_seconds(minutes as i32 * 60).unwrap_or(Offset::UTC);
    let offset = match stamp.zone {
        Some(Written::Offset(minutes)) => from_minutes(minutes),
        Some(Written::Seasonal(minutes)) => {
            from_minutes(minutes + if is_american_summer(local) { 60 } else { 0 })
        }
        Some(Written::Cst) => zone.cst_at(local),
        Some(Written::Ist) => zone.ist_at(local),
        None => zone.offset_at(local),
    };
    Time::at(local, offset)
}

/// North American daylight saving, by the rules of 1987 and of 2007.
fn is_american_summer(local: DateTime) -> bool {
    let sunday = |(month, nth)| {
        let day = Date::new(local.year(), month, 1)
            .and_then(|first| first.nth_weekday_of_month(nth, Weekday::Sunday));
        day.map_or(local, |day| day.at(2, 0, 0, 0))
    };
    let (start, end) = if local.year() < 2007 { ((4, 1), (10, -1)) } else { ((3, 2), (11, 1)) };
    (sunday(start)..sunday(end)).contains(&local)
}
