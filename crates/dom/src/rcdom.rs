//! Documents from markup5ever_rcdom's trees.

use html5ever::tendril::TendrilSink;
use markup5ever_rcdom::{NodeData, RcDom};

use crate::parse::{Arena, Child};
use crate::record::{Attribute, Content, Span};
use crate::{Document, Error, Kind, Limits};

/// Parses with html5ever's own tokenizer into an `RcDom`, then converts that: the slow reference that
/// [`Document::parse`] is tested against.
///
/// # Errors
/// If the tree is past one of the default [`Limits`].
pub fn parse_stock(html: &str) -> Result<Document<'static>, Error> {
    let mut options = html5ever::ParseOpts::default();
    // html5ever would also drop a U+FEFF that follows a script.
    options.tokenizer.discard_bom = false;
    let html = html.strip_prefix('\u{feff}').unwrap_or(html);
    Document::try_from(&html5ever::parse_document(RcDom::default(), options).one(html))
}

/// Copies the tree, within the default [`Limits`]. There is no source, so every span is empty.
impl TryFrom<&RcDom> for Document<'static> {
    type Error = Error;

    fn try_from(dom: &RcDom) -> Result<Self, Error> {
        let mut arena = Arena::new("", Limits::default());
        let mut todo: Vec<_> =
            dom.document.children.borrow().iter().rev().map(|child| (child.clone(), 0)).collect();
        while let Some((mut node, parent)) = todo.pop() {
            let mut leaf = |kind, text: &str| Content::new(kind, arena.keep(text), Span::default());
            let mut contents = None;
            let content = match &node.data {
                NodeData::Document | NodeData::ProcessingInstruction { .. } => continue,
                NodeData::Doctype { name, .. } => leaf(Kind::Doctype, name),
                NodeData::Text { contents } => {
                    let data = arena.keep(&contents.borrow());
                    arena.text(data, Span::default())
                }
                NodeData::Comment { contents } => leaf(Kind::Comment, contents),
                NodeData::Element { name, attrs, template_contents, .. } => {
                    contents = template_contents.borrow().clone();
                    let first = arena.attributes.len();
                    for attribute in attrs.borrow().iter() {
                        let name = match attribute.name.prefix.as_deref() {
                            None | Some("") => arena.keep(&attribute.name.local),
                            Some(prefix) => arena.keep(&format!("{prefix}:{}", &*attribute.name.local)),
                        };
                        let value = arena.keep(&attribute.value);
                        arena.attributes.push(Attribute { name, value });
                    }
                    arena.element(name, Span::new(first, arena.attributes.len()), Span::default())
                }
            };
            let id = arena.create(content);
            arena.append(parent, Child::Node(id));
            arena.check()?;
            if arena.strings.extra.len() > arena.limits.max_bytes {
                return Err(Error::TooLarge(arena.limits.max_bytes));
            }
            node = contents.unwrap_or(node);
            todo.extend(node.children.borrow().iter().rev().map(|child| (child.clone(), id)));
        }
        Ok(arena.finish().with_source("".into()))
    }
}
