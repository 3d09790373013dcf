//! What a page says of itself in `<meta>`, `<link>` and JSON-LD.

use webmine_dom::{Document, Node, Tag, TagSet};

use super::json_ld::Linked;
use crate::layout::{has, tidy};

/// A browser's note is among so many first nodes.
const OPENING_NODES: usize = 8;

static DECLARING: TagSet =
    TagSet::new(&[Tag::Meta, Tag::Link, Tag::Script, Tag::Noscript, Tag::Title, Tag::Html, Tag::Input]);

/// What a declared time claims to be, the weakest claim first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Modified,
    Unspecified,
    Published,
}

#[derive(Debug, Default)]
pub(crate) struct Declared<'d> {
    pub linked: Linked,
    /// The text of `<title>`.
    pub title: String,
    /// The title for sharing, which often lacks the site's name.
    pub share_title: Option<&'d str>,
    pub description: Option<&'d str>,
    pub site_name: Option<&'d str>,
    /// Each author under the first `<meta>` name that gives one.
    pub authors: Vec<&'d str>,
    author_key: &'d str,
    pub credit: Option<&'d str>,
    pub language: Option<&'d str>,
    pub canonical: Option<&'d str>,
    pub share_url: Option<&'d str>,
    /// The address that a browser noted when it saved the page.
    pub saved_from: Option<&'d str>,
    pub image: Option<&'d str>,
    pub next: Option<&'d str>,
    /// The markup in the longest `<noscript>`.
    pub noscript: Option<&'d str>,
    pub says_article: bool,
    pub has_password: bool,
    /// The labels of `<input>` buttons.
    pub submit: Vec<&'d str>,
    pub(super) times: Vec<(Claim, &'d str)>,
    pub scripts: Vec<&'d str>,
}

impl<'d> Declared<'d> {
    pub fn new(document: &'d Document) -> Self {
        let mut found = Self::default();
        for node in document.nodes().filter(|node| DECLARING.contains(node.tag())) {
            match node.tag() {
                Tag::Meta => found.read_meta(node),
                Tag::Link => match node.attr("rel") {
                    Some(rel) if rel.eq_ignore_ascii_case("canonical") => {
                        keep(&mut found.canonical, node.attr("href"))
                    }
                    Some(rel) if rel.eq_ignore_ascii_case("next") => keep(&mut found.next, node.attr("href")),
                    _ => {}
                },
                Tag::Script if node.attr("type").is_some_and(|kind| kind.ends_with("ld+json")) => {
                    found.linked.read(node.raw_text());
                }
                Tag::Script => found.scripts.push(node.raw_text()),
                Tag::Noscript if node.raw_text().len() > found.noscript.map_or(0, str::len) => {
                    found.noscript = Some(node.raw_text())
                }
                Tag::Title if found.title.is_empty() => found.title = tidy(node.raw_text()),
                Tag::Html => keep(&mut found.language, node.attr("lang").or(node.attr("xml:lang"))),
                Tag::Input => match node.attr("type") {
                    Some(kind) if kind.eq_ignore_ascii_case("password") => found.has_password = true,
                    Some(kind) if kind.eq_ignore_ascii_case("submit") => {
                        found.submit.extend(node.attr("value"))
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        found.saved_from =
            document.nodes().take(OPENING_NODES).filter_map(Node::as_comment).find_map(saved_from);
        found.says_article |= found.linked.is_article;
        found
    }

    fn read_meta(&mut self, node: Node<'d>) {
        let (mut name, mut content) = ("", None);
        for attr in node.lazy_attrs() {
            match attr.name() {
                b"content" => content = Some(attr.value().trim()),
                b"property" => name = attr.value(),
                b"name" | b"itemprop" | b"http-equiv" if name.is_empty() => name = attr.value(),
                _ => {}
            }
        }
        let mut buffer = [0; 40];
        let letters = name.bytes().filter(u8::is_ascii_alphabetic);
        let length =
            buffer.iter_mut().zip(letters).map(|(slot, letter)| *slot = letter.to_ascii_lowercase()).count();
        let key = name;
        let name = str::from_utf8(&buffer[..length]).unwrap_or_default();
        match name {
            "ogtitle" | "articletitle" => {
                self.share_title = content.filter(|title| !title.is_empty()).or(self.share_title)
            }
            "twittertitle" | "dctitle" | "citationtitle" | "headline" => keep(&mut self.share_title, content),
            "ogsitename" | "sitename" | "dcpublisher" => keep(&mut self.site_name, content),
            "author" | "articleauthor" | "ogarticleauthor" | "dccreator" | "citationauthor"
            | "parselyauthor" | "byl" => {
                let author = content.filter(|author| !author.is_empty() && !author.contains("://"));
                if let Some(author) = author.filter(|_| self.authors.is_empty() || self.author_key == key) {
                    self.authors.push(author);
                    self.author_key = key;
                }
            }
            "source" | "contentsource" | "mediaid" => {
                keep(&mut self.credit, content.filter(|credit| !credit.is_ascii()))
            }
            "contentlanguage" | "oglocale" => keep(&mut self.language, content),
            "description" | "ogdescription" => keep(&mut self.description, content),
            "ogurl" => keep(&mut self.share_url, content),
            "ogimage" | "twitterimage" | "twitterimagesrc" => keep(&mut self.image, content),
            "ogtype" => self.says_article |= matches!(content, Some("article" | "news")),
            _ => {
                let dated = content.filter(|content| {
                    content.len() < 64 && content.bytes().filter(u8::is_ascii_digit).count() >= 5
                });
                self.times.extend(dated.and_then(|content| Some((claim(name)?, content))));
            }
        }
    }
}

/// The address in `saved from url=(0022)https://…`, or in the note that SingleFile writes.
fn saved_from(comment: &str) -> Option<&str> {
    if !has(comment, "saved") {
        return None;
    }
    let rest = match comment.split_once("saved from url=(") {
        Some((_, rest)) => rest.split_once(')')?.1,
        None => comment.split_once("Page saved with")?.1.split_once("url:")?.1,
    };
    rest.split_whitespace().next()
}

/// Keeps the first value that is not empty.
fn keep<'d>(field: &mut Option<&'d str>, value: Option<&'d str>) {
    *field = field.or(value.map(str::trim).filter(|value| !value.is_empty()));
}

/// What the letters of a `<meta>` name say about the time in it.
fn claim(name: &str) -> Option<Claim> {
    let has = |parts: &[&str]| parts.iter().any(|part| has(name, part));
    if has(&["expir", "current", "video", "upload", "start"]) || name.ends_with("id") {
        None
    } else if has(&["modif", "update", "revis", "last"]) {
        Some(Claim::Modified)
    } else if has(&["publish", "pubdate", "pubtime", "publication", "issued", "release", "citationdate"])
        || name == "dcdate"
    {
        Some(Claim::Published)
    } else {
        has(&["date", "time", "create"]).then_some(Claim::Unspecified)
    }
}
