//! The followed subjects, and the organisations and places most in the news, as the page reads them.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;
use webmine_names::{Kind, Name};
use webmine_opinion::{Mention, Polarity};
use webmine_text::is_han;

use super::Report;
use super::clip::clip;
use super::counts::{Counts, Member, VALUES_OF_PART};
use super::listing::Listing;
use crate::subjects::{Coverage, Period, Prominence, SubjectStats};

/// How many organisations are ranked, and how many places.
const RANKED_NAMES: usize = 50;

#[derive(Serialize)]
pub(super) struct SubjectRow<'a> {
    name: &'a str,
    rivals: &'a [String],
    coverage: Coverage,
    period: Option<Period>,
    previous: Option<Period>,
    members: Vec<MemberRow<'a>>,
    /// Absent if all of its articles are listed.
    counts: Option<Counts<'a>>,
}

/// What a listed article says of a subject.
#[derive(Serialize)]
struct MemberRow<'a> {
    place: usize,
    tone: Polarity,
    score: f32,
    passing: bool,
    sentences: Vec<&'a str>,
}

impl<'a> SubjectRow<'a> {
    pub fn new(subject: &'a SubjectStats<'a>, report: &Report<'a>, listing: &Listing<'a>) -> Self {
        let note = |at: usize| report.notes.get(at)?.subject_tones.get(subject.name);
        let member_row = |&at: &usize| {
            let (place, note) = (listing.place(at)?, note(at)?);
            Some(MemberRow {
                place,
                tone: note.tone,
                score: note.score,
                passing: note.prominence == Prominence::Passing,
                sentences: note.sentences.iter().map(|sentence| clip(sentence)).collect(),
            })
        };
        let members: Vec<_> = subject.positions.iter().filter_map(member_row).collect();
        let counts = (members.len() < subject.positions.len()).then(|| {
            let member = |&index: &usize| {
                let tone = note(index).map(|note| note.tone);
                Some(Member { tone, ..Member::new(report.analysis, index)? })
            };
            let all: Vec<_> = subject.positions.iter().filter_map(member).collect();
            Counts::new(report.analysis, &all, VALUES_OF_PART)
        });
        let SubjectStats { name, rivals, total: coverage, period, previous, .. } = *subject;
        Self { name, rivals, coverage, period, previous, members, counts }
    }
}

#[derive(Serialize)]
pub(super) struct NameRow<'a> {
    key: &'a str,
    kind: Kind,
    /// How most articles write it in that language, or else in any.
    english: &'a str,
    chinese: &'a str,
    /// The places of the listed articles that name it.
    members: Vec<usize>,
    /// Absent if all of them are listed.
    counts: Option<Counts<'a>>,
}

/// An organisation or place, and the articles that name it, earliest first.
struct Named<'a> {
    name: &'a Name,
    articles: Vec<usize>,
}

/// The organisations and then the places that most articles name. An article's own source is not in its news.
pub(super) fn leading_names<'a>(report: &Report<'a>, listing: &Listing<'a>) -> Vec<NameRow<'a>> {
    let mut by_key: HashMap<&str, Named<'a>> = HashMap::default();
    for at in report.analysis.order() {
        let Mention { source, credit, .. } = report.analysis.mentions()[at];
        let is_news = |name: &&Name| ![source, credit].contains(&Some(name.text.as_str()));
        for name in report.names(at).iter().filter(is_news) {
            let named = by_key.entry(name.key()).or_insert(Named { name, articles: Vec::new() });
            if named.articles.last() != Some(&at) {
                named.articles.push(at);
            }
        }
    }
    let mut ranked: Vec<_> = by_key.into_values().collect();
    ranked.sort_unstable_by_key(|named| (named.name.kind, Reverse(named.articles.len()), named.name.key()));
    let of_each_kind = ranked.chunk_by(|a, b| a.name.kind == b.name.kind);
    let leading = of_each_kind.flat_map(|all| all.iter().take(RANKED_NAMES));
    leading.map(|named| NameRow::new(named, report, listing)).collect()
}

impl<'a> NameRow<'a> {
    fn new(Named { name, articles }: &Named<'a>, report: &Report<'a>, listing: &Listing<'a>) -> Self {
        let key = name.key();
        let mut forms: HashMap<&str, usize> = HashMap::default();
        for form in articles.iter().flat_map(|&at| report.names(at)).filter(|form| form.key() == key) {
            *forms.entry(&form.text).or_default() += 1;
        }
        let commonest = |chinese: bool| {
            let best =
                forms.iter().max_by_key(|&(text, count)| (text.contains(is_han) == chinese, count, text));
            clip(best.map_or(key, |(text, _)| text))
        };
        let members: Vec<_> = articles.iter().filter_map(|&at| listing.place(at)).collect();
        let counts = (members.len() < articles.len())
            .then(|| Counts::of_part(report.analysis, articles).without_time());
        Self {
            key: clip(key),
            kind: name.kind,
            english: commonest(false),
            chinese: commonest(true),
            members,
            counts,
        }
    }
}
