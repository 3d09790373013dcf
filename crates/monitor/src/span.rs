//! A length of time as users write it.

use std::str::FromStr;

use webmine_core::{Time, Zone};

const UNITS: [(&str, i64); 6] =
    [("h", 3600), ("d", 86_400), ("w", 604_800), ("小时", 3600), ("天", 86_400), ("周", 604_800)];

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
        if !end.is_bare_date() || self.seconds % 86_400 != 0 {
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
        let seconds = |&(unit, seconds): &(&str, i64)| {
            Some(i64::from(lower.strip_suffix(unit)?.trim().parse::<u16>().ok()?) * seconds)
        };
        UNITS.iter().find_map(seconds).map(|seconds| Self { seconds }).ok_or_else(|| SpanError(text.into()))
    }
}
