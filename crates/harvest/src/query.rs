//! A query, and the traces that it leaves in requests, links and pages.

use webmine_core::{Encoding, Request, Sessions, Url, is_download};
use webmine_crawl::clean_with;

/// Parameters that tell a document which words to mark.
const HIGHLIGHTS: [&str; 2] = ["highlight", "s[]"];
/// Parameters that do so when they hold the query.
const ECHOES: [&str; 7] = ["q", "query", "keyword", "keywords", "kw", "hl", "search"];
/// Parameters that name a document even when they hold the query.
const NAMES: [&str; 5] = ["id", "title", "name", "page", "slug"];
/// An engine that stems finds the words that start like this much of the query.
const STEM_CHARS: usize = 5;

pub(crate) struct Query {
    /// In lower case.
    word: String,
    /// How it reads when taken back out of an address, which differs on a site that is not in UTF-8.
    in_url: String,
}

impl Query {
    pub fn new(word: &str, encoding: Option<&'static Encoding>) -> Self {
        let bytes = encoding.map_or(word.as_bytes().into(), |encoding| encoding.encode(word).0);
        Self { word: word.to_lowercase(), in_url: String::from_utf8_lossy(&bytes).into() }
    }

    pub fn word(&self) -> &str {
        &self.word
    }

    fn is(&self, value: &str) -> bool {
        value == self.in_url || value.to_lowercase() == self.word
    }

    /// Whether a text has the query, or another form of it.
    pub fn is_in(&self, text: &str) -> bool {
        text.to_lowercase().contains(&self.word.chars().take(STEM_CHARS).collect::<String>())
    }

    /// Whether a request states the query, and so does not depend on a session.
    pub fn is_stated_by(&self, request: &Request) -> bool {
        let data = request.body.as_ref().map_or(&[][..], |body| &body.bytes);
        for (name, value) in request.url.query_pairs().chain(url::form_urlencoded::parse(data)) {
            // The query of a form of lists is `name=value&…`.
            if self.is(&value) || self.word.contains(&format!("{name}={value}").to_lowercase()) {
                return true;
            }
        }
        request.url.path().split('/').any(|part| self.is(part))
    }

    /// What names a result: its address, without what the link adds about the search or the visit.
    pub fn document_id(&self, link: &Url, sessions: &Sessions) -> String {
        let mut id = clean_with(link, sessions);
        let pairs = id.query().unwrap_or_default().split('&');
        let kept: Vec<_> =
            pairs.filter(|pair| !pair.is_empty() && !self.is_about_search(pair, &id)).collect();
        let kept = kept.join("&");
        id.set_query(if kept.is_empty() { None } else { Some(&kept) });
        id.into()
    }

    /// Whether one of a link's parameters only repeats the query.
    fn is_about_search(&self, pair: &str, link: &Url) -> bool {
        let Some((name, value)) = url::form_urlencoded::parse(pair.as_bytes()).next() else { return false };
        // In `?word=ferry` the word is the document's name; beside an id it is an echo.
        let is_beside_id = link.as_str().replace(pair, "").rsplit('/').next().is_some_and(has_digit);
        let may_be_echo = ECHOES.contains(&&*name) || (is_beside_id && !NAMES.contains(&&*name));
        HIGHLIGHTS.contains(&&*name) || (may_be_echo && self.is(&value))
    }

    /// Whether a link on the `page` of its results runs a search too: another page or order of this one, or a
    /// suggested one.
    pub fn is_search_link(&self, link: &Url, page: &Url) -> bool {
        if link.host() != page.host() || link.path() != page.path() {
            return false;
        }
        // Where one script serves every page, `do=search` says which are searches.
        let says_search =
            link.query_pairs().any(|pair| pair.1 == "search" && page.query_pairs().any(|own| own == pair));
        if link == page || says_search {
            return true;
        }
        let Some((field, _)) = page.query_pairs().filter(|(_, value)| self.is(value)).last() else {
            return false;
        };
        let has_same_fields =
            link.query_pairs().all(|(name, _)| page.query_pairs().any(|(own, _)| own == name));
        // With the same query and a further field, it is a result that echoes the query.
        link.query_pairs().any(|(name, value)| name == field && (has_same_fields || !self.is(&value)))
    }

    /// Whether a link offers its results as a file.
    pub fn is_export_link(&self, link: &Url) -> bool {
        is_download(link)
            && !link.path().ends_with(".pdf")
            && link.query_pairs().any(|(_, value)| self.is(&value))
    }
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
