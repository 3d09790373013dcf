//! A user's own tone words.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use webmine_text::{Polarity, fold_str};

use crate::Error;

/// The weight of the strongest words.
const MAX_WEIGHT: f32 = 3.0;
/// The weight of a word that is only said to be positive or negative.
const PLAIN_WEIGHT: f32 = 2.0;

/// Words and phrases whose tone the user sets, for [`ToneAnalyzer::with_words`](crate::ToneAnalyzer::with_words).
///
/// They are parsed from lines of a phrase and then, after a space, a tab or a comma, a tone or a weight from -3 to 3.
/// Blank lines and lines that start with `#` are passed over.
///
/// ```
/// use webmine_classify::ToneWords;
///
/// let parsed: ToneWords = "趴窝 negative\nkiller app, 3".parse()?;
/// assert_eq!(parsed, ToneWords::default().word("趴窝", -2.0).word("killer app", 3.0));
/// # Ok::<(), webmine_classify::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToneWords(pub(super) Vec<(String, f32)>);

impl ToneWords {
    /// Adds a phrase with a weight, which is held to between -3 and 3. With 0, the phrase and the words inside it
    /// count for nothing. Of two weights for one phrase, the later stands.
    pub fn word(mut self, phrase: impl Into<String>, weight: f32) -> Self {
        self.0
            .push((phrase.into(), if weight.is_nan() { 0.0 } else { weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) }));
        self
    }
}

impl FromStr for ToneWords {
    type Err = Error;

    fn from_str(lines: &str) -> Result<Self, Error> {
        let mut words = Self::default();
        for (line, number) in lines.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (phrase, weight) =
                parse_line(line).ok_or_else(|| Error::BadToneWord { line: number, text: line.into() })?;
            words = words.word(phrase, weight);
        }
        Ok(words)
    }
}

fn parse_line(line: &str) -> Option<(&str, f32)> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '，');
    let (phrase, value) = line.rsplit_once(is_separator)?;
    let weight = match value.parse::<Polarity>() {
        Ok(polarity) => PLAIN_WEIGHT * polarity.sign(),
        Err(_) => fold_str(value).parse().ok()?,
    };
    let phrase = phrase.trim_end_matches(is_separator);
    (!phrase.is_empty() && weight.abs() <= MAX_WEIGHT).then_some((phrase, weight))
}
