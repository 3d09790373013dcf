//! RSS, Atom and sitemaps. Publishers mix their vocabularies, so one reader knows them all.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use webmine_core::Url;

use super::dates::{DateKind, Dates, WrittenDate};
use super::{Entry, Feed, Flaw, Format, MAX_SHARED_BYTES, is_web_address, resolve};
use crate::html::{self, one_line};
use crate::xml::{self, Scanner, Shape, Tag};

/// The feed and its entries' dates; `None` if the text is not one of these formats.
pub(super) fn read<'a>(text: &'a str, address: Option<&Url>) -> Option<(Feed, Vec<Dates<'a>>)> {
    let mut scanner = Scanner::new(text);
    let (root, format) = find_root(&mut scanner)?;
    let is_sitemap = matches!(format, Format::Sitemap | Format::SitemapIndex);
    scanner.boundaries = if is_sitemap { &["url", "sitemap"] } else { &["item", "entry"] };
    let mut reader =
        Reader { scanner, feed: Feed::new(format), dates: Vec::new(), prefix: root.prefix, address };
    reader.read(root);
    Some((reader.feed, reader.dates))
}

/// Servers print warnings before a feed, so the root need not come first.
fn find_root<'a>(scanner: &mut Scanner<'a>) -> Option<(Tag<'a>, Format)> {
    loop {
        let tag = scanner.find(|tag| tag.shape != Shape::Close)?;
        let format = match &*tag.key() {
            "rss" | "rdf" | "channel" => Format::Rss,
            "feed" => Format::Atom,
            "urlset" => Format::Sitemap,
            "sitemapindex" => Format::SitemapIndex,
            "html" | "head" | "body" | "opml" => return None,
            _ => continue,
        };
        return Some((tag, format));
    }
}

/// How good a source of a field an element is. The variants go from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The element that is meant for the field.
    Own,
    /// Another way to say the same, such as an extension's element.
    Alternative,
    /// It may say something a little different, as the title of an attached video does.
    Weak,
    /// It is meant for something else, as a guid that happens to be a link is.
    Fallback,
    LastResort,
}

/// The best of several elements that give one field. Of equals, the first.
#[derive(Default)]
struct Best {
    rank: Option<Rank>,
    value: Option<String>,
}

impl Best {
    /// `value` is worked out only if it would be taken. An empty one is not.
    fn offer(&mut self, rank: Rank, value: impl FnOnce() -> String) {
        if self.rank.is_some_and(|best| best <= rank) {
            return;
        }
        let value = value();
        if !value.is_empty() {
            *self = Self { rank: Some(rank), value: Some(value) };
        }
    }
}

/// The fields of an entry, or of the feed itself.
#[derive(Default)]
struct Fields<'a> {
    id: Best,
    title: Best,
    link: Best,
    author: Best,
    credit: Best,
    language: Best,
    summary: Best,
    content: Best,
    categories: Vec<String>,
    dates: Dates<'a>,
    /// The `xml:base` in force.
    base: Option<Url>,
}

impl<'a> Fields<'a> {
    fn add_date(&mut self, kind: DateKind, raw: &'a str) {
        let text = xml::text(raw);
        if !text.is_empty() {
            self.dates.push(WrittenDate { kind, text });
        }
    }

    fn add_language_attribute(&mut self, tag: &Tag<'_>) {
        self.language.offer(Rank::Weak, || tag.attribute("xml:lang").unwrap_or_default().into());
    }

    /// Takes RSS's `<link>…</link>` or Atom's `<link href=…>`.
    fn add_link(&mut self, tag: &Tag<'a>, raw: &'a str, base: Option<&Url>) {
        let (rank, link) = match tag.attribute("href") {
            None => (Rank::Own, xml::text(raw)),
            Some(_) if tag.attribute("rel").is_some_and(|rel| rel != "alternate") => return,
            Some(href) if tag.attribute("type").is_some_and(|kind| !kind.contains("html")) => {
                (Rank::Weak, href)
            }
            Some(href) => (Rank::Alternative, href),
        };
        if !link.is_empty() {
            // Some generators escape their links twice.
            self.link.offer(rank, || resolve(&link.replace("&amp;", "&"), base).unwrap_or_default());
        }
    }

    /// Takes a `<guid>` or `<id>`, which is also the link if it may be one and there is no other.
    fn add_guid(&mut self, tag: &Tag<'a>, raw: &'a str) {
        let id = xml::text(raw);
        let may_be_link = tag.attribute("isPermaLink").is_none_or(|flag| !flag.eq_ignore_ascii_case("false"));
        if may_be_link && is_web_address(&id) {
            self.link.offer(Rank::Fallback, || id.to_string());
        }
        self.id.offer(Rank::Own, || id.into());
    }

    /// Takes RSS 1.0's `rdf:about` likewise.
    fn add_about(&mut self, about: &str) {
        if is_web_address(about) {
            self.link.offer(Rank::LastResort, || about.into());
        }
        self.id.offer(Rank::Alternative, || about.into());
    }

    /// Takes RSS's `<source>`, which is a name, or Atom's, which holds the original feed's fields.
    fn add_source(&mut self, raw: &str) {
        if has_children(raw) {
            self.credit.offer(Rank::Own, || one_line(&xml::child(raw, "title").unwrap_or_default()));
            self.author.offer(Rank::Fallback, || byline(&xml::child(raw, "author").unwrap_or_default()));
        } else {
            self.credit.offer(Rank::Own, || text_line(raw));
        }
    }

    fn add_category(&mut self, tag: &Tag<'a>, raw: &str) {
        let name = tag
            .attribute("label")
            .or_else(|| tag.attribute("term"))
            .map_or_else(|| text_line(raw), String::from);
        if !name.is_empty() {
            self.categories.push(name);
        }
    }
}

struct Reader<'a, 'u> {
    scanner: Scanner<'a>,
    feed: Feed,
    dates: Vec<Dates<'a>>,
    /// The prefix of the format's own elements.
    prefix: &'a str,
    /// Where the feed came from.
    address: Option<&'u Url>,
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self, root: Tag<'a>) {
        let mut channel = Fields { base: self.base_in(&root, None), ..Fields::default() };
        channel.add_language_attribute(&root);
        let mut entry: Option<Fields<'a>> = None;
        let mut is_closed = root.shape == Shape::Empty;
        while let Some(tag) = self.scanner.next() {
            let is_boundary = self.scanner.boundaries.iter().any(|name| tag.is(name)) && self.is_own(&tag);
            if is_boundary {
                self.push(entry.take());
                if tag.shape == Shape::Open {
                    entry = Some(self.open_entry(&tag, &channel));
                }
            } else if tag.shape == Shape::Close {
                is_closed |= tag.is(root.local);
            } else if tag.is("channel") && entry.is_none() {
                self.prefix = tag.prefix;
                channel.add_language_attribute(&tag);
                channel.base = self.base_in(&tag, channel.base.as_ref());
            } else if tag.is("group") || tag.is("news") {
                // These only wrap fields, which are read as the entry's own.
            } else {
                let raw = self.scanner.content(&tag);
                self.add_field(entry.as_mut().unwrap_or(&mut channel), &tag, raw);
            }
        }
        self.push(entry);
        if !is_closed {
            self.feed.flaws.push(Flaw::Cut { entries: self.feed.entries.len() });
        }
        self.feed.title = channel.title.value.unwrap_or_default();
        self.feed.site = channel.link.value;
        self.feed.language = channel.language.value;
        self.feed.set_default_author(channel.author.value);
    }

    fn open_entry(&self, tag: &Tag<'a>, channel: &Fields<'a>) -> Fields<'a> {
        let mut fields = Fields { base: self.base_in(tag, channel.base.as_ref()), ..Fields::default() };
        fields.add_language_attribute(tag);
        if let Some(about) = tag.attribute("rdf:about") {
            fields.add_about(&about);
        }
        fields
    }

    /// The `xml:base` inside an element, given that of the `outer` one.
    fn base_in(&self, tag: &Tag<'_>, outer: Option<&Url>) -> Option<Url> {
        if let Some(stated) = tag.attribute("xml:base")
            && let Ok(base) = Url::options().base_url(outer.or(self.address)).parse(&stated)
            && base.as_str().len() <= MAX_SHARED_BYTES
        {
            return Some(base);
        }
        outer.cloned()
    }

    fn is_own(&self, tag: &Tag<'_>) -> bool {
        tag.prefix.is_empty() || tag.prefix == self.prefix || matches!(tag.prefix, "rss" | "atom")
    }

    fn add_field(&self, fields: &mut Fields<'a>, tag: &Tag<'a>, raw: &'a str) {
        // An extension's element stands in where the format's own is missing.
        let is_extension = !tag.prefix.is_empty() && tag.prefix != self.prefix;
        let rank = if is_extension { Rank::Alternative } else { Rank::Own };
        let is_own = self.is_own(tag);
        let construct = || Construct::read(tag, raw, self.feed.format == Format::Atom);
        match &*tag.key() {
            "pubdate" | "published" | "publication_date" => {
                fields.add_date(
                    if is_extension { DateKind::PublishedByExtension } else { DateKind::Published },
                    raw,
                );
            }
            "issued" => fields.add_date(DateKind::Issued, raw),
            "date" | "pubtime" => fields.add_date(DateKind::Plain, raw),
            "created" => fields.add_date(DateKind::Created, raw),
            "updated" | "modified" | "lastmod" => fields.add_date(DateKind::Updated, raw),
            "title" if tag.prefix == "media" => {
                fields.title.offer(Rank::Weak, || construct().into_headline())
            }
            "title" => fields.title.offer(rank, || construct().into_headline()),
            "link" | "loc" if is_own || tag.attribute("href").is_some() => {
                let base = if tag.is("link") { self.base_in(tag, fields.base.as_ref()) } else { None };
                fields.add_link(tag, raw, base.as_ref());
            }
            "guid" | "id" if is_own => fields.add_guid(tag, raw),
            "description" | "summary" => fields.summary.offer(rank, || construct().into_html()),
            "encoded" | "content" | "fulltext" | "full-text" if tag.prefix != "media" => {
                fields.content.offer(Rank::Own, || construct().into_html());
            }
            "body" if tag.prefix == "xhtml" || is_own => {
                fields.content.offer(Rank::Alternative, || raw.trim().into())
            }
            // RSS's own `<author>` is often a mere mail address.
            "creator" => fields.author.offer(Rank::Own, || text_line(raw)),
            "author" if is_extension => fields.author.offer(Rank::Weak, || byline(raw)),
            "author" => fields.author.offer(Rank::Alternative, || byline(raw)),
            "source" if is_own => fields.add_source(raw),
            "language" => fields.language.offer(rank, || text_line(raw)),
            "category" | "subject" | "keywords" => fields.add_category(tag, raw),
            _ => {}
        }
    }

    fn push(&mut self, fields: Option<Fields<'a>>) {
        let Some(fields) = fields else { return };
        let entry = Entry {
            id: fields.id.value.unwrap_or_default(),
            title: fields.title.value.unwrap_or_default(),
            url: fields.link.value,
            author: fields.author.value,
            language: fields.language.value,
            credit: fields.credit.value,
            categories: fields.categories,
            summary_html: fields.summary.value.unwrap_or_default(),
            content_html: fields.content.value.unwrap_or_default(),
            ..Entry::default()
        };
        if entry != Entry::default() || !fields.dates.is_empty() {
            self.feed.entries.push(entry);
            self.dates.push(fields.dates);
        }
    }
}

fn has_children(raw: &str) -> bool {
    Scanner::new(raw).next().is_some()
}

fn text_line(raw: &str) -> String {
    one_line(&xml::text(raw))
}

/// The name in Atom's `<name>`, or in RSS's `desk@daily.example (News desk)`.
fn byline(raw: &str) -> String {
    if has_children(raw) {
        return one_line(&xml::child(raw, "name").unwrap_or_default());
    }
    let text = xml::text(raw);
    if let Some((address, rest)) = text.split_once('(')
        && address.contains('@')
        && let Some(name) = rest.strip_suffix(')')
    {
        return one_line(name);
    }
    one_line(&text)
}

/// An element's content, by what its `type` and `mode` say it is.
enum Construct<'a> {
    Text(Cow<'a, str>),
    Html(Cow<'a, str>),
    Unstated(Cow<'a, str>),
}

impl<'a> Construct<'a> {
    fn read(tag: &Tag<'a>, raw: &'a str, is_atom: bool) -> Self {
        let (kind, mode) =
            (tag.attribute("type").unwrap_or_default(), tag.attribute("mode").unwrap_or_default());
        if is_atom && (mode == "base64" || kind == "application/octet-stream") {
            let digits: String = xml::text(raw).split_ascii_whitespace().collect();
            if let Some(text) =
                BASE64_STANDARD.decode(digits).ok().and_then(|bytes| String::from_utf8(bytes).ok())
            {
                return Self::Unstated(text.into());
            }
        }
        let is_inline = raw.trim_start().starts_with('<') && !raw.contains("<![CDATA[");
        match &*kind {
            _ if kind.contains("html") && is_inline => Self::Html(raw.trim().into()),
            _ if kind.contains("html") => Self::Html(xml::text(raw)),
            "text" | "text/plain" => Self::Text(xml::text(raw)),
            "" if is_atom && tag.prefix.is_empty() && mode.is_empty() && !raw.contains('<') => {
                Self::Text(xml::text(raw))
            }
            _ => Self::Unstated(xml::text(raw)),
        }
    }

    fn into_headline(self) -> String {
        match self {
            Self::Text(text) => one_line(&text),
            Self::Html(text) => html::headline(&text, true),
            Self::Unstated(text) => html::headline(&text, false),
        }
    }

    fn into_html(self) -> String {
        // Publishers put whole pages of HTML where text is declared.
        let is_markup = |text: &str| text.contains("</p>") || (text.starts_with('<') && text.contains("</"));
        match self {
            Self::Text(text) if !is_markup(&text) => html::from_text(&text),
            Self::Text(html) | Self::Html(html) | Self::Unstated(html) => html.into(),
        }
    }
}
