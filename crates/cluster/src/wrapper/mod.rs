//! Wrappers: rules that scrape the pages of one class.

mod candidates;
mod columns;
mod field;
mod json;
mod learn;
mod names;
mod propose;
mod records;
mod rule;
mod selectors;
mod structured;
mod table;
mod train;
mod value;
mod view;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use field::{Field, List, record};
use rule::{Css, Rule};
use serde::{Deserialize, Serialize};
pub use table::TableRow;
pub use train::{Example, Learned, Problem};
pub use value::{Record, Scraped, Value};
use view::View;
use webmine_core::{Page, Zone};
use webmine_dom::Document;
use webmine_learn::file;

use crate::Error;

const VERSION: u32 = 2;

/// Rules that take named values from the pages of one class.
///
/// Its stored form is TOML that people can edit, which [`Display`](fmt::Display) writes and [`FromStr`] reads:
///
/// ```
/// use webmine_cluster::Wrapper;
/// use webmine_core::Page;
///
/// let wrapper: Wrapper = r#"
///     version = 2
///
///     [[field]]
///     name = "origin"
///     rule = [{ select = "dd", after = "产地" }]
/// "#
/// .parse()?;
/// let page = Page::new("tea", "<dl><dt>价格：<dd>80元<dt>产地：<dd>杭州</dl>");
/// assert_eq!(wrapper.scrape(&page)?.get("origin"), Some("杭州"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wrapper {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    landmarks: Vec<Css>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    field: Vec<Field>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    list: Vec<List>,
    #[serde(skip)]
    zone: Option<Zone>,
}

impl Wrapper {
    /// Sets the zone of dates that state none. By default it is +08:00 on Chinese pages and UTC on others. It
    /// is not saved.
    #[must_use]
    pub fn zone(self, zone: impl Into<Option<Zone>>) -> Self {
        Self { zone: zone.into(), ..self }
    }

    /// Parses a page and takes the fields and records from it.
    ///
    /// # Errors
    /// If the page is past one of the default [`Limits`](webmine_dom::Limits).
    pub fn scrape(&self, page: &Page) -> Result<Scraped, webmine_dom::Error> {
        Ok(self.scrape_document(&Document::from_page(page)?))
    }

    /// Takes the fields and records from a page that is parsed already.
    pub fn scrape_document(&self, document: &Document) -> Scraped {
        let view = View::new(document).with_zone(self.zone);
        let labels: Vec<_> =
            self.field.iter().flat_map(|field| &field.rule).filter_map(Rule::label).collect();
        let found: Vec<_> =
            self.field.iter().map(|field| field.find(&view, document.root(), &labels)).collect();
        let lists: Vec<_> = self.list.iter().map(|list| list.records(&view)).collect();

        let fields = self.field.iter().zip(&found).filter(|(field, _)| !field.optional);
        let required: Vec<_> = (fields.map(|(field, found)| (&field.name, found.is_some())))
            .chain(
                self.list
                    .iter()
                    .zip(&lists)
                    .filter(|(list, _)| !list.optional)
                    .map(|(list, records)| (&list.name, !records.is_empty())),
            )
            .collect();
        let missing: Vec<_> =
            required.iter().filter(|(_, found)| !found).map(|(name, _)| (*name).clone()).collect();
        let share = |part: usize, all: usize| if all == 0 { 1.0 } else { part as f32 / all as f32 };
        let standing = self.landmarks.iter().filter(|css| document.select(&css.selector).next().is_some());
        let standing = standing.count();
        let landmarks = share(standing, self.landmarks.len());
        let present = share(required.len() - missing.len(), required.len());
        // Values beside their labels vouch for themselves, even where a redesign has renamed every class.
        let by_label = found.iter().flatten().filter(|found| found.by_label).count();
        let anything = found.iter().any(Option::is_some) || lists.iter().any(|records| !records.is_empty());
        let fits =
            anything && (by_label >= 2 && present > 0.5 || landmarks >= 0.4 && landmarks + present > 1.0);

        let met = standing + required.len() - missing.len();
        let support = 2 * met as isize - (self.landmarks.len() + required.len()) as isize;
        let mut fields = record(&self.field, found);
        if !fits {
            fields.0.iter_mut().for_each(|(_, value)| *value = None);
        }
        let names = self.list.iter().map(|list| list.name.clone());
        Scraped {
            fields,
            records: names
                .zip(lists.into_iter().map(|records| if fits { records } else { Vec::new() }))
                .collect(),
            fits,
            missing,
            support,
        }
    }

    /// The fields' names.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.field.iter().map(|field| field.name.as_str())
    }

    /// The lists' names.
    pub fn lists(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|list| list.name.as_str())
    }

    /// Writes the wrapper to a file, atomically.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        file::write_atomically(path, self.to_string().as_bytes())
            .map_err(|error| file::Error::Io(error).at(path).into())
    }

    /// Reads a wrapper that was saved or written by hand.
    ///
    /// # Errors
    /// If the file cannot be read, or its text is not a usable wrapper.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = std::fs::read_to_string(path).map_err(|error| file::Error::Io(error).at(path))?;
        Self::read(&text).map_err(|cause| Error::Wrapper { path: Some(path.into()), cause })
    }

    fn read(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        // The version comes first: a later release's keys would otherwise be reported as mistakes.
        let Header { version } = toml::from_str(text).map_err(|error| error.to_string())?;
        if version > VERSION {
            return Err(format!("it {}", file::Error::Newer { found: version, known: VERSION }));
        }
        let wrapper: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        let fields = wrapper.list.iter().map(|list| &list.field).chain([&wrapper.field]);
        let scopes = fields.map(|fields| fields.iter().map(|field| field.name.as_str()).collect());
        for names in scopes.chain([wrapper.lists().collect::<Vec<_>>()]) {
            let mut seen = foldhash::HashSet::default();
            if let Some(name) = names.into_iter().find(|name| !seen.insert(*name)) {
                return Err(format!("the name `{name}` is used twice"));
            }
        }
        if wrapper.field.is_empty() && wrapper.list.is_empty() {
            return Err("it has no [[field]] and no [[list]]".into());
        }
        Ok(wrapper)
    }
}

impl FromStr for Wrapper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text).map_err(|cause| Error::Wrapper { path: None, cause })
    }
}

impl fmt::Display for Wrapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("# A webmine wrapper. Each field's rules are tried in order; edit them freely.\n")?;
        f.write_str(&toml::to_string_pretty(self).map_err(|_| fmt::Error)?)
    }
}
