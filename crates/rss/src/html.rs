//! The HTML inside feeds.

use webmine_dom::{Document, Edge, unescape_attribute};

/// HTML as text, one paragraph a line.
pub(crate) fn paragraphs(html: &str) -> String {
    let document = if html.contains('<') { Document::parse(html).ok() } else { None };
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
    let mut tidy = String::with_capacity(text.len());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if !tidy.is_empty() {
            tidy.push('\n');
        }
        push_line(&mut tidy, line);
    }
    tidy
}

/// Text without control characters, each run of white space one space.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    push_line(&mut line, text.trim());
    line
}

/// Copies whole stretches that need no change, which most text is.
fn push_line(out: &mut String, mut text: &str) {
    // Every odd character starts with one of these bytes; so does some punctuation, which is copied.
    let may_be_odd =
        |pair: &[u8]| matches!(pair, [0..b' ' | 0x7f | 0xc2 | 0xe1 | 0xe2, _] | [b' ', b' '] | [0xe3, 0x80]);
    while let Some(c) = text.chars().next() {
        text = &text[c.len_utf8()..];
        if c.is_whitespace() {
            if !out.ends_with(' ') {
                out.push(' ');
            }
            text = text.trim_start();
        } else if !c.is_control() {
            out.push(c);
        }
        let last = text.floor_char_boundary(text.len().saturating_sub(1));
        let (plain, rest) = text.split_at(text.as_bytes().windows(2).position(may_be_odd).unwrap_or(last));
        out.push_str(plain);
        text = rest;
    }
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
    text.lines().map(|line| format!("<p>{}</p>", crate::xml::escape(line))).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn one_line_joins_the_words(text in "[a字。— \n\t\u{a0}\u{2003}\u{3000}]{0,12}") {
            prop_assert_eq!(super::one_line(&text), text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}
