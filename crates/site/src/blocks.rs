//! The finest scale: a page's DOM tree, reduced to the elements that hold or group text.

use serde::Serialize;
use webmine_dom::{Document, Edge, Node, Tag};

/// A block element of a page, with the text that is not in a block below it.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// The place of the enclosing block, which comes earlier. The first block is the page and has none.
    pub parent: Option<usize>,
    /// Its text, with the descriptions of images and the page's keywords and description.
    pub text: String,
    /// Whether it is the title, an `<h1>` or an `<h2>`.
    pub heading: bool,
}

pub(crate) fn blocks(document: &Document<'_>) -> Vec<Block> {
    let mut blocks = vec![Block::default()];
    gather(document, 0, true, &mut blocks);

    let mut children = vec![0; blocks.len()];
    let mut keep = vec![true; blocks.len()];
    for (at, block) in blocks.iter().enumerate().rev() {
        let Some(parent) = block.parent else { continue };
        keep[at] = children[at] > 1 || !block.text.trim().is_empty();
        children[parent] += if keep[at] { 1 } else { children[at] };
    }
    let kept = contract(blocks.iter().map(|block| block.parent).zip(keep));
    kept.into_iter().map(|(at, parent)| Block { parent, ..std::mem::take(&mut blocks[at]) }).collect()
}

fn gather(document: &Document<'_>, mut open: usize, fallbacks: bool, blocks: &mut Vec<Block>) {
    let starts_block = |tag: Tag| (tag.is_block() && !matches!(tag, Tag::Br | Tag::Hr)) || tag == Tag::Title;
    let mut walk = document.root().walk();
    while let Some(edge) = walk.next() {
        match edge {
            Edge::Open(node) if node.is_element() => {
                let tag = node.tag();
                if starts_block(tag) {
                    blocks[open].text.push(' ');
                    let heading = matches!(tag, Tag::Title | Tag::H1 | Tag::H2);
                    blocks.push(Block { parent: Some(open), text: String::new(), heading });
                    open = blocks.len() - 1;
                } else if let Some(text) = stands_for(node) {
                    blocks[open].text.extend([" ", text, " "]);
                }
                if tag.is_opaque() {
                    walk.skip_children();
                }
                // On a page of frames this is all the text there is. The parser leaves it as markup.
                if fallbacks
                    && tag == Tag::Noframes
                    && let Some(inner) = node.fallback()
                {
                    gather(&inner, open, false, blocks);
                }
            }
            Edge::Open(node) => blocks[open].text.push_str(node.as_text().unwrap_or_default()),
            Edge::Close(node) if starts_block(node.tag()) => open = blocks[open].parent.unwrap_or(0),
            Edge::Close(node) if node.tag() == Tag::A => blocks[open].text.push(' '),
            Edge::Close(_) => {}
        }
    }
}

/// The text in an element's attributes; an empty one if the element merely parts two words.
fn stands_for(element: Node<'_>) -> Option<&str> {
    let describes = |name: &str| ["keywords", "description"].iter().any(|one| name.eq_ignore_ascii_case(one));
    match element.tag() {
        Tag::Meta if element.attr("name").is_some_and(describes) => element.attr("content"),
        Tag::Img | Tag::Area | Tag::Br | Tag::Hr | Tag::A | Tag::Option | Tag::Button => {
            Some(element.attr("alt").unwrap_or_default())
        }
        _ => None,
    }
}

/// Takes nodes out of a tree whose parents come first, and hands their children to their parent. Given each node's
/// parent and whether to keep it, returns each kept node's old place and its parent's new one.
pub(crate) fn contract(nodes: impl Iterator<Item = (Option<usize>, bool)>) -> Vec<(usize, Option<usize>)> {
    let (mut kept, mut stand_in) = (Vec::new(), Vec::<Option<usize>>::new());
    for (at, (parent, keep)) in nodes.enumerate() {
        let parent = parent.and_then(|parent| stand_in[parent]);
        stand_in.push(if keep { Some(kept.len()) } else { parent });
        if keep {
            kept.push((at, parent));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(html: &str) -> Vec<(Option<usize>, String)> {
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        blocks(&Document::parse(html).unwrap())
            .iter()
            .map(|block| (block.parent, words(&block.text)))
            .collect()
    }

    #[test]
    fn keeps_the_blocks_that_hold_or_group_text() {
        let html = "<div><div><ul><li>港<b>口</b><script>x()</script><li><a>Ships</a><a><img alt=Tides></a></ul><p></div>";
        let expected = [(None, ""), (Some(0), ""), (Some(1), "港口"), (Some(1), "Ships Tides")];
        assert_eq!(outline(html), expected.map(|(parent, text)| (parent, text.to_owned())));
    }

    #[test]
    fn reads_what_a_page_of_frames_says_instead() {
        let found = outline("<frameset><frame src=a><noframes><p>Harbour office</noframes></frameset>");
        assert_eq!(found.last().unwrap().1, "Harbour office");
    }

    #[test]
    fn children_of_a_removed_node_go_to_its_parent() {
        let nodes = [(None, true), (Some(0), false), (Some(1), false), (Some(2), true), (Some(3), true)];
        assert_eq!(contract(nodes.into_iter()), [(0, None), (3, Some(0)), (4, Some(1))]);
    }
}
