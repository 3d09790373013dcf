//! Wrappers: rules that scrape the pages of one class.

mod candidates;
mod learn;
mod propose;
mod records;
mod rule;
mod selectors;
mod train;
mod view;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use rule::{Css, Rule, is_default};
use serde::{Deserialize, Serialize};
pub use train::{Example, Learned, Problem};
use view::{View, ends_in_colon, same_label, shape};
use webmine_core::Page;
use webmine_dom::{Document, Node};
use webmine_learn::file;

use crate::Error;

const VERSION: u32 = 1;

/// Rules that take named values from the pages of one class.
///
/// Its stored form is TOML that people can edit, which [`Display`](fmt::Display) writes and [`FromStr`] reads:
///
/// ```
/// use webmine_cluster::Wrapper;
/// use webmine_core::Page;
///
/// let wrapper: Wrapper = r#"
///     version = 1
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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Field {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    expect: Expect,
    /// Tried in order.
    rule: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    optional: bool,
    select: Css,
    field: Vec<Field>,
}

/// What a value must look like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Expect {
    #[default]
    Text,
    /// At least one digit.
    Digits,
    /// More digits than letters.
    Number,
}

/// A field's value on one page.
struct Found<'d> {
    node: Node<'d>,
    value: String,
    by_label: bool,
}

impl Field {
    /// Whether a text can be this field's value, and not the next label or a note in its place.
    fn admits(&self, value: &str) -> bool {
        let [digits, letters, _] = shape(value);
        let expected = match self.expect {
            Expect::Text => true,
            Expect::Digits => digits > 0.0,
            Expect::Number => digits > letters,
        };
        expected && !(ends_in_colon(value) && value.len() < 40)
    }

    /// `labels` are never values: an empty cell is followed by the next row's label.
    fn find<'d>(&self, view: &View<'d>, scope: Node<'d>, labels: &[&str]) -> Option<Found<'d>> {
        self.rule.iter().find_map(|rule| {
            let (node, value) = rule.value(view, &rule.nodes(view, scope))?;
            let is_label = rule.after.is_some() && labels.iter().any(|label| same_label(label, &value));
            (self.admits(&value) && !is_label).then(|| Found {
                node,
                value,
                by_label: rule.label().is_some(),
            })
        })
    }
}

/// Named values in the wrapper's order. It serialises as a map.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Record(Vec<(String, Option<String>)>);

impl Record {
    fn new<'a>(fields: &[Field], found: impl Iterator<Item = Option<Found<'a>>>) -> Self {
        Self(
            fields
                .iter()
                .zip(found)
                .map(|(field, found)| (field.name.clone(), found.map(|found| found.value)))
                .collect(),
        )
    }

    /// A field's value, if it has one.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(field, _)| *field == name)?.1
    }

    /// Every field's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_deref()))
    }
}

impl Serialize for Record {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// What a wrapper took from one page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scraped {
    /// The fields. All are empty on a page that does not fit.
    pub fields: Record,
    /// The records of each list, by the list's name.
    #[serde(skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub records: std::collections::BTreeMap<String, Vec<Record>>,
    /// False for a page of another class, or one whose template has changed.
    pub fits: bool,
    /// The fields and lists that were not found, other than optional ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
}

impl Scraped {
    /// A field's value, if it has one.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(name)
    }
}

impl Wrapper {
    /// Parses a page and takes the fields and records from it.
    pub fn scrape(&self, page: &Page) -> Result<Scraped, webmine_dom::Error> {
        Ok(self.scrape_document(&Document::from_page(page)?))
    }

    /// Takes the fields and records from a page that is parsed already.
    pub fn scrape_document(&self, document: &Document) -> Scraped {
        let view = View::new(document);
        let labels: Vec<_> =
            self.field.iter().flat_map(|field| &field.rule).filter_map(Rule::label).collect();
        let found: Vec<_> =
            self.field.iter().map(|field| field.find(&view, document.root(), &labels)).collect();
        let records = |list: &List| {
            let record =
                |node| Record::new(&list.field, list.field.iter().map(|field| field.find(&view, node, &[])));
            let records = document.select(&list.select.selector).map(record);
            records.filter(|record| record.iter().any(|(_, value)| value.is_some())).collect::<Vec<_>>()
        };
        let lists: Vec<_> = self.list.iter().map(records).collect();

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
        let landmarks = share(standing.count(), self.landmarks.len());
        let present = share(required.len() - missing.len(), required.len());
        // Values beside their labels vouch for themselves, even where a redesign has renamed every class.
        let by_label = found.iter().flatten().filter(|found| found.by_label).count();
        let anything = found.iter().any(Option::is_some) || lists.iter().any(|records| !records.is_empty());
        let fits =
            anything && (by_label >= 2 && present > 0.5 || landmarks >= 0.4 && landmarks + present > 1.0);

        let names = self.list.iter().map(|list| list.name.clone());
        Scraped {
            fields: Record::new(&self.field, found.into_iter().map(|found| found.filter(|_| fits))),
            records: names
                .zip(lists.into_iter().map(|records| if fits { records } else { Vec::new() }))
                .collect(),
            fits,
            missing,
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
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        file::write_atomically(path, self.to_string().as_bytes())
            .map_err(|error| file::Error::Io(error).at(path).into())
    }

    /// Reads a wrapper that was saved or written by hand.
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
