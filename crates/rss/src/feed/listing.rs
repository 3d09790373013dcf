//! A listing page as a feed: which of its links lead to articles?
//!
//! Links at the same tag path are made by one piece of template, so they are judged together: a group
//! is a list of articles if its texts read as headlines.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use webmine_core::{Page, Time, Url, Zone, is_download, site_of};
use webmine_dom::{Document, LinkKind, Node, Tag};
use webmine_text::is_han;

use super::dates::{DateKind, Dates, WrittenDate};
use super::{Entry, Feed, Format};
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
/// How many links on either side are searched for the one of the next item.
const NEIGHBOUR_REACH: usize = 4;
/// Fewer links than this are no list, unless they are headings.
const MIN_LIST_LINKS: usize = 3;
/// The [`width`] from which a text is a headline with no other sign of being one.
const HEADLINE_WIDTH: usize = 8;
/// A link is marked as a heading if it is one, holds one, or has one among this many elements around it.
const HEADING_DEPTH: usize = 2;
/// The signs of an article's address.
const MIN_SERIAL_DIGITS: usize = 4;
const MIN_SLUG_HYPHENS: usize = 3;
/// A longer text is a summary, whose dates are the story's.
const MAX_DATE_CHARS: usize = 40;
const MIN_DATE_DIGITS: usize = 5;
/// How many of an item's texts are tried as its date.
const MAX_DATES: usize = 4;

struct Candidate<'d> {
    node: Node<'d>,
    url: Url,
    title: String,
    /// The page marks the text as a heading or a title.
    is_heading: bool,
    /// A hash of its tag path.
    path: u64,
}

/// A link of a list of articles.
struct Listed<'c, 'd> {
    link: &'c Candidate<'d>,
    dates: Dates<'static>,
}

pub(super) fn read(page: &Page) -> Result<(Feed, Vec<Dates<'static>>), Error> {
    let address = page.url.clone().or_else(|| Url::parse(NOWHERE).ok()).ok_or(Error::NotFeed)?;
    let document = Document::from_page(page)?.with_url(address.clone());
    let candidates = candidates(&document, &address);
    let listed = listed_articles(&candidates, document.base().and_then(site_of));
    if listed.is_empty() {
        return Err(why_no_feed(page, &document));
    }

    let mut feed = Feed::new(Format::Listing);
    feed.title = document.title().unwrap_or_default();
    feed.site = page.url.as_ref().map(Url::to_string);
    feed.language = document.find(Tag::Html).and_then(|html| html.attr("lang")).map(String::from);
    // An article that is linked twice is one entry, with the first title and the first dates.
    let mut entry_dates: Vec<Dates<'_>> = Vec::new();
    let mut positions: HashMap<&Url, usize> = HashMap::default();
    for Listed { link, dates } in listed {
        if let Some(&position) = positions.get(&link.url) {
            if entry_dates[position].is_empty() {
                entry_dates[position] = dates;
            }
            continue;
        }
        let is_saved = link.url.as_str().starts_with(NOWHERE);
        let url = if is_saved { link.node.attr("href") } else { Some(link.url.as_str()) };
        positions.insert(&link.url, feed.entries.len());
        feed.entries.push(Entry {
            title: link.title.clone(),
            url: url.map(String::from),
            ..Entry::default()
        });
        entry_dates.push(dates);
    }
    Ok((feed, entry_dates))
}

fn why_no_feed(page: &Page, document: &Document<'_>) -> Error {
    if page.url.is_some()
        && let Some(feed) = declared_feeds(document).next()
        && let Ok(shown) = Secrets::of(&page.id).hide_in_link(feed.as_str()).parse()
    {
        return Error::FeedElsewhere(shown);
    }
    Error::NotFeed
}

/// The links of the groups that are lists of articles, in the page's order.
fn listed_articles<'c, 'd>(candidates: &'c [Candidate<'d>], site: Option<&str>) -> Vec<Listed<'c, 'd>> {
    let mut groups: HashMap<u64, Vec<_>> = HashMap::default();
    for link in candidates {
        groups.entry(link.path).or_default().push(link);
    }
    let mut listed = Vec::new();
    for group in groups.values() {
        let dated: Vec<_> = (0..group.len()).map(|index| with_dates(group, index)).collect();
        if is_article_list(&dated, site) {
            listed.extend(dated);
        }
    }
    listed.sort_by_key(|listed| listed.link.node.id());
    listed
}

fn with_dates<'c, 'd>(group: &[&'c Candidate<'d>], index: usize) -> Listed<'c, 'd> {
    let link = group[index];
    let before = group[..index].iter().rev().take(NEIGHBOUR_REACH).find(|other| other.url != link.url);
    let after = group[index..].iter().take(NEIGHBOUR_REACH).find(|other| other.url != link.url);
    let neighbours = [before.map(|other| other.node), after.map(|other| other.node)];
    Listed { link, dates: dates_near(link, neighbours) }
}

fn is_article_list(group: &[Listed<'_, '_>], site: Option<&str>) -> bool {
    let most = |holds: &dyn Fn(&Listed<'_, '_>) -> bool| {
        group.iter().filter(|one| holds(one)).count() * 2 > group.len()
    };
    let is_heading = most(&|one| one.link.is_heading);
    // The sections and authors that a list names beside its articles are dated too, but they repeat.
    let is_varied = group.iter().map(|one| &one.link.url).collect::<HashSet<_>>().len() == group.len();
    let is_dated = is_varied && most(&|one| !one.dates.is_empty());
    // Each other sign of a headline lets the text be shorter.
    let min_width = match (is_heading, is_dated) {
        (false, false) => HEADLINE_WIDTH,
        (false, true) => HEADLINE_WIDTH * 3 / 4,
        (true, false) => HEADLINE_WIDTH / 2,
        (true, true) => HEADLINE_WIDTH / 4,
    };
    let has_headlines = most(&|one| width(&one.link.title) >= min_width);
    let is_own_list =
        most(&|one| site_of(&one.link.url) == site) && (group.len() >= MIN_LIST_LINKS || is_heading);
    has_headlines && (is_own_list || most(&|one| is_numbered(&one.link.url)))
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
    let paths = tag_paths(document);
    let mut headings = vec![false; document.node_count()];
    for node in document.nodes().filter(|node| node.is_element()) {
        headings[node.id().index()] = is_marked_as_heading(node);
    }
    let is_heading = |node: Node<'_>| headings[node.id().index()];
    let mut candidates = Vec::new();
    for link in document.links() {
        let node = document.node(link.node);
        if link.kind != LinkKind::Anchor
            || node.tag() != Tag::A
            || link.url == *address
            || !may_be_article(&link.url)
        {
            continue;
        }
        let Some(path) = paths[link.node.index()] else { continue };
        let heading = heading(node, is_heading);
        let title = title(node, heading);
        if !title.is_empty() {
            let is_heading =
                heading.is_some() || is_heading(node) || node.ancestors().take(HEADING_DEPTH).any(is_heading);
            candidates.push(Candidate { node, url: link.url, title, is_heading, path });
        }
    }
    candidates
}

/// A hash of each element's tag path; `None` inside furniture or a link.
fn tag_paths(document: &Document<'_>) -> Vec<Option<u64>> {
    let mut paths = vec![Some(0); document.node_count()];
    // Parents come before their children.
    for node in document.nodes().filter(|node| node.is_element()) {
        let above = match node.parent() {
            Some(parent) if parent.tag() != Tag::A && !is_furniture(node) => paths[parent.id().index()],
            _ => None,
        };
        // Rows differ in class (`odd`, `post-17`), while the boxes that hold them are told apart by it.
        let is_row = matches!(node.tag(), Tag::Li | Tag::Tr | Tag::A);
        let class = node.classes().next().filter(|class| !is_row && !class.contains(char::is_numeric));
        paths[node.id().index()] =
            above.map(|above| FixedState::default().hash_one((above, node.name(), class)));
    }
    paths
}

fn is_marked_as_heading(node: Node<'_>) -> bool {
    node.tag().heading_level().is_some() || node.classes().any(|class| class.contains("title"))
}

fn is_furniture(node: Node<'_>) -> bool {
    let words = node.classes().chain(node.attr("id")).flat_map(|name| name.split(['-', '_']));
    // A wrapper of the whole page often has a class such as `has-nav`.
    let is_small = node.subtree().len() * 2 < node.document().node_count();
    let named = || words.into_iter().any(|word| FURNITURE.iter().any(|mark| word.eq_ignore_ascii_case(mark)));
    matches!(node.tag(), Tag::Nav | Tag::Footer) || (is_small && named())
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
    tail.bytes().filter(u8::is_ascii_digit).count() >= MIN_SERIAL_DIGITS
        || tail.matches('-').count() >= MIN_SLUG_HYPHENS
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
    let is_same = !text.is_empty()
        && width(&full) >= HEADLINE_WIDTH
        && (full.starts_with(shown) || text.contains(&full));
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
    let is_date = |text: &String| {
        text.chars().count() <= MAX_DATE_CHARS
            && text.chars().filter(char::is_ascii_digit).count() >= MIN_DATE_DIGITS
            && !link.title.contains(text)
            && Time::find(text, Zone::UTC).is_some()
    };
    let shown = item.descendants().filter_map(Node::as_text).map(one_line).filter(is_date);
    let texts = stated.into_iter().chain(shown).take(MAX_DATES);
    let mut dates: Dates<'_> =
        texts.map(|text| WrittenDate { kind: DateKind::Published, text: text.into() }).collect();
    // Here the first counts.
    dates.reverse();
    dates
}
