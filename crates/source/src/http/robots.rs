//! What a robots.txt, or the lack of one, means (RFC 9309).

use std::fmt::Write;
use std::time::{Duration, Instant};

use url::{Position, Url};
use webmine_core::FetchError;

/// How much of the file is read. The RFC asks for at least 500 KiB.
pub(super) const MAX_BYTES: usize = 512 << 10;
/// How long a file is used, and how long a failure to get it is.
const KEPT: Duration = Duration::from_secs(24 * 60 * 60);
const FAILURE_KEPT: Duration = Duration::from_secs(60);

/// One origin's rules.
pub(super) struct Rules {
    /// No file allows everything, and a server that fails allows nothing.
    group: Result<Group, FetchError>,
    read: Instant,
}

/// All that a file says to one user agent.
#[derive(Default)]
struct Group {
    rules: Vec<Rule>,
    delay: Duration,
}

struct Rule {
    pattern: String,
    allows: bool,
}

impl Rules {
    pub(super) fn new(user_agent: &str, file: Result<Vec<u8>, FetchError>) -> Self {
        let group = match file {
            Ok(file) => Ok(Group::read(&file, product(user_agent.as_bytes()))),
            Err(FetchError::Status(status @ (429 | 500..))) => Err(FetchError::Postponed(format!(
                "the site's robots.txt is unreachable (HTTP status {status})"
            ))),
            Err(FetchError::Status(_)) => Ok(Group::default()),
            Err(error) => Err(error),
        };
        Self { group, read: Instant::now() }
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.read.elapsed() < if self.group.is_ok() { KEPT } else { FAILURE_KEPT }
    }

    /// Whether `url` may be requested, and if so the crawl delay. The longest rule that matches decides, and
    /// of two as long, the one that allows.
    pub(super) fn check(&self, url: &Url) -> Result<Duration, FetchError> {
        let group = self.group.as_ref().map_err(Clone::clone)?;
        let path = normalize(url[Position::BeforePath..Position::AfterQuery].as_bytes());
        // In a rule these two are operators, and stand for themselves only when encoded.
        let path = path.replace('*', "%2A").replace('$', "%24");
        let matching = group.rules.iter().filter(|rule| matches(&rule.pattern, &path));
        let decisive = matching.max_by_key(|rule| (rule.pattern.len(), rule.allows));
        if path == "/robots.txt" || decisive.is_none_or(|rule| rule.allows) {
            Ok(group.delay)
        } else {
            Err(FetchError::Robots)
        }
    }
}

impl Group {
    /// Joins the groups that name `agent`, or if none does, those for `*`. A line that is no rule is passed over.
    fn read(file: &[u8], agent: &[u8]) -> Self {
        let mut own = None;
        let mut general = Self::default();
        // Whom the present group is for, and whether its `User-agent` lines are over.
        let (mut is_own, mut is_general, mut has_rules) = (false, false, false);
        let lines = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file).split(|byte| b"\r\n".contains(byte));
        for (key, value) in lines.filter_map(key_and_value) {
            if key == b"user-agent" {
                if has_rules {
                    (is_own, is_general, has_rules) = (false, false, false);
                }
                is_general |= product(value) == b"*";
                is_own |= product(value).eq_ignore_ascii_case(agent);
                if is_own {
                    own.get_or_insert_with(Self::default);
                }
            } else if matches!(&*key, b"allow" | b"disallow" | b"crawl-delay") {
                has_rules = true;
                match &mut own {
                    Some(own) if is_own => own.add(&key, value),
                    _ if is_general => general.add(&key, value),
                    _ => {}
                }
            }
        }
        own.unwrap_or(general)
    }

    fn add(&mut self, key: &[u8], value: &[u8]) {
        if key == b"crawl-delay" {
            if let Ok(Ok(seconds)) = str::from_utf8(value).map(str::parse)
                && let Ok(delay) = Duration::try_from_secs_f32(seconds)
            {
                self.delay = delay;
            }
        } else if !value.is_empty() {
            let pattern = normalize(value);
            let (body, end) = pattern.strip_suffix('$').map_or((&*pattern, ""), |body| (body, "$"));
            self.rules.push(Rule { pattern: body.replace('$', "%24") + end, allows: key == b"allow" });
        }
    }
}

/// A line's key in lower case, and its value without any comment.
fn key_and_value(line: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let line = line.split(|&byte| byte == b'#').next()?;
    let colon = line.iter().position(|&byte| byte == b':')?;
    Some((line[..colon].trim_ascii().to_ascii_lowercase(), line[colon + 1..].trim_ascii()))
}

/// The name in a user agent: `webmine` of `webmine/1.0 (news)`.
fn product(user_agent: &[u8]) -> &[u8] {
    user_agent.split(|byte| b"/ \t".contains(byte)).next().unwrap_or_default()
}

/// One spelling for each path: unreserved characters bare, reserved ones as they are, and the rest encoded.
fn normalize(mut rest: &[u8]) -> String {
    let mut path = String::with_capacity(rest.len());
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    while let Some(&first) = rest.first() {
        let escaped = match rest {
            [b'%', high, low, ..] => digit(high).zip(digit(low)).map(|(high, low)| high << 4 | low),
            _ => None,
        };
        rest = &rest[if escaped.is_some() { 3 } else { 1 }..];
        let byte = escaped.unwrap_or(first);
        let is_unreserved = byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        let is_bare_reserved = escaped.is_none() && b":/?#[]@!$&()*+,;=".contains(&byte);
        if is_unreserved || is_bare_reserved {
            path.push(byte.into());
        } else {
            let _ = write!(path, "%{byte:02X}");
        }
    }
    path
}

/// Whether a path starts as `pattern` says, in which `*` is any text and a last `$` is the path's end.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, is_anchored) = pattern.strip_suffix('$').map_or((pattern, false), |body| (body, true));
    let mut pieces = pattern.split('*');
    let Some(mut rest) = pieces.next().and_then(|first| path.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return !is_anchored || rest.is_empty() };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    if is_anchored { rest.ends_with(last) } else { rest.contains(last) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn files_are_read_as_the_rfc_says() {
        for (file, path, allowed) in [
            ("User-agent: *\nDisallow:\nDisallow: /", "/a", false),
            ("User-agent: *\nDisallow: /", "/robots.txt", true),
            ("User-agent: *\rDisallow: /a # old\rAllow: /a", "/a", true),
            ("User-agent: *\nDisallow: /%7eann/%e6%96%b0", "/~ann/新闻", false),
            ("User-agent: *\nDisallow: /新闻/a", "/%e6%96%b0%e9%97%bb/%61", false),
            ("User-agent: *\nDisallow: /a%2Fb", "/a/b", true),
            ("User-agent: *\nDisallow: /a-%2A.html", "/a-*.html", false),
            ("User-agent: *\nDisallow: /*?id=*&p$", "/a?id=1&p", false),
            ("User-agent: *\nDisallow: /(\0[%\nnonsense\nCrawl-delay: soon\nDisallow: /b", "/a", true),
            ("Disallow: /\nUser-agent: other\nDisallow: /", "/a", true),
            ("User-agent: *\nDisallow: /\n\nUser-agent: WebMine/2\nDisallow:", "/a", true),
            ("User-agent: webmine\nSitemap: /s\nUser-agent: other\nDisallow: /a", "/a", false),
            (
                "User-agent: webmine\nDisallow: /b\nUser-agent: *\nAllow: /\nUser-agent: webmine\nDisallow: /a",
                "/a",
                false,
            ),
        ] {
            let url = Url::parse("https://daily.example/").unwrap().join(path).unwrap();
            assert_eq!(
                Rules::new("webmine/1", Ok(file.into())).check(&url).is_ok(),
                allowed,
                "{file:?} {path}"
            );
        }
    }

    fn by_trying_all(pattern: &[u8], path: &[u8]) -> bool {
        match pattern {
            [] => true,
            [b'$'] => path.is_empty(),
            [b'*', rest @ ..] => (0..=path.len()).any(|skipped| by_trying_all(rest, &path[skipped..])),
            [first, rest @ ..] => path.first() == Some(first) && by_trying_all(rest, &path[1..]),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn patterns_match_as_by_trying_all(pattern in "[ab*]{0,6}[$]?", path in "[ab]{0,7}") {
            prop_assert_eq!(matches(&pattern, &path), by_trying_all(pattern.as_bytes(), path.as_bytes()));
        }
    }
}
