//! Searching by an address with gaps.

use std::str::FromStr;

use url::form_urlencoded::byte_serialize;
use webmine_core::{Encoding, Url, is_web};

use crate::Error;

/// A search address with `{query}` in it, and perhaps `{page}` (from 1) or `{offset}` (from 0).
///
/// ```
/// let template: webmine_harvest::Template = "https://port.example/find?q={query}&p={page}".parse()?;
/// # Ok::<(), webmine_harvest::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Template {
    text: String,
    site: Url,
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if !text.contains("{query}") {
            return Err(Error::Template("it lacks {query}"));
        }
        let filled_with = |value| {
            let filled = text.replace("{query}", value).replace("{page}", value).replace("{offset}", value);
            Url::parse(&filled).ok().filter(is_web).ok_or(Error::Template("it is no HTTP or HTTPS address"))
        };
        let site = filled_with("1")?;
        if site.origin() != filled_with("2")?.origin() {
            return Err(Error::Template("the host cannot have a gap"));
        }
        Ok(Self { text: text.into(), site })
    }
}

impl Template {
    pub(crate) fn site(&self) -> &Url {
        &self.site
    }

    pub(crate) fn counts_pages(&self) -> bool {
        self.text.contains("{page}") || self.text.contains("{offset}")
    }

    pub(crate) fn fill(
        &self,
        query: &str,
        encoding: &'static Encoding,
        page: usize,
        offset: usize,
    ) -> Option<Url> {
        // A plus is a space only after the `?`; this is one everywhere.
        let query = byte_serialize(&encoding.encode(query).0).collect::<String>().replace('+', "%20");
        let text = self.text.replace("{page}", &page.to_string()).replace("{offset}", &offset.to_string());
        Url::parse(&text.replace("{query}", &query)).ok()
    }
}
