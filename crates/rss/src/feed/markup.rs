//! RSS, Atom and sitemaps. Publishers mix their vocabularies, so one reader knows them all.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use webmine_core::Url;

use super::{Dates, Entry, Feed, Flaw, Format, MAX_SHARED_BYTES, UPDATED, is_web_address, resolve};
use crate::html::{self, one_line};
use crate::xml::{self, Scanner, Shape, Tag};

/// The feed and its entries' dates; `None` if the text is not one of these formats.
pub(super) fn read<'a>(text: &'a str, address: Option<&Url>) -> Option<(Feed, Vec<Dates<'a>>)> {
    let mut scanner = Scanner::new(text);
    let (root, format) = find_root(&mut scanner)?;
    let is_sitemap = matches!(format, Format::Sitemap | Format::SitemapIndex);
    scanner.boundaries = if is_sitemap { &["url", "sitemap"] } else { &["item", "entry"] };
    let mut reader = Reader { scanner, feed: Feed::new(format), dates: Vec::new(), prefix: root.prefix };
    reader.read(root, address);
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

/// The best of several elements that give one field: the first of the lowest rank.
#[derive(Default)]
struct Best(Option<(u8, String)>);

impl Best {
    fn offer(&mut self, rank: u8, value: impl FnOnce() -> String) {
        if self.0.as_ref().is_none_or(|(best, _)| rank < *best) {
            self.0 = Some((rank, value())).filter(|(_, value)| !value.is_empty()).or(self.0.take());
        }
    }

    fn get(self) -> Option<String> {
        self.0.map(|(_, value)| value)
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

struct Reader<'a> {
    scanner: Scanner<'a>,
    feed: Feed,
    dates: Vec<Dates<'a>>,
    /// The prefix of the format's own elements.
    prefix: &'a str,
}

impl<'a> Reader<'a> {
    fn read(&mut self, root: Tag<'a>, address: Option<&Url>) {
        let rebased = |tag: &Tag<'_>, outer: Option<&Url>| {
            let base = tag.attribute("xml:base");
            base.and_then(|base| Url::options().base_url(outer.or(address)).parse(&base).ok())
                .filter(|base| base.as_str().len() <= MAX_SHARED_BYTES)
                .or_else(|| outer.cloned())
        };
        let mut channel = Fields { base: rebased(&root, None), ..Fields::default() };
        channel.language.offer(2, || root.attribute("xml:lang").unwrap_or_default().into());
        let mut entry: Option<Fields<'a>> = None;
        let mut closed = root.shape == Shape::Empty;
        while let Some(tag) = self.scanner.next() {
            let is_boundary = self.scanner.boundaries.iter().any(|name| tag.is(name)) && self.is_own(&tag);
            if is_boundary {
                self.push(entry.take());
                if tag.shape == Shape::Open {
                    let fields = entry
                        .insert(Fields { base: rebased(&tag, channel.base.as_ref()), ..Fields::default() });
                    fields.language.offer(2, || tag.attribute("xml:lang").unwrap_or_default().into());
                    if let Some(about) = tag.attribute("rdf:about") {
                        identify(fields, 1, about, true);
                    }
                }
            } else if tag.shape == Shape::Close {
                closed |= tag.is(root.local);
            } else if tag.is("channel") && entry.is_none() {
                self.prefix = tag.prefix;
                channel.language.offer(2, || tag.attribute("xml:lang").unwrap_or_default().into());
                channel.base = rebased(&tag, channel.base.as_ref());
            } else if !(tag.is("group") || tag.is("news")) {
                let fields = entry.as_mut().unwrap_or(&mut channel);
                let raw = self.scanner.content(&tag);
                let base = tag.is("link").then(|| rebased(&tag, fields.base.as_ref())).flatten();
                self.field(fields, &tag, raw, base.as_ref());
            }
        }
        self.push(entry);
        if !closed {
            self.feed.flaws.push(Flaw::Cut { entries: self.feed.entries.len() });
        }
        (self.feed.title, self.feed.site) = (channel.title.get().unwrap_or_default(), channel.link.get());
        self.feed.language = channel.language.get();
        self.feed.inherit(channel.author.get());
    }

    fn is_own(&self, tag: &Tag<'_>) -> bool {
        tag.prefix.is_empty() || tag.prefix == self.prefix || matches!(tag.prefix, "rss" | "atom")
    }

    fn field(&self, fields: &mut Fields<'a>, tag: &Tag<'a>, raw: &'a str, base: Option<&Url>) {
        // An extension's element stands in where the format's own is missing.
        let foreign = u8::from(!tag.prefix.is_empty() && tag.prefix != self.prefix);
        let own = self.is_own(tag);
        let is_atom = self.feed.format == Format::Atom;
        let line = || one_line(&xml::text(raw));
        let mut date =
            |rank| fields.dates.extend(Some((rank, xml::text(raw))).filter(|(_, text)| !text.is_empty()));
        match &*tag.key() {
            "pubdate" | "published" | "publication_date" => date(foreign),
            "issued" => date(2),
            "date" | "pubtime" => date(3),
            "created" => date(4),
            "updated" | "modified" | "lastmod" => date(UPDATED),
            "title" => {
                fields.title.offer(foreign + u8::from(tag.prefix == "media"), || {
                    match Construct::read(tag, raw, is_atom) {
                        Construct::Text(text) => one_line(&text),
                        Construct::Html(text) => html::headline(&text, true),
                        Construct::Unstated(text) => html::headline(&text, false),
                    }
                })
            }
            "link" | "loc" if own || tag.attribute("href").is_some() => {
                let (rank, link) = match tag.attribute("href") {
                    None => (0, xml::text(raw)),
                    Some(_) if tag.attribute("rel").is_some_and(|rel| rel != "alternate") => return,
                    Some(href) => {
                        (1 + u8::from(tag.attribute("type").is_some_and(|kind| !kind.contains("html"))), href)
                    }
                };
                if !link.is_empty() {
                    let link = if link.contains("&amp;") { link.replace("&amp;", "&").into() } else { link };
                    fields.link.offer(rank, || resolve(&link, base).unwrap_or_default());
                }
            }
            "guid" | "id" if own => {
                let is_link =
                    tag.attribute("isPermaLink").is_none_or(|flag| !flag.eq_ignore_ascii_case("false"));
                identify(fields, 0, xml::text(raw), is_link);
            }
            "description" | "summary" => {
                fields.summary.offer(foreign, || Construct::read(tag, raw, is_atom).into_html())
            }
            "encoded" | "content" | "fulltext" | "full-text" if tag.prefix != "media" => {
                fields.content.offer(0, || Construct::read(tag, raw, is_atom).into_html());
            }
            "body" if tag.prefix == "xhtml" || own => fields.content.offer(1, || raw.trim().into()),
            "creator" => fields.author.offer(0, line),
            "author" => fields.author.offer(1 + foreign, || byline(raw)),
            "source" if own && Scanner::new(raw).next().is_none() => fields.credit.offer(0, line),
            "source" if own => {
                fields.credit.offer(0, || one_line(&xml::child(raw, "title").unwrap_or_default()));
                fields
                    .author
                    .offer(3, || xml::child(raw, "author").map(|author| byline(&author)).unwrap_or_default());
            }
            "language" => fields.language.offer(foreign, line),
            "category" | "subject" | "keywords" => {
                let name =
                    tag.attribute("label").or_else(|| tag.attribute("term")).map_or_else(line, String::from);
                fields.categories.extend(Some(name).filter(|name| !name.is_empty()));
            }
            _ => {}
        }
    }

    fn push(&mut self, fields: Option<Fields<'a>>) {
        let Some(fields) = fields else { return };
        let entry = Entry {
            id: fields.id.get().unwrap_or_default(),
            title: fields.title.get().unwrap_or_default(),
            url: fields.link.get(),
            author: fields.author.get(),
            language: fields.language.get(),
            credit: fields.credit.get(),
            categories: fields.categories,
            summary_html: fields.summary.get().unwrap_or_default(),
            content_html: fields.content.get().unwrap_or_default(),
            ..Entry::default()
        };
        if entry != Entry::default() || !fields.dates.is_empty() {
            self.feed.entries.push(entry);
            self.dates.push(fields.dates);
        }
    }
}

/// Takes an id, which is also the link if it may be one and there is no other.
fn identify(fields: &mut Fields<'_>, rank: u8, id: Cow<'_, str>, may_be_link: bool) {
    if may_be_link && is_web_address(&id) {
        fields.link.offer(3 + rank, || id.to_string());
    }
    fields.id.offer(rank, || id.into());
}

/// The name in Atom's `<name>`, or in RSS's `desk@daily.example (News desk)`.
fn byline(raw: &str) -> String {
    if Scanner::new(raw).next().is_some() {
        return one_line(&xml::child(raw, "name").unwrap_or_default());
    }
    let text = xml::text(raw);
    let name = text
        .split_once('(')
        .filter(|(address, _)| address.contains('@'))
        .and_then(|(_, name)| name.strip_suffix(')'));
    one_line(name.unwrap_or(&text))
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

    fn into_html(self) -> String {
        // Publishers put whole pages of HTML where text is declared.
        let is_markup = |text: &str| text.contains("</p>") || text.starts_with('<') && text.contains("</");
        match self {
            Self::Text(text) if !is_markup(&text) => html::from_text(&text),
            Self::Text(html) | Self::Html(html) | Self::Unstated(html) => html.into(),
        }
    }
}
