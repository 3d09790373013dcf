//! CSS selectors, by the `selectors` crate.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use cssparser::ToCss;
use precomputed_hash::PrecomputedHash;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{
    self, ElementSelectorFlags, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags,
    QuirksMode, SelectorCaches,
};
use selectors::parser::{Component, NonTSPseudoClass, ParseRelative, PseudoElement, SelectorParseErrorKind};
use selectors::{Element, OpaqueElement, SelectorImpl, SelectorList};

use crate::{Document, Error, Kind, Namespace, Node, Tag};

/// A list of CSS selectors, with `:has`, `:is`, `:not` and the structural pseudo-classes.
///
/// ```
/// use webmine_dom::{Document, Selector};
///
/// let document = Document::parse("<ul class=tides><li>High<li>Low</ul>")?;
/// let last: Selector = ".tides > li:last-child".parse()?;
/// assert_eq!(document.select(&last).map(|item| item.text()).collect::<Vec<_>>(), ["Low"]);
/// # Ok::<(), webmine_dom::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selector {
    list: SelectorList<Css>,
    /// One for each selector of the list.
    keys: Arc<[Key]>,
}

/// What a selector asks of the element itself. Most elements fail that, which is quick to see.
#[derive(Debug, Default, PartialEq, Eq)]
struct Key {
    tag: Option<Tag>,
    id: Option<Name>,
    class: Option<Name>,
}

impl Key {
    fn of(selector: &selectors::parser::Selector<Css>) -> Self {
        let mut key = Self::default();
        // This ends at the last combinator.
        for component in selector.iter() {
            match component {
                Component::LocalName(name) => key.tag = Some(Tag::from_name(&name.lower_name.0)),
                Component::ID(id) => key.id = Some(id.clone()),
                Component::Class(class) => key.class = Some(class.clone()),
                _ => {}
            }
        }
        key
    }

    #[inline]
    fn admits(&self, element: Node<'_>) -> bool {
        // Inside a drawing, an element of any name has the tag `Other`.
        self.tag.is_none_or(|tag| element.tag() == tag || element.tag() == Tag::Other)
            && self.id.as_ref().is_none_or(|id| element.attr("id") == Some(&id.0))
            && self
                .class
                .as_ref()
                .is_none_or(|class| element.attr("class").is_some_and(|own| own.len() >= class.0.len()))
    }
}

impl Selector {
    /// Parses a selector list.
    ///
    /// # Errors
    /// [`Error::Selector`] if the text is no selector, or is one that cannot match a saved page.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let list = SelectorList::parse(&Css, &mut cssparser::Parser::new(text), ParseRelative::No).map_err(
            |error| Error::Selector { selector: text.to_owned(), cause: format!("{:?}", error.kind) },
        )?;
        Ok(Self { keys: list.slice().iter().map(Key::of).collect(), list })
    }

    /// Whether the node is an element that it selects.
    pub fn matches(&self, node: Node<'_>) -> bool {
        self.may_match(node) && self.matches_with(node, &mut SelectorCaches::default())
    }

    #[inline]
    fn may_match(&self, node: Node<'_>) -> bool {
        node.is_element() && self.keys.iter().any(|key| key.admits(node))
    }

    fn matches_with(&self, element: Node<'_>, caches: &mut SelectorCaches) -> bool {
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        matching::matches_selector_list(&self.list, Subject(element), &mut context)
    }
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.to_css(f)
    }
}

impl<'d> Node<'d> {
    /// The elements below it that match, in document order.
    pub fn select(self, selector: &Selector) -> impl Iterator<Item = Node<'d>> {
        let mut caches = SelectorCaches::default();
        self.descendants()
            .filter(move |&node| selector.may_match(node) && selector.matches_with(node, &mut caches))
    }
}

impl Document<'_> {
    /// The elements that match, in document order.
    pub fn select<'d>(&'d self, selector: &Selector) -> impl Iterator<Item = Node<'d>> {
        self.root().select(selector)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Css;

impl SelectorImpl for Css {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Value;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = Never;
    type PseudoElement = Never;
}

impl selectors::Parser<'_> for Css {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Name(String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

/// Hashes serve only the Bloom filter, which is not used.
impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Value(String);

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self(value.to_owned())
    }
}

impl AsRef<str> for Value {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Value {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_string(&self.0, out)
    }
}

/// A saved page has no hover state and no pseudo-elements.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Never {}

impl ToCss for Never {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}

impl PseudoElement for Never {}

impl NonTSPseudoClass for Never {
    fn is_active_or_hover(&self) -> bool {
        match *self {}
    }

    fn is_user_action_state(&self) -> bool {
        match *self {}
    }
}

/// Keeps the `selectors` crate out of the public API of [`Node`].
#[derive(Debug, Clone, Copy)]
struct Subject<'d>(Node<'d>);

fn first_element<'d>(from: Option<Node<'d>>, step: fn(Node<'d>) -> Option<Node<'d>>) -> Option<Subject<'d>> {
    std::iter::successors(from, |node| step(*node)).find(|node| node.is_element()).map(Subject)
}

impl Element for Subject<'_> {
    type Impl = Css;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.0.record)
    }

    fn parent_element(&self) -> Option<Self> {
        self.0.parent().filter(|parent| parent.is_element()).map(Subject)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        first_element(self.0.previous_sibling(), Node::previous_sibling)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        first_element(self.0.next_sibling(), Node::next_sibling)
    }

    fn first_element_child(&self) -> Option<Self> {
        first_element(self.0.first_child(), Node::next_sibling)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.0.namespace() == Namespace::Html
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.0.name() == name.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.0.name() == other.0.name()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Name>,
        name: &Name,
        test: &AttrSelectorOperation<&Value>,
    ) -> bool {
        self.0.attr(&name.0).is_some_and(|value| test.eval_str(value))
    }

    fn has_id(&self, id: &Name, case: CaseSensitivity) -> bool {
        self.0.attr("id").is_some_and(|own| case.eq(own.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, name: &Name, case: CaseSensitivity) -> bool {
        self.0.classes().any(|own| case.eq(own.as_bytes(), name.0.as_bytes()))
    }

    fn is_link(&self) -> bool {
        matches!(self.0.tag(), Tag::A | Tag::Area) && self.0.attr("href").is_some()
    }

    fn is_empty(&self) -> bool {
        self.0.children().all(|child| child.kind() == Kind::Comment)
    }

    fn is_root(&self) -> bool {
        self.parent_element().is_none()
    }

    fn match_non_ts_pseudo_class(&self, class: &Never, _: &mut MatchingContext<'_, Css>) -> bool {
        match *class {}
    }

    fn match_pseudo_element(&self, element: &Never, _: &mut MatchingContext<'_, Css>) -> bool {
        match *element {}
    }

    fn has_namespace(&self, _: &Name) -> bool {
        false
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selects_as_css_does() {
        let html =
            "<dl id=facts><dt>A<dd class='x y'>B<dt>C<dd data-unit=kg><b>D</b></dl><svg><a>E</a><g>F</svg>";
        let document = Document::parse(html).unwrap();
        for (css, want) in [
            ("DD.y", "B"),
            ("#facts > dt + dd", "BD"),
            ("dd[data-unit^=k], dt:nth-of-type(1)", "AD"),
            ("dd:has(b)", "D"),
            ("dd:not(.x)", "D"),
            ("dl#facts", "A B C D"),
            ("a, g", "EF"),
        ] {
            let selector = Selector::parse(css).unwrap();
            assert_eq!(document.select(&selector).map(Node::text).collect::<String>(), want, "{css}");
            assert_eq!(selector.to_string().parse::<Selector>().unwrap().to_string(), selector.to_string());
        }
        assert!(Selector::parse("a:hover").is_err());
    }
}
