//! Searching by an address with gaps.

use std::str::FromStr;

use url::form_urlencoded::byte_serialize;
use webmine_core::{Encoding, Url};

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
        let with = |gap| {
            let filled =
                ["{query}", "{page}", "{offset}"].iter().fold(text.to_owned(), |t, g| t.replace(g, gap));
            Url::parse(&filled).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
        };
        match with("1").zip(with("2")) {
            _ if !text.contains("{query}") => Err(Error::Template("it lacks {query}")),
            None => Err(Error::Template("it is no HTTP or HTTPS address")),
            Some((a, b)) if a.origin() != b.origin() => Err(Error::Template("the host cannot have a gap")),
            Some((site, _)) => Ok(Self { text: text.into(), site }),
        }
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
