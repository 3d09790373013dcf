//! When `watch` sends a brief, and to whom.

use std::ops::Range;

use serde::{Deserialize, Deserializer, de};
use webmine_core::time::{Date, Offset};
use webmine_core::{Time, Zone};

use super::{Secret, Shape};
use crate::language::Language;
use crate::span::DAY;

/// A `[[brief]]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// `day`, or the day of the week for a weekly brief.
    pub every: Every,
    /// The hour and minute, written `"08:00"`; midnight by default.
    #[serde(deserialize_with = "clock")]
    pub at: (i8, i8),
    /// Its language; by default the configuration's.
    pub language: Option<Language>,
    /// Where it is posted.
    pub webhook: Option<Secret>,
    /// The shape of the posted message; by default the one that the webhook's host expects.
    pub format: Option<Shape>,
    /// The secret that a Feishu or DingTalk bot checks signatures with.
    pub secret: Option<Secret>,
    /// The addresses that it is mailed to, through the configuration's [`Smtp`] server.
    pub to: Vec<String>,
}

/// How often a brief is sent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, strum::EnumString, strum::Display)]
#[serde(try_from = "String")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[allow(missing_docs, reason = "the days of the week")]
pub enum Every {
    #[default]
    Day = 0,
    #[strum(to_string = "monday", serialize = "week")]
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

impl Every {
    fn includes(self, day: Date) -> bool {
        self == Self::Day || day.weekday().to_monday_one_offset() == self as i8
    }
}

impl TryFrom<String> for Every {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse().map_err(|_| "expected day, week or a day of the week such as friday")
    }
}

/// The `[smtp]` table.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Smtp {
    /// `smtps://host` for TLS, or `smtp://host` for STARTTLS; either may name a port.
    pub server: String,
    /// The sender, such as `News desk <desk@daily.example>`.
    pub from: String,
    /// The account's name; by default the sender's address.
    pub user: Option<String>,
    /// The account's password, if the server asks for one.
    pub password: Option<Secret>,
}

impl Smtp {
    /// A server that asks for no password.
    pub fn new(server: impl Into<String>, from: impl Into<String>) -> Self {
        Self { server: server.into(), from: from.into(), user: None, password: None }
    }
}

/// Reads a time of day in any form that [`Time::parse`] knows, by putting a date before it. It may state no zone.
fn clock<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(i8, i8), D::Error> {
    let written = String::deserialize(deserializer)?;
    if let Ok(time) = Time::parse(&format!("2000-01-01 {written}"), Zone::UTC)
        && time.offset() == Offset::UTC
        && let Some(local) = time.local()
    {
        return Ok((local.hour(), local.minute()));
    }
    Err(de::Error::custom("expected a time such as \"08:00\""))
}

impl Schedule {
    /// The last period that has ended by `now`, with its clock times in `zone`.
    pub fn last_period(&self, now: Time, zone: Zone) -> Option<Range<Time>> {
        let end = self.last_due(now.timestamp(), zone)?;
        let start = self.last_due(end.timestamp() - 1, zone)?;
        Some(start..end)
    }

    /// The last time at which a brief is due, up to this timestamp.
    fn last_due(&self, up_to: i64, zone: Zone) -> Option<Time> {
        let (hour, minute) = self.at;
        // East of UTC it may be tomorrow already.
        let mut day = Time::from_timestamp(up_to + DAY, Offset::UTC)?.date();
        loop {
            let local = day.at(hour.clamp(0, 23), minute.clamp(0, 59), 0, 0);
            let due = Time::at(local, zone.offset_at(local));
            if self.every.includes(day) && due.timestamp() <= up_to {
                return Some(due);
            }
            day = day.yesterday().ok()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_ends_at_the_last_due_time_by_the_local_clock() {
        for (table, zone, now, from, to) in [
            (
                "at = '8:00'",
                "+08:00",
                "2025-03-07T00:00:00Z",
                "2025-03-06T08:00:00+08:00",
                "2025-03-07T08:00:00+08:00",
            ),
            (
                "at = '8:00'",
                "+08:00",
                "2025-03-06T23:59:59Z",
                "2025-03-05T08:00:00+08:00",
                "2025-03-06T08:00:00+08:00",
            ),
            (
                "every = 'Friday'\nat = '5:30 pm'",
                "Europe/London",
                "2025-04-05T09:00:00Z",
                "2025-03-28T17:30:00Z",
                "2025-04-04T17:30:00+01:00",
            ),
        ] {
            let period = toml::from_str::<Schedule>(table)
                .unwrap()
                .last_period(now.parse().unwrap(), zone.parse().unwrap());
            assert_eq!(period, Some(from.parse().unwrap()..to.parse().unwrap()), "{table}");
        }
    }
}
