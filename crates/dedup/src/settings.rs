//! What counts as a reprint.

use serde::{Deserialize, Deserializer, Serialize, de};
use strum::{Display, EnumString, VariantArray};

use crate::Error;

/// How a pair of articles is judged.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Method::unknown)]
#[non_exhaustive]
pub enum Method {
    /// By shared passages, with boilerplate discounted, unless figures or subjects conflict.
    #[default]
    Passages,
    /// By shared passages, among articles close in title and time (Qian 2012, chapter 3).
    TitleTime,
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }
}

/// The settings of reprint detection, and the way in to it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dedup {
    pub(crate) method: Method,
    #[serde(deserialize_with = "share")]
    pub(crate) min_shorter: f32,
    #[serde(deserialize_with = "share")]
    pub(crate) min_longer: f32,
    pub(crate) max_days: Option<u32>,
}

fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let share = f32::deserialize(deserializer)?;
    if (0.0..=1.0).contains(&share) {
        Ok(share)
    } else {
        Err(de::Error::custom("expected a number from 0 to 1"))
    }
}

impl Default for Dedup {
    fn default() -> Self {
        Self { method: Method::default(), min_shorter: 0.68, min_longer: 0.27, max_days: None }
    }
}

impl Dedup {
    /// Picks the method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The share of the shorter text, from 0 to 1, that shared passages must cover. Up to two fifths of
    /// the remainder are asked for as well where they are a small part of the longer text. Default: 0.68.
    #[must_use]
    pub fn min_shorter(self, min_shorter: f32) -> Self {
        Self { min_shorter, ..self }
    }

    /// The share of the longer text that they must cover. Below it, one only quotes the other. Default: 0.27.
    #[must_use]
    pub fn min_longer(self, min_longer: f32) -> Self {
        Self { min_longer, ..self }
    }

    /// The most days between the two articles of a pair; undated ones are close to all. Default: no limit,
    /// or 3 for [`Method::TitleTime`].
    #[must_use]
    pub fn max_days(self, days: u32) -> Self {
        Self { max_days: Some(days), ..self }
    }

    pub(crate) fn max_seconds(&self) -> Option<u64> {
        let days = self.max_days.or((self.method == Method::TitleTime).then_some(3));
        days.map(|days| u64::from(days) * 86_400)
    }
}
