//! The days that a collection covers.

use std::collections::BTreeMap;

use webmine_core::time::Offset;
use webmine_core::{Time, Zone};

const DAY: i64 = 86_400;
/// Days since 1970 of 1800 and 2090. Dates outside, like those next to day 0, are placeholders or typos.
const PLAUSIBLE: std::ops::Range<i64> = -62_091..43_830;
/// A stray date may lie this many days from the others, or as many as the bulk of them span.
const MIN_REACH: i64 = 14;
/// At each end, one date in this many is left out of the bulk, and two at least.
const DATES_PER_STRAY: usize = 20;
const MIN_STRAYS: usize = 2;

/// The run of days that charts and trends cover, in the zone that most articles use.
///
/// It leaves out placeholder dates (1970-01-01, 9999-12-31), dates in the future, and the few that lie far
/// from all others. Articles with such dates still count, as undated ones do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Calendar {
    offset: Offset,
    /// In days since 1970.
    first: i64,
    days: usize,
}

impl Calendar {
    pub(super) fn new(times: &[Time], now: Option<Time>) -> Self {
        let offset = commonest_offset(times);
        let empty = Self { offset, first: 0, days: 0 };

        // A feed that mislabels its zone is some hours ahead of the clock.
        let latest = now.map_or(i64::MAX, |now| empty.number(now) + 1);
        let mut days: Vec<_> = times.iter().map(|&time| empty.number(time)).collect();
        days.retain(|day| PLAUSIBLE.contains(day) && day.abs() > 1 && *day <= latest);
        days.sort_unstable();
        if days.is_empty() {
            return empty;
        }
        let usual = without_strays(&days);
        let last = match now {
            Some(now) => days[days.len() - 1].max(empty.number(now)),
            None => usual[usual.len() - 1],
        };
        Self { offset, first: usual[0], days: (last - usual[0] + 1) as usize }
    }

    /// How many days it covers; 0 if no article has a usable date.
    pub fn days(&self) -> usize {
        self.days
    }

    /// The offset from UTC at which its days begin.
    pub fn offset(&self) -> Offset {
        self.offset
    }

    /// Which of its days a time falls on, counted from 0.
    pub fn day_of(&self, time: Time) -> Option<usize> {
        usize::try_from(self.number(time) - self.first).ok().filter(|&day| day < self.days)
    }

    /// The bare date of a day counted from 0, which may lie past the last.
    pub fn date(&self, day: usize) -> Time {
        let start = Time::from_timestamp((self.first + day as i64).saturating_mul(DAY), Offset::UTC);
        Time::on(start.map_or(webmine_core::time::Date::MAX, Time::date), Zone::fixed(self.offset))
    }

    /// The seconds since its day began; `None` for a bare date.
    pub fn clock(&self, time: Time) -> Option<i64> {
        (!time.is_bare_date()).then(|| (time.timestamp() + i64::from(self.offset.seconds())).rem_euclid(DAY))
    }

    /// A time's day, counted from 1970.
    fn number(&self, time: Time) -> i64 {
        let offset = if time.is_bare_date() { time.offset() } else { self.offset };
        (time.timestamp() + i64::from(offset.seconds())).div_euclid(DAY)
    }
}

fn commonest_offset(times: &[Time]) -> Offset {
    let mut counts: BTreeMap<Offset, usize> = BTreeMap::new();
    for time in times {
        *counts.entry(time.offset()).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(Offset::UTC, |(offset, _)| offset)
}

/// The bulk of some sorted days, and those at either end that no long gap parts from it.
fn without_strays(days: &[i64]) -> &[i64] {
    let trimmed = (days.len() / DATES_PER_STRAY).max(MIN_STRAYS).min((days.len() - 1) / 2);
    let mut low = trimmed;
    let mut high = days.len() - 1 - trimmed;
    let reach = (days[high] - days[low]).max(MIN_REACH);
    while low > 0 && days[low] - days[low - 1] <= reach {
        low -= 1;
    }
    while high + 1 < days.len() && days[high + 1] - days[high] <= reach {
        high += 1;
    }
    &days[low..=high]
}
