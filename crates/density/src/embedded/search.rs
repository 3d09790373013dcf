//! The values in a page's data that read as an article, found by what they hold.

use std::fmt::Write;

use foldhash::HashMap;
use webmine_core::{Time, Zone};

use super::script::{Member, Value};
use crate::layout::{has, head};

/// A body has at least this many bytes of sentences.
const LEAST: usize = 100;
/// How many of the longest candidates are looked at.
pub(super) const MOST_CANDIDATES: usize = 12;
/// A title, a time or a name has at most this many bytes.
const LONGEST_FACT: usize = 300;
/// Facts are taken from so many objects around a body, and so many members of each.
const FACT_LEVELS: usize = 3;
const FACT_MEMBERS: usize = 200;
const SMALL_OBJECT: usize = 8;
/// An item of a list has its text at most so deep.
const ITEM_DEPTH: usize = 6;
/// The tags that an element of a tree keeps; any other block is a paragraph.
const KEPT_TAGS: [&str; 13] =
    ["h1", "h2", "h3", "h4", "ul", "ol", "li", "blockquote", "pre", "table", "tr", "td", "th"];
const BLOCK_TAGS: [&str; 7] = ["p", "div", "section", "article", "main", "header", "figcaption"];
const SKIPPED_TAGS: [&str; 9] =
    ["script", "style", "nav", "footer", "aside", "button", "form", "svg", "title"];

/// A text that may be the article.
pub(super) struct Candidate {
    pub markup: String,
    /// Its bytes of sentences.
    pub prose: usize,
    /// The short strings beside it, nearest first.
    pub facts: Vec<Fact>,
}

#[derive(Clone)]
pub(super) struct Fact {
    /// In lower case.
    pub key: String,
    pub text: String,
}

/// The longest candidates in a value.
pub(super) fn search(value: &Value) -> Vec<Candidate> {
    let mut found = Vec::new();
    collect(value, &mut Vec::new(), &mut found);
    found
}

/// `around` are the members of the objects that hold the value.
fn collect<'v>(value: &'v Value, around: &mut Vec<&'v [Member<'v>]>, found: &mut Vec<Candidate>) {
    let markup = match value {
        Value::Text(text) if text.len() >= LEAST => Some(as_markup(text)),
        Value::Array(items) => joined(items),
        Value::Object(members) => written(members),
        _ => None,
    };
    let prose = markup.as_deref().map_or(0, prose_bytes);
    let place = found.partition_point(|other| other.prose >= prose);
    if let Some(markup) = markup.filter(|_| prose >= LEAST && place < MOST_CANDIDATES) {
        found.insert(place, Candidate { markup, prose, facts: facts(around) });
        found.truncate(MOST_CANDIDATES);
    }
    around.push(value.members());
    for member in value.members() {
        collect(&member.value, around, found);
    }
    around.pop();
}

fn facts(around: &[&[Member]]) -> Vec<Fact> {
    let members = around.iter().rev().take(FACT_LEVELS).flat_map(|members| members.iter().take(FACT_MEMBERS));
    let fact = |member: &Member| {
        // WordPress and others wrap a title in an object of its own.
        let text = match member.value.members() {
            [only] => only.value.text(),
            _ => member.value.text(),
        };
        let text = text.filter(|text| (2..=LONGEST_FACT).contains(&text.len()))?;
        Some(Fact { key: head(&member.key, LONGEST_FACT).to_ascii_lowercase(), text: text.to_owned() })
    };
    // A time or a name may lie in a small object of its own.
    let inner = |member: &Member| {
        let is_wanted = |inner: &&Member| {
            inner.key.contains("ime")
                || inner.key.contains("ate")
                || (inner.key == "name" && member.key.contains("uthor"))
        };
        let inner = member.value.members().iter().take(SMALL_OBJECT).find(is_wanted)?;
        Some(Fact {
            key: format!("{}.{}", head(&member.key, LONGEST_FACT), inner.key).to_ascii_lowercase(),
            text: fact(inner)?.text,
        })
    };
    members.filter_map(|member| inner(member).or_else(|| fact(member))).collect()
}

fn is_markup(text: &str) -> bool {
    has(text, "<") && (text.contains("</") || text.contains("<br") || text.contains("<p>"))
}

/// Markup as it is, and plain text as a paragraph for each line.
pub(super) fn as_markup(text: &str) -> String {
    if is_markup(text) {
        return text.to_owned();
    }
    text.lines().fold(String::with_capacity(text.len() + "<p></p>".len()), |markup, line| {
        markup + "<p>" + &line.replace('<', "&lt;") + "</p>"
    })
}

/// How many bytes outside tags and links there are, if they read as sentences and not as code or a list of names.
pub(super) fn prose_bytes(markup: &str) -> usize {
    let (mut bytes, mut stops, mut signs, mut is_muted) = (0, 0, 0, false);
    for (index, piece) in markup.split('<').enumerate() {
        let (tag, text) = if index == 0 { ("", piece) } else { piece.split_once('>').unwrap_or(("", "")) };
        match tag.split_ascii_whitespace().next().unwrap_or_default() {
            "a" | "style" | "script" | "pre" => is_muted = true,
            "/a" | "/style" | "/script" | "/pre" => is_muted = false,
            _ => {}
        }
        if is_muted {
            continue;
        }
        let text = text.trim();
        bytes += text.len();
        if !text.is_ascii() {
            stops += text.matches(['。', '！', '？', '，']).count();
        }
        let ends_sentence = |&at: &usize| text.as_bytes().get(at + 1).is_none_or(|&next| next == b' ');
        stops += memchr::memchr_iter(b'.', text.as_bytes()).filter(ends_sentence).count();
        signs += text
            .bytes()
            .filter(|byte| matches!(byte, b'{' | b'}' | b'=' | b'_' | b'/' | b'\\' | b'|'))
            .count();
    }
    if stops > 0 && stops * 600 > bytes && signs * 40 < bytes { bytes } else { 0 }
}

/// The paragraphs that a script writes or adds up one by one.
fn written(members: &[Member]) -> Option<String> {
    let is_piece = |member: &Member| member.value.text().is_some_and(|text| text.starts_with("<p"));
    let runs = members.chunk_by(|a, b| a.key == b.key && is_piece(a) && is_piece(b));
    let run = runs.max_by_key(|run| run.len()).filter(|run| run.len() > 1)?;
    Some(run.iter().filter_map(|member| member.value.text()).collect())
}

/// An array as markup, if it is an element of a React tree or a list of paragraphs.
fn joined(items: &[Member]) -> Option<String> {
    let mut markup = String::new();
    if items.iter().any(|item| element(&item.value).is_some()) {
        // The article is the element with paragraphs directly in it, and not the page around that.
        let is_paragraph = |item: &&Member| element(&item.value).is_some_and(|(tag, _)| tag == "p");
        items.iter().filter(is_paragraph).nth(1)?;
        items.iter().for_each(|item| write_tree(&item.value, &mut markup));
        return Some(markup);
    }
    let key = paragraph_key(items)?;
    for item in items {
        let mut text = String::new();
        write_under(&item.value, "", key, &mut text);
        markup += &if is_markup(&text) { format!("<div>{text}</div>") } else { as_markup(&text) };
    }
    Some(markup)
}

/// The tag and the properties of `["$", "p", key, {…}]`.
fn element<'v>(value: &'v Value<'v>) -> Option<(&'v str, &'v [Member<'v>])> {
    match value.members() {
        [mark, tag, rest @ ..] if mark.value.text() == Some("$") => Some((
            tag.value.text()?,
            rest.iter()
                .map(|member| member.value.members())
                .find(|members| !members.is_empty())
                .unwrap_or_default(),
        )),
        _ => None,
    }
}

fn write_tree(value: &Value, out: &mut String) {
    if let Some((tag, properties)) = element(value) {
        if SKIPPED_TAGS.contains(&tag) {
            return;
        }
        let tag = match tag {
            _ if KEPT_TAGS.contains(&tag) => tag,
            _ if BLOCK_TAGS.contains(&tag) => "div",
            _ => "span",
        };
        let _ = write!(out, "<{tag}>");
        for child in properties.iter().filter(|property| property.key == "children") {
            write_tree(&child.value, out);
        }
        let _ = write!(out, "</{tag}>");
    } else if let Some(text) = value.text() {
        // `$L1f` refers to another row, and `$$` is a dollar sign.
        let text = text.strip_prefix('$').map_or(text, |rest| if rest.starts_with('$') { rest } else { "" });
        out.push_str(&text.replace('&', "&amp;").replace('<', "&lt;"));
    } else {
        value.members().iter().for_each(|member| write_tree(&member.value, out));
    }
}

/// What the strings under one key of a list's items add up to.
#[derive(Default)]
struct Column {
    bytes: usize,
    /// How many are a few words or more, and how many are times.
    phrases: usize,
    times: usize,
}

/// The key that holds the text of a list's items, unless they are teasers or comments, which have a title
/// or a time beside their text.
fn paragraph_key<'v>(items: &'v [Member]) -> Option<&'v str> {
    fn add<'v>(value: &'v Value, key: &'v str, depth: usize, columns: &mut HashMap<&'v str, Column>) {
        if let Some(text) = value.text() {
            let column = columns.entry(key).or_default();
            let is_phrase = text.len() > 15 && (text.contains(' ') || !text.is_ascii());
            let is_time = (8..40).contains(&text.len())
                && text.starts_with(['1', '2'])
                && Time::parse(text, Zone::UTC).is_ok();
            column.bytes += if is_phrase { text.len() } else { 0 };
            column.phrases += usize::from(is_phrase);
            column.times += usize::from(is_time);
        }
        for member in value.members().iter().filter(|_| depth < ITEM_DEPTH) {
            add(&member.value, if member.key.is_empty() { key } else { &member.key }, depth + 1, columns);
        }
    }
    if items.len() < 2 {
        return None;
    }
    let mut columns = HashMap::default();
    items.iter().for_each(|item| add(&item.value, "", 0, &mut columns));
    let (&key, text) = columns.iter().max_by_key(|(key, column)| (column.bytes, **key))?;
    let is_most = |count: usize| count * 2 > items.len();
    let has_others = columns
        .iter()
        .any(|(other, column)| is_most(column.times) || (*other != key && is_most(column.phrases)));
    (text.phrases > 1 && text.phrases * 3 >= items.len() && !has_others).then_some(key)
}

fn write_under(value: &Value, own: &str, key: &str, out: &mut String) {
    out.push_str(value.text().filter(|text| own == key && !text.starts_with("http")).unwrap_or_default());
    for member in value.members() {
        write_under(&member.value, if member.key.is_empty() { own } else { &member.key }, key, out);
    }
}
