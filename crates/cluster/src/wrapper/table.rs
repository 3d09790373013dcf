//! What was scraped, as the rows of flat tables.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use webmine_core::Page;

use super::value::{Record, Scraped};

/// A page's fields, or one record of a list. It serialises as one map: the page's `id` and `url`, and then
/// the values. Where a field has one of those names, the page's is `page_id` or `page_url`.
#[derive(Debug, Clone, Copy)]
pub struct TableRow<'a> {
    /// The list that it is from, or `None` for the page's fields.
    pub list: Option<&'a str>,
    page: &'a Page,
    record: &'a Record,
}

impl Scraped {
    /// A row for the fields, if the wrapper has any, and one for each record of each list.
    pub fn rows<'a>(&'a self, page: &'a Page) -> impl Iterator<Item = TableRow<'a>> {
        let own = self.fields.iter().next().map(|_| TableRow { list: None, page, record: &self.fields });
        let listed = self.records.iter().flat_map(move |(list, records)| {
            records.iter().map(move |record| TableRow { list: Some(list), page, record })
        });
        own.into_iter().chain(listed)
    }
}

impl Serialize for TableRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_taken = |name: &str| self.record.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(if is_taken("id") { "page_id" } else { "id" }, &self.page.id)?;
        if let Some(url) = &self.page.url {
            map.serialize_entry(if is_taken("url") { "page_url" } else { "url" }, url)?;
        }
        for (name, value) in self.record.iter() {
            map.serialize_entry(name, &value)?;
        }
        map.end()
    }
}
