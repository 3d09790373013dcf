//! Finds, with no examples, the values that differ between the pages of a class.

use foldhash::{HashMap, HashSet};
use webmine_crawl::is_in_frame;
use webmine_dom::{Node, Tag};

use super::field::List;
use super::names::{is_plural, is_singular, suggest, words};
use super::view::{Text, View, bare, labelled_parts, picture_attribute};
use crate::mark::{hash, hash_shape};

const MAX_FIELDS: usize = 24;
/// The values of a list, such as tags, are no longer than this.
const ITEM_CHARS: usize = 40;
/// What leads to a neighbouring page is no fact about this one.
const NEIGHBOURS: [&str; 10] =
    ["prev", "previous", "next", "newer", "older", "上一篇", "下一篇", "上一条", "下一条", "上一页"];

/// A field, as its values on each page.
pub(super) struct Proposal {
    /// Names for it, the best first.
    pub wishes: Vec<String>,
    pub values: Vec<Vec<String>>,
    pub many: bool,
    /// Whether it is known by a label, so that a page without the label has no such field.
    pub labelled: bool,
}

/// The places in the template that hold an article on some page, and so its few words on another.
pub(super) struct Bodies(HashSet<u64>);

impl Bodies {
    pub fn new(pages: &[&View]) -> Self {
        let bodies = pages.iter().flat_map(|view| view.document.nodes().filter(|&node| view.is_body(node)));
        Self(bodies.map(path).collect())
    }

    pub fn contains(&self, node: Node) -> bool {
        node.tag().is_block() && self.0.contains(&path(node))
    }
}

/// A place in the template.
struct Slot<'d> {
    label: Option<String>,
    holder: Node<'d>,
    values: Vec<Vec<String>>,
    /// Whether some page has it in places apart: then it belongs to records or to running text.
    scattered: bool,
}

struct Slots<'d> {
    all: Vec<Slot<'d>>,
    numbers: HashMap<u64, usize>,
    pages: usize,
    bodies: Bodies,
}

impl<'d> Slots<'d> {
    /// Notes a value, and returns its slot's number.
    fn note(&mut self, key: u64, label: Option<&str>, holder: Node<'d>, page: usize, value: &str) -> usize {
        let number = *self.numbers.entry(key).or_insert(self.all.len());
        if number == self.all.len() {
            let (label, values) = (label.map(String::from), vec![Vec::new(); self.pages]);
            self.all.push(Slot { label, holder, values, scattered: false });
        }
        let slot = &mut self.all[number];
        match slot.values[page].first() {
            // A lead may be set just as the article is.
            Some(first) if self.bodies.contains(holder) => {
                if value.len() > first.len() {
                    slot.values[page][0] = value.into();
                }
            }
            Some(first) => slot.scattered |= first != value,
            None => slot.values[page].push(value.into()),
        }
        number
    }

    fn read(&mut self, page: usize, view: &View<'d>, lists: &[List], is_template: impl Fn(&&str) -> bool) {
        let records: Vec<_> =
            lists.iter().flat_map(|list| view.document.select(&list.select.selector)).collect();
        let is_apart = |node: Node| records.iter().any(|record| record.contains(node));
        let wholes: Vec<_> = view
            .document
            .nodes()
            .filter(|&node| self.bodies.contains(node) || view.is_running_text(node))
            .collect();
        // The slot of the last value, and that value's text.
        let mut last: Option<(usize, &Text)> = None;
        for (i, text) in view.texts.iter().enumerate().filter(|(_, text)| text.has_words()) {
            let label = view.label_before(i).filter(&is_template);
            let previous = last.take();
            // The facts of a page may stand beside its text.
            let is_fact = label.is_some() && text.holder.ancestors().any(|node| node.tag() == Tag::Aside);
            if text.is_hidden()
                || leads_to_neighbour(text.holder, label)
                || is_apart(text.node)
                || is_in_frame(text.holder) && !is_fact
            {
                continue;
            }
            let is_heading = text.holder.tag() == Tag::Title || text.holder.tag().heading_level().is_some();
            let inline = if is_heading { Vec::new() } else { labelled_parts(&text.text) };
            if let Some(&whole) = wholes.iter().find(|whole| whole.contains(text.node)) {
                if view
                    .texts_in(whole)
                    .iter()
                    .find(|text| text.has_words())
                    .is_some_and(|first| first.node == text.node)
                {
                    self.note(!path(whole), None, whole, page, &whole.text());
                }
            } else if let Some((number, _)) = previous.filter(|(_, previous)| is_next_item(previous, text)) {
                self.all[number].values[page].push(text.text.clone());
                last = Some((number, text));
            } else if !inline.is_empty() {
                for (label, value) in inline {
                    self.note(hash(1, label), Some(label), text.holder, page, value);
                }
            } else if let Some(label) = label {
                last =
                    Some((self.note(hash(0, label), Some(label), text.holder, page, bare(&text.text)), text));
            } else {
                last = Some((self.note(path(text.holder), None, text.holder, page, &text.text), text));
            }
        }
        let is_own = |node: &Node| {
            !is_apart(*node) && !is_in_frame(*node) && !wholes.iter().any(|whole| whole.contains(*node))
        };
        for image in view.document.nodes().filter(|node| node.tag() == Tag::Img).filter(is_own) {
            if let Some(url) =
                picture_attribute(image).and_then(|name| view.document.resolve(image.attr(name)?))
            {
                self.note(path(image), None, image, page, url.as_str());
            }
        }
    }
}

/// The places outside the frame and the `lists` that most pages have and that vary: the main heading, and then
/// the others in the order of the page.
pub(super) fn fields(pages: &[&View], lists: &[List], bodies: Bodies) -> Vec<Proposal> {
    let mut page_counts: HashMap<&str, usize> = HashMap::default();
    for page in pages {
        for label in page.texts.iter().filter_map(|text| text.label()).collect::<HashSet<_>>() {
            *page_counts.entry(label).or_default() += 1;
        }
    }
    let mut slots = Slots { all: Vec::new(), numbers: HashMap::default(), pages: pages.len(), bodies };
    for (page, view) in pages.iter().enumerate() {
        slots.read(page, view, lists, |label| page_counts[label] >= pages.len().div_ceil(2).max(2));
    }
    slots.all.retain(|slot| !slot.scattered && varies(&slot.values));
    let is_main =
        |slot: &Slot| [slot.holder].into_iter().chain(slot.holder.parent()).any(|node| node.tag() == Tag::H1);
    slots.all.sort_by_key(|slot| (!is_main(slot), slot.holder.tag() == Tag::Title));

    let mut proposals: Vec<Proposal> = Vec::new();
    let kept = usize::from(slots.all.first().is_some_and(is_main));
    for slot in slots.all {
        if proposals.len() < MAX_FIELDS && !proposals.iter().any(|known| repeats(&slot.values, &known.values))
        {
            let mut others = proposals.split_off(kept.min(proposals.len()));
            others.retain(|known| !repeats(&known.values, &slot.values));
            proposals.extend(others);
            let is_body = slots.bodies.contains(slot.holder);
            proposals.push(Proposal::new(slot, is_body));
        }
    }
    proposals
}

impl Proposal {
    fn new(Slot { label, holder, mut values, .. }: Slot, is_body: bool) -> Self {
        let labelled = label.is_some();
        let wishes = match label {
            Some(label) => vec![label],
            None if is_body => vec!["text".into(), "body".into()],
            None if holder.tag() == Tag::Img => vec!["image".into()],
            None => suggest(holder, None, &values.iter().flatten().map(String::as_str).collect::<Vec<_>>()),
        };
        let many =
            is_plural(&wishes) || values.iter().any(|values| values.len() > 1) && !is_singular(&wishes);
        if !many {
            values.iter_mut().for_each(|values| values.truncate(1));
        }
        Self { wishes, values, many, labelled }
    }
}

/// Whether two texts in a row are items of one list, as tags are.
pub(super) fn is_next_item(previous: &Text, text: &Text) -> bool {
    let is_item = |text: &Text| {
        text.text.chars().count() <= ITEM_CHARS
            && matches!(text.holder.tag(), Tag::A | Tag::Span | Tag::Li | Tag::Dd | Tag::Em | Tag::I)
            && !text.is_plainly_label()
            && labelled_parts(&text.text).is_empty()
    };
    previous.holder != text.holder
        && is_item(previous)
        && is_item(text)
        && path(previous.holder) == path(text.holder)
}

/// Whether one field is only another with fixed text around it, as `<title>` is the heading and the site's name.
pub(super) fn repeats(longer: &[Vec<String>], shorter: &[Vec<String>]) -> bool {
    let pages = longer.iter().zip(shorter).filter(|(longer, _)| !longer.is_empty());
    let mut frames = pages.map(|(longer, shorter)| match (&longer[..], &shorter[..]) {
        ([longer], [shorter]) => longer.split_once(shorter),
        _ => (longer == shorter).then_some(("", "")),
    });
    frames.next().flatten().is_some_and(|first| frames.all(|frame| frame == Some(first)))
}

/// Whether at least a third have a value, and they are not all the same.
pub(super) fn varies(values: &[Vec<String>]) -> bool {
    let given = || values.iter().filter(|values| !values.is_empty());
    given().count() * 3 >= values.len() && given().collect::<HashSet<_>>().len() > 1
}

fn leads_to_neighbour(holder: Node, label: Option<&str>) -> bool {
    let marks =
        holder.ancestors().take(2).chain([holder]).flat_map(|node| node.classes().chain(node.attr("rel")));
    marks.chain(label).any(|mark| words(mark).iter().any(|word| NEIGHBOURS.contains(&word.as_str())))
}

/// A hash of the tags and first classes from the root down.
fn path(node: Node) -> u64 {
    let steps = std::iter::once(node).chain(node.ancestors()).take_while(|node| node.tag() != Tag::Body);
    steps.fold(0, |path, step| hash_shape(hash(path, step.name()), step.classes().next().unwrap_or_default()))
}
