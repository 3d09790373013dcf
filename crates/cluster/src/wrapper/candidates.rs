//! Finds an example's value on its page, and lists the rules that would lead there.

use std::num::NonZeroUsize;
use std::rc::Rc;

use foldhash::HashMap;
use webmine_dom::Node;

use super::rule::{Css, Read, Rule};
use super::selectors;
use super::view::{View, bare, column_heading, ends_in_colon, ink, is_hidden, one_line};

/// How many places of each sort are tried for one value.
const PLACES: usize = 8;
const PARTS: usize = 3;

/// How many texts before a value its label may stand.
const REACH: usize = 4;

/// A place in a long list is not worth counting to.
const MAX_NTH: usize = 12;

/// A list's values are one text while its rules are learned, with this between them.
pub(super) const BETWEEN: &str = "\u{1f}";
/// What may stand between a list's values within one text, each with its trust.
const SEPARATORS: [(&str, f32); 8] = [
    (",", -0.1),
    ("、", -0.1),
    ("，", -0.1),
    (";", -0.1),
    ("；", -0.1),
    ("|", -0.1),
    ("/", -0.2),
    (" ", -0.5),
];
/// What a reader does not see is seldom what an example was copied from.
const HIDDEN_TRUST: f32 = -1.0;

const ATTRIBUTES: [&str; 9] =
    ["content", "href", "src", "data-src", "data-original", "datetime", "title", "alt", "value"];

/// A page that remembers what each selector matched, as many candidate rules share one.
pub(super) struct Lesson<'d> {
    pub view: View<'d>,
    /// By the selector, and whether own texts are read.
    selected: HashMap<(Css, bool), Rc<[Node<'d>]>>,
}

/// Where a value stands, and how it is read from there.
struct Place<'d> {
    node: Node<'d>,
    read: Read,
    from: Option<String>,
    until: Option<String>,
    trust: f32,
}

impl<'d> Lesson<'d> {
    pub fn new(view: View<'d>) -> Self {
        Self { view, selected: HashMap::default() }
    }

    pub fn value(&mut self, rule: &Rule, many: bool) -> Option<String> {
        let nodes = self.nodes(rule);
        let values: Vec<_> =
            rule.values(&self.view, &nodes, many).into_iter().map(|(_, value)| value).collect();
        (!values.is_empty()).then(|| values.join(BETWEEN))
    }

    /// Rules that may give all of these values here: from like elements, or by splitting one text.
    pub fn list_candidates(&mut self, joined: &str) -> Vec<(Rule, f32)> {
        let mut rules = self.candidates(joined.split(BETWEEN).next().unwrap_or_default());
        for (separator, doubt) in SEPARATORS.into_iter().filter(|_| joined.contains(BETWEEN)) {
            for spelling in [separator.to_owned(), format!("{separator} ")] {
                let whole = self.candidates(&joined.replace(BETWEEN, &spelling));
                rules.extend(
                    whole
                        .into_iter()
                        .map(|(rule, trust)| (Rule { split: Some(separator.into()), ..rule }, trust + doubt)),
                );
            }
        }
        rules.retain(|(rule, _)| rule.nth.is_none() && rule.within.is_none());
        rules
    }

    fn nodes(&mut self, rule: &Rule) -> Rc<[Node<'d>]> {
        let select = || rule.nodes(&self.view, self.view.document.root()).into();
        Rc::clone(self.selected.entry((rule.select.clone(), rule.read == Read::Own)).or_insert_with(select))
    }

    /// Rules that may give this value here, each with its trust. None if the value is not on the page.
    pub fn candidates(&mut self, value: &str) -> Vec<(Rule, f32)> {
        let mut rules = Vec::new();
        for place in places(&self.view, &one_line(value)) {
            let holder = place.node.parent().filter(|_| place.node.is_text()).unwrap_or(place.node);
            let doubt = if is_hidden(holder) { HIDDEN_TRUST } else { 0.0 };
            for (selector, trust) in selectors::reaching(holder) {
                let Ok(select) = Css::try_from(selector) else { continue };
                let (from, until) = (place.from.clone(), place.until.clone());
                let plain = Rule { from, until, ..Rule::new(select, place.read.clone()) };
                let nodes = self.nodes(&plain);
                for (rule, bonus) in self.anchored(plain, place.node) {
                    let trust = place.trust + doubt + trust + bonus;
                    let nth = rule
                        .matches(&self.view, &nodes)
                        .take(MAX_NTH)
                        .position(|(node, _)| node == place.node);
                    let Some(nth) = nth else { continue };
                    if nth > 0 || rule.label().is_none() {
                        let doubt = if nth == 0 { 0.3 } else { 0.8 + 0.05 * nth as f32 };
                        rules.push((Rule { nth: NonZeroUsize::new(nth + 1), ..rule.clone() }, trust - doubt));
                    }
                    rules.extend((nth == 0).then_some((rule, trust)));
                }
            }
        }
        rules
    }

    /// The rule alone, and tied to each label near the node, with the trust that the label adds.
    fn anchored(&self, plain: Rule, node: Node) -> Vec<(Rule, f32)> {
        let mut rules = Vec::new();
        let position = self.view.position(node);
        let after_colon =
            self.view.texts.get(position).is_some_and(|text| text.text.starts_with([':', '：']));
        for (skipped, text) in self.view.texts[..position].iter().rev().take(REACH).enumerate() {
            let Some(label) = text.label() else { continue };
            let bonus = match (skipped, text.looks_like_label()) {
                (0, _) if after_colon || ends_in_colon(&text.text) => 1.3,
                (0, true) => 1.0,
                (0, false) => 0.1,
                (_, true) => -0.1,
                (_, false) => -0.3,
            };
            let within = (skipped > 0).then_some(skipped + 1);
            rules.push((Rule { after: Some(label.into()), within, ..plain.clone() }, bonus));
        }
        if let Some(heading) =
            column_heading(node).map(Node::text).filter(|text| (1..=40).contains(&text.len()))
        {
            rules.push((Rule { under: Some(bare(&heading).into()), ..plain.clone() }, 0.3));
        }
        rules.push((plain, 0.0));
        rules
    }
}

fn places<'d>(view: &View<'d>, value: &str) -> Vec<Place<'d>> {
    let exact = |node, read, trust| Place { node, read, from: None, until: None, trust };
    let is_value = |text: &str| ink(text).eq(ink(value));
    let length = ink(value).count();
    let mut places = Vec::new();

    let starts_value =
        |text: &str| ink(text).zip(ink(value)).all(|(a, b)| a == b) && ink(text).count() <= length;
    let mut found = 0;
    for text in view.texts.iter().filter(|text| starts_value(&text.text)) {
        let before = places.len();
        places.extend(is_value(&text.text).then(|| exact(text.node, Read::Own, -0.02)));
        // The wrappers that hold nothing else count too: a name may be a link on one page and not on the next.
        let is_short =
            |node: &Node| view.texts_in(*node).iter().flat_map(|text| ink(&text.text)).nth(length).is_none();
        let whole = text.node.ancestors().take_while(is_short).filter(|node| is_value(&node.text())).take(2);
        places.extend(whole.enumerate().map(|(height, node)| exact(node, Read::All, -0.1 * height as f32)));
        found += usize::from(places.len() > before);
        if found == PLACES {
            break;
        }
    }

    let attributes =
        view.document.nodes().flat_map(|node| node.attrs().map(move |(name, text)| (node, name, text)));
    let read_as = |(node, name, text): (Node<'d>, &str, &str)| {
        let is_link = || {
            value.contains("://") && node.document().resolve(text).is_some_and(|url| url.as_str() == value)
        };
        let read =
            if is_value(text) { Read::Attribute } else { is_link().then_some(Read::Link as fn(_) -> _)? };
        Some(exact(node, read(name.into()), if name == "content" { -0.3 } else { -0.7 }))
    };
    places
        .extend(attributes.filter(|(_, name, _)| ATTRIBUTES.contains(name)).filter_map(read_as).take(PARTS));

    // Part of a text, as in `来源：日报 作者：王明`, or of an element whose own markup runs through the value.
    let texts = view.texts.iter().filter_map(|text| parts(text.node, Read::Own, &text.text, value));
    places.extend(texts.take(PARTS).flatten());
    if places.is_empty() {
        let small = view.document.nodes().rev().filter(|node| (3..200).contains(&node.subtree().len()));
        places.extend(small.filter_map(|node| parts(node, Read::All, &node.text(), value)).take(1).flatten());
    }
    places
}

/// The ways of cutting the value out of a longer text.
fn parts<'d>(node: Node<'d>, read: Read, text: &str, value: &str) -> Option<Vec<Place<'d>>> {
    let splits_word = |a: Option<char>, b: Option<char>| {
        a.zip(b).is_some_and(|(a, b)| {
            a.is_ascii_digit() && b.is_ascii_digit() || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
        })
    };
    let mut sides = text.match_indices(value).map(|(at, _)| (&text[..at], &text[at + value.len()..]));
    let (before, after) = sides.find(|(before, after)| {
        !splits_word(before.chars().last(), value.chars().next())
            && !splits_word(value.chars().last(), after.chars().next())
            && before.len() + after.len() > 0
    })?;

    let last_word = before.trim_end().rsplit(' ').next().unwrap_or_default();
    let tail = |chars: usize| last_word.char_indices().rev().nth(chars - 1).map(|(at, _)| &last_word[at..]);
    let starts = [Some(before.trim_end()).filter(|all| all.len() <= 40), Some(last_word), tail(3), tail(1)];
    let first_word =
        after.trim_start().split_inclusive([' ', ':', '：']).next().unwrap_or_default().trim_end();
    let head = |text: &'_ str| text.chars().next().map(String::from);
    // A space ends a Chinese value, whatever follows it; an English one may go on.
    let ends = [
        (head(after), if value.is_ascii() { -0.1 } else { 0.05 }),
        (Some(first_word.to_owned()), 0.0),
        (head(first_word), -0.05),
    ];

    let mut places: Vec<Place> = Vec::new();
    for start in starts.into_iter().flatten() {
        for (end, doubt) in &ends {
            let from = Some(start.to_owned()).filter(|from| !from.is_empty());
            let until = end.clone().filter(|until| !until.is_empty());
            let is_label = ends_in_colon(start) && start.contains(char::is_alphabetic);
            let has_number = from.iter().chain(&until).any(|text| text.contains(char::is_numeric));
            let trust = doubt + if is_label { 0.8 } else { -0.7 } - if has_number { 0.4 } else { 0.0 };
            if !places.iter().any(|place| (&place.from, &place.until) == (&from, &until)) {
                places.push(Place { node, read: read.clone(), from, until, trust });
            }
        }
    }
    Some(places)
}
