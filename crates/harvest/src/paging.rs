//! The way to the next page of results.

use webmine_core::{Request, Url};
use webmine_dom::{Document, Node, Selector, Tag};

use crate::form::{Form, is_submit};

/// A larger number is a year or an id.
const MAX_PAGE_NUMBER: usize = 999;
/// How many of the likeliest links and buttons are tried.
const MAX_CANDIDATES: usize = 20;

const NEXT: &[&str] = &[
    "next",
    "nextpage",
    "nextresults",
    "moreresults",
    "older",
    "olderposts",
    "olderentries",
    "gotonextpage",
    "下一页",
    "下一頁",
    "下页",
    "下頁",
    "后一页",
    "後一頁",
    "后页",
    "次へ",
];
const BACK: &[&str] = &[
    "prev",
    "previous",
    "previouspage",
    "first",
    "last",
    "上一页",
    "上一頁",
    "上页",
    "首页",
    "尾页",
    "末页",
];

/// What a link or button shows, in lower case.
fn label(node: Node<'_>) -> String {
    let text =
        if node.tag() == Tag::Input { node.attr("value").unwrap_or_default().into() } else { node.text() };
    let unseen = ["aria-label", "title", "alt"].iter().find_map(|name| node.attr(name));
    let unseen = unseen.or_else(|| node.find(Tag::Img)?.attr("alt"));
    unseen.filter(|_| !text.contains(char::is_alphanumeric)).unwrap_or(&text).trim().to_lowercase()
}

fn letters(label: &str) -> String {
    label.chars().filter(|c| c.is_alphabetic()).collect()
}

fn number(label: &str) -> Option<usize> {
    let label = label.strip_prefix("page").unwrap_or(label);
    label.trim_matches(|c: char| c.is_whitespace() || "[]第页頁".contains(c)).parse().ok()
}

/// Whether a link's text is such as leads to other pages of a list.
pub(crate) fn is_pager(text: &str) -> bool {
    let label = text.to_lowercase();
    let word = letters(&label);
    number(&label).is_some_and(|page| page <= MAX_PAGE_NUMBER)
        || NEXT.contains(&&*word)
        || BACK.contains(&&*word)
}

/// What says that an element leads on from this page, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// The user's selector, or `rel="next"`.
    Declared,
    Word,
    Number,
    Arrow,
    /// These often lead to the last page.
    DoubleArrow,
}

fn sign_of_next(node: Node<'_>, page: usize) -> Option<Sign> {
    if node.attr("rel").is_some_and(|rel| rel.split(' ').any(|word| word.eq_ignore_ascii_case("next"))) {
        return Some(Sign::Declared);
    }
    let label = label(node);
    match label.as_str() {
        _ if NEXT.contains(&&*letters(&label)) => Some(Sign::Word),
        _ if number(&label) == Some(page + 1) => Some(Sign::Number),
        // A nameless button with an arrow sends a jump menu.
        _ if is_submit(node) && node.attr("name").is_none() => None,
        ">" | "›" | "→" => Some(Sign::Arrow),
        ">>" | "»" => Some(Sign::DoubleArrow),
        _ => None,
    }
}

/// The request for the page after number `page`. It never leads to another host, or to a result.
pub(crate) fn next(
    document: &Document,
    page: usize,
    selector: Option<&Selector>,
    is_result: impl Fn(&Url) -> bool,
) -> Option<Request> {
    let is_link = |node: Node<'_>| matches!(node.tag(), Tag::A | Tag::Link) && node.attr("href").is_some();
    let controls = document.nodes().filter(|&node| is_link(node) || is_submit(node));
    let mut rated: Vec<_> = match selector {
        Some(selector) => {
            controls.filter(|&node| is_picked(node, selector)).map(|node| (Sign::Declared, node)).collect()
        }
        None => controls.filter_map(|node| Some((sign_of_next(node, page)?, node))).collect(),
    };
    rated.sort_by_key(|&(sign, _)| sign);
    let here = document.url()?;
    rated.into_iter().take(MAX_CANDIDATES).find_map(|(_, node)| {
        let request = match node.attr("href") {
            Some(href) if href.trim().is_empty() || href.starts_with('#') => return None,
            Some(href) => Request::get(document.resolve(href)?),
            None => Form::click(node)?,
        };
        (request.url.host() == here.host() && !is_result(&request.url)).then_some(request)
    })
}

fn is_picked(node: Node<'_>, selector: &Selector) -> bool {
    selector.matches(node) || node.parent().is_some_and(|parent| selector.matches(parent))
}
