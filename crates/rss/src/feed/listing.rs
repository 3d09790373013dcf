//! A listing page as a feed: which of its links lead to articles?
//!
//! Links at the same tag path are made by one piece of template, so they are judged together: a group
//! is a list of articles if its texts read as headlines.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use webmine_core::{Page, Time, Url, Zone, is_download, site_of};
use webmine_dom::{Document, LinkKind, Node, Tag};
use webmine_text::is_han;

use super::{Dates, Entry, Feed, Format};
use crate::html::one_line;
use crate::{Error, Secrets};

/// Stands in for the address of a saved page, whose links are then given as they are written.
const NOWHERE: &str = "http://listing.invalid/";
/// Words in a class or id that mark a page's furniture.
const FURNITURE: [&str; 14] = [
    "nav",
    "navbar",
    "menu",
    "footer",
    "foot",
    "copyright",
    "breadcrumb",
    "crumb",
    "pagination",
    "pager",
    "friend",
    "tags",
    "tagcloud",
    "comments",
];
/// An item's own markup, in which its date is sought, has at most this many nodes.
const MAX_ITEM_NODES: usize = 150;

struct Candidate<'d> {
    node: Node<'d>,
    url: Url,
    title: String,
    /// The page marks the text as a heading or a title.
    is_heading: bool,
    path: u64,
}

/// The links of one group with their dates, if it is a list of articles.
fn articles<'c, 'd>(
    group: &[&'c Candidate<'d>],
    site: Option<&str>,
) -> Vec<(&'c Candidate<'d>, Dates<'static>)> {
    let dated = |(index, &link): (usize, &&'c Candidate<'d>)| {
        let other = |other: &&&Candidate<'_>| other.url != link.url;
        let neighbours =
            [group[..index].iter().rev().take(4).find(other), group[index..].iter().take(4).find(other)];
        (link, dates_near(link, neighbours.map(|neighbour| neighbour.map(|link| link.node))))
    };
    let links: Vec<_> = group.iter().enumerate().map(dated).collect();
    let most = |holds: &dyn Fn(&Candidate<'_>) -> bool| {
        group.iter().filter(|link| holds(link)).count() * 2 > group.len()
    };
    let is_heading = most(&|link| link.is_heading);
    // The sections and authors that a list names beside its articles are dated too, but they repeat.
    let is_varied = group.iter().map(|link| &link.url).collect::<foldhash::HashSet<_>>().len() == group.len();
    let is_dated = is_varied && links.iter().filter(|(_, dates)| !dates.is_empty()).count() * 2 > links.len();
    let least = match (is_heading, is_dated) {
        (true, true) => 2,
        (true, false) => 4,
        (false, true) => 6,
        (false, false) => 8,
    };
    let is_own_list = most(&|link| site_of(&link.url) == site) && (group.len() >= 3 || is_heading);
    let is_list =
        most(&|link| width(&link.title) >= least) && (is_own_list || most(&|link| is_numbered(&link.url)));
    if is_list { links } else { Vec::new() }
}

pub(super) fn read(page: &Page) -> Result<(Feed, Vec<Dates<'static>>), Error> {
    let address = page.url.clone().or_else(|| Url::parse(NOWHERE).ok()).ok_or(Error::NotFeed)?;
    let document = Document::from_page(page)?.with_url(address.clone());
    let candidates = candidates(&document, &address);
    let mut groups: HashMap<u64, Vec<&Candidate<'_>>> = HashMap::default();
    candidates.iter().for_each(|link| groups.entry(link.path).or_default().push(link));
    let site = document.base().and_then(site_of);
    let mut chosen: Vec<_> = groups.values().flat_map(|group| articles(group, site)).collect();
    chosen.sort_by_key(|(link, _)| link.node.id());

    let mut feed = Feed::new(Format::Listing);
    let mut dates = Vec::new();
    let mut positions = HashMap::default();
    for (link, near) in chosen {
        let position = *positions.entry(&link.url).or_insert(dates.len());
        if position == dates.len() {
            let is_saved = link.url.as_str().starts_with(NOWHERE);
            let url =
                if is_saved { link.node.attr("href").map(String::from) } else { Some(link.url.to_string()) };
            feed.entries.push(Entry { title: link.title.clone(), url, ..Entry::default() });
            dates.push(Dates::new());
        }
        if dates[position].is_empty() {
            dates[position] = near;
        }
    }
    if feed.entries.is_empty() {
        return Err(declared_feeds(&document)
            .next()
            .filter(|_| page.url.is_some())
            .and_then(|feed| Secrets::of(&page.id).hide_in_link(feed.as_str()).parse().ok())
            .map_or(Error::NotFeed, Error::FeedElsewhere));
    }
    feed.title = document.title().unwrap_or_default();
    feed.site = page.url.as_ref().map(Url::to_string);
    feed.language = document.find(Tag::Html).and_then(|html| html.attr("lang")).map(String::from);
    Ok((feed, dates))
}

/// Whether a page's title says that its domain is for sale or has run out.
pub(super) fn is_parked(title: &str) -> bool {
    let title = title.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
    has(&["domain", "域名"])
        && has(&["for sale", "parked", "expired", "出售", "转让", "已过期", "已到期", "停放"])
}

/// The feeds that a page names in `<link rel=alternate>`.
pub(crate) fn declared_feeds<'d>(document: &'d Document<'_>) -> impl Iterator<Item = Url> + 'd {
    let is_feed = |kind: &str| {
        ["rss+xml", "atom+xml", "feed+json"].iter().any(|end| kind.to_ascii_lowercase().contains(end))
    };
    let links = document
        .nodes()
        .filter(move |node| node.tag() == Tag::Link && node.attr("type").is_some_and(is_feed));
    links.filter_map(|link| document.resolve(link.attr("href")?))
}

/// The links with text that are outside the furniture and could lead to an article.
fn candidates<'d>(document: &'d Document<'_>, address: &Url) -> Vec<Candidate<'d>> {
    // Each node's tag path; `None` inside furniture or a link. Parents come before their children.
    let mut paths = vec![Some(0); document.node_count()];
    let mut headings = vec![false; document.node_count()];
    for node in document.nodes().filter(|node| node.is_element()) {
        let above = node
            .parent()
            .filter(|parent| parent.tag() != Tag::A)
            .and_then(|parent| paths[parent.id().index()]);
        // Rows differ in class (`odd`, `post-17`), while the boxes that hold them are told apart by it.
        let class = node.classes().next().filter(|class| {
            !matches!(node.tag(), Tag::Li | Tag::Tr | Tag::A) && !class.contains(char::is_numeric)
        });
        headings[node.id().index()] =
            node.tag().heading_level().is_some() || node.classes().any(|class| class.contains("title"));
        let path = above.filter(|_| !is_furniture(node));
        paths[node.id().index()] =
            path.map(|above| FixedState::default().hash_one((above, node.name(), class)));
    }
    let is_heading = |node: Node<'_>| headings[node.id().index()];
    let links =
        document.links().into_iter().filter(|link| link.kind == LinkKind::Anchor && link.url != *address);
    links
        .filter(|link| may_be_article(&link.url))
        .filter_map(|link| {
            let node = document.node(link.node);
            let path = paths[link.node.index()].filter(|_| node.tag() == Tag::A)?;
            let heading = heading(node, is_heading);
            let is_heading = heading.is_some() || node.ancestors().take(2).chain([node]).any(is_heading);
            Some(Candidate { node, url: link.url, title: title(node, heading), is_heading, path })
                .filter(|link| !link.title.is_empty())
        })
        .collect()
}

fn is_furniture(node: Node<'_>) -> bool {
    let words = node.classes().chain(node.attr("id")).flat_map(|name| name.split(['-', '_']));
    // A wrapper of the whole page often has a class such as `has-nav`.
    let is_small = node.subtree().len() * 2 < node.document().node_count();
    let named = || words.into_iter().any(|word| FURNITURE.iter().any(|mark| word.eq_ignore_ascii_case(mark)));
    matches!(node.tag(), Tag::Nav | Tag::Footer) || is_small && named()
}

fn may_be_article(url: &Url) -> bool {
    let path = url.path().to_ascii_lowercase();
    let is_index = path.split('/').any(|part| matches!(part, "tag" | "tags" | "categories" | "author"));
    let is_home = path == "/" || path.starts_with("/index.");
    !is_download(url) && !is_index && (!is_home || url.query().is_some())
}

/// Whether an address has a serial number, a date or a slug.
fn is_numbered(url: &Url) -> bool {
    let tail = &url[url::Position::BeforePath..];
    tail.bytes().filter(u8::is_ascii_digit).count() >= 4 || tail.matches('-').count() >= 3
}

/// The heading of a card that is one link, or that an empty link is laid over.
fn heading<'d>(link: Node<'d>, is_heading: impl Fn(Node<'d>) -> bool) -> Option<Node<'d>> {
    let covered =
        link.parent().filter(|card| link.first_child().is_none() && card.subtree().len() <= MAX_ITEM_NODES);
    covered.unwrap_or(link).descendants().find(|node| *node != link && is_heading(*node))
}

/// A link's headline: its heading or text, or its `title` where the text is cut off.
fn title(link: Node<'_>, heading: Option<Node<'_>>) -> String {
    let text = heading.unwrap_or(link).text();
    let full = link.attr("title").map(one_line).unwrap_or_default();
    let shown = text.trim_end_matches(['.', '…']);
    let is_same = !text.is_empty() && width(&full) >= 8 && (full.starts_with(shown) || text.contains(&full));
    if is_same { full } else { text }
}

/// A text's length in Han characters, of which a word of letters is worth two.
fn width(text: &str) -> usize {
    let words = text
        .split(|c: char| is_han(c) || c.is_whitespace())
        .filter(|word| word.contains(char::is_alphabetic));
    text.chars().filter(|&c| is_han(c)).count() + 2 * words.count()
}

/// The texts that may date a link: those of the largest element that holds it and no other entry.
fn dates_near(link: &Candidate<'_>, neighbours: [Option<Node<'_>>; 2]) -> Dates<'static> {
    let is_own = |node: &Node<'_>| {
        node.subtree().len() <= MAX_ITEM_NODES
            && !neighbours.iter().flatten().any(|other| node.contains(*other))
    };
    let item = link.node.ancestors().take_while(is_own).last().unwrap_or(link.node);
    let stated = item.descendants().find_map(|node| node.attr("datetime")).map(String::from);
    // A long text is a summary, whose dates are the story's.
    let short = item.descendants().filter_map(Node::as_text).map(one_line);
    let labels = short.filter(|text| {
        text.chars().count() <= 40
            && text.chars().filter(char::is_ascii_digit).count() >= 5
            && !link.title.contains(text)
    });
    stated
        .into_iter()
        .chain(labels.filter(|text| Time::find(text, Zone::UTC).is_some()))
        .zip(0..4)
        .map(|(text, rank)| (rank, text.into()))
        .collect()
}
