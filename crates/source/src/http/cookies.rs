//! The cookies of each origin. `Domain` is ignored, so no cookie ever reaches another host, scheme or port.

use std::cmp::Reverse;

use foldhash::HashMap;
use url::{Origin, Url};
use webmine_core::{Time, Zone};

/// RFC 6265's least limits. Past the second, an origin's oldest cookie goes.
const MAX_COOKIE_BYTES: usize = 4096;
const MAX_COOKIES: usize = 50;
/// Past this many origins, the one that set a cookie longest ago is forgotten.
const MAX_ORIGINS: usize = 3000;

#[derive(Default)]
pub(super) struct Jar {
    origins: HashMap<Origin, OriginCookies>,
}

#[derive(Default)]
struct OriginCookies {
    cookies: Vec<Cookie>,
    /// When a cookie was last set; for the user's own, the end of time.
    changed: i64,
}

struct Cookie {
    name: String,
    value: String,
    path: String,
    expires: i64,
}

impl Cookie {
    fn new(pair: &str, path: &str) -> Option<Self> {
        let (name, value) = pair.split_once('=').filter(|(name, _)| !name.trim().is_empty())?;
        Some(Self {
            name: name.trim().into(),
            value: value.trim().into(),
            path: path.into(),
            expires: i64::MAX,
        })
    }

    /// The cookie of a `Set-Cookie` header that came from `url`.
    fn of_header(header: &str, url: &Url, now: i64) -> Option<Self> {
        if header.len() > MAX_COOKIE_BYTES {
            return None;
        }
        let folder = match url.path().rsplit_once('/') {
            Some((folder, _)) if !folder.is_empty() => folder,
            _ => "/",
        };
        let mut parts = header.split(';');
        let mut cookie = Self::new(parts.next()?, folder)?;
        let (mut max_age, mut expires) = (None, None);
        for (name, value) in parts.filter_map(|part| part.split_once('=')) {
            let value = value.trim();
            match name.trim().to_ascii_lowercase().as_str() {
                "path" if value.starts_with('/') => cookie.path = value.into(),
                "max-age" => max_age = value.parse().ok().map(|seconds| now.saturating_add(seconds)),
                "expires" => expires = Time::parse(value, Zone::UTC).ok().map(Time::timestamp),
                _ => {}
            }
        }
        cookie.expires = max_age.or(expires).unwrap_or(i64::MAX);
        Some(cookie)
    }

    fn is_for(&self, path: &str) -> bool {
        let rest = path.strip_prefix(&self.path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/'))
    }
}

impl Jar {
    /// Adds the user's cookies, written as in a `Cookie` header.
    pub(super) fn add(&mut self, origin: &Origin, cookies: &str) {
        // Headers are held one byte to a character.
        let cookies: String = cookies.bytes().map(char::from).collect();
        let own = self.origins.entry(origin.clone()).or_default();
        for cookie in cookies.split(';').filter_map(|pair| Cookie::new(pair, "/")) {
            own.cookies.retain(|old| old.name != cookie.name);
            own.cookies.push(cookie);
        }
        own.changed = i64::MAX;
    }

    /// Obeys a `Set-Cookie` header that came from `url`.
    pub(super) fn set(&mut self, url: &Url, header: &str, now: i64) {
        let Some(cookie) = Cookie::of_header(header, url, now) else { return };

        let own = self.origins.entry(url.origin()).or_default();
        own.changed = own.changed.max(now);
        own.cookies.retain(|old| old.expires > now && (old.name != cookie.name || old.path != cookie.path));
        own.cookies.push(cookie);
        if own.cookies.len() > MAX_COOKIES {
            own.cookies.remove(0);
        }
        if self.origins.len() > MAX_ORIGINS
            && let Some((oldest, _)) = self.origins.iter().min_by_key(|(_, own)| own.changed)
        {
            self.origins.remove(&oldest.clone());
        }
    }

    /// The `Cookie` header for a request, the longest paths first.
    pub(super) fn header(&self, url: &Url, now: i64) -> Option<String> {
        let cookies = self.origins.get(&url.origin())?.cookies.iter();
        let mut due: Vec<_> =
            cookies.filter(|cookie| cookie.expires > now && cookie.is_for(url.path())).collect();
        due.sort_by_key(|cookie| Reverse(cookie.path.len()));
        let pairs: Vec<_> = due.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_keeps_to_its_origin_path_and_time() {
        let from = Url::parse("https://daily.example/news/1").unwrap();
        for (headers, to, want) in [
            (&["a=1", "b=2; Path=/"][..], "/news/2", "a=1; b=2"),
            (&["a=1", "b=2; Path=/"], "/newsletter", "b=2"),
            (&["a=1", "a=2"], "/news", "a=2"),
            (&["a=1", "a=; Max-Age=0"], "/news", ""),
            (&["a=1", "a=; expires=Thu, 01-Jan-1970 00:00:01 GMT"], "/news", ""),
            (&["a=1; Max-Age=5; Expires=Thu, 01 Jan 1970 00:00:01 GMT"], "/news", "a=1"),
            (&["a=1; Path=/; Domain=daily.example"], "https://www.daily.example/", ""),
            (&["a=1; Path=/"], "http://daily.example/", ""),
        ] {
            let mut jar = Jar::default();
            for header in headers {
                jar.set(&from, header, 100);
            }
            assert_eq!(
                jar.header(&from.join(to).unwrap(), 101).unwrap_or_default(),
                want,
                "{headers:?} {to}"
            );
        }
    }
}
