//! One pass over a page, keeping what tells its kind.

use std::ops::Range;

use foldhash::HashMap;
use webmine_core::{Page, Url};
use webmine_crawl::same_host;
use webmine_dom::{Document, Node, Tag};

use crate::address;
use crate::mark::{Collector, Kind, Mark, Marks, hash, hash_shape, join};

/// Longer texts are content; shorter ones may be a template's labels.
const LABEL_BYTES: usize = 40;
const MAX_LABELS: usize = 384;
const IDS_IN_A_ROW: usize = 4;
const MAX_ASSETS: usize = 48;
const TITLE_CHARS: usize = 200;

/// What a page shows of its kind: markup, labels, links, pictures and styles.
///
/// Making profiles is nearly all the work of clustering, and each is independent: make them on many threads
/// and add them to a [`Survey`](crate::Survey) in a fixed order.
#[derive(Debug, Clone)]
pub struct Profile {
    pub(crate) id: String,
    pub(crate) url: Url,
    pub(crate) title: String,
    pub(crate) marks: Marks,
    /// Sorted by link path.
    pub(crate) lists: Vec<LinkList>,
    pub(crate) assets: Vec<Asset>,
    base: Url,
    links: Vec<RawLink>,
    /// The references and inline styles, end to end. Most are never resolved, as an earlier page had them.
    strings: String,
}

/// The links under one tag path.
#[derive(Debug, Clone)]
pub(crate) struct LinkList {
    pub path: u64,
    /// Equal for lists that resolve alike.
    pub key: u64,
    /// Rises in document order.
    pub position: usize,
    /// The length of the links' texts.
    pub text_bytes: usize,
    links: Range<usize>,
}

#[derive(Debug, Clone)]
struct RawLink {
    path: u64,
    key: u64,
    place: Mark,
    text: Range<usize>,
    label_bytes: usize,
}

/// A reference to a picture or a style sheet, or a sheet's own text.
#[derive(Debug, Clone)]
pub(crate) struct Asset {
    pub kind: AssetKind,
    /// Equal for assets that resolve alike.
    pub key: u64,
    pub text: Range<usize>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum AssetKind {
    Picture,
    Sheet,
    Inline,
}

impl Profile {
    /// Parses and reads a page. One with no URL is taken to lie at its id, as a path.
    ///
    /// # Errors
    /// If the page is past one of the default [`Limits`](webmine_dom::Limits).
    pub fn new(page: &Page) -> Result<Self, webmine_dom::Error> {
        Ok(Self::from_document(&page.id, &Document::from_page(page)?))
    }

    /// Reads a page that is parsed already.
    pub fn from_document(id: &str, document: &Document) -> Self {
        let url = document.url().cloned().unwrap_or_else(|| {
            let mut url = Url::parse("http://site.invalid/").expect("this is a URL");
            url.set_path(id);
            url
        });
        let base = document.base().unwrap_or(&url).clone();
        let site = hash(0, base.authority());
        let mut reader = Reader {
            scopes: [site, hash(site, address::folder(&base)), hash(0, base.as_str())],
            ..Reader::default()
        };
        address::marks(&url).for_each(|mark| reader.marks.add(mark));
        reader.read(document);
        let Reader { marks, mut links, assets, strings, title, .. } = reader;

        links.sort_by_key(|link| link.path);
        let mut end = 0;
        let lists = links.chunk_by(|a, b| a.path == b.path).map(|list| {
            let (first, start) = (&list[0], end);
            end += list.len();
            let key = list.iter().fold(first.path, |key, link| join(key, link.key));
            let text_bytes = list.iter().map(|link| link.label_bytes).sum();
            LinkList { path: first.path, key, position: first.text.start, text_bytes, links: start..end }
        });
        let (lists, marks) = (lists.collect(), marks.finish());
        Self {
            id: id.into(),
            url,
            title: title.unwrap_or_default(),
            marks,
            lists,
            assets,
            base,
            links,
            strings,
        }
    }

    /// The page's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The page's address.
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub(crate) fn text(&self, range: &Range<usize>) -> &str {
        &self.strings[range.clone()]
    }

    pub(crate) fn resolve(&self, reference: &str) -> Option<Url> {
        self.base.join(reference).ok().filter(|url| !url.cannot_be_a_base())
    }

    /// A list's links to pages on this page's host, each with its place in the template.
    pub(crate) fn links(&self, list: &LinkList) -> impl Iterator<Item = (Mark, Url)> {
        let links = self.links[list.links.clone()].iter().filter(|link| !link.text.is_empty());
        let resolved = links.filter_map(|link| Some((link.place, self.resolve(self.text(&link.text))?)));
        resolved.filter(|(_, url)| same_host(url, &self.url))
    }
}

/// What an open element hands down to its children.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// The index of the first node after it.
    end: usize,
    /// The tags from the root down: the paper's link path.
    path: u64,
    /// The nearest named element and the tags since, which a change of wrapper leaves alone.
    context: u64,
    in_link: bool,
    in_prose: bool,
    /// Code, drawings and pagers, whose insides say nothing of the page's kind.
    muted: bool,
}

#[derive(Default)]
struct Reader {
    /// Hashes of what references resolve against: the host, the folder and the whole URL.
    scopes: [u64; 3],
    marks: Collector,
    labels: usize,
    /// How many elements with an id each context has had.
    ids: HashMap<u64, usize>,
    links: Vec<RawLink>,
    assets: Vec<Asset>,
    /// The `style` and `bgcolor` attributes that paint backgrounds, as declarations.
    paint: String,
    strings: String,
    title: Option<String>,
}

impl Reader {
    fn read(&mut self, document: &Document) {
        let mut open = Vec::new();
        let mut frame = Frame { end: usize::MAX, ..Frame::default() };
        let mut nodes = document.nodes();
        while let Some(node) = nodes.next() {
            while frame.end <= node.id().index()
                && let Some(outer) = open.pop()
            {
                frame = outer;
            }
            if frame.muted
                && node.tag() == Tag::Span
                && node.subtree().len() <= 2
                && node.first_child().is_none_or(Node::is_text)
            {
                // Highlighted code is thousands of these.
                nodes.skip_subtree(node);
            } else if node.is_element() {
                if self.metadata(node) {
                    nodes.skip_subtree(node);
                } else {
                    open.push(frame);
                    frame = self.element(node, frame);
                }
            } else if node.is_blank() {
                continue;
            } else if frame.in_link {
                if let Some(link) = self.links.last_mut() {
                    link.label_bytes += node.as_text().unwrap_or_default().trim_ascii().len();
                }
            } else if !frame.muted && self.labels < MAX_LABELS {
                let text = node.as_text().unwrap_or_default().trim_ascii();
                if (1..=LABEL_BYTES).contains(&text.len()) {
                    self.labels += 1;
                    self.mark(Kind::Text, hash_shape(frame.context, text));
                }
            }
        }
        let paint = std::mem::take(&mut self.paint);
        self.asset(AssetKind::Inline, &paint);
    }

    fn mark(&mut self, kind: Kind, hash: u64) {
        self.marks.add(Mark::new(kind, hash));
    }

    /// Reads an element that describes the page rather than shows it, and says whether this was one.
    fn metadata(&mut self, node: Node) -> bool {
        let attr = |name| node.attr(name).unwrap_or_default();
        // A file's name alone, as the folders before it differ with the page's depth.
        let file = |name| attr(name).rsplit('/').next().unwrap_or_default();
        match node.tag() {
            Tag::Meta => {
                let name = node.attr("name").unwrap_or_else(|| attr("property"));
                self.mark(
                    Kind::Head,
                    hash(hash(1, name), if name == "og:type" { attr("content") } else { "" }),
                );
            }
            Tag::Link if attr("rel").eq_ignore_ascii_case("stylesheet") => {
                self.mark(Kind::Head, hash(2, file("href").split('?').next().unwrap_or_default()));
                self.asset(AssetKind::Sheet, attr("href"));
            }
            Tag::Link => self.mark(Kind::Head, hash(3, attr("rel"))),
            Tag::Script => self.mark(Kind::Title, hash(4, file("src"))),
            Tag::Style => self.asset(AssetKind::Inline, node.raw_text()),
            Tag::Title if self.title.is_none() => self.read_title(&node.text()),
            tag => return tag.is_opaque() && !matches!(tag, Tag::Svg | Tag::Iframe),
        }
        true
    }

    fn read_title(&mut self, title: &str) {
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        for (i, word) in words.take(32).enumerate() {
            self.mark(Kind::Title, hash_shape(5, word));
            if i == 0 {
                self.mark(Kind::Title, hash_shape(6, word));
            }
        }
        if let Some((label, _)) =
            title.split_once([':', '：']).filter(|(label, _)| label.chars().count() <= 20)
        {
            self.mark(Kind::Head, hash_shape(7, label));
        }
        self.title = Some(title.chars().take(TITLE_CHARS).collect());
    }

    fn element(&mut self, node: Node, outer: Frame) -> Frame {
        let (tag, name) = (node.tag(), hash(0, node.name()));
        let (mut class, mut id, mut href, mut src) = ("", "", None, None);
        for attr in node.lazy_attrs() {
            match attr.name() {
                b"class" => class = attr.value(),
                b"id" => id = attr.value(),
                b"href" => href = Some(attr.value()),
                b"src" => src = src.or(Some(attr.value())),
                b"data-src" | b"data-original" => src = Some(attr.value()),
                b"bgcolor" if !outer.in_prose => self.paint.extend(["background:", attr.value(), ";"]),
                b"style" if !outer.in_prose && attr.value().contains("background") => {
                    self.paint.extend([attr.value(), ";"]);
                }
                _ => {}
            }
        }
        let is_root = matches!(tag, Tag::Html | Tag::Body);
        let mut frame = Frame { end: node.subtree().end, path: join(outer.path, name), ..outer };
        frame.muted = frame.muted || is_small(node) && (names_pager(class) || names_pager(id));
        frame.context = join(outer.context, name);
        if !frame.muted {
            let kind = if outer.in_prose { Kind::Prose } else { Kind::Layout };
            self.mark(kind, frame.context);
            let kind = if tag == Tag::Body { Kind::Root } else { kind };
            if !id.is_empty() && (tag == Tag::Div || !self.is_anchor(frame.context)) {
                let named = hash_shape(!name, id);
                self.mark(kind, named);
                if matches!(tag, Tag::Div | Tag::Ul | Tag::Nav | Tag::Section | Tag::Table) {
                    frame.context = named;
                }
            }
            for (i, class) in class.split_ascii_whitespace().enumerate() {
                let named = hash_shape(name, class);
                self.mark(kind, named);
                if i == 0 && !is_root {
                    frame.context = named;
                }
            }
        }
        match (tag, href, src) {
            (Tag::A | Tag::Area, Some(reference), _) | (Tag::Frame | Tag::Iframe, _, Some(reference)) => {
                frame.in_link = true;
                self.link(node, reference, frame);
            }
            (Tag::Img, _, Some(reference)) if !reference.starts_with("data:") => {
                self.asset(AssetKind::Picture, reference);
            }
            _ => {}
        }
        frame.in_prose |= matches!(tag, Tag::P | Tag::Blockquote | Tag::Figure);
        frame.muted |= matches!(tag, Tag::Svg | Tag::Math | Tag::Pre | Tag::Code | Tag::Select | Tag::Iframe);
        frame
    }

    /// Counts an id. A long row of them names a page's headings or entries, and not its template.
    fn is_anchor(&mut self, context: u64) -> bool {
        let ids = self.ids.entry(context).or_default();
        *ids += 1;
        *ids > IDS_IN_A_ROW
    }

    fn link(&mut self, node: Node, reference: &str, frame: Frame) {
        let reference = reference.trim_ascii();
        let reference =
            &reference[..reference.bytes().position(|byte| byte == b'#').unwrap_or(reference.len())];
        // Only the document knows the encoding that a query is sent in.
        let resolved = (!reference.is_ascii()).then(|| node.document().resolve(reference)).flatten();
        let reference = resolved.as_ref().map_or(reference, Url::as_str);
        let place = Mark::new(if frame.muted { Kind::Prose } else { Kind::InLink }, frame.context);
        let key = join(self.key(reference), frame.context);
        let text = self.keep(reference);
        // A link that lies over a card has no text but its label.
        let label = if node.first_child().is_none() { node.attr("aria-label") } else { None };
        self.links.push(RawLink {
            path: frame.path,
            key,
            place,
            text,
            label_bytes: label.map_or(0, str::len),
        });
    }

    fn asset(&mut self, kind: AssetKind, text: &str) {
        if !text.is_empty() && self.assets.len() < MAX_ASSETS {
            let key = if matches!(kind, AssetKind::Inline) { hash(1, text) } else { self.key(text) };
            let text = self.keep(text);
            self.assets.push(Asset { kind, key, text });
        }
    }

    /// A hash of a reference and of as much of the page's address as it depends on.
    fn key(&self, reference: &str) -> u64 {
        let scope = match reference.as_bytes() {
            []
            | [b'/', ..]
            | [b'h', b't', b't', b'p', b':', b'/', ..]
            | [b'h', b't', b't', b'p', b's', b':', b'/', ..] => 0,
            [b'?', ..] => 2,
            _ => 1,
        };
        hash(self.scopes[scope], reference)
    }

    fn keep(&mut self, text: &str) -> Range<usize> {
        self.strings.push_str(text);
        self.strings.len() - text.len()..self.strings.len()
    }
}

/// Whether a class or id names a pager. Which of its buttons show depends on a page's place in a series.
fn names_pager(name: &str) -> bool {
    // As numbers, each is one comparison that nearly always fails.
    const NEXT: u32 = u32::from_be_bytes(*b"next");
    const PAGI: u32 = u32::from_be_bytes(*b"pagi");
    const PREV: u32 = u32::from_be_bytes(*b"prev");
    const PAGE: u32 = u32::from_be_bytes(*b"page");
    let name = name.as_bytes();
    let starts = |rest: &[u8], word: &str| {
        rest.get(..word.len()).is_some_and(|r| r.eq_ignore_ascii_case(word.as_bytes()))
    };
    // The last four bytes, in lower case.
    let mut window = 0_u32;
    for (at, byte) in name.iter().enumerate() {
        window = window << 8 | u32::from(byte | 0x20);
        let rest = &name[at + 1..];
        let found = match window {
            NEXT | PAGI => true,
            PREV => !starts(rest, "iew"),
            PAGE => {
                let word = rest.strip_prefix(b"-").or(rest.strip_prefix(b"_")).unwrap_or(rest);
                starts(rest, "r") || ["nav", "num", "list", "bar", "link"].iter().any(|end| starts(word, end))
            }
            _ => false,
        };
        if found {
            return true;
        }
    }
    false
}

/// A wrapper such as `#__next` is no pager, whatever its name.
fn is_small(node: Node) -> bool {
    node.subtree().len() <= (node.document().node_count() / 3).min(150)
}
