//! A wrapper for each of a site's kinds of page.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::Serialize;
use webmine_core::{Fetch, Page, Url};
use webmine_dom::Document;
use webmine_learn::file;

use crate::mark::spread;
use crate::{Error, Scraped, Wrapper};

/// A kind of page. It serialises as a number or a string.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Kind {
    /// A class of the site map.
    Number(usize),
    /// The name that a wrapper's file was given.
    Name(String),
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// Scrapes every kind of page of one site, each with its own [`Wrapper`].
#[derive(Debug, Clone, Default)]
pub struct Scraper {
    wrappers: BTreeMap<Kind, Wrapper>,
    /// The class of each page that the wrappers were proposed for.
    classes: HashMap<Url, usize>,
}

impl Scraper {
    /// Proposes a wrapper for each class, given the pages' addresses and classes. It fetches up to
    /// [`Wrapper::OTHER_PAGES`] of each class, and passes over those that do not come. A class whose pages have
    /// no varying field and no list gets no wrapper.
    pub fn propose(pages: impl IntoIterator<Item = (Url, usize)>, fetch: &dyn Fetch) -> Self {
        let pages: Vec<_> = pages.into_iter().collect();
        let mut members: BTreeMap<usize, Vec<&Url>> = BTreeMap::new();
        for (url, class) in &pages {
            members.entry(*class).or_default().push(url);
        }
        let propose = |(class, urls): (usize, Vec<&Url>)| {
            let samples: Vec<_> =
                spread(&urls, Wrapper::OTHER_PAGES).filter_map(|url| fetch.get(url).ok()).collect();
            Some((Kind::Number(class), Wrapper::propose(&samples).ok()?.wrapper))
        };
        Self {
            wrappers: members.into_iter().filter_map(propose).collect(),
            classes: pages.into_iter().collect(),
        }
    }

    /// Reads a folder of wrappers. Each `.toml` file is a kind of page, named by its stem.
    ///
    /// # Errors
    /// If the folder or one of them cannot be read, or there is none.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let unreadable = |error| file::Error::Io(error).at(folder);
        let mut scraper = Self::default();
        for entry in std::fs::read_dir(folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) && !stem.starts_with('.')
            {
                let number = stem.parse().ok().filter(|number: &usize| number.to_string() == stem);
                scraper.wrappers.insert(
                    number.map_or_else(|| Kind::Name(stem.to_string()), Kind::Number),
                    Wrapper::load(&path)?,
                );
            }
        }
        if scraper.wrappers.is_empty() {
            return Err(Error::Wrapper {
                path: Some(folder.into()),
                cause: "the folder has no .toml file".into(),
            });
        }
        Ok(scraper)
    }

    /// Writes each wrapper as `<kind>.toml`. People edit wrappers, so a file that is there already is kept:
    /// those are returned.
    ///
    /// # Errors
    /// If the folder or a file cannot be written.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|error| file::Error::Io(error).at(folder))?;
        let mut kept = Vec::new();
        for (kind, wrapper) in &self.wrappers {
            let path = folder.join(format!("{kind}.toml"));
            if path.exists() {
                kept.push(path);
            } else {
                wrapper.save(path)?;
            }
        }
        Ok(kept)
    }

    /// Gives every wrapper [this zone](Wrapper::zone).
    #[must_use]
    pub fn zone(self, zone: Option<webmine_core::Zone>) -> Self {
        Self {
            wrappers: self.wrappers.into_iter().map(|(kind, wrapper)| (kind, wrapper.zone(zone))).collect(),
            ..self
        }
    }

    /// Each kind that has a wrapper.
    pub fn wrappers(&self) -> impl Iterator<Item = (&Kind, &Wrapper)> {
        self.wrappers.iter()
    }

    /// Scrapes a page with its class's wrapper if it is among those that [`propose`](Self::propose) was given,
    /// and otherwise with the wrapper that fits it best. `None` if there is no such wrapper.
    ///
    /// # Errors
    /// If the page is beyond the parser's limits.
    pub fn scrape(&self, page: &Page) -> Result<Option<(&Kind, Scraped)>, webmine_dom::Error> {
        let document = Document::from_page(page)?;
        if let Some(&class) = page.url.as_ref().and_then(|url| self.classes.get(url)) {
            let own = self.wrappers.get_key_value(&Kind::Number(class));
            return Ok(own.map(|(kind, wrapper)| (kind, wrapper.scrape_document(&document))));
        }
        let all =
            self.wrappers.iter().rev().map(|(kind, wrapper)| (kind, wrapper.scrape_document(&document)));
        Ok(all.filter(|(_, scraped)| scraped.fits).max_by_key(|(_, scraped)| scraped.support))
    }
}
