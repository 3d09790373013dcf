//! Patterns for addresses.

use std::str::FromStr;

use regex::Regex;
use webmine_core::Url;

use crate::Error;

/// A pattern for an address's path and query, as in robots.txt: `*` is anything, a leading `/` is the start
/// of the path and a closing `$` the end. `{n}` is a number, as in a site map's patterns.
///
/// ```
/// let pattern: webmine_crawl::Pattern = "/news/{n}/*.html".parse()?;
/// assert!(pattern.matches(&"https://daily.example/news/2025/flood.html?page=2".parse()?));
/// assert!(!pattern.matches(&"https://daily.example/en/news/2025/flood.html".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // People paste whole addresses.
        let after_host = text.split_once("://").map(|(_, rest)| rest.find('/').map_or("/", |at| &rest[at..]));
        let text = after_host.unwrap_or(text);
        let (text, end) = text.strip_suffix('$').map_or((text, ""), |text| (text, "$"));
        let start = if text.starts_with('/') { "^" } else { "" };
        let middle = regex::escape(&encoded(text)).replace(r"\*", ".*").replace(r"\{n\}", "[0-9]+");
        Regex::new(&format!("{start}{middle}{end}")).map(Self).map_err(Error::Pattern)
    }
}

/// With spaces and the characters beyond ASCII as an address has them.
fn encoded(text: &str) -> String {
    let encode =
        |byte: u8| if byte.is_ascii_graphic() { char::from(byte).into() } else { format!("%{byte:02X}") };
    text.bytes().map(encode).collect()
}

impl Pattern {
    /// Whether an address fits.
    pub fn matches(&self, url: &Url) -> bool {
        match url.query() {
            Some(query) => self.0.is_match(&format!("{}?{query}", url.path())),
            None => self.0.is_match(url.path()),
        }
    }
}
