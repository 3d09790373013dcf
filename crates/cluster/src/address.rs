//! What URLs say: which are the same page, and which look alike.

use std::collections::BTreeMap;

use webmine_core::{Url, without_tracking};

use crate::mark::{Kind, Mark, hash, hash_shape};

/// Matches a link to a surveyed page. It is looser than a crawl's identity of pages, as the files of a mirror
/// are not named quite like the links to them: `/a/`, `/a/index.html` and `/a.html` have one key.
pub(crate) fn key(url: &Url) -> u64 {
    let cleaned = url.query().map(|_| without_tracking(url));
    let url = cleaned.as_ref().unwrap_or(url);
    let path = url.path();
    let path = path.strip_suffix(".html").or_else(|| path.strip_suffix(".htm")).unwrap_or(path);
    let path = path.strip_suffix("/index").unwrap_or(path).trim_end_matches('/');
    let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
    [host, path, url.query().unwrap_or_default()].into_iter().fold(0, hash)
}

/// The path up to and with its last slash.
pub(crate) fn folder(url: &Url) -> &str {
    url.path().rfind('/').map_or("", |slash| &url.path()[..=slash])
}

/// A hash of the first folder and the depth, in which pages of one kind tend to agree.
pub(crate) fn shape(url: &Url) -> u64 {
    let folder = folder(url);
    hash_shape(folder.matches('/').count() as u64, folder.split('/').nth(1).unwrap_or_default())
}

/// The shape of the path's first part, and the names in the query. Deeper folders are subjects more often than kinds.
pub(crate) fn marks(url: &Url) -> impl Iterator<Item = Mark> {
    let first = url.path().split('/').nth(1).map(|segment| hash_shape(0, segment));
    let names = url.query_pairs().take(8).map(|(name, _)| hash(1, &name));
    first.into_iter().chain(names).map(|hash| Mark::new(Kind::Address, hash))
}

/// A pattern for the most usual form of these URLs, such as `/news/{n}/*.html` or `/item?id={n}`.
pub(crate) fn pattern<'a>(urls: impl Iterator<Item = &'a Url>) -> String {
    // URLs of one form have as many segments and the same query names, and so their parts line up.
    let mut forms: BTreeMap<Vec<String>, Vec<Vec<&str>>> = BTreeMap::new();
    for url in urls {
        let segments = url.path().split('/').skip(1).map(|segment| ("/".to_owned(), segment));
        let pairs =
            url.query().into_iter().flat_map(|query| query.split('&')).enumerate().map(|(i, pair)| {
                let (name, value) = pair.split_at(pair.find('=').map_or(0, |equals| equals + 1));
                (format!("{}{name}", if i == 0 { '?' } else { '&' }), value)
            });
        let (leads, parts) = segments.chain(pairs).unzip();
        forms.entry(leads).or_default().push(parts);
    }
    let Some((leads, urls)) = forms.iter().max_by_key(|(_, urls)| urls.len()) else { return String::new() };
    let part = |i: usize| generalise(&urls.iter().map(|parts| parts[i]).collect::<Vec<_>>());
    leads.iter().enumerate().map(|(i, lead)| format!("{lead}{}", part(i))).collect()
}

/// The most exact description that nine in ten of the parts fit.
fn generalise(parts: &[&str]) -> String {
    let numbered = |part: &str| {
        let runs = part.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| if run[0].is_ascii_digit() { "{n}".into() } else { String::from_utf8_lossy(run) })
            .collect()
    };
    let typed = |part: &str| format!("*{}", part.rfind('.').map_or("", |dot| &part[dot..]));
    let descriptions: [&dyn Fn(&str) -> String; 3] = [&str::to_owned, &numbered, &typed];
    let fitting = descriptions.into_iter().find_map(|describe| {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        parts.iter().for_each(|part| *counts.entry(describe(part)).or_default() += 1);
        counts.into_iter().find(|(_, count)| count * 10 >= parts.len() * 9)
    });
    fitting.map_or_else(|| "*".into(), |(description, _)| description)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(path: &str) -> Url {
        Url::parse("https://daily.example/").unwrap().join(path).unwrap()
    }

    #[test]
    fn patterns_keep_what_the_urls_share() {
        for (paths, expected) in [
            ("/news/2024/flood.html /news/2025/rain.html", "/news/{n}/*.html"),
            ("/list_1.htm /list_20.htm", "/list_{n}.htm"),
            ("/item?id=1&lang=zh /item?id=22&lang=zh /about", "/item?id={n}&lang=zh"),
            ("/tags/rust/ /tags/web/", "/tags/*/"),
            ("/", "/"),
        ] {
            let urls: Vec<_> = paths.split(' ').map(url).collect();
            assert_eq!(pattern(urls.iter()), expected);
        }
    }

    #[test]
    fn spellings_of_one_page_have_one_key() {
        for path in ["/a/index.html", "/a#top", "/a?utm_source=x", "http://www.daily.example/a/"] {
            assert_eq!(key(&url(path)), key(&url("/a/")), "{path}");
        }
        assert_ne!(key(&url("/a?page=2")), key(&url("/a")));
    }
}
