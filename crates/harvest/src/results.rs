//! Telling results from navigation.
//!
//! Links are grouped by their place in the page's template. The results are in the place whose links keep
//! changing from page to page and speak of the query.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use webmine_core::{Encoding, Request, Url, is_download};
use webmine_crawl::clean;
use webmine_dom::{Document, Node, Selector, Tag};

use crate::Record;
use crate::listing::Item;
use crate::paging::is_pager;

/// Classes that differ between the items of one list.
const STATES: &[&str] = &["odd", "even", "alt", "first", "last", "active", "current", "visited"];
const SIDE_WORDS: &[&str] =
    &["sidebar", "related", "recommend", "popular", "footer", "menu", "nav", "navbar", "breadcrumb", "hot"];
const NOTHING: &[&str] = &[
    "no results",
    "no matches",
    "no documents",
    "nothing found",
    "not match any",
    " 0 results",
    " 0 rows",
    " 0 records",
    "nothing was found",
    "没有找到",
    "未找到",
    "找不到",
    "沒有找到",
    "没有相关",
    "暂无结果",
    "无结果",
];
/// Parameters that tell a document which words to mark, and those that do so when they hold the query.
const HIGHLIGHTS: [&str; 2] = ["highlight", "s[]"];
const ECHOES: [&str; 7] = ["q", "query", "keyword", "keywords", "kw", "hl", "search"];
/// Parameters that name a document even when they hold the query.
const NAMES: [&str; 5] = ["id", "title", "name", "page", "slug"];
/// An engine that stems finds the words that start like this much of the query.
const STEM_CHARS: usize = 5;

/// A query, and how it reads when taken back out of an address.
pub(crate) struct Asked {
    word: String,
    in_url: String,
}

impl Asked {
    pub fn new(word: &str, encoding: Option<&'static Encoding>) -> Self {
        let bytes = encoding.map_or(word.as_bytes().into(), |encoding| encoding.encode(word).0);
        Self { word: word.to_lowercase(), in_url: String::from_utf8_lossy(&bytes).into() }
    }

    fn is(&self, value: &str) -> bool {
        value == self.in_url || value.to_lowercase() == self.word
    }

    /// Whether a text has the query, or another form of it.
    pub fn is_in(&self, text: &str) -> bool {
        text.to_lowercase().contains(&self.word.chars().take(STEM_CHARS).collect::<String>())
    }

    /// Whether a request states the query, and so does not depend on a session.
    pub fn is_stated_by(&self, request: &Request) -> bool {
        let data = request.body.as_ref().map_or(&[][..], |body| &body.bytes);
        let mut pairs = request.url.query_pairs().chain(url::form_urlencoded::parse(data));
        pairs.any(|(name, value)| {
            self.is(&value) || self.word.contains(&format!("{name}={value}").to_lowercase())
        }) || request.url.path().split('/').any(|part| self.is(part))
    }
}

/// What names a document: its address, without what a result link adds about the search or the visit.
pub(crate) fn identity(url: &Url, asked: &Asked) -> String {
    let mut key = clean(url);
    let pairs: Vec<_> = key.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty()).collect();
    let is_noise = |pair: &str| {
        url::form_urlencoded::parse(pair.as_bytes()).any(|(name, value)| {
            // In `?word=ferry` the word is the document's name; beside an id it is an echo.
            let is_beside_id = key.as_str().replace(pair, "").rsplit('/').next().is_some_and(has_id);
            let is_echo = ECHOES.contains(&&*name) || is_beside_id && !NAMES.contains(&&*name);
            HIGHLIGHTS.contains(&&*name) || is_echo && asked.is(&value)
        })
    };
    let kept = pairs.into_iter().filter(|pair| !is_noise(pair)).collect::<Vec<_>>().join("&");
    key.set_query(Some(&*kept).filter(|kept| !kept.is_empty()));
    key.into()
}

fn has_id(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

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
        let said = names.clone().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let name = names.find(|name| !varies && !has_id(name) && !STATES.contains(name));
        let side = matches!(tag, Tag::Nav | Tag::Aside)
            || tag == Tag::Footer
            || said.split([' ', '-', '_']).any(|word| SIDE_WORDS.contains(&word));
        let says_results = said.contains("result");
        Self {
            path: FixedState::default().hash_one((self.path, tag, name)),
            aside: side || self.aside && !says_results && tag != Tag::Main,
            says_results: self.says_results || says_results,
        }
    }
}

pub(crate) fn target(link: Node<'_>) -> Option<Url> {
    let href = link.attr("href").filter(|href| link.tag() == Tag::A && !href.starts_with('#'))?;
    link.document().resolve(href).filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn links<'d>(page: &'d Document<'d>) -> Vec<(Place, Node<'d>, Url)> {
    let (mut places, mut links) = (vec![Place::default(); page.node_count()], Vec::new());
    for node in page.nodes().filter(|node| node.is_element()) {
        let place = node.parent().map_or(Place::default(), |parent| places[parent.id().index()]).enter(node);
        places[node.id().index()] = place;
        links.extend(target(node).map(|url| (place, node, url)));
    }
    links
}

/// Whether a link runs a search too: another page or order of this one, or a suggested one.
fn is_search(link: &Url, page: &Url, asked: &Asked) -> bool {
    let has = |url: &Url, name: &str| url.query_pairs().any(|pair| pair.0 == name);
    let same_fields = link.query_pairs().all(|(name, _)| has(page, &name));
    let field = page.query_pairs().filter(|pair| asked.is(&pair.1)).last().map(|pair| pair.0);
    // Where one script serves every page, `do=search` says which are searches.
    let says_so =
        link.query_pairs().any(|pair| pair.1 == "search" && page.query_pairs().any(|own| own == pair));
    let asks = |other: bool| {
        link.query_pairs().any(|(name, value)| Some(name) == field && asked.is(&value) != other)
    };
    link.host() == page.host()
        && link.path() == page.path()
        && (says_so || asks(true) || same_fields && asks(false) || link == page)
}

/// Whether a link offers these results as a file.
fn is_export(link: &Url, asked: &Asked) -> bool {
    is_download(link)
        && !link.path().ends_with(".pdf")
        && link.query_pairs().any(|(_, value)| asked.is(&value))
}

/// Whether a page's text, in lower case, says that nothing was found.
pub(crate) fn says_nothing(text: &str) -> bool {
    NOTHING.iter().any(|phrase| text.contains(phrase))
}

/// Whether the item around a link speaks of the query. The item is the largest part that has no link
/// to another of the group's documents.
fn mentions(link: Node<'_>, others: [Option<Node<'_>>; 2], asked: &Asked) -> bool {
    let is_item = |node: &Node<'_>| {
        node.subtree().len() < 200
            && !matches!(node.tag(), Tag::Body | Tag::Main | Tag::Form)
            && !others.iter().flatten().any(|&other| node.contains(other))
    };
    link.ancestors()
        .take(3)
        .take_while(is_item)
        .last()
        .unwrap_or(link)
        .text()
        .to_lowercase()
        .contains(&asked.word)
}

/// What has been learned of a site's result pages.
#[derive(Default)]
pub(crate) struct Layout {
    /// The links met so far, each with its place, hashed.
    met: HashSet<u64>,
    /// The links of the page that had the form, likewise.
    navigation: HashSet<u64>,
    evidence: HashMap<u64, f64>,
    /// The place of the results.
    leader: Option<u64>,
}

impl Layout {
    pub fn new(home: &Document) -> Self {
        let marks = links(home).into_iter().map(|(place, _, url)| mark(place, &url));
        Self { navigation: marks.collect(), ..Self::default() }
    }

    /// The results on a page, in order.
    pub fn results(&mut self, page: &Document, asked: &Asked) -> Vec<Url> {
        let mut groups = HashMap::<u64, Vec<_>>::default();
        for link in links(page).into_iter().filter(|link| {
            !page.url().is_some_and(|url| is_search(&link.2, url, asked) || is_export(&link.2, asked))
        }) {
            groups.entry(link.0.path).or_default().push(link);
        }
        let says_nothing =
            says_nothing(&page.body().map(|body| body.text().to_lowercase()).unwrap_or_default());
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|group| group.1[0].1.id().index());
        for (path, group) in &mut groups {
            group.dedup_by(|a, b| a.2 == b.2);
            let mut gain = 0.0;
            for (at, (place, node, url)) in group.iter().enumerate() {
                let others = [at.wrapping_sub(1), at + 1].map(|at| group.get(at).map(|link| link.1));
                let (label, on_topic) = (node.text(), mentions(*node, others, asked));
                // The page with the form may list the latest documents just as results are listed.
                let is_navigation = self.navigation.contains(&mark(*place, url)) && !place.says_results;
                let is_filler = !on_topic && (says_nothing || place.aside || is_navigation);
                if self.met.insert(mark(*place, url)) && !is_filler && !is_pager(&label) {
                    let factor = |applies, factor| if applies { factor } else { 1.0 };
                    gain += (label.len().min(40) as f64 + 1.0)
                        * factor(on_topic, 10.0)
                        * factor(place.says_results, 2.0)
                        * factor(place.aside || is_navigation, 0.05);
                }
            }
            let to_beat = self.leader.map_or(0.0, |leader| self.evidence[&leader]);
            let evidence = self.evidence.entry(*path).or_default();
            *evidence += gain;
            if *evidence > to_beat {
                self.leader = Some(*path);
            }
        }
        let results = groups.into_iter().filter(|group| Some(group.0) == self.leader);
        results.flat_map(|group| group.1).map(|link| link.2).collect()
    }
}

fn mark(place: Place, url: &Url) -> u64 {
    FixedState::default().hash_one((place.path, url.as_str()))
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

/// Whether a page without results asks the visitor to sign in or prove to be human.
pub(crate) fn is_challenge(page: &Document, asked: &Asked) -> bool {
    const SIGNS: &[&str] = &[
        "captcha",
        "unusual traffic",
        "too many requests",
        "are you a robot",
        "you are human",
        "验证码",
        "人机验证",
        "过于频繁",
        "太频繁",
        "访问频繁",
    ];
    let text = page.body().map(|body| body.text().to_lowercase()).unwrap_or_default();
    let wants_password =
        page.nodes().any(|node| node.attr("type").is_some_and(|t| t.eq_ignore_ascii_case("password")));
    let signs = SIGNS.iter().any(|sign| text.contains(sign) && !asked.word.contains(sign));
    // An ordinary empty page may have a login box too, but it says so or offers another search.
    (signs || wants_password) && !says_nothing(&text) && crate::Form::find(page).is_none()
}
