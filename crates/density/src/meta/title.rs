//! The parts of a declared title: the headline, and the names of the site and the section.

use std::ops::Range;

use super::letters::letters;
use crate::layout::head;

/// A title is read up to this many bytes.
pub(super) const LONGEST: usize = 400;
/// A site's name has at most this many bytes.
const LONGEST_NAME: usize = 30;

/// A title's parts, cut at the marks that set off a site's or a section's name.
fn parts(title: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let mut previous = ' ';
    for (at, c) in title.char_indices() {
        let next = || title[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_mark = match c {
            '|' | '｜' => true,
            '_' => !(previous.is_ascii_alphanumeric() && next().is_ascii_alphanumeric()),
            '-' | '－' => {
                previous == ' '
                    || next() == '-'
                    || previous == '-'
                    || (!next().is_ascii_digit() && (previous > '\u{2e80}' || next() > '\u{2e80}'))
            }
            '–' | '—' | '·' | '»' | '•' | '/' | '>' | '~' => previous == ' ' && next() == ' ',
            _ => false,
        };
        if is_mark {
            parts.push(start..at);
            start = at + c.len_utf8();
        }
        previous = c;
    }
    parts.push(start..title.len());
    parts.retain(|part| !title[part.clone()].trim().is_empty());
    parts
}

/// A declared title without the names of its site and section.
pub(super) fn strip_site<'t>(title: &'t str, site: &str) -> &'t str {
    let mut parts = parts(title);
    if parts.len() > 1 {
        parts.retain(|part| letters(&title[part.clone()]) != site);
    }
    // Names trail the headline far more often than they lead it.
    let worth = |index: usize| parts[index].len() * if index == 0 { 2 } else { 1 };
    let Some(chief) = (0..parts.len()).rev().max_by_key(|&index| worth(index)) else { return title };
    let is_kicker = chief == 1 && parts.len() > 2;
    title[parts[if is_kicker { 0 } else { chief }].start..parts[chief].end].trim()
}

/// The last part of a `<title>` of several, which is usually the site's name.
pub(super) fn site_in_title<'t>(title: &'t str, headline: &str) -> Option<&'t str> {
    let parts = parts(head(title, LONGEST));
    let names = parts.iter().skip(1).rev().map(|part| title[part.clone()].trim());
    names.filter(|name| !headline.contains(name)).find(|name| name.len() <= LONGEST_NAME)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declared_title_loses_its_sites_name() {
        for (title, want) in [
            ("Well-known ferry retires - Courier", "Well-known ferry retires"),
            ("Harbour Courier | Tides", "Tides"),
            ("1-6月港口吞吐量增长_财经频道_晨报网", "1-6月港口吞吐量增长"),
            ("观察｜老码头改建之后人气回升-晨报网", "观察｜老码头改建之后人气回升"),
        ] {
            assert_eq!(strip_site(title, "harbourcourier"), want);
        }
    }
}
