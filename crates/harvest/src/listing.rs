//! What one answer to a search holds.

use webmine_core::{Request, Url};

use crate::Record;

/// One result.
pub(crate) enum Item {
    /// A document to fetch.
    Link(Url),
    /// A document that the answer holds itself, with its address if it has one.
    Inline(Box<Record>, Option<Url>),
}

#[derive(Default)]
pub(crate) struct Listing {
    pub items: Vec<Item>,
    pub next: Option<Request>,
    /// How many hits the site says there are.
    pub total: Option<usize>,
}

/// What follows a count of hits, and what comes before one.
const UNITS: [&str; 13] = [
    "result",
    "hit",
    "match",
    "row",
    "record",
    "document",
    "item",
    "entries",
    "条",
    "條",
    "个结果",
    "篇",
    "项",
];
const LEADS: [&str; 5] = [" of", " of about", " of approximately", " of over", "found"];
/// A larger count this soon after the first belongs to its phrase. Later ones are in the results' own text.
const PHRASE_BYTES: usize = 30;
const PAGES: [&str; 3] = ["page", "页", "頁"];

/// The number of hits that a result page's text states: `1,731 results`, `1-10 of about 70`, `共 82 条`.
pub(crate) fn stated_total(text: &str) -> Option<usize> {
    let text = text.to_lowercase();
    let (mut most, mut rest, mut end) = (None, text.as_str(), usize::MAX);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let (digits, after) =
            from.split_at(from.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(from.len()));
        let is_followed_by = |words: &[&str]| words.iter().any(|word| after.trim_start().starts_with(word));
        // In `page 1 of 9` the text before the 1 is what says that pages are counted.
        let lead = &text[..text.len() - from.len()];
        if lead.len() > end {
            break;
        }
        let counts_pages =
            lead.trim_end_matches(|c: char| c.is_ascii_digit() || " of".contains(c)).ends_with("page");
        let is_led = LEADS.iter().any(|lead| before.trim_end().ends_with(lead)) && !counts_pages;
        let is_size = after.split_whitespace().nth(1) == Some("per") || before.ends_with("每页");
        if (is_followed_by(&UNITS) || is_led) && !is_followed_by(&PAGES) && !is_size {
            most = most.max(digits.replace(',', "").parse().ok());
            end = end.min(lead.len() + PHRASE_BYTES);
        }
        rest = after;
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_hits_are_told_from_other_numbers() {
        for (text, want) in [
            ("Est. 1998. 1,731 results in 0.2 s", Some(1731)),
            ("1-10 of about 70 matches", Some(70)),
            ("Showing 11 - 20 of 95. Page 2 of 10", Some(95)),
            ("82 rows where search matches. Pier: a walk of 400 yards", Some(82)),
            ("共 12 条，每页20条，共 2 页", Some(12)),
            ("Page 1 of 9, 50 results per page", None),
        ] {
            assert_eq!(stated_total(text), want, "{text}");
        }
    }
}
