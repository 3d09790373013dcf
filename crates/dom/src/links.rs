//! Where a page leads.

use std::borrow::Cow;

use webmine_core::{Url, is_web};

use crate::{Document, Limits, Node, NodeId, Parser, Tag};

/// Every relative link repeats the base, so a longer one is passed over.
const LONGEST_BASE: usize = 2048;

/// How a page refers to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkKind {
    /// `<a>` or `<area>`.
    Anchor,
    /// `<frame>`.
    Frame,
    /// `<iframe>`.
    InlineFrame,
    /// `<meta http-equiv=refresh>`.
    Refresh,
}

/// A way from one page to another.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// Where it leads, without a fragment.
    pub url: Url,
    /// How.
    pub kind: LinkKind,
    /// The element; for a link inside `<noframes>` or `<noscript>`, that element.
    pub node: NodeId,
}

impl Document<'_> {
    /// What relative references resolve against: the first `<base href>`, or else the page's address.
    /// A base of more than 2,048 bytes is passed over.
    pub fn base(&self) -> Option<&Url> {
        let find = || {
            let href = self.nodes().filter(|node| node.tag() == Tag::Base).find_map(|node| node.attr("href"));
            href.and_then(|href| Url::options().base_url(self.url()).parse(href).ok())
                .filter(|base| !base.cannot_be_a_base() && base.as_str().len() <= LONGEST_BASE)
                .or_else(|| self.url.clone())
        };
        self.base.get_or_init(find).as_ref()
    }

    /// A reference as a browser would request it, its query in the page's encoding. `None` if it is
    /// malformed, or relative on a page with no address.
    pub fn resolve(&self, reference: &str) -> Option<Url> {
        let options = Url::options().base_url(self.base());
        match self.encoding.filter(|_| !reference.is_ascii()) {
            Some(encoding) => options
                .encoding_override(Some(&move |query| Cow::Owned(encoding.encode(query).0.into())))
                .parse(reference),
            None => options.parse(reference),
        }
        .ok()
    }

    /// The links to other pages in document order, repeats included. Those inside `<noframes>` and
    /// `<noscript>` count; `mailto:`, `javascript:` and other schemes foreign to the page do not.
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for node in self.nodes() {
            if let Some(inner) = node.fallback() {
                links.extend(inner.nodes().filter_map(|inner| self.link(inner, node.id())));
            }
            links.extend(self.link(node, node.id()));
        }
        links
    }

    fn link(&self, element: Node<'_>, node: NodeId) -> Option<Link> {
        let (kind, reference) = match element.tag() {
            Tag::A | Tag::Area => (LinkKind::Anchor, element.attr("href")?),
            Tag::Frame => (LinkKind::Frame, element.attr("src")?),
            Tag::Iframe => (LinkKind::InlineFrame, element.attr("src")?),
            Tag::Meta if element.attr("http-equiv")?.trim().eq_ignore_ascii_case("refresh") => {
                (LinkKind::Refresh, refresh_target(element.attr("content")?)?)
            }
            _ => return None,
        };
        let mut url = self.resolve(reference)?;
        url.set_fragment(None);
        let own_scheme = self.url().is_some_and(|own| own.scheme() == url.scheme());
        (own_scheme || is_web(&url)).then_some(Link { url, kind, node })
    }
}

impl<'d> Node<'d> {
    /// The markup that a `<noframes>` or `<noscript>` holds as text, parsed. A page may have any number of these, so
    /// each has limits in proportion to its size. `None` past those, and for any other node.
    pub fn fallback(self) -> Option<Document<'d>> {
        let html = matches!(self.tag(), Tag::Noframes | Tag::Noscript).then(|| self.raw_text())?;
        let (size, most) = (html.len(), Limits::default());
        let limits = Limits {
            max_bytes: most.max_bytes.min(size.saturating_mul(16)),
            max_nodes: most.max_nodes.min(size + 8),
            max_steps: most.max_steps.min(size.saturating_mul(256)),
            ..most
        };
        Parser::default().limits(limits).parse(html).ok()
    }
}

/// The address in `5; url='next.html'`.
fn refresh_target(content: &str) -> Option<&str> {
    let rest = content.trim_start_matches(|c: char| c.is_ascii_digit() || ".;, \t\n".contains(c));
    let named = rest.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
    let target = match named {
        Some((_, target)) => target,
        None => content.split_once([';', ','])?.1,
    };
    Some(target.trim().trim_matches(['\'', '"'])).filter(|target| !target.is_empty())
}

#[cfg(test)]
mod tests {
    use webmine_core::Page;

    use super::*;

    fn targets(bytes: &[u8]) -> Vec<String> {
        let page = Page::new("", bytes).with_url("http://a.example/x/y".parse().unwrap());
        Document::from_page(&page).unwrap().links().into_iter().map(|link| link.url.into()).collect()
    }

    #[test]
    fn links_resolve_against_the_base() {
        let html =
            b"<base href=/b/><a href='1#top'></a><a href=mailto:x@a.example></a><area href=//c.example>";
        assert_eq!(targets(html), ["http://a.example/b/1", "http://c.example/"]);
    }

    #[test]
    fn frames_refreshes_and_fallbacks_count() {
        let html = b"<meta http-equiv=Refresh content='0; URL=1'><frameset><frame src=2><noframes><a href=3>";
        assert_eq!(targets(html), [1, 2, 3].map(|n| format!("http://a.example/x/{n}")));
    }

    #[test]
    fn a_page_cannot_multiply_its_links() {
        let html = format!("<base href=/{}/><a href=1>", "b".repeat(LONGEST_BASE));
        assert_eq!(targets(html.as_bytes()), ["http://a.example/x/1"]);
        let open: String = (0..30).map(|n| format!("<b id={n}>")).collect();
        let html = format!("<noscript><p><a href=1>{open}{}</noscript><a href=2>", "<p>x".repeat(100));
        assert_eq!(targets(html.as_bytes()), ["http://a.example/x/2"]);
    }

    #[test]
    fn a_query_is_in_the_pages_encoding() {
        assert_eq!(targets(b"<meta charset=gbk><a href=?q=\xb9\xab>"), ["http://a.example/x/y?q=%B9%AB"]);
    }
}
