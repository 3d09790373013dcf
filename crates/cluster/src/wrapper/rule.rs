//! One way of finding a value on a page.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use webmine_dom::{Node, Selector};

use super::view::{View, column_heading, one_line, same_label};

/// A CSS selector that is stored as it was written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Css {
    pub text: Arc<str>,
    pub selector: Selector,
}

impl TryFrom<String> for Css {
    type Error = webmine_dom::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self { selector: text.parse()?, text: text.into() })
    }
}

impl From<Css> for String {
    fn from(css: Css) -> Self {
        css.text.as_ref().into()
    }
}

impl Hash for Css {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

/// What is taken from a selected element.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) enum Read {
    /// All its text.
    #[default]
    All,
    /// Each run of text directly inside it.
    Own,
    Attribute(String),
    /// An attribute, resolved against the page's address.
    Link(String),
}

impl TryFrom<String> for Read {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once('@') {
            None if text == "all" => Ok(Self::All),
            None if text == "own" => Ok(Self::Own),
            Some(("", name)) => Ok(Self::Attribute(name.to_ascii_lowercase())),
            Some(("url", name)) => Ok(Self::Link(name.to_ascii_lowercase())),
            _ => Err(format!("`{text}` is none of all, own, @attribute and url@attribute")),
        }
    }
}

impl From<Read> for String {
    fn from(read: Read) -> Self {
        match read {
            Read::All => "all".into(),
            Read::Own => "own".into(),
            Read::Attribute(name) => format!("@{name}"),
            Read::Link(name) => format!("url@{name}"),
        }
    }
}

/// The keys are described for users in `docs/wrappers.md`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    pub select: Css,
    #[serde(default, skip_serializing_if = "is_default")]
    pub read: Read,
    pub after: Option<String>,
    pub within: Option<usize>,
    pub under: Option<String>,
    pub from: Option<String>,
    pub until: Option<String>,
    pub nth: Option<std::num::NonZeroUsize>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Rule {
    pub fn new(select: Css, read: Read) -> Self {
        Self { select, read, after: None, within: None, under: None, from: None, until: None, nth: None }
    }

    pub fn label(&self) -> Option<&str> {
        self.after.as_deref().or(self.under.as_deref())
    }

    /// What it would read from in and below `scope`, in document order: the selected elements, or their own texts.
    pub fn nodes<'d>(&self, view: &View<'d>, scope: Node<'d>) -> Vec<Node<'d>> {
        let itself = self.select.selector.matches(scope).then_some(scope);
        let elements: Vec<_> = itself.into_iter().chain(scope.select(&self.select.selector)).collect();
        if self.read != Read::Own {
            return elements;
        }
        let is_selected =
            |holder: Node| elements.binary_search_by_key(&holder.id(), |node| node.id()).is_ok();
        view.texts_in(scope).iter().filter(|text| is_selected(text.holder)).map(|text| text.node).collect()
    }

    /// The value among the rule's [`nodes`](Self::nodes), and the node that it is read from.
    pub fn value<'d>(&self, view: &View<'d>, nodes: &[Node<'d>]) -> Option<(Node<'d>, String)> {
        let mut found = self.matches(view, nodes);
        match self.nth {
            Some(nth) => found.nth(nth.get() - 1),
            None if self.label().is_some() => found.next(),
            // With neither label nor number to go by, a choice between values would be a guess.
            None => found.next().filter(|first| found.all(|other| other.1 == first.1)),
        }
    }

    /// Everything that meets the rule's conditions, in document order.
    pub fn matches<'d>(
        &self,
        view: &View<'d>,
        nodes: &[Node<'d>],
    ) -> impl Iterator<Item = (Node<'d>, String)> {
        let follows = |node: Node, label: &str| {
            let before = view.texts[..view.position(node)].iter().rev();
            before.take(self.within.unwrap_or(1)).any(|text| same_label(&text.text, label))
        };
        let is_under =
            |node: Node, label: &str| column_heading(node).is_some_and(|top| same_label(&top.text(), label));
        nodes
            .iter()
            .copied()
            .filter(move |&node| self.after.as_ref().is_none_or(|label| follows(node, label)))
            .filter(move |&node| self.under.as_ref().is_none_or(|label| is_under(node, label)))
            .filter_map(|node| Some((node, self.cut(self.read.take(node)?)?)))
    }

    fn cut(&self, text: String) -> Option<String> {
        let mut value = text.as_str();
        if let Some(from) = &self.from {
            value = value.split_once(from)?.1.trim_start();
        }
        if let Some((before, _)) = self.until.as_ref().and_then(|until| value.split_once(until)) {
            value = before.trim_end();
        }
        (!value.is_empty()).then(|| value.into())
    }
}

impl Read {
    pub fn take(&self, node: Node) -> Option<String> {
        match self {
            Self::All => Some(node.text()),
            Self::Own => node.as_text().map(one_line),
            Self::Attribute(name) => node.attr(name).map(one_line),
            Self::Link(name) => {
                let reference = node.attr(name)?;
                Some(node.document().resolve(reference).map_or_else(|| one_line(reference), String::from))
            }
        }
    }
}
