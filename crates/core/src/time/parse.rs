//! The one date parser.

use jiff::fmt::temporal::Pieces;

use super::{Time, Zone};

/// Why a text is not a time.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// It is in no known form.
    #[error("{0:?} is not a date")]
    Unknown(String),
}

impl Time {
    /// Reads a field that holds a date or time; `zone` applies where it states none.
    pub fn parse(text: &str, zone: Zone) -> Result<Self, TimeError> {
        let pieces = Pieces::parse(text.trim()).map_err(|_| TimeError::Unknown(text.to_owned()))?;
        let Some(clock) = pieces.time() else { return Ok(Self::on(pieces.date(), zone)) };
        let local = pieces.date().to_datetime(clock);
        Ok(Self::at(local, pieces.to_numeric_offset().unwrap_or_else(|| zone.offset_at(local))))
    }
}
