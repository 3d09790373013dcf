//! What to assume when a time states no zone.

use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

/// The zone of times that state none. It also settles what `CST` and `IST` mean.
///
/// It parses from `UTC`, an offset such as `+08:00`, or an IANA name such as `Asia/Shanghai`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Zone(Rule);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Rule {
    Fixed(Offset),
    Named(&'static TimeZone),
}

/// Its offset or its name, as it is parsed.
impl std::fmt::Display for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            Rule::Fixed(offset) => offset.fmt(f),
            Rule::Named(zone) => f.write_str(zone.iana_name().unwrap_or("UTC")),
        }
    }
}

/// A name that is no time zone.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown time zone {0:?}: give UTC, an offset such as +08:00, or a name such as Asia/Shanghai")]
pub struct ZoneError(String);

impl Zone {
    /// For documents that are not Chinese.
    pub const UTC: Self = Self::fixed(Offset::UTC);
    /// Beijing time, for Chinese documents.
    pub const CHINA: Self = Self::fixed(Offset::constant(8));

    /// A zone that is always at one offset.
    pub const fn fixed(offset: Offset) -> Self {
        Self(Rule::Fixed(offset))
    }

    /// [`CHINA`](Self::CHINA) for a Chinese text, otherwise [`UTC`](Self::UTC).
    pub fn for_text(text: &str) -> Self {
        if crate::is_chinese(text) { Self::CHINA } else { Self::UTC }
    }

    /// The offset in force when the zone's clocks show `local`.
    pub fn offset_at(self, local: DateTime) -> Offset {
        match self.0 {
            Rule::Fixed(offset) => offset,
            Rule::Named(zone) => match zone.to_ambiguous_timestamp(local).offset() {
                AmbiguousOffset::Unambiguous { offset } => offset,
                AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => before,
            },
        }
    }

    /// What `CST` means at `local`: China's time if this zone is at +08:00, otherwise Chicago's.
    pub fn cst_at(self, local: DateTime) -> Offset {
        let china = Offset::constant(8);
        if self.offset_at(local) == china { china } else { Offset::constant(-6) }
    }

    /// What `IST` means at `local`: Ireland's or Israel's time if this zone is at +01:00 or +02:00, otherwise
    /// India's.
    pub fn ist_at(self, local: DateTime) -> Offset {
        const INDIA_SECONDS: i32 = 5 * 3600 + 1800;
        let own = self.offset_at(local);
        if [Offset::constant(1), Offset::constant(2)].contains(&own) {
            own
        } else {
            Offset::from_seconds(INDIA_SECONDS).unwrap_or(own)
        }
    }
}

impl FromStr for Zone {
    type Err = ZoneError;

    fn from_str(name: &str) -> Result<Self, ZoneError> {
        // Each named zone is kept once for the life of the process, so that `Zone` can be `Copy`.
        static NAMED: Mutex<Vec<&'static TimeZone>> = Mutex::new(Vec::new());

        let upper = name.trim().to_ascii_uppercase();
        let offset = upper.trim_start_matches("UTC").trim_start_matches("GMT");
        let text = match offset.as_bytes() {
            [] | b"Z" if !upper.is_empty() => return Ok(Self::UTC),
            [b'+' | b'-', _] | [b'+' | b'-', _, b':', ..] => format!("{}0{}", &offset[..1], &offset[1..]),
            [b'+' | b'-', ..] => offset.to_owned(),
            _ => name.trim().to_owned(),
        };
        let parser = jiff::fmt::temporal::DateTimeParser::new();
        let zone = parser.parse_time_zone(text).map_err(|_| ZoneError(name.to_owned()))?;
        if let Ok(offset) = zone.to_fixed_offset() {
            return Ok(Self::fixed(offset));
        }
        let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = named.iter().copied().find(|known| **known == zone).unwrap_or_else(|| {
            let kept: &'static TimeZone = Box::leak(Box::new(zone));
            named.push(kept);
            kept
        });
        Ok(Self(Rule::Named(kept)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_offsets_and_names() {
        let summer = DateTime::constant(2025, 7, 1, 12, 0, 0, 0);
        for (name, hours) in [("utc", 0), ("+08:00", 8), ("GMT+8", 8), ("-0500", -5), ("Europe/London", 1)] {
            assert_eq!(name.parse::<Zone>().unwrap().offset_at(summer), Offset::constant(hours), "{name}");
        }
        assert!("Middle/Earth".parse::<Zone>().is_err());
    }

    #[test]
    fn abbreviations_give_their_offsets() {
        for (abbreviation, assumed, want) in [
            ("IST", "UTC", "+05:30"),
            ("IST", "Europe/Dublin", "+01:00"),
            ("WIB", "UTC", "+07:00"),
            ("ICT", "+08:00", "+07:00"),
            ("ACST", "UTC", "+09:30"),
            ("BRT", "UTC", "-03:00"),
            ("NST", "UTC", "-03:30"),
        ] {
            let text = format!("Tue, 01 Jul 2025 12:00:00 {abbreviation}");
            let time = crate::Time::parse(&text, assumed.parse().unwrap()).unwrap();
            assert_eq!(time.to_string(), format!("2025-07-01T12:00:00{want}"));
        }
    }
}
