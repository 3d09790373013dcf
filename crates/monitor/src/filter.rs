//! Which articles a job wants.

use webmine_core::{Article, Time, Url};
use webmine_text::fold_str;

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
        let name = |host: &str| {
            let bare = host.split_once("://").map_or(host, |(_, rest)| rest).trim_start_matches(['*', '.']);
            let url = Url::parse(&format!("http://{bare}")).ok();
            url.as_ref().and_then(Url::host_str).unwrap_or(host).to_owned()
        };
        self.hosts = hosts.into_iter().map(|host| name(host.as_ref().trim())).collect();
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

    fn is_on_host(&self, url: &str) -> Option<bool> {
        if self.hosts.is_empty() {
            return Some(true);
        }
        let url = Url::parse(url).ok()?;
        let host = url.host_str()?;
        Some(
            self.hosts
                .iter()
                .filter_map(|name| host.strip_suffix(name))
                .any(|rest| rest.is_empty() || rest.ends_with('.')),
        )
    }

    /// Whether an article lacks the date that this filter asks for.
    pub fn misses_date(&self, article: &Article) -> bool {
        article.published.is_none() && self.since.or(self.until).is_some()
    }

    /// Whether an article is wanted. One that has no language tag is `zh` if it is Chinese, and `en` if it
    /// starts with nothing but ASCII letters.
    pub fn keeps(&self, article: &Article) -> bool {
        let language = || match &article.language {
            Some(tag) if tag.is_ascii() && primary(tag).len() <= 3 => primary(tag),
            _ if article.is_chinese() => "zh",
            _ if article.text.chars().take(1000).all(|c| c.is_ascii() || !c.is_alphabetic()) => "en",
            _ => "",
        };
        let in_order = |a: Time, b: Time| match a.is_bare_date() || b.is_bare_date() {
            true => a.date() <= b.date(),
            false if self.by_local_clock => a.local() <= b.local(),
            false => a.timestamp() <= b.timestamp(),
        };
        let url = article.url.as_deref().unwrap_or_default();
        self.is_on_host(url).or_else(|| self.is_on_host(&format!("http://{url}"))) == Some(true)
            && (self.outlets.is_empty()
                || article.source.as_ref().is_some_and(|name| self.outlets.contains(&fold_str(name))))
            && (self.languages.is_empty()
                || self.languages.iter().any(|tag| tag.eq_ignore_ascii_case(language())))
            && self.since.is_none_or(|since| article.published.is_some_and(|time| in_order(since, time)))
            && self.until.is_none_or(|until| article.published.is_some_and(|time| in_order(time, until)))
    }
}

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
