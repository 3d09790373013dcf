//! The hours in which a rule holds its alerts back.

use std::str::FromStr;

use serde::Deserialize;
use webmine_core::{Time, Zone};

use crate::span::{DAY, HOUR, MINUTE};

/// A span of each day, written `22:00-07:00`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct QuietHours {
    /// Both are seconds after midnight.
    from: i64,
    to: i64,
}

impl QuietHours {
    /// When they end, if they are on now.
    pub(super) fn end(self, now: Time, zone: Zone) -> Option<Time> {
        // A zone gives its offset for a local time, so that time is first estimated.
        let estimate = Time::from_timestamp(now.timestamp(), zone.offset_at(now.local()?))?;
        let offset = zone.offset_at(estimate.local()?);

        let time_of_day = (now.timestamp() + i64::from(offset.seconds())).rem_euclid(DAY);
        let seconds_left = (self.to - time_of_day).rem_euclid(DAY);
        let length = (self.to - self.from).rem_euclid(DAY);
        if seconds_left == 0 || seconds_left > length {
            return None;
        }
        let end = Time::from_timestamp(now.timestamp() + seconds_left, offset)?.local()?;
        Some(Time::at(end, zone.offset_at(end)))
    }
}

impl FromStr for QuietHours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((from, to)) = webmine_text::fold_str(text).split_once(['-', '–', '~'])
            && let (Some(from), Some(to)) = (time_of_day(from), time_of_day(to))
            && from != to
        {
            return Ok(Self { from, to });
        }
        Err("expected two different times of day, such as \"22:00-07:00\"")
    }
}

impl TryFrom<String> for QuietHours {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// The seconds after midnight of a time such as `07:30`. `24:00` is midnight.
fn time_of_day(clock: &str) -> Option<i64> {
    let (hours, minutes) = clock.trim().split_once(':')?;
    let hours = HOUR * i64::from(hours.parse::<u8>().ok()?);
    let minutes = MINUTE * i64::from(minutes.parse::<u8>().ok()?);
    (minutes < HOUR && hours + minutes <= DAY).then_some((hours + minutes) % DAY)
}
