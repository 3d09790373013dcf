//! Publication times: a day, or an instant with the offset that its source gave.

mod parse;
mod zone;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

pub use jiff::civil::{Date, DateTime};
pub use jiff::tz::Offset;
pub use parse::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
pub use zone::{Zone, ZoneError};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// When something was published, to the second and as precisely as its source said.
///
/// It prints as RFC 3339 with the source's offset, or as a bare date. Times are ordered by
/// [`timestamp`](Self::timestamp), so a bare date counts as the end of its day.
///
/// Text formats such as JSON hold the printed form, in which a bare date has no zone and is read back
/// as a UTC day: [`in_zone`](Self::in_zone) restores it. Binary formats keep the zone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Time {
    local: DateTime,
    offset: Offset,
    bare: bool,
}

impl Time {
    /// A clock time at an offset. Fractions of a second are dropped.
    pub fn at(local: DateTime, offset: Offset) -> Self {
        let local = local.date().at(local.hour(), local.minute(), local.second(), 0);
        Self { local, offset, bare: false }
    }

    /// A day in a zone, with no clock time.
    pub fn on(date: Date, zone: Zone) -> Self {
        let local = date.at(23, 59, 59, 0);
        Self { local, offset: zone.offset_at(local), bare: true }
    }

    /// The instant that many seconds after 1970, shown at an offset; `None` beyond the years ±9999.
    pub fn from_timestamp(seconds: i64, offset: Offset) -> Option<Self> {
        Some(Self::at(offset.to_datetime(jiff::Timestamp::from_second(seconds).ok()?), offset))
    }

    /// The present, in UTC.
    pub fn now() -> Self {
        Self::at(Offset::UTC.to_datetime(jiff::Timestamp::now()), Offset::UTC)
    }

    /// Seconds since 1970; for a bare date, of its last second.
    pub fn timestamp(self) -> i64 {
        self.local.duration_since(EPOCH).as_secs() - i64::from(self.offset.seconds())
    }

    /// The timestamp that decides who was first. Exports write a bare date as 00:00:00, so exactly that clock
    /// time counts as the end of its day too.
    ///
    /// ```
    /// let [midnight, noon] = ["2025-03-07T00:00:00+08:00", "2025-03-07T12:00:00+08:00"].map(str::parse::<webmine_core::Time>);
    /// assert!(noon?.latest_timestamp() < midnight?.latest_timestamp());
    /// # Ok::<(), webmine_core::TimeError>(())
    /// ```
    pub fn latest_timestamp(self) -> i64 {
        const LAST_SECOND: i64 = 24 * 60 * 60 - 1;
        let is_midnight = self.local.time() == jiff::civil::Time::midnight();
        self.timestamp() + if is_midnight { LAST_SECOND } else { 0 }
    }

    /// The day, as the source states it.
    pub fn date(self) -> Date {
        self.local.date()
    }

    /// The day and clock time as the source states them; `None` for a bare date.
    pub fn local(self) -> Option<DateTime> {
        (!self.bare).then_some(self.local)
    }

    /// Whether the source gave a day but no clock time.
    pub fn is_bare_date(self) -> bool {
        self.bare
    }

    /// The offset from UTC, stated or assumed.
    pub fn offset(self) -> Offset {
        self.offset
    }

    /// Places a bare date in a zone. An instant stays as it is.
    #[must_use]
    pub fn in_zone(self, zone: Zone) -> Self {
        if self.bare { Self::on(self.date(), zone) } else { self }
    }
}

impl Ord for Time {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |time: &Self| (time.timestamp(), time.bare, time.offset.seconds());
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Time {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = self.offset.seconds() / 60;
        let sign = if minutes < 0 { '-' } else { '+' };
        match (self.bare, minutes.abs()) {
            (true, _) => write!(f, "{}", self.date()),
            (false, 0) => write!(f, "{}Z", self.local),
            (false, minutes) => write!(f, "{}{sign}{:02}:{:02}", self.local, minutes / 60, minutes % 60),
        }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// [`Time::parse`], with a missing zone read as UTC.
impl FromStr for Time {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        Self::parse(text, Zone::UTC)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.local.duration_since(EPOCH).as_secs(), self.offset.seconds(), self.bare)
                .serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return String::deserialize(deserializer)?.parse().map_err(de::Error::custom);
        }
        let (seconds, offset, bare) = <(i64, i32, bool)>::deserialize(deserializer)?;
        let local = EPOCH.checked_add(jiff::SignedDuration::from_secs(seconds)).map_err(de::Error::custom)?;
        Ok(Self { local, offset: Offset::from_seconds(offset).map_err(de::Error::custom)?, bare })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_date_is_the_end_of_its_own_day() {
        let times = ["2025-03-07T23:00:00+08:00", "2025-03-07", "2025-03-08T01:00:00+08:00"];
        let times = times.map(|text| Time::parse(text, Zone::CHINA).unwrap());
        assert!(times[0] < times[1] && times[1] < times[2]);
    }

    #[test]
    fn json_holds_the_printed_form() {
        for json in ["\"2025-03-07\"", "\"2025-03-07T01:02:03Z\"", "\"2025-03-07T01:02:03-03:30\""] {
            assert_eq!(serde_json::to_string(&serde_json::from_str::<Time>(json).unwrap()).unwrap(), json);
        }
    }
}
