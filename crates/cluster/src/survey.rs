//! A site's pages, reduced to what clustering needs.

use foldhash::{HashMap, HashSet};
use webmine_core::Url;

use crate::address;
use crate::colour::{Histogram, colours_in};
use crate::mark::{Kind, Mark, Marks, hash, join};
use crate::profile::{Asset, AssetKind, LinkList, Profile};

/// The pages of a site: a few kilobytes each, whatever their size.
///
/// A menu, a picture or a style sheet that many pages share is resolved and stored once.
#[derive(Debug, Default)]
pub struct Survey {
    pub(crate) pages: Vec<Entry>,
    pub(crate) collections: Vec<Collection>,
    resources: Vec<Resource>,
    page_numbers: HashMap<u64, usize>,
    /// This and the next are keyed both by the references as written and by what they resolve to.
    collection_numbers: HashMap<u64, u32>,
    resource_numbers: HashMap<u64, u32>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub id: String,
    pub url: Url,
    pub title: String,
    pub marks: Marks,
    /// Sorted by link path.
    pub collections: Box<[u32]>,
    resources: Box<[u32]>,
}

/// The paper's link collection: a page's links under one tag path. Only those within the site are listed.
#[derive(Debug)]
pub(crate) struct Collection {
    pub path: u64,
    pub links: Box<[Link]>,
    /// The length of the links' texts.
    pub text_bytes: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    /// The [`address::key`] of where it leads.
    pub target: u64,
    place: Mark,
}

/// Something that gives a page colour.
#[derive(Debug)]
pub(crate) struct Resource {
    pub key: u64,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Picture(#[cfg_attr(not(feature = "image"), expect(dead_code))] Box<str>),
    Sheet(Box<str>),
    Inline(Histogram),
}

impl Resource {
    pub fn new(profile: &Profile, asset: &Asset) -> Option<Self> {
        let text = profile.text(&asset.text);
        let located = |content: fn(Box<str>) -> Content| {
            let url = profile.resolve(text)?;
            Some(Self { key: hash(0, url.as_str()), content: content(url.as_str().into()) })
        };
        match asset.kind {
            AssetKind::Picture => located(Content::Picture),
            AssetKind::Sheet => located(Content::Sheet),
            AssetKind::Inline => Some(Self { key: asset.key, content: Content::Inline(colours_in(text)) }),
        }
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.content, Content::Picture(_))
    }
}

impl Survey {
    /// Adds a page. Pages are numbered from 0 in the order of adding.
    pub fn add(&mut self, profile: Profile) {
        let collections: Vec<_> = profile.lists.iter().map(|list| self.collection(&profile, list)).collect();
        let mut resources = Vec::new();
        for asset in &profile.assets {
            resources.extend(self.resource(&profile, asset).filter(|number| !resources.contains(number)));
        }
        let Profile { id, url, title, marks, .. } = profile;
        self.page_numbers.entry(address::key(&url)).or_insert(self.pages.len());
        self.pages.push(Entry {
            id,
            url,
            title,
            marks,
            collections: collections.into(),
            resources: resources.into(),
        });
    }

    fn collection(&mut self, profile: &Profile, list: &LinkList) -> u32 {
        if let Some(&number) = self.collection_numbers.get(&list.key) {
            return number;
        }
        let mut seen = HashSet::default();
        let links = profile.links(list).map(|(place, url)| Link { target: address::key(&url), place });
        let links: Box<[_]> = links.filter(|link| seen.insert(link.target)).collect();
        // A menu of relative links is spelled differently in each folder.
        let resolved =
            links.iter().fold(!list.path, |key, link| join(join(key, link.target), link.place.into()));
        let number = *self.collection_numbers.entry(resolved).or_insert_with(|| {
            self.collections.push(Collection { path: list.path, links, text_bytes: list.text_bytes });
            self.collections.len() as u32 - 1
        });
        self.collection_numbers.insert(list.key, number);
        number
    }

    fn resource(&mut self, profile: &Profile, asset: &Asset) -> Option<u32> {
        if let Some(&number) = self.resource_numbers.get(&asset.key) {
            return Some(number);
        }
        let resource = Resource::new(profile, asset)?;
        let number = *self.resource_numbers.entry(resource.key).or_insert_with(|| {
            self.resources.push(resource);
            self.resources.len() as u32 - 1
        });
        self.resource_numbers.insert(asset.key, number);
        Some(number)
    }

    /// The number of pages.
    pub fn len(&self) -> usize {
        self.pages.len()
    }

    /// Whether no page was added.
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// The pages' ids, in the order of adding.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.pages.iter().map(|page| page.id.as_str())
    }

    /// The pages' addresses, in the order of adding.
    pub fn urls(&self) -> impl ExactSizeIterator<Item = &Url> {
        self.pages.iter().map(|page| &page.url)
    }

    pub(crate) fn find(&self, key: u64) -> Option<usize> {
        self.page_numbers.get(&key).copied()
    }

    /// The index of the topmost folder, if that was surveyed.
    pub(crate) fn home(&self) -> Option<usize> {
        let top = self.urls().min_by_key(|url| address::folder(url).len())?;
        self.find(address::key(&top.join("./").ok()?))
    }

    /// A page's link-path set, sorted.
    pub(crate) fn paths(&self, page: usize) -> impl Iterator<Item = u64> {
        self.pages[page].collections.iter().map(|&number| self.collections[number as usize].path)
    }

    pub(crate) fn resources(&self, page: usize) -> impl Iterator<Item = &Resource> {
        self.pages[page].resources.iter().map(|&number| &self.resources[number as usize])
    }

    /// For each page, the places from which it is linked.
    pub(crate) fn in_links(&self) -> Vec<Marks> {
        let mut places = vec![Vec::new(); self.len()];
        for link in self.collections.iter().flat_map(|collection| &collection.links) {
            if link.place.kind() == Kind::InLink
                && let Some(page) = self.find(link.target)
                && places[page].len() < 64
                && !places[page].contains(&link.place)
            {
                places[page].push(link.place);
            }
        }
        places.into_iter().map(Marks::new).collect()
    }
}

impl FromIterator<Profile> for Survey {
    fn from_iter<I: IntoIterator<Item = Profile>>(profiles: I) -> Self {
        let mut survey = Self::default();
        profiles.into_iter().for_each(|profile| survey.add(profile));
        survey
    }
}
