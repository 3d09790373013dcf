//! The spellings of a day, a time of day and a zone.

use jiff::civil::{self, Date};

use super::cursor::Cursor;
use super::names;

const MINGUO: &[&str] = &["中華民國", "中华民国", "民國", "民国"];
/// The year before the first of the Minguo calendar.
const MINGUO_EPOCH: i64 = 1911;
/// Years that can only be of that calendar.
const MINGUO_YEARS: std::ops::Range<i64> = 100..150;

/// A zone as it is written.
#[derive(Debug, Clone, Copy)]
pub(super) enum Written {
    /// Minutes east of UTC.
    Offset(i64),
    /// A North American zone that follows daylight saving, by its standard offset.
    Seasonal(i64),
    /// China's or Chicago's.
    Cst,
    /// India's, Ireland's or Israel's.
    Ist,
}

/// A time of day as it is written.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    pub time: civil::Time,
    /// Whether it is past the midnight that ends the written day, as 晚上12:30 is.
    pub is_next_day: bool,
}

/// A time as it is written, before the document's zone is applied.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stamp {
    pub date: Date,
    /// The month-first reading, where `date` is the day-first one and both exist.
    pub month_first: Option<Date>,
    pub clock: Option<civil::Time>,
    pub zone: Option<Written>,
}

impl Stamp {
    pub const fn on(date: Date) -> Self {
        Self { date, month_first: None, clock: None, zone: None }
    }

    pub fn at(self, clock: Clock, zone: Option<Written>) -> Self {
        let shift = |date: Date| if clock.is_next_day { date.tomorrow().unwrap_or(date) } else { date };
        Self {
            date: shift(self.date),
            month_first: self.month_first.map(shift),
            clock: Some(clock.time),
            zone,
        }
    }

    /// Adds the time of day that follows, if one does.
    pub fn and_time(self, c: &mut Cursor, field: bool) -> Self {
        let time = c.attempt(|c| {
            filler(c);
            time_and_zone(c, field)
        });
        time.map_or(self, |(clock, zone)| self.at(clock, zone))
    }
}

pub(super) fn date(year: i64, month: i64, day: i64) -> Option<Date> {
    let year = i16::try_from(year).ok().filter(|year| (1000..3000).contains(year))?;
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

pub(super) fn clock(hour: i64, minute: i64, second: i64) -> Option<civil::Time> {
    // A leap second reads as the second before it.
    let second = if second == 60 { 59 } else { second };
    civil::Time::new(hour.try_into().ok()?, minute.try_into().ok()?, second.try_into().ok()?, 0).ok()
}

/// RFC 2822's rule for two-digit years.
fn full_year(short: i64) -> i64 {
    short + if short < 50 { 2000 } else { 1900 }
}

/// A day with the time and zone written before or after it. A `field` is known to hold a date, so
/// forms that would be a guess in running text are read too.
pub(super) fn stamp(c: &mut Cursor, field: bool) -> Option<Stamp> {
    c.attempt(|c| {
        let stamp = day(c, field)?;
        Some(if stamp.clock.is_none() { stamp.and_time(c, field) } else { stamp })
    })
    .or_else(|| {
        c.attempt(|c| {
            let (clock, zone) = time_and_zone(c, false)?;
            filler(c);
            Some(day(c, field)?.at(clock, zone))
        })
    })
}

fn day(c: &mut Cursor, field: bool) -> Option<Stamp> {
    c.attempt(year_first)
        .or_else(|| c.attempt(han_day))
        .or_else(|| c.attempt(|c| minguo_day(c, field)))
        .or_else(|| c.attempt(|c| day_then_name(c, field)))
        .map(Stamp::on)
        .or_else(|| c.attempt(name_then_day))
        .or_else(|| c.attempt(|c| year_last(c, field)))
}

/// 2025-03-07, 2025/3/7, 2025. 3. 7, 2025-Mar-07.
fn year_first(c: &mut Cursor) -> Option<Date> {
    let year = c.number(4, 4)?;
    c.skip("");
    let mark = c.one_of("-/.");
    c.skip("");
    let month = c.word(names::month).or_else(|| mark.and_then(|_| c.number(1, 2)))?;
    c.skip("");
    (c.one_of("-/.") == mark).then_some(())?;
    c.skip("");
    // Markup often leaves nothing between the day and the hour: 2025-03-0715:05.
    let mut ahead = *c;
    let glued = ahead.number(4, 4).filter(|_| ahead.peek() == Some(':') && ahead.at == c.at + 4);
    let day = match glued {
        Some(both) => {
            c.at += 2;
            both / 100
        }
        None => c.number(1, 2)?,
    };
    date(year, month, day)
}

/// 民國114/3/7, and 114/03/07 or 114.03.07 as Taiwan's offices write it.
fn minguo_day(c: &mut Cursor, field: bool) -> Option<Date> {
    let is_named = c.phrase(MINGUO).is_some();
    // An address such as 10.114.10.12 is no date.
    (is_named || !c.text[..c.at].ends_with(['.', '-', '/'])).then_some(())?;
    c.skip("");
    let year = c.number(2, 3).filter(|year| is_named || MINGUO_YEARS.contains(year))?;
    let mark = c.one_of("-/.")?;
    let least = if is_named || field || mark == '/' { 1 } else { 2 };
    let month = c.number(least, 2)?;
    (c.one_of("-/.")? == mark).then_some(())?;
    let day = c.number(least, 2)?;
    let mut ahead = *c;
    (ahead.one_of("-/.").is_none() || ahead.digits().is_none()).then_some(())?;
    date(year + MINGUO_EPOCH, month, day)
}

/// 2025年3月7日, 二〇二五年三月七日, 25年3月7日, 民國114年3月7日, 2025년 3월 7일.
fn han_day(c: &mut Cursor) -> Option<Date> {
    let republic = c.phrase(MINGUO).is_some();
    c.skip("");
    let year = c.number(2, 4).or_else(|| c.han_number())?;
    let year = match year {
        _ if republic || MINGUO_YEARS.contains(&year) => year + MINGUO_EPOCH,
        0..50 => year + 2000,
        _ => year,
    };
    c.skip("");
    c.one_of("年년")?;
    c.skip("");
    let month = c.small_number()?;
    c.skip("");
    c.one_of("月월")?;
    c.skip("");
    let day = c.small_number()?;
    c.attempt(|c| {
        c.skip("");
        c.one_of("日号號일")
    });
    date(year, month, day)
}

fn month_name(c: &mut Cursor) -> Option<i64> {
    c.word(names::month).or_else(|| c.attempt(|c| c.small_number().filter(|_| c.one_of("月").is_some())))
}

pub(super) fn ordinal_day(c: &mut Cursor) -> Option<i64> {
    let day = c.number(1, 2)?;
    c.word(|word| matches!(word, "st" | "nd" | "rd" | "th" | "er").then_some(()));
    Some(day)
}

pub(super) fn skip_of(c: &mut Cursor) {
    c.skip(".,-/");
    c.word(|word| matches!(word, "of" | "de" | "del").then_some(()));
    c.skip("");
}

/// 7 March 2025, 7th of Mar, 2025, 07-Mar-25, 07 三月 2025.
fn day_then_name(c: &mut Cursor, field: bool) -> Option<Date> {
    let day = ordinal_day(c)?;
    skip_of(c);
    let month = month_name(c)?;
    skip_of(c);
    let year = c
        .number(4, 4)
        .or_else(|| c.number(2, 2).filter(|_| field && c.peek() != Some(':')).map(full_year))?;
    date(year, month, day)
}

/// March 7, 2025, 三月 7, 2025, and C's `Mar 7 15:05:00 CST 2025`.
fn name_then_day(c: &mut Cursor) -> Option<Stamp> {
    let month = month_name(c)?;
    c.skip(".-/");
    let day = ordinal_day(c)?;
    c.skip(",-/.日");
    let time = c.attempt(|c| time_and_zone(c, false));
    c.skip(",");
    let date = date(c.number(4, 4)?, month, day)?;
    Some(time.map_or(Stamp::on(date), |(clock, zone)| Stamp::on(date).at(clock, zone)))
}

/// 31/01/2024, 1/31/2024, 31.01.2024. Dots put the day first wherever they are the custom.
fn year_last(c: &mut Cursor, field: bool) -> Option<Stamp> {
    let first = c.number(1, 2)?;
    let mark = c.one_of("-/.")?;
    c.one_of(" ");
    let second = c.number(1, 2)?;
    (c.one_of("-/.")? == mark).then_some(())?;
    c.one_of(" ");
    let year = c.number(4, 4).or_else(|| c.number(2, 2).filter(|_| field && mark == '/').map(full_year))?;
    let (day_first, month_first) = (date(year, second, first), date(year, first, second));
    let date = day_first.or(month_first)?;
    Some(Stamp { month_first: month_first.filter(|&other| other != date && mark != '.'), ..Stamp::on(date) })
}

pub(super) fn weekday(c: &mut Cursor) -> Option<()> {
    c.word(|word| names::is_weekday(word).then_some(())).or_else(|| {
        c.attempt(|c| {
            c.phrase(&["星期", "周", "週", "禮拜", "礼拜"])?;
            c.one_of("一二三四五六日天").map(drop)
        })
    })
}

/// What may stand between a day and a time: punctuation, a weekday, "at".
fn filler(c: &mut Cursor) {
    const MARKS: &str = ",.-|/@·•_()[]";
    c.skip(MARKS);
    weekday(c);
    c.skip(MARKS);
    c.word(|word| matches!(word, "t" | "at" | "on" | "um" | "à" | "às" | "alle" | "om").then_some(()));
    c.skip("");
}

pub(super) fn time_and_zone(c: &mut Cursor, field: bool) -> Option<(Clock, Option<Written>)> {
    let clock = time_of_day(c, field)?;
    Some((clock, c.attempt(zone)))
}

/// The part of the day that Chinese and Korean put before an hour.
#[derive(Clone, Copy, PartialEq)]
enum Period {
    Morning,
    Noon,
    Afternoon,
    Night,
}

const PERIODS: [(Period, &[&str]); 4] = [
    (Period::Morning, &["上午", "早上", "早晨", "凌晨", "清晨", "오전"]),
    (Period::Noon, &["中午"]),
    (Period::Afternoon, &["下午", "午后", "午後", "傍晚", "오후"]),
    (Period::Night, &["晚上", "晚间", "晚間", "夜里", "夜裡", "夜间", "夜間", "深夜", "半夜", "午夜", "晚"]),
];
/// A night's hours before this one are past its midnight.
const DAWN: i64 = 5;

fn time_of_day(c: &mut Cursor, field: bool) -> Option<Clock> {
    let period = PERIODS.iter().find(|(_, words)| c.phrase(words).is_some()).map(|(period, _)| *period);
    c.skip("");
    // Without a period, 一点 and 一时 are ordinary words.
    let number = |c: &mut Cursor| if period.is_some() { c.small_number() } else { c.number(1, 2) };
    let hour = number(c)?;
    let mark = c.one_of(":时時点點h");
    let minute = mark.and_then(|_| spoken_minutes(c).or_else(|| number(c)));
    let second = minute.and_then(|_| {
        c.attempt(|c| {
            c.one_of(":分")?;
            c.number(1, 2)
        })
    });
    if second.is_some() {
        c.attempt(|c| c.one_of(if field { ".,:" } else { "." }).and_then(|_| c.digits()));
    }
    c.one_of("分秒");
    let afternoon = c.attempt(meridiem);
    if minute.is_none() && afternoon.is_none() && mark.is_none_or(|mark| mark.is_ascii()) {
        return None;
    }
    let is_next_day = period == Some(Period::Night) && hour % 12 < DAWN && !(13..24).contains(&hour);
    let hour = match (period, afternoon) {
        _ if is_next_day => hour % 12,
        (Some(Period::Noon), _) if hour >= 10 => hour,
        (Some(Period::Morning), _) | (_, Some(false)) if hour == 12 => 0,
        (Some(Period::Morning), _) => hour,
        (Some(_), _) | (_, Some(true)) if hour < 12 => hour + 12,
        _ => hour,
    };
    Some(Clock { time: clock(hour, minute.unwrap_or(0), second.unwrap_or(0))?, is_next_day })
}

/// The minutes of 3点整, 3点一刻, 3点半 and 3点三刻.
fn spoken_minutes(c: &mut Cursor) -> Option<i64> {
    Some(match c.phrase(&["整", "钟", "鐘", "一刻", "半", "三刻"])? {
        "一刻" => 15,
        "半" => 30,
        "三刻" => 45,
        _ => 0,
    })
}

/// Whether `am`, `p.m.` or the like means the afternoon.
fn meridiem(c: &mut Cursor) -> Option<bool> {
    c.skip("");
    if let Some(half) = c.phrase(&["上午", "下午"]) {
        return Some(half == "下午");
    }
    let half = c.one_of("aApP")?;
    let dotted = c.one_of(".").is_some();
    c.word(|word| (word == "m").then_some(()))?;
    if dotted {
        c.one_of(".");
    }
    Some(matches!(half, 'p' | 'P'))
}

/// Z, +08:00, -0500, GMT+8, PDT, (北京时间).
pub(super) fn zone(c: &mut Cursor) -> Option<Written> {
    let start = c.at;
    c.skip("");
    let spaced = c.at > start;
    let bracket = c.one_of("(").is_some();
    let capitals = c.rest().chars().take_while(char::is_ascii_alphabetic).all(|c| c.is_ascii_uppercase());
    let beijing = &["北京时间", "北京時間", "香港時間", "台北時間", "中国标准时间"];
    let named = c.phrase(beijing).map(|_| Written::Offset(480)).or_else(|| {
        c.word(|word| match word {
            // In lower case most zone names are also words of some language.
            _ if !capitals && !matches!(word, "z" | "gmt" | "utc") => None,
            "cst" => Some(Written::Cst),
            "ist" => Some(Written::Ist),
            _ => names::zone(word)
                .map(Written::Offset)
                .or_else(|| names::seasonal_zone(word).map(Written::Seasonal)),
        })
    });
    let zone = match named {
        None => Written::Offset(offset(c, spaced)?),
        Some(Written::Offset(0)) => Written::Offset(
            c.attempt(|c| {
                c.skip("");
                offset(c, false)
            })
            .unwrap_or(0),
        ),
        Some(named) => named,
    };
    if bracket {
        c.one_of(")")?;
    }
    Some(zone)
}

/// Minutes east of UTC. After a space, `-5` is more likely a dash and a number than a zone.
fn offset(c: &mut Cursor, spaced: bool) -> Option<i64> {
    let sign = if c.one_of("+-")? == '-' { -1 } else { 1 };
    let (hours, minutes) = match c.digits()? {
        (1.., 1) if spaced && sign < 0 => return None,
        (hours, 1 | 2) => (hours, c.attempt(|c| c.one_of(":").and_then(|_| c.number(1, 2))).unwrap_or(0)),
        (both, 3 | 4) => (both / 100, both % 100),
        _ => return None,
    };
    (hours <= 14 && minutes < 60).then_some(sign * (hours * 60 + minutes))
}
