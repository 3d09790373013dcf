//! The two languages of reports, briefs and alerts.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use webmine_core::is_chinese;
use webmine_opinion::Mention;

/// The language that a report opens in, or that a brief or an alert is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub enum Language {
    /// Simplified Chinese: `zh`.
    #[serde(rename = "zh")]
    Chinese,
    /// English: `en`.
    #[serde(rename = "en")]
    English,
}

/// A name that is no [`Language`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown report language {0:?}: give zh or en")]
pub struct LanguageError(String);

impl Language {
    /// That of most titles.
    pub(crate) fn of_most(mentions: &[Mention<'_>]) -> Self {
        let titles = mentions
            .iter()
            .map(|mention| if mention.title.is_empty() { mention.summary } else { mention.title });
        let chinese = titles.filter(|title| is_chinese(title)).count();
        if 2 * chinese > mentions.len() { Self::Chinese } else { Self::English }
    }
}

impl FromStr for Language {
    type Err = LanguageError;

    fn from_str(name: &str) -> Result<Self, LanguageError> {
        match name.trim().to_lowercase().split(['-', '_']).next() {
            Some("zh" | "chinese" | "中文") => Ok(Self::Chinese),
            Some("en" | "english") => Ok(Self::English),
            _ => Err(LanguageError(name.to_owned())),
        }
    }
}

impl TryFrom<String> for Language {
    type Error = LanguageError;

    fn try_from(name: String) -> Result<Self, LanguageError> {
        name.parse()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Chinese { "zh" } else { "en" })
    }
}
