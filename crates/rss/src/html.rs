//! The HTML inside feeds.

use webmine_dom::{Document, Edge, unescape_attribute};

/// HTML as text, one paragraph a line.
pub(crate) fn paragraphs(html: &str) -> String {
    let document = html.contains('<').then(|| Document::parse(html).ok()).flatten();
    let Some(document) = document else { return tidy(&unescape_attribute(html)) };
    // Where there is no block markup, the author's own line ends divide the paragraphs.
    let has_blocks =
        document.body().is_some_and(|body| body.descendants().any(|n| n != body && n.tag().is_block()));
    let mut text = String::with_capacity(html.len() / 2);
    let mut walk = document.root().walk();
    while let Some(edge) = walk.next() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        match (edge, node.as_text()) {
            (Edge::Open(_), Some(words)) if has_blocks => text.push_str(&words.replace('\n', " ")),
            (Edge::Open(_), Some(words)) => text.push_str(words),
            (Edge::Open(_), None) if node.tag().is_opaque() => walk.skip_children(),
            _ if node.tag().is_block() => text.push('\n'),
            _ => {}
        }
    }
    tidy(&text)
}

fn tidy(text: &str) -> String {
    text.lines().map(one_line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Text without control characters, each run of white space one space.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.extend(word.split(char::is_control));
    }
    line
}

/// A headline that may be HTML. Unless it is `declared` so, tags count only if they look meant: `Vec<T>`
/// is text.
pub(crate) fn headline(text: &str, declared: bool) -> String {
    let has_tags =
        text.contains('<') && (declared || ["</", "/>", "<br", "<img "].iter().any(|tag| text.contains(tag)));
    if has_tags { one_line(&paragraphs(text)) } else { one_line(&unescape_attribute(text)) }
}

/// Plain text as HTML, each line a paragraph.
pub(crate) fn from_text(text: &str) -> String {
    text.lines().flat_map(|line| ["<p>".into(), crate::xml::escape(line), "</p>".into()]).collect()
}
