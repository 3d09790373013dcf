//! The colours of pages, from their pictures and style sheets.

pub(crate) mod accent;
mod histogram;
#[cfg(feature = "image")]
mod picture;
mod style;

use std::cmp::Reverse;
use std::fmt;

use foldhash::HashMap;
pub use histogram::Swatch;
pub(crate) use histogram::{Histogram, Hue};
pub(crate) use style::colours_in;
use webmine_core::{Fetch, Url};

use crate::survey::{Content, Resource};
use webmine_crawl::{Cause, Skipped};

/// The paper takes this many of a page's largest pictures.
const LARGEST: usize = 10;

/// Reads pictures and style sheets when their colours are asked for, each one once.
///
/// The default fetches nothing, and sees only the styles inside the pages.
#[derive(Default)]
pub struct Colours<'a> {
    fetch: Option<&'a dyn Fetch>,
    /// Each resource's histogram and, for a picture, its area.
    read: HashMap<u64, (Histogram, u64)>,
    skipped: Vec<Skipped>,
}

impl<'a> Colours<'a> {
    /// Takes pictures and style sheets from `fetch`.
    pub fn new(fetch: &'a dyn Fetch) -> Self {
        Self { fetch: Some(fetch), ..Self::default() }
    }

    /// The pictures and sheets that were missing, broken or too large, and so counted as colourless.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    pub(crate) fn of<'r>(&'r mut self, resource: &'r Resource) -> &'r Histogram {
        match &resource.content {
            Content::Inline(histogram) => histogram,
            _ => &self.load(resource).0,
        }
    }

    /// The paper's histogram of a page: that of its largest pictures.
    pub(crate) fn of_pictures<'r>(&mut self, resources: impl Iterator<Item = &'r Resource>) -> Histogram {
        let pictures = resources.filter(|resource| resource.is_picture());
        let mut pictures: Vec<_> = pictures.map(|picture| (self.load(picture).1, picture)).collect();
        pictures.sort_by_key(|&(area, _)| Reverse(area));
        let mut sum = Histogram::default();
        for (_, picture) in pictures.into_iter().take(LARGEST) {
            sum.add(self.of(picture), 1.0);
        }
        sum
    }

    fn load(&mut self, resource: &Resource) -> &(Histogram, u64) {
        self.read.entry(resource.key).or_insert_with(|| {
            let Some((url, read)) = self.fetch.and_then(|fetch| read(fetch, &resource.content)) else {
                return Default::default();
            };
            read.unwrap_or_else(|cause| {
                self.skipped.push(Skipped { url, cause });
                Default::default()
            })
        })
    }
}

/// What `read` makes of a resource, if it is one that can be read.
type Reading = Option<(Url, Result<(Histogram, u64), Cause>)>;

fn read(fetch: &dyn Fetch, content: &Content) -> Reading {
    let (address, sample): (_, fn(webmine_core::Page) -> _) = match content {
        Content::Sheet(address) => {
            (address, |sheet| Ok((colours_in(&String::from_utf8_lossy(&sheet.bytes)), 0)))
        }
        #[cfg(feature = "image")]
        Content::Picture(address) => {
            (address, |file| picture::sample(&file.bytes).map_err(|error| Cause::Picture(error.to_string())))
        }
        _ => return None,
    };
    let url = Url::parse(address).ok()?;
    let outcome = fetch.get(&url).map_err(Cause::Fetch).and_then(sample);
    Some((url, outcome))
}

impl fmt::Debug for Colours<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Colours").field("read", &self.read.len()).finish_non_exhaustive()
    }
}
