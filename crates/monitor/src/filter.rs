//! Which articles a job wants.

use webmine_core::{Article, Time, Url, is_in_domain};
use webmine_text::fold_str;

/// A language's code, such as `en` or `yue`, has at most this many letters. A longer tag is a name.
const MAX_CODE_LETTERS: usize = 3;
/// How many characters are looked at to tell whether a text is English.
const SAMPLE_CHARS: usize = 1000;

/// Keeps articles by host, outlet, language and date. The default keeps all.
///
/// ```
/// use webmine_core::Article;
/// use webmine_monitor::Filter;
///
/// let filter = Filter::default().hosts(["daily.example"]).languages(["zh"]);
/// let url = Some("https://news.daily.example/1".into());
/// assert!(filter.keeps(&Article { url, ..Article::new("1", "港口今晨恢复通航。") }));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    hosts: Vec<String>,
    outlets: Vec<String>,
    languages: Vec<String>,
    since: Option<Time>,
    until: Option<Time>,
    by_local_clock: bool,
}

impl Filter {
    /// Keeps only articles whose URL is on one of these hosts or below it. A URL stands for its host.
    #[must_use]
    pub fn hosts(mut self, hosts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.hosts = hosts.into_iter().map(|host| host_name(host.as_ref().trim())).collect();
        self
    }

    /// Keeps only articles whose `source` is one of these, in any letter case or script.
    #[must_use]
    pub fn outlets(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.outlets = names.into_iter().map(|name| fold_str(name.as_ref().trim())).collect();
        self
    }

    /// Keeps only articles in one of these languages. `zh`, `zh-CN` and `zh-TW` are one language.
    #[must_use]
    pub fn languages(mut self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.languages = tags.into_iter().map(|tag| primary(tag.as_ref().trim()).to_owned()).collect();
        self
    }

    /// Keeps only articles published at or after a time, and so no undated ones. A bare date on either side
    /// compares the days as they are stated.
    #[must_use]
    pub fn since(mut self, time: impl Into<Option<Time>>) -> Self {
        self.since = time.into();
        self
    }

    /// Keeps only articles published at or before a time, as [`since`](Self::since) compares them.
    #[must_use]
    pub fn until(mut self, time: impl Into<Option<Time>>) -> Self {
        self.until = time.into();
        self
    }

    /// Compares clock times as they are stated, whatever their zones: for bounds that were given without one.
    #[must_use]
    pub fn by_local_clock(mut self, yes: bool) -> Self {
        self.by_local_clock = yes;
        self
    }

    /// Whether a page at this address is ruled out before it is read. Text that is no URL rules nothing out.
    pub fn rules_out(&self, url: &str) -> bool {
        self.is_on_host(url) == Some(false)
    }

    /// `None` if that depends on the host, and `url` has none.
    fn is_on_host(&self, url: &str) -> Option<bool> {
        if self.hosts.is_empty() {
            return Some(true);
        }
        let url = Url::parse(url).ok()?;
        let host = url.host_str()?;
        Some(self.hosts.iter().any(|domain| is_in_domain(host, domain)))
    }

    /// Whether an article lacks the date that this filter asks for.
    pub fn misses_date(&self, article: &Article) -> bool {
        article.published.is_none() && self.since.or(self.until).is_some()
    }

    /// Whether an article is wanted. One that has no language tag is `zh` if it is Chinese, and `en` if it
    /// starts with nothing but ASCII letters.
    pub fn keeps(&self, article: &Article) -> bool {
        self.keeps_host(article)
            && self.keeps_outlet(article)
            && self.keeps_language(article)
            && self.keeps_date(article)
    }

    fn keeps_host(&self, article: &Article) -> bool {
        let url = article.url.as_deref().unwrap_or_default();
        // A table may give its addresses without a scheme.
        self.is_on_host(url).or_else(|| self.is_on_host(&format!("http://{url}"))) == Some(true)
    }

    fn keeps_outlet(&self, article: &Article) -> bool {
        self.outlets.is_empty()
            || article.source.as_ref().is_some_and(|name| self.outlets.contains(&fold_str(name)))
    }

    fn keeps_language(&self, article: &Article) -> bool {
        if self.languages.is_empty() {
            return true;
        }
        let language = language_of(article);
        self.languages.iter().any(|tag| tag.eq_ignore_ascii_case(language))
    }

    fn keeps_date(&self, article: &Article) -> bool {
        let Some(published) = article.published else { return !self.misses_date(article) };
        self.since.is_none_or(|since| self.is_in_order(since, published))
            && self.until.is_none_or(|until| self.is_in_order(published, until))
    }

    fn is_in_order(&self, earlier: Time, later: Time) -> bool {
        if earlier.is_bare_date() || later.is_bare_date() {
            earlier.date() <= later.date()
        } else if self.by_local_clock {
            earlier.local() <= later.local()
        } else {
            earlier.timestamp() <= later.timestamp()
        }
    }
}

/// The host that a user means by `daily.example`, `*.daily.example` or a URL, spelt as in a parsed URL.
fn host_name(written: &str) -> String {
    let without_scheme = written.split_once("://").map_or(written, |(_, rest)| rest);
    let url = Url::parse(&format!("http://{}", without_scheme.trim_start_matches(['*', '.']))).ok();
    url.as_ref().and_then(Url::host_str).unwrap_or(written).to_owned()
}

/// The code of an article's language; empty if it cannot be told.
fn language_of(article: &Article) -> &str {
    if let Some(tag) = &article.language
        && tag.is_ascii()
        && primary(tag).len() <= MAX_CODE_LETTERS
    {
        primary(tag)
    } else if article.is_chinese() {
        "zh"
    } else if article.text.chars().take(SAMPLE_CHARS).all(|c| c.is_ascii() || !c.is_alphabetic()) {
        "en"
    } else {
        ""
    }
}

/// The `zh` of `zh-TW`.
fn primary(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or(tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_condition_narrows() {
        let time = |text: &str| text.parse::<Time>().unwrap();
        let article = Article {
            url: Some("https://news.daily.example/1".into()),
            published: Some(time("2025-03-07T01:00:00+08:00")),
            ..Article::new("1", "The harbour reopened.")
        };
        let all = Filter::default;
        for (filter, want) in [
            (all().hosts(["https://DAILY.example/"]), true),
            (all().hosts(["aily.example"]), false),
            (all().languages(["zh", "EN-gb"]), true),
            (all().languages(["zh"]), false),
            (all().since(time("2025-03-07")).until(time("2025-03-07")), true),
            (all().since(time("2025-03-07T00:00:00Z")), false),
            (all().since(time("2025-03-07T00:00:00Z")).by_local_clock(true), true),
            (all().until(time("2025-03-06")), false),
        ] {
            assert_eq!(filter.keeps(&article), want, "{filter:?}");
        }
        assert!(!all().since(time("2025-03-07")).keeps(&Article::default()));
    }
}
