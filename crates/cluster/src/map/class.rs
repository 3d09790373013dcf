//! What a site map says of one kind of page.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::Display;
use webmine_core::Url;

use crate::colour::Swatch;

/// One kind of page. It is displayed as a line such as `item /tea/{n}.html, 40 pages: Longjing`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Class {
    /// How many of the surveyed pages are of this kind.
    pub size: usize,
    /// Up to eight of them.
    pub samples: Vec<Sample>,
    /// The most usual form of their URLs: `{n}` is a number and `*` anything.
    pub url_pattern: String,
    /// The main colours of the samples' pictures and style sheets, largest share first.
    pub palette: Vec<Swatch>,
    /// For each class that this one links to, how many of this one's pages do.
    pub links: BTreeMap<usize, usize>,
    /// What its pages are for.
    pub role: Role,
    /// A typical title, without the site's name.
    pub title: String,
    /// For each class that this home page or list leads to, how many of that one's pages it lists.
    pub lists: BTreeMap<usize, usize>,
}

/// What a kind of page is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// It is the home page, with any further pages of the list on it.
    Home,
    /// It lists pages of another kind.
    List,
    /// It is what lists lead to: an article, a product.
    Item,
    /// None of these, or not known.
    Page,
}

/// A page that stands for its class.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// Its id.
    pub id: String,
    /// Its address.
    pub url: Url,
    /// The start of its title, without the site's name.
    pub title: String,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}, {} page{}",
            self.role,
            self.url_pattern,
            self.size,
            if self.size == 1 { "" } else { "s" }
        )?;
        if self.title.is_empty() { Ok(()) } else { write!(f, ": {}", self.title) }
    }
}

/// A class in version 1 of the format.
#[derive(Deserialize)]
pub(super) struct ClassV1 {
    size: usize,
    samples: Vec<Sample>,
    url_pattern: String,
    palette: Vec<Swatch>,
    links: BTreeMap<usize, usize>,
}

impl From<ClassV1> for Class {
    fn from(ClassV1 { size, samples, url_pattern, palette, links }: ClassV1) -> Self {
        let title = samples.first().map(|sample| sample.title.clone()).unwrap_or_default();
        Self { size, samples, url_pattern, palette, links, role: Role::Page, title, lists: BTreeMap::new() }
    }
}
