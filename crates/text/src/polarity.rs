//! Good news, bad news or neither: the one name for it, from the tone models to the statistics.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::fold_str;

/// The three tones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    /// Bad news, blame or distress.
    Negative,
    /// Neither, or both alike.
    Neutral,
    /// Good news, praise or joy.
    Positive,
}

impl Polarity {
    /// `negative`, `neutral` or `positive`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Negative => "negative",
            Self::Neutral => "neutral",
            Self::Positive => "positive",
        }
    }

    /// -1, 0 or 1.
    pub fn sign(self) -> f32 {
        f32::from(self as i8 - 1)
    }
}

impl fmt::Display for Polarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Reads the English names in any case, their first three letters, and the usual Chinese names. Numbers are
/// refused, as 0 means negative in some data and neutral or positive in others.
impl FromStr for Polarity {
    type Err = PolarityError;

    fn from_str(label: &str) -> Result<Self, PolarityError> {
        match fold_str(label.trim()).as_str() {
            "negative" | "neg" | "负面" | "负向" | "消极" => Ok(Self::Negative),
            "neutral" | "neu" | "中性" | "中立" => Ok(Self::Neutral),
            "positive" | "pos" | "正面" | "正向" | "积极" => Ok(Self::Positive),
            _ => Err(PolarityError(label.into())),
        }
    }
}

/// A label that names no [`Polarity`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the label {0:?} is not a tone: use positive, neutral or negative")]
pub struct PolarityError(String);
