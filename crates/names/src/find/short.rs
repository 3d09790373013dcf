//! Short forms: those that a text defines, those that it just uses, and the full name of each.

use std::ops::Range;

use foldhash::HashMap;
use webmine_text::{Pos, Segmented, in_dictionary, is_han};

use super::found::{Found, Kind, Name, written};
use crate::characters::WIDTH;
use crate::gazetteer::Gazetteer;
use crate::vocabulary::{Cue, Cues, Known};

/// The most tokens of a short form.
const LONGEST: usize = 5;
/// An English word this rare can stand for its firm alone.
const RARE_IDF: f32 = 7.0;
/// Only so many organisations of a text are compared with each other, which keeps the cost linear.
const MOST_COMPARED: usize = 60;

/// The tokens of the short form that brackets define after a name: `(以下简称"青港")`, `(WHO)`.
fn defined(text: &Segmented, after: usize) -> Option<Range<usize>> {
    let term = |at: usize| text.get(at).map_or("", |token| token.term);
    let open = after + usize::from(term(after) == ".");
    if term(open) != "(" {
        return None;
    }
    let close = (open + 2..open + 2 * LONGEST).find(|&at| term(at) == ")")?;
    let label = (open + 1..close).take(3).find(|&at| matches!(term(at), "简称" | "下称" | "称"));
    let mut inside = label.unwrap_or(open) + 1..close;
    while inside.start < inside.end && matches!(term(inside.start), "\"" | ":" | "为") {
        inside.start += 1;
    }
    inside.end = inside.clone().find(|&at| matches!(term(at), "\"" | "," | "、" | "或")).unwrap_or(close);
    if inside.is_empty()
        || inside.len() > LONGEST
        || text.get(after - 1)?.sentence != text.get(close)?.sentence
    {
        return None;
    }
    let short = written(text, inside.clone());
    let is_acronym = (2..=8).contains(&short.len()) && short.bytes().all(|b| b.is_ascii_uppercase());
    let is_generic =
        Cues::of(text.phrase(inside.clone())).has(Cue::Organisation) || short.starts_with(['本', '该']);
    (label.is_some() && !is_generic || is_acronym).then_some(inside)
}

/// The own part of a firm's name, with and without its trade: 青屿市/蓝鲸云/科技/有限公司 gives 蓝鲸云 and 蓝鲸云科技.
fn cores(text: &Segmented, name: Range<usize>) -> Vec<Range<usize>> {
    let term = |at: usize| text.get(at).map_or("", |token| token.term);
    let last = term(name.end - 1);
    if !(last.ends_with("公司")
        || last.ends_with("集团")
        || Cues::of(last).has(Cue::Trade)
        || matches!(last, "inc" | "corp" | "ltd" | "plc" | "holdings" | "group"))
    {
        return Vec::new();
    }
    let is_place = |at: usize| Gazetteer::builtin().get_folded(term(at)).is_some();
    let Some(start) = name.clone().find(|&at| !is_place(at)) else { return Vec::new() };
    let Some(end) =
        (start..name.end).find(|&at| Cues::of(term(at)) != Cues::default() || term(at).ends_with("公司"))
    else {
        return Vec::new();
    };
    let own = text.phrase(start..end);
    let is_distinctive = if own.starts_with(is_han) {
        (2 * WIDTH..=4 * WIDTH).contains(&own.len())
            && !in_dictionary(own)
            && (end - start == 1 || own.len() < 4 * WIDTH)
    } else {
        text.get(start)
            .is_some_and(|first| first.pos == Pos::Latin && (end - start > 1 || first.idf() > RARE_IDF))
    };
    let mut cores = Vec::new();
    if is_distinctive {
        cores.push(start..end);
    }
    if start < end && end + 1 < name.end && Cues::of(term(end)).has(Cue::Trade) {
        cores.push(start..end + 1);
    }
    cores
}

/// Adds the occurrences of the short forms of the organisations found. Returns whether there are any short forms.
pub(super) fn find<'t>(text: &'t Segmented, found: &mut Vec<Found<'t>>) -> bool {
    // Each short form with its full name; and, with none, each beginning of one.
    let mut forms: HashMap<&str, Option<&str>> = HashMap::default();
    for name in found.iter().filter(|name| name.kind == Kind::Organisation) {
        let full = name.full.unwrap_or_else(|| written(text, name.tokens.clone()));
        let cores = if name.full.is_none() { cores(text, name.tokens.clone()) } else { Vec::new() };
        for short in defined(text, name.tokens.end).into_iter().chain(cores) {
            let term = text.phrase(short.clone());
            for (at, _) in term.char_indices().skip(1) {
                forms.entry(&term[..at]).or_default();
            }
            forms.entry(term).or_default().get_or_insert(full);
        }
    }
    if forms.is_empty() {
        return false;
    }
    for name in found.iter_mut().filter(|name| name.full.is_none()) {
        name.full = forms.get(text.phrase(name.tokens.clone())).copied().flatten();
    }
    // One byte of its first character rules out most tokens.
    let mut may_start = [false; 256];
    for first in forms.keys().filter_map(|form| form.chars().next()) {
        may_start[telling_byte(first)] = true;
    }
    for start in text.positions(0..text.len(), |token| may_start[telling_byte(token.info.first)]) {
        let Some(token) = text.get(start) else { break };
        if token.pos == Pos::Latin && !text.surface(&token).contains(char::is_uppercase) {
            continue;
        }
        for end in start + 1..=start + LONGEST {
            let Some(&full) = forms.get(text.phrase(start..end)) else { break };
            if full.is_some() && text.get(end - 1).is_some_and(|last| last.sentence == token.sentence) {
                found.push(Found { full, ..Found::new(start..end, Kind::Organisation) });
            }
        }
    }
    true
}

fn telling_byte(c: char) -> usize {
    c as usize % 256
}

/// Gives a Chinese organisation's name the one longer name of the text that it abbreviates: 青屿卫健委 is
/// 青屿市卫生健康委员会.
pub(super) fn tie(names: &mut [Name]) {
    let is_chinese_organisation =
        |name: &Name| name.kind == Kind::Organisation && name.text.starts_with(is_han);
    let compared: Vec<usize> =
        (0..names.len()).filter(|&at| is_chinese_organisation(&names[at])).take(MOST_COMPARED).collect();
    for &short in &compared {
        if names[short].full.is_some() || Known::get(&names[short].text).is_some() {
            continue;
        }
        let mut longer = compared.iter().filter(|&&long| abbreviates(&names[short].text, &names[long].text));
        if let (Some(&long), None) = (longer.next(), longer.next()) {
            names[short].full = Some(names[long].key().to_owned());
        }
    }
}

/// Whether `short` is `long` with characters left out. It must reach the last word, or else `long` is its branch.
fn abbreviates(short: &str, long: &str) -> bool {
    // 美国会 is 美 and 国会, and no body of 美国.
    let is_place_and_ending = short
        .char_indices()
        .next_back()
        .is_some_and(|(last, _)| Gazetteer::builtin().get_folded(&short[..last]).is_some());
    if short.len() >= long.len() || is_place_and_ending {
        return false;
    }
    let mut rest = long;
    for c in short.chars() {
        let Some((_, after)) = rest.split_once(c) else { return false };
        rest = after;
    }
    let starts_alike = short.chars().next() == long.chars().next() || long.ends_with(short);
    // 青屿市政府 is not 青屿市白沙区政府.
    let units = |name: &str| name.matches(['区', '县', '镇']).count();
    starts_alike
        && (units(short) == units(long) || long.ends_with(short))
        && matches!(
            rest,
            "" | "员会" | "公室" | "学" | "会" | "公司" | "有限公司" | "股份有限公司" | "有限责任公司"
        )
}
