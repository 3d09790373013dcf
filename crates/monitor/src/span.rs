//! A length of time as users write it.

use std::str::FromStr;

use webmine_core::{Time, Zone};

/// Lengths of time, in seconds.
pub(crate) const MINUTE: i64 = 60;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;
pub(crate) const WEEK: i64 = 7 * DAY;

const UNITS: [(&str, i64); 6] =
    [("h", HOUR), ("d", DAY), ("w", WEEK), ("小时", HOUR), ("天", DAY), ("周", WEEK)];

/// A number of hours, days or weeks: `12h`, `7d` or `2w`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    seconds: i64,
}

/// A text that is no [`Span`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a span of time: write it like 12h, 7d or 2w")]
pub struct SpanError(String);

impl Span {
    /// The instant that is this long before another; `None` beyond the years ±9999.
    pub fn before(self, time: Time) -> Option<Time> {
        Time::from_timestamp(time.timestamp() - self.seconds, time.offset())
    }

    /// The start of a period of this length that ends at `end`. Whole days up to a bare date start on one too.
    pub fn start_of_period(self, end: Time) -> Option<Time> {
        if !end.is_bare_date() || self.seconds % DAY != 0 {
            return self.before(end);
        }
        let first = Time::from_timestamp(end.timestamp() - self.seconds + 1, end.offset())?;
        Some(Time::on(first.date(), Zone::fixed(end.offset())))
    }
}

impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Self, SpanError> {
        let lower = text.trim().to_lowercase();
        for (unit, seconds) in UNITS {
            if let Some(count) = lower.strip_suffix(unit)
                && let Ok(count) = count.trim().parse::<u16>()
            {
                return Ok(Self { seconds: i64::from(count) * seconds });
            }
        }
        Err(SpanError(text.into()))
    }
}
