//! A body that is in the source but outside the markup: in a script's data, a form field or a template.
//! No script is run, and no key of any site is known.

mod script;
mod search;

use std::borrow::Cow;
use std::cell::LazyCell;

use memchr::memmem;
use webmine_dom::{Document, Node, Tag};

use self::script::{Member, Value};
use self::search::{Candidate, Fact, MOST_CANDIDATES, as_markup, prose_bytes, search};
use crate::Block;
use crate::block::Composer;
use crate::formulas::Formula;
use crate::layout::{Amendments, Layout, head, tail, tidy};
use crate::meta::{Addresses, Declared, letters, overlap};
use crate::select::{SLIGHT, Selection};

/// A visible body of up to this many bytes may be a teaser.
const TEASER: f32 = 2000.0;
/// One of up to this many may be a summary, in other words than the whole text.
const SUMMARY: f32 = 300.0;
/// Under this many bytes there is no visible body.
const NOTHING: f32 = 100.0;
/// A whole text is so many times its teaser, and one with other words so many times the visible text.
const LONGER: f32 = 1.3;
const FAR_LONGER: f32 = 3.0;
/// So many bytes of letters identify a passage.
const PASSAGE: usize = 36;
/// A text that has this share of the title's words is about it.
const ON_TOPIC: f32 = 0.5;
/// An attribute of this many bytes may hold a page's data.
const LONG_ATTRIBUTE: usize = 200;
/// A page with no text, and at most so many links of a headline's size, is a shell that a script fills.
const SHELL_LINKS: usize = 4;
const LINKED_HEADLINE: usize = 24;

/// A body, and what its data says beside it.
pub(crate) struct Embedded {
    document: Document<'static>,
    layout: Layout,
    /// The body's lines, in order.
    lines: Vec<usize>,
    /// The headline, where the page's own title is not this text's.
    pub title: Option<String>,
    facts: Vec<Fact>,
}

/// What ties a text to the page, the strongest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// It has a title beside it, and the page has nothing else.
    Alone,
    /// It has the words of the page's title.
    Topic,
    /// The page's title stands beside it, or it opens as the page's description does.
    Named,
    /// It goes on from the visible text.
    Continues,
}

impl Embedded {
    pub fn of_lines(document: Document<'static>, layout: Layout, lines: Vec<usize>) -> Self {
        Self { document, layout, lines, title: None, facts: Vec::new() }
    }

    /// The page's article, if its data has much more of it than `visible` does.
    pub fn find(document: &Document, declared: &Declared, visible: &Selection) -> Option<Self> {
        let mass = visible.mass();
        if mass >= TEASER {
            return None;
        }
        let page = LazyCell::new(|| Page::new(declared, visible));
        let linked = (declared.linked.body_size() as f32 > LONGER * mass)
            .then(|| declared.linked.body())
            .flatten()
            .and_then(|body| {
                let markup = as_markup(script::unwrap(body.into(), 0).text()?);
                page.take(
                    Candidate { prose: prose_bytes(&markup), markup, facts: Vec::new() },
                    Some(Tie::Named),
                )
            });
        if let Some((_, body)) = linked {
            return Some(body);
        }
        let mut candidates = if has_body(visible) && (mass >= SUMMARY || !is_cut_short(visible)) {
            // Only data that has the visible text's last paragraph can go on from it.
            let needles = echoes(visible)?;
            let has_echo = |script: &&str| {
                script.len() as f32 > LONGER * mass
                    && needles
                        .iter()
                        .any(|needle| memmem::find(script.as_bytes(), needle.as_bytes()).is_some())
            };
            declared.scripts.iter().copied().find(has_echo)?;
            in_scripts(declared.scripts.iter().copied().filter(|script| is_piece(script) || has_echo(script)))
        } else {
            let mut candidates = in_scripts(declared.scripts.iter().copied());
            candidates.extend(in_elements(document));
            candidates
        };
        candidates.retain(|candidate| candidate.prose as f32 > LONGER * page.prose);
        candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.prose));
        let mut taken: Vec<_> = candidates
            .into_iter()
            .take(MOST_CANDIDATES)
            .filter_map(|candidate| page.take(candidate, None))
            .collect();
        // A shell whose data has several titled texts is a list of them.
        if taken.windows(2).any(|pair| pair[0].1.title != pair[1].1.title) {
            taken.retain(|(tie, _)| *tie > Tie::Alone);
        }
        // Of texts that are surely the page's, such as its summary and its body, the longest is best.
        taken
            .into_iter()
            .min_by_key(|(tie, _)| std::cmp::Reverse(Tie::min(*tie, Tie::Named)))
            .map(|(_, body)| body)
    }

    pub fn blocks(&self, addresses: &Addresses) -> Vec<Block> {
        let Self { document, layout, lines, .. } = self;
        let span = lines.first().map_or(0, |first| *first)..=lines.last().map_or(0, |last| last + 1);
        let placed = layout
            .images
            .iter()
            .map(|&id| (layout.line_of(id).map_or(0, |line| line + 1), document.node(id)));
        let images = placed
            .filter(|(line, _)| span.contains(line))
            .filter_map(|(line, node)| Some((line, addresses.image(node)?)));
        Composer { document, layout, addresses }.compose(lines, images.collect())
    }

    /// The short strings beside the body, nearest first, with their keys in lower case.
    pub fn facts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.facts.iter().map(|fact| (fact.key.as_str(), fact.text.as_str()))
    }
}

/// What the visible page says of its article.
struct Page<'a> {
    visible: &'a Selection,
    /// The letters of its title, and of the start of its description and of its first paragraph.
    title: String,
    description: String,
    opening: String,
    has_body: bool,
    /// The bytes of its body.
    prose: f32,
}

impl<'a> Page<'a> {
    fn new(declared: &Declared, visible: &'a Selection) -> Self {
        let passage = |text: &str| head(&letters(head(text, 4 * PASSAGE)), PASSAGE).to_owned();
        let bytes = visible.kept.iter().map(|&line| visible.layout.lines[line].len() as f32).sum();
        let has_body = has_body(visible);
        Self {
            visible,
            title: letters(&visible.title),
            description: declared.description.map(passage).unwrap_or_default(),
            opening: visible.opening().map(|line| passage(visible.layout.text_of(line))).unwrap_or_default(),
            has_body,
            prose: if has_body { bytes } else { visible.mass().min(NOTHING) },
        }
    }

    /// A candidate as the body, if it is tied to the page and adds enough to it.
    fn take(&self, candidate: Candidate, known: Option<Tie>) -> Option<(Tie, Embedded)> {
        let document = Document::parse(candidate.markup).ok()?;
        let layout = Layout::new(&document, &Amendments::default());
        let words = letters(&layout.text);
        let has = |passage: &str| passage.len() > PASSAGE / 2 && words.contains(passage);
        let is_title = |text: &str| {
            let text = letters(text);
            text.len() >= 9
                && (self.title.contains(&text) && text.len() * 2 > self.title.len() || text == self.title)
        };
        let titled = |fact: &&Fact| ["title", "headline"].iter().any(|word| fact.key.contains(word));
        let own_title =
            candidate.facts.iter().find(titled).map(|fact| tidy(&webmine_dom::unescape(&fact.text)));
        let is_named = match &own_title {
            Some(title) => is_title(title),
            None => candidate.facts.iter().any(|fact| is_title(&fact.text)),
        };
        let is_shell = self.visible.headline.is_none()
            && self.visible.layout.anchors.iter().filter(|link| link.span.len() > LINKED_HEADLINE).count()
                <= SHELL_LINKS;
        let tie = if has(&self.opening) {
            Tie::Continues
        } else if is_named
            || has(&self.description)
            || (0..layout.lines.len().min(2)).any(|line| is_title(layout.text_of(line)))
        {
            Tie::Named
        } else if let Some(known) = known {
            known
        } else if self.title.len() >= 12
            && overlap(&self.visible.title, &layout.text) >= ON_TOPIC
            && own_title.is_none()
        {
            Tie::Topic
        } else if is_shell && own_title.is_some() && layout.text.len() as f32 > SLIGHT / 2.0 {
            Tie::Alone
        } else {
            return None;
        };
        let bytes = layout.lines.iter().map(|line| line.plain() as f32).sum::<f32>();
        // A menu is mostly links, and a gallery's data repeats one caption.
        let is_prose = bytes * 3.0 > layout.text.len() as f32 * 2.0
            && (tie < Tie::Continues || words.matches(&self.opening).nth(1).is_none());
        let is_on_topic = || overlap(&self.visible.title, &layout.text) >= ON_TOPIC / 2.0;
        let is_worth = match tie {
            // If the page shows how the text ends, the model has already passed over the rest.
            Tie::Continues => {
                bytes > LONGER * self.prose
                    && !self.visible.layout.text.contains(tail(layout.text.trim_end(), PASSAGE))
            }
            Tie::Named => {
                if self.has_body {
                    bytes > FAR_LONGER * self.prose && is_on_topic()
                } else {
                    bytes > self.prose
                }
            }
            Tie::Topic | Tie::Alone => !self.has_body && self.visible.mass() < 2.0 * NOTHING,
        };
        let is_panel =
            tie < Tie::Named && (Formula::Consent.fits(&layout.text) || Formula::Offer.fits(&layout.text));
        let title = own_title.filter(|title| !is_title(title) && self.visible.headline.is_none());
        let is_headline = |text: &str| is_title(text) || title.as_deref() == Some(text);
        let lines =
            (0..layout.lines.len()).filter(|&line| line > 1 || !is_headline(layout.text_of(line))).collect();
        (is_worth && is_prose && !is_panel)
            .then(|| (tie, Embedded { document, layout, lines, title, facts: candidate.facts }))
    }
}

fn has_body(visible: &Selection) -> bool {
    visible.is_story()
        || (visible.headline.is_some() && visible.opening().is_some() && visible.mass() > NOTHING)
}

/// Whether the visible text is one paragraph, or breaks off.
fn is_cut_short(visible: &Selection) -> bool {
    visible.kept.len() == 1
        || visible.kept.last().is_some_and(|&line| visible.layout.text_of(line).ends_with('…'))
}

/// The start of the last visible paragraph, as it is and as JSON escapes it.
fn echoes(visible: &Selection) -> Option<Vec<String>> {
    let mut paragraphs = visible.kept.iter().rev().map(|&line| visible.layout.text_of(line));
    // Marks are escaped in too many ways.
    let words =
        paragraphs.find(|text| text.len() > 2 * PASSAGE)?.split(|c: char| !c.is_alphanumeric() && c != ' ');
    let start = head(words.take(4).max_by_key(|words| words.len())?.trim(), PASSAGE / 2);
    let escape = |unit: u16| {
        char::from_u32(unit.into())
            .filter(char::is_ascii)
            .map_or_else(|| format!("\\u{unit:04x}"), String::from)
    };
    let mut needles = vec![start.to_owned(), start.encode_utf16().map(escape).collect()];
    needles.dedup();
    Some(needles)
}

/// Whether a script is a piece of a React payload, which is cut at any byte.
fn is_piece(script: &str) -> bool {
    head(script.trim_start(), PASSAGE).contains(".push([1,\"")
}

/// Every text in some scripts that reads as prose.
fn in_scripts<'s>(scripts: impl Iterator<Item = &'s str>) -> Vec<Candidate> {
    let (mut found, mut payload) = (Vec::new(), String::new());
    for source in scripts {
        if is_piece(source) {
            payload.extend(first_text(&script::parse(source)));
        } else if source.trim_start().starts_with('<') && !source.trim_start().starts_with("<!--") {
            found.extend(search(&script::unwrap(source.into(), 0)));
        } else if source.len() as f32 > NOTHING {
            found.extend(search(&script::parse(source)));
        }
    }
    found.extend(search(&script::parse_rows(&payload)));
    found
}

/// The same in form fields, templates, comments and attributes.
fn in_elements(document: &Document) -> Vec<Candidate> {
    let is_data =
        |name: &str| name.starts_with("data-") || name.starts_with(':') || matches!(name, "value" | "props");
    let mut fields = Vec::new();
    for node in document.nodes() {
        let key = || node.attr("class").or(node.attr("name")).or(node.attr("id")).unwrap_or_default();
        let mut add = |text| fields.push(Member { key: key().into(), value: script::unwrap(text, 0) });
        match node.tag() {
            Tag::Textarea => add(Cow::Borrowed(node.raw_text())),
            Tag::Template => add(Cow::Owned(inner_markup(node))),
            Tag::Meta | Tag::Img | Tag::A => {}
            _ if let Some(comment) = node.as_comment().filter(|text| text.contains("</p>")) => {
                add(comment.into())
            }
            _ if node.span().len() >= LONG_ATTRIBUTE => {
                for (_, value) in
                    node.attrs().filter(|(name, value)| value.len() >= LONG_ATTRIBUTE && is_data(name))
                {
                    add(value.into());
                }
            }
            _ => {}
        }
    }
    search(&Value::Object(fields))
}

fn first_text<'v>(value: &'v Value) -> Option<&'v str> {
    value.text().or_else(|| first_text(&value.members().first()?.value))
}

/// The source of a template's contents, up to its last text. A template inside another is part of that one.
fn inner_markup(template: Node) -> String {
    if template.ancestors().any(|node| node.tag() == Tag::Template) {
        return String::new();
    }
    let end = template.descendants().map(|node| node.span().end).max().unwrap_or(0);
    template
        .document()
        .source()
        .get(template.span().end..end)
        .map_or(String::new(), |markup| format!("{markup}</template>"))
}
