//! Times that need the moment of writing: "3小时前", "yesterday at 9:30", and days without a year.

use std::ops::Range;

use jiff::SignedDuration;

use super::cursor::{Cursor, is_latin};
use super::grammar::{self, Stamp};
use super::{names, resolve};
use crate::time::{Date, Offset, Time, Zone};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// Each unit's seconds and its names. Weeks and months name no day.
const UNITS: [(i64, &[&str], &[&str]); 4] = [
    (1, &["秒钟", "秒鐘", "秒"], &["s", "sec", "secs", "second", "seconds"]),
    (MINUTE, &["分钟", "分鐘", "分"], &["m", "min", "mins", "minute", "minutes"]),
    (HOUR, &["小时", "小時", "钟头", "鐘頭"], &["h", "hr", "hrs", "hour", "hours"]),
    (DAY, &["天"], &["d", "day", "days"]),
];
/// Today, and the two days before it.
const RECENT_DAYS: [&[&str]; 3] = [&["今天"], &["昨天", "昨日"], &["前天"]];

/// A time in running text that is relative or lacks its year.
///
/// ```
/// use webmine_core::time::Partial;
/// use webmine_core::{Time, Zone};
///
/// let fetched = Time::parse("2025-01-02 10:00", Zone::CHINA)?;
/// let read = |text| Some(Partial::find(text)?.before(fetched, Zone::CHINA)?.to_string());
/// assert_eq!(read("3小时前 来源：晨报").as_deref(), Some("2025-01-02T07:00:00+08:00"));
/// assert_eq!(read("Posted Dec 30").as_deref(), Some("2024-12-30"));
/// # Ok::<(), webmine_core::TimeError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Partial {
    form: Form,
    span: Range<usize>,
}

/// A stamp here is on a stand-in day, or on the next if its clock is past midnight.
#[derive(Debug, Clone, Copy)]
enum Form {
    SecondsAgo(i64),
    DaysAgo(i64, Stamp),
    Yearless { month: i64, day: i64, stamp: Stamp },
}

const STAND_IN: Stamp = Stamp::on(Date::constant(2000, 1, 1));

impl Partial {
    /// The first in a text. The month and day of a date that has a year are none.
    pub fn find(text: &str) -> Option<Self> {
        let mut c = Cursor { text, at: 0 };
        loop {
            let (start, first) = (c.at, c.peek()?);
            if grammar::stamp(&mut c, false).is_some() {
                continue;
            }
            if let Some(form) =
                c.attempt(ago).or_else(|| c.attempt(recent_day)).or_else(|| c.attempt(yearless))
            {
                return Some(Self { form, span: start..c.at });
            }
            // None starts inside a number or a word.
            if c.digits().is_none() {
                c.take_if(|_| true);
                while is_latin(first) && c.take_if(is_latin).is_some() {}
            }
        }
    }

    /// Its bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The time that it meant when it was read at `now`: for a day without a year, the latest such day.
    pub fn before(&self, now: Time, zone: Zone) -> Option<Time> {
        let offset = zone.offset_at(Time::from_timestamp(now.timestamp(), Offset::UTC)?.local()?);
        let today = Time::from_timestamp(now.timestamp(), offset)?.date();
        match self.form {
            Form::SecondsAgo(seconds) => Time::from_timestamp(now.timestamp() - seconds, offset),
            Form::DaysAgo(days, stamp) => {
                place(stamp, today.checked_sub(SignedDuration::from_secs(days * DAY)).ok()?, zone)
            }
            Form::Yearless { .. } => {
                // The page's zone may be a day ahead of the one that we assume.
                let latest = today.tomorrow().ok()?;
                let years = [latest.year(), latest.year() - 1];
                years
                    .into_iter()
                    .filter_map(|year| self.in_year(year, zone))
                    .find(|time| time.date() <= latest)
            }
        }
    }

    /// A day without a year, in this one. A relative time gives `None`.
    pub fn in_year(&self, year: i16, zone: Zone) -> Option<Time> {
        let Form::Yearless { month, day, stamp } = self.form else { return None };
        place(stamp, grammar::date(year.into(), month, day)?, zone)
    }
}

fn place(stamp: Stamp, date: Date, zone: Zone) -> Option<Time> {
    Some(resolve(&stamp, if stamp.date == STAND_IN.date { date } else { date.tomorrow().ok()? }, zone))
}

/// 3小时前, 半个小时前, 刚刚, 5 min ago, an hour ago.
fn ago(c: &mut Cursor) -> Option<Form> {
    if c.phrase(&["刚刚", "剛剛", "Just now", "just now"]).is_some() {
        return Some(Form::SecondsAgo(0));
    }
    let halves = match c.phrase(&["半", "两", "兩"]) {
        Some("半") => 1,
        Some(_) => 4,
        None => {
            let one = |c: &mut Cursor| c.word(|word| matches!(word, "a" | "an" | "one").then_some(1));
            2 * c.number(1, 3).or_else(|| c.han_number()).or_else(|| one(c))?
        }
    };
    c.skip("个個");
    let (unit, ..) = UNITS.iter().find(|(_, chinese, english)| {
        c.phrase(chinese).is_some() || c.word(|word| english.contains(&word).then_some(())).is_some()
    })?;
    c.skip(".");
    c.phrase(&["前", "之前", "以前"]).map(drop).or_else(|| c.word(|word| (word == "ago").then_some(())))?;
    Some(if *unit == DAY { Form::DaysAgo(halves / 2, STAND_IN) } else { Form::SecondsAgo(halves * unit / 2) })
}

/// 昨天 09:30, Yesterday. "Today" needs a clock, since mastheads and names have the word too.
fn recent_day(c: &mut Cursor) -> Option<Form> {
    let days = RECENT_DAYS
        .iter()
        .position(|words| c.phrase(words).is_some())
        .or_else(|| c.word(|word| ["today", "yesterday"].iter().position(|day| *day == word)))?;
    let stamp = STAND_IN.and_time(c, false);
    (days > 0 || stamp.clock.is_some()).then_some(Form::DaysAgo(days as i64, stamp))
}

/// 6月12日, June 12, 12 Jun, 06-12 and 06/12, each perhaps with a clock.
fn yearless(c: &mut Cursor) -> Option<Form> {
    let chinese = |c: &mut Cursor| {
        let month = c.small_number()?;
        c.skip("");
        c.one_of("月")?;
        c.skip("");
        let day = c.small_number()?;
        c.one_of("日号號");
        Some((month, day))
    };
    // In lower case "may" and "ago" are other words.
    let month_name =
        |c: &mut Cursor| c.peek().filter(|c| c.is_uppercase()).and_then(|_| c.word(names::month));
    let name_first = |c: &mut Cursor| {
        let month = month_name(c)?;
        c.skip(".");
        Some((month, grammar::ordinal_day(c)?))
    };
    let day_first = |c: &mut Cursor| {
        let day = grammar::ordinal_day(c)?;
        grammar::skip_of(c);
        Some((month_name(c)?, day))
    };
    // Scores and page counts such as 3-1 and 1/5 have no leading zero.
    let numeric = |c: &mut Cursor| {
        let month = c.number(2, 2)?;
        c.one_of("-/")?;
        Some((month, c.number(2, 2)?))
    };
    let (month, day) = c
        .attempt(chinese)
        .or_else(|| c.attempt(name_first))
        .or_else(|| c.attempt(day_first))
        .or_else(|| c.attempt(numeric))?;
    // The stand-in year is a leap year.
    grammar::date(STAND_IN.date.year().into(), month, day)?;
    Some(Form::Yearless { month, day, stamp: STAND_IN.and_time(c, false) })
}
