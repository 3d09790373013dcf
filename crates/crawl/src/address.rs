//! Where a site begins and ends, and which addresses are one page.

use serde::{Deserialize, Serialize};
use webmine_core::{Sessions, Url, is_web, without_credentials, without_tracking};
use webmine_dom::{Document, Tag};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A host and a path, whatever the scheme and with or without `www.`. As a site's scope, the path is a folder.
///
/// Site models store these, so a change of the fields is a new version of that format.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address {
    /// The host, with its port if that is not the scheme's own.
    pub host: String,
    /// The path.
    pub path: String,
}

impl Address {
    /// The address of a page.
    pub fn of(url: &Url) -> Self {
        let host = url.port().map_or_else(|| host(url).to_owned(), |port| format!("{}:{port}", host(url)));
        Self { host, path: path(url).into_owned() }
    }

    /// The scope of the site with this home page: its folder. A last part without an extension is one.
    pub fn scope(home: &Url) -> Self {
        let mut scope = Self::folder(home);
        let name = &path(home)[scope.path.len()..];
        if !name.is_empty() && !name.contains('.') {
            scope.path.extend([name, "/"]);
        }
        scope
    }

    /// The page's address up to its last slash.
    pub(crate) fn folder(url: &Url) -> Self {
        let mut folder = Self::of(url);
        folder.path.truncate(folder.path.rfind('/').map_or(0, |slash| slash + 1));
        folder
    }

    /// Whether a page lies in this scope.
    pub fn contains(&self, other: &Self) -> bool {
        self.host == other.host && self.holds_path(&other.path)
    }

    /// Whether a path on the same host lies in this scope.
    pub fn holds_path(&self, path: &str) -> bool {
        path.starts_with(&self.path) || self.path.strip_suffix('/') == Some(path)
    }
}

fn host(url: &Url) -> &str {
    let name = url.host_str().unwrap_or_default();
    name.strip_prefix("www.").unwrap_or(name)
}

fn path(url: &Url) -> std::borrow::Cow<'_, str> {
    let path = url.path();
    if path.contains('%') { path.replace("%7E", "~").replace("%7e", "~").into() } else { path.into() }
}

/// Whether two addresses have one host and port, by HTTP or HTTPS and with or without `www.`.
pub fn same_host(a: &Url, b: &Url) -> bool {
    host(a) == host(b) && a.port() == b.port() && (a.scheme() == b.scheme() || (is_web(a) && is_web(b)))
}

/// A link as a crawl knows it: without credentials, fragment, and tracking and session parameters.
pub fn clean(link: &Url) -> Url {
    without_fragment_and_credentials(without_tracking(link))
}

/// As [`clean`], on a site whose links have been observed. A `sid` that may name a story stays.
pub fn clean_with(link: &Url, sessions: &Sessions) -> Url {
    without_fragment_and_credentials(sessions.without_tracking(link))
}

/// Lets `sessions` learn from a page's links.
pub fn observe_links(sessions: &mut Sessions, page: &Document) {
    sessions.observe(page.nodes().filter(|node| node.tag() == Tag::A).filter_map(|link| link.attr("href")));
}

fn without_fragment_and_credentials(mut url: Url) -> Url {
    url.set_fragment(None);
    if url.username().is_empty() && url.password().is_none() { url } else { without_credentials(&url) }
}

/// Equal for [`clean`] addresses that differ only in the scheme, `www.` or the order of their parameters.
pub(crate) fn key(url: &Url) -> u64 {
    let site = xxh3_64_with_seed(host(url).as_bytes(), url.port().unwrap_or_default().into());
    let page = xxh3_64_with_seed(path(url).as_bytes(), site);
    let pairs = url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty());
    // A sum does not depend on the order.
    pairs.fold(page, |sum, pair| sum.wrapping_add(xxh3_64_with_seed(pair.as_bytes(), page)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_the_folder_of_its_home_page() {
        for (home, link, inside) in [
            ("http://a.example/en/index.php", "https://www.a.example/en/x/y.html", true),
            ("http://a.example/en/index.php", "http://a.example/en", true),
            ("http://a.example/en/index.php", "http://a.example/energy", false),
            ("http://a.example/~li", "http://a.example/%7Eli/cv.html", true),
            ("http://a.example/~li", "http://a.example/~lin/", false),
            ("http://a.example", "http://a.example:8080/", false),
            ("http://a.example", "http://shop.a.example/", false),
        ] {
            let scope = Address::scope(&home.parse().unwrap());
            assert_eq!(scope.contains(&Address::of(&link.parse().unwrap())), inside, "{home} {link}");
        }
    }

    #[test]
    fn spellings_of_one_page_have_one_key() {
        let key = |link: &str| key(&clean(&link.parse().unwrap()));
        let page = key("http://a.example/x?a=1&b=2");
        assert_eq!(key("https://me:pw@www.a.example/x?b=2&utm_id=3&a=1#top"), page);
        for other in
            ["http://a.example/x?a=2&b=1", "http://a.example/x/?a=1&b=2", "http://a.example:81/x?a=1&b=2"]
        {
            assert_ne!(key(other), page, "{other}");
        }
    }
}
