//! One way of finding a value on a page.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use regex::Regex;
use serde::{Deserialize, Serialize};
use webmine_core::Url;
use webmine_dom::{Node, Selector, Tag};

use super::json;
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

/// A regular expression that is stored as it was written.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Expression(Regex);

impl TryFrom<String> for Expression {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> Self {
        expression.0.as_str().into()
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Eq for Expression {}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_str().hash(state);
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
    /// The values at a path in the JSON that it holds.
    Json(String),
}

impl TryFrom<String> for Read {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if let Some(path) = text.strip_prefix("json:") {
            return Ok(Self::Json(path.into()));
        }
        match text.split_once('@') {
            None if text == "all" => Ok(Self::All),
            None if text == "own" => Ok(Self::Own),
            Some(("", name)) => Ok(Self::Attribute(name.to_ascii_lowercase())),
            Some(("url", name)) => Ok(Self::Link(name.to_ascii_lowercase())),
            _ => Err(format!("`{text}` is none of all, own, @attribute, url@attribute and json:path")),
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
            Read::Json(path) => format!("json:{path}"),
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
    pub split: Option<String>,
    pub regex: Option<Expression>,
    pub nth: Option<std::num::NonZeroUsize>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Rule {
    pub fn new(select: Css, read: Read) -> Self {
        Self {
            select,
            read,
            after: None,
            within: None,
            under: None,
            from: None,
            until: None,
            split: None,
            regex: None,
            nth: None,
        }
    }

    pub fn label(&self) -> Option<&str> {
        self.after.as_deref().or(self.under.as_deref())
    }

    /// Whether it counts its way to a value, and so gives a neighbour's when the page shifts.
    pub fn is_positional(&self) -> bool {
        self.nth.is_some() || self.within.is_some() || self.select.text.contains(":nth-")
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

    /// The value among the rule's [`nodes`](Self::nodes), or `many` of them, each with the node that it is
    /// read from.
    pub fn values<'d>(&self, view: &View<'d>, nodes: &[Node<'d>], many: bool) -> Vec<(Node<'d>, String)> {
        let mut found = self.matches(view, nodes);
        let one = match self.nth {
            Some(nth) => found.nth(nth.get() - 1),
            None if many && self.after.is_none() => return found.collect(),
            None if many => {
                return found.next().map_or_else(Vec::new, |(first, _)| self.run(view, nodes, first));
            }
            None if self.label().is_some() => found.next(),
            // With neither label nor number to go by, a choice between values would be a guess.
            None => found.next().filter(|first| found.all(|other| other.1 == first.1)),
        };
        one.into_iter().collect()
    }

    /// The values of `first` and the nodes after it, until other words come between them, as the next label does.
    fn run<'d>(&self, view: &View<'d>, nodes: &[Node<'d>], first: Node<'d>) -> Vec<(Node<'d>, String)> {
        let (mut values, mut end) = (Vec::new(), view.position(first));
        for &node in nodes.iter().skip_while(|&&node| node != first) {
            let Some(between) = view.texts.get(end..view.position(node)) else { continue };
            let is_label =
                node != first && view.texts_in(node).first().is_some_and(|text| text.looks_like_label());
            if is_label || between.iter().any(|text| text.has_words() && !matches!(&*text.text, "and" | "和"))
            {
                break;
            }
            values.extend(self.texts(node).map(|text| (node, text)));
            end = view.position(node) + view.texts_in(node).len();
        }
        values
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
            .flat_map(|node| self.texts(node).map(move |text| (node, text)))
    }

    /// What is read from a node, cut, split and matched.
    fn texts(&self, node: Node) -> impl Iterator<Item = String> + use<> {
        let mut texts: Vec<_> = self.read.take(node).into_iter().filter_map(|text| self.cut(text)).collect();
        if let Some(separator) = self.split.as_deref().filter(|separator| !separator.is_empty()) {
            texts = texts.iter().flat_map(|text| text.split(separator)).map(one_line).collect();
        }
        if let Some(Expression(regex)) = &self.regex {
            let found = texts.iter().flat_map(|text| regex.captures_iter(text));
            texts = found
                .filter_map(|groups| groups.get(1).or(groups.get(0)))
                .map(|part| part.as_str().into())
                .collect();
        }
        texts.into_iter().filter(|text| !text.is_empty())
    }

    fn cut(&self, text: String) -> Option<String> {
        let mut value = text.as_str();
        if let Some(from) = &self.from {
            value = value.split_once(from)?.1.trim_start();
        }
        if let Some((before, _)) = self.until.as_ref().and_then(|until| value.split_once(until)) {
            value = before.trim_end();
        }
        Some(if value.len() == text.len() { text } else { value.into() })
    }
}

impl Read {
    fn take(&self, node: Node) -> Vec<String> {
        let one = match self {
            Self::All => Some(node.text()),
            Self::Own => node.as_text().map(one_line),
            Self::Attribute(name) => node.attr(name).map(one_line),
            Self::Link(name) => node.attr(name).map(|reference| absolute(node, reference)),
            Self::Json(path) => return json::at_path(&json::parse(node.raw_text()), path),
        };
        one.into_iter().collect()
    }
}

/// A saved page has no address, but may state one.
fn absolute(node: Node, reference: &str) -> String {
    let by_canonical = || {
        let mut links = node.document().nodes().filter(|node| node.tag() == Tag::Link);
        let canonical = links.find(|link| link.attr("rel") == Some("canonical"))?.attr("href")?;
        Url::parse(canonical).ok()?.join(reference).ok()
    };
    node.document().resolve(reference).or_else(by_canonical).map_or_else(|| one_line(reference), String::from)
}
