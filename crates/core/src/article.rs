//! One published text and the facts about its publication.

use serde::{Deserialize, Serialize};

use crate::{Time, Zone};

/// One copy of a story, as one outlet published it.
///
/// ```
/// use webmine_core::Article;
///
/// let article = Article { title: "港口复航".into(), ..Article::new("a1", "港口今晨恢复通航。") };
/// assert!(article.is_chinese());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Article {
    /// Names the article in results.
    pub id: String,
    /// Where it was published.
    pub url: Option<String>,
    /// The headline; empty if there is none.
    pub title: String,
    /// When it was published.
    pub published: Option<Time>,
    /// The byline.
    pub author: Option<String>,
    /// The outlet that published this copy.
    pub source: Option<String>,
    /// Whom the copy credits (来源).
    pub credit: Option<String>,
    /// A language tag such as `zh` or `en`.
    pub language: Option<String>,
    /// The body, one paragraph a line.
    pub text: String,
}

impl Article {
    /// An article with only a body.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }

    /// Whether the title or the body is Chinese, by [`is_chinese`].
    pub fn is_chinese(&self) -> bool {
        is_chinese(&self.title) || is_chinese(&self.text)
    }

    /// The zone that this article's times are in where they state none.
    pub fn zone(&self) -> Zone {
        if self.is_chinese() { Zone::CHINA } else { Zone::UTC }
    }

    /// The order of publication: by time, undated last, then by id. See [`Time::latest_timestamp`].
    pub fn order(&self) -> impl Ord + '_ {
        (self.published.is_none(), self.published.map(Time::latest_timestamp), self.id.as_str())
    }
}

/// Whether a text's first thousand characters are Chinese: at least one Han character to five other
/// letters, and too few kana or hangul for Japanese or Korean.
pub fn is_chinese(text: &str) -> bool {
    let (mut han, mut neighbours, mut letters) = (0, 0, 0);
    for c in text.chars().take(1000) {
        match c {
            '\0'..='\x7f' => letters += u32::from(c.is_ascii_alphabetic()),
            '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' => han += 1,
            // The usual Chinese punctuation, which spares the search of Unicode's tables.
            '、' | '。' | '，' | '：' | '；' | '（' | '）' | '“' | '”' | '《' | '》' | '「' | '」' =>
                {}
            '\u{3041}'..='\u{30fa}' | '\u{ac00}'..='\u{d7a3}' => neighbours += 1,
            _ => letters += u32::from(c.is_alphabetic()),
        }
    }
    han > 0 && han * 5 >= letters && neighbours * 5 < han
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_chinese_from_its_neighbours() {
        for (text, want) in [
            ("港口今晨恢复通航", true),
            ("iPhone 发布会推迟", true),
            ("The sign over the old harbour gate read 港口.", false),
            ("港は今朝から再開しました", false),
            ("2025", false),
        ] {
            assert_eq!(is_chinese(text), want, "{text}");
        }
    }
}
