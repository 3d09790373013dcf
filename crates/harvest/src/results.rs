//! Telling results from navigation.
//!
//! Links are grouped by their place in the page's template. The results are in the place whose links keep
//! changing from page to page and speak of the query.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use webmine_core::{Url, is_web};
use webmine_dom::{Document, Node, Selector, Tag};

use crate::listing::Item;
use crate::paging::is_pager;
use crate::query::{Query, has_digit};
use crate::{Record, empty};

/// Classes that differ between the items of one list.
const STATES: &[&str] = &["odd", "even", "alt", "first", "last", "active", "current", "visited"];
const SIDE_WORDS: &[&str] =
    &["sidebar", "related", "recommend", "popular", "footer", "menu", "nav", "navbar", "breadcrumb", "hot"];
/// A result's item is at most this many elements around its link, and has fewer nodes than this.
const MAX_ITEM_DEPTH: usize = 3;
const MAX_ITEM_NODES: usize = 200;
/// A new link is evidence for its place by the length of its text, up to this many bytes.
const MAX_LABEL_BYTES: usize = 40;
/// That is multiplied by each of these that applies.
const MENTIONS_QUERY: f64 = 10.0;
const IN_RESULTS_BOX: f64 = 2.0;
const ASIDE_OR_NAVIGATION: f64 = 0.05;

/// Where an element is in the template, and what that suggests.
#[derive(Clone, Copy, Default)]
struct Place {
    path: u64,
    aside: bool,
    says_results: bool,
}

impl Place {
    fn enter(self, node: Node<'_>) -> Self {
        let tag = node.tag();
        let varies = matches!(tag, Tag::Html | Tag::Body | Tag::Li | Tag::Tr | Tag::Article);
        let mut names =
            node.classes().chain(node.attr("id")).filter(|_| !matches!(tag, Tag::Html | Tag::Body));
        let all_names = names.clone().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let name = names.find(|name| !varies && !has_digit(name) && !STATES.contains(name));
        let is_side = matches!(tag, Tag::Nav | Tag::Aside | Tag::Footer)
            || all_names.split([' ', '-', '_']).any(|word| SIDE_WORDS.contains(&word));
        let says_results = all_names.contains("result");
        Self {
            path: FixedState::default().hash_one((self.path, tag, name)),
            aside: is_side || (self.aside && !says_results && tag != Tag::Main),
            says_results: self.says_results || says_results,
        }
    }
}

pub(crate) fn target(link: Node<'_>) -> Option<Url> {
    let href = link.attr("href").filter(|href| link.tag() == Tag::A && !href.starts_with('#'))?;
    link.document().resolve(href).filter(is_web)
}

struct Link<'d> {
    place: Place,
    node: Node<'d>,
    url: Url,
}

impl Link<'_> {
    /// A hash of its place and its address.
    fn mark(&self) -> u64 {
        FixedState::default().hash_one((self.place.path, self.url.as_str()))
    }
}

fn links<'d>(page: &'d Document<'d>) -> Vec<Link<'d>> {
    let mut places = vec![Place::default(); page.node_count()];
    let mut links = Vec::new();
    for node in page.nodes().filter(|node| node.is_element()) {
        let place = node.parent().map_or(Place::default(), |parent| places[parent.id().index()]).enter(node);
        places[node.id().index()] = place;
        if let Some(url) = target(node) {
            links.push(Link { place, node, url });
        }
    }
    links
}

/// The links that may be results, grouped by their place. Groups and links are in the page's order.
fn groups<'d>(page: &'d Document<'d>, query: &Query) -> Vec<Vec<Link<'d>>> {
    let mut by_path: HashMap<u64, Vec<Link<'_>>> = HashMap::default();
    for link in links(page) {
        if page
            .url()
            .is_some_and(|url| query.is_search_link(&link.url, url) || query.is_export_link(&link.url))
        {
            continue;
        }
        let group = by_path.entry(link.place.path).or_default();
        if group.last().is_none_or(|last| last.url != link.url) {
            group.push(link);
        }
    }
    let mut groups: Vec<_> = by_path.into_values().collect();
    groups.sort_by_key(|group| group[0].node.id().index());
    groups
}

/// Whether the item around one of a group's links speaks of the query. The item is the largest part that holds
/// neither the link before nor the link after.
fn item_mentions(group: &[Link<'_>], index: usize, query: &Query) -> bool {
    let neighbours = [group[..index].last(), group.get(index + 1)];
    let is_item = |node: &Node<'_>| {
        node.subtree().len() < MAX_ITEM_NODES
            && !matches!(node.tag(), Tag::Body | Tag::Main | Tag::Form)
            && !neighbours.iter().flatten().any(|other| node.contains(other.node))
    };
    let link = group[index].node;
    let item = link.ancestors().take(MAX_ITEM_DEPTH).take_while(is_item).last().unwrap_or(link);
    item.text().to_lowercase().contains(query.word())
}

/// What has been learned of a site's result pages.
#[derive(Default)]
pub(crate) struct Layout {
    /// The [marks](Link::mark) of the links met so far.
    met: HashSet<u64>,
    /// Those of the page that had the form.
    navigation: HashSet<u64>,
    /// How much speaks for each place being that of the results.
    evidence: HashMap<u64, f64>,
    /// The place of the results.
    leader: Option<u64>,
}

impl Layout {
    pub fn new(home: &Document) -> Self {
        Self { navigation: links(home).iter().map(Link::mark).collect(), ..Self::default() }
    }

    /// The results on a page, in order.
    pub fn results(&mut self, page: &Document, query: &Query) -> Vec<Url> {
        let groups = groups(page, query);
        let says_nothing = empty::says_nothing(&empty::text_of(page));
        for group in &groups {
            let gain: f64 = (0..group.len()).map(|index| self.weigh(group, index, query, says_nothing)).sum();
            let path = group[0].place.path;
            let to_beat = self.leader.map_or(0.0, |leader| self.evidence[&leader]);
            let evidence = self.evidence.entry(path).or_default();
            *evidence += gain;
            if *evidence > to_beat {
                self.leader = Some(path);
            }
        }
        let results = groups.into_iter().find(|group| Some(group[0].place.path) == self.leader);
        results.unwrap_or_default().into_iter().map(|link| link.url).collect()
    }

    /// The evidence that one of a group's links gives for its place. A link gives it only once.
    fn weigh(&mut self, group: &[Link<'_>], index: usize, query: &Query, says_nothing: bool) -> f64 {
        let link = &group[index];
        let label = link.node.text();
        if !self.met.insert(link.mark()) || is_pager(&label) {
            return 0.0;
        }
        // The page with the form may list the latest documents just as results are listed.
        let is_navigation = self.navigation.contains(&link.mark()) && !link.place.says_results;
        let is_outlying = link.place.aside || is_navigation;
        let mut weight = (label.len().min(MAX_LABEL_BYTES) + 1) as f64;
        if item_mentions(group, index, query) {
            weight *= MENTIONS_QUERY;
        } else if says_nothing || is_outlying {
            return 0.0;
        }
        if link.place.says_results {
            weight *= IN_RESULTS_BOX;
        }
        if is_outlying {
            weight *= ASIDE_OR_NAVIGATION;
        }
        weight
    }
}

/// The links that a selector picks, or the first link in each element that it picks. An element without one
/// is a document itself.
pub(crate) fn select(page: &Document, selector: &Selector, url: &Url) -> Vec<Item> {
    let item = |node: Node| match target(node).or_else(|| node.descendants().find_map(target)) {
        Some(link) => Some(Item::Link(link)),
        None => {
            let record = Record::of_fields(vec![("text".into(), node.text())], url);
            (!record.text.is_empty()).then(|| Item::Inline(Box::new(record.article.into()), None))
        }
    };
    page.select(selector).filter_map(item).collect()
}
