//! Addresses: the page's own, its pictures', and its next page's.

use serde::Serialize;
use webmine_core::{Url, is_web, without_credentials};
use webmine_dom::{Document, Node, Tag};

use super::{Declared, Scene};
use crate::layout::{Hints, hints_of, is_hidden, tidy};

/// Longer addresses are ignored: each may be copied for many lines and links.
const LONGEST: usize = 2048;

/// A picture in the article.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Image {
    /// Its address; relative only if the page's own is unknown.
    pub url: String,
    /// Its alternative text.
    pub alt: String,
}

/// Resolves references against the page's address or, for a saved page, the one that it declares.
pub(crate) struct Addresses<'a> {
    document: &'a Document<'a>,
    pub canonical: Option<Url>,
    saved_from: Option<Url>,
}

impl<'a> Addresses<'a> {
    pub fn new(document: &'a Document, declared: &Declared) -> Self {
        let mut stated = [declared.canonical, declared.share_url]
            .into_iter()
            .flatten()
            .filter(|reference| reference.len() <= LONGEST);
        let saved_from =
            declared.saved_from.filter(|url| url.len() <= LONGEST).and_then(|url| Url::parse(url).ok());
        let saved_from = saved_from.filter(is_web).map(|url| without_credentials(&url));
        let resolve =
            |reference| document.resolve(reference).or_else(|| saved_from.as_ref()?.join(reference).ok());
        Self {
            document,
            canonical: stated.find_map(|reference| resolve(reference).filter(is_web)),
            saved_from,
        }
    }

    /// Where the page is. A canonical address that is only a site's front page says nothing of that.
    pub fn own(&self) -> Option<&Url> {
        self.document
            .url()
            .or(self.saved_from.as_ref())
            .or(self.canonical.as_ref().filter(|url| url.path() != "/" || url.query().is_some()))
    }

    /// A reference as a web address, or as it is if nothing can resolve it. Scripts and data give `None`.
    pub fn resolve(&self, reference: &str) -> Option<String> {
        let reference =
            Some(reference.trim()).filter(|reference| (1..=LONGEST).contains(&reference.len()))?;
        // Most references are whole addresses already, which parsing would only copy.
        let is_plain = |byte: u8| {
            byte.is_ascii_alphanumeric()
                | matches!(byte, b'%'..=b'&' | b'+'..=b':' | b'=' | b'?' | b'_' | b'#')
        };
        if reference.starts_with("https://") && reference.bytes().fold(true, |all, byte| all & is_plain(byte))
        {
            return Some(reference.to_owned());
        }
        let resolved = match (self.document.base(), self.saved_from.as_ref().or(self.canonical.as_ref())) {
            (None, Some(own)) => own.join(reference).ok(),
            _ => self.document.resolve(reference),
        };
        match resolved {
            Some(url) => (is_web(&url) || matches!(url.scheme(), "mailto" | "file")).then(|| url.into()),
            None => (!reference.split(['/', '?', '#']).next()?.contains(':')).then(|| reference.to_owned()),
        }
    }

    /// An `<img>`, unless it is an icon, a spacer or a placeholder.
    pub fn image(&self, node: Node) -> Option<Image> {
        let (mut lazy, mut plain, mut set, mut alt) = (None, None, None, "");
        for (name, value) in
            node.attrs().filter(|(_, value)| !value.is_empty() && !value.starts_with("data:"))
        {
            match name {
                "src" => plain = Some(value),
                "data-src" | "data-original" | "data-lazy-src" | "data-lazy" | "data-lazyload"
                | "data-actualsrc" | "data-url" | "data-echo" | "zoomfile" | "real_src" => lazy = Some(value),
                "srcset" | "data-srcset" | "data-lazy-srcset" => set = Some(value),
                "alt" => alt = value,
                "width" | "height"
                    if value.trim_end_matches("px").parse().is_ok_and(|pixels: u32| pixels < 60) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        if hints_of(node).intersects(Hints::LOGO | Hints::SHARE | Hints::PROMOTION) || is_hidden(node) {
            return None;
        }
        let sibling = || {
            node.parent()
                .filter(|parent| parent.tag() == Tag::Picture)?
                .descendants()
                .take(16)
                .find(|node| node.tag() == Tag::Source)?
                .attr("srcset")
        };
        let reference = lazy.or(plain).or_else(|| set.or_else(sibling)?.split_ascii_whitespace().next())?;
        Some(Image { url: self.resolve(reference.trim_end_matches(','))?, alt: tidy(alt) })
    }
}

impl Scene<'_> {
    /// The pictures from the headline to the body's end, each with the line that it comes before.
    pub fn images(&self, addresses: &Addresses) -> Vec<(usize, Image)> {
        let layout = self.layout;
        let first = self
            .headline
            .filter(|&line| line < self.body.start && self.body.start - line < 25)
            .map_or(self.body.start, |line| line + 1);
        let last = self.body.end.checked_sub(1).filter(|_| !self.body.is_empty());
        let Some(holder) = last
            .and_then(|last| layout.around(last).find(|frame| frame.lines.start <= first.min(self.top())))
        else {
            return Vec::new();
        };
        let holder = self.document.node(holder.node);
        let mut images = Vec::new();
        for &id in layout.images.iter().filter(|id| holder.subtree().contains(&id.index())) {
            let (node, line) = (self.document.node(id), layout.line_of(id).map_or(0, |line| line + 1));
            let beside_body = |around: &Node| {
                layout
                    .lines
                    .get(self.body.start)
                    .is_some_and(|line| !around.subtree().contains(&line.node.index()))
            };
            let is_clutter =
                |around: Node| hints_of(around).intersects(Hints::CLUTTER | Hints::AUTHOR | Hints::LOGO);
            if (first..=self.body.end).contains(&line)
                && !node.ancestors().take(5).take_while(beside_body).any(is_clutter)
            {
                images.extend(addresses.image(node).map(|image| (line, image)));
            }
        }
        images.dedup_by(|a, b| a.1.url == b.1.url);
        images
    }

    /// The next page of the same article, which the next article is not.
    pub fn next_page(&self, addresses: &Addresses) -> Option<String> {
        let layout = self.layout;
        let start = layout.lines.get(self.body.end.saturating_sub(2))?.span.start;
        let end = layout.lines.get(self.body.end + 30).map_or(layout.text.len(), |line| line.span.start);
        let nearby = layout
            .anchors
            .iter()
            .filter(|anchor| (start..end).contains(&anchor.span.start) && anchor.span.len() < 24);
        let own = addresses.own().map(Url::as_str);
        let labelled = nearby.filter_map(|anchor| {
            let label = layout.text.get(anchor.span.clone())?.trim_matches(|c: char| !c.is_alphanumeric());
            let certain = matches!(label, "下一页" | "下一頁" | "下页" | "下頁" | "后一页")
                || label.eq_ignore_ascii_case("next page");
            let possible = label.eq_ignore_ascii_case("next") || label.parse::<u8>().is_ok();
            let is_comments = || {
                layout
                    .hints_apart(layout.line_at(anchor.span.end - 1), self.body.start)
                    .intersects(Hints::COMMENT)
            };
            ((certain || possible) && !is_comments())
                .then_some((self.document.node(anchor.node).attr("href")?, certain))
        });
        let mut references = self.declared.next.map(|next| (next, false)).into_iter().chain(labelled);
        references.find_map(|(reference, certain)| {
            let url = addresses.resolve(reference).filter(|_| !reference.starts_with('#'))?;
            (Some(url.as_str()) != own && (certain || own.is_some_and(|own| follows(own, &url))))
                .then_some(url)
        })
    }
}

/// Whether `next` is `own` with a page number added, or with a small one raised by one.
fn follows(own: &str, next: &str) -> bool {
    let common = own.bytes().zip(next.bytes()).take_while(|(a, b)| a == b).count();
    let mut common = own.floor_char_boundary(common);
    if [own, next].iter().any(|url| url[common..].starts_with(|c: char| c.is_ascii_digit())) {
        common = own[..common].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    }
    let (stem, own, next) = (&own[..common], &own[common..], &next[common..]);
    let number = |text: &str| text.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>().ok();
    match (number(own), number(next)) {
        (None, Some(2)) => own.len() <= 6 && next.len() <= own.len() + 8,
        // `/news/7` before `/news/8` is another article, unless an article's name or number comes first.
        (Some(own), Some(next)) => {
            own < 100
                && next == own + 1
                && (stem.ends_with(['_', '-'])
                    || stem.ends_with("page=")
                    || stem.ends_with("page/")
                    || stem.trim_end_matches('/').rsplit('/').next().is_some_and(|name| name.contains('-')))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_next_page_is_not_a_next_article() {
        for (own, next, want) in [
            ("/a/481.html", "/a/481_2.html", true),
            ("/a/481_9.html", "/a/481_10.html", true),
            ("/old-ferry/", "/old-ferry/2/", true),
            ("/old-ferry/2/", "/old-ferry/3/", true),
            ("/a?id=4", "/a?id=4&page=2", true),
            ("/a/481.html", "/a/482.html", false),
            ("/news/7", "/news/8", false),
            ("/old-ferry/", "/route-2-closes/", false),
        ] {
            assert_eq!(follows(own, next), want, "{own} {next}");
        }
    }
}
